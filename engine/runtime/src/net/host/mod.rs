//! The machine that a game is played through.

mod door;
mod parcels;
mod peer;
mod relay;
mod seating;

use std::collections::VecDeque;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use bartizan_platform::Instant;
use bartizan_rules::Rules;
use bartizan_sim::{PlayerId, Snapshot};

use self::door::Door;
use self::parcels::Parcels;
use self::peer::{Peer, Stage};
use self::relay::Batch;
use self::seating::Chair;
use super::link::{Fault, encode};
use super::protocol::{Pace, ToGuest, ToHost};
use super::{Choice, Ending, News, Party, Remark, Roll, secret, with_port};
use crate::text::tidy_name;
use crate::{Session, Skirmish, SkirmishError};

/// How a game is hosted. Every seat that the computer does not play, bar the host's own, is open.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Hosting {
    /// The address to listen on.
    pub bind: String,
    /// What guests must give. With `None`, one is drawn at random.
    pub code: Option<String>,
    /// The host's name.
    pub name: String,
    /// The seat of the person at the host, if any.
    pub seat: Option<PlayerId>,
    /// Whether the match begins by itself once every seat is taken and ready.
    pub begins_when_full: bool,
    /// Whether the match goes as fast as it can, while no guest has anyone at its screen either.
    pub unattended: bool,
    /// Whether the host's edits to the rules reach the match.
    pub reloads: bool,
    /// How long a dropped player is waited for, before the computer takes the seat.
    pub patience: Duration,
    /// How long a guest may be silent, or hold up the match, before it is dropped. A stranger has
    /// half of this to give the code.
    pub silence: Duration,
}

impl Default for Hosting {
    fn default() -> Self {
        Self {
            bind: "0.0.0.0".to_owned(),
            code: None,
            name: String::new(),
            seat: None,
            begins_when_full: false,
            unattended: false,
            reloads: false,
            patience: Duration::from_secs(30),
            silence: Duration::from_secs(20),
        }
    }
}

/// Why a game cannot be hosted.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum HostError {
    /// The address is taken, or not this machine's.
    #[error("cannot listen on {0}: {1}")]
    Listen(String, std::io::Error),
    /// The code that was given is empty or vast.
    #[error("a game's code must have from 1 to 200 letters")]
    Code,
    /// The system has no randomness for the code and the tokens.
    #[error("cannot draw a code: {0}")]
    Random(String),
    /// The match cannot be set up.
    #[error(transparent)]
    Skirmish(#[from] SkirmishError),
}

/// A hosted game: its lobby, and then its match. It listens until it is dropped.
pub struct Host {
    hosting: Hosting,
    code: String,
    session: Session,
    /// What the match is set up from, until it begins; `None` for a saved one.
    skirmish: Option<Skirmish>,
    door: Door,
    peers: Vec<Peer>,
    chairs: Vec<Chair>,
    roll: Roll,
    news: Vec<News>,
    /// How often the rules have been reloaded, and their parcels, once anyone has come for them.
    edition: u32,
    parcels: Option<Parcels>,
    /// When the state was last sent to someone.
    admitted: Instant,
    batches: Vec<Batch>,
    pace: Pace,
    /// The pace that the host's own clock was last given.
    shown: Pace,
    /// How many of the ticks that were due are still to be played.
    owed: u32,
    /// The states that were hashed, and that some guest has yet to agree with.
    checkpoints: VecDeque<(u64, Snapshot)>,
    /// Since when a guest's report of a desync is awaited, and what can be said without it.
    inquest: Option<(Instant, PlayerId, String)>,
    ending: Option<Ending>,
}

impl Host {
    /// Hosts a new match. Its seats for people are open.
    pub fn skirmish(
        hosting: Hosting,
        rules: Arc<Rules>,
        skirmish: Skirmish,
    ) -> Result<Self, HostError> {
        Self::open(hosting, Session::skirmish(rules, &skirmish)?, Some(skirmish))
    }

    /// Hosts a match that is under way.
    pub fn resume(hosting: Hosting, session: Session) -> Result<Self, HostError> {
        Self::open(hosting, session, None)
    }

    fn open(
        mut hosting: Hosting,
        session: Session,
        skirmish: Option<Skirmish>,
    ) -> Result<Self, HostError> {
        let code = hosting.code.take().map_or_else(|| draw(secret::CODE_LETTERS), Ok)?;
        (1..=200).contains(&code.trim().chars().count()).then_some(()).ok_or(HostError::Code)?;
        hosting.name =
            Some(tidy_name(&hosting.name)).filter(|it| !it.is_empty()).unwrap_or("Host".into());
        let chairs = Chair::all(&session, &hosting)?;
        let address = with_port(&hosting.bind);
        let mut host = Self {
            door: Door::open(&address).map_err(|cause| HostError::Listen(address, cause))?,
            roll: seating::first_roll(&session, skirmish.as_ref(), &hosting),
            hosting,
            code,
            session,
            skirmish,
            peers: Vec::new(),
            chairs,
            news: Vec::new(),
            edition: 0,
            parcels: None,
            admitted: Instant::now(),
            batches: Vec::new(),
            pace: Pace::default(),
            shown: Pace::default(),
            owed: 0,
            checkpoints: VecDeque::new(),
            inquest: None,
            ending: None,
        };
        host.call_roll();
        Ok(host)
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.door.address
    }

    /// What guests must give.
    pub fn code(&self) -> &str {
        &self.code
    }

    /// Says whether edits to the rules are to reach the match. Once that has begun, it is too late.
    pub fn allow_reloads(&mut self, allowed: bool) {
        if !self.roll.begun {
            self.hosting.reloads = allowed;
        }
    }

    /// Records the match from now on; see [`Session::record`].
    pub fn record(&mut self, path: &std::path::Path) -> Result<(), crate::WriteError> {
        self.session.record(path, self.hosting.seat)
    }

    /// See [`Session::stop_recording`].
    pub fn stop_recording(&mut self) -> Result<(), crate::WriteError> {
        self.session.stop_recording()
    }

    /// Whether it has ended, and every guest has heard so and gone.
    pub fn is_closed(&self) -> bool {
        self.ending.is_some()
            && self.inquest.is_none()
            && self.peers.is_empty()
            && self.door.is_clear()
    }

    fn tell(&mut self, message: &ToGuest, whom: impl Fn(&Peer) -> bool) {
        let encoded = encode(message);
        self.peers
            .iter_mut()
            .filter(|it| whom(it))
            .for_each(|it| it.link.send_encoded(encoded.clone()));
    }

    fn announce(&mut self, news: News) {
        self.tell(&ToGuest::News(news.clone()), |_| true);
        self.news.push(news);
    }

    fn pass_on(&mut self, name: String, from: Option<PlayerId>, remark: Remark) {
        let view = self.session.view();
        let hears = |to: Option<PlayerId>| match (from, to, &remark) {
            _ if !self.roll.begun => true,
            (None, _, _) => to.is_none() || view.winners().is_some(),
            (_, _, Remark::ToAll(_)) => true,
            (Some(from), to, _) => to.is_some_and(|to| to == from || view.allied(from, to)),
        };
        let hearers: Vec<_> =
            view.seats().map(Some).chain([None]).filter(|&to| hears(to)).collect();
        drop(view);
        let news = News::Said(name, from, remark);
        self.tell(&ToGuest::News(news.clone()), |peer| hearers.contains(&peer.seat));
        self.news.extend(hearers.contains(&self.hosting.seat).then_some(news));
    }

    fn hear(&mut self, index: usize, message: ToHost) {
        let (peer, tick) = (&mut self.peers[index], self.session.view().tick());
        let (name, seat) = (peer.name.clone(), peer.seat);
        match (message, peer.stage, seat) {
            (ToHost::Say(remark), ..) => self.pass_on(name, seat, remark),
            (ToHost::Choose(choice), _, Some(seat)) => self.take_choice(seat, choice),
            (ToHost::Fetch(digest), Stage::Preparing, _) if !peer.fetched.contains(&digest) => {
                if let Some(parcel) = self.parcels.as_ref().and_then(|it| it.get(digest)) {
                    peer.fetched.push(digest);
                    peer.link.send_encoded(parcel);
                }
            }
            (ToHost::Equipped(edition), Stage::Preparing, _) if edition == self.edition => {
                peer.stage = Stage::Equipped;
            }
            (ToHost::Reached(new), Stage::Playing(old), _) if old < new && new <= tick => {
                (peer.stage, peer.progressed) = (Stage::Playing(new), Instant::now());
            }
            (ToHost::Orders(commands), Stage::Playing(_), Some(seat)) => {
                let round_trip = peer.round_trip();
                self.hold(seat, commands, round_trip);
            }
            (ToHost::Pause(paused), Stage::Playing(_), Some(_)) => self.pause(name, paused),
            (ToHost::Differs(tick), Stage::Playing(_), Some(seat)) => {
                self.inquire(index, seat, tick)
            }
            (ToHost::Differs(_), ..) => peer.fault = Some(Fault::Astray),
            (ToHost::Report(report), ..)
                if self.inquest.as_ref().is_some_and(|it| Some(it.1) == seat) =>
            {
                self.close_inquest(&report);
            }
            (ToHost::Hello(_), ..) => peer.fault = Some(Fault::Malformed),
            _ => {}
        }
    }

    fn end(&mut self, ending: Ending) {
        for peer in std::mem::take(&mut self.peers) {
            self.door.see_off(peer.link, Some(ending.clone()));
        }
        self.ending = Some(ending);
    }
}

fn draw(letters: usize) -> Result<String, HostError> {
    secret::draw(letters).map_err(|cause| HostError::Random(cause.to_string()))
}

impl Party for Host {
    fn poll(&mut self) -> Vec<News> {
        for (link, hello) in self.door.poll(self.hosting.silence / 2) {
            self.greet(link, &hello);
        }
        let mut index = 0;
        while let Some(peer) = self.peers.get_mut(index) {
            for message in peer.poll(self.hosting.silence) {
                if index < self.peers.len() {
                    self.hear(index, message);
                }
            }
            index += 1;
        }
        self.watch_progress();
        self.drop_faulty();
        if self.ending.is_none() {
            self.tend_seats();
            self.carry_out_orders();
            self.call_roll();
        }
        std::mem::take(&mut self.news)
    }

    fn roll(&self) -> &Roll {
        &self.roll
    }

    fn seat(&self) -> Option<PlayerId> {
        self.hosting.seat
    }

    fn say(&mut self, remark: Remark) {
        self.pass_on(self.hosting.name.clone(), self.hosting.seat, remark);
    }

    fn choose(&mut self, choice: Choice) {
        if let Some(seat) = self.hosting.seat {
            self.take_choice(seat, choice);
        }
    }

    fn ending(&self) -> Option<&Ending> {
        self.ending.as_ref()
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        self.flush();
        self.end(Ending::HostLeft);
        // What is left unread would turn the closing into a reset, which may lose the farewell.
        self.door.poll(Duration::ZERO);
    }
}
