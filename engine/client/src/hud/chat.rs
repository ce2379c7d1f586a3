//! The line that the player types, and what others say.

use bartizan_rules::api::sound::Occasion;
use bartizan_runtime::net::{News, Remark};
use bartizan_sim::{Action, Command, View};
use egui::Event;

use super::theme;
use super::widgets::type_into;
use crate::circumstances::Errand;
use crate::client::Client;
use crate::convert::loose;
use crate::input::Press;

/// In letters.
const LONGEST: usize = 200;

#[derive(Default)]
pub(crate) struct Chat {
    pub(super) line: Option<String>,
}

impl Chat {
    pub(super) fn is_open(&self) -> bool {
        self.line.is_some()
    }

    pub(super) fn open(&mut self) {
        self.line.get_or_insert_default();
    }

    pub(crate) fn hear(&mut self, event: &Event) {
        self.line.iter_mut().for_each(|line| type_into(line, event, LONGEST));
    }
}

impl Client {
    pub(super) fn press_in_chat(&mut self, view: &View<'_>, press: Press) {
        let line = self.hud.chat.line.take_if(|_| ["Enter", "Escape"].contains(&press.key));
        let Some(line) = line.filter(|line| press.key == "Enter" && !line.trim().is_empty()) else {
            return;
        };
        if let Some(cheat) = view.rules().cheat(&line) {
            self.send(view, Command::new([], Action::Cheat(cheat)));
        } else {
            let to_allies =
                line.strip_prefix(';').map(|line| Remark::ToAllies(line.trim().to_owned()));
            self.say(to_allies.unwrap_or(Remark::ToAll(line)));
        }
    }

    /// In a network game it comes back by way of the host.
    pub(crate) fn say(&mut self, remark: Remark) {
        if self.circumstances.company.is_some() {
            self.circumstances.errands.push(Errand::Say(remark));
        } else {
            self.tell_news(&News::Said(self.words.player(self.seat), Some(self.seat), remark));
        }
    }

    pub(crate) fn tell_news(&mut self, news: &News) {
        let colour = match news {
            News::Said(_, seat, _) => seat.map_or(theme::FADED, |seat| self.ink_of(seat)),
            _ => theme::BRASS,
        };
        if let News::Said(.., Remark::Flare(at)) = news {
            self.hud.notices.mark(loose(*at), colour, self.now);
            self.mark(Occasion::OnFlare);
        } else {
            let (mut text, rules) = (self.words.news(news), self.rules.clone());
            let taunt = match news {
                News::Said(.., Remark::ToAll(line) | Remark::ToAllies(line)) => {
                    self.noises.taunt(&rules, line)
                }
                _ => None,
            };
            match taunt {
                Some(taunt) => text = format!("{text}  {}", self.words.of(&taunt.words)),
                None if matches!(news, News::Left(..)) => self.mark(Occasion::OnDeparture),
                None => self.mark(Occasion::OnChat),
            }
            self.hud.notices.say(text.trim_end().to_owned(), colour, self.now);
        }
    }
}
