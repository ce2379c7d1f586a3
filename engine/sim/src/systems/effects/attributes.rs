//! Hit points and gauges. A gauge is worked out when it is read, so a full or filling one costs nothing.

use std::collections::BTreeMap;

use bartizan_rules::AttributeId;
use bartizan_rules::api::{AnyAttribute, Costs, Gauge, Trigger};
use serde::{Deserialize, Serialize};

use super::Source;
use crate::components::{Millis, Vitality, millis};
use crate::state::{Access, State, Step};
use crate::{Entity, Fixed};

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Level {
    amount: Fixed,
    /// It changes at this rate from this time on.
    rate: Fixed,
    from: Millis,
}

/// An entity's gauges.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Levels(BTreeMap<AttributeId, Level>);

/// Marks what has `Regenerate`.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Regrowing;

impl Level {
    fn at(self, clock: Millis, max: Fixed) -> Fixed {
        let gained = i128::from(self.rate.to_bits()) * i128::from(clock.saturating_sub(self.from));
        let bits = i128::from(self.amount.to_bits()) + gained / 1000;
        Fixed::from_bits(bits.clamp(0, max.to_bits().into()) as i64)
    }
}

impl<'a, A: Access> State<'a, A> {
    /// How much an entity has of an attribute, and the most that it can have.
    #[doc(hidden)]
    pub fn level(&self, entity: &Entity<'_>, attribute: AnyAttribute) -> Option<(Fixed, Fixed)> {
        let AnyAttribute::Attribute(id) = attribute else {
            return Some((self.hit_points(entity)?, entity.kind.health.as_ref()?.max.into()));
        };
        let gauge = entity.kind.gauges.iter().rfind(|gauge| gauge.of == id)?;
        let level = self.levels.get(self.present(entity)?)?.0.get(&id)?;
        Some((level.at(self.globals.clock, gauge.max), gauge.max))
    }

    /// The first attribute of `costs` that an entity has too little of.
    pub(crate) fn lacks(&self, entity: &Entity<'_>, costs: &Costs) -> Option<AnyAttribute> {
        let short = costs.iter().find(|&(&attribute, &cost)| {
            let held = self.level(entity, attribute).map_or(Fixed::ZERO, |(held, _)| held);
            held < cost || held == cost && cost > 0 && attribute == AnyAttribute::HitPoints
        });
        short.map(|(attribute, _)| *attribute)
    }
}

impl<'a> Step<'a> {
    /// Starts the gauges that an entity has newly come by, and follows any change of their rates.
    pub(crate) fn refit_gauges(&mut self, entity: &Entity<'a>) {
        let clock = self.globals.clock;
        for gauge in entity.kind.gauges.iter().rev() {
            let mut levels = self.levels.remove(entity.id).unwrap_or_default();
            let new = Level { amount: gauge.max * gauge.start, rate: gauge.regain, from: clock };
            let level = levels.0.entry(gauge.of).or_insert(new);
            let counts = entity.kind.gauges.iter().rfind(|it| it.of == gauge.of) == Some(gauge);
            if counts && level.rate != gauge.regain {
                *level = Level {
                    amount: level.at(clock, gauge.max),
                    from: level.from.max(clock),
                    ..new
                };
            }
            self.levels.insert(entity.id, levels);
        }
    }

    /// Adds to a gauge as much of `amount` as fits, and gives that.
    fn fill(&mut self, entity: &Entity<'a>, gauge: &Gauge, amount: Fixed) -> Option<Fixed> {
        let clock = self.globals.clock;
        let level = self.levels.get_mut(entity.id)?.0.get_mut(&gauge.of)?;
        let before = level.at(clock, gauge.max);
        level.amount = before.saturating_add(amount).clamp(Fixed::ZERO, gauge.max);
        level.from = if amount < 0 { clock + millis(gauge.delay) } else { level.from.max(clock) };
        Some(level.amount - before)
    }

    /// Adds to an attribute or takes from it, on behalf of `source`. Gives the hit points lost.
    pub(super) fn adjust(
        &mut self,
        entity: &Entity<'a>,
        attribute: AnyAttribute,
        amount: Fixed,
        source: Source,
    ) -> Fixed {
        match attribute {
            AnyAttribute::HitPoints if amount < 0 => return self.wound(entity, -amount, source),
            _ => self.shift_level(entity, attribute, amount),
        };
        Fixed::ZERO
    }

    /// The same for what nothing absorbs, and which must not kill.
    pub(crate) fn shift_level(
        &mut self,
        entity: &Entity<'a>,
        attribute: AnyAttribute,
        amount: Fixed,
    ) -> Option<()> {
        if let AnyAttribute::Attribute(id) = attribute {
            let gauge = entity.kind.gauges.iter().rfind(|gauge| gauge.of == id)?;
            return self.fill(entity, gauge, amount).map(drop);
        }
        let of = entity.kind.health.as_ref()?.max;
        let points = self.hit_points(entity)?.saturating_add(amount).min(of.into());
        self.vitalities.insert(entity.id, Vitality { points, of });
        Some(())
    }

    pub(crate) fn pay_costs(&mut self, entity: &Entity<'a>, costs: &Costs) {
        costs.iter().for_each(|(&attribute, &cost)| _ = self.shift_level(entity, attribute, -cost));
    }

    /// Takes harm out of whatever absorbs it and then out of hit points, and kills an entity that has
    /// none left. Gives the hit points lost.
    pub(crate) fn wound(&mut self, entity: &Entity<'a>, mut harm: Fixed, source: Source) -> Fixed {
        for gauge in entity.kind.gauges.iter().filter(|gauge| gauge.absorbs) {
            harm += self.fill(entity, gauge, -harm).unwrap_or_default();
        }
        let Some(points) = self.hit_points(entity) else { return Fixed::ZERO };
        if harm < points {
            self.shift_level(entity, AnyAttribute::HitPoints, -harm);
            self.evict_if_falling(entity);
            return harm;
        }
        self.tally_loss(entity, source.owner, true);
        let killer = self.get(source.id).filter(|killer| killer.id != entity.id);
        killer.inspect(|killer| self.react(killer, Trigger::Kill, Some(entity), points));
        self.kill(entity, killer.as_ref());
        self.kind(source.owner, source.kind).and_then(|it| self.spoil(entity.id, it, source.owner));
        points
    }

    pub(in crate::systems) fn regrow(&mut self, entity: &Entity<'a>) -> Option<()> {
        let gain = self.per_tick(entity.kind.regenerate.as_ref()?.rate);
        self.shift_level(entity, AnyAttribute::HitPoints, gain)
    }
}
