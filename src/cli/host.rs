//! `bartizan host`.

use std::time::Duration;

use anyhow::{Result, ensure};
use bartizan_rules::Checked;
use bartizan_runtime::net::{self, Hosting, Party};
use bartizan_runtime::{Driver, Holder, Session};
use bartizan_sim::PlayerId;

use super::shared::finale::{Deadline, Finale, seconds};
use super::shared::packs::{Packs, keep};
use super::shared::party::{Pacer, judge, listen, rest};
use super::shared::reloads::follow_files;
use super::shared::skirmish::SkirmishArgs;
use super::shared::window::{Window, require};

/// Host a network game
#[derive(clap::Args)]
pub(super) struct Host {
    #[command(flatten)]
    skirmish: SkirmishArgs,
    /// The address to listen on; port 0 takes any that is free [default: 0.0.0.0:7455]
    #[arg(long, value_name = "ADDR")]
    bind: Option<String>,
    /// What guests must give [default: drawn at random]
    #[arg(long, value_name = "C")]
    code: Option<String>,
    /// The name to go by
    #[arg(long, default_value = "", hide_default_value = true)]
    name: String,
    /// Begin once this many seats are filled, the host's own included [default: 2, or as saved]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=16))]
    seats: Option<u8>,
    /// Take no seat
    #[arg(long)]
    spectate: bool,
    /// Reload the rules for everyone when they are saved; with --headless, keep to real time too
    #[arg(long)]
    watch: bool,
    /// How many seconds a dropped player is waited for, before the computer takes the seat
    #[arg(long, value_name = "N", default_value = "30", value_parser = seconds)]
    wait: f64,
    /// Open no window; the computer plays the host's seat
    #[arg(long)]
    headless: bool,
    #[command(flatten)]
    deadline: Deadline,
    #[command(flatten)]
    finale: Finale,
    #[command(flatten)]
    window: Window,
}

impl Host {
    fn hosting(&self, own: PlayerId) -> Hosting {
        let mut hosting = Hosting::default();
        hosting.bind = self.bind.clone().unwrap_or(hosting.bind);
        (hosting.code, hosting.name) = (self.code.clone(), self.name.clone());
        hosting.seat = Some(own).filter(|_| !self.headless && !self.spectate);
        hosting.begins_when_full = self.headless || self.seats.is_some();
        (hosting.unattended, hosting.reloads) = (self.headless && !self.watch, self.watch);
        hosting.patience = Duration::from_secs_f64(self.wait);
        hosting
    }

    /// Opens as many seats of a saved match as are wanted: first those that people had.
    fn reseat(&self, session: &mut Session, own: PlayerId) -> Result<()> {
        let mut seats: Vec<_> = session.view().seats().collect();
        let was_persons = |seat: &PlayerId| {
            session.people().contains_key(seat) || session.difficulty(*seat).is_none()
        };
        let is_own = |seat: &PlayerId| *seat == own && !self.spectate;
        seats.sort_by_key(|seat| (!is_own(seat), !was_persons(seat)));
        let usual = seats.iter().filter(|seat| is_own(seat) || was_persons(seat)).count();
        let wanted = self.seats.map_or(usual.max(2).min(seats.len()), usize::from);
        ensure!(wanted <= seats.len(), "the saved match has {} seats, not {wanted}", seats.len());
        let people = &seats[usize::from(self.headless && !self.spectate)..wanted];
        for &seat in people {
            let name = session.people().get(&seat).cloned().unwrap_or_default();
            session.hand_over(seat, Holder::Person(name));
        }
        session.fill_seats(people);
        Ok(())
    }

    fn open(&mut self) -> Result<(net::Host, Packs)> {
        if let Some(mut loaded) = self.skirmish.load(self.finale.json)? {
            self.reseat(&mut loaded.session, loaded.seat)?;
            return Ok((
                net::Host::resume(self.hosting(loaded.seat), loaded.session)?,
                loaded.packs,
            ));
        }
        let (packs, seats) = (self.skirmish.packs()?, self.seats.unwrap_or(2));
        let players = self.skirmish.players.unwrap_or(seats.into());
        let seats = if self.seats.is_some() { seats } else { seats.min(players.min(2) as u8) };
        ensure!(
            usize::from(seats) <= players,
            "{seats} seats cannot be filled with {players} players"
        );
        if !self.headless {
            self.skirmish.seed.get_or_insert_with(bartizan_platform::fresh_seed);
        }
        let first = 1 + u8::from(self.headless && !self.spectate);
        let mut skirmish =
            self.skirmish.skirmish(&Vec::from_iter((first..=seats).map(PlayerId)))?;
        skirmish.cheats = false;
        let rules = packs.rules_or_json(self.finale.json)?;
        Ok((net::Host::skirmish(self.hosting(PlayerId(1)), rules, skirmish)?, packs))
    }

    pub(super) fn run(mut self) -> Result<()> {
        if !self.headless {
            require("--headless")?;
            let is_plain = self.finale == Finale::default() && self.deadline == Deadline::default();
            ensure!(is_plain, "--seconds, --save, --screenshot and --json need --headless");
        }
        let (mut host, packs) = self.open()?;
        eprintln!("listening on {} with the code {}", host.address(), host.code());
        #[cfg(feature = "gui")]
        if !self.headless {
            let entrance = bartizan_client::Entrance::Hosted(host.into());
            return self.window.enter(packs, entrance, self.skirmish.record);
        }
        let watcher =
            self.watch.then(|| packs.watch(&Checked::of(host.session().rules()))).transpose()?;
        while !host.roll().begun && host.ending().is_none() {
            listen(&mut host);
            rest();
        }
        if let Some(path) = &self.skirmish.record {
            keep(host.session().rules());
            host.record(path)?;
        }
        let (mut pacer, mut delay) = (Pacer::new(), 0);
        while !self.deadline.ends(host.session()) && host.ending().is_none() {
            watcher.iter().for_each(|watcher| follow_files(&mut host, watcher));
            listen(&mut host);
            pacer.play(&mut host, |session| self.deadline.ends(session));
            delay = host.roll().delay;
        }
        host.finish();
        while !host.is_closed() {
            listen(&mut host);
            rest();
        }
        let (recorded, seat) = (host.stop_recording(), None);
        self.finale.conclude(host.session(), seat, &[("delay_ms", delay.into())])?;
        judge(host.ending()).and(recorded.map_err(Into::into))
    }
}
