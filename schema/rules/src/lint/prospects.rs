//! Every kind and tech, as defined and as upgrades could leave it.
//!
//! Trying every order of upgrades is out of the question. Each is tried alone, and then on what
//! another has given new types or parts. One that only tunes figures is not tried at all: it can
//! neither open a way nor make a value unreadable.

use std::sync::Arc;

use bartizan_nyan::{Diagnostic, Key, Line, ObjectId, Operator, Value};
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
const MAX_VERSIONS: usize = 50_000;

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
    /// The labels that the last upgrade gave it.
    gained: Vec<SubjectId>,
    /// Whether the last upgrade gave it parts.
    grew: bool,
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

    /// The effects of what it has, and their modifiers, that descend from `ancestor`.
    pub(super) fn within(&self, schema: &Schema, ancestor: ObjectId) -> Vec<Arc<Part>> {
        self.tree().map(|tree| tree.within(schema, ancestor)).unwrap_or_default()
    }

    fn upgraded(&self, rules: &Rules, trial: &Trial<'_>) -> Option<Result<Self, Box<Diagnostic>>> {
        let Trial { id, application, .. } = trial;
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
            let new = Self { object: self.object, row, after, gained: Vec::new(), grew: false };
            let gained = new.labels().iter().copied().filter(|it| !self.labels().contains(it));
            let grew = new.parts().any(|part| self.parts().all(|old| old.object != part.object));
            Self { gained: gained.collect(), grew, ..new }
        }))
    }
}

/// An upgrade that is worth trying.
struct Trial<'a> {
    id: UpgradeId,
    upgrade: &'a Upgrade,
    application: Application<'a>,
    has_patches: bool,
}

impl<'a> Trial<'a> {
    fn new(rules: &'a Rules, (id, upgrade): (UpgradeId, &'a Upgrade)) -> Option<Self> {
        let (schema, object) = (rules.schema(), rules.object_of(id)?);
        if only_tunes(schema, object) {
            return None;
        }
        let has_patches = schema.nested(object).iter().any(|&it| schema.db.target(it).is_some());
        let application = Application::new(rules, rules.roster(), id)?;
        Some(Self { id, upgrade, application, has_patches })
    }

    /// Whether trying it on `version` can show anything that trying it on another does not.
    fn tells_more(&self, version: &Version) -> bool {
        let Upgrade { to, enable, .. } = self.upgrade;
        let reaches = self.upgrade.reaches(version.labels());
        if version.after.is_empty() {
            // What is enabled in one state is enabled in all.
            return reaches
                || !matches!(&version.row, Row::Kind(row) if row.kind.id != row.kind.forms.plain);
        }
        let newly = to.selects(&version.gained) || enable.selects(&version.gained);
        !version.after.contains(&self.id) && (newly || reaches && version.grew && self.has_patches)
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
            prospects.push(Version {
                object,
                row,
                after: Vec::new(),
                gained: Vec::new(),
                grew: false,
            });
        }
        let upgrades: Vec<_> =
            rules.upgrades.iter().filter_map(|it| Trial::new(rules, it)).collect();
        for depth in 0..2 {
            let trials = upgrades.iter().flat_map(|trial| {
                let Upgrade { to, enable, .. } = trial.upgrade;
                let selected = prospects.labelled(to.0.iter().chain(&enable.0));
                let fresh = selected.filter(move |version| version.after.len() == depth);
                fresh.filter(|version| trial.tells_more(version)).map(move |it| (it, trial))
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

    /// The versions that `upgrade`'s patches reach, once for each label that they are reached by.
    pub(super) fn selected<'a>(
        &'a self,
        upgrade: &'a Upgrade,
    ) -> impl Iterator<Item = &'a Version> + Clone {
        let indices = upgrade.to.0.iter().flat_map(|label| &self.labelled[label.index()]);
        indices.map(|&index| &self.versions[index]).filter(|it| upgrade.reaches(it.labels()))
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

/// Whether all that `upgrade` does to what it selects is to tune it.
fn only_tunes(schema: &Schema, upgrade: ObjectId) -> bool {
    let db = &schema.db;
    let tunes = |line: &&Line| match (db.member(line.member), &line.operand) {
        (member, Value::Bool(_)) => !["available", "automatic"].contains(&&*member.name),
        // `=` may add a key, or fill in a `None`.
        (member, number) => {
            let may_add = line.key != Key::Whole || member.ty.is_optional();
            number.as_f64().is_some() && !(may_add && line.operator == Operator::Assign)
        }
    };
    let written = db.order(upgrade).iter().filter(|&&from| !in_api(db.span(from)));
    let mut members = written.flat_map(|&from| db.lines(from)).map(|line| db.member(line.member));
    members.all(|member| OPEN_NOTHING.contains(&&*member.name))
        && (schema.nested(upgrade).into_iter())
            .all(|it| db.target(it).is_some() && db.patch_lines(it).iter().all(tunes))
}
