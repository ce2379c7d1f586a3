//! One player's side of a match, apart from any window or GPU.

use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use bartizan_rules::api::sound::Occasion;
use bartizan_rules::{ActiveId, Checked, KindId, Rules};
use bartizan_runtime::{Clock, Session};
use bartizan_sim::{Action, Command, Entity, EntityId, PlayerId, View};

use crate::control::Control;
use crate::convert::loose;
use crate::gallery::Gallery;
use crate::hud::{Hud, Layout};
use crate::input::{Gestures, Selection, Viewpoint};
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

pub(crate) struct Client {
    pub(crate) seat: PlayerId,
    /// Whether only what the seat knows of is shown.
    pub(crate) fogged: bool,
    pub(crate) rules: Arc<Rules>,
    pub(crate) settings: Settings,
    pub(crate) words: Rc<Words>,
    pub(crate) clock: Clock,
    pub(crate) viewpoint: Viewpoint,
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
    pub(crate) leaving: bool,
}

impl Client {
    /// A client looking at the seat's town.
    pub(crate) fn new(session: &Session, seat: PlayerId, settings: Settings) -> Self {
        let (view, rules) = (session.view(), session.rules());
        let mut client = Self {
            seat,
            fogged: true,
            rules: rules.clone(),
            words: Rc::new(Words::new(rules, &settings.language)),
            settings,
            clock: Clock::default(),
            viewpoint: Viewpoint::new(view.ground()),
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
            leaving: false,
        };
        client.take_up(rules);
        if let Some(home) = homes(&view, seat).first() {
            client.viewpoint.look_at(loose(home.at));
        }
        client
    }

    fn take_up(&mut self, rules: &Arc<Rules>) {
        self.rules = rules.clone();
        self.words = Rc::new(Words::new(rules, &self.settings.language));
        self.gallery.take_up(rules);
        self.world.take_up(rules);
        self.hud.take_up(rules);
    }

    /// Sends the commands given, then plays the ticks that `real` more time has made due.
    pub(crate) fn advance(&mut self, session: &mut Session, real: Duration) {
        for command in std::mem::take(&mut self.outbox) {
            match session.command(self.seat, &command) {
                Ok(_) => self.acknowledge(&session.view(), &command),
                Err(refusal) => self.refuse(refusal),
            }
        }
        let real = if self.hud.holds_the_match() { Duration::ZERO } else { real };
        for left in (0..self.clock.advance(real, &session.rules().game)).rev() {
            if left == 0 {
                self.world.remember_places(&session.view());
            }
            let events = session.tick().to_vec();
            let view = session.view();
            events.into_iter().for_each(|event| self.hear(&view, event));
        }
    }

    /// One of those ordered answers, in the form that the order has left it in.
    fn acknowledge(&mut self, view: &View<'_>, command: &Command) {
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
        self.noises.mark(&self.rules, occasion);
    }

    /// Takes up edited rules, or shows why it cannot.
    pub(crate) fn reload(&mut self, session: &mut Session, checked: Checked) {
        checked.diagnostics.iter().for_each(|diagnostic| eprintln!("{diagnostic}"));
        if let Some(rules) = &checked.rules {
            session.reload(rules);
            self.take_up(session.rules());
            eprintln!("rules reloaded");
        } else {
            eprintln!("the match plays on under the last good rules");
        }
        self.tell_of_reload(checked);
    }

    /// Reads one frame's input and lays out its interface.
    pub(crate) fn frame(&mut self, ui: &mut egui::Ui, view: &View<'_>) {
        let now = ui.input(|input| input.time);
        let elapsed = (now - std::mem::replace(&mut self.now, now)).min(0.25) as f32;
        let layout = Layout::new(ui.ctx().content_rect());
        self.viewpoint.fit(layout.window, layout.field);
        self.gallery.library.update();
        self.gallery.album.begin_frame();
        for error in self.gallery.library.take_errors() {
            self.warn(error);
        }
        if self.words.language != self.settings.language {
            self.words = Rc::new(Words::new(&self.rules, &self.settings.language));
        }
        self.follow_outcome(view);

        let eyes = self.eyes();
        self.selection.narrow(|id| inspectable(view, eyes, id).is_some());
        if self.commanded(view).next().is_none() {
            self.aim.take_if(|aim| *aim != Aim::Order(Control::SendFlare));
        }
        // Clicks are aimed at the last frame's picture, so they come before the next is worked out.
        self.read_input(ui.ctx(), view, elapsed);
        self.look(view, elapsed);
        self.point(ui.ctx(), view);
        self.show_hud(ui, view, &layout, elapsed);
    }

    /// Once the match is decided for this seat, there is nothing left to hide.
    fn follow_outcome(&mut self, view: &View<'_>) {
        let defeated = view.player(self.seat).is_none_or(|player| player.defeated);
        if (defeated || view.winners().is_some()) && std::mem::take(&mut self.fogged) {
            let won = view.winners().is_some_and(|winners| winners.contains(&self.seat));
            self.mark(if won { Occasion::OnWin } else { Occasion::OnLoss });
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
        self.selected(view).filter(|entity| self.commands(entity))
    }

    pub(crate) fn commands(&self, entity: &Entity<'_>) -> bool {
        entity.owner == self.seat && entity.alive
    }
}

/// An entity as `eyes` believe it to be; with none, as it is.
pub(crate) fn believed<'a>(
    view: &View<'a>,
    eyes: Option<PlayerId>,
    id: EntityId,
) -> Option<Entity<'a>> {
    eyes.map_or_else(|| view.get(id), |seat| view.believed(seat, id))
}

/// Whether an entity is there and is seen, so that its present figures may be shown.
pub(crate) fn is_in_sight(view: &View<'_>, eyes: Option<PlayerId>, id: EntityId) -> bool {
    view.get(id).is_some_and(|entity| eyes.is_none_or(|seat| view.sees(seat, &entity)))
}

/// An entity that can be selected: it is known of, and is neither a missile nor bare remains.
pub(crate) fn inspectable<'a>(
    view: &View<'a>,
    eyes: Option<PlayerId>,
    id: EntityId,
) -> Option<Entity<'a>> {
    let entity = believed(view, eyes, id)?;
    ((entity.alive
        || entity.kind.harvestable.is_some()
        || view.is_renewable(entity.owner, &entity))
        && view.flight(&entity).is_none()
        && view.container(&entity).is_none())
    .then_some(entity)
}

/// The hearts of a player's town: makers that also take in resources, or the nearest thing to those.
pub(crate) fn homes<'a>(view: &View<'a>, seat: PlayerId) -> Vec<Entity<'a>> {
    let rank = |Entity { kind, .. }: &Entity<'_>| {
        (
            kind.create.is_none(),
            kind.drop_site.is_none(),
            kind.room.is_none(),
            kind.footprint.is_none(),
        )
    };
    let owned = || view.entities().filter(|entity| entity.owner == seat && entity.alive);
    let best = owned().map(|entity| rank(&entity)).min();
    owned().filter(|entity| Some(rank(entity)) == best).collect()
}

/// Whether an entity gathers or builds, in any of its jobs.
pub(crate) fn is_worker<'a>(view: &View<'a>, entity: &Entity<'a>) -> bool {
    view.working_forms(entity).any(|form| form.build.is_some() || !form.gathers.is_empty())
}
