//! The engine's own rule tests, on the small game in `tests/yard`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bartizan_rules::{Library, Rules, TextFile};
use bartizan_runtime::testing;
use bartizan_sim::{EntityId, Ground, Placement, PlayerId, Reveal, Seat, Setup, Sim, Vec2};

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/yard")
}

pub(crate) fn rules() -> Arc<Rules> {
    let packs = Library::new(None, Vec::new()).stack(&[folder()]).unwrap();
    let checked = bartizan_rules::check(packs);
    assert!(checked.diagnostics.is_empty(), "{:#?}", checked.diagnostics);
    checked.rules.unwrap()
}

pub(crate) fn begin(rules: &Arc<Rules>, ground: Ground) -> Sim {
    let (entities, seats, reveal) = (Vec::new(), vec![Seat::default(); 2], Reveal::Nothing);
    let setup = Setup {
        seed: 1,
        ground,
        seats,
        entities,
        population_limit: None,
        contest: Default::default(),
        reveal,
    };
    Sim::new(rules.clone(), setup).unwrap()
}

pub(crate) fn place(sim: &mut Sim, name: &str, owner: PlayerId, at: Vec2) -> EntityId {
    let kind = sim.rules().find(name).unwrap();
    sim.place(Placement { kind, owner, at }).unwrap()
}

/// The seeds that a test on random input is played with.
pub(crate) fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("BARTIZAN_SEEDS").map_or(usual, |count| count.parse().unwrap())
}

#[test]
fn its_rule_tests_pass_with_a_twin() {
    let (rules, mut outcomes) = (rules(), Vec::new());
    for entry in std::fs::read_dir(folder().join("tests")).unwrap() {
        let path = entry.unwrap().path();
        let (file, _) =
            TextFile::decode(&path.display().to_string(), &std::fs::read(&path).unwrap());
        outcomes.extend(testing::run(&rules, &file, true));
    }
    let failures =
        outcomes.iter().filter_map(|it| Some(format!("{}: {}", it.name, it.failure.as_ref()?)));
    assert_eq!(failures.collect::<Vec<_>>(), [""; 0]);
    assert!(outcomes.len() > 100);
}
