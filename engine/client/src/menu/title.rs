//! The first screen: what can be done, and the games and mods to do it with.

use bartizan_platform::IS_BROWSER;
use egui::{Align2, Rect, Shape, Stroke, pos2, vec2};

use super::catalogue::{Entry, Stack};
use super::{Menu, Wish};
use crate::client::Client;
use crate::hud::pen::Pen;
use crate::hud::{Dialog, Topic, rows, theme};
use crate::window::system::IS_FRAMED;

const WIDTH: f32 = 340.0;
/// Its height with a guide. The list of packs keeps to that, so that it stays under the pointer.
const TALL: f32 = 556.0;
/// Its size on a phone.
const SNUG: egui::Vec2 = vec2(400.0, 378.0);
/// The width of the list of packs, and the pitch of its lines.
const LIST: egui::Vec2 = vec2(290.0, 34.0);

/// A line of the list of packs.
enum Line<'a> {
    Heading(&'static str),
    Game(&'a Entry),
    Mod(&'a Entry),
}

impl Menu {
    pub(super) fn show_title(
        &mut self,
        client: &mut Client,
        pen: &Pen<'_>,
        window: Rect,
    ) -> Option<Wish> {
        let (words, rules) = (client.words.clone(), self.shelf.sound_rules().cloned());
        // The entries stay where they are while the next rules load.
        let shown = self.shelf.rules.as_ref().or(self.shelf.is_loading().then_some(&client.rules));
        let guide = shown.and_then(|rules| rules.media.guide.as_ref());
        let guide = guide.map(|guide| (guide.name.clone(), guide.description.clone()));
        let is_snug = client.devices.is_snug(window);
        let size = if is_snug {
            SNUG
        } else {
            vec2(WIDTH, if guide.is_some() { TALL } else { TALL - 50.0 })
        };
        let corner =
            pos2((window.width() * 0.05).round(), (window.center().y - size.y / 2.0).round());
        let plate = Rect::from_min_size(corner, size);
        // The room inside its rim, and the heights of the name and of the help.
        let (room, head, foot) = if is_snug {
            (plate.shrink(16.0), 72.0, 54.0)
        } else {
            (plate.shrink(26.0), 108.0, 66.0)
        };
        pen.plate(plate);
        let game = self.shelf.catalogue.as_ref().and_then(|it| it.game(&self.shelf.stack.game));
        let name = rules.as_ref().map(|it| &it.game.name).or(game.map(|it| &it.title));
        show_name(pen, room.with_max_y(room.top() + head), name.map_or("", |name| words.of(name)));

        let mut help = game.map_or("", |game| &game.description).to_owned();
        let entry = |name, text| (name, name, text);
        let mut lines = vec![
            vec![entry("Skirmish", "Choose a map and your opponents, and play.")],
            vec![
                entry("Host", "Set up a game for others to join."),
                entry("Join", "Join a game that someone hosts."),
            ],
            vec![
                entry("Settings", "Sound, the picture and the language."),
                entry("Keys", "See the keys, and change them."),
            ],
            vec![entry("Quit", "")],
        ];
        if client.circumstances.home.is_some() {
            lines.insert(
                2,
                vec![
                    entry("Saves", "Take up a saved match."),
                    entry("Replays", "Watch a match again, or play on from any point of it."),
                ],
            );
        }
        lines.splice(..0, guide.iter().map(|(name, text)| vec![("Guide", &name[..], &text[..])]));
        if is_snug {
            let quit = lines.pop().unwrap_or_default();
            lines.last_mut().into_iter().for_each(|line| line.extend(&quit));
            let first = lines.drain(..=usize::from(guide.is_some())).flatten().collect();
            lines.insert(0, first);
        }
        let is_lacking = |name| name == "Host" && IS_BROWSER || name == "Quit" && IS_FRAMED;
        lines.iter_mut().for_each(|line| line.retain(|entry| !is_lacking(entry.0)));
        let (list, mut wish) = (room.with_min_y(room.top() + (head * 1.3).round()), None);
        let entries = lines.into_iter().zip(rows(list, 42.0, 8.0)).flat_map(|(line, row)| {
            let pitch = (row.width() + 8.0) / line.len() as f32;
            let place = move |index: u8| {
                Rect::from_min_size(
                    row.min + vec2(pitch * f32::from(index), 0.0),
                    vec2(pitch - 8.0, row.height()),
                )
            };
            line.into_iter().zip((0..).map(place))
        });
        client.hud.focus.begin_board("Skirmish");
        for ((name, caption, text), place) in entries {
            if rules.is_none() && ["Guide", "Skirmish", "Host"].contains(&name) {
                let caption = if self.shelf.is_loading() { "Loading…" } else { caption };
                // Enter waits here, and does not press the next entry in its place.
                client.hud.focus.offer(name, place);
                pen.well(place);
                pen.text_amid(place, words.of(caption), theme::heading(18.0), 1, theme::OLD_BRASS);
                continue;
            }
            let touch = client.tab(pen, place, name, caption, false);
            if touch.hovered && !text.is_empty() {
                text.clone_into(&mut help);
            }
            match name {
                _ if !touch.clicked => {}
                "Guide" => wish = Some(Wish::Guide),
                "Skirmish" | "Host" => self.enter_lobby(name == "Host"),
                "Join" => client.hud.dialog = Some(Dialog::new(Topic::Join)),
                "Saves" => client.hud.dialog = Some(Dialog::new(Topic::Load)),
                "Replays" => client.hud.dialog = Some(Dialog::new(Topic::Replays)),
                "Settings" => client.hud.dialog = Some(Dialog::new(Topic::Settings)),
                "Keys" => client.hud.dialog = Some(Dialog::new(Topic::Keys)),
                _ => wish = Some(Wish::Quit),
            }
        }
        let beside = window
            .shrink2(vec2(plate.left(), 0.0))
            .with_min_x(plate.right())
            .with_max_y(if is_snug { plate.bottom() } else { window.center().y + TALL / 2.0 });
        let below = self.show_packs(client, pen, beside, &mut help);
        let above = beside.with_max_x(beside.right() + 12.0).with_max_y(below);
        let heading = "This game cannot be played until its rules are mended.";
        client.show_errors(pen, above, heading, &self.shelf.errors);
        pen.text_amid(
            room.with_min_y(room.bottom() - foot),
            words.of(&help),
            theme::plain(15.0),
            3,
            theme::INK,
        );
        wish
    }

    /// At the bottom right of `room`. Gives how far up it reaches.
    fn show_packs(
        &mut self,
        client: &mut Client,
        pen: &Pen<'_>,
        room: Rect,
        help: &mut String,
    ) -> f32 {
        let (Some(catalogue), stack) = (&self.shelf.catalogue, &self.shelf.stack) else {
            return room.bottom();
        };
        let mods: Vec<_> = catalogue.mods(&stack.game).map(Line::Mod).collect();
        let games = [Line::Heading("Games")].into_iter().chain(catalogue.games().map(Line::Game));
        let heading = (!mods.is_empty()).then_some(Line::Heading("Mods"));
        let lines: Vec<_> = games.chain(heading).chain(mods).collect();
        // The upper part is left for the diagnostics.
        let (pitch, share) = (
            client.devices.side(LIST.y - 4.0) + 4.0,
            if self.shelf.errors.is_empty() && client.devices.large { 0.9 } else { 0.6 },
        );
        let most = ((room.height() * share / pitch) as usize).max(3);
        let (paged, length) =
            if lines.len() > most { (true, most - 1) } else { (false, lines.len()) };
        let pages = lines.len().div_ceil(length);
        let size = vec2(LIST.x, pitch * (length + usize::from(paged)) as f32 + 26.0);
        let plate = Align2::RIGHT_BOTTOM.align_size_within_rect(size, room);
        pen.plate(plate);
        let (places, mut chosen) = (rows(plate.shrink2(vec2(18.0, 14.0)), pitch - 4.0, 4.0), None);
        for (line, place) in
            lines.into_iter().skip(self.page % pages * length).take(length).zip(places)
        {
            let (entry, touch) = match line {
                Line::Heading(text) => {
                    pen.text_amid(
                        place,
                        client.words.of(text),
                        theme::heading(17.0),
                        1,
                        theme::BRASS,
                    );
                    continue;
                }
                Line::Game(it) => {
                    let touch = client.tab(
                        pen,
                        place,
                        &format!("game {}", it.name),
                        &it.title,
                        it.name == stack.game,
                    );
                    let is_new = it.name != stack.game || !self.shelf.errors.is_empty();
                    chosen = chosen
                        .or((touch.clicked && is_new).then(|| self.memory.stack(Some(&it.name))));
                    (it, touch)
                }
                Line::Mod(it) => {
                    let (on, place) =
                        (stack.mods.contains(&it.name), place.shrink2(vec2(0.0, 2.0)));
                    let touch =
                        client.tick_box(pen, place, &format!("mod {}", it.name), &it.title, on);
                    if touch.clicked {
                        let others = stack.mods.iter().filter(|&name| *name != it.name);
                        let mods = others.chain((!on).then_some(&it.name)).cloned().collect();
                        chosen = Some(Stack { game: stack.game.clone(), mods });
                    }
                    (it, touch)
                }
            };
            if touch.hovered {
                help.clone_from(&entry.description);
            }
        }
        let more = plate.shrink2(vec2(70.0, 14.0)).with_min_y(plate.bottom() - pitch - 8.0);
        self.page += usize::from(paged && client.text_button(pen, more, "More"));
        if let Some(stack) = chosen {
            self.memory.remember(&stack);
            self.shelf.choose(stack);
        }
        plate.top()
    }
}

/// The engine's name, and under it the game's, as large as fits.
fn show_name(pen: &Pen<'_>, room: Rect, game: &str) {
    let engine = pen.text_in(
        room,
        Align2::CENTER_TOP,
        "B A R T I Z A N",
        theme::heading(14.0),
        theme::FADED,
    );
    let fits = |size: &f32| {
        pen.lay_out(game, theme::heading(*size), f32::INFINITY, 1).size().x <= room.width()
    };
    let size = [50.0, 42.0, 34.0].into_iter().find(fits).unwrap_or(28.0);
    let place = room.with_min_y(engine.bottom());
    pen.text_amid(place, game, theme::heading(size), 2, theme::BRASS);
    let ends = [place.left_bottom(), place.right_bottom()].map(|end| end + vec2(0.0, 8.5));
    pen.over(Shape::line_segment(ends, Stroke::new(1.0, theme::OLD_BRASS)));
    pen.diamond(ends[0].lerp(ends[1], 0.5), 6.0, theme::BRASS);
}
