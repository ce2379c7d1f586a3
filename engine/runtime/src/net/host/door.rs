//! Where strangers come in: the listener, and connections that have yet to give the code.

use std::io;
use std::net::{IpAddr, SocketAddr, TcpListener};
use std::time::Duration;

use bartizan_platform::Instant;
use tungstenite::HandshakeError;
use tungstenite::handshake::MidHandshake;
use tungstenite::handshake::server::{NoCallback, ServerHandshake};

use crate::net::Ending;
use crate::net::link::{Link, Metered, config};
use crate::net::protocol::{Hello, LARGEST_GREETING, ToGuest, ToHost};

/// The most strangers at once, and the most connections that are being seen off.
const MOST_WAITING: usize = 64;
const FAREWELL: Duration = Duration::from_secs(5);

type Handshake = ServerHandshake<Metered, NoCallback>;

enum Stage {
    Shaking(MidHandshake<Handshake>),
    Greeting(Link),
}

impl Stage {
    fn after(
        round: Result<tungstenite::WebSocket<Metered>, HandshakeError<Handshake>>,
    ) -> Option<Self> {
        match round {
            Ok(socket) => Some(Self::Greeting(Link::new(socket))),
            Err(HandshakeError::Interrupted(half)) => Some(Self::Shaking(half)),
            Err(HandshakeError::Failure(_)) => None,
        }
    }
}

struct Stranger {
    from: IpAddr,
    since: Instant,
    stage: Stage,
}

pub(super) struct Door {
    listener: TcpListener,
    pub(super) address: SocketAddr,
    strangers: Vec<Stranger>,
    leaving: Vec<(Link, Instant)>,
}

impl Door {
    pub(super) fn open(address: &str) -> io::Result<Self> {
        let listener = TcpListener::bind(address)?;
        listener.set_nonblocking(true)?;
        Ok(Self {
            address: listener.local_addr()?,
            listener,
            strangers: Vec::new(),
            leaving: Vec::new(),
        })
    }

    fn let_in(&mut self) {
        for (stream, from) in
            std::iter::from_fn(|| self.listener.accept().ok()).take(MOST_WAITING / 2)
        {
            let stage = stream.set_nonblocking(true).ok().and_then(|()| {
                let limits = Some(config(LARGEST_GREETING));
                Stage::after(tungstenite::accept_with_config(Metered::new(stream), limits))
            });
            self.strangers.extend(stage.map(|stage| Stranger {
                from: from.ip(),
                since: Instant::now(),
                stage,
            }));
        }
        // Whoever has the most connections loses the oldest, so a crowd cannot keep others out.
        while self.strangers.len() > MOST_WAITING {
            let count = |from| self.strangers.iter().filter(|other| other.from == from).count();
            let busiest =
                (0..self.strangers.len()).rev().max_by_key(|&it| count(self.strangers[it].from));
            self.strangers.remove(busiest.unwrap_or(0));
        }
    }

    /// Gives those who have said who they are. Any who take longer than `patience` are dropped.
    pub(super) fn poll(&mut self, patience: Duration) -> Vec<(Link, Hello)> {
        self.leaving.retain_mut(|(link, since)| link.linger() && since.elapsed() < FAREWELL);
        self.let_in();
        let mut arrivals = Vec::new();
        for Stranger { from, since, stage } in std::mem::take(&mut self.strangers) {
            let stage = match stage {
                Stage::Shaking(half) => Stage::after(half.handshake()),
                Stage::Greeting(mut link) => match link.receive() {
                    Ok(Some(ToHost::Hello(hello))) => {
                        arrivals.push((link, hello));
                        continue;
                    }
                    Ok(None) => Some(Stage::Greeting(link)),
                    _ => None,
                },
            };
            let stage = stage.filter(|_| since.elapsed() < patience);
            self.strangers.extend(stage.map(|stage| Stranger { from, since, stage }));
        }
        arrivals
    }

    pub(super) fn see_off(&mut self, mut link: Link, ending: Option<Ending>) {
        if let Some(ending) = ending {
            link.send(&ToGuest::End(ending));
            self.leaving.drain(..self.leaving.len().saturating_sub(MOST_WAITING));
            self.leaving.push((link, Instant::now()));
        }
    }

    /// Whether everyone who was seen off has gone.
    pub(super) fn is_clear(&self) -> bool {
        self.leaving.is_empty()
    }
}
