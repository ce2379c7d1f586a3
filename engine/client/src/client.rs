//! One player's side of a match, apart from any window or GPU.

use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use bartizan_platform::Task;
use bartizan_rules::api::sound::Occasion;
use bartizan_rules::{ActiveId, Change, KindId, Rules};
use bartizan_runtime::{Clock, Driver, Session};
use bartizan_sim::{Action, Command, Entity, EntityId, PlayerId, View};

use crate::circumstances::Circumstances;
use crate::control::Control;
use crate::convert::loose;
use crate::gallery::Gallery;
use crate::hud::{Hud, order_in};
use crate::input::{Devices, Gestures, Selection, Viewpoint};
use crate::queries::{believed, homes, inspectable};
use crate::settings::Settings;
use crate::sound::Noises;
use crate::words::Words;
use crate::world::World;

/// What the next click on the map is waiting to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Aim {
    Build(KindId),
    Order(Control),
    Use(ActiveId),
}

/// What the person at the screen has to do with the match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    Player,
    /// A player who is out.
    Fallen,
    /// Someone with no seat, who is shown the figures of whoever owns the selection.
    Onlooker,
    /// The match is only the picture behind the menu.
    Backdrop,
}

/// What the player has asked for that takes another match, or none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Parting {
    Restart,
    /// The same choices, on a new map.
    Again,
    ToMenu,
    Quit,
}

pub(crate) struct Client {
    pub(crate) seat: PlayerId,
    pub(crate) part: Part,
    /// Whether only what the seat knows of is shown.
    pub(crate) fogged: bool,
    pub(crate) rules: Arc<Rules>,
    pub(crate) settings: Settings,
    pub(crate) words: Rc<Words>,
    pub(crate) clock: Clock,
    pub(crate) viewpoint: Viewpoint,
    pub(crate) devices: Devices,
    pub(crate) gestures: Gestures,
    pub(crate) selection: Selection<EntityId>,
    pub(crate) aim: Option<Aim>,
    /// What is under the pointer, and what a click for an order there would do.
    pub(crate) hovered: Option<EntityId>,
    pub(crate) intent: Control,
    pub(crate) gallery: Gallery,
    pub(crate) world: World,
    pub(crate) hud: Hud,
    pub(crate) noises: Noises,
    /// Real seconds since the first frame.
    pub(crate) now: f64,
    /// Commands given since they were last sent.
    pub(crate) outbox: Vec<Command>,
    pub(crate) parting: Option<Parting>,
    /// Whether the interface's panels are shown, and not just the minimap.
    pub(crate) panels: bool,
    pub(crate) circumstances: Circumstances,
    /// How often the match had leapt when it was last looked at.
    leaps: u32,
    /// Finds out what the last reload has changed.
    pub(crate) review: Task<Vec<Change>>,
}

impl Client {
    /// A client looking at the seat's town.
    pub(crate) fn new(session: &Session, seat: PlayerId, settings: Settings) -> Self {
        let (view, rules) = (session.view(), session.rules());
        let mut client = Self {
            seat,
            part: Part::Player,
            fogged: true,
            rules: rules.clone(),
            words: Rc::new(Words::new(rules, &settings.language)),
            settings,
            clock: Clock::default(),
            viewpoint: Viewpoint::new(view.ground()),
            devices: Devices::default(),
            gestures: Gestures::default(),
            selection: Selection::default(),
            aim: None,
            hovered: None,
            intent: Control::Pointing,
            gallery: Gallery::default(),
            world: World::default(),
            hud: Hud::default(),
            noises: Noises::default(),
            now: 0.0,
            outbox: Vec::new(),
            parting: None,
            panels: true,
            circumstances: Circumstances::default(),
            leaps: session.leaps(),
            review: Task::default(),
        };
        client.take_up(rules);
        if let Some(home) = homes(&view, seat).first() {
            client.viewpoint.look_at(loose(home.at));
        }
        client
    }

    /// Turns to another match, keeping what belongs to the player and to the window.
    pub(crate) fn turn_to(&mut self, session: &Session, seat: PlayerId, part: Part) {
        let old = std::mem::replace(self, Self::new(session, seat, self.settings.clone()));
        (self.part, self.fogged) = (part, part == Part::Player);
        (self.now, self.gestures, self.words) = (old.now, old.gestures, old.words);
        (self.gallery.library, self.gallery.album) = (old.gallery.library, old.gallery.album);
        self.words = Rc::new(self.words.under(&self.rules));
        (self.circumstances.home, self.devices) = (old.circumstances.home, old.devices);
        self.hud.succeed(old.hud, old.part == Part::Backdrop && part == Part::Backdrop);
    }

    pub(crate) fn take_up(&mut self, rules: &Arc<Rules>) {
        self.rules = rules.clone();
        self.words = Rc::new(self.words.under(rules));
        self.gallery.take_up(rules);
        self.world.take_up(rules);
        self.hud.take_up(rules);
    }

    /// Sends the commands given, then plays the ticks that `real` more time has made due.
    pub(crate) fn advance(&mut self, driver: &mut dyn Driver, real: Duration) {
        if let Some(changes) = self.review.poll() {
            self.tell_of_changes(driver.session(), &changes);
        }
        for command in std::mem::take(&mut self.outbox) {
            let tutor = self.hud.tutor.as_ref();
            let order = tutor.and_then(|_| order_in(&driver.session().view(), &command));
            match driver.order(self.seat, &command) {
                Ok(()) => {
                    self.note(order);
                    self.acknowledge(&driver.session().view(), &command);
                }
                Err(refusal) => self.refuse(refusal),
            }
        }
        let is_held = self.hud.holds_the_match() && self.circumstances.company.is_none();
        let due = driver.due(&mut self.clock, if is_held { Duration::ZERO } else { real });
        self.keep_up_with(driver.session());
        self.play(driver, due);
        self.keep_up_with(driver.session());
    }

    /// Notices what a recording or a host has done to the match, besides playing it.
    fn keep_up_with(&mut self, session: &Session) {
        if std::mem::replace(&mut self.leaps, session.leaps()) != session.leaps() {
            self.look_afresh(session);
            self.hud.outcome = Default::default();
        } else if !Arc::ptr_eq(&self.rules, session.rules()) {
            self.take_up_edit(session.rules());
        }
        self.words.name_people(session.people());
    }

    /// Forgets what it has made of the match so far. Returns whether the map is as large as it was.
    pub(crate) fn look_afresh(&mut self, session: &Session) -> bool {
        self.take_up(session.rules());
        self.hud.survey.start_afresh();
        self.world.remember_places(&session.view());
        let is_alike = self.viewpoint.reshape(session.view().ground());
        if !is_alike {
            self.viewpoint = Viewpoint::new(session.view().ground());
        }
        is_alike
    }

    pub(crate) fn play(&mut self, driver: &mut dyn Driver, ticks: u32) {
        for left in (0..ticks).rev() {
            if left == 0 {
                self.world.remember_places(&driver.session().view());
            }
            let events = driver.play_tick().to_vec();
            let view = driver.session().view();
            events.into_iter().for_each(|event| self.hear(&view, event));
        }
    }

    /// One of those ordered answers, in the form that the order has left it in.
    fn acknowledge(&mut self, view: &View<'_>, command: &Command) {
        if matches!(command.action, Action::Cheat(_)) {
            self.hud.survey.start_afresh();
        }
        let Some(first) = command.by.first().and_then(|&id| view.get(id)) else { return };
        match command.action {
            Action::Deal { buying: true, .. } => self.mark(Occasion::OnPurchase),
            Action::Deal { .. } => self.mark(Occasion::OnSale),
            Action::Delete | Action::Stop | Action::Stance(_) | Action::Formation(_) => {}
            _ if first.kind.movement.is_none() => {}
            Action::Move(_) | Action::Smart { target: None, .. } | Action::Patrol(_) => {
                self.noises.answer(view, &first, |it| it.sent.as_ref());
            }
            _ => self.noises.answer(view, &first, |it| it.roused.as_ref().or(it.sent.as_ref())),
        }
    }

    pub(crate) fn mark(&mut self, occasion: Occasion) {
        let stand_in = match occasion {
            Occasion::OnMonument | Occasion::OnHoard | Occasion::OnSpying => {
                Some(Occasion::OnAnnouncement)
            }
            Occasion::OnMonumentLost | Occasion::OnHoardLost => Some(Occasion::OnDefeat),
            Occasion::OnPredator => Some(Occasion::OnTownAttacked),
            Occasion::OnTemptation => Some(Occasion::OnArmyAttacked),
            Occasion::OnPickUp | Occasion::OnFind => Some(Occasion::OnHerding),
            Occasion::OnDeparture => Some(Occasion::OnChat),
            Occasion::OnLesson => Some(Occasion::OnResearch),
            _ => None,
        };
        self.noises.mark(&self.rules, [occasion].into_iter().chain(stand_in));
    }

    /// What every frame begins with. Gives the real seconds since the last.
    pub(crate) fn begin_frame(&mut self, ui: &egui::Ui) -> f32 {
        let now = ui.input(|input| input.time);
        let elapsed = (now - std::mem::replace(&mut self.now, now)).min(0.25) as f32;
        self.gallery.library.update();
        self.gallery.album.open(ui.ctx());
        self.gallery.album.begin_frame();
        for error in self.gallery.library.take_errors() {
            self.warn(error);
        }
        if self.words.language != self.settings.language {
            self.words = Rc::new(Words::new(&self.rules, &self.settings.language));
        }
        self.install_font(ui.ctx());
        elapsed
    }

    /// Reads one frame's input and lays out its interface.
    pub(crate) fn frame(&mut self, ui: &mut egui::Ui, view: &View<'_>) {
        let (elapsed, layout) = (self.begin_frame(ui), self.layout(ui.ctx().content_rect()));
        self.viewpoint.fit(layout.window, layout.field);
        self.viewpoint.cover(if layout.is_snug { layout.panel.height() } else { 0.0 });
        self.follow_outcome(view);

        let eyes = self.eyes();
        self.selection.narrow(|id| inspectable(view, eyes, id).is_some());
        if self.commanded(view).next().is_none() {
            self.aim.take_if(|aim| *aim != Aim::Order(Control::SendFlare));
        }
        // Clicks are aimed at the last frame's picture, so they come before the next is worked out.
        self.read_input(ui.ctx(), view, elapsed);
        if self.part == Part::Onlooker && !self.fogged {
            let owner = self.selected(view).next().map(|entity| entity.owner);
            self.seat = owner.filter(|&owner| owner != PlayerId::NATURE).unwrap_or(self.seat);
        }
        self.look(view, elapsed);
        self.point(ui.ctx(), view);
        let camera = self.viewpoint.camera;
        self.show_hud(ui, view, &layout, elapsed);
        // The minimap and some buttons move the view, and the new place needs its fog.
        if self.viewpoint.camera != camera {
            self.look(view, 0.0);
        }
    }

    /// Whose knowledge limits the picture.
    pub(crate) fn eyes(&self) -> Option<PlayerId> {
        self.fogged.then_some(self.seat)
    }

    pub(crate) fn selected<'a>(&self, view: &View<'a>) -> impl Iterator<Item = Entity<'a>> {
        self.selection.ids().iter().filter_map(|&id| believed(view, self.eyes(), id))
    }

    /// The part of the selection that takes orders.
    pub(crate) fn commanded<'a>(&self, view: &View<'a>) -> impl Iterator<Item = Entity<'a>> {
        self.selected(view).filter(|entity| self.commands(view, entity))
    }

    pub(crate) fn commands(&self, view: &View<'_>, entity: &Entity<'_>) -> bool {
        self.part == Part::Player && view.obeys(self.seat, entity)
    }

    /// Whether a seat is, or was, that of the person at the screen.
    pub(crate) fn sits_in(&self, seat: PlayerId) -> bool {
        seat == self.seat && matches!(self.part, Part::Player | Part::Fallen)
    }
}
