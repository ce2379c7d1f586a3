//! Sites, the crews that raise and mend them, and the parts of walls.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::abilities::mirrors;
use super::{Ability, Creatable, Fixed, ObjectName, Selector};
use crate::{SubjectId, TerrainId};

mirrors! {
    pub struct Crew {
        pub worth: BTreeMap<i64, Fixed>,
        pub each: Fixed,
        pub most: Fixed,
    }

    pub struct Constructable {
        #[serde(rename = "Ability")]
        pub traits: Ability,
        #[serde(rename = "Creatable")]
        pub creatable: Creatable,
        pub site: SubjectId,
        pub sight: Fixed,
        pub crew: Option<Crew>,
        pub own_pace: Fixed,
        pub dragged: bool,
        pub renewable: bool,
        pub announced: bool,
        pub scaffolds: Vec<ObjectName>,
    }

    pub struct Build {
        #[serde(rename = "Ability")]
        pub traits: Ability,
        pub animations: Vec<ObjectName>,
        pub speed: Fixed,
        pub range: Fixed,
        pub search: Fixed,
        pub patience: Fixed,
    }

    pub struct Repair {
        #[serde(rename = "Ability")]
        pub traits: Ability,
        pub animations: Vec<ObjectName>,
        pub targets: Selector,
        pub rate: Fixed,
        pub factors: BTreeMap<SubjectId, Fixed>,
        pub crew: Crew,
        pub cost_share: Fixed,
        pub range: Fixed,
        pub search: Fixed,
    }

    pub struct Siting {
        pub under: Vec<TerrainId>,
        pub beside: Vec<TerrainId>,
        pub flat: bool,
        pub front_slope: Option<u8>,
        pub replaces: Selector,
        pub stages: Vec<TerrainId>,
        pub lays: Option<TerrainId>,
        pub leaves: Option<TerrainId>,
    }

    pub struct Piece {
        pub x: Fixed,
        pub y: Fixed,
        pub solid: Fixed,
        pub opens: bool,
        pub sprite: Option<ObjectName>,
    }

    pub struct Joins {
        pub shaped: bool,
    }

    pub struct Gate {
        pub open: SubjectId,
        pub range: Fixed,
    }
}

impl Crew {
    /// What each of so many workers does, as a share of what one does alone.
    pub fn share(&self, workers: usize) -> Fixed {
        let workers = workers.max(1) as i64;
        let listed = self.worth.range(1..=workers).next_back();
        let (size, worth) = listed.map_or((1, Fixed::ONE), |(size, worth)| (*size, *worth));
        worth.saturating_add(self.each.saturating_mul_int(workers - size)).min(self.most) / workers
    }
}
