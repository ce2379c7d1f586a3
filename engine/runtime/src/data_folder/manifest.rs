//! The list of a data folder's files.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::Path;

use bartizan_rules::{TextFile, is_valid_pack_name};

use super::{Error, VERSION_FILE};

/// What a file is known by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Entry {
    pub(super) crc: u32,
    pub(super) size: u64,
}

impl Entry {
    pub(super) fn of(bytes: &[u8]) -> Self {
        Self { crc: crc32fast::hash(bytes), size: bytes.len() as u64 }
    }
}

/// By path, with `/` between components. No path can lead out of the folder.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Manifest(pub(super) BTreeMap<String, Entry>);

/// Why a path cannot be in a manifest, if it cannot.
pub(super) fn flaw_of(path: &str) -> Option<&'static str> {
    // Windows drops the dots and spaces at the end of a name.
    let is_no_name = |name: &str| name.trim_end_matches(['.', ' ']).is_empty();
    let is_in_pack = path.split_once('/').is_some_and(|(pack, _)| is_valid_pack_name(pack));
    if path.contains(['\\', ':']) || path.split('/').any(is_no_name) {
        Some("a path must stay inside the folder, with `/` between its names and no `\\` or `:`")
    } else if path.contains(char::is_control) || path.trim_end() != path {
        Some("a path may have no control character, and may not end in a space")
    } else if !is_in_pack && path != VERSION_FILE {
        Some("a path must begin with the name of a pack")
    } else {
        None
    }
}

/// The text of a small file, in any of the encodings and line ends that rule files may have.
pub(super) fn read_text(path: &Path) -> Result<TextFile, Error> {
    TextFile::read(path).map_err(|it| Error::Manifest(path.display().to_string(), it.message))
}

fn parse_line(line: &str) -> Option<(&str, Entry)> {
    let (crc, rest) = line.split_once(char::is_whitespace)?;
    let (size, path) = rest.trim_start().split_once(char::is_whitespace)?;
    let entry = Entry { crc: u32::from_str_radix(crc, 16).ok()?, size: size.parse().ok()? };
    Some((path.trim_start(), entry))
}

impl Manifest {
    pub(super) fn read(path: &Path) -> Result<Self, Error> {
        let (file, mut entries) = (read_text(path)?, BTreeMap::new());
        let lines = (1..).zip(file.text.lines().map(str::trim));
        for (number, line) in lines.filter(|(_, line)| !line.is_empty()) {
            let refuse = |cause| Error::Manifest(format!("{}:{number}", file.shown), cause);
            let wanted = "a CRC-32 in hexadecimal, a size and a path";
            let (path, entry) = parse_line(line)
                .ok_or_else(|| refuse(format!("expected {wanted}, and found `{line:.80}`")))?;
            if let Some(flaw) = flaw_of(path) {
                return Err(refuse(format!("`{path:.200}` is refused: {flaw}")));
            } else if entries.insert(path.to_owned(), entry).is_some_and(|old| old != entry) {
                return Err(refuse(format!("`{path:.200}` is listed twice")));
            }
        }
        Ok(Self(entries))
    }

    /// The names of the packs that it has files of.
    pub(super) fn packs(&self) -> BTreeSet<&str> {
        self.0.keys().filter_map(|path| Some(path.split_once('/')?.0)).collect()
    }

    /// The part of it that lies in one pack.
    pub(super) fn of_pack(&self, name: &str) -> Self {
        let prefix = format!("{name}/");
        let own = self.0.range(prefix.clone()..).take_while(|(path, _)| path.starts_with(&prefix));
        Self(own.map(|(path, &entry)| (path.clone(), entry)).collect())
    }
}

impl fmt::Display for Manifest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|(path, it)| writeln!(f, "{:08x} {} {path}", it.crc, it.size))
    }
}
