//! The game's text: the string tables of a language DLL, or HD Edition's key-value file.

use std::collections::BTreeMap;

use object::LittleEndian as LE;
use object::pe::RT_STRING;
use object::read::pe::{PeFile32, ResourceDirectoryEntryData as Node};

use super::bytes::{Bytes, Damage, Result, damaged};

pub(crate) type Strings = BTreeMap<u32, String>;

const PER_BLOCK: u32 = 16;

/// Each block's first language counts. An empty string is left out.
pub(crate) fn from_dll(file: &[u8]) -> Result<Strings> {
    let headers = Bytes::at(file, 0x3C).size()?;
    let blocks = blocks(file).map_err(|cause| Damage {
        offset: headers,
        cause: format!("the headers do not lead to a string table: {cause}"),
    })?;
    let (mut strings, mut unread) = (Strings::new(), file.len());
    for (block, offset) in blocks {
        let mut at = Bytes::at(file, offset);
        for position in 0..PER_BLOCK {
            let length = usize::from(at.u16()?);
            let (units, _) = at.take(2 * length)?.as_chunks();
            // Blocks that shared their text could make a small file into a vast table.
            let Some(left) = unread.checked_sub(2 * length) else {
                return damaged(offset, "the strings are longer than the file");
            };
            unread = left;
            let units: Vec<u16> = units.iter().copied().map(u16::from_le_bytes).collect();
            if length > 0 {
                strings.insert(block * PER_BLOCK + position, String::from_utf16_lossy(&units));
            }
        }
    }
    Ok(strings)
}

/// Each block's number, counted from 0, with its offset in the file.
fn blocks(file: &[u8]) -> object::Result<Vec<(u32, usize)>> {
    let dll = PeFile32::parse(file)?;
    let sections = dll.section_table();
    let mut blocks = Vec::new();
    let Some(directory) = dll.data_directories().resource_directory(file, &sections)? else {
        return Ok(blocks);
    };
    let types = directory.root()?.entries;
    let strings = types.iter().find(|entry| entry.name_or_id().id() == Some(RT_STRING));
    let Some(Node::Table(table)) = strings.map(|entry| entry.data(directory)).transpose()? else {
        return Ok(blocks);
    };
    for entry in table.entries {
        if let Some(number) = entry.name_or_id().id().and_then(|id| id.checked_sub(1))
            && let Node::Table(languages) = entry.data(directory)?
            && let Some(first) = languages.entries.first()
            && let Node::Data(leaf) = first.data(directory)?
            && let Some((offset, _)) = sections.pe_file_range_at(leaf.offset_to_data.get(LE))
        {
            blocks.push((number.into(), offset as usize));
        }
    }
    Ok(blocks)
}

/// Lines that are not a number and a quoted text are passed over, as the game does.
pub(crate) fn from_key_values(file: &[u8]) -> Strings {
    let text = String::from_utf8_lossy(file);
    text.trim_start_matches('\u{feff}').lines().filter_map(key_value).collect()
}

fn key_value(line: &str) -> Option<(u32, String)> {
    let (key, rest) = line.split_once('"')?;
    let (key, mut letters, mut value) = (key.trim().parse().ok()?, rest.chars(), String::new());
    loop {
        value.push(match letters.next()? {
            '"' => return Some((key, value)),
            '\\' => match letters.next()? {
                'n' => '\n',
                't' => '\t',
                other => other,
            },
            other => other,
        });
    }
}
