//! `bartizan tournament`.

mod arena;
mod journal;
mod plan;
mod plots;
mod report;
mod results;
mod tables;

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result, ensure};
use bartizan_runtime::write_whole;
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

use self::arena::{Arena, MatchArgs};
use self::journal::Journal;
use self::plan::{Plan, Shard};
use self::results::Results;
use super::shared::packs::{Packs, playable};
use super::{counted, printable};

/// Play every pair of some entrants over many seeds, and report who wins
///
/// It uses all cores. Run the same command again to go on after an interruption.
#[derive(clap::Args)]
pub(super) struct Tournament {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Have armies fight on open ground
    Duels {
        /// An army as for `duel`, such as "20 Archer" [default: one of each fighter, at one price]
        #[arg(value_name = "SIDE")]
        entrants: Vec<String>,
        #[command(flatten)]
        common: Common,
    },
    /// Have computer players play whole matches
    Matches {
        /// A civilisation, a difficulty, or both as "Wardens, Hard" [default: each civilisation]
        #[arg(value_name = "PLAYER")]
        entrants: Vec<String>,
        #[command(flatten)]
        common: Common,
        #[command(flatten)]
        settings: MatchArgs,
    },
    /// Put the shards of a tournament together
    Merge {
        /// The folders that the shards wrote
        #[arg(value_name = "DIR", required = true)]
        shards: Vec<PathBuf>,
        #[command(flatten)]
        output: Output,
    },
}

#[derive(clap::Args)]
struct Common {
    /// A pack to take the rules from; may be repeated
    #[arg(long = "pack", value_name = "PACK")]
    packs: Vec<PathBuf>,
    /// How many games each pair plays
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    runs: u32,
    /// The first seed
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Play only the Ith of N shares, counted from 0 or from 1
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    #[command(flatten)]
    output: Output,
}

#[derive(clap::Args)]
struct Output {
    /// The folder for the games played, the CSV files and the report
    #[arg(short = 'o', long = "output", value_name = "DIR")]
    folder: PathBuf,
    /// Print the standings as JSON
    #[arg(long)]
    json: bool,
}

impl Tournament {
    pub(super) fn run(self) -> Result<()> {
        match self.command {
            Command::Duels { entrants, common } => common.play(entrants, None),
            Command::Matches { entrants, common, settings } => {
                common.play(entrants, Some(settings))
            }
            Command::Merge { shards, output } => merge(&shards, &output),
        }
    }
}

impl Common {
    fn play(self, entrants: Vec<String>, settings: Option<MatchArgs>) -> Result<()> {
        let rules = Packs::converting(&self.packs)?.rules_or_json(self.output.json)?;
        playable(&rules)?;
        let (arena, entrants) = Arena::new(rules.clone(), entrants, settings.as_ref())?;
        let plan = Plan::new(&rules, entrants, settings, self.seed, self.runs)?;
        let folder = &self.output.folder;
        let mut results = Results::new(plan.clone());
        journal::read_folder(folder, &mut results)?;
        let mut due: Vec<_> = plan.fixtures(self.shard).collect();
        let share = due.len();
        due.retain(|fixture| !results.games.contains_key(fixture));
        eprintln!("{} to play, of {share}", counted(due.len(), "game"));
        // A plan that no game can be played by is not written down.
        due.first().map(|&first| arena.check(&plan, first)).transpose()?;

        let (journal, bar) =
            (Mutex::new(Journal::open(folder, self.shard, &plan)?), bar(due.len()));
        let games = due.iter().par_bridge().map(|&fixture| {
            let game = arena.play(&plan, fixture)?;
            let mut journal = journal.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
            journal.add(&game)?;
            bar.inc(1);
            // A log has no bar, and gets a line for each twentieth.
            let [before, now] = [1, 0].map(|back| (bar.position() - back) * 20 / due.len() as u64);
            if bar.is_hidden() && before < now {
                eprintln!("{} of {} played", bar.position(), due.len());
            }
            Ok(game)
        });
        let games: Vec<_> = games.collect::<Result<_>>()?;
        bar.finish_and_clear();
        results.games.extend(games.into_iter().map(|game| (game.fixture, game)));
        results.limit_to(self.runs);
        self.output.publish(&results)
    }
}

fn bar(games: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len}, {eta} left");
    ProgressBar::new(games as u64)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}

fn merge(shards: &[PathBuf], output: &Output) -> Result<()> {
    let mut results = Results::new(journal::plan_in(&shards[0])?);
    for folder in shards {
        journal::plan_in(folder)?;
        journal::read_folder(folder, &mut results)?;
    }
    journal::read_folder(&output.folder, &mut results)?;
    journal::write(&output.folder, &results)?;
    output.publish(&results)?;
    let missing = results.missing();
    ensure!(
        missing == 0,
        "the report lacks {}; a shard is missing or unfinished",
        counted(missing, "game")
    );
    Ok(())
}

impl Output {
    fn publish(&self, results: &Results) -> Result<()> {
        let write = |name: &str, bytes: Vec<u8>| write_whole(&self.folder.join(name), &bytes);
        write("games.csv", tables::games(results).context("cannot make games.csv")?)?;
        write("pairs.csv", tables::pairs(results).context("cannot make pairs.csv")?)?;
        write("report.html", report::html(results).into_bytes())?;
        eprintln!("wrote {}", shown(&self.folder.join("report.html")));
        match self.json {
            true => Ok(say!("{}", tables::json(results))?),
            false => Ok(say!("{}", printable(&tables::text(results)))?),
        }
    }
}

fn shown(path: &Path) -> String {
    printable(&path.display().to_string())
}
