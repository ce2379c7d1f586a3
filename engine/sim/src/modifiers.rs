//! Figures as modifiers leave them. Nothing is stored: they are worked out when they are used.

use bartizan_rules::api::{AnyModifier, DiplomaticStance, Figure, Modifier, ScopedModifier};
use serde::{Deserialize, Serialize};

use crate::state::{Access, State};
use crate::{Entity, Fixed, PlayerId, fixed};

/// No modified figure is larger, so that what is done with it cannot overflow.
const LARGEST: Fixed = fixed!("10000000");

/// Marks what has a scoped modifier.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Aura;

impl<'a, A: Access> State<'a, A> {
    /// One of an entity's figures, in a dealing with `other` if there is one.
    #[inline]
    pub(crate) fn modified(
        &self,
        entity: &Entity<'a>,
        figure: Figure,
        base: Fixed,
        other: Option<&Entity<'a>>,
    ) -> Fixed {
        if entity.kind.modifiers.is_empty() && self.auras.is_empty() {
            return base;
        }
        let holds = |modifier: &Modifier, owner: PlayerId| {
            let hurt = |(points, max): (Fixed, i32)| points <= modifier.health * i64::from(max);
            let health = self.hit_points(entity).zip(entity.kind.health.as_ref().map(|it| it.max));
            modifier.of == figure
                && (modifier.against.is_empty()
                    || other.is_some_and(|it| modifier.against.selects(&it.kind.labels)))
                && health.is_none_or(hurt)
                && self
                    .progress(owner)
                    .is_some_and(|progress| progress.meets_all(&modifier.requires))
        };
        let own = entity.kind.modifiers.iter().filter_map(|any| match any {
            AnyModifier::Modifier(modifier) => holds(modifier, entity.owner).then_some(modifier),
            AnyModifier::ScopedModifier(_) => None,
        });
        let sources = self.auras.iter().filter_map(|(slot, _)| self.in_slot(slot));
        let scoped = sources.flat_map(|source| {
            source.kind.modifiers.iter().filter_map(move |any| match any {
                AnyModifier::ScopedModifier(scoped) if scoped.modifier.of == figure => {
                    let counts = self.reaches(scoped, &source, entity)
                        && holds(&scoped.modifier, source.owner);
                    counts.then_some(&scoped.modifier)
                }
                _ => None,
            })
        });
        self.stack(base, own.chain(scoped).collect())
    }

    fn reaches(&self, scoped: &ScopedModifier, source: &Entity<'a>, entity: &Entity<'a>) -> bool {
        let stance = match entity.owner {
            owner if owner == source.owner => DiplomaticStance::Own,
            owner if self.allied(source.owner, owner) => DiplomaticStance::Allied,
            owner if self.hostile(source.owner, owner) => DiplomaticStance::Hostile,
            _ => DiplomaticStance::Neutral,
        };
        scoped.stances.contains(&stance)
            && scoped.to.admits(&entity.kind.labels)
            && scoped.range.is_none_or(|range| {
                !self.inside.has(source.id) && source.shape().gap(entity.shape()) <= range
            })
    }

    fn stack(&self, base: Fixed, mut modifiers: Vec<&Modifier>) -> Fixed {
        modifiers.sort_by_key(|it| {
            (it.stacking, -(it.factor - Fixed::ONE).abs(), -it.add.abs(), it.factor, it.add)
        });
        let counted = modifiers.chunk_by(|a, b| a.stacking == b.stacking).flat_map(|group| {
            let limit = group[0].stacking.and_then(|id| self.rules.stackings.get(id));
            group.iter().take(limit.map_or(usize::MAX, |limit| limit.most as usize))
        });
        let (sum, factor) = counted.fold((base, Fixed::ONE), |(sum, factor), it| {
            (sum.saturating_add(it.add), factor.saturating_mul(it.factor))
        });
        sum.saturating_mul(factor).clamp(Fixed::ZERO, LARGEST)
    }
}
