//! Reads a pack's files as they are stored, to copy them.

use std::io;

use super::asset::Store;
use super::{MANIFEST, Pack};

/// Reads many files of one pack, opening its zip only once.
pub struct PackReader<'a> {
    pack: &'a Pack,
    store: Option<Store>,
}

impl Pack {
    /// The paths inside it of all the files that its [`reader`](Self::reader) can read.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        let is_stored = |path: &&String| self.path.is_some() && self.stamp(path).is_some();
        let others = self.rules.keys().chain(&self.test_paths);
        let others = others.chain(self.assets.keys().filter(is_stored));
        [MANIFEST].into_iter().chain(others.map(String::as_str))
    }

    /// A reader of its files.
    pub fn reader(&self) -> PackReader<'_> {
        PackReader { pack: self, store: None }
    }
}

impl PackReader<'_> {
    /// The contents of one of the pack's [`paths`](Pack::paths).
    pub fn read(&mut self, path: &str) -> io::Result<Vec<u8>> {
        let pack = self.pack;
        let test = || pack.test_paths.iter().position(|it| it == path).map(|it| &pack.tests[it]);
        let text = match path {
            MANIFEST => Some(&pack.manifest_text),
            _ => pack.rules.get(path).or_else(test).map(|file| &file.text),
        };
        // Only what the listing found can be read, so nothing outside the pack can.
        let is_listed = text.is_some() || pack.stamp(path).is_some();
        let Some(root) = pack.path().filter(|_| is_listed) else {
            return Ok(text.ok_or(io::ErrorKind::NotFound)?.as_bytes().to_vec());
        };
        let store = self.store.take().map_or_else(|| Store::open(root), Ok)?;
        self.store.insert(store).read(path)
    }
}
