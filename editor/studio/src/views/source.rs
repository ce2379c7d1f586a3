//! The text of a rule file, with what is wrong with it.

use std::sync::Arc;

use bartizan_rules::{Diagnostic, Place, Severity};
use egui::text::LayoutJob;
use egui::{
    Align, Align2, Color32, Event, Id, Key, Panel, Rect, RichText, ScrollArea, Stroke, TextEdit,
    TextStyle, Ui, vec2,
};

use super::highlight::highlight;
use super::picker::{Choice, pick};
use super::{Wish, theme};
use crate::workspace::Workspace;

const GUTTER: f32 = 40.0;
const INDENT: &str = "    ";

#[derive(Default)]
pub(crate) struct Source {
    /// The file on show, and the line that is marked in it.
    place: Option<Place>,
    /// Whether that line is still to be scrolled to.
    seeking: bool,
    /// The colours of the last text shown.
    job: LayoutJob,
}

fn colour_of(diagnostic: &Diagnostic) -> Color32 {
    if diagnostic.severity == Severity::Error { theme::BAD } else { theme::BRASS }
}

impl Source {
    pub(crate) fn id() -> Id {
        Id::unique("source")
    }

    pub(crate) fn reveal(&mut self, place: Place) {
        (self.place, self.seeking) = (Some(place), true);
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, workspace: &Workspace, wishes: &mut Vec<Wish>) {
        let file: Arc<str> =
            self.place.as_ref().map(|place| place.file.clone()).unwrap_or_default();
        let path = workspace.files().find(|(_, shown)| **shown == file).map(|(path, _)| path);
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            let mark = if workspace.unsaved().any(|it| Some(it) == path) { " *" } else { "" };
            let button = egui::Button::new(format!("{}{mark}", path.unwrap_or(&file)))
                .right_text("▾")
                .truncate();
            let files = workspace.files().map(|(path, shown)| Choice {
                item: Place::whole_file(shown),
                title: path.to_owned(),
                detail: String::new(),
                help: String::new(),
            });
            wishes.extend(
                pick(&theme::named(ui.add(button), "File"), || files.collect()).map(Wish::Reveal),
            );
            if path.is_none() {
                ui.weak("read-only");
            }
        });
        let count = workspace.diagnostics().count();
        if count > 0 {
            let height = (count as f32 * 22.0 + 8.0).min(ui.available_height() * 0.4);
            let panel = Panel::bottom("problems").frame(egui::Frame::NONE).exact_size(height);
            panel.show(ui, |ui| show_problems(ui, workspace, wishes));
        }
        let stored =
            path.map(|path| workspace.text(path)).or_else(|| workspace.objects.text_of(&file));
        egui::Frame::NONE.fill(ui.visuals().extreme_bg_color).show(ui, |ui| {
            ScrollArea::both().id_salt(&file).auto_shrink(false).show(ui, |ui| {
                let typed =
                    self.show_text(ui, workspace, stored.unwrap_or_default(), path.is_some());
                wishes.extend(
                    typed.zip(path).map(|(text, path)| Wish::Type { path: path.to_owned(), text }),
                );
            });
        });
    }

    /// Gives the text if it has been changed.
    fn show_text(
        &mut self,
        ui: &mut Ui,
        workspace: &Workspace,
        stored: &str,
        editable: bool,
    ) -> Option<String> {
        let (font, job) = (TextStyle::Monospace.resolve(ui.style()), &mut self.job);
        let mut layouter = |ui: &Ui, text: &dyn egui::TextBuffer, _| {
            if job.text != text.as_str() || job.sections.is_empty() {
                *job = highlight(text.as_str(), &font);
            }
            ui.fonts_mut(|fonts| fonts.layout_job(job.clone()))
        };
        indent_keys(ui, stored);
        let (mut text, mut fixed) = (stored.to_owned(), stored);
        let buffer: &mut dyn egui::TextBuffer = if editable { &mut text } else { &mut fixed };
        let frame = egui::Frame::NONE
            .inner_margin(egui::Margin { left: GUTTER as i8 + 8, ..egui::Margin::same(4) });
        let editor = TextEdit::multiline(buffer)
            .id(Self::id())
            .code_editor()
            .frame(frame)
            .layouter(&mut layouter);
        let marks = ui.painter().add(egui::Shape::Noop);
        let output = editor.desired_width(f32::INFINITY).min_size(ui.available_size()).show(ui);
        theme::named(output.response.response.clone(), "Source");

        let row = |line: u32| {
            Some(
                output
                    .galley
                    .rows
                    .get(line.checked_sub(1)? as usize)?
                    .rect()
                    .translate(output.galley_pos.to_vec2()),
            )
        };
        let across = |row: Rect| Rect::from_x_y_ranges(ui.clip_rect().x_range(), row.y_range());
        if let Some(marked) = self.place.as_ref().and_then(|place| row(place.line)) {
            ui.painter().set(marks, egui::Shape::rect_filled(across(marked), 0.0, theme::RAISED));
            if std::mem::take(&mut self.seeking) {
                let wanted = Rect::from_min_size(
                    marked.min - vec2(GUTTER + 8.0, 3.0 * marked.height()),
                    vec2(1.0, 1.0),
                );
                ui.scroll_to_rect_animation(
                    wanted,
                    Some(Align::Min),
                    egui::style::ScrollAnimation::none(),
                );
            }
        }
        let rows = (1..).map_while(|line| Some((line, row(line)?)));
        for (line, row) in rows.filter(|(_, row)| ui.is_rect_visible(across(*row))) {
            ui.painter().text(
                row.left_center() - vec2(12.0, 0.0),
                Align2::RIGHT_CENTER,
                line,
                font.clone(),
                theme::FADED.gamma_multiply(0.6),
            );
        }
        let letter = ui.fonts_mut(|fonts| fonts.glyph_width(&font, ' '));
        let here = workspace
            .diagnostics()
            .filter(|it| self.place.as_ref().is_some_and(|own| own.file == it.place.file));
        for (found, row) in
            here.filter(|_| workspace.is_settled()).filter_map(|it| Some((it, row(it.place.line)?)))
        {
            let start = row.left() + letter * found.place.column.saturating_sub(1) as f32;
            let under = Rect::from_x_y_ranges(
                start..=start + letter * found.place.length.max(1) as f32,
                row.y_range(),
            );
            ui.painter().hline(under.x_range(), under.bottom(), Stroke::new(1.5, colour_of(found)));
            ui.painter().circle_filled(
                row.left_center() - vec2(GUTTER + 2.0, 0.0),
                3.0,
                colour_of(found),
            );
            if ui.rect_contains_pointer(under) {
                output.response.response.clone().on_hover_text_at_pointer(&found.message);
            }
        }
        // What is pasted may have another system's line ends.
        (text != stored).then(|| text.replace("\r\n", "\n").replace('\r', "\n"))
    }
}

/// Has Tab give spaces, and Enter keep the indentation.
fn indent_keys(ui: &Ui, text: &str) {
    let state = TextEdit::load_state(ui.ctx(), Source::id())
        .filter(|_| ui.memory(|it| it.has_focus(Source::id())));
    let Some(cursor) = state.and_then(|state| state.cursor.char_range()) else { return };
    let before: String = text.chars().take(cursor.sorted_cursors()[0].index.0).collect();
    let line = before.rsplit('\n').next().unwrap_or_default();
    let indent = &line[..line.len() - line.trim_start().len()];
    let deeper = if line.trim_end().ends_with(':') { INDENT } else { "" };
    ui.input_mut(|input| {
        for event in &mut input.events {
            match event {
                Event::Key { key: Key::Tab, pressed: true, modifiers, .. }
                    if modifiers.is_none() =>
                {
                    *event = Event::Paste(INDENT.to_owned());
                }
                Event::Key { key: Key::Enter, pressed: true, .. } => {
                    *event = Event::Paste(format!("\n{indent}{deeper}"))
                }
                _ => {}
            }
        }
    });
}

fn show_problems(ui: &mut Ui, workspace: &Workspace, wishes: &mut Vec<Wish>) {
    let mut problems: Vec<_> = workspace.diagnostics().collect();
    problems.sort_by_key(|problem| problem.severity);
    ui.add_space(4.0);
    ScrollArea::vertical().auto_shrink(false).show_rows(ui, 18.0, problems.len(), |ui, rows| {
        for &problem in &problems[rows] {
            let Diagnostic { place, message, help, .. } = problem;
            let file = place.file.rsplit(['/', '\\']).next().unwrap_or_default();
            let help = help.as_ref().map(|help| format!("; {help}")).unwrap_or_default();
            let text = RichText::new(format!("{file}:{}  {message}{help}", place.line))
                .color(colour_of(problem));
            let label = ui.add(egui::Label::new(text).truncate().sense(egui::Sense::click()));
            wishes.extend(label.clicked().then(|| Wish::Reveal(place.clone())));
        }
    });
}
