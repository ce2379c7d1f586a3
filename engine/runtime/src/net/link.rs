//! One WebSocket connection, which never blocks.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, Read, Write};
use std::net::TcpStream;

use bartizan_platform::Instant;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tungstenite::protocol::WebSocketConfig;
use tungstenite::{Bytes, Error, Message, WebSocket};

use super::protocol::LARGEST_TO_GUEST;
use crate::codec::decode;

/// The most messages that may wait for a peer to take them.
const LONGEST_OUTBOX: usize = 50_000;

/// Why a connection is given up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Fault {
    #[error("the connection was closed")]
    Closed,
    #[error("a message was too large")]
    Oversized,
    #[error("a message made no sense")]
    Malformed,
    #[error("too much was sent too fast")]
    Flood,
    #[error("nothing was heard for too long")]
    Silent,
    #[error("it fell too far behind")]
    Behind,
    #[error("its match went out of step")]
    Astray,
    #[error("its seat was taken up from elsewhere")]
    Displaced,
    #[error("the host said so")]
    Removed,
    #[error("by choice")]
    Chose,
}

/// A socket from which only so much is read at a time, so that no peer can keep the reader busy.
pub(super) struct Metered {
    stream: TcpStream,
    allowance: usize,
    received: usize,
    heard: Instant,
}

impl Metered {
    pub(super) fn new(stream: TcpStream) -> Self {
        // Without this an order could wait for the next; that is slower, and no worse.
        let _ = stream.set_nodelay(true);
        Self { stream, allowance: 64 << 10, received: 0, heard: Instant::now() }
    }

    pub(super) fn stream(&self) -> &TcpStream {
        &self.stream
    }
}

impl Read for Metered {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let room = buffer.len().min(self.allowance);
        if room == 0 {
            return Err(ErrorKind::WouldBlock.into());
        }
        let count = self.stream.read(&mut buffer[..room])?;
        (self.allowance, self.received) = (self.allowance - count, self.received + count);
        self.heard = Instant::now();
        Ok(count)
    }
}

impl Write for Metered {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stream.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream.flush()
    }
}

pub(super) fn config(largest: usize) -> WebSocketConfig {
    let config = WebSocketConfig::default().read_buffer_size(16 << 10).write_buffer_size(0);
    let config = config.max_write_buffer_size(LARGEST_TO_GUEST + (1 << 20));
    config.max_message_size(Some(largest)).max_frame_size(Some(largest))
}

pub(super) fn encode(message: &impl Serialize) -> Bytes {
    // Writing plain data to memory cannot fail.
    rmp_serde::to_vec_named(message).unwrap_or_default().into()
}

pub(super) struct Link {
    socket: WebSocket<Metered>,
    outbox: VecDeque<Bytes>,
}

impl Link {
    pub(super) fn new(socket: WebSocket<Metered>) -> Self {
        Self { socket, outbox: VecDeque::new() }
    }

    pub(super) fn accept_up_to(&mut self, largest: usize) {
        self.socket.set_config(|own| *own = config(largest));
    }

    /// Lets so many more bytes be read. Gives how many have been since the last call.
    pub(super) fn allow(&mut self, bytes: usize) -> usize {
        let stream = self.socket.get_mut();
        stream.allowance = bytes;
        std::mem::take(&mut stream.received)
    }

    /// When a byte last came.
    #[cfg(not(target_family = "wasm"))]
    pub(super) fn heard(&self) -> Instant {
        self.socket.get_ref().heard
    }

    pub(super) fn send(&mut self, message: &impl Serialize) {
        self.send_encoded(encode(message));
    }

    pub(super) fn send_encoded(&mut self, message: Bytes) {
        self.outbox.push_back(message);
        self.pump();
    }

    /// Writes what the socket will take. A failure shows on reading, after whatever came before it.
    pub(super) fn pump(&mut self) {
        while self.socket.flush().is_ok()
            && let Some(message) = self.outbox.pop_front()
        {
            let _ = self.socket.write(Message::Binary(message));
        }
    }

    pub(super) fn is_clogged(&self) -> bool {
        self.outbox.len() > LONGEST_OUTBOX
    }

    /// The next message, if a whole one has come. WebSocket's own pings come as the default one.
    pub(super) fn receive<T: DeserializeOwned + Default>(&mut self) -> Result<Option<T>, Fault> {
        match self.socket.read() {
            Ok(Message::Binary(bytes)) => decode(&bytes).map(Some).ok_or(Fault::Malformed),
            Ok(Message::Ping(_) | Message::Pong(_)) => Ok(Some(T::default())),
            Ok(Message::Text(_)) | Err(Error::Utf8(_)) => Err(Fault::Malformed),
            Err(Error::Io(cause)) if cause.kind() == ErrorKind::WouldBlock => Ok(None),
            Err(Error::Capacity(_)) => Err(Fault::Oversized),
            Ok(_) | Err(_) => Err(Fault::Closed),
        }
    }

    /// Goes on sending, and throws away what comes. Returns whether the peer is still there.
    /// Closing at once could lose the last message.
    pub(super) fn linger(&mut self) -> bool {
        self.pump();
        match self.socket.get_ref().stream().read(&mut [0; 16 << 10]) {
            Ok(count) => count > 0,
            Err(cause) => cause.kind() == ErrorKind::WouldBlock,
        }
    }
}
