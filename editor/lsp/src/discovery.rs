//! Finds the packs in a folder, and the pack of a file.

use std::collections::VecDeque;
use std::fs;
use std::path::{Path, PathBuf};

use bartizan_rules::{MANIFEST, is_litter};

/// How many folders are searched, nearest first. A pack beyond them is found once a file of it is
/// opened.
const MAX_FOLDERS: usize = 10_000;

/// Where build tools keep thousands of folders.
const PASSED_OVER: [&str; 2] = ["node_modules", "target"];

/// The folders of the packs in `folder`, and of the pack that it is part of.
pub(crate) fn packs_in(folder: &Path) -> Vec<PathBuf> {
    let mut packs = Vec::from_iter(pack_around(folder).map(Path::to_owned));
    let mut pending = VecDeque::from([folder.to_owned()]);
    for _ in 0..MAX_FOLDERS {
        let Some(folder) = pending.pop_front() else { break };
        for entry in fs::read_dir(&folder).into_iter().flatten().flatten() {
            let name = entry.file_name();
            let name = name.to_string_lossy();
            if name == MANIFEST {
                packs.push(folder.clone());
            } else if entry.file_type().is_ok_and(|kind| kind.is_dir())
                && !is_litter(&name)
                && !PASSED_OVER.contains(&&*name)
            {
                pending.push_back(entry.path());
            }
        }
    }
    packs
}

/// The folder of the pack that would load the file at `path` as its manifest or as rules.
pub(crate) fn pack_of(path: &Path) -> Option<&Path> {
    let pack = pack_around(path.parent()?)?;
    (path == pack.join(MANIFEST) || rule_path(pack, path).is_some()).then_some(pack)
}

fn pack_around(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|folder| folder.join(MANIFEST).is_file())
}

/// The path inside the pack at `folder` of one of its rule files.
pub(crate) fn rule_path(folder: &Path, path: &Path) -> Option<String> {
    let names = path.strip_prefix(folder).ok()?.iter().map(|name| name.to_string_lossy());
    let names: Vec<_> = names.collect();
    let inside = names.join("/");
    let (_, ending) = inside.split_once('.')?;
    let loads = ending.eq_ignore_ascii_case("nyan") && !names.iter().any(|name| is_litter(name));
    loads.then_some(inside)
}

/// `path` with no links in it, so that two ways to one folder compare equal.
pub(crate) fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

pub(crate) fn has_ending(path: &Path, ending: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(ending))
}
