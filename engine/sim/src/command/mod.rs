//! Commands: the only way that a player changes a match.
//!
//! A command is first turned into a plan by code that can only read. That is the whole of its
//! validation, so a refusal changes nothing and a preview always agrees with the order.

mod carry_out;
mod making;
mod plan;
mod siting;
mod tasks;

use bartizan_rules::api::AnyAttribute;
use bartizan_rules::{
    ActiveId, CheatId, FormationId, KindId, ResourceId, Rules, StanceId, TechId, TerrainId,
};
use serde::{Deserialize, Serialize};

pub use self::making::Terms;
pub(crate) use self::siting::is_in_the_way;
pub use self::siting::{Plot, site_area};
use crate::{Attitude, EntityId, PlayerId, Product, Vec2};

/// What a player tells some of its entities to do. Those that cannot are passed over.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Command {
    /// Who is to do it, in the order that they were selected.
    pub by: Vec<EntityId>,
    /// What they are to do.
    pub action: Action,
    /// Whether it follows their present orders, rather than replacing them.
    pub queued: bool,
}

impl Command {
    /// A command that replaces present orders.
    pub fn new(by: impl IntoIterator<Item = EntityId>, action: Action) -> Self {
        Self { by: by.into_iter().collect(), action, queued: false }
    }

    /// The same, to follow present orders or not.
    pub fn queued(self, queued: bool) -> Self {
        Self { queued, ..self }
    }
}

/// What a command asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields say what they are")]
pub enum Action {
    /// A right-click: each entity does what suits the target, or else goes or rallies there.
    Smart { at: Vec2, target: Option<EntityId> },
    /// Go to a point, ignoring enemies.
    Move(Vec2),
    /// Go to a point, fighting enemies on the way.
    Advance(Vec2),
    /// Fight something until it is dead.
    Attack(EntityId),
    /// Harvest something, and then more like it.
    Gather(EntityId),
    /// Pay for a site and raise it; or join the same one, if it is already there.
    Build { kind: KindId, at: Vec2 },
    /// Lay a line of sites, as far as the stockpile goes, and raise them.
    Wall { kind: KindId, from: Vec2, to: Vec2 },
    /// Help to raise a site.
    Join(EntityId),
    /// Mend something; or if it is a site, help to raise it.
    Repair(EntityId),
    /// Go back and forth between another player's trading post and one's own.
    Trade(EntityId),
    /// Buy or sell up to so many lots at a market.
    Deal { resource: ResourceId, lots: u32, buying: bool },
    /// Send resources to another player.
    Tribute { to: PlayerId, resource: ResourceId, amount: u32 },
    /// Go inside something.
    Enter(EntityId),
    /// Let out those inside, or put down an item: at once, or as near to a point as it can get.
    Unload(Option<Vec2>),
    /// Go back and forth between here and a point, fighting enemies on the way.
    Patrol(Vec2),
    /// Keep near something, and fight whoever attacks it.
    Guard(EntityId),
    /// Shoot at a point again and again, with a weapon that splashes.
    Bombard(Vec2),
    /// Heal something until it is whole.
    Heal(EntityId),
    /// Win something over.
    Convert(EntityId),
    /// Use an active ability.
    Use(ActiveId, Mark),
    /// Keep near something.
    Follow(EntityId),
    /// Lock gates, or unlock them.
    Lock(bool),
    /// Change how the player regards another. It takes no entities.
    Regard(PlayerId, Attitude),
    /// Agree to win together with allies, or stop agreeing. It takes no entities.
    ShareVictory(bool),
    /// Give up the match. It takes no entities.
    Resign,
    /// Use a cheat. It takes no entities.
    Cheat(CheatId),
    /// Drop all orders.
    Stop,
    /// Take a stance.
    Stance(StanceId),
    /// Take a formation.
    Formation(FormationId),
    /// Queue up to `count` of something, as far as the stockpile goes.
    Make { product: Product, count: u32 },
    /// Take an item, counted from 0, out of a queue and refund it.
    Cancel(usize),
    /// Set where new units go.
    Rally { at: Vec2, target: Option<EntityId> },
    /// Destroy the entities. A site refunds the share of its price not yet built.
    Delete,
}

/// What an active ability is pointed at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Mark {
    /// Nothing.
    Nothing,
    /// An entity, or for an ability that wants a point, where that is.
    Entity(EntityId),
    /// A point.
    Point(Vec2),
}

/// Why a command was not carried out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    /// The seat is empty or defeated.
    #[error("that player is not in the match")]
    NotPlaying,
    /// None of the entities is the player's and alive.
    #[error("nothing of yours is selected")]
    Nobody,
    /// None of them has the ability, or can use it on that.
    #[error("none of them can do that")]
    Unable,
    /// The target does not exist any more.
    #[error("the target is gone")]
    NoTarget,
    /// The product is withheld from the player.
    #[error("that is not available")]
    Unavailable,
    /// The product needs a tech.
    #[error("a tech is needed first")]
    Requires(TechId),
    /// The tech is complete or under way.
    #[error("that has been researched, or is under way")]
    Researched,
    /// The stockpile is too small.
    #[error("not enough resources")]
    TooPoor(ResourceId),
    /// The user has too little of an attribute.
    #[error("it has too little left for that")]
    Lacks(AnyAttribute),
    /// The ability is cooling down.
    #[error("that is not ready yet")]
    NotReady,
    /// The queue or the list of orders has no room.
    #[error("the queue is full")]
    QueueFull,
    /// The site is off the map or on the wrong terrain.
    #[error("that cannot stand on this ground")]
    BadGround,
    /// The site lacks the terrain that must lie beside it.
    #[error("that must stand beside other ground")]
    NotBeside(TerrainId),
    /// The ground is not level enough.
    #[error("the ground is too steep there")]
    Steep,
    /// A site of the player's side that is not yet begun overlaps it.
    #[error("something else is to be built there")]
    Planned,
    /// A unit that will not make way stands on the site.
    #[error("someone is standing there")]
    Occupied,
    /// A worker cannot get to its work.
    #[error("there is no way to get there")]
    NoWay,
    /// Something stands on the site.
    #[error("something is in the way")]
    Obstructed,
    /// The player has seen no tile of the site.
    #[error("that ground is unexplored")]
    Unexplored,
    /// Diplomacy is fixed.
    #[error("the teams are locked")]
    TeamsLocked,
    /// The match allows no cheats.
    #[error("cheats are off in this match")]
    NoCheats,
    /// The match holds [`MAX_ENTITIES`](crate::MAX_ENTITIES).
    #[error("the match can hold nothing more")]
    Crowded,
}

impl Refusal {
    /// The reason, with the names that the rules give.
    pub fn explain(self, rules: &Rules) -> String {
        let named = match self {
            Self::TooPoor(id) => {
                rules.resources.get(id).map(|resource| format!("not enough {}", resource.name))
            }
            Self::Lacks(AnyAttribute::HitPoints) => Some("not enough hit points".to_owned()),
            Self::Lacks(AnyAttribute::Attribute(id)) => {
                rules.attributes.get(id).map(|attribute| format!("not enough {}", attribute.name))
            }
            Self::Requires(id) => {
                rules.roster().tech(id).map(|tech| format!("{} is needed first", tech.name))
            }
            Self::NotBeside(id) => rules
                .terrains
                .get(id)
                .map(|terrain| format!("that must stand beside {}", terrain.name)),
            _ => None,
        };
        named.unwrap_or_else(|| self.to_string())
    }
}
