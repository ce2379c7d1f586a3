//! A simulation with its computer players.

use std::sync::Arc;

use bartizan_ai::Computer;
use bartizan_mapgen::MapError;
use bartizan_rules::{CivId, LookupError, Rules};
use bartizan_sim::{Command, EntityId, Event, Hash, MAX_PLAYERS, PlayerId, Refusal};
use bartizan_sim::{Reveal, Seat, Setup, SetupError, Sim, View};

/// The choices that make a match on a generated map.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Skirmish {
    /// How many seats there are.
    pub players: usize,
    /// The seats that no computer plays.
    pub people: Vec<PlayerId>,
    /// The names of the first seats' civilisations. The rest take theirs in turn.
    pub civs: Vec<String>,
    /// The name of the map, if not the game's usual one.
    pub map: Option<String>,
    /// The map's side in tiles, if not the recipe's.
    pub size: Option<u32>,
    /// Seeds the map, chance and the computer players.
    pub seed: u64,
    /// How much of the map everyone starts with.
    pub reveal: Reveal,
    /// The most room that a player can have, if not the game's usual limit.
    pub population_limit: Option<u32>,
    /// The name of the age to start in, if not the first.
    pub age: Option<String>,
    /// Whether everyone starts with all that they could research.
    pub all_researched: bool,
    /// Whether civilisations withhold no techs.
    pub all_techs: bool,
}

impl Default for Skirmish {
    fn default() -> Self {
        Self {
            players: 2,
            people: Vec::new(),
            civs: Vec::new(),
            map: None,
            size: None,
            seed: 1,
            reveal: Reveal::Nothing,
            population_limit: None,
            age: None,
            all_researched: false,
            all_techs: false,
        }
    }
}

/// Why a skirmish cannot begin.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SkirmishError {
    /// A civilisation or a map was not found.
    #[error(transparent)]
    Name(#[from] LookupError),
    /// The map could not be laid out.
    #[error(transparent)]
    Map(#[from] MapError),
    /// The match is out of bounds.
    #[error(transparent)]
    Setup(#[from] SetupError),
    /// The rules have no figures to play by.
    #[error("the pack `{0}` is only an interface, for `check`; convert the game itself to play")]
    Interface(String),
    /// The population limit is not one that the game allows.
    #[error("this game's population limit may be from {lowest} to {highest}, not {wanted}")]
    PopulationLimit {
        /// What was asked for.
        wanted: u32,
        /// The least that the rules allow.
        lowest: u32,
        /// The most.
        highest: u32,
    },
    /// The tech to start with is not an age.
    #[error("`{0}` is not one of the game's `ages`")]
    NoAge(String),
    /// There are more civilisations than seats.
    #[error("{civs} civilisations were named for {players} players")]
    TooManyCivs {
        /// How many were named.
        civs: usize,
        /// How many seats there are.
        players: usize,
    },
}

/// A match in progress.
pub struct Session {
    pub(crate) sim: Sim,
    pub(crate) computers: Vec<Computer>,
    events: Vec<Event>,
}

/// A match that is already set up, with no computer players.
impl From<Sim> for Session {
    fn from(sim: Sim) -> Self {
        Self::new(sim, Vec::new())
    }
}

impl Session {
    /// Begins a match on a generated map.
    pub fn skirmish(rules: Arc<Rules>, skirmish: &Skirmish) -> Result<Self, SkirmishError> {
        let &Skirmish { players, size, seed, .. } = skirmish;
        if let Some(pack) = rules.interface() {
            return Err(SkirmishError::Interface(pack.name().to_owned()));
        } else if !(1..=MAX_PLAYERS).contains(&players) {
            return Err(SetupError::Seats(players).into());
        } else if skirmish.civs.len() > players {
            return Err(SkirmishError::TooManyCivs { civs: skirmish.civs.len(), players });
        }
        let (lowest, highest) = (rules.game.lowest_limit, rules.game.highest_limit);
        if let Some(wanted) =
            skirmish.population_limit.filter(|it| !(lowest..=highest).contains(it))
        {
            return Err(SkirmishError::PopulationLimit { wanted, lowest, highest });
        }
        let named =
            skirmish.civs.iter().map(|name| rules.find(name)).collect::<Result<Vec<CivId>, _>>()?;
        let ages = match &skirmish.age {
            Some(name) => {
                let age = rules.find(name)?;
                let place = rules.game.ages.iter().position(|&known| known == age);
                &rules.game.ages[..=place.ok_or_else(|| SkirmishError::NoAge(name.clone()))?]
            }
            None if skirmish.all_researched => &rules.game.ages[..],
            None => &[],
        };
        let all: Vec<CivId> = rules.civs.iter().map(|(id, _)| id).collect();
        let seats = (0..players).map(|seat| Seat {
            civ: named.get(seat).or(all.get(seat % all.len().max(1))).copied(),
            stock: rules.game.stock.clone(),
            techs: ages.to_vec(),
            all_researched: skirmish.all_researched,
            unrestricted: skirmish.all_techs,
            ..Seat::default()
        });
        let map = skirmish.map.as_ref().map(|name| rules.find(name)).transpose()?;
        let teams: Vec<_> = seats.clone().map(|seat| seat.team).collect();
        let layout = bartizan_mapgen::generate(&rules, map, size, &teams, seed)?;
        let setup = Setup {
            seed,
            ground: layout.ground,
            seats: seats.collect(),
            entities: layout.entities,
            population_limit: skirmish.population_limit,
            victory: true,
            reveal: skirmish.reveal,
        };
        let computers =
            (1..=players as u8).map(PlayerId).filter(|seat| !skirmish.people.contains(seat));
        Ok(Self::new(
            Sim::new(rules, setup)?,
            computers.map(|seat| Computer::new(seat, seed)).collect(),
        ))
    }

    pub(crate) fn new(sim: Sim, computers: Vec<Computer>) -> Self {
        Self { sim, computers, events: Vec::new() }
    }

    /// The rules in force.
    pub fn rules(&self) -> &Arc<Rules> {
        self.sim.rules()
    }

    /// The state, for reading.
    pub fn view(&self) -> View<'_> {
        self.sim.view()
    }

    /// The hash of the state. The computer players' memory is no part of it.
    pub fn hash(&self) -> Hash {
        self.sim.hash()
    }

    /// Carries out a player's command, or refuses it and changes nothing. Gives the sites that it
    /// laid or joined.
    pub fn command(&mut self, seat: PlayerId, command: &Command) -> Result<Vec<EntityId>, Refusal> {
        self.sim.command(seat, command)
    }

    /// Lets the computer players act, plays one tick, and says what happened.
    pub fn tick(&mut self) -> &[Event] {
        let clock = self.sim.view().clock();
        for computer in self.computers.iter_mut().filter(|computer| computer.is_due(clock)) {
            let commands = computer.think(&self.sim.view());
            for command in commands {
                // It sees the outcome when it next thinks, as a person would.
                let _ = self.sim.command(computer.seat(), &command);
            }
        }
        self.events.clear();
        self.sim.tick(&mut self.events);
        &self.events
    }

    /// Swaps the rules between two ticks.
    pub fn reload(&mut self, rules: &Arc<Rules>) {
        self.sim.reload(rules);
    }
}
