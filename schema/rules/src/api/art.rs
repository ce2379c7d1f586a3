//! Sprites, as `api/art.nyan` declares and documents them.
#![allow(missing_docs, reason = "each member is documented once, in api/art.nyan")]

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::media::Sheet;
use super::sound::Foley;
use super::{Colour, ObjectName, Selector};
use crate::TechId;

/// No number in a vector or a track is further from zero.
const LARGEST: f32 = 360.0;
const LONGEST_TRACK: usize = 32;

/// Where an entity's pictures come from.
#[derive(Clone, Debug, Deserialize)]
pub enum Sprite {
    Model(Model),
    Sheet(Sheet),
}

impl Sprite {
    pub fn trappings(&self) -> &Trappings {
        match self {
            Self::Model(Model { trappings, .. }) | Self::Sheet(Sheet { trappings, .. }) => {
                trappings
            }
        }
    }
}

/// What every sprite has besides its pictures.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename = "Sprite", deny_unknown_fields)]
pub struct Trappings {
    pub selected: Option<ObjectName>,
    pub sent: Option<ObjectName>,
    pub roused: Option<ObjectName>,
    pub made: Option<ObjectName>,
    pub killed: Option<ObjectName>,
    pub damage: Option<ObjectName>,
    #[serde(rename = "Foley")]
    pub foley: Vec<Foley>,
}

/// A sprite made of solid parts.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Model {
    #[serde(rename = "Sprite")]
    pub trappings: Trappings,
    #[serde(rename = "Arrangement")]
    pub arrangement: Arrangement,
    pub facings: u32,
    pub stride: f32,
    pub flat: bool,
    #[serde(rename = "Part")]
    pub parts: Vec<Part>,
    #[serde(rename = "Pose")]
    pub poses: Vec<Pose>,
}

/// A piece of a model.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Part {
    Cuboid(Shape),
    Cylinder(Shape),
    Sphere(Shape),
    Roof(Shape),
    Model(Model),
}

/// Where a part is, and how often it is repeated.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Arrangement {
    pub at: Vector,
    pub turn: Vector,
    pub scale: f32,
    pub copies: u32,
    pub step: Vector,
    pub scatter: Vector,
    pub around: u32,
    pub mirror: bool,
    pub joint: Option<Joint>,
    pub shown: Vec<ObjectName>,
    pub hidden: Vec<ObjectName>,
}

/// What all solids have.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Shape {
    #[serde(rename = "Arrangement")]
    pub arrangement: Arrangement,
    #[serde(rename = "Material")]
    pub material: Material,
    pub size: Vector,
    pub to: Option<Vector>,
    pub taper: f32,
}

/// What a shape is made of.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Material {
    pub colour: Colour,
    pub player: bool,
    pub pattern: Pattern,
    pub grain: f32,
}

/// What some models are made of instead.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Style {
    pub of: Selector,
    pub after: Option<TechId>,
    pub materials: BTreeMap<Likeness, Material>,
}

/// What a material is known by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename = "Material")]
pub struct Likeness {
    pub colour: Colour,
    pub pattern: Pattern,
}

/// The detail on a surface.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Pattern {
    Smooth,
    Mottled,
    Thatched,
    Planked,
    Coursed,
    Shingled,
    Leafy,
    Trodden,
    Polished,
    Flaming,
    Smoky,
}

/// A point that parts swing about.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Joint {
    #[serde(rename = "Entity")]
    pub object: ObjectName,
    pub pivot: Vector,
    pub parent: Option<Box<Joint>>,
    pub opposite: Option<Box<Joint>>,
}

/// How one joint moves.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pose {
    pub during: Vec<ObjectName>,
    pub moves: Option<Joint>,
    pub roll: Track,
    pub pitch: Track,
    pub yaw: Track,
    pub push: Track,
    pub lift: Track,
    pub grow: Track,
    pub loops: bool,
}

/// Forward, right and up.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Vector(pub [f32; 3]);

/// One number or more, evenly spaced in time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Track(Vec<f32>);

impl Track {
    /// The numbers; there is at least one.
    pub fn keys(&self) -> &[f32] {
        &self.0
    }
}

fn numbers(text: &str) -> Result<Vec<f32>, String> {
    let number = |word: &str| {
        (word.parse::<f32>().ok())
            .filter(|number| number.abs() <= LARGEST)
            .ok_or_else(|| format!("`{word}` is not a number from -{LARGEST} to {LARGEST}"))
    };
    text.split_whitespace().map(number).collect()
}

impl TryFrom<String> for Vector {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        match numbers(&text)?[..] {
            [all] => Ok(Self([all; 3])),
            [forward, right, up] => Ok(Self([forward, right, up])),
            _ => Err(format!("\"{text}\" is not a vector: write three numbers, or one for all")),
        }
    }
}

impl TryFrom<String> for Track {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let keys = numbers(&text)?;
        if !(1..=LONGEST_TRACK).contains(&keys.len()) {
            return Err(format!("a track has 1 to {LONGEST_TRACK} numbers, not {}", keys.len()));
        }
        Ok(Self(keys))
    }
}

fn spelt(numbers: &[f32]) -> String {
    numbers.iter().map(f32::to_string).collect::<Vec<_>>().join(" ")
}

impl From<Vector> for String {
    fn from(vector: Vector) -> Self {
        spelt(&vector.0)
    }
}

impl From<Track> for String {
    fn from(track: Track) -> Self {
        spelt(&track.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn vectors_and_tracks_take_only_small_finite_numbers() {
        let vector = |text: &str| Vector::try_from(text.to_owned());
        assert_eq!(vector(" 1 -.5  2 "), Ok(Vector([1.0, -0.5, 2.0])));
        assert_eq!(vector("3"), Ok(Vector([3.0; 3])));
        for bad in ["", "1 2", "1 2 3 4", "1, 2, 3", "NaN", "inf", "361"] {
            assert!(vector(bad).is_err(), "{bad}");
        }
        assert!(Track::try_from("1 ".repeat(LONGEST_TRACK)).is_ok());
        assert!(Track::try_from("1 ".repeat(LONGEST_TRACK + 1)).is_err());
        assert!(Track::try_from(String::new()).is_err());
    }
}
