//! A guest's connection: dialling, getting the rules, waiting in the lobby, and dialling again.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use bartizan_platform::Instant;
use bartizan_rules::{Digest, Rules};
use bartizan_sim::{MAX_PLAYERS, PlayerId};

use super::address::Address;
#[cfg(not(target_family = "wasm"))]
use super::dial::{Call, Link};
use super::outfit::{Download, Outfit, gather};
#[cfg(target_family = "wasm")]
use super::page_dial::{Call, Link};
use super::ticket::Ticket;
use crate::Archive;
use crate::net::link::Fault;
use crate::net::protocol::{Hello, Offer, PROTOCOL, RELEASE, ToGuest, ToHost};
use crate::net::{Choice, Ending, News, Party, Remark, Roll};

/// How long it keeps trying to reach a host: at first, and after having been in its match.
const FIRST_TRIES: Duration = Duration::from_secs(5);
const LATER_TRIES: Duration = Duration::from_secs(30);
const BETWEEN_TRIES: Duration = Duration::from_millis(300);
const SILENCE: Duration = Duration::from_secs(20);
const BEAT: Duration = Duration::from_secs(1);
/// The most that is read in one poll, and the most messages that may wait to be played.
const MOUTHFUL: usize = 4 << 20;
const LONGEST_INBOX: usize = 4096;
const MOST_PACKS: usize = 1000;

/// Which game to join, and as whom.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Joining {
    /// The host's address.
    pub address: String,
    /// The game's code.
    pub code: String,
    /// The name to go by.
    pub name: String,
    /// The token of a seat to take up again. With `None`, one left in the data folder is tried.
    pub token: Option<String>,
    /// Whether only to watch.
    pub spectator: bool,
    /// Whether nobody is at the screen. The computer then plays the seat from here.
    pub unattended: bool,
}

enum Line {
    Dialling(Call, Instant),
    Open(Box<Link>),
    Dead,
}

/// Someone on the way into a game. Once the match has begun, it becomes a [`Guest`](super::Guest).
pub struct Joiner {
    pub(super) joining: Joining,
    address: Option<Address>,
    archive: Archive,
    line: Line,
    sent: Instant,
    ticket: Option<Ticket>,
    seat: Option<PlayerId>,
    roll: Roll,
    offers: (u32, Vec<Offer>),
    lacking: Vec<Download>,
    consents: bool,
    asked: Vec<Digest>,
    pub(super) rules: Option<Arc<Rules>>,
    /// The messages that are for the match, each with the rules that were in hand.
    pub(super) inbox: VecDeque<(ToGuest, Option<Arc<Rules>>)>,
    news: Vec<News>,
    pub(super) ending: Option<Ending>,
}

impl Joiner {
    /// Begins to dial.
    pub fn new(mut joining: Joining, archive: Archive) -> Self {
        let folder =
            archive.home.as_ref().filter(|_| joining.token.is_none() && !joining.spectator);
        let (ticket, token) =
            folder.and_then(|it| Ticket::reclaim(&it.join("seats"), &joining.code)).unzip();
        joining.token = joining.token.or(token);
        let address = Address::parse(&joining.address);
        let line = address
            .as_ref()
            .map(|it| Line::Dialling(Call::new(it, Duration::ZERO), Instant::now()));
        Self {
            joining,
            line: line.unwrap_or(Line::Dead),
            ending: address.clone().err().map(Ending::Lost),
            address: address.ok(),
            archive,
            sent: Instant::now(),
            ticket,
            seat: None,
            roll: Roll::default(),
            offers: (0, Vec::new()),
            lacking: Vec::new(),
            consents: false,
            asked: Vec::new(),
            rules: None,
            inbox: VecDeque::new(),
            news: Vec::new(),
        }
    }

    /// The host's rules, once they are here.
    pub fn rules(&self) -> Option<&Arc<Rules>> {
        self.rules.as_ref()
    }

    /// The token with which its seat can be taken up again.
    pub fn token(&self) -> Option<&str> {
        self.joining.token.as_deref().filter(|_| self.seat.is_some())
    }

    /// The packs that it lacks and that the host offers, until they are [accepted](Self::accept).
    pub fn offered(&self) -> &[Download] {
        if self.consents { &[] } else { &self.lacking }
    }

    /// Agrees to be sent the host's packs.
    pub fn accept(&mut self) {
        self.consents = true;
        self.fetch();
    }

    /// Whether the match has come, so that it can become a guest.
    pub fn has_arrived(&self) -> bool {
        self.inbox.iter().any(|it| matches!(it.0, ToGuest::State(_)))
    }

    fn fetch(&mut self) {
        for download in if self.consents { self.lacking.clone() } else { Vec::new() } {
            self.asked.push(download.digest);
            self.send(&ToHost::Fetch(download.digest));
        }
    }

    pub(super) fn send(&mut self, message: &ToHost) {
        if let Line::Open(link) = &mut self.line {
            link.send(message);
            self.sent = Instant::now();
        }
    }

    pub(super) fn is_connected(&self) -> bool {
        matches!(self.line, Line::Open(_))
    }

    pub(super) fn end(&mut self, ending: Ending) {
        self.send(&ToHost::Leave);
        if !matches!(ending, Ending::Lost(_) | Ending::Packs(_)) {
            self.ticket.take().into_iter().for_each(Ticket::tear_up);
        }
        self.line = Line::Dead;
        self.ending.get_or_insert(ending);
    }

    /// Drops the connection and makes another, which brings the rules and the state afresh.
    pub(super) fn redial(&mut self) {
        if let Some(address) = &self.address {
            self.line = Line::Dialling(Call::new(address, BETWEEN_TRIES), Instant::now());
            self.news.push(News::Redialling);
        }
    }

    fn await_connection(&mut self) {
        let (Line::Dialling(call, since), Some(address)) = (&mut self.line, &self.address) else {
            return;
        };
        let patience = if self.roll.begun { LATER_TRIES } else { FIRST_TRIES };
        match call.poll() {
            None => {}
            Some(Ok(link)) => {
                let Joining { code, name, token, spectator, unattended, .. } = self.joining.clone();
                let (protocol, release) = (PROTOCOL, RELEASE.to_owned());
                self.line = Line::Open(link.into());
                self.send(&ToHost::Hello(Hello {
                    protocol,
                    release,
                    code,
                    token,
                    name,
                    spectator,
                    unattended,
                }));
            }
            _ if since.elapsed() < patience => *call = Call::new(address, BETWEEN_TRIES),
            Some(Err(cause)) => self.end(Ending::Lost(cause)),
        }
    }

    fn take_seat(&mut self, seat: Option<(PlayerId, String)>) {
        (self.seat, self.joining.token) =
            seat.map(|(seat, token)| (seat, crate::text::tidy_name(&token))).unzip();
        let Some((home, token)) = self.archive.home.as_ref().zip(self.joining.token.as_ref())
        else {
            return;
        };
        let ticket =
            self.ticket.take().or_else(|| Ticket::new(&home.join("seats"), &self.joining.code));
        // Without a ticket it can still come back, with `token`.
        self.ticket = ticket.and_then(|mut ticket| ticket.write(token).is_ok().then_some(ticket));
    }

    fn equip(&mut self) {
        self.rules = None;
        match gather(&self.offers.1, &self.archive) {
            Ok(Outfit::Complete(rules)) => {
                (self.rules, self.lacking) = (Some(rules), Vec::new());
                self.send(&ToHost::Equipped(self.offers.0));
            }
            Ok(Outfit::Lacks(downloads)) => {
                self.lacking = downloads;
                self.fetch();
            }
            Err(cause) => self.end(Ending::Packs(cause)),
        }
    }

    /// One that was asked for twice, across a reload, may come twice.
    fn take_parcel(&mut self, zip: &[u8]) {
        let digest = Digest::of(zip);
        let index = self.lacking.iter().position(|it| self.consents && it.digest == digest);
        match index.map(|index| self.lacking.remove(index).keep(zip, &self.archive)) {
            Some(Err(cause)) => self.end(Ending::Packs(cause)),
            Some(Ok(())) if self.lacking.is_empty() => self.equip(),
            None if !self.lacking.is_empty() && !self.asked.contains(&digest) => {
                self.end(Ending::Packs(
                    "a pack that the host sent has the wrong digest".to_owned(),
                ));
            }
            _ => {}
        }
    }

    fn hear(&mut self, message: ToGuest) {
        match message {
            ToGuest::Beat => {}
            ToGuest::Welcome(seat) => self.take_seat(seat),
            ToGuest::Packs(edition, mut offers) => {
                offers.truncate(MOST_PACKS);
                self.offers = (edition, offers);
                self.equip();
            }
            ToGuest::Parcel(zip) => self.take_parcel(&zip),
            ToGuest::Roll(roll) => {
                self.roll = roll;
                self.roll.places.truncate(MAX_PLAYERS);
            }
            ToGuest::News(news) => self.news.push(news),
            ToGuest::Ping(number) => self.send(&ToHost::Pong(number)),
            ToGuest::End(ending) if ending != Ending::Over => self.end(ending),
            ToGuest::Pace(_) if !self.roll.begun => {}
            message => self.inbox.push_back((message, self.rules.clone())),
        }
    }

    fn read(&mut self) -> Result<(), Fault> {
        if let Line::Open(link) = &mut self.line {
            link.allow(MOUTHFUL);
            link.pump();
        }
        while let Line::Open(link) = &mut self.line
            && self.inbox.len() < LONGEST_INBOX
        {
            match link.receive()? {
                Some(message) => self.hear(message),
                None if link.heard().elapsed() > SILENCE => return Err(Fault::Silent),
                None => break,
            }
        }
        Ok(())
    }
}

impl Party for Joiner {
    fn poll(&mut self) -> Vec<News> {
        self.await_connection();
        match self.read() {
            Ok(()) if self.sent.elapsed() >= BEAT => self.send(&ToHost::Beat),
            Ok(()) => {}
            Err(Fault::Closed | Fault::Silent) if self.roll.begun => self.redial(),
            Err(fault) => self.end(Ending::Lost(format!("the host is lost: {fault}"))),
        }
        std::mem::take(&mut self.news)
    }

    fn roll(&self) -> &Roll {
        &self.roll
    }

    fn seat(&self) -> Option<PlayerId> {
        self.seat
    }

    fn say(&mut self, remark: Remark) {
        self.send(&ToHost::Say(remark));
    }

    fn choose(&mut self, choice: Choice) {
        self.send(&ToHost::Choose(choice));
    }

    fn ending(&self) -> Option<&Ending> {
        self.ending.as_ref()
    }
}

impl Drop for Joiner {
    fn drop(&mut self) {
        self.send(&ToHost::Leave);
        if let Line::Open(link) = &mut self.line {
            link.linger();
        }
        // One who leaves a match may yet come back to it.
        self.ticket.take().filter(|_| !self.roll.begun).into_iter().for_each(Ticket::tear_up);
    }
}
