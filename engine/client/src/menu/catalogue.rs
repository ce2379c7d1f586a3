//! Which packs are games, and which are mods for them.

use std::collections::BTreeSet;
use std::path::PathBuf;

use bartizan_rules::{Library, Pack, check};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Sort {
    Game,
    /// It may be a game, but does not load.
    Broken,
    /// A mod, or something that games are made with.
    Part,
    /// Names and types, with nothing to play.
    Interface,
}

pub(crate) struct Entry {
    pub(crate) name: String,
    /// Its game's name, or else its own.
    pub(crate) title: String,
    pub(crate) description: String,
    /// What the library opens it by.
    source: PathBuf,
    /// The packs that it rests on, however far down.
    needs: BTreeSet<String>,
    sort: Sort,
}

/// A game with some of its mods, by their packs' names.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Stack {
    pub(crate) game: String,
    pub(crate) mods: Vec<String>,
}

#[derive(Default)]
pub(crate) struct Catalogue {
    entries: Vec<Entry>,
    /// What the packs that were given come to.
    pub(super) given: Option<Stack>,
}

/// Loading is slow, so only a pack that names the API's `Game` is loaded to see if it is one.
fn names_a_game(pack: &Pack) -> bool {
    let lines = pack.rule_files().flat_map(|(_, file)| file.text.lines());
    let mut code =
        lines.filter(|line| line.contains("Game")).filter_map(|it| it.split(['#', '"']).next());
    code.any(|code| {
        code.split(|it: char| !it.is_alphanumeric() && it != '_').any(|it| it == "Game")
    })
}

impl Entry {
    fn open(library: &Library, source: PathBuf) -> (Self, Option<Pack>) {
        let pack = library.open(&source).ok();
        let folder = || source.file_name().unwrap_or(source.as_os_str()).display().to_string();
        let name = pack.as_ref().map_or_else(folder, |pack| pack.name().to_owned());
        let description = pack.as_ref().map_or("", Pack::description).to_owned();
        let needs = pack.iter().flat_map(Pack::dependencies).map(str::to_owned).collect();
        (Self { title: name.clone(), name, description, source, needs, sort: Sort::Broken }, pack)
    }

    fn judge(&mut self, library: &Library, pack: &Pack) -> Option<()> {
        if !names_a_game(pack) {
            self.sort = Sort::Part;
            return None;
        }
        let rules = check(library.stack(std::slice::from_ref(&self.source)).ok()?).rules?;
        let is_own = rules.game_pack().is_some_and(|owner| owner.name() == self.name);
        self.sort = match rules.interface() {
            Some(_) => Sort::Interface,
            None if is_own && rules.maps.first().is_some() => Sort::Game,
            None => Sort::Part,
        };
        (self.sort == Sort::Game).then(|| self.title.clone_from(&rules.game.name))
    }
}

impl Catalogue {
    /// The packs `given`, and what they rest on, outweigh those of the library that have their names.
    pub(super) fn read(library: &Library, given: &[PathBuf]) -> Self {
        let stacked = library.stack(given).unwrap_or_default();
        let stacked = stacked.iter().filter_map(|pack| Some(pack.path()?.to_owned()));
        let (mut entries, mut named) = (Vec::<Entry>::new(), Vec::new());
        for (index, source) in
            given.iter().cloned().chain(stacked).chain(library.list()).enumerate()
        {
            let (mut entry, pack) = Entry::open(library, source);
            named.extend((index < given.len()).then(|| entry.name.clone()));
            if entries.iter().all(|known| known.name != entry.name) {
                pack.and_then(|pack| entry.judge(library, &pack));
                entries.push(entry);
            }
        }
        let mut catalogue = Self { entries, given: None };
        catalogue.complete_needs();
        for index in 0..catalogue.entries.len() {
            let Entry { sort, needs, .. } = &catalogue.entries[index];
            if *sort == Sort::Broken {
                let is_mod = needs.iter().any(|name| catalogue.game(name).is_some());
                catalogue.entries[index].sort = if is_mod { Sort::Part } else { Sort::Game };
            }
        }
        catalogue.given = catalogue.stack_of(named);
        catalogue.entries.sort_by_key(|entry| entry.title.to_lowercase());
        catalogue
    }

    fn complete_needs(&mut self) {
        for index in 0..self.entries.len() {
            let mut pending = Vec::from_iter(self.entries[index].needs.clone());
            while let Some(name) = pending.pop() {
                let further = self.find(&name).map(|it| it.needs.clone()).unwrap_or_default();
                let needs = &mut self.entries[index].needs;
                pending.extend(further.into_iter().filter(|it| needs.insert(it.clone())));
            }
        }
    }

    /// With no game among the packs `named` or beneath them, the first is taken for one.
    fn stack_of(&mut self, mut named: Vec<String>) -> Option<Stack> {
        let beneath = named.iter().filter_map(|name| self.find(name)).flat_map(|it| &it.needs);
        let games = named.iter().chain(beneath).filter_map(|name| self.game(name));
        let game =
            games.max_by_key(|it| it.needs.len()).map(|it| &it.name).or(named.first())?.clone();
        self.entries.iter_mut().find(|it| it.name == game)?.sort = Sort::Game;
        named.retain(|name| *name != game);
        Some(Stack { game, mods: named })
    }

    fn find(&self, name: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.name == name)
    }

    pub(super) fn game(&self, name: &str) -> Option<&Entry> {
        self.find(name).filter(|entry| entry.sort == Sort::Game)
    }

    pub(crate) fn games(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| entry.sort == Sort::Game)
    }

    /// The packs that can be laid over a game: those that no game is made with, and that need no
    /// other game. One that was given is always among them.
    pub(crate) fn mods(&self, game: &str) -> impl Iterator<Item = &Entry> {
        let own = self.game(game);
        let has =
            move |name: &String| name == game || own.is_some_and(|it| it.needs.contains(name));
        let given = self.given.as_ref().filter(|given| given.game == game);
        self.entries.iter().filter(move |entry| {
            let is_material = self.games().any(|game| game.needs.contains(&entry.name));
            // A mod of this game that lacks some other pack is listed, so that it can say so.
            let fits = entry.needs.iter().all(|name| match self.find(name) {
                Some(needed) => needed.sort == Sort::Part || has(name),
                None => entry.needs.contains(game),
            });
            entry.sort == Sort::Part && !is_material && fits
                || given.is_some_and(|given| given.mods.contains(&entry.name))
        })
    }

    /// What the library is to stack.
    pub(super) fn sources(&self, stack: &Stack) -> Vec<PathBuf> {
        let names = [&stack.game].into_iter().chain(&stack.mods);
        names.filter_map(|name| Some(self.find(name)?.source.clone())).collect()
    }
}
