//! Bartizan's rule API, packs, typed rules, upgrades and lints.
