//! What an upgrade does to a roster.

use std::sync::Arc;

use bartizan_nyan::{Diagnostic, ObjectId, Span};
use rayon::prelude::*;

use crate::api::Upgrade;
use crate::forms::Origin;
use crate::roster::{KindRow, PlayerRow, TechRow, labels};
use crate::schema::Schema;
use crate::tree::Tree;
use crate::{Roster, Rules, SubjectId, UpgradeId};

/// Fewer kinds than this are not worth another thread.
const SHARE: usize = 32;

impl Upgrade {
    /// Whether its patches reach something with these labels.
    pub(crate) fn reaches(&self, labels: &[SubjectId]) -> bool {
        self.to.selects(labels) && !self.except.selects(labels)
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
        let drafts: Vec<_> = std::mem::take(&mut self.drafts).into_rows().collect();
        let changed: Vec<_> = drafts.iter().map(|(id, _)| *id).collect();
        let rows = drafts.into_par_iter().with_min_len(SHARE).filter_map(|(id, (tree, _))| {
            let old = self.kinds.get(id)?;
            let (forms, origin) = (old.kind.forms.clone(), old.source.as_ref()?.0);
            KindRow::read(rules.reader(), id, forms, origin, tree).ok().map(Arc::new)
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
        let Some(application) = Application::new(rules, self, id) else { return Ok(()) };
        let reader = rules.reader();
        let rows = self.kinds.iter().filter_map(|(id, row)| {
            let (origin, tree) = row.source.as_ref()?;
            let draft = self.drafts.get(id).map(|(tree, labels)| (tree, labels));
            let (tree, labels) = draft.unwrap_or((tree, &row.kind.labels));
            application.concerns(labels).then_some((id, *origin, tree, labels))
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
            self.drafts.insert(id, draft);
        }
        for row in self.techs.rows_mut() {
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
        let model = upgrade.becomes.into_iter().flat_map(|model| {
            roster.kinds.iter().filter(move |(_, row)| row.kind.forms.entity == model)
        });
        let mut model: Vec<_> = model
            .filter_map(|(id, row)| {
                let (origin, tree) = row.source.as_ref()?;
                Some((*origin, roster.drafts.get(id).map_or(tree, |draft| &draft.0).clone()))
            })
            .collect();
        model.sort_by_key(|(origin, _)| (origin.variant, origin.state));
        Some(Self { schema: rules.schema(), upgrade, object, model })
    }

    fn concerns(&self, labels: &[SubjectId]) -> bool {
        let Upgrade { to, enable, disable, .. } = self.upgrade;
        [to, enable, disable].iter().any(|selector| selector.selects(labels))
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
