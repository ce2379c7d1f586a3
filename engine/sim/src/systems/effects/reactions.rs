//! Reactions. They wait in line until the tick's systems have run, so none calls another.

use std::collections::VecDeque;

use bartizan_rules::api::{Reaction, Trigger};
use serde::{Deserialize, Serialize};

use super::casting::Timed;
use super::{Occasion, Source};
use crate::state::Step;
use crate::{Entity, Event, Fixed};

/// The most reactions between two ticks, a spawn counting as ten or more. A chain that branches would
/// outgrow any machine long before it reached its depth.
const MOST_AT_ONCE: u32 = 200_000;

/// Marks what has a reaction to a timer.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Ticking;

struct Pending {
    /// Its place among the reactions of the user's kind.
    index: usize,
    occasion: Occasion,
    depth: u32,
}

/// The reactions that are due. There are none between two ticks.
#[derive(Default)]
pub(crate) struct Chain {
    pending: VecDeque<Pending>,
    /// That of the one being played.
    depth: u32,
    spent: u32,
}

impl Chain {
    pub(crate) fn is_over(&self) -> bool {
        self.pending.is_empty()
    }

    pub(super) fn spend(&mut self, work: u32) {
        self.spent = self.spent.saturating_add(work);
    }

    /// Begins to count afresh.
    pub(crate) fn rest(&mut self) {
        (self.depth, self.spent) = (0, 0);
    }
}

impl<'a> Step<'a> {
    /// Sets off an entity's reactions to something that has happened to it.
    #[inline]
    pub(crate) fn react(
        &mut self,
        entity: &Entity<'a>,
        trigger: Trigger,
        other: Option<&Entity<'a>>,
        damage: Fixed,
    ) {
        for (index, reaction) in entity.kind.reactions.iter().enumerate() {
            if reaction.when == trigger && self.is_set_off(entity, (index, reaction), other) {
                let (at, other) = (other.map_or(entity.at, |it| it.at), other.map(|it| it.id));
                let occasion = Occasion { user: Source::from(entity), other, at, damage };
                let chain = &mut self.caches.chain;
                chain.pending.push_back(Pending { index, occasion, depth: chain.depth + 1 });
            }
        }
    }

    fn is_set_off(
        &mut self,
        entity: &Entity<'a>,
        (index, reaction): (usize, &Reaction),
        other: Option<&Entity<'a>>,
    ) -> bool {
        let fits = |other: &Entity<'a>| {
            reaction.against.admits(&other.kind.labels)
                && self.permits(&reaction.traits, entity.owner, other.owner, true)
        };
        let due = self.time_left(entity, Timed::Reaction(index)) == 0
            && other.map_or(reaction.against.is_empty(), fits)
            && self.all_hold(&reaction.requires, entity.owner, Some(entity), other);
        if due && reaction.every > 0 && self.present(entity).is_some() {
            self.cool(entity.id, Timed::Reaction(index), reaction.every);
        }
        due
    }

    /// Starts the timers that an entity has newly come by.
    pub(crate) fn refit_timers(&mut self, entity: &Entity<'a>) {
        let timers =
            entity.kind.reactions.iter().enumerate().filter(|(_, it)| it.when == Trigger::Timer);
        let new = !self.ticking.has(entity.id);
        self.ticking.keep(entity.id, timers.clone().next().map(|_| Ticking));
        for (index, timer) in timers.filter(|_| new) {
            self.cool(entity.id, Timed::Reaction(index), timer.every);
        }
    }

    pub(in crate::systems) fn keep_time(&mut self, entity: &Entity<'a>) -> Option<()> {
        self.react(entity, Trigger::Timer, None, Fixed::ZERO);
        Some(())
    }

    pub(crate) fn play_reactions(&mut self) {
        let mut reported = false;
        while let Some(Pending { index, occasion, depth }) = self.caches.chain.pending.pop_front() {
            let Source { owner, kind, at, .. } = occasion.user;
            self.caches.chain.depth = depth;
            self.caches.chain.spend(1);
            if depth <= self.rules.game.reaction_depth && self.caches.chain.spent <= MOST_AT_ONCE {
                let reaction = self.kind(owner, kind).and_then(|kind| kind.reactions.get(index));
                let effects = reaction.into_iter().flat_map(|reaction| &reaction.effects);
                effects.for_each(|effect| _ = self.apply(effect, occasion));
            } else if !std::mem::replace(&mut reported, true) {
                self.globals.players[owner.index()].tally.cut_chains += 1;
                self.caches.events.push(Event::ChainCut { owner, kind: kind.thawed(), at });
            }
        }
    }
}
