//! How a match stands, as text or JSON.

use bartizan_runtime::Session;
use bartizan_sim::{PlayerId, Triumph};
use serde::Serialize;

/// How a match stands.
#[derive(Serialize)]
pub(crate) struct Summary {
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
    civ: Option<String>,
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
    pub(crate) fn of(session: &Session) -> Self {
        let view = session.view();
        let players = view.seats().filter_map(|seat| {
            let (player, owned) =
                (view.player(seat)?, view.entities().filter(|entity| entity.owner == seat));
            Some(Standing {
                seat,
                civ: player.civ.map(|civ| view.rules().names().of(civ).to_owned()),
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
            victory: view.triumph().map(Triumph::key),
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
