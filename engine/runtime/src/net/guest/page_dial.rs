//! A connection to a host from a browser, which speaks WebSocket for us.

use std::time::Duration;

use bartizan_platform::Instant;
use bartizan_platform::browser::{Heard, Socket};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::address::Address;
use crate::codec::decode;
use crate::net::link::{Fault, encode};
use crate::net::protocol::LARGEST_TO_GUEST;

const PATIENCE: Duration = Duration::from_secs(10);

/// One try at reaching a host.
pub(super) struct Call {
    address: Address,
    begins: Instant,
    socket: Option<Socket>,
}

impl Call {
    /// It begins after a pause.
    pub(super) fn new(address: &Address, pause: Duration) -> Self {
        Self { address: address.clone(), begins: Instant::now() + pause, socket: None }
    }

    pub(super) fn poll(&mut self) -> Option<Result<Link, String>> {
        let waited = Instant::now().checked_duration_since(self.begins)?;
        let socket = match self.socket.take().map_or_else(|| Socket::open(&self.address.url), Ok) {
            Ok(socket) => socket,
            Err(cause) => return Some(Err(self.address.unreached(cause))),
        };
        match socket.is_open() {
            Some(true) => Some(Ok(Link { socket, allowance: 0, heard: Instant::now() })),
            None if waited < PATIENCE => self.socket.replace(socket).and(None),
            // A page is never told more than this.
            _ => Some(Err(self.address.unreached("there is no answer"))),
        }
    }
}

/// As much of the [other](crate::net::link::Link) as a guest uses.
pub(super) struct Link {
    socket: Socket,
    allowance: usize,
    heard: Instant,
}

impl Link {
    pub(super) fn allow(&mut self, bytes: usize) {
        self.allowance = bytes;
    }

    pub(super) fn heard(&self) -> Instant {
        self.heard
    }

    pub(super) fn send(&mut self, message: &impl Serialize) {
        self.socket.send(&encode(message));
    }

    /// The browser goes on sending by itself, even after closing.
    pub(super) fn pump(&mut self) {}

    pub(super) fn linger(&mut self) {}

    pub(super) fn receive<T: DeserializeOwned>(&mut self) -> Result<Option<T>, Fault> {
        match if self.allowance > 0 { self.socket.receive() } else { Heard::Nothing } {
            Heard::Message(bytes) if bytes.len() > LARGEST_TO_GUEST => Err(Fault::Oversized),
            Heard::Message(bytes) => {
                self.allowance = self.allowance.saturating_sub(bytes.len());
                self.heard = Instant::now();
                decode(&bytes).map(Some).ok_or(Fault::Malformed)
            }
            Heard::Text => Err(Fault::Malformed),
            Heard::Nothing => Ok(None),
            Heard::Closed => Err(Fault::Closed),
        }
    }
}
