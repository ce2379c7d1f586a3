//! Finds the packs that a save, a replay or a host names.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bartizan_platform::fs;
use bartizan_rules::{Digest, Library, Pack, PackText, Rules, is_valid_pack_name};

use crate::codec::{Sort, frame};
use crate::label::{PackId, read_file};
use crate::{LoadError, WriteError, write_whole};

/// Where packs are looked for by name, and where the rules of past matches are kept.
#[derive(Clone, Debug, Default)]
pub struct Archive {
    pub(crate) library: Library,
    pub(crate) given: Vec<Pack>,
    pub(crate) home: Option<PathBuf>,
}

/// The rules of some packs, or their errors.
pub(crate) fn check(packs: Vec<Pack>) -> Result<Arc<Rules>, LoadError> {
    let checked = bartizan_rules::Checker::default().check_errors_first(packs, |_| false);
    checked.rules.clone().ok_or_else(|| LoadError::Rules(checked.errors().cloned().collect()))
}

impl Archive {
    /// The packs `given` outweigh those of the `library`. `home` is the user's data folder.
    pub fn new(library: Library, given: Vec<Pack>, home: Option<PathBuf>) -> Self {
        Self { library, given, home }
    }

    /// The pack of this name, as it is now.
    pub(crate) fn find(&self, name: &str) -> Option<Pack> {
        let given = self.given.iter().find(|pack| pack.name() == name).cloned();
        // Anything but a name would be taken for a path.
        let named = || is_valid_pack_name(name).then(|| self.library.open(Path::new(name)).ok())?;
        given.or_else(named).filter(|pack| pack.name() == name)
    }

    fn place_of(&self, text: Digest) -> Option<PathBuf> {
        Some(self.home.as_ref()?.join("rules").join(text.to_string()))
    }

    /// Keeps the text of each pack under its digest, so that a save or a replay of a match by these
    /// rules opens whatever becomes of the packs.
    pub fn keep(&self, rules: &Rules) -> Result<(), WriteError> {
        for text in rules.packs().iter().map(Pack::text) {
            if let Some(path) = self.place_of(text.digest()).filter(|path| !fs::exists(path)) {
                write_whole(&path, &[Sort::Rules.head(), frame(&text)].concat())?;
            }
        }
        Ok(())
    }

    pub(crate) fn kept(&self, id: &PackId) -> Option<PackText> {
        let bytes = read_file(&self.place_of(id.text)?, Sort::Rules).ok()?;
        Sort::Rules.open(&bytes).ok()?.read().ok()
    }

    /// The packs as they were, from the texts `carried` in a file or kept here. Where neither has
    /// one, it is the pack as it is now.
    pub(crate) fn recall(
        &self,
        ids: &[PackId],
        carried: &[PackText],
    ) -> Result<Vec<Pack>, LoadError> {
        let carried: Vec<_> = carried.iter().map(|text| (text.digest(), text)).collect();
        let packs = ids.iter().map(|id| {
            let local = self.find(&id.name);
            let is_same = local.as_ref().is_some_and(|pack| pack.text().digest() == id.text);
            let text = || carried.iter().find(|it| it.0 == id.text).map(|it| it.1.clone());
            match (!is_same).then(|| text().or_else(|| self.kept(id))).flatten() {
                Some(text) => {
                    Pack::from_text(&id.name, &text, local.as_ref()).map_err(LoadError::Rules)
                }
                None => local.ok_or_else(|| id.missing()),
            }
        });
        packs.collect()
    }

    /// Writes the report of a desync into the data folder, if it can, and says where.
    pub fn file_report(&self, report: &str) -> Option<PathBuf> {
        let path = self.vacant("reports", "desync", "txt")?;
        write_whole(&path, format!("{report}\n").as_bytes()).ok().map(|()| path)
    }

    /// A path in a `folder` of the data folder that no file has yet: `stem-1.ending`, and so on.
    pub fn vacant(&self, folder: &str, stem: &str, ending: &str) -> Option<PathBuf> {
        let folder = self.home.as_ref()?.join(folder);
        let names = fs::read_dir(&folder).into_iter().flatten().flatten();
        let numbers = names.filter_map(|entry| {
            entry
                .path()
                .file_stem()?
                .to_str()?
                .strip_prefix(stem)?
                .strip_prefix('-')?
                .parse::<u32>()
                .ok()
        });
        let number = numbers.max().map_or(1, |last| u64::from(last) + 1);
        Some(folder.join(format!("{stem}-{number}.{ending}")))
    }
}
