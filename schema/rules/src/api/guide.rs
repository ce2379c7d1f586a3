//! The guided first game, as `api/guide.nyan` declares and documents it.

use serde::Deserialize;

use super::{Condition, ObjectName, Selector};
use crate::{CivId, DifficultyId, MapId, ResourceId, WealthId};

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Guide {
    pub name: String,
    pub description: String,
    pub map: Option<MapId>,
    pub size: Option<u32>,
    pub seed: u64,
    pub civilisation: Option<CivId>,
    pub wealth: Option<WealthId>,
    pub opponents: u8,
    pub difficulty: DifficultyId,
    #[serde(rename = "Lesson")]
    pub lessons: Vec<Lesson>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lesson {
    pub name: String,
    pub description: String,
    pub by_touch: Option<String>,
    pub keys: Vec<ObjectName>,
    pub until: Vec<Condition>,
    pub button: Option<ObjectName>,
    pub shows: Selector,
    pub hostile: bool,
    #[serde(rename = "Deed")]
    pub deeds: Vec<Deed>,
}

#[derive(Clone, Debug, Deserialize)]
pub enum Deed {
    #[serde(rename = "ScrollDeed")]
    Scroll,
    #[serde(rename = "ZoomDeed")]
    Zoom,
    #[serde(rename = "SelectDeed")]
    Select(SelectDeed),
    #[serde(rename = "MoveDeed")]
    Move,
    #[serde(rename = "GatherDeed")]
    Gather(GatherDeed),
    #[serde(rename = "GroupDeed")]
    Group,
    #[serde(rename = "ControlDeed")]
    Control(ControlDeed),
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SelectDeed {
    pub what: Selector,
    pub count: usize,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GatherDeed {
    pub resource: ResourceId,
    pub count: usize,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ControlDeed {
    pub of: Vec<ObjectName>,
}
