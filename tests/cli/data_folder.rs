//! `pack`, `verify` and `import`.

use std::fs::{self, File};
use std::time::{Duration, SystemTime};

use crate::support::{Scratch, test_data};

const TEST: &str = "# Nothing to test yet.\r\n";

/// The mod `mine`, on the mod `base` beside it, on the built-in game.
fn mods() -> Scratch {
    let scratch = Scratch::new();
    scratch.write_mod("base", "marches", "");
    scratch.write_mod("mine", "base", "# one\n");
    scratch.write("mine/art/a é.bin", "123456789");
    scratch.write("mine/art/._a é.bin", "litter");
    scratch.write("mine/tests/a.toml", TEST);
    scratch
}

fn packed() -> Scratch {
    let scratch = mods();
    repack(&scratch);
    scratch
}

fn repack(scratch: &Scratch) -> String {
    scratch.run(&["pack", "mine", "-o", "card"]).succeeds().out
}

fn shift_time(scratch: &Scratch, path: &str, seconds: f64) {
    let file = File::options().write(true).open(scratch.path(path)).unwrap();
    let time: SystemTime = file.metadata().unwrap().modified().unwrap();
    file.set_modified(time + Duration::from_secs_f64(seconds)).unwrap();
}

#[test]
fn a_data_folder_holds_the_packs_their_dependencies_and_a_sorted_manifest() {
    let scratch = packed();
    let manifest = scratch.read("card/manifest.txt");
    let paths = Vec::from_iter(manifest.lines().map(|line| line.splitn(3, ' ').nth(2).unwrap()));
    let listed = "base/pack.toml,base/rules.nyan,mine/art/a é.bin,mine/pack.toml,mine/rules.nyan,\
                  mine/tests/a.toml,version.txt";
    assert_eq!(paths.join(","), listed);
    assert!(manifest.contains("\ncbf43926 9 mine/art/a é.bin\n"), "{manifest}");
    assert_eq!(scratch.read("card/version.txt"), "1\n");
    assert_eq!(scratch.read("card/mine/tests/a.toml"), TEST);
    assert!(scratch.run(&["verify", "card"]).succeeds().out.contains("7 files of `base`, `mine`"));
    scratch.run(&["check", "card/mine"]).succeeds();
}

#[test]
fn two_built_in_games_that_are_named_travel_together() {
    let scratch = Scratch::new();
    let pack = || scratch.run(&["pack", "marches", "colony", "-o", "card"]).succeeds().out;
    assert!(pack().contains(" 0 unchanged") && pack().contains(" 0 files copied"));
    scratch.run(&["verify", "card"]).succeeds();
    scratch.run(&["check", "card/colony"]).succeeds();
}

#[test]
fn packing_again_copies_only_what_changed_and_removes_only_its_own() {
    let scratch = packed();
    shift_time(&scratch, "card/mine/rules.nyan", 1.9);
    assert!(repack(&scratch).contains("0 files copied, 6 unchanged, 0 removed"));
    shift_time(&scratch, "card/mine/rules.nyan", 0.2);
    assert!(repack(&scratch).contains("1 file copied"));

    // An edit that keeps the size, within two seconds of the last, is not missed.
    scratch.edit("mine/rules.nyan", "one", "two");
    fs::remove_dir_all(scratch.path("mine/art")).unwrap();
    fs::remove_dir_all(scratch.path("mine/tests")).unwrap();
    let kept = ["card/photo.jpg", "card/mine/notes.txt", "card/mine/tests/a.toml"];
    let gone = ["card/._mine", "card/mine/._rules.nyan", "card/mine/art/._a é.bin"];
    kept.iter().chain(&gone).for_each(|path| scratch.write(path, "mine"));
    assert!(repack(&scratch).contains("1 file copied, 3 unchanged, 1 removed"));
    assert!(scratch.read("card/mine/rules.nyan").contains("two"));
    assert!(kept.iter().all(|path| scratch.read(path) == "mine"));
    assert!(gone.iter().chain(&["card/mine/art"]).all(|path| !scratch.path(path).exists()));
    assert!(scratch.run(&["verify", "card"]).succeeds().err.contains("mine/notes.txt is not in"));
}

#[test]
fn packing_refuses_a_source_pack_another_s_file_and_broken_rules() {
    let scratch = mods();
    for output in ["mine", "mine/out", "base/new/../out", "."] {
        scratch.run(&["pack", "mine", "-o", output]).fails_saying(&["would change the pack at"]);
    }
    scratch.write("card/mine/rules.nyan", "precious");
    scratch.run(&["pack", "mine", "-o", "card"]).fails_saying(&["rules.nyan is in the way"]);
    scratch.write("ship/manifest.txt", "12 crates of tea");
    scratch.run(&["pack", "mine", "-o", "ship"]).fails_saying(&["manifest.txt:1"]);
    assert_eq!(scratch.read("card/mine/rules.nyan"), "precious");
    assert!(["card/base", "ship/mine", "mine/out"].iter().all(|it| !scratch.path(it).exists()));
    scratch.edit("base/rules.nyan", "\n", "\nOops(Nothing):\n    pass\n");
    scratch.run(&["pack", "mine", "-o", "other"]).fails_saying(&["rules.nyan:2"]);
}

#[test]
fn every_missing_or_damaged_file_is_named_and_nothing_installed_is_lost() {
    let scratch = packed();
    scratch.write("home/packs/mine/pack.toml", "old");
    fs::remove_file(scratch.path("card/base/rules.nyan")).unwrap();
    scratch.write("card/mine/art/a é.bin", "123456780");
    scratch.write("card/mine/rules.nyan", "!");
    for command in ["verify", "import"] {
        scratch.run(&[command, "card"]).fails_saying(&[
            "base/rules.nyan is missing",
            "mine/art/a é.bin is damaged: its checksum",
            "mine/rules.nyan is damaged: it has 1 bytes, and should have 17",
        ]);
    }
    assert_eq!(scratch.read("home/packs/mine/pack.toml"), "old");
    assert_eq!(fs::read_dir(scratch.path("home/packs")).unwrap().count(), 1);

    scratch.write("card/version.txt", "2\n");
    for command in ["verify", "import"] {
        scratch.run(&[command, "card"]).fails_saying(&["says `2`", "only version 1"]);
        scratch.run(&[command, "mine"]).fails_saying(&["mine is not a data folder"]);
    }
}

#[test]
fn a_manifest_loads_as_windows_saves_it_and_cannot_lead_out_of_its_folder() {
    let scratch = packed();
    let manifest = scratch.read("card/manifest.txt");
    for (name, text) in [("manifest", &manifest[..]), ("version", "1\n")] {
        scratch
            .write(&format!("card/{name}.txt"), format!("\u{feff}{text}\n").replace('\n', "\r\n"));
    }
    scratch.run(&["verify", "card"]).succeeds();
    for path in ["../mine/art/a é.bin", "mine/../../x", "/x", "mine\\..\\..\\x", "C:/x", "x"] {
        scratch.write("card/manifest.txt", format!("{manifest}cbf43926 9 {path}\n"));
        for command in [&["import", "card"][..], &["pack", "mine", "-o", "card"]] {
            scratch.run(command).fails_saying(&["manifest.txt:8", path]);
        }
    }
    scratch.write("card/manifest.txt", "");
    scratch.run(&["verify", "card"]).fails_saying(&["lists no pack"]);
}

#[cfg(unix)]
#[test]
fn a_link_out_of_the_folder_is_neither_read_nor_written() {
    let scratch = packed();
    fs::rename(scratch.path("card/mine/art"), scratch.path("elsewhere")).unwrap();
    std::os::unix::fs::symlink(scratch.path("elsewhere"), scratch.path("card/mine/art")).unwrap();
    scratch.run(&["import", "card"]).fails_saying(&["a é.bin is a link that leads out"]);
    scratch.run(&["pack", "mine", "-o", "card"]).fails_saying(&["in the way"]);
}

#[test]
fn importing_installs_remembers_and_sets_the_user_s_own_work_aside() {
    let scratch = packed();
    let import = || scratch.run(&["import", "card"]).succeeds().out;
    assert_eq!(import().matches("is now installed").count(), 2);
    // A copy that has been checked is not read again, or this would be noticed.
    scratch.write("card/base/rules.nyan", "!");
    assert_eq!(import().matches("was already installed").count(), 2);

    scratch.edit("mine/rules.nyan", "one", "two");
    repack(&scratch);
    assert!(import().contains("`mine` is now"));
    assert_eq!(fs::read_dir(scratch.path("home/packs")).unwrap().count(), 2);
    scratch.edit("home/packs/mine/rules.nyan", "two", "my own");
    assert!(import().contains("kept in"));
    assert!(scratch.read("home/packs/mine.1~/rules.nyan").contains("my own"));
    assert!(scratch.read("home/packs/mine/rules.nyan").contains("two"));

    ["mine", "base", "card"].iter().for_each(|it| fs::remove_dir_all(scratch.path(it)).unwrap());
    scratch.run(&["check", "mine"]).succeeds();
}

#[test]
fn a_zip_loads_as_a_pack_unpacks_to_the_same_files_and_shows_damage() {
    let scratch = mods();
    let zip = || {
        scratch.run(&["pack", "base", "mine", "-o", "mine/mine.zip"]).succeeds();
        fs::read(scratch.path("mine/mine.zip")).unwrap()
    };
    let mut bytes = zip();
    assert_eq!(zip(), bytes);
    scratch.write("mine.zip", &bytes);
    assert!(scratch.run(&["verify", "mine.zip"]).succeeds().out.contains("4 files of `mine`"));
    scratch.run(&["pack", "mine.zip", "-o", "card"]).succeeds();
    assert_eq!(scratch.read("card/mine/art/a é.bin"), "123456789");
    assert_eq!(scratch.read("card/mine/tests/a.toml"), TEST);
    scratch.run(&["pack", "mine.zip", "-o", "mine.zip"]).fails_saying(&["the pack itself"]);
    scratch.run(&["pack", "mine", "colony", "-o", "a.zip"]).fails_saying(&["holds one pack"]);

    let name = "a é.bin".as_bytes();
    let start = bytes.windows(name.len()).position(|it| it == name).unwrap() + name.len();
    bytes[start + 3] ^= 1;
    scratch.write("mine.zip", &bytes);
    scratch.run(&["verify", "mine.zip"]).fails_saying(&["art/a é.bin is damaged"]);
    scratch.write("mine.zip", &bytes[..start]);
    scratch.run(&["verify", "mine.zip"]).fails_saying(&["cannot read this as a zip"]);
}

#[test]
fn a_dat_is_converted_on_its_way() {
    let Some(dat) = test_data("data/dat/aok.dat") else { return };
    let scratch = Scratch::new();
    scratch.run(&["pack", &dat, "-o", "card"]).succeeds();
    fs::remove_dir_all(scratch.path("home")).unwrap();
    scratch.run(&["import", "card"]).succeeds();
    scratch.run(&["show", "Archer", "--pack", "aok"]).succeeds();
}
