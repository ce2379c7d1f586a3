//! Computer players that work from Bartizan rules.
