//! `bartizan run`.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;
use bartizan_rules::Checked;
use bartizan_runtime::{Clock, Session, Watcher};
use bartizan_sim::Event;

use super::packs::fail;
use super::skirmish::{SkirmishArgs, Summary, is_over, screenshot};
use super::{counted, printable};

/// Where a match with no `--seconds` and no winner is called off: six hours of game time.
const STALEMATE: f64 = 6.0 * 3600.0;

/// Play a match between computer players, with no window
#[derive(clap::Args)]
pub(super) struct Run {
    #[command(flatten)]
    skirmish: SkirmishArgs,
    /// Stop at this game time, if nobody has won [default: six hours]
    #[arg(long, value_name = "N", value_parser = seconds)]
    seconds: Option<f64>,
    /// Save a picture of the end
    #[arg(long, value_name = "F.png")]
    screenshot: Option<PathBuf>,
    /// Keep to real time, and reload the rules when they are saved
    #[arg(long)]
    watch: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|seconds: &f64| seconds.is_finite() && *seconds >= 0.0)
        .ok_or("give a number of seconds, zero or more")
}

impl Run {
    pub(super) fn run(self) -> Result<()> {
        let packs = self.skirmish.packs()?;
        let mut session = self.skirmish.start(packs.rules_or_json(self.json)?, &[])?;
        let end = self.seconds.unwrap_or(STALEMATE);
        if self.watch {
            let watcher = packs.watch(&Checked::of(session.rules()))?;
            watcher.follow(session.rules());
            eprintln!("watching for changes");
            keep_real_time(&mut session, &watcher, end);
        }
        while !is_over(&session, end) {
            tick(&mut session);
        }
        let summary = Summary::of(&session);
        match self.json {
            true => say!("{}", serde_json::to_string(&summary)?)?,
            false => say!("{summary}")?,
        }
        self.screenshot.map_or(Ok(()), |path| screenshot(&session, &path))
    }
}

/// Plays a tick, and warns of each player's first chain of reactions that is cut short.
fn tick(session: &mut Session) {
    let cut = session.tick().iter().find_map(|event| match *event {
        Event::ChainCut { owner, kind, .. } => Some((owner, kind)),
        _ => None,
    });
    let is_first = |owner| session.view().player(owner).is_some_and(|it| it.tally.cut_chains == 1);
    if let Some((_, kind)) = cut.filter(|(owner, _)| is_first(*owner)) {
        let name = printable(session.rules().names().of(kind));
        eprintln!("warning: a chain of reactions outgrew its limit at `{name}`, and was cut short");
    }
}

/// Takes up saved rules and says what has changed, or else says why not. Returns whether it did.
fn reload(session: &mut Session, checked: Checked) -> bool {
    let old = session.rules().clone();
    match checked.rules.as_ref().map(|rules| session.reload(rules)) {
        None => drop(fail(&checked.diagnostics)),
        Some(Err(error)) => eprintln!("error: {}", printable(&error.to_string())),
        Some(Ok(())) => {
            let changes = session.rules().changes_since(&old);
            let (tick, count) = (session.view().tick(), counted(changes.len(), "change"));
            let lines = changes.iter().map(|change| format!("\n  {}", session.describe(change)));
            eprintln!("reloaded at tick {tick}: {count}{}", printable(&lines.collect::<String>()));
            return true;
        }
    }
    false
}

fn keep_real_time(session: &mut Session, watcher: &Watcher, end: f64) {
    let (mut clock, mut last) = (Clock::default(), Instant::now());
    while !is_over(session, end) {
        if let Some(checked) = watcher.poll() {
            if !reload(session, checked) {
                eprintln!("the match goes on under the old rules");
            }
            watcher.follow(session.rules());
        }
        watcher.warnings().iter().flatten().for_each(|warning| eprintln!("{warning}\n"));
        std::thread::sleep(Duration::from_millis(4));
        let passed = std::mem::replace(&mut last, Instant::now()).elapsed();
        for _ in 0..clock.advance(passed, &session.rules().game) {
            if !is_over(session, end) {
                tick(session);
            }
        }
    }
}
