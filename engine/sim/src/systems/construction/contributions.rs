//! What entities give their owner: room and bounties.

use bartizan_rules::Kind;
use bartizan_rules::api::Amounts;
use serde::{Deserialize, Serialize};

use crate::state::{Access, State, Step};
use crate::{Entity, Fixed, PlayerId};

/// What an entity has given, so that nothing is given twice.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Given {
    room: bool,
    /// Once its bounty has been given: what is to be taken back.
    bounty: Option<Amounts>,
}

/// The places that one player's living entities take up, and those that they give while they stand.
#[derive(Clone, Copy, Default)]
pub(crate) struct Housing {
    taken: u32,
    given: u32,
}

impl<'a, A: Access> State<'a, A> {
    /// The places that a player's living entities take.
    pub fn population(&self, seat: PlayerId) -> u32 {
        self.housing(seat).taken
    }

    fn housing(&self, seat: PlayerId) -> Housing {
        let count = || {
            let mut sums = Housing::default();
            for (kind, count) in self.census(seat) {
                let room = kind.room.as_ref().filter(|room| !room.kept);
                let room = room.filter(|room| room.early || !self.is_site_form(seat, kind));
                let given = room.map_or(0, |room| room.places.saturating_mul(count));
                sums.given = sums.given.saturating_add(given);
                sums.taken += kind.population.as_ref().map_or(0, |it| it.places * count);
            }
            sums
        };
        self.caches.housing.get(seat.index()).map(|it| *it.get_or_init(count)).unwrap_or_default()
    }

    /// The most room that a player can have, before its own upgrades.
    pub fn population_limit(&self) -> u32 {
        self.globals.population_limit.unwrap_or(self.rules.game.population_limit)
    }

    /// The places that a player has in all.
    pub fn room(&self, seat: PlayerId) -> u32 {
        let own = self.progress(seat).and_then(|progress| progress.roster().player());
        let (room, extra_limit) = own.map_or((0, 0), |own| (own.room, own.extra_limit));
        let kept = self.player(seat).map_or(0, |player| player.kept_room);
        let limit = self.population_limit().saturating_add(extra_limit);
        room.saturating_add(self.housing(seat).given).saturating_add(kept).min(limit)
    }

    pub(crate) fn is_site_form(&self, seat: PlayerId, kind: &'a Kind) -> bool {
        kind.id != kind.forms.plain
            && kind.constructable().is_some()
            && self.site_form(seat, kind).id == kind.id
    }
}

impl<'a> Step<'a> {
    /// Gives what an entity has newly come to give, and takes back what it no longer does.
    pub(crate) fn contribute(&mut self, entity: &Entity<'a>, present: bool) {
        let is_site = self.sites.has(entity.id);
        let counts = |early: bool| present && entity.alive && (early || !is_site);
        let mut given = self.givens.remove(entity.id).unwrap_or_default();
        let player = &mut self.globals.players[entity.owner.index()];
        if let Some(room) = entity.kind.room.as_ref().filter(|it| it.kept && counts(it.early))
            && !std::mem::replace(&mut given.room, true)
        {
            player.kept_room = player.kept_room.saturating_add(room.places);
        }
        match (entity.kind.bounty.as_ref().filter(|it| counts(it.early)), &given.bounty) {
            (Some(bounty), None) => {
                player.receive(&bounty.amounts, Fixed::ONE);
                given.bounty =
                    Some(if bounty.kept { Amounts::new() } else { bounty.amounts.clone() });
            }
            (None, Some(lent)) if !lent.is_empty() => {
                player.pay(lent);
                given.bounty = None;
            }
            _ => {}
        }
        if given != Given::default() {
            self.givens.insert(entity.id, given);
        }
    }
}
