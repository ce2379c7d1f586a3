//! Takes in the games and mods that the user brings while the game runs.

use std::path::PathBuf;

use bartizan_platform::{Task, log, next_delivery};

use super::Front;
use crate::Import;
use crate::hud::theme::GOOD;

pub(super) struct Imports {
    import: Option<Import>,
    task: Task<Result<Vec<PathBuf>, String>>,
    /// The packs that the menu has yet to hear of.
    arrived: Vec<PathBuf>,
}

impl Imports {
    pub(super) fn new(import: Option<Import>) -> Self {
        Self { import, task: Task::default(), arrived: Vec::new() }
    }
}

impl Front {
    pub(super) fn tend_imports(&mut self) {
        let Imports { import: Some(import), task, arrived } = &mut self.imports else { return };
        match task.poll() {
            Some(Ok(packs)) => {
                for pack in &packs {
                    let name = pack.file_stem().unwrap_or_default().display();
                    let news = self.client.words.fill("{1} is ready in the main menu", &[&name]);
                    log!("{news}");
                    self.client.tell(news, GOOD);
                }
                arrived.extend(packs);
            }
            Some(Err(cause)) => self.client.warn(cause),
            None => {}
        }
        if !task.is_pending()
            && let Some(path) = next_delivery()
        {
            let import = *import;
            *task = Task::start(move || import(&path));
        }
        // A match or a waiting room keeps the packs that it has.
        if self.bout.is_none() && self.menu.room.is_none() && !task.is_pending() {
            let Some(last) = std::mem::take(arrived).pop() else { return };
            self.menu.lobby = None;
            self.menu.shelf.restock(last);
        }
    }
}
