//! The messages. Each is one binary WebSocket message of MessagePack, with its fields named.

use bartizan_rules::Digest;
use bartizan_sim::{Command, PlayerId};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::{Choice, Ending, News, Remark, Roll};
use crate::journal::Entry;
use crate::label::PackId;
use crate::text::{page, short_line};

/// Host and guest must agree on this, and on their release.
pub(super) const PROTOCOL: u32 = 1;
pub(super) const RELEASE: &str = env!("CARGO_PKG_VERSION");

/// The largest messages: a stranger's, a guest's and a host's.
pub(super) const LARGEST_GREETING: usize = 4 << 10;
pub(super) const LARGEST_TO_HOST: usize = 1 << 20;
pub(super) const LARGEST_TO_GUEST: usize = 65 << 20;
/// The largest pack that is sent.
pub(super) const LARGEST_PARCEL: usize = 64 << 20;

#[derive(Default, Serialize, Deserialize)]
pub(super) enum ToHost {
    /// Only shows that the guest is there.
    #[default]
    Beat,
    Hello(Hello),
    Fetch(Digest),
    /// The guest has the rules of this edition.
    Equipped(u32),
    Choose(Choice),
    Say(Remark),
    /// They are for the guest's own seat; there is no way to name another.
    Orders(Vec<Command>),
    Pause(bool),
    /// The guest has played up to this tick.
    Reached(u64),
    Pong(u32),
    /// The guest's state is not the host's at this tick.
    Differs(u64),
    Report(#[serde(deserialize_with = "page")] String),
    Leave,
}

/// Every field has a default, so that any release can be told that it is the wrong one.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Hello {
    pub(super) protocol: u32,
    pub(super) release: String,
    pub(super) code: String,
    pub(super) token: Option<String>,
    #[serde(deserialize_with = "short_line")]
    pub(super) name: String,
    pub(super) spectator: bool,
    /// With nobody at any screen, a match is played as fast as it goes.
    pub(super) unattended: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) enum ToGuest {
    #[default]
    Beat,
    /// With the guest's seat, and its token.
    Welcome(Option<(PlayerId, String)>),
    /// The packs in force. Their edition goes up with each reload.
    Packs(u32, Vec<Offer>),
    Parcel(ByteBuf),
    Roll(Roll),
    News(News),
    /// A packed state to play on from.
    State(ByteBuf),
    Journal(Vec<Entry>),
    Pace(Pace),
    Ping(u32),
    /// The guest's oldest batch of orders was dealt with before this tick.
    Taken(u64),
    /// The host's packed snapshot of the tick that differs.
    Evidence(ByteBuf),
    End(Ending),
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Offer {
    pub(super) id: PackId,
    /// The digest and size of its zip, if it can be sent.
    pub(super) parcel: Option<(Digest, u64)>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Pace {
    pub(super) speed: f64,
    pub(super) paused: bool,
}

impl Default for Pace {
    fn default() -> Self {
        Self { speed: 1.0, paused: false }
    }
}
