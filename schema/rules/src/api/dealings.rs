//! The abilities by which entities mend, trade, hold and change one another.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::abilities::mirrors;
use super::{Ability, ActiveAbility, Amounts, Costs, Fixed, ObjectName, Selector};
use crate::{DamageTypeId, ResourceId, SubjectId};

mirrors! {
    pub struct Heal {
        #[serde(rename = "Ability")]
        pub traits: Ability,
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
        #[serde(rename = "Ability")]
        pub traits: Ability,
        pub animations: Vec<ObjectName>,
        pub targets: Selector,
        pub range: Fixed,
        pub reload: Fixed,
        pub percent: i32,
        pub least_rounds: i32,
        pub most_rounds: i32,
        pub drain: Costs,
    }

    pub struct Convertible {
        #[serde(rename = "Ability")]
        pub traits: Ability,
        pub follows: Vec<ObjectName>,
        pub range: Option<Fixed>,
        pub percent: Option<i32>,
        pub resistance: Fixed,
        pub least_rounds: i32,
        pub most_rounds: i32,
    }

    pub struct Container {
        #[serde(rename = "Ability")]
        pub traits: Ability,
        pub banks: bool,
        pub capacity: i32,
        pub admits: Selector,
        pub heal: Fixed,
        pub evicts: Fixed,
        pub measure: Option<DamageTypeId>,
        pub shooters: Selector,
        pub helpers: BTreeMap<SubjectId, Fixed>,
        pub overhead: u32,
    }

    pub struct Bell {
        #[serde(rename = "ActiveAbility")]
        pub active: ActiveAbility,
        pub calls: Selector,
        pub range: Fixed,
    }

    pub struct Item {
        #[serde(rename = "Ability")]
        pub traits: Ability,
        pub treasure: bool,
    }

    pub struct Carry {
        #[serde(rename = "Ability")]
        pub traits: Ability,
        pub items: Selector,
        pub carrying: Option<SubjectId>,
    }

    pub struct Treasury {
        #[serde(rename = "Ability")]
        pub traits: Ability,
        pub rates: BTreeMap<ResourceId, Fixed>,
    }

    pub struct Trade {
        #[serde(rename = "Ability")]
        pub traits: Ability,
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
        #[serde(rename = "Ability")]
        pub traits: Ability,
        pub fee: Fixed,
    }

    pub struct Herdable {
        #[serde(rename = "Ability")]
        pub traits: Ability,
        pub loyal: bool,
    }

    pub struct Wander {
        pub step: Fixed,
        pub range: Fixed,
        pub least_rest: Fixed,
        pub most_rest: Fixed,
        pub least_hunt: Fixed,
        pub most_hunt: Fixed,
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
        #[serde(rename = "ActiveAbility")]
        pub active: ActiveAbility,
        pub to: Option<SubjectId>,
        pub time: Fixed,
        pub speed: Fixed,
    }

    pub struct Remembered {}

    pub struct Countdown {
        pub time: Fixed,
    }
}
