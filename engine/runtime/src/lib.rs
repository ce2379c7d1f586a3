//! A Bartizan match in progress: clock, reload, saves and rule tests.
