//! The `bartizan` command, run as its users run it.

mod architecture;
mod bench;
mod check;
mod civilisations;
mod convert;
mod data_folder;
mod diff;
mod doc;
mod duel;
mod eval;
mod examples;
mod fmt;
mod keeping;
mod lsp;
mod manual;
mod maps;
mod media;
mod network;
mod new;
mod packs;
mod run;
mod show;
mod support;
mod test_command;
mod tournament;
#[cfg(feature = "gui")]
mod window;
