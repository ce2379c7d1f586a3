//! What an upgrade does to a roster.

use std::collections::BTreeSet;
use std::sync::Arc;

use bartizan_nyan::{Diagnostic, ObjectId, Span};
use rayon::prelude::*;

use crate::api::Upgrade;
use crate::forms::Origin;
use crate::roster::{PlayerRow, TechRow, labels};
use crate::schema::Schema;
use crate::tree::Tree;
use crate::{Id, KindId, Roster, Rules, SubjectId, UpgradeId};

/// Fewer kinds than this are not worth another thread.
const SHARE: usize = 32;

impl Upgrade {
    /// Whether its patches reach something with these labels.
    pub(crate) fn reaches(&self, labels: &[SubjectId]) -> bool {
        self.to.selects(labels) && !self.except.selects(labels)
    }
}

/// Rules out most rows for an upgrade without reading them. An age brings dozens of upgrades, and
/// each concerns a few kinds in a thousand.
#[derive(Clone)]
pub(crate) struct Sieve {
    /// Each with its entity, and the [`bits`] of all the labels that it has had.
    kinds: Vec<(KindId, KindId, u128)>,
    /// Those of all the techs.
    techs: BTreeSet<SubjectId>,
}

/// Two lists of labels that share one share a bit.
fn bits(labels: &[SubjectId]) -> u128 {
    labels.iter().fold(0, |bits, label| bits | 1 << (label.index() % 128))
}

impl Sieve {
    fn of(roster: &Roster) -> Self {
        let kinds = roster
            .kinds
            .iter()
            .map(|(id, row)| (id, row.kind.forms.entity, bits(&row.kind.labels)));
        let techs = roster.techs.iter().flat_map(|(_, row)| &row.labels).copied().collect();
        Self { kinds: kinds.collect(), techs }
    }
}

/// One upgrade, as it is being applied.
pub(crate) struct Application<'a> {
    schema: &'a Schema,
    upgrade: &'a Upgrade,
    object: ObjectId,
    /// The forms of the entity that it has others take over, its plain self first.
    model: Vec<(Origin, Tree)>,
}

impl Roster {
    /// Reads the kinds that upgrades have changed.
    pub(crate) fn settle(&mut self, rules: &Rules) {
        self.sieve = None;
        let drafts: Vec<_> = std::mem::take(&mut self.drafts).into_rows().collect();
        let changed: Vec<_> = drafts.iter().map(|(id, _)| *id).collect();
        let rows = drafts.into_par_iter().with_min_len(SHARE).filter_map(|(id, (tree, labels))| {
            self.kinds.get(id)?.upgraded(rules.reader(), tree, labels).map(Arc::new)
        });
        for row in rows.collect::<Vec<_>>() {
            self.kinds.insert(row.kind.id, row);
        }
        self.refresh_copies(rules, &changed);
    }

    /// Applies an upgrade's changes; those to kinds show once the roster is settled. Its grant is the
    /// caller's to pay. If `spared`, it disables no tech.
    pub(crate) fn apply(&mut self, rules: &Rules, upgrade: UpgradeId, spared: bool) {
        // The checker tries every upgrade, so a row that fails to read here is as good as
        // impossible; it would keep its old values.
        let _ = self.try_apply(rules, upgrade, spared);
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
        let wanted = bits(&named);
        let rows = sieve.kinds.iter().filter(|it| it.2 & wanted != 0).filter_map(|&(id, ..)| {
            let row = self.kinds.get(id)?;
            let (origin, tree) = row.source.as_ref()?;
            let draft = self.drafts.get(id).map(|(tree, labels)| (tree, labels));
            let (tree, labels) = draft.unwrap_or((tree, &row.kind.labels));
            named.iter().any(|it| labels.contains(it)).then_some((id, *origin, tree, labels))
        });
        let rows = rows.collect::<Vec<_>>().into_par_iter().with_min_len(SHARE);
        let drafts = rows.filter_map(|(id, origin, old, old_labels)| {
            let tree =
                application.change(old, old_labels, Some(origin)).filter(|it| !it.is_still(old))?;
            let labels = match Arc::ptr_eq(&tree.own, &old.own) {
                true => old_labels.clone(),
                false => labels(reader, &tree, origin.entity, [origin.variant, origin.state]),
            };
            Some((id, (tree, labels)))
        });
        for (id, draft) in drafts.collect::<Vec<_>>() {
            if let Ok(place) = sieve.kinds.binary_search_by_key(&id, |it| it.0) {
                sieve.kinds[place].2 |= bits(&draft.1);
            }
            self.drafts.insert(id, draft);
        }
        let for_techs = named.iter().any(|label| sieve.techs.contains(label));
        for row in self.techs.rows_mut().take_while(|_| for_techs) {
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
                sieve.techs.extend(&row.labels);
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
                Some(sieve) => {
                    sieve.kinds.iter().filter(|it| it.1 == model).map(|it| it.0).collect()
                }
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
                Some((*origin, roster.drafts.get(id).map_or(tree, |draft| &draft.0).clone()))
            })
            .collect();
        model.sort_by_key(|(origin, _)| (origin.variant, origin.state));
        Some(Self { schema: rules.schema(), upgrade, object, model })
    }

    /// What becomes of `tree`; `None` if the upgrade passes it by.
    pub(crate) fn change(
        &self,
        tree: &Tree,
        labels: &[SubjectId],
        origin: Option<Origin>,
    ) -> Option<Tree> {
        let mut changed = None;
        if self.upgrade.reaches(labels) {
            let mut tree = match origin.and_then(|origin| self.counterpart(origin)) {
                Some(model) => {
                    tree.taking_over(self.schema, &model, self.line("becomes"), self.object)
                }
                None => tree.clone(),
            };
            tree.overlay(self.schema, self.object);
            changed = Some(tree);
        }
        for (name, selector) in
            [("enable", &self.upgrade.enable), ("disable", &self.upgrade.disable)]
        {
            if selector.selects(labels) {
                let tree = changed.get_or_insert_with(|| tree.clone());
                tree.set_available(self.schema, name == "enable", self.line(name), self.object);
            }
        }
        changed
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
