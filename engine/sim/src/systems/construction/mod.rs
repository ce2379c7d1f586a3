//! Buildings: their sites, the workers who raise and mend them, walls and gates.

mod builders;
mod contributions;
mod gates;
mod lifting;
mod repair;
mod sites;
mod walls;

pub(crate) use self::contributions::{Given, Housing};
pub(crate) use self::gates::Portal;
pub(crate) use self::lifting::Lifted;
pub use self::sites::Site;
pub(crate) use self::sites::{Line, Rising};
