//! The system's own files.

pub use std::fs::{
    DirEntry, File, Metadata, canonicalize, copy, create_dir_all, metadata, read, read_dir,
    read_to_string, remove_dir_all, remove_file, rename, symlink_metadata, write,
};
use std::io;
use std::path::{Path, PathBuf};

/// Replaces the file at `path` with what `fill` writes, whole or not at all, creating its folder
/// if need be. Gives the file, open for more.
pub fn replace(path: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<File> {
    // Through a link it is the file that is replaced; a device or a pipe is just written to.
    let path = canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let old = metadata(&path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        let mut device = File::create(path)?;
        return fill(&mut device).map(|()| device);
    }
    let folder =
        path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    create_dir_all(folder)?;
    // Made with `create_new`, it has an ordinary file's permissions and not a temporary one's.
    let mut new = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    fill(new.as_file_mut())?;
    if let Some(old) = old {
        new.as_file().set_permissions(old.permissions())?;
        // Otherwise a power cut could leave the new name on a file that has no contents yet.
        new.as_file().sync_all()?;
    }
    new.persist(path).map_err(|error| error.error)
}

/// Opens a file to be read and written, unless someone else has it open so.
pub fn claim(path: &Path) -> io::Result<File> {
    let file = File::options().read(true).write(true).open(path)?;
    file.try_lock()?;
    Ok(file)
}

/// Makes and claims a file that only its owner can read, with a name that begins with `prefix`.
pub fn claim_new(folder: &Path, prefix: &str) -> io::Result<(File, PathBuf)> {
    let (file, path) = tempfile::Builder::new().prefix(prefix).tempfile_in(folder)?.keep()?;
    file.lock().map(|()| (file, path))
}

/// A folder that goes, with all that is in it, when this is dropped.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    /// Makes a hidden one in `folder`, or with none, where the system keeps such things.
    pub fn new(folder: Option<&Path>) -> io::Result<Self> {
        folder.map_or_else(tempfile::tempdir, tempfile::tempdir_in).map(Self)
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        self.0.path()
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn a_disk_that_fills_up_leaves_the_old_file_and_no_other() {
        let folder = Scratch::new(None).unwrap();
        let path = folder.path().join("a.save");
        write(&path, b"old").unwrap();
        let full =
            |file: &mut File| file.write_all(b"n").and(Err(io::ErrorKind::StorageFull.into()));
        assert!(replace(&path, full).is_err());
        assert_eq!(read(&path).unwrap(), b"old");
        assert_eq!(read_dir(folder.path()).unwrap().count(), 1);
    }
}
