//! Leads from the menu to a match and back, apart from any window.

mod company;
mod imports;
mod keeping;
mod stage;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use bartizan_platform::{Task, fresh_seed, log};
use bartizan_rules::api::sound::Occasion;
use bartizan_rules::{Checked, Id, Rules};
use bartizan_runtime::net::{Host, Joiner};
use bartizan_runtime::{
    Driver, Entrant, LoadError, Playback, Session, Skirmish, SkirmishError, Watcher,
};
use bartizan_sim::PlayerId;

use self::imports::Imports;
use self::keeping::Autosave;
use self::stage::Stage;
use crate::client::{Client, Part, Parting};
use crate::hud::Tutor;
use crate::menu::backdrop::{self, Haunt};
use crate::menu::{Door, Games, Memory, Menu, Room, Shelf, Wish};
use crate::settings::Settings;
use crate::{ClientError, Options};

/// A match to play.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Fixture {
    /// A skirmish, from the seat of its first person. With none, it is watched.
    Skirmish(Box<Skirmish>),
    /// The game's guided first game.
    Guide,
}

/// A way into a match that is already set up.
#[non_exhaustive]
pub enum Entrance {
    /// One to play on, from this seat, against the computer.
    Resumed(Box<Session>, PlayerId),
    /// One to watch.
    Replay(Box<Playback>),
    /// The waiting room of a network game, as its host.
    Hosted(Box<Host>),
    /// The same, as a guest.
    Joined(Box<Joiner>),
}

/// The match in hand.
enum Bout {
    /// One under the menu's rules, which can be begun again.
    Fixed { fixture: Fixture, from_lobby: bool },
    /// Any other, with a watcher if it follows its packs as they are saved.
    OneOff(Option<Watcher>),
}

pub(crate) struct Front {
    /// The match in hand, or else what is behind the menu.
    stage: Stage,
    pub(crate) client: Client,
    pub(crate) menu: Menu,
    bout: Option<Bout>,
    next_backdrop: Task<Option<Vec<u8>>>,
    /// What the last frame of the menu asked for.
    wish: Option<Wish>,
    /// Where the next match is to be recorded, in place of the usual folder.
    record: Option<PathBuf>,
    autosave: Autosave,
    imports: Imports,
    pub(crate) quitting: bool,
}

fn guided(rules: &Rules) -> Option<Skirmish> {
    fn name<I: Id>(rules: &Rules, id: Option<I>) -> Option<String> {
        id.map(|id| rules.names().of(id).to_owned())
    }
    let (guide, mut skirmish) = (rules.media.guide.as_ref()?, Skirmish::default());
    let (mut learner, mut opponent) = (Entrant::default(), Entrant::default());
    (learner.person, learner.civ) = (true, name(rules, guide.civilisation));
    opponent.difficulty = name(rules, Some(guide.difficulty));
    skirmish.seats = [vec![learner], vec![opponent; guide.opponents.into()]].concat();
    (skirmish.map, skirmish.size, skirmish.seed) = (name(rules, guide.map), guide.size, guide.seed);
    (skirmish.wealth, skirmish.cheats) = (name(rules, guide.wealth), true);
    Some(skirmish)
}

impl Fixture {
    /// The choices that it comes to under these rules.
    pub fn skirmish(&self, rules: &Rules) -> Result<Skirmish, ClientError> {
        match self {
            Self::Skirmish(skirmish) => Ok(Skirmish::clone(skirmish)),
            Self::Guide => guided(rules).ok_or(ClientError::NoGuide),
        }
    }
}

impl Front {
    /// At the menu; or with the `rules` of the packs given, in a match.
    pub(crate) fn new(
        games: Games,
        start: Option<(Arc<Rules>, Fixture)>,
        settings: Settings,
        memory: Memory,
        options: &Options,
    ) -> Result<Self, ClientError> {
        let (rules, fixture) = start.unzip();
        let first = rules.clone().or_else(|| bartizan_rules::check(Vec::new()).rules);
        let session =
            backdrop::blank(first.expect("the API alone is sound")).map_err(SkirmishError::from)?;
        let mut client = Client::new(&session, PlayerId(1), settings);
        (client.part, client.fogged) = (Part::Backdrop, false);
        client.circumstances.home.clone_from(&options.home);
        if options.touch {
            client.devices.expect_fingers();
        }
        let mut front = Self {
            stage: Stage::Alone(session.into()),
            client,
            menu: Menu::new(Shelf::new(games, rules), memory),
            bout: None,
            next_backdrop: Task::default(),
            wish: None,
            record: options.record.clone(),
            autosave: Autosave::default(),
            imports: Imports::new(options.import),
            quitting: false,
        };
        fixture.map(|fixture| front.begin(fixture, false)).transpose()?;
        Ok(front)
    }

    pub(crate) fn session(&self) -> &Session {
        self.stage.session()
    }

    /// The client, and the match that it shows.
    pub(crate) fn parts(&mut self) -> (&mut Client, &Session) {
        (&mut self.client, self.stage.session())
    }

    pub(crate) fn is_in_menu(&self) -> bool {
        self.bout.is_none()
    }

    fn begin(&mut self, fixture: Fixture, from_lobby: bool) -> Result<(), ClientError> {
        let Some(rules) = self.menu.shelf.rules.clone() else { return Ok(()) };
        let skirmish = fixture.skirmish(&rules)?;
        let person = skirmish.seats.iter().position(|entrant| entrant.person);
        let (seat, part) =
            (person.unwrap_or(0) as u8 + 1, person.map_or(Part::Onlooker, |_| Part::Player));
        self.show(Stage::Alone(Session::skirmish(rules, &skirmish)?.into()), PlayerId(seat), part);
        self.menu.shelf.watcher.iter().for_each(|watcher| watcher.follow(self.session().rules()));
        self.client.hud.notices.errors.clone_from(&self.menu.shelf.errors);
        self.client.hud.tutor = matches!(fixture, Fixture::Guide).then(Tutor::default);
        self.leave_menu(Bout::Fixed { fixture, from_lobby });
        Ok(())
    }

    fn begin_one_off(&mut self, stage: Stage, seat: PlayerId, part: Part, is_watched: bool) {
        self.show(stage, seat, part);
        self.client.circumstances.is_one_off = true;
        self.leave_menu(Bout::OneOff(is_watched.then(|| self.watch_packs()).flatten()));
    }

    fn leave_menu(&mut self, bout: Bout) {
        (self.bout, self.menu.lobby, self.next_backdrop) = (Some(bout), None, Task::default());
        self.begin_keeping();
    }

    pub(crate) fn enter(&mut self, entrance: Entrance) {
        let door = match entrance {
            Entrance::Resumed(mut session, seat) => {
                let seat = session.view().seats().find(|&it| it == seat).unwrap_or(PlayerId(1));
                session.take_over(seat);
                let is_watched = self.is_in_menu() || matches!(self.stage, Stage::Alone(_));
                return self.begin_one_off(Stage::Alone(session), seat, Part::Player, is_watched);
            }
            Entrance::Replay(playback) => {
                let (seat, flaw) = (playback.label().seat, playback.flaw().cloned());
                let seat =
                    seat.filter(|&seat| playback.session().view().seats().any(|it| it == seat));
                self.begin_one_off(
                    Stage::Replay(playback),
                    seat.unwrap_or(PlayerId(1)),
                    Part::Onlooker,
                    false,
                );
                self.client.fogged = seat.is_some();
                return match flaw {
                    None | Some(LoadError::CutShort) => {}
                    Some(flaw) => self.client.warn(flaw),
                };
            }
            Entrance::Hosted(host) => Door::Host(host),
            Entrance::Joined(joiner) => Door::Joiner(joiner),
        };
        if self.bout.take().is_some() {
            self.change_backdrop();
        }
        (self.menu.room, self.client.hud.dialog) = (Some(Room::new(door)), None);
    }

    fn show(&mut self, stage: Stage, seat: PlayerId, part: Part) {
        self.stage = stage;
        self.client.turn_to(self.stage.session(), seat, part);
    }

    /// Clears the picture behind the menu, and has another match made ready for it.
    fn change_backdrop(&mut self) {
        let rules = self.menu.shelf.rules.clone().unwrap_or_else(|| self.session().rules().clone());
        if let Ok(blank) = backdrop::blank(rules.clone()) {
            self.show(Stage::Alone(blank.into()), PlayerId(1), Part::Backdrop);
        }
        self.menu.haunt = None;
        self.next_backdrop = Task::start(move || backdrop::prepare(rules, fresh_seed()));
    }

    /// The watcher whose edits reach the match in hand.
    fn watcher(&self) -> Option<&Watcher> {
        match self.bout.as_ref()? {
            Bout::Fixed { .. } => self.menu.shelf.watcher.as_ref(),
            Bout::OneOff(watcher) => watcher.as_ref(),
        }
    }

    fn reload(&mut self, checked: &Checked) {
        self.client.reload(self.stage.driver(), checked);
        self.watcher().into_iter().for_each(|it| it.follow(self.session().rules()));
    }

    fn follow_files(&mut self) {
        match (self.menu.shelf.poll(), &self.bout) {
            (_, Some(Bout::OneOff(watcher))) => {
                watcher
                    .as_ref()
                    .and_then(Watcher::poll)
                    .into_iter()
                    .for_each(|it| self.reload(&it));
            }
            (Some(checked), Some(_)) => self.reload(&checked),
            (Some(checked), None) if checked.rules.is_some() => self.change_backdrop(),
            (Some(_), None) => self.menu.shelf.errors.iter().for_each(|error| log!("{error}")),
            (None, _) => {}
        }
        // Warnings are told after the changes that they may be about.
        let watcher = self.watcher().filter(|_| !self.client.review.is_pending());
        if let Some(warnings) = watcher.and_then(Watcher::warnings) {
            self.client.tell_of_warnings(&warnings);
        }
    }

    /// Takes in what has been loaded, and plays the ticks that `real` more time has made due.
    pub(crate) fn advance(&mut self, real: Duration) {
        for errand in std::mem::take(&mut self.client.circumstances.errands) {
            self.run(errand).unwrap_or_else(|error| self.client.warn(error));
        }
        self.follow_files();
        self.tend_imports();
        if let Some(saved) = self.next_backdrop.poll().flatten()
            && let Ok(session) = Session::load(self.session().rules(), &saved)
        {
            self.show(Stage::Alone(session.into()), PlayerId(1), Part::Backdrop);
            self.menu.haunt = Some(Haunt::of(&self.client, &self.stage.session().view()));
        }
        if self.is_in_menu() && self.session().view().winners().is_some() {
            self.change_backdrop();
        }
        self.tend_room();
        self.hear_party();
        self.client.advance(self.stage.driver(), real);
        if !self.is_in_menu() {
            self.go_on_keeping();
        }
        if let Some(parting) = self.client.parting.take() {
            self.part(parting);
        }
        if let Some(wish) = self.wish.take() {
            self.grant(wish);
        }
    }

    /// Rewrites what fingers and controllers have done, in the input of the frame to come.
    pub(crate) fn translate(&mut self, input: &mut egui::RawInput) {
        self.client.translate(input, &self.stage.session().view());
    }

    /// Reads one frame's input and lays out its interface.
    pub(crate) fn frame(&mut self, ui: &mut egui::Ui) {
        let view = self.stage.session().view();
        if self.bout.is_none() {
            self.wish = self.menu.frame(ui, &mut self.client, &view);
        } else {
            self.client.frame(ui, &view);
        }
        self.client.show_keyboard(ui);
        self.client.show_pointer(ui);
    }

    fn grant(&mut self, wish: Wish) {
        match wish {
            Wish::Guide => self.try_to_begin(Fixture::Guide, false),
            Wish::Skirmish => {
                let Some(skirmish) = self.menu.lobby_skirmish() else { return };
                // The lobby itself says why a match cannot begin.
                if self.begin(Fixture::Skirmish(skirmish.into()), true).is_err() {
                    self.client.mark(Occasion::OnRefusal);
                }
            }
            Wish::Host => self.host().unwrap_or_else(|error| self.client.warn(error)),
            Wish::Quit => self.quitting = true,
        }
    }

    fn part(&mut self, parting: Parting) {
        match (parting, &self.bout) {
            (Parting::Quit, _) => self.quitting = true,
            (Parting::ToMenu, _) => {
                self.bout = None;
                self.menu.draw_lots();
                self.change_backdrop();
            }
            (_, Some(Bout::Fixed { fixture, from_lobby })) => {
                let (mut fixture, from_lobby) = (fixture.clone(), *from_lobby);
                if let (Parting::Again, Fixture::Skirmish(skirmish)) = (parting, &mut fixture) {
                    self.menu.draw_lots();
                    skirmish.seed = fresh_seed();
                    if let Some(drawn) = from_lobby.then(|| self.menu.lobby_skirmish()).flatten() {
                        **skirmish = drawn;
                    }
                }
                self.try_to_begin(fixture, from_lobby);
            }
            _ => {}
        }
    }

    fn try_to_begin(&mut self, fixture: Fixture, from_lobby: bool) {
        self.begin(fixture, from_lobby).unwrap_or_else(|error| self.client.warn(error));
    }
}
