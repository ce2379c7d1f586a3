//! Puts what is in view, and what the player is doing to it, into the renderer's terms.

use bartizan_art::{Frame, Look};
use bartizan_render::{
    Bar, Camera, Image, Layer, Mark, Outline, RenderError, Renderer, Scene, Slot, Sprite,
};
use bartizan_rules::Kind;
use bartizan_sim::{Entity, PlayerId, View};
use egui::{Color32, Rect};
use glam::Vec2;

use super::Figure;
use super::figure::Annex;
use crate::client::{Client, believed, is_in_sight};
use crate::convert::{half_footprint, loose, player_colour, point, rgb, rgba};
use crate::hud::theme;

/// Seconds that an order's mark lasts.
const FLASH: f64 = 0.8;
/// The width of the screen's columns that things which may hide a unit are sorted into.
const COLUMN: f32 = 64.0;

pub(super) fn slot(renderer: &mut Renderer, frame: &Frame) -> Option<Slot> {
    let &Frame { key, width, height, anchor, density, .. } = frame;
    renderer.slot(
        key,
        &Image { width, height, anchor, density, colour: &frame.colour, masks: &frame.masks },
    )
}

/// A line round a kind's footprint or body.
pub(super) fn outline(kind: &Kind, centre: Vec2, line: [u8; 4], fill: [u8; 4]) -> Mark {
    match half_footprint(kind) {
        Some(half) => Mark { outline: Outline::Square, centre, half, line, fill },
        None => Mark { fill, ..ring(centre, kind.radius().to_num::<f32>().max(0.15) + 0.08, line) },
    }
}

fn ring(centre: Vec2, radius: f32, line: [u8; 4]) -> Mark {
    Mark { outline: Outline::Round, centre, half: Vec2::splat(radius), line, fill: [0; 4] }
}

impl Client {
    /// The picture of the last [`Client::frame`], with `scale` pixels to a point.
    pub(crate) fn scene(
        &mut self,
        view: &View<'_>,
        renderer: &mut Renderer,
        scale: f32,
    ) -> Result<Scene, RenderError> {
        let eyes = self.eyes();
        self.world.terrain.send(view, eyes, self.world.fog.fresh, renderer)?;
        renderer.set_light(&self.world.fog.light);
        let camera = self.viewpoint.camera;
        let mut scene = Scene::new(Camera {
            zoom: camera.zoom * scale,
            viewport: camera.viewport * scale,
            ..camera
        });
        scene.time = (self.now % 3600.0) as f32;

        self.add_figures(view, renderer, &mut scene);
        self.add_highlights(view, &mut scene);
        self.add_flashes(view, &mut scene);
        self.add_ghosts(view, renderer, &mut scene);
        for bar in &mut scene.bars {
            (bar.centre, bar.size) = (bar.centre * scale, bar.size * scale);
        }
        Ok(scene)
    }

    fn add_figures(&mut self, view: &View<'_>, renderer: &mut Renderer, scene: &mut Scene) {
        let (hidden, eyes) = (self.hidden_units(view), self.eyes());
        for (figure, hidden) in self.world.figures.iter().zip(hidden) {
            let Some(entity) = believed(view, eyes, figure.id) else { continue };
            let (colour, at) = (player_colour(entity.owner), figure.position.truncate());
            if figure.unfinished {
                scene.marks.push(outline(entity.kind, at, rgba(colour, 0.8), [112, 86, 52, 130]));
            } else if figure.sheet.is_none() && entity.alive {
                // With no sprite it must still be seen, to be played.
                scene.marks.push(outline(entity.kind, at, [0, 0, 0, 200], rgba(colour, 0.9)));
            }
            let Some(slot) =
                figure.frame(&mut self.gallery.library).and_then(|frame| slot(renderer, frame))
            else {
                continue;
            };
            let light = f32::from(self.world.fog.on(entity.at.tile()));
            let sprite = Sprite {
                layer: figure.layer,
                player: rgb(colour),
                tint: (figure.hue * light).extend(figure.opacity * 255.0).as_u8vec4().to_array(),
                risen: figure.risen,
                footprint: half_footprint(entity.kind).unwrap_or_default(),
                ..Sprite::new(slot, figure.position)
            };
            scene.sprites.push(sprite);
            for &Annex { sheet, position, risen, half: footprint } in &figure.annexes {
                let slot = self
                    .gallery
                    .library
                    .frame(sheet, Look::STILL)
                    .and_then(|it| self::slot(renderer, it));
                let layer =
                    if self.gallery.library.is_flat(sheet) { Layer::Flat } else { Layer::Upright };
                scene.sprites.extend(slot.map(|slot| Sprite {
                    slot,
                    position,
                    layer,
                    risen,
                    footprint,
                    ..sprite
                }));
            }
            if hidden {
                let tint = rgba(colour.lerp_to_gamma(Color32::WHITE, 0.6), 0.55);
                scene.sprites.push(Sprite { layer: Layer::Ghost, tint, ..sprite });
            }
        }
    }

    /// For each figure, whether it is a player's unit whose middle is behind something fixed.
    fn hidden_units(&mut self, view: &View<'_>) -> Vec<bool> {
        let column = |x: f32| (x / COLUMN) as usize;
        let mut columns: Vec<Vec<&Figure>> =
            vec![Vec::new(); column(self.viewpoint.field.right()) + 1];
        let mut units = Vec::new();
        for figure in &self.world.figures {
            let entity = believed(view, self.eyes(), figure.id);
            units.push(entity.is_some_and(|e| {
                e.alive && e.kind.movement.is_some() && e.owner != PlayerId::NATURE
            }));
            let whole = figure.layer == Layer::Upright && figure.risen >= 1.0;
            if whole && entity.is_some_and(|entity| entity.kind.footprint.is_some()) {
                let Rect { min, max } = figure.bounds;
                columns
                    .iter_mut()
                    .take(column(max.x) + 1)
                    .skip(column(min.x))
                    .for_each(|list| list.push(figure));
            }
        }
        let (camera, library) = (self.viewpoint.camera, &mut self.gallery.library);
        let mut is_hidden = |unit: &Figure| {
            let middle = unit.bounds.center();
            columns.get(column(middle.x)).into_iter().flatten().any(|cover| {
                cover.nearness() > unit.nearness()
                    && cover.bounds.contains(middle)
                    && cover.covers(library, camera, point(middle))
            })
        };
        self.world
            .figures
            .iter()
            .zip(units)
            .map(|(figure, unit)| unit && is_hidden(figure))
            .collect()
    }

    /// Rings, rally points and health bars.
    fn add_highlights(&self, view: &View<'_>, scene: &mut Scene) {
        let mut selected = self.selection.ids().to_vec();
        selected.sort_unstable();
        for figure in &self.world.figures {
            let Some(entity) = believed(view, self.eyes(), figure.id) else { continue };
            let chosen = selected.binary_search(&figure.id).is_ok();
            let marked = chosen || self.hovered == Some(figure.id);
            if marked {
                let line =
                    rgba(self.allegiance_colour(view, &entity), if chosen { 1.0 } else { 0.45 });
                scene.marks.push(outline(entity.kind, figure.position.truncate(), line, [0; 4]));
            }
            let in_sight = || is_in_sight(view, self.eyes(), figure.id);
            let hurt = |share: f32| {
                share < 1.0 && entity.owner != PlayerId::NATURE && view.site(&entity).is_none()
            };
            if let Some(share) =
                health_share(view, &entity).filter(|&share| (marked || hurt(share)) && in_sight())
            {
                let width = half_footprint(entity.kind)
                    .map_or(26.0, |half| 20.0 + half.element_sum() * 16.0);
                // A tall building's bar stays in view while its foot does.
                let ceiling = (self.viewpoint.field.top() + 8.0).min(figure.bounds.center().y);
                let top = (figure.bounds.top() - 6.0).max(ceiling);
                let above = Vec2::new(self.viewpoint.screen(figure.position.truncate()).x, top);
                let size = Vec2::new(width * self.viewpoint.camera.zoom.sqrt(), 5.0);
                scene.bars.push(Bar {
                    centre: above,
                    size,
                    share,
                    colour: rgb(theme::health_colour(share)),
                });
            }
        }
        for rally in self.commanded(view).filter_map(|maker| view.rally(&maker)) {
            let target = rally.target.and_then(|target| view.believed(self.seat, target));
            let at = target.map_or(rally.at, |target| target.at);
            let colour = rgba(player_colour(self.seat), 0.9);
            scene.marks.push(ring(loose(at), 0.42, rgba(theme::BRASS, 1.0)));
            scene.marks.push(Mark { fill: colour, ..ring(loose(at), 0.16, [255; 4]) });
        }
    }

    /// White for one's own, red for an enemy's, and yellow for the rest.
    fn allegiance_colour(&self, view: &View<'_>, entity: &Entity<'_>) -> Color32 {
        if entity.owner == self.seat {
            Color32::WHITE
        } else if view.hostile(self.seat, entity.owner) {
            theme::BAD
        } else {
            theme::BRASS
        }
    }

    fn add_flashes(&mut self, view: &View<'_>, scene: &mut Scene) {
        self.world.flashes.retain(|flash| self.now - flash.since < FLASH);
        for flash in &self.world.flashes {
            let left = 1.0 - ((self.now - flash.since) / FLASH) as f32;
            let line = rgba(flash.colour, (left * 2.0).min(1.0));
            let target =
                flash.target.and_then(|id| view.believed(self.seat, id).zip(self.world.figure(id)));
            scene.marks.push(match target {
                Some((entity, figure)) => outline(
                    entity.kind,
                    figure.position.truncate(),
                    line,
                    rgba(flash.colour, left * 0.4),
                ),
                None => ring(flash.at, 0.08 + 0.35 * left * left, line),
            });
        }
    }
}

/// The share of its hit points that a living entity has left.
pub(crate) fn health_share(view: &View<'_>, entity: &Entity<'_>) -> Option<f32> {
    let most = entity.kind.health.as_ref().filter(|_| entity.alive)?.max;
    Some(view.hit_points(entity)?.to_num::<f32>() / most.max(1) as f32)
}
