//! What several subcommands have in common.

pub(super) mod armies;
pub(super) mod finale;
pub(super) mod markup;
pub(super) mod packs;
pub(super) mod party;
pub(super) mod reloads;
pub(super) mod skirmish;
pub(super) mod summary;
pub(super) mod terms;
pub(super) mod window;
