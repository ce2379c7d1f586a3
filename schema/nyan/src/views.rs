//! nyan's run-time model: views of one database that are patched apart and read at a time.

use std::collections::BTreeSet;

use crate::{Database, Diagnostic, ObjectId};

/// One view among [`Views`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ViewId(usize);

#[derive(Clone, Debug)]
struct View {
    parent: Option<ViewId>,
    /// The state after each commit, oldest first.
    history: Vec<(u64, Database)>,
    watched: BTreeSet<ObjectId>,
}

/// Histories of patches over one database, such as one for each team and one for each player.
///
/// A host that needs no history can simply clone the [`Database`] and patch the clone.
#[derive(Clone, Debug)]
pub struct Views {
    loaded: Database,
    views: Vec<View>,
}

impl Views {
    /// Starts with no views.
    pub fn new(loaded: Database) -> Self {
        let views = Vec::new();
        Self { loaded, views }
    }

    /// Adds a view. A child starts with its parent's history and gets its later commits too.
    pub fn add(&mut self, parent: Option<ViewId>) -> ViewId {
        let history = parent.map_or_else(Vec::new, |parent| self.views[parent.0].history.clone());
        let watched = BTreeSet::new();
        self.views.push(View { parent, history, watched });
        ViewId(self.views.len() - 1)
    }

    /// The state of a view after every commit stamped `time` or earlier.
    pub fn at(&self, view: ViewId, time: u64) -> &Database {
        let history = &self.views[view.0].history;
        let until = history.partition_point(|&(stamp, _)| stamp <= time);
        history[..until].last().map_or(&self.loaded, |(_, state)| state)
    }

    /// Asks [`Views::commit`] to tell when `object` or one of its ancestors is patched in `view`.
    pub fn watch(&mut self, view: ViewId, object: ObjectId) {
        self.views[view.0].watched.insert(object);
    }

    /// Applies patches in turn to a view and those beneath it, and discards their later states.
    ///
    /// Returns the watched objects that were touched. On an error no view changes.
    pub fn commit(
        &mut self,
        view: ViewId,
        time: u64,
        patches: &[ObjectId],
    ) -> Result<Vec<(ViewId, ObjectId)>, Box<Diagnostic>> {
        let mut reached: Vec<(ViewId, Database)> = Vec::new();
        // A child is always added after its parent.
        for id in (view.0..self.views.len()).map(ViewId) {
            let parent = self.views[id.0].parent;
            if id == view || reached.iter().any(|&(above, _)| Some(above) == parent) {
                let mut state = self.at(id, time).clone();
                for &patch in patches {
                    state.apply(patch)?;
                }
                reached.push((id, state));
            }
        }
        let mut touched = Vec::new();
        for (id, state) in reached {
            let view = &mut self.views[id.0];
            let targets = patches.iter().filter_map(|&patch| state.target(patch));
            let is_touched = |object| targets.clone().any(|target| state.descends(object, target));
            touched.extend(
                view.watched
                    .iter()
                    .filter(|&&object| is_touched(object))
                    .map(|&object| (id, object)),
            );
            view.history.retain(|&(stamp, _)| stamp < time);
            view.history.push((time, state));
        }
        Ok(touched)
    }
}
