//! Fighting: choosing a target, closing on it, the blow or its missiles, and what they do.

mod damage;
mod escorts;
mod fighting;
mod missiles;
mod targeting;
mod weapons;

pub(crate) use self::damage::{Hit, Impact};
pub(crate) use self::escorts::Grudge;
pub(crate) use self::missiles::Pierced;
pub(crate) use self::targeting::harmlessness;
pub(crate) use self::weapons::ground_weapon;
