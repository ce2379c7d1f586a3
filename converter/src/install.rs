//! Finds the dat in whatever a person points at.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::ConvertError;
use crate::dat::{Dat, DatError, MAX_INFLATED};

/// Where each edition keeps its rules, newest first.
const DATS: [&str; 6] = [
    "resources/_common/dat/empires2_x2_p1.dat",
    "resources/_common/dat/empires2_x1_p1.dat",
    "data/empires2_x1_p1.dat",
    "data/empires2_x1.dat",
    "data/empires2.dat",
    "game/data/empires2.dat",
];

/// A dat, alone or in its game's folder.
pub(crate) struct Install {
    path: PathBuf,
    bytes: Vec<u8>,
}

/// `path` under `folder`, in whatever letter case it has there.
pub(crate) fn find(folder: &Path, path: &str) -> Option<PathBuf> {
    path.split('/').try_fold(folder.to_owned(), |folder, name| {
        let exact = Some(folder.join(name)).filter(|exact| exact.exists());
        exact.or_else(|| {
            let entries = fs::read_dir(&folder).ok()?.flatten();
            entries
                .filter(|entry| entry.file_name().eq_ignore_ascii_case(name))
                .map(|entry| entry.path())
                .min()
        })
    })
}

pub(crate) fn dat_in(folder: &Path) -> Option<PathBuf> {
    DATS.iter().find_map(|path| find(folder, path))
}

impl Install {
    pub(crate) fn open(source: &Path) -> Result<Self, ConvertError> {
        let path = match source.is_dir() {
            true => dat_in(source).ok_or_else(|| ConvertError::NoDat(source.to_owned()))?,
            false => source.to_owned(),
        };
        let mut bytes = Vec::new();
        match File::open(&path).and_then(|file| file.take(MAX_INFLATED).read_to_end(&mut bytes)) {
            Ok(_) => Ok(Self { path, bytes }),
            Err(cause) => Err(ConvertError::Read { path, cause }),
        }
    }

    /// Tells one source from another.
    pub(crate) fn digest(&self) -> String {
        format!("{:016x}", xxhash_rust::xxh3::xxh3_64(&self.bytes))
    }

    pub(crate) fn dat(&self) -> Result<Dat, ConvertError> {
        Dat::parse(&self.bytes)
            .map_err(|cause: DatError| ConvertError::Dat { path: self.path.clone(), cause })
    }
}
