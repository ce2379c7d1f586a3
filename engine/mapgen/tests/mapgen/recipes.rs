//! What a recipe's members do, and how one that cannot be laid is refused.

use bartizan_mapgen::{Flaw, Layout, MapError, generate};
use bartizan_rules::{KindId, Rules};
use bartizan_sim::{PlayerId, Tile};

use crate::{check, content, game_with, judge, lay};

fn tiles_of(rules: &Rules, layout: &Layout, name: &str) -> Vec<Tile> {
    let kind: KindId = rules.find(name).unwrap();
    layout.entities.iter().filter(|it| it.kind == kind).map(|it| it.at.tile()).collect()
}

fn squared(from: Tile, to: Tile) -> i32 {
    (from.x - to.x).pow(2) + (from.y - to.y).pow(2)
}

/// A map called `Trial` on Marches. In `lines`, `; ` ends a line and `|` indents one.
fn trial(parent: &str, lines: &str) -> String {
    let lines = format!("|name = 'Trial'; {lines}").replace("; ", "\n").replace('|', "    ");
    format!("import marches as m\nTrial(m.maps.{parent}):\n{lines}\n")
}

fn flaw(parent: &str, lines: &str) -> Flaw {
    match lay(&game_with("marches", &trial(parent, lines)), "Trial", None, 2) {
        Err(MapError::Unfair { flaw, .. }) => flaw,
        other => panic!("{:?}", other.err()),
    }
}

#[test]
fn the_seed_alone_decides() {
    let rules = game_with("marches", "");
    let of = |seed| content(&generate(&rules, None, None, &[None; 3], seed).unwrap());
    assert!(of(5) == of(5) && of(5) != of(6));
}

#[test]
fn team_mates_start_side_by_side() {
    let rules = game_with("marches", "");
    let teams = [Some(1), Some(2), None, Some(1), Some(2), Some(1), None, Some(2)];
    for seed in 0..5 {
        let starts = generate(&rules, None, None, &teams, seed).unwrap().starts;
        let mut ring: Vec<_> = (0..8).collect();
        let middle = starts.iter().fold((0, 0), |sum, it| (sum.0 + it.x, sum.1 + it.y));
        let angle = |seat: usize| {
            f64::from(8 * starts[seat].y - middle.1).atan2(f64::from(8 * starts[seat].x - middle.0))
        };
        ring.sort_by(|&a, &b| angle(a).total_cmp(&angle(b)));
        for team in [Some(1), Some(2)] {
            let pairs =
                (0..8).filter(|&it| [it, (it + 1) % 8].map(|it| teams[ring[it]]) == [team; 2]);
            assert_eq!(pairs.count(), 2, "{ring:?}");
        }
    }
}

#[test]
fn a_count_for_the_map_holds_at_every_size() {
    let rules = game_with("marches", "");
    for side in [56, 120, 400, 1024] {
        let layout = lay(&rules, "Frontier", Some(side), 2).unwrap();
        assert_eq!(tiles_of(&rules, &layout, "nature.Relic").len(), 5);
    }
}

#[test]
fn a_map_that_is_too_small_names_a_size_that_does() {
    let rules = game_with("marches", "");
    for (map, side, players) in [("Frontier", 16, 2), ("Islands", 64, 8), ("Walled", 56, 2)] {
        let error = lay(&rules, map, Some(side), players).unwrap_err();
        let MapError::TooSmall { enough, .. } = error else { panic!("{error}") };
        assert!(error.to_string().contains(&format!("too small for {players} players")), "{error}");
        assert!(enough > side && lay(&rules, map, Some(enough), players).is_ok());
    }
}

#[test]
fn a_small_recipe_fits_the_smallest_side() {
    let rules = game_with("marches", &trial("Hamlet", "|size = 16; |ring = 0.25"));
    let layout = lay(&rules, "Trial", None, 2).unwrap();
    assert_eq!((layout.ground.side(), layout.entities.len()), (16, 12));
}

#[test]
fn what_lies_by_a_feature_follows_it() {
    let rules = game_with(
        "marches",
        &trial(
            "Hamlet",
            "|Shrines(Group):; ||what = m.nature.Relic; ||per_map = True; ||copies = 3; \
             ||distance = 25; |Guards(Group):; ||what = m.nature.Wolf; ||by = Shrines; \
             ||copies = 2; ||distance = 3; ||leeway = 1",
        ),
    );
    let layout = lay(&rules, "Trial", None, 2).unwrap();
    let [relics, wolves] = ["nature.Relic", "nature.Wolf"].map(|it| tiles_of(&rules, &layout, it));
    assert_eq!((relics.len(), wolves.len()), (3, 6));
    assert!(wolves.iter().all(|&wolf| relics.iter().any(|&relic| squared(wolf, relic) <= 16)));
}

#[test]
fn an_heir_can_do_without_a_feature() {
    let rules = game_with("marches", &trial("Frontier", "|without = {m.maps.Homestead.Relics}"));
    assert_eq!(tiles_of(&rules, &lay(&rules, "Trial", None, 2).unwrap(), "nature.Relic"), []);
}

#[test]
fn walls_keep_enemies_out_and_gates_stand_where_they_were_put() {
    let rules = game_with("marches", "");
    let layout = lay(&rules, "Walled", None, 2).unwrap();
    let sim = judge::begin(&rules, &layout);
    let view = sim.view();
    let own = view.entities().filter(|it| it.owner == PlayerId(1) && it.kind.joins.is_some());
    let closed: Vec<_> = own.flat_map(|it| it.area().unwrap().tiles()).collect();
    let (mut inside, mut pending) = (std::collections::BTreeSet::new(), vec![layout.starts[0]]);
    while let Some(tile) = pending.pop() {
        assert!(squared(tile, layout.starts[0]) < 20 * 20, "there is a hole in the wall");
        if !closed.contains(&tile) && inside.insert(tile) {
            pending.extend(tile.sides());
        }
    }
    assert_eq!(view.entities().filter(|it| it.kind.gate.is_some()).count(), 8);
}

#[test]
fn a_recipe_that_cannot_be_fair_is_refused_with_the_cause() {
    assert_eq!(flaw("Islands", "|sea = None; |without = {m.maps.Islands.Shoals}"), Flaw::CutOff);
    assert_eq!(
        flaw("Frontier", "|without = {m.maps.Frontier.Meres}; |dock = m.ships.Dock"),
        Flaw::NoShore("Dock".into())
    );
    let fish = "|Stew(Group):; ||what = m.nature.Fish; ||per_player = True; ||distance = 9";
    assert_eq!(flaw("Hamlet", fish), Flaw::NoRoom("Stew".into()));
    let moated = "|Moat(Area):; ||terrain = m.world.Water; ||per_player = True; ||tiles = 150; \
                  ||distance = 24; |Stew(Group):; ||what = m.nature.Fish; ||by = Moat; \
                  ||on = {m.world.Water}; ||leeway = 1";
    assert_eq!(flaw("Hamlet", moated), Flaw::OutOfReach("Stew".into()));
}

#[test]
fn a_recipe_that_would_take_minutes_is_refused() {
    let lines = "|size = 400; |Paint(Area):; ||copies = 1000; ||tiles = 100000";
    assert_eq!(flaw("Hamlet", lines), Flaw::Laborious("Paint".into()));
}

#[test]
fn a_feature_that_can_never_be_laid_is_found_by_the_check() {
    let says = |lines: &str, words: &str| {
        let found =
            check("marches", &format!("!version 1\n{}", trial("Hamlet", lines))).diagnostics;
        let [only] = &found[..] else { panic!("{found:?}") };
        assert!(only.code == "bad-map" && only.message.contains(words), "{only}");
    };
    says("|A(Area):; ||by = m.maps.Frontier.Meres", "has no `Meres` before this");
    says("|A(Enclosure):; ||wall = m.buildings.Hall", "one tile");
    says("|A(Fixture):; ||what = m.nature.Oak; ||at = '1 1'", "`Chart`");
}
