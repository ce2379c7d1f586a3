//! The language, tested through its public interface.

mod additions;
mod conformance;
mod errors;
mod formatting;
mod invariants;
mod limits;
mod manual;
mod mutations;
mod names;
mod patches;
mod support;
mod values;
