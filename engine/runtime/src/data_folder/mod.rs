//! A folder of packs that is made on one machine, carried to another, and checked there.
//!
//! It holds each pack in a folder of its name, `version.txt`, and `manifest.txt`, which has the
//! CRC-32, the size and the path of every file.

mod check;
mod import;
mod manifest;
mod pack;

use std::fmt;
use std::io;
use std::path::{Path, PathBuf};

pub use self::check::{Verified, verify};
pub use self::import::{Imported, import};
pub use self::pack::{Packed, pack};
use crate::WriteError;

/// The version of the folder's format.
const VERSION: &str = "1";
const VERSION_FILE: &str = "version.txt";
const MANIFEST_FILE: &str = "manifest.txt";

/// Whether `path` looks like a data folder, sound or not.
pub fn is_one(path: &Path) -> bool {
    path.join(MANIFEST_FILE).is_file() && !path.join(bartizan_rules::MANIFEST).exists()
}

/// Why a data folder cannot be made or used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// It lacks the file that is named.
    #[error("{} is not a data folder: it has no {}; `bartizan pack` makes one", .0.display(), .1)]
    NotOne(PathBuf, &'static str),
    /// It is of another version, which is given.
    #[error(
        "{} says `{:.40}`, and this release reads only version {VERSION}; \
         pack the folder again with this release",
        .0.display(), .1
    )]
    Version(PathBuf, String),
    /// Its manifest makes no sense, at a place and for a cause.
    #[error("{0}: {1}")]
    Manifest(String, String),
    /// Files differ from its manifest.
    #[error("{} is not as it was packed:{}", .0.display(), .1.iter().map(|it| format!("\n  {it}")).collect::<String>())]
    Faults(PathBuf, Vec<Fault>),
    /// Packing would write into a pack, which is the second path.
    #[error("cannot pack into {}: that would change the pack at {}", .0.display(), .1.display())]
    IntoPack(PathBuf, PathBuf),
    /// Packing would replace a file that it did not write, or follow a link out of the folder.
    #[error("{} is in the way, and packing did not write it; move it or pack elsewhere", .0.display())]
    InTheWay(PathBuf),
    /// A pack has a file whose name cannot be carried.
    #[error("cannot pack `{0}`: {1}")]
    Name(String, &'static str),
    /// A file cannot be read.
    #[error("cannot read {}: {}", .0.display(), .1)]
    Read(PathBuf, io::Error),
    /// A file cannot be written.
    #[error(transparent)]
    Write(#[from] WriteError),
}

/// What is wrong with a file, which is named by its path in the manifest.
#[derive(Debug)]
#[non_exhaustive]
pub enum Fault {
    /// It is not there.
    Missing(String),
    /// It has the first size, and should have the second.
    Size(String, u64, u64),
    /// It has the right size and other contents.
    Contents(String),
    /// It is a link that leads out of the folder.
    Outside(String),
    /// It cannot be read.
    Unreadable(String, io::Error),
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Missing(path) => write!(f, "{path} is missing"),
            Self::Size(path, has, wanted) => {
                write!(f, "{path} is damaged: it has {has} bytes, and should have {wanted}")
            }
            Self::Contents(path) => write!(f, "{path} is damaged: its checksum differs"),
            Self::Outside(path) => write!(f, "{path} is a link that leads out of the folder"),
            Self::Unreadable(path, cause) => write!(f, "{path} cannot be read: {cause}"),
        }
    }
}
