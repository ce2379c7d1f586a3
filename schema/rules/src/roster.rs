//! One player's kinds and techs, as upgrades have left them.

use std::sync::Arc;

use bartizan_nyan::{Diagnostic, ObjectId};

use crate::api::{Fixed, GameEntity, Player, Tech};
use crate::forms::Origin;
use crate::frozen::Frozen;
use crate::kind::{Forms, Kind};
use crate::read::Reader;
use crate::sieve::Sieve;
use crate::tree::Tree;
use crate::{Id, KindId, SubjectId, Table, TechId};

/// The kinds and techs of one player. Clones share every row that no upgrade has touched.
#[derive(Clone, Default)]
pub struct Roster {
    pub(crate) kinds: Table<KindId, Arc<KindRow>>,
    pub(crate) techs: Table<TechId, Arc<TechRow>>,
    pub(crate) player: Option<Arc<PlayerRow>>,
    pub(crate) copies: Vec<Frozen>,
    /// The kinds that upgrades have changed since they were last read.
    /// One tech may change a kind many times, and reading is the dear part.
    pub(crate) drafts: Table<KindId, Draft>,
    /// Made for the first of those changes, and dropped when they are read.
    pub(crate) sieve: Option<Sieve>,
}

#[derive(Clone)]
pub(crate) struct Draft {
    pub(crate) tree: Tree,
    pub(crate) labels: Vec<SubjectId>,
}

pub(crate) struct KindRow {
    pub(crate) kind: Kind,
    /// `None` for a kind that the rules no longer define.
    pub(crate) source: Option<(Origin, Tree)>,
}

pub(crate) struct TechRow {
    pub(crate) tech: Tech,
    pub(crate) labels: Vec<SubjectId>,
    pub(crate) tree: Tree,
}

pub(crate) struct PlayerRow {
    pub(crate) player: Player,
    pub(crate) labels: Vec<SubjectId>,
    pub(crate) tree: Tree,
}

/// What selects the thing that `tree` describes: `itself`, its sort in the API, and its types and
/// `forms` with their ancestors.
pub(crate) fn labels(
    reader: Reader<'_>,
    tree: &Tree,
    itself: ObjectId,
    forms: [Option<ObjectId>; 2],
) -> Vec<SubjectId> {
    let db = &reader.schema.db;
    let inherited =
        tree.own.objects(db, "types").chain(forms.into_iter().flatten()).flat_map(|o| db.order(o));
    let sort = reader.schema.sort(itself);
    let mut labels: Vec<SubjectId> = (inherited.chain([&itself]).chain(&sort))
        .filter_map(|&object| reader.numbers.get(&(SubjectId::TABLE, object)))
        .map(|&index| SubjectId::from_index(index as usize))
        .collect();
    labels.sort_unstable();
    labels.dedup();
    labels
}

impl TechRow {
    pub(crate) fn read(reader: Reader<'_>, tree: Tree) -> Result<Self, Box<Diagnostic>> {
        let mut tech: Tech = reader.tree(&tree)?;
        for amount in tech.cost.values_mut() {
            // A thousandth makes up for a factor that fixed point holds a little short.
            *amount = (tech.cost_factor * i64::from(*amount) + Fixed::lit("0.501")).to_num();
        }
        Ok(Self { tech, labels: labels(reader, &tree, tree.own.object, [None; 2]), tree })
    }
}

impl PlayerRow {
    pub(crate) fn read(reader: Reader<'_>, tree: Tree) -> Result<Self, Box<Diagnostic>> {
        Ok(Self {
            player: reader.tree(&tree)?,
            labels: labels(reader, &tree, tree.own.object, [None; 2]),
            tree,
        })
    }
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
        let labels = labels(reader, &tree, origin.entity, [origin.variant, origin.state]);
        Ok(Self { kind: Kind { id, labels, forms, values }, source: Some((origin, tree)) })
    }

    /// The same kind, now that upgrades have made a draft of it. What is as in another player's
    /// version, among those `made` already, is not read again.
    pub(crate) fn upgraded(
        &self,
        reader: Reader<'_>,
        Draft { tree, labels }: Draft,
        made: &[Arc<Self>],
    ) -> Option<Arc<Self>> {
        let (Kind { id, forms, .. }, (origin, _)) = (&self.kind, self.source.as_ref()?);
        let is_like = |row: &&Arc<Self>| row.source.as_ref().is_some_and(|it| it.1.is_like(&tree));
        if let Some(twin) = made.iter().find(is_like) {
            return Some(twin.clone());
        }
        let mut known = made.iter().rev().map(Arc::as_ref).chain([self]);
        let values = known
            .find_map(|row| reader.refreshed(&row.kind.values, &row.source.as_ref()?.1, &tree))
            .or_else(|| reader.tree(&tree).ok())?;
        debug_assert_eq!(Some(&values), reader.tree(&tree).ok().as_ref());
        Some(Arc::new(Self {
            kind: Kind { id: *id, labels, forms: forms.clone(), values },
            source: Some((*origin, tree)),
        }))
    }
}

impl Roster {
    /// The kind `id`, unless the rules have stopped defining it.
    #[inline]
    pub fn kind(&self, id: KindId) -> Option<&Kind> {
        self.row(id).map(|row| &row.kind)
    }

    #[inline]
    pub(crate) fn row(&self, id: KindId) -> Option<&Arc<KindRow>> {
        self.kinds
            .get(id)
            .or_else(|| self.copies.get(id.copy()?)?.row(id).or(self.kinds.get(id.thawed())))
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
    pub(crate) fn keep(&mut self, mut kind: Kind) {
        kind.values.available = false;
        self.kinds.insert(kind.id, Arc::new(KindRow { kind, source: None }));
    }

    /// The values that belong to the player itself.
    pub fn player(&self) -> Option<&Player> {
        self.player.as_ref().map(|row| &row.player)
    }
}
