//! Declares members and resolves their types.

use std::sync::Arc;

use super::{Linker, Loss};
use crate::diagnostic::did_you_mean;
use crate::names::tidy;
use crate::source::Extent;
use crate::syntax::tree::TypeName;
use crate::{Diagnostic, Member, MemberId, ObjectId, ObjectType, Type, closest};

const SCALARS: [(&str, Type); 5] = [
    ("int", Type::Int),
    ("float", Type::Float),
    ("bool", Type::Bool),
    ("text", Type::Text),
    ("file", Type::File),
];

const WRAPPERS: [&str; 6] = ["set", "orderedset", "dict", "optional", "abstract", "children"];

/// The first declaration of each name in each object, whether or not it is sound.
type Declarations<'a> = rustc_hash::FxHashMap<(ObjectId, &'a str), Extent>;

impl<'a> Linker<'a> {
    pub(super) fn declare_members(&mut self) {
        let mut written = Declarations::default();
        let mut pending = Vec::new();
        for (object, definition) in self.database.objects().zip(&self.definitions) {
            for &(statement, entry) in &definition.entries {
                if let Some(ty) = &entry.ty {
                    written.entry((object, definition.file.text(entry.name))).or_insert(entry.name);
                    pending.push((object, entry.name, &**ty, statement.broken));
                } else if statement.broken && entry.operator.is_none() {
                    self.lost_members
                        .insert((object, definition.file.text(entry.name)), Loss::Unreadable);
                }
            }
        }
        for (object, name, ty, broken) in pending {
            let text = self.text(object, name);
            // In a broken statement such as `a : set[int]`, only part of the type may be known.
            let cut_off = broken
                && !self.definitions[object.index()].file.source.text[ty.extent.end()..]
                    .trim_ascii_start()
                    .starts_with('=');
            let sound = !cut_off && self.may_declare(object, name, &written);
            let Some(ty) = sound.then(|| self.resolve_type(object, ty)).flatten() else {
                self.lost_members.insert((object, text), Loss::Refused);
                self.database.object_mut(object).lost_entry = true;
                continue;
            };
            let (span, name): (_, Arc<str>) = (self.span(object, name), text.into());
            let id = MemberId(self.database.members.len() as u32);
            self.database.object_mut(object).declared.insert(name.clone(), id);
            Arc::make_mut(&mut self.database.members).push(Member {
                name,
                ty,
                declarer: object,
                span,
            });
        }
    }

    fn may_declare(&self, object: ObjectId, at: Extent, written: &Declarations<'a>) -> bool {
        let (database, name) = (&self.database, self.text(object, at));
        let earlier = database.visible(object).find_map(|id| {
            let first = *written.get(&(id, name))?;
            (id != object || first != at).then_some((id, first))
        });
        let is_patch = database.target(object).is_some();
        if earlier.is_none() && !is_patch && !name.contains('.') {
            return true;
        }
        self.report.add(|| match earlier {
            Some((declarer, first)) if declarer == object => {
                self.duplicate_entry(object, at, first)
            }
            Some((declarer, first)) => {
                let message =
                    format!("`{name}` is already declared by `{}`", database.name(declarer));
                self.error("redeclared-member", object, at, message)
                    .with_note(database.place(self.span(declarer, first)), "declared here")
                    .with_help(format!("to change its value, leave out the type: `{name} = ...`"))
            }
            None if is_patch => self
                .error("patch-declares", object, at, "a patch cannot declare a member")
                .with_help(
                    "declare it in a new object, and add that as a parent: `Name<Target>[+New]():`",
                ),
            None => self.error("syntax", object, at, "a declared name has no dots").with_help(
                "leave out the qualifier to declare a member, or the type to change one",
            ),
        });
        false
    }

    pub(super) fn duplicate_entry(
        &self,
        object: ObjectId,
        at: Extent,
        first: Extent,
    ) -> Diagnostic {
        let message = format!(
            "`{}` has two entries for `{}`",
            self.database.name(object),
            self.text(object, at)
        );
        self.error("duplicate-member", object, at, message)
            .with_note(self.database.place(self.span(object, first)), "the first is here")
            .with_help("merge them into one")
    }

    fn resolve_type(&self, object: ObjectId, ty: &TypeName) -> Option<Type> {
        let name = self.text(object, ty.name);
        Some(match (name, &ty.arguments[..]) {
            (_, []) => self.named_type(object, ty.name)?,
            ("set", [element]) => Type::Set(self.item_type(object, element, false)?),
            ("orderedset", [element]) => Type::OrderedSet(self.item_type(object, element, false)?),
            ("dict", [key, value]) => {
                let (key, value) =
                    (self.item_type(object, key, false), self.item_type(object, value, true));
                Type::Dict(key?, value?)
            }
            ("optional", [inner]) => {
                Type::Optional(Box::new(self.resolve_type(object, inner)?.required().clone()))
            }
            ("abstract" | "children", [inner]) => {
                let mut inner = self.resolve_type(object, inner)?;
                let wrapped = match &mut inner {
                    Type::Optional(wrapped) => wrapped,
                    wrapped => wrapped,
                };
                if let Type::Object(named) = wrapped {
                    named.allows_abstract |= name == "abstract";
                    named.children_only |= name == "children";
                }
                inner
            }
            _ => {
                self.report.add(|| self.unknown_type(object, ty.name));
                return None;
            }
        })
    }

    fn named_type(&self, user: ObjectId, at: Extent) -> Option<Type> {
        let name = self.text(user, at);
        if let Some((_, scalar)) = SCALARS.iter().find(|(known, _)| *known == name) {
            return Some(scalar.clone());
        }
        let (source, scope) =
            (self.definitions[user.index()].source, self.database.object(user).scope);
        if self.database.resolve(source, scope, name).is_none() && likely_type(name).is_some() {
            self.report.add(|| self.unknown_type(user, at));
            return None;
        }
        Some(Type::Object(ObjectType {
            object: self.resolve(user, scope, at)?,
            name: tidy(name).into(),
            children_only: false,
            allows_abstract: false,
        }))
    }

    /// The type of a container's elements, keys or values.
    fn item_type(
        &self,
        object: ObjectId,
        name: &TypeName,
        may_be_optional: bool,
    ) -> Option<Box<Type>> {
        let ty = self.resolve_type(object, name)?;
        let (message, help) = if ty.is_container() {
            (
                "containers cannot hold containers",
                "hold objects instead, each with the inner container as a member",
            )
        } else if ty.is_optional() && !may_be_optional {
            (
                "set elements and dict keys cannot be optional",
                "remove `optional`, or put it around the container",
            )
        } else {
            return Some(Box::new(ty));
        };
        self.report.add(|| self.error("bad-type", object, name.extent, message).with_help(help));
        None
    }

    fn unknown_type(&self, object: ObjectId, at: Extent) -> Diagnostic {
        let name = self.text(object, at);
        let message = match name {
            "dict" => "`dict` takes two arguments: `dict(K, V)`".to_owned(),
            _ if WRAPPERS.contains(&name) => format!("`{name}` takes one argument: `{name}(T)`"),
            _ if SCALARS.iter().any(|(known, _)| *known == name) => {
                format!("`{name}` takes no arguments")
            }
            _ => format!("there is no type `{name}`"),
        };
        let help = likely_type(name).filter(|&likely| likely != name);
        self.error("bad-type", object, at, message).with_any_help(help.map(did_you_mean))
    }
}

/// The built-in type that a word is another language's name for, or a misspelling of.
fn likely_type(word: &str) -> Option<&'static str> {
    let built_in = SCALARS.map(|(name, _)| name).into_iter().chain(WRAPPERS);
    match &*word.to_ascii_lowercase() {
        "str" | "string" => Some("text"),
        "integer" | "long" => Some("int"),
        "double" | "number" | "real" => Some("float"),
        "boolean" => Some("bool"),
        "list" | "array" => Some("orderedset"),
        "map" => Some("dict"),
        // A capital more likely starts an object's name: `Tent` is not a misspelt `text`.
        lower if lower != word => built_in.into_iter().find(|&name| name == lower),
        _ => closest(word, built_in),
    }
}
