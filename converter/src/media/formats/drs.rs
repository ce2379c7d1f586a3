//! DRS archives: tables of numbered, uncompressed members.

use std::io::{Read, Seek, SeekFrom};

use super::bytes::{Bytes, Result, damaged};

const HEADER: usize = 64;
const VERSION_AT: usize = 40;
/// The size of a table's head, and of each of its entries.
const ROW: usize = 12;

/// What a member is, as its extension says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Kind {
    Binary,
    Sprite,
    Sound,
}

impl Kind {
    pub(crate) fn of(extension: &str) -> Option<Self> {
        let all = [Self::Binary, Self::Sprite, Self::Sound];
        all.into_iter().find(|kind| kind.extension().eq_ignore_ascii_case(extension))
    }

    pub(crate) fn extension(self) -> &'static str {
        match self {
            Self::Binary => "bina",
            Self::Sprite => "slp",
            Self::Sound => "wav",
        }
    }
}

/// Where a member is said to lie. A truncated archive may not hold all of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    pub(crate) kind: Kind,
    pub(crate) id: u32,
    pub(crate) offset: u32,
    pub(crate) size: u32,
}

/// Lists an archive of `length` bytes, reading only its tables.
pub(crate) fn entries(mut file: impl Read + Seek, length: usize) -> Result<Vec<Entry>> {
    // Tables may not overlap, so that all of them together are no larger than the file.
    let mut unread = length;
    let mut read = |offset: usize, size: usize| {
        if size > unread.min(length.saturating_sub(offset)) {
            return damaged(offset, format!("{size} bytes of tables cannot fit in the archive"));
        }
        unread -= size;
        let mut bytes = vec![0; size];
        let done =
            file.seek(SeekFrom::Start(offset as u64)).and_then(|_| file.read_exact(&mut bytes));
        done.map(|()| bytes).or_else(|cause| damaged(offset, cause))
    };
    let header = read(0, HEADER)?;
    let mut at = Bytes::at(&header, VERSION_AT);
    if !at.take(16)?.starts_with(b"1.00") {
        return damaged(VERSION_AT, "this is not a DRS archive of version 1.00");
    }
    let mut entries = Vec::new();
    for table in read(HEADER, at.size()?.saturating_mul(ROW))?.chunks(ROW) {
        let mut at = Bytes::at(table, 0);
        let extension: String = at.take(4)?.iter().rev().map(|&byte| char::from(byte)).collect();
        let Some(kind) = Kind::of(extension.trim()) else { continue };
        for row in read(at.size()?, at.size()?.saturating_mul(ROW))?.chunks(ROW) {
            let mut at = Bytes::at(row, 0);
            entries.push(Entry { kind, id: at.u32()?, offset: at.u32()?, size: at.u32()? });
        }
    }
    Ok(entries)
}
