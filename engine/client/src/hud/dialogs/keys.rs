//! The board on which keys are rebound.

use std::collections::{BTreeMap, BTreeSet};

use bartizan_rules::api::interface::{Chord, Keys};
use bartizan_sim::View;
use egui::{Align2, Modifiers, Rect, vec2};

use super::Dialog;
use crate::client::Client;
use crate::control::Control;
use crate::hud::buttons::{SLOTS, slot_name};
use crate::hud::pen::Pen;
use crate::hud::theme;
use crate::input::Press;

const CELL: egui::Vec2 = vec2(350.0, 27.0);

/// What a key is given to: a full name, or the finding of what has that name.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Binding {
    name: String,
    finds: bool,
}

impl Client {
    /// All that can have a key, each with its title and its keys.
    fn bindings(&self, view: &View<'_>) -> Vec<(Binding, String, Keys)> {
        let (rules, words) = (view.rules(), &self.words);
        let (names, interface) = (rules.names(), &rules.media.interface);
        let mut titled: Vec<(&str, &str)> =
            Control::global().chain(Control::orders()).map(|it| (it.name(), it.title())).collect();
        titled.extend([("api.Bell", "Bell"), ("api.Transform", "Transform")]);
        titled.extend(rules.stances.iter().map(|(id, it)| (names.of(id), &it.name[..])));
        titled.extend(rules.formations.iter().map(|(id, it)| (names.of(id), &it.name[..])));
        titled.extend(interface.pages.iter().map(|it| (it.object.as_str(), &it.name[..])));
        let made = rules.roster().kinds().filter(|it| {
            it.is_entity() && view.terms(self.seat, bartizan_sim::Product::Kind(it.id)).is_some()
        });
        let made = made.filter(|it| it.available || !it.placeable);
        let titles: BTreeMap<&str, &str> =
            made.map(|kind| (names.of(kind.id), &kind.name[..])).collect();
        // A converted game has a kind for each look of a building, all of one name.
        let mut made = Vec::from_iter(titles.clone());
        made.sort_by_key(|&(name, title)| (title, self.keys_of(name).is_empty(), name));
        made.dedup_by_key(|(_, title)| *title);
        titled.extend(made);
        let listed: BTreeSet<&str> = titled.iter().map(|it| it.0).collect();
        titled.extend(
            interface
                .keys
                .keys()
                .filter(|it| !listed.contains(it.as_str()))
                .map(|it| (it.as_str(), it.short())),
        );

        let row = |name: &str, finds, title: String, keys: &[Chord]| {
            (Binding { name: name.to_owned(), finds }, title, Keys(keys.to_vec()))
        };
        let mut rows: Vec<_> = titled
            .into_iter()
            .map(|(name, title)| row(name, false, words.of(title).to_owned(), self.keys_of(name)))
            .collect();
        let grid = (0..SLOTS).map(|slot| {
            row(
                &slot_name(slot),
                false,
                words.fill("Slot {1}", &[&(slot + 1)]),
                self.grid_keys(slot),
            )
        });
        let after = Control::global().count();
        rows.splice(after..after, grid);
        rows.extend(self.findable().into_iter().map(|subject| {
            let name = names.of(subject);
            let title = titles.get(name).copied().or(name.rsplit('.').next()).unwrap_or_default();
            row(
                name,
                true,
                words.fill("Go to: {1}", &[&words.of(title)]),
                self.keys_to_find(subject),
            )
        }));
        rows
    }

    pub(super) fn show_keys(
        &mut self,
        pen: &Pen<'_>,
        view: &View<'_>,
        room: Rect,
        dialog: &mut Dialog,
    ) {
        let (head, list) = room.split_top_bottom_at_y(room.top() + 36.0);
        let hint = self
            .words
            .of("Click a key, and press the new one. A right-click puts back the game's own.");
        pen.text_in(
            head.with_max_x(head.right() - 170.0),
            Align2::LEFT_TOP,
            hint,
            theme::plain(14.0),
            theme::FADED,
        );
        if self.text_button(
            pen,
            Align2::RIGHT_TOP.align_size_within_rect(vec2(160.0, 28.0), head),
            "Put all back",
        ) {
            (self.settings.keys, self.settings.finds) = Default::default();
        }
        let (bindings, height) =
            (self.bindings(view), (((list.height() - 26.0) / CELL.y) as usize).max(1));
        pen.well(list.with_max_y(list.bottom() - 18.0));
        self.scroll_bar(
            pen,
            list,
            bindings.len().div_ceil(height) as f32 * CELL.x,
            &mut dialog.scroll,
        );
        for (index, (binding, title, keys)) in bindings.into_iter().enumerate() {
            let corner = list.min
                + vec2((index / height) as f32, (index % height) as f32) * CELL
                + vec2(10.0 - dialog.scroll, 5.0);
            let (caption, button) = Rect::from_min_size(corner, CELL - vec2(20.0, 3.0))
                .split_left_right_at_fraction(0.58);
            if !caption.union(button).intersects(list) {
                continue;
            }
            let waiting = dialog.capturing.as_ref() == Some(&binding);
            let (shown, changed) =
                (String::from(keys), self.own_keys(&binding).contains_key(&binding.name));
            pen.text_in(caption, Align2::LEFT_CENTER, title, theme::plain(14.0), theme::INK);
            let shown = if waiting { self.words.of("Press a key") } else { &shown };
            pen.text_in(
                button.shrink(3.0),
                Align2::CENTER_CENTER,
                shown,
                theme::plain(13.0),
                if changed { theme::GOOD } else { theme::INK },
            );
            let response = self.blank_button(
                pen,
                button,
                &format!("key {} {}", binding.name, binding.finds),
                waiting,
            );
            if response.secondary_clicked() {
                self.own_keys(&binding).remove(&binding.name);
            } else if response.clicked() {
                dialog.capturing = Some(binding);
            }
        }
    }

    fn own_keys(&mut self, binding: &Binding) -> &mut BTreeMap<String, Keys> {
        if binding.finds { &mut self.settings.finds } else { &mut self.settings.keys }
    }

    pub(super) fn rebind(&mut self, binding: Binding, press: Press, held: Modifiers) {
        let pressed = if (0..SLOTS).any(|slot| slot_name(slot) == binding.name) {
            press.place
        } else {
            press.key
        };
        let Some(key) = Chord::keys().find(|&key| key == pressed) else {
            // It was Ctrl, say, and the key itself is still to come.
            return self
                .hud
                .dialog
                .iter_mut()
                .for_each(|dialog| dialog.capturing = Some(binding.clone()));
        };
        let chord = Chord { key, ctrl: held.command, alt: held.alt, shift: held.shift };
        // Buttons may share a key, as they are seldom on one card. Controls that always work cannot.
        if binding.finds || Control::global().any(|control| control.name() == binding.name) {
            let holders: Vec<_> =
                Control::global().filter(|it| self.keys_of(it.name()).contains(&chord)).collect();
            for other in holders {
                let rest =
                    self.keys_of(other.name()).iter().copied().filter(|&it| it != chord).collect();
                self.settings.keys.insert(other.name().to_owned(), Keys(rest));
            }
            for subject in self.findable() {
                let mut keys = self.keys_to_find(subject).to_vec();
                if keys.extract_if(.., |it| *it == chord).count() > 0 {
                    self.settings
                        .finds
                        .insert(self.rules.names().of(subject).to_owned(), Keys(keys));
                }
            }
        }
        self.own_keys(&binding).insert(binding.name.clone(), Keys(vec![chord]));
    }
}
