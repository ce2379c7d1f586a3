//! Many entities or techs side by side.

use std::sync::Arc;

use bartizan_rules::{Card, Figure, KindId, Progress, Rules, TechId};
use bartizan_sim::PlayerId;
use egui::{Align2, FontId, Rect, Role, ScrollArea, Sense, TextEdit, Ui, WidgetInfo, vec2};

use super::{Wish, Yard, theme};

const ROW: f32 = 28.0;
const NAME: f32 = 160.0;
const COLUMN: f32 = 62.0;
/// A column for one type of damage or armour is shown if this share of the rows have that type.
const COMMON: f32 = 0.2;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Sort {
    #[default]
    Units,
    Buildings,
    Techs,
}

struct Row {
    card: Card,
    kind: Option<KindId>,
    tech: Option<TechId>,
    words: String,
    /// Each with its column's heading.
    cells: Vec<(Heading, f64)>,
}

/// A stat's place on a card, its name, and the entry of it that is meant.
type Heading = (usize, &'static str, String);

/// A player, and how many things have happened to it.
type Researcher = (PlayerId, usize);

#[derive(Default)]
pub(crate) struct Table {
    sort: Sort,
    query: String,
    /// The sandbox's player whose upgrades count.
    player: Option<PlayerId>,
    /// The column that orders the rows, and whether the least comes first.
    order: Option<(Heading, bool)>,
    rows: Vec<Row>,
    /// What the rows were made from.
    made: Option<(Arc<Rules>, Sort, Option<Researcher>)>,
}

impl Row {
    fn new(card: Card, kind: Option<KindId>, tech: Option<TechId>) -> Self {
        let mut cells = Vec::new();
        for (place, stat) in card.stats.iter().enumerate() {
            match &stat.figure {
                Some(Figure::Number(number)) => {
                    cells.push(((place, stat.key, String::new()), *number))
                }
                Some(Figure::Table(entries)) => {
                    cells.extend(
                        entries.iter().map(|it| ((place, stat.key, it.title.clone()), it.amount)),
                    );
                }
                None => {}
            }
        }
        let words = format!(
            "{} {} {}",
            card.title.as_deref().unwrap_or(""),
            card.name,
            card.aliases.join(" ")
        );
        Self { card, kind, tech, words: words.to_lowercase(), cells }
    }

    fn cell(&self, heading: &Heading) -> Option<f64> {
        self.cells.iter().find(|(own, _)| own == heading).map(|&(_, figure)| figure)
    }

    fn title(&self) -> &str {
        self.card.title.as_deref().unwrap_or(&self.card.name)
    }
}

impl Table {
    fn fill(&mut self, rules: &Arc<Rules>, progress: Option<&Progress>) {
        let state = self.player.zip(progress.map(Progress::steps));
        if self
            .made
            .as_ref()
            .is_some_and(|it| Arc::ptr_eq(&it.0, rules) && (it.1, it.2) == (self.sort, state))
        {
            return;
        }
        let bare = Progress::new(rules);
        let (progress, sort) = (progress.unwrap_or(&bare), self.sort);
        let kinds = progress.roster().kinds().filter(|kind| match sort {
            Sort::Units => {
                kind.is_entity() && kind.movement.is_some() && kind.constructable().is_none()
            }
            Sort::Buildings => kind.is_entity() && kind.constructable().is_some(),
            Sort::Techs => false,
        });
        let kinds = kinds.filter_map(|it| {
            Some(Row::new(Card::of_kind(rules, progress, it.id)?, Some(it.id), None))
        });
        let techs =
            progress.roster().techs().filter(|(_, tech)| sort == Sort::Techs && !tech.automatic);
        let techs = techs.filter_map(|(id, _)| {
            Some(Row::new(Card::of_tech(rules, progress, id)?, None, Some(id)))
        });
        (self.rows, self.made) = (kinds.chain(techs).collect(), Some((rules.clone(), sort, state)));
    }

    fn show_tools(&mut self, ui: &mut Ui, seats: u8) {
        for (sort, title) in
            [(Sort::Units, "Units"), (Sort::Buildings, "Buildings"), (Sort::Techs, "Techs")]
        {
            ui.selectable_value(&mut self.sort, sort, title);
        }
        let filter =
            TextEdit::singleline(&mut self.query).hint_text("Filter; a comma means \"or\"");
        theme::named(ui.add(filter.desired_width(220.0)), "Filter");
        ui.separator();
        ui.selectable_value(&mut self.player, None, "As defined");
        for seat in 1..=seats {
            let button = ui.selectable_value(
                &mut self.player,
                Some(PlayerId(seat)),
                format!("Player {seat}"),
            );
            button.on_hover_text(
                "With the civilisation and the techs that this player has in the sandbox.",
            );
        }
    }

    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        yard: &mut Yard,
        selected: Option<&str>,
        wishes: &mut Vec<Wish>,
    ) {
        let Some(session) = yard.session() else {
            return drop(ui.weak("There is nothing to compare until the rules are sound."));
        };
        let view = session.view();
        theme::bar().show(ui, |ui| {
            ui.take_available_width();
            ui.horizontal_wrapped(|ui| self.show_tools(ui, view.seats().count() as u8));
        });
        self.fill(session.rules(), self.player.and_then(|seat| view.progress(seat)));
        drop(view);
        let filters: Vec<_> = self.query.split(',').filter(|it| !it.trim().is_empty()).collect();
        let is_wanted = |row: &&Row| {
            filters.is_empty() || filters.iter().any(|it| theme::matches(&row.words, it))
        };
        let mut rows: Vec<_> = self.rows.iter().filter(is_wanted).collect();
        rows.sort_by_key(|row| row.title());
        if let Some((heading, rising)) = &self.order {
            let key = |row: &Row| {
                row.cell(heading).map_or(f64::INFINITY, |it| if *rising { it } else { -it })
            };
            rows.sort_by(|a, b| key(a).total_cmp(&key(b)));
        }
        let columns = columns(&rows);
        let size = vec2((NAME + COLUMN * columns.len() as f32).max(ui.available_width()), ROW);
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::horizontal().auto_shrink(false).show(ui, |ui| {
            show_headings(ui, &columns, size.x, &mut self.order);
            ScrollArea::vertical().auto_shrink(false).show_rows(
                ui,
                ROW,
                rows.len(),
                |ui, shown| {
                    for (index, row) in shown.clone().zip(&rows[shown]) {
                        let (rect, response) = ui.allocate_exact_size(size, Sense::click());
                        response.widget_info(|| {
                            WidgetInfo::labeled(
                                Role::Button,
                                true,
                                format!("Row {}: {}", index + 1, row.title()),
                            )
                        });
                        if selected == Some(&row.card.name) || index % 2 == 1 {
                            ui.painter().rect_filled(
                                rect,
                                0.0,
                                if selected == Some(&row.card.name) {
                                    theme::CHOSEN
                                } else {
                                    theme::RAISED
                                },
                            );
                        }
                        yard.picture(
                            ui,
                            Rect::from_min_size(
                                rect.min + vec2(6.0, 1.0),
                                egui::Vec2::splat(ROW - 2.0),
                            ),
                            row.kind,
                            row.tech,
                        );
                        show_row(ui, rect, row, &columns);
                        wishes.extend(
                            response.clicked().then(|| Wish::Select(row.card.name.clone())),
                        );
                    }
                },
            );
        });
    }
}

/// The headings under which the rows differ or have something, each with its greatest figure.
fn columns(rows: &[&Row]) -> Vec<(Heading, f64)> {
    let mut found = std::collections::BTreeMap::<&Heading, (usize, f64)>::new();
    for (heading, figure) in
        rows.iter().flat_map(|row| &row.cells).filter(|(_, figure)| *figure != 0.0)
    {
        let (count, most) = found.entry(heading).or_default();
        (*count, *most) = (*count + 1, most.max(*figure));
    }
    let is_shown = |(_, key, entry): &Heading, count: usize| {
        entry.is_empty() || *key == "cost" || count as f32 >= COMMON * rows.len() as f32
    };
    let shown = found.into_iter().filter(|(heading, (count, _))| is_shown(heading, *count));
    shown.map(|(heading, (_, most))| (heading.clone(), most)).collect()
}

/// A stat's name in words, on two lines if it has several.
fn spaced(key: &str) -> String {
    key.rsplit_once('_')
        .map_or(key.to_owned(), |(first, last)| format!("{}\n{last}", first.replace('_', " ")))
}

fn cell(row: Rect, column: usize) -> Rect {
    Rect::from_min_size(
        row.min + vec2(NAME + COLUMN * column as f32, 0.0),
        vec2(COLUMN - 4.0, row.height()),
    )
}

fn show_headings(
    ui: &mut Ui,
    columns: &[(Heading, f64)],
    width: f32,
    order: &mut Option<(Heading, bool)>,
) {
    let (row, _) = ui.allocate_exact_size(vec2(width, 40.0), Sense::hover());
    let figures =
        columns.iter().enumerate().map(|(index, (heading, _))| (cell(row, index), Some(heading)));
    for (place, heading) in
        [(row.with_max_x(row.left() + NAME - 4.0), None)].into_iter().chain(figures)
    {
        let title = heading
            .map_or("name".to_owned(), |(_, key, entry)| format!("{}\n{entry}", spaced(key)));
        let response = ui.interact(place, ui.make_persistent_id(heading), Sense::click());
        response.widget_info(|| {
            WidgetInfo::labeled(
                Role::Button,
                true,
                format!("Sort by {}", title.trim().replace('\n', " ")),
            )
        });
        let now = order.as_ref().filter(|(own, _)| Some(own) == heading).map(|&(_, rising)| rising);
        let arrow = now.map_or("", |rising| if rising { "▴ " } else { "▾ " });
        let colour = if now.is_some() || response.hovered() { theme::BRASS } else { theme::FADED };
        let (at, anchor) = if heading.is_some() {
            (place.right_center(), Align2::RIGHT_CENTER)
        } else {
            (place.left_center() + vec2(38.0, 0.0), Align2::LEFT_CENTER)
        };
        ui.painter_at(place).text(
            at,
            anchor,
            arrow.to_owned() + title.trim(),
            FontId::proportional(12.5),
            colour,
        );
        if response.clicked() {
            *order = heading.map(|heading| (heading.clone(), now == Some(false)));
        }
    }
}

fn show_row(ui: &Ui, rect: Rect, row: &Row, columns: &[(Heading, f64)]) {
    let font = FontId::proportional(13.5);
    let name = ui.painter_at(rect.with_max_x(rect.left() + NAME - 4.0));
    name.text(
        rect.left_center() + vec2(38.0, 0.0),
        Align2::LEFT_CENTER,
        row.title(),
        font.clone(),
        theme::INK,
    );
    for (index, (heading, most)) in columns.iter().enumerate() {
        let (place, Some(figure)) = (cell(rect, index), row.cell(heading)) else { continue };
        let share = if most.is_normal() { (figure / most).clamp(0.0, 1.0) as f32 } else { 0.0 };
        let bar = place.shrink2(vec2(0.0, 5.0)).with_min_x(place.right() - place.width() * share);
        ui.painter().rect_filled(bar, 2.0, theme::BLUE.gamma_multiply(0.16));
        let text = ((figure * 1000.0).round() / 1000.0).to_string();
        ui.painter().text(
            place.right_center() - vec2(3.0, 0.0),
            Align2::RIGHT_CENTER,
            text,
            font.clone(),
            theme::INK,
        );
    }
}
