//! How saves and replays are laid out: a signature, a format version, and then frames.
//!
//! A frame is its body's length, a check of that length, a checksum, and the body: MessagePack
//! compressed with LZ4. Structs are stored as arrays and variants by name, so a later release can
//! add variants anywhere, and fields with defaults at the end. Any other change to what is stored
//! takes a new version and a migration.

use bartizan_rules::Diagnostic;
use bartizan_sim::{ReloadError, SnapshotError};
use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_64;

const VERSION: u16 = 1;
/// The most that one frame may unpack to.
const LARGEST: usize = 512 << 20;
/// LZ4 makes nothing smaller by more than this.
const BEST_RATIO: usize = 255;
const DEEPEST: usize = 96;

/// Why a save or a replay cannot be opened.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// The system would not read it.
    #[error("{0}")]
    Unreadable(String),
    /// It is some other sort of file.
    #[error("this is not a {0}")]
    Foreign(&'static str),
    /// It is from a later release.
    #[error("this file is in format {0}, and this release reads formats up to {VERSION}")]
    Version(u16),
    /// It ends too soon.
    #[error("this file is damaged: it is cut short")]
    CutShort,
    /// It is not as it was written.
    #[error("this file is damaged at or after byte {0}")]
    Damaged(usize),
    /// A pack that it was played with is nowhere to be found.
    #[error(
        "it needs the pack `{name}` {version}, which was not found; install that, or give its path"
    )]
    MissingPack {
        /// The pack's name.
        name: String,
        /// The version that it had.
        version: String,
    },
    /// The rules are those of another game.
    #[error("it is a match of the pack `{0}`, and these are the rules of another game")]
    OtherGame(String),
    /// Its packs have errors.
    #[error("its rules have a mistake{}", .0.first().map(|it| format!(": {}: {}", it.place, it.message)).unwrap_or_default())]
    Rules(Vec<Diagnostic>),
    /// Its state is unsound, or does not fit the rules.
    #[error(transparent)]
    Snapshot(#[from] SnapshotError),
    /// The rules have changed in a way that no match can follow.
    #[error(transparent)]
    Reload(#[from] ReloadError),
}

/// The sorts of file.
#[derive(Clone, Copy)]
pub(crate) enum Sort {
    Save,
    Replay,
    /// A pack's text, as it is kept in the data folder.
    Rules,
}

impl Sort {
    fn signature(self) -> &'static [u8] {
        match self {
            Self::Save => b"Bartizan save\n",
            Self::Replay => b"Bartizan replay\n",
            Self::Rules => b"Bartizan rules\n",
        }
    }

    /// What such a file begins with.
    pub(crate) fn head(self) -> Vec<u8> {
        [self.signature(), &VERSION.to_le_bytes()].concat()
    }

    /// The frames of such a file.
    pub(crate) fn open(self, bytes: &[u8]) -> Result<Frames<'_>, LoadError> {
        let noun = match self {
            Self::Save if bytes.starts_with(Self::Replay.signature()) => {
                "saved match, but a replay"
            }
            Self::Replay if bytes.starts_with(Self::Save.signature()) => {
                "replay, but a saved match"
            }
            Self::Save | Self::Rules => "saved match",
            Self::Replay => "replay",
        };
        let rest = bytes.strip_prefix(self.signature()).ok_or(LoadError::Foreign(noun))?;
        match u16::from_le_bytes(*rest.first_chunk().ok_or(LoadError::CutShort)?) {
            VERSION => Ok(Frames { bytes, at: self.head().len() }),
            0 => Err(LoadError::Damaged(self.signature().len())),
            later => Err(LoadError::Version(later)),
        }
    }
}

/// Reads MessagePack that anyone may have written.
pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    let mut reader = rmp_serde::Deserializer::from_read_ref(bytes);
    reader.set_max_depth(DEEPEST);
    T::deserialize(&mut reader).ok()
}

/// A value as the body of a frame.
pub(crate) fn pack(value: &impl Serialize) -> Vec<u8> {
    // Writing plain data to memory cannot fail.
    lz4_flex::compress_prepend_size(&rmp_serde::to_vec(value).unwrap_or_default())
}

pub(crate) fn unpack<T: DeserializeOwned>(body: &[u8]) -> Option<T> {
    let (size, compressed) = body.split_first_chunk()?;
    let size = u32::from_le_bytes(*size) as usize;
    (size <= LARGEST.min(compressed.len().saturating_mul(BEST_RATIO))).then_some(())?;
    decode(&lz4_flex::decompress(compressed, size).ok()?)
}

/// The length has a check of its own, so that damage to it is not taken for a file cut short.
fn length_and_check(length: u32) -> [u8; 8] {
    (xxh3_64(&length.to_le_bytes()) << 32 | u64::from(length)).to_le_bytes()
}

pub(crate) fn frame(value: &impl Serialize) -> Vec<u8> {
    let body = pack(value);
    [&length_and_check(body.len() as u32), &xxh3_64(&body).to_le_bytes(), &body[..]].concat()
}

/// A place in a file.
pub(crate) struct Frames<'a> {
    bytes: &'a [u8],
    pub(crate) at: usize,
}

impl<'a> Frames<'a> {
    /// The body of the next frame, checked and still packed.
    pub(crate) fn body(&mut self) -> Result<&'a [u8], LoadError> {
        let (head, rest) =
            self.bytes[self.at..].split_first_chunk::<8>().ok_or(LoadError::CutShort)?;
        let length = u64::from_le_bytes(*head) as u32;
        (*head == length_and_check(length)).then_some(()).ok_or(LoadError::Damaged(self.at))?;
        let (sum, rest) = rest.split_first_chunk().ok_or(LoadError::CutShort)?;
        let body = rest.get(..length as usize).ok_or(LoadError::CutShort)?;
        (xxh3_64(body) == u64::from_le_bytes(*sum))
            .then_some(())
            .ok_or(LoadError::Damaged(self.at))?;
        self.at += head.len() + sum.len() + body.len();
        Ok(body)
    }

    pub(crate) fn read<T: DeserializeOwned>(&mut self) -> Result<T, LoadError> {
        let at = self.at;
        unpack(self.body()?).ok_or(LoadError::Damaged(at))
    }
}
