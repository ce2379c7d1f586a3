//! A game's pictures, sounds and text.
//!
//! Everything is read twice, one item to a thread. [`Media::survey`] finds what is usable and how
//! large it is, so that the rules can declare it; [`Media::export`] then writes what they name.

mod cabinet;
mod export;
mod formats;
mod pictures;
mod store;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::ops::RangeInclusive;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

pub(crate) use self::export::{Export, Exports};
pub(crate) use self::formats::drs::Kind;
use self::formats::palette::Palette;
use self::formats::{blend, slp, wav};
pub(crate) use self::pictures::{Grid, Outline};
pub(crate) use self::store::{Key, Store};
use crate::dat::Dat;

const PALETTE: Key = Key::Numbered(Kind::Binary, 50500);
pub(crate) const BUTTON_ICONS: u32 = 50721;
pub(crate) const TECH_ICONS: u32 = 50729;
pub(crate) const UNIT_ICONS: u32 = 50730;
/// One for each architecture, and nearly the same.
pub(crate) const BUILDING_ICONS: RangeInclusive<u32> = 50705..=50708;
pub(crate) const CURSORS: u32 = 51000;
pub(crate) const INTERFACE_SOUNDS: RangeInclusive<u32> = 50300..=50399;

type Failure = Box<dyn Error + Send + Sync>;

/// What an undamaged item turned out to hold.
enum Contents {
    Frames(Vec<Outline>),
    /// How many masks each mode has.
    Modes(Vec<usize>),
    Opaque,
}

pub(crate) struct Media {
    store: Store,
    palette: Option<Palette>,
    usable: BTreeMap<Key, Contents>,
    /// The items that a mod has its own version of.
    changed: BTreeSet<Key>,
    /// One for each usable item.
    digests: Vec<u64>,
}

/// Shown only if standard error is a terminal.
fn progress(label: &'static str, count: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}");
    (ProgressBar::new(count as u64).with_message(label))
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_finish(ProgressFinish::AndClear)
}

impl Media {
    /// Reads all that `dat` can use. A mod takes what it lacks from its `base`. `None` if there
    /// are no media at all.
    pub(crate) fn survey(mut store: Store, dat: &Dat, base: Option<&Self>) -> Option<Self> {
        let own: BTreeSet<Key> = store.members.keys().cloned().collect();
        base.iter().for_each(|base| store.fill_from(&base.store));
        if store.is_empty() {
            return None;
        }
        let mut media = Self {
            store,
            palette: None,
            usable: BTreeMap::new(),
            changed: BTreeSet::new(),
            digests: Vec::new(),
        };
        match media.read(&PALETTE).and_then(|bytes| Ok(Palette::parse(&bytes)?)) {
            Ok(palette) => media.palette = Some(palette),
            Err(cause) => media.complain(&PALETTE, &cause),
        }

        let wanted = wanted(dat);
        let is_wanted = |key: &&Key| !matches!(key, Key::Numbered(..)) || wanted.contains(key);
        let keys: Vec<Key> = media.store.members.keys().filter(is_wanted).cloned().collect();
        let bar = progress("Reading media", keys.len());
        let surveyed = keys.into_par_iter().map(|key| {
            let found = media.read(&key).and_then(|bytes| {
                let changed = base.is_some_and(|base| {
                    let repainted = matches!(key, Key::Numbered(Kind::Sprite, _))
                        && base.palette.is_some()
                        && base.palette != media.palette;
                    repainted || own.contains(&key) && base.read(&key).is_ok_and(|old| old != bytes)
                });
                Ok((media.contents(&key, &bytes)?, changed, xxh3_64(&bytes)))
            });
            bar.inc(1);
            (key, found)
        });
        for (key, found) in surveyed.collect::<Vec<_>>() {
            match found {
                Ok((contents, changed, digest)) => {
                    media.digests.push(digest);
                    media.changed.extend(changed.then(|| key.clone()));
                    media.usable.insert(key, contents);
                }
                Err(cause) => media.complain(&key, &cause),
            }
        }
        Some(media)
    }

    fn read(&self, key: &Key) -> Result<Vec<u8>, Failure> {
        Ok(self.store.members.get(key).ok_or("it is absent")?.read()?)
    }

    fn shown(&self, key: &Key) -> String {
        self.store.members.get(key).map_or(key.to_string(), |member| member.shown.clone())
    }

    fn complain(&mut self, key: &Key, cause: &Failure) {
        self.store.problems.push(format!("{}: {cause}", self.shown(key)));
    }

    fn contents(&self, key: &Key, bytes: &[u8]) -> Result<Contents, Failure> {
        Ok(match key {
            Key::Numbered(Kind::Sprite, _) => {
                let frames = slp::frames(bytes)?;
                let mut pixels = frames.iter().flat_map(|frame| &frame.pixels);
                if self.palette.is_none() && pixels.any(|it| matches!(it, slp::Pixel::Indexed(_))) {
                    return Err(format!("it needs the palette, {PALETTE}").into());
                }
                Contents::Frames(frames.iter().map(Outline::of).collect())
            }
            Key::Blends => {
                Contents::Modes(blend::modes(bytes)?.iter().map(|it| it.masks).collect())
            }
            Key::Numbered(..) => wav::tidied(bytes).map(|_| Contents::Opaque)?,
            Key::Texture(_) => {
                png::Decoder::new(std::io::Cursor::new(bytes)).read_info()?.finish()?;
                Contents::Opaque
            }
            Key::Music(_) | Key::Taunt(_) => Contents::Opaque,
        })
    }

    /// What could not be read, each with its file.
    pub(crate) fn problems(&self) -> &[String] {
        &self.store.problems
    }

    /// Whether an item is there and undamaged.
    pub(crate) fn has(&self, key: &Key) -> bool {
        self.usable.contains_key(key)
    }

    /// A sprite's frames; none if it is absent or damaged.
    pub(crate) fn frames(&self, id: u32) -> &[Outline] {
        match self.usable.get(&Key::Numbered(Kind::Sprite, id)) {
            Some(Contents::Frames(frames)) => frames,
            _ => &[],
        }
    }

    /// How many masks each mode of blending has.
    pub(crate) fn blend_modes(&self) -> &[usize] {
        match self.usable.get(&Key::Blends) {
            Some(Contents::Modes(modes)) => modes,
            _ => &[],
        }
    }

    /// The file names of the music.
    pub(crate) fn music(&self) -> impl Iterator<Item = &str> {
        self.usable.keys().filter_map(|key| match key {
            Key::Music(name) => Some(name.as_str()),
            _ => None,
        })
    }

    /// The file names of the taunts, each with the number that it begins with.
    pub(crate) fn taunts(&self) -> impl Iterator<Item = (u8, &str)> {
        self.usable.keys().filter_map(|key| match key {
            Key::Taunt(name) => Some((name.get(..2)?.parse().ok()?, name.as_str())),
            _ => None,
        })
    }

    /// A colour of the palette, as a rule's text.
    pub(crate) fn colour(&self, index: u8) -> Option<String> {
        let [red, green, blue] = self.palette.as_ref()?.0.get(usize::from(index))?;
        Some(format!("\"#{red:02x}{green:02x}{blue:02x}\""))
    }

    /// The game's text with this number, unless it is blank.
    pub(crate) fn text(&self, id: u32) -> Option<&str> {
        self.store.strings.get(&id).map(|text| text.trim()).filter(|text| !text.is_empty())
    }

    /// Tells one copy of a game's media from another.
    pub(crate) fn digest(&self) -> u64 {
        xxh3_64(format!("{:?}", (&self.digests, &self.palette, &self.store.strings)).as_bytes())
    }
}

/// The numbered items that `dat` or the interface uses.
fn wanted(dat: &Dat) -> BTreeSet<Key> {
    let sprites = (dat.graphics.iter().flatten().filter_map(|graphic| graphic.sprite))
        .chain(dat.terrains.iter().filter_map(|terrain| terrain.art.sprite))
        .chain([BUTTON_ICONS, TECH_ICONS, UNIT_ICONS, CURSORS])
        .chain(BUILDING_ICONS);
    let sounds = dat.sounds.iter().flatten().filter_map(|item| item.wav).chain(INTERFACE_SOUNDS);
    let sprites = sprites.map(|id| Key::Numbered(Kind::Sprite, id));
    sprites.chain(sounds.map(|id| Key::Numbered(Kind::Sound, id))).collect()
}
