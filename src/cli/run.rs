//! `bartizan run`.

use std::time::{Duration, Instant};

use anyhow::Result;
use bartizan_rules::Checked;
use bartizan_runtime::{Clock, Driver, Session, Watcher};
use bartizan_sim::Event;

use super::printable;
use super::shared::finale::{Deadline, Finale};
use super::shared::packs::keep;
use super::shared::reloads::follow_files;
use super::shared::skirmish::SkirmishArgs;

/// Play a match between computer players, with no window
#[derive(clap::Args)]
pub(super) struct Run {
    #[command(flatten)]
    skirmish: SkirmishArgs,
    #[command(flatten)]
    deadline: Deadline,
    #[command(flatten)]
    finale: Finale,
    /// Keep to real time, and reload the rules when they are saved
    #[arg(long)]
    watch: bool,
}

impl Run {
    pub(super) fn run(self) -> Result<()> {
        let (mut session, packs) = match self.skirmish.load(self.finale.json)? {
            Some(loaded) => (loaded.session, loaded.packs),
            None => {
                let packs = self.skirmish.packs()?;
                (self.skirmish.start(packs.rules_or_json(self.finale.json)?, &[])?, packs)
            }
        };
        session.fill_seats(&[]);
        if let Some(path) = &self.skirmish.record {
            keep(session.rules());
            session.record(path, None)?;
        }
        if self.watch {
            let watcher = packs.watch(&Checked::of(session.rules()))?;
            watcher.follow(session.rules());
            eprintln!("watching for changes");
            keep_real_time(&mut session, &watcher, &self.deadline);
        }
        while !self.deadline.ends(&session) {
            tick(&mut session);
        }
        let recorded = session.stop_recording();
        self.finale.conclude(&session, None, &[])?;
        Ok(recorded?)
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

fn keep_real_time(session: &mut Session, watcher: &Watcher, deadline: &Deadline) {
    let (mut clock, mut last) = (Clock::default(), Instant::now());
    while !deadline.ends(session) {
        follow_files(session, watcher);
        std::thread::sleep(Duration::from_millis(4));
        let passed = std::mem::replace(&mut last, Instant::now()).elapsed();
        for _ in 0..session.due(&mut clock, passed) {
            if !deadline.ends(session) {
                tick(session);
            }
        }
    }
}
