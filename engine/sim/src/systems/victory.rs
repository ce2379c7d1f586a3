//! Defeat, and the end of the match.

use crate::state::Step;
use crate::{Event, PlayerId};

impl Step<'_> {
    pub(super) fn judge_victory(&mut self) {
        if !(self.globals.victory && self.globals.winners.is_none()) {
            return;
        }
        let mut fallen = false;
        for player in self.seats() {
            if !self.globals.players[player.index()].defeated && !self.holds_on(player) {
                self.globals.players[player.index()].defeated = true;
                self.caches.events.push(Event::Defeated { player });
                fallen = true;
            }
        }
        let standing = || self.seats().filter(|seat| !self.globals.players[seat.index()].defeated);
        if fallen && standing().all(|a| standing().all(|b| self.allied(a, b))) {
            let winners =
                self.seats().filter(|&seat| standing().any(|other| self.allied(seat, other)));
            self.globals.winners = Some(winners.collect());
        }
    }

    fn holds_on(&self, player: PlayerId) -> bool {
        let vital = &self.rules.game.vital;
        self.census(player).any(|(kind, _)| {
            if vital.is_empty() { kind.health.is_some() } else { vital.selects(&kind.labels) }
        })
    }
}
