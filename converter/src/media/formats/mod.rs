//! Readers of the media formats. None knows where its bytes came from.

pub(super) mod blend;
mod bytes;
pub(super) mod drs;
pub(super) mod palette;
pub(super) mod slp;
pub(super) mod strings;
#[cfg(test)]
pub(crate) mod synthetic;
#[cfg(test)]
mod tests;
pub(super) mod wav;

pub(super) use self::bytes::Damage;
