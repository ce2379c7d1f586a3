//! Installs the packs of a data folder.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use super::Error;
use super::check::{faults, open, read_checked, unlisted};
use super::manifest::Manifest;
use crate::{WriteError, write_whole};

/// In an installed pack: the lines of the manifest that it was checked against.
const RECORD: &str = ".imported";
/// Among the installed packs: where new ones are put together. No library looks in it.
const STAGE: &str = ".importing";

/// A pack of a data folder, now installed.
#[derive(Debug)]
#[non_exhaustive]
pub struct Imported {
    /// Its name.
    pub name: String,
    /// Where it is installed.
    pub path: PathBuf,
    /// Whether it was read and copied. If not, that very copy had been checked and installed before.
    pub is_new: bool,
    /// Where the pack that was in its place has been put, if that was anything but an untouched import.
    pub set_aside: Option<PathBuf>,
}

/// Checks the packs of a data folder and copies them into `packs`, the folder of installed ones.
/// If anything fails, what was installed stays as it was.
pub fn import(folder: &Path, packs: &Path) -> Result<Vec<Imported>, Error> {
    let (root, manifest) = open(folder)?;
    fs::create_dir_all(packs).map_err(WriteError::at(packs))?;
    // Two imports take turns, where the system can lock a folder.
    let _turn = File::open(packs).and_then(|it| it.lock().map(|()| it));
    let mut imported: Vec<_> = (manifest.packs().into_iter())
        .map(|name| Imported {
            name: name.to_owned(),
            path: packs.join(name),
            is_new: !is_installed(packs, name, &manifest.of_pack(name)),
            set_aside: None,
        })
        .collect();
    let mut new: Vec<_> = imported.iter_mut().filter(|it| it.is_new).collect();
    let stage = packs.join(STAGE);
    // One that was cut off may have left its stage.
    fs::remove_dir_all(&stage).ok();
    let outcome =
        copy((folder, &root), &manifest, &new, &stage).and_then(|()| swap(&stage, &mut new));
    fs::remove_dir_all(&stage).ok();
    outcome.map(|()| imported)
}

fn record(packs: &Path, name: &str) -> Option<Manifest> {
    Manifest::read(&packs.join(name).join(RECORD)).ok()
}

/// Whether a pack was imported with these very files, and still has them at their sizes.
fn is_installed(packs: &Path, name: &str, files: &Manifest) -> bool {
    let size = |path: &str| packs.join(path).metadata().ok().map(|it| it.len());
    record(packs, name).as_ref() == Some(files)
        && files.0.iter().all(|(path, entry)| size(path) == Some(entry.size))
}

/// Whether a pack is an import to which the user has done nothing.
fn is_untouched(packs: &Path, name: &str) -> bool {
    record(packs, name).zip(packs.canonicalize().ok()).is_some_and(|(files, root)| {
        unlisted(&root, &files) == [format!("{name}/{RECORD}")] && faults(&root, &files).is_empty()
    })
}

/// Reads each file once, so that what is checked is what is copied.
fn copy(
    (folder, root): (&Path, &Path),
    manifest: &Manifest,
    new: &[&mut Imported],
    stage: &Path,
) -> Result<(), Error> {
    let mut faults = Vec::new();
    for Imported { name, .. } in new {
        let files = manifest.of_pack(name);
        for (path, &entry) in &files.0 {
            let to = stage.join(path);
            let made = fs::create_dir_all(to.parent().unwrap_or(stage));
            let mut file = made.and_then(|()| File::create(&to));
            let write = |piece: &[u8]| {
                if let Ok(Err(cause)) = file.as_mut().map(|it| it.write_all(piece)) {
                    file = Err(cause);
                }
            };
            match read_checked(root, path, entry, write) {
                Ok(()) => drop(file.map_err(WriteError::at(&to))?),
                Err(fault) => faults.push(fault),
            }
        }
        write_whole(&stage.join(name).join(RECORD), files.to_string().as_bytes())?;
    }
    if faults.is_empty() { Ok(()) } else { Err(Error::Faults(folder.to_owned(), faults)) }
}

/// Moves the old packs aside and the new ones in: all of them, or none.
fn swap(stage: &Path, new: &mut [&mut Imported]) -> Result<(), Error> {
    let (packs, mut moves, mut spent) = (stage.parent().unwrap_or(stage), Vec::new(), Vec::new());
    let is_taken = |path: &Path| path.symlink_metadata().is_ok();
    for Imported { name, path, set_aside, .. } in new {
        if is_taken(path) {
            // No library looks at a name that ends in `~`.
            let mut names = (1_u64..).map(|number| packs.join(format!("{name}.{number}~")));
            let aside = names.find(|it| !is_taken(it)).unwrap_or_default();
            moves.push((path.clone(), aside.clone()));
            if is_untouched(packs, name) { spent.push(aside) } else { *set_aside = Some(aside) }
        }
        moves.push((stage.join(&*name), path.clone()));
    }
    for (done, (from, to)) in moves.iter().enumerate() {
        if let Err(cause) = fs::rename(from, to) {
            moves[..done].iter().rev().for_each(|(from, to)| _ = fs::rename(to, from));
            return Err(WriteError::at(to)(cause).into());
        }
    }
    spent.iter().for_each(|old| _ = fs::remove_dir_all(old));
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_swap_that_fails_halfway_puts_everything_back() {
        let packs = tempfile::tempdir().unwrap();
        for path in ["a/old", "b/old", ".importing/a/new"] {
            write_whole(&packs.path().join(path), b"").unwrap();
        }
        let mut new = ["a", "b"].map(|name| {
            let path = packs.path().join(name);
            Imported { name: name.to_owned(), path, is_new: true, set_aside: None }
        });
        assert!(swap(&packs.path().join(STAGE), &mut new.each_mut()).is_err());
        assert!(["a/old", "b/old"].iter().all(|path| packs.path().join(path).exists()));
        assert_eq!(fs::read_dir(packs.path()).unwrap().count(), 3);
    }
}
