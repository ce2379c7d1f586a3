//! Keys, buttons, icons, the minimap and translations, as `api/interface.nyan` declares and documents them.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::media::{Anchor, FileName};
use super::{Colour, ObjectName};
use crate::{SubjectId, TerrainId};

/// The keys that are neither letters nor digits.
const NAMED: &str = "F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12 Space Tab Enter Backspace Insert Delete \
    Home End PageUp PageDown Left Right Up Down Plus Minus Equals Comma Period Slash Backslash \
    Semicolon Quote Backtick OpenBracket CloseBracket WheelUp WheelDown Middle";
const SIGNS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Interface {
    pub keys: BTreeMap<ObjectName, Keys>,
    pub grid: Keys,
    pub finds: BTreeMap<SubjectId, Keys>,
    pub slots: BTreeMap<ObjectName, u32>,
    pub worker_slots: BTreeMap<ObjectName, u32>,
    pub building_slots: BTreeMap<ObjectName, u32>,
    #[serde(rename = "CardPage")]
    pub pages: Vec<CardPage>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CardPage {
    #[serde(rename = "Entity")]
    pub object: ObjectName,
    pub name: String,
    pub description: String,
    pub number: u32,
    pub slot: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Blip {
    pub shown: bool,
    pub public: bool,
    pub colour: Option<Colour>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MinimapColours {
    pub of: TerrainId,
    pub flat: Colour,
    pub sunlit: Colour,
    pub shaded: Colour,
}

#[derive(Clone, Debug, Deserialize)]
pub enum Icon {
    Cursor(Cursor),
    #[serde(rename = "Icon")]
    Button(Picture),
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename = "Icon", deny_unknown_fields)]
pub struct Picture {
    pub of: Vec<ObjectName>,
    pub image: Option<FileName>,
    pub lit: Option<FileName>,
    pub sprite: Option<ObjectName>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cursor {
    #[serde(rename = "Icon")]
    pub picture: Picture,
    pub anchor: Anchor,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Translation {
    pub language: String,
    pub phrases: BTreeMap<String, String>,
    pub font: Option<FileName>,
}

/// A key, and what must be held with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chord {
    /// One of [`Chord::keys`].
    pub key: &'static str,
    pub ctrl: bool,
    pub alt: bool,
    pub shift: bool,
}

impl Chord {
    /// The name of every key.
    pub fn keys() -> impl Iterator<Item = &'static str> + Clone {
        (0..SIGNS.len()).map(|index| &SIGNS[index..=index]).chain(NAMED.split(' '))
    }

    fn parse(word: &str) -> Result<Self, String> {
        let (held, last) = word.rsplit_once('+').unwrap_or(("", word));
        let Some(key) = Self::keys().find(|key| key.eq_ignore_ascii_case(last)) else {
            let near = crate::closest(last, Self::keys()).filter(|_| !last.is_empty());
            let help = near.map_or("write keys as in \"F3 Ctrl+Plus\"".to_owned(), |near| {
                format!("did you mean `{near}`?")
            });
            return Err(format!("`{word}` is no key; {help}"));
        };
        let mut chord = Self { key, ctrl: false, alt: false, shift: false };
        for modifier in held.split('+').filter(|modifier| !modifier.is_empty()) {
            match &modifier.to_ascii_lowercase()[..] {
                "ctrl" => chord.ctrl = true,
                "alt" => chord.alt = true,
                "shift" => chord.shift = true,
                _ => return Err(format!("`{modifier}` in `{word}` is not Ctrl, Alt or Shift")),
            }
        }
        Ok(chord)
    }
}

impl fmt::Display for Chord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let modifiers = [(self.ctrl, "Ctrl+"), (self.alt, "Alt+"), (self.shift, "Shift+")];
        modifiers.iter().filter(|(held, _)| *held).try_for_each(|(_, name)| f.write_str(name))?;
        f.write_str(self.key)
    }
}

/// Any number of keys, written as in `"F3 Ctrl+P"`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Keys(pub Vec<Chord>);

impl TryFrom<String> for Keys {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        // People also write "Ctrl + B, F3".
        let joined = text.split('+').map(str::trim).collect::<Vec<_>>().join("+").replace(',', " ");
        joined.split_whitespace().map(Chord::parse).collect::<Result<_, _>>().map(Self)
    }
}

impl From<Keys> for String {
    fn from(keys: Keys) -> Self {
        keys.0.iter().map(Chord::to_string).collect::<Vec<_>>().join(" ")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_are_read_as_people_write_them() {
        let keys = |text: &str| Keys::try_from(text.to_owned()).map(String::from);
        assert_eq!(keys("shift + ctrl+b,  f3"), Ok("Ctrl+Shift+B F3".to_owned()));
        assert_eq!(keys(""), Ok(String::new()));
        assert!(keys("Spaec").unwrap_err().contains("`Space`"));
        for bad in ["+", "Ctrl+", "Meta+A", "F13", "é"] {
            assert!(keys(bad).is_err(), "{bad}");
        }
    }
}
