//! The packs that can be played, and the rules of those that are chosen.

use std::path::PathBuf;
use std::sync::Arc;

use bartizan_platform::{Task, log};
use bartizan_rules::{Checked, Diagnostic, Library, Rules, check};
use bartizan_runtime::Watcher;

use super::catalogue::{Catalogue, Stack};

/// Where the menu finds its games and their mods.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Games {
    /// The installed and the built-in packs.
    pub library: Library,
    /// Packs that are chosen at first, wherever they lie, in load order.
    pub given: Vec<PathBuf>,
    /// The name of the pack that is chosen if none is given, and none was played before.
    pub usual: String,
}

impl Games {
    /// Those of `library`, with none given.
    pub fn new(library: Library, usual: &str) -> Self {
        Self { library, given: Vec::new(), usual: usual.to_owned() }
    }
}

pub(crate) struct Shelf {
    pub(crate) games: Games,
    pub(crate) catalogue: Option<Catalogue>,
    reading: Task<Catalogue>,
    pub(crate) stack: Stack,
    /// The stack's last good rules, and what keeps its files from loading now.
    pub(crate) rules: Option<Arc<Rules>>,
    pub(crate) errors: Vec<Diagnostic>,
    loading: Task<(Checked, Option<Watcher>)>,
    pub(crate) watcher: Option<Watcher>,
}

fn watch(library: Library, wanted: Vec<PathBuf>, last: &Checked) -> Option<Watcher> {
    Watcher::new(library, wanted, last).inspect_err(|error| log!("warning: {error}")).ok()
}

impl Shelf {
    /// With the `rules` of the packs given, if those have been loaded.
    pub(crate) fn new(games: Games, rules: Option<Arc<Rules>>) -> Self {
        let watcher = rules
            .as_ref()
            .and_then(|it| watch(games.library.clone(), games.given.clone(), &Checked::of(it)));
        let (reading, loading, stack, errors) = Default::default();
        Self { games, catalogue: None, reading, stack, rules, errors, loading, watcher }
    }

    pub(crate) fn is_loading(&self) -> bool {
        self.catalogue.is_none() || self.loading.is_pending()
    }

    /// The rules, if a match can be begun with them.
    pub(crate) fn sound_rules(&self) -> Option<&Arc<Rules>> {
        self.rules.as_ref().filter(|_| self.errors.is_empty() && !self.is_loading())
    }

    /// Goes on with finding the packs. Once they are found, it chooses those that were given, or
    /// else the `last` played.
    pub(crate) fn take_stock(&mut self, last: impl FnOnce() -> Stack) {
        if self.catalogue.is_none() && !self.reading.is_pending() {
            let Games { library, given, .. } = self.games.clone();
            self.reading = Task::start(move || Catalogue::read(&library, &given));
        }
        let Some(catalogue) = self.reading.poll() else { return };
        let last = Some(last()).filter(|last| catalogue.game(&last.game).is_some());
        let usual = catalogue.game(&self.games.usual).or(catalogue.games().next());
        let usual = Stack {
            game: usual.map_or(&self.games.usual, |it| &it.name).clone(),
            mods: Vec::new(),
        };
        self.stack = catalogue.given.clone().or(last).unwrap_or(usual);
        self.catalogue = Some(catalogue);
        if self.rules.is_none() {
            self.choose(self.stack.clone());
        }
    }

    /// Has the packs found afresh, and `pack` chosen.
    pub(crate) fn restock(&mut self, pack: PathBuf) {
        *self = Self::new(Games { given: vec![pack], ..self.games.clone() }, None);
    }

    /// Begins to load a game, with those of the mods that it has.
    pub(crate) fn choose(&mut self, mut stack: Stack) {
        let Some(catalogue) = &self.catalogue else { return };
        stack.mods.retain(|name| catalogue.mods(&stack.game).any(|it| it.name == *name));
        let (library, wanted) = (self.games.library.clone(), catalogue.sources(&stack));
        (self.stack, self.rules, self.errors, self.watcher) = (stack, None, Vec::new(), None);
        self.loading = Task::start(move || {
            let checked = library.stack(&wanted).map_or_else(Checked::failed, check);
            let watcher = watch(library, wanted, &checked);
            (checked, watcher)
        });
    }

    /// What has come of loading the chosen packs, at first or because they were saved.
    pub(crate) fn poll(&mut self) -> Option<Checked> {
        let loaded = self.loading.poll().map(|(checked, watcher)| {
            self.watcher = watcher;
            checked
        });
        let checked = loaded.or_else(|| self.watcher.as_ref()?.poll())?;
        self.errors = checked.errors().cloned().collect();
        self.rules = checked.rules.clone().or(self.rules.take());
        Some(checked)
    }
}
