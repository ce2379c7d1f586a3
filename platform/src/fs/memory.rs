//! Files in memory, which behave as those on a disk do.
#![allow(missing_docs, reason = "each item is documented in `std::fs` or in `disk`")]

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::io::{self, Cursor, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::Mutex;
use std::time::SystemTime;

use crate::lock;

struct Node {
    /// `None` for a folder.
    bytes: Option<Vec<u8>>,
    modified: SystemTime,
}

struct Tree {
    nodes: BTreeMap<PathBuf, Node>,
    /// The files that have been written or removed since this was last taken.
    changed: BTreeSet<PathBuf>,
}

static TREE: Mutex<Tree> = Mutex::new(Tree { nodes: BTreeMap::new(), changed: BTreeSet::new() });

/// The working folder is the root.
fn plain(path: impl AsRef<Path>) -> PathBuf {
    let mut plain = PathBuf::from("/");
    for component in path.as_ref().components() {
        match component {
            Component::Normal(name) => plain.push(name),
            Component::ParentDir => _ = plain.pop(),
            _ => {}
        }
    }
    plain
}

impl Tree {
    fn facts(&self, path: &Path) -> io::Result<Metadata> {
        let root = Node { bytes: None, modified: SystemTime::UNIX_EPOCH };
        let node = self.nodes.get(path).or(path.parent().is_none().then_some(&root));
        let Node { bytes, modified } = node.ok_or(ErrorKind::NotFound)?;
        Ok(Metadata { length: bytes.as_ref().map(|it| it.len() as u64), modified: *modified })
    }

    fn bytes(&self, path: &Path) -> io::Result<&Vec<u8>> {
        let node = self.nodes.get(path).ok_or(ErrorKind::NotFound)?;
        Ok(node.bytes.as_ref().ok_or(ErrorKind::IsADirectory)?)
    }

    fn edit(&mut self, path: &Path) -> io::Result<&mut Vec<u8>> {
        let node = self.nodes.get_mut(path).ok_or(ErrorKind::NotFound)?;
        let bytes = node.bytes.as_mut().ok_or(ErrorKind::IsADirectory)?;
        node.modified = crate::now();
        self.changed.insert(path.to_owned());
        Ok(bytes)
    }

    /// `path` and all that lies under it. Paths sort by their components, so those come together.
    fn under(&self, path: &Path) -> impl Iterator<Item = (&PathBuf, &Node)> {
        self.nodes.range(path.to_owned()..).take_while(move |(it, _)| it.starts_with(path))
    }

    fn put(&mut self, path: PathBuf, node: Node) -> io::Result<()> {
        if self.facts(&path).is_ok_and(|it| it.is_dir()) {
            return Err(ErrorKind::IsADirectory.into());
        } else if !self.facts(path.parent().unwrap_or(&path))?.is_dir() {
            return Err(ErrorKind::NotADirectory.into());
        }
        self.changed.extend(node.bytes.is_some().then(|| path.clone()));
        self.nodes.insert(path, node);
        Ok(())
    }

    fn take(&mut self, path: &Path) -> io::Result<Vec<(PathBuf, Node)>> {
        self.facts(path)?;
        let paths: Vec<_> = self.under(path).map(|(path, _)| path.clone()).collect();
        let taken: Vec<_> = paths.iter().filter_map(|it| self.nodes.remove_entry(it)).collect();
        self.changed.extend(taken.iter().filter(|it| it.1.bytes.is_some()).map(|it| it.0.clone()));
        Ok(taken)
    }
}

/// Puts back a file that was stored. That is no change.
pub(crate) fn restore(path: &Path, bytes: Vec<u8>, modified: SystemTime) -> io::Result<()> {
    let path = plain(path);
    path.parent().map_or(Ok(()), create_dir_all)?;
    let mut tree = lock(&TREE);
    tree.put(path.clone(), Node { bytes: Some(bytes), modified })?;
    tree.changed.remove(&path);
    Ok(())
}

/// The files that have been written or removed since the last call.
pub(crate) fn take_changes() -> BTreeSet<PathBuf> {
    std::mem::take(&mut lock(&TREE).changed)
}

/// Every file under a folder.
pub(crate) fn files_under(folder: &Path) -> Vec<PathBuf> {
    let (tree, folder) = (lock(&TREE), plain(folder));
    tree.under(&folder).filter(|it| it.1.bytes.is_some()).map(|it| it.0.clone()).collect()
}

#[derive(Clone, Copy)]
pub struct Metadata {
    length: Option<u64>,
    modified: SystemTime,
}

#[allow(clippy::len_without_is_empty, reason = "it mirrors `std::fs::Metadata`")]
impl Metadata {
    pub fn is_dir(&self) -> bool {
        self.length.is_none()
    }

    pub fn is_file(&self) -> bool {
        self.length.is_some()
    }

    pub fn is_symlink(&self) -> bool {
        false
    }

    pub fn len(&self) -> u64 {
        self.length.unwrap_or(0)
    }

    pub fn modified(&self) -> io::Result<SystemTime> {
        Ok(self.modified)
    }
}

pub struct DirEntry(PathBuf);

impl DirEntry {
    pub fn path(&self) -> PathBuf {
        self.0.clone()
    }

    pub fn file_name(&self) -> OsString {
        self.0.file_name().unwrap_or_default().to_owned()
    }

    pub fn file_type(&self) -> io::Result<Metadata> {
        metadata(&self.0)
    }
}

pub struct File {
    path: PathBuf,
    position: u64,
}

impl File {
    pub fn open(path: impl AsRef<Path>) -> io::Result<Self> {
        let path = plain(path);
        lock(&TREE).bytes(&path)?;
        Ok(Self { path, position: 0 })
    }

    pub fn create(path: impl AsRef<Path>) -> io::Result<Self> {
        write(&path, []).and_then(|()| Self::open(path))
    }

    pub fn metadata(&self) -> io::Result<Metadata> {
        metadata(&self.path)
    }

    pub fn set_len(&self, length: u64) -> io::Result<()> {
        lock(&TREE).edit(&self.path).map(|bytes| bytes.resize(length as usize, 0))
    }

    fn with_cursor<Bytes, T>(
        &mut self,
        bytes: Bytes,
        work: impl FnOnce(&mut Cursor<Bytes>) -> io::Result<T>,
    ) -> io::Result<T> {
        let mut cursor = Cursor::new(bytes);
        cursor.set_position(self.position);
        work(&mut cursor).inspect(|_| self.position = cursor.position())
    }
}

impl Read for File {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.with_cursor(lock(&TREE).bytes(&self.path)?, |it| it.read(buffer))
    }
}

impl Seek for File {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.with_cursor(lock(&TREE).bytes(&self.path)?, |it| it.seek(to))
    }
}

impl Write for File {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.with_cursor(lock(&TREE).edit(&self.path)?, |it| it.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn metadata(path: impl AsRef<Path>) -> io::Result<Metadata> {
    lock(&TREE).facts(&plain(path))
}

pub use self::metadata as symlink_metadata;

pub fn canonicalize(path: impl AsRef<Path>) -> io::Result<PathBuf> {
    metadata(&path).map(|_| plain(path))
}

pub fn read(path: impl AsRef<Path>) -> io::Result<Vec<u8>> {
    lock(&TREE).bytes(&plain(path)).cloned()
}

pub fn read_to_string(path: impl AsRef<Path>) -> io::Result<String> {
    io::read_to_string(File::open(path)?)
}

pub fn read_dir(path: impl AsRef<Path>) -> io::Result<std::vec::IntoIter<io::Result<DirEntry>>> {
    let (tree, folder) = (lock(&TREE), plain(&path));
    if !tree.facts(&folder)?.is_dir() {
        return Err(ErrorKind::NotADirectory.into());
    }
    let own = tree.under(&folder).filter(|(it, _)| it.parent() == Some(&folder));
    let entries = own.filter_map(|(it, _)| Some(Ok(DirEntry(path.as_ref().join(it.file_name()?)))));
    Ok(Vec::from_iter(entries).into_iter())
}

pub fn write(path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> io::Result<()> {
    let node = Node { bytes: Some(bytes.as_ref().to_vec()), modified: crate::now() };
    lock(&TREE).put(plain(path), node)
}

pub fn copy(from: impl AsRef<Path>, to: impl AsRef<Path>) -> io::Result<u64> {
    read(from).and_then(|bytes| write(to, &bytes).map(|()| bytes.len() as u64))
}

pub fn create_dir_all(path: impl AsRef<Path>) -> io::Result<()> {
    let path = plain(path);
    match metadata(&path) {
        Ok(facts) if facts.is_dir() => Ok(()),
        Ok(_) => Err(ErrorKind::AlreadyExists.into()),
        Err(_) => {
            path.parent().map_or(Ok(()), create_dir_all)?;
            lock(&TREE).put(path, Node { bytes: None, modified: crate::now() })
        }
    }
}

pub fn remove_file(path: impl AsRef<Path>) -> io::Result<()> {
    File::open(&path).and_then(|_| remove_dir_all(path))
}

pub fn remove_dir_all(path: impl AsRef<Path>) -> io::Result<()> {
    lock(&TREE).take(&plain(path)).map(drop)
}

pub fn rename(from: impl AsRef<Path>, to: impl AsRef<Path>) -> io::Result<()> {
    let (mut tree, from, to) = (lock(&TREE), plain(from), plain(to));
    let has_room = tree.facts(to.parent().unwrap_or(&to))?.is_dir();
    if !has_room || to.starts_with(&from) || tree.facts(&to).is_ok_and(|it| it.is_dir()) {
        return Err(ErrorKind::InvalidInput.into());
    }
    let moved = |path: PathBuf| plain(to.join(path.strip_prefix(&from).unwrap_or(&path)));
    tree.take(&from)?.into_iter().try_for_each(|(path, node)| tree.put(moved(path), node))
}

/// A name in `folder` that nothing has.
fn vacant(folder: &Path, prefix: &str) -> PathBuf {
    let path = folder.join(format!("{prefix}{}", crate::fresh_seed()));
    if metadata(&path).is_ok() { vacant(folder, prefix) } else { path }
}

pub fn replace(path: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<File> {
    let (path, scratch) = (plain(path), Scratch::new(None)?);
    path.parent().map_or(Ok(()), create_dir_all)?;
    let mut file = File::create(scratch.path().join("new"))?;
    fill(&mut file)?;
    rename(&file.path, &path).map(|()| File { path, ..file })
}

pub fn claim(path: &Path) -> io::Result<File> {
    File::open(path)
}

pub fn claim_new(folder: &Path, prefix: &str) -> io::Result<(File, PathBuf)> {
    let path = vacant(folder, prefix);
    Ok((File::create(&path)?, path))
}

pub struct Scratch(PathBuf);

impl Scratch {
    /// There is only one disk, so any place will do.
    pub fn new(_folder: Option<&Path>) -> io::Result<Self> {
        let path = vacant(Path::new("/scratch"), "");
        create_dir_all(&path).map(|()| Self(path))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        remove_dir_all(&self.0).ok();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_are_written_moved_listed_and_reported_as_changed() {
        let paths = |all: &[&str]| Vec::from_iter(all.iter().map(PathBuf::from));
        restore("/a/kept".as_ref(), b"old".to_vec(), SystemTime::UNIX_EPOCH).unwrap();
        assert!(take_changes().is_empty());
        assert_eq!(write("/a/b/c", "").unwrap_err().kind(), ErrorKind::NotFound);
        assert_eq!(write("/a", "").unwrap_err().kind(), ErrorKind::IsADirectory);

        let mut file = replace("a/./b/../b/c".as_ref(), |it| it.write_all(b"one")).unwrap();
        file.write_all(b" two").unwrap();
        file.seek(SeekFrom::End(-3)).unwrap();
        assert_eq!(io::read_to_string(file).unwrap(), "two");
        assert!(replace("/a/kept".as_ref(), |_| Err(ErrorKind::StorageFull.into())).is_err());
        assert_eq!(read("/a/kept").unwrap(), b"old");

        write("/a/b.txt", "").unwrap();
        assert!(rename("/a/b", "/a/b/inner").is_err());
        rename("/a/b", "/a/d").unwrap();
        assert_eq!(read_to_string("/a/d/c").unwrap(), "one two");
        let listed: Vec<_> = read_dir("a").unwrap().flatten().map(|it| it.path()).collect();
        assert_eq!(listed, paths(&["a/b.txt", "a/d", "a/kept"]));
        assert_eq!(files_under("/".as_ref()), paths(&["/a/b.txt", "/a/d/c", "/a/kept"]));
        let changed: Vec<_> =
            take_changes().into_iter().filter(|it| it.starts_with("/a")).collect();
        assert_eq!(changed, paths(&["/a/b/c", "/a/b.txt", "/a/d/c"]));
    }
}
