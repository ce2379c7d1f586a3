//! `bartizan duel`.

use std::path::PathBuf;

use anyhow::Result;
use bartizan_runtime::Fight;
use bartizan_sim::{Fixed, Vec2};
use rayon::prelude::*;
use serde_json::json;

use super::shared::armies::army;
use super::shared::packs::{Packs, playable};
use super::{interval, number, printable};

/// Fight two armies against each other over many seeds
///
/// A SIDE lists entities, such as "20 Archer" or "10 Spearman, 5 Archer". A tech or a civilisation
/// in the list is that side's: "20 Archer, Whetstones, Wardens".
#[derive(clap::Args)]
pub(super) struct Duel {
    /// One army
    #[arg(value_name = "SIDE")]
    first: String,
    /// The other
    #[arg(value_name = "SIDE")]
    second: String,
    /// A pack to take the rules from; may be repeated
    #[arg(long = "pack", value_name = "PACK")]
    packs: Vec<PathBuf>,
    /// How many fights to play
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    runs: u32,
    /// The seed of the first fight
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// The way from the first side to the second, from x towards y [default: by chance, each time]
    #[arg(long, value_name = "DEGREES", value_parser = clap::value_parser!(u32).range(0..360))]
    bearing: Option<u32>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

impl Duel {
    pub(super) fn run(self) -> Result<()> {
        let rules = Packs::new(self.packs).rules_or_json(self.json)?;
        playable(&rules)?;
        let armies = [army(&rules, &self.first)?, army(&rules, &self.second)?];
        let bearing = self.bearing.map(|degrees| {
            let (y, x) = f64::from(degrees).to_radians().sin_cos();
            // Rounded, since the last bits of a sine differ from one machine to another.
            let [x, y] = [x, y].map(|it| Fixed::from_num((it * 1e4).round()));
            Vec2::new(x, y)
        });
        let duel = bartizan_runtime::Duel::new(rules, armies, bearing)?;
        let seeds = (0..self.runs).into_par_iter().map(|run| self.seed.wrapping_add(run.into()));
        let fights = seeds.map(|seed| duel.fight(seed)).collect::<Result<Vec<Fight>, _>>()?;

        let runs = fights.len();
        let mean =
            |read: &dyn Fn(&Fight) -> f64| fights.iter().map(read).sum::<f64>() / runs as f64;
        let wins = [0, 1].map(|side| fights.iter().filter(|it| it.winner == Some(side)).count());
        let survivors = [0, 1].map(|side| mean(&|it| it.survivors[side].into()));
        let lost = [0, 1].map(|side| mean(&|it| it.lost[side] as f64));
        let (draws, price, seconds) =
            (runs - wins[0] - wins[1], fights[0].price, mean(&|it| it.millis as f64 / 1000.0));
        let (rates, intervals) =
            (wins.map(|it| it as f64 / runs as f64), wins.map(|it| interval(it, runs)));
        if self.json {
            let tidy = |figure: f64| number((figure * 1e4).round() / 1e4);
            return Ok(say!(
                "{}",
                json!({
                    "runs": runs, "wins": wins, "draws": draws,
                    "win_rates": rates.map(tidy), "intervals": intervals.map(|ends| ends.map(tidy)),
                    "survivors": survivors.map(tidy), "prices": price, "lost": lost.map(tidy), "seconds": tidy(seconds),
                })
            )?);
        }
        let names = [&self.first, &self.second].map(|side| printable(side));
        let width = names.iter().map(|name| name.chars().count()).max().unwrap_or_default();
        say!("{:width$}   wins    rate   95% interval  survivors  resources lost", "")?;
        for (side, name) in names.iter().enumerate() {
            let ([low, high], rate) = (intervals[side].map(|end| 100.0 * end), 100.0 * rates[side]);
            say!(
                "{name:width$} {:6} {rate:6.1}% {low:5.1} to {high:5.1} {:10.1}  {:.0} of {}",
                wins[side],
                survivors[side],
                lost[side],
                price[side]
            )?;
        }
        Ok(say!("{runs} fights, {draws} drawn, {seconds:.0} s on average")?)
    }
}
