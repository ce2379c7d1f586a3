//! The `bartizan` command, run as its users run it.

mod support;
