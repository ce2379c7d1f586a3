//! Bartizan, a real-time strategy engine whose games are folders of nyan rule files.
//!
//! ```
//! use bartizan::runtime::{Session, Skirmish};
//!
//! let packs = bartizan::library().stack(&["marches".into()]).unwrap();
//! let rules = bartizan::rules::check(packs).rules.unwrap();
//! let mut session = Session::skirmish(rules, &Skirmish::default()).unwrap();
//! session.tick();
//! assert_eq!(session.view().clock(), 16);
//! ```

use std::path::PathBuf;

use include_dir::{Dir, DirEntry, include_dir};
pub use {bartizan_rules as rules, bartizan_runtime as runtime, bartizan_sim as sim};

static BUILT_IN: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/rulesets");

/// The user's data folder: `BARTIZAN_HOME`, or else the platform's usual place.
pub fn home() -> Option<PathBuf> {
    let chosen = std::env::var_os("BARTIZAN_HOME").filter(|home| !home.is_empty());
    chosen
        .map(PathBuf::from)
        .or_else(|| Some(directories::ProjectDirs::from("", "", "Bartizan")?.data_dir().to_owned()))
}

/// The packs that can be asked for by name: those in `packs` under [`home`], and the built-in ones.
pub fn library() -> rules::Library {
    let built_in = BUILT_IN.dirs().filter_map(|pack| {
        let mut files = Vec::new();
        list(pack, "", &mut files);
        let root = format!("<built-in>/{}", pack.path().display());
        rules::Pack::from_files(&root, files.iter().map(|(path, bytes)| (path.as_str(), *bytes)))
            .ok()
    });
    rules::Library::new(home().map(|home| home.join("packs")), built_in.collect())
}

fn list(folder: &Dir<'static>, prefix: &str, files: &mut Vec<(String, &'static [u8])>) {
    for entry in folder.entries() {
        let name = entry.path().file_name().unwrap_or_default().to_string_lossy();
        match entry {
            _ if rules::is_litter(&name) => {}
            DirEntry::Dir(inner) => list(inner, &format!("{prefix}{name}/"), files),
            DirEntry::File(file) => files.push((format!("{prefix}{name}"), file.contents())),
        }
    }
}
