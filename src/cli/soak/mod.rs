//! `bartizan soak`.

mod vigil;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use bartizan_rules::{Pack, Rules};
use bartizan_runtime::testing::any_command;
use bartizan_runtime::{Archive, Driver, Entrant, Playback, Session, Skirmish};
use bartizan_sim::Action;
use fastrand::Rng;
use rayon::prelude::*;

use self::vigil::Vigil;
use super::shared::packs::{Packs, fail};
use super::{counted, printable};

/// The game time from one round of meddling to the next, and that a loaded twin is kept for.
const ROUND: u64 = 20_000;
const TWIN: u64 = 5000;
/// What an edit may scale.
const KNOBS: [(&str, &str); 7] = [
    ("Health", "max"),
    ("Move", "speed"),
    ("Collision", "radius"),
    ("Sight", "range"),
    ("Attack", "range"),
    ("Gather", "rate"),
    ("Creatable", "time"),
];

/// Play matches with random commands, reloads and saves, and fail on a desync or a stuck unit
#[derive(clap::Args)]
pub(super) struct Soak {
    /// The rules to play by in turn, each a list of packs with commas between
    #[arg(value_name = "STACK", required = true)]
    stacks: Vec<String>,
    /// How many matches to play
    #[arg(long, value_name = "N", default_value_t = 50)]
    matches: u32,
    /// The first seed
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u32,
    /// The most game time that each lasts
    #[arg(long, value_name = "N", default_value_t = 1800)]
    seconds: u32,
}

#[derive(Default)]
struct Meddling {
    commands: usize,
    reloads: usize,
    saves: usize,
}

impl Soak {
    pub(super) fn run(self) -> Result<()> {
        let load = |stack: &String| {
            Packs::converting(&Vec::from_iter(stack.split(',').map(PathBuf::from)))?.rules()
        };
        let rulesets = self.stacks.iter().map(load).collect::<Result<Vec<_>>>()?;
        let failures = (0..self.matches).par_bridge().filter(|&number| {
            let seed = u64::from(self.seed) + u64::from(number);
            let rules = &rulesets[seed as usize % rulesets.len()];
            let outcome = self.play(rules, seed);
            let line =
                outcome.as_ref().map_or_else(|error| format!("FAILED: {error:#}"), String::clone);
            eprintln!("{}", printable(&format!("seed {seed}, {}: {line}", rules.game.name)));
            outcome.is_err()
        });
        let failures = failures.count();
        ensure!(failures == 0, "{failures} of {} failed", self.matches);
        Ok(say!("All {} were sound.", self.matches)?)
    }

    fn play(&self, rules: &Arc<Rules>, seed: u64) -> Result<String> {
        let (mut random, mut done) = (Rng::with_seed(seed), Meddling::default());
        let mut session = begin(rules, seed, &mut random)?;
        let folder = tempfile::tempdir()?;
        let replay = folder.path().join("soak.replay");
        session.record(&replay, None)?;
        let (end, mut vigil) = (1000 * u64::from(self.seconds), Vigil::default());
        while session.view().winners().is_none() && session.view().clock() < end {
            let clock = session.view().clock();
            if random.u8(..10) == 0 {
                session.reload(&edited(rules, &mut random)?)?;
                done.reloads += 1;
            }
            let twin =
                (random.u8(..4) == 0).then(|| Session::load(session.rules(), &session.save()));
            let mut twin = twin.transpose().context("a save does not load")?;
            for _ in 0..10 {
                let Some((seat, command)) = any_command(&session.view(), &mut random) else {
                    break;
                };
                // Peace would leave little to try.
                if !matches!(command.action, Action::Regard(..)) || random.u8(..8) == 0 {
                    done.commands += usize::from(session.command(seat, &command).is_ok());
                    twin.iter_mut().for_each(|twin| _ = twin.command(seat, &command));
                }
            }
            twin.iter_mut().chain([&mut session]).for_each(|it| play_until(it, clock + TWIN));
            if let Some(twin) = twin {
                ensure!(twin.hash() == session.hash(), "the save at {clock} ms goes on otherwise");
                done.saves += 1;
            }
            play_until(&mut session, clock + ROUND);
            vigil.keep(&session.view())?;
        }
        session.stop_recording()?;
        let archive = Archive::new(bartizan::library(), rules.packs().to_vec(), None);
        let mut playback = Playback::open(&replay, &archive)?;
        while !playback.is_over() && playback.divergence().is_none() {
            playback.play_tick();
        }
        playback.divergence().map_or(Ok(()), |divergence| Err(anyhow::anyhow!("{divergence}")))?;
        let Meddling { commands, reloads, saves } = done;
        let counts = [(commands, "command"), (reloads, "reload"), (saves, "save")];
        let counts = counts.map(|(count, noun)| counted(count, noun)).join(", ");
        Ok(format!("{} s, {counts}", session.view().clock() / 1000))
    }
}

fn begin(rules: &Arc<Rules>, seed: u64, random: &mut Rng) -> Result<Session> {
    let mut skirmish = Skirmish::default();
    let maps: Vec<_> = rules.maps.iter().map(|(map, _)| rules.names().of(map).to_owned()).collect();
    let civs: Vec<_> = rules.civs.iter().map(|(civ, _)| rules.names().of(civ).to_owned()).collect();
    (skirmish.seed, skirmish.map) = (seed, random.choice(&maps).cloned());
    skirmish.seats = vec![Entrant::default(); random.usize(2..=3)];
    for seat in &mut skirmish.seats {
        (seat.civ, seat.difficulty) = (random.choice(&civs).cloned(), Some("Hard".to_owned()));
    }
    // A stored map may have only two starts.
    Ok(Session::skirmish(rules.clone(), &skirmish).or_else(|_| {
        skirmish.seats.truncate(2);
        Session::skirmish(rules.clone(), &skirmish)
    })?)
}

fn play_until(session: &mut Session, clock: u64) {
    while session.view().clock() < clock {
        session.tick();
    }
}

/// The rules with a mod that scales a few figures of everything.
fn edited(rules: &Rules, random: &mut Rng) -> Result<Arc<Rules>> {
    let mut text = "!version 1\nEdit(StartingUpgrade):\n    to = {GameEntity}\n".to_owned();
    for (index, (ability, member)) in random.choose_multiple(KNOBS, 3).into_iter().enumerate() {
        let factor = f64::from(random.u8(70..150)) / 100.0;
        text += &format!("    Scale{index}<{ability}>():\n        {member} *= {factor}\n");
    }
    let manifest = "name = 'soak_edit'\nversion = '1.0.0'\napi = '1'\n";
    let files = [("pack.toml", manifest.as_bytes()), ("edit.nyan", text.as_bytes())];
    let edit = Pack::from_files("soak_edit", files).map_err(|errors| fail(&errors))?;
    let checked = bartizan_rules::check([rules.packs(), &[edit]].concat());
    checked.rules.ok_or_else(|| fail(&checked.diagnostics))
}
