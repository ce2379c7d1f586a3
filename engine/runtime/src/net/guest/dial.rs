//! Makes a connection to a host, on a thread of its own.

use std::net::{TcpStream, ToSocketAddrs};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use crate::net::link::{Link, Metered, config};
use crate::net::protocol::LARGEST_TO_GUEST;
use crate::net::with_port;

const PATIENCE: Duration = Duration::from_secs(10);

/// Where a host is.
#[derive(Clone)]
pub(super) struct Address {
    authority: String,
    path: String,
}

impl Address {
    /// Reads `name`, `name:port` or `ws://name:port/path`.
    pub(super) fn parse(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let rest = text.strip_prefix("ws://").unwrap_or(text);
        let (authority, path) = rest.split_once('/').unwrap_or((rest, ""));
        if text.starts_with("wss://") {
            return Err(
                "this release does not speak TLS itself; join through a local tunnel".into()
            );
        } else if authority.is_empty() || rest.contains("://") || rest.contains(char::is_whitespace)
        {
            return Err(format!("`{text}` is not an address; write one such as 192.168.1.20:7455"));
        }
        Ok(Self { authority: with_port(authority), path: path.to_owned() })
    }

    fn connect(&self) -> Result<Link, Box<dyn std::error::Error>> {
        let mut stream = Err(std::io::ErrorKind::AddrNotAvailable.into());
        for address in self.authority.to_socket_addrs()? {
            stream = stream.or_else(|_| TcpStream::connect_timeout(&address, PATIENCE));
        }
        let stream = stream?;
        stream.set_read_timeout(Some(PATIENCE))?;
        stream.set_write_timeout(Some(PATIENCE))?;
        let (url, limits) =
            (format!("ws://{}/{}", self.authority, self.path), config(LARGEST_TO_GUEST));
        let shaken =
            tungstenite::client::client_with_config(url, Metered::new(stream), Some(limits));
        let (socket, _) = shaken.map_err(|_| "what answered is not a game")?;
        socket.get_ref().stream().set_nonblocking(true)?;
        Ok(Link::new(socket))
    }

    /// Tries once, after a pause.
    pub(super) fn dial(&self, pause: Duration) -> Receiver<Result<Link, String>> {
        let (address, (sender, outcome)) = (self.clone(), mpsc::channel());
        // If no thread can be had, the receiver finds that its sender has gone.
        let _ = std::thread::Builder::new().spawn(move || {
            std::thread::sleep(pause);
            let failed = |cause| format!("cannot reach a game at {}: {cause}", address.authority);
            let _ = sender.send(address.connect().map_err(failed));
        });
        outcome
    }
}
