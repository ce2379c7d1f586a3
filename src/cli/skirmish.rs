//! What `play` and `run` share: choosing a match, playing it unseen, and summing it up.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use bartizan_rules::Rules;
use bartizan_runtime::{Session, Skirmish};
use bartizan_sim::{PlayerId, Reveal};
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
    /// The map to generate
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
        let mut skirmish = Skirmish::default();
        skirmish.players = self.players.unwrap_or(skirmish.players.max(self.civs.len()));
        skirmish.seed = self.seed.unwrap_or(skirmish.seed);
        skirmish.people = people.to_vec();
        skirmish.civs.clone_from(&self.civs);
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
        Ok(Session::skirmish(rules, &skirmish)?)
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
            })
        });
        Self {
            ticks: view.tick(),
            seconds: view.clock() as f64 / 1000.0,
            hash: session.hash().to_string(),
            entities: view.entities().count(),
            winners: view.winners().unwrap_or_default().to_vec(),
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
            format!("won by {}", winners.join(" and "))
        };
        writeln!(f, "After {minutes}:{seconds:02} of game time: {result}.")?;
        writeln!(f, "player  gathered  built  trained  techs  kills  population")?;
        for Standing { seat, gathered, built, trained, techs, kills, population, .. } in
            &self.players
        {
            writeln!(
                f,
                "{:>6}  {gathered:>8.0}  {built:>5}  {trained:>7}  {techs:>5}  {kills:>5}  {population:>10}",
                seat.0
            )?;
        }
        write!(f, "hash {}", self.hash)
    }
}
