//! The abilities by which entities mend, trade, hold and change one another.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::abilities::mirrors;
use super::{Amounts, Fixed, ObjectName, Selector};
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
        pub capacity: i32,
        pub admits: Selector,
        pub heal: Fixed,
    }

    pub struct Carry {
        pub items: Selector,
        pub carrying: Option<SubjectId>,
    }

    pub struct Treasury {
        pub income: BTreeMap<ResourceId, Fixed>,
    }

    pub struct Trade {
        pub posts: Selector,
        pub resource: ResourceId,
        pub rate: Fixed,
        pub loaded: Option<SubjectId>,
    }

    pub struct Exchange {
        pub currency: ResourceId,
        pub prices: Amounts,
        pub lot: i32,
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
        pub preys: bool,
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
