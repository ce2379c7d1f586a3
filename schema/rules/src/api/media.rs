//! Pictures and sounds from files, as `api/media.nyan` declares and documents them.

use serde::Deserialize;

use super::ObjectName;
use crate::{CivId, TechId, TerrainId};

/// No anchor is further from its cell's corner, in pixels.
const FURTHEST: i32 = 100_000;

/// All the media that are not sprites, each sort in source order.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Media {
    pub tech_icons: Vec<TechIcon>,
    pub textures: Vec<TerrainTexture>,
    pub blend_masks: Vec<BlendMasks>,
    pub cursors: Vec<Cursor>,
    pub sounds: Vec<Sound>,
    pub music: Vec<Music>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sheet {
    pub icon: Option<FileName>,
    pub flat: bool,
    pub facing: Option<u32>,
    pub selected: Option<ObjectName>,
    pub sent: Option<ObjectName>,
    pub roused: Option<ObjectName>,
    pub made: Option<ObjectName>,
    pub killed: Option<ObjectName>,
    #[serde(rename = "Clip")]
    pub clips: Vec<Clip>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Clip {
    pub image: FileName,
    pub masks: Option<FileName>,
    pub during: Vec<ObjectName>,
    pub frames: u32,
    pub facings: u32,
    pub mirrored: bool,
    pub anchor: Option<Anchor>,
    pub time: f32,
    pub only: Option<u32>,
    pub sound: Option<ObjectName>,
}

impl Clip {
    /// A whole picture as one frame.
    pub fn still(image: &FileName) -> Self {
        Self {
            image: image.clone(),
            masks: None,
            during: Vec::new(),
            frames: 1,
            facings: 1,
            mirrored: false,
            anchor: None,
            time: 0.0,
            only: None,
            sound: None,
        }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TechIcon {
    pub of: TechId,
    pub image: FileName,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TerrainTexture {
    pub of: TerrainId,
    pub image: FileName,
    pub tiles: u32,
    pub priority: i32,
    pub edges: Option<ObjectName>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BlendMasks {
    #[serde(rename = "Entity")]
    pub object: ObjectName,
    pub image: FileName,
    pub count: u32,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cursor {
    #[serde(rename = "Entity")]
    pub object: ObjectName,
    pub image: FileName,
    pub anchor: Anchor,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sound {
    #[serde(rename = "Entity")]
    pub object: ObjectName,
    #[serde(rename = "Recording")]
    pub recordings: Vec<Recording>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recording {
    pub audio: FileName,
    pub weight: u32,
    pub civilisation: Option<CivId>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Music {
    pub audio: FileName,
}

/// A path as a rule spells it. [`Rules::asset`](crate::Rules::asset) finds the file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(from = "String")]
pub struct FileName {
    /// The number of the rule file that holds it.
    pub(crate) source: usize,
    pub(crate) written: String,
}

/// From `source:written`, which is how the rules are read.
impl From<String> for FileName {
    fn from(text: String) -> Self {
        let (source, written) = text.split_once(':').unwrap_or(("", &text));
        Self { source: source.parse().unwrap_or(0), written: written.to_owned() }
    }
}

/// Pixels to the right and down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Anchor(pub [i32; 2]);

impl TryFrom<String> for Anchor {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let number = |word: &str| word.parse().ok().filter(|n| (-FURTHEST..=FURTHEST).contains(n));
        match text.split_whitespace().map(number).collect::<Vec<_>>()[..] {
            [Some(x), Some(y)] => Ok(Self([x, y])),
            _ => Err(format!(
                "\"{text}\" is not an anchor: write two whole numbers, none beyond {FURTHEST}"
            )),
        }
    }
}
