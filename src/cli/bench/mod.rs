//! `bartizan bench`. To add a benchmark, write a function and list it in [`BENCHMARKS`].

mod armies;
mod crowds;
#[cfg(feature = "gui")]
mod frames;
mod keeping;
mod loading;
mod lsp;
mod maps;
mod matches;
mod reload;
mod research;
mod routes;
mod synthetic;

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use bartizan_rules::Rules;
use bartizan_sim::{Ground, Reveal, Seat, Setup, Sim};
use clap::builder::{PossibleValue, PossibleValuesParser};
use serde_json::{Map, Value, json};

use super::shared::packs::Packs;

const BENCHMARKS: &[Benchmark] = &[
    Benchmark {
        name: "load-100k",
        about: "Load 100,000 lines of plain nyan",
        run: |_| loading::load(100_000),
    },
    Benchmark {
        name: "load-1m",
        about: "Load 1,000,000 lines of plain nyan",
        run: |_| loading::load(1_000_000),
    },
    Benchmark { name: "check", about: "Check the packs, or a converted dat", run: loading::check },
    Benchmark {
        name: "convert",
        about: "Convert the dat given with --pack",
        run: loading::convert,
    },
    Benchmark {
        name: "lsp",
        about: "Type in the largest file of the last pack, through the language server",
        run: lsp::typing,
    },
    Benchmark {
        name: "reload",
        about: "Save a rule file while 2,000 soldiers fight",
        run: reload::reload,
    },
    Benchmark {
        name: "routes",
        about: "Find routes on the maps given with --map-file",
        run: routes::routes,
    },
    Benchmark {
        name: "maze",
        about: "Order 5,000 soldiers across a maze of 256 tiles",
        run: |_| crowds::maze(256, 3),
    },
    Benchmark {
        name: "maze-1024",
        about: "Order 5,000 soldiers across a maze of 1024 tiles, with lanes of one",
        run: |_| crowds::maze(1024, 1),
    },
    Benchmark {
        name: "unreachable",
        about: "Order 5,000 soldiers to an island that they cannot reach",
        run: |_| crowds::island(),
    },
    Benchmark { name: "techs", about: "Complete every tech of the packs", run: research::techs },
    Benchmark { name: "maps", about: "Generate each map for 8 on 240 tiles", run: maps::maps },
    Benchmark {
        name: "battle-1264",
        about: "1,264 soldiers fight for a minute",
        run: armies::small_battle,
    },
    Benchmark {
        name: "battle-20000",
        about: "20,000 do",
        run: |bench| armies::battle(bench, 20_000),
    },
    Benchmark {
        name: "battle-50000",
        about: "50,000 do",
        run: |bench| armies::battle(bench, 50_000),
    },
    Benchmark {
        name: "four-armies",
        about: "20,000 in four armies fight among copses, with riders",
        run: armies::four_armies,
    },
    Benchmark {
        name: "scaling",
        about: "Compare a battle of 2,000 with one of 20,000",
        run: armies::scaling,
    },
    Benchmark {
        name: "gatherers",
        about: "2,000 workers gather for ten minutes",
        run: armies::gatherers,
    },
    Benchmark {
        name: "forest",
        about: "15,000 trees stand, and nobody moves",
        run: armies::forest,
    },
    Benchmark {
        name: "matches",
        about: "Two hard players play ten matches",
        run: matches::hard_pair,
    },
    Benchmark {
        name: "hard-easy",
        about: "A hard player plays ten against an easy one",
        run: |bench| matches::hard_against(bench, "easy"),
    },
    Benchmark {
        name: "hard-normal",
        about: "And ten against a normal one",
        run: |bench| matches::hard_against(bench, "normal"),
    },
    Benchmark {
        name: "islands",
        about: "Two hard players play four on islands",
        run: matches::islands,
    },
    Benchmark {
        name: "peoples",
        about: "Each pair of the first three civilisations plays forty",
        run: matches::peoples,
    },
    Benchmark {
        name: "eight-players",
        about: "Eight hard players play for two hours on 240 tiles",
        run: matches::eight_players,
    },
    Benchmark {
        name: "saves",
        about: "Save and load their match when they own 3,000 things, and seek in its replay",
        run: keeping::keeping,
    },
    #[cfg(feature = "gui")]
    Benchmark {
        name: "frames",
        about: "Draw a battle with 5,000 in view, on a small map and a large",
        run: frames::battle,
    },
    #[cfg(feature = "gui")]
    Benchmark {
        name: "first-frame",
        about: "Open a town with no art baked, and again with it cached",
        run: frames::first,
    },
];

/// How many times a piece of work is timed.
const RUNS: usize = 5;

struct Benchmark {
    name: &'static str,
    about: &'static str,
    run: fn(&Bench) -> Result<Figures>,
}

/// What a benchmark measured, each figure under its JSON key.
type Figures = Vec<(Cow<'static, str>, f64)>;

/// Run the benchmarks
#[derive(clap::Args)]
pub(super) struct Bench {
    /// The benchmarks to run [default: all]
    #[arg(value_name = "NAME", value_parser = names())]
    names: Vec<String>,
    /// A pack or a dat for the benchmarks that take rules; may be repeated
    #[arg(long = "pack", value_name = "PACK")]
    packs: Vec<PathBuf>,
    /// A Moving AI `.map` file, with its `.map.scen` beside it, for `routes`; may be repeated
    #[arg(long = "map-file", value_name = "FILE")]
    maps: Vec<PathBuf>,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
}

fn names() -> PossibleValuesParser {
    BENCHMARKS
        .iter()
        .map(|it| PossibleValue::new(it.name).help(it.about))
        .collect::<Vec<_>>()
        .into()
}

impl Bench {
    pub(super) fn run(self) -> Result<()> {
        let wanted =
            |it: &&Benchmark| self.names.is_empty() || self.names.contains(&it.name.into());
        let chosen: Vec<_> = BENCHMARKS.iter().filter(wanted).collect();
        let mut results = Vec::new();
        for benchmark in &chosen {
            let result =
                if chosen.len() == 1 { self.here(benchmark) } else { self.apart(benchmark) }?;
            if !self.json {
                let figures = result.iter().skip(1).map(|(key, value)| format!("{key} {value}"));
                say!("{:<12} {}", benchmark.name, figures.collect::<Vec<_>>().join("  "))?;
            }
            results.push(result);
        }
        if self.json {
            say!("{}", json!({"benchmarks": results}))?;
        }
        Ok(())
    }

    /// The packs, with any dat among them converted into `folder`.
    fn converted(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let packs = self.packs.iter().map(|pack| match bartizan_converter::is_source(pack) {
            true => Ok(bartizan_converter::convert_into(pack, folder)?),
            false => Ok(pack.clone()),
        });
        packs.collect()
    }

    fn rules(&self) -> Result<Arc<Rules>> {
        let folder = tempfile::tempdir()?;
        Packs::new(self.converted(folder.path())?).rules()
    }

    fn here(&self, benchmark: &Benchmark) -> Result<Map<String, Value>> {
        if cfg!(debug_assertions) {
            eprintln!("warning: this is a debug build; time a release build instead");
        }
        let figures = (benchmark.run)(self)?.into_iter();
        let figures = figures.map(|(key, value)| (key, super::number((value * 1e4).round() / 1e4)));
        let entries = [("name".into(), json!(benchmark.name))].into_iter().chain(figures);
        Ok(entries.map(|(key, value)| (key.into_owned(), value)).collect())
    }

    /// Runs it in a process of its own, so that its peak memory owes nothing to another's.
    fn apart(&self, benchmark: &Benchmark) -> Result<Map<String, Value>> {
        let mut command = Command::new(std::env::current_exe()?);
        command.args(["bench", "--json", benchmark.name]).stderr(Stdio::inherit());
        for pack in &self.packs {
            command.arg("--pack").arg(pack);
        }
        for map in &self.maps {
            command.arg("--map-file").arg(map);
        }
        let output = command.output().context("cannot start a benchmark")?;
        ensure!(output.status.success(), "the benchmark `{}` failed", benchmark.name);
        let mut printed: Value = serde_json::from_slice(&output.stdout)?;
        Ok(serde_json::from_value(printed["benchmarks"][0].take())?)
    }
}

/// The median time of `work`, not counting the freeing of its result; and the peak memory of the
/// process up to the end of the first run, where the system tells it.
fn measure<T>(mut work: impl FnMut() -> Result<T>) -> Result<Figures> {
    let (mut times, mut peak) = (Vec::new(), None);
    for _ in 0..RUNS {
        let start = Instant::now();
        let _result = work()?;
        times.push(start.elapsed().as_secs_f64());
        peak = peak.or_else(peak_mib);
    }
    times.sort_by(f64::total_cmp);
    Ok([("seconds".into(), times[RUNS / 2])]
        .into_iter()
        .chain(peak.map(|it| ("peak_mib".into(), it)))
        .collect())
}

/// A match on plain ground with nothing on it.
fn field(rules: &Arc<Rules>, side: u32, players: usize) -> Result<Sim> {
    let ground = Ground::new(side, rules.ground().context("the game has no terrain")?)?;
    begin(rules, ground, players)
}

fn begin(rules: &Arc<Rules>, ground: Ground, players: usize) -> Result<Sim> {
    let setup = Setup {
        seed: 1,
        ground,
        seats: vec![Seat { civ: rules.civs.first(), ..Seat::default() }; players],
        entities: Vec::new(),
        population_limit: None,
        contest: Default::default(),
        reveal: Reveal::Ground,
    };
    Ok(Sim::new(rules.clone(), setup)?)
}

fn peak_mib() -> Option<f64> {
    memory_mib("VmHWM:")
}

fn resident_mib() -> Option<f64> {
    memory_mib("VmRSS:")
}

fn memory_mib(key: &str) -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kib = status.lines().find_map(|line| line.strip_prefix(key)?.strip_suffix("kB"))?;
    Some((kib.trim().parse::<f64>().ok()? / 102.4).round() / 10.0)
}
