//! What an entity is at one moment.

use std::ops::Deref;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::api::{Fixed, GameEntity};
use crate::{KindId, SubjectId};

/// An entity in one variant and one state, as one player's upgrades have left it.
/// It dereferences to its values and abilities.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Kind {
    /// Its own id.
    pub id: KindId,
    /// Everything that selects it: its types and their ancestors, its entity and its forms.
    pub labels: Vec<SubjectId>,
    /// The other forms that it can take.
    pub forms: Arc<Forms>,
    pub(crate) values: GameEntity,
}

/// The forms of one entity in one variant.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Forms {
    /// The entity with no variant and no state.
    pub entity: KindId,
    /// This variant with no state.
    pub plain: KindId,
    /// Its jobs.
    pub jobs: Vec<KindId>,
    /// The random variants, with their weights, if none has been chosen yet.
    pub variants: Vec<(KindId, u32)>,
    /// The entity's perspective variants.
    pub perspectives: Vec<Perspective>,
    /// The form that each state's name leads to; the first match counts.
    pub(crate) states: Vec<(SubjectId, KindId)>,
}

/// One way that an entity can lie.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Perspective {
    /// The variant with no state.
    pub variant: KindId,
    /// One step along it, in x and y: `(1, 0)`, `(1, 1)`, `(0, 1)` or `(-1, 1)`.
    pub step: (i32, i32),
    /// The facing of its sheet that it shows.
    pub facing: Option<u32>,
}

impl Kind {
    /// The way that it lies, if it is a perspective variant.
    #[doc(hidden)]
    pub fn perspective(&self) -> Option<Perspective> {
        self.forms.perspectives.iter().find(|it| it.variant == self.forms.plain).copied()
    }

    /// The form of another variant of its entity that is in the same state.
    #[doc(hidden)]
    pub fn as_variant(&self, variant: &Self) -> KindId {
        let names = self.forms.states.iter().filter(|(_, form)| *form == self.id);
        names.filter_map(|(name, _)| variant.in_state(*name)).next().unwrap_or(variant.forms.plain)
    }

    /// The same entity and variant in `state`.
    #[inline]
    pub fn in_state(&self, state: SubjectId) -> Option<KindId> {
        self.forms.states.iter().find(|(name, _)| *name == state).map(|(_, kind)| *kind)
    }

    /// The form that it is left in when killed.
    #[inline]
    pub fn dead(&self) -> Option<KindId> {
        self.in_state(self.health.as_ref()?.dead?)
    }

    /// Whether this is the entity itself, with no variant or state.
    #[inline]
    pub fn is_entity(&self) -> bool {
        self.id == self.forms.entity
    }

    /// Whether it is an item that treasuries take and victories count.
    pub fn is_treasure(&self) -> bool {
        self.item.as_ref().is_some_and(|item| item.treasure)
    }

    /// Whether it passes over whatever stands on the ground.
    #[inline]
    pub fn flies(&self) -> bool {
        self.movement.as_ref().is_some_and(|movement| movement.flies)
    }

    /// Whether walkers are kept out of any of its footprint.
    pub fn closes_ground(&self) -> bool {
        self.footprint.as_ref().is_some_and(|footprint| {
            footprint.solid || self.pieces.iter().any(|piece| piece.solid.round() > 0)
        })
    }

    /// The radius of its round body; zero if it has none.
    #[inline]
    pub fn radius(&self) -> Fixed {
        self.collision.as_ref().map_or(Fixed::ZERO, |collision| collision.radius)
    }
}

impl Deref for Kind {
    type Target = GameEntity;

    #[inline]
    fn deref(&self) -> &GameEntity {
        &self.values
    }
}
