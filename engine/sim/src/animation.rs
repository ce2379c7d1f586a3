//! Which animations an entity shows. Nothing in play depends on the answer.

use bartizan_rules::Kind;
use bartizan_rules::api::{CarryAnimationOverride, CommonAnimationOverride, ObjectName};

use crate::components::millis;
use crate::state::{Access, State};
use crate::{Doing, Entity, Fixed};

/// The animations of one of a kind's abilities, and the override that goes with it.
type Shown<'a> = (&'a [ObjectName], Option<&'a CommonAnimationOverride>);

impl Doing {
    /// Whether it is one of the common abilities, whose use leaves an override in force.
    pub(crate) fn is_common(self) -> bool {
        matches!(self, Self::Nothing | Self::Moving | Self::Decaying)
    }

    fn shown(self, kind: &Kind) -> Option<Shown<'_>> {
        match self {
            Self::Nothing => kind.idle.as_ref().map(|it| (&it.animations[..], None)),
            Self::Moving => kind.movement.as_ref().map(|it| (&it.animations[..], None)),
            Self::Decaying => kind.decay.as_ref().map(|it| (&it.animations[..], None)),
            Self::Attacking(index) => {
                kind.attacks.get(index).map(|it| (&it.animations[..], it.common.as_ref()))
            }
            Self::Gathering(index) => {
                kind.gathers.get(index).map(|it| (&it.animations[..], it.common.as_ref()))
            }
            Self::Building => {
                kind.build.as_ref().map(|it| (&it.animations[..], it.common.as_ref()))
            }
            Self::Repairing => {
                kind.repair.as_ref().map(|it| (&it.animations[..], it.common.as_ref()))
            }
            Self::Trading => kind.trade.as_ref().map(|it| (&[][..], it.common.as_ref())),
        }
    }
}

impl<'a, A: Access> State<'a, A> {
    /// The animations of which an entity shows one now. With none, it stands or lies as it is.
    pub fn animations(&self, entity: &Entity<'a>) -> &'a [ObjectName] {
        let Some(pose) = self.pose(entity) else { return &[] };
        let common =
            pose.last_used.and_then(|(kind, doing)| doing.shown(self.kind(entity.owner, kind)?)?.1);
        let (carry, decay) = (self.carry_override(entity), entity.kind.decay.as_ref());
        let fallen = decay
            .filter(|it| self.globals.clock >= pose.since.saturating_add(millis(it.fall_time)));
        // Each in order of precedence.
        let choices = match pose.doing {
            Doing::Moving => [carry.map(|it| &it.carry_moving), common.map(|it| &it.moving), None],
            Doing::Nothing => [carry.map(|it| &it.carry_idling), common.map(|it| &it.idling), None],
            Doing::Decaying => [
                common.filter(|_| fallen.is_some()).map(|it| &it.decaying),
                fallen.map(|it| &it.lying),
                common.map(|it| &it.dying),
            ],
            _ => [None; 3],
        };
        let chosen = choices.into_iter().flatten().find(|it| !it.is_empty()).map(Vec::as_slice);
        chosen.or_else(|| Some(pose.doing.shown(entity.kind)?.0)).unwrap_or_default()
    }

    /// The override of whatever an entity carries enough of.
    fn carry_override(&self, entity: &Entity<'a>) -> Option<&'a CarryAnimationOverride> {
        let past = |carry: &'a Option<CarryAnimationOverride>, amount: Fixed, capacity: i32| {
            // A little over, since a threshold of a fifth is held a little short.
            let threshold = |it: &CarryAnimationOverride| {
                (it.carry_threshold + Fixed::DELTA) * i64::from(capacity)
            };
            carry.as_ref().filter(|it| amount > threshold(it))
        };
        let (kind, held) = (entity.kind, self.occupants(entity).count());
        let load = self.load(entity).and_then(|load| {
            let job = self.kind(entity.owner, load.job)?;
            match job.gathers.iter().find(|gather| gather.resource == load.resource) {
                Some(gather) => past(&gather.carrying, load.amount, gather.carry),
                None => job.trade.as_ref()?.carrying.as_ref(),
            }
        });
        let item = self.occupants(entity).find_map(|it| it.kind.item.as_ref()?.carrying.as_ref());
        let plain = self.kind(entity.owner, kind.forms.plain).filter(|_| held > 0);
        let carried = plain.and_then(|plain| plain.carry.as_ref()?.animation.as_ref());
        let aboard = || {
            kind.container
                .as_ref()
                .and_then(|it| past(&it.carrying, Fixed::saturating_from_num(held), it.capacity))
        };
        item.filter(|_| kind.movement.is_some()).or(carried).or(load).or_else(aboard)
    }
}
