//! What happened in a tick, for notices and sounds.

use bartizan_rules::{CheatId, KindId, ResourceId, TechId};

use crate::{Attitude, Countdown, EntityId, PlayerId, Refusal, Triumph, Vec2};

/// Something worth telling a player. Events are no part of the state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields say what they are")]
pub enum Event {
    /// A queue has made a unit, or builders have finished a site.
    Made { owner: PlayerId, entity: EntityId, kind: KindId },
    /// Work has begun on something that every player is told of.
    Announced { owner: PlayerId, entity: EntityId, at: Vec2 },
    /// A worker has left what it was to build or mend.
    GaveUp { owner: PlayerId, at: Vec2, why: Refusal },
    /// Something of `owner`'s has been mended whole.
    Repaired { owner: PlayerId, entity: EntityId },
    /// A gate has been locked or unlocked.
    Locked { owner: PlayerId, entity: EntityId, locked: bool },
    /// One player has changed how it regards another.
    Regarded { by: PlayerId, player: PlayerId, attitude: Attitude },
    /// One player has sent resources to another.
    Tribute { from: PlayerId, to: PlayerId, resource: ResourceId, amount: u32 },
    /// An animal has gone over to `owner`.
    Herded { owner: PlayerId, from: PlayerId, entity: EntityId },
    /// A source that a player built has been used up.
    Exhausted { owner: PlayerId, kind: KindId, at: Vec2 },
    /// A queue has completed a tech.
    Researched { owner: PlayerId, tech: TechId, at: Vec2 },
    /// A queue has begun to wait for population room.
    NoRoom { owner: PlayerId },
    /// A blow has landed on something of `owner`'s.
    Struck { owner: PlayerId, entity: EntityId, at: Vec2, by: PlayerId },
    /// Something of `owner`'s has been killed or deleted.
    Died { owner: PlayerId, entity: EntityId, at: Vec2 },
    /// Something of `from`'s has been won over by `owner`.
    Captured { owner: PlayerId, from: PlayerId, entity: EntityId, at: Vec2 },
    /// A bell has called its people in, or has sent them back.
    Rung { owner: PlayerId, entity: EntityId, calling: bool },
    /// A chain of reactions has outgrown its limit, at one of a `kind`. The rules are at fault.
    ChainCut { owner: PlayerId, kind: KindId, at: Vec2 },
    /// A player is out of the match.
    Defeated { player: PlayerId },
    /// A player has given up. It is `Defeated` too.
    Resigned { player: PlayerId },
    /// A player has used a cheat.
    Cheated { player: PlayerId, cheat: CheatId },
    /// A countdown to victory has begun.
    CountdownBegun(Countdown),
    /// One has been stopped short.
    CountdownBroken(Countdown),
    /// The match is over.
    Concluded(Triumph),
}
