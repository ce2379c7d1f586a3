//! Who sits where: joining, the lobby's choices, dropping out and coming back.

use std::time::Duration;

use bartizan_platform::Instant;
use bartizan_rules::CivId;
use bartizan_sim::PlayerId;

use super::parcels::Parcels;
use super::peer::{Peer, Stage};
use super::{Host, HostError, Hosting, draw};
use crate::codec::pack;
use crate::net::link::{Fault, Link};
use crate::net::protocol::{Hello, PROTOCOL, RELEASE, ToGuest};
use crate::net::{Choice, Ending, News, Occupant, Place, Roll, secret};
use crate::save::State;
use crate::{Holder, Session, Skirmish};

const MOST_SPECTATORS: usize = 16;
/// Packing the state holds up the match, so it is done no more often than this.
const ADMISSIONS: Duration = Duration::from_millis(200);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Tenure {
    /// It is the host's, or the computer's for good.
    Closed,
    Open,
    /// A guest has it, and has yet to play it.
    Claimed,
    /// A guest plays it, or did and may come back with its token.
    Taken,
    /// The match has been waiting for that guest since then.
    Awaited(Instant),
}

pub(super) struct Chair {
    seat: PlayerId,
    tenure: Tenure,
    token: String,
    name: String,
    choice: Choice,
}

impl Chair {
    pub(super) fn all(session: &Session, hosting: &Hosting) -> Result<Vec<Self>, HostError> {
        let view = session.view();
        let chairs = view.seats().filter_map(|seat| Some((seat, view.player(seat)?))).map(
            |(seat, player)| {
                let is_own = hosting.seat == Some(seat);
                let is_open = !is_own && session.difficulty(seat).is_none();
                let civ = player.civ.map(|civ| session.rules().names().of(civ).to_owned());
                let name = if is_own { Some(&hosting.name) } else { session.people().get(&seat) };
                Ok(Self {
                    seat,
                    tenure: if is_open { Tenure::Open } else { Tenure::Closed },
                    token: draw(secret::TOKEN_LETTERS)?,
                    name: name.cloned().unwrap_or_default(),
                    choice: Choice { civ, team: player.team, ready: !is_open },
                })
            },
        );
        chairs.collect()
    }

    fn is_awaited(&self) -> bool {
        matches!(self.tenure, Tenure::Awaited(_))
    }
}

pub(super) fn first_roll(
    session: &Session,
    skirmish: Option<&Skirmish>,
    hosting: &Hosting,
) -> Roll {
    let (rules, view) = (session.rules(), session.view());
    let (contest, side) = (view.contest(), view.ground().side());
    let map =
        skirmish.and_then(|it| it.map.as_ref().map_or(rules.game.map, |it| rules.find(it).ok()));
    let terms = [
        map.and_then(|map| Some(rules.maps.get(map)?.name.clone())),
        Some(format!("{side} × {side}")),
        contest.mode.and_then(|mode| Some(rules.modes.get(mode)?.name.clone())),
        contest.victory.and_then(|victory| Some(rules.victories.get(victory)?.name.clone())),
        contest.locked_teams.then(|| "Lock teams".to_owned()),
        contest.cheats.then(|| "Allow cheats".to_owned()),
    ];
    let (terms, resumed) = (terms.into_iter().flatten().collect(), skirmish.is_none());
    Roll { terms, resumed, reloads: hosting.reloads, ..Roll::default() }
}

impl Host {
    fn chair(&mut self, seat: Option<PlayerId>) -> Option<&mut Chair> {
        self.chairs.iter_mut().find(|chair| Some(chair.seat) == seat)
    }

    fn sitter(&self, seat: PlayerId) -> Option<&Peer> {
        self.peers.iter().find(|peer| peer.seat == Some(seat))
    }

    /// The seat that a stranger is to have, or none for a spectator.
    fn place_for(&self, hello: &Hello) -> Result<Option<PlayerId>, Ending> {
        if !secret::matches(&self.code, &hello.code) {
            return Err(Ending::WrongCode);
        } else if (hello.protocol, &hello.release[..]) != (PROTOCOL, RELEASE) {
            return Err(Ending::OtherRelease(RELEASE.to_owned()));
        } else if self.ending.is_some() {
            return Err(Ending::HostLeft);
        } else if hello.spectator {
            let watching = self.peers.iter().filter(|peer| peer.seat.is_none()).count();
            return (watching < MOST_SPECTATORS).then_some(None).ok_or(Ending::Full);
        }
        let token = hello.token.as_deref().unwrap_or_default();
        // Every token is compared, so that the time taken tells nothing of which is nearest.
        let own: Vec<_> =
            self.chairs.iter().filter(|it| secret::matches(&it.token, token)).collect();
        let open = self.chairs.iter().filter(|chair| chair.tenure == Tenure::Open);
        // In a saved match, people go back to their own seats.
        let open = open.min_by_key(|chair| (chair.name != hello.name, !chair.name.is_empty()));
        own.into_iter().chain(open).next().map(|chair| Some(chair.seat)).ok_or(Ending::Full)
    }

    pub(super) fn greet(&mut self, link: Link, hello: &Hello) {
        let seat = match self.place_for(hello) {
            Ok(seat) => seat,
            Err(refusal) => return self.door.see_off(link, Some(refusal)),
        };
        for peer in self.peers.iter_mut().filter(|peer| seat.is_some() && peer.seat == seat) {
            peer.fault = Some(Fault::Displaced);
        }
        self.drop_faulty();
        let mut name = hello.name.clone();
        if name.is_empty() {
            name = seat.map_or("Spectator".to_owned(), |seat| format!("Player {}", seat.0));
        }
        let ticket = self.chair(seat).map(|chair| {
            if chair.tenure == Tenure::Open {
                chair.tenure = Tenure::Claimed;
            }
            chair.name.clone_from(&name);
            (chair.seat, chair.token.clone())
        });
        let mut peer = Peer::new(link, hello, name.clone(), seat);
        peer.link.send(&ToGuest::Welcome(ticket));
        peer.link.send(&ToGuest::Roll(self.roll.clone()));
        peer.link.send_encoded(self.offers());
        self.peers.push(peer);
        self.announce(News::Joined(name, seat));
    }

    pub(super) fn offers(&mut self) -> tungstenite::Bytes {
        let (rules, edition) = (self.session.rules(), self.edition);
        self.parcels.get_or_insert_with(|| Parcels::of(rules, edition)).offers.clone()
    }

    pub(super) fn take_choice(&mut self, seat: PlayerId, choice: Choice) {
        let (rules, Roll { begun, resumed, .. }) =
            (self.session.rules().clone(), self.roll.clone());
        let is_own = self.hosting.seat == Some(seat);
        let Some(chair) = self.chair(Some(seat)).filter(|_| !begun) else { return };
        chair.choice.ready = choice.ready || is_own;
        if !resumed {
            let civ = choice
                .civ
                .filter(|name| name.len() < 1000)
                .and_then(|name| rules.find::<CivId>(&name).ok());
            chair.choice.civ =
                civ.map(|civ| rules.names().of(civ).to_owned()).or(chair.choice.civ.take());
            chair.choice.team = choice.team;
        }
    }

    pub(super) fn drop_faulty(&mut self) {
        let gone: Vec<_> = self.peers.extract_if(.., |peer| peer.fault.is_some()).collect();
        for Peer { link, name, seat, fault, .. } in gone {
            let fault = fault.unwrap_or(Fault::Closed);
            // One whose line has failed is not told to stay away.
            let is_told =
                ![Fault::Closed, Fault::Chose, Fault::Silent, Fault::Behind].contains(&fault);
            self.door.see_off(link, is_told.then(|| Ending::Dropped(fault.to_string())));
            if self.ending.is_none() {
                self.announce(News::Left(name, fault.to_string()));
                seat.into_iter().for_each(|seat| self.vacate(seat, fault));
            }
        }
    }

    fn vacate(&mut self, seat: PlayerId, fault: Fault) {
        let is_played = self.session.difficulty(seat).is_none();
        let is_out = self.session.view().player(seat).is_none_or(|player| player.defeated);
        self.batches.retain(|batch| batch.seat != seat);
        let Some(chair) = self.chair(Some(seat)) else { return };
        let is_new = chair.tenure == Tenure::Claimed;
        if fault == Fault::Removed || is_new && fault != Fault::Displaced {
            // Whoever sits here next must not be displaced by the old token.
            match draw(secret::TOKEN_LETTERS) {
                Ok(token) => chair.token = token,
                Err(_) => return chair.tenure = Tenure::Closed,
            }
        }
        if is_new {
            (chair.tenure, chair.choice.ready) = (Tenure::Open, false);
        } else if is_out
            || ![Fault::Closed, Fault::Silent, Fault::Behind, Fault::Displaced].contains(&fault)
        {
            self.replace(seat);
        } else if is_played && !chair.is_awaited() {
            chair.tenure = Tenure::Awaited(Instant::now());
        }
    }

    fn replace(&mut self, seat: PlayerId) {
        let Some(chair) = self.chair(Some(seat)) else { return };
        chair.tenure = Tenure::Taken;
        let name = chair.name.clone();
        if self.session.difficulty(seat).is_none() {
            self.session.hand_over(seat, Holder::Computer(self.session.usual_difficulty()));
            self.announce(News::Replaced(name));
        }
    }

    /// Puts out whoever has a seat, for good.
    pub fn remove(&mut self, seat: PlayerId) {
        let sitters = self.peers.iter_mut().filter(|peer| peer.seat == Some(seat));
        sitters.for_each(|peer| peer.fault = Some(Fault::Removed));
    }

    /// Gives the computer the seats of those who have dropped out, without waiting any longer.
    pub fn stop_waiting(&mut self) {
        self.replace_after(Duration::ZERO);
    }

    fn replace_after(&mut self, patience: Duration) {
        let is_overdue = |it: &&Chair| matches!(it.tenure, Tenure::Awaited(since) if since.elapsed() >= patience);
        let overdue: Vec<_> = self.chairs.iter().filter(is_overdue).map(|it| it.seat).collect();
        overdue.into_iter().for_each(|seat| self.replace(seat));
    }

    pub(super) fn is_short_handed(&self) -> bool {
        self.chairs.iter().any(Chair::is_awaited)
    }

    fn is_ready(&self, chair: &Chair) -> bool {
        chair.choice.ready && self.sitter(chair.seat).is_none_or(|it| it.stage != Stage::Preparing)
    }

    /// Whether everyone who has a seat is ready for the match to begin.
    pub fn can_begin(&self) -> bool {
        !self.roll.begun
            && self.chairs.iter().all(|it| it.tenure == Tenure::Open || self.is_ready(it))
    }

    /// Begins the match, if it [can](Self::can_begin). The computer plays each open seat until
    /// someone comes for it.
    pub fn begin(&mut self) -> Result<(), HostError> {
        if !self.can_begin() {
            return Ok(());
        }
        if let Some(mut skirmish) = self.skirmish.clone() {
            for (entrant, chair) in skirmish.seats.iter_mut().zip(&self.chairs) {
                (entrant.civ, entrant.team) = (chair.choice.civ.clone(), chair.choice.team);
            }
            self.session = Session::skirmish(self.session.rules().clone(), &skirmish)?;
        }
        let mut people = Vec::new();
        for chair in &mut self.chairs {
            if chair.tenure == Tenure::Claimed {
                chair.tenure = Tenure::Taken;
            }
            if chair.tenure == Tenure::Taken || self.hosting.seat == Some(chair.seat) {
                self.session.hand_over(chair.seat, Holder::Person(chair.name.clone()));
                people.push(chair.seat);
            }
        }
        self.session.fill_seats(&people);
        (self.session.feed, self.roll.begun) = (Some(Vec::new()), true);
        self.tell(&ToGuest::Roll(self.roll.clone()), |_| true);
        self.announce(News::Begun);
        self.send_state();
        Ok(())
    }

    /// Brings into the match all who have its rules.
    fn send_state(&mut self) {
        self.flush();
        let (state, tick) = (pack(&State::of(&self.session)), self.session.view().tick());
        let is_equipped = |peer: &Peer| peer.stage == Stage::Equipped;
        self.tell(&ToGuest::State(state.into()), is_equipped);
        self.tell(&ToGuest::Pace(self.pace), is_equipped);
        self.admitted = Instant::now();
        for peer in self.peers.iter_mut().filter(|peer| is_equipped(peer)) {
            (peer.stage, peer.progressed) = (Stage::Playing(tick), self.admitted);
        }
    }

    pub(super) fn tend_seats(&mut self) {
        let is_full = self.chairs.iter().all(|chair| chair.tenure != Tenure::Open);
        if self.hosting.begins_when_full
            && is_full
            && let Err(cause) = self.begin()
        {
            return self.end(Ending::Lost(cause.to_string()));
        }
        let equipped = self.peers.iter().filter(|peer| peer.stage == Stage::Equipped);
        let equipped: Vec<_> = equipped.map(|peer| (peer.seat, peer.name.clone())).collect();
        if self.roll.begun && !equipped.is_empty() && self.admitted.elapsed() >= ADMISSIONS {
            for (seat, name) in equipped.into_iter().filter_map(|(seat, name)| Some((seat?, name)))
            {
                self.chair(Some(seat)).into_iter().for_each(|chair| chair.tenure = Tenure::Taken);
                self.session.hand_over(seat, Holder::Person(name.clone()));
                self.announce(News::Returned(name));
            }
            self.send_state();
        }
        self.replace_after(self.hosting.patience);
    }

    /// Brings the roll up to date, and sends it if it has changed.
    pub(super) fn call_roll(&mut self) {
        // Whole hundredths, so that it changes seldom.
        let coarse = |time: Duration| (time.as_millis() as u32 + 5) / 10 * 10;
        let places = self.chairs.iter().map(|chair| Place {
            seat: chair.seat,
            occupant: match chair.tenure {
                _ if self.session.difficulty(chair.seat).is_some() => Occupant::Computer,
                Tenure::Open => Occupant::Open,
                _ => Occupant::Person(chair.name.clone()),
            },
            choice: Choice { ready: self.is_ready(chair), ..chair.choice.clone() },
            ping: self.sitter(chair.seat).map_or(0, |peer| coarse(peer.round_trip())),
        });
        let spectators = self.peers.iter().filter(|peer| peer.seat.is_none()).map(|it| &it.name);
        let absent = self.chairs.iter().filter(|chair| chair.is_awaited()).map(|it| &it.name);
        let stalled =
            self.peers.iter().filter(|it| it.progressed.elapsed() > Duration::from_secs(1));
        let roll = Roll {
            places: places.collect(),
            spectators: spectators.cloned().collect(),
            awaited: absent.chain(stalled.map(|it| &it.name)).cloned().collect(),
            reloads: self.hosting.reloads,
            delay: coarse(self.delay()),
            ..self.roll.clone()
        };
        if roll != self.roll {
            self.tell(&ToGuest::Roll(roll.clone()), |_| true);
            self.roll = roll;
        }
    }
}
