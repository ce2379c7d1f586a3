//! Saving, loading, recording and watching.

use std::error::Error;
use std::path::{Path, PathBuf};

use bartizan_platform::{Task, fs};
use bartizan_rules::{Checked, Pack};
use bartizan_runtime::{Archive, LoadError, Playback, Save, Session, Watcher, write_whole};
use bartizan_sim::PlayerId;

use super::{Entrance, Front, Stage};
use crate::circumstances::{Errand, REPLAYS, Reel, SAVES};
use crate::hud::theme::GOOD;

/// The game time between autosaves, in milliseconds, and how many are kept.
const AUTOSAVE_PERIOD: u64 = 300_000;
const AUTOSAVES: u8 = 3;

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

/// The next autosave's game time, and the writing of the last.
#[derive(Default)]
pub(super) struct Autosave(u64, Task<Result<(), String>>);

fn unopened(path: &Path) -> impl FnOnce(LoadError) -> String {
    move |error| format!("cannot open {}: {error}", path.display())
}

impl Front {
    pub(super) fn archive(&self) -> Archive {
        let games = &self.menu.shelf.games;
        let given = games.library.stack(&games.given).unwrap_or_default();
        Archive::new(games.library.clone(), given, self.client.circumstances.home.clone())
    }

    fn own_seat(&self) -> Option<PlayerId> {
        Some(self.client.seat).filter(|&seat| self.client.sits_in(seat))
    }

    /// A watcher of the packs of a match that the menu did not choose, if they are all to be found.
    pub(super) fn watch_packs(&self) -> Option<Watcher> {
        let (library, rules) = (&self.menu.shelf.games.library, self.session().rules());
        let source = |pack: &Pack| pack.path().map_or_else(|| pack.name().into(), PathBuf::from);
        let wanted: Vec<_> = rules.packs().iter().map(source).collect();
        library.stack(&wanted).ok()?;
        let watcher = Watcher::new(library.clone(), wanted, &Checked::of(rules)).ok()?;
        watcher.follow(rules);
        Some(watcher)
    }

    /// Has a match that has just come on the screen recorded and autosaved.
    pub(super) fn begin_keeping(&mut self) {
        let clock = self.session().view().clock();
        self.autosave.0 = clock.saturating_add(AUTOSAVE_PERIOD);
        if matches!(self.stage, Stage::Replay(_)) {
            return;
        }
        let (archive, rules) = (self.archive(), self.session().rules().clone());
        let stem = rules.game_pack().map_or("match", Pack::name);
        let usual =
            archive.vacant(REPLAYS.0, stem, REPLAYS.1).filter(|_| self.client.settings.record);
        let Some(path) = self.record.take().or(usual) else { return };
        let seat = self.own_seat();
        if let Err(error) = self.stage.record(&path, seat).and_then(|()| archive.keep(&rules)) {
            self.client.warn(error);
        }
    }

    pub(super) fn go_on_keeping(&mut self) {
        if let Stage::Replay(playback) = &self.stage {
            let (ticks, differs) = (playback.ticks(), playback.divergence().is_some());
            self.client.circumstances.reel =
                Some(Reel { ticks, last_clock: playback.last_clock(), differs });
            return;
        }
        if self.session().has_recording_failed()
            && let Err(error) = self.stage.stop_recording()
        {
            self.client.warn(error);
        }
        if let Some(Err(error)) = self.autosave.1.poll() {
            self.client.warn(error);
        }
        let clock = self.session().view().clock();
        let is_wanted =
            self.client.settings.autosave && self.own_seat().is_some() && clock >= self.autosave.0;
        let Some(home) = self.client.circumstances.home.as_ref().filter(|_| is_wanted) else {
            return;
        };
        let paths =
            (1..=AUTOSAVES).map(|it| home.join(SAVES.0).join(format!("Autosave {it}.{}", SAVES.1)));
        let oldest = paths.min_by_key(|path| fs::modified(path));
        let (path, bytes) = (oldest.unwrap_or_default(), self.session().save_from(self.own_seat()));
        let archive = Archive::new(Default::default(), Vec::new(), Some(home.clone()));
        let rules = self.session().rules().clone();
        let write = move || write_whole(&path, &bytes).and_then(|()| archive.keep(&rules));
        let job = Task::start(move || write().map_err(|error| error.to_string()));
        self.autosave = Autosave(clock.saturating_add(AUTOSAVE_PERIOD), job);
    }

    /// The system is taking the game off the screen, and may end it without another word.
    pub(crate) fn suspend(&mut self) {
        if self.is_in_menu() {
            return;
        }
        self.client.clock.paused |= self.client.circumstances.company.is_none();
        self.autosave.1.finish();
        self.autosave.0 = 0;
        self.go_on_keeping();
        if let Some(Err(error)) = self.autosave.1.finish() {
            self.client.warn(error);
        }
    }

    /// A saved match under its packs as they are now, with the seat that it was saved from.
    pub(super) fn load(&mut self, path: &Path) -> Outcome<(Session, Option<PlayerId>)> {
        let (archive, save) = (self.archive(), Save::open(path).map_err(unopened(path))?);
        let checked = bartizan_rules::check(save.packs(&archive).map_err(unopened(path))?);
        let rules = checked
            .rules
            .clone()
            .ok_or_else(|| LoadError::Rules(checked.errors().cloned().collect()));
        let session =
            rules.and_then(|rules| save.resume(&rules, &archive)).map_err(unopened(path))?;
        Ok((session, save.label().seat))
    }

    /// Plays on alone, from the seat in view.
    fn take_over(&mut self) -> Outcome {
        let (seat, viewpoint) = (self.client.seat, self.client.viewpoint.clone());
        let session = Session::load(self.session().rules(), &self.session().save())?;
        self.enter(Entrance::Resumed(session.into(), seat));
        self.client.viewpoint = viewpoint;
        Ok(())
    }

    pub(super) fn run(&mut self, errand: Errand) -> Outcome {
        match (errand, &mut self.stage) {
            (Errand::Save(path), _) => {
                write_whole(&path, &self.session().save_from(self.own_seat()))?;
                let name = path.file_stem().unwrap_or_default().display();
                self.client.tell(self.client.words.fill("Saved as {1}", &[&name]), GOOD);
                self.archive().keep(self.session().rules())?;
            }
            (Errand::Load(path), _) => {
                let (session, seat) = self.load(&path)?;
                self.enter(Entrance::Resumed(session.into(), seat.unwrap_or(PlayerId(1))));
            }
            (Errand::Watch(path), _) => {
                let playback = Playback::open(&path, &self.archive()).map_err(unopened(&path))?;
                self.enter(Entrance::Replay(playback.into()));
            }
            (Errand::Rehost(path), _) => self.rehost(&path)?,
            (Errand::Join(joining), _) => self.join(joining),
            (Errand::Seek(tick), Stage::Replay(playback)) => playback.seek(tick)?,
            (Errand::TakeOver, _) => self.take_over()?,
            (Errand::Say(remark), stage) => {
                stage.party().into_iter().for_each(|it| it.say(remark.clone()))
            }
            (Errand::StopWaiting, Stage::Host(host)) => host.stop_waiting(),
            _ => {}
        }
        Ok(())
    }
}
