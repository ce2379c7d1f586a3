//! The rules that belong to no one entity: the game, its ground and its techs.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::abilities::mirrors;
use super::{Amounts, AnyAttribute, Colour, Fixed, Modifier, Selector};
use crate::{CivId, KindId, MapId, SubjectId, TechId, TerrainId, UpgradeId};

mirrors! {
    pub struct Game {
        pub name: String,
        pub tick: u32,
        pub speed: Fixed,
        pub stock: Amounts,
        pub population_limit: u32,
        pub lowest_limit: u32,
        pub highest_limit: u32,
        pub limit_step: u32,
        pub damage_floor: Fixed,
        pub exposure: Fixed,
        pub alarm: Fixed,
        pub reaction_depth: u32,
        #[serde(rename = "Modifier")]
        pub modifiers: Vec<Modifier>,
        pub hoard_time: Option<Fixed>,
        pub ages: Vec<TechId>,
        pub nature: Vec<UpgradeId>,
        pub nature_by_difficulty: BTreeMap<crate::DifficultyId, UpgradeId>,
        pub difficulty: crate::DifficultyId,
        pub score: Vec<super::Score>,
        pub forfeit_destroys: bool,
        pub sampling: u32,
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
        pub leash: Fixed,
    }

    pub struct Formation {
        pub name: String,
        pub aspect: Fixed,
        pub room: Fixed,
        pub spread: Fixed,
        pub gap: Fixed,
        pub nested: bool,
        pub column_beyond: Option<Fixed>,
        pub column_aspect: Fixed,
        pub reach: Fixed,
        pub most: u32,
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
        pub except: Selector,
        pub becomes: Option<KindId>,
        pub enable: Selector,
        pub disable: Selector,
        pub shuffle: BTreeMap<super::ObjectName, String>,
        pub grant: Amounts,
        pub spawn: BTreeMap<KindId, i32>,
    }

    pub enum Condition {
        Tech(TechId),
        Civilisation(CivId),
        AtLeast(AtLeast),
        AllOf(AllOf),
        NoneOf(NoneOf),
        Owns(Owns),
        Below(Below),
        Higher,
        Lower,
        DownCliff,
    }

    pub struct AllOf {
        pub of: Vec<Condition>,
    }

    pub struct NoneOf {
        pub of: Vec<Condition>,
    }

    pub struct Owns {
        pub what: Selector,
        pub count: u32,
    }

    pub struct Below {
        pub attribute: AnyAttribute,
        pub share: Fixed,
    }

    pub struct AtLeast {
        pub count: u32,
        pub of: Vec<Condition>,
    }

    pub struct Player {
        pub extra_limit: u32,
        pub room: u32,
        pub sees_allies: bool,
        pub sees_enemies: bool,
    }

    pub struct Tech {
        #[serde(rename = "Subject")]
        pub label: SubjectId,
        pub name: String,
        pub types: Vec<SubjectId>,
        pub description: String,
        /// With `cost_factor` already applied.
        pub cost: Amounts,
        pub cost_factor: Fixed,
        pub cost_per: Selector,
        pub most_counted: u32,
        pub time: Fixed,
        pub at: Selector,
        pub requires: Vec<Condition>,
        pub times: u32,
        pub shared: bool,
        pub automatic: bool,
        pub available: bool,
        pub slot: u32,
        #[serde(rename = "Upgrade")]
        pub upgrades: Vec<UpgradeId>,
    }

    pub struct Civilisation {
        pub name: String,
        pub description: String,
        #[serde(rename = "Upgrade")]
        pub upgrades: Vec<UpgradeId>,
        /// Those of `upgrades` that its allies have too.
        #[serde(rename = "TeamUpgrade")]
        pub shared: Vec<UpgradeId>,
    }
}

impl Condition {
    /// The techs that can help to meet some conditions.
    pub fn techs_in(conditions: &[Self]) -> Vec<TechId> {
        let each = conditions.iter().flat_map(|condition| match condition {
            Self::Tech(tech) => vec![*tech],
            Self::AtLeast(AtLeast { of, .. }) | Self::AllOf(AllOf { of }) => Self::techs_in(of),
            _ => Vec::new(),
        });
        each.collect()
    }
}
