//! The menu of a match, and its questions.

use bartizan_sim::{Action, Command, View};
use egui::{Align2, Rect, Vec2, vec2};

use super::{Topic, rows};
use crate::client::{Client, Part, Parting};
use crate::hud::pen::Pen;
use crate::hud::theme;
use crate::window::system::IS_FRAMED;

/// The room for one entry.
const PITCH: Vec2 = vec2(272.0, 48.0);

/// Something that cannot be undone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    Resign,
    Leave(Parting),
}

impl Step {
    pub(super) fn title(self) -> &'static str {
        match self {
            Self::Resign => "Resign",
            Self::Leave(Parting::Restart | Parting::Again) => "Restart",
            Self::Leave(Parting::ToMenu) => "Main menu",
            Self::Leave(Parting::Quit) => "Quit",
        }
    }

    fn question(self) -> &'static str {
        match self {
            Self::Resign => "Do you give up this match?",
            Self::Leave(Parting::Restart | Parting::Again) => {
                "Begin this match again from its start?"
            }
            Self::Leave(_) => "Leave this match? Whatever is not saved will be lost.",
        }
    }
}

impl Client {
    /// Each with what it opens.
    pub(super) fn menu_entries(&self, view: &View<'_>) -> Vec<(&'static str, Option<Topic>)> {
        let ask = |step: Step| (step.title(), Some(Topic::Question(step)));
        let (circumstances, mut entries) = (&self.circumstances, vec![("Play on", None)]);
        if circumstances.home.is_some() {
            entries.push(("Save", Some(Topic::Save)));
            entries.extend(circumstances.company.is_none().then_some(("Load", Some(Topic::Load))));
        }
        entries.extend([
            ("Settings", Some(Topic::Settings)),
            ("Keys", Some(Topic::Keys)),
            ("Tech tree", Some(Topic::TechTree)),
        ]);
        if self.is_decided() {
            entries.push(("Results", Some(Topic::Results)));
        } else if self.part == Part::Player && view.contest().decisive {
            entries.push(ask(Step::Resign));
        }
        let partings = [Parting::Restart, Parting::ToMenu, Parting::Quit].map(Step::Leave).map(ask);
        let partings = partings.into_iter().take(if IS_FRAMED { 2 } else { 3 });
        entries.extend(partings.skip(circumstances.is_one_off.into()));
        entries
    }

    /// It takes two columns if one would not fit in the window.
    pub(super) fn menu_size(&self, view: &View<'_>, window: Rect) -> Vec2 {
        let count = self.menu_entries(view).len();
        let size = |columns: usize| {
            vec2(28.0, 66.0) + PITCH * vec2(columns as f32, count.div_ceil(columns) as f32)
        };
        if size(1).y + 20.0 <= window.height() { size(1) } else { size(2) }
    }

    /// Gives what was chosen, if anything was: another dialog, or none.
    pub(super) fn show_menu(
        &mut self,
        pen: &Pen<'_>,
        view: &View<'_>,
        room: Rect,
    ) -> Option<Option<Topic>> {
        let (mut chosen, height) = (None, self.devices.side(38.0));
        let first =
            room.with_max_x(room.left() + PITCH.x - 12.0).translate(vec2(0.0, 38.0 - height));
        let places = rows(first, height, PITCH.y - height).flat_map(|row| {
            let both = [row, row.translate(vec2(PITCH.x, 0.0))];
            both.into_iter().filter(move |it| it.left() < room.right())
        });
        for ((caption, topic), place) in self.menu_entries(view).into_iter().zip(places) {
            chosen = chosen.or(self.text_button(pen, place, caption).then_some(topic));
        }
        match chosen? {
            Some(Topic::Question(step))
                if self.is_decided() || self.circumstances.reel.is_some() =>
            {
                self.take(view, step);
            }
            topic => return Some(topic),
        }
        Some(None)
    }

    /// The same.
    pub(super) fn show_question(
        &mut self,
        pen: &Pen<'_>,
        view: &View<'_>,
        room: Rect,
        step: Step,
    ) -> Option<Option<Topic>> {
        let (above, answers) = room.split_top_bottom_at_y(room.bottom() - 38.0);
        let question =
            pen.lay_out(self.words.of(step.question()), theme::plain(16.0), room.width(), 3);
        pen.write(above.center() - vec2(0.0, 6.0), Align2::CENTER_CENTER, question, theme::INK);
        self.hud.focus.begin_board("No");
        let (yes, no) = answers.split_left_right_at_fraction(0.5);
        let meant = self.text_button(pen, yes.with_max_x(yes.right() - 6.0), "Yes");
        let refused = self.text_button(pen, no.with_min_x(no.left() + 6.0), "No");
        if meant {
            self.take(view, step);
        }
        (meant || refused).then(|| refused.then_some(Topic::Menu))
    }

    fn take(&mut self, view: &View<'_>, step: Step) {
        match step {
            // Who has won is only judged as time passes.
            Step::Resign => self.clock.paused &= !self.send(view, Command::new([], Action::Resign)),
            Step::Leave(parting) => self.parting = Some(parting),
        }
    }
}
