//! Packs made from a translation: its interface, and its difference from another.

mod difference;
mod interface;
mod upgrades;

use bartizan_rules::api::Outline;

pub(crate) use self::difference::{BASE, difference};
pub(crate) use self::interface::interface;
use crate::document::{Document, Object, referred};

/// Follows an object's parents through a document to the API.
struct Ancestry<'a> {
    document: &'a Document,
    api: &'a Outline,
}

/// The object at `path` in `document`.
pub(crate) fn find<'a>(document: &'a Document, path: &str) -> Option<&'a Object> {
    let start = path.find(|c: char| c.is_ascii_uppercase())?;
    let mut names = path[start..].split('.');
    let first = names.next()?;
    let top = document
        .get(path[..start].trim_end_matches('.'))?
        .iter()
        .find(|object| object.name == first);
    names.try_fold(top?, |object, name| object.nested.iter().find(|inner| inner.name == name))
}

impl<'a> Ancestry<'a> {
    fn parent(&self, object: &Object) -> Option<&'a Object> {
        match referred(&object.parent) {
            Some(path) => find(self.document, path),
            None => find(self.document, &format!("prelude.{}", object.parent)),
        }
    }

    /// The API object that `object` descends from.
    fn root(&self, object: &'a Object) -> &'a str {
        self.parent(object).map_or(&object.parent, |parent| self.root(parent))
    }

    /// What `object` would have for `member` with no line of its own.
    fn inherited(&self, object: &'a Object, member: &str) -> Option<&'a str> {
        match self.parent(object) {
            Some(parent) => parent.value(member).or_else(|| self.inherited(parent, member)),
            None => self.api.default_of(&object.parent, member),
        }
    }
}
