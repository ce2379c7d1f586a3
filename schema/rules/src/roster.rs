//! One player's kinds and techs, as upgrades have left them.

use std::sync::Arc;

use bartizan_nyan::Diagnostic;

use crate::api::{GameEntity, Tech};
use crate::forms::Origin;
use crate::kind::{Forms, Kind};
use crate::read::Reader;
use crate::tree::Tree;
use crate::{Id, KindId, Rules, SubjectId, Table, TechId, UpgradeId};

/// The kinds and techs of one player. Clones share every row that no upgrade has touched.
#[derive(Clone, Default)]
pub struct Roster {
    pub(crate) kinds: Table<KindId, Arc<KindRow>>,
    pub(crate) techs: Table<TechId, Arc<TechRow>>,
}

pub(crate) struct KindRow {
    pub(crate) kind: Kind,
    /// `None` for a kind that the rules no longer define.
    pub(crate) source: Option<(Origin, Tree)>,
}

pub(crate) struct TechRow {
    pub(crate) tech: Tech,
    pub(crate) tree: Tree,
}

impl KindRow {
    pub(crate) fn read(
        reader: Reader<'_>,
        id: KindId,
        forms: Arc<Forms>,
        origin: Origin,
        tree: Tree,
    ) -> Result<Self, Box<Diagnostic>> {
        let values: GameEntity = reader.tree(&tree)?;
        let db = &reader.schema.db;
        let types = tree.own.objects(db, "types");
        let inherited = types.chain(origin.variant).chain(origin.state).flat_map(|o| db.order(o));
        let mut labels: Vec<SubjectId> = (inherited.chain([&origin.entity]))
            .filter_map(|&object| reader.numbers.get(&(SubjectId::TABLE, object)))
            .map(|&index| SubjectId::from_index(index as usize))
            .collect();
        labels.sort_unstable();
        labels.dedup();
        Ok(Self { kind: Kind { id, labels, forms, values }, source: Some((origin, tree)) })
    }
}

impl Roster {
    /// The kind `id`, unless the rules have stopped defining it.
    pub fn kind(&self, id: KindId) -> Option<&Kind> {
        self.kinds.get(id).map(|row| &row.kind)
    }

    /// Every kind, in id order.
    pub fn kinds(&self) -> impl Iterator<Item = &Kind> {
        self.kinds.iter().map(|(_, row)| &row.kind)
    }

    /// The tech `id`, unless the rules have stopped defining it.
    pub fn tech(&self, id: TechId) -> Option<&Tech> {
        self.techs.get(id).map(|row| &row.tech)
    }

    /// Every tech, in id order.
    pub fn techs(&self) -> impl Iterator<Item = (TechId, &Tech)> {
        self.techs.iter().map(|(id, row)| (id, &row.tech))
    }

    /// Keeps a kind that the rules no longer define, for the entities that still are one.
    /// No more of it can be made, and upgrades pass it by.
    pub fn keep(&mut self, mut kind: Kind) {
        kind.values.available = false;
        self.kinds.insert(kind.id, Arc::new(KindRow { kind, source: None }));
    }

    /// Applies an upgrade's changes. Its grant is the caller's to pay.
    pub fn apply(&mut self, rules: &Rules, upgrade: UpgradeId) {
        // The checker tries every upgrade, so a row that fails to read here is as good as
        // impossible; it would keep its old values.
        let _ = self.try_apply(rules, upgrade);
    }

    pub(crate) fn try_apply(
        &mut self,
        rules: &Rules,
        id: UpgradeId,
    ) -> Result<(), Box<Diagnostic>> {
        let (Some(upgrade), Some(object)) = (rules.upgrades.get(id), rules.object_of(id)) else {
            return Ok(());
        };
        let reader = rules.reader();
        let upgraded = |tree: &Tree| {
            let mut tree = tree.clone();
            tree.overlay(reader.schema, object);
            tree
        };
        for row in self.kinds.rows_mut().filter(|row| upgrade.to.selects(&row.kind.labels)) {
            let Some((origin, tree)) = &row.source else { continue };
            let (id, forms) = (row.kind.id, row.kind.forms.clone());
            *row = Arc::new(KindRow::read(reader, id, forms, *origin, upgraded(tree))?);
        }
        for row in self.techs.rows_mut().filter(|row| upgrade.to.selects(&[row.tech.label])) {
            let tree = upgraded(&row.tree);
            *row = Arc::new(TechRow { tech: reader.tree(&tree)?, tree });
        }
        Ok(())
    }
}
