//! Continuous effects. Each keeps the values that it was applied with.

use bartizan_rules::api::{AnyAttribute, Flow, Influence, Modifier, ObjectName};
use serde::{Deserialize, Serialize};

use super::Source;
use crate::components::{Millis, millis};
use crate::state::{Access, State, Step};
use crate::{Entity, EntityId, Fixed};

#[derive(Clone, Serialize, Deserialize)]
struct Affliction {
    /// The effect, which tells what it stacks with.
    name: ObjectName,
    source: Source,
    left: Millis,
    flow: Option<(AnyAttribute, Fixed)>,
    modifiers: Vec<Modifier>,
}

/// The continuous effects that an entity is under, the oldest first.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Afflictions(Vec<Affliction>);

impl<A: Access> State<'_, A> {
    pub(crate) fn lent_modifiers(&self, id: EntityId) -> impl Iterator<Item = &Modifier> {
        self.afflictions.get(id).into_iter().flat_map(|all| &all.0).flat_map(|it| &it.modifiers)
    }
}

impl<'a> Step<'a> {
    pub(super) fn start_flow(
        &mut self,
        entity: &Entity<'a>,
        flow: &Flow,
        rate: Fixed,
        source: Source,
    ) {
        let (name, modifiers) = (flow.effect.name.clone(), Vec::new());
        let (left, stacks, flow) =
            (millis(flow.duration), flow.stacks, Some((flow.attribute, rate)));
        self.afflict(entity.id, Affliction { name, source, left, flow, modifiers }, stacks);
    }

    pub(super) fn start_influence(
        &mut self,
        entity: &Entity<'a>,
        influence: &Influence,
        factor: Fixed,
        source: Source,
    ) {
        let (name, modifiers) = (influence.effect.name.clone(), influence.modifiers.clone());
        let left = millis(influence.duration.saturating_mul(factor));
        self.afflict(
            entity.id,
            Affliction { name, source, left, flow: None, modifiers },
            influence.stacks,
        );
    }

    fn afflict(&mut self, id: EntityId, mut new: Affliction, stacks: u32) {
        if new.left == 0 {
            new.left = self.rules.game.tick.into();
        }
        let mut all = self.afflictions.remove(id).unwrap_or_default();
        let alike = all.0.iter().enumerate().rev().filter(|(_, it)| it.name == new.name);
        if let Some(oldest) = alike.map(|(index, _)| index).nth(stacks as usize - 1) {
            all.0.remove(oldest);
        }
        all.0.push(new);
        self.afflictions.insert(id, all);
    }

    /// Plays one tick of each effect. One that has run out is dropped a tick later, so that its
    /// modifiers count for the whole of its time.
    pub(in crate::systems) fn suffer(&mut self, entity: &Entity<'a>) -> Option<()> {
        let (tick, all) = (u64::from(self.rules.game.tick), self.afflictions.get_mut(entity.id)?);
        all.0.retain(|affliction| affliction.left > 0);
        if all.0.is_empty() {
            return self.afflictions.remove(entity.id).map(drop);
        }
        for index in 0.. {
            let entity = self.get(entity.id).filter(|entity| entity.alive)?;
            let affliction = self.afflictions.get_mut(entity.id)?.0.get_mut(index)?;
            let (time, source) = (affliction.left.min(tick), affliction.source);
            affliction.left -= time;
            if let Some((attribute, rate)) = affliction.flow {
                self.adjust(
                    &entity,
                    attribute,
                    rate.saturating_mul_int(time as i64) / 1000,
                    source,
                );
            }
        }
        None
    }
}
