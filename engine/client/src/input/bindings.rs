//! Which keys do what: the rules' choice, under the player's own.

use std::collections::BTreeSet;

use bartizan_rules::api::interface::{Chord, Keys};
use bartizan_rules::{Id, SubjectId};
use egui::Modifiers;

use super::{Device, Role};
use crate::client::Client;
use crate::control::Control;

/// How well a key that is pressed fits any of `chords`. Ctrl and Alt must match, and Shift is free
/// unless a chord asks for it, which then fits better.
pub(crate) fn fit(chords: &[Chord], key: &str, held: Modifiers) -> Option<bool> {
    let fits = |it: &&Chord| {
        it.key == key && (it.ctrl, it.alt) == (held.command, held.alt) && (held.shift || !it.shift)
    };
    chords.iter().filter(fits).map(|chord| chord.shift).max()
}

/// The first of those that fit best.
pub(crate) fn best<T>(candidates: impl Iterator<Item = (T, Option<bool>)>) -> Option<T> {
    let fitting = candidates.filter_map(|(it, fit)| Some((it, fit?)));
    fitting.min_by_key(|(_, shifted)| !shifted).map(|(it, _)| it)
}

fn chords(keys: Option<&Keys>) -> &[Chord] {
    keys.map_or(&[], |keys| &keys.0)
}

impl Client {
    /// The keys of whatever has this full name.
    pub(crate) fn keys_of(&self, name: &str) -> &[Chord] {
        chords(self.settings.keys.get(name).or_else(|| self.rules.media.interface.keys.get(name)))
    }

    /// What the rules or the player have given a key to go to.
    pub(crate) fn findable(&self) -> Vec<SubjectId> {
        let all = (0..self.rules.names().count::<SubjectId>()).map(SubjectId::from_index);
        let own = all.filter(|&it| self.settings.finds.contains_key(self.rules.names().of(it)));
        BTreeSet::from_iter(own.chain(self.rules.media.interface.finds.keys().copied()))
            .into_iter()
            .collect()
    }

    pub(crate) fn keys_to_find(&self, subject: SubjectId) -> &[Chord] {
        let own = self.settings.finds.get(self.rules.names().of(subject));
        chords(own.or_else(|| self.rules.media.interface.finds.get(&subject)))
    }

    /// A control's first key, as a player would read it; or its button, for one who has no keys.
    pub(crate) fn key_label(&self, control: Control) -> String {
        let button = match self.devices.device {
            Device::Mouse => None,
            Device::Finger => return format!("“{}”", self.words.of(control.title())),
            Device::Pad => self.settings.controller.button_for(Role::Work(control)),
        };
        let key = || self.keys_of(control.name()).first().map(Chord::to_string);
        button.map(|it| self.words.of(it).to_owned()).or_else(key).unwrap_or_default()
    }

    pub(crate) fn control_for(&self, key: &str, held: Modifiers) -> Option<Control> {
        best(
            Control::global()
                .map(|control| (control, fit(self.keys_of(control.name()), key, held))),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_key_that_rules_can_name_can_be_pressed() {
        for name in Chord::keys().filter(|name| !name.starts_with("Wheel") && *name != "Middle") {
            assert!(egui::Key::ALL.iter().any(|key| key.name() == name), "{name}");
        }
    }

    #[test]
    fn ctrl_and_alt_must_match_and_shift_is_free_unless_bound() {
        let keys =
            ["A", "Shift+A", "Ctrl+A", "B"].map(|text| Keys::try_from(text.to_owned()).unwrap());
        let pressed = |key, held| best(keys.iter().map(|it| fit(&it.0, key, held)).enumerate());
        let held = [Modifiers::NONE, Modifiers::SHIFT, Modifiers::COMMAND, Modifiers::ALT];
        assert_eq!(held.map(|held| pressed("A", held)), [Some(0), Some(1), Some(2), None]);
        assert_eq!(held.map(|held| pressed("B", held)), [Some(3), Some(3), None, None]);
    }
}
