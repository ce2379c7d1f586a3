//! `bartizan join`.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use bartizan_runtime::Driver;
use bartizan_runtime::net::{Guest, Joiner, Joining, Party};

use super::printable;
use super::shared::finale::Finale;
use super::shared::packs::{Candidates, keep};
use super::shared::party::{Pacer, judge, listen, rest};
use super::shared::reloads::tell_of_reload;
use super::shared::window::{Window, require};

/// Join a network game
#[derive(clap::Args)]
pub(super) struct Join {
    /// The host: a name or an address, with `:PORT` unless that is 7455
    #[arg(value_name = "ADDR")]
    address: String,
    /// The game's code
    #[arg(long, value_name = "C")]
    code: String,
    /// The name to go by
    #[arg(long, default_value = "", hide_default_value = true)]
    name: String,
    /// The token of a seat to take up again [default: the one left in the data folder]
    #[arg(long, value_name = "T", conflicts_with = "spectate")]
    token: Option<String>,
    /// Take no seat
    #[arg(long)]
    spectate: bool,
    #[command(flatten)]
    candidates: Candidates,
    /// Write a replay as the match goes
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Open no window; the computer plays the seat, and the host's packs are accepted
    #[arg(long)]
    headless: bool,
    /// With --headless, refuse the host's packs
    #[arg(long, requires = "headless")]
    no_download: bool,
    #[command(flatten)]
    finale: Finale,
    #[command(flatten)]
    window: Window,
}

impl Join {
    /// Waits in the lobby, agreeing to everything.
    fn wait(&self, mut joiner: Joiner) -> Result<Guest> {
        let mut is_ready = false;
        while !joiner.has_arrived() {
            judge(joiner.ending())?;
            listen(&mut joiner);
            let names = Vec::from_iter(
                joiner.offered().iter().map(|it| format!("`{}`", printable(&it.name))),
            );
            match names.join(", ") {
                names if names.is_empty() => {}
                names if self.no_download => {
                    bail!("the host plays with packs that are not here: {names}")
                }
                names => {
                    eprintln!("downloading {names} from the host");
                    joiner.accept();
                }
            }
            let own =
                joiner.roll().places.iter().find(|it| Some(it.seat) == joiner.seat() && !is_ready);
            if let Some(mut choice) = own.map(|place| place.choice.clone()) {
                eprintln!("the seat's token is {}", joiner.token().unwrap_or_default());
                (choice.ready, is_ready) = (true, true);
                joiner.choose(choice);
            }
            rest();
        }
        Ok(Guest::enter(joiner)?)
    }

    pub(super) fn run(self) -> Result<()> {
        if !self.headless {
            require("--headless")?;
            ensure!(
                self.finale == Finale::default(),
                "--save, --screenshot and --json need --headless"
            );
        }
        let (packs, mut joining) = (self.candidates.packs()?, Joining::default());
        (joining.address, joining.code) = (self.address.clone(), self.code.clone());
        (joining.name, joining.token) = (self.name.clone(), self.token.clone());
        (joining.spectator, joining.unattended) = (self.spectate, self.headless);
        let joiner = Joiner::new(joining, packs.archive()?);
        #[cfg(feature = "gui")]
        if !self.headless {
            return self.window.enter(
                packs,
                bartizan_client::Entrance::Joined(joiner.into()),
                self.record,
            );
        }
        let (mut guest, mut pacer) = (self.wait(joiner)?, Pacer::new());
        if let Some(path) = &self.record {
            keep(guest.session().rules());
            guest.record(path)?;
        }
        eprintln!("playing from tick {}", guest.session().view().tick());
        while guest.ending().is_none() {
            let (rules, leaps) = (guest.session().rules().clone(), guest.session().leaps());
            listen(&mut guest);
            pacer.play(&mut guest, |_| false);
            if !std::sync::Arc::ptr_eq(&rules, guest.session().rules())
                && leaps == guest.session().leaps()
            {
                tell_of_reload(guest.session(), &rules);
            }
        }
        let (recorded, seat) = (guest.stop_recording(), guest.seat());
        self.finale.conclude(guest.session(), seat, &[("seat", seat.map(|it| it.0).into())])?;
        judge(guest.ending()).and(recorded.map_err(Into::into))
    }
}
