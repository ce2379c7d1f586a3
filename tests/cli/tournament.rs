//! `bartizan tournament`.

use serde_json::json;

use crate::support::{Ran, Scratch};

const RESULTS: [&str; 3] = ["games.csv", "pairs.csv", "report.html"];

fn duels(scratch: &Scratch, more: &str) -> Ran {
    let fixed = ["tournament", "duels", "4 Archer", "4 Swordsman", "Villager"];
    scratch.run(&Vec::from_iter(fixed.into_iter().chain(more.split(' '))))
}

fn results(scratch: &Scratch, folder: &str) -> [String; 3] {
    RESULTS.map(|file| scratch.read(&format!("{folder}/{file}")))
}

#[test]
fn every_pair_plays_from_both_seats_and_the_weakest_comes_last() {
    let scratch = Scratch::new();
    let printed = duels(&scratch, "--runs 5 -o out --json").succeeds().json();
    let last = json!({"entrant": "Villager", "wins": 0, "draws": 0, "losses": 10, "win_rate": 0, "interval": [0, 0.2775]});
    assert_eq!((&printed["games"], &printed["standings"][2]), (&json!(15), &last));
    let [games, pairs, report] = results(&scratch, "out");
    assert!(
        games.contains("\n1,4 Archer,Villager,4 Archer,")
            && games.contains("\n2,Villager,4 Archer,4 Archer,")
    );
    assert!(pairs.contains("\n4 Archer,Villager,5,0,0,1.0000,0.5655,1.0000\n"), "{pairs}");
    assert_eq!((report.matches("<svg").count(), report.matches("<circle").count()), (2, 3));
}

#[test]
fn shards_merge_into_what_one_run_gives_however_they_are_counted_or_stored() {
    let scratch = Scratch::new();
    duels(&scratch, "--runs 4 -o whole").succeeds();
    for (shard, folder) in [(1, "a"), (2, "a"), (0, "b")] {
        duels(&scratch, &format!("--runs 4 --shard {shard}/3 -o {folder}")).succeeds();
    }
    scratch.run(&["tournament", "merge", "a", "-o", "merged"]).fails_saying(&["lacks 4 games"]);
    assert!(scratch.read("merged/report.html").contains("4 more are still to be played"));
    scratch.run(&["tournament", "merge", "b", "a", "b", "-o", "merged"]).succeeds();
    assert_eq!(results(&scratch, "merged"), results(&scratch, "whole"));
    assert_eq!(duels(&scratch, "--shard 4/3 -o c").status, Some(2));
    scratch
        .run(&["tournament", "merge", "a", "c", "-o", "d"])
        .fails_saying(&["no tournament in c"]);
}

#[test]
fn it_goes_on_from_a_torn_journal_and_when_runs_are_added() {
    let scratch = Scratch::new();
    duels(&scratch, "--runs 4 -o whole").succeeds();
    duels(&scratch, "--runs 2 -o out").succeeds();
    let journal = scratch.read("out/games.jsonl");
    scratch.write("out/games.jsonl", &journal[..journal.len() - 9]);
    assert!(duels(&scratch, "--runs 4 -o out").succeeds().err.contains("7 games to play, of 12"));
    assert_eq!(results(&scratch, "out"), results(&scratch, "whole"));
    assert!(duels(&scratch, "--runs 4 -o out").succeeds().err.contains("0 games to play"));
}

#[test]
fn another_tournament_or_a_damaged_journal_is_refused_and_left_alone() {
    let scratch = Scratch::new();
    scratch.write_mod("m", "marches", "A<marches.units.Archer.Body>():\n    max += 1\n");
    duels(&scratch, "--runs 1 -o out").succeeds();
    let journal = scratch.read("out/games.jsonl");
    duels(&scratch, "--runs 1 -o out --pack m").fails_saying(&["games.jsonl:1", "other rules"]);
    duels(&scratch, "--runs 1 -o out --seed 2").fails_saying(&["another seed"]);
    duels(&scratch, "Knight -o out").fails_saying(&["other entrants"]);
    duels(&scratch, "Villager -o new").fails_saying(&["entered twice"]);
    duels(&scratch, "Knigt -o new").fails_saying(&["did you mean"]);
    assert!(scratch.read("out/games.jsonl") == journal && !scratch.path("new").exists());
    for (old, new, words) in [
        ("[0,1]", "[0,7]", "no part of the tournament"),
        ("\"millis\"", "millis", "damaged"),
        ("\"format\":1", "\"format\":2", "later release"),
    ] {
        scratch.write("out/games.jsonl", journal.replacen(old, new, 1));
        duels(&scratch, "--runs 1 -o out").fails_saying(&["games.jsonl:", words]);
    }
}

#[test]
fn whole_matches_are_played_and_a_packs_names_stay_text() {
    let scratch = Scratch::new();
    let name = "=1*1<script>";
    let rules = format!(
        "A<marches.peoples.Wardens>():\n    aliases = o{{\"{name}\"}}\nB<marches.world.Marches>():\n    name = \"{name}\"\n",
    );
    scratch.write_mod("m", "marches", &rules);
    let line = "tournament matches =1*1<script> Easy --pack m --runs 2 --seconds 60 -o out --json";
    let printed = scratch.run(&Vec::from_iter(line.split(' '))).succeeds().json();
    assert_eq!(printed["standings"][0]["draws"], 2);
    let [games, _, report] = results(&scratch, "out");
    assert!(games.contains("\n1,Easy,'=1*1<script>,,60,"), "{games}");
    assert!(report.contains("&lt;script&gt;") && !report.contains("<script"));
}

#[test]
fn the_usual_armies_go_by_prices_after_the_starting_upgrades() {
    let scratch = Scratch::new();
    let rules = "U(StartingUpgrade):\n    to = {marches.units.Knight}\n    A<Creatable>():\n        cost[*] *= 100\n";
    scratch.write_mod("m", "marches", rules);
    let line = "tournament duels --pack m --shard 1/1000 --runs 1 -o out";
    assert!(scratch.run(&Vec::from_iter(line.split(' '))).succeeds().out.contains("\n1 Knight "));
}

/// The sample is never made again. Its release and its rules may be past, and it must still merge.
#[test]
fn the_sample_journal_opens() {
    let scratch = Scratch::new();
    scratch.write("old/games.jsonl", include_str!("../samples/1.jsonl"));
    let merged = scratch.run(&["tournament", "merge", "old", "-o", "out", "--json"]).succeeds();
    assert_eq!(merged.json()["games"], 2);
}
