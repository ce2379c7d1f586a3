//! The line that the player types.

use bartizan_rules::api::sound::Occasion;
use bartizan_sim::{Action, Command, View};
use egui::{Event, Key};

use crate::client::Client;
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
        match (&mut self.line, event) {
            (Some(line), Event::Text(text)) => {
                let room = LONGEST.saturating_sub(line.chars().count());
                line.extend(text.chars().filter(|letter| !letter.is_control()).take(room));
            }
            (Some(line), Event::Key { key: Key::Backspace, pressed: true, .. }) => _ = line.pop(),
            _ => {}
        }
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
            let text = format!("{}: {line}", self.words.player(self.seat));
            self.hud.notices.say(text, self.ink_of(self.seat), self.now);
            self.mark(Occasion::OnChat);
        }
    }
}
