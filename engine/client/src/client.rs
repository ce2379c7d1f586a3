//! One player's side of a match, apart from any window or GPU.

use std::time::Duration;

use bartizan_rules::{ActiveId, Checked, KindId};
use bartizan_runtime::{Clock, Session};
use bartizan_sim::{Command, Entity, EntityId, PlayerId, View};
use glam::Vec2;

use crate::convert::loose;
use crate::gallery::Gallery;
use crate::hud::{Hud, Layout};
use crate::input::{Gestures, Selection, Viewpoint};
use crate::world::World;

/// What the next click on the map is waiting to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Aim {
    Build(KindId),
    Order(Aimed),
}

/// An order that is pointed at a place or a thing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Aimed {
    Advance,
    Enter,
    Follow,
    Patrol,
    Guard,
    Bombard,
    Land,
    Use(ActiveId),
}

pub(crate) struct Client {
    pub(crate) seat: PlayerId,
    /// Whether only what the seat knows of is shown.
    pub(crate) fogged: bool,
    pub(crate) clock: Clock,
    pub(crate) viewpoint: Viewpoint,
    pub(crate) gestures: Gestures,
    pub(crate) selection: Selection<EntityId>,
    pub(crate) aim: Option<Aim>,
    /// What is under the pointer.
    pub(crate) hovered: Option<EntityId>,
    pub(crate) gallery: Gallery,
    pub(crate) world: World,
    pub(crate) hud: Hud,
    /// Real seconds since the first frame.
    pub(crate) now: f64,
    /// Commands given since they were last sent.
    pub(crate) outbox: Vec<Command>,
}

impl Client {
    /// A client looking at the seat's town.
    pub(crate) fn new(view: &View<'_>, seat: PlayerId) -> Self {
        let mut viewpoint = Viewpoint::new(Vec2::splat(view.ground().side() as f32));
        if let Some(home) = home(view, seat) {
            viewpoint.look_at(loose(home.at));
        }
        Self {
            seat,
            fogged: true,
            clock: Clock::default(),
            viewpoint,
            gestures: Gestures::default(),
            selection: Selection::default(),
            aim: None,
            hovered: None,
            gallery: Gallery::default(),
            world: World::default(),
            hud: Hud::new(view.rules()),
            now: 0.0,
            outbox: Vec::new(),
        }
    }

    /// Sends the commands given, then plays the ticks that `real` more time has made due.
    pub(crate) fn advance(&mut self, session: &mut Session, real: Duration) {
        for command in self.outbox.drain(..) {
            if let Err(refusal) = session.command(self.seat, &command) {
                self.hud.notices.refuse(refusal, session.rules(), self.now);
            }
        }
        for left in (0..self.clock.advance(real, &session.rules().game)).rev() {
            if left == 0 {
                self.world.remember_places(&session.view());
            }
            let events = session.tick().to_vec();
            for event in events {
                self.hud.notices.hear(&session.view(), self.seat, event, self.now);
            }
        }
    }

    /// Takes up edited rules, or shows why it cannot.
    pub(crate) fn reload(&mut self, session: &mut Session, checked: Checked) {
        checked.diagnostics.iter().for_each(|diagnostic| eprintln!("{diagnostic}"));
        if let Some(rules) = &checked.rules {
            session.reload(rules);
            self.gallery.rules_changed();
            self.world.rules_changed();
            self.hud.rules_changed(session.rules());
            eprintln!("rules reloaded");
        } else {
            eprintln!("the match plays on under the last good rules");
        }
        self.hud.notices.reloaded(checked, self.now);
    }

    /// Reads one frame's input and lays out its interface.
    pub(crate) fn frame(&mut self, ui: &mut egui::Ui, view: &View<'_>) {
        let now = ui.input(|input| input.time);
        let elapsed = (now - std::mem::replace(&mut self.now, now)).min(0.25) as f32;
        let window = ui.ctx().content_rect();
        let layout = Layout::new(window);
        self.viewpoint.fit(window, layout.field);
        self.gallery.library.update();
        for error in self.gallery.library.take_errors() {
            self.hud.notices.warn(error, self.now);
        }
        // Once the match is decided for this seat, there is nothing left to hide.
        self.fogged &= view.winners().is_none()
            && view.player(self.seat).is_some_and(|player| !player.defeated);

        let eyes = self.eyes();
        self.selection.narrow(|id| inspectable(view, eyes, id).is_some());
        if self.commanded(view).next().is_none() {
            self.aim = None;
        }
        // Clicks are aimed at the last frame's picture, so they come before the next is worked out.
        self.read_input(ui.ctx(), view, elapsed);
        self.look(view, elapsed);
        self.point(ui.ctx(), view);
        self.show_hud(ui, view, &layout);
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

/// The heart of a player's town: a maker that also takes in resources, or the nearest thing to one.
pub(crate) fn home<'a>(view: &View<'a>, seat: PlayerId) -> Option<Entity<'a>> {
    let owned = view.entities().filter(|entity| entity.owner == seat && entity.alive);
    owned.min_by_key(|Entity { kind, .. }| {
        (kind.create.is_none(), kind.drop_site.is_none(), kind.footprint.is_none())
    })
}

/// Whether an entity gathers or builds, in any of its jobs.
pub(crate) fn is_worker<'a>(view: &View<'a>, entity: &Entity<'a>) -> bool {
    view.working_forms(entity).any(|form| form.build.is_some() || !form.gathers.is_empty())
}
