//! Cheats, which are commands like any other.

use bartizan_rules::CheatId;
use bartizan_rules::api::Privilege;
use serde::{Deserialize, Serialize};

use super::victory::Triumph;
use crate::player::Seats;
use crate::state::{Access, State, Step};
use crate::{Entity, Event, Fixed, PlayerId};

/// What cheats have turned on for one player.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Privileges {
    pub(crate) whole_map: bool,
    pub(crate) no_fog: bool,
    wild_command: bool,
}

impl<A: Access> State<'_, A> {
    /// Whether an entity takes a player's orders.
    #[doc(hidden)]
    pub fn obeys(&self, seat: PlayerId, entity: &Entity<'_>) -> bool {
        let is_animal = || entity.owner == PlayerId::NATURE && entity.kind.movement.is_some();
        let commands_wild = || self.player(seat).is_some_and(|it| it.privileges.wild_command);
        entity.alive && (entity.owner == seat || is_animal() && commands_wild())
    }
}

impl Step<'_> {
    pub(crate) fn cheat(&mut self, seat: PlayerId, id: CheatId) -> Option<()> {
        let cheat = self.rules.cheats.get(id)?;
        self.caches.events.push(Event::Cheated { player: seat, cheat: id });
        self.globals.players[seat.index()].receive(&cheat.grant, Fixed::ONE);
        cheat.spawn.and_then(|kind| self.place_at_home(seat, kind));
        for privilege in &cheat.toggles {
            let globals = &mut *self.globals;
            let own = &mut globals.players[seat.index()].privileges;
            *match privilege {
                Privilege::WholeMap => &mut own.whole_map,
                Privilege::NoFog => &mut own.no_fog,
                Privilege::WildCommand => &mut own.wild_command,
                Privilege::NoWaiting => &mut globals.no_waiting,
            } ^= true;
            self.refresh_all_memory();
        }
        for other in self.seats() {
            let named = cheat.destroys_seat == Some(other.0);
            if named || cheat.destroys.contains(&self.standing(seat, other)) {
                self.lay_waste(other);
            }
        }
        cheat.wins.then(|| self.conclude(Seats::of(seat), Triumph::Cheat))
    }
}
