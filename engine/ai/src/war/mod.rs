//! The army: what it is made of, and where it goes.

mod abilities;
mod campaign;
mod defence;
mod fleet;
mod items;
mod muster;
mod scouting;
mod targets;

use std::collections::BTreeSet;

use bartizan_sim::{Action, Command, EntityId, Product, Vec2};
use serde::{Deserialize, Serialize};

use crate::catalogue::Role;
use crate::turn::{MINUTE, Turn};

/// Soldiers that have been sent out together.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Party {
    members: BTreeSet<EntityId>,
    /// Where it was last sent, and when.
    bound: Option<(Vec2, u64)>,
    /// Whether some of it are waiting for a ferry.
    stranded: bool,
}

impl Turn<'_, '_> {
    pub(crate) fn wage_war(&mut self) {
        self.use_abilities();
        self.scout();
        self.raid();
        self.attack();
        self.sail();
        self.assemble();
        self.resign_if_hopeless();
    }

    /// Spares a stronger enemy the search for its last house.
    fn resign_if_hopeless(&mut self) {
        let (view, seat) = (self.view, self.seat);
        let worker =
            self.worker_kind().and_then(|it| Some((Product::Kind(it.id), &it.creatable()?.cost)));
        let can_recover = worker.is_some_and(|(worker, cost)| {
            let is_paid = view.player(seat).is_some_and(|it| it.lacks(cost).is_none());
            self.is_on_offer(worker) && (is_paid || self.workforce() > 0 || self.queued(worker) > 0)
        });
        let left = self.workforce() + self.all(Role::Soldier).len();
        let peak = view.player(seat).map_or(0, |it| it.tally.most_workers + it.tally.most_soldiers);
        let has_friend = view.seats().any(|other| {
            other != seat
                && view.are_partners(seat, other)
                && view.player(other).is_some_and(|it| !it.defeated)
        });
        let is_counting = view.countdowns().iter().any(|it| it.owner == seat);
        let is_broken = !can_recover && left <= peak as usize / 10 && peak > 10;
        let hopeless = is_broken && !has_friend && !is_counting && view.contest().decisive;
        self.memory.hopeless = hopeless.then(|| self.memory.hopeless.unwrap_or(self.clock));
        if self.memory.hopeless.is_some_and(|since| self.clock > since + MINUTE) {
            self.commands.push(Command::new([], Action::Resign));
        }
    }
}
