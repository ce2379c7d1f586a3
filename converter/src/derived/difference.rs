//! A translation as a mod of another.

use bartizan_rules::api::Outline;

use super::upgrades::{self, Fate};
use super::{Ancestry, find};
use crate::document::{Document, Line, Object, items, reference, referred, set};

/// A mod that makes `base` into `modded`: new objects as they are, and patches for the rest.
pub(crate) fn difference(
    base: &Document,
    modded: &Document,
    name: &str,
    api: &Outline,
) -> Difference {
    let mut difference = Difference { pack: name.to_owned(), ..Difference::default() };
    let ancestry = Ancestry { document: modded, api };
    for (file, objects) in modded {
        for object in objects {
            let path = format!("{file}.{}", object.name);
            match find(base, &path) {
                Some(old) => difference.compare(&ancestry, file, &path, old, object),
                None => difference.add(file, object.clone()),
            }
        }
    }
    for (file, objects) in base {
        for old in objects {
            let path = format!("{file}.{}", old.name);
            if find(modded, &path).is_none() {
                difference.retire(file, &path, old);
            }
        }
    }
    difference
}

#[derive(Default)]
pub(crate) struct Difference {
    pub(crate) document: Document,
    /// The mod's name.
    pack: String,
    /// The paths of nested objects that the mod adds, each with where in the mod it is.
    moved: Vec<(String, String)>,
}

impl Difference {
    fn add(&mut self, file: &str, object: Object) {
        self.document.entry(file.to_owned()).or_default().push(object);
    }

    /// What the mod has deleted cannot be taken away, but it can be withheld, and can give up its
    /// aliases to whatever has them now.
    fn retire(&mut self, file: &str, path: &str, old: &Object) {
        let target = reference(format_args!("{BASE}{path}"));
        let is_made = ["Unit", "GameEntity", "Tech"].contains(&old.parent.as_str());
        let patch = Object::patch(
            format!("{}Gone", path[file.len()..].replace('.', "")),
            target,
            Vec::new(),
        )
        .with_some("available", (is_made && old.value("available").is_none()).then_some("False"))
        .with_some("aliases", old.value("aliases").map(|_| "o{}"));
        if !patch.lines.is_empty() {
            self.add(file, patch);
        }
        old.nested
            .iter()
            .for_each(|inner| self.retire(file, &format!("{path}.{}", inner.name), inner));
    }

    /// Where in the mod the object with `path` in the modded translation is, if it is the mod's.
    pub(crate) fn own_path(&self, path: &str) -> Option<String> {
        let moved = self.moved.iter().find_map(|(from, to)| {
            let rest =
                path.strip_prefix(from).filter(|rest| rest.is_empty() || rest.starts_with('.'))?;
            Some(format!("{to}{rest}"))
        });
        moved.or_else(|| find(&self.document, path).map(|_| path.to_owned()))
    }

    fn compare<'a>(
        &mut self,
        ancestry: &Ancestry<'a>,
        file: &str,
        path: &str,
        old: &Object,
        new: &'a Object,
    ) {
        if old == new {
            return;
        }
        let stem: String = path[file.len()..].replace('.', "");
        let mut lines = match old.target {
            Some(_) => upgrades::corrections(old, new).unwrap_or_default(),
            None => changed_lines(ancestry, old, new),
        };
        let fates = upgrades::fates(old, new);
        let fate = |inner: &Object| fates.get(inner.name.as_str()).copied();
        let kept = |a: &Object, b: &Object| {
            a.name == b.name && a.parent == b.parent && fate(b).is_none_or(|it| it == Fate::Patched)
        };
        let mut appended = Vec::new();
        let named =
            |object: &'a Object, name: &str| object.nested.iter().find(|inner| inner.name == name);
        let (parent, old_parent) = (ancestry.parent(new), ancestry.parent(old));
        let is_own = |name: &str| old.nested.iter().any(|inner| inner.name == name);
        // What it gains goes in a new first parent, which hides what it inherits of one name.
        let mut extras = Object::new(format!("{stem}Extras"), "");
        let gained = parent
            .filter(|_| old.parent != new.parent)
            .into_iter()
            .flat_map(|parent| &parent.nested);
        for inner in new
            .nested
            .iter()
            .chain(gained.filter(|it| named(new, &it.name).is_none() && !is_own(&it.name)))
        {
            let inner_path = format!("{path}.{}", inner.name);
            match old.nested.iter().find(|other| kept(other, inner)) {
                Some(other) => self.compare(ancestry, file, &inner_path, other, inner),
                None if fate(inner) == Some(Fate::Last) => {
                    let name = format!("{stem}{}", inner.name);
                    self.moved.push((inner_path, format!("{file}.{name}")));
                    appended.push(reference(format_args!("{file}.{name}")));
                    self.add(file, Object { name, ..inner.clone() });
                }
                None => {
                    let name = match fate(inner) {
                        // Under one name, another mod's upgrade would hide this one.
                        Some(_) => format!("{}_{}", inner.name, self.pack),
                        None if is_own(&inner.name) => format!("Modded{}", inner.name),
                        None => inner.name.clone(),
                    };
                    self.moved.push((inner_path, format!("{file}.{}.{name}", extras.name)));
                    extras.nested.push(Object { name, ..inner.clone() });
                }
            }
        }
        let mut gone = Vec::new();
        for inner in
            old.nested.iter().filter(|inner| !new.nested.iter().any(|other| kept(inner, other)))
        {
            let inner_path = format!("{path}.{}", inner.name);
            // What hid an inherited ability cannot stop hiding it, but can become the same.
            let hidden = parent
                .filter(|_| named(new, &inner.name).is_none())
                .and_then(|it| named(it, &inner.name));
            match hidden.filter(|hidden| hidden.parent == inner.parent) {
                Some(hidden) => self.compare(ancestry, file, &inner_path, inner, hidden),
                None => {
                    self.retire(file, &inner_path, inner);
                    // A variant can do without abilities, but not without states.
                    let is_in_form = path[file.len() + 1..].contains('.');
                    if !is_in_form || inner.value("aliases").is_none() {
                        gone.push(reference(format_args!("{BASE}{inner_path}")));
                    }
                }
            }
        }
        let lost =
            old_parent.filter(|_| old.parent != new.parent && referred(&old.parent).is_none());
        let lost = lost
            .into_iter()
            .flat_map(|parent| &parent.nested)
            .filter(|it| named(new, &it.name).is_none());
        gone.extend(
            lost.map(|inner| {
                reference(format_args!("{BASE}prelude.{}.{}", old.parent, inner.name))
            }),
        );
        if !gone.is_empty() && ancestry.inherited(new, "without").is_some() {
            gone.extend(
                new.value("without").and_then(items).into_iter().flatten().map(str::to_owned),
            );
            lines.retain(|line| line.member != "without");
            lines.push(Line::new("without", "+=", set(gone)));
        }
        if !appended.is_empty() {
            lines.push(Line::new("upgrades", "+=", format!("o{}", set(appended))));
        }
        let addition =
            (!extras.nested.is_empty()).then(|| reference(format_args!("{file}.{}", extras.name)));
        if addition.is_some() {
            self.add(file, extras);
        }
        if !lines.is_empty() || addition.is_some() {
            let target = reference(format_args!("{BASE}{path}"));
            self.add(
                file,
                Object { addition, ..Object::patch(format!("{stem}Change"), target, lines) },
            );
        }
    }
}

/// Starts the path of a reference that must lead into the base, whatever the mod has moved.
pub(crate) const BASE: &str = "_.";

/// Tables change entry by entry, so that two mods can each change their own.
fn changed_lines<'a>(ancestry: &Ancestry<'a>, old: &Object, new: &'a Object) -> Vec<Line> {
    let mut members: Vec<&str> = new.lines.iter().map(|line| line.member.as_str()).collect();
    members.extend(
        old.lines
            .iter()
            .map(|line| line.member.as_str())
            .filter(|member| new.value(member).is_none()),
    );
    let mut lines = Vec::new();
    for member in members.into_iter().filter(|member| old.value(member) != new.value(member)) {
        let Some(value) = new.value(member).or_else(|| ancestry.inherited(new, member)) else {
            continue;
        };
        let pairs =
            |value| items(value)?.map(|item| item.split_once(": ")).collect::<Option<Vec<_>>>();
        match old
            .value(member)
            .and_then(pairs)
            .zip(pairs(value))
            .filter(|(before, _)| !before.is_empty())
        {
            Some((before, after))
                if before.iter().all(|(key, _)| after.iter().any(|(other, _)| other == key)) =>
            {
                let changed = after.iter().filter(|pair| !before.contains(pair));
                lines.extend(
                    changed.map(|(key, amount)| Line::new(format!("{member}[{key}]"), "=", amount)),
                );
            }
            _ => lines.push(Line::new(member, "=", value)),
        }
    }
    lines
}
