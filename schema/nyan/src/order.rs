//! The order of an object's ancestors: its C3 linearisation.

use rustc_hash::FxHashMap;

use crate::limits::MAX_ANCESTORS;
use crate::{Database, ObjectId};

/// Why an object has no order.
pub(crate) enum Disorder {
    /// The parents disagree on where this ancestor goes.
    Conflict(ObjectId),
    TooManyAncestors,
}

impl Database {
    /// The order of `object`, from its parents' orders as they stand.
    pub(crate) fn linearise(&self, object: ObjectId) -> Result<Vec<ObjectId>, Disorder> {
        let order = match self.effective_parents(object) {
            [] => vec![object],
            [parent] => [&[object], self.order(*parent)].concat(),
            parents if parents.len() > MAX_ANCESTORS => return Err(Disorder::TooManyAncestors),
            parents => {
                let orders = parents.iter().map(|&parent| self.order(parent));
                merge(object, orders.chain([parents]).collect())?
            }
        };
        if order.len() > MAX_ANCESTORS + 1 {
            return Err(Disorder::TooManyAncestors);
        }
        Ok(order)
    }

    /// The parents as written, or the root for an object that has none.
    pub(crate) fn effective_parents(&self, object: ObjectId) -> &[ObjectId] {
        match self.parents(object) {
            [] if !self.object(object).above_root => self.root.as_slice(),
            parents => parents,
        }
    }

    pub(crate) fn explain_disorder(&self, object: ObjectId, disorder: &Disorder) -> String {
        let name = self.name(object);
        match disorder {
            Disorder::Conflict(ancestor) => format!(
                "the parents of `{name}` disagree on where `{}` comes in its order",
                self.name(*ancestor)
            ),
            Disorder::TooManyAncestors => {
                format!("`{name}` has more than {MAX_ANCESTORS} ancestors")
            }
        }
    }
}

/// Takes, again and again, the first head that waits in no list's tail.
fn merge(object: ObjectId, mut lists: Vec<&[ObjectId]>) -> Result<Vec<ObjectId>, Disorder> {
    let mut waiting: FxHashMap<ObjectId, usize> = FxHashMap::default();
    for &ancestor in lists.iter().flat_map(|list| &list[1..]) {
        *waiting.entry(ancestor).or_default() += 1;
    }
    let mut order = vec![object];
    while let Some(first) = lists.first() {
        if order.len() > MAX_ANCESTORS {
            return Err(Disorder::TooManyAncestors);
        }
        let mut heads = lists.iter().map(|list| list[0]);
        let next = heads
            .find(|head| waiting.get(head).is_none_or(|&count| count == 0))
            .ok_or(Disorder::Conflict(first[0]))?;
        order.push(next);
        for list in lists.iter_mut().filter(|list| list[0] == next) {
            *list = &list[1..];
            if let Some(count) = list.first().and_then(|head| waiting.get_mut(head)) {
                *count -= 1;
            }
        }
        lists.retain(|list| !list.is_empty());
    }
    Ok(order)
}
