//! Where the user's files are kept.

use std::path::PathBuf;
use std::sync::OnceLock;

/// The folders of one user.
#[derive(Clone, Debug)]
pub struct Folders {
    /// For settings, saves, replays and packs.
    pub home: PathBuf,
    /// For what can be made again, and so need not be backed up.
    pub cache: PathBuf,
}

static ASSIGNED: OnceLock<Folders> = OnceLock::new();

impl Folders {
    /// With everything in one folder.
    pub fn within(home: PathBuf) -> Self {
        Self { cache: home.join("cache"), home }
    }

    /// Makes these the ones in force, for a system that tells an app where its folders are.
    pub fn assign(self) {
        ASSIGNED.get_or_init(|| self);
    }

    /// Those assigned, or else in `BARTIZAN_HOME`, or else the system's usual ones.
    pub fn find() -> Option<Self> {
        let chosen = std::env::var_os("BARTIZAN_HOME").filter(|home| !home.is_empty());
        ASSIGNED.get().cloned().or(chosen.map(|home| Self::within(home.into()))).or_else(usual)
    }
}

fn usual() -> Option<Folders> {
    #[cfg(target_family = "wasm")]
    return None;
    #[cfg(not(target_family = "wasm"))]
    directories::ProjectDirs::from("", "", "Bartizan")
        .map(|it| Folders { home: it.data_dir().into(), cache: it.cache_dir().into() })
}
