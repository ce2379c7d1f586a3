//! A reload as data: the text that has changed.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use bartizan_rules::{Pack, PackText};
use serde::{Deserialize, Serialize};

use crate::LoadError;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Amendment {
    /// Every pack, in the new order, each with what has changed in it.
    packs: Vec<(String, Option<Edit>)>,
    removed: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Edit {
    /// The new text of each file; `None` for one that is gone.
    files: BTreeMap<String, Option<Arc<str>>>,
    new_assets: BTreeSet<String>,
}

fn named<'a>(packs: &'a [Pack], name: &str) -> Option<&'a Pack> {
    packs.iter().find(|pack| pack.name() == name)
}

impl Edit {
    fn between(old: &PackText, new: &PackText) -> Option<Self> {
        let paths = old.files.keys().chain(new.files.keys());
        let changed = paths.filter(|&path| old.files.get(path) != new.files.get(path));
        let files: BTreeMap<_, _> =
            changed.map(|path| (path.clone(), new.files.get(path).cloned())).collect();
        (!files.is_empty()).then(|| Self { files, new_assets: &new.assets - &old.assets })
    }

    fn apply(&self, mut text: PackText) -> PackText {
        for (path, new) in &self.files {
            match new {
                Some(new) => text.files.insert(path.clone(), new.clone()),
                None => text.files.remove(path),
            };
        }
        text.assets.extend(self.new_assets.iter().cloned());
        text
    }
}

impl Amendment {
    pub(crate) fn between(old: &[Pack], new: &[Pack]) -> Self {
        let packs = new.iter().map(|pack| {
            let before = named(old, pack.name()).map(Pack::text).unwrap_or_default();
            (pack.name().to_owned(), Edit::between(&before, &pack.text()))
        });
        let removed = old.iter().map(Pack::name).filter(|name| named(new, name).is_none());
        Self { packs: packs.collect(), removed: removed.map(str::to_owned).collect() }
    }

    /// The names of the packs whose text it carries.
    pub(crate) fn edited(&self) -> impl Iterator<Item = &str> {
        self.packs.iter().filter(|(_, edit)| edit.is_some()).map(|(name, _)| name.as_str())
    }

    /// What it makes of `old`. Packs that it knows nothing of, such as a guest's own translation,
    /// stay on top.
    pub(crate) fn apply(&self, old: &[Pack]) -> Result<Vec<Pack>, LoadError> {
        let amended = self.packs.iter().map(|(name, edit)| match (named(old, name), edit) {
            (Some(pack), None) => Ok(pack.clone()),
            (local, edit) => {
                let text = local.map(Pack::text).unwrap_or_default();
                let text = edit.iter().fold(text, |text, edit| edit.apply(text));
                Pack::from_text(name, &text, local).map_err(LoadError::Rules)
            }
        });
        let known = || self.packs.iter().map(|(name, _)| name).chain(&self.removed);
        let others = old.iter().filter(|pack| known().all(|name| name != pack.name()));
        amended.chain(others.cloned().map(Ok)).collect()
    }
}
