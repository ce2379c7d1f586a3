//! The tech tree: a column for each maker, and a band for each age.

use bartizan_runtime::syllabus::Lesson;
use bartizan_sim::{Product, View};
use egui::{Align2, Color32, Rect, Shape, Stroke, pos2, vec2};

use super::Dialog;
use super::lineage::{Cell, Offer, arrange};
use super::syllabus::Pending;
use crate::client::Client;
use crate::hud::glyph::{self, Glyph};
use crate::hud::pen::{Layer, Pen};
use crate::hud::theme;

/// The width of the ages' names, and the height of the makers'.
const MARGIN: egui::Vec2 = vec2(40.0, 44.0);
/// The room for one thing, at most.
const PITCH: f32 = 78.0;
/// The room round a button, which the lines run through.
const GAP: egui::Vec2 = vec2(6.0, 10.0);
const GUTTER: f32 = 18.0;
/// The narrowest that a maker's column is.
const NARROWEST: f32 = 140.0;

impl Client {
    pub(super) fn show_tech_tree(
        &mut self,
        pen: &Pen<'_>,
        view: &View<'_>,
        room: Rect,
        dialog: &mut Dialog,
    ) {
        let (rules, words, civ) =
            (view.rules(), self.words.clone(), view.player(self.seat).and_then(|it| it.civ));
        let pending =
            dialog.syllabus.get_or_insert_with(|| Pending::start(self.rules.clone(), civ));
        let Some(syllabus) = pending.get() else { return pen.well(room) };
        let mut eras: Vec<_> =
            syllabus.iter().flat_map(|(_, lessons)| lessons).map(|lesson| lesson.era).collect();
        eras.sort_unstable();
        eras.dedup();

        let chart = Rect::from_min_max(room.min + MARGIN, room.max - vec2(0.0, 20.0));
        let band = chart.height() / eras.len().max(1) as f32;
        let rows = ((band / 60.0) as usize).clamp(1, 4);
        let pitch = ((band - 8.0) / rows as f32).min(PITCH);
        let columns = syllabus.iter().map(|(maker, lessons)| {
            let offers = lessons.iter().map(|lesson| Offer {
                band: eras.partition_point(|&era| era < lesson.era),
                after: lessons.iter().position(|it| Some(it.product) == lesson.after),
            });
            let offers = Vec::from_iter(offers);
            let cells = arrange(&offers, rows);
            let lanes = cells.iter().map(|(lane, _)| lane + 1).max().unwrap_or(0);
            (maker, lessons, offers, cells, (lanes as f32 * pitch).max(NARROWEST))
        });
        let columns = Vec::from_iter(columns);
        self.scroll_bar(
            pen,
            room,
            MARGIN.x + columns.iter().map(|(.., width)| width + GUTTER).sum::<f32>(),
            &mut dialog.scroll,
        );

        let mut left = chart.left() - dialog.scroll;
        for (index, &era) in eras.iter().enumerate() {
            let strip = Rect::from_min_size(
                pos2(room.left(), chart.top() + band * index as f32),
                vec2(room.width(), band - 3.0),
            );
            pen.well(strip);
            let age =
                era.checked_sub(1).and_then(|age| rules.roster().tech(*rules.game.ages.get(age)?));
            let name = pen.lay_out(
                words.of(age.map_or("", |age| &age.name)),
                theme::heading(15.0),
                band,
                1,
            );
            let foot = pos2(left - MARGIN.x + 8.0, strip.center().y + name.size().x / 2.0);
            pen.over(
                egui::epaint::TextShape::new(foot, name, theme::BRASS)
                    .with_angle(-std::f32::consts::FRAC_PI_2),
            );
        }
        for (maker, lessons, offers, cells, width) in columns {
            let column = Rect::from_x_y_ranges(left..=left + width, room.top()..=chart.bottom());
            left = column.right() + GUTTER;
            let Some(maker) = view.kind(self.seat, *maker).filter(|_| column.intersects(room))
            else {
                continue;
            };
            self.show_likeness(
                pen,
                view,
                Rect::from_min_size(column.min, vec2(40.0, 40.0)),
                maker,
                self.seat,
            );
            let name =
                pen.lay_out(words.of(&maker.name), theme::heading(14.0), column.width() - 44.0, 2);
            pen.write(column.min + vec2(44.0, 20.0), Align2::LEFT_CENTER, name, theme::INK);
            let rule = [room.top(), chart.bottom()].map(|y| pos2(column.right() + GUTTER / 2.0, y));
            pen.put(Layer::Under, Shape::line_segment(rule, Stroke::new(1.0, theme::OLD_BRASS)));
            let place = |(lane, row): Cell| {
                let down = band * (row / rows) as f32 + pitch * (row % rows) as f32 + GAP.y - 3.0;
                let corner = pos2(column.left() + pitch * lane as f32 + 3.0, chart.top() + down);
                Rect::from_min_size(corner, egui::Vec2::splat(pitch) - GAP)
            };
            for ((lesson, offer), &cell) in lessons.iter().zip(offers).zip(&cells) {
                if let Some(after) = offer.after {
                    link(pen, place(cells[after]), place(cell));
                }
                self.show_lesson(pen, view, place(cell), *lesson);
            }
        }
    }

    fn show_lesson(&mut self, pen: &Pen<'_>, view: &View<'_>, place: Rect, lesson: Lesson) {
        let Some(progress) = view.progress(self.seat) else { return };
        let done = matches!(lesson.product, Product::Tech(tech) if progress.has(tech));
        let is_later =
            lesson.era > view.rules().game.ages.iter().filter(|&&age| progress.has(age)).count();
        let name = view.terms(self.seat, lesson.product).map_or("", |terms| terms.name);
        let response =
            self.blank_button(pen, place, &format!("lesson {name} {:?}", lesson.product), done);
        match lesson.product {
            Product::Kind(id) => {
                view.kind(self.seat, id)
                    .map(|it| self.show_likeness(pen, view, place, it, self.seat));
            }
            tech => self.show_product(pen, view, place, tech),
        }
        self.show_caption(pen, place, name);
        if lesson.withheld || is_later && !done {
            pen.fill(place, Color32::from_black_alpha(if lesson.withheld { 170 } else { 70 }));
        }
        if lesson.withheld {
            glyph::paint(pen, place, Glyph::Cross);
        }
        if response.hovered() {
            let mut tip = self.product_help(view, lesson.product, place);
            let notes = [
                (done, "Researched.", theme::GOOD),
                (lesson.withheld, "Your people go without this.", theme::BAD),
            ];
            tip.lines.extend(
                notes.iter().filter(|it| it.0).map(|it| (self.words.of(it.1).to_owned(), it.2)),
            );
            self.hud.tip = Some(tip);
        }
    }
}

/// A line from the foot of one button to the head of another, or to its foot if it is no lower.
fn link(pen: &Pen<'_>, from: Rect, to: Rect) {
    let (start, turn) = (from.center_bottom(), from.bottom() + GAP.y / 2.0);
    let end = if to.top() > from.top() { to.center_top() } else { to.center_bottom() };
    let way = [start, pos2(start.x, turn), pos2(end.x, turn), end];
    for leg in way.windows(2) {
        pen.fill(Rect::from_two_pos(leg[0], leg[1]).expand(1.0), theme::BRASS);
    }
}
