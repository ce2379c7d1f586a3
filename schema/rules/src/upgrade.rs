//! What an upgrade does to a roster.

use std::collections::BTreeMap;
use std::sync::Arc;

use bartizan_nyan::{Diagnostic, ObjectId, Span};
use rayon::prelude::*;

use crate::api::Upgrade;
use crate::forms::Origin;
use crate::roster::{Draft, PlayerRow, TechRow, labels};
use crate::schema::Schema;
use crate::shuffle::Shuffle;
use crate::sieve::Sieve;
use crate::tree::{Layer, Tree};
use crate::{KindId, Roster, Rules, SubjectId, UpgradeId};

/// Fewer kinds than this are not worth another thread.
const SHARE: usize = 32;

impl Upgrade {
    /// Whether its patches reach something with these labels.
    pub(crate) fn reaches(&self, labels: &[SubjectId]) -> bool {
        self.to.selects(labels) && !self.except.selects(labels)
    }

    /// Whether it does anything to something with these labels.
    fn concerns(&self, labels: &[SubjectId]) -> bool {
        self.reaches(labels) || self.enable.selects(labels) || self.disable.selects(labels)
    }
}

/// One upgrade, as it is being applied.
pub(crate) struct Application<'a> {
    schema: &'a Schema,
    upgrade: &'a Upgrade,
    object: ObjectId,
    layer: Layer<'a>,
    /// The forms of the entity that it has others take over, its plain self first.
    model: Vec<(Origin, Tree)>,
}

impl Roster {
    /// Reads the kinds that upgrades have changed.
    pub(crate) fn settle(&mut self, rules: &Rules) {
        Self::settle_all(&mut [self], rules);
    }

    /// The same for several players' rosters. Those with the same version of a kind share it.
    pub(crate) fn settle_all(rosters: &mut [&mut Self], rules: &Rules) {
        let mut by_kind: BTreeMap<KindId, Vec<_>> = BTreeMap::new();
        for (owner, roster) in rosters.iter_mut().enumerate() {
            roster.sieve = None;
            for (id, draft) in std::mem::take(&mut roster.drafts).into_rows() {
                by_kind.entry(id).or_default().push((owner, draft));
            }
        }
        let by_kind = Vec::from_iter(by_kind).into_par_iter().with_min_len(SHARE);
        let read = by_kind.map(|(id, drafts)| {
            let (mut owners, mut made) = (Vec::new(), Vec::new());
            for (owner, draft) in drafts {
                let old = rosters[owner].kinds.get(id);
                if let Some(row) = old.and_then(|old| old.upgraded(rules.reader(), draft, &made)) {
                    owners.push(owner);
                    made.push(row);
                }
            }
            owners.into_iter().zip(made)
        });
        let mut changed = vec![Vec::new(); rosters.len()];
        for (owner, row) in read.collect::<Vec<_>>().into_iter().flatten() {
            changed[owner].push(row.kind.id);
            rosters[owner].kinds.insert(row.kind.id, row);
        }
        for (roster, changed) in rosters.iter_mut().zip(changed) {
            roster.refresh_copies(rules, &changed);
        }
    }

    /// Applies an upgrade's changes; those to kinds show once the roster is settled. Its grant is the
    /// caller's to pay. If `spared`, it disables no tech.
    pub(crate) fn apply(&mut self, rules: &Rules, upgrade: UpgradeId, spared: bool, seed: u64) {
        // The checker tries every upgrade, so a row that fails to read here is as good as
        // impossible; it would keep its old values.
        let _ = self.try_apply(rules, upgrade, spared);
        self.shuffle(rules, upgrade, seed);
    }

    /// The kinds that the upgrade reaches must have their drafts.
    fn shuffle(&mut self, rules: &Rules, id: UpgradeId, seed: u64) -> Option<()> {
        let upgrade = rules.upgrades.get(id).filter(|it| !it.shuffle.is_empty())?;
        let application = Application::new(rules, self, id)?;
        let (line, reader) = (application.line("shuffle"), rules.reader());
        let shuffle = Shuffle { schema: rules.schema(), upgrade: application.object, line, seed };

        let reached = self.drafts.iter().filter(|(_, draft)| upgrade.reaches(&draft.labels));
        let reached = reached.filter_map(|(id, draft)| {
            let (origin, _) = self.kinds.get(id)?.source.as_ref()?;
            Some(((id, *origin), (origin.entity, draft.tree.clone())))
        });
        let (kinds, mut trees): (Vec<_>, Vec<_>) = reached.unzip();
        shuffle.deal(&mut trees);
        for ((id, origin), (_, tree)) in kinds.into_iter().zip(trees) {
            let labels = labels(reader, &tree, origin.entity, [origin.variant, origin.state]);
            self.drafts.insert(id, Draft { tree, labels });
        }

        let reached = self.techs.iter().filter(|(_, row)| upgrade.reaches(&row.labels));
        let reached = reached.map(|(id, row)| (id, (row.tree.own.object, row.tree.clone())));
        let (techs, mut trees): (Vec<_>, Vec<_>) = reached.unzip();
        shuffle.deal(&mut trees);
        for (id, (_, tree)) in techs.into_iter().zip(trees) {
            self.techs.insert(id, Arc::new(TechRow::read(reader, tree).ok()?));
        }
        // The types may have been among the values.
        self.sieve = None;
        Some(())
    }

    fn try_apply(
        &mut self,
        rules: &Rules,
        id: UpgradeId,
        spared: bool,
    ) -> Result<(), Box<Diagnostic>> {
        if self.sieve.is_none() {
            self.sieve = Some(Sieve::of(self));
        }
        let Some((application, sieve)) = Application::new(rules, self, id).zip(self.sieve.as_mut())
        else {
            return Ok(());
        };
        let (reader, Upgrade { to, enable, disable, .. }) = (rules.reader(), application.upgrade);
        let named = [&to.0[..], &enable.0, &disable.0].concat();
        for id in sieve.kinds.under(&named) {
            let Some(row) = self.kinds.get(id) else { continue };
            let Some((origin, tree)) = &row.source else { continue };
            if self.drafts.get(id).is_none() && application.upgrade.concerns(&row.kind.labels) {
                self.drafts
                    .insert(id, Draft { tree: tree.clone(), labels: row.kind.labels.clone() });
            }
            let Some(Draft { tree, labels: held }) = self.drafts.get_mut(id) else { continue };
            if application.act(tree, held, Some(*origin)) {
                *held = labels(reader, tree, origin.entity, [origin.variant, origin.state]);
                sieve.kinds.add(held, id);
            }
        }
        for id in sieve.techs.under(&named) {
            let Some(row) = self.techs.get_mut(id) else { continue };
            if let Some(mut tree) = application.change(&row.tree, &row.labels, None) {
                if spared && row.tech.available {
                    tree.set_available(
                        application.schema,
                        true,
                        application.line("disable"),
                        application.object,
                    );
                }
                *row = Arc::new(TechRow::read(reader, tree)?);
                sieve.techs.add(&row.labels, id);
            }
        }
        if let Some(row) = &mut self.player
            && let Some(tree) = application.change(&row.tree, &row.labels, None)
        {
            *row = Arc::new(PlayerRow::read(reader, tree)?);
        }
        Ok(())
    }
}

impl<'a> Application<'a> {
    pub(crate) fn new(rules: &'a Rules, roster: &Roster, id: UpgradeId) -> Option<Self> {
        let (upgrade, object) = (rules.upgrades.get(id)?, rules.object_of(id)?);
        let forms_of = |model| -> Vec<KindId> {
            match &roster.sieve {
                Some(sieve) => sieve.forms.under(&[model]),
                None => {
                    roster.kinds().filter(|it| it.forms.entity == model).map(|it| it.id).collect()
                }
            }
        };
        let model = upgrade
            .becomes
            .into_iter()
            .flat_map(forms_of)
            .filter_map(|id| Some((id, roster.kinds.get(id)?)));
        let mut model: Vec<_> = model
            .filter_map(|(id, row)| {
                let (origin, tree) = row.source.as_ref()?;
                Some((*origin, roster.drafts.get(id).map_or(tree, |draft| &draft.tree).clone()))
            })
            .collect();
        model.sort_by_key(|(origin, _)| (origin.variant, origin.state));
        let schema = rules.schema();
        Some(Self { schema, upgrade, object, layer: Layer::of(schema, object), model })
    }

    /// What becomes of `tree`; `None` if the upgrade passes it by.
    pub(crate) fn change(
        &self,
        tree: &Tree,
        labels: &[SubjectId],
        origin: Option<Origin>,
    ) -> Option<Tree> {
        let mut tree = self.upgrade.concerns(labels).then(|| tree.clone())?;
        self.act(&mut tree, labels, origin);
        Some(tree)
    }

    /// Says whether the tree's types may have changed.
    fn act(&self, tree: &mut Tree, labels: &[SubjectId], origin: Option<Origin>) -> bool {
        let mut retyped = false;
        if self.upgrade.reaches(labels) {
            if let Some(model) = origin.and_then(|origin| self.counterpart(origin)) {
                *tree = tree.taking_over(self.schema, &model, self.line("becomes"), self.object);
                retyped = true;
            }
            retyped |= self.layer.patches(self.schema, &tree.own);
            tree.overlay(self.schema, &self.layer);
        }
        for (name, selector) in
            [("enable", &self.upgrade.enable), ("disable", &self.upgrade.disable)]
        {
            if selector.selects(labels) {
                tree.set_available(self.schema, name == "enable", self.line(name), self.object);
            }
        }
        retyped
    }

    /// The model's form with the same short names as `origin`; failing that, the model in
    /// `origin`'s own variant and state.
    fn counterpart(&self, origin: Origin) -> Option<Tree> {
        let names = |origin: Origin| {
            [origin.variant, origin.state].map(|form| Some(self.schema.db.name(form?)))
        };
        if let Some((_, tree)) = self.model.iter().find(|(other, _)| names(*other) == names(origin))
        {
            return Some(tree.clone());
        }
        let forms = [origin.variant, origin.state].into_iter().flatten();
        Some(
            forms.fold(self.model.first()?.1.clone(), |tree, form| tree.in_form(self.schema, form)),
        )
    }

    /// The line that sets one of the upgrade's members.
    fn line(&self, member: &str) -> Span {
        let db = &self.schema.db;
        let lines = self
            .schema
            .part(self.object)
            .member(db, member)
            .map(|member| db.value_lines(self.object, member));
        lines.and_then(|lines| Some(lines.last()?.1.span)).unwrap_or(db.span(self.object))
    }
}
