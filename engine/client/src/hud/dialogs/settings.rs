//! The board of settings.

use bartizan_render::Framing;
use egui::{Align2, Rect, Sense, vec2};

use super::lines::Lines;
use crate::client::Client;
use crate::hud::pen::Pen;
use crate::hud::theme;
use crate::settings::{Percent, Settings};

const FRAMES: [Framing; 7] = [
    Framing::Native,
    Framing::Fixed(800, 600),
    Framing::Fixed(1024, 768),
    Framing::Fixed(1280, 1024),
    Framing::Wide(600),
    Framing::Wide(768),
    Framing::Wide(1024),
];
pub(super) const LINES: usize = 18;
const SCALES: [u32; 7] = [75, 100, 125, 150, 200, 250, 300];

type Field<T> = fn(&mut Settings) -> &mut T;

/// The one `by` places on from `current`, round and round.
pub(super) fn step<T: PartialEq + Clone>(choices: &[T], current: &T, by: isize) -> T {
    let place = choices.iter().position(|choice| choice == current).unwrap_or(0);
    choices[(place as isize + by).rem_euclid(choices.len() as isize) as usize].clone()
}

impl Client {
    /// Returns whether the controller's board is asked for.
    pub(super) fn show_settings(&mut self, pen: &Pen<'_>, room: Rect, scroll: &mut f32) -> bool {
        let (mut lines, words) = (Lines::new(self, pen, room, LINES, scroll), self.words.clone());
        let share = if self.devices.large { 0.38 } else { 0.56 };
        let mut line = |caption| lines.next(caption, share);
        self.slider(pen, line("Sounds"), |it| &mut it.effects);
        self.slider(pen, line("Voices"), |it| &mut it.voices);
        self.slider(pen, line("Music"), |it| &mut it.music);
        self.slider(pen, line("Scrolling speed"), |it| &mut it.scroll_speed);

        let Settings { scale, frame, language, .. } = self.settings.clone();
        if let Some(by) = self.stepper(pen, line("Size of the interface"), &format!("{}%", scale.0))
        {
            self.settings.scale.0 = step(&SCALES, &scale.0, by);
        }
        let shown = match frame {
            Framing::Native => words.of("The window's own").to_owned(),
            Framing::Fixed(width, height) => format!("{width} × {height}"),
            Framing::Wide(height) => words.fill("Wide, {1} high", &[&height]),
        };
        if let Some(by) = self.stepper(pen, line("Size of the picture"), &shown) {
            self.settings.frame = step(&FRAMES, &frame, by);
        }
        if let Some(by) = self.stepper(
            pen,
            line("Language"),
            if language.is_empty() { "English" } else { &language },
        ) {
            let mut languages = Vec::from_iter(
                self.rules
                    .media
                    .translations
                    .iter()
                    .map(|it| it.language.clone())
                    .chain([String::new()]),
            );
            languages.sort();
            languages.dedup();
            self.settings.language = step(&languages, &language, by);
        }

        self.switch(pen, line("Full screen"), |it| &mut it.fullscreen);
        self.switch(pen, line("Colours for the colour-blind"), |it| &mut it.colour_blind);
        self.switch(pen, line("Scroll at the window's edges"), |it| &mut it.edge_scroll);
        self.switch(pen, line("Grid keys for every button"), |it| &mut it.grid_keys);
        self.switch(pen, line("Shelter without Alt"), |it| &mut it.one_click_shelter);
        self.switch(pen, line("Orders by the left button"), |it| &mut it.one_button);
        self.switch(pen, line("Clock"), |it| &mut it.clock);
        self.switch(pen, line("Save every five minutes"), |it| &mut it.autosave);
        self.switch(pen, line("Record matches"), |it| &mut it.record);
        let mut name = self.settings.name.clone();
        self.text_field(pen, line("Your name in network games"), &mut name, 32);
        self.settings.name = name;
        self.text_button(pen, line("Controller").1, "Buttons")
    }

    fn slider<const LEAST: u32, const MOST: u32>(
        &mut self,
        pen: &Pen<'_>,
        (name, place): (&str, Rect),
        field: Field<Percent<LEAST, MOST>>,
    ) {
        let (track, span) = (
            place.with_max_x(place.right() - 54.0).shrink2(vec2(6.0, place.height() / 2.0 - 4.0)),
            (MOST - LEAST) as f32,
        );
        let response = self.sense(pen, place, name, Sense::CLICK | Sense::DRAG);
        let steps = self.hud.focus.offer_slider(name, place) as i32;
        let Percent(value) = field(&mut self.settings);
        *value = value.saturating_add_signed(5 * steps).clamp(LEAST, MOST);
        if let Some(at) = response.interact_pointer_pos() {
            *value = LEAST
                + (((at.x - track.left()) / track.width()).clamp(0.0, 1.0) * span / 5.0).round()
                    as u32
                    * 5;
        }
        let share = (*value - LEAST) as f32 / span;
        pen.gauge(track, share, theme::OLD_BRASS);
        pen.diamond(
            track.lerp_inside(vec2(share, 0.5)),
            9.0,
            if response.hovered() { theme::INK } else { theme::BRASS },
        );
        pen.text_in(
            place,
            Align2::RIGHT_CENTER,
            format!("{value}%"),
            theme::plain(14.0),
            theme::INK,
        );
    }

    /// Gives which way it was stepped.
    pub(in crate::hud) fn stepper(
        &mut self,
        pen: &Pen<'_>,
        (name, place): (&str, Rect),
        shown: &str,
    ) -> Option<isize> {
        let side = self.devices.side(26.0);
        pen.text_in(
            place.shrink2(vec2(side + 4.0, 0.0)),
            Align2::CENTER_CENTER,
            shown,
            theme::plain(15.0),
            theme::BRASS,
        );
        let arrows = [(Align2::LEFT_CENTER, "◀", -1), (Align2::RIGHT_CENTER, "▶", 1)].map(
            |(end, arrow, by)| {
                let button = end.align_size_within_rect(vec2(side, side), place);
                pen.text(button.center(), Align2::CENTER_CENTER, arrow, 13.0, theme::INK);
                self.board_button(pen, button, &format!("{name} {by:+}"), false)
                    .clicked
                    .then_some(by)
            },
        );
        arrows.into_iter().flatten().next()
    }

    fn switch(&mut self, pen: &Pen<'_>, (name, place): (&str, Rect), field: Field<bool>) {
        let on = *field(&mut self.settings);
        *field(&mut self.settings) ^= self.tick_box(pen, place, name, "", on).clicked;
    }
}
