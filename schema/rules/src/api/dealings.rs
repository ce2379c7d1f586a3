//! The abilities by which entities mend, trade, hold and change one another.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::abilities::mirrors;
use super::{
    Amounts, CarryAnimationOverride, CommonAnimationOverride, Fixed, ObjectName, Selector,
};
use crate::{ResourceId, SubjectId};

mirrors! {
    pub struct Heal {
        pub animations: Vec<ObjectName>,
        pub targets: Selector,
        pub rate: Fixed,
        pub range: Fixed,
        pub search: Fixed,
    }

    pub struct Regenerate {
        pub rate: Fixed,
    }

    pub struct Convert {
        pub animations: Vec<ObjectName>,
        pub targets: Selector,
        pub range: Fixed,
        pub reload: Fixed,
        pub chance: i32,
        pub least_rounds: i32,
        pub most_rounds: i32,
        pub recharge: Fixed,
    }

    pub struct Convertible {
        pub chance: Option<i32>,
        pub resistance: Fixed,
        pub least_rounds: i32,
        pub most_rounds: i32,
    }

    pub struct Container {
        #[serde(rename = "CarryAnimationOverride")]
        pub carrying: Option<CarryAnimationOverride>,
        pub banks: bool,
        pub capacity: i32,
        pub admits: Selector,
        pub heal: Fixed,
    }

    pub struct Item {
        #[serde(rename = "CarryAnimationOverride")]
        pub carrying: Option<CarryAnimationOverride>,
    }

    pub struct Carry {
        #[serde(rename = "CarryAnimationOverride")]
        pub animation: Option<CarryAnimationOverride>,
        pub items: Selector,
        pub carrying: Option<SubjectId>,
    }

    pub struct Treasury {
        pub income: BTreeMap<ResourceId, Fixed>,
    }

    pub struct Trade {
        #[serde(rename = "CommonAnimationOverride")]
        pub common: Option<CommonAnimationOverride>,
        #[serde(rename = "CarryAnimationOverride")]
        pub carrying: Option<CarryAnimationOverride>,
        pub posts: Selector,
        pub resource: ResourceId,
        pub rate: Fixed,
        pub free_distance: Fixed,
        pub base_share: Fixed,
        pub bonus: Fixed,
        pub loaded: Option<SubjectId>,
    }

    pub struct Exchange {
        pub currency: ResourceId,
        pub prices: Amounts,
        pub lot: i32,
        pub most_lots: u32,
        pub step: i32,
        pub floor: i32,
        pub ceiling: i32,
        pub fee: Fixed,
    }

    pub struct Tribute {
        pub fee: Fixed,
    }

    pub struct Herdable {
        pub loyal: bool,
    }

    pub struct Wander {
        pub step: Fixed,
        pub range: Fixed,
        pub rest_least: Fixed,
        pub rest_most: Fixed,
        pub hunt_least: Fixed,
        pub hunt_most: Fixed,
        pub preys: bool,
        pub notices: Option<Fixed>,
        pub prefers: Selector,
        pub spares: Selector,
    }

    pub struct Flee {
        pub distance: Fixed,
        pub fights_wild: bool,
    }

    pub struct Transform {
        pub to: Option<SubjectId>,
        pub time: Fixed,
        pub speed: Fixed,
    }

    pub struct Remembered {}

    pub struct Countdown {
        pub time: Fixed,
    }
}
