//! The searchable list of what there is to edit.

use egui::{
    Align2, FontId, Id, Key, Rect, Role, ScrollArea, Sense, TextEdit, Ui, WidgetInfo, vec2,
};

use super::index::{Entry, Group, Index};
use super::{Wish, Yard, theme};

const ROW: f32 = 32.0;

pub(crate) struct Browser {
    query: String,
    only_touched: bool,
    closed: Vec<Group>,
}

enum Row<'a> {
    Heading(Group, usize),
    Entry(&'a Entry),
}

impl Default for Browser {
    fn default() -> Self {
        Self { query: String::new(), only_touched: false, closed: vec![Group::Bases, Group::Rest] }
    }
}

impl Browser {
    pub(crate) fn search_id() -> Id {
        Id::unique("search")
    }

    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        index: &Index,
        yard: &mut Yard,
        selected: Option<&str>,
        wishes: &mut Vec<Wish>,
    ) {
        ui.add_space(6.0);
        let search = TextEdit::singleline(&mut self.query)
            .id(Self::search_id())
            .hint_text("Search names and aliases");
        let search = theme::named(ui.add(search.desired_width(f32::INFINITY)), "Search");
        ui.checkbox(&mut self.only_touched, "Only what this pack changes");
        let is_wanted = |it: &&Entry| {
            (it.touched || !self.only_touched) && theme::matches(&it.words, &self.query)
        };
        let found: Vec<_> = index.entries.iter().filter(is_wanted).collect();
        if search.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
            let is_exact = |it: &&&Entry| {
                it.words
                    .split(' ')
                    .chain([&*it.title])
                    .any(|it| it.eq_ignore_ascii_case(self.query.trim()))
            };
            let titled = found.iter().find(|it| it.title.eq_ignore_ascii_case(self.query.trim()));
            let best = titled.or(found.iter().find(is_exact)).or(found.first());
            wishes.extend(best.map(|entry| Wish::Select(entry.name.clone())));
        }
        let mut rows = Vec::new();
        for group in found.chunk_by(|a, b| a.group == b.group) {
            rows.push(Row::Heading(group[0].group, group.len()));
            rows.extend(group.iter().filter(|it| self.is_open(it.group)).map(|it| Row::Entry(it)));
        }
        if rows.is_empty() {
            ui.weak("Nothing fits.");
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW, rows.len(), |ui, shown| {
            for row in &rows[shown] {
                match *row {
                    Row::Heading(group, count) => self.show_heading(ui, group, count),
                    Row::Entry(entry) => {
                        let is_clicked = show_entry(ui, entry, yard, selected == Some(&entry.name));
                        wishes.extend(is_clicked.then(|| Wish::Select(entry.name.clone())));
                    }
                }
            }
        });
    }

    fn is_open(&self, group: Group) -> bool {
        !self.closed.contains(&group) || !self.query.trim().is_empty()
    }

    fn show_heading(&mut self, ui: &mut Ui, group: Group, count: usize) {
        let (rect, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, group.title()));
        let text =
            format!("{} {}  {count}", if self.is_open(group) { "▾" } else { "▸" }, group.title());
        ui.painter().text(
            rect.left_center(),
            Align2::LEFT_CENTER,
            text,
            FontId::proportional(13.0),
            theme::BRASS,
        );
        if response.clicked() && self.closed.extract_if(.., |it| *it == group).count() == 0 {
            self.closed.push(group);
        }
    }
}

/// Returns whether it was clicked.
fn show_entry(ui: &mut Ui, entry: &Entry, yard: &mut Yard, selected: bool) -> bool {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &entry.name));
    if selected || response.hovered() {
        ui.painter().rect_filled(rect, 3.0, if selected { theme::CHOSEN } else { theme::RAISED });
    }
    yard.picture(
        ui,
        Rect::from_min_size(rect.min + vec2(3.0, 1.0), egui::Vec2::splat(ROW - 2.0)),
        entry.kind,
        entry.tech,
    );
    let (painter, font) = (ui.painter_at(rect), FontId::proportional(14.0));
    painter.text(
        rect.left_center() + vec2(ROW + 8.0, 0.0),
        Align2::LEFT_CENTER,
        &entry.title,
        font,
        theme::INK,
    );
    if entry.touched {
        painter.circle_filled(rect.right_center() - vec2(16.0, 0.0), 3.0, theme::BRASS);
    }
    response.on_hover_text(&entry.name).clicked()
}
