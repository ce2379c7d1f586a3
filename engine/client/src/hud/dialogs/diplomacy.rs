//! The board of attitudes and tribute.

use bartizan_sim::{Action, Attitude, Command, PlayerId, View};
use egui::{Align2, Rect, vec2};

use super::rows;
use crate::client::{Client, Part};
use crate::hud::pen::Pen;
use crate::hud::{Tip, theme};

/// What one click sends.
const LOT: u32 = 100;
const ATTITUDES: [(Attitude, &str); 3] =
    [(Attitude::Ally, "Ally"), (Attitude::Neutral, "Neutral"), (Attitude::Enemy, "Enemy")];

/// A place in [`ATTITUDES`].
fn regard(view: &View<'_>, by: PlayerId, other: PlayerId) -> usize {
    1 + usize::from(view.hostile(by, other)) - usize::from(view.allied(by, other))
}

impl Client {
    /// The switch for winning together, or why there is none.
    fn show_pact(&mut self, pen: &Pen<'_>, view: &View<'_>, line: Rect) {
        let shares = view.player(self.seat).is_some_and(|player| player.shares_victory);
        let (switch, rest) = line.split_left_right_at_x(line.left() + 220.0);
        let note = if view.contest().locked_teams {
            "The teams are locked: neither attitudes nor allied victory can be changed."
        } else {
            "Players win together if they are allied both ways, and both have this on."
        };
        pen.text_in(
            rest,
            Align2::RIGHT_CENTER,
            self.words.of(note),
            theme::plain(14.0),
            theme::FADED,
        );
        let caption = self.words.of("Allied victory").to_owned();
        if self.tick_box(pen, switch, "Allied victory", &caption, shares).clicked {
            self.send(view, Command::new([], Action::ShareVictory(!shares)));
        }
    }

    pub(super) fn show_diplomacy(&mut self, pen: &Pen<'_>, view: &View<'_>, room: Rect) {
        let (room, foot) = room.split_top_bottom_at_y(room.bottom() - 40.0);
        let (playing, locked) = (self.part == Part::Player, view.contest().locked_teams);
        self.show_pact(pen, view, foot.with_min_y(foot.bottom() - 26.0));
        pen.well(room);
        let pitch =
            ((room.height() - 12.0) / view.seats().count() as f32).min(self.devices.side(34.0));
        // The part of a row from so many points along it. A narrow board keeps room for tribute.
        let tributes = pitch * view.rules().resources.iter().count() as f32;
        let squeeze = ((room.width() - 24.0 - tributes) / 650.0).clamp(0.7, 1.0);
        let cell = |row: Rect, from: f32, width: f32| {
            Rect::from_min_size(
                row.min + vec2(from * squeeze, 0.0),
                vec2(width * squeeze, row.height()),
            )
        };
        let (mut lines, words, seat) =
            (rows(room.shrink2(vec2(12.0, 8.0)), pitch - 4.0, 4.0), self.words.clone(), self.seat);
        let head = lines.next().unwrap_or(room);
        for (from, caption) in
            [(230.0, "Regards you as"), (370.0, "You regard them as"), (650.0, "Tribute")]
        {
            pen.text_in(
                cell(head, from, 135.0),
                Align2::LEFT_CENTER,
                words.of(caption),
                theme::plain(13.0),
                theme::FADED,
            );
        }
        for (other, line) in view.seats().filter(|&other| other != seat).zip(lines) {
            pen.diamond(cell(line, 0.0, 14.0).center(), 7.0, self.settings.palette().player(other));
            pen.text_in(
                cell(line, 22.0, 200.0),
                Align2::LEFT_CENTER,
                self.owner_title(view, other),
                theme::plain(15.0),
                theme::INK,
            );
            let defeated = view.player(other).is_none_or(|player| player.defeated);
            let theirs = if defeated { "Defeated" } else { ATTITUDES[regard(view, other, seat)].1 };
            pen.text_in(
                cell(line, 230.0, 130.0),
                Align2::LEFT_CENTER,
                words.of(theirs),
                theme::plain(15.0),
                theme::BRASS,
            );
            for (index, (attitude, caption)) in
                ATTITUDES.into_iter().enumerate().filter(|_| !defeated)
            {
                let place = cell(line, 370.0 + 88.0 * index as f32, 84.0);
                let (held, open) = (index == regard(view, seat, other), playing && !locked);
                let ink = if held || open { theme::INK } else { theme::OLD_BRASS };
                pen.text_in(
                    place,
                    Align2::CENTER_CENTER,
                    words.of(caption),
                    theme::plain(14.0),
                    ink,
                );
                if open
                    && self
                        .board_button(pen, place, &format!("{caption} {}", other.0), held)
                        .clicked
                {
                    self.send(view, Command::new([], Action::Regard(other, attitude)));
                }
            }
            for (index, (id, resource)) in
                view.rules().resources.iter().enumerate().filter(|_| playing && !defeated)
            {
                let place =
                    cell(line, 650.0 + pitch * index as f32 / squeeze, line.height() / squeeze);
                let response =
                    self.blank_button(pen, place, &format!("tribute {} {index}", other.0), false);
                self.show_resource(pen, view, place, id);
                if response.hovered() {
                    let title = words.fill("Send {1} {2}", &[&LOT, &words.of(&resource.name)]);
                    self.hud.tip = Some(Tip {
                        title,
                        ..self.tip(
                            place,
                            "",
                            "It takes a building that sends tribute, which may keep a fee.",
                        )
                    });
                }
                if response.clicked() {
                    let action = Action::Tribute { to: other, resource: id, amount: LOT };
                    let posts = view.entities().filter(|it| self.commands(view, it));
                    let posts = posts.filter(|it| it.kind.tribute.is_some());
                    let commands = posts.map(|post| Command::new([post.id], action));
                    match commands.min_by_key(|it| view.check(self.seat, it).is_err()) {
                        Some(command) => _ = self.send(view, command),
                        None => self.refuse(bartizan_sim::Refusal::Unavailable),
                    }
                }
            }
        }
    }
}
