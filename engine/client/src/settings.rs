//! What the player has chosen, and the file that keeps it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use bartizan_platform::fs;
use bartizan_render::Framing;
use bartizan_rules::TextFile;
use bartizan_rules::api::interface::Keys;
use bartizan_runtime::write_whole;
use serde::{Deserialize, Serialize};
use toml::{Spanned, Table, Value};

use crate::input::PadMap;
use crate::palette::Palette;

const VERSION: u32 = 1;
/// A file with this many lines that are not TOML is something else, and is passed over whole.
const MOST_SLIPS: usize = 20;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Settings {
    version: u32,
    pub(crate) effects: Percent<0, 100>,
    pub(crate) voices: Percent<0, 100>,
    pub(crate) music: Percent<0, 100>,
    pub(crate) scale: Percent<50, 300>,
    pub(crate) scroll_speed: Percent<25, 300>,
    #[serde(with = "as_text")]
    pub(crate) frame: Framing,
    pub(crate) fullscreen: bool,
    pub(crate) colour_blind: bool,
    /// Empty for the interface's own.
    pub(crate) language: String,
    pub(crate) edge_scroll: bool,
    /// Whether the card's keys all go by position, whatever the rules give its buttons.
    pub(crate) grid_keys: bool,
    pub(crate) one_click_shelter: bool,
    pub(crate) one_button: bool,
    pub(crate) scores: bool,
    pub(crate) clock: bool,
    pub(crate) autosave: bool,
    /// Whether every match is recorded.
    pub(crate) record: bool,
    /// The player's name in network games.
    pub(crate) name: String,
    /// The address that hosting listens on, and the one that was last joined.
    pub(crate) listen: String,
    pub(crate) joined: String,
    /// By full name, in place of the rules' keys and finds.
    pub(crate) keys: BTreeMap<String, Keys>,
    pub(crate) finds: BTreeMap<String, Keys>,
    #[serde(default, skip_serializing_if = "PadMap::is_usual")]
    pub(crate) controller: PadMap,
    /// What a later release wrote, which is kept for it.
    #[serde(flatten)]
    others: Others,
}

/// The player cannot change these, so they never make two settings differ, whatever they hold.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
struct Others(Table);

impl PartialEq for Others {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "f64", into = "u32")]
pub(crate) struct Percent<const LEAST: u32, const MOST: u32>(pub(crate) u32);

impl<const LEAST: u32, const MOST: u32> Percent<LEAST, MOST> {
    pub(crate) fn factor(self) -> f32 {
        self.0 as f32 / 100.0
    }
}

impl<const LEAST: u32, const MOST: u32> TryFrom<f64> for Percent<LEAST, MOST> {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        match (f64::from(LEAST)..=f64::from(MOST)).contains(&number) {
            true => Ok(Self(number.round() as u32)),
            false => Err(format!("write a percentage from {LEAST} to {MOST}")),
        }
    }
}

impl<const LEAST: u32, const MOST: u32> From<Percent<LEAST, MOST>> for u32 {
    fn from(percent: Percent<LEAST, MOST>) -> Self {
        percent.0
    }
}

mod as_text {
    use serde::{Deserialize, Deserializer, Serializer, de};

    use super::Framing;

    pub(super) fn serialize<S: Serializer>(frame: &Framing, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(frame)
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Framing, D::Error> {
        String::deserialize(from)?.parse().map_err(de::Error::custom)
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            version: VERSION,
            effects: Percent(80),
            voices: Percent(80),
            music: Percent(50),
            scale: Percent(100),
            scroll_speed: Percent(100),
            frame: Framing::Native,
            fullscreen: false,
            colour_blind: false,
            language: String::new(),
            edge_scroll: true,
            grid_keys: false,
            one_click_shelter: false,
            one_button: false,
            scores: false,
            clock: true,
            autosave: true,
            record: true,
            name: String::new(),
            listen: bartizan_runtime::net::Hosting::default().bind,
            joined: String::new(),
            keys: BTreeMap::new(),
            finds: BTreeMap::new(),
            controller: PadMap::default(),
            others: Others::default(),
        }
    }
}

impl Settings {
    pub(crate) fn palette(&self) -> Palette {
        if self.colour_blind { Palette::ColourBlind } else { Palette::Usual }
    }

    /// The same with one entry of a file laid over it.
    fn with(&self, key: &str, value: Value) -> Result<Self, String> {
        let mut table = Table::try_from(self).map_err(|error| error.to_string())?;
        match (table.get_mut(key), value) {
            (Some(Value::Table(old)), Value::Table(new)) => old.extend(new),
            (_, value) => drop(table.insert(key.to_owned(), value)),
        }
        table.try_into().map_err(|error: toml::de::Error| error.message().to_owned())
    }

    /// Whatever in `file` makes sense, and a warning for each thing that does not.
    fn parse(file: &TextFile) -> (Self, Vec<String>) {
        let (mut settings, mut warnings) = (Self::default(), Vec::new());
        let mut file = file.clone();
        // A line that is not TOML is blanked, and the rest tried again.
        let entries = loop {
            let error = match file.toml::<BTreeMap<Spanned<String>, Value>>("settings") {
                Ok(entries) => break entries,
                Err(error) => error,
            };
            let line = error.place.line as usize;
            warnings.push(format!(
                "{}:{line}: this line is passed over: {}",
                file.shown, error.message
            ));
            let kept = file
                .text
                .lines()
                .enumerate()
                .map(|(index, text)| if index + 1 == line { "" } else { text });
            let text = kept.collect::<Vec<_>>().join("\n");
            if warnings.len() == MOST_SLIPS || text.trim() == file.text.trim() {
                return (settings, warnings);
            }
            file = TextFile::decode(&file.shown, text.as_bytes()).0;
        };
        let version = entries.get("version").and_then(Value::as_integer);
        let is_later = version > Some(VERSION.into());
        for (key, value) in entries {
            let mut warn = |name: &str, cause: &str| {
                warnings.push(format!(
                    "{}:{}: `{name}` is passed over: {cause}",
                    file.shown,
                    file.place(key.span()).line
                ));
            };
            // One bad key binding must not take the others with it.
            let pieces = match value {
                Value::Table(table) if !table.is_empty() => table
                    .into_iter()
                    .map(|(name, value)| (name.clone(), Table::from_iter([(name, value)]).into()))
                    .collect(),
                value => vec![(key.get_ref().clone(), value)],
            };
            for (name, piece) in pieces {
                match settings.with(key.get_ref(), piece) {
                    Ok(changed) => settings = changed,
                    Err(cause) => warn(&name, &cause),
                }
            }
            if !is_later && settings.others.0.contains_key(key.get_ref()) {
                warn(key.get_ref(), "there is no such setting");
            }
        }
        (settings, warnings)
    }
}

/// Where the settings are kept.
pub(crate) struct SettingsFile {
    path: PathBuf,
    saved: Settings,
    /// Whether the file holds something that writing it again would lose.
    flawed: bool,
}

impl SettingsFile {
    pub(crate) fn open(home: &Path) -> (Self, Settings, Vec<String>) {
        let path = home.join("settings.toml");
        let (settings, warnings) = match TextFile::read(&path) {
            Ok(file) => Settings::parse(&file),
            Err(_) if !fs::exists(&path) => Default::default(),
            Err(error) => {
                (Settings::default(), vec![format!("{}: {}", path.display(), error.message)])
            }
        };
        (Self { path, saved: settings.clone(), flawed: !warnings.is_empty() }, settings, warnings)
    }

    /// Writes `settings` if they have changed. A flawed file is first copied to `settings.toml.old`.
    pub(crate) fn keep(&mut self, settings: &Settings) -> Result<(), String> {
        if *settings == self.saved {
            return Ok(());
        }
        self.saved = settings.clone();
        self.write().map_err(|cause| cause.to_string())
    }

    fn write(&mut self) -> Result<(), Box<dyn std::error::Error>> {
        if self.flawed {
            let old = self.path.with_extension("toml.old");
            let failed = |cause| format!("cannot write {}: {cause}", old.display());
            fs::copy(&self.path, &old).map_err(failed)?;
            self.flawed = false;
        }
        Ok(write_whole(&self.path, toml::to_string(&self.saved)?.as_bytes())?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn opened(bytes: &[u8]) -> (tempfile::TempDir, SettingsFile, Settings, Vec<String>) {
        let home = tempfile::tempdir().unwrap();
        std::fs::write(home.path().join("settings.toml"), bytes).unwrap();
        let (file, settings, warnings) = SettingsFile::open(home.path());
        (home, file, settings, warnings)
    }

    #[test]
    fn the_first_format_opens_whole() {
        let text = include_str!("../samples/settings-1.toml");
        let (.., settings, warnings) = opened(text.as_bytes());
        assert_eq!(warnings, [""; 0]);
        assert_eq!(Table::try_from(&settings).unwrap(), text.parse().unwrap());
        let utf16 = "\u{feff}".to_owned() + &text.replace('\n', "\r\n");
        assert_eq!(
            opened(&Vec::from_iter(utf16.encode_utf16().flat_map(u16::to_le_bytes))).2,
            settings
        );
    }

    #[test]
    fn a_mistake_costs_one_setting_and_the_file_is_kept() {
        let text = "music = 7\nscale = 9000\nmusik = 1\n[keys]\n'api.StopOrder' = 'Spaec'\n'api.GoHome' = 'j'\n";
        let (home, mut file, mut settings, warnings) = opened(text.as_bytes());
        assert_eq!((settings.music.0, settings.scale.0, settings.keys.len()), (7, 100, 1));
        let said = warnings.join("\n");
        for words in
            ["toml:2: `scale`", "50 to 300", "toml:3: `musik`", "`api.StopOrder`", "`Space`"]
        {
            assert!(said.contains(words), "{said}");
        }
        settings.colour_blind = true;
        file.keep(&settings).unwrap();
        assert_eq!(std::fs::read_to_string(home.path().join("settings.toml.old")).unwrap(), text);
        assert_eq!(SettingsFile::open(home.path()).1, settings);
        let (.., settings, warnings) = opened(b"music = 7\nframe = wide768\nscale = 200\n");
        assert!(settings.music.0 == 7 && settings.scale.0 == 200 && warnings[0].contains("toml:2"));
    }

    #[test]
    fn what_a_later_release_wrote_is_kept_for_it() {
        let (home, mut file, mut settings, warnings) =
            opened(b"version = 2\n[touch]\nhold = 300\nbuzz = nan\n");
        assert!(settings == settings.clone());
        settings.clock = false;
        file.keep(&settings).unwrap();
        let text = std::fs::read_to_string(home.path().join("settings.toml")).unwrap();
        assert!(
            text.contains("version = 2") && text.contains("hold = 300") && text.contains("buzz")
        );
        assert_eq!(warnings, [""; 0]);
    }
}
