//! What `play` and `run` share: choosing a match, playing it unseen, and summing it up.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use bartizan_rules::Rules;
use bartizan_runtime::{Entrant, Session, Skirmish};
use bartizan_sim::{MAX_PLAYERS, PlayerId, Reveal, SetupError, Triumph};
use serde::Serialize;

use super::convert;
use super::packs::Packs;

#[derive(Default, clap::Args)]
pub(super) struct SkirmishArgs {
    /// The game and its mods, in load order; a dat or a game's folder is converted first
    #[arg(value_name = "PACK")]
    packs: Vec<PathBuf>,
    /// How many players there are [default: 2]
    #[arg(long, value_name = "N")]
    players: Option<usize>,
    /// A player's civilisation; give it once for each seat
    #[arg(long = "civ", value_name = "NAME")]
    civs: Vec<String>,
    /// A player's team, or 0 for none; give it once for each seat
    #[arg(long = "team", value_name = "N", value_delimiter = ',')]
    teams: Vec<u32>,
    /// How well the computer plays; give it once for all its seats, or once for each
    #[arg(long = "difficulty", value_name = "NAME")]
    difficulties: Vec<String>,
    /// The way to play, such as regicide
    #[arg(long, value_name = "NAME")]
    mode: Option<String>,
    /// How the match is won besides by conquest
    #[arg(long, value_name = "NAME")]
    victory: Option<String>,
    /// The seconds of a victory by time, or the points of one by score
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    goal: Option<u32>,
    /// What players start with
    #[arg(long, value_name = "NAME")]
    wealth: Option<String>,
    /// Forbid changes of diplomacy
    #[arg(long)]
    lock_teams: bool,
    /// The map to play on
    #[arg(long, value_name = "NAME")]
    map: Option<String>,
    /// The map's side
    #[arg(long, value_name = "TILES")]
    size: Option<u32>,
    /// Seeds the map and all chance; the same seed gives the same match
    #[arg(long, value_name = "N")]
    pub(super) seed: Option<u64>,
    /// The most room that a player can have
    #[arg(long, value_name = "N")]
    population: Option<u32>,
    /// The age to start in
    #[arg(long, value_name = "NAME")]
    age: Option<String>,
    /// Which techs players have besides: all researched, or all on offer whatever their civilisation
    #[arg(long, value_name = "WHICH", value_delimiter = ',')]
    techs: Vec<Techs>,
    /// Start with the map explored, or with no fog at all
    #[arg(long, value_name = "WHAT")]
    reveal: Option<Revealed>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Techs {
    Researched,
    Unrestricted,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Revealed {
    Ground,
    Everything,
}

impl SkirmishArgs {
    pub(super) fn packs(&self) -> Result<Packs> {
        let packs = self.packs.iter().map(|pack| convert::if_needed(pack));
        Ok(Packs::new(packs.collect::<Result<_>>()?))
    }

    pub(super) fn start(&self, rules: Arc<Rules>, people: &[PlayerId]) -> Result<Session> {
        Ok(Session::skirmish(rules, &self.skirmish(people)?)?)
    }

    fn seats(&self, people: &[PlayerId]) -> Result<Vec<Entrant>> {
        let named = [self.civs.len(), self.teams.len(), self.difficulties.len() + people.len()];
        let players = self.players.unwrap_or(named.into_iter().fold(2, usize::max));
        ensure!((1..=MAX_PLAYERS).contains(&players), SetupError::Seats(players));
        let computers = (players - people.len().min(players)).max(1);
        for (given, most, what, whom) in [
            (self.civs.len(), players, "civilisations", "players"),
            (self.teams.len(), players, "teams", "players"),
            (self.difficulties.len(), computers, "difficulties", "computer players"),
        ] {
            ensure!(given <= most, "{given} {what} were named for {most} {whom}");
        }
        let last = self.difficulties.last();
        let mut difficulties = self.difficulties.iter().chain(last.into_iter().cycle());
        let seats = (0..players).map(|index| {
            let mut entrant = Entrant::default();
            entrant.person = people.contains(&PlayerId(index as u8 + 1));
            entrant.civ = self.civs.get(index).cloned();
            entrant.team = self.teams.get(index).copied().filter(|&team| team != 0);
            entrant.difficulty = (!entrant.person).then(|| difficulties.next().cloned()).flatten();
            entrant
        });
        Ok(seats.collect())
    }

    pub(super) fn skirmish(&self, people: &[PlayerId]) -> Result<Skirmish> {
        let mut skirmish = Skirmish::default();
        skirmish.seats = self.seats(people)?;
        skirmish.seed = self.seed.unwrap_or(skirmish.seed);
        skirmish.mode.clone_from(&self.mode);
        skirmish.victory.clone_from(&self.victory);
        skirmish.wealth.clone_from(&self.wealth);
        (skirmish.goal, skirmish.locked_teams) = (self.goal, self.lock_teams);
        // Someone who plays alone cheats nobody.
        skirmish.cheats = people.len() == 1;
        skirmish.map.clone_from(&self.map);
        skirmish.size = self.size;
        skirmish.age.clone_from(&self.age);
        skirmish.all_researched = self.techs.contains(&Techs::Researched);
        skirmish.all_techs = self.techs.contains(&Techs::Unrestricted);
        skirmish.population_limit = self.population;
        skirmish.reveal = match self.reveal {
            None => Reveal::Nothing,
            Some(Revealed::Ground) => Reveal::Ground,
            Some(Revealed::Everything) => Reveal::Everything,
        };
        Ok(skirmish)
    }
}

/// Whether a match has been won, or has reached `seconds` of game time.
pub(super) fn is_over(session: &Session, seconds: f64) -> bool {
    let view = session.view();
    view.winners().is_some() || view.clock() as f64 >= seconds * 1000.0
}

#[cfg(feature = "gui")]
pub(super) fn screenshot(session: &Session, path: &Path) -> Result<()> {
    Ok(bartizan_client::screenshot(session, None, path)?)
}

#[cfg(not(feature = "gui"))]
pub(super) fn screenshot(_: &Session, _: &Path) -> Result<()> {
    anyhow::bail!("this build cannot draw; install it again with the `gui` feature")
}

/// How a match stands.
#[derive(Serialize)]
pub(super) struct Summary {
    ticks: u64,
    seconds: f64,
    hash: String,
    entities: usize,
    winners: Vec<PlayerId>,
    /// How the match was won.
    victory: Option<&'static str>,
    players: Vec<Standing>,
}

#[derive(Serialize)]
struct Standing {
    seat: PlayerId,
    population: u32,
    /// Finished and standing.
    buildings: usize,
    techs: u32,
    gathered: f64,
    kills: u32,
    trained: u32,
    built: u32,
    defeated: bool,
    score: u64,
    /// The second at which it reached each of its ages.
    ages: Vec<f64>,
}

impl Summary {
    pub(super) fn of(session: &Session) -> Self {
        let view = session.view();
        let players = view.seats().filter_map(|seat| {
            let (player, owned) =
                (view.player(seat)?, view.entities().filter(|entity| entity.owner == seat));
            Some(Standing {
                seat,
                population: view.population(seat),
                buildings: owned
                    .filter(|e| e.alive && e.area().is_some() && view.site(e).is_none())
                    .count(),
                techs: player.tally.techs,
                gathered: (player.tally.gathered.to_num::<f64>() * 100.0).round() / 100.0,
                kills: player.tally.kills,
                trained: player.tally.trained,
                built: player.tally.built,
                defeated: player.defeated,
                score: view.score(seat),
                ages: (view.rules().game.ages.iter())
                    .filter_map(|age| Some(*player.tally.ages.get(age)? as f64 / 1000.0))
                    .collect(),
            })
        });
        Self {
            ticks: view.tick(),
            seconds: view.clock() as f64 / 1000.0,
            hash: session.hash().to_string(),
            entities: view.entities().count(),
            winners: view.winners().unwrap_or_default().to_vec(),
            victory: view.triumph().map(|how| match how {
                Triumph::Monument => "monument",
                Triumph::Hoard => "hoard",
                Triumph::Time => "time",
                Triumph::Score => "score",
                Triumph::Exploration => "exploration",
                Triumph::Cheat => "cheat",
                _ => "conquest",
            }),
            players: players.collect(),
        }
    }
}

impl std::fmt::Display for Summary {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (minutes, seconds) = (self.seconds as u64 / 60, self.seconds as u64 % 60);
        let winners: Vec<_> = self.winners.iter().map(PlayerId::to_string).collect();
        let result = if winners.is_empty() {
            "nobody has won".to_owned()
        } else {
            format!("won by {} ({})", winners.join(" and "), self.victory.unwrap_or_default())
        };
        writeln!(f, "After {minutes}:{seconds:02} of game time: {result}.")?;
        writeln!(f, "player  gathered  built  trained  techs  kills  population  score")?;
        for Standing { seat, gathered, built, trained, techs, kills, population, score, .. } in
            &self.players
        {
            writeln!(
                f,
                "{:>6}  {gathered:>8.0}  {built:>5}  {trained:>7}  {techs:>5}  {kills:>5}  {population:>10}  {score:>5}",
                seat.0
            )?;
        }
        write!(f, "hash {}", self.hash)
    }
}
