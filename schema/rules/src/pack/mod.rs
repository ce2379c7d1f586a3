//! Packs: a manifest, rule files, tests and assets, in a folder or a zip.

mod asset;
mod copy;
mod files;
mod library;
mod manifest;
mod reader;
mod text;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bartizan_nyan::{Diagnostic, Place};
use bartizan_platform::fs;

pub use asset::Asset;
pub(crate) use asset::resolve;
pub use copy::PackText;
pub use files::is_litter;
use files::{Contents, Listing, Role, Stamp};
pub use library::Library;
use manifest::Manifest;
pub use manifest::is_valid_pack_name;
pub use reader::PackReader;
pub(crate) use text::ENCODING;
pub use text::TextFile;

/// The file that makes a folder a pack.
pub const MANIFEST: &str = "pack.toml";

/// A game or a mod, read into memory.
#[derive(Clone, Debug, PartialEq)]
pub struct Pack {
    pub(crate) manifest: Manifest,
    /// What is wrong with its files, short of making it unusable.
    pub(crate) problems: Vec<Diagnostic>,
    manifest_text: Arc<str>,
    path: Option<PathBuf>,
    /// By path inside the pack.
    rules: BTreeMap<String, TextFile>,
    tests: Vec<TextFile>,
    /// The path inside the pack of each of those.
    test_paths: Vec<String>,
    /// One with no stamp is known only by name, and cannot be read.
    assets: BTreeMap<String, Option<Stamp>>,
}

impl Pack {
    /// Reads the folder or zip at `path`.
    pub fn open(path: &Path) -> Result<Self, Vec<Diagnostic>> {
        let listing = if files::role(&path.to_string_lossy()) == Role::Rules && fs::is_file(path) {
            let place = Place::whole_file(&path.display().to_string());
            let error = Diagnostic::error("no-pack", place, "this is one rule file, not a pack");
            return Err(vec![error.with_help(format!("name the folder that has the {MANIFEST}"))]);
        } else if !fs::is_dir(path) {
            Listing::of_zip(path)
        } else if fs::exists(path.join(MANIFEST)) {
            Listing::of_folder(path)
        } else {
            Ok(Listing::default())
        };
        let pack = Self::from_listing(path, listing.map_err(|error| vec![*error])?)?;
        Ok(Self { path: Some(path.to_owned()), ..pack })
    }

    /// Makes a pack of files held in memory, each with its path inside the pack. Messages show
    /// them as lying under `root`.
    pub fn from_files<'a>(
        root: &str,
        files: impl IntoIterator<Item = (&'a str, &'a [u8])>,
    ) -> Result<Self, Vec<Diagnostic>> {
        let mut listing = Listing::default();
        listing.files.extend(files.into_iter().map(|(path, bytes)| match files::role(path) {
            Role::Asset => (path.to_owned(), Contents::Listed(Stamp::default())),
            _ => (path.to_owned(), Contents::Read(bytes.to_vec())),
        }));
        Self::from_listing(Path::new(root), listing)
    }

    fn from_listing(root: &Path, listing: Listing) -> Result<Self, Vec<Diagnostic>> {
        let Listing { files, mut problems, .. } = listing;
        let (mut manifest, mut rules, mut tests, mut assets) =
            (None, BTreeMap::new(), Vec::new(), BTreeMap::new());
        let mut test_paths = Vec::new();
        for (path, contents) in files {
            let (role, bytes) = match contents {
                Contents::Read(bytes) => (files::role(&path), bytes),
                Contents::Listed(stamp) => {
                    assets.insert(path, Some(stamp));
                    continue;
                }
            };
            let (file, problem) = TextFile::decode(&files::shown_in(root, &path), &bytes);
            problems.extend(problem);
            match role {
                Role::Manifest => manifest = Some(file),
                Role::Rules if path.matches('.').count() > 1 => {
                    let message =
                        "a rule file's path is its namespace, and may have no dot but the last";
                    let error =
                        Diagnostic::error("file-name", Place::whole_file(&file.shown), message);
                    problems.push(error.with_help("write `_` for the others"));
                }
                Role::Rules => drop(rules.insert(path, file)),
                _ => {
                    tests.push(file);
                    test_paths.push(path);
                }
            }
        }
        let Some(manifest) = manifest else {
            let place = Place::whole_file(&root.display().to_string());
            let error = Diagnostic::error(
                "no-pack",
                place,
                format!("this is not a pack: it has no {MANIFEST}"),
            );
            problems.push(error.with_help("`bartizan new` starts one"));
            return Err(problems);
        };
        let manifest_text = manifest.text.clone();
        match Manifest::parse(&manifest) {
            Ok(manifest) => Ok(Self {
                manifest,
                manifest_text,
                problems,
                path: None,
                rules,
                tests,
                test_paths,
                assets,
            }),
            Err(errors) => Err([problems, errors].concat()),
        }
    }

    /// Its name, which is also its namespace.
    pub fn name(&self) -> &str {
        &self.manifest.name
    }

    /// Its version.
    pub fn version(&self) -> String {
        self.manifest.version.to_string()
    }

    /// What its manifest says of it.
    pub fn description(&self) -> &str {
        &self.manifest.description
    }

    /// Whether it was converted from another game's data, and so is not to be passed on.
    pub fn is_converted(&self) -> bool {
        self.manifest.converted
    }

    /// The names of the packs that it needs.
    pub fn dependencies(&self) -> impl Iterator<Item = &str> {
        self.manifest.dependencies.iter().map(|needed| needed.name.as_str())
    }

    /// The folder or zip that it was read from.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// Its rule files in load order, each with its path inside the pack.
    pub fn rule_files(&self) -> impl Iterator<Item = (&str, &TextFile)> {
        self.rules.iter().map(|(path, file)| (path.as_str(), file))
    }

    /// Gives the rule file at `path` inside the pack some text that is not on disk. Any other
    /// file is left alone.
    pub fn draft(&mut self, path: &str, text: &str) {
        if files::role(path) == Role::Rules && path.matches('.').count() == 1 {
            let root = self.path.clone().unwrap_or_else(|| self.name().into());
            let (file, _) = TextFile::decode(&files::shown_in(&root, path), text.as_bytes());
            self.problems.retain(|problem| problem.place.file != file.shown);
            self.rules.insert(path.to_owned(), file);
        }
    }

    /// Its rule tests.
    pub fn tests(&self) -> &[TextFile] {
        &self.tests
    }

    /// The paths of its other files.
    pub(crate) fn assets(&self) -> impl Iterator<Item = &str> + Clone {
        self.assets.keys().map(String::as_str)
    }

    /// Which version of one of those it has, if any.
    pub(crate) fn stamp(&self, path: &str) -> Option<Stamp> {
        *self.assets.get(path)?
    }

    /// Itself, then those of `packs` that it depends on, from nearest to farthest.
    pub fn with_dependencies<'a>(&'a self, packs: &'a [Pack]) -> Vec<&'a Pack> {
        let (mut reached, mut seen) = (vec![self], BTreeSet::from([self.name()]));
        let mut next = 0;
        while let Some(&from) = reached.get(next) {
            next += 1;
            for needed in from.manifest.dependencies.iter().filter(|it| seen.insert(&it.name)) {
                reached.extend(packs.iter().find(|pack| pack.name() == needed.name));
            }
        }
        reached
    }

    /// The namespace of the rule file at `path`.
    pub(crate) fn namespace(&self, path: &str) -> String {
        let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
        format!("{}.{}", self.name(), stem.replace('/', "."))
    }
}
