//! What happened in a tick, for notices and sounds.

use bartizan_rules::{KindId, TechId};

use crate::{EntityId, PlayerId, Vec2};

/// Something worth telling a player. Events are no part of the state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields say what they are")]
pub enum Event {
    /// A queue has made a unit, or builders have finished a site.
    Made { owner: PlayerId, entity: EntityId, kind: KindId },
    /// A queue has completed a tech.
    Researched { owner: PlayerId, tech: TechId },
    /// A queue has begun to wait for population room.
    NoRoom { owner: PlayerId },
    /// A blow has landed on something of `owner`'s.
    Struck { owner: PlayerId, entity: EntityId, at: Vec2, by: PlayerId },
    /// Something of `owner`'s has been killed or deleted.
    Died { owner: PlayerId, entity: EntityId, at: Vec2 },
    /// A player is out of the match.
    Defeated { player: PlayerId },
}
