//! Saving a file whole or not at all, in the encoding and with the line ends that it had.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use bartizan_rules::TextFile;
use bartizan_runtime::{WriteError, write_whole};

#[derive(Debug, thiserror::Error)]
pub(crate) enum SaveError {
    #[error("{} has changed outside the editor, and was left as it is", .0.display())]
    Conflict(PathBuf),
    #[error("{} is there already", .0.display())]
    Exists(PathBuf),
    #[error("cannot write {}: {}", .0.display(), .1)]
    Io(PathBuf, io::Error),
    #[error(transparent)]
    Write(#[from] WriteError),
}

/// Writes `text` in place of `base`, which is what the file must still hold.
pub(super) fn replace(path: &Path, base: Option<&str>, text: &str) -> Result<(), SaveError> {
    let failed = |cause| SaveError::Io(path.to_owned(), cause);
    let old = match fs::read(path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => None,
        read => Some(read.map_err(failed)?),
    };
    if old.as_ref().map(|bytes| TextFile::decode("", bytes).0.text).as_deref() != base {
        return Err(SaveError::Conflict(path.to_owned()));
    }
    match old {
        Some(old) => Ok(write_whole(path, &encode_like(&old, text))?),
        None => create(path, text),
    }
}

/// Writes a file that must not be there yet.
pub(crate) fn create(path: &Path, text: &str) -> Result<(), SaveError> {
    write_new(path, text.as_bytes()).map_err(|cause| match cause.kind() {
        ErrorKind::AlreadyExists => SaveError::Exists(path.to_owned()),
        _ => SaveError::Io(path.to_owned(), cause),
    })
}

fn write_new(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut new = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    new.write_all(bytes)?;
    new.as_file().sync_all()?;
    new.persist_noclobber(path).map(drop).map_err(|failure| failure.error)
}

fn encode_like(old: &[u8], text: &str) -> Vec<u8> {
    type Order = (fn([u8; 2]) -> u16, fn(u16) -> [u8; 2]);
    let wide: Option<Order> = match old {
        [0xff, 0xfe, ..] => Some((u16::from_le_bytes, u16::to_le_bytes)),
        [0xfe, 0xff, ..] => Some((u16::from_be_bytes, u16::to_be_bytes)),
        _ => None,
    };
    let before = match wide {
        Some((read, _)) => {
            String::from_utf16_lossy(&Vec::from_iter(old.as_chunks().0.iter().copied().map(read)))
        }
        None => String::from_utf8_lossy(old).into_owned(),
    };
    let (mark, before) = before.split_at(if before.starts_with('\u{feff}') { 3 } else { 0 });
    let text = mark.to_owned() + &with_line_ends_of(before, text);
    match wide {
        Some((_, write)) => text.encode_utf16().flat_map(write).collect(),
        None => text.into_bytes(),
    }
}

/// A line that `old` has too ends as it did there, and any other as most did.
fn with_line_ends_of(old: &str, text: &str) -> String {
    if !old.contains('\n') {
        return text.replace('\n', if old.contains('\r') { "\r" } else { "\n" });
    }
    let mut known = BTreeMap::<&str, Vec<bool>>::new();
    for line in old.split_inclusive('\n').rev() {
        known.entry(line.trim_end_matches(['\r', '\n'])).or_default().push(line.ends_with("\r\n"));
    }
    let usual = old.matches("\r\n").count() * 2 > old.matches('\n').count();
    let lines = text.split_inclusive('\n').map(|line| {
        let is_long =
            known.get_mut(line.trim_end_matches('\n')).and_then(Vec::pop).unwrap_or(usual);
        line.replace('\n', if is_long { "\r\n" } else { "\n" })
    });
    lines.collect()
}
