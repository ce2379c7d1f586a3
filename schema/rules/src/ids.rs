//! Typed ids, and the names that they stand for.

use std::collections::BTreeMap;
use std::marker::PhantomData;

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

/// A number that stands for one named rule object for the length of a match.
pub trait Id: Copy + Ord + sealed::Sealed {
    /// The type's own name, which also names its table in [`Names`].
    #[doc(hidden)]
    const TABLE: &'static str;
    /// The API object whose heirs have this kind of id.
    #[doc(hidden)]
    const API: &'static str;
    /// What a message calls such an object.
    #[doc(hidden)]
    const NOUN: &'static str;
    /// The id at a place in its table.
    #[doc(hidden)]
    fn from_index(index: usize) -> Self;
    /// Its place in its table.
    fn index(self) -> usize;
}

mod sealed {
    /// Keeps others from implementing `Id`, so that it can grow.
    pub trait Sealed {}
}

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident: $api:literal, $noun:literal;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $name(u32);

        impl sealed::Sealed for $name {}

        impl Id for $name {
            const TABLE: &'static str = stringify!($name);
            const API: &'static str = $api;
            const NOUN: &'static str = $noun;
            #[inline]
            fn from_index(index: usize) -> Self {
                Self(index as u32)
            }
            #[inline]
            fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids! {
    /// An entity in one of its variants and states.
    KindId: "GameEntity", "entity";
    /// Anything that a selection can name.
    SubjectId: "Subject", "type";
    /// A resource.
    ResourceId: "Resource", "resource";
    /// A type of damage and armour.
    DamageTypeId: "DamageType", "damage type";
    /// A quantity that entities have some of.
    AttributeId: "Attribute", "attribute";
    /// An ability that is used with a button.
    ActiveId: "ActiveAbility", "ability";
    /// A terrain.
    TerrainId: "Terrain", "terrain";
    /// A set of terrains.
    DomainId: "Domain", "domain";
    /// A stance.
    StanceId: "Stance", "stance";
    /// A formation.
    FormationId: "Formation", "formation";
    /// A limit that some modifiers share.
    StackingId: "Stacking", "stacking";
    /// A tech.
    TechId: "Tech", "tech";
    /// An upgrade.
    UpgradeId: "Upgrade", "upgrade";
    /// A civilisation.
    CivId: "Civilisation", "civilisation";
    /// A way to play.
    ModeId: "Mode", "mode";
    /// What players start with.
    WealthId: "Wealth", "starting wealth";
    /// A way to win.
    VictoryId: "Victory", "victory";
    /// A size of map.
    MapSizeId: "MapSize", "map size";
    /// How well a computer player plays.
    DifficultyId: "Difficulty", "difficulty";
    /// A cheat.
    CheatId: "Cheat", "cheat";
    /// A recipe for maps.
    MapId: "Map", "map";
}

impl KindId {
    /// The bits from here up tell a frozen copy of a kind from the kind itself.
    const COPY_SHIFT: u32 = 20;
    /// How many frozen copies one player can have.
    pub(crate) const MOST_COPIES: usize = (u32::MAX >> Self::COPY_SHIFT) as usize;

    /// The kind that this is a frozen copy of; or else itself.
    #[doc(hidden)]
    pub fn thawed(self) -> Self {
        Self(self.0 & ((1 << Self::COPY_SHIFT) - 1))
    }

    /// Which of its owner's frozen copies it is in.
    pub(crate) fn copy(self) -> Option<usize> {
        (self.0 as usize >> Self::COPY_SHIFT).checked_sub(1)
    }

    pub(crate) fn in_copy(self, copy: usize) -> Self {
        Self(self.thawed().0 | (copy as u32 + 1) << Self::COPY_SHIFT)
    }
}

/// The full name behind every id of a match.
///
/// Names are only ever appended. A save carries them, and rules that are loaded later are
/// numbered to match, so an id keeps its meaning however the files are edited or reordered.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Names {
    tables: BTreeMap<String, IndexSet<String>>,
}

impl Names {
    pub(crate) fn intern<I: Id>(&mut self, name: String) -> I {
        let table = self.tables.entry(I::TABLE.to_owned()).or_default();
        I::from_index(table.insert_full(name).0)
    }

    /// The full name that `id` stands for.
    pub fn of<I: Id>(&self, id: I) -> &str {
        self.tables
            .get(I::TABLE)
            .and_then(|table| table.get_index(id.index()))
            .map_or("?", String::as_str)
    }

    /// How many ids of one type have been given out.
    pub fn count<I: Id>(&self) -> usize {
        self.tables.get(I::TABLE).map_or(0, IndexSet::len)
    }

    /// How many have been given out in all.
    pub(crate) fn total(&self) -> usize {
        self.tables.values().map(IndexSet::len).sum()
    }

    /// Whether every id of `earlier` means the same here.
    pub(crate) fn begins_with(&self, earlier: &Self) -> bool {
        earlier.tables.iter().all(|(table, names)| {
            self.tables.get(table).into_iter().flatten().take(names.len()).eq(names)
        })
    }
}

impl PartialEq for Names {
    // `IndexSet` ignores order, which is the whole point here.
    fn eq(&self, other: &Self) -> bool {
        self.total() == other.total() && self.begins_with(other)
    }
}

/// Rules by id. An id whose object was deleted during the match has no row.
#[derive(Clone, Debug)]
pub struct Table<I, T> {
    rows: Vec<Option<T>>,
    id: PhantomData<I>,
}

impl<I, T> Default for Table<I, T> {
    fn default() -> Self {
        Self { rows: Vec::new(), id: PhantomData }
    }
}

impl<I: Id, T> Table<I, T> {
    /// The row of `id`.
    pub fn get(&self, id: I) -> Option<&T> {
        self.rows.get(id.index())?.as_ref()
    }

    /// Every row, in id order.
    pub fn iter(&self) -> impl Iterator<Item = (I, &T)> {
        let rows = self.rows.iter().enumerate();
        rows.filter_map(|(index, row)| Some((I::from_index(index), row.as_ref()?)))
    }

    /// The lowest id that has a row.
    pub fn first(&self) -> Option<I> {
        self.iter().next().map(|(id, _)| id)
    }

    pub(crate) fn into_rows(self) -> impl Iterator<Item = (I, T)> {
        let rows = self.rows.into_iter().enumerate();
        rows.filter_map(|(index, row)| Some((I::from_index(index), row?)))
    }

    pub(crate) fn get_mut(&mut self, id: I) -> Option<&mut T> {
        self.rows.get_mut(id.index())?.as_mut()
    }

    pub(crate) fn insert(&mut self, id: I, row: T) {
        if self.rows.len() <= id.index() {
            self.rows.resize_with(id.index() + 1, || None);
        }
        self.rows[id.index()] = Some(row);
    }
}
