//! Starts the game, and does its workers' errands.

use wasm_bindgen::prelude::*;

/// Opens the game on a new canvas: at the menu, in a skirmish of the `packs` on the map of a `seed`,
/// or on the way into the game with this `code` at the address `join`. With `touch`, it is laid
/// out for fingers.
#[wasm_bindgen]
pub fn start(
    packs: Vec<String>,
    seed: Option<u32>,
    join: Option<String>,
    code: Option<String>,
    touch: bool,
) -> Result<(), JsError> {
    #[cfg(feature = "gui")]
    return gui::start(packs, seed, join.zip(code), touch)
        .map_err(|it| JsError::new(&it.to_string()));
    #[cfg(not(feature = "gui"))]
    {
        drop((packs, seed, join, code, touch));
        Err(JsError::new("this build has no window"))
    }
}

/// What a worker answers a request with.
#[wasm_bindgen]
pub fn serve(_request: &[u8]) -> Vec<u8> {
    #[cfg(feature = "gui")]
    return bartizan_art::serve(_request);
    #[cfg(not(feature = "gui"))]
    Vec::new()
}

#[cfg(feature = "gui")]
mod gui {
    use std::error::Error;
    use std::path::{Path, PathBuf};

    use bartizan_client::{Entrance, Fixture, Games, Options};
    use bartizan_platform::folders::Folders;
    use bartizan_platform::{browser, fresh_seed, fs};
    use bartizan_rules::{Checked, Library, Pack, check};
    use bartizan_runtime::net::{Joiner, Joining};
    use bartizan_runtime::{Archive, Skirmish};

    use crate::files::PACKS;

    pub(super) fn start(
        packs: Vec<String>,
        seed: Option<u32>,
        invitation: Option<(String, String)>,
        touch: bool,
    ) -> Result<(), Box<dyn Error>> {
        let mut games =
            Games::new(Library::new(Some(PACKS.into()), Vec::new()), bartizan::USUAL_GAME);
        let mut options = Options::default();
        (options.home, options.cache) = Folders::find().map(|it| (it.home, it.cache)).unzip();
        options.import = Some(import);
        options.touch = touch;
        if let Some((address, code)) = invitation {
            let mut joining = Joining::default();
            (joining.address, joining.code) = (address, code);
            let archive = Archive::new(games.library.clone(), Vec::new(), options.home.clone());
            let entrance = Entrance::Joined(Joiner::new(joining, archive).into());
            return Ok(bartizan_client::enter(games, entrance, options)?);
        }
        games.given = packs.into_iter().map(PathBuf::from).collect();
        // With packs that do not load it opens at the menu, which says why.
        let checked = games.library.stack(&games.given).map_or_else(Checked::failed, check);
        let Some(rules) = checked.rules.filter(|_| !games.given.is_empty()) else {
            return Ok(bartizan_client::menu(games, options)?);
        };
        let mut skirmish = Skirmish::default();
        (skirmish.seats[0].person, skirmish.seed) = (true, seed.map_or_else(fresh_seed, u64::from));
        Ok(bartizan_client::play(games, rules, Fixture::Skirmish(skirmish.into()), options)?)
    }

    /// What was dropped is not stored, so a pack is moved in among those that are.
    fn import(dropped: &Path) -> Result<Vec<PathBuf>, String> {
        let install = |pack: PathBuf| {
            let Some(name) = Pack::open(&pack).ok().filter(|_| pack == dropped) else {
                return Ok(pack);
            };
            let folder = Path::new(PACKS).join(name.name());
            let (zip, is_folder) = (folder.with_extension("zip"), fs::is_dir(&pack));
            for older in [&folder, &zip] {
                fs::remove_dir_all(older).ok();
            }
            let place = if is_folder { folder } else { zip };
            fs::rename(&pack, &place).map(|()| place).map_err(|cause| cause.to_string())
        };
        let packs = bartizan::import(dropped).and_then(|it| it.into_iter().map(install).collect());
        fs::remove_dir_all(dropped).ok();
        browser::note_edit();
        browser::tell("packs", "");
        packs
    }
}
