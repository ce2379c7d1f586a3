//! Replays: a label, the text of the packs, and then records that are appended as the match goes.

mod playback;
mod recorder;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

pub use self::playback::{Divergence, Playback};
pub(crate) use self::recorder::Recorder;
use crate::journal::Entry;

#[derive(Serialize, Deserialize)]
enum Record {
    /// More of the journal, and the game time that it reaches.
    Entries(Vec<Entry>, u64),
    Snapshot(Mark),
    End,
}

/// A place to play on from.
#[derive(Serialize, Deserialize)]
struct Mark {
    tick: u64,
    /// Whether the journal before it does not lead here, as when the recorder had been away.
    leap: bool,
    /// A packed [`State`](crate::save::State).
    state: ByteBuf,
}
