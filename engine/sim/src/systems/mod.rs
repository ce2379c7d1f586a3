//! One tick. Each module is one family of abilities.

pub(crate) mod animals;
pub(crate) mod bell;
pub(crate) mod cheats;
pub(crate) mod combat;
pub(crate) mod construction;
pub(crate) mod containers;
pub(crate) mod conversion;
pub(crate) mod effects;
pub(crate) mod exchange;
mod fading;
mod gathering;
pub(crate) mod healing;
pub(crate) mod movement;
mod orders;
mod production;
mod research;
pub(crate) mod routines;
mod transforming;
pub(crate) mod victory;

use specs::Component;

use crate::state::{Column, Step, Writing};
use crate::{Entity, Fixed};

impl<'a> Step<'a> {
    /// The systems, in the one order that they run in.
    pub(crate) fn run_systems(&mut self, lap: &mut dyn FnMut(&'static str)) {
        self.globals.tick += 1;
        self.globals.clock += u64::from(self.rules.game.tick);
        let clock = self.globals.clock;
        self.work_off_backlog();
        self.roam();
        self.by_turns(|step| &step.herded, animals::HERDING_PERIOD, Self::herd);
        self.seek_targets();
        self.by_turns(|step| &step.healers, healing::SCAN_PERIOD, Self::seek_patient);
        lap("targeting");
        self.open_workshop();
        self.follow_orders();
        lap("orders");
        self.for_each(|step| &step.jostled, Self::make_way);
        lap("jostling");
        self.plan_routes();
        self.set_paces();
        lap("routes");
        self.glide();
        lap("gliding");
        self.raise_sites();
        self.for_each(|step| &step.rising, Self::rise_alone);
        self.mend_targets();
        self.for_each(|step| &step.lifted, Self::set_building_down);
        self.for_each(|step| &step.portals, Self::work_portcullis);
        lap("building");
        self.for_each(|step| &step.flights, Self::fly);
        lap("missiles");
        self.for_some(|step| &step.swings, |_, it| it.lands <= clock, Self::swing);
        self.land_blows();
        lap("blows");
        self.for_each(|step| &step.afflictions, Self::suffer);
        self.for_each(|step| &step.regrowing, Self::regrow);
        self.for_each(|step| &step.ticking, Self::keep_time);
        self.work_queues();
        self.for_some(|step| &step.fadings, |_, it| it.due <= clock, Self::fade);
        if clock % 1000 < u64::from(self.rules.game.tick) {
            self.for_each(|step| &step.occupants, Self::nurse);
            self.pay_incomes();
            self.sweep_techs();
            self.take_samples(false);
            self.judge_victory();
        }
        lap("upkeep");
    }

    /// What something that goes at `rate` a second does in one tick.
    pub(crate) fn per_tick(&self, rate: Fixed) -> Fixed {
        Fixed::from_bits(rate.to_bits().saturating_mul(self.rules.game.tick.into()) / 1000)
    }

    /// Runs `system` on each entity that has a component now, in slot order. A system gives up
    /// on an entity by returning `None`.
    fn for_each<T: Component>(
        &mut self,
        column: impl for<'s> Fn(&'s Self) -> &'s Column<'a, T, Writing>,
        system: impl Fn(&mut Self, &Entity<'a>) -> Option<()>,
    ) {
        self.for_some(column, |_, _| true, system);
    }

    /// The same, for each once in `period` ticks, and not for all on the same one.
    fn by_turns<T: Component>(
        &mut self,
        column: impl for<'s> Fn(&'s Self) -> &'s Column<'a, T, Writing>,
        period: u64,
        system: impl Fn(&mut Self, &Entity<'a>) -> Option<()>,
    ) {
        let tick = self.globals.tick;
        self.for_some(column, |slot, _| (tick + u64::from(slot)).is_multiple_of(period), system);
    }

    /// The same, for those whose slot and component say that they are due.
    fn for_some<T: Component>(
        &mut self,
        column: impl for<'s> Fn(&'s Self) -> &'s Column<'a, T, Writing>,
        is_due: impl Fn(u32, &T) -> bool,
        system: impl Fn(&mut Self, &Entity<'a>) -> Option<()>,
    ) {
        let mut turn = std::mem::take(&mut self.caches.turn);
        let due = column(self).iter().filter(|(slot, it)| is_due(*slot, it));
        turn.extend(due.filter_map(|(slot, _)| self.globals.slots.id(slot)));
        for id in turn.drain(..) {
            if let Some(entity) = self.get(id) {
                system(self, &entity);
            }
        }
        self.caches.turn = turn;
    }
}
