//! The main menu, the lobby and the waiting room.

pub(crate) mod backdrop;
mod catalogue;
mod choices;
mod lobby;
mod memory;
mod offers;
mod picker;
mod preview;
mod room;
mod shelf;
mod title;

use bartizan_platform::fresh_seed;
use bartizan_runtime::Skirmish;
use bartizan_sim::View;
use egui::{Modifiers, Rect, Ui, vec2};

use self::backdrop::Haunt;
use self::choices::Choices;
use self::lobby::{Exit, Lobby};
pub(crate) use self::memory::Memory;
pub(crate) use self::room::{Door, Room};
pub use self::shelf::Games;
pub(crate) use self::shelf::Shelf;
use crate::client::Client;
use crate::control::Control;
use crate::hud::pen::Pen;
use crate::input::{Gesture, Press};

/// What the menu cannot do by itself.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wish {
    Guide,
    Skirmish,
    Host,
    Quit,
}

pub(crate) struct Menu {
    pub(crate) shelf: Shelf,
    memory: Memory,
    /// With `None`, the title is on show.
    pub(crate) lobby: Option<Lobby>,
    /// It lies over the lobby or the title.
    pub(crate) room: Option<Room>,
    /// With `None`, there is no match to show behind it.
    pub(crate) haunt: Option<Haunt>,
    /// The seed of the next match, unless the player gives one.
    luck: u64,
    /// Which part of a long list of packs is on show.
    page: usize,
}

impl Menu {
    pub(crate) fn new(shelf: Shelf, memory: Memory) -> Self {
        Self { shelf, memory, lobby: None, room: None, haunt: None, luck: fresh_seed(), page: 0 }
    }

    fn enter_lobby(&mut self, hosting: bool) {
        self.lobby.insert(Lobby::default()).hosting = hosting;
    }

    pub(crate) fn choices(&mut self) -> &mut Choices {
        let hosting = self.lobby.as_ref().is_some_and(|lobby| lobby.hosting);
        self.memory.choices(&self.shelf.stack.game, hosting)
    }

    /// Has what is left to chance come out otherwise next time.
    pub(crate) fn draw_lots(&mut self) {
        self.luck = fresh_seed();
    }

    /// The match that the lobby is set for.
    pub(crate) fn lobby_skirmish(&mut self) -> Option<Skirmish> {
        let (rules, luck) = (self.shelf.rules.clone()?, self.luck);
        Some(self.choices().skirmish(&rules, luck))
    }

    pub(crate) fn frame(&mut self, ui: &Ui, client: &mut Client, view: &View<'_>) -> Option<Wish> {
        let (elapsed, window) = (client.begin_frame(ui), ui.ctx().content_rect());
        self.shelf.take_stock(|| self.memory.stack(None));
        for event in ui.input(|input| input.events.clone()) {
            if let Some(lobby) = &mut self.lobby {
                lobby.hear(&event, self.memory.choices(&self.shelf.stack.game, lobby.hosting));
            }
            if let Some((Gesture::Press(press), held)) =
                client.gestures.read(&event, Rect::NOTHING, client.now)
            {
                self.press(client, view, press, held);
            }
        }
        client.show_backdrop(ui, view, self.haunt, elapsed);
        client.show_cursor(ui.ctx());
        client.hud.clear();

        let mut wish = None;
        match (&mut self.lobby, self.shelf.sound_rules()) {
            _ if self.room.is_some() => _ = self.room.take_if(|room| room.show(ui, client)),
            (Some(lobby), Some(rules)) => {
                let choices = self.memory.choices(&self.shelf.stack.game, lobby.hosting);
                match lobby.show(ui, client, rules, choices, self.luck) {
                    Some(Exit::Back) => self.lobby = None,
                    Some(Exit::Start) if lobby.hosting => wish = Some(Wish::Host),
                    Some(Exit::Start) => wish = Some(Wish::Skirmish),
                    Some(Exit::Redraw) => (choices.seed, self.luck) = (None, fresh_seed()),
                    None => {}
                }
            }
            _ => Pen::with(ui, window, |pen| {
                self.lobby = None;
                wish = self.show_title(client, pen, window);
            }),
        }
        Pen::with(ui, window, |pen| client.show_messages(pen, window.min + vec2(18.0, 8.0)));
        client.show_dialog(ui, view, window);
        Pen::with(ui, window, |pen| client.hud.focus.finish(pen));
        if let Err(cause) = self.memory.keep() {
            client.warn(cause);
        }
        wish
    }

    fn press(&mut self, client: &mut Client, view: &View<'_>, press: Press, held: Modifiers) {
        let typing = self.lobby.as_ref().is_some_and(Lobby::is_typing);
        if client.hud.dialog.is_some() {
            client.press_in_dialog(view, press, held);
        } else if client.control_for(press.key, held) == Some(Control::FillScreen) {
            client.work(view, Control::FillScreen);
        } else if let Some(room) = self.room.as_mut().filter(|_| press.key == "Escape") {
            room.pickers.close(client);
        } else if press.key == "Escape"
            || typing && ["Enter", "Tab", "Up", "Down"].contains(&press.key)
        {
            self.lobby.take_if(|lobby| !lobby.back_out(client));
        } else if !typing {
            client.hud.focus.press(press.key, held);
        }
    }
}
