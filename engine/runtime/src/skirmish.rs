//! The choices of a lobby, and the match that they make.

use std::sync::Arc;

use bartizan_ai::Computer;
use bartizan_mapgen::MapError;
use bartizan_rules::api::Amounts;
use bartizan_rules::{CivId, DifficultyId, Id, LookupError, Names, Rules, TechId};
use bartizan_sim::{Contest, MAX_PLAYERS, PlayerId, Reveal, Seat, Setup, SetupError, Sim};

use crate::Session;

/// The choices that make a match. Rules are named as on the command line, and where a choice is
/// `None` the game's usual one is taken.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Skirmish {
    /// Who plays, from seat 1.
    pub seats: Vec<Entrant>,
    /// The map.
    pub map: Option<String>,
    /// The map's side in tiles.
    pub size: Option<u32>,
    /// Seeds the map, chance and the computer players.
    pub seed: u64,
    /// The way to play.
    pub mode: Option<String>,
    /// How it is won besides by conquest.
    pub victory: Option<String>,
    /// In place of that victory's time in seconds, or else of its score.
    pub goal: Option<u32>,
    /// What players start with.
    pub wealth: Option<String>,
    /// How much of the map everyone starts with.
    pub reveal: Reveal,
    /// The most room that a player can have.
    pub population_limit: Option<u32>,
    /// The age to start in.
    pub age: Option<String>,
    /// Whether everyone starts with all that they could research.
    pub all_researched: bool,
    /// Whether civilisations withhold no techs.
    pub all_techs: bool,
    /// Whether diplomacy is fixed.
    pub locked_teams: bool,
    /// Whether cheats are obeyed.
    pub cheats: bool,
}

/// Who takes a seat. By default, a computer player with no team.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entrant {
    /// Whether a person plays it.
    pub person: bool,
    /// Its civilisation. Those that name none take theirs in turn.
    pub civ: Option<String>,
    /// Players on one team start as allies.
    pub team: Option<u32>,
    /// How well the computer plays it.
    pub difficulty: Option<String>,
}

impl Default for Skirmish {
    fn default() -> Self {
        Self {
            seats: vec![Entrant::default(); 2],
            map: None,
            size: None,
            seed: 1,
            mode: None,
            victory: None,
            goal: None,
            wealth: None,
            reveal: Reveal::Nothing,
            population_limit: None,
            age: None,
            all_researched: false,
            all_techs: false,
            locked_teams: false,
            cheats: false,
        }
    }
}

/// Why a skirmish cannot begin.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SkirmishError {
    /// Something that was named was not found.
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
    /// A goal was set for a victory that has none.
    #[error("a goal needs a victory by time or by score")]
    NoGoal,
}

fn find<I: Id>(rules: &Rules, name: &Option<String>) -> Result<Option<I>, LookupError> {
    name.as_ref().map(|name| rules.find(name)).transpose()
}

impl Skirmish {
    fn contest(&self, rules: &Rules) -> Result<Contest, SkirmishError> {
        let mut contest = Contest::default();
        contest.mode = find(rules, &self.mode)?.or(rules.modes.first());
        let forced = contest.mode.and_then(|mode| rules.modes.get(mode)?.victory);
        contest.victory = forced.or(find(rules, &self.victory)?).or(rules.victories.first());
        let victory = contest.victory.and_then(|victory| rules.victories.get(victory));
        if self.goal.is_some() && victory.is_none_or(|it| it.time.or(it.score).is_none()) {
            return Err(SkirmishError::NoGoal);
        }
        (contest.decisive, contest.goal) = (true, self.goal);
        (contest.locked_teams, contest.cheats) = (self.locked_teams, self.cheats);
        Ok(contest)
    }

    fn stock<'a>(&self, rules: &'a Rules, contest: Contest) -> Result<&'a Amounts, LookupError> {
        let wealth = find(rules, &self.wealth)?.or(rules.wealths.first());
        let chosen = [
            contest.mode.and_then(|mode| Some(&rules.modes.get(mode)?.stock)),
            wealth.and_then(|wealth| Some(&rules.wealths.get(wealth)?.stock)),
        ];
        Ok(chosen.into_iter().flatten().find(|it| !it.is_empty()).unwrap_or(&rules.game.stock))
    }

    fn ages<'a>(&self, rules: &'a Rules) -> Result<&'a [TechId], SkirmishError> {
        let ages = &rules.game.ages;
        let Some(name) = &self.age else { return Ok(if self.all_researched { ages } else { &[] }) };
        let age = rules.find(name)?;
        let place = ages.iter().position(|&known| known == age);
        Ok(&ages[..=place.ok_or_else(|| SkirmishError::NoAge(name.clone()))?])
    }

    fn check_bounds(&self, rules: &Rules) -> Result<(), SkirmishError> {
        let (lowest, highest) = (rules.game.lowest_limit, rules.game.highest_limit);
        let limit = self.population_limit.filter(|it| !(lowest..=highest).contains(it));
        if let Some(pack) = rules.interface() {
            Err(SkirmishError::Interface(pack.name().to_owned()))
        } else if !(1..=MAX_PLAYERS).contains(&self.seats.len()) {
            Err(SetupError::Seats(self.seats.len()).into())
        } else if let Some(wanted) = limit {
            Err(SkirmishError::PopulationLimit { wanted, lowest, highest })
        } else {
            Ok(())
        }
    }
}

impl Session {
    /// Begins a match.
    pub fn skirmish(rules: Arc<Rules>, skirmish: &Skirmish) -> Result<Self, SkirmishError> {
        skirmish.check_bounds(&rules)?;
        // Rules that were reloaded into another match have its ids, and so its order of things.
        let rules = rules.numbered_as(&Names::default());
        let &Skirmish { size, seed, population_limit, reveal, .. } = skirmish;
        let mut contest = skirmish.contest(&rules)?;
        let (stock, ages) = (skirmish.stock(&rules, contest)?, skirmish.ages(&rules)?);
        let civs: Vec<CivId> = rules.civs.iter().map(|(id, _)| id).collect();
        let (mut seats, mut computers) = (Vec::new(), Vec::new());
        for (index, entrant) in skirmish.seats.iter().enumerate() {
            seats.push(Seat {
                civ: find(&rules, &entrant.civ)?.or(civs.get(index % civs.len().max(1)).copied()),
                team: entrant.team,
                stock: stock.clone(),
                techs: ages.to_vec(),
                all_researched: skirmish.all_researched,
                unrestricted: skirmish.all_techs,
            });
            let difficulty: Option<DifficultyId> = find(&rules, &entrant.difficulty)?;
            if !entrant.person {
                let difficulty = difficulty.unwrap_or(rules.game.difficulty);
                contest.difficulty.get_or_insert(difficulty);
                computers.push(Computer::new(PlayerId(index as u8 + 1), difficulty, seed));
            }
        }
        let map = find(&rules, &skirmish.map)?;
        let teams: Vec<_> = seats.iter().map(|seat| seat.team).collect();
        let layout = bartizan_mapgen::generate(&rules, map, size, &teams, seed)?;
        let (ground, entities) = (layout.ground, layout.entities);
        let setup = Setup { seed, ground, seats, entities, population_limit, contest, reveal };
        Ok(Self::new(Sim::new(rules, setup)?, computers))
    }
}
