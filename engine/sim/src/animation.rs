//! Which animation an entity shows, and which sound it makes. Nothing in play depends on the answer.

use bartizan_rules::Kind;
use bartizan_rules::api::{Ability, CarryAnimationOverride, ObjectName};

use crate::components::millis;
use crate::state::{Access, State};
use crate::{Doing, Entity, Fixed, Random};

/// The animations of one of a kind's abilities, and its second parents.
type Shown<'a> = (&'a [ObjectName], &'a Ability);

impl Doing {
    /// Whether it is one of the common abilities, whose use leaves an override in force.
    pub(crate) fn is_common(self) -> bool {
        matches!(self, Self::Nothing | Self::Moving | Self::Decaying)
    }

    fn shown(self, kind: &Kind) -> Option<Shown<'_>> {
        macro_rules! of {
            ($ability:expr) => {
                $ability.map(|it| (&it.animations[..], &it.traits))
            };
        }
        match self {
            Self::Nothing => of!(kind.idle.as_ref()),
            Self::Moving => of!(kind.movement.as_ref()),
            Self::Decaying => of!(kind.decay.as_ref()),
            Self::Attacking(index) => of!(kind.attacks.get(index)),
            Self::Gathering(index) => of!(kind.gathers.get(index)),
            Self::Building => of!(kind.build.as_ref()),
            Self::Repairing => of!(kind.repair.as_ref()),
            Self::Healing => of!(kind.heal.as_ref()),
            Self::Converting => of!(kind.convert.as_ref()),
            Self::Casting(index) => of!(kind.casts.get(index).map(|it| &it.active)),
            Self::Transforming => of!(kind.transform.as_ref().map(|it| &it.active)),
            Self::Trading => Some((&[], &kind.trade.as_ref()?.traits)),
            Self::Carrying => Some((&[], &kind.carry.as_ref()?.traits)),
            Self::Holding => Some((&[], &kind.container.as_ref()?.traits)),
        }
    }
}

impl<'a, A: Access> State<'a, A> {
    /// The animation that an entity shows now. With none, it stands or lies as it is.
    #[doc(hidden)]
    pub fn animation(&self, entity: &Entity<'a>) -> Option<&'a ObjectName> {
        self.pick(entity, self.animations(entity), 0)
    }

    /// The sound of the ability that an entity is using, or else of the one that it used last.
    #[doc(hidden)]
    pub fn sound(&self, entity: &Entity<'a>) -> Option<&'a ObjectName> {
        let pose = self.pose(entity)?;
        let of = |(kind, doing): (_, Doing)| {
            doing.shown(self.kind(entity.owner, kind)?)?.1.sound.as_ref()
        };
        let brief = pose.last_used.filter(|(_, doing)| {
            matches!(doing, Doing::Trading | Doing::Carrying | Doing::Holding | Doing::Casting(_))
        });
        self.pick(entity, &of((entity.kind.id, pose.doing)).or_else(|| of(brief?))?.sounds, 1)
    }

    /// One of several, by a hash of the use, so that no number is drawn from the match's generator.
    fn pick(
        &self,
        entity: &Entity<'a>,
        choices: &'a [ObjectName],
        salt: u64,
    ) -> Option<&'a ObjectName> {
        if choices.len() < 2 {
            return choices.first();
        }
        let seed = self.pose(entity)?.since << 21 | u64::from(entity.id.index) << 1 | salt;
        choices.get(Random::new(seed, "show").below(choices.len() as u32) as usize)
    }

    fn animations(&self, entity: &Entity<'a>) -> &'a [ObjectName] {
        let Some(pose) = self.pose(entity) else { return &[] };
        let common = pose.last_used.and_then(|(kind, doing)| {
            doing.shown(self.kind(entity.owner, kind)?)?.1.common.as_deref()
        });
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
        let past = |ability: &'a Ability, amount: Fixed, capacity: i32| {
            // A little over, since a threshold of a fifth is held a little short.
            let threshold = |it: &CarryAnimationOverride| {
                (it.carry_threshold + Fixed::DELTA) * i64::from(capacity)
            };
            ability.carrying.as_deref().filter(|it| amount > threshold(it))
        };
        let (kind, held) = (entity.kind, self.occupants(entity).count());
        let load = self.load(entity).and_then(|load| {
            let job = self.kind(entity.owner, load.job)?;
            match load.skill.and_then(|skill| job.gathers.get(skill)) {
                Some(gather) => past(&gather.traits, load.amount, gather.carry),
                None => job.trade.as_ref()?.traits.carrying.as_deref(),
            }
        });
        let item =
            self.occupants(entity).find_map(|it| it.kind.item.as_ref()?.traits.carrying.as_deref());
        let plain = self.kind(entity.owner, kind.forms.plain).filter(|_| held > 0);
        let carried = plain.and_then(|plain| plain.carry.as_ref()?.traits.carrying.as_deref());
        let aboard = || {
            kind.container
                .as_ref()
                .and_then(|it| past(&it.traits, Fixed::saturating_from_num(held), it.capacity))
        };
        item.filter(|_| kind.movement.is_some()).or(carried).or(load).or_else(aboard)
    }
}
