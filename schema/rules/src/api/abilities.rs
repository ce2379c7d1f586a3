//! Entities and their abilities.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::building::*;
use super::dealings::*;
use super::effects::*;
use super::interface::Blip;
use super::{Amounts, AnyModifier, Condition, DiplomaticStance, Fixed, ObjectName, Selector};
use crate::{DamageTypeId, DomainId, FormationId, KindId, ResourceId, StanceId, SubjectId, TechId};

/// Derives what every mirror of an API object needs.
macro_rules! mirrors {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(deny_unknown_fields)]
        $item
    )*};
}
pub(super) use mirrors;

/// Reads one sort of ability again.
pub(crate) trait Refresh {
    /// Replaces `field` if anything that descends from the API object `api` has changed.
    fn refresh<T: serde::de::DeserializeOwned>(&self, api: &str, field: &mut T) -> Option<()>;
}

/// Declares `GameEntity`, with a field for each sort of ability.
macro_rules! entity {
    ($($api:literal => $field:ident: $sort:ty,)*) => {
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(deny_unknown_fields)]
        pub struct GameEntity {
            pub name: String,
            pub description: String,
            pub types: Vec<SubjectId>,
            pub sprite: Option<ObjectName>,
            pub available: bool,
            pub placeable: bool,
            $(#[serde(rename = $api)] pub $field: $sort,)*
        }

        impl GameEntity {
            pub(crate) fn refreshed(&self, by: &impl Refresh) -> Option<Self> {
                let mut entity = self.clone();
                $(by.refresh($api, &mut entity.$field)?;)*
                Some(entity)
            }
        }
    };
}

entity! {
    "Health" => health: Option<Health>,
    "Decay" => decay: Option<Decay>,
    "Collision" => collision: Option<Collision>,
    "Footprint" => footprint: Option<Footprint>,
    "Move" => movement: Option<Move>,
    "Rank" => rank: Option<Rank>,
    "Sight" => sight: Option<Sight>,
    "Attack" => attacks: Vec<Attack>,
    "Missile" => missile: Option<Missile>,
    "Harvestable" => harvestable: Option<Harvestable>,
    "Gather" => gathers: Vec<Gather>,
    "DropSite" => drop_site: Option<DropSite>,
    "Creatable" => creation: Option<Creation>,
    "Create" => create: Option<Create>,
    "Build" => build: Option<Build>,
    "Population" => population: Option<Population>,
    "Room" => room: Option<Room>,
    "Bounty" => bounty: Option<Bounty>,
    "Unlock" => unlock: Option<Unlock>,
    "Repair" => repair: Option<Repair>,
    "Heal" => heal: Option<Heal>,
    "Regenerate" => regenerate: Option<Regenerate>,
    "Convert" => convert: Option<Convert>,
    "Convertible" => convertible: Option<Convertible>,
    "Container" => container: Option<Container>,
    "Carry" => carry: Option<Carry>,
    "Treasury" => treasury: Option<Treasury>,
    "Trade" => trade: Option<Trade>,
    "Exchange" => exchange: Option<Exchange>,
    "Tribute" => tribute: Option<Tribute>,
    "Herdable" => herdable: Option<Herdable>,
    "Wander" => wander: Option<Wander>,
    "Transform" => transform: Option<Transform>,
    "Gate" => gate: Option<Gate>,
    "Joins" => joins: Option<Joins>,
    "Siting" => siting: Option<Siting>,
    "Remembered" => remembered: Option<Remembered>,
    "Countdown" => countdown: Option<Countdown>,
    "Idle" => idle: Option<Idle>,
    "Income" => income: Option<Income>,
    "Item" => item: Option<Item>,
    "Flee" => flee: Option<Flee>,
    "Modifier" => modifiers: Vec<AnyModifier>,
    "Piece" => pieces: Vec<Piece>,
    "Gauge" => gauges: Vec<Gauge>,
    "Resistance" => resistances: Vec<Resistance>,
    "Reaction" => reactions: Vec<Reaction>,
    "Cast" => casts: Vec<Cast>,
    "Bell" => bell: Option<Bell>,
    "Cliff" => cliff: Option<Cliff>,
    "Blip" => blip: Option<Blip>,
}

mirrors! {
    /// The second parents that an ability may have.
    pub struct Ability {
        #[serde(rename = "CommonAnimationOverride")]
        pub common: Option<Box<CommonAnimationOverride>>,
        #[serde(rename = "CarryAnimationOverride")]
        pub carrying: Option<Box<CarryAnimationOverride>>,
        #[serde(rename = "DiplomaticAbility")]
        pub diplomacy: Option<Box<DiplomaticAbility>>,
        #[serde(rename = "SoundAbility")]
        pub sound: Option<Box<SoundAbility>>,
    }

    pub struct DiplomaticAbility {
        pub stances: Vec<DiplomaticStance>,
    }

    pub struct SoundAbility {
        pub sounds: Vec<ObjectName>,
    }

    pub struct Cliff {
        pub angle: u32,
    }

    pub struct Health {
        #[serde(rename = "Ability")]
        pub traits: Ability,
        pub max: i32,
        pub armour: BTreeMap<DamageTypeId, i32>,
        pub base_armour: Option<i32>,
        pub dead: Option<SubjectId>,
    }

    pub struct Decay {
        #[serde(rename = "Ability")]
        pub traits: Ability,
        pub animations: Vec<ObjectName>,
        pub time: Fixed,
        pub fall_time: Fixed,
        pub lying: Vec<ObjectName>,
    }

    pub struct Idle {
        #[serde(rename = "Ability")]
        pub traits: Ability,
        pub animations: Vec<ObjectName>,
    }

    pub struct CommonAnimationOverride {
        pub moving: Vec<ObjectName>,
        pub idling: Vec<ObjectName>,
        pub dying: Vec<ObjectName>,
        pub decaying: Vec<ObjectName>,
    }

    pub struct CarryAnimationOverride {
        pub carry_threshold: Fixed,
        pub carry_moving: Vec<ObjectName>,
        pub carry_idling: Vec<ObjectName>,
    }

    pub struct Income {
        pub rates: BTreeMap<ResourceId, Fixed>,
    }

    pub struct Collision {
        pub radius: Fixed,
    }

    pub struct Footprint {
        pub width: i32,
        pub depth: i32,
        pub solid: bool,
        pub domain: Option<DomainId>,
    }

    pub struct Move {
        #[serde(rename = "Ability")]
        pub traits: Ability,
        pub animations: Vec<ObjectName>,
        pub speed: Fixed,
        pub domain: Option<DomainId>,
        pub flies: bool,
    }

    pub struct Rank {
        pub block: u32,
        pub formation: FormationId,
    }

    pub struct Sight {
        pub range: Fixed,
    }

    pub struct Attack {
        #[serde(rename = "Ability")]
        pub traits: Ability,
        pub animations: Vec<ObjectName>,
        #[serde(rename = "Effect")]
        pub effects: Vec<AnyEffect>,
        pub damage: BTreeMap<DamageTypeId, i32>,
        pub drain: Costs,
        pub range: Fixed,
        pub min_range: Fixed,
        pub reload: Fixed,
        pub windup: Fixed,
        pub missile: Option<KindId>,
        pub shots: u32,
        pub most_shots: u32,
        pub extra_missile: Option<KindId>,
        pub accuracy: u32,
        pub scatter: Fixed,
        pub splash: Fixed,
        pub splash_hits: Selector,
        pub friendly_fire: bool,
        pub turn: Fixed,
        pub turn_steps: u32,
        pub targets: Selector,
        pub seeks: bool,
        pub sought: Selector,
        pub wild: Selector,
        pub search: Option<Fixed>,
        pub stance: StanceId,
    }

    pub struct Missile {
        pub speed: Fixed,
        pub leeway: Fixed,
        pub stray: Fixed,
        pub arc: Fixed,
        pub damage: BTreeMap<DamageTypeId, i32>,
        pub leads: bool,
        pub pierces: bool,
    }

    pub struct Harvestable {
        #[serde(rename = "Ability")]
        pub traits: Ability,
        pub resource: ResourceId,
        pub amount: i32,
        pub rot: Fixed,
        pub workers: Option<u32>,
        pub spent: Option<SubjectId>,
        pub felled: Option<SubjectId>,
        pub spoils: bool,
    }

    pub struct Gather {
        #[serde(rename = "Ability")]
        pub traits: Ability,
        pub animations: Vec<ObjectName>,
        pub resource: ResourceId,
        pub targets: Selector,
        pub rate: Fixed,
        pub factors: BTreeMap<SubjectId, Fixed>,
        pub gain: Fixed,
        pub carry: i32,
        pub range: Fixed,
        pub search: Fixed,
        pub stroke: Fixed,
        pub keeps_load: bool,
        pub renews: bool,
        pub drop_at: Selector,
    }

    pub struct DropSite {
        #[serde(rename = "Ability")]
        pub traits: Ability,
        pub accepts: Vec<ResourceId>,
    }

    /// How an entity comes to be. The more particular ability comes first.
    pub enum Creation {
        Constructable(Constructable),
        Creatable(Creatable),
    }

    pub struct Creatable {
        pub cost: Amounts,
        pub time: Fixed,
        pub at: Selector,
        pub requires: Vec<Condition>,
        pub slot: u32,
    }

    pub struct Create {
        pub queue: u32,
        pub restarts: bool,
        pub speed: Fixed,
    }

    pub struct Population {
        pub places: u32,
    }

    pub struct Unlock {
        pub tech: TechId,
    }

    pub struct Bounty {
        pub early: bool,
        pub kept: bool,
        pub amounts: Amounts,
    }

    pub struct Room {
        pub early: bool,
        pub kept: bool,
        pub places: u32,
    }
}

impl GameEntity {
    /// The abilities that a player uses with a button, each with what it is aimed at.
    pub fn actives(&self) -> impl Iterator<Item = (&ActiveAbility, Aim)> {
        let plain = self.transform.iter().map(|it| &it.active);
        let plain = plain.chain(self.bell.iter().map(|it| &it.active));
        let casts = self.casts.iter().map(|cast| (&cast.active, cast.aim));
        plain.map(|active| (active, Aim::AtNothing)).chain(casts)
    }

    /// Its price, time and makers, whether it is queued or built.
    pub fn creatable(&self) -> Option<&Creatable> {
        match self.creation.as_ref()? {
            Creation::Constructable(constructable) => Some(&constructable.creatable),
            Creation::Creatable(creatable) => Some(creatable),
        }
    }

    /// How it is raised, if builders raise it.
    pub fn constructable(&self) -> Option<&Constructable> {
        match self.creation.as_ref()? {
            Creation::Constructable(constructable) => Some(constructable),
            Creation::Creatable(_) => None,
        }
    }
}
