//! The selection panel: one thing's figures and queue, or the portraits of many.

use bartizan_sim::{Action, Entity, PlayerId, View};
use egui::{Align2, Color32, Rect, Sense, vec2};

use super::glyph::{self, Glyph};
use super::pen::{Glow, Pen};
use super::{Tip, stats, theme};
use crate::client::{Client, Part};
use crate::control::Control;
use crate::input::{Device, Role};
use crate::queries::is_in_sight;
use crate::world::health_share;

const PORTRAIT: f32 = 100.0;
/// The width of a column of figures, and the height of each.
const FIGURE: egui::Vec2 = vec2(150.0, 19.0);
/// The most portraits of a crowd.
const MOST_SHOWN: usize = 90;

/// Squares of side `side` that fill `area` row by row.
fn grid(area: Rect, side: f32) -> impl ExactSizeIterator<Item = Rect> {
    let pitch = side + 3.0;
    let [columns, rows] = [area.width(), area.height()].map(|room| ((room + 3.0) / pitch) as usize);
    let corner = move |index: usize| {
        area.min + vec2((index % columns) as f32, (index / columns) as f32) * pitch
    };
    (0..columns * rows).map(move |index| Rect::from_min_size(corner(index), vec2(side, side)))
}

impl Client {
    pub(super) fn show_panel(&mut self, pen: &Pen<'_>, view: &View<'_>, rect: Rect) {
        pen.well(rect);
        let (inner, selected) = (
            rect.shrink(if rect.height() < PORTRAIT { 5.0 } else { 8.0 }),
            Vec::from_iter(self.selected(view).take(MOST_SHOWN)),
        );
        match &selected[..] {
            [] => self.show_hints(pen, inner.shrink2(vec2(10.0, 6.0))),
            [entity] => {
                let used = self.show_details(pen, view, inner, entity);
                if self.commands(view, entity) {
                    self.show_work(
                        pen,
                        view,
                        inner.with_min_x(used.min(inner.right() - 88.0)),
                        entity,
                    );
                }
            }
            _ => self.show_crowd(pen, view, inner, &selected),
        }
    }

    fn show_hints(&self, pen: &Pen<'_>, room: Rect) {
        let button = |role| self.settings.controller.button_for(role).unwrap_or_default();
        let (select, order) = match self.devices.device {
            Device::Mouse => ("Click or drag", "Right-click"),
            Device::Finger => ("Tap or drag", "Hold"),
            Device::Pad => (button(Role::Click), button(Role::RightClick)),
        };
        let clicks = [(select, "Select"), (order, "Move, gather, build, attack")]
            .into_iter()
            .filter(|_| !self.settings.one_button && self.part == Part::Player)
            .map(|(how, what)| (self.words.of(how).to_owned(), what));
        let controls =
            [Control::GoHome, Control::NextIdleWorker, Control::ShowTechTree, Control::ShowMenu];
        let others = match self.devices.device {
            Device::Finger => {
                vec![(self.words.of("Two fingers").to_owned(), "Move the map, and zoom")]
            }
            _ => controls.map(|it| (self.key_label(it), it.title())).to_vec(),
        };
        let fitting = ((room.height() + 4.0) / 21.0) as u8;
        for (row, (how, what)) in (0..fitting).zip(clicks.chain(others)) {
            let (left, right) = room
                .with_min_y(room.top() + f32::from(row) * 21.0)
                .split_left_right_at_x(room.left() + 125.0);
            pen.text_in(left, Align2::LEFT_TOP, how, theme::plain(14.0), theme::BRASS);
            pen.text_in(
                right,
                Align2::LEFT_TOP,
                self.words.of(what),
                theme::plain(14.0),
                theme::FADED,
            );
        }
    }

    /// Gives how far to the right it reached.
    fn show_details<'a>(
        &mut self,
        pen: &Pen<'_>,
        view: &View<'a>,
        rect: Rect,
        entity: &Entity<'a>,
    ) -> f32 {
        let side = PORTRAIT.min(rect.height() - 33.0);
        let (place, words) = (Rect::from_min_size(rect.min, vec2(side, side)), self.words.clone());
        let (palette, in_sight) =
            (self.settings.palette(), is_in_sight(view, self.eyes(), entity.id));
        pen.tile(place, Glow::Plain);
        self.show_portrait(pen, view, place, entity.kind, entity.owner);
        let response = self.sense(pen, place, "portrait", Sense::CLICK);
        if response.clicked() {
            self.look_at_selection(view);
        }
        if let Some((share, health)) =
            health_share(view, entity).zip(entity.kind.health.as_ref()).filter(|_| in_sight)
        {
            let gauge = Rect::from_min_size(place.left_bottom() + vec2(0.0, 5.0), vec2(side, 9.0));
            pen.gauge(gauge, share, palette.health(share));
            let points =
                format!("{} / {}", view.hit_points(entity).unwrap_or_default().ceil(), health.max);
            let text = pen.text(
                gauge.center_bottom() + vec2(0.0, 4.0),
                Align2::CENTER_TOP,
                points,
                if side < PORTRAIT { 11.0 } else { 14.0 },
                theme::INK,
            );
            self.offer_reasons(pen, view, entity, gauge.union(text), ("Hit points", "hit_points"));
        }

        let mut rows =
            stats::of(view, entity, &self.hud.damage_types, self.commands(view, entity), in_sight);
        // A small panel has no room for all the figures, so its portrait lists them.
        if side < PORTRAIT {
            if response.hovered() {
                let line = |row: &stats::Row| {
                    (format!("{}: {}", words.of(&row.caption), row.value), theme::INK)
                };
                let lines = rows.iter().map(line).collect();
                self.hud.tip = Some(Tip { lines, ..self.tip(place, &entity.kind.name, "") });
            }
            let is_busy = view.site(entity).is_some()
                || view.occupants(entity).next().is_some()
                || view.queue(entity).is_some_and(|it| !it.items.is_empty());
            rows.retain(|_| !is_busy);
        }
        let per_column = (((rect.height() - 40.0) / FIGURE.y) as usize).max(1);
        let width = (FIGURE.x * rows.len().div_ceil(per_column) as f32 + 30.0).max(side + 80.0);
        let room = rect.with_min_x(place.right() + 14.0);
        let room = room.with_max_x(room.right().min(room.left() + width));
        pen.text_in(
            room,
            Align2::LEFT_TOP,
            words.of(&entity.kind.name),
            theme::heading(18.0),
            theme::BRASS,
        );
        if entity.owner != PlayerId::NATURE {
            pen.diamond(room.min + vec2(5.0, 31.0), 5.0, palette.player(entity.owner));
            let line = Rect::from_min_max(room.min + vec2(15.0, 24.0), room.max);
            pen.text_in(
                line,
                Align2::LEFT_TOP,
                self.owner_title(view, entity.owner),
                theme::plain(12.0),
                theme::FADED,
            );
        }
        for (index, row) in rows.iter().enumerate() {
            let corner = room.min
                + vec2(
                    (index / per_column) as f32 * FIGURE.x,
                    43.0 + (index % per_column) as f32 * FIGURE.y,
                );
            let line = Rect::from_min_size(corner, FIGURE);
            if line.right() <= rect.right() {
                let (caption, value) = line.split_left_right_at_x(line.left() + 72.0);
                pen.text_in(
                    caption,
                    Align2::LEFT_TOP,
                    words.of(&row.caption),
                    theme::plain(14.0),
                    theme::FADED,
                );
                pen.text_in(value, Align2::LEFT_TOP, &row.value, theme::plain(14.0), theme::INK);
                self.offer_reasons(pen, view, entity, line, (&row.caption, row.key));
            }
        }
        room.right() + 10.0
    }

    pub(super) fn owner_title(&self, view: &View<'_>, seat: PlayerId) -> String {
        let civ = view.player(seat).and_then(|player| view.rules().civs.get(player.civ?));
        let player = self.words.player(seat);
        civ.map_or(player.clone(), |civ| format!("{player}, {}", self.words.of(&civ.name)))
    }

    /// While the pointer is on a figure, says where it comes from.
    fn offer_reasons(
        &mut self,
        pen: &Pen<'_>,
        view: &View<'_>,
        entity: &Entity<'_>,
        place: Rect,
        (caption, key): (&str, &str),
    ) {
        if self.sense(pen, place, &format!("figure {caption} {key}"), Sense::hover()).hovered()
            && is_in_sight(view, self.eyes(), entity.id)
        {
            self.hud.tip = self.explain(
                view,
                entity,
                caption,
                key,
                place.with_min_y(self.layout(pen.clip).panel.top()),
            );
        }
    }

    /// The progress of a site, a queue whose items a click cancels, and those inside.
    fn show_work(&mut self, pen: &Pen<'_>, view: &View<'_>, rect: Rect, entity: &Entity<'_>) {
        let words = self.words.clone();
        let progress = |pattern: &str, name: &str, share: f32, colour| {
            let caption = words.fill(pattern, &[&words.of(name), &(share * 100.0).floor()]);
            pen.text_in(rect, Align2::LEFT_TOP, caption, theme::plain(14.0), theme::INK);
            pen.gauge(
                Rect::from_min_size(
                    rect.min + vec2(0.0, 21.0),
                    vec2(rect.width().min(255.0), 10.0),
                ),
                share,
                colour,
            );
        };
        if let Some(site) = view.site(entity) {
            progress("{1}: {2}%", "Under construction", site.progress.to_num(), theme::BRASS);
        }
        let mut rest = rect;
        if let Some(queue) = view.queue(entity) {
            match queue.items.front().and_then(|item| view.terms(self.seat, item.product)) {
                Some(terms) if queue.stalled => {
                    progress("{1}: waiting for room", terms.name, 1.0, theme::BAD)
                }
                Some(terms) => progress(
                    "{1}: {2}%",
                    terms.name,
                    queue.worked.to_num::<f32>() / terms.time.to_num::<f32>().max(0.001),
                    theme::BRASS,
                ),
                None => {}
            }
            let room = rect.with_min_y(rect.top() + 40.0);
            let side = if grid(room, 42.0).len() >= queue.items.len() { 42.0 } else { 29.0 };
            for (index, (item, place)) in queue.items.iter().zip(grid(room, side)).enumerate() {
                let response = self.blank_button(pen, place, &format!("queue{index}"), index == 0);
                self.show_product(pen, view, place, item.product);
                if response.hovered() {
                    pen.fill(place, Color32::from_black_alpha(130));
                    glyph::paint(pen, place, Glyph::Cross);
                }
                if response.clicked() {
                    self.send(view, self.command(view, Action::Cancel(index), false));
                }
                rest.min.y = place.bottom() + 6.0;
            }
        }
        for (inside, place) in view.occupants(entity).zip(grid(rest, 33.0)) {
            pen.tile(place, Glow::Plain);
            self.show_member(pen, view, place, &inside);
        }
    }

    fn show_member(&mut self, pen: &Pen<'_>, view: &View<'_>, place: Rect, entity: &Entity<'_>) {
        self.show_portrait(pen, view, place, entity.kind, entity.owner);
        if let Some(share) = health_share(view, entity) {
            pen.gauge(
                place.with_min_y(place.bottom() - 5.0),
                share,
                self.settings.palette().health(share),
            );
        }
    }

    fn show_crowd(&mut self, pen: &Pen<'_>, view: &View<'_>, rect: Rect, crowd: &[Entity<'_>]) {
        let count = self.selection.ids().len();
        let side = [66.0, 43.0]
            .into_iter()
            .find(|&side| grid(rect, side).len() >= count.min(MOST_SHOWN))
            .unwrap_or(31.0);
        let room = grid(rect, side).len().min(MOST_SHOWN);
        for (index, (entity, place)) in crowd.iter().zip(grid(rect, side)).enumerate() {
            if index + 1 == room && count > room {
                pen.text(
                    place.center(),
                    Align2::CENTER_CENTER,
                    format!("+{}", count - index),
                    12.0,
                    theme::INK,
                );
                break;
            }
            let response = self.blank_button(pen, place, &format!("crowd{index}"), false);
            self.show_member(pen, view, place, entity);
            if let Some(queue) = view.queue(entity) {
                pen.text(
                    place.right_top() + vec2(-3.0, 1.0),
                    Align2::RIGHT_TOP,
                    queue.items.len(),
                    14.0,
                    theme::BRASS,
                );
            }
            // A click picks one out. Ctrl or a right-click removes it; with Shift, either means its kind.
            if response.clicked() || response.secondary_clicked() {
                let mut held = pen.ui.input(|input| input.modifiers);
                held.command |= response.secondary_clicked();
                let meant = |other: &Entity<'_>| {
                    if held.shift {
                        other.kind.forms.entity == entity.kind.forms.entity
                    } else {
                        other.id == entity.id
                    }
                };
                let kept = self.selected(view).filter(|other| meant(other) != held.command);
                self.select(view, kept.map(|other| other.id).collect(), false);
            }
        }
    }
}
