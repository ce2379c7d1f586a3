//! Recipes for maps, and stored maps.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::abilities::mirrors;
use super::{Fixed, ObjectName};
use crate::{DomainId, KindId, TerrainId};

mirrors! {
    pub struct Map {
        pub name: String,
        pub description: String,
        pub size: u32,
        pub ring: Fixed,
        pub home: u32,
        pub ground: Option<TerrainId>,
        pub cover: Option<KindId>,
        pub sea: Option<DomainId>,
        pub dock: Option<KindId>,
        #[serde(rename = "Feature")]
        pub features: Vec<AnyFeature>,
    }

    #[non_exhaustive]
    pub enum AnyFeature {
        Area(Area),
        Landmass(Landmass),
        Group(Group),
        River(River),
        Trail(Trail),
        Border(Border),
        Enclosure(Enclosure),
        Chart(Chart),
        Fixture(Fixture),
    }

    pub struct PlacedFeature {
        #[serde(rename = "Feature")]
        pub name: ObjectName,
        pub per_player: bool,
        pub per_map: bool,
        pub by: Option<ObjectName>,
        pub copies: u32,
        pub distance: Fixed,
        pub leeway: i32,
        pub apart: Fixed,
        pub gap: i32,
        pub on: Vec<TerrainId>,
    }

    pub struct Area {
        #[serde(rename = "PlacedFeature")]
        pub placed: PlacedFeature,
        pub terrain: Option<TerrainId>,
        pub tiles: u32,
        pub cover: Option<KindId>,
        pub height: u8,
        pub clear: bool,
    }

    pub struct Landmass {
        #[serde(rename = "PlacedFeature")]
        pub placed: PlacedFeature,
        pub terrain: TerrainId,
        pub tiles: u32,
    }

    pub struct Group {
        #[serde(rename = "PlacedFeature")]
        pub placed: PlacedFeature,
        pub what: KindId,
        pub count: u32,
        pub owned: bool,
        pub beside: Vec<TerrainId>,
    }

    pub struct River {
        pub terrain: TerrainId,
        pub width: i32,
        pub ford: Option<TerrainId>,
        pub fords: i32,
        pub ford_width: i32,
    }

    pub struct Trail {
        pub terrain: TerrainId,
        pub width: i32,
        pub distance: Fixed,
        pub to_middle: bool,
    }

    pub struct Border {
        pub terrain: TerrainId,
        pub on: Vec<TerrainId>,
        pub beside: Vec<TerrainId>,
        pub width: i32,
    }

    pub struct Enclosure {
        #[serde(rename = "Feature")]
        pub name: ObjectName,
        pub wall: KindId,
        pub gate: Option<KindId>,
        pub gates: u32,
        pub distance: i32,
    }

    pub struct Chart {
        #[serde(rename = "Feature")]
        pub name: ObjectName,
        pub format: u32,
        pub terrains: BTreeMap<String, TerrainId>,
        pub entities: BTreeMap<String, KindId>,
        pub tiles: String,
        pub heights: String,
        pub starts: String,
    }

    pub struct Fixture {
        #[serde(rename = "Feature")]
        pub name: ObjectName,
        pub what: KindId,
        pub at: String,
        pub owner: u8,
        pub angle: Option<u32>,
    }
}

impl Map {
    /// Its stored tiles, if it has any. Of several charts, the last counts.
    pub fn chart(&self) -> Option<&Chart> {
        self.features.iter().rev().find_map(|feature| match feature {
            AnyFeature::Chart(chart) => Some(chart),
            _ => None,
        })
    }

    /// The entities that it lays over whole stretches of ground, as trees are.
    pub fn covers(&self) -> impl Iterator<Item = KindId> {
        let of_areas = self.features.iter().filter_map(|feature| match feature {
            AnyFeature::Area(area) => area.cover,
            _ => None,
        });
        of_areas.chain(self.cover)
    }

    /// The index of the feature that the one at `index` is laid `by`. An heir of the map may have
    /// replaced that, so it is known by its short name.
    pub fn anchor(&self, index: usize) -> Option<usize> {
        let by = self.features.get(index)?.placed()?.by.as_ref()?.short();
        let mut earlier = self.features[..index].iter();
        earlier.position(|other| other.placed().is_some_and(|it| it.name.short() == by))
    }
}

impl AnyFeature {
    /// How its place is found, if it is of a sort that needs one.
    pub fn placed(&self) -> Option<&PlacedFeature> {
        match self {
            Self::Area(Area { placed, .. })
            | Self::Landmass(Landmass { placed, .. })
            | Self::Group(Group { placed, .. }) => Some(placed),
            _ => None,
        }
    }
}
