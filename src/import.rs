//! Makes whatever the user brings to the game ready to play.

use std::path::{Path, PathBuf};

use bartizan_rules::Pack;

/// Converts a dat or a game's folder, installs a data folder, and leaves a pack where it is. Gives
/// the packs, bar those of a data folder that were installed already.
pub fn import(path: &Path) -> Result<Vec<PathBuf>, String> {
    #[cfg(not(target_family = "wasm"))]
    if bartizan_runtime::data_folder::is_one(path) {
        let home = crate::home().ok_or("there is nowhere to install to")?;
        let packs = bartizan_runtime::data_folder::import(path, &home.join("packs"));
        let packs = packs.map_err(|error| error.to_string())?;
        return Ok(packs.into_iter().filter(|it| it.is_new).map(|it| it.path).collect());
    }
    if bartizan_converter::is_source(path) {
        let home = crate::home().ok_or("there is no data folder to convert into")?;
        let folder = bartizan_converter::convert_into(path, &home.join("packs"));
        return folder.map(|folder| vec![folder]).map_err(|error| error.to_string());
    }
    match Pack::open(path) {
        Ok(_) => Ok(vec![path.to_owned()]),
        Err(errors) => {
            let lines = errors.iter().map(|it| format!("{}: {}", it.place.file, it.message));
            Err(lines.collect::<Vec<_>>().join("\n"))
        }
    }
}
