//! Maps generated from Bartizan rules.
