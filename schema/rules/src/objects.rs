//! The objects of a stack of packs, for tools that work on its text.

use std::ops::RangeInclusive;
use std::sync::Arc;

use bartizan_nyan::{Database, MemberId, ObjectId, Span};

use crate::load::{API_FOLDER, Loaded};
use crate::{Pack, api};

/// What a stack of packs defines, whether or not it is sound. It is cheap to clone.
#[derive(Clone)]
pub struct Objects(pub(crate) Arc<Loaded>);

impl Objects {
    /// The API's objects and the packs', with every top-level patch applied.
    pub fn database(&self) -> &Database {
        &self.0.schema.db
    }

    /// The same objects as they are written.
    pub fn written(&self) -> &Database {
        &self.0.written
    }

    /// The packs, in load order.
    pub fn packs(&self) -> &[Pack] {
        &self.0.packs
    }

    /// The pack that holds `span`, and the file's path in it; `None` for the API.
    pub fn file_of(&self, span: Span) -> Option<(&Pack, &str)> {
        self.0.file_of(span).map(|(pack, path)| (&self.0.packs[pack], path))
    }

    /// The text of the rule file that messages show as `file`, the API's included.
    pub fn text_of(&self, file: &str) -> Option<&str> {
        let api = api::SOURCES.iter().find(|(name, _)| file.strip_prefix(API_FOLDER) == Some(name));
        let mut own = self.packs().iter().flat_map(Pack::rule_files).map(|(_, file)| file);
        api.map(|(_, text)| *text).or_else(|| Some(&own.find(|it| &*it.shown == file)?.text))
    }

    /// The pictures, sounds and fonts that the rules name, there or not, each with its pack.
    pub fn named_files(&self) -> impl Iterator<Item = (&Pack, String)> {
        self.0.named_files().into_iter().map(|(pack, path)| (&self.0.packs[pack], path))
    }

    /// The nearest API object that `object` descends from.
    pub fn sort(&self, object: ObjectId) -> Option<ObjectId> {
        self.0.schema.sort(object)
    }

    /// The API object called `name`.
    pub fn api(&self, name: &str) -> Option<ObjectId> {
        self.0.schema.api(name)
    }

    /// Whether `object` descends from the API object called `name`, and is no patch.
    pub fn is(&self, object: ObjectId, name: &str) -> bool {
        self.0.schema.is(object, name)
    }

    /// Everything that `object` has: nested or listed, less what it does without.
    pub fn held(&self, object: ObjectId) -> Vec<ObjectId> {
        self.0.schema.held(object)
    }

    /// The other names that `object` gives itself.
    pub fn aliases(&self, object: ObjectId) -> impl Iterator<Item = &str> {
        self.0.schema.aliases(object)
    }

    /// The numbers that a member of the API may hold.
    pub fn range(&self, member: MemberId) -> Option<RangeInclusive<f64>> {
        self.0.schema.bounds(member).map(|bounds| bounds.least..=bounds.most)
    }
}
