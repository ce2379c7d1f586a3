//! Every kind and tech, as defined and as upgrades could leave it.
//!
//! Trying every order of upgrades is out of the question. Each is tried alone, and then on what
//! another has given new types or parts. One that only does sums is not tried at all: it can
//! neither open a way nor make a value unreadable.

use std::sync::Arc;

use bartizan_nyan::{Diagnostic, ObjectId, Operator};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::api::Upgrade;
use crate::forms::Origin;
use crate::part::Part;
use crate::roster::{KindRow, PlayerRow, TechRow};
use crate::schema::{Schema, in_api};
use crate::tree::Tree;
use crate::upgrade::Application;
use crate::{Id, Kind, Rules, SubjectId, UpgradeId};

/// How many versions are worked out before giving up.
const MAX_VERSIONS: usize = 200_000;

/// The members of an upgrade that open nothing in what it selects.
const OPEN_NOTHING: &[&str] = &["aliases", "disable", "except", "grant", "spawn", "to"];

pub(super) enum Row {
    Kind(Arc<KindRow>),
    Tech(Arc<TechRow>),
    Player(Arc<PlayerRow>),
}

/// A kind, a tech or the player after some upgrades.
pub(super) struct Version {
    /// The entity, the tech or `Player`.
    pub(super) object: ObjectId,
    pub(super) row: Row,
    /// Empty for the definition itself.
    pub(super) after: Vec<UpgradeId>,
    /// Whether it has types or parts that it lacked before the last upgrade.
    widened: bool,
}

#[derive(Default)]
pub(super) struct Prospects {
    pub(super) versions: Vec<Version>,
    /// Whether there were too many to work out.
    pub(super) cut_short: bool,
    /// By label: the versions that it selects.
    labelled: Vec<Vec<usize>>,
}

impl Version {
    fn labels(&self) -> &[SubjectId] {
        match &self.row {
            Row::Kind(row) => &row.kind.labels,
            Row::Tech(row) => &row.labels,
            Row::Player(row) => &row.labels,
        }
    }

    fn tree(&self) -> Option<&Tree> {
        match &self.row {
            Row::Kind(row) => row.source.as_ref().map(|(_, tree)| tree),
            Row::Tech(row) => Some(&row.tree),
            Row::Player(row) => Some(&row.tree),
        }
    }

    /// Its own values, then those of each thing that it has.
    pub(super) fn parts(&self) -> impl Iterator<Item = &Part> + Clone {
        let trees = self.tree().into_iter();
        trees.flat_map(|tree| std::iter::once(&tree.own).chain(&tree.parts)).map(|part| &**part)
    }

    fn upgraded(
        &self,
        rules: &Rules,
        (id, application): &(UpgradeId, Application<'_>),
    ) -> Option<Result<Self, Box<Diagnostic>>> {
        let (reader, change) =
            (rules.reader(), |origin| application.change(self.tree()?, self.labels(), origin));
        let row = match &self.row {
            Row::Kind(row) => {
                let (origin, forms) = (row.source.as_ref()?.0, row.kind.forms.clone());
                KindRow::read(reader, row.kind.id, forms, origin, change(Some(origin))?)
                    .map(|row| Row::Kind(row.into()))
            }
            Row::Tech(_) => TechRow::read(reader, change(None)?).map(|it| Row::Tech(it.into())),
            Row::Player(_) => {
                PlayerRow::read(reader, change(None)?).map(|it| Row::Player(it.into()))
            }
        };
        Some(row.map(|row| {
            let after = [&self.after[..], &[*id]].concat();
            let new = Self { object: self.object, row, after, widened: false };
            let widened = new.labels().iter().any(|label| !self.labels().contains(label))
                || new.parts().any(|part| self.parts().all(|old| old.object != part.object));
            Self { widened, ..new }
        }))
    }
}

impl Prospects {
    pub(super) fn new(rules: &Rules, unreadable: &mut Vec<Diagnostic>) -> Self {
        let labelled = vec![Vec::new(); rules.names().count::<SubjectId>()];
        let mut prospects = Self { labelled, ..Self::default() };
        let roster = rules.roster();
        let kinds = (roster.kinds.iter())
            .filter_map(|(_, row)| Some((row.source.as_ref()?.0.entity, Row::Kind(row.clone()))));
        let techs =
            roster.techs.iter().map(|(_, row)| (row.tree.own.object, Row::Tech(row.clone())));
        let player =
            roster.player.iter().map(|row| (row.tree.own.object, Row::Player(row.clone())));
        for (object, row) in kinds.chain(techs).chain(player) {
            prospects.push(Version { object, row, after: Vec::new(), widened: true });
        }
        let upgrades: Vec<_> = (rules.upgrades.iter())
            .filter(|&(id, _)| rules.object_of(id).is_some_and(|it| !only_sums(rules.schema(), it)))
            .filter_map(|(id, upgrade)| Some((upgrade, (id, Application::new(rules, roster, id)?))))
            .collect();
        for depth in 0..2 {
            let trials = upgrades.iter().flat_map(|(upgrade, trial)| {
                let selected = prospects.labelled(upgrade.to.0.iter().chain(&upgrade.enable.0));
                let fresh = selected.filter(move |version| {
                    version.widened
                        && version.after.len() == depth
                        && !version.after.contains(&trial.0)
                });
                fresh.map(move |version| (version, trial))
            });
            let trials: Vec<_> = trials.take(MAX_VERSIONS).collect();
            let cut_short = trials.len() == MAX_VERSIONS;
            let tried =
                trials.par_iter().filter_map(|(version, trial)| version.upgraded(rules, trial));
            for result in tried.collect::<Vec<_>>() {
                match result {
                    Ok(version) => prospects.push(version),
                    Err(error) => unreadable.push(*error),
                }
            }
            if cut_short {
                return Self { cut_short, ..prospects };
            }
        }
        prospects
    }

    fn push(&mut self, version: Version) {
        version.labels().iter().for_each(|it| self.labelled[it.index()].push(self.versions.len()));
        self.versions.push(version);
    }

    /// The versions that have any of `labels`.
    fn labelled<'a, 'b, I: Iterator<Item = &'b SubjectId>>(
        &'a self,
        labels: I,
    ) -> impl Iterator<Item = &'a Version> + use<'a, I> {
        let mut indices: Vec<usize> =
            labels.flat_map(|it| &self.labelled[it.index()]).copied().collect();
        indices.sort_unstable();
        indices.dedup();
        indices.into_iter().map(|index| &self.versions[index])
    }

    /// The versions that `upgrade`'s patches reach.
    pub(super) fn selected(&self, upgrade: &Upgrade) -> Vec<&Version> {
        self.labelled(upgrade.to.0.iter()).filter(|it| upgrade.reaches(it.labels())).collect()
    }

    /// Every version of every kind, with what it was made from.
    pub(super) fn kinds(&self) -> impl Iterator<Item = (&Kind, &Origin, &Tree)> {
        self.versions.iter().filter_map(|version| {
            let Row::Kind(row) = &version.row else { return None };
            let (origin, tree) = row.source.as_ref()?;
            Some((&row.kind, origin, tree))
        })
    }

    /// Every version of every part that descends from the API object `api`, once each.
    pub(super) fn parts(&self, schema: &Schema, api: &str) -> Vec<&Part> {
        let (api, mut seen) = (schema.api(api), FxHashSet::default());
        let parts = self.versions.iter().flat_map(Version::parts);
        let fitting = parts.filter(|it| api.is_some_and(|api| schema.db.descends(it.object, api)));
        fitting.filter(|&part| seen.insert(std::ptr::from_ref(part))).collect()
    }
}

/// Whether all that `upgrade` does to what it selects is arithmetic on numbers.
fn only_sums(schema: &Schema, upgrade: ObjectId) -> bool {
    let db = &schema.db;
    let written = db.order(upgrade).iter().filter(|&&from| !in_api(db.span(from)));
    let mut members = written.flat_map(|&from| db.lines(from)).map(|line| db.member(line.member));
    members.all(|member| OPEN_NOTHING.contains(&&*member.name))
        && schema.nested(upgrade).into_iter().all(|nested| {
            let mut lines = db.patch_lines(nested).into_iter();
            db.target(nested).is_some()
                && lines.all(|it| it.operator != Operator::Assign && it.operand.as_f64().is_some())
        })
}
