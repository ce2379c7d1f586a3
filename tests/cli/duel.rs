//! `bartizan duel`.

use serde_json::{Value, json};

use crate::support::{Scratch, test_data};

fn duel(scratch: &Scratch, arguments: &[&str]) -> Value {
    scratch.run(&[&["duel", "--json"], arguments].concat()).succeeds().json()
}

fn with_aok() -> Option<Scratch> {
    let (dat, scratch) = (test_data("data/dat/aok.dat")?, Scratch::new());
    scratch.run(&["convert", &dat, "-o", "aok"]).succeeds();
    Some(scratch)
}

#[test]
fn a_duel_gives_wins_an_interval_survivors_and_losses_the_same_every_time() {
    let (scratch, sides) = (Scratch::new(), ["4 Swordsman, 2 Archer", "Villager", "--runs", "10"]);
    let printed = duel(&scratch, &sides);
    assert_eq!((&printed["wins"], &printed["draws"]), (&json!([10, 0]), &json!(0)));
    assert_eq!(printed["intervals"], json!([[0.7225, 1], [0, 0.2775]]));
    assert_eq!((&printed["survivors"], &printed["lost"]), (&json!([6, 0]), &json!([0, 45])));
    assert_eq!(printed, duel(&scratch, &sides));
    assert_eq!(duel(&scratch, &["House", "House", "--runs", "1"])["draws"], 1);
}

#[test]
fn a_side_that_cannot_be_fielded_is_refused() {
    let scratch = Scratch::new();
    scratch.run(&["duel", "5 Archr", "Archer"]).fails_saying(&["did you mean `Archer`"]);
    scratch.run(&["duel", "0 Archer", "Archer"]).fails_saying(&["from 1 to"]);
    scratch.run(&["duel", "99999999999 Archer", "Archer"]).fails_saying(&["too many"]);
}

#[test]
fn the_known_counters_of_age_of_kings_win_at_equal_cost() {
    let Some(scratch) = with_aok() else { return };
    for (winner, loser) in [
        ("18 unit:358", "8 unit:38"),
        ("8 unit:38", "18 unit:7"),
        ("14 unit:7", "12 unit:4"),
        ("12 unit:4", "14 unit:93"),
    ] {
        let printed = duel(&scratch, &[winner, loser, "--pack", "aok", "--runs", "10"]);
        assert_eq!(printed["prices"][0], printed["prices"][1], "{winner}");
        assert!(printed["wins"][0].as_u64() >= Some(9), "{winner}: {printed}");
    }
}

#[test]
fn neither_seat_nor_direction_is_favoured() {
    let Some(scratch) = with_aok() else { return };
    for bearing in ["0", "180"] {
        let army = "4 unit:74, 3 unit:4";
        let arguments = [army, army, "--pack", "aok", "--runs", "400", "--bearing", bearing];
        let printed = duel(&scratch, &arguments);
        let mut wins = printed["wins"].as_array().unwrap().iter().filter_map(Value::as_u64);
        assert!(wins.all(|wins| (160..=240).contains(&wins)), "{printed}");
    }
}
