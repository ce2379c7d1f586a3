//! What entities are made of, bar what one family of abilities keeps to itself. Each type is
//! listed once more, in `state.rs`, which is all it takes for it to be stored, saved and hashed.

use std::collections::VecDeque;

use bartizan_rules::api::Amounts;
use bartizan_rules::api::{Condition, Selector};
use bartizan_rules::{ActiveId, FormationId, KindId, ResourceId, Roster, StanceId, TechId};
use serde::{Deserialize, Serialize};

use crate::systems::construction::Line;
use crate::systems::conversion::Sermon;
use crate::systems::effects::Spell;
use crate::systems::movement::MarchId;
use crate::{EntityId, Fixed, PlayerId, Vec2};

/// Game time in milliseconds.
pub(crate) type Millis = u64;

/// A span of seconds in whole milliseconds.
pub(crate) fn millis(seconds: Fixed) -> Millis {
    ((i128::from(seconds.to_bits().max(0)) * 1000 + (1 << 31)) >> 32) as Millis
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Identity {
    pub(crate) kind: KindId,
    pub(crate) owner: PlayerId,
    pub(crate) alive: bool,
    pub(crate) at: Vec2,
}

/// What an entity is seen to be doing.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Pose {
    /// The way it faces, with length one.
    pub facing: Vec2,
    /// The ability in use.
    pub doing: Doing,
    /// The game time, in milliseconds, at which that began. Each blow begins anew.
    pub since: u64,
    /// The game time at which it last used an ability other than the common ones.
    pub used: u64,
    /// The last ability used other than the common ones, and the form that it was of.
    pub(crate) last_used: Option<(KindId, Doing)>,
}

/// The ability that an entity is using. A number is a place in its kind's list of such.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Doing {
    /// None.
    Nothing,
    /// `Move`.
    Moving,
    /// One of its `attacks`.
    Attacking(usize),
    /// One of its `gathers`.
    Gathering(usize),
    /// `Build`.
    Building,
    /// `Repair`.
    Repairing,
    /// `Heal`.
    Healing,
    /// `Convert`.
    Converting,
    /// One of its `casts`.
    Casting(usize),
    /// `Transform`.
    Transforming,
    /// `Trade`, `Carry` or `Container`, each for the moment of taking something on.
    Trading,
    /// See [`Doing::Trading`].
    Carrying,
    /// See [`Doing::Trading`].
    Holding,
    /// `Decay`.
    Decaying,
}

/// Hit points, with the maximum that they were counted against. Keeping both lets an entity
/// keep its share through any change of kind without being visited.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Vitality {
    pub(crate) points: Fixed,
    pub(crate) of: i32,
}

impl Vitality {
    pub(crate) fn out_of(self, max: i32) -> Fixed {
        if max == self.of.max(1) {
            return self.points;
        }
        let bits = i128::from(self.points.to_bits()) * i128::from(max) / i128::from(self.of.max(1));
        Fixed::from_bits(bits as i64)
    }
}

/// What is left to harvest.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Stock(pub(crate) Fixed);

/// Marks what time alone changes: it rots or decays.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Fading {
    /// When that began.
    pub(crate) since: Millis,
    /// Until when it can be left alone, as of when it was last refitted.
    pub(crate) due: Millis,
}

/// What a worker carries.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Load {
    /// Of what.
    pub resource: ResourceId,
    /// How much.
    pub amount: Fixed,
    /// The form in which it was taken up, and with which of that form's `gathers`.
    pub(crate) job: KindId,
    pub(crate) skill: Option<usize>,
}

/// How far an entity sees, in whole tiles, as of when it was last refitted.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Eyesight(pub(crate) i32);

/// Marks what takes loads, so that a worker need not look at every entity for one.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct DropSite;

/// What an entity has been told to do, the current task first. An idle one has none.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Orders(pub(crate) VecDeque<Task>);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Task {
    Move(Trip),
    /// A trip that is put last again once it has been made.
    Patrol(Trip),
    Attack(Quarry),
    Bombard(Vec2),
    Guard(EntityId),
    Heal(EntityId),
    Convert(Sermon),
    Cast(Spell),
    /// With the seconds of work that have been done.
    Transform(Fixed),
    Gather(Harvest),
    Deliver(EntityId),
    Trade(Route),
    /// Go inside something, or leave an item there.
    Enter(EntityId),
    /// Pick up an item.
    Fetch(EntityId),
    Follow(EntityId),
    Build(Work),
    /// `done` is the work towards the next whole hit point.
    Repair {
        target: EntityId,
        done: Fixed,
    },
    Immediate(Immediate),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Quarry {
    pub(crate) target: EntityId,
    /// Where the fighter stood, if it chose the target itself.
    pub(crate) post: Option<Vec2>,
    /// Where the target was when its side last knew.
    pub(crate) last_known: Option<Vec2>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Work {
    pub(crate) site: EntityId,
    /// Where the site is, or was, and what line it is part of.
    pub(crate) at: Vec2,
    pub(crate) line: Option<Line>,
    /// The way across that line to the side that the builder keeps to.
    pub(crate) side: Option<Vec2>,
    /// How long the builder has waited for others to get off it.
    pub(crate) waited: Millis,
}

/// An order that takes no time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Immediate {
    Stop,
    Stance(StanceId),
    Formation(FormationId),
    Lock(bool),
    Unload,
    Ring,
    Cast(ActiveId),
    Delete,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Trip {
    pub(crate) to: Vec2,
    /// Whether to fight whatever is met.
    pub(crate) fights: bool,
    /// Those who were sent along.
    pub(crate) march: Option<MarchId>,
}

impl Task {
    pub(crate) fn repair(target: EntityId) -> Self {
        Self::Repair { target, done: Fixed::ZERO }
    }

    pub(crate) fn trip(self) -> Option<Trip> {
        match self {
            Self::Move(trip) | Self::Patrol(trip) => Some(trip),
            _ => None,
        }
    }

    /// To go somewhere alone, and fight nobody.
    pub(crate) fn walk(to: Vec2) -> Self {
        Self::Move(Trip { to, fights: false, march: None })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Harvest {
    pub(crate) source: EntityId,
    /// Where the source is, or was.
    pub(crate) at: Vec2,
    /// The form that can take from it, and which of that form's `gathers` does.
    pub(crate) form: KindId,
    pub(crate) skill: usize,
    /// Whether the source has been found to have a place for the worker.
    pub(crate) admitted: bool,
    /// How long the worker has been felling it.
    pub(crate) felling: Millis,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Route {
    pub(crate) partner: EntityId,
    pub(crate) home: EntityId,
}

/// The formation that a soldier has been given, in place of the one that it starts with.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Drill(pub(crate) FormationId);

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Fighter {
    pub(crate) stance: StanceId,
    pub(crate) ready: Millis,
}

/// A blow from its start until it lands or its missile leaves.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Swing {
    pub(crate) blow: Blow,
    pub(crate) lands: Millis,
    /// Where it is aimed, should its target be gone.
    pub(crate) at: Vec2,
}

/// It names its weapon and not its damage, which is worked out on impact.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Blow {
    /// `None` if it is aimed at the ground.
    pub(crate) target: Option<EntityId>,
    pub(crate) attacker: EntityId,
    pub(crate) owner: PlayerId,
    pub(crate) kind: KindId,
    pub(crate) weapon: usize,
}

/// A missile in the air.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Flight {
    /// Where it was shot from.
    pub from: Vec2,
    /// Where it will land.
    pub to: Vec2,
    pub(crate) blow: Blow,
    /// Whether it does its own damage, and not its weapon's.
    pub(crate) extra: bool,
}

/// What a maker is working on, and what waits. An idle one has none.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Queue {
    /// The items, the one under way first.
    pub items: VecDeque<Queued>,
    /// Seconds of work done on the first.
    pub worked: Fixed,
    /// Whether the first is waiting for population room.
    pub stalled: bool,
    /// The places that the first holds, once it has them.
    pub(crate) reserved: Option<u32>,
}

/// An item in a queue.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Queued {
    /// What it will be.
    pub product: Product,
    pub(crate) paid: Amounts,
}

/// Something that a player pays for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Product {
    /// A unit or a building.
    Kind(KindId),
    /// A tech.
    Tech(TechId),
}

/// Where a maker sends what it makes.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Rally {
    /// The point.
    pub at: Vec2,
    /// What was there, to be worked on or attacked.
    pub target: Option<EntityId>,
}

impl Product {
    /// Who makes it, and what it requires.
    #[doc(hidden)]
    pub fn needs(self, roster: &Roster) -> Option<(&Selector, &[Condition])> {
        match self {
            Self::Kind(id) => roster.kind(id)?.creatable().map(|it| (&it.at, &it.requires[..])),
            Self::Tech(id) => roster.tech(id).map(|it| (&it.at, &it.requires[..])),
        }
    }
}
