//! Pictures from files, as `api/media.nyan` declares and documents them.

use serde::Deserialize;

use super::ObjectName;
use super::art::{Style, Trappings};
use super::guide::Guide;
use super::interface::{Icon, Interface, MinimapColours, Translation};
use super::sound::Sound;
use crate::TerrainId;

/// No anchor is further from its cell's corner, in pixels.
const FURTHEST: i32 = 100_000;

/// All the media that are not sprites, each sort in source order.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Media {
    pub interface: Interface,
    /// Cursors among them.
    pub icons: Vec<Icon>,
    pub minimap_colours: Vec<MinimapColours>,
    pub styles: Vec<Style>,
    pub textures: Vec<TerrainTexture>,
    pub blend_masks: Vec<BlendMasks>,
    /// Music among them.
    pub sounds: Vec<Sound>,
    pub translations: Vec<Translation>,
    pub guide: Option<Guide>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sheet {
    #[serde(rename = "Sprite")]
    pub trappings: Trappings,
    pub icon: Option<FileName>,
    pub flat: bool,
    pub facing: Option<u32>,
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
            anchor: Some(Anchor([0, 0])),
            time: 0.0,
            only: None,
        }
    }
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
