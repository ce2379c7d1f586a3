//! Maps that are written out tile by tile.

use bartizan_mapgen::{generate, store};
use bartizan_rules::KindId;
use bartizan_sim::{PlayerId, Tile};

use crate::{check, content, game_with, judge, lay, sound};

/// A file in the first format, which must always be read as it is now.
const FORMAT_1: &str = include_str!("format-1.nyan");

#[test]
fn a_generated_map_is_stored_and_read_back_the_same() {
    for game in ["marches", "colony"] {
        let rules = game_with(game, "");
        for (id, _) in rules.maps.iter() {
            let layout = generate(&rules, Some(id), None, &[None; 2], 7).unwrap();
            let file = store(&rules, &layout, "Kept");
            let again = sound(check(game, &file));
            let read = lay(&again, "Kept", None, 2).unwrap();
            assert!(content(&read) == content(&layout), "{}", rules.names().of(id));
        }
    }
}

#[test]
fn the_first_format_is_read_with_any_line_ends() {
    for file in [FORMAT_1.to_owned(), format!("\u{feff}{}", FORMAT_1.replace('\n', "\r\n"))] {
        let rules = sound(check("marches", &file));
        let layout = lay(&rules, "Pond", None, 2).unwrap();
        assert_eq!(layout.starts, [Tile { x: 3, y: 3 }, Tile { x: 12, y: 12 }]);
        assert_eq!(layout.ground.terrain(Tile { x: 8, y: 6 }), rules.find("world.Water").ok());
        assert_eq!(layout.ground.height(Tile { x: 15, y: 0 }), Some(2));
        let at = |x, y| {
            let entity = layout.entities.iter().find(|it| it.at.tile() == Tile { x, y }).unwrap();
            (rules.names().of::<KindId>(entity.kind), entity.owner.0)
        };
        assert_eq!(at(0, 15), ("marches.nature.Oak", 0));
        assert_eq!(at(12, 12), ("marches.buildings.Hall", 2));
        assert_eq!(at(6, 12), ("marches.walls.Gatehouse.AlongY", 2));
    }
}

#[test]
fn starts_go_to_team_mates_in_turn_with_what_is_theirs() {
    let rules = sound(check("marches", &FORMAT_1.replace("3 3, 12 12", "3 3, 12 12, 12 3")));
    let (map, teams) = (rules.find("Pond").ok(), [Some(1), None, Some(1)]);
    let layout = generate(&rules, map, None, &teams, 1).unwrap();
    assert_eq!(layout.starts[2], Tile { x: 12, y: 12 });
    let gate = |it: &&bartizan_sim::Placement| it.at.tile() == Tile { x: 6, y: 12 };
    assert_eq!(layout.entities.iter().find(gate).unwrap().owner, PlayerId(3));
    assert!(lay(&rules, "Pond", None, 1).unwrap().entities.iter().all(|it| it.owner.0 < 2));
}

#[test]
fn a_stored_map_has_one_size_and_so_many_starts() {
    let rules = sound(check("marches", FORMAT_1));
    let refusal = |side, players| lay(&rules, "Pond", side, players).unwrap_err().to_string();
    assert!(refusal(Some(64), 2).contains("has 16 tiles a side, and cannot have 64"));
    assert!(refusal(None, 3).contains("is for 2 players at most, not 3"));
}

#[test]
fn a_mistake_is_shown_at_its_line_and_column() {
    // Each is an edit, the new text that is blamed, and some of the message.
    let mistakes = [
        ("......~~~~......", "......~~?~......", "?~", "no sign '?'"),
        ("......~~~~......", "......~~~~.....", "......~~~~.....", "15 signs"),
        ("0000000000000012", "0000000000000013", "3\n", "level 3 touches level 1"),
        ("0000000000000012", "000000000000001x", "x\n", "a digit"),
        ("12 12\"", "12 16\"", "12 16", "off the map"),
        ("12 12\"", "twelve\"", "twelve", "two whole numbers"),
        ("12 12\"", "3 3\"", "starts =", "two players would start at 3 3"),
        ("format = 1", "format = 2", "format = 2", "newer Bartizan"),
        ("owner = 2", "owner = 3", "owner = 3", "no start 3"),
        ("{\"T\": marches.nature", "{\"U\": marches.nature", "entities =", "`terrains` too"),
    ];
    for (old, new, blamed, words) in mistakes {
        let file = FORMAT_1.replacen(old, new, 1);
        let before = &file[..file.find(blamed).unwrap()];
        let (line, column) = (before.lines().count(), before.lines().last().unwrap().len() + 1);
        for file in [file.clone(), file.replace('\n', "\r\n")] {
            let found = check("marches", &file).diagnostics;
            let [only] = &found[..] else { panic!("{new}: {found:?}") };
            let said = only.to_string();
            let place = format!("rules.nyan:{line}:{column}");
            assert!(said.contains(words) && said.contains(&place), "{place}: {said}");
        }
    }
}

#[test]
fn the_stored_map_of_marches_is_fair() {
    let rules = game_with("marches", "");
    let map = rules.maps.get(rules.find("Causeway").unwrap()).unwrap();
    judge::judge(&rules, map, &lay(&rules, "Causeway", None, 2).unwrap()).unwrap();
}
