//! `bartizan diff`.

use serde_json::{Value, json};

use crate::support::{Scratch, repository};

fn differences(scratch: &Scratch, before: &str, after: &str) -> Value {
    scratch.run(&["diff", before, after, "--json"]).succeeds().json()["differences"].clone()
}

#[test]
fn a_patch_shows_in_the_heirs_that_follow_it_and_backwards_in_reverse() {
    let scratch = Scratch::new();
    scratch.write_mod("m", "marches", "A<marches.units.Outrider.Sabre>():\n    reload += 1\n");
    let subjects = ["marches.units.Outrider", "marches.units.Knight"];
    let row = |before, after| json!([{"subjects": subjects, "path": "Sabre.reload", "before": before, "after": after}]);
    assert_eq!(differences(&scratch, "marches", "m"), row("1.7", "2.7"));
    assert_eq!(differences(&scratch, "m", "marches"), row("2.7", "1.7"));
    let text = scratch.run(&["diff", "marches", "m"]).succeeds().out;
    assert_eq!(text, "Outrider, Knight\n    Sabre.reload  1.7 → 2.7\n1 difference\n");
}

#[test]
fn a_starting_upgrade_is_followed_into_jobs_and_effects() {
    let scratch = Scratch::new();
    let rules = "U(StartingUpgrade):\n    to = {GameEntity}\n    A<marches.ships.FishingBoat.Tending.Baskets>():\n        \
                 carry *= 2\n    B<marches.siege.Powderman.Keg.Splinters>():\n        amount -= 5\n";
    scratch.write_mod("m", "marches", rules);
    let text = scratch.run(&["diff", "marches", "m"]).succeeds().out;
    for row in
        ["Fishing boat as Tending\n    Baskets.carry  18 → 36", "Keg.Splinters.amount  -20 → -25"]
    {
        assert!(text.contains(row), "{text}");
    }
    assert!(text.ends_with("3 differences\n"), "{text}");
}

#[test]
fn two_versions_of_one_pack_differ_only_in_values() {
    let scratch = Scratch::new();
    ["old", "new"].iter().for_each(|to| scratch.copy("examples/mods/crossbows", to));
    scratch.edit("new/rules.nyan", "reload = 3", "reload = 3.0  # slow");
    assert_eq!(scratch.run(&["diff", "old", "new"]).succeeds().out, "No value differs.\n");
    scratch.edit("new/rules.nyan", "{Wood: 100}", "{Gold: 5}");
    let text = scratch.run(&["diff", "old", "new"]).succeeds().out;
    assert!(text.contains("cost[Gold]  added: 5\n    cost[Wood]  removed: 100"), "{text}");
    scratch.edit("new/rules.nyan", "Gold: 5", "Gild: 5");
    scratch.run(&["diff", "old", "new"]).fails_saying(&["new/rules.nyan:", "Gild"]);
}

#[test]
fn what_is_added_is_named_without_its_contents() {
    let salt = repository("examples/mods/salt").display().to_string();
    let text = Scratch::new().run(&["diff", "marches", &salt]).succeeds().out;
    for row in
        ["Salt pan\n    added: GameEntity", "Salter  added: Job", "Store.accepts[Salt]  added\n"]
    {
        assert!(text.contains(row), "{text}");
    }
    assert!(!text.contains("Rake"), "{text}");
}

#[test]
fn names_stay_text_in_markdown() {
    let scratch = Scratch::new();
    let name = "<img src=x> | [a](http://b.c) @all\n`*_";
    scratch.write_mod(
        "m",
        "marches",
        &format!("A<marches.units.King>():\n    name = \"{name}\"\n"),
    );
    let table = scratch.run(&["diff", "marches", "m", "--format", "markdown"]).succeeds().out;
    let [_, _, row] = Vec::from_iter(table.lines())[..] else { panic!("{table}") };
    assert_eq!(row.replace("\\|", "").matches('|').count(), 5);
    assert!(["<", " [", "://", "@a", " `"].iter().all(|markup| !row.contains(markup)), "{row}");
}

#[test]
fn the_base_beside_a_mod_goes_by_its_name() {
    let scratch = Scratch::new();
    scratch.write_mod("base", "marches", "");
    scratch.write_mod("top", "base", "A<marches.units.Archer>():\n    name = \"Bowman\"\n");
    std::fs::create_dir(scratch.path("mods")).unwrap();
    for pack in ["base", "top"] {
        std::fs::rename(scratch.path(pack), scratch.path("mods").join(pack)).unwrap();
    }
    assert!(scratch.run(&["diff", "base", "mods/top"]).succeeds().out.contains("Bowman"));
}
