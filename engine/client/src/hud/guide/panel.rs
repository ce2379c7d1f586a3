//! Shows the lesson, and what it points to.

use bartizan_sim::View;
use egui::{Align2, Rect, Shape, Stroke, StrokeKind, Vec2, vec2};

use super::lessons;
use crate::client::Client;
use crate::control::Control;
use crate::convert::loose;
use crate::hud::buttons::Button;
use crate::hud::pen::Pen;
use crate::hud::theme;

/// Its width and the size of its text: as usual, and on a phone.
const USUAL: (f32, f32) = (380.0, 15.0);
const SNUG: (f32, f32) = (340.0, 13.0);
const PADDING: f32 = 16.0;
/// A longer lesson is cut short.
const MOST_ROWS: usize = 12;

impl Client {
    /// Swells from 0 to 1 and back, about once a second.
    pub(in crate::hud) fn pulse(&self) -> f32 {
        (self.now * 5.0).sin() as f32 / 2.0 + 0.5
    }

    /// Draws the eye to a button.
    pub(in crate::hud) fn beckon(&self, pen: &Pen<'_>, place: Rect) {
        let stroke = Stroke::new(
            2.0 + 2.0 * self.pulse(),
            theme::BRASS.lerp_to_gamma(theme::INK, self.pulse()),
        );
        pen.over(Shape::rect_stroke(place, 2.0, stroke, StrokeKind::Middle));
    }

    /// The same, if it is that of a control that the lesson is about.
    pub(in crate::hud) fn beckon_to(
        &self,
        pen: &Pen<'_>,
        view: &View<'_>,
        place: Rect,
        control: Control,
    ) {
        let button = self.lesson(view).and_then(|lesson| lesson.button.as_ref());
        if button.is_some_and(|button| button.as_str() == control.name()) {
            self.beckon(pen, place);
        }
    }

    /// The selection's buttons that the lesson is about.
    pub(in crate::hud) fn taught_buttons(&self, view: &View<'_>) -> Vec<Button> {
        let button = self.lesson(view).and_then(|lesson| lesson.button.as_ref());
        let way =
            button.and_then(|it| self.way_to(view, self.commanded(view).next()?, it.as_str()));
        way.into_iter().flatten().map(|(button, _)| button).collect()
    }

    /// At the top right of `field`.
    pub(in crate::hud) fn show_guide(&mut self, pen: &Pen<'_>, view: &View<'_>, field: Rect) {
        let (Some(lesson), Some(tutor)) = (self.lesson(view), &self.hud.tutor) else { return };
        let (words, (met, all)) = (self.words.clone(), self.headway(view, lesson, tutor));
        let is_snug = self.devices.is_snug(pen.ui.ctx().content_rect());
        let ((width, letters), button) =
            (if is_snug { SNUG } else { USUAL }, self.devices.side(28.0));
        let text =
            pen.lay_out(&tutor.text, theme::plain(letters), width - 2.0 * PADDING, MOST_ROWS);
        let (gap, margin) = if is_snug { (4.0, 4.0) } else { (14.0, 12.0) };
        let size = vec2(width, 30.0 + text.size().y + gap + button + 2.0 * PADDING);
        let plate = Align2::RIGHT_TOP.align_size_within_rect(size, field.shrink(margin));
        let (room, is_done, is_last) =
            (plate.shrink(PADDING), tutor.done.is_some(), tutor.lesson + 1 == lessons(view).len());
        self.show_arrow(pen, view, plate);
        pen.plate(plate);
        pen.well(plate.shrink(5.0));
        let count = words.fill("{1} of {2}", &[&(tutor.lesson + 1), &lessons(view).len()]);
        let count = pen.text(
            room.right_top() + vec2(0.0, 4.0),
            Align2::RIGHT_TOP,
            count,
            13.0,
            theme::FADED,
        );
        let head = room.with_max_x(count.left() - 8.0);
        pen.text_in(
            head,
            Align2::LEFT_TOP,
            words.of(&lesson.name),
            theme::heading(19.0),
            theme::BRASS,
        );
        pen.write(room.min + vec2(0.0, 30.0), Align2::LEFT_TOP, text, theme::INK);

        let foot = room.with_min_y(room.bottom() - button);
        let (rest, next) = foot.split_left_right_at_x(foot.right() - 90.0);
        let (state, end) =
            rest.with_max_x(rest.right() - 8.0).split_left_right_at_x(rest.right() - 148.0);
        if is_done {
            let praise = format!("✓ {}", words.of("Done"));
            pen.text_in(state, Align2::LEFT_CENTER, praise, theme::heading(16.0), theme::GOOD);
        } else {
            for index in 0..all.min(6) {
                let colour = if index < met { theme::GOOD } else { theme::OLD_BRASS };
                pen.diamond(
                    state.left_center() + vec2(7.0 + 17.0 * index as f32, 0.0),
                    6.0,
                    colour,
                );
            }
        }
        self.hud.covers.push(plate);
        let caption = match (all == 0 || is_done, is_last) {
            (true, true) => "Finish",
            (true, false) => "Next",
            (false, _) => "Skip",
        };
        if self.tab(pen, next, "next lesson", caption, all == 0).clicked {
            self.next_lesson();
        }
        if !is_last && self.text_button(pen, end, "End the guide") {
            self.hud.tutor = None;
        }
    }

    /// Hangs over what is shown; or if that is out of view, points the way from the field's edge.
    fn show_arrow(&self, pen: &Pen<'_>, view: &View<'_>, panel: Rect) -> Option<()> {
        let tutor = self.hud.tutor.as_ref().filter(|it| it.done.is_none() && self.aim.is_none())?;
        let shown = view.get(tutor.shown?)?;
        let is_found = self.selection.contains(shown.id) || !self.taught_buttons(view).is_empty();
        if is_found && !view.hostile(self.seat, shown.owner) {
            return None;
        }
        let (field, foot) =
            (self.viewpoint.field.shrink(12.0), self.viewpoint.screen(loose(shown.at)));
        let top = self.world.figure(shown.id).map_or(foot, |figure| figure.bounds.center_top());
        let is_in_view = field.contains(foot) && !panel.contains(foot);
        let (mut tip, way) = match is_in_view {
            true => (top.max(field.min + vec2(0.0, 44.0)), Vec2::DOWN),
            false => {
                let way = foot - field.center();
                (
                    field.center() + way / (way.abs() / (field.size() / 2.0)).max_elem(),
                    way.normalized(),
                )
            }
        };
        if panel.expand(24.0).contains(tip) && !is_in_view {
            tip.y = panel.bottom() + 24.0;
        }
        let tip = tip - way * (2.0 + 10.0 * self.pulse());
        let corner = |(back, aside): (f32, f32)| tip - way * back + way.rot90() * aside;
        let shaft = [(16.0, -6.0), (36.0, -6.0), (36.0, 6.0), (16.0, 6.0)].map(corner);
        for shape in [&shaft[..], &[(0.0, 0.0), (20.0, -15.0), (20.0, 15.0)].map(corner)] {
            pen.over(Shape::convex_polygon(
                shape.to_vec(),
                theme::BRASS,
                Stroke::new(1.5, theme::NIGHT),
            ));
        }
        Some(())
    }
}
