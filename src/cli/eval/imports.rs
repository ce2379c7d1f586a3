//! Fetches a plain nyan file and all that it imports.

use std::collections::HashSet;
use std::fs;
use std::path::{Component, Path, PathBuf};

use bartizan_nyan::{Database, Diagnostic, Options, Parsed, Place, Source, link, parse};
use bartizan_rules::{TextFile, is_litter};
use rayon::prelude::*;

const EXTENSION: &str = "nyan";

/// Loads `file`, which is named from `root` or lies under it. Each wave of imports is read and
/// parsed in parallel.
pub(in crate::cli) fn load(root: &Path, file: &Path) -> (Database, Vec<Diagnostic>) {
    let (mut parsed, mut unread) = (Vec::new(), Vec::new());
    let mut wave = vec![inside(root, file)];
    let (mut files, mut paths): (HashSet<_>, _) = (wave.iter().cloned().collect(), HashSet::new());
    while !wave.is_empty() {
        let results: Vec<_> = wave.par_iter().map(|file| read(root, file)).collect();
        wave.clear();
        for result in results {
            match result {
                Ok(file) => {
                    let fresh = file.imports().filter(|path| paths.insert(path.clone()));
                    let named = fresh.flat_map(|path| named_by(root, &path));
                    wave.extend(named.filter(|file| files.insert(file.clone())));
                    parsed.push(file);
                }
                Err(error) => unread.push(*error),
            }
        }
    }
    let (db, diagnostics) = link(&parsed, &Options::default());
    // Whatever else seems wrong may be defined in a file that could not be read.
    (db, if unread.is_empty() { diagnostics } else { unread })
}

/// The path of `file` from `root`.
fn inside(root: &Path, file: &Path) -> PathBuf {
    let real =
        || Some(file.canonicalize().ok()?.strip_prefix(root.canonicalize().ok()?).ok()?.to_owned());
    match file.is_relative() && root.join(file).exists() {
        true => file.components().filter(|part| *part != Component::CurDir).collect(),
        false => real().unwrap_or_else(|| file.to_owned()),
    }
}

fn read(root: &Path, file: &Path) -> Result<Parsed, Box<Diagnostic>> {
    let TextFile { shown, text } = TextFile::read(&root.join(file))?;
    let stem = file.with_extension("");
    let names: Vec<_> = stem.iter().map(|name| name.to_string_lossy()).collect();
    if file.is_absolute() || names.iter().any(|name| name.contains('.')) {
        let message = "a file must lie under the root, and its path may have no dot but the last";
        return Err(Diagnostic::error("file-name", Place::whole_file(&shown), message).into());
    }
    Ok(parse(&Source { path: shown, namespace: names.join("."), text, preludes: [].into() }))
}

/// The files that an import stands for: one file, all beneath a folder, or an object's file.
fn named_by(root: &Path, import: &str) -> Vec<PathBuf> {
    let path: PathBuf = import.split('.').collect();
    let is_file = |file: &PathBuf| root.join(file).is_file();
    let mut files = path.ancestors().map(|it| it.with_extension(EXTENSION));
    match files.next().filter(is_file) {
        Some(file) => vec![file],
        None if root.join(&path).is_dir() => beneath(root, &path),
        None => files.find(is_file).into_iter().collect(),
    }
}

/// Links to folders are not followed, so the walk ends.
fn beneath(root: &Path, folder: &Path) -> Vec<PathBuf> {
    let (mut files, mut folders) = (Vec::new(), vec![folder.to_owned()]);
    while let Some(folder) = folders.pop() {
        let entries = fs::read_dir(root.join(&folder)).into_iter().flatten().flatten();
        for entry in entries.filter(|entry| !is_litter(&entry.file_name().to_string_lossy())) {
            let path = folder.join(entry.file_name());
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                folders.push(path);
            } else if path.extension().is_some_and(|it| it == EXTENSION) && entry.path().is_file() {
                files.push(path);
            }
        }
    }
    files.sort();
    files
}
