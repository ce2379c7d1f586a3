//! The selection panel: one thing's figures and queue, or the portraits of many.

use bartizan_rules::Kind;
use bartizan_sim::{Action, Entity, PlayerId, View};
use egui::{Align2, Color32, Painter, Rect, Sense, Ui, vec2};

use super::glyph::{self, Glyph};
use super::{stats, theme};
use crate::client::{Client, is_in_sight};
use crate::convert::player_colour;
use crate::world::health_share;

const PORTRAIT: f32 = 96.0;
/// The width of the portrait and the figures, beyond which the queue goes.
const DETAILS: f32 = 290.0;

const HINTS: [(&str, &str); 6] = [
    ("Click or drag", "select"),
    ("Right-click", "move, gather, build, attack"),
    ("Arrows, wheel", "scroll, zoom"),
    ("H", "go home"),
    ("Full stop", "next idle worker"),
    ("P  +  -", "pause, faster, slower"),
];

/// Squares of side `side` that fill `area` row by row.
fn grid(area: Rect, side: f32) -> impl Iterator<Item = Rect> {
    let pitch = side + 3.0;
    let [columns, rows] = [area.width(), area.height()].map(|room| ((room + 3.0) / pitch) as usize);
    (0..columns * rows).map(move |index| {
        Rect::from_min_size(
            area.min + vec2((index % columns) as f32, (index / columns) as f32) * pitch,
            vec2(side, side),
        )
    })
}

fn rows<T: ToString>(
    painter: &Painter,
    corner: egui::Pos2,
    gap: f32,
    rows: impl IntoIterator<Item = (T, T)>,
) {
    for (index, (caption, value)) in rows.into_iter().enumerate() {
        let at = corner + vec2(0.0, index as f32 * 19.0);
        theme::text(painter, at, Align2::LEFT_TOP, caption, 14.0, theme::FADED);
        theme::text(painter, at + vec2(gap, 0.0), Align2::LEFT_TOP, value, 14.0, theme::INK);
    }
}

impl Client {
    pub(super) fn show_panel(&mut self, ui: &Ui, view: &View<'_>, rect: Rect) {
        theme::well(ui.painter(), rect);
        let (painter, inner) = (ui.painter().with_clip_rect(rect), rect.shrink(8.0));
        let selected: Vec<_> = self.selected(view).collect();
        match &selected[..] {
            [] => rows(&painter, inner.min + vec2(8.0, 10.0), 110.0, HINTS),
            [entity] => {
                self.show_details(ui, &painter, view, inner, entity);
                let rest = inner.with_min_x(inner.left() + DETAILS.min(inner.width() - 88.0));
                if self.commands(entity) {
                    self.show_work(ui, &painter, view, rest, entity);
                }
            }
            _ => self.show_crowd(ui, view, inner, &selected),
        }
    }

    pub(super) fn show_portrait(
        &mut self,
        ui: &Ui,
        view: &View<'_>,
        place: Rect,
        kind: &Kind,
        owner: PlayerId,
    ) {
        if let Some(texture) = self.gallery.portrait(ui.ctx(), view.rules(), kind, owner) {
            theme::picture(ui.painter(), place, texture);
        } else if kind.sprite.is_none() {
            glyph::paint(ui.painter(), place, Glyph::Shield, &kind.name);
        }
    }

    fn show_details<'a>(
        &mut self,
        ui: &Ui,
        painter: &Painter,
        view: &View<'a>,
        rect: Rect,
        entity: &Entity<'a>,
    ) {
        let place = Rect::from_min_size(rect.min, vec2(PORTRAIT, PORTRAIT));
        theme::tile(painter, place, false);
        self.show_portrait(ui, view, place, entity.kind, entity.owner);
        let in_sight = is_in_sight(view, self.eyes(), entity.id);
        if let Some((share, health)) =
            health_share(view, entity).zip(entity.kind.health.as_ref()).filter(|_| in_sight)
        {
            let gauge =
                Rect::from_min_size(place.left_bottom() + vec2(0.0, 5.0), vec2(PORTRAIT, 9.0));
            theme::gauge(painter, gauge, share, theme::health_colour(share));
            let points = view.hit_points(entity).unwrap_or_default().ceil();
            theme::text(
                painter,
                gauge.center_bottom() + vec2(0.0, 3.0),
                Align2::CENTER_TOP,
                format!("{points} / {}", health.max),
                14.0,
                theme::INK,
            );
        }

        let corner = place.right_top() + vec2(12.0, -2.0);
        theme::text(painter, corner, Align2::LEFT_TOP, &entity.kind.name, 19.0, theme::BRASS);
        let mut top = 26.0;
        if entity.owner != PlayerId::NATURE {
            let civ =
                view.player(entity.owner).and_then(|player| view.rules().civs.get(player.civ?));
            let owner = civ.map_or_else(
                || format!("Player {}", entity.owner.0),
                |civ| format!("Player {}, {}", entity.owner.0, civ.name),
            );
            theme::diamond(painter, corner + vec2(5.0, 31.0), 5.0, player_colour(entity.owner));
            theme::text(
                painter,
                corner + vec2(15.0, 31.0),
                Align2::LEFT_CENTER,
                owner,
                12.0,
                theme::FADED,
            );
            top = 42.0;
        }
        rows(
            painter,
            corner + vec2(0.0, top),
            70.0,
            stats::of(view, entity, &self.hud.damage_types, self.commands(entity), in_sight),
        );
    }

    /// The progress of a site, or a queue whose items a click cancels.
    fn show_work(
        &mut self,
        ui: &Ui,
        painter: &Painter,
        view: &View<'_>,
        rect: Rect,
        entity: &Entity<'_>,
    ) {
        let progress = |caption: String, share: f32, colour| {
            theme::text(painter, rect.min, Align2::LEFT_TOP, caption, 14.0, theme::INK);
            theme::gauge(
                painter,
                Rect::from_min_size(
                    rect.min + vec2(0.0, 21.0),
                    vec2(rect.width().min(255.0), 10.0),
                ),
                share,
                colour,
            );
        };
        if let Some(site) = view.site(entity) {
            let share: f32 = site.progress.to_num();
            progress(
                format!("Under construction: {:.0}%", (share * 100.0).floor()),
                share,
                theme::BRASS,
            );
        }
        let Some(queue) = view.queue(entity) else { return };
        if let Some(terms) =
            queue.items.front().and_then(|item| view.terms(self.seat, item.product))
        {
            let share = queue.worked.to_num::<f32>() / terms.time.to_num::<f32>().max(0.001);
            match queue.stalled {
                true => progress(format!("{}: waiting for room", terms.name), 1.0, theme::BAD),
                false => progress(
                    format!("{}: {:.0}%", terms.name, (share * 100.0).floor()),
                    share,
                    theme::BRASS,
                ),
            }
        }
        for (index, (item, place)) in
            queue.items.iter().zip(grid(rect.with_min_y(rect.top() + 40.0), 40.0)).enumerate()
        {
            let response = ui.interact(place, egui::Id::unique(("queue", index)), Sense::CLICK);
            theme::tile(painter, place, index == 0);
            self.show_product(ui, view, place, item.product);
            if response.hovered() {
                painter.rect_filled(place, 2.0, Color32::from_black_alpha(130));
                glyph::paint(painter, place, Glyph::Cross, "Cancel");
            }
            if response.clicked() {
                self.send(view, self.command(view, Action::Cancel(index), false));
            }
        }
    }

    /// A click picks one out. Ctrl removes it, Shift keeps its kind, and both remove its kind.
    fn show_crowd(&mut self, ui: &Ui, view: &View<'_>, rect: Rect, crowd: &[Entity<'_>]) {
        let painter = ui.painter();
        let side = [62.0, 42.0]
            .into_iter()
            .find(|&side| grid(rect, side).count() >= crowd.len())
            .unwrap_or(31.0);
        let room = grid(rect, side).count();
        for (index, (entity, place)) in crowd.iter().zip(grid(rect, side)).enumerate() {
            if index + 1 == room && crowd.len() > room {
                theme::text(
                    painter,
                    place.center(),
                    Align2::CENTER_CENTER,
                    format!("+{}", crowd.len() - index),
                    12.0,
                    theme::INK,
                );
                break;
            }
            let response = ui.interact(place, egui::Id::unique(("crowd", index)), Sense::CLICK);
            theme::tile(painter, place, response.hovered());
            self.show_portrait(ui, view, place, entity.kind, entity.owner);
            if let Some(share) = health_share(view, entity) {
                theme::gauge(
                    painter,
                    place.with_min_y(place.bottom() - 5.0),
                    share,
                    theme::health_colour(share),
                );
            }
            if let Some(queue) = view.queue(entity) {
                theme::text(
                    painter,
                    place.right_top() + vec2(-3.0, 1.0),
                    Align2::RIGHT_TOP,
                    queue.items.len(),
                    14.0,
                    theme::BRASS,
                );
            }
            if response.clicked() {
                let modifiers = ui.input(|input| input.modifiers);
                let meant = |other: &Entity<'_>| {
                    if modifiers.shift {
                        other.kind.forms.entity == entity.kind.forms.entity
                    } else {
                        other.id == entity.id
                    }
                };
                let kept = crowd.iter().filter(|other| meant(other) != modifiers.command);
                self.select(view, kept.map(|other| other.id).collect(), false);
            }
        }
    }
}
