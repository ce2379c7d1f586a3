//! Bringing entities into line with their kinds after an upgrade, a fixed number at a time.
//!
//! Speeds, weapons and hit points are read from the kind, and so change at once for all. What an
//! entity stores (its sight, or a new ability's state) follows within a few ticks in a great army.

use bartizan_rules::{Kind, Roster};
use serde::{Deserialize, Serialize};

use crate::PlayerId;
use crate::player::Seats;
use crate::state::Step;

/// How many entities are refitted at a time, and how many slots are looked at for them.
const BATCH: usize = 200;
const SLOTS: u32 = 20_000;

/// The entities of these seats, from this slot on, are still to be refitted.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Backlog {
    seats: Seats,
    next: u32,
}

impl Backlog {
    pub(crate) fn holds(self, owner: PlayerId, slot: u32) -> bool {
        self.seats.has(owner) && slot >= self.next
    }
}

/// Whether two versions of a kind take up the same room. The caches must follow any other change
/// at once, since they are rebuilt from the kinds when a match is loaded.
fn is_shaped_alike(old: &Kind, new: &Kind) -> bool {
    let flies = |kind: &Kind| kind.movement.as_ref().map(|movement| movement.flies);
    let seeks = |kind: &Kind| kind.attacks.iter().any(|attack| attack.seeks);
    std::ptr::eq(old, new)
        || (&old.collision, &old.footprint, &old.remembered)
            == (&new.collision, &new.footprint, &new.remembered)
            && flies(old) == flies(new)
            && seeks(old) == seeks(new)
            && old
                .pieces
                .iter()
                .map(|it| (it.x, it.y, it.solid, it.opens))
                .eq(new.pieces.iter().map(|it| (it.x, it.y, it.solid, it.opens)))
}

impl Step<'_> {
    /// Begins to refit a player's entities, whose kinds were those of `old`.
    pub(crate) fn refit_upgraded(&mut self, seat: PlayerId, old: &Roster) {
        self.end_routines();
        self.caches.housing[seat.index()].take();
        let roster = self.progress(seat).map(|progress| progress.roster());
        let kinds = roster.into_iter().flat_map(Roster::kinds);
        let reshaped =
            kinds.filter(|new| old.kind(new.id).is_some_and(|old| !is_shaped_alike(old, new)));
        let reshaped: Vec<_> = reshaped.map(|kind| kind.id).collect();
        if !reshaped.is_empty() {
            let urgent = self
                .identities
                .iter()
                .filter(|(_, it)| it.owner == seat && reshaped.contains(&it.kind));
            for id in urgent.filter_map(|(slot, _)| self.globals.slots.id(slot)).collect::<Vec<_>>()
            {
                self.refit(id);
            }
        }
        self.globals.backlog =
            Backlog { seats: self.globals.backlog.seats | Seats::of(seat), next: 0 };
        self.work_off_backlog();
    }

    pub(crate) fn work_off_backlog(&mut self) {
        let Backlog { seats, next } = self.globals.backlog;
        if seats == Seats::NONE {
            return;
        }
        let (mut slot, mut done, slots) = (next, 0, self.globals.slots.len() as u32);
        while slot < slots.min(next.saturating_add(SLOTS)) && done < BATCH {
            let owned = self.identities.in_slot(slot).is_some_and(|it| seats.has(it.owner));
            if let Some(id) = self.globals.slots.id(slot).filter(|_| owned) {
                self.refit(id);
                done += 1;
            }
            slot += 1;
        }
        self.globals.backlog =
            if slot < slots { Backlog { seats, next: slot } } else { Backlog::default() };
    }
}
