//! How one entity looks in one frame.

use std::f32::consts::TAU;

use bartizan_art::{Frame, Library, Look, SheetId};
use bartizan_render::{Camera, Layer};
use bartizan_rules::Kind;
use bartizan_rules::api::ObjectName;
use bartizan_sim::{Doing, Entity, EntityId, PlayerId, Recollection, View};
use egui::Rect;
use glam::{Vec2, Vec3};

use crate::client::Client;
use crate::convert::{half_footprint, loose, pos};

/// Seconds of game time for one round of standing, working or falling.
const ROUND: f32 = 1.1;
/// Remains fade over their last seconds.
const FADING: f32 = 2.0;
/// The height that missiles leave from and land at, in tiles.
const SHOT_HEIGHT: f32 = 0.35;
/// A step towards the viewer that settles a tie in depth, and is too small to see.
const IN_FRONT: Vec2 = Vec2::new(-0.0005, 0.0005);
const FLYING_HEIGHT: f32 = 1.6;

pub(crate) struct Figure {
    pub(crate) id: EntityId,
    pub(crate) position: Vec3,
    /// What its body covers on the screen.
    pub(crate) bounds: Rect,
    pub(crate) layer: Layer,
    pub(super) sheet: Option<SheetId>,
    /// How much of it is above ground.
    pub(super) risen: f32,
    pub(crate) opacity: f32,
    pub(super) unfinished: bool,
    /// Multiplies its colours.
    pub(super) hue: Vec3,
    animation: Animation,
    heading: f32,
    phase: f32,
    facing: Option<u32>,
    /// What is drawn with it, each in a place of its own.
    pub(super) annexes: Vec<Annex>,
}

/// A piece of a building, or its scaffolding.
#[derive(Clone, Copy)]
pub(super) struct Annex {
    pub(super) sheet: SheetId,
    pub(super) position: Vec3,
    pub(super) risen: f32,
    /// Half the sides of the hole that it rises from.
    pub(super) half: Vec2,
}

/// An animation that an ability names, or one of the API's that no ability does.
enum Animation {
    Named(ObjectName),
    Stand,
    Walk,
    Fall,
    Rise,
}

impl Animation {
    fn name(&self) -> &str {
        match self {
            Self::Named(name) => name.short(),
            Self::Stand => "Stand",
            Self::Walk => "Walk",
            Self::Fall => "Fall",
            Self::Rise => "Rise",
        }
    }
}

impl Figure {
    pub(crate) fn frame<'a>(&self, library: &'a mut Library) -> Option<&'a Frame> {
        let animation = self.animation.name();
        library.frame(
            self.sheet?,
            Look { animation, heading: self.heading, phase: self.phase, facing: self.facing },
        )
    }

    /// Whether its picture, or that of one of its pieces, is at a point of the screen.
    pub(crate) fn covers(&self, library: &mut Library, camera: Camera, at: Vec2) -> bool {
        let offset = |position| (at - camera.to_screen(position)) / camera.zoom;
        self.frame(library).is_some_and(|frame| frame.covers(offset(self.position)))
            || self.annexes.iter().any(|annex| {
                let frame = library.frame(annex.sheet, Look::STILL);
                frame.is_some_and(|frame| frame.covers(offset(annex.position)))
            })
    }

    /// Greater for what is drawn in front.
    pub(crate) fn nearness(&self) -> f32 {
        self.position.y - self.position.x
    }
}

/// A number from 0 to 1 that stays with an entity, so that a crowd does not look stamped.
fn quirk(id: EntityId) -> f32 {
    let hash = (id.index() as u32).wrapping_mul(0x9E37_79B1);
    ((hash ^ (hash >> 15)).wrapping_mul(0x85EB_CA6B) >> 16) as f32 / 65536.0
}

/// Makes one wild thing a little darker or browner than the next.
fn weathered(quirk: f32) -> Vec3 {
    let [dark, brown] = [17.0, 59.0].map(|stir| (quirk * stir).fract());
    Vec3::new(1.0, 1.0 - 0.1 * brown, 1.0 - 0.12 * brown) * (1.0 - 0.14 * dark)
}

impl Client {
    /// One that is only `recalled` is shown still, as it was last seen.
    pub(super) fn figure_of(
        &mut self,
        view: &View<'_>,
        entity: &Entity<'_>,
        recalled: Option<Recollection<'_>>,
    ) -> Figure {
        let (kind, quirk, between) = (entity.kind, quirk(entity.id), self.clock.fraction());
        let sheet = self.gallery.sheet(view.rules(), kind);
        let library = &mut self.gallery.library;
        let at = loose(entity.at);
        let before = self.world.before.get(&entity.id).filter(|_| recalled.is_none());
        let at = before.map_or(at, |before| before.lerp(at, between));
        let flies = entity.alive && kind.movement.as_ref().is_some_and(|movement| movement.flies);
        let mut figure = Figure {
            id: entity.id,
            position: at.extend(if flies { FLYING_HEIGHT } else { 0.0 }),
            bounds: Rect::NOTHING,
            layer: if sheet.is_some_and(|sheet| library.is_flat(sheet)) {
                Layer::Flat
            } else {
                Layer::Upright
            },
            sheet,
            risen: 1.0,
            opacity: 1.0,
            unfinished: false,
            hue: if entity.owner == PlayerId::NATURE { weathered(quirk) } else { Vec3::ONE },
            animation: Animation::Stand,
            heading: quirk * TAU,
            phase: 0.0,
            facing: kind.perspective().and_then(|perspective| perspective.facing),
            annexes: Vec::new(),
        };

        if recalled.is_some() {
            let plain = view.kind(entity.owner, kind.forms.plain).unwrap_or(kind);
            if let Some(sheet) = sheet.filter(|_| !entity.alive && kind.sprite == plain.sprite) {
                (figure.animation, figure.phase) = (Animation::Fall, 1.0);
                figure.die(library, sheet, f32::MAX, kind.harvestable.is_some());
            }
        } else if let Some((pose, sheet)) = view.pose(entity).zip(sheet) {
            let plain = view.kind(entity.owner, kind.forms.plain).unwrap_or(kind);
            let has_acted = pose.since > 0 || pose.doing != Doing::Nothing;
            if has_acted && (plain.movement.is_some() || matches!(pose.doing, Doing::Attacking(_)))
            {
                figure.heading = loose(pose.facing).to_angle();
            }
            let chosen = view.get(entity.id).and_then(|it| view.animation(&it));
            let usual = match pose.doing {
                _ if !entity.alive => Animation::Fall,
                Doing::Moving => Animation::Walk,
                _ => Animation::Stand,
            };
            let chosen = chosen.filter(|name| library.plays(sheet, name.short()));
            figure.animation = chosen.cloned().map_or(usual, Animation::Named);
            let millis = view.clock().saturating_sub(pose.since) as f32
                + between * view.rules().game.tick as f32;
            let seconds = millis / 1000.0;
            figure.phase = match (library.time(sheet, figure.animation.name()), pose.doing) {
                (Some(time), Doing::Attacking(_) | Doing::Decaying) => seconds / time,
                (Some(time), _) if !entity.alive => seconds / time,
                (Some(time), _) => (seconds / time + quirk).fract(),
                (None, doing) => phase(kind, doing, seconds, library.stride(sheet), quirk),
            };
            // Remains lie for as long as there is something to take from them.
            let holds_stock = !entity.alive && kind.harvestable.is_some();
            if let Some(decay) = kind.decay.as_ref().filter(|_| !holds_stock) {
                figure.opacity = ((decay.time.to_num::<f32>() - seconds) / FADING).clamp(0.0, 1.0);
            }
            if !entity.alive && kind.sprite == plain.sprite {
                figure.die(library, sheet, seconds, view.stock(entity).is_some());
            }
        }
        let site = match recalled {
            Some(recalled) => recalled.progress.map(|progress| (progress, true)),
            None => view.site(entity).map(|site| (site.progress, site.begun)),
        };
        if let Some((progress, begun)) = site {
            figure.rise(library, progress.to_num(), begun);
        }
        if let Some((missile, flight)) = kind.missile.as_ref().zip(view.flight(entity)) {
            let (from, path) = (loose(flight.from), loose(flight.to - flight.from));
            figure.phase = (at.distance(from) / path.length().max(0.01)).min(1.0);
            let arc = missile.arc.to_num::<f32>() * path.length();
            figure.position.z = SHOT_HEIGHT + arc * 4.0 * figure.phase * (1.0 - figure.phase);
            (figure.heading, figure.animation) = (path.to_angle(), Animation::Walk);
        }

        if !matches!(figure.animation, Animation::Rise) {
            figure.annexes = self.pieces_of(view, kind, at, figure.risen);
        }
        if let Some(((progress, true), constructable)) = site.zip(kind.constructable()) {
            let stages = &constructable.scaffolds;
            let stage = stages.get((progress.to_num::<f32>() * stages.len() as f32) as usize);
            let sheet = stage.and_then(|name| self.gallery.sheet_named(view.rules(), name));
            let position = (at + IN_FRONT * 16.0).extend(0.0);
            figure.annexes.extend(sheet.map(|sheet| Annex {
                sheet,
                position,
                risen: 1.0,
                half: Vec2::ZERO,
            }));
        }

        let (camera, library) = (self.viewpoint.camera, &mut self.gallery.library);
        let half = half_footprint(kind).map_or(12.0, |half| half.element_sum() * 48.0);
        let unbaked = [Vec2::new(-half, -half.max(40.0)), Vec2::new(half, half / 2.0)];
        let body = |frame: &Frame| [frame.body[0].with_y(frame.crown - 2.0), frame.body[1]];
        let [mut low, mut high] = figure.frame(library).map_or(unbaked, body);
        low.y *= figure.risen;
        for annex in &figure.annexes {
            let shift = (camera.to_screen(annex.position) - camera.to_screen(figure.position))
                / camera.zoom;
            if let Some([least, most]) = library.frame(annex.sheet, Look::STILL).map(body) {
                (low, high) =
                    (low.min(least * Vec2::new(1.0, annex.risen) + shift), high.max(most + shift));
            }
        }
        let on_screen = |offset| pos(camera.to_screen(figure.position) + offset * camera.zoom);
        figure.bounds = Rect::from_min_max(on_screen(low), on_screen(high));
        figure
    }

    /// The pieces of a `kind` that stands at `at`.
    pub(super) fn pieces_of(
        &mut self,
        view: &View<'_>,
        kind: &Kind,
        at: Vec2,
        risen: f32,
    ) -> Vec<Annex> {
        let pieces = kind.pieces.iter().zip(1_u16..).filter_map(|(piece, order)| {
            let offset =
                Vec2::new(piece.x.to_num(), piece.y.to_num()) + IN_FRONT * f32::from(order);
            Some(Annex {
                sheet: self.gallery.sheet_named(view.rules(), piece.sprite.as_ref()?)?,
                position: (at + offset).extend(0.0),
                risen,
                half: Vec2::splat(piece.solid.to_num::<f32>().max(1.0) / 2.0),
            })
        });
        pieces.collect()
    }
}

impl Figure {
    /// A site is a faint outline until work begins, and then comes up out of the ground.
    fn rise(&mut self, library: &Library, progress: f32, begun: bool) {
        self.unfinished = true;
        match (begun, self.layer) {
            (false, _) => self.opacity = 0.3,
            _ if self.sheet.is_some_and(|sheet| library.plays(sheet, Animation::Rise.name())) => {
                (self.animation, self.phase) = (Animation::Rise, progress);
            }
            (true, Layer::Flat) => self.opacity = 0.3 + 0.7 * progress,
            (true, _) => self.risen = 0.25 + 0.75 * progress,
        }
    }

    /// Remains that have no sprite of their own fall over, or if they cannot, sink.
    fn die(&mut self, library: &Library, sheet: SheetId, seconds: f32, harvestable: bool) {
        if library.plays(sheet, self.animation.name()) {
            if seconds > ROUND {
                self.layer = Layer::Flat;
            }
        } else if !harvestable {
            self.risen = (1.0 - seconds / ROUND).max(0.0);
            self.opacity = self.opacity.min(self.risen * 4.0);
        }
    }
}

/// How far through its animation a model is, `seconds` after it began `doing` something.
fn phase(kind: &Kind, doing: Doing, seconds: f32, stride: f32, quirk: f32) -> f32 {
    match doing {
        Doing::Moving => {
            let speed = kind.movement.as_ref().map_or(0.0, |movement| movement.speed.to_num());
            (seconds * speed / stride + quirk).fract()
        }
        // The first half of the animation is fitted to the wind-up, so that the blow is seen to land.
        Doing::Attacking(weapon) => {
            let windup = kind.attacks.get(weapon).map_or(0.0, |attack| attack.windup.to_num());
            if seconds < windup { 0.5 * seconds / windup } else { 0.5 + (seconds - windup) / ROUND }
        }
        Doing::Decaying => seconds / ROUND,
        _ => (seconds / ROUND + quirk).fract(),
    }
}
