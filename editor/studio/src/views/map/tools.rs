//! The map editor's brushes.

use bartizan_client::Pane;
use bartizan_rules::{KindId, TerrainId};
use bartizan_sim::{MAX_PLAYERS, PlayerId, Tile, TileRect};
use egui::{
    Align2, Button, Color32, FontId, PointerButton, Response, RichText, ScrollArea, Slider, Stroke,
    Ui,
};

use super::Draft;
use crate::views::yard::owner_button;
use crate::views::{Wish, theme};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Tool {
    #[default]
    Terrain,
    Height,
    Objects,
    Starts,
}

/// A button held down on the map.
struct Stroking {
    last: Tile,
    /// The level that it brings the ground to.
    level: u8,
    /// With the right button, it lowers or erases.
    reversed: bool,
}

pub(super) struct Tools {
    tool: Tool,
    radius: i32,
    /// By full name, which outlasts an edit.
    terrain: String,
    owner: PlayerId,
    start: PlayerId,
    angle: u32,
    stroke: Option<Stroking>,
}

impl Default for Tools {
    fn default() -> Self {
        let (tool, terrain) = (Tool::default(), String::new());
        Self {
            tool,
            radius: 2,
            terrain,
            owner: PlayerId::NATURE,
            start: PlayerId(1),
            angle: 0,
            stroke: None,
        }
    }
}

/// The tiles from one to another, both included.
fn line(from: Tile, to: Tile) -> impl Iterator<Item = Tile> {
    let steps = (to.x - from.x).abs().max((to.y - from.y).abs()).max(1);
    (0..=steps).map(move |step| {
        from.offset((to.x - from.x) * step / steps, (to.y - from.y) * step / steps)
    })
}

impl Tools {
    fn terrain(&self, draft: &Draft) -> Option<TerrainId> {
        let mut terrains = draft.rules.terrains.iter().map(|(id, _)| id);
        terrains.find(|&id| draft.rules.names().of(id) == self.terrain).or(draft.rules.ground())
    }

    /// The angle at which an entity is put, if it can be turned.
    fn angle(&self, draft: &Draft, entity: KindId) -> Option<u32> {
        let kind = draft.rules.roster().kind(entity)?;
        (!kind.forms.perspectives.is_empty() && kind.footprint.as_ref()?.width > 1)
            .then_some(self.angle)
    }

    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        draft: &Draft,
        pane: &Pane,
        entity: Option<KindId>,
        wishes: &mut Vec<Wish>,
    ) {
        ui.spacing_mut().item_spacing.y = 5.0;
        ui.add_space(6.0);
        ui.horizontal_wrapped(|ui| {
            let tools = [
                (Tool::Terrain, "Terrain"),
                (Tool::Height, "Height"),
                (Tool::Objects, "Objects"),
                (Tool::Starts, "Starts"),
            ];
            tools
                .into_iter()
                .for_each(|(tool, title)| _ = ui.selectable_value(&mut self.tool, tool, title));
        });
        ui.separator();
        if self.tool != Tool::Starts {
            ui.add(Slider::new(&mut self.radius, 0..=12).text("Brush"));
        }
        let starts = draft.starts().len();
        self.owner = self.owner.min(PlayerId(starts as u8));
        match self.tool {
            Tool::Terrain => drop(
                ScrollArea::vertical()
                    .auto_shrink(false)
                    .show(ui, |ui| self.show_terrains(ui, draft)),
            ),
            Tool::Height => drop(ui.weak(
                "The left button raises the ground by a level, and the right one lowers it.",
            )),
            Tool::Objects => {
                self.owner = owner_button(ui, pane, self.owner, starts).unwrap_or(self.owner);
                let title = entity
                    .and_then(|it| draft.rules.roster().kind(it))
                    .map_or("what is chosen in the list", |it| &it.name);
                ui.weak(format!("The left button places {title}, and the right one erases. The brush is for nature's small things."));
                if entity.is_some_and(|entity| self.angle(draft, entity).is_some()) {
                    ui.add(Slider::new(&mut self.angle, 0..=135).step_by(45.0).text("Angle"));
                }
            }
            Tool::Starts => {
                ui.weak("A click moves the chosen start, with all that its player owns.");
                for seat in (1..=MAX_PLAYERS.min(starts + 1) as u8).map(PlayerId) {
                    let title = if usize::from(seat.0) > starts {
                        "A new start".to_owned()
                    } else {
                        format!("Start {}", seat.0)
                    };
                    let button = Button::selectable(self.start == seat, &title)
                        .left_text(RichText::new("■").color(pane.colour(seat)));
                    self.start = if theme::named(ui.add(button), &title).clicked() {
                        seat
                    } else {
                        self.start
                    };
                }
                if ui.add_enabled(starts > 1, Button::new("Remove the last start")).clicked() {
                    let mut draft = draft.clone();
                    draft.drop_start();
                    wishes.push(Wish::Chart(draft.into()));
                }
            }
        }
    }

    fn show_terrains(&mut self, ui: &mut Ui, draft: &Draft) {
        let chosen = self.terrain(draft);
        for (id, terrain) in draft.rules.terrains.iter() {
            let swatch = RichText::new("■").color(Color32::from_rgb(
                terrain.colour.red,
                terrain.colour.green,
                terrain.colour.blue,
            ));
            let button = Button::selectable(chosen == Some(id), &terrain.name).left_text(swatch);
            if theme::named(ui.add(button), &terrain.name).clicked() {
                self.terrain = draft.rules.names().of(id).to_owned();
            }
        }
    }

    /// How far the brush reaches. Only what takes one tile and is nature's is put down in numbers.
    fn reach(&self, draft: &Draft, entity: Option<KindId>, reversed: bool) -> i32 {
        let footprint = entity.and_then(|it| draft.rules.roster().kind(it)?.footprint.as_ref());
        let is_sown = self.owner == PlayerId::NATURE
            && footprint.is_some_and(|it| (it.width, it.depth) == (1, 1));
        match self.tool {
            Tool::Objects if !reversed && !is_sown => 0,
            Tool::Starts => 0,
            _ => self.radius,
        }
    }

    fn dab(&self, draft: &mut Draft, centre: Tile, stroke: &Stroking, entity: Option<KindId>) {
        let (reach, terrain) = (self.reach(draft, entity, stroke.reversed), self.terrain(draft));
        let is_within =
            |it: &Tile| (it.x - centre.x).pow(2) + (it.y - centre.y).pow(2) <= reach * (reach + 1);
        for tile in TileRect::of(centre).grown(reach).tiles().filter(is_within) {
            match (self.tool, stroke.reversed, terrain, entity) {
                (Tool::Terrain, false, Some(terrain), _) => draft.paint(tile, terrain),
                (Tool::Height, reversed, ..)
                    if draft.height(tile).is_some_and(|it| (it > stroke.level) == reversed) =>
                {
                    draft.level(tile, stroke.level);
                }
                (Tool::Objects, true, ..) => draft.erase(tile),
                (Tool::Objects, false, _, Some(entity)) => {
                    draft.put(entity, self.owner, self.angle(draft, entity), tile)
                }
                _ => {}
            }
        }
    }

    /// Follows the pointer over the map. Returns whether the draft has changed.
    pub(super) fn work(
        &mut self,
        ui: &Ui,
        map: &Response,
        draft: &mut Draft,
        pane: &Pane,
        entity: Option<KindId>,
        wishes: &mut Vec<Wish>,
    ) -> bool {
        let pointer = map.interact_pointer_pos().or(map.hover_pos());
        let tile = pointer
            .and_then(|at| pane.ground_at(at))
            .map(|at| at.tile())
            .filter(|&it| draft.height(it).is_some());
        self.show_marks(ui, map, draft, pane, tile, entity);
        let [left, right] = [PointerButton::Primary, PointerButton::Secondary].map(|button| {
            map.clicked_by(button)
                || map.is_pointer_button_down_on() && ui.input(|it| it.pointer.button_down(button))
        });
        let mut changed = false;
        if let Some(tile) = tile.filter(|_| self.tool == Tool::Starts && map.clicked()) {
            match draft.move_start(self.start, tile) {
                Ok(()) => wishes.push(Wish::Chart(draft.clone().into())),
                Err(cause) => wishes.push(Wish::Tell(Err(cause.to_owned()))),
            }
        } else if let Some(tile) = tile.filter(|&it| {
            self.tool != Tool::Starts
                && (left || right)
                && self.stroke.as_ref().is_none_or(|stroke| stroke.last != it)
        }) {
            let level =
                draft.height(tile).unwrap_or(0).saturating_add_signed(if right { -1 } else { 1 });
            let stroke =
                self.stroke.take().unwrap_or(Stroking { last: tile, level, reversed: right });
            line(stroke.last, tile).for_each(|centre| self.dab(draft, centre, &stroke, entity));
            (self.stroke, changed) = (Some(Stroking { last: tile, ..stroke }), true);
        }
        if !map.is_pointer_button_down_on() && self.stroke.take().is_some() {
            wishes.push(Wish::Chart(draft.clone().into()));
        }
        changed
    }

    fn show_marks(
        &self,
        ui: &Ui,
        map: &Response,
        draft: &Draft,
        pane: &Pane,
        tile: Option<Tile>,
        entity: Option<KindId>,
    ) {
        let painter = ui.painter_at(map.rect);
        for (seat, start) in (1..).map(PlayerId).zip(draft.starts()) {
            let at = pane.point_of(start.middle());
            painter.circle(at, 12.0, pane.colour(seat), Stroke::new(2.0, Color32::WHITE));
            painter.text(
                at,
                Align2::CENTER_CENTER,
                seat.0,
                FontId::proportional(15.0),
                Color32::WHITE,
            );
        }
        let Some(tile) = tile else { return };
        let placed =
            entity.filter(|_| self.tool == Tool::Objects && self.reach(draft, entity, false) == 0);
        let area = placed
            .map_or(TileRect::of(tile).grown(self.reach(draft, entity, false)), |it| {
                draft.area(it, tile)
            });
        let (first, end) = (area.first, area.last.offset(1, 1));
        let corners = [first, Tile { x: end.x, ..first }, end, Tile { y: end.y, ..first }];
        let colour = if placed.is_none_or(|it| draft.has_room(it, tile)) {
            Color32::WHITE
        } else {
            theme::BAD
        };
        painter.add(egui::Shape::closed_line(
            corners.map(|it| pane.point_of(it.corner())).to_vec(),
            Stroke::new(1.5, colour),
        ));
        let text = format!("{} {}, level {}", tile.x, tile.y, draft.height(tile).unwrap_or(0));
        painter.text(
            map.rect.left_bottom() + egui::vec2(10.0, -8.0),
            Align2::LEFT_BOTTOM,
            text,
            FontId::proportional(14.0),
            Color32::WHITE,
        );
    }
}
