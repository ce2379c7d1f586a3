//! What happened in a tick, for notices and sounds.

use bartizan_rules::{CheatId, KindId, ResourceId, TechId};

use crate::{Attitude, Countdown, EntityId, PlayerId, Refusal, Triumph, Vec2};

/// Something worth telling a player. Events are no part of the state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields say what they are")]
pub enum Event {
    /// A queue has made a unit, or builders have finished a site.
    #[non_exhaustive]
    Made { owner: PlayerId, entity: EntityId, kind: KindId },
    /// Work has begun on something that every player is told of.
    #[non_exhaustive]
    Announced { owner: PlayerId, entity: EntityId, at: Vec2 },
    /// A worker has left what it was to build or mend.
    #[non_exhaustive]
    GaveUp { owner: PlayerId, at: Vec2, why: Refusal },
    /// A carrier has picked up an item.
    #[non_exhaustive]
    PickedUp { owner: PlayerId, entity: EntityId, item: EntityId },
    /// A gate has been locked or unlocked.
    #[non_exhaustive]
    Locked { owner: PlayerId, entity: EntityId, locked: bool },
    /// One player has changed how it regards another.
    #[non_exhaustive]
    Regarded { by: PlayerId, player: PlayerId, attitude: Attitude },
    /// One player has sent resources to another.
    #[non_exhaustive]
    Tribute { from: PlayerId, to: PlayerId, resource: ResourceId, amount: u32 },
    /// An animal has gone over to `owner`.
    #[non_exhaustive]
    Herded { owner: PlayerId, from: PlayerId, entity: EntityId },
    /// A source that a player built has been used up.
    #[non_exhaustive]
    Exhausted { owner: PlayerId, kind: KindId, at: Vec2 },
    /// A queue has completed a tech.
    #[non_exhaustive]
    Researched { owner: PlayerId, tech: TechId, at: Vec2 },
    /// A queue has begun to wait for population room.
    #[non_exhaustive]
    NoRoom { owner: PlayerId },
    /// A blow has landed on something of `owner`'s.
    #[non_exhaustive]
    Struck { owner: PlayerId, entity: EntityId, at: Vec2, by: PlayerId, attacker: KindId },
    /// Something of `owner`'s has been killed or deleted.
    #[non_exhaustive]
    Died { owner: PlayerId, entity: EntityId, at: Vec2 },
    /// Something of `by`'s has begun to win over something of `owner`'s.
    #[non_exhaustive]
    Tempted { owner: PlayerId, entity: EntityId, at: Vec2, by: PlayerId },
    /// Something of `from`'s has been won over by `owner`.
    #[non_exhaustive]
    Captured { owner: PlayerId, from: PlayerId, entity: EntityId, at: Vec2 },
    /// `by` has been shown things of `owner`'s that it could not otherwise see.
    #[non_exhaustive]
    Spied { owner: PlayerId, by: PlayerId },
    /// A bell has called its people in, or has sent them back.
    #[non_exhaustive]
    Rung { owner: PlayerId, entity: EntityId, calling: bool },
    /// A chain of reactions has outgrown its limit, at one of a `kind`. The rules are at fault.
    #[non_exhaustive]
    ChainCut { owner: PlayerId, kind: KindId, at: Vec2 },
    /// A player is out of the match.
    #[non_exhaustive]
    Defeated { player: PlayerId },
    /// A player has given up. It is `Defeated` too.
    #[non_exhaustive]
    Resigned { player: PlayerId },
    /// A player has used a cheat.
    #[non_exhaustive]
    Cheated { player: PlayerId, cheat: CheatId },
    /// A countdown to victory has begun.
    CountdownBegun(Countdown),
    /// One has been stopped short.
    CountdownBroken(Countdown),
    /// The match is over.
    Concluded(Triumph),
}
