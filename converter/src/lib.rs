//! Turns a Genie engine dat file into a Bartizan pack.
