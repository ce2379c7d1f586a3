//! Finds packs by path or name, finds what they depend on, and puts them in load order.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use bartizan_nyan::{Diagnostic, Place, closest};
use bartizan_platform::fs;

use super::manifest::{Manifest, Requirement};
use super::{MANIFEST, Pack, TextFile, is_litter};

/// The most packs in one stack.
const MAX_PACKS: usize = 1000;

/// The packs that can be asked for by name.
#[derive(Clone, Debug, Default)]
pub struct Library {
    installed: Option<PathBuf>,
    built_in: Vec<Pack>,
}

/// A pack that might be the one wanted.
struct Candidate<'a> {
    manifest: Manifest,
    source: Result<PathBuf, &'a Pack>,
}

impl Candidate<'_> {
    fn open(&self) -> Result<Pack, Vec<Diagnostic>> {
        self.source.as_ref().map_or_else(|&pack| Ok(pack.clone()), |path| Pack::open(path))
    }
}

impl Library {
    /// The packs in the folder `installed`, which win over the `built_in` ones.
    pub fn new(installed: Option<PathBuf>, built_in: Vec<Pack>) -> Self {
        Self { installed, built_in }
    }

    /// The pack at the path `wanted`, or else the one with that name.
    pub fn open(&self, wanted: &Path) -> Result<Pack, Vec<Diagnostic>> {
        let name = wanted.to_string_lossy();
        if wanted.file_name().is_some_and(|file| file == MANIFEST) && fs::is_file(wanted) {
            let folder = wanted.parent().filter(|folder| !folder.as_os_str().is_empty());
            return Pack::open(folder.unwrap_or(Path::new(".")));
        }
        if fs::is_file(wanted) || fs::exists(wanted.join(MANIFEST)) {
            return Pack::open(wanted);
        }
        let known = self.candidates(&name, &[]);
        match known.iter().find(|candidate| candidate.manifest.name == name) {
            Some(candidate) => candidate.open(),
            None if fs::exists(wanted) => Pack::open(wanted),
            None => {
                let message = "no folder, zip, installed pack or built-in pack has this name";
                let mut error = Diagnostic::error("no-pack", Place::whole_file(&name), message);
                error.help = suggest(&name, &known);
                Err(vec![error])
            }
        }
    }

    /// What [`open`](Self::open) takes for each installed pack, sound or not, and then for each
    /// built-in one. Of several with one name, the one that the name finds comes first.
    pub fn list(&self) -> Vec<PathBuf> {
        let folders = self.installed.iter();
        let sound = folders.clone().flat_map(|folder| packs_in(folder, ""));
        let mut sound: Vec<_> =
            sound.filter_map(|it| Some((it.source.ok()?, it.manifest.name))).collect();
        sound.sort_by_key(|(path, name)| !path.ends_with(name));
        let mut paths: Vec<_> = sound.into_iter().map(|(path, _)| path).collect();
        let all = folders.flat_map(|folder| fs::read_dir(folder).into_iter().flatten().flatten());
        let all = all.filter(|entry| !is_litter(&entry.file_name().to_string_lossy()));
        let mut broken: Vec<_> = all.map(|entry| entry.path()).collect();
        broken.retain(|path| fs::exists(path.join(MANIFEST)) && !paths.contains(path));
        broken.sort();
        paths.extend(broken.into_iter().chain(self.built_in.iter().map(|it| it.name().into())));
        paths
    }

    /// The packs `wanted` and all that they depend on. Each comes after its dependencies, and
    /// otherwise they keep the order given.
    pub fn stack(&self, wanted: &[PathBuf]) -> Result<Vec<Pack>, Vec<Diagnostic>> {
        let (mut packs, mut errors) = (Vec::<Pack>::new(), Vec::new());
        for result in wanted.iter().map(|wanted| self.open(wanted)) {
            match result {
                Ok(pack) => match packs.iter().find(|other| other.name() == pack.name()) {
                    Some(other) => errors.extend(twice(other, &pack)),
                    None => packs.push(pack),
                },
                Err(problems) => errors.extend(problems),
            }
        }
        // A pack that failed to open may be the very one that another needs.
        if errors.is_empty() {
            self.add_dependencies(&mut packs, &mut errors);
            errors.extend(packs.iter().flat_map(|pack| conflicts(pack, &packs)));
        }
        let mut order = Order { packs: &packs, path: Vec::new(), done: Vec::new(), errors };
        (0..packs.len()).for_each(|index| order.visit(index));
        let Order { done, errors, .. } = order;
        if !errors.is_empty() {
            return Err(errors);
        }
        let mut packs: Vec<_> = packs.into_iter().map(Some).collect();
        Ok(done.into_iter().filter_map(|index| packs[index].take()).collect())
    }

    fn add_dependencies(&self, packs: &mut Vec<Pack>, errors: &mut Vec<Diagnostic>) {
        let mut next = 0;
        while let Some(pack) = packs.get(next) {
            next += 1;
            if packs.len() > MAX_PACKS {
                let message = format!("at most {MAX_PACKS} packs can be stacked");
                return errors.push(Diagnostic::error(
                    "limit",
                    pack.manifest.name_place.clone(),
                    message,
                ));
            }
            for needed in pack.manifest.dependencies.clone() {
                match packs.iter().find(|pack| pack.name() == needed.name) {
                    Some(pack) if needed.versions.matches(&pack.manifest.version) => {}
                    Some(pack) => errors.push(mismatch(&needed, &pack.manifest)),
                    None => match self.dependency(&needed, packs) {
                        Ok(pack) => packs.push(pack),
                        Err(problems) => errors.extend(problems),
                    },
                }
            }
        }
    }

    fn dependency(&self, needed: &Requirement, packs: &[Pack]) -> Result<Pack, Vec<Diagnostic>> {
        let mut beside: Vec<PathBuf> = Vec::new();
        for folder in packs.iter().filter_map(Pack::path).map(containing_folder) {
            if !beside.contains(&folder) {
                beside.push(folder);
            }
        }
        let known = self.candidates(&needed.name, &beside);
        let mut named = known.iter().filter(|candidate| candidate.manifest.name == needed.name);
        if let Some(fitting) = named.clone().find(|c| needed.versions.matches(&c.manifest.version))
        {
            return fitting.open();
        }
        if let Some(other) = named.next() {
            return Err(vec![mismatch(needed, &other.manifest)]);
        }
        // It may be there, with a manifest too broken to say so.
        let mut likely =
            beside.iter().chain(&self.installed).map(|folder| folder.join(&needed.name));
        if let Some(Err(errors)) =
            likely.find(|path| fs::exists(path.join(MANIFEST))).map(|p| Pack::open(&p))
        {
            return Err(errors);
        }
        let message = format!("the pack `{}` is needed, and was not found", needed.name);
        let help = suggest(&needed.name, &known).unwrap_or_else(|| {
            let installed = self.installed.iter().map(|path| format!(" or in {}", path.display()));
            format!(
                "give its path as well, or put it beside this pack{}",
                installed.collect::<String>()
            )
        });
        Err(vec![
            Diagnostic::error("missing-dependency", needed.place.clone(), message).with_help(help),
        ])
    }

    /// The packs in `beside`, the installed ones and the built-in ones, best first.
    fn candidates(&self, name: &str, beside: &[PathBuf]) -> Vec<Candidate<'_>> {
        let on_disk =
            beside.iter().chain(&self.installed).flat_map(|folder| packs_in(folder, name));
        let built_in = self
            .built_in
            .iter()
            .map(|pack| Candidate { manifest: pack.manifest.clone(), source: Err(pack) });
        on_disk.chain(built_in).collect()
    }
}

fn containing_folder(path: &Path) -> PathBuf {
    match (path.file_name(), path.parent()) {
        (Some(_), Some(parent)) if parent.as_os_str().is_empty() => ".".into(),
        (Some(_), Some(parent)) => parent.to_owned(),
        _ => path.join(".."),
    }
}

/// The packs in `folder`: one called `name` on disk first, then the newest. Only zips with
/// `name` in their own are opened, since a folder of downloads can hold many.
fn packs_in(folder: &Path, name: &str) -> Vec<Candidate<'static>> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut found: Vec<_> = entries
        .filter_map(|entry| {
            let (path, file) = (entry.path(), entry.file_name().to_string_lossy().to_lowercase());
            let manifest = if is_litter(&file) {
                return None;
            } else if file.ends_with(".zip") && file.contains(&name.to_lowercase()) {
                Pack::open(&path).ok()?.manifest
            } else {
                let manifest =
                    Some(path.join(MANIFEST)).filter(|manifest| fs::is_file(manifest))?;
                Manifest::parse(&TextFile::read(&manifest).ok()?).ok()?
            };
            Some(((entry.file_name() != name, Reverse(manifest.version.clone()), path), manifest))
        })
        .collect();
    found.sort_by(|a, b| a.0.cmp(&b.0));
    found
        .into_iter()
        .map(|((.., path), manifest)| Candidate { manifest, source: Ok(path) })
        .collect()
}

fn suggest(name: &str, known: &[Candidate<'_>]) -> Option<String> {
    let near = closest(name, known.iter().map(|candidate| candidate.manifest.name.as_str()))?;
    Some(format!("did you mean `{near}`?"))
}

fn mismatch(needed: &Requirement, found: &Manifest) -> Diagnostic {
    let message = format!(
        "this needs `{}` {}, but version {} was found",
        needed.name, needed.versions, found.version
    );
    Diagnostic::error("dependency-version", needed.place.clone(), message)
        .with_note(found.name_place.clone(), "the one found")
}

/// Giving one pack twice is harmless; two packs with one name is an error.
fn twice(first: &Pack, second: &Pack) -> Option<Diagnostic> {
    let real = |pack: &Pack| pack.path().and_then(|path| fs::canonicalize(path).ok());
    (real(first) != real(second)).then(|| {
        let message = format!("two packs are called `{}`", first.name());
        Diagnostic::error("duplicate-pack", second.manifest.name_place.clone(), message)
            .with_note(first.manifest.name_place.clone(), "the other")
    })
}

fn conflicts<'a>(pack: &'a Pack, packs: &'a [Pack]) -> impl Iterator<Item = Diagnostic> {
    pack.manifest.conflicts.iter().filter_map(move |conflict| {
        let other = &packs[position(packs, conflict)?].manifest;
        let message =
            format!("`{}` cannot be used with `{}` {}", pack.name(), other.name, other.version);
        let error = Diagnostic::error("pack-conflict", conflict.place.clone(), message);
        Some(error.with_help("leave one of them out"))
    })
}

fn position(packs: &[Pack], wanted: &Requirement) -> Option<usize> {
    packs.iter().position(|pack| {
        pack.name() == wanted.name && wanted.versions.matches(&pack.manifest.version)
    })
}

/// A depth-first walk that finishes each pack after those it must follow.
struct Order<'a> {
    packs: &'a [Pack],
    path: Vec<usize>,
    done: Vec<usize>,
    errors: Vec<Diagnostic>,
}

impl Order<'_> {
    fn visit(&mut self, index: usize) {
        if self.done.contains(&index) {
            return;
        }
        self.path.push(index);
        let manifest = &self.packs[index].manifest;
        for earlier in manifest.dependencies.iter().chain(&manifest.after) {
            let Some(next) = position(self.packs, earlier) else { continue };
            match self.path.iter().position(|&on_path| on_path == next) {
                None => self.visit(next),
                Some(start) => {
                    let cycle = self.path[start..].iter().chain([&next]);
                    let names: Vec<_> = cycle.map(|&index| self.packs[index].name()).collect();
                    let message = format!(
                        "these packs depend on one another in a cycle: {}",
                        names.join(" -> ")
                    );
                    self.errors.push(Diagnostic::error(
                        "dependency-cycle",
                        earlier.place.clone(),
                        message,
                    ));
                }
            }
        }
        self.path.pop();
        self.done.push(index);
    }
}
