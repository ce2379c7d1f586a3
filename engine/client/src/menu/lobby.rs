//! The board on which a skirmish is set up.

use std::sync::Arc;

use bartizan_rules::Rules;
use bartizan_sim::{MAX_PLAYERS, PlayerId};
use egui::{Align2, Color32, Event, Key, Rect, Ui, vec2};

use super::choices::{Choices, Place, chosen};
use super::offers::{Offers, Sitter};
use super::picker::{Offer, Pickers, show_fixed};
use super::preview::Preview;
use crate::client::Client;
use crate::hud::pen::{Layer, Pen};
use crate::hud::{rows, theme};

const LARGEST: egui::Vec2 = vec2(1180.0, 660.0);
/// The height of a line of settings, and of the gap under it.
const LINE: (f32, f32) = (27.0, 5.0);
/// No seed has more digits, so that every one can be stored.
const LONGEST_SEED: u32 = 15;

/// The ways out of the lobby.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Exit {
    Back,
    Start,
    /// It stays, with another draw of what is left to chance.
    Redraw,
}

/// The parts of the board. A phone shows one at a time.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Page {
    #[default]
    Players,
    Map,
    Rules,
}

/// Where each part of the board is, if it is on show.
#[derive(Default)]
struct Plan {
    seats: Option<Rect>,
    /// The map's picture, and its settings.
    land: Option<(Rect, Rect)>,
    /// The settings of the rules, and a place for each switch.
    terms: Option<(Rect, [Rect; 3])>,
}

impl Plan {
    fn whole(body: Rect, line: f32) -> Self {
        let (seats, right) = body.split_left_right_at_fraction(0.45);
        let right = right.with_min_x(right.left().round() + 14.0);
        let (map, settings) =
            right.split_top_bottom_at_y(right.bottom() - 6.0 * (line + LINE.1) - 2.0);
        let (left, right) = halves(settings.with_min_y(settings.top() + 7.0));
        let row = settings.with_min_y(settings.bottom() - line + 3.0);
        let switches = [0.0, 1.0, 2.0].map(|index| part(row, index / 3.0, (index + 1.0) / 3.0));
        Self {
            seats: Some(seats),
            land: Some((map.with_max_y(map.bottom() - 2.0), left)),
            terms: Some((right, switches)),
        }
    }

    fn page(body: Rect, line: f32, page: Page) -> Self {
        let (left, right) = halves(body);
        let mut lines = rows(right.with_min_x(right.left() + 20.0), line, LINE.1);
        let switches = [(); 3].map(|()| lines.next().unwrap_or(right));
        match page {
            Page::Players => Self { seats: Some(body), ..Self::default() },
            Page::Map => Self { land: Some((left, right)), ..Self::default() },
            Page::Rules => Self { terms: Some((left, switches)), ..Self::default() },
        }
    }
}

fn halves(room: Rect) -> (Rect, Rect) {
    let middle = room.center().x.round();
    (room.with_max_x(middle - 6.0), room.with_min_x(middle + 6.0))
}

#[derive(Default)]
pub(crate) struct Lobby {
    page: Page,
    pickers: Pickers,
    preview: Preview,
    /// Whether digits go to the seed.
    typing: bool,
    /// Whether it is for a network game.
    pub(super) hosting: bool,
}

/// What the parts of the board are drawn with.
struct Form<'a> {
    client: &'a mut Client,
    pen: &'a Pen<'a>,
    pickers: &'a mut Pickers,
    offers: Offers<'a>,
}

pub(super) fn board_in(window: Rect) -> Rect {
    Rect::from_center_size(window.center().round(), LARGEST.min(window.size() - vec2(16.0, 16.0)))
}

/// The part of a row between two shares of its width.
pub(super) fn part(row: Rect, from: f32, to: f32) -> Rect {
    let x = |share: f32| (row.left() + row.width() * share).round();
    row.with_min_x(x(from)).with_max_x(x(to) - 5.0)
}

impl Lobby {
    /// Leaves a list or the seed. Returns whether it was in either.
    pub(super) fn back_out(&mut self, client: &mut Client) -> bool {
        self.pickers.close(client) | std::mem::take(&mut self.typing)
    }

    pub(super) fn is_typing(&self) -> bool {
        self.typing
    }

    #[cfg(test)]
    pub(crate) fn is_pending(&self) -> bool {
        self.preview.is_pending()
    }

    #[cfg(test)]
    pub(crate) fn error(&self) -> Option<String> {
        self.preview.error()
    }

    pub(super) fn hear(&mut self, event: &Event, choices: &mut Choices) {
        match event {
            _ if !self.typing => {}
            Event::Text(text) => {
                for digit in text.chars().filter_map(|letter| letter.to_digit(10)) {
                    let kept = choices.seed.unwrap_or(0);
                    if kept < 10_u64.pow(LONGEST_SEED - 1) {
                        choices.seed = Some(kept * 10 + u64::from(digit));
                    }
                }
            }
            Event::Key { key: Key::Backspace, pressed: true, modifiers, .. } => {
                choices.seed = choices
                    .seed
                    .filter(|&seed| seed >= 10 && !modifiers.command)
                    .map(|seed| seed / 10);
            }
            Event::PointerButton { pressed: true, .. } => self.typing = false,
            _ => {}
        }
    }

    pub(super) fn show(
        &mut self,
        ui: &Ui,
        client: &mut Client,
        rules: &Arc<Rules>,
        choices: &mut Choices,
        luck: u64,
    ) -> Option<Exit> {
        let (window, words) = (ui.ctx().content_rect(), client.words.clone());
        let board = board_in(window);
        let room = board.shrink(20.0).with_min_y(board.top() + 52.0);
        let (body, foot) = room.split_top_bottom_at_y(room.bottom() - client.devices.side(38.0));
        let (body, buttons) =
            (body.with_max_y(body.bottom() - 12.0), foot.with_min_x(foot.right() - 310.0));
        let (line, is_snug) = (client.devices.side(LINE.0), client.devices.is_snug(window));
        let plan =
            if is_snug { Plan::page(body, line, self.page) } else { Plan::whole(body, line) };
        let (help, mut exit) = (std::mem::take(&mut self.pickers.help), None);
        choices.fit(rules);
        self.preview.follow(ui.ctx(), rules, choices.skirmish(rules, luck));
        Pen::with(ui, window, |pen| {
            pen.gradient(Layer::Shadows, window, [Color32::from_black_alpha(110); 2]);
            pen.plate(board);
            let title = words.fill(
                if self.hosting { "Network game: {1}" } else { "Skirmish: {1}" },
                &[&words.of(&rules.game.name)],
            );
            let head = board.shrink2(vec2(20.0, 7.0)).with_max_y(room.top() - 3.0);
            pen.text_in(
                if is_snug { part(head, 0.0, 0.45) } else { board.shrink(16.0) },
                if is_snug { Align2::LEFT_CENTER } else { Align2::CENTER_TOP },
                title,
                theme::heading(22.0),
                theme::BRASS,
            );
            // The map's picture says why a match cannot begin, but it may be on another page.
            let help = self.preview.error().filter(|_| plan.land.is_none()).unwrap_or(help);
            let help =
                pen.lay_out(help, theme::plain(15.0), foot.width() - buttons.width() - 12.0, 2);
            pen.write(foot.left_center(), Align2::LEFT_CENTER, help, theme::INK);

            client.hud.focus.begin_board("Start");
            let pages = [
                (Page::Players, "Players", 0.46),
                (Page::Map, "Map", 0.64),
                (Page::Rules, "Rules", 0.82),
            ];
            for (page, caption, from) in pages.into_iter().filter(|_| is_snug) {
                let (place, name) = (part(head, from, from + 0.18), format!("page {caption}"));
                if client.tab(pen, place, &name, caption, page == self.page).clicked {
                    self.page = page;
                }
            }
            let offers = Offers { rules, words: &words };
            let mut form = Form { client, pen, pickers: &mut self.pickers, offers };
            let mut redrawn = false;
            if let Some(seats) = plan.seats {
                form.show_seats(seats, &mut choices.seats, self.hosting);
            }
            if let Some((map, settings)) = plan.land {
                self.preview.show(form.client, pen, map);
                let redraw = Align2::RIGHT_BOTTOM
                    .align_size_within_rect(vec2(110.0, line - 1.0), map.shrink(6.0));
                redrawn = form.client.text_button(pen, redraw, "New map");
                let seed = form.show_land(settings, choices);
                self.typing ^= form.show_seed(seed, choices.seed, luck, self.typing);
            }
            if let Some((terms, switches)) = plan.terms {
                form.show_terms(terms, choices);
                form.show_switches(switches, choices);
            }
            if self.typing {
                client.take_fleeting_typing(
                    &choices.seed.map(|it| it.to_string()).unwrap_or_default(),
                );
            }

            let back = client.text_button(pen, part(buttons, 0.0, 0.45), "Back");
            let (place, error) = (buttons.with_min_x(buttons.left() + 145.0), self.preview.error());
            let started = client
                .tab(
                    pen,
                    place,
                    "Start",
                    if self.hosting { "Host" } else { "Start" },
                    error.is_none(),
                )
                .clicked;
            let exits = [
                (back, Exit::Back),
                (started && error.is_none(), Exit::Start),
                (redrawn, Exit::Redraw),
            ];
            exit = exits.into_iter().find(|(taken, _)| *taken).map(|(_, exit)| exit);
        });
        Pen::with(ui, window, |pen| self.pickers.show_list(client, pen, window));
        exit
    }
}

impl Form<'_> {
    fn pick<T: PartialEq>(
        &mut self,
        name: &str,
        place: Rect,
        offers: Vec<Offer<T>>,
        value: &T,
    ) -> Option<T> {
        self.pickers.pick(self.client, self.pen, (name, place), offers, value)
    }

    fn caption(&self, place: Rect, caption: &str) {
        let caption = self.offers.words.of(caption);
        self.pen.text_in(place, Align2::LEFT_CENTER, caption, theme::plain(14.0), theme::FADED);
    }

    fn explain(&mut self, hovered: bool, help: &str) {
        if hovered {
            self.offers.words.of(help).clone_into(&mut self.pickers.help);
        }
    }

    fn show_seats(&mut self, room: Rect, seats: &mut Vec<Place>, hosting: bool) {
        let (pen, offers, rules) = (self.pen, self.offers, self.offers.rules);
        pen.well(room);
        let (head, list) = room.shrink2(vec2(10.0, 6.0)).split_top_bottom_at_y(room.top() + 28.0);
        let (count, tallest) =
            ((seats.len() + 1).min(MAX_PLAYERS), self.client.devices.side(30.0) + 4.0);
        // A wide and low page takes two columns before it squeezes its lines.
        let is_split = list.width() > 2.0 * list.height() && count as f32 * tallest > list.height();
        let sides =
            |all: Rect| if is_split { <[Rect; 2]>::from(halves(all)).to_vec() } else { vec![all] };
        let per_side = if is_split { count.div_ceil(2) } else { count };
        let columns = |row: Rect| {
            [(0.0, 0.1), (0.1, 0.47), (0.47, 0.8), (0.8, 0.93)]
                .map(|(from, to)| part(row, from, to))
        };
        let has_civs = rules.civs.first().is_some();
        let captions = ["", "Player", if has_civs { "People" } else { "" }, "Team"];
        for (place, caption) in
            sides(head).into_iter().flat_map(|it| columns(it).into_iter().zip(captions))
        {
            self.caption(place, caption);
        }
        let pitch = (list.height() / per_side as f32).min(tallest).floor();
        let side_by_side = sides(list)
            .into_iter()
            .flat_map(|it| rows(it, pitch - 4.0, 4.0).take(per_side + usize::from(!is_split)));
        let (mut lines, mut removed) = (side_by_side, None);
        for (index, line) in (0..seats.len()).zip(&mut lines) {
            let ([badge, player, civ, team], number) = (columns(line), index + 1);
            let colour = self.client.settings.palette().player(PlayerId(number as u8));
            pen.diamond(badge.left_center() + vec2(8.0, 0.0), 8.0, colour);
            pen.text_in(badge, Align2::RIGHT_CENTER, number, theme::plain(14.0), theme::INK);
            let who = match &seats[index] {
                Place { person: true, .. } => Sitter::You,
                Place { open: true, .. } => Sitter::Guest,
                Place { difficulty, .. } => {
                    Sitter::Computer(difficulty.clone().or(offers.name(rules.game.difficulty)))
                }
            };
            if let Some(who) =
                self.pick(&format!("Player {number}"), player, offers.players(hosting), &who)
            {
                seats.iter_mut().for_each(|it| it.person &= who != Sitter::You);
                (seats[index].person, seats[index].open) =
                    (who == Sitter::You, who == Sitter::Guest);
                if let Sitter::Computer(level) = who {
                    seats[index].difficulty = level;
                }
            }
            let seat = &mut seats[index];
            if has_civs
                && let Some(civ) =
                    self.pick(&format!("People {number}"), civ, offers.civs(), &seat.civ)
            {
                seat.civ = civ;
            }
            seat.team = self
                .pick(&format!("Team {number}"), team, offers.teams(), &seat.team)
                .unwrap_or(seat.team);
            if seats.len() > 1 {
                let cross = line.with_min_x(team.right() + 5.0);
                let touch = self.client.touch(pen, cross, &format!("Remove {number}"));
                pen.text(
                    cross.center(),
                    Align2::CENTER_CENTER,
                    "✕",
                    15.0,
                    if touch.hovered { theme::BAD } else { theme::FADED },
                );
                self.explain(touch.hovered, "Take this seat away.");
                removed = removed.or(touch.clicked.then_some(index));
            }
        }
        if let Some(line) = lines.next().filter(|_| seats.len() < MAX_PLAYERS)
            && self.client.text_button(pen, columns(line)[1], "Add a player")
        {
            let difficulty =
                seats.iter().rfind(|it| !it.person).and_then(|it| it.difficulty.clone());
            seats.push(Place { difficulty, open: hosting, ..Place::default() });
        }
        if let Some(note) =
            lines.next().filter(|it| room.contains_rect(*it) && seats.iter().all(|it| !it.person))
        {
            self.caption(part(note, 0.1, 1.0), "You have no seat, and will watch.");
        }
        removed.into_iter().for_each(|index| _ = seats.remove(index));
    }

    /// Writes a caption on the next line, and gives the room beside it.
    fn line(&self, lines: &mut impl Iterator<Item = Rect>, caption: &str) -> Rect {
        let line = lines.next().unwrap_or(Rect::ZERO);
        let (left, right) = line.split_left_right_at_x((line.left() + line.width() * 0.34).round());
        self.caption(left, caption);
        right
    }

    /// A line with a list, unless there is nothing to offer. With a `fixed` title, it only shows that.
    fn setting<T: PartialEq>(
        &mut self,
        lines: &mut impl Iterator<Item = Rect>,
        (caption, fixed): (&str, Option<&str>),
        offers: Vec<Offer<T>>,
        value: &mut T,
    ) {
        if offers.is_empty() {
            return;
        }
        let place = self.line(lines, caption);
        if let Some(title) = fixed {
            show_fixed(self.pen, place, self.offers.words.of(title));
        } else if let Some(picked) = self.pick(caption, place, offers, value) {
            *value = picked;
        }
    }

    /// Gives the place that is left for the seed.
    fn show_land(&mut self, room: Rect, choices: &mut Choices) -> Rect {
        let (offers, rules, lines) = (
            self.offers,
            self.offers.rules,
            &mut rows(room, self.client.devices.side(LINE.0), LINE.1),
        );
        let usual = rules.game.map.and_then(|map| offers.name(map));
        let mut map = choices.map.clone().or(usual.clone());
        self.setting(
            lines,
            ("Map", None),
            offers.all(&rules.maps, |it| (&it.name, &it.description)),
            &mut map,
        );
        choices.map = map.filter(|map| Some(map) != usual.as_ref());
        self.setting(lines, ("Size", None), offers.sizes(choices.size), &mut choices.size);
        self.setting(lines, ("Fog", None), offers.reveals(), &mut choices.reveal);
        self.setting(
            lines,
            ("Population", None),
            offers.limits(choices.population),
            &mut choices.population,
        );
        self.line(lines, "Seed")
    }

    fn show_terms(&mut self, room: Rect, choices: &mut Choices) {
        let (offers, rules, lines) = (
            self.offers,
            self.offers.rules,
            &mut rows(room, self.client.devices.side(LINE.0), LINE.1),
        );
        let modes = offers.all(&rules.modes, |it| (&it.name, &it.description));
        self.setting(lines, ("Mode", None), modes, &mut choices.mode);
        let (mode, victory) =
            (chosen(rules, &rules.modes, &choices.mode), choices.victory_in(rules));
        let forced = victory.filter(|_| mode.is_some_and(|mode| mode.victory.is_some()));
        let victories = offers.all(&rules.victories, |it| (&it.name, &it.description));
        self.setting(
            lines,
            ("Victory", forced.map(|it| &it.name[..])),
            victories,
            &mut choices.victory,
        );
        let goals = victory.map(|victory| offers.goals(victory)).unwrap_or_default();
        self.setting(lines, ("Goal", None), goals, &mut choices.goal);
        let stocked = mode.filter(|mode| !mode.stock.is_empty()).map(|mode| &mode.name[..]);
        self.setting(lines, ("Wealth", stocked), offers.wealths(), &mut choices.wealth);
        let (ages, mut start) = (offers.ages(), (choices.age.take(), choices.all_researched));
        if ages.len() > 1 {
            self.setting(lines, ("Start in", None), ages, &mut start);
        }
        (choices.age, choices.all_researched) = start;
    }

    /// Returns whether it was clicked.
    fn show_seed(&mut self, place: Rect, seed: Option<u64>, luck: u64, typing: bool) -> bool {
        let touch = self.client.touch(self.pen, place, "Seed");
        self.pen.well(place);
        self.pen.edge(
            Layer::Over,
            place,
            if typing || touch.hovered { theme::BRASS } else { theme::OLD_BRASS },
        );
        let (text, ink) = match (seed, typing) {
            (Some(seed), _) => (format!("{seed}{}", if typing { "▏" } else { "" }), theme::INK),
            (None, true) => ("▏".to_owned(), theme::INK),
            (None, false) => (self.offers.words.fill("Random ({1})", &[&luck]), theme::FADED),
        };
        self.pen.text_in(
            place.shrink2(vec2(8.0, 0.0)),
            Align2::LEFT_CENTER,
            text,
            theme::plain(14.0),
            ink,
        );
        self.explain(
            touch.hovered || typing,
            "Type a number to have the same map each time, or leave it empty for a new one.",
        );
        touch.clicked
    }

    fn show_switches(&mut self, places: [Rect; 3], choices: &mut Choices) {
        let rules = self.offers.rules;
        let switches = [
            (
                "Lock teams",
                "Nobody can change their allies during the match.",
                &mut choices.lock_teams,
                true,
            ),
            (
                "All techs",
                "No people goes without any tech.",
                &mut choices.all_techs,
                rules.civs.first().is_some(),
            ),
            (
                "Allow cheats",
                "The game's cheats work when they are typed as chat.",
                &mut choices.cheats,
                rules.cheats.first().is_some(),
            ),
        ];
        for (place, (caption, help, on, _)) in
            places.into_iter().zip(switches.into_iter().filter(|it| it.3))
        {
            let touch =
                self.client.tick_box(self.pen, place, caption, self.offers.words.of(caption), *on);
            *on ^= touch.clicked;
            self.explain(touch.hovered, help);
        }
    }
}
