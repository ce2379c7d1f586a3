//! The boards that list saves and replays.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::time::Duration;

use bartizan_platform::{IS_BROWSER, fs, now};
use bartizan_runtime::{Label, LoadError};
use bartizan_sim::View;
use egui::{Align2, Color32, Rect, vec2};

use super::{Dialog, Topic, rows};
use crate::circumstances::{Errand, REPLAYS, SAVES};
use crate::client::Client;
use crate::hud::pen::{Layer, Pen};
use crate::hud::theme;
use crate::words::{Words, clock_time};

const ROW: f32 = 32.0;
const LONGEST_NAME: usize = 60;

struct Stored {
    path: PathBuf,
    name: String,
    age: Duration,
    /// It is read once it is in view.
    label: Option<Result<Label, LoadError>>,
}

/// A folder's files, newest first.
pub(super) struct Files {
    all: Vec<Stored>,
    chosen: Option<usize>,
    /// Whether deleting that one has been asked for once.
    doomed: bool,
    /// What the match is to be saved as.
    name: String,
}

/// A name that any system takes for a file's, and for nothing else.
fn file_name(typed: &str) -> String {
    let name = typed.replace(['/', '\\', ':', '*', '?', '"', '<', '>', '|'], "-");
    name.trim_matches([' ', '.']).to_owned()
}

impl Files {
    fn read(folder: &Path, ending: &str, name: String) -> Self {
        let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.path());
        let all =
            paths.filter(|path| path.extension().is_some_and(|it| it == ending)).map(|path| {
                let age = fs::modified(&path).and_then(|it| now().duration_since(it).ok());
                let name = path.file_stem().unwrap_or_default().display().to_string();
                Stored { path, name, age: age.unwrap_or_default(), label: None }
            });
        let mut all: Vec<_> = all.collect();
        all.sort_by_key(|it| (it.age, Reverse(it.name.clone())));
        Self { chosen: (!all.is_empty()).then_some(0), all, doomed: false, name }
    }
}

fn ago(words: &Words, age: Duration) -> String {
    match age.as_secs() / 60 {
        0..2 => words.of("Just now").to_owned(),
        minutes @ ..120 => words.fill("{1} minutes ago", &[&minutes]),
        minutes @ ..2880 => words.fill("{1} hours ago", &[&(minutes / 60)]),
        minutes => words.fill("{1} days ago", &[&(minutes / 1440)]),
    }
}

impl Client {
    /// Returns whether something was chosen, which closes it.
    pub(super) fn show_files(
        &mut self,
        pen: &Pen<'_>,
        view: &View<'_>,
        room: Rect,
        dialog: &mut Dialog,
    ) -> bool {
        let (topic, (folder, ending)) =
            (dialog.topic, if dialog.topic == Topic::Replays { REPLAYS } else { SAVES });
        let folder = self.circumstances.home.clone().unwrap_or_default().join(folder);
        let files = dialog.files.get_or_insert_with(|| {
            let name =
                format!("{} {}", self.words.of(&view.rules().game.name), clock_time(view.clock()));
            Files::read(&folder, ending, file_name(&name))
        });
        let (list, foot) = room.split_top_bottom_at_y(room.bottom() - self.devices.side(36.0));
        let button = |index: f32| {
            Rect::from_min_size(
                foot.right_top() - vec2(index * 140.0 + 130.0, 0.0),
                vec2(130.0, foot.height()),
            )
        };
        let verb = if topic == Topic::Replays { "Watch" } else { "Load" };
        self.hud.focus.begin_board(if topic == Topic::Save { "Name" } else { verb });
        if self.show_list(pen, list.with_max_y(list.bottom() - 10.0), files, &mut dialog.scroll) {
            files.name = files.chosen.map(|it| files.all[it].name.clone()).unwrap_or_default();
        }
        let errand = if topic == Topic::Save {
            let entered = self.text_field(
                pen,
                ("Name", foot.with_max_x(foot.right() - 140.0)),
                &mut files.name,
                LONGEST_NAME,
            );
            let name = file_name(&files.name);
            files.chosen = files.all.iter().position(|it| it.name == name);
            let pressed = self
                .tab(pen, button(0.0), "Save it", files.chosen.map_or("Save", |_| "Replace"), false)
                .clicked;
            ((entered || pressed) && !name.is_empty())
                .then(|| Errand::Save(folder.join(format!("{name}.{ending}"))))
        } else if let Some(index) = files.chosen {
            let (path, place) =
                (files.all[index].path.clone(), foot.with_max_x(foot.left() + 150.0));
            let deletes = self
                .tab(
                    pen,
                    place,
                    "Delete",
                    if files.doomed { "Really delete" } else { "Delete" },
                    files.doomed,
                )
                .clicked;
            if deletes && std::mem::replace(&mut files.doomed, true) {
                fs::remove_file(&path).unwrap_or_else(|cause| self.warn(cause));
                *files = Files::read(&folder, ending, String::new());
            }
            let hosts = topic == Topic::Load
                && !IS_BROWSER
                && self.text_button(pen, button(1.0), "Host it");
            match self.text_button(pen, button(0.0), verb) {
                true if topic == Topic::Replays => Some(Errand::Watch(path)),
                true => Some(Errand::Load(path)),
                false => hosts.then_some(Errand::Rehost(path)),
            }
        } else {
            None
        };
        errand.map(|errand| self.circumstances.errands.push(errand)).is_some()
    }

    /// Returns whether a line was clicked.
    fn show_list(
        &mut self,
        pen: &Pen<'_>,
        room: Rect,
        files: &mut Files,
        scroll: &mut f32,
    ) -> bool {
        pen.well(room);
        let (words, mut clicked) = (self.words.clone(), false);
        if files.all.is_empty() {
            pen.text_amid(
                room,
                words.of("There are none yet."),
                theme::plain(15.0),
                1,
                theme::FADED,
            );
        }
        let pitch = self.devices.side(ROW);
        let fitting = (((room.height() - 30.0) / pitch) as usize).max(1);
        let hidden = files.all.len().saturating_sub(fitting);
        self.scroll_bar(pen, room, room.width() + hidden as f32 * pitch, scroll);
        let shown =
            files.all.iter_mut().enumerate().skip((*scroll / pitch).round() as usize).take(fitting);
        for ((index, stored), row) in shown.zip(rows(room.shrink(8.0), pitch, 0.0)) {
            let touch = self.touch(pen, row, &format!("file {}", stored.name));
            let light = if files.chosen == Some(index) { 34 } else { 14 * u8::from(touch.hovered) };
            pen.gradient(Layer::Under, row, [Color32::from_white_alpha(light); 2]);
            let (about, ink) = match stored.label.get_or_insert_with(|| Label::read(&stored.path)) {
                Ok(label) => {
                    let time =
                        Some(format!(", {}", clock_time(label.clock))).filter(|_| label.clock > 0);
                    let game =
                        words.fill("{1}, {2} players", &[&words.of(&label.game), &label.players]);
                    (game + &time.unwrap_or_default(), theme::FADED)
                }
                Err(error) => (error.to_string(), theme::BAD),
            };
            let (name, rest) = row.shrink2(vec2(8.0, 0.0)).split_left_right_at_fraction(0.38);
            let age = pen.text_in(
                rest,
                Align2::RIGHT_CENTER,
                ago(&words, stored.age),
                theme::plain(14.0),
                theme::FADED,
            );
            pen.text_in(name, Align2::LEFT_CENTER, &stored.name, theme::plain(15.0), theme::INK);
            pen.text_in(
                rest.with_max_x(age.left() - 8.0),
                Align2::LEFT_CENTER,
                about,
                theme::plain(14.0),
                ink,
            );
            if touch.clicked {
                (files.chosen, files.doomed, clicked) = (Some(index), false, true);
            }
        }
        clicked
    }
}
