//! Which entities and techs a match can come to have.
//!
//! The rules become clauses of the form "these facts together give that one", and each fact is
//! proved at most once. Whatever any upgrade could open counts as open, so what is left
//! unproved is out of every player's reach.

use std::collections::{BTreeMap, BTreeSet};

use bartizan_nyan::ObjectId;
use rustc_hash::{FxHashMap, FxHashSet};

use super::prospects::{Row, Version};
use super::{Context, Finding};
use crate::api::{Condition, Selector};
use crate::part::Part;
use crate::why::{self, Cause};
use crate::{SubjectId, UpgradeId};

/// The API objects whose heirs decide what can be reached.
pub(super) const SEARCHES: &[&str] = &[
    "Subject",
    "Upgrade",
    "Condition",
    "Creatable",
    "Create",
    "Build",
    "Unlock",
    "Map",
    "Feature",
];

/// An object here is an entity or a tech.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Fact {
    /// A player can come to have it.
    Had(ObjectId),
    /// Its requirements can be met.
    Unlocked(ObjectId),
    Available(ObjectId),
    /// A player can have one of its makers.
    Offered(ObjectId),
    /// A player can have something with this label that builds (`true`) or has a queue.
    Maker(SubjectId, bool),
    Applied(UpgradeId),
    /// Enough of one `AtLeast`'s conditions can hold. The number only tells it from others.
    Enough(usize),
}

/// Any `count` of some facts.
struct Clause {
    count: usize,
    of: Vec<Fact>,
}

#[derive(Default)]
pub(super) struct Reach {
    /// The ways in which each fact is given.
    clauses: BTreeMap<Fact, Vec<Clause>>,
    proved: FxHashSet<Fact>,
}

/// What one version of an entity or a tech asks for.
struct Terms<'a> {
    requires: &'a [Condition],
    /// Who makes it, and whether by building; `None` if it needs no maker.
    at: Option<(&'a Selector, bool)>,
}

impl Reach {
    pub(super) fn new(cx: &Context<'_>) -> Self {
        let mut reach = Self::default();
        // Makers come first, since only a label that has one counts as an offer.
        cx.prospects.versions.iter().for_each(|version| reach.add_maker(cx, version));
        cx.prospects.versions.iter().for_each(|version| reach.add_product(cx, version));
        let of_civs = cx.rules.civs.iter().flat_map(|(_, civ)| &civ.upgrades);
        let given: BTreeSet<_> = of_civs.chain(&cx.rules.starting).collect();
        for (id, _) in cx.rules.upgrades.iter() {
            if given.contains(&id) || !reach.is_possible(Fact::Applied(id)) {
                reach.add(Fact::Applied(id), Vec::new());
            }
        }
        reach.prove();
        reach
    }

    pub(super) fn holds(&self, fact: Fact) -> bool {
        self.proved.contains(&fact)
    }

    /// Whether anything would give `fact`, were everything else in reach.
    pub(super) fn is_possible(&self, fact: Fact) -> bool {
        self.clauses.contains_key(&fact)
    }

    /// The facts that are not proved, in source order.
    pub(super) fn unproved(&self) -> impl Iterator<Item = Fact> {
        self.clauses.keys().copied().filter(|&fact| !self.holds(fact))
    }

    /// The first thing that an unproved fact waits for.
    pub(super) fn awaited(&self, fact: Fact) -> Option<Fact> {
        let needed = self.clauses.get(&fact)?.iter().flat_map(|clause| &clause.of);
        needed.copied().find(|&needed| !self.holds(needed))
    }

    /// A finding that begins with `verdict` if an entity or a tech bars its own way, as against
    /// waiting for something else. `terms` is the part that has its `at`.
    pub(super) fn fault(
        &self,
        cx: &Context<'_>,
        (own, terms): (&Part, &Part),
        verdict: &str,
        maker: &str,
    ) -> Option<Finding> {
        let (object, name) = (own.object, cx.name(own.object));
        if self.holds(Fact::Had(object)) {
            None
        } else if !self.is_possible(Fact::Available(object)) {
            // A mod that switches something off means to.
            let steps = why::steps(&cx.rules.loaded, own, own.member(cx.db, "available")?);
            let message =
                format!("`{name}` {verdict}: it is not available, and no upgrade changes that");
            (steps.last()?.cause != Cause::Mod)
                .then(|| cx.at(object, message).help("list it in an upgrade's `enable`"))
        } else if !self.is_possible(Fact::Offered(object)) {
            let message = format!("`{name}` {verdict}: its `at` names nothing that has `{maker}`");
            let help = "name an entity, or a type; naming a base does not select its heirs";
            Some(Finding { span: cx.line(terms, "at"), ..cx.at(object, message) }.help(help))
        } else {
            None
        }
    }

    fn add(&mut self, fact: Fact, of: Vec<Fact>) {
        self.clauses.entry(fact).or_default().push(Clause { count: of.len(), of });
    }

    /// The fact that stands for `condition`.
    fn add_condition(&mut self, cx: &Context<'_>, condition: &Condition) -> Fact {
        let (count, of) = match condition {
            Condition::Tech(tech) if let Some(tech) = cx.rules.object_of(*tech) => {
                return Fact::Had(tech);
            }
            Condition::AtLeast(some) => {
                (some.count as usize, some.of.iter().map(|it| self.add_condition(cx, it)).collect())
            }
            Condition::AllOf(all) => {
                (all.of.len(), all.of.iter().map(|it| self.add_condition(cx, it)).collect())
            }
            _ => (0, Vec::new()),
        };
        let fact = Fact::Enough(self.clauses.len());
        self.clauses.insert(fact, vec![Clause { count, of }]);
        fact
    }

    fn add_maker(&mut self, cx: &Context<'_>, version: &Version) {
        let Row::Kind(row) = &version.row else { return };
        // With no map, there is no telling what a match starts with.
        let present = cx.rules.maps.first().map(|_| Fact::Had(version.object));
        for (builds, able) in [(true, row.kind.build.is_some()), (false, row.kind.create.is_some())]
        {
            for &label in row.kind.labels.iter().filter(|_| able) {
                self.add(Fact::Maker(label, builds), given(version, present));
            }
        }
    }

    fn add_product(&mut self, cx: &Context<'_>, version: &Version) {
        let object = version.object;
        let (available, terms) = match &version.row {
            Row::Player(_) => return,
            Row::Kind(row) => {
                let built = row.kind.constructable().is_some();
                let made = row.kind.creatable();
                let terms =
                    made.map(|it| Terms { requires: &it.requires, at: Some((&it.at, built)) });
                (row.kind.available, terms)
            }
            Row::Tech(row) => {
                for &upgrade in &row.tech.upgrades {
                    self.add(Fact::Applied(upgrade), given(version, [Fact::Had(object)]));
                }
                let at = (!row.tech.automatic).then_some((&row.tech.at, false));
                (row.tech.available, Some(Terms { requires: &row.tech.requires, at }))
            }
        };
        if !self.is_possible(Fact::Had(object)) {
            let needed = [Fact::Unlocked, Fact::Available, Fact::Offered].map(|fact| fact(object));
            self.add(
                Fact::Had(object),
                if is_supplied(cx, object) { vec![] } else { needed.into() },
            );
        }
        if available {
            self.add(Fact::Available(object), given(version, []));
        }
        let Some(Terms { requires, at }) = terms else { return };
        let requires = requires.iter().map(|it| self.add_condition(cx, it)).collect::<Vec<_>>();
        self.add(Fact::Unlocked(object), given(version, requires));
        let Some((at, builds)) = at else {
            return self.add(Fact::Offered(object), given(version, []));
        };
        for maker in at.0.iter().map(|&label| Fact::Maker(label, builds)) {
            if self.is_possible(maker) {
                self.add(Fact::Offered(object), given(version, [maker]));
            }
        }
    }

    fn prove(&mut self) {
        let mut waiting: FxHashMap<Fact, Vec<usize>> = FxHashMap::default();
        let (mut left, mut ready) = (Vec::new(), Vec::new());
        for (&fact, clauses) in &self.clauses {
            for Clause { count, of } in clauses {
                of.iter().for_each(|&it| waiting.entry(it).or_default().push(left.len()));
                left.push((fact, *count));
                ready.extend((*count == 0).then_some(fact));
            }
        }
        while let Some(fact) = ready.pop() {
            self.proved.insert(fact);
            for clause in waiting.remove(&fact).unwrap_or_default() {
                let (given, count) = &mut left[clause];
                ready.extend((*count == 1).then_some(*given));
                *count = count.saturating_sub(1);
            }
        }
    }
}

/// `facts`, and the upgrades that lead to `version`.
fn given(version: &Version, facts: impl IntoIterator<Item = Fact>) -> Vec<Fact> {
    facts.into_iter().chain(version.after.iter().copied().map(Fact::Applied)).collect()
}

/// Whether a rule hands out `object` with no order from a player, as a map or a weapon does.
fn is_supplied(cx: &Context<'_>, object: ObjectId) -> bool {
    cx.mentions(object).iter().any(|line| cx.holds(line, "GameEntity") || cx.holds(line, "Tech"))
}
