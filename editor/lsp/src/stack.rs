//! Reads a project's packs from disk.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use bartizan_rules::{Diagnostic, Library, MANIFEST, Pack, TextFile};

use crate::discovery::real;
use crate::project::Root;

/// The manifest of the pack that holds files which have none of their own.
const STAND_IN: &str = "name = \"unpacked\"\nversion = \"0.0.0\"\napi = \"1\"\n";

/// A pack and what it depends on, as they are saved.
pub(crate) struct Stack {
    /// In load order.
    pub(crate) layers: Vec<Layer>,
    /// What kept them from being found and ordered. The project's own pack then stands alone.
    pub(crate) failures: Vec<Diagnostic>,
}

pub(crate) struct Layer {
    pub(crate) pack: Pack,
    /// Its folder as the editor spells it, unless it is zipped or built in.
    pub(crate) folder: Option<PathBuf>,
}

impl Stack {
    /// Reads the stack of `root`. The packs in the folders `open` are the first to be depended on.
    pub(crate) fn read(library: &Library, root: &Root, open: &[PathBuf]) -> Self {
        let stand_in = || Pack::from_files("", [(MANIFEST, STAND_IN.as_bytes())]).ok();
        let (packs, failures) = match root {
            Root::Pack(folder) => {
                let stack = library.stack(&with_dependencies(folder, open));
                match stack.or_else(|_| library.stack(std::slice::from_ref(folder))) {
                    Ok(packs) => (packs, Vec::new()),
                    Err(failures) => {
                        let pack = Pack::open(folder).ok().or_else(stand_in);
                        let alone = pack.map(|pack| Layer { pack, folder: Some(folder.clone()) });
                        return Self { layers: Vec::from_iter(alone), failures };
                    }
                }
            }
            Root::Loose(_) => (Vec::from_iter(stand_in()), Vec::new()),
            Root::Copied(name) => (library.stack(&[name.into()]).unwrap_or_default(), Vec::new()),
        };
        let known: Vec<_> = root.folder().into_iter().chain(open.iter().map(|it| &**it)).collect();
        let layers = packs.into_iter().map(|pack| {
            let folder = pack.path().filter(|path| path.is_dir()).map(|path| {
                let target = real(path);
                let same = known.iter().find(|folder| real(folder) == target);
                std::path::absolute(same.unwrap_or(&path)).unwrap_or(target)
            });
            Layer { pack, folder }
        });
        Self { layers: layers.collect(), failures }
    }

    /// The folders and zips that it was read from.
    pub(crate) fn paths(&self) -> impl Iterator<Item = &Path> {
        self.layers.iter().filter_map(|layer| layer.folder.as_deref().or(layer.pack.path()))
    }
}

/// A pack with nothing but `manifest`, which stands in `folder`.
pub(crate) fn bare_pack(folder: &Path, manifest: &str) -> Result<Pack, Vec<Diagnostic>> {
    Pack::from_files(&folder.display().to_string(), [(MANIFEST, manifest.as_bytes())])
}

/// `folder`, then those of `open` that it depends on. Of several with one name, the nearest.
fn with_dependencies(folder: &Path, open: &[PathBuf]) -> Vec<PathBuf> {
    let mut folders: Vec<&Path> = open.iter().map(|it| &**it).chain([folder]).collect();
    folders.sort_by_key(|other| {
        let shared = other.iter().zip(folder).take_while(|(one, other)| one == other).count();
        (*other != folder, Reverse(shared), other.iter().count())
    });
    let packs = folders.into_iter().filter_map(|folder| {
        let manifest = TextFile::read(&folder.join(MANIFEST)).ok()?;
        Some((folder, bare_pack(folder, &manifest.text).ok()?))
    });
    let packs: Vec<_> = packs.collect();
    let mut wanted = vec![folder.to_owned()];
    let mut pending = Vec::from_iter(packs.first().filter(|(first, _)| *first == folder));
    while let Some((_, pack)) = pending.pop() {
        for name in pack.dependencies() {
            if let Some(found) = packs.iter().find(|(_, pack)| pack.name() == name)
                && wanted.iter().all(|folder| folder != found.0)
            {
                wanted.push(found.0.to_owned());
                pending.push(found);
            }
        }
    }
    wanted
}
