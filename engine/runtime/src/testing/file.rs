//! A test file as it is written.

use std::collections::BTreeMap;

use bartizan_sim::{Fixed, Vec2};
use serde::Deserialize;
use toml::{Spanned, Table};

use super::{Problem, Result};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct TestFile {
    #[serde(default)]
    pub(super) test: Vec<Test>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Test {
    pub(super) name: Spanned<String>,
    pub(super) seed: Option<u64>,
    #[serde(default)]
    pub(super) players: Vec<Player>,
    #[serde(default)]
    pub(super) map: Map,
    pub(super) population_limit: Option<u32>,
    pub(super) victory: Option<Victory>,
    pub(super) goal: Option<u32>,
    pub(super) mode: Option<String>,
    pub(super) difficulty: Option<String>,
    #[serde(default)]
    pub(super) locked_teams: bool,
    #[serde(default)]
    pub(super) cheats: bool,
    pub(super) steps: Vec<Spanned<Step>>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "true, false, or the name of a victory")]
pub(super) enum Victory {
    Usual(bool),
    Named(String),
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Player {
    pub(super) civ: Option<String>,
    pub(super) team: Option<u32>,
    pub(super) stock: BTreeMap<String, Number>,
    pub(super) techs: Vec<String>,
    /// The difficulty at which the computer plays it.
    pub(super) computer: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Map {
    pub(super) size: Option<u32>,
    pub(super) terrain: Option<String>,
    pub(super) explored: Option<bool>,
    pub(super) areas: Vec<Area>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Area {
    pub(super) from: Point,
    pub(super) to: Point,
    pub(super) terrain: Option<String>,
    pub(super) height: Option<u8>,
}

/// A number that the simulation can hold.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "f64")]
pub(super) struct Number(pub(super) Fixed);

impl TryFrom<f64> for Number {
    type Error = String;

    fn try_from(number: f64) -> std::result::Result<Self, String> {
        let fixed = Fixed::checked_from_num(number).map(Self);
        fixed.ok_or_else(|| {
            format!("{number} is beyond the simulation's numbers, which end at {}", i32::MAX)
        })
    }
}

/// `[x, y]`.
#[derive(Clone, Copy, Deserialize)]
pub(super) struct Point([Number; 2]);

impl From<Point> for Vec2 {
    fn from(Point([x, y]): Point) -> Self {
        Self::new(x.0, y.0)
    }
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a label, or a list of labels")]
pub(super) enum Labels {
    One(String),
    Many(Vec<String>),
}

impl Labels {
    pub(super) fn as_slice(&self) -> &[String] {
        match self {
            Self::One(label) => std::slice::from_ref(label),
            Self::Many(labels) => labels,
        }
    }
}

macro_rules! step {
    ($($field:ident $key:literal: $type:ty,)*) => {
        /// Every key that any step may have. [`Step::only`] holds a step to its own.
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        pub(super) struct Step {
            $(#[serde(rename = $key)] pub(super) $field: Option<$type>,)*
        }

        impl Step {
            fn keys(&self) -> impl Iterator<Item = &'static str> {
                [$(self.$field.as_ref().map(|_| $key)),*].into_iter().flatten()
            }
        }
    };
}

step! {
    place "place": String,
    order "order": String,
    wait "wait": Number,
    expect "expect": Table,
    until "until": Table,
    set "set": Table,
    grant "grant": String,
    find "find": String,
    at "at": Point,
    to "to": Point,
    label "as": String,
    player "player": u8,
    count "count": u32,
    hp "hp": Number,
    stance "stance": String,
    by "by": Labels,
    target "target": String,
    what "what": String,
    slot "slot": usize,
    refused "refused": bool,
    because "because": String,
    queued "queued": bool,
    throughout "while": Table,
    seconds "seconds": [f64; 2],
}

impl Step {
    /// Refuses a key that this sort of step, named `sort`, would silently ignore.
    pub(super) fn only(&self, sort: &str, allowed: &[&str]) -> Result<()> {
        match self.keys().find(|key| !allowed.contains(key)) {
            Some(key) => Err(Problem::Written(format!(
                "`{sort}` takes no `{key}`; its keys are {}",
                allowed.join(", ")
            ))),
            None => Ok(()),
        }
    }
}

/// The value of a key that the step cannot do without.
pub(super) fn needed<T>(value: Option<T>, key: &str) -> Result<T> {
    value.ok_or_else(|| Problem::Written(format!("this step needs `{key}`")))
}
