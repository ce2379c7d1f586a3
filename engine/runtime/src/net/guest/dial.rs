//! Makes a connection to a host, on a thread of its own.

use std::net::{TcpStream, ToSocketAddrs};
use std::time::Duration;

use bartizan_platform::Task;

use super::address::Address;
pub(super) use crate::net::link::Link;
use crate::net::link::{Metered, config};
use crate::net::protocol::LARGEST_TO_GUEST;

const PATIENCE: Duration = Duration::from_secs(10);

fn connect(address: &Address) -> Result<Link, Box<dyn std::error::Error>> {
    let mut stream = Err(std::io::ErrorKind::AddrNotAvailable.into());
    for address in address.authority.to_socket_addrs()? {
        stream = stream.or_else(|_| TcpStream::connect_timeout(&address, PATIENCE));
    }
    let stream = stream?;
    stream.set_read_timeout(Some(PATIENCE))?;
    stream.set_write_timeout(Some(PATIENCE))?;
    let limits = Some(config(LARGEST_TO_GUEST));
    let shaken =
        tungstenite::client::client_with_config(&address.url, Metered::new(stream), limits);
    let (socket, _) = shaken.map_err(|_| "what answered is not a game")?;
    socket.get_ref().stream().set_nonblocking(true)?;
    Ok(Link::new(socket))
}

/// One try at reaching a host.
pub(super) struct Call(Task<Result<Link, String>>);

impl Call {
    /// It begins after a pause.
    pub(super) fn new(address: &Address, pause: Duration) -> Self {
        let address = address.clone();
        Self(Task::start(move || {
            std::thread::sleep(pause);
            connect(&address).map_err(|cause| address.unreached(cause))
        }))
    }

    pub(super) fn poll(&mut self) -> Option<Result<Link, String>> {
        let outcome = self.0.poll();
        outcome.or_else(|| (!self.0.is_pending()).then(|| Err("cannot start a thread".into())))
    }
}
