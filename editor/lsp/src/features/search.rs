//! Finds objects by what a person has typed: part of a name, a title or an alias.

use bartizan_nyan::ObjectId;

use crate::snapshot::Snapshot;

/// How well a text answers a query, best first. Letter case is ignored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    Whole,
    Start,
    Inside,
    /// The query's letters are in it in order, from its first letter on.
    Scattered,
}

pub(super) struct Query(String);

impl Query {
    pub(super) fn new(typed: &str) -> Self {
        Self(typed.trim().to_lowercase())
    }

    pub(super) fn fit(&self, text: &str) -> Option<Fit> {
        let Some(first) = self.0.chars().next() else { return Some(Fit::Start) };
        let text = text.to_lowercase();
        let mut letters = text.chars();
        match text.find(&self.0) {
            Some(0) if text.len() == self.0.len() => Some(Fit::Whole),
            Some(0) => Some(Fit::Start),
            Some(_) => Some(Fit::Inside),
            None => (text.starts_with(first) && self.0.chars().all(|it| letters.any(|l| l == it)))
                .then_some(Fit::Scattered),
        }
    }

    /// Whichever of `name` and an object's title and aliases fits best.
    pub(super) fn find<'a>(
        &self,
        snapshot: &'a Snapshot,
        object: ObjectId,
        name: &'a str,
    ) -> Option<(Fit, &'a str)> {
        if self.0.is_empty() {
            return Some((Fit::Start, name));
        }
        let texts = [name].into_iter().chain(snapshot.title(object));
        let texts = texts.chain(snapshot.objects.aliases(object));
        texts.filter_map(|text| Some((self.fit(text)?, text))).min_by_key(|&(fit, _)| fit)
    }
}
