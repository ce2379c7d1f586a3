//! The rules that belong to no one entity: the game, its ground, its techs and its maps.

use serde::{Deserialize, Serialize};

use super::abilities::mirrors;
use super::{Amounts, Colour, Fixed, Selector};
use crate::{KindId, MapId, SubjectId, TechId, TerrainId, UpgradeId};

mirrors! {
    pub struct Game {
        pub name: String,
        pub tick: u32,
        pub speed: Fixed,
        pub stock: Amounts,
        pub population_limit: u32,
        pub damage_floor: Fixed,
        pub vital: Selector,
        pub ground: Option<TerrainId>,
        pub map: Option<MapId>,
    }

    pub struct Resource {
        pub name: String,
        pub colour: Colour,
    }

    pub struct DamageType {}

    pub struct Stance {
        pub name: String,
        pub fights: bool,
        pub pursuit: Fixed,
    }

    pub struct Terrain {
        pub name: String,
        pub colour: Colour,
        pub liquid: bool,
    }

    pub struct Domain {
        pub terrains: Vec<TerrainId>,
    }

    pub struct Upgrade {
        pub to: Selector,
        pub grant: Amounts,
    }

    pub struct Tech {
        #[serde(rename = "Subject")]
        pub label: SubjectId,
        pub name: String,
        pub description: String,
        pub cost: Amounts,
        pub time: Fixed,
        pub at: Selector,
        pub requires: Vec<TechId>,
        pub automatic: bool,
        pub available: bool,
        pub slot: u32,
        #[serde(rename = "Upgrade")]
        pub upgrades: Vec<UpgradeId>,
    }

    pub struct Civilisation {
        pub name: String,
        #[serde(rename = "Upgrade")]
        pub upgrades: Vec<UpgradeId>,
    }

    pub struct Map {
        pub name: String,
        pub size: u32,
        pub ring: Fixed,
        #[serde(rename = "Feature")]
        pub features: Vec<AnyFeature>,
    }

    pub enum AnyFeature {
        Area(Area),
        Group(Group),
    }

    pub struct Feature {
        pub per_player: bool,
        pub copies: u32,
        pub distance: Fixed,
    }

    pub struct Area {
        #[serde(rename = "Feature")]
        pub feature: Feature,
        pub terrain: TerrainId,
        pub tiles: u32,
        pub cover: Option<KindId>,
    }

    pub struct Group {
        #[serde(rename = "Feature")]
        pub feature: Feature,
        pub what: KindId,
        pub count: u32,
        pub owned: bool,
    }
}
