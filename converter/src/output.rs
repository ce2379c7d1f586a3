//! Puts a converted pack on disk without harming anything that a person wrote.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use bartizan_platform::fs;
use bartizan_rules::is_litter;
use xxhash_rust::xxh3::xxh3_64;

use crate::ConvertError;
use crate::install::Install;
use crate::media::Exports;

/// Lists a digest of every other file, which is how an edited folder is told from a fresh one.
const RECORD: &str = "converted.txt";

/// A pack's files by their path inside it.
pub(crate) type Files = BTreeMap<String, Vec<u8>>;

fn digest(bytes: &[u8]) -> String {
    format!("{:016x}", xxh3_64(bytes))
}

fn failed(path: &Path) -> impl FnOnce(io::Error) -> ConvertError {
    move |cause| ConvertError::Write { path: path.to_owned(), cause }
}

/// What the converter wrote into `folder`, as digests by path, after the line that names its source.
fn recorded(folder: &Path) -> Option<(String, BTreeMap<String, String>)> {
    let text = fs::read_to_string(folder.join(RECORD)).ok()?;
    let mut lines = text.lines().filter_map(|line| line.split_once(' '));
    let (_, source) = lines.next()?;
    Some((
        source.to_owned(),
        lines.map(|(digest, path)| (path.to_owned(), digest.to_owned())).collect(),
    ))
}

/// The digest of the source that `folder` was converted from.
pub(crate) fn source_of(folder: &Path) -> Option<String> {
    recorded(folder).map(|(source, _)| source)
}

/// The files under `folder`, bar litter such as `.git`. Links are not followed.
fn list(folder: &Path, prefix: &str, found: &mut Vec<(String, PathBuf)>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let (entry, name) =
            entry.map(|entry| (entry.path(), entry.file_name().to_string_lossy().into_owned()))?;
        if is_litter(&name) {
            continue;
        } else if fs::symlink_metadata(&entry)?.is_dir() {
            list(&entry, &format!("{prefix}{name}/"), found)?;
        } else {
            found.push((format!("{prefix}{name}"), entry));
        }
    }
    Ok(())
}

/// Refuses a folder that holds anything but an untouched conversion.
pub(crate) fn check_overwritable(folder: &Path) -> Result<(), ConvertError> {
    if !fs::exists(folder) {
        return Ok(());
    }
    let Some((_, record)) = recorded(folder) else {
        let mut entries = fs::read_dir(folder).map_err(failed(folder))?.flatten();
        let empty = entries.all(|entry| is_litter(&entry.file_name().to_string_lossy()));
        return if empty { Ok(()) } else { Err(ConvertError::Foreign(folder.to_owned())) };
    };
    let mut found = Vec::new();
    list(folder, "", &mut found).map_err(failed(folder))?;
    found.retain(|(path, _)| path != RECORD);
    let changed = found.iter().find(|(path, file)| {
        record.get(path) != fs::read(file).ok().map(|bytes| digest(&bytes)).as_ref()
    });
    let deleted = || record.keys().find(|path| !fs::exists(folder.join(path)));
    match changed.map(|(path, _)| path).or_else(deleted) {
        Some(file) => Err(ConvertError::Edited { folder: folder.to_owned(), file: file.clone() }),
        None => Ok(()),
    }
}

/// Whether an untouched conversion has just these rules already, so that its media, which take
/// far longer, need not be written again.
pub(crate) fn is_current(folder: &Path, files: &Files) -> bool {
    recorded(folder).is_some_and(|(_, record)| {
        files.iter().all(|(path, bytes)| record.get(path) == Some(&digest(bytes)))
            && record.keys().all(|path| files.contains_key(path) || !path.ends_with(".nyan"))
    })
}

/// Writes everything beside `folder` first, so that a full disk leaves it as it was. Files that
/// the converter never wrote are left where they are.
pub(crate) fn write(
    folder: &Path,
    install: &Install,
    files: Files,
    exports: &Exports,
) -> Result<(), ConvertError> {
    let exists = fs::exists(folder);
    let parent =
        folder.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let near = if exists { folder } else { parent };
    fs::create_dir_all(near).map_err(failed(folder))?;
    let scratch = fs::Scratch::new(Some(near)).map_err(failed(folder))?;
    let staged = scratch.path().join("pack");
    let stage = |path: &str, bytes: &[u8]| {
        with_folder(&staged.join(path), |path| fs::write(path, bytes))?;
        Ok((path.to_owned(), digest(bytes)))
    };
    let files = files.iter().map(|(path, bytes)| stage(path, bytes));
    let mut files = files.collect::<io::Result<BTreeMap<_, _>>>().map_err(failed(folder))?;
    if let Some(media) = &install.media {
        files.extend(media.export(exports, stage).map_err(failed(folder))?);
    }
    let record = files.iter().map(|(path, digest)| format!("{digest} {path}\n"));
    let record = format!("source {}\n{}", install.digest, record.collect::<String>());
    files.extend([stage(RECORD, record.as_bytes()).map_err(failed(folder))?]);
    if !exists {
        return fs::rename(&staged, folder).map_err(failed(folder));
    }
    // The folder itself stays, since a shell or a running match may be holding on to it.
    let old = recorded(folder).map(|(_, record)| record).unwrap_or_default();
    let mut found = Vec::new();
    if !old.is_empty() {
        list(folder, "", &mut found).map_err(failed(folder))?;
    }
    for path in files.keys() {
        with_folder(&folder.join(path), |to| fs::rename(staged.join(path), to))
            .map_err(failed(folder))?;
    }
    let mut stale =
        found.iter().filter(|(path, _)| old.contains_key(path) && !files.contains_key(path));
    stale.try_for_each(|(_, file)| fs::remove_file(file).map_err(failed(file)))
}

fn with_folder(path: &Path, write: impl FnOnce(&Path) -> io::Result<()>) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    write(path)
}
