//! What is selected, and the control groups.

use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

/// The selection in the order it was made, and ten groups. A thing is in at most one group.
pub(crate) struct Selection<Id> {
    chosen: Vec<Id>,
    among: FxHashSet<Id>,
    groups: [Vec<Id>; 10],
    numbers: FxHashMap<Id, usize>,
}

impl<Id> Default for Selection<Id> {
    fn default() -> Self {
        Self {
            chosen: Vec::new(),
            among: FxHashSet::default(),
            groups: Default::default(),
            numbers: FxHashMap::default(),
        }
    }
}

impl<Id: Copy + Eq + Hash> Selection<Id> {
    pub(crate) fn ids(&self) -> &[Id] {
        &self.chosen
    }

    pub(crate) fn contains(&self, id: Id) -> bool {
        self.among.contains(&id)
    }

    pub(crate) fn set(&mut self, ids: impl IntoIterator<Item = Id>) {
        self.narrow(|_| false);
        self.add(ids);
    }

    pub(crate) fn add(&mut self, ids: impl IntoIterator<Item = Id>) {
        self.chosen.extend(ids.into_iter().filter(|&id| self.among.insert(id)));
    }

    pub(crate) fn toggle(&mut self, id: Id) {
        if self.contains(id) { self.narrow(|other| other != id) } else { self.add([id]) }
    }

    /// Drops from the selection, but not from the groups, whatever fails `keep`.
    pub(crate) fn narrow(&mut self, keep: impl Fn(Id) -> bool) {
        self.chosen.retain(|&id| keep(id) || !self.among.remove(&id));
    }

    /// Makes the selection group `number`, in place of what that held.
    pub(crate) fn make_group(&mut self, number: usize) {
        self.groups.iter_mut().for_each(|group| group.retain(|id| !self.among.contains(id)));
        self.groups[number].clone_from(&self.chosen);
        self.numbers.retain(|_, group| *group != number);
        self.numbers.extend(self.chosen.iter().map(|&id| (id, number)));
    }

    pub(crate) fn group(&self, number: usize) -> &[Id] {
        &self.groups[number]
    }

    pub(crate) fn has_groups(&self) -> bool {
        !self.numbers.is_empty()
    }

    pub(crate) fn group_of(&self, id: Id) -> Option<usize> {
        self.numbers.get(&id).copied()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joining_a_group_leaves_the_old_one() {
        let mut selection = Selection::default();
        selection.set(['a', 'b']);
        selection.make_group(1);
        selection.toggle('b');
        selection.make_group(2);
        assert_eq!((selection.group(1), selection.group(2)), (&['b'][..], &['a'][..]));
        assert_eq!(selection.group_of('a'), Some(2));
    }

    #[test]
    fn adding_keeps_the_order_and_repeats_nothing() {
        let mut selection = Selection::default();
        selection.set(['b']);
        selection.add(['a', 'b', 'a']);
        assert_eq!(selection.ids(), ['b', 'a']);
    }
}
