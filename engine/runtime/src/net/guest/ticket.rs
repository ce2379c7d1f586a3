//! A seat's token on disk, so that a guest that has crashed can come back by joining again.
//!
//! A running guest keeps its file locked. So one that is not locked was left by a guest that has
//! gone, and several guests can share a data folder.

use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};

use bartizan_platform::fs::{self, File};

use crate::net::secret;

pub(super) struct Ticket {
    file: File,
    path: PathBuf,
}

fn prefix(code: &str) -> String {
    format!("{:.8}-", secret::digest(code))
}

impl Ticket {
    /// The newest that was left for a game with this code, and its token.
    pub(super) fn reclaim(folder: &Path, code: &str) -> Option<(Self, String)> {
        let entries = fs::read_dir(folder).ok()?.flatten();
        let own = entries.filter(|it| it.file_name().to_string_lossy().starts_with(&prefix(code)));
        let mut own: Vec<_> = own.map(|it| (fs::modified(it.path()), it.path())).collect();
        own.sort();
        own.into_iter().rev().find_map(|(_, path)| {
            let (mut file, mut token) = (fs::claim(&path).ok()?, String::new());
            (&mut file).take(100).read_to_string(&mut token).ok().filter(|&length| length > 0)?;
            Some((Self { file, path }, token))
        })
    }

    /// A blank one, which only its owner can read.
    pub(super) fn new(folder: &Path, code: &str) -> Option<Self> {
        fs::create_dir_all(folder).ok()?;
        fs::claim_new(folder, &prefix(code)).ok().map(|(file, path)| Self { file, path })
    }

    pub(super) fn write(&mut self, token: &str) -> std::io::Result<()> {
        self.file.rewind()?;
        self.file.write_all(token.as_bytes())?;
        self.file.set_len(token.len() as u64)
    }

    pub(super) fn tear_up(self) {
        let _ = fs::remove_file(&self.path);
    }
}
