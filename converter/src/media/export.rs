//! Writes media as standard files.

use std::collections::BTreeMap;
use std::io;

use rayon::prelude::*;

use super::formats::palette::Palette;
use super::formats::{blend, slp, wav};
use super::pictures::{self, Grid, Picture};
use super::{Failure, Key, Kind, Media, progress};

/// The ramp that icons and cursors are painted with: the first player's.
const BLUE: u8 = 16;

/// The files to write, by their path in the pack.
pub(crate) type Exports = BTreeMap<String, Export>;

/// How one file is made.
#[derive(Clone, Debug)]
pub(crate) enum Export {
    /// A sprite's frames, or their masks. With a `ramp`, its player colour is fixed.
    Cells {
        sprite: u32,
        grid: Grid,
        ramp: Option<u8>,
        masks: bool,
    },
    /// One frame of an interface sprite.
    Frame {
        sprite: u32,
        frame: usize,
    },
    /// A terrain's `side` x `side` tiles.
    Tiles {
        sprite: u32,
        side: usize,
    },
    Blend {
        mode: usize,
    },
    Sound {
        wav: u32,
    },
    /// An HD terrain's texture, as it is.
    Texture {
        name: String,
    },
    /// As it is.
    Music {
        name: String,
    },
    /// As it is.
    Taunt {
        name: String,
    },
}

impl Export {
    fn key(&self) -> Key {
        match self {
            Self::Cells { sprite, .. }
            | Self::Frame { sprite, .. }
            | Self::Tiles { sprite, .. } => Key::Numbered(Kind::Sprite, *sprite),
            Self::Blend { .. } => Key::Blends,
            Self::Sound { wav } => Key::Numbered(Kind::Sound, *wav),
            Self::Texture { name } => Key::Texture(name.clone()),
            Self::Music { name } => Key::Music(name.clone()),
            Self::Taunt { name } => Key::Taunt(name.clone()),
        }
    }
}

impl Media {
    /// Where a file goes, under the pack's art folder. What a mod has changed has a name of its
    /// own, so that the lines that name it differ from its base's.
    pub(crate) fn path(&self, export: &Export) -> String {
        let path = match export {
            Export::Cells { sprite, grid, ramp, masks } => {
                let ramp = ramp.map(|ramp| format!("-{ramp}")).unwrap_or_default();
                let masks = if *masks { "-masks" } else { "" };
                format!("graphics/{sprite}-{}x{}{ramp}{masks}.png", grid.columns, grid.rows)
            }
            Export::Frame { sprite, frame } => format!("interface/{sprite}-{frame}.png"),
            Export::Tiles { sprite, .. } => format!("terrain/{sprite}.png"),
            Export::Blend { mode } => format!("terrain/blend-{mode}.png"),
            Export::Texture { name } => format!("terrain/hd-{name}.png"),
            Export::Sound { wav } => format!("sounds/{wav}.wav"),
            // The prefix keeps clear of the names that Windows reserves.
            Export::Music { name } => format!("music/track-{name}"),
            Export::Taunt { name } => format!("sounds/taunt-{name}"),
        };
        if self.changed.contains(&export.key()) { path.replace('.', "-modded.") } else { path }
    }

    /// Makes each file and hands it to `write`, with its path. Gives the results in path order.
    pub(crate) fn export<T: Send>(
        &self,
        exports: &Exports,
        write: impl Fn(&str, &[u8]) -> io::Result<T> + Sync,
    ) -> io::Result<Vec<T>> {
        let bar = progress("Writing media", exports.len());
        let written = exports.par_iter().map(|(path, export)| {
            let failed =
                |cause| io::Error::other(format!("{}: {cause}", self.shown(&export.key())));
            let bytes = self.make(export).map_err(failed)?;
            bar.inc(1);
            write(path, &bytes)
        });
        written.collect()
    }

    fn make(&self, export: &Export) -> Result<Vec<u8>, Failure> {
        const CHANGED: &str = "it has changed since it was first read";
        let (bytes, none) = (self.read(&export.key())?, Palette(Vec::new()));
        let palette = self.palette.as_ref().unwrap_or(&none);
        let picture = match *export {
            Export::Cells { grid, ramp, masks, .. } => {
                grid.draw(&slp::frames(&bytes)?, |pixel| match masks {
                    true => pictures::masks(pixel, ramp),
                    false => pictures::colour(pixel, palette, ramp),
                })
            }
            Export::Frame { frame, .. } => {
                let frame = slp::frames(&bytes)?.into_iter().nth(frame).ok_or(CHANGED)?;
                let pixels =
                    frame.pixels.iter().map(|&it| pictures::colour(it, palette, Some(BLUE)));
                Picture { width: frame.width, pixels: pixels.collect() }
            }
            Export::Tiles { side, .. } => pictures::texture(&slp::frames(&bytes)?, side, palette),
            Export::Blend { mode } => {
                let mode = blend::modes(&bytes)?.into_iter().nth(mode).ok_or(CHANGED)?;
                let pixels = mode.pixels.iter().map(|&grey| [grey, grey, grey, 255]).collect();
                Picture { width: blend::TILE[0], pixels }
            }
            Export::Sound { .. } => return Ok(wav::tidied(&bytes)?),
            Export::Texture { .. } | Export::Music { .. } | Export::Taunt { .. } => {
                return Ok(bytes);
            }
        };
        Ok(picture.png()?)
    }
}
