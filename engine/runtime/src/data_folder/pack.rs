//! Makes a data folder, or brings one up to date.

use std::collections::BTreeSet;
use std::fs;
use std::io::Write;
use std::path::{Component, Path, PathBuf};
use std::time::{Duration, SystemTime};

use bartizan_platform::fs::{modified, replace};
use bartizan_rules::{MANIFEST, Pack};

use super::check::{read_checked, unlisted};
use super::manifest::{Entry, Manifest, flaw_of};
use super::{Error, MANIFEST_FILE, VERSION, VERSION_FILE};
use crate::{WriteError, write_whole};

/// FAT keeps a file's time no more finely than this.
const TIME_SLACK: Duration = Duration::from_secs(2);
/// What macOS leaves beside each file on a FAT card begins with this.
const APPLE_DOUBLE: &str = "._";

/// What packing has done, in files of the packs.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Packed {
    /// How many it wrote.
    pub copied: usize,
    /// How many were there already.
    pub unchanged: usize,
    /// How many it removed, that the packs no longer have.
    pub removed: usize,
}

/// Makes `folder` a data folder with these packs. It changes no file but those that it wrote before.
pub fn pack(packs: &[Pack], folder: &Path) -> Result<Packed, Error> {
    let (root, list) = (real(folder), folder.join(MANIFEST_FILE));
    let old = if list.is_file() { Manifest::read(&list)? } else { Manifest::default() };
    let version = format!("{VERSION}\n");
    let mut new = survey(packs)?;
    new.0.insert(VERSION_FILE.to_owned(), Entry::of(version.as_bytes()));
    let both = Manifest(old.0.clone().into_iter().chain(new.0.clone()).collect());
    keep_out_of_packs(packs, (folder, &root), &both)?;
    keep_off_others((folder, &root), &old, &new)?;

    // Listed before they are written, files are known for its own even if it is cut off.
    if both != old {
        write_whole(&list, both.to_string().as_bytes())?;
    }
    let mut packed = Packed::default();
    remove_apple_doubles(&root, &both);
    for (path, &entry) in old.0.iter().filter(|(path, _)| !new.0.contains_key(*path)) {
        // One that has been edited since is somebody's work.
        if read_checked(&root, path, entry, |_| {}).is_ok() {
            remove(&root, path)?;
            packed.removed += 1;
        }
    }
    for pack in packs {
        copy(pack, &root, [&old, &new], &mut packed)?;
    }
    for (name, text) in [(VERSION_FILE, version), (MANIFEST_FILE, new.to_string())] {
        if !fs::read(folder.join(name)).is_ok_and(|held| held == text.as_bytes()) {
            write_whole(&folder.join(name), text.as_bytes())?;
        }
    }
    remove_apple_doubles(&root, &new);
    Ok(packed)
}

/// Where a path leads, or will once its folders are made.
fn real(path: &Path) -> PathBuf {
    let mut real = Path::new(".").canonicalize().unwrap_or_default();
    for component in path.components() {
        if component == Component::ParentDir {
            real.pop();
        } else {
            real.push(component);
            real = real.canonicalize().unwrap_or(real);
        }
    }
    real
}

fn unreadable(pack: &Pack, path: &str) -> impl FnOnce(std::io::Error) -> Error {
    let path = pack.path().unwrap_or(pack.name().as_ref()).join(path);
    move |cause| Error::Read(path, cause)
}

/// Reads every file. That is cheap beside writing it to a card, and no quick edit escapes it.
fn survey(packs: &[Pack]) -> Result<Manifest, Error> {
    let (mut manifest, mut folded) = (Manifest::default(), BTreeSet::new());
    for pack in packs {
        let mut reader = pack.reader();
        for inner in pack.paths() {
            let path = format!("{}/{inner}", pack.name());
            let twin = "another path differs from it only in letter case, which cards ignore";
            let is_twin = !folded.insert(path.to_lowercase());
            if let Some(flaw) = flaw_of(&path).or(is_twin.then_some(twin)) {
                return Err(Error::Name(path, flaw));
            }
            let bytes = reader.read(inner).map_err(unreadable(pack, inner))?;
            manifest.0.insert(path, Entry::of(&bytes));
        }
    }
    Ok(manifest)
}

fn keep_out_of_packs(
    packs: &[Pack],
    (folder, root): (&Path, &Path),
    written: &Manifest,
) -> Result<(), Error> {
    let places = Vec::from_iter(written.packs().into_iter().map(|name| root.join(name)));
    let is_touched = |source: &&Path| {
        let source = real(source);
        root.starts_with(&source) || places.iter().any(|place| source.starts_with(place))
    };
    let source = packs.iter().filter_map(Pack::path).find(is_touched);
    match source.or(root.join(MANIFEST).exists().then_some(folder)) {
        Some(source) => Err(Error::IntoPack(folder.to_owned(), source.to_owned())),
        None => Ok(()),
    }
}

/// Refuses to replace what it did not write, or to follow a link.
fn keep_off_others(
    (folder, root): (&Path, &Path),
    old: &Manifest,
    new: &Manifest,
) -> Result<(), Error> {
    let own = BTreeSet::from_iter(old.0.keys().map(|path| path.to_lowercase()));
    let is_linked = |path: &str| {
        let place = root.join(path);
        place.ancestors().take(path.split('/').count()).any(Path::is_symlink)
    };
    let is_anothers = |path: &str, entry| {
        root.join(path).is_file()
            && !own.contains(&path.to_lowercase())
            && read_checked(root, path, entry, |_| {}).is_err()
    };
    let mut paths = old.0.keys().chain(new.0.keys()).map(String::as_str).chain([MANIFEST_FILE]);
    let taken =
        || new.0.iter().find(|(path, entry)| is_anothers(path, **entry)).map(|it| &it.0[..]);
    match paths.find(|path| is_linked(path)).or_else(taken) {
        Some(path) => Err(Error::InTheWay(folder.join(path))),
        None => Ok(()),
    }
}

fn copy(
    pack: &Pack,
    root: &Path,
    [old, new]: [&Manifest; 2],
    packed: &mut Packed,
) -> Result<(), Error> {
    let (mut reader, source) = (pack.reader(), pack.path());
    let is_folder = source.is_some_and(Path::is_dir);
    for inner in pack.paths() {
        let path = format!("{}/{inner}", pack.name());
        let (to, entry) = (root.join(&path), new.0[&path]);
        let time =
            source.and_then(|it| modified(if is_folder { it.join(inner) } else { it.into() }));
        let is_there = match time {
            Some(time) => old.0.get(&path) == Some(&entry) && looks_like(&to, entry.size, time),
            // A built-in file has no time.
            None => read_checked(root, &path, entry, |_| {}).is_ok(),
        };
        if is_there {
            packed.unchanged += 1;
            continue;
        }
        let bytes = reader.read(inner).map_err(unreadable(pack, inner))?;
        let file = replace(&to, |file| file.write_all(&bytes)).map_err(WriteError::at(&to))?;
        // Where times cannot be set, the file is merely copied again next time.
        time.into_iter().for_each(|time| _ = file.set_modified(time));
        packed.copied += 1;
    }
    Ok(())
}

fn looks_like(path: &Path, size: u64, time: SystemTime) -> bool {
    let apart = |other: SystemTime| time.duration_since(other).unwrap_or_else(|it| it.duration());
    path.metadata().is_ok_and(|facts| {
        facts.len() == size && facts.modified().is_ok_and(|own| apart(own) <= TIME_SLACK)
    })
}

/// Removes a file, and the folders that are left empty.
fn remove(root: &Path, path: &str) -> Result<(), WriteError> {
    let file = root.join(path);
    fs::remove_file(&file).map_err(WriteError::at(&file))?;
    _ = file.ancestors().skip(1).take_while(|it| *it != root).try_for_each(fs::remove_dir);
    Ok(())
}

fn remove_apple_doubles(root: &Path, manifest: &Manifest) {
    let on_top = fs::read_dir(root).into_iter().flatten().flatten().map(|entry| entry.path());
    let in_packs = unlisted(root, manifest).into_iter().map(|path| root.join(path));
    for path in on_top.chain(in_packs) {
        if path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(APPLE_DOUBLE)) {
            // They are harmless, so one that will not go is left.
            fs::remove_file(path).ok();
        }
    }
}
