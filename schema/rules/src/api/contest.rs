//! What a match is set up with, and how it is scored and won.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::abilities::mirrors;
use super::{Amounts, DiplomaticStance, Fixed, Selector};
use crate::{CivId, KindId, SubjectId, TechId, UpgradeId, VictoryId};

mirrors! {
    pub struct Mode {
        pub name: String,
        pub description: String,
        pub stock: Amounts,
        pub crown: Selector,
        pub victory: Option<VictoryId>,
        #[serde(rename = "Upgrade")]
        pub upgrades: Vec<UpgradeId>,
    }

    pub struct Wealth {
        pub name: String,
        pub description: String,
        pub stock: Amounts,
    }

    pub struct Victory {
        pub name: String,
        pub description: String,
        pub countdowns: bool,
        pub time: Option<u32>,
        pub score: Option<u32>,
        pub goals: Vec<u32>,
        pub items: Option<u32>,
        pub explored: Option<Fixed>,
        pub both: bool,
    }

    pub struct MapSize {
        pub name: String,
        pub description: String,
        pub side: u32,
        pub countdown_factor: Fixed,
    }

    pub struct Difficulty {
        pub name: String,
        pub description: String,
        pub thinking: Fixed,
        pub workers: Fixed,
        pub army: Fixed,
        pub truce: Fixed,
        pub cunning: bool,
    }

    pub struct Strategy {
        pub civilisation: Option<CivId>,
        pub workers: Option<Fixed>,
        pub ages: BTreeMap<TechId, u32>,
        pub favours: BTreeMap<SubjectId, Fixed>,
    }

    pub struct Score {
        pub name: String,
        #[serde(rename = "Points")]
        pub terms: Vec<Points>,
    }

    pub struct Points {
        pub of: Measure,
        pub what: Selector,
        pub except: Selector,
        pub per: u32,
        pub worth: u32,
    }

    #[derive(Copy)]
    pub enum Measure {
        ValueDestroyed,
        ValueOwned,
        ValueResearched,
        Stockpiles,
        TributeBalance,
        PercentExplored,
    }

    pub struct Cheat {
        pub phrase: String,
        pub grant: Amounts,
        pub spawn: Option<KindId>,
        pub toggles: Vec<Privilege>,
        pub destroys: Vec<DiplomaticStance>,
        pub destroys_seat: Option<u8>,
        pub wins: bool,
    }

    #[derive(Copy)]
    pub enum Privilege {
        WholeMap,
        NoFog,
        NoWaiting,
        WildCommand,
    }
}
