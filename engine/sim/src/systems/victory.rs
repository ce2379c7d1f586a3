//! Defeat, countdowns, and the end of the match.

use bartizan_rules::api::Selector;
use serde::{Deserialize, Serialize};

use crate::components::{Millis, millis};
use crate::player::Seats;
use crate::state::{Access, State, Step};
use crate::{Entity, EntityId, Event, Fixed, PlayerId, Vec2};

/// When an entity gained its `Countdown`.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Counting(pub(crate) Millis);

/// Marks the items that are treasure, so that they can all be counted.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Treasure;

/// A countdown to victory, which every player knows of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Countdown {
    /// Whose side it wins for.
    pub owner: PlayerId,
    /// What must stand until then. With `None`, the side must keep every item.
    pub entity: Option<EntityId>,
    /// Where that is, or where one of the items is.
    pub at: Vec2,
    /// The game time at which it wins, in milliseconds.
    pub ends: u64,
    since: Millis,
}

/// How a match was won.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Triumph {
    /// One side, or nobody, was left.
    Conquest,
    /// Something stood until its countdown ended.
    Monument,
    /// A side held the items.
    Hoard,
    /// Time ran out.
    Time,
    /// A player reached the score.
    Score,
    /// A player explored enough.
    Exploration,
    /// A player used a cheat.
    Cheat,
}

impl Triumph {
    /// What a command's JSON calls it.
    pub fn key(self) -> &'static str {
        match self {
            Self::Conquest => "conquest",
            Self::Monument => "monument",
            Self::Hoard => "hoard",
            Self::Time => "time",
            Self::Score => "score",
            Self::Exploration => "exploration",
            Self::Cheat => "cheat",
        }
    }
}

impl<'a, A: Access> State<'a, A> {
    /// The countdowns that are running.
    pub fn countdowns(&self) -> &[Countdown] {
        &self.globals.countdowns
    }

    /// How the match was won, once it is over.
    pub fn triumph(&self) -> Option<Triumph> {
        self.globals.winners.as_ref().map(|(_, how)| *how)
    }

    /// The game time, in milliseconds, at which the highest score wins.
    pub fn time_limit(&self) -> Option<u64> {
        let time = self.rules.victories.get(self.contest().victory?)?.time?;
        Some(u64::from(self.contest().goal.unwrap_or(time)) * 1000)
    }

    /// The score that wins.
    pub fn score_limit(&self) -> Option<u64> {
        let victory = self.rules.victories.get(self.contest().victory?)?;
        let goal = self.contest().goal.filter(|_| victory.time.is_none());
        victory.score.map(|score| goal.unwrap_or(score).into())
    }

    /// Whether two players would win together.
    pub fn are_partners(&self, a: PlayerId, b: PlayerId) -> bool {
        let shares = |seat| self.player(seat).is_some_and(|player| player.shares_victory);
        a == b || self.allied(a, b) && self.allied(b, a) && shares(a) && shares(b)
    }

    /// How many items a player has in its treasuries.
    pub fn items_held(&self, seat: PlayerId) -> usize {
        self.keepers().flatten().filter(|keeper| keeper.owner == seat).count()
    }

    /// For each item of the match, the treasury that it is in.
    fn keepers(&self) -> impl Iterator<Item = Option<Entity<'a>>> {
        let items = self.treasures.iter().filter_map(|(slot, _)| self.in_slot(slot));
        items.map(|item| self.container(&item).filter(|it| it.kind.treasury.is_some()))
    }

    fn contenders(&self) -> impl Iterator<Item = PlayerId> {
        self.seats().filter(|seat| !self.globals.players[seat.index()].defeated)
    }

    pub(crate) fn is_one_side(&self, seats: Seats) -> bool {
        seats.iter().all(|a| seats.iter().all(|b| self.are_partners(a, b)))
    }

    /// A countdown's length on this map.
    fn scaled(&self, seconds: Fixed) -> Millis {
        let side = self.ground().side().unsigned_abs();
        let sizes = self.rules.map_sizes.iter().map(|(_, size)| size);
        let size = sizes.min_by_key(|size| (size.side < side, size.side.abs_diff(side)));
        millis(seconds.saturating_mul(size.map_or(Fixed::ONE, |size| size.countdown_factor)))
    }

    fn hoard(&self) -> Option<Countdown> {
        let time = self.rules.game.hoard_time?;
        let keepers: Vec<_> = self.keepers().collect::<Option<_>>()?;
        let owners: Seats = keepers.iter().map(|keeper| keeper.owner).collect();
        let &Entity { owner, at, .. } = keepers.first().filter(|_| self.is_one_side(owners))?;
        let running = self.globals.countdowns.iter().find(|it| it.entity.is_none());
        let running = running.filter(|it| self.are_partners(it.owner, owner));
        let (owner, since) = running.map_or((owner, self.globals.clock), |it| (it.owner, it.since));
        Some(Countdown { owner, entity: None, at, ends: since + self.scaled(time), since })
    }

    fn running_countdowns(&self) -> Vec<Countdown> {
        let victory = self.contest().victory.and_then(|id| self.rules.victories.get(id));
        if victory.is_some_and(|victory| !victory.countdowns) {
            return Vec::new();
        }
        let monuments = self.counting.iter().filter_map(|(slot, &Counting(since))| {
            let Entity { id, owner, at, kind, .. } = self.in_slot(slot)?;
            let ends = since + self.scaled(kind.countdown.as_ref()?.time);
            Some(Countdown { owner, entity: Some(id), at, ends, since })
        });
        let contenders: Seats = self.contenders().collect();
        monuments.chain(self.hoard()).filter(|it| contenders.has(it.owner)).collect()
    }

    /// Who has met the match's terms, and how.
    fn champion(&self) -> Option<(PlayerId, Triumph)> {
        let clock = self.globals.clock;
        let expired = self.countdowns().iter().filter(|it| it.ends <= clock);
        if let Some(first) = expired.min_by_key(|it| it.ends) {
            return Some((first.owner, first.entity.map_or(Triumph::Hoard, |_| Triumph::Monument)));
        }
        let leader = || self.contenders().min_by_key(|&seat| std::cmp::Reverse(self.score(seat)));
        if self.time_limit().is_some_and(|limit| clock >= limit) {
            return Some((leader()?, Triumph::Time));
        } else if let Some(limit) = self.score_limit()
            && let Some(leader) = leader().filter(|&leader| self.score(leader) >= limit)
        {
            return Some((leader, Triumph::Score));
        }
        let victory = self.rules.victories.get(self.contest().victory?)?;
        self.contenders().find_map(|seat| {
            let side = self.contenders().filter(|&other| self.are_partners(seat, other));
            let held = || side.map(|partner| self.items_held(partner)).sum::<usize>();
            let hoarded = victory.items.map(|items| held() >= items as usize);
            let explored = victory.explored.map(|share| self.share_explored(seat) >= share);
            let met = [hoarded, explored];
            let won = met.contains(&Some(true)) && !(victory.both && met.contains(&Some(false)));
            let how = if hoarded == Some(true) { Triumph::Hoard } else { Triumph::Exploration };
            won.then_some((seat, how))
        })
    }

    fn owns_any(&self, seat: PlayerId, what: &Selector) -> bool {
        self.census(seat).any(|(kind, _)| {
            if what.is_empty() { kind.health.is_some() } else { what.selects(&kind.labels) }
        })
    }
}

impl<'a> Step<'a> {
    pub(crate) fn judge_victory(&mut self) {
        if !(self.contest().decisive && self.globals.winners.is_none()) {
            return;
        }
        let mode = self.contest().mode.and_then(|mode| self.rules.modes.get(mode));
        let crown = mode.map(|mode| &mode.crown).filter(|crown| !crown.is_empty());
        for seat in self.contenders().collect::<Vec<_>>() {
            if crown.is_some_and(|crown| !self.owns_any(seat, crown)) {
                self.forfeit(seat);
            } else if !self.owns_any(seat, &self.rules.game.vital) {
                self.defeat(seat);
            }
        }
        self.follow_countdowns();
        let left: Seats = self.contenders().collect();
        if left == Seats::NONE || self.globals.contested && self.is_one_side(left) {
            self.conclude(left, Triumph::Conquest);
        } else if let Some((champion, how)) = self.champion() {
            self.conclude(Seats::of(champion), how);
        }
        self.globals.contested |= !self.is_one_side(left);
    }

    fn follow_countdowns(&mut self) {
        let now = self.running_countdowns();
        let before = std::mem::take(&mut self.globals.countdowns);
        let is_among = |one: &Countdown, all: &[Countdown]| {
            all.iter()
                .any(|it| (it.owner, it.entity, it.since) == (one.owner, one.entity, one.since))
        };
        for &countdown in before.iter().filter(|it| !is_among(it, &now)) {
            self.caches.events.push(Event::CountdownBroken(countdown));
        }
        for &countdown in now.iter().filter(|it| !is_among(it, &before)) {
            countdown.entity.and_then(|id| self.get(id)).inspect(|entity| self.announce(entity));
            self.caches.events.push(Event::CountdownBegun(countdown));
        }
        self.globals.countdowns = now;
    }

    /// Ends the match for `champions` and their partners, fallen ones included.
    pub(crate) fn conclude(&mut self, champions: Seats, how: Triumph) {
        if self.globals.winners.is_some() {
            return;
        }
        let shares = |&seat: &PlayerId| champions.iter().any(|it| self.are_partners(seat, it));
        self.globals.winners = Some((self.seats().filter(shares).collect(), how));
        self.take_samples(true);
        self.caches.events.push(Event::Concluded(how));
    }

    /// Puts a player out, and leaves what it owns idle.
    fn defeat(&mut self, player: PlayerId) {
        self.globals.players[player.index()].defeated = true;
        self.caches.events.push(Event::Defeated { player });
        for entity in self.belongings(player) {
            self.stop(entity.id);
            self.abandon_queue(&entity);
        }
    }

    pub(crate) fn forfeit(&mut self, player: PlayerId) {
        if self.rules.game.forfeit_destroys {
            self.lay_waste(player);
        }
        self.defeat(player);
    }

    /// Destroys all of a player's that can be.
    pub(crate) fn lay_waste(&mut self, player: PlayerId) {
        for Entity { id, .. } in self.belongings(player) {
            // One's end may have been another's, or have set it free.
            if let Some(entity) = self.get(id).filter(|it| it.alive && !it.kind.is_treasure()) {
                self.kill(&entity, None);
            }
        }
    }

    fn belongings(&self, player: PlayerId) -> Vec<Entity<'a>> {
        let own = self.entities().filter(|it| it.owner == player && it.alive);
        own.filter(|it| !self.flights.has(it.id)).collect()
    }
}
