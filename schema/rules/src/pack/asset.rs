//! Reads a pack's pictures and sounds, which loading the pack only lists.

use std::collections::BTreeMap;
use std::fmt;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use bartizan_platform::fs::{self, File};

use super::{Pack, Stamp, files};

const MAX_ASSET_BYTES: u64 = 256 << 20;

/// A file of a pack, which any thread can read. It displays as its path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Asset {
    /// The pack's folder or zip, if that holds the file.
    root: Option<PathBuf>,
    path: String,
    stamp: Option<Stamp>,
}

impl Asset {
    /// Only what the pack's listing found can be read, so nothing outside it can.
    pub(crate) fn new(pack: Option<&Pack>, path: String) -> Self {
        let stamp = pack.and_then(|pack| pack.stamp(&path));
        Self { root: stamp.and(pack).and_then(|pack| pack.path.clone()), path, stamp }
    }

    /// Its contents.
    pub fn read(&self) -> io::Result<Vec<u8>> {
        Store::open(self.root.as_ref().ok_or(io::ErrorKind::NotFound)?)?.read(&self.path)
    }
}

/// Where a pack's files are.
pub(super) enum Store {
    Folder(PathBuf),
    /// With the index of each entry, by its path inside the pack.
    Zip(Box<zip::ZipArchive<BufReader<File>>>, BTreeMap<String, usize>),
}

impl Store {
    pub(super) fn open(root: &Path) -> io::Result<Self> {
        if fs::is_dir(root) {
            return Ok(Self::Folder(root.to_owned()));
        }
        let zip = zip::ZipArchive::new(BufReader::new(File::open(root)?))?;
        let names = zip.file_names().map(|name| name.unwrap_or_default().replace('\\', "/"));
        let names: Vec<String> = names.collect();
        let names = || names.iter().map(|name| name.trim_start_matches("./"));
        let top = files::pack_folders(names()).first().copied();
        let inside =
            |(index, name): (usize, &str)| Some((name.strip_prefix(top?)?.to_owned(), index));
        Ok(Self::Zip(zip.into(), names().enumerate().filter_map(inside).collect()))
    }

    pub(super) fn read(&mut self, path: &str) -> io::Result<Vec<u8>> {
        match self {
            Self::Folder(root) => take_limited(File::open(root.join(path))?),
            Self::Zip(zip, indexes) => {
                take_limited(zip.by_index(*indexes.get(path).ok_or(io::ErrorKind::NotFound)?)?)
            }
        }
    }
}

impl fmt::Display for Asset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&files::shown_in(&self.root.clone().unwrap_or_default(), &self.path))
    }
}

fn take_limited(source: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if source.take(MAX_ASSET_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_ASSET_BYTES {
        let limit = MAX_ASSET_BYTES >> 20;
        return Err(io::Error::other(format!("it is larger than the limit of {limit} MiB")));
    }
    Ok(bytes)
}

/// The path in the pack that `written` means in the file `from`; `None` if it leaves the pack
/// on any system.
pub(crate) fn resolve(from: &str, written: &str) -> Option<String> {
    if written.starts_with(['/', '\\']) || written.contains(':') || written.contains("..\\") {
        return None;
    }
    let mut path: Vec<&str> = from.split('/').collect();
    path.pop();
    for component in written.split('/') {
        match component {
            "" | "." => {}
            ".." => path.truncate(path.len().checked_sub(1)?),
            name => path.push(name),
        }
    }
    Some(path.join("/"))
}
