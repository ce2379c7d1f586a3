//! What a save or a replay says of itself, in its first frame.

use std::io::Read;
use std::path::Path;

use bartizan_platform::fs::File;
use bartizan_rules::{Digest, PackText, Rules};
use bartizan_sim::PlayerId;
use serde::{Deserialize, Serialize};

use crate::codec::Sort;
use crate::{LoadError, Session};

/// No label is longer, and no save or replay larger.
const LONGEST: u64 = 256 << 10;
const LARGEST_FILE: u64 = 4 << 30;

/// One pack, as a match had it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct PackId {
    pub(crate) name: String,
    pub(crate) version: String,
    /// Of what it does to a match.
    pub(crate) rules: Option<Digest>,
    /// Of its text.
    pub(crate) text: Digest,
    pub(crate) converted: bool,
}

impl PackId {
    pub(crate) fn all(rules: &Rules) -> Vec<Self> {
        let packs = rules.packs().iter().zip(rules.digests());
        let ids = packs.map(|(pack, &rules)| Self {
            name: pack.name().to_owned(),
            version: pack.version(),
            rules,
            text: pack.text().digest(),
            converted: pack.is_converted(),
        });
        ids.collect()
    }

    /// Whether `rules` make the same match as `ids` did.
    pub(crate) fn agree(ids: &[Self], rules: &Rules) -> bool {
        ids.iter().filter_map(|id| id.rules).eq(rules.digests().iter().flatten().copied())
    }

    pub(crate) fn missing(&self) -> LoadError {
        LoadError::MissingPack { name: self.name.clone(), version: self.version.clone() }
    }
}

/// The text of the packs that a file may carry: all but the converted ones.
pub(crate) fn carried_texts(rules: &Rules) -> Vec<PackText> {
    rules.packs().iter().filter(|pack| !pack.is_converted()).map(|pack| pack.text()).collect()
}

/// What a save or a replay is of.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Label {
    /// The version of the release that wrote it.
    pub release: String,
    /// The game's name.
    #[serde(deserialize_with = "crate::text::line")]
    pub game: String,
    /// The game time, in milliseconds, at which it was saved or its recording began.
    pub clock: u64,
    /// How many players it has.
    pub players: u8,
    /// The seat of whoever saved or recorded it.
    pub seat: Option<PlayerId>,
    pub(crate) game_pack: Option<String>,
    pub(crate) packs: Vec<PackId>,
}

impl Label {
    pub(crate) fn of(session: &Session, seat: Option<PlayerId>) -> Self {
        let (rules, view) = (session.rules(), session.view());
        Self {
            release: env!("CARGO_PKG_VERSION").to_owned(),
            game: rules.game.name.clone(),
            clock: view.clock(),
            players: view.seats().count() as u8,
            seat,
            game_pack: rules.game_pack().map(|pack| pack.name().to_owned()),
            packs: PackId::all(rules),
        }
    }

    /// That of the save or the replay at `path`, without reading the rest.
    pub fn read(path: &Path) -> Result<Self, LoadError> {
        let bytes = read_up_to(path, LONGEST)?;
        match Sort::Replay.open(&bytes) {
            Err(LoadError::Foreign { .. }) => Sort::Save.open(&bytes)?.read(),
            replay => replay?.read(),
        }
    }

    /// The names of its packs, in load order.
    pub fn packs(&self) -> impl Iterator<Item = &str> {
        self.packs.iter().map(|id| id.name.as_str())
    }
}

fn read_up_to(path: &Path, limit: u64) -> Result<Vec<u8>, LoadError> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(limit).read_to_end(&mut bytes));
    read.map(|_| bytes).map_err(|cause| LoadError::Unreadable(cause.to_string()))
}

/// The bytes of a file, unless it begins like something else.
pub(crate) fn read_file(path: &Path, sort: Sort) -> Result<Vec<u8>, LoadError> {
    sort.open(&read_up_to(path, 64)?)?;
    read_up_to(path, LARGEST_FILE)
}
