//! What is where: entities by place, and the ground that is open to each sort of walker.

mod index;
mod passage;
mod spots;

pub(crate) use self::index::{Index, Presence, Tier};
pub(crate) use self::passage::{Cover, Gait, LayerId, Passage};
pub(crate) use self::spots::girth;
