//! Packs and lints, on the small game in `tests/game`.

mod lints;
mod packs;
