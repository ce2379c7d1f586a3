//! Leads from the menu to a match and back, apart from any window.

use std::sync::Arc;
use std::time::Duration;

use bartizan_rules::api::sound::Occasion;
use bartizan_rules::{Checked, Id, Rules};
use bartizan_runtime::{Entrant, Session, Skirmish, SkirmishError, Watcher};
use bartizan_sim::PlayerId;

use crate::ClientError;
use crate::client::{Client, Part, Parting};
use crate::hud::Tutor;
use crate::job::Job;
use crate::menu::backdrop::{self, Haunt};
use crate::menu::{Games, Memory, Menu, Shelf, Wish, fresh_seed};
use crate::settings::Settings;

/// A match to play.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Fixture {
    /// A skirmish, from the seat of its first person. With none, it is watched.
    Skirmish(Box<Skirmish>),
    /// The game's guided first game.
    Guide,
}

/// The match in hand.
#[derive(Clone)]
struct Bout {
    fixture: Fixture,
    from_lobby: bool,
}

pub(crate) struct Front {
    /// The match in hand, or else what is behind the menu.
    pub(crate) session: Session,
    pub(crate) client: Client,
    pub(crate) menu: Menu,
    bout: Option<Bout>,
    next_backdrop: Job<Option<Vec<u8>>>,
    /// What the last frame of the menu asked for.
    wish: Option<Wish>,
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
    ) -> Result<Self, ClientError> {
        let (rules, fixture) = start.unzip();
        let first = rules.clone().or_else(|| bartizan_rules::check(Vec::new()).rules);
        let session =
            backdrop::blank(first.expect("the API alone is sound")).map_err(SkirmishError::from)?;
        let mut client = Client::new(&session, PlayerId(1), settings);
        (client.part, client.fogged) = (Part::Backdrop, false);
        let menu = Menu::new(Shelf::new(games, rules), memory);
        let mut front = Self {
            session,
            client,
            menu,
            bout: None,
            next_backdrop: Job::default(),
            wish: None,
            quitting: false,
        };
        fixture.map(|fixture| front.begin(Bout { fixture, from_lobby: false })).transpose()?;
        Ok(front)
    }

    pub(crate) fn is_in_menu(&self) -> bool {
        self.bout.is_none()
    }

    fn begin(&mut self, bout: Bout) -> Result<(), ClientError> {
        let Some(rules) = self.menu.shelf.rules.clone() else { return Ok(()) };
        let skirmish = bout.fixture.skirmish(&rules)?;
        let person = skirmish.seats.iter().position(|entrant| entrant.person);
        let part = person.map_or(Part::Onlooker, |_| Part::Player);
        self.show(
            Session::skirmish(rules, &skirmish)?,
            PlayerId(person.unwrap_or(0) as u8 + 1),
            part,
        );
        self.menu.shelf.watcher.iter().for_each(|watcher| watcher.follow(self.session.rules()));
        self.client.hud.notices.errors.clone_from(&self.menu.shelf.errors);
        self.client.hud.tutor = matches!(bout.fixture, Fixture::Guide).then(Tutor::default);
        (self.bout, self.menu.lobby, self.next_backdrop) = (Some(bout), None, Job::default());
        Ok(())
    }

    fn show(&mut self, session: Session, seat: PlayerId, part: Part) {
        self.session = session;
        self.client.turn_to(&self.session, seat, part);
    }

    /// Clears the picture behind the menu, and has another match made ready for it.
    fn change_backdrop(&mut self) {
        let rules = self.menu.shelf.rules.clone().unwrap_or_else(|| self.session.rules().clone());
        if let Ok(blank) = backdrop::blank(rules.clone()) {
            self.show(blank, PlayerId(1), Part::Backdrop);
        }
        self.menu.haunt = None;
        self.next_backdrop = Job::start(move || backdrop::prepare(rules, fresh_seed()));
    }

    fn take_up(&mut self, checked: Checked) {
        if !self.is_in_menu() {
            self.client.reload(&mut self.session, &checked);
            self.menu.shelf.watcher.iter().for_each(|it| it.follow(self.session.rules()));
        } else if checked.rules.is_some() {
            self.change_backdrop();
        } else {
            self.menu.shelf.errors.iter().for_each(|error| eprintln!("{error}"));
        }
    }

    /// Takes in what has been loaded, and plays the ticks that `real` more time has made due.
    pub(crate) fn advance(&mut self, real: Duration) {
        if let Some(checked) = self.menu.shelf.poll() {
            self.take_up(checked);
        }
        // Warnings are told after the changes that they may be about.
        let is_due = !self.is_in_menu() && !self.client.review.is_pending();
        if let Some(warnings) =
            self.menu.shelf.watcher.as_ref().filter(|_| is_due).and_then(Watcher::warnings)
        {
            self.client.tell_of_warnings(&warnings);
        }
        if let Some(saved) = self.next_backdrop.poll().flatten()
            && let Ok(session) = Session::load(self.session.rules(), &saved)
        {
            self.show(session, PlayerId(1), Part::Backdrop);
            self.menu.haunt = Some(Haunt::of(&self.client, &self.session.view()));
        }
        if self.is_in_menu() && self.session.view().winners().is_some() {
            self.change_backdrop();
        }
        self.client.advance(&mut self.session, real);
        if let Some(parting) = self.client.parting.take() {
            self.part(parting);
        }
        if let Some(wish) = self.wish.take() {
            self.grant(wish);
        }
    }

    /// Reads one frame's input and lays out its interface.
    pub(crate) fn frame(&mut self, ui: &mut egui::Ui) {
        if self.is_in_menu() {
            self.wish = self.menu.frame(ui, &mut self.client, &self.session.view());
        } else {
            self.client.frame(ui, &self.session.view());
        }
    }

    fn grant(&mut self, wish: Wish) {
        match wish {
            Wish::Guide => self.try_to_begin(Bout { fixture: Fixture::Guide, from_lobby: false }),
            Wish::Skirmish => {
                let Some(skirmish) = self.menu.lobby_skirmish() else { return };
                let bout = Bout { fixture: Fixture::Skirmish(skirmish.into()), from_lobby: true };
                // The lobby itself says why a match cannot begin.
                if self.begin(bout).is_err() {
                    self.client.mark(Occasion::OnRefusal);
                }
            }
            Wish::Quit => self.quitting = true,
        }
    }

    fn part(&mut self, parting: Parting) {
        let Some(mut bout) = self.bout.clone() else { return };
        match (parting, &mut bout.fixture) {
            (Parting::Quit, _) => return self.quitting = true,
            (Parting::ToMenu, _) => {
                self.bout = None;
                self.menu.draw_lots();
                return self.change_backdrop();
            }
            (Parting::Again, Fixture::Skirmish(skirmish)) => {
                self.menu.draw_lots();
                skirmish.seed = fresh_seed();
                if let Some(drawn) = bout.from_lobby.then(|| self.menu.lobby_skirmish()).flatten() {
                    **skirmish = drawn;
                }
            }
            _ => {}
        }
        self.try_to_begin(bout);
    }

    fn try_to_begin(&mut self, bout: Bout) {
        if let Err(error) = self.begin(bout) {
            self.client.warn(error);
        }
    }
}
