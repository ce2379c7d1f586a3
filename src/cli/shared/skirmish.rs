//! What `play`, `run` and `host` share: choosing a match, or loading one.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use bartizan_rules::Rules;
use bartizan_runtime::{Entrant, Save, Session, Skirmish};
use bartizan_sim::{MAX_PLAYERS, PlayerId, Reveal, SetupError};

use super::packs::{Packs, fail_with_json};
use super::terms::Terms;
use crate::cli::printable;

#[derive(Default, clap::Args)]
pub(crate) struct SkirmishArgs {
    /// The game and its mods, in load order; a dat or a game's folder is converted first
    #[arg(value_name = "PACK")]
    packs: Vec<PathBuf>,
    /// How many players there are [default: 2]
    #[arg(long, value_name = "N")]
    pub(crate) players: Option<usize>,
    /// A player's civilisation; give it once for each seat
    #[arg(long = "civ", value_name = "NAME")]
    civs: Vec<String>,
    /// A player's team, or 0 for none; give it once for each seat
    #[arg(long = "team", value_name = "N", value_delimiter = ',')]
    teams: Vec<u32>,
    /// How well the computer plays; give it once for all its seats, or once for each
    #[arg(long = "difficulty", value_name = "NAME")]
    difficulties: Vec<String>,
    #[command(flatten)]
    terms: Terms,
    /// Forbid changes of diplomacy
    #[arg(long)]
    lock_teams: bool,
    /// Seeds the map and all chance; the same seed gives the same match
    #[arg(long, value_name = "N")]
    pub(crate) seed: Option<u64>,
    /// Which techs players have besides: all researched, or all on offer whatever their civilisation
    #[arg(long, value_name = "WHICH", value_delimiter = ',')]
    techs: Vec<Techs>,
    /// Start with the map explored, or with no fog at all
    #[arg(long, value_name = "WHAT")]
    reveal: Option<Revealed>,
    /// Take up a saved match, under its packs as they are now
    #[arg(long, value_name = "FILE")]
    load: Option<PathBuf>,
    /// Write a replay as the match goes
    #[arg(long, value_name = "FILE")]
    pub(crate) record: Option<PathBuf>,
}

/// A saved match that has been taken up.
pub(crate) struct Loaded {
    pub(crate) session: Session,
    /// The seat that it was saved from, or else the first.
    pub(crate) seat: PlayerId,
    pub(crate) packs: Packs,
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
    pub(crate) fn packs(&self) -> Result<Packs> {
        Packs::converting(&self.packs)
    }

    /// The match given with `--load`. Packs that are named too join its own.
    pub(crate) fn load(&self, json: bool) -> Result<Option<Loaded>> {
        let Some(path) = &self.load else { return Ok(None) };
        if self.skirmish(&[]).ok() != Self::default().skirmish(&[]).ok() {
            eprintln!("note: a saved match keeps its own map, players and settings");
        }
        let unopened = || format!("cannot open {}", path.display());
        let (save, named) = (Save::open(path).with_context(unopened)?, self.packs()?);
        let archive = named.archive()?;
        let mut packs = save.packs(&archive).with_context(unopened)?;
        for pack in packs.iter().filter(|it| it.path().is_none() && !named.has(it.name())) {
            let name = printable(pack.name());
            eprintln!(
                "note: the pack `{name}` was not found, so the rules that were kept of it are used"
            );
        }
        let mut more = if self.packs.is_empty() { Vec::new() } else { named.stack()? };
        more.retain(|pack| packs.iter().all(|known| known.name() != pack.name()));
        packs.extend(more);
        let sources =
            packs.iter().map(|it| it.path().map_or_else(|| it.name().into(), PathBuf::from));
        let (sources, checked) = (sources.collect(), bartizan_rules::check(packs));
        let rules = checked.rules.ok_or_else(|| fail_with_json(&checked.diagnostics, json))?;
        let session = save.resume(&rules, &archive).with_context(unopened)?;
        if save.is_edited(&rules) {
            eprintln!(
                "note: the rules have changed since the match was saved, and it follows them"
            );
        }
        let seat =
            session.view().seats().find(|&it| Some(it) == save.label().seat).unwrap_or(PlayerId(1));
        Ok(Some(Loaded { session, seat, packs: Packs::new(sources) }))
    }

    pub(crate) fn start(&self, rules: Arc<Rules>, people: &[PlayerId]) -> Result<Session> {
        Ok(Session::skirmish(rules, &self.skirmish(people)?)?)
    }

    fn seats(&self, people: &[PlayerId]) -> Result<Vec<Entrant>> {
        let named = [self.civs.len(), self.teams.len(), self.difficulties.len() + people.len()];
        let last_person = people.iter().map(|seat| usize::from(seat.0));
        let players =
            self.players.unwrap_or(named.into_iter().chain(last_person).fold(2, usize::max));
        ensure!((1..=MAX_PLAYERS).contains(&players), SetupError::Seats(players));
        let computers = (players - people.len().min(players)).max(1);
        for (given, most, what, whom) in [
            (self.civs.len(), players, "civilisations", "players"),
            (self.teams.len(), players, "teams", "players"),
            (self.difficulties.len(), computers, "difficulties", "computer players"),
        ] {
            ensure!(given <= most, "{given} {what} were named for {most} {whom}");
        }
        let last = self.difficulties.last();
        let mut difficulties = self.difficulties.iter().chain(last.into_iter().cycle());
        let seats = (0..players).map(|index| {
            let mut entrant = Entrant::default();
            entrant.person = people.contains(&PlayerId(index as u8 + 1));
            entrant.civ = self.civs.get(index).cloned();
            entrant.team = self.teams.get(index).copied().filter(|&team| team != 0);
            entrant.difficulty = (!entrant.person).then(|| difficulties.next().cloned()).flatten();
            entrant
        });
        Ok(seats.collect())
    }

    pub(crate) fn skirmish(&self, people: &[PlayerId]) -> Result<Skirmish> {
        let mut skirmish = self.terms.skirmish();
        skirmish.seats = self.seats(people)?;
        skirmish.seed = self.seed.unwrap_or(skirmish.seed);
        skirmish.locked_teams = self.lock_teams;
        // Someone who plays alone cheats nobody.
        skirmish.cheats = people.len() == 1;
        skirmish.all_researched = self.techs.contains(&Techs::Researched);
        skirmish.all_techs = self.techs.contains(&Techs::Unrestricted);
        skirmish.reveal = match self.reveal {
            None => Reveal::Nothing,
            Some(Revealed::Ground) => Reveal::Ground,
            Some(Revealed::Everything) => Reveal::Everything,
        };
        Ok(skirmish)
    }
}
