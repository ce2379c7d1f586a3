//! Figures as modifiers leave them. Nothing is stored: they are worked out when they are used.

use bartizan_rules::api::{AnyModifier, Figure, Modifier, ScopedModifier};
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
        if self.is_unmodified(entity, figure) {
            base
        } else {
            self.stack(base, self.modifiers_of(entity, figure, other))
        }
    }

    /// Whether there is no modifier at all that could act on one of an entity's figures.
    #[inline]
    pub(crate) fn is_unmodified(&self, entity: &Entity<'a>, figure: Figure) -> bool {
        entity.kind.modifiers.is_empty()
            && self.auras.is_empty()
            && !self.afflictions.has(entity.id)
            && self.rules.game.modifiers.iter().all(|modifier| modifier.of != figure)
    }

    fn modifiers_of(
        &self,
        entity: &Entity<'a>,
        figure: Figure,
        other: Option<&Entity<'a>>,
    ) -> Vec<&Modifier> {
        let holds = |modifier: &Modifier, owner: PlayerId| {
            modifier.of == figure
                && (modifier.against.is_empty()
                    || other.is_some_and(|it| modifier.against.selects(&it.kind.labels)))
                && self.all_hold(&modifier.requires, owner, Some(entity), other)
        };
        let own = entity.kind.modifiers.iter().filter_map(|any| match any {
            AnyModifier::Modifier(modifier) => Some(modifier),
            AnyModifier::ScopedModifier(_) => None,
        });
        let own = own.chain(&self.rules.game.modifiers).chain(self.lent_modifiers(entity.id));
        let mut counted: Vec<&Modifier> = own.filter(|it| holds(it, entity.owner)).collect();
        for source in self.auras.iter().filter_map(|(slot, _)| self.in_slot(slot)) {
            counted.extend(source.kind.modifiers.iter().filter_map(|any| match any {
                AnyModifier::ScopedModifier(scoped) if scoped.modifier.of == figure => {
                    let counts = self.reaches(scoped, &source, entity)
                        && holds(&scoped.modifier, source.owner);
                    counts.then_some(&scoped.modifier)
                }
                _ => None,
            }));
        }
        counted
    }

    fn reaches(&self, scoped: &ScopedModifier, source: &Entity<'a>, entity: &Entity<'a>) -> bool {
        scoped.stances.contains(&self.standing(source.owner, entity.owner))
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
