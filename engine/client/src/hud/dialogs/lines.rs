//! The captioned lines of a board of settings. Those for fingers take two columns, and scroll.

use std::rc::Rc;

use egui::{Align2, Rect, Vec2, vec2};

use crate::client::Client;
use crate::hud::pen::Pen;
use crate::hud::theme;
use crate::input::Devices;
use crate::words::Words;

const HEIGHT: f32 = 26.0;
const GAP: f32 = 7.5;
const PADDING: f32 = 12.0;
const GUTTER: f32 = 24.0;

pub(super) struct Lines<'a> {
    pen: &'a Pen<'a>,
    words: Rc<Words>,
    first: Rect,
    pitch: Vec2,
    per_column: usize,
    given: usize,
}

fn columns(devices: &Devices) -> usize {
    1 + usize::from(devices.large)
}

/// The size of a board with `count` lines.
pub(super) fn board_for(devices: &Devices, count: usize) -> Vec2 {
    let rows = count.div_ceil(columns(devices)) as f32;
    vec2(if devices.large { 960.0 } else { 580.0 }, 100.0 + rows * (devices.side(HEIGHT) + GAP))
}

impl<'a> Lines<'a> {
    /// Keeps `scroll` in bounds, and the line that has the focus in view.
    pub(super) fn new(
        client: &Client,
        pen: &'a Pen<'a>,
        room: Rect,
        count: usize,
        scroll: &mut f32,
    ) -> Self {
        pen.well(room);
        let (inner, height) = (room.shrink(PADDING), client.devices.side(HEIGHT));
        let (columns, least_gap) =
            (columns(&client.devices), if client.devices.large { GAP } else { 0.0 });
        let per_column = count.div_ceil(columns);
        let gaps = per_column as f32 - 1.0;
        let pitch = ((inner.height() - height) / gaps).clamp(height + least_gap, height + GAP);
        let hidden = (height + pitch * gaps - inner.height()).max(0.0);
        if let Some(focus) = client.hud.focus.arrived {
            *scroll +=
                (focus.bottom() - inner.bottom()).max(0.0) - (inner.top() - focus.top()).max(0.0);
        }
        *scroll = scroll.clamp(0.0, hidden);
        if hidden > 0.5 {
            let share = room.height() / (room.height() + hidden);
            let corner = room.right_top() + vec2(-6.0, *scroll * share);
            pen.fill(Rect::from_min_size(corner, vec2(4.0, room.height() * share)), theme::BRASS);
        }
        let width = (inner.width() + GUTTER) / columns as f32;
        Self {
            pen,
            words: client.words.clone(),
            first: Rect::from_min_size(
                inner.min - vec2(0.0, *scroll),
                vec2(width - GUTTER, height),
            ),
            pitch: vec2(width, pitch),
            per_column,
            given: 0,
        }
    }

    /// Writes a caption on some `share` of the next line, and gives it with the room beside it.
    pub(super) fn next(&mut self, caption: &'static str, share: f32) -> (&'static str, Rect) {
        let cell =
            vec2((self.given / self.per_column) as f32, (self.given % self.per_column) as f32);
        self.given += 1;
        let (left, right) =
            self.first.translate(cell * self.pitch).split_left_right_at_fraction(share);
        let rows = (left.height() / 20.0) as usize;
        let text =
            self.pen.lay_out(self.words.of(caption), theme::plain(15.0), left.width() - 8.0, rows);
        self.pen.write(left.left_center(), Align2::LEFT_CENTER, text, theme::INK);
        (caption, right)
    }
}
