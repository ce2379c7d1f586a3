//! The guided first game: which lesson is being given, and when it is done.

mod panel;

use bartizan_rules::api::guide::{Deed, Lesson};
use bartizan_rules::api::sound::Occasion;
use bartizan_sim::{Action, Command, Entity, EntityId, PlayerId, View};
use glam::Vec2;

use crate::client::Client;
use crate::control::Control;
use crate::convert::loose;
use crate::input::Device;
use crate::queries::homes;

/// The tiles that the view must travel to count as scrolled.
const SCROLL: f32 = 8.0;
/// The real seconds that a lesson stays once it is done, and between two looks over the map.
const PRAISE: f64 = 1.5;
const GLANCE: f64 = 0.5;

/// Something that the learner has done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Act {
    Zoomed,
    Moved,
    Grouped,
    Recalled,
    Used(Control),
}

/// How the present lesson stands.
#[derive(Default)]
pub(crate) struct Tutor {
    pub(crate) lesson: usize,
    acts: Vec<Act>,
    /// The middle of the view and its zoom in the last frame, and how far it has come.
    camera: Option<(Vec2, f32)>,
    travelled: f32,
    /// When it was done.
    done: Option<f64>,
    /// Its words and what it points to, and when those are next worked out.
    pub(crate) text: String,
    pub(crate) shown: Option<EntityId>,
    next_glance: f64,
}

/// What a command amounts to. It must be asked before the command is carried out.
pub(crate) fn order_in(view: &View<'_>, command: &Command) -> Option<Act> {
    let mut actors = command.by.iter().filter_map(|&id| view.get(id));
    let action = match command.action {
        Action::Smart { at, target } => {
            let first = actors.clone().next()?;
            let meant = target
                .and_then(|id| view.get(id))
                .and_then(|target| actors.find_map(|actor| view.intent(&actor, &target)));
            let moves = first.kind.movement.is_some();
            meant.unwrap_or(if moves { Action::Move(at) } else { Action::Rally { at, target } })
        }
        action => action,
    };
    matches!(action, Action::Move(_)).then_some(Act::Moved).or(Control::of(action).map(Act::Used))
}

fn lessons<'a>(view: &View<'a>) -> &'a [Lesson] {
    view.rules().media.guide.as_ref().map_or(&[], |guide| &guide.lessons)
}

impl Client {
    pub(crate) fn note(&mut self, act: Option<Act>) {
        if let Some((tutor, act)) = self.hud.tutor.as_mut().zip(act)
            && !tutor.acts.contains(&act)
        {
            tutor.acts.push(act);
        }
    }

    fn lesson<'a>(&self, view: &View<'a>) -> Option<&'a Lesson> {
        lessons(view).get(self.hud.tutor.as_ref()?.lesson)
    }

    fn next_lesson(&mut self) {
        let next = |tutor: Tutor| Tutor { lesson: tutor.lesson + 1, ..Tutor::default() };
        self.hud.tutor = self.hud.tutor.take().map(next);
    }

    pub(super) fn follow_guide(&mut self, view: &View<'_>) {
        let done = self.hud.tutor.as_ref().and_then(|tutor| tutor.done);
        if done.is_some_and(|done| self.now >= done + PRAISE) {
            self.next_lesson();
        }
        let Some((lesson, mut tutor)) = self.lesson(view).zip(self.hud.tutor.take()) else {
            return;
        };
        let (middle, zoom) =
            (self.viewpoint.flat(self.viewpoint.field.center()), self.viewpoint.camera.zoom);
        let before = tutor.camera.replace((middle, zoom)).unwrap_or((middle, zoom));
        tutor.travelled += if before.1 == zoom { before.0.distance(middle) } else { 0.0 };
        if self.now >= tutor.next_glance {
            (tutor.text, tutor.next_glance) = (self.wording(view, lesson), self.now + GLANCE);
            tutor.shown = self.example(view, lesson);
        }
        let (met, all) = self.headway(view, lesson, &tutor);
        if all > 0 && met == all && tutor.done.is_none() {
            tutor.done = Some(self.now);
            self.mark(Occasion::OnLesson);
        }
        self.hud.tutor = Some(tutor);
        self.note((before.1 != zoom).then_some(Act::Zoomed));
    }

    /// How many of a lesson's deeds and conditions are met, and how many it has.
    fn headway(&self, view: &View<'_>, lesson: &Lesson, tutor: &Tutor) -> (usize, usize) {
        let has = |act| tutor.acts.contains(&act);
        let done = lesson.deeds.iter().filter(|deed| match deed {
            Deed::Scroll => tutor.travelled >= SCROLL,
            Deed::Zoom => has(Act::Zoomed),
            Deed::Move => has(Act::Moved),
            Deed::Group => has(Act::Grouped) && has(Act::Recalled),
            Deed::Select(deed) => {
                self.commanded(view).filter(|it| deed.what.admits(&it.kind.labels)).count() >= deed.count
            }
            Deed::Gather(deed) => self.hud.survey.counts.at_work(deed.resource) >= deed.count,
            Deed::Control(deed) => tutor.acts.iter().any(
                |act| matches!(act, Act::Used(used) if deed.of.iter().any(|it| it.as_str() == used.name())),
            ),
        });
        let held = lesson.until.iter().filter(|condition| view.holds(self.seat, condition));
        (done.count() + held.count(), lesson.deeds.len() + lesson.until.len())
    }

    /// A lesson's description, with the player's keys filled in.
    fn wording(&self, view: &View<'_>, lesson: &Lesson) -> String {
        let mut makers: Vec<_> = view.entities().filter(|it| self.commands(view, it)).collect();
        makers.sort_by_key(|it| it.kind.id);
        makers.dedup_by_key(|it| it.kind.id);
        let keys = lesson.keys.iter().map(|name| {
            if let Some(control) = Control::global().find(|it| it.name() == name.as_str())
                && self.devices.lacks_keys
            {
                return self.key_label(control);
            }
            let way = makers.iter().find_map(|&maker| self.way_to(view, maker, name.as_str()));
            let keys: Option<Vec<_>> = match way {
                Some(way) => way.into_iter().map(|(_, key)| key).collect(),
                None => self.keys_of(name.as_str()).first().map(|&key| vec![key]),
            };
            let keys =
                keys.map(|keys| Vec::from_iter(keys.iter().map(ToString::to_string)).join(", "));
            keys.unwrap_or_else(|| self.words.of("no key").to_owned())
        });
        let keys: Vec<_> = keys.collect();
        let by_touch = lesson.by_touch.as_ref().filter(|_| self.devices.device == Device::Finger);
        self.words.fill(
            by_touch.unwrap_or(&lesson.description),
            &Vec::from_iter(keys.iter().map(|key| key as _)),
        )
    }

    /// What a lesson points to: the nearest to the player's home.
    fn example(&self, view: &View<'_>, lesson: &Lesson) -> Option<EntityId> {
        let home = loose(homes(view, self.seat).first().filter(|_| !lesson.shows.is_empty())?.at);
        let fits = |it: &Entity<'_>| match lesson.hostile {
            true => view.hostile(self.seat, it.owner),
            false => [self.seat, PlayerId::NATURE].contains(&it.owner),
        };
        let all = view.entities().filter(|it| it.alive && lesson.shows.selects(&it.kind.labels));
        let distance = |it: &Entity<'_>| loose(it.at).distance_squared(home);
        all.filter(fits).min_by(|a, b| distance(a).total_cmp(&distance(b))).map(|it| it.id)
    }
}
