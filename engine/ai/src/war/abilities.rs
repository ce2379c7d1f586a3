//! Converting, and the abilities that are used with a button.

use bartizan_rules::api::{Aim, AnyEffect, Cast, DiplomaticStance, Party};
use bartizan_sim::{Action, Entity, Mark, fixed};

use crate::catalogue::Role;
use crate::turn::{SECOND, Turn, heart, is_near, price};

/// Whether a cast is for use on enemies, as against its own side.
fn is_harmful(cast: &Cast) -> bool {
    cast.effects.iter().filter(|it| it.common().on == Party::Target || it.common().radius > 0).any(
        |any| match any {
            AnyEffect::Change(change) => change.amount < 0,
            AnyEffect::Flow(flow) => flow.rate < 0,
            AnyEffect::Capture(_) | AnyEffect::Lure(_) | AnyEffect::Spawn(_) => true,
            AnyEffect::Influence(it) => !it.effect.stances.contains(&DiplomaticStance::Own),
            _ => false,
        },
    )
}

impl<'a> Turn<'_, 'a> {
    pub(super) fn use_abilities(&mut self) {
        let view = self.view;
        let own =
            self.own.iter().filter(|(it, _)| !it.kind.casts.is_empty() && !self.foes.is_empty());
        for user in
            own.map(|(it, _)| *it).filter(|it| view.container(it).is_none()).collect::<Vec<_>>()
        {
            _ = user.kind.casts.iter().find_map(|cast| self.cast(&user, cast));
        }
        let is_carrying = |it: &Entity<'a>| {
            view.occupants(it).next().is_some()
                || view.target(it).is_some_and(|id| self.memory.items.contains_key(&id))
        };
        let helpers: Vec<_> = self.free(Role::Helper).filter(|it| !is_carrying(it)).collect();
        let army = (!helpers.is_empty())
            .then(|| heart(&self.all(Role::Soldier).collect::<Vec<_>>()))
            .flatten();
        for helper in helpers {
            let is_converting = view
                .target(&helper)
                .and_then(|id| view.get(id))
                .is_some_and(|it| it.owner != self.seat);
            if is_converting || self.convert(&helper).is_some() {
                continue;
            }
            let land = &self.memory.land;
            let is_left = |&at: &_| {
                !is_near(helper.at, at, 7) && land.region_near(at) == land.region_near(helper.at)
            };
            if let Some(at) = army.filter(is_left).filter(|_| self.every(4 * SECOND)) {
                self.order([helper.id], Action::Move(at));
            }
        }
    }

    fn convert(&mut self, helper: &Entity<'a>) -> Option<()> {
        let convert = helper.kind.convert.as_ref()?;
        let mut costs = convert.drain.iter();
        costs
            .all(|(&it, cost)| self.view.level(helper, it).is_some_and(|(level, _)| level >= *cost))
            .then_some(())?;
        let near = self
            .foes
            .iter()
            .filter(|it| is_near(it.at, helper.at, convert.range.to_num::<i64>() + 2));
        let fair =
            near.filter(|it| it.area().is_none() && convert.targets.selects(&it.kind.labels));
        let prize = fair.max_by_key(|it| price(it.kind))?.id;
        self.try_order(helper.id, Action::Convert(prize)).then_some(())
    }

    /// Uses an ability that costs nothing from the stockpile, if there is a fight to use it in.
    fn cast(&mut self, user: &Entity<'a>, cast: &'a Cast) -> Option<()> {
        let view = self.view;
        (cast.cost.is_empty() && view.cooldown(user, cast.active.id) == 0).then_some(())?;
        let radius = cast.effects.iter().map(|it| it.common().radius).max()?;
        let weapons = user.kind.attacks.iter().map(|it| it.range);
        let reach = weapons.chain([cast.range, radius]).max()?.to_num::<i64>() + 2;
        let near =
            self.foes.iter().filter(|it| it.area().is_none() && is_near(it.at, user.at, reach));
        let foe = *near
            .filter(|it| cast.targets.admits(&it.kind.labels) || !is_harmful(cast))
            .max_by_key(|it| price(it.kind))?;
        let hurts_own =
            cast.effects.iter().any(|it| it.common().stances.contains(&DiplomaticStance::Own));
        let friends = || self.all(Role::Soldier).filter(|it| is_near(it.at, user.at, reach));
        let mark = match (cast.aim, is_harmful(cast)) {
            (Aim::AtNothing, _) if self.health(user) < fixed!("0.6") && !cast.drain.is_empty() => {
                return None;
            }
            (Aim::AtNothing, _) => Mark::Nothing,
            (_, true)
                if hurts_own
                    && radius > 0
                    && friends().any(|it| is_near(it.at, foe.at, radius.to_num::<i64>() + 1)) =>
            {
                return None;
            }
            (_, true) => Mark::Entity(foe.id),
            (_, false) => Mark::Entity(
                friends().filter(|it| it.id != user.id).min_by_key(|it| self.health(it))?.id,
            ),
        };
        // One that has no cooldown would be paid for over and over.
        (cast.cooldown > 0 || self.every(8 * SECOND)).then_some(())?;
        self.try_order(user.id, Action::Use(cast.active.id, mark)).then_some(())
    }
}
