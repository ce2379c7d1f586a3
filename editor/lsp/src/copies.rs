//! Read-only copies of the rule files that are not on disk, which any editor can then open.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempDir};
use xxhash_rust::xxh3::xxh3_64;

/// A folder of copies, each at `DIGEST/PACK/PATH`, so that no copy ever has to change.
pub(crate) struct Copies {
    folder: PathBuf,
    _temporary: Option<TempDir>,
}

impl Copies {
    /// Keeps them in `cache` if there can be such a folder.
    pub(crate) fn new(cache: Option<PathBuf>) -> io::Result<Self> {
        let cache = cache.filter(|folder| fs::create_dir_all(folder).is_ok());
        let (folder, _temporary) = match cache {
            Some(folder) => (std::path::absolute(folder)?, None),
            None => tempfile::tempdir().map(|it| (it.path().to_owned(), Some(it)))?,
        };
        // Editors resolve the links in a path that they open; on Windows that changes its form.
        let folder = if cfg!(windows) { folder } else { folder.canonicalize()? };
        Ok(Self { folder, _temporary })
    }

    /// Where the copy of a file belongs. Its `label` is its pack's name and its path in that.
    pub(crate) fn path(&self, label: &str, text: &str) -> PathBuf {
        self.folder.join(format!("{:016x}", xxh3_64(text.as_bytes()))).join(label)
    }

    /// The name of the pack from which `path` was copied, if it is a copy.
    pub(crate) fn pack_of<'a>(&self, path: &'a Path) -> Option<&'a str> {
        path.strip_prefix(&self.folder).ok()?.iter().nth(1)?.to_str()
    }
}

/// Makes the copy at `path`, unless it is there already.
pub(crate) fn write(path: &Path, text: &str) -> io::Result<()> {
    if fs::read(path).is_ok_and(|found| found == text.as_bytes()) {
        return Ok(());
    }
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    let mut file = NamedTempFile::new_in(folder)?;
    file.write_all(text.as_bytes())?;
    let file = file.persist(path)?;
    let mut permissions = file.metadata()?.permissions();
    permissions.set_readonly(true);
    file.set_permissions(permissions)
}
