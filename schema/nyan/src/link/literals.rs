//! Turns what a line says into a value of its member's type.

use super::Linker;
use super::lines::Concrete;
use crate::diagnostic::did_you_mean;
use crate::operation::{Rounding, settled};
use crate::source::Extent;
use crate::syntax::tree::{Atom, AtomKind, Item, Literal};
use crate::{ObjectId, ObjectType, Operator, Type, Value};

/// Reads the literals of one object. Each method reports why it gives `None`.
pub(super) struct Literals<'a, 'text> {
    pub(super) linker: &'a Linker<'text>,
    pub(super) object: ObjectId,
    pub(super) concrete: &'a mut Concrete,
}

impl Literals<'_, '_> {
    pub(super) fn operand(
        &mut self,
        ty: &Type,
        operator: Operator,
        literal: &Literal,
    ) -> Option<Value> {
        let (extent, items) = match literal {
            Literal::Atom(atom) if operator != Operator::Assign && self.is_none(ty, atom) => {
                let message = format!("`None` goes only with `=`, not `{operator}`");
                return self.refuse("bad-operator", atom.extent, message, None);
            }
            Literal::Atom(atom) => return self.atom(ty, atom),
            Literal::Container { extent, items } => (*extent, &items[..]),
        };
        let has_pairs = items.first().map(|item| item.value.is_some());
        let mut value = match (ty.required(), operator, has_pairs) {
            (Type::Set(element), _, None | Some(false)) => {
                Value::Set(self.elements(element, items)?)
            }
            (Type::OrderedSet(element), _, None | Some(false)) => {
                Value::OrderedSet(self.elements(element, items)?)
            }
            (Type::Dict(key, _), Operator::Subtract, None | Some(false))
            | (Type::Dict(key, _), Operator::And, Some(false)) => {
                Value::Set(self.elements(key, items)?)
            }
            (Type::Dict(..), Operator::Subtract, _) => {
                let help = "write only the keys to remove, or subtract with `name[key] -= ...`";
                return self.refuse(
                    "type-mismatch",
                    extent,
                    "`-=` on a dict takes a set of keys".to_owned(),
                    Some(help.to_owned()),
                );
            }
            (Type::Dict(key, value), _, None | Some(true)) => Value::Dict(every(items, |item| {
                let (key, value) = (self.item(key, &item.key), self.item(value, &item.value?));
                Some((key?, value?))
            })?),
            (required, ..) => {
                let found = if has_pairs == Some(true) { "a dict" } else { "a set" };
                let help = match required {
                    Type::Dict(..) => Some("write each item as `key: value`"),
                    _ if items.len() == 1 && !ty.is_container() => Some("remove the braces"),
                    _ => None,
                };
                return self.mismatch(ty, literal.extent(), found, help.map(str::to_owned));
            }
        };
        value.drop_repeats();
        Some(value)
    }

    /// An element, key or entry, which unlike an operand is cut to a whole number at once.
    pub(super) fn item(&mut self, ty: &Type, atom: &Atom) -> Option<Value> {
        match self.atom(ty, atom)? {
            fraction @ Value::Float(_) => {
                settled(ty, &fraction, Rounding::TowardZero).ok().or_else(|| {
                    let message = "this number is too large for a whole number".to_owned();
                    self.refuse("bad-number", atom.extent, message, None)
                })
            }
            value => Some(value),
        }
    }

    fn elements(&mut self, ty: &Type, items: &[Item]) -> Option<Vec<Value>> {
        every(items, |item| self.item(ty, &item.key))
    }

    fn is_none(&self, ty: &Type, atom: &Atom) -> bool {
        ty.is_optional() && self.linker.text(self.object, atom.extent) == "None"
    }

    fn atom(&mut self, ty: &Type, atom: &Atom) -> Option<Value> {
        let text = self.linker.text(self.object, atom.extent);
        let unquoted = || text[1..text.len() - 1].into();
        Some(match (ty.required(), atom.kind) {
            _ if self.is_none(ty, atom) => Value::None,
            (Type::Int, AtomKind::Int(number)) => Value::Int(number),
            (Type::Float, AtomKind::Int(number)) => Value::Float(Value::Int(number).as_f64()?),
            (Type::Int | Type::Float, AtomKind::Float(number)) => Value::Float(number),
            (Type::Bool, AtomKind::Name) if matches!(text, "True" | "False") => {
                Value::Bool(text == "True")
            }
            (Type::Text, AtomKind::String) => Value::Text(unquoted()),
            (Type::File, AtomKind::String) => Value::File(unquoted()),
            (Type::Object(named), AtomKind::Name) if !self.is_stray_constant(text) => {
                Value::Object(self.reference(named, atom.extent)?)
            }
            (_, kind) => {
                let found = match kind {
                    AtomKind::Int(_) | AtomKind::Float(_) => "a number".to_owned(),
                    AtomKind::String => "a string".to_owned(),
                    AtomKind::Name => format!("`{text}`"),
                };
                return self.mismatch(ty, atom.extent, &found, advice(ty, kind, text));
            }
        })
    }

    /// Whether a word is a constant, here or in another language, and no object's name.
    fn is_stray_constant(&self, word: &str) -> bool {
        let database = &self.linker.database;
        let (source, scope) =
            (database.span(self.object).source(), database.object(self.object).scope);
        matches!(word, "None" | "True" | "False" | "none" | "null" | "nil")
            && database.resolve(source, scope, word).is_none()
    }

    fn reference(&mut self, ty: &ObjectType, at: Extent) -> Option<ObjectId> {
        let (linker, database) = (self.linker, &self.linker.database);
        let named = linker.resolve(self.object, database.object(self.object).scope, at)?;
        if named == ty.object && ty.children_only {
            let message =
                format!("`children({})` admits only its heirs, not `{0}` itself", ty.name);
            return self.refuse("type-mismatch", at, message, None);
        }
        if !database.descends(named, ty.object) {
            if !database.object(named).lost_ancestry {
                linker.report.add(|| {
                    let message = format!(
                        "`{}` does not descend from `{}`",
                        database.full_name(named),
                        database.full_name(ty.object)
                    );
                    linker.error("type-mismatch", self.object, at, message)
                });
            }
            return None;
        }
        if !ty.allows_abstract {
            self.concrete.push((named, linker.span(self.object, at)));
        }
        Some(named)
    }

    fn mismatch<T>(&self, ty: &Type, at: Extent, found: &str, help: Option<String>) -> Option<T> {
        self.refuse("type-mismatch", at, format!("expected `{ty}`, found {found}"), help)
    }

    fn refuse<T>(
        &self,
        code: &'static str,
        at: Extent,
        message: String,
        help: Option<String>,
    ) -> Option<T> {
        let linker = self.linker;
        linker.report.add(|| linker.error(code, self.object, at, message).with_any_help(help));
        None
    }
}

/// Reads all the items even after one fails, so that each mistake is reported.
fn every<T>(items: &[Item], read: impl FnMut(&Item) -> Option<T>) -> Option<Vec<T>> {
    let mut values = Vec::with_capacity(items.len());
    values.extend(items.iter().filter_map(read));
    (values.len() == items.len()).then_some(values)
}

/// A likely fix for an atom that is not of type `ty`.
fn advice(ty: &Type, kind: AtomKind, text: &str) -> Option<String> {
    let word = text.trim_matches(['"', '\'']);
    let help = match (ty.required(), &*word.to_ascii_lowercase()) {
        (_, "none" | "null" | "nil") if ty.is_optional() => did_you_mean("None"),
        (_, "none" | "null" | "nil") => {
            format!("only an optional member can be `None`: `optional({ty})`")
        }
        (Type::Bool, "true" | "yes" | "on" | "1") => did_you_mean("True"),
        (Type::Bool, "false" | "no" | "off" | "0") => did_you_mean("False"),
        (Type::Bool, _) => "write `True` or `False`".to_owned(),
        (Type::Int | Type::Float, "inf" | "infinity" | "infinite") => did_you_mean("inf"),
        (Type::Int | Type::Float, _) if word.parse::<f64>().is_ok() && kind == AtomKind::String => {
            "remove the quotes".to_owned()
        }
        (Type::Object(_), _) if kind == AtomKind::String => {
            "an object is named without quotes".to_owned()
        }
        (Type::Text | Type::File, _) => format!("put it in quotes: `\"{text}\"`"),
        (Type::Set(_) | Type::OrderedSet(_), _) => format!("put it in braces: `{{{text}}}`"),
        (Type::Dict(..), _) => {
            "write `{key: value}`, or change one entry with `name[key] = ...`".to_owned()
        }
        _ => return None,
    };
    Some(help)
}
