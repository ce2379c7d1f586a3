//! What the player is doing to the map: rings, bars and the marks of orders.

use bartizan_render::{Bar, Mark, Outline, Scene};
use bartizan_rules::api::AnyAttribute;
use bartizan_sim::{PlayerId, View};
use egui::Color32;
use glam::{Vec2, Vec3};

use super::Figure;
use crate::client::Client;
use crate::convert::{colour32, float, rgb, rgba};
use crate::hud::theme;

/// Seconds that an order's mark lasts on the ground, and on a target.
const FLASH: [f64; 2] = [0.8, 1.5];

/// A line round a footprint, or else round a body.
pub(super) fn outline(
    half: Option<Vec2>,
    radius: f32,
    centre: Vec3,
    line: [u8; 4],
    fill: [u8; 4],
) -> Mark {
    let outline = if half.is_some() { Outline::Square } else { Outline::Round };
    Mark { outline, centre, half: half.unwrap_or(Vec2::splat(radius.max(0.15) + 0.08)), line, fill }
}

/// How full each of an entity's gauges is, with its colour.
fn gauges(view: &View<'_>, figure: &Figure) -> Vec<(f32, [u8; 3])> {
    let Some(entity) = figure.gauged.then(|| view.get(figure.id)).flatten() else {
        return Vec::new();
    };
    let levels = entity.kind.gauges.iter().filter_map(|gauge| {
        let (now, most) = view.level(&entity, AnyAttribute::Attribute(gauge.of))?;
        let colour = colour32(view.rules().attributes.get(gauge.of)?.colour);
        Some((float(now.checked_div(most)?), rgb(colour)))
    });
    levels.collect()
}

impl Figure {
    pub(super) fn outline(&self, line: [u8; 4], fill: [u8; 4]) -> Mark {
        outline(self.half, self.radius, self.position, line, fill)
    }
}

impl Client {
    pub(super) fn add_highlights(&self, view: &View<'_>, scene: &mut Scene) {
        let (palette, shrink) = (self.settings.palette(), self.viewpoint.camera.zoom.sqrt());
        for figure in &self.world.figures {
            let chosen = figure.chosen;
            let marked = chosen || self.hovered == Some(figure.id);
            if marked {
                let colour = match figure.owner {
                    owner if owner == self.seat => Color32::WHITE,
                    owner if view.hostile(self.seat, owner) => palette.bad(),
                    _ => theme::BRASS,
                };
                scene
                    .marks
                    .push(figure.outline(rgba(colour, if chosen { 1.0 } else { 0.45 }), [0; 4]));
            }
            let hurt = |share: f32| {
                share < 0.9999 && figure.owner != PlayerId::NATURE && !figure.unfinished
            };
            if let Some(share) = figure.health.filter(|&share| marked || hurt(share)) {
                let width = figure.half.map_or(26.0, |half| 20.0 + half.element_sum() * 16.0);
                // A tall building's bar stays in view while its foot does.
                let ceiling = (self.viewpoint.field.top() + 8.0).min(figure.bounds.center().y);
                let top = (figure.bounds.top() - 6.0).max(ceiling);
                let centre = self.viewpoint.camera.to_screen(figure.position).with_y(top);
                let size = Vec2::new(width * shrink, if shrink < 0.8 { 4.0 } else { 5.0 });
                scene.bars.push(Bar { centre, size, share, colour: rgb(palette.health(share)) });
                for (row, (share, colour)) in (1_u8..).zip(gauges(view, figure)) {
                    let centre = centre - Vec2::Y * size.y * f32::from(row);
                    scene.bars.push(Bar { centre, size, share, colour });
                }
            }
        }
    }

    pub(super) fn add_flashes(&mut self, scene: &mut Scene) {
        let left = |flash: &super::Flash| {
            1.0 - ((self.now - flash.since) / FLASH[usize::from(flash.target.is_some())]) as f32
        };
        self.world.flashes.retain(|flash| left(flash) > 0.0);
        for flash in &self.world.flashes {
            let (left, ground) =
                (left(flash), flash.at.extend(self.viewpoint.relief.height(flash.at)));
            let line = rgba(flash.colour, (left * 2.0).min(1.0));
            scene.marks.push(match flash.target.and_then(|id| self.world.figure(id)) {
                Some(figure) => {
                    figure.outline(line, rgba(flash.colour, (left * 3.0).fract() * 0.45))
                }
                None => outline(None, 0.4 * left * left, ground, line, [0; 4]),
            });
        }
    }
}
