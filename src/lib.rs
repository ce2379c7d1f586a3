//! Bartizan, a real-time strategy engine whose games are folders of nyan rule files.
//!
//! ```
//! use bartizan::runtime::{Session, Skirmish};
//!
//! let rules = bartizan::load(["marches"]).unwrap();
//! let mut session = Session::skirmish(rules, &Skirmish::default()).unwrap();
//! session.tick();
//! assert_eq!(session.view().clock(), 16);
//! ```

mod import;
mod reference;

use std::path::PathBuf;
use std::sync::Arc;

use bartizan_platform::folders::Folders;
use include_dir::{Dir, DirEntry, include_dir};

#[doc(hidden)]
pub use self::{import::import, reference::reference_match};

/// Rules as typed values, and the ids that stand for them.
pub mod rules {
    pub use bartizan_rules::{
        ActiveId, AttributeId, CheatId, CivId, DamageTypeId, Diagnostic, DifficultyId, FormationId,
        Id, Kind, KindId, LookupError, MapId, Names, Place, Progress, ResourceId, Roster, Rules,
        Severity, StanceId, SubjectId, TechId, TerrainId,
    };
}

/// A match in progress.
pub mod runtime {
    pub use bartizan_runtime::{
        Entrant, Holder, LoadError, Session, Skirmish, SkirmishError, WriteError,
    };
    pub use bartizan_sim::ReloadError;
}

/// Reading a match, and giving orders in it.
pub mod sim {
    pub use bartizan_sim::{
        Action, Attitude, Command, Countdown, Entity, EntityId, Event, Fixed, Ground, Hash, Load,
        Mark, Player, PlayerId, Product, Queue, Queued, Rally, Refusal, Reveal, Shape, Site, Tally,
        Terms, Tile, TileRect, Triumph, Vec2, View,
    };
}

static BUILT_IN: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/rulesets");

/// The game that is meant when none is named.
#[doc(hidden)]
pub const USUAL_GAME: &str = "marches";

/// The user's data folder: `BARTIZAN_HOME`, or else the platform's usual place.
#[doc(hidden)]
pub fn home() -> Option<PathBuf> {
    Folders::find().map(|folders| folders.home)
}

/// The packs that can be asked for by name: those in `packs` under [`home`], and the built-in ones.
#[doc(hidden)]
pub fn library() -> bartizan_rules::Library {
    bartizan_rules::Library::new(home().map(|home| home.join("packs")), built_in())
}

/// Why some packs make no rules. It displays as `bartizan check` would.
#[derive(Debug)]
#[non_exhaustive]
pub struct RulesError {
    /// Each error, with its place.
    pub errors: Vec<rules::Diagnostic>,
}

impl std::fmt::Display for RulesError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.errors.iter().try_for_each(|error| writeln!(f, "{error}"))
    }
}

impl std::error::Error for RulesError {}

/// The rules that some packs make with their dependencies. Each is a folder, a zip, or the name of
/// a built-in or installed pack.
pub fn load(
    packs: impl IntoIterator<Item = impl Into<PathBuf>>,
) -> Result<Arc<rules::Rules>, RulesError> {
    let stack = library().stack(&Vec::from_iter(packs.into_iter().map(Into::into)));
    let checked = stack.map_or_else(bartizan_rules::Checked::failed, bartizan_rules::check);
    checked.rules.clone().ok_or_else(|| RulesError { errors: checked.errors().cloned().collect() })
}

fn built_in() -> Vec<bartizan_rules::Pack> {
    let packs = built_in_files().filter_map(|(name, files)| {
        let files = files.iter().map(|(path, bytes)| (path.as_str(), *bytes));
        bartizan_rules::Pack::from_files(&format!("<built-in>/{name}"), files).ok()
    });
    packs.collect()
}

type Files = Vec<(String, &'static [u8])>;

/// The name of each built-in pack, and its files by their paths inside it.
#[doc(hidden)]
pub fn built_in_files() -> impl Iterator<Item = (String, Files)> {
    BUILT_IN.dirs().map(|pack| {
        let mut files = Vec::new();
        list(pack, "", &mut files);
        (pack.path().display().to_string(), files)
    })
}

fn list(folder: &Dir<'static>, prefix: &str, files: &mut Files) {
    for entry in folder.entries() {
        let name = entry.path().file_name().unwrap_or_default().to_string_lossy();
        match entry {
            _ if bartizan_rules::is_litter(&name) => {}
            DirEntry::Dir(inner) => list(inner, &format!("{prefix}{name}/"), files),
            DirEntry::File(file) => files.push((format!("{prefix}{name}"), file.contents())),
        }
    }
}
