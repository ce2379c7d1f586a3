//! Bartizan's deterministic simulation.
