//! The `empires2.dat` format, `VER 5.7`: one deflate stream of sections with no index, so every
//! record must be walked to find the next.

mod art;
mod cursor;
mod sections;
#[cfg(test)]
pub(crate) mod synthetic;
mod unit;

use std::io::Read;

pub(crate) use self::art::*;
use self::cursor::Cursor;
pub(crate) use self::sections::*;
pub(crate) use self::unit::*;

/// The most that a dat may inflate to. The largest known is 15 MB.
pub(crate) const MAX_INFLATED: u64 = 256 << 20;
const VERSION: &[u8] = b"VER 5.7\0";

/// Why a file cannot be read as a dat.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DatError {
    /// It is something else altogether.
    #[error("this is not a Genie dat file such as empires2.dat")]
    NotADat,
    /// It is a dat of a game that is not supported.
    #[error(
        "this is a dat of {game} ({version}); only Age of Kings, The Conquerors and HD Edition can be converted"
    )]
    OtherGame {
        /// The game's name.
        game: &'static str,
        /// The version that the file states.
        version: String,
    },
    /// It inflates past the limit.
    #[error("this inflates to more than the limit of {} MiB", MAX_INFLATED >> 20)]
    TooLarge,
    /// It is cut short or corrupt.
    #[error(
        "the dat is truncated or corrupt in its {section} section, at inflated offset {offset}: {cause}"
    )]
    Damaged {
        /// The section being read.
        section: &'static str,
        /// How far into the inflated bytes the reader had come.
        offset: usize,
        /// What was wrong there.
        cause: String,
    },
}

macro_rules! ids {
    ($($name:ident $alias:literal)*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(crate) struct $name(pub(crate) u16);

        impl From<u16> for $name {
            fn from(id: u16) -> Self {
                Self(id)
            }
        }

        /// As its alias is spelt.
        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(f, "{}:{}", $alias, self.0)
            }
        }
    )*};
}

ids! {
    UnitId "unit" TechId "tech" CivId "civ" TerrainId "terrain" ResourceId "resource"
    ArmourId "armour" ClassId "class" EffectId "effect" GraphicId "graphic" RestrictionId "restriction"
    SoundId "sound"
}

/// The three editions differ in how many terrains they have room for, and in a few unit fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Layout {
    Kings,
    Conquerors,
    Hd,
}

impl Layout {
    fn terrain_slots(self) -> usize {
        match self {
            Self::Kings => 32,
            Self::Conquerors => 42,
            Self::Hd => 100,
        }
    }
}

pub(crate) struct Dat {
    pub(crate) layout: Layout,
    /// For each restriction, a factor for each terrain in use.
    pub(crate) restrictions: Vec<Vec<f32>>,
    /// Where in the palette each player's colours start.
    pub(crate) colour_ramps: Vec<u8>,
    pub(crate) sounds: Vec<Vec<SoundItem>>,
    pub(crate) graphics: Vec<Option<Graphic>>,
    /// Those in use.
    pub(crate) terrains: Vec<Terrain>,
    pub(crate) effects: Vec<Vec<Command>>,
    /// By unit, for all civilisations alike.
    pub(crate) tasks: Vec<Vec<Task>>,
    /// Gaia comes first.
    pub(crate) civs: Vec<Civ>,
    pub(crate) techs: Vec<Tech>,
}

impl Dat {
    pub(crate) fn parse(file: &[u8]) -> Result<Self, DatError> {
        let mut bytes = Vec::new();
        // What inflates before a fault is kept, so that the error can name the section.
        let fault = flate2::read::DeflateDecoder::new(file)
            .take(MAX_INFLATED + 1)
            .read_to_end(&mut bytes)
            .err();
        check_version(&bytes)?;
        if bytes.len() as u64 > MAX_INFLATED {
            return Err(DatError::TooLarge);
        }
        let dat = Self::from_inflated(&bytes)?;
        match fault {
            Some(fault) => Err(DatError::Damaged {
                section: "last",
                offset: bytes.len(),
                cause: fault.to_string(),
            }),
            None => Ok(dat),
        }
    }

    /// The layout is stored nowhere: it is the one that reads to the last byte.
    pub(crate) fn from_inflated(bytes: &[u8]) -> Result<Self, DatError> {
        let used = usize::from(Cursor::new(bytes).skip(VERSION.len() + 2)?.u16()?);
        let layouts = [Layout::Kings, Layout::Conquerors, Layout::Hd];
        let mut first_error = None;
        for layout in layouts.into_iter().filter(|layout| layout.terrain_slots() >= used) {
            match sections::read(&mut Cursor::new(bytes), layout) {
                Ok(dat) => return Ok(dat),
                // The tightest fit is nearly always the true layout, and so has the true fault.
                Err(error) => first_error = first_error.or(Some(error)),
            }
        }
        Err(first_error.unwrap_or_else(|| DatError::Damaged {
            section: "header",
            offset: VERSION.len() + 2,
            cause: format!("no edition has room for {used} terrains"),
        }))
    }

    /// Makes civilisations' copies equal where they differ only in art, which saves comparing them.
    pub(crate) fn forget_art(&mut self) {
        let units = self.civs.iter_mut().flat_map(|civ| civ.units.iter_mut().flatten());
        units.for_each(|unit| unit.art = UnitArt::default());
    }

    pub(crate) fn effect(&self, id: Option<EffectId>) -> &[Command] {
        id.and_then(|id| self.effects.get(usize::from(id.0))).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn tasks(&self, unit: UnitId) -> &[Task] {
        self.tasks.get(usize::from(unit.0)).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn graphic(&self, id: Option<GraphicId>) -> Option<&Graphic> {
        self.graphics.get(usize::from(id?.0))?.as_ref()
    }

    /// The civilisations that people lead.
    pub(crate) fn playable(&self) -> impl Iterator<Item = (CivId, &Civ)> {
        (0..=u16::MAX).map(CivId).zip(&self.civs).skip(1)
    }

    /// Every tech but the blank ones.
    pub(crate) fn techs(&self) -> impl Iterator<Item = (TechId, &Tech)> {
        (0..=u16::MAX).map(TechId).zip(&self.techs).filter(|(_, tech)| !tech.is_blank())
    }
}

fn check_version(bytes: &[u8]) -> Result<(), DatError> {
    let game = match bytes {
        _ if bytes.starts_with(VERSION) => return Ok(()),
        [b'V', b'E', b'R', b' ', b'0'..=b'4', ..] => "the first Age of Empires",
        [b'V', b'E', b'R', b' ', b'5', b'.', b'9', ..] => "Star Wars: Galactic Battlegrounds",
        [b'V', b'E', b'R', b' ', b'7'..=b'9', ..] => "Age of Empires II: Definitive Edition",
        [b'V', b'E', b'R', b' ', _, ..] => "an unknown Genie game",
        _ => return Err(DatError::NotADat),
    };
    let version = bytes.iter().take(8).take_while(|byte| byte.is_ascii_graphic() || **byte == b' ');
    Err(DatError::OtherGame { game, version: version.map(|&byte| char::from(byte)).collect() })
}
