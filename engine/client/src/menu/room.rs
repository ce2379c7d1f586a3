//! The waiting room of a network game.

use std::sync::Arc;

use bartizan_rules::Rules;
use bartizan_rules::api::sound::Occasion;
use bartizan_runtime::Driver;
use bartizan_runtime::net::{Choice, Host, Joiner, News, Occupant, Party, Place, Remark};
use egui::{Align2, Color32, Rect, Ui, vec2};

use super::lobby::{board_in, part};
use super::offers::Offers;
use super::picker::{Pickers, show_fixed};
use crate::client::Client;
use crate::hud::pen::{Layer, Pen};
use crate::hud::{rows, theme};
use crate::words::capitalised;

const MOST_LINES: usize = 40;

pub(crate) enum Door {
    Host(Box<Host>),
    Joiner(Box<Joiner>),
}

pub(crate) struct Room {
    pub(crate) door: Door,
    pub(super) pickers: Pickers,
    /// What has been said and has happened, oldest first.
    pub(crate) log: Vec<(String, Color32)>,
    line: String,
}

impl Door {
    pub(crate) fn party(&mut self) -> &mut dyn Party {
        match self {
            Self::Host(host) => &mut **host,
            Self::Joiner(joiner) => &mut **joiner,
        }
    }

    fn rules(&self) -> Option<Arc<Rules>> {
        match self {
            Self::Host(host) => Some(host.session().rules().clone()),
            Self::Joiner(joiner) => joiner.rules().cloned(),
        }
    }
}

impl Room {
    pub(crate) fn new(door: Door) -> Self {
        Self { door, pickers: Pickers::default(), log: Vec::new(), line: String::new() }
    }

    /// Returns whether the match has begun.
    pub(crate) fn poll(&mut self, client: &mut Client) -> bool {
        for news in self.door.party().poll() {
            let colour = if matches!(news, News::Said(..)) { theme::INK } else { theme::FADED };
            self.log.push((client.words.news(&news), colour));
            client.mark(Occasion::OnChat);
        }
        self.log.drain(..self.log.len().saturating_sub(MOST_LINES));
        match &self.door {
            Door::Host(host) => host.roll().begun,
            Door::Joiner(joiner) => joiner.has_arrived(),
        }
    }

    /// Returns whether the player would leave.
    pub(super) fn show(&mut self, ui: &Ui, client: &mut Client) -> bool {
        let (window, words, rules) =
            (ui.ctx().content_rect(), client.words.clone(), self.door.rules());
        let (board, mut leaves) = (board_in(window), false);
        let room = board.shrink(20.0).with_min_y(board.top() + 52.0);
        let (body, foot) = room.split_top_bottom_at_y(room.bottom() - 38.0);
        let (seats, right) =
            body.with_max_y(body.bottom() - 12.0).split_left_right_at_fraction(0.58);
        let (terms, talk) = right
            .with_min_x(right.left().round() + 14.0)
            .split_top_bottom_at_y(body.top() + (body.height() * 0.45).min(150.0));
        Pen::with(ui, window, |pen| {
            pen.gradient(Layer::Shadows, window, [Color32::from_black_alpha(110); 2]);
            pen.plate(board);
            let game = rules
                .as_ref()
                .map(|it| words.fill("Network game: {1}", &[&words.of(&it.game.name)]));
            let title = game.unwrap_or_else(|| words.of("Network game").to_owned());
            pen.text_in(
                board.shrink(16.0),
                Align2::CENTER_TOP,
                title,
                theme::heading(22.0),
                theme::BRASS,
            );
            client.hud.focus.begin_board("Say");
            pen.well(seats);
            match (self.hindrance(client), &rules) {
                (None, Some(rules)) => self.show_seats(
                    client,
                    pen,
                    seats.shrink(10.0),
                    Offers { rules, words: &words },
                ),
                (text, _) => pen.text_amid(
                    seats.shrink(30.0),
                    &text.unwrap_or_default(),
                    theme::plain(17.0),
                    12,
                    theme::INK,
                ),
            }
            self.show_terms(client, pen, terms);
            self.show_talk(client, pen, talk);
            leaves = client.text_button(pen, part(foot, 0.68, 0.82), "Leave");
            self.show_consent(client, pen, foot);
        });
        Pen::with(ui, window, |pen| self.pickers.show_list(client, pen, window));
        leaves
    }

    /// What keeps a guest from the seats.
    fn hindrance(&mut self, client: &Client) -> Option<String> {
        let words = &client.words;
        match (self.door.party().ending().cloned(), &self.door) {
            (Some(ending), _) => Some(words.of(&capitalised(&ending.to_string())).to_owned()),
            (_, Door::Joiner(joiner)) if !joiner.offered().is_empty() => {
                let packs = joiner.offered().iter().take(8);
                let packs =
                    packs.map(|it| format!("\n{:.64} ({} kB)", it.name, it.bytes.div_ceil(1000)));
                let question = "The host plays with packs that you lack, and offers them. They are data, and run no code.";
                Some(format!("{}\n{}", words.of(question), packs.collect::<String>()))
            }
            (_, Door::Joiner(joiner)) if joiner.rules().is_none() => {
                let is_in = !joiner.roll().places.is_empty();
                Some(
                    words
                        .of(if is_in { "Getting the host's packs…" } else { "Connecting…" })
                        .to_owned(),
                )
            }
            _ => None,
        }
    }

    fn show_seats(&mut self, client: &mut Client, pen: &Pen<'_>, room: Rect, offers: Offers<'_>) {
        let (roll, own) = (self.door.party().roll().clone(), self.door.party().seat());
        let pitch = (room.height() / roll.places.len().max(1) as f32)
            .min(client.devices.side(30.0) + 4.0)
            .floor();
        for (Place { seat, occupant, choice, ping, .. }, row) in
            roll.places.iter().zip(rows(room, pitch - 4.0, 4.0))
        {
            let [name, civ, team, state] = [(0.04, 0.38), (0.38, 0.65), (0.65, 0.75), (0.76, 0.95)]
                .map(|(from, to)| part(row, from, to));
            pen.diamond(
                row.left_center() + vec2(8.0, 0.0),
                8.0,
                client.settings.palette().player(*seat),
            );
            let (text, ink) = match occupant {
                Occupant::Person(name) => (&name[..], theme::INK),
                Occupant::Open => (offers.words.of("Open"), theme::BRASS),
                _ => (offers.words.of("Computer"), theme::FADED),
            };
            pen.text_in(name, Align2::LEFT_CENTER, text, theme::plain(15.0), ink);
            let (civs, mut chosen) =
                (offers.all(&offers.rules.civs, |it| (&it.name, &it.description)), choice.clone());
            if own == Some(*seat) && !roll.resumed {
                chosen.civ = self
                    .pickers
                    .pick(client, pen, ("People", civ), civs, &choice.civ)
                    .unwrap_or(chosen.civ);
                chosen.team = self
                    .pickers
                    .pick(client, pen, ("Team", team), offers.teams(), &choice.team)
                    .unwrap_or(chosen.team);
            } else {
                civs.iter()
                    .filter(|it| it.value == choice.civ)
                    .for_each(|it| show_fixed(pen, civ, &it.title));
                show_fixed(pen, team, &choice.team.map_or("–".to_owned(), |team| team.to_string()));
            }
            if chosen != *choice {
                self.door.party().choose(chosen);
            }
            if !matches!(occupant, Occupant::Person(_)) {
                continue;
            }
            let (word, ink) =
                if choice.ready { ("Ready", theme::GOOD) } else { ("Not ready", theme::FADED) };
            pen.text_in(state, Align2::LEFT_CENTER, offers.words.of(word), theme::plain(13.0), ink);
            let ping = if *ping > 0 { format!("{ping} ms") } else { String::new() };
            pen.text_in(state, Align2::RIGHT_CENTER, ping, theme::plain(13.0), theme::FADED);
            if let Door::Host(host) = &mut self.door
                && own != Some(*seat)
                && client
                    .tab(
                        pen,
                        row.with_min_x(row.right() - 28.0),
                        &format!("Remove {}", seat.0),
                        "×",
                        false,
                    )
                    .clicked
            {
                host.remove(*seat);
            }
        }
    }

    fn show_terms(&mut self, client: &mut Client, pen: &Pen<'_>, room: Rect) {
        let (words, roll) = (client.words.clone(), self.door.party().roll().clone());
        let mut lines = Vec::new();
        if let Door::Host(host) = &self.door {
            let address = host.address();
            lines.push((
                words.fill("Code: {1}", &[&host.code()]),
                theme::heading(20.0),
                theme::BRASS,
            ));
            let place = match address.ip().is_unspecified() {
                true => words.fill(
                    "Guests need that and this machine's address (port {1}).",
                    &[&address.port()],
                ),
                false => words.fill("Guests need that and the address {1}.", &[&address]),
            };
            lines.push((place, theme::plain(14.0), theme::INK));
        }
        let terms = Vec::from_iter(roll.terms.iter().map(|term| words.of(term)));
        lines.push((terms.join(", "), theme::plain(14.0), theme::FADED));
        let watching = words.fill("Watching: {1}", &[&roll.spectators.join(", ")]);
        lines.extend(
            (!roll.spectators.is_empty()).then(|| (watching, theme::plain(14.0), theme::FADED)),
        );
        let mut at = room.min;
        for (text, font, ink) in lines {
            let text = pen.lay_out(text, font, room.width(), 2);
            let height = text.size().y;
            pen.write(at, Align2::LEFT_TOP, text, ink);
            at.y += height + 6.0;
        }
    }

    fn show_talk(&mut self, client: &mut Client, pen: &Pen<'_>, room: Rect) {
        let (log, line) = room.split_top_bottom_at_y(room.bottom() - client.devices.side(30.0));
        pen.well(log.with_max_y(log.bottom() - 6.0));
        let mut at = log.left_bottom() + vec2(8.0, -12.0);
        for (text, ink) in self.log.iter().rev() {
            let text = pen.lay_out(text, theme::plain(14.0), log.width() - 16.0, 4);
            at.y -= text.size().y + 2.0;
            if at.y > log.top() + 4.0 {
                pen.write(at, Align2::LEFT_TOP, text, *ink);
            }
        }
        if client.text_field(pen, ("Say", line), &mut self.line, 200)
            && !self.line.trim().is_empty()
        {
            self.door.party().say(Remark::ToAll(std::mem::take(&mut self.line)));
        }
    }

    /// The button by which the player goes on, and the host's say on reloading.
    fn show_consent(&mut self, client: &mut Client, pen: &Pen<'_>, foot: Rect) {
        let (place, switch) =
            (part(foot, 0.83, 1.005), part(foot, 0.0, 0.6).shrink2(vec2(0.0, 6.0)));
        let caption = client.words.of("The host's edits to the rules change the match").to_owned();
        match &mut self.door {
            Door::Host(host) => {
                let reloads = host.roll().reloads;
                host.allow_reloads(
                    reloads ^ client.tick_box(pen, switch, "Reloads", &caption, reloads).clicked,
                );
                if client.tab(pen, place, "Start", "Start", host.can_begin()).clicked {
                    host.begin().unwrap_or_else(|error| client.warn(error));
                }
            }
            Door::Joiner(joiner) if joiner.ending().is_some() => {}
            Door::Joiner(joiner) if !joiner.offered().is_empty() => {
                if client.tab(pen, place, "Download", "Download", true).clicked {
                    joiner.accept();
                }
            }
            Door::Joiner(joiner) => {
                if joiner.roll().reloads {
                    pen.text_in(
                        switch,
                        Align2::LEFT_CENTER,
                        caption,
                        theme::plain(15.0),
                        theme::BRASS,
                    );
                }
                let own = joiner.roll().places.iter().find(|it| Some(it.seat) == joiner.seat());
                let Some(mut choice): Option<Choice> = own.map(|place| place.choice.clone()) else {
                    return;
                };
                if client.tab(pen, place, "Ready", "Ready", choice.ready).clicked {
                    choice.ready ^= true;
                    joiner.choose(choice);
                }
            }
        }
    }
}
