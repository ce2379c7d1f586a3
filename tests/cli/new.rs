//! `bartizan new`.

use crate::support::{Scratch, test_data};

/// The mod is clean, and its one test passes because of its patch.
fn assert_works(scratch: &Scratch, folder: &str) {
    scratch.run(&["check", folder]).succeeds();
    scratch.run(&["fmt", folder, "--check"]).succeeds();
    assert_eq!(scratch.run(&["test", folder, "--json"]).succeeds().json()["passed"], 1);
    assert!(scratch.read(&format!("{folder}/.github/workflows/check.yml")).contains("uses:"));
    scratch.edit(&format!("{folder}/rules.nyan"), "max += 10", "max += 0");
    assert_eq!(scratch.run(&["test", folder, "--json"]).json()["failed"], 1);
}

#[test]
fn a_new_mod_works_whatever_its_folder_is_called() {
    let names = [
        ("My Möd 2", "my_m_d_2"),
        ("a/marches", "mod_marches"),
        ("7", "mod_7"),
        ("日本", "my_mod"),
    ];
    for (folder, name) in names {
        let scratch = Scratch::new();
        assert!(scratch.run(&["new", folder]).succeeds().out.contains(&format!("`{name}`")));
        scratch.run(&["check", folder, "--deny", "warnings"]).succeeds();
        assert!(scratch.read(&format!("{folder}/rules.nyan")).contains("Spearman"));
        assert_works(&scratch, folder);
    }
}

#[test]
fn it_works_on_any_base() {
    let scratch = Scratch::new();
    // A base whose first civilisation changes the figure, and one with no entity or ground.
    let civ = "Big<marches.peoples.Dalesfolk>():\n    upgrades += o{Giants}\n\
               Giants(Upgrade):\n    to = {marches.tags.Vital}\n    A<Health>():\n        max *= 3\n";
    scratch.write_mod("giants", "marches", civ);
    for (folder, base) in [("a", "giants"), ("b", "models")] {
        scratch.run(&["new", folder, "--on", base]).succeeds();
        assert_works(&scratch, folder);
    }
    let elsewhere = scratch.run(&["new", "far/c", "--on", "giants"]).succeeds();
    assert!(elsewhere.out.contains("bartizan test giants far/c"), "{}", elsewhere.out);
    scratch.run(&["test", "giants", "far/c"]).succeeds();
}

#[test]
fn it_never_overwrites_and_writes_nothing_on_failure() {
    let scratch = Scratch::new();
    scratch.write("m/tests/rules.toml", "mine");
    scratch.run(&["new", "m"]).fails_saying(&["rules.toml already exists"]);
    assert_eq!(scratch.read("m/tests/rules.toml"), "mine");
    scratch.run(&["new", "n", "--on", "marchs"]).fails_saying(&["did you mean `marches`?"]);
    assert!(!scratch.path("m/pack.toml").exists() && !scratch.path("n").exists());
}

#[test]
fn on_a_converted_game_it_changes_a_trained_unit_and_on_an_interface_it_writes_no_test() {
    let (Some(dat), scratch) = (test_data("data/dat/aok.dat"), Scratch::new()) else { return };
    scratch.run(&["convert", &dat, "-o", "a/aok", "--interface"]).succeeds();
    scratch.run(&["new", "a/m", "--on", "a/aok"]).succeeds();
    scratch.run(&["check", "a/m"]).succeeds();
    assert!(scratch.read("a/m/.github/workflows/check.yml").ends_with("test: \"false\"\n"));
    assert!(!scratch.path("a/m/tests").exists());

    scratch.run(&["convert", &dat, "-o", "b/aok"]).succeeds();
    scratch.run(&["new", "b/m", "--on", "b/aok"]).succeeds();
    assert!(!scratch.read("b/m/rules.nyan").contains("Wolf"));
    assert_works(&scratch, "b/m");
}
