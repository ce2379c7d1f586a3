//! The widget for one value, chosen by its type.

use std::ops::RangeInclusive;

use bartizan_nyan::{Database, ObjectId, ObjectType, Type};
use bartizan_rules::Objects;
use egui::{Button, Color32, Frame, Key, Margin, RichText, TextEdit, Ui};

use super::picker::{Choice, pick};
use super::{index, theme};
use crate::edits::{Datum, Edit, starter};

/// A set or a dict shows this many entries, and counts the rest.
const MOST_SHOWN: usize = 200;

/// A member, as its widget needs to know it.
pub(super) struct Field<'a> {
    pub(super) objects: &'a Objects,
    /// What a screen reader, and a complaint, calls it.
    pub(super) name: String,
    pub(super) range: Option<RangeInclusive<f64>>,
}

/// What a widget was asked for this frame, or why that cannot be.
pub(super) type Asked<T> = Option<Result<T, String>>;

/// The first sentence or so of an object's comment, on one line.
pub(super) fn help(db: &Database, object: ObjectId) -> String {
    Vec::from_iter(db.doc(db.span(object)).split_whitespace()).join(" ")
}

pub(super) fn choice(objects: &Objects, object: ObjectId) -> Choice<String> {
    let db = objects.database();
    let (name, title) = (db.full_name(object), index::title(objects, object));
    let aliases = objects.aliases(object).take(1).flat_map(|alias| [alias, "  "]);
    Choice { detail: aliases.chain([&*name]).collect(), item: name, title, help: help(db, object) }
}

impl Field<'_> {
    pub(super) fn show(&self, ui: &mut Ui, ty: &Type, value: Option<&Datum>) -> Asked<Edit> {
        let value = value.filter(|it| **it != Datum::none());
        match (ty.required(), value) {
            (Type::Set(item) | Type::OrderedSet(item), _) => {
                self.set(ui, item, value.map(Datum::keys).unwrap_or_default())
            }
            (Type::Dict(key, item), Some(Datum::Dict(pairs))) => self.dict(ui, key, item, pairs),
            (Type::Dict(key, item), _) => self.dict(ui, key, item, &[]),
            _ => Some(self.single(ui, ty, value, &self.name)?.map(Edit::Set)),
        }
    }

    fn called(&self, datum: &Datum) -> String {
        match datum {
            Datum::Object(full) => self
                .objects
                .database()
                .find(full)
                .map_or(full.clone(), |it| index::title(self.objects, it)),
            Datum::Plain(text) => text.trim_matches(['"', '\'']).to_owned(),
            _ => String::new(),
        }
    }

    fn choices(&self, ty: &ObjectType, optional: bool, taken: &[&Datum]) -> Vec<Choice<Datum>> {
        let (objects, db) = (self.objects, self.objects.database());
        let fitting = db.objects().filter(|&it| {
            db.descends(it, ty.object)
                && db.target(it).is_none()
                && !(ty.children_only && it == ty.object)
                && (ty.allows_abstract || !db.is_abstract(it))
        });
        let mut fitting: Vec<_> = fitting.collect();
        // What is nested is seldom what is meant.
        fitting.sort_by_key(|&it| db.container(it).is_some());
        let none = Choice {
            item: Datum::none(),
            title: "None".into(),
            detail: String::new(),
            help: String::new(),
        };
        let choices = fitting.into_iter().map(|object| {
            let Choice { item, title, detail, help } = choice(objects, object);
            Choice { item: Datum::Object(item), title, detail, help }
        });
        optional
            .then_some(none)
            .into_iter()
            .chain(choices.filter(|it| !taken.contains(&&it.item)))
            .collect()
    }

    pub(super) fn single(
        &self,
        ui: &mut Ui,
        ty: &Type,
        value: Option<&Datum>,
        name: &str,
    ) -> Asked<Datum> {
        let value = value.filter(|it| **it != Datum::none());
        let blank = if ty.is_optional() { "None" } else { "needed" };
        match ty.required() {
            Type::Bool => {
                let mut truth = value == Some(&Datum::truth(true));
                theme::named(ui.checkbox(&mut truth, ""), name)
                    .changed()
                    .then(|| Ok(Datum::truth(truth)))
            }
            Type::Object(wanted) => {
                let title = value
                    .map_or(RichText::new(blank).color(theme::FADED), |it| self.called(it).into());
                let button =
                    theme::named(ui.add(Button::new(title).right_text("▾").truncate()), name);
                pick(&button, || self.choices(wanted, ty.is_optional(), &[])).map(Ok)
            }
            Type::Int | Type::Float => {
                let now = value.map(|it| self.called(it)).unwrap_or_default();
                let typed = typed(ui, name, &now, blank, 56.0);
                let number = now.parse::<f64>().ok().filter(|it| it.is_finite());
                let step = if now.contains('.') { 0.1 } else { 1.0 };
                let nudges = [("−", "Lower", -step), ("+", "Raise", step)].into_iter().filter_map(
                    |(sign, verb, by)| {
                        let nudged = number? + by;
                        theme::sign(ui, sign, &format!("{verb} {name}")).then(|| nudged.to_string())
                    },
                );
                Some(self.number(ty, &nudges.fold(typed, |_, nudged| Some(nudged))?, name))
            }
            _ => self.text(ui, ty, value, name, blank).map(Ok),
        }
    }

    fn number(&self, ty: &Type, typed: &str, name: &str) -> Result<Datum, String> {
        let typed = typed.trim();
        if ty.is_optional() && (typed.is_empty() || typed.eq_ignore_ascii_case("none")) {
            return Ok(Datum::none());
        }
        // Many keyboards have a comma for the decimal point.
        let number =
            typed.replace(',', ".").replace('−', "-").parse::<f64>().ok().filter(|it| !it.is_nan());
        match (
            number.ok_or_else(|| format!("{name} is a number, and `{typed}` is none"))?,
            &self.range,
        ) {
            (number, _)
                if *ty.required() == Type::Int && number.is_finite() && number.fract() != 0.0 =>
            {
                Err(format!("{name} is a whole number"))
            }
            (number, Some(range)) if !range.contains(&number) => {
                Err(format!("{name} may be from {} to {}", range.start(), range.end()))
            }
            (number, _) => Ok(Datum::number(number)),
        }
    }

    fn text(
        &self,
        ui: &mut Ui,
        ty: &Type,
        value: Option<&Datum>,
        name: &str,
        blank: &str,
    ) -> Option<Datum> {
        let now = match value {
            Some(Datum::Plain(quoted)) => {
                quoted.get(1..quoted.len().saturating_sub(1)).unwrap_or_default()
            }
            _ => "",
        };
        if now.contains('\n') {
            ui.weak(format!(
                "{}; see the source",
                theme::counted(now.trim().lines().count(), "line")
            ));
            return None;
        }
        if let Ok(colour) = Color32::from_hex(now) {
            egui::color_picker::show_color(ui, colour, egui::Vec2::splat(16.0));
        }
        let typed = typed(
            ui,
            name,
            now,
            if value.is_some() { "" } else { blank },
            ui.available_width() - 10.0,
        )?;
        Some(if typed.is_empty() && ty.is_optional() { Datum::none() } else { Datum::text(&typed) })
    }

    /// A way to name one more element or key.
    fn another(&self, ui: &mut Ui, ty: &Type, taken: &[&Datum]) -> Asked<Datum> {
        let name = format!("Add to {}", self.name);
        match ty {
            Type::Object(wanted) => {
                let button = theme::named(ui.small_button("+").on_hover_text(&name), &name);
                pick(&button, || self.choices(wanted, false, taken)).map(Ok)
            }
            Type::Int | Type::Float => {
                Some(self.number(ty, &typed(ui, &name, "", "add", 44.0)?, &self.name))
            }
            Type::Bool => None,
            _ => Some(Ok(Datum::text(&typed(ui, &name, "", "add", 44.0)?))),
        }
    }

    fn remover(&self, ui: &mut Ui, key: &Datum) -> Asked<Edit> {
        let name = format!("Remove {} from {}", self.called(key), self.name);
        theme::sign(ui, "×", &name).then(|| Ok(Edit::Remove(key.clone())))
    }

    fn set(&self, ui: &mut Ui, ty: &Type, items: Vec<&Datum>) -> Asked<Edit> {
        let shown = ui.horizontal_wrapped(|ui| {
            let mut asked = None;
            for item in items.iter().take(MOST_SHOWN) {
                let (title, name) =
                    (self.called(item), format!("Remove {} from {}", self.called(item), self.name));
                let chip = Button::new(title)
                    .right_text(RichText::new("×").color(theme::FADED))
                    .small()
                    .corner_radius(8);
                let chip = theme::named(
                    ui.add(chip).on_hover_text(format!(
                        "Remove {}",
                        item.spell(crate::edits::Spelling::Full)
                    )),
                    &name,
                );
                asked = asked.or(chip.clicked().then(|| Ok(Edit::Remove((*item).clone()))));
            }
            rest(ui, items.len());
            asked.or(self.another(ui, ty, &items).map(|item| item.map(Edit::Add)))
        });
        shown.inner
    }

    fn dict(&self, ui: &mut Ui, keys: &Type, ty: &Type, pairs: &[(Datum, Datum)]) -> Asked<Edit> {
        let shown = ui.vertical(|ui| {
            let mut asked = None;
            for (key, value) in pairs.iter().take(MOST_SHOWN) {
                ui.horizontal(|ui| {
                    let title = self.called(key);
                    ui.allocate_ui(egui::vec2(62.0, 18.0), |ui| {
                        ui.set_width(62.0);
                        theme::line(ui, &title, theme::INK);
                    });
                    ui.spacing_mut().item_spacing.x = 2.0;
                    let new = Frame::NONE.inner_margin(Margin::ZERO).show(ui, |ui| {
                        ui.set_max_width(ui.available_width() - 22.0);
                        self.single(ui, ty, Some(value), &format!("{} {title}", self.name))
                    });
                    let new = new.inner.map(|new| new.map(|new| Edit::Put(key.clone(), new)));
                    asked = asked.take().or(new).or(self.remover(ui, key));
                });
            }
            rest(ui, pairs.len());
            let key = self.another(ui, keys, &Vec::from_iter(pairs.iter().map(|(key, _)| key)));
            asked.or(key.map(|key| Ok(Edit::Put(key?, self.first_value(ty)))))
        });
        shown.inner
    }

    pub(super) fn first_value(&self, ty: &Type) -> Datum {
        match (ty.required(), &self.range) {
            (Type::Int | Type::Float, Some(range)) => {
                Datum::number(1_f64.clamp(*range.start(), *range.end()))
            }
            (Type::Object(wanted), _) => self
                .choices(wanted, false, &[])
                .into_iter()
                .next()
                .map_or(Datum::none(), |it| it.item),
            _ => starter(ty).unwrap_or(Datum::none()),
        }
    }
}

fn rest(ui: &mut Ui, count: usize) {
    if count > MOST_SHOWN {
        ui.weak(format!("and {} more", count - MOST_SHOWN));
    }
}

/// A line of text that is given up, if it has changed, when the focus leaves it. Escape drops it.
fn typed(ui: &mut Ui, name: &str, now: &str, hint: &str, width: f32) -> Option<String> {
    let id = ui.make_persistent_id(name);
    let mut text =
        ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or_else(|| now.to_owned());
    let mut output = TextEdit::singleline(&mut text)
        .id(id)
        .hint_text(hint.to_owned())
        .desired_width(width)
        .show(ui);
    let response = theme::named(output.response.response, name);
    if response.gained_focus() {
        output
            .state
            .cursor
            .set_char_range(Some(egui::text::CCursorRange::select_all(&output.galley)));
        output.state.store(ui.ctx(), id);
    }
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, text));
        return None;
    }
    (text != now && !ui.input(|input| input.key_pressed(Key::Escape))).then_some(text)
}
