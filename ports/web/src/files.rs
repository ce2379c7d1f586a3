//! The game's files, as the page stores, edits and adds to them.
//!
//! The built-in packs are unpacked among the installed ones, so that they can be edited too. Only
//! the files that differ from those are stored.

use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use bartizan_platform::folders::Folders;
use bartizan_platform::{browser, fs};
use bartizan_rules::MANIFEST;
use wasm_bindgen::prelude::*;

/// What is under this is stored.
const HOME: &str = "/home";
pub(crate) const PACKS: &str = "/home/packs";

fn built_in() -> impl Iterator<Item = (PathBuf, &'static [u8])> {
    bartizan::built_in_files().flat_map(|(pack, files)| {
        files.into_iter().map(move |(path, bytes)| (Path::new(PACKS).join(&pack).join(path), bytes))
    })
}

fn shown(path: PathBuf) -> String {
    path.display().to_string()
}

/// Lays out the files of a first visit. The stored ones are restored over them.
#[wasm_bindgen]
pub fn unpack() -> Result<(), JsError> {
    Folders::within(HOME.into()).assign();
    let restore = |(path, bytes): (PathBuf, &[u8])| {
        browser::restore(&path, bytes.into(), SystemTime::UNIX_EPOCH)
    };
    Ok(built_in().try_for_each(restore)?)
}

/// Puts back a stored file. `modified` is in milliseconds since 1970.
#[wasm_bindgen]
pub fn restore(path: &str, bytes: Vec<u8>, modified: f64) -> Result<(), JsError> {
    let modified = SystemTime::UNIX_EPOCH + Duration::from_millis(modified as u64);
    Ok(browser::restore(path.as_ref(), bytes, modified)?)
}

/// The files to store or to forget, since the last call.
#[wasm_bindgen(js_name = takeChanges)]
pub fn take_changes() -> Vec<String> {
    browser::take_changes().filter(|path| path.starts_with(HOME)).map(shown).collect()
}

/// What a file holds, if it is there.
#[wasm_bindgen]
pub fn read(path: &str) -> Option<Vec<u8>> {
    fs::read(path).ok()
}

/// What a file holds at a first visit.
#[wasm_bindgen]
pub fn original(path: &str) -> Option<Vec<u8>> {
    let (pack, inside) = path.strip_prefix(PACKS)?.strip_prefix('/')?.split_once('/')?;
    let (_, files) = bartizan::built_in_files().find(|(name, _)| name == pack)?;
    files.into_iter().find(|(path, _)| path == inside).map(|(_, bytes)| bytes.into())
}

/// Writes a file, which a match that uses it then follows.
#[wasm_bindgen]
pub fn write(path: &str, bytes: &[u8]) -> Result<(), JsError> {
    browser::note_edit();
    Ok(fs::replace(path.as_ref(), |file| io::Write::write_all(file, bytes)).map(drop)?)
}

/// The rule files and manifests of all packs that are folders.
#[wasm_bindgen(js_name = ruleFiles)]
pub fn rule_files() -> Vec<String> {
    let is_text = |path: &PathBuf| {
        path.ends_with(MANIFEST)
            || path.extension().is_some_and(|it| it.eq_ignore_ascii_case("nyan"))
    };
    browser::files_under(PACKS.as_ref()).into_iter().filter(is_text).map(shown).collect()
}

/// Has the game take in a file or a folder that has been written outside its own.
#[wasm_bindgen]
pub fn deliver(path: &str) {
    bartizan_platform::deliver(path.into());
}
