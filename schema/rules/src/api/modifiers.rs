//! Modifiers, which change a figure while it is being used.

use serde::{Deserialize, Serialize};

use super::abilities::mirrors;
use super::{Condition, Fixed, Selector};
use crate::StackingId;

mirrors! {
    pub enum AnyModifier {
        ScopedModifier(ScopedModifier),
        Modifier(Modifier),
    }

    pub struct Modifier {
        pub of: Figure,
        pub add: Fixed,
        pub factor: Fixed,
        pub requires: Vec<Condition>,
        pub against: Selector,
        pub stacking: Option<StackingId>,
    }

    pub struct ScopedModifier {
        #[serde(rename = "Modifier")]
        pub modifier: Modifier,
        pub to: Selector,
        pub stances: Vec<DiplomaticStance>,
        pub range: Option<Fixed>,
    }

    pub struct Stacking {
        pub most: u32,
    }

    #[derive(Copy)]
    pub enum Figure {
        MoveSpeed,
        GatherRate,
        BuildSpeed,
        RepairRate,
        CreateSpeed,
        ReloadTime,
        Accuracy,
        DamageDealt,
        DamageTaken,
    }

    #[derive(Copy)]
    pub enum DiplomaticStance {
        Own,
        Allied,
        Neutral,
        Hostile,
    }
}
