//! Attributes, effects, and the abilities that apply them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::abilities::mirrors;
use super::{Ability, Amounts, Colour, Condition, DiplomaticStance, Fixed, Modifier};
use super::{ObjectName, Selector};
use crate::{ActiveId, AttributeId, DamageTypeId, KindId, SubjectId, TechId};

/// What using an ability takes from its user.
pub type Costs = BTreeMap<AnyAttribute, Fixed>;

mirrors! {
    pub struct Attribute {
        pub name: String,
        pub colour: Colour,
    }

    #[derive(Copy, Eq, PartialOrd, Ord)]
    pub enum AnyAttribute {
        HitPoints,
        Attribute(AttributeId),
    }

    pub struct Gauge {
        pub of: AttributeId,
        pub max: Fixed,
        pub start: Fixed,
        pub regain: Fixed,
        pub delay: Fixed,
        pub absorbs: bool,
    }

    pub struct Resistance {
        #[serde(rename = "Ability")]
        pub traits: Ability,
        pub to: DamageTypeId,
        pub block: Fixed,
        pub factor: Fixed,
        pub chance: Fixed,
    }

    pub enum AnyEffect {
        Change(Change),
        Spawn(Spawn),
        Grant(Grant),
        Capture(Capture),
        Shift(Shift),
        Lure(Lure),
        Expose(Expose),
        Flow(Flow),
        Influence(Influence),
    }

    pub struct Effect {
        #[serde(rename = "Entity")]
        pub name: ObjectName,
        pub r#type: Option<DamageTypeId>,
        pub on: Party,
        pub radius: Fixed,
        pub to: Selector,
        pub stances: Vec<DiplomaticStance>,
        pub chance: Fixed,
    }

    #[derive(Copy)]
    pub enum Party {
        User,
        Target,
    }

    pub struct Change {
        #[serde(rename = "Effect")]
        pub effect: Effect,
        pub attribute: AnyAttribute,
        pub amount: Fixed,
        pub per_damage: Fixed,
    }

    pub struct Spawn {
        #[serde(rename = "Effect")]
        pub effect: Effect,
        pub what: KindId,
        pub count: u32,
    }

    pub struct Grant {
        #[serde(rename = "Effect")]
        pub effect: Effect,
        pub amounts: Amounts,
        pub tech: Option<TechId>,
    }

    pub struct Capture {
        #[serde(rename = "Effect")]
        pub effect: Effect,
    }

    pub struct Shift {
        #[serde(rename = "Effect")]
        pub effect: Effect,
        pub state: Option<SubjectId>,
    }

    pub struct Lure {
        #[serde(rename = "Effect")]
        pub effect: Effect,
    }

    pub struct Expose {
        #[serde(rename = "Effect")]
        pub effect: Effect,
        pub duration: Fixed,
    }

    pub struct Flow {
        #[serde(rename = "Effect")]
        pub effect: Effect,
        pub duration: Fixed,
        pub stacks: u32,
        pub attribute: AnyAttribute,
        pub rate: Fixed,
    }

    pub struct Influence {
        #[serde(rename = "Effect")]
        pub effect: Effect,
        #[serde(rename = "Modifier")]
        pub modifiers: Vec<Modifier>,
        pub duration: Fixed,
        pub stacks: u32,
    }

    pub struct Reaction {
        #[serde(rename = "Ability")]
        pub traits: Ability,
        #[serde(rename = "Effect")]
        pub effects: Vec<AnyEffect>,
        pub when: Trigger,
        pub every: Fixed,
        pub requires: Vec<Condition>,
        pub against: Selector,
    }

    #[derive(Copy)]
    pub enum Trigger {
        Death,
        Kill,
        Hit,
        Hurt,
        Completion,
        Timer,
    }

    pub struct ActiveAbility {
        #[serde(rename = "Entity")]
        pub id: ActiveId,
        #[serde(rename = "Ability")]
        pub traits: Ability,
        pub animations: Vec<ObjectName>,
        pub name: String,
        pub description: String,
        pub slot: u32,
    }

    pub struct Cast {
        #[serde(rename = "ActiveAbility")]
        pub active: ActiveAbility,
        #[serde(rename = "Effect")]
        pub effects: Vec<AnyEffect>,
        pub aim: Aim,
        pub targets: Selector,
        pub range: Fixed,
        pub windup: Fixed,
        pub channel: Fixed,
        pub cooldown: Fixed,
        pub drain: Costs,
        pub cost: Amounts,
        pub requires: Vec<Condition>,
    }

    #[derive(Copy)]
    pub enum Aim {
        AtNothing,
        AtEntity,
        AtPoint,
    }
}

impl AnyEffect {
    /// What all effects have.
    pub fn common(&self) -> &Effect {
        match self {
            Self::Change(Change { effect, .. })
            | Self::Spawn(Spawn { effect, .. })
            | Self::Grant(Grant { effect, .. })
            | Self::Capture(Capture { effect })
            | Self::Shift(Shift { effect, .. })
            | Self::Lure(Lure { effect })
            | Self::Expose(Expose { effect, .. })
            | Self::Flow(Flow { effect, .. })
            | Self::Influence(Influence { effect, .. }) => effect,
        }
    }
}
