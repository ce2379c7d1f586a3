//! The file that keeps what was last chosen in the menu and in each game's lobby.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use bartizan_platform::fs;
use bartizan_rules::TextFile;
use bartizan_runtime::write_whole;
use serde::{Deserialize, Serialize};

use super::catalogue::Stack;
use super::choices::Choices;

const VERSION: u32 = 1;

/// All that can be told of a file from any release.
#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Stored {
    version: u32,
    /// The name of the pack that was last chosen.
    game: String,
    games: BTreeMap<String, Choices>,
    /// The same, for network games.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    hosted: BTreeMap<String, Choices>,
}

#[derive(Default)]
pub(crate) struct Memory {
    /// With `None`, nothing is written.
    path: Option<PathBuf>,
    now: Stored,
    saved: Stored,
}

impl Memory {
    /// With a warning, if the file makes no sense. What a later release wrote is read and left alone.
    pub(crate) fn open(home: &Path) -> (Self, Option<String>) {
        let path = home.join("lobby.toml");
        let (now, warning) = match TextFile::read(&path)
            .and_then(|file| file.toml::<Stored>("lobby"))
        {
            Ok(stored) => (stored, None),
            Err(_) if !fs::exists(&path) => (Stored::default(), None),
            Err(error) => {
                let warning =
                    format!("{}: the last choices are forgotten: {}", error.place, error.message);
                (Stored::default(), Some(warning))
            }
        };
        let versioned = TextFile::read(&path).and_then(|file| file.toml::<Versioned>("lobby"));
        let is_later = versioned.is_ok_and(|it| it.version > VERSION);
        let path = (!is_later).then_some(path);
        (Self { path, saved: now.clone(), now }, warning)
    }

    pub(super) fn of(&mut self, game: &str) -> &mut Choices {
        self.now.games.entry(game.to_owned()).or_default()
    }

    pub(super) fn choices(&mut self, game: &str, hosting: bool) -> &mut Choices {
        if !hosting {
            return self.of(game);
        }
        self.now.hosted.entry(game.to_owned()).or_insert_with(|| {
            let mut choices = Choices { cheats: false, ..Choices::default() };
            choices.seats.iter_mut().for_each(|place| place.open = !place.person);
            choices
        })
    }

    /// A game, or else the last one, with the mods that it had.
    pub(super) fn stack(&self, game: Option<&str>) -> Stack {
        let game = game.unwrap_or(&self.now.game).to_owned();
        Stack {
            mods: self.now.games.get(&game).map(|it| it.mods.clone()).unwrap_or_default(),
            game,
        }
    }

    pub(super) fn remember(&mut self, stack: &Stack) {
        self.now.game.clone_from(&stack.game);
        self.of(&stack.game).mods.clone_from(&stack.mods);
    }

    /// Writes the file, if anything has changed.
    pub(super) fn keep(&mut self) -> Result<(), String> {
        let Some(path) = self.path.as_ref().filter(|_| self.now != self.saved) else {
            return Ok(());
        };
        self.now.version = VERSION;
        self.saved = self.now.clone();
        let text = toml::to_string(&self.now).map_err(|error| error.to_string())?;
        write_whole(path, text.as_bytes()).map_err(|error| error.to_string())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn opened(text: &str) -> (tempfile::TempDir, Memory, Option<String>) {
        let home = tempfile::tempdir().unwrap();
        std::fs::write(home.path().join("lobby.toml"), text).unwrap();
        let (memory, warning) = Memory::open(home.path());
        (home, memory, warning)
    }

    #[test]
    fn the_first_format_opens_whole() {
        let text = include_str!("../../samples/lobby-1.toml");
        let (_home, memory, warning) = opened(text);
        assert_eq!((warning, memory.stack(None).mods), (None, vec!["crossbows".to_owned()]));
        assert_eq!(toml::Table::try_from(&memory.now).unwrap(), text.parse().unwrap());
    }

    #[test]
    fn a_damaged_file_is_a_warning_and_a_later_one_is_left_alone() {
        let (_home, mut memory, warning) = opened("version = 1\n[games.marches]\nsize = 'big'\n");
        assert!(warning.unwrap().contains("lobby.toml:3"));
        assert_eq!(*memory.of("marches"), Choices::default());

        let later = "version = 2\n[games.marches]\nsize = 64\nweather = 'rain'\n";
        let (home, mut memory, _) = opened(later);
        assert_eq!(memory.of("marches").size.take(), Some(64));
        memory.keep().unwrap();
        assert_eq!(std::fs::read_to_string(home.path().join("lobby.toml")).unwrap(), later);
    }

    #[test]
    fn a_later_file_is_left_alone_even_if_it_cannot_be_read() {
        let later = "version = 2\n[games.marches]\nsize = 'vast'\n";
        let (home, mut memory, _) = opened(later);
        memory.of("marches").size = Some(64);
        memory.keep().unwrap();
        assert_eq!(std::fs::read_to_string(home.path().join("lobby.toml")).unwrap(), later);
    }
}
