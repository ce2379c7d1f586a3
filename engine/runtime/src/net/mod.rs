//! Network play: lockstep over WebSocket, relayed by the host.
//!
//! Guests send their orders to the [`Host`], which puts everyone's in one order, plays them, and
//! sends out the journal of its match. Each [`Guest`] plays the same journal and checks that it
//! comes out the same. Nothing here blocks or has a thread of its own, bar dialling; it is all done
//! in [`Party::poll`].

mod difference;
mod guest;
mod host;
mod link;
mod party;
mod protocol;
mod secret;

pub use self::guest::{Download, Guest, Joiner, Joining};
pub use self::host::{Host, HostError, Hosting};
pub use self::party::{Choice, Ending, News, Occupant, Party, Place, Remark, Roll};

/// The port that is meant when an address has none.
const PORT: u16 = 7455;

/// `address`, with the usual port if it has none.
fn with_port(address: &str) -> String {
    match address.trim() {
        bare if bare.parse::<std::net::Ipv6Addr>().is_ok() => format!("[{bare}]:{PORT}"),
        bare if !bare.contains(':') || bare.ends_with(']') => format!("{bare}:{PORT}"),
        whole => whole.to_owned(),
    }
}
