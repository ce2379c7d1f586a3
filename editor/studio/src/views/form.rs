//! The form of an object, made from what the API declares.

use bartizan_nyan::{Database, MemberId, ObjectId, Operator, Span, Type};
use bartizan_rules::{Objects, Severity};
use egui::collapsing_header::CollapsingState;
use egui::{Align, Color32, Layout, RichText, ScrollArea, Sense, Ui, vec2};

use super::field::{self, Asked, Field};
use super::index::Entry;
use super::picker::{Choice, pick};
use super::{Dialog, Wish, Yard, theme};
use crate::edits::{Address, Datum, Edit, Slot, Spelling};
use crate::workspace::Workspace;

/// The widths of a row's first and last columns.
const NAME: f32 = 104.0;
const ORIGIN: f32 = 84.0;
/// How deep parts of parts are shown.
const DEEPEST: usize = 8;

/// The API objects that have parts, each with the families that those are of.
const PARTS: &[(&str, &[&str])] = &[
    ("GameEntity", &["Ability", "State", "Variant"]),
    ("Form", &["Ability"]),
    ("Upgrade", &["Ability"]),
    ("EffectAbility", &["Effect"]),
    ("Effect", &["Modifier"]),
    ("Tech", &["Upgrade"]),
    ("Civilisation", &["Upgrade"]),
    ("Mode", &["Upgrade"]),
    ("Game", &["Modifier"]),
    ("Map", &["Feature"]),
    ("Part", &["Shape"]),
    ("Sound", &["Tone", "Recording"]),
];

struct Form<'a> {
    workspace: &'a Workspace,
    objects: &'a Objects,
    db: &'a Database,
    wishes: &'a mut Vec<Wish>,
}

pub(crate) fn show(
    ui: &mut Ui,
    workspace: &Workspace,
    entry: Option<&Entry>,
    yard: &mut Yard,
    wishes: &mut Vec<Wish>,
) {
    let (objects, db) = (&workspace.objects, workspace.objects.database());
    let Some((entry, object)) = entry.and_then(|entry| Some((entry, db.find(&entry.name)?))) else {
        ui.take_available_width();
        return drop(ui.weak("Choose something from the list."));
    };
    let mut form = Form { workspace, objects, db, wishes };
    ui.add_space(6.0);
    ui.horizontal(|ui| {
        let (place, _) = ui.allocate_exact_size(egui::Vec2::splat(64.0), Sense::hover());
        ui.painter().rect_filled(place, 4.0, theme::RAISED);
        yard.picture(ui, place, entry.kind, entry.tech);
        ui.vertical(|ui| form.heading(ui, entry, object));
    });
    ui.separator();
    let area = ScrollArea::vertical().id_salt(&entry.name).auto_shrink(false);
    area.show(ui, |ui| form.object(ui, &Address::of(&entry.name), object));
}

impl Form<'_> {
    fn heading(&mut self, ui: &mut Ui, entry: &Entry, object: ObjectId) {
        ui.horizontal(|ui| {
            ui.add(
                egui::Label::new(RichText::new(&entry.title).heading().color(theme::BRASS))
                    .truncate(),
            );
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if ui
                    .small_button("New from this")
                    .on_hover_text("Define an heir of it in this pack.")
                    .clicked()
                {
                    self.wishes.push(Wish::Open(Dialog::Derive {
                        base: entry.name.clone(),
                        title: String::new(),
                    }));
                }
            });
        });
        let note =
            if self.workspace.own_file(object).is_some() { "" } else { "  (edits become patches)" };
        theme::line(ui, &format!("{}{note}", entry.name), theme::FADED);
        ui.horizontal_wrapped(|ui| {
            let ancestors = self.db.order(object).iter().skip(1);
            let own = ancestors.take_while(|&&it| self.objects.file_of(self.db.span(it)).is_some());
            for &ancestor in own.chain(&self.objects.sort(object)) {
                ui.weak("‹");
                if ui
                    .link(self.db.name(ancestor))
                    .on_hover_text(self.db.full_name(ancestor))
                    .clicked()
                {
                    self.go_to(ancestor);
                }
            }
        });
    }

    fn go_to(&mut self, object: ObjectId) {
        let is_listed = self.db.container(object).is_none()
            && self.objects.file_of(self.db.span(object)).is_some();
        self.wishes.push(match is_listed {
            true => Wish::Select(self.db.full_name(object)),
            false => Wish::Reveal(self.db.place(self.db.span(object))),
        });
    }

    fn object(&mut self, ui: &mut Ui, address: &Address, object: ObjectId) {
        self.problems(ui, self.db.span(object));
        match self.db.target(object) {
            Some(target) => self.lines(ui, address, object, target),
            None => self.members(ui, address, object),
        }
        for part in self.objects.held(object).into_iter().filter(|_| address.path.len() < DEEPEST) {
            self.part(ui, &address.inner(self.db.name(part)), object, part);
        }
        ui.horizontal(|ui| self.adders(ui, address, object));
    }

    /// What has been found wrong on the line of `span`.
    fn problems(&self, ui: &mut Ui, span: Span) {
        let mut diagnostics = self.workspace.diagnostics().peekable();
        let Some(place) = diagnostics.peek().map(|_| self.db.place(span)) else { return };
        for found in
            diagnostics.filter(|it| (&it.place.file, it.place.line) == (&place.file, place.line))
        {
            let colour = if found.severity == Severity::Error { theme::BAD } else { theme::BRASS };
            ui.label(RichText::new(&found.message).small().color(colour));
        }
    }

    fn part(&mut self, ui: &mut Ui, address: &Address, holder: ObjectId, part: ObjectId) {
        let (name, lender) = (self.db.name(part), self.workspace.lender(holder, part));
        let is_listed = self.db.container(part).is_none_or(|it| !self.db.descends(holder, it));
        let is_open = lender.is_none() && address.path.len() <= 2 && !self.objects.is(part, "Part");
        let state = CollapsingState::load_with_default_open(
            ui.ctx(),
            ui.make_persistent_id(address),
            is_open,
        );
        ui.add_space(4.0);
        let mut is_clicked = false;
        let mut header = state.show_header(ui, |ui| {
            let title = egui::Label::new(RichText::new(name).strong().color(theme::BRASS))
                .sense(Sense::click());
            is_clicked = ui.add(title).clicked();
            if let Some(sort) = self.db.target(part).or(self.objects.sort(part)) {
                let patch = if self.db.target(part).is_some() { "changes " } else { "" };
                ui.weak(format!("{patch}{}", self.db.name(sort)))
                    .on_hover_text(field::help(self.db, sort));
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.add_space(8.0);
                if theme::sign(ui, "×", &format!("Remove {name}")) {
                    self.wishes.push(Wish::RemovePart(address.clone()));
                }
                if let Some(lender) = lender {
                    let note = RichText::new(format!("from {}", self.db.name(lender)))
                        .small()
                        .color(theme::BLUE);
                    ui.label(note).on_hover_text(
                        "It is inherited. An edit here gives this object one of its own.",
                    );
                } else if is_listed {
                    ui.small("shared").on_hover_text(
                        "It is listed, not nested. An edit here changes it for all that list it.",
                    );
                }
            });
        });
        if is_clicked {
            header.toggle();
        }
        header.body(|ui| self.object(ui, address, part));
    }

    fn adders(&mut self, ui: &mut Ui, address: &Address, object: ObjectId) {
        let (objects, db, name) = (self.objects, self.db, self.db.name(object));
        let families =
            PARTS.iter().filter(|(api, _)| objects.is(object, api)).flat_map(|it| it.1).copied();
        let families: Vec<_> = families.collect();
        let patches = ["Upgrade", "Form"].iter().any(|api| objects.is(object, api));
        let patched = ["Ability", "Effect", "GameEntity", "Tech", "Player"]
            .into_iter()
            .filter(|_| patches)
            .collect();
        for (families, patch) in [(families, false), (patched, true)] {
            let Some(&first) = families.first() else { continue };
            let noun = if patch { "change".to_owned() } else { first.to_lowercase() };
            let button = theme::named(
                ui.small_button(format!("+ {noun}")),
                &format!("Add {noun} to {name}"),
            );
            let chosen = pick(&button, || {
                let tops = db.objects().filter(|&it| db.container(it).is_none());
                let is_base = |it| {
                    !patch || objects.file_of(db.span(it)).is_none() || objects.is(it, "Ability")
                };
                let fitting = tops
                    .filter(|&it| families.iter().any(|api| objects.is(it, api)) && is_base(it));
                let mut choices: Vec<_> = fitting.map(|it| field::choice(objects, it)).collect();
                choices.sort_by(|a, b| a.title.cmp(&b.title));
                choices
            });
            self.wishes.extend(chosen.map(|base| Wish::AddPart {
                holder: address.clone(),
                base,
                patch,
            }));
        }
    }

    /// Every member that `object` has, the most general first.
    fn declared(&self, object: ObjectId) -> impl Iterator<Item = MemberId> + use<'_> {
        self.db.order(object).iter().rev().flat_map(|&from| self.db.declared(from))
    }

    /// The name by which `object` knows a member.
    fn spelling(&self, object: ObjectId, id: MemberId) -> String {
        let member = self.db.member(id);
        match self.db.member_named(object, &member.name) == Ok(id) {
            true => member.name.to_string(),
            false => format!("{}.{}", self.db.name(member.declarer), member.name),
        }
    }

    /// The lines that made a value, patches' included, in the order that they acted.
    fn causes(&self, object: ObjectId, id: MemberId) -> Vec<Span> {
        let lines = self.db.value_lines(object, id).into_iter();
        let mut spans: Vec<_> = lines
            .flat_map(|(_, line)| [line.span].into_iter().chain(line.patched_by.iter().copied()))
            .collect();
        spans.dedup();
        spans
    }

    fn members(&mut self, ui: &mut Ui, address: &Address, object: ObjectId) {
        let is_default = |id: &MemberId| {
            self.causes(object, *id).last().is_some_and(|&it| self.objects.file_of(it).is_none())
        };
        let defaults = self.declared(object).filter(is_default).count();
        let key = ui.make_persistent_id((address, "defaults"));
        let all: bool = ui.data(|data| data.get_temp(key)).unwrap_or_default();
        for id in self.declared(object).filter(|id| all || !is_default(id)).collect::<Vec<_>>() {
            self.member(ui, address, object, id);
        }
        let text = if all { "hide the defaults".to_owned() } else { format!("{defaults} more…") };
        let name = format!("Defaults of {}", self.db.name(object));
        if defaults > 0
            && theme::named(ui.link(RichText::new(text).small().color(theme::FADED)), &name)
                .clicked()
        {
            ui.data_mut(|data| data.insert_temp(key, !all));
        }
    }

    /// Lays out a row: a member's name, what `middle` shows, and what `last` does.
    fn row(
        &mut self,
        ui: &mut Ui,
        (title, id): (&str, MemberId),
        middle: impl FnOnce(&mut Self, &mut Ui),
        last: impl FnOnce(&mut Self, &mut Ui),
    ) {
        ui.horizontal_top(|ui| {
            let cell = |width: f32| (vec2(width, 20.0), Layout::left_to_right(Align::Center));
            let (size, layout) = cell(NAME);
            ui.allocate_ui_with_layout(size, layout, |ui| {
                ui.set_min_size(size);
                let member = self.db.member(id);
                ui.add(egui::Label::new(title).truncate().show_tooltip_when_elided(false))
                    .on_hover_ui(|ui| {
                        ui.monospace(format!("{} : {}", member.name, member.ty));
                        ui.label(
                            Vec::from_iter(self.db.doc(member.span).split_whitespace()).join(" "),
                        );
                        let default =
                            self.db.value(member.declarer, id).map(|it| Datum::of(self.db, &it));
                        default.iter().for_each(|it| {
                            _ = ui.weak(format!("Default: {}", it.spell(Spelling::From(""))))
                        });
                    });
            });
            let (size, layout) = cell((ui.available_width() - ORIGIN - 14.0).max(60.0));
            ui.allocate_ui_with_layout(size, layout, |ui| {
                ui.set_min_size(size);
                ui.spacing_mut().item_spacing.x = 3.0;
                middle(self, ui);
            });
            let (size, layout) = cell(ORIGIN);
            ui.allocate_ui_with_layout(size, layout, |ui| last(self, ui));
        });
    }

    fn field(&self, object: ObjectId, id: MemberId) -> Field<'_> {
        let name = format!("{} {}", self.db.name(object), self.db.member(id).name);
        Field { objects: self.objects, name, range: self.objects.range(id) }
    }

    fn ask(&mut self, address: &Address, member: &str, asked: Asked<Edit>) {
        self.wishes.extend(asked.map(|asked| match asked {
            Ok(edit) => Wish::Edit(address.clone(), member.to_owned(), edit),
            Err(complaint) => Wish::Tell(Err(complaint)),
        }));
    }

    fn member(&mut self, ui: &mut Ui, address: &Address, object: ObjectId, id: MemberId) {
        let (member, name, causes) =
            (self.db.member(id), self.spelling(object, id), self.causes(object, id));
        let value = self.db.value(object, id).ok().map(|value| Datum::of(self.db, &value));
        let middle = |form: &mut Self, ui: &mut Ui| {
            let asked = ui
                .push_id(address, |ui| form.field(object, id).show(ui, &member.ty, value.as_ref()))
                .inner;
            form.ask(address, &name, asked);
            let doc = form.db.doc(member.span);
            let unit =
                doc.rsplit_once("Unit: ").and_then(|(_, unit)| unit.split_once('.')).map(|it| it.0);
            if let Some(unit) =
                unit.filter(|_| matches!(member.ty.required(), Type::Int | Type::Float))
            {
                ui.add(
                    egui::Label::new(
                        RichText::new(unit.replace('\n', " ")).small().color(theme::FADED),
                    )
                    .truncate(),
                );
            }
        };
        self.row(ui, (&name, id), middle, |form, ui| {
            if form.origin(ui, object, id, &causes)
                && theme::sign(ui, "↺", &format!("Reset {}", form.field(object, id).name))
            {
                form.ask(address, &name, Some(Ok(Edit::Reset)));
            }
        });
        causes.into_iter().for_each(|span| self.problems(ui, span));
    }

    /// Says where a value comes from. Returns whether that is a line of the open pack for `object`.
    fn origin(&mut self, ui: &mut Ui, object: ObjectId, id: MemberId, causes: &[Span]) -> bool {
        let Some((&last, (holder, _))) = causes.last().zip(self.db.value_lines(object, id).pop())
        else {
            ui.label(RichText::new("no value").small().color(theme::BAD));
            return false;
        };
        let pack = self.objects.file_of(last).map(|(pack, _)| pack.name());
        let is_here = holder == object && pack == Some(&self.workspace.name);
        let is_patch = self.objects.written().lines(holder).iter().all(|line| line.span != last);
        let (text, colour): (&str, Color32) = match pack {
            None => ("default", theme::FADED),
            Some(_) if is_here => (if is_patch { "patched" } else { "set here" }, theme::BRASS),
            Some(pack) if holder == object => (pack, theme::FADED),
            Some(_) => (self.db.name(holder), theme::BLUE),
        };
        let label =
            egui::Label::new(RichText::new(text).small().color(colour)).sense(Sense::click());
        let label = ui.add(label.truncate().show_tooltip_when_elided(false)).on_hover_ui(|ui| {
            for place in causes.iter().map(|&span| self.db.place(span)) {
                ui.monospace(place.source_line.trim().chars().take(120).collect::<String>());
                ui.label(
                    RichText::new(format!("{}:{}", place.file, place.line))
                        .small()
                        .color(theme::FADED),
                );
            }
        });
        self.wishes.extend(label.clicked().then(|| Wish::Reveal(self.db.place(last))));
        is_here
    }

    /// A patch has no values of its own, so its lines are shown as they act.
    fn lines(&mut self, ui: &mut Ui, address: &Address, patch: ObjectId, target: ObjectId) {
        let db = self.db;
        for (index, line) in db.patch_lines(patch).into_iter().enumerate() {
            let (id, slot, operand) =
                (line.member, Slot::of(db, line), Datum::of(db, &line.operand));
            let (name, declared) = (self.spelling(patch, id), &db.member(id).ty);
            let ty = match (declared.required(), &slot) {
                (Type::Dict(_, entry), Slot::One(_) | Slot::Every) => &**entry,
                _ => declared,
            };
            let middle = |form: &mut Self, ui: &mut Ui| {
                let button = theme::named(
                    ui.small_button(line.operator.to_string()),
                    &format!("Operator of {name}"),
                );
                let operators = ty.operators().iter();
                let operator =
                    pick(&button, || operators.map(|&it| plain(it, it.to_string())).collect());
                let scales = matches!(line.operator, Operator::Multiply | Operator::Divide);
                let ty = if scales { &Type::Float } else { ty };
                let field = Field {
                    range: form.objects.range(id).filter(|_| line.operator == Operator::Assign),
                    ..form.field(patch, id)
                };
                let edited =
                    ui.push_id((address, index), |ui| field.show(ui, ty, Some(&operand))).inner;
                let asked = edited.map(|edit| Ok((line.operator, edit?.outcome(operand.clone()))));
                let asked = asked.or(operator.map(|operator| Ok((operator, operand.clone()))));
                form.ask(
                    address,
                    &name,
                    asked.map(|it| it.map(|it| Edit::Line(slot.clone(), Some(it)))),
                );
            };
            let title = name.clone() + &slot.spell(Spelling::From(""));
            self.row(ui, (&title, id), middle, |form, ui| {
                let is_here = form
                    .objects
                    .file_of(line.span)
                    .is_some_and(|it| it.0.name() == form.workspace.name);
                if is_here && theme::sign(ui, "×", &format!("Remove the line for {title}")) {
                    form.ask(address, &name, Some(Ok(Edit::Line(slot.clone(), None))));
                }
            });
            self.problems(ui, line.span);
        }
        let button =
            theme::named(ui.small_button("+ line"), &format!("Add a line to {}", db.name(patch)));
        if let Some((id, slot)) = pick(&button, || self.slots(target)) {
            let ty = match db.member(id).ty.required() {
                Type::Dict(_, entry) => entry,
                ty => ty,
            };
            let operator = if ty.operators().contains(&Operator::Add) {
                Operator::Add
            } else {
                Operator::Assign
            };
            let edit = Edit::Line(slot, Some((operator, self.field(patch, id).first_value(ty))));
            self.ask(address, &self.spelling(patch, id), Some(Ok(edit)));
        }
    }

    /// All that a line of a patch of `target` could act on.
    fn slots(&self, target: ObjectId) -> Vec<Choice<(MemberId, Slot)>> {
        let db = self.db;
        let slots = self.declared(target).flat_map(|id| {
            let Type::Dict(keys, _) = db.member(id).ty.required() else { return vec![(id, Slot::Whole)] };
            let is_key = |&it: &ObjectId| matches!(&**keys, Type::Object(ty) if it != ty.object && db.descends(it, ty.object));
            let keys = db.objects().filter(is_key).filter(|&it| db.target(it).is_none() && !db.is_abstract(it));
            [Slot::Every].into_iter().chain(keys.map(|it| Slot::One(Datum::Object(db.full_name(it))))).map(|slot| (id, slot)).collect()
        });
        let choices = slots.map(|(id, slot)| {
            let title = format!("{}{}", db.member(id).name, slot.spell(Spelling::From("")));
            Choice {
                help: db.doc(db.member(id).span).replace('\n', " "),
                ..plain((id, slot), title)
            }
        });
        choices.collect()
    }
}

fn plain<T>(item: T, title: String) -> Choice<T> {
    Choice { item, title, detail: String::new(), help: String::new() }
}
