//! The whole map as a diamond.

use bartizan_rules::api::AnyFeature;
use bartizan_rules::{KindId, Rules};
use bartizan_sim::{Entity, PlayerId, Tile, View};
use egui::epaint::{Mesh, Vertex};
use egui::{
    Color32, ColorImage, PointerButton, Pos2, Rect, Sense, Shape, Stroke, StrokeKind,
    TextureHandle, TextureOptions, Ui, pos2, vec2,
};
use glam::Vec2;

use super::theme;
use crate::client::{Aim, Client};
use crate::convert::{colour32, half_footprint, loose, player_colour};
use crate::world::{brightness, terrain_for};

/// The side of its picture, in pixels, whatever the map's.
const SIDE: usize = 192;
/// Seconds between repaints of that picture.
const REFRESH: f64 = 0.2;

#[derive(Default)]
pub(super) struct Minimap {
    /// With the time that it was painted.
    picture: Option<(TextureHandle, f64)>,
}

/// Between the map and the diamond.
#[derive(Clone, Copy)]
struct Projection {
    left: Pos2,
    /// Points to the right for one tile along either axis.
    step: f32,
}

impl Projection {
    fn screen(self, at: Vec2) -> Pos2 {
        self.left + vec2(at.x + at.y, (at.y - at.x) / 2.0) * self.step
    }

    fn ground(self, at: Pos2) -> Vec2 {
        let offset = (at - self.left) / self.step;
        Vec2::new(offset.x / 2.0 - offset.y, offset.x / 2.0 + offset.y)
    }
}

/// What maps cover whole areas with, such as trees. It shows as darker ground, not as a resource.
fn covers(rules: &Rules) -> Vec<KindId> {
    let features = rules.maps.iter().flat_map(|(_, map)| &map.features);
    let cover = |feature: &AnyFeature| match feature {
        AnyFeature::Area(area) => area.cover,
        AnyFeature::Group(_) => None,
    };
    features.filter_map(cover).collect()
}

impl Client {
    pub(super) fn show_minimap(&mut self, ui: &Ui, view: &View<'_>, rect: Rect) {
        theme::well(ui.painter(), rect);
        let painter = ui.painter().with_clip_rect(rect);
        let (side, width) =
            (view.ground().side() as f32, rect.width().min(rect.height() * 2.0) - 8.0);
        let projection =
            Projection { left: rect.center() - vec2(width / 2.0, 0.0), step: width / 2.0 / side };
        self.use_minimap(ui, view, rect, projection);

        if self.hud.minimap.picture.as_ref().is_none_or(|(_, painted)| self.now - painted > REFRESH)
        {
            let texture =
                ui.ctx().load_texture("minimap", self.paint_minimap(view), TextureOptions::LINEAR);
            self.hud.minimap.picture = Some((texture, self.now));
        }
        let Some((texture, _)) = &self.hud.minimap.picture else { return };
        let mut mesh = Mesh::with_texture(texture.id());
        for (x, y) in [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)] {
            mesh.vertices.push(Vertex {
                pos: projection.screen(Vec2::new(x, y) * side),
                uv: pos2(x, y),
                color: Color32::WHITE,
            });
        }
        mesh.indices = vec![0, 1, 2, 0, 2, 3];
        let rim = Shape::closed_line(
            mesh.vertices.iter().map(|vertex| vertex.pos).collect(),
            Stroke::new(1.5, theme::OLD_BRASS),
        );
        painter.extend([mesh.into(), rim]);

        let Rect { min, max } = self.viewpoint.field;
        let [min, max] = [min, max].map(|corner| projection.screen(self.viewpoint.ground(corner)));
        painter.rect_stroke(
            Rect { min, max },
            0.0,
            Stroke::new(1.0, Color32::WHITE),
            StrokeKind::Middle,
        );
        for (at, left, colour) in self.hud.notices.pings(self.now) {
            let square = Rect::from_center_size(
                projection.screen(at),
                egui::Vec2::splat(5.0 + 28.0 * left * left),
            );
            painter.rect_stroke(square, 0.0, Stroke::new(1.5, colour), StrokeKind::Middle);
        }
    }

    fn use_minimap(&mut self, ui: &Ui, view: &View<'_>, rect: Rect, projection: Projection) {
        let response = ui.interact(rect, egui::Id::unique("minimap"), Sense::CLICK | Sense::DRAG);
        let Some(at) = response.interact_pointer_pos().map(|at| projection.ground(at)) else {
            return;
        };
        let (held, shift) = ui.input(|input| (input.pointer.primary_down(), input.modifiers.shift));
        if response.secondary_clicked() || response.drag_stopped_by(PointerButton::Secondary) {
            self.order_smart(view, at, None, shift);
        } else if matches!(self.aim, Some(Aim::Order(_))) {
            if response.clicked() {
                self.confirm_aim(view, (at, at), None, shift);
            }
        } else if held || response.clicked() {
            self.viewpoint.look_at(at);
        }
    }

    fn paint_minimap(&self, view: &View<'_>) -> ColorImage {
        let (eyes, scale) = (self.eyes(), SIDE as f32 / view.ground().side() as f32);
        let shade = |tile, strength: f32| {
            let terrain =
                terrain_for(view, eyes, tile).and_then(|id| view.rules().terrains.get(id));
            let light = (f32::from(brightness(view, eyes, tile)) / 255.0).sqrt() * strength;
            Color32::BLACK.lerp_to_gamma(
                terrain.map_or(Color32::BLACK, |terrain| colour32(terrain.colour)),
                light,
            )
        };
        let ground = |index: usize| {
            let [x, y] =
                [index % SIDE, index / SIDE].map(|pixel| ((pixel as f32 + 0.5) / scale) as i32);
            shade(Tile { x, y }, 0.9)
        };
        let covers = covers(view.rules());
        let mut pixels: Vec<Color32> = (0..SIDE * SIDE).map(ground).collect();

        let mut dot = |entity: &Entity<'_>, colour: Color32| {
            let least = if entity.owner == PlayerId::NATURE { 0.8 } else { 1.6 };
            let half =
                (half_footprint(entity.kind).unwrap_or_default() * scale).max(Vec2::splat(least));
            let middle = loose(entity.at) * scale;
            let [low, high] = [middle - half, middle + half]
                .map(|at| at.round().as_usizevec2().min(glam::USizeVec2::splat(SIDE)));
            (low.y..high.y).for_each(|y| pixels[y * SIDE + low.x..y * SIDE + high.x].fill(colour));
        };
        let known = view.entities().filter(|entity| {
            view.container(entity).is_none() && eyes.is_none_or(|seat| view.knows(seat, entity))
        });
        let recalled =
            eyes.into_iter().flat_map(|seat| view.recollections(seat)).map(|it| it.entity);
        let known = known.chain(recalled).filter(|it| it.alive && view.flight(it).is_none());
        let (wild, owned): (Vec<_>, Vec<_>) =
            known.partition(|entity| entity.owner == PlayerId::NATURE);
        for entity in &wild {
            let resource =
                view.yields(entity).and_then(|yields| view.rules().resources.get(yields.resource));
            match resource.filter(|_| !covers.contains(&entity.kind.forms.entity)) {
                Some(resource) => dot(entity, colour32(resource.colour)),
                None if entity.kind.footprint.is_some() => {
                    dot(entity, shade(entity.at.tile(), 0.55))
                }
                None => {}
            }
        }
        owned.iter().for_each(|entity| dot(entity, player_colour(entity.owner)));
        self.selected(view).for_each(|entity| dot(&entity, Color32::WHITE));
        ColorImage::new([SIDE; 2], pixels)
    }
}
