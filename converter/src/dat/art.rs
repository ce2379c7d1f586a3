//! The parts of a dat that say how things look and sound.

use super::cursor::{Cursor, Result};
use super::{CivId, GraphicId, SoundId, TerrainId};

/// The bit of a graphic's sequence that makes its frames play.
const ANIMATES: u8 = 1;
const MOST_ANGLES: usize = 360;

#[derive(Default)]
pub(crate) struct Graphic {
    /// The number of its SLP.
    pub(crate) sprite: Option<u32>,
    /// Higher is drawn later: 5 is for shadows, 10 for low things and 20 for units.
    pub(crate) layer: u8,
    /// The player colour that it has whoever owns it.
    pub(crate) colour: Option<u16>,
    pub(crate) sound: Option<SoundId>,
    /// In each angle.
    pub(crate) frames: u16,
    /// Facings, or for what never turns, shapes.
    pub(crate) angles: u16,
    pub(crate) frame_time: f32,
    pub(crate) animates: bool,
    pub(crate) mirrored: bool,
    pub(crate) deltas: Vec<Delta>,
    /// By angle: what is heard on which frame.
    pub(crate) frame_sounds: Vec<Vec<(SoundId, u16)>>,
}

impl Graphic {
    /// Each of its sounds, with how far through a round it is heard, and the angle if not in all.
    pub(crate) fn sounds(&self) -> Vec<(SoundId, f32, Option<usize>)> {
        let share = |frame: u16| (f32::from(frame) / f32::from(self.frames.max(1))).min(1.0);
        let are_alike = self.frame_sounds.windows(2).all(|pair| pair[0] == pair[1]);
        let angles = self.frame_sounds.iter().take(if are_alike { 1 } else { MOST_ANGLES });
        let timed = angles.enumerate().flat_map(|(angle, sounds)| {
            let only = (!are_alike).then_some(angle);
            sounds.iter().map(move |&(sound, frame)| (sound, share(frame), only))
        });
        self.sound.map(|sound| (sound, 0.0, None)).into_iter().chain(timed).collect()
    }
}

/// A piece of a composite graphic.
pub(crate) struct Delta {
    /// With none, the composite's own sprite.
    pub(crate) graphic: Option<GraphicId>,
    /// In pixels.
    pub(crate) offset: [i16; 2],
    /// The one angle that it is drawn in.
    pub(crate) angle: Option<u16>,
}

/// One way that a sound can be heard.
pub(crate) struct SoundItem {
    pub(crate) wav: Option<u32>,
    pub(crate) chance: i16,
    pub(crate) civ: Option<CivId>,
}

pub(crate) struct TerrainArt {
    /// HD Edition's textures are named after this.
    pub(crate) file: String,
    pub(crate) sprite: Option<u32>,
    pub(crate) priority: i32,
    pub(crate) blend_mode: i32,
    /// Palette indexes: sunlit, flat and shaded.
    pub(crate) minimap: [u8; 3],
    pub(crate) drawn_as: Option<TerrainId>,
    /// Tiles along one side of its pattern.
    pub(crate) side: i16,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct UnitArt {
    /// The number of its name in the language file.
    pub(crate) title: u16,
    /// The same for its help.
    pub(crate) help: i32,
    pub(crate) icon: Option<u16>,
    /// A palette index, or 0 for its owner's colour.
    pub(crate) minimap_colour: u8,
    pub(crate) standing: Option<GraphicId>,
    pub(crate) walking: Option<GraphicId>,
    pub(crate) dying: Option<GraphicId>,
    pub(crate) rising: Option<GraphicId>,
    pub(crate) selected: Option<SoundId>,
    pub(crate) sent: Option<SoundId>,
    pub(crate) roused: Option<SoundId>,
    pub(crate) made: Option<SoundId>,
    pub(crate) killed: Option<SoundId>,
}

fn resource_id(at: &mut Cursor<'_>) -> Result<Option<u32>> {
    Ok(at.i32()?.try_into().ok())
}

/// The palette index at which a player's colours start.
pub(super) fn colour_ramp(at: &mut Cursor<'_>) -> Result<u8> {
    let ramp = at.skip(4)?.u8()?;
    at.skip(31).map(|_| ramp)
}

pub(super) fn sound(at: &mut Cursor<'_>) -> Result<Vec<SoundItem>> {
    let count = at.skip(4)?.u16()?;
    at.skip(4)?.list(count, 23, |at| {
        let item = SoundItem { wav: resource_id(at.skip(13)?)?, chance: at.i16()?, civ: at.id()? };
        at.skip(2).map(|_| item)
    })
}

pub(super) fn graphic(at: &mut Cursor<'_>) -> Result<Graphic> {
    let (sprite, layer, colour) = (resource_id(at.skip(34)?)?, at.skip(2)?.u8()?, at.id()?);
    let (deltas, sound, has_angle_sounds) = (at.skip(9)?.u16()?, at.id()?, at.flag()?);
    let mut graphic = Graphic {
        sprite,
        layer,
        colour,
        sound,
        frames: at.u16()?,
        angles: at.u16()?,
        frame_time: at.skip(4)?.f32()?,
        animates: at.skip(4)?.u8()? & ANIMATES != 0,
        mirrored: at.skip(2)?.flag()?,
        deltas: at.skip(1)?.list(deltas, 16, delta)?,
        frame_sounds: Vec::new(),
    };
    graphic.frame_sounds =
        at.list(if has_angle_sounds { graphic.angles } else { 0 }, 12, |at| {
            let pairs = at.list(3, 4, |at| Ok((at.id()?, at.id()?)))?;
            Ok(pairs.into_iter().filter_map(|(frame, sound)| Option::zip(sound, frame)).collect())
        })?;
    Ok(graphic)
}

fn delta(at: &mut Cursor<'_>) -> Result<Delta> {
    let delta =
        Delta { graphic: at.id()?, offset: [at.skip(6)?.i16()?, at.i16()?], angle: at.id()? };
    at.skip(2).map(|_| delta)
}

pub(super) fn terrain_art(at: &mut Cursor<'_>) -> Result<TerrainArt> {
    let art = TerrainArt {
        file: at.text(13)?,
        sprite: resource_id(at)?,
        priority: at.skip(8)?.i32()?,
        blend_mode: at.i32()?,
        minimap: [at.u8()?, at.u8()?, at.u8()?],
        drawn_as: at.skip(141)?.id()?,
        side: at.i16()?,
    };
    at.skip(2).map(|_| art)
}
