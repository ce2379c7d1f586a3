//! The ways that editors and version control write files.

use std::fs;
use std::path::PathBuf;

use bartizan_rules::{Checked, Library, check};
use bartizan_runtime::Watcher;

struct Watched {
    folder: tempfile::TempDir,
    watcher: Watcher,
}

const MANIFEST: &str = "name = 'game'\nversion = '1.0.0'\napi = '1'\n";

fn game(name: &str) -> String {
    format!("!version 1\nOurs(Game):\n    name = \"{name}\"\n")
}

impl Watched {
    fn new(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().join("packs/game");
        fs::create_dir_all(&root).unwrap();
        let usual = [("pack.toml", MANIFEST), ("game.nyan", &game("first"))];
        usual
            .iter()
            .chain(files)
            .for_each(|(path, text)| fs::write(root.join(path), text).unwrap());
        let (library, wanted) = (Library::default(), vec![root]);
        let first = library.stack(&wanted).map_or_else(Checked::failed, check);
        Self { watcher: Watcher::new(library, wanted, &first).unwrap(), folder }
    }

    fn path(&self, path: &str) -> PathBuf {
        self.folder.path().join("packs/game").join(path)
    }

    /// Waits for rules with a game of this name. On a busy machine, others may come first.
    fn until(&self, name: &str) -> Checked {
        let mut outcomes = std::iter::repeat_with(|| self.watcher.wait());
        outcomes.find(|it| it.rules.as_ref().is_some_and(|rules| rules.game.name == name)).unwrap()
    }
}

#[test]
fn every_way_of_saving_is_followed() {
    let watched = Watched::new(&[]);
    let file = watched.path("game.nyan");
    fs::write(watched.path(".game.nyan.tmp"), game("renamed over")).unwrap();
    fs::rename(watched.path(".game.nyan.tmp"), &file).unwrap();
    watched.until("renamed over");

    fs::File::create(&file).unwrap();
    fs::write(&file, game("truncated")).unwrap();
    watched.until("truncated");

    fs::rename(&file, watched.path("game.nyan~")).unwrap();
    fs::write(&file, game("backed up")).unwrap();
    watched.until("backed up");

    fs::create_dir_all(watched.path("more/still")).unwrap();
    fs::write(&file, game("several") + "    stock = {more.still.amber.Amber: 1}\n").unwrap();
    let amber = "!version 1\nAmber(Resource):\n    name = \"Amber\"\n";
    fs::write(watched.path("more/still/amber.nyan"), amber).unwrap();
    watched.until("several");
    fs::write(watched.path("more/still/amber.nyan"), amber.to_owned() + &game("deep")[11..])
        .unwrap();
    watched.until("deep");
}

#[test]
fn a_pack_is_found_again_after_a_branch_that_lacks_it() {
    let watched = Watched::new(&[]);
    for round in 0..4 {
        fs::remove_dir_all(watched.folder.path().join("packs")).unwrap();
        // It comes back both after its loss has been told, and before.
        while round % 2 == 0 && watched.watcher.wait().rules.is_some() {}
        fs::create_dir_all(watched.path("")).unwrap();
        fs::write(watched.path("pack.toml"), MANIFEST).unwrap();
        for name in ["back", "edited"].map(|name| format!("{name} {round}")) {
            fs::write(watched.path("game.nyan"), game(&name)).unwrap();
            watched.until(&name);
        }
    }
}

#[test]
fn a_manifest_that_was_broken_at_the_start_is_watched_too() {
    let watched = Watched::new(&[("pack.toml", "name = ")]);
    fs::write(watched.path("pack.toml"), MANIFEST).unwrap();
    let old = watched.until("first").rules.unwrap();
    fs::write(watched.path("pack.toml"), MANIFEST.replace("1.0.0", "1.1.0")).unwrap();
    fs::write(watched.path("game.nyan"), game("second")).unwrap();
    let changes = watched.until("second").rules.unwrap().changes_since(&old);
    assert_eq!(changes[0].to_string(), "The pack game version 1.0.0 → 1.1.0");
}

#[test]
fn a_picture_that_the_rules_name_is_followed() {
    let icon = "!version 1\nFlag(Icon):\n    of = {StopOrder}\n    image = \"flag.png\"\n";
    let watched = Watched::new(&[("icons.nyan", icon)]);
    fs::write(watched.path("flag.png"), "one").unwrap();
    let old = watched.until("first").rules.unwrap();
    fs::write(watched.path("flag.png"), "another").unwrap();
    let changes = watched.until("first").rules.unwrap().changes_since(&old);
    assert_eq!(changes.iter().map(ToString::to_string).collect::<Vec<_>>(), ["flag.png saved"]);
}
