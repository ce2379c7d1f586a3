//! One guest, as its host sees it.

use std::time::Duration;

use bartizan_platform::Instant;
use bartizan_rules::Digest;
use bartizan_sim::PlayerId;

use crate::net::link::{Fault, Link};
use crate::net::protocol::{Hello, LARGEST_TO_HOST, ToGuest, ToHost};

/// What a guest may send, in points: so many at once, so many more each second, and so many more
/// for each tick that is played.
const BURST: f64 = 3000.0;
const PER_SECOND: f64 = 200.0;
pub(super) const PER_TICK: f64 = 2.0;
const BYTES_PER_POINT: f64 = 1024.0;
const PING_PERIOD: Duration = Duration::from_millis(250);
/// The most bytes that are read from one guest in one poll.
const MOUTHFUL: usize = 256 << 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    /// It is getting the rules.
    Preparing,
    Equipped,
    /// It has the match, and has played it up to this tick.
    Playing(u64),
}

pub(super) struct Peer {
    pub(super) link: Link,
    pub(super) name: String,
    pub(super) seat: Option<PlayerId>,
    pub(super) unattended: bool,
    pub(super) stage: Stage,
    /// The parcels that it has been sent, each of which it gets once.
    pub(super) fetched: Vec<Digest>,
    /// Why it is about to be dropped.
    pub(super) fault: Option<Fault>,
    /// When it was last seen to keep up.
    pub(super) progressed: Instant,
    pub(super) points: f64,
    heard: Instant,
    polled: Instant,
    /// The number of the last ping, when it was sent, and whether it is still out.
    ping: (u32, Instant, bool),
    round_trip: Option<Duration>,
}

fn cost(message: &ToHost) -> f64 {
    match message {
        ToHost::Orders(commands) => {
            1.0 + commands.iter().map(|it| 1.0 + it.by.len() as f64 / 100.0).sum::<f64>()
        }
        ToHost::Say(_) | ToHost::Pause(_) => 100.0,
        ToHost::Choose(_) | ToHost::Equipped(_) => 20.0,
        _ => 1.0,
    }
}

impl Peer {
    pub(super) fn new(mut link: Link, hello: &Hello, name: String, seat: Option<PlayerId>) -> Self {
        link.accept_up_to(LARGEST_TO_HOST);
        let now = Instant::now();
        Self {
            link,
            name,
            seat,
            unattended: hello.unattended,
            stage: Stage::Preparing,
            fetched: Vec::new(),
            fault: None,
            progressed: now,
            points: BURST,
            heard: now,
            polled: now,
            ping: (0, now, false),
            round_trip: None,
        }
    }

    pub(super) fn reached(&self) -> Option<u64> {
        if let Stage::Playing(tick) = self.stage { Some(tick) } else { None }
    }

    pub(super) fn round_trip(&self) -> Duration {
        self.round_trip.unwrap_or_default()
    }

    fn take_pong(&mut self, number: u32) {
        if (number, true) == (self.ping.0, self.ping.2) {
            // One that was held up by loading says nothing of the line.
            let sample = self.ping.1.elapsed().min(Duration::from_secs(1));
            let smoothed = self.round_trip.map_or(sample, |old| (old * 3 + sample) / 4);
            (self.round_trip, self.ping.2) = (Some(smoothed), false);
        }
    }

    /// The messages that it has sent and may send. On any other, it has a fault.
    pub(super) fn poll(&mut self, silence: Duration) -> Vec<ToHost> {
        let passed = std::mem::replace(&mut self.polled, Instant::now()).elapsed();
        self.points = (self.points + passed.as_secs_f64() * PER_SECOND).min(BURST);
        self.points -= self.link.allow(MOUTHFUL) as f64 / BYTES_PER_POINT;
        let mut messages = Vec::new();
        while self.fault.is_none() {
            let received = self.link.receive().inspect_err(|&fault| self.fault = Some(fault));
            let Ok(Some(message)) = received else { break };
            (self.points, self.heard) = (self.points - cost(&message), Instant::now());
            match message {
                _ if self.points < 0.0 => (self.fault, messages) = (Some(Fault::Flood), Vec::new()),
                ToHost::Pong(number) => self.take_pong(number),
                ToHost::Leave => self.fault = Some(Fault::Chose),
                message => messages.push(message),
            }
        }
        let faults = [
            (self.points < 0.0, Fault::Flood),
            (self.heard.elapsed() > silence, Fault::Silent),
            (self.link.is_clogged(), Fault::Behind),
        ];
        self.fault = self.fault.or(faults.into_iter().find(|it| it.0).map(|it| it.1));
        if !self.ping.2 && self.ping.1.elapsed() >= PING_PERIOD {
            self.ping = (self.ping.0.wrapping_add(1), Instant::now(), true);
            self.link.send(&ToGuest::Ping(self.ping.0));
        }
        self.link.pump();
        messages
    }
}
