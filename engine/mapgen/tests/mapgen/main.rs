//! Maps of the built-in games, and of mods on them.

mod judge;
mod recipes;
mod stored;

use std::path::Path;
use std::sync::Arc;

use bartizan_mapgen::{Layout, MapError, generate};
use bartizan_rules::{Checked, Library, Pack, Rules};

/// A built-in game with a mod of one file.
fn check(game: &str, file: &str) -> Checked {
    let rulesets = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../rulesets");
    let mut packs = Library::new(Some(rulesets), Vec::new()).stack(&[game.into()]).unwrap();
    let manifest = format!("name = 'mod'\nversion = '1.0.0'\napi = '1'\ndependencies.{game} = '*'");
    let files = [("pack.toml", manifest.as_bytes()), ("rules.nyan", file.as_bytes())];
    packs.push(Pack::from_files("mod", files).unwrap());
    bartizan_rules::check(packs)
}

fn sound(checked: Checked) -> Arc<Rules> {
    let errors: String = checked.diagnostics.iter().map(ToString::to_string).collect();
    assert_eq!(errors, "");
    checked.rules.unwrap()
}

fn game_with(game: &str, rules: &str) -> Arc<Rules> {
    sound(check(game, &format!("!version 1\n{rules}")))
}

fn lay(rules: &Rules, map: &str, side: Option<u32>, players: usize) -> Result<Layout, MapError> {
    generate(rules, Some(rules.find(map).unwrap()), side, &vec![None; players], 1)
}

/// All that a layout says, whatever the order of its entities.
fn content(layout: &Layout) -> String {
    let mut entities: Vec<_> =
        layout.entities.iter().map(|it| (it.at, it.kind, it.owner)).collect();
    entities.sort();
    format!("{:?}", (&layout.ground, &layout.starts, entities))
}

#[test]
fn every_map_of_marches_is_fair() {
    judge::every_map_is_fair(&game_with("marches", ""), 100);
}

#[test]
fn every_map_of_colony_is_fair() {
    judge::every_map_is_fair(&game_with("colony", ""), 100);
}

#[test]
fn the_judge_sees_what_is_unfair() {
    let rules = game_with("marches", "");
    let map = rules.maps.get(rules.find("Rivers").unwrap()).unwrap();
    let complaint = |spoil: &dyn Fn(&mut Layout)| {
        let mut layout = lay(&rules, "Rivers", None, 2).unwrap();
        spoil(&mut layout);
        judge::judge(&rules, map, &layout).unwrap_err()
    };
    let robbed = complaint(&|layout| {
        let berries = rules.find("Brambles").unwrap();
        layout.entities.remove(layout.entities.iter().position(|it| it.kind == berries).unwrap());
    });
    assert!(robbed.contains("another amount"), "{robbed}");
    let flooded = complaint(&|layout| {
        let [ford, water] = ["Shallows", "Water"].map(|name| rules.find(name).ok());
        let taken: Vec<_> = layout.entities.iter().map(|it| it.at.tile()).collect();
        for tile in layout.ground.tiles() {
            if layout.ground.terrain(tile) == ford && !taken.contains(&tile) {
                layout.ground.shape(tile, water, None);
            }
        }
    });
    assert!(flooded.contains("cannot reach"), "{flooded}");
}
