//! How one entity looks in one frame.

use std::f32::consts::TAU;
use std::rc::Rc;

use bartizan_art::{Frame, Library, Look, SheetId};
use bartizan_render::{Camera, Layer, Role};
use bartizan_sim::{Entity, EntityId, Fixed, PlayerId, Recollection, View};
use egui::Rect;
use glam::{Vec2, Vec3};

use super::acting::{FALL, RISE, ROUND, WALK};
use super::outfit::{IN_FRONT, Outfit};
use crate::client::Client;
use crate::convert::{heading, loose, pos};

/// Remains fade over their last seconds.
const FADING: f32 = 2.0;
/// The height that missiles leave from and land at, in tiles.
const SHOT_HEIGHT: f32 = 0.35;
const FLYING_HEIGHT: f32 = 1.6;
/// The places on a picture that are tried for its fires.
const FIRE_TRIES: u8 = 24;

pub(crate) struct Figure {
    pub(crate) id: EntityId,
    pub(crate) owner: PlayerId,
    /// The point of the ground that it is on, or `lift` above.
    pub(crate) position: Vec3,
    pub(super) lift: f32,
    /// What its body covers on the screen.
    pub(crate) bounds: Rect,
    pub(crate) layer: Layer,
    pub(super) role: Role,
    pub(super) frame: Option<Rc<Frame>>,
    /// Half the sides of its footprint, or else its body's radius.
    pub(super) half: Option<Vec2>,
    pub(super) radius: f32,
    /// How much of it is above ground.
    pub(super) risen: f32,
    pub(crate) opacity: f32,
    pub(super) unfinished: bool,
    /// Whether it is alive and has no sprite.
    pub(super) bare: bool,
    /// The share of its hit points that it is seen to have.
    pub(super) health: Option<f32>,
    /// Whether it has bars besides that of its health.
    pub(super) gauged: bool,
    pub(crate) chosen: bool,
    /// Multiplies its colours.
    pub(super) hue: Vec3,
    /// What is drawn with it, each in a place of its own.
    pub(crate) annexes: Vec<Annex>,
}

/// A piece of a building, its scaffolding, or a fire on it.
pub(crate) struct Annex {
    pub(super) frame: Rc<Frame>,
    pub(super) position: Vec3,
    pub(super) layer: Layer,
    pub(super) risen: f32,
    /// Half the sides of the hole that it rises from.
    pub(super) half: Vec2,
    /// How far in front of its place it is drawn. Only fires have any.
    pub(crate) forward: f32,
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

/// The share of its hit points that a living entity has left.
pub(crate) fn health_share(view: &View<'_>, entity: &Entity<'_>) -> Option<f32> {
    let most = entity.kind.health.as_ref().filter(|_| entity.alive)?.max;
    Some(crate::convert::float(view.hit_points(entity)?) / most.max(1) as f32)
}

fn layer_of(flat: bool) -> Layer {
    if flat { Layer::Flat } else { Layer::Upright }
}

impl Annex {
    fn new(library: &mut Library, sheet: SheetId, look: Look<'_>, position: Vec3) -> Option<Self> {
        let (layer, frame) =
            (layer_of(library.is_flat(sheet)), library.frame(sheet, look)?.clone());
        Some(Self { frame, position, layer, risen: 1.0, half: Vec2::ZERO, forward: 0.0 })
    }

    /// The pieces of something that stands at `position`.
    pub(super) fn pieces(
        library: &mut Library,
        outfit: &Outfit<'_>,
        position: Vec3,
        risen: f32,
    ) -> Vec<Self> {
        let pieces = outfit.pieces.iter().filter_map(|piece| {
            let annex =
                Self::new(library, piece.sheet, Look::STILL, position + piece.offset.extend(0.0))?;
            Some(Self { risen, half: piece.half, ..annex })
        });
        pieces.collect()
    }
}

impl Client {
    pub(super) fn figure_of<'a>(
        &mut self,
        view: &View<'a>,
        entity: &Entity<'a>,
        outfit: &mut Outfit<'a>,
        in_sight: bool,
    ) -> Figure {
        let (kind, quirk) = (entity.kind, quirk(entity.id));
        let at = self.world.place_of(view, entity, self.clock.fraction());
        let (mut figure, mut look) = self.plain_figure(entity, outfit, at, quirk);
        let seconds = self.act(view, entity, outfit, quirk, &mut look);
        if let Some(seconds) = seconds.filter(|_| !entity.alive) {
            // Remains lie for as long as there is something to take from them.
            if let Some(decay) = kind.decay.as_ref().filter(|_| kind.harvestable.is_none()) {
                figure.opacity = ((decay.time.to_num::<f32>() - seconds) / FADING).clamp(0.0, 1.0);
            }
            figure.die(&self.gallery.library, entity, outfit, look, seconds);
        }
        if let Some((missile, flight)) =
            kind.missile.as_ref().and_then(|it| Some((it, view.flight(entity)?)))
        {
            let (from, to) = (loose(flight.from), loose(flight.to));
            let along = (at.distance(from) / from.distance(to).max(0.01)).min(1.0);
            let [leaves, lands] =
                view.airborne_ends(flight).map(|it| f32::from(it) * FLYING_HEIGHT);
            let [start, end] = [(from, leaves), (to, lands)]
                .map(|(at, above)| self.viewpoint.relief.height(at) + SHOT_HEIGHT + above);
            let arc = missile.arc.to_num::<f32>() * from.distance(to) * 4.0 * along * (1.0 - along);
            figure.lift = (start + (end - start) * along + arc - figure.position.z).max(0.0);
            look = Look { animation: WALK, heading: heading(to - from), phase: along, ..look };
        }
        figure.health = health_share(view, entity).filter(|_| in_sight);
        let site = kind.constructable().and_then(|_| view.site(entity));
        self.dress(&mut figure, outfit, look, site.map(|site| (site.progress, site.begun)));
        if let Some((sheet, share)) = outfit.damage.zip(figure.health).filter(|_| site.is_none()) {
            self.set_alight(&mut figure, sheet, share, quirk);
        }
        figure
    }

    /// What is only recalled is shown still, as it was last seen.
    pub(super) fn figure_recalled<'a>(
        &mut self,
        recalled: &Recollection<'a>,
        outfit: &Outfit<'a>,
    ) -> Figure {
        let entity = &recalled.entity;
        let (mut figure, mut look) =
            self.plain_figure(entity, outfit, loose(entity.at), quirk(entity.id));
        if !entity.alive {
            (look.animation, look.phase) = (FALL, 1.0);
            figure.die(&self.gallery.library, entity, outfit, look, f32::MAX);
        }
        self.dress(&mut figure, outfit, look, recalled.progress.map(|progress| (progress, true)));
        figure
    }

    fn plain_figure(
        &self,
        entity: &Entity<'_>,
        outfit: &Outfit<'_>,
        at: Vec2,
        quirk: f32,
    ) -> (Figure, Look<'static>) {
        let (movement, wild) = (
            entity.kind.movement.as_ref().filter(|_| entity.alive),
            entity.owner == PlayerId::NATURE,
        );
        let figure = Figure {
            id: entity.id,
            owner: entity.owner,
            position: at.extend(self.viewpoint.relief.height(at)),
            lift: if movement.is_some_and(|movement| movement.flies) { FLYING_HEIGHT } else { 0.0 },
            bounds: Rect::NOTHING,
            layer: layer_of(outfit.flat),
            role: match (outfit.half, movement) {
                (Some(_), _) => Role::Cover,
                (None, Some(_)) if !wild => Role::Outlined,
                _ => Role::None,
            },
            frame: None,
            half: outfit.half,
            radius: outfit.radius,
            risen: 1.0,
            opacity: 1.0,
            unfinished: false,
            bare: outfit.sheet.is_none() && entity.alive,
            health: None,
            gauged: !entity.kind.gauges.is_empty(),
            chosen: self.selection.contains(entity.id),
            hue: if wild { weathered(quirk) } else { Vec3::ONE },
            annexes: Vec::new(),
        };
        (figure, Look { heading: quirk * TAU, facing: outfit.facing, ..Look::STILL })
    }

    /// Gives a figure its pictures and its bounds. A site comes with its progress, and whether it is begun.
    fn dress(
        &mut self,
        figure: &mut Figure,
        outfit: &Outfit<'_>,
        mut look: Look<'_>,
        site: Option<(Fixed, bool)>,
    ) {
        let (camera, library) = (self.viewpoint.camera, &mut self.gallery.library);
        let site = site.map(|(progress, begun)| (progress.to_num::<f32>(), begun));
        if let Some((progress, begun)) = site {
            // A site is a faint outline until work begins, and then comes up out of the ground.
            (figure.unfinished, figure.role) = (true, Role::None);
            match (begun, figure.layer) {
                (false, _) => figure.opacity = 0.3,
                _ if outfit.sheet.is_some_and(|sheet| library.plays(sheet, RISE)) => {
                    (look.animation, look.phase) = (RISE, progress)
                }
                (true, Layer::Flat) => figure.opacity = 0.3 + 0.7 * progress,
                (true, _) => figure.risen = 0.25 + 0.75 * progress,
            }
        }
        figure.frame = outfit.sheet.and_then(|sheet| library.frame(sheet, look)).cloned();
        if !outfit.pieces.is_empty() && look.animation != RISE {
            figure.annexes = Annex::pieces(library, outfit, figure.position, figure.risen);
        }
        if let Some((progress, true)) = site {
            let stage = outfit.scaffolds.get((progress * outfit.scaffolds.len() as f32) as usize);
            let position = figure.position + (IN_FRONT * 16.0).extend(0.0);
            figure
                .annexes
                .extend(stage.and_then(|&sheet| Annex::new(library, sheet, Look::STILL, position)));
        }

        let half = outfit.half.map_or(12.0, |half| half.element_sum() * 48.0);
        let unbaked = [Vec2::new(-half, -half.max(40.0)), Vec2::new(half, half / 2.0)];
        let body = |frame: &Frame| [frame.body[0].with_y(frame.crown - 2.0), frame.body[1]];
        let ([mut low, mut high], anchor) =
            (figure.frame.as_deref().map_or(unbaked, body), figure.anchor(camera));
        low.y *= figure.risen;
        for annex in &figure.annexes {
            let ([least, most], shift) =
                (body(&annex.frame), (camera.to_screen(annex.position) - anchor) / camera.zoom);
            (low, high) =
                (low.min(least * Vec2::new(1.0, annex.risen) + shift), high.max(most + shift));
        }
        figure.bounds =
            Rect::from_min_max(pos(anchor + low * camera.zoom), pos(anchor + high * camera.zoom));
    }

    /// Puts copies of `sheet` on the upper part of a figure: more the larger and the worse hurt it is.
    fn set_alight(&mut self, figure: &mut Figure, sheet: SheetId, health: f32, quirk: f32) {
        let (camera, size) =
            (self.viewpoint.camera, figure.half.map_or(1.0, |half| half.element_sum().min(4.0)));
        let count = (((1.0 - health) * 4.0).floor() * (size + 1.0) / 2.0) as usize;
        let (bounds, anchor) = (figure.bounds, figure.anchor(camera));
        // Steps of these two shares leave no two tries near each other.
        let tries = (0..FIRE_TRIES)
            .map(|step| (Vec2::new(0.7549, 0.5698) * f32::from(step) + quirk).fract());
        let places =
            tries.map(|it| bounds.lerp_inside(egui::vec2(0.15 + 0.7 * it.x, 0.25 + 0.4 * it.y)));
        let places = places.map(crate::convert::point).filter(|&at| figure.covers(camera, at));
        for at in places.take(count).collect::<Vec<_>>() {
            let phase = (self.world.times[1] / f64::from(ROUND)
                + f64::from(at.x - anchor.x) / f64::from(camera.zoom * 37.0))
            .rem_euclid(1.0) as f32;
            let shift = camera.to_ground(at) - camera.to_ground(anchor);
            let position = figure.position + shift.extend(figure.lift);
            let front = figure
                .annexes
                .iter()
                .map(|it| it.position.y - it.position.x)
                .fold(figure.nearness(), f32::max);
            let fire = Annex::new(
                &mut self.gallery.library,
                sheet,
                Look { phase, ..Look::STILL },
                position,
            );
            figure.annexes.extend(
                fire.map(|fire| Annex { forward: front - position.y + position.x + 0.01, ..fire }),
            );
        }
    }
}

impl Figure {
    fn anchor(&self, camera: Camera) -> Vec2 {
        camera.to_screen(self.position + Vec3::Z * self.lift)
    }

    /// Whether its picture, or that of one of its pieces, is at a point of the screen.
    pub(crate) fn covers(&self, camera: Camera, at: Vec2) -> bool {
        let covers = |frame: &Frame, anchor| frame.covers((at - anchor) / camera.zoom);
        let mut pieces = self.annexes.iter().filter(|annex| annex.forward == 0.0);
        self.frame.as_ref().is_some_and(|frame| covers(frame, self.anchor(camera)))
            || pieces.any(|annex| covers(&annex.frame, camera.to_screen(annex.position)))
    }

    /// Greater for what is drawn in front.
    pub(crate) fn nearness(&self) -> f32 {
        self.position.y - self.position.x
    }

    /// Remains that have no sprite of their own fall over, or if they cannot, sink.
    fn die(
        &mut self,
        library: &Library,
        entity: &Entity<'_>,
        outfit: &Outfit<'_>,
        look: Look<'_>,
        seconds: f32,
    ) {
        let Some(sheet) = outfit.sheet.filter(|_| entity.kind.sprite == outfit.plain.sprite) else {
            return;
        };
        if library.plays(sheet, look.animation) {
            if seconds > ROUND {
                self.layer = Layer::Flat;
            }
        } else if entity.kind.harvestable.is_none() {
            self.risen = (1.0 - seconds / ROUND).max(0.0);
            (self.opacity, self.role) = (self.opacity.min(self.risen * 4.0), Role::None);
        }
    }
}
