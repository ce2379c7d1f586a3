//! Checks a data folder against its manifest.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use bartizan_rules::is_litter;

use super::manifest::{Entry, Manifest, read_text};
use super::{Error, Fault, MANIFEST_FILE, VERSION, VERSION_FILE};

/// What a sound data folder holds.
#[derive(Debug)]
#[non_exhaustive]
pub struct Verified {
    /// The names of its packs.
    pub packs: Vec<String>,
    /// How many files its manifest lists.
    pub files: usize,
    /// The files in its packs that the manifest does not list, and that importing leaves behind.
    pub unlisted: Vec<String>,
}

/// Reads every file of a data folder, and names all that are missing or damaged.
pub fn verify(folder: &Path) -> Result<Verified, Error> {
    let (root, manifest) = open(folder)?;
    let faults = faults(&root, &manifest);
    if !faults.is_empty() {
        return Err(Error::Faults(folder.to_owned(), faults));
    }
    let mut unlisted = unlisted(&root, &manifest);
    unlisted.retain(|path| !path.split('/').any(is_litter));
    let packs = manifest.packs().into_iter().map(str::to_owned).collect();
    Ok(Verified { packs, files: manifest.0.len(), unlisted })
}

/// Where a folder of this version really is, and its manifest.
pub(super) fn open(folder: &Path) -> Result<(PathBuf, Manifest), Error> {
    let root = folder.canonicalize().map_err(|cause| Error::Read(folder.to_owned(), cause))?;
    let find = |name| match folder.join(name) {
        path if path.is_file() => Ok(path),
        _ => Err(Error::NotOne(folder.to_owned(), name)),
    };
    // Another version may have another sort of manifest, so the version comes first.
    let path = find(VERSION_FILE)?;
    let version = read_text(&path)?.text;
    if version.trim() != VERSION {
        return Err(Error::Version(path, version.trim().to_owned()));
    }
    let path = find(MANIFEST_FILE)?;
    let manifest = Manifest::read(&path)?;
    let lacks =
        |pack: &&str| !manifest.0.contains_key(&format!("{pack}/{}", bartizan_rules::MANIFEST));
    let bare = manifest.packs().into_iter().find(lacks);
    let cause = match (manifest.packs().is_empty(), bare) {
        (true, _) => "it lists no pack".to_owned(),
        (_, Some(pack)) => format!("it lists no {pack}/{}", bartizan_rules::MANIFEST),
        _ => return Ok((root, manifest)),
    };
    Err(Error::Manifest(path.display().to_string(), cause))
}

/// All that is wrong under `root`. The version is judged by what it says, and not here.
pub(super) fn faults(root: &Path, manifest: &Manifest) -> Vec<Fault> {
    let files = manifest.0.iter().filter(|(path, _)| *path != VERSION_FILE);
    files.filter_map(|(path, &entry)| read_checked(root, path, entry, |_| {}).err()).collect()
}

/// Hands a file to `take` piece by piece, and says whether it was as listed. `root` has no links in it.
pub(super) fn read_checked(
    root: &Path,
    path: &str,
    entry: Entry,
    mut take: impl FnMut(&[u8]),
) -> Result<(), Fault> {
    let failed = |cause: io::Error| match cause.kind() {
        io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Fault::Missing(path.to_owned()),
        _ => Fault::Unreadable(path.to_owned(), cause),
    };
    let real = root.join(path).canonicalize().map_err(failed)?;
    if !real.starts_with(root) {
        return Err(Fault::Outside(path.to_owned()));
    }
    let facts = real.metadata().map_err(failed)?;
    if !facts.is_file() {
        return Err(Fault::Missing(path.to_owned()));
    } else if facts.len() != entry.size {
        return Err(Fault::Size(path.to_owned(), facts.len(), entry.size));
    }
    let file = File::open(real).map_err(failed)?.take(entry.size);
    let (mut file, mut crc) = (BufReader::with_capacity(1 << 18, file), crc32fast::Hasher::new());
    while let piece @ [_, ..] = file.fill_buf().map_err(failed)? {
        let length = piece.len();
        crc.update(piece);
        take(piece);
        file.consume(length);
    }
    if crc.finalize() == entry.crc { Ok(()) } else { Err(Fault::Contents(path.to_owned())) }
}

/// The files in the folders of a manifest's packs that it does not list. Links are not followed.
pub(super) fn unlisted(root: &Path, manifest: &Manifest) -> Vec<String> {
    let (mut folders, mut found) =
        (Vec::from_iter(manifest.packs().into_iter().map(str::to_owned)), Vec::new());
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(root.join(&folder)).into_iter().flatten().flatten() {
            let path = format!("{folder}/{}", entry.file_name().display());
            if entry.file_type().is_ok_and(|it| it.is_dir()) {
                folders.push(path);
            } else if !manifest.0.contains_key(&path) {
                found.push(path);
            }
        }
    }
    found.sort();
    found
}
