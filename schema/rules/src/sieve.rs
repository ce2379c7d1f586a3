//! Finds the few rows of a roster that an upgrade concerns, without a look at the rest.

use std::marker::PhantomData;

use crate::{Id, KindId, Roster, SubjectId, TechId};

/// An age brings dozens of upgrades, and each concerns a few kinds in a thousand.
#[derive(Clone)]
pub(crate) struct Sieve {
    /// These two are by each label that a row has, or has had.
    pub(crate) kinds: Lists<SubjectId, KindId>,
    pub(crate) techs: Lists<SubjectId, TechId>,
    /// By entity.
    pub(crate) forms: Lists<KindId, KindId>,
}

impl Sieve {
    pub(crate) fn of(roster: &Roster) -> Self {
        let mut sieve = Self { kinds: Lists::new(), techs: Lists::new(), forms: Lists::new() };
        for kind in roster.kinds() {
            sieve.kinds.add(&kind.labels, kind.id);
            sieve.forms.add(&[kind.forms.entity], kind.id);
        }
        roster.techs.iter().for_each(|(id, row)| sieve.techs.add(&row.labels, id));
        sieve
    }
}

/// A list of ids for each key. They are linked, so that thousands take two allocations.
#[derive(Clone)]
pub(crate) struct Lists<K, I> {
    /// By key: its last link.
    lasts: Vec<Option<u32>>,
    /// Each with the link before it.
    links: Vec<(I, Option<u32>)>,
    key: PhantomData<K>,
}

impl<K: Id, I: Id> Lists<K, I> {
    fn new() -> Self {
        Self { lasts: Vec::new(), links: Vec::new(), key: PhantomData }
    }

    pub(crate) fn add(&mut self, keys: &[K], id: I) {
        for key in keys.iter().map(|key| key.index()) {
            self.lasts.resize(self.lasts.len().max(key + 1), None);
            let before = self.lasts[key].replace(self.links.len() as u32);
            self.links.push((id, before));
        }
    }

    /// The ids under any of `keys`, in order, each once.
    pub(crate) fn under(&self, keys: &[K]) -> Vec<I> {
        let link = |place: Option<u32>| self.links.get(place? as usize);
        let lasts = keys.iter().filter_map(|key| self.lasts.get(key.index()));
        let links = lasts.flat_map(|&last| std::iter::successors(link(last), |it| link(it.1)));
        let mut ids: Vec<_> = links.map(|(id, _)| *id).collect();
        ids.sort_unstable();
        ids.dedup();
        ids
    }
}
