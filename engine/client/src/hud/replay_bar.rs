//! The controls of a replay.

use bartizan_sim::{PlayerId, View};
use egui::{Align2, Rect, Sense, vec2};

use super::pen::Pen;
use super::theme;
use crate::circumstances::Errand;
use crate::client::Client;
use crate::control::Control;
use crate::words::clock_time;

impl Client {
    pub(super) fn show_replay_bar(&mut self, pen: &Pen<'_>, view: &View<'_>, field: Rect) {
        let Some(reel) = self.circumstances.reel else { return };
        let height = self.devices.side(30.0);
        let size = vec2(field.width().min(900.0), height + if reel.differs { 74.0 } else { 54.0 });
        let plate = Align2::CENTER_BOTTOM.align_size_within_rect(size, field);
        self.hud.covers.push(plate);
        pen.plate(plate);
        let room = plate.shrink2(vec2(18.0, 12.0));
        let (track, row) = (room.with_max_y(room.top() + 24.0), room.with_min_y(room.top() + 30.0));
        if reel.differs {
            let note =
                "This release plays the match differently, and returns to it at each snapshot.";
            pen.text_in(
                row,
                Align2::CENTER_BOTTOM,
                self.words.of(note),
                theme::plain(14.0),
                theme::BRASS,
            );
        }

        let [first, now, last] = reel.ticks;
        let (rail, span) =
            (track.shrink2(vec2(8.0, 8.0)), last.saturating_sub(first).max(1) as f32);
        let response = self.sense(pen, track, "seek", Sense::CLICK | Sense::DRAG);
        let held = response
            .interact_pointer_pos()
            .map(|at| ((at.x - rail.left()) / rail.width()).clamp(0.0, 1.0));
        let share = held.unwrap_or(now.saturating_sub(first) as f32 / span);
        pen.gauge(rail, share, theme::OLD_BRASS);
        pen.diamond(rail.lerp_inside(vec2(share, 0.5)), 9.0, theme::BRASS);
        if response.clicked() || response.drag_stopped() {
            self.circumstances
                .errands
                .push(Errand::Seek(first.saturating_add((share * span) as u64)));
        }

        let (mut left, squeeze) = (row.left(), (row.width() / 864.0).min(1.0));
        let mut next = |width: f32| {
            let corner = egui::pos2(left, row.top());
            left += (width + 6.0) * squeeze;
            Rect::from_min_size(corner, vec2(width * squeeze, height))
        };
        let pause = if self.clock.paused { "Play" } else { "Pause" };
        for (control, caption) in [
            (Control::PauseGame, pause),
            (Control::SlowDown, "Slower"),
            (Control::SpeedUp, "Faster"),
        ] {
            if self.tab(pen, next(78.0), control.title(), caption, false).clicked {
                self.work(view, control);
            }
        }
        let clock = held.map_or(view.clock(), |_| {
            let ticks = (share * span) as i64 - now.saturating_sub(first) as i64;
            view.clock().saturating_add_signed(ticks.saturating_mul(view.rules().game.tick.into()))
        });
        let time = format!("{} / {}", clock_time(clock), clock_time(reel.last_clock));
        pen.text_in(next(150.0), Align2::CENTER_CENTER, time, theme::plain(15.0), theme::INK);
        let eyes =
            self.eyes().map_or(self.words.of("Everyone").to_owned(), |it| self.words.player(it));
        if let Some(by) = self.stepper(pen, ("Seen by", next(230.0)), &eyes) {
            let (count, now) =
                (view.seats().count() as isize + 1, self.eyes().map_or(0, |it| it.0));
            let seat = (isize::from(now) + by).rem_euclid(count) as u8;
            (self.fogged, self.seat) =
                (seat > 0, if seat > 0 { PlayerId(seat) } else { self.seat });
            self.hud.survey.start_afresh();
        }
        let place = Align2::RIGHT_TOP.align_size_within_rect(vec2(200.0 * squeeze, height), row);
        let caption = self.words.fill("Play on as {1}", &[&self.words.player(self.seat)]);
        if self.tab(pen, place, "Take over", &caption, false).clicked {
            self.circumstances.errands.push(Errand::TakeOver);
        }
    }
}
