//! The choices of map and rules that any command which starts matches takes.

use bartizan_runtime::Skirmish;
use serde::{Deserialize, Serialize};

/// A tournament's journal stores these.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize, clap::Args)]
pub(crate) struct Terms {
    /// The map to play on
    #[arg(long, value_name = "NAME")]
    map: Option<String>,
    /// The map's side
    #[arg(long, value_name = "TILES")]
    size: Option<u32>,
    /// The way to play, such as regicide
    #[arg(long, value_name = "NAME")]
    mode: Option<String>,
    /// How a match is won besides by conquest
    #[arg(long, value_name = "NAME")]
    victory: Option<String>,
    /// The seconds of a victory by time, or the points of one by score
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    goal: Option<u32>,
    /// What players start with
    #[arg(long, value_name = "NAME")]
    wealth: Option<String>,
    /// The age to start in
    #[arg(long, value_name = "NAME")]
    age: Option<String>,
    /// The most room that a player can have
    #[arg(long, value_name = "N")]
    population: Option<u32>,
}

impl Terms {
    /// The usual match, on these terms.
    pub(crate) fn skirmish(&self) -> Skirmish {
        let Self { map, size, mode, victory, goal, wealth, age, population } = self.clone();
        let mut skirmish = Skirmish::default();
        (skirmish.map, skirmish.size, skirmish.mode) = (map, size, mode);
        (skirmish.victory, skirmish.goal, skirmish.wealth) = (victory, goal, wealth);
        (skirmish.age, skirmish.population_limit) = (age, population);
        skirmish
    }
}
