//! What the interface knows of the way that a match is being played, and what it asks for of that.

use std::path::PathBuf;

use bartizan_runtime::net::{Joining, Remark, Roll};

/// The folders of the data folder that hold saves and replays, each with its files' ending.
pub(crate) const SAVES: (&str, &str) = ("saves", "save");
pub(crate) const REPLAYS: (&str, &str) = ("replays", "replay");

#[derive(Default)]
pub(crate) struct Circumstances {
    /// The data folder. With none, nothing is saved or loaded.
    pub(crate) home: Option<PathBuf>,
    /// Whether the match has no lobby's choices to be begun again from.
    pub(crate) is_one_off: bool,
    pub(crate) reel: Option<Reel>,
    pub(crate) company: Option<Company>,
    pub(crate) errands: Vec<Errand>,
}

/// A replay that is being watched.
#[derive(Clone, Copy)]
pub(crate) struct Reel {
    /// The first, the present and the last.
    pub(crate) ticks: [u64; 3],
    pub(crate) last_clock: u64,
    pub(crate) differs: bool,
}

/// The others in a network game.
#[derive(Clone)]
pub(crate) struct Company {
    pub(crate) roll: Roll,
    pub(crate) is_hosted_here: bool,
    /// Why the game has ended.
    pub(crate) ending: Option<String>,
}

/// What the player has asked for that the interface cannot do by itself.
pub(crate) enum Errand {
    Save(PathBuf),
    Load(PathBuf),
    /// Take up a save as a network game.
    Rehost(PathBuf),
    Watch(PathBuf),
    Join(Joining),
    Seek(u64),
    /// Play on from here, alone against the computer.
    TakeOver,
    Say(Remark),
    StopWaiting,
}
