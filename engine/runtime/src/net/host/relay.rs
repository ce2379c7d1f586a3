//! The running match: when orders are carried out, how fast ticks come, and what a desync leads to.

use std::sync::Arc;
use std::time::Duration;

use bartizan_platform::Instant;
use bartizan_rules::Rules;
use bartizan_sim::{Command, Event, PlayerId, Refusal};

use super::Host;
use super::peer::{PER_TICK, Peer, Stage};
use crate::amendment::Amendment;
use crate::codec::pack;
use crate::journal::Entry;
use crate::net::link::Fault;
use crate::net::protocol::{Pace, ToGuest};
use crate::net::{Ending, News};
use crate::{Clock, Driver, Session, SwapError};

/// The state is hashed once in this many ticks, and this many of those states are kept at most.
const HASH_PERIOD: u64 = 64;
const MOST_CHECKPOINTS: usize = 24;
/// One bad line slows everyone's orders by no more than this.
const LONGEST_DELAY: Duration = Duration::from_millis(500);
/// How far the host runs ahead of a guest before it waits, besides four round trips.
const LEAD: Duration = Duration::from_millis(1500);
/// The most ticks in a row, when the match goes as fast as it can.
const SPRINT: u32 = 32;

/// Orders that are being held until they are due.
pub(super) struct Batch {
    pub(super) seat: PlayerId,
    due: Instant,
    commands: Vec<Command>,
}

impl Host {
    fn is_paced(&self) -> bool {
        !self.hosting.unattended || self.peers.iter().any(|peer| !peer.unattended)
    }

    /// The slowest player's round trip. Everyone's orders take this long, so that neither the host
    /// nor anyone near it has an edge.
    pub(super) fn delay(&self) -> Duration {
        let players = self.peers.iter().filter(|peer| peer.seat.is_some());
        players.map(Peer::round_trip).max().unwrap_or_default().min(LONGEST_DELAY)
    }

    pub(super) fn hold(&mut self, seat: PlayerId, commands: Vec<Command>, round_trip: Duration) {
        let wait =
            if self.is_paced() { self.delay().saturating_sub(round_trip) } else { Duration::ZERO };
        // When the delay shrinks, a seat's orders still keep their order.
        let earlier = self.batches.iter().filter(|batch| batch.seat == seat).map(|batch| batch.due);
        let due = earlier.fold(Instant::now() + wait, Instant::max);
        self.batches.push(Batch { seat, due, commands });
    }

    pub(super) fn carry_out_orders(&mut self) {
        let (now, tick) = (Instant::now(), self.session.view().tick());
        let due: Vec<_> = self.batches.extract_if(.., |batch| batch.due <= now).collect();
        for Batch { seat, commands, .. } in due {
            // One that is refused, as for another's units, changes nothing and goes no further.
            commands.iter().for_each(|command| _ = self.session.command(seat, command));
            self.tell(&ToGuest::Taken(tick), |peer| peer.seat == Some(seat));
        }
        self.flush();
    }

    /// Sends what is new in the journal.
    pub(super) fn flush(&mut self) {
        if let Some(entries) =
            self.session.feed.as_mut().filter(|it| !it.is_empty()).map(std::mem::take)
        {
            self.tell(&ToGuest::Journal(entries), |peer| peer.reached().is_some());
        }
    }

    fn set_pace(&mut self, pace: Pace) {
        if std::mem::replace(&mut self.pace, pace) != pace {
            self.tell(&ToGuest::Pace(pace), |_| true);
        }
    }

    pub(super) fn pause(&mut self, name: String, paused: bool) {
        if paused != self.pace.paused {
            self.set_pace(Pace { paused, ..self.pace });
            self.announce(News::Paused(name, paused));
        }
    }

    /// How many more ticks can be played before a guest must be waited for. No spectator holds up
    /// a match that people are playing.
    fn room_for(&self, peer: &Peer) -> Option<u64> {
        let reached = peer.reached().filter(|_| peer.seat.is_some() || !self.is_paced())?;
        let game = &self.session.rules().game;
        let rate =
            self.pace.speed.max(1.0) * game.speed.to_num::<f64>() * 1000.0 / f64::from(game.tick);
        let lead = ((LEAD + 4 * peer.round_trip()).as_secs_f64() * rate) as u64;
        Some((reached + lead.max(HASH_PERIOD)).saturating_sub(self.session.view().tick()))
    }

    pub(super) fn watch_progress(&mut self) {
        for index in 0..self.peers.len() {
            let is_awaited = self.ending.is_some() || self.room_for(&self.peers[index]) == Some(0);
            let peer = &mut self.peers[index];
            if !is_awaited {
                peer.progressed = Instant::now();
            } else if peer.progressed.elapsed() > self.hosting.silence {
                peer.fault.get_or_insert(Fault::Behind);
            }
        }
        let agreed = self.peers.iter().filter_map(Peer::reached).min().unwrap_or(u64::MAX);
        self.checkpoints.retain(|(tick, _)| *tick >= agreed);
        if self.inquest.as_ref().is_some_and(|it| it.0.elapsed() > self.hosting.silence) {
            self.close_inquest("The guest sent no comparison.");
        }
    }

    fn checkpoint(&mut self) {
        let (tick, snapshot) = (self.session.view().tick(), self.session.sim.snapshot());
        self.session.feed.iter_mut().for_each(|feed| feed.push(Entry::Hash(snapshot.hash())));
        self.checkpoints.drain(..self.checkpoints.len().saturating_sub(MOST_CHECKPOINTS - 1));
        self.checkpoints.push_back((tick, snapshot));
    }

    /// Stops the match, and sends the guest the state that it should have had, to compare.
    pub(super) fn inquire(&mut self, index: usize, seat: PlayerId, tick: u64) {
        if self.inquest.is_some() {
            return;
        }
        let peer = &mut self.peers[index];
        let heading =
            format!("{}, in seat {}, differs from the host at tick {tick}.", peer.name, seat.0);
        self.inquest = Some((Instant::now(), seat, heading));
        match self.checkpoints.iter().find(|it| it.0 == tick) {
            Some((_, snapshot)) => peer.link.send(&ToGuest::Evidence(pack(snapshot).into())),
            None => self.close_inquest("The host no longer has that state."),
        }
    }

    pub(super) fn close_inquest(&mut self, findings: &str) {
        if let Some((.., heading)) = self.inquest.take() {
            self.end(Ending::Desync(format!("{heading}\n{findings}")));
        }
    }

    /// Ends the match here. The guests play up to this tick and check the hash, so poll until it
    /// [is closed](Self::is_closed).
    pub fn finish(&mut self) {
        if self.ending.is_none() {
            self.checkpoint();
            self.flush();
            self.tell(&ToGuest::End(Ending::Over), |peer| peer.reached().is_some());
            self.tell(&ToGuest::End(Ending::HostLeft), |peer| peer.reached().is_none());
            self.ending = Some(Ending::Over);
        }
    }
}

impl Driver for Host {
    fn session(&self) -> &Session {
        &self.session
    }

    fn order(&mut self, seat: PlayerId, command: &Command) -> Result<(), Refusal> {
        let is_playing =
            self.hosting.seat == Some(seat) && self.roll.begun && self.ending.is_none();
        is_playing.then_some(()).ok_or(Refusal::NotPlaying)?;
        self.session.view().check(seat, command)?;
        self.hold(seat, vec![command.clone()], Duration::ZERO);
        self.carry_out_orders();
        Ok(())
    }

    fn due(&mut self, clock: &mut Clock, real: Duration) -> u32 {
        if clock.paused != self.shown.paused {
            self.pause(self.hosting.name.clone(), clock.paused);
        }
        self.set_pace(Pace { speed: clock.speed, ..self.pace });
        (clock.paused, self.shown) = (self.pace.paused, self.pace);
        let is_held = self.inquest.is_some() || self.ending.is_some() || self.is_short_handed();
        let wanted = match self.is_paced() {
            _ if is_held || !self.roll.begun || clock.paused => 0,
            true => clock.advance(real, &self.session.rules().game),
            false => SPRINT,
        };
        let room = self.peers.iter().filter_map(|peer| self.room_for(peer));
        self.owed = room.fold(u64::from(wanted), u64::min) as u32;
        self.owed
    }

    fn play_tick(&mut self) -> &[Event] {
        self.session.tick();
        self.peers.iter_mut().for_each(|peer| peer.points += PER_TICK);
        if self.session.view().tick().is_multiple_of(HASH_PERIOD) && !self.peers.is_empty() {
            self.checkpoint();
        }
        self.owed = self.owed.saturating_sub(1);
        if self.owed == 0 {
            self.flush();
        }
        &self.session.events
    }

    fn swap_rules(&mut self, rules: &Arc<Rules>) -> Result<(), SwapError> {
        (self.hosting.reloads && self.ending.is_none()).then_some(()).ok_or(SwapError::Fixed)?;
        let old = self.session.rules().packs();
        let amendment = Amendment::between(old, rules.packs());
        let mut converted = old.iter().chain(rules.packs()).filter(|pack| pack.is_converted());
        if let Some(pack) = converted.find(|pack| amendment.edited().any(|it| it == pack.name())) {
            return Err(SwapError::Converted(pack.name().to_owned()));
        }
        self.session.reload(rules)?;
        self.flush();
        (self.edition, self.parcels) = (self.edition + 1, None);
        for index in 0..self.peers.len() {
            if self.peers[index].reached().is_none() {
                let offers = self.offers();
                let peer = &mut self.peers[index];
                (peer.stage, peer.fetched) = (Stage::Preparing, Vec::new());
                peer.link.send_encoded(offers);
            }
        }
        Ok(())
    }
}
