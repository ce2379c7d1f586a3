//! Writing files so that a failure loses nothing.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// A file could not be written.
#[derive(Debug, thiserror::Error)]
#[error("cannot write {}: {cause}", path.display())]
pub struct WriteError {
    path: PathBuf,
    cause: io::Error,
}

impl WriteError {
    pub(crate) fn at(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self { path: path.to_owned(), cause }
    }
}

/// Replaces the file at `path` whole or not at all, creating its folder if need be.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<(), WriteError> {
    replace(path, |file| file.write_all(bytes)).map(drop).map_err(WriteError::at(path))
}

/// The same, with whatever `fill` writes. Gives the file, open for more.
pub(crate) fn replace(
    path: &Path,
    fill: impl FnOnce(&mut fs::File) -> io::Result<()>,
) -> io::Result<fs::File> {
    // Through a link it is the file that is replaced; a device or a pipe is just written to.
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let old = fs::metadata(&path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        let mut device = fs::File::create(path)?;
        return fill(&mut device).map(|()| device);
    }
    let folder =
        path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    // Made with `create_new`, it has an ordinary file's permissions and not a temporary one's.
    let mut new = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    fill(new.as_file_mut())?;
    if let Some(old) = old {
        new.as_file().set_permissions(old.permissions())?;
        // Otherwise a power cut could leave the new name on a file that has no contents yet.
        new.as_file().sync_all()?;
    }
    new.persist(path).map_err(|error| error.error)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_disk_that_fills_up_leaves_the_old_file_and_no_other() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.save");
        write_whole(&path, b"old").unwrap();
        let full =
            |file: &mut fs::File| file.write_all(b"n").and(Err(io::ErrorKind::StorageFull.into()));
        assert!(replace(&path, full).is_err());
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
