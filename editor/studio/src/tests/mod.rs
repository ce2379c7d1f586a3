//! Works the editor on a mod of the built-in game, with no window.

mod files;
mod interface;
mod wording;

use std::fs;
use std::path::{Path, PathBuf};

use bartizan_rules::Library;

use crate::edits::Address;
use crate::workspace::Workspace;

/// A mod called `trial` in a folder of its own.
struct Mod(tempfile::TempDir);

fn library() -> Library {
    Library::new(Some(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../rulesets")), Vec::new())
}

/// `Archer.Bow`, in a file of some pack, as an address.
fn address(file: &str, path: &str) -> Address {
    let mut names = path.split('.');
    let top = Address::of(&format!("{file}.{}", names.next().unwrap()));
    names.fold(top, |address, name| address.inner(name))
}

impl Mod {
    fn new(files: &[(&str, &str)]) -> Self {
        let pack = Self(tempfile::tempdir().unwrap());
        pack.write(
            "pack.toml",
            "name = 'trial'\nversion = '1.0.0'\napi = '1'\n[dependencies]\nmarches = '*'\n",
        );
        files.iter().for_each(|(path, text)| pack.write(path, text));
        pack
    }

    fn path(&self, path: &str) -> PathBuf {
        self.0.path().join("trial").join(path)
    }

    fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path("")).unwrap();
        fs::write(self.path(path), contents).unwrap();
    }

    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    fn open(&self) -> Workspace {
        Workspace::open(library(), &self.path("")).unwrap()
    }
}
