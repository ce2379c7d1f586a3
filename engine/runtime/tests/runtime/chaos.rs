//! Whatever is ordered, and whatever the rules say, the match stays sound.

use bartizan_runtime::Session;
use bartizan_sim::{Command, Ground, Placement, PlayerId, Sim, Tile, View};
use fastrand::Rng;

use crate::{marches_with, play, skirmish, yard};

pub(crate) fn any_command(view: &View<'_>, random: &mut Rng) -> (PlayerId, Command) {
    bartizan_runtime::testing::any_command(view, random).unwrap()
}

#[test]
fn random_commands_agree_with_their_preview_and_leave_the_match_sound() {
    let rules = marches_with(
        "Rich(StartingUpgrade):\n    grant = {Food: 9000, Wood: 9000, Gold: 9000, Stone: 9000}\n",
    );
    for seed in 0..3 {
        let (mut session, mut random, mut carried_out) =
            (skirmish(&rules, seed), Rng::with_seed(seed), 0);
        for _ in 0..25 {
            let mut twin = Session::load(&rules, &session.save()).unwrap();
            for _ in 0..20 {
                let (seat, command) = any_command(&session.view(), &mut random);
                let (preview, before) = (session.view().check(seat, &command), session.hash());
                assert_eq!(session.command(seat, &command).map(drop), preview, "{command:?}");
                assert!(preview.is_ok() || session.hash() == before, "{command:?}");
                carried_out += usize::from(twin.command(seat, &command).is_ok());
            }
            play(&mut session, 4);
            play(&mut twin, 4);
            assert_eq!(session.hash(), twin.hash());
            let view = session.view();
            let walkers = view.entities().filter(|entity| entity.kind.movement.is_some());
            walkers.filter(|walker| view.container(walker).is_none()).for_each(|walker| {
                assert!(view.is_open(walker.owner, walker.kind, walker.at), "{walker:?}")
            });
        }
        assert!(carried_out > 50, "{carried_out}");
    }
}

/// The yard has every ability, and here two of everything in it stand within reach of each other.
#[test]
fn random_commands_to_one_of_everything_leave_a_loaded_twin_in_step() {
    let rules = yard::rules();
    for seed in yard::seeds(3) {
        let mut random = Rng::with_seed(seed);
        let mut sim = yard::begin(&rules, Ground::new(64, rules.ground().unwrap()).unwrap());
        for owner in [PlayerId(1), PlayerId(2)] {
            rules.resources.iter().for_each(|(id, _)| sim.set_stock(owner, id, 5000.into()));
            // Weeds multiply by the ten thousand, and have a test of their own.
            for kind in rules.roster().kinds().filter(|it| it.is_entity() && it.name != "Weed") {
                let at = Tile { x: random.i32(4..60), y: random.i32(4..60) }.middle();
                sim.place(Placement { kind: kind.id, owner, at });
            }
        }
        for _ in 0..20 {
            let mut twin = Sim::restore(&rules, sim.snapshot()).unwrap();
            for _ in 0..100 {
                let (seat, command) = any_command(&sim.view(), &mut random);
                let preview = sim.view().check(seat, &command);
                assert_eq!(sim.command(seat, &command).map(drop), preview, "{command:?}");
                assert_eq!(twin.command(seat, &command).map(drop), preview, "{command:?}");
            }
            for sim in [&mut sim, &mut twin] {
                (0..200).for_each(|_| sim.tick(&mut Vec::new()));
            }
            assert_eq!(sim.hash(), twin.hash(), "seed {seed}");
        }
    }
}

#[test]
fn extreme_rules_and_reloads_never_panic() {
    let knobs: &[(&str, &str, &[&str])] = &[
        ("Health", "max", &["1", "10000000"]),
        ("Move", "speed", &["0", "0.00001", "50"]),
        ("Collision", "radius", &["0", "4"]),
        ("Footprint", "width", &["1", "32"]),
        ("Footprint", "solid", &["True", "False"]),
        ("Sight", "range", &["0", "64"]),
        ("Attack", "reload", &["0", "10000"]),
        ("Attack", "range", &["0", "64"]),
        ("Attack", "min_range", &["3"]),
        ("Attack", "damage[*]", &["-100000", "100000"]),
        ("Attack", "missile", &["None", "marches.buildings.Hall"]),
        ("Gather", "rate", &["0", "10000"]),
        ("Gather", "gain", &["0.01", "100"]),
        ("Gather", "carry", &["1", "1000000"]),
        ("Harvestable", "amount", &["0", "100000000"]),
        ("Harvestable", "rot", &["10000"]),
        ("Creatable", "time", &["0", "0.0000001", "1000000"]),
        ("Creatable", "cost[*]", &["0", "1000000"]),
        ("Constructable", "crew", &["None", "LinearCrew"]),
        ("Constructable", "own_pace", &["0.5", "1000"]),
        ("Repair", "rate", &["0", "100000"]),
        ("Repair", "cost_share", &["0", "100"]),
        ("Build", "speed", &["0", "1000"]),
        ("Create", "speed", &["0", "1000"]),
        ("Population", "places", &["0", "1000"]),
        ("Room", "places", &["0", "100000"]),
    ];
    let everything = "Unit, marches.tags.Vital, marches.tags.Structure, marches.nature.Oak, marches.nature.Brambles";
    for seed in 0..4 {
        let (mut session, mut random) = (skirmish(&marches_with(""), seed), Rng::with_seed(seed));
        for _ in 0..6 {
            let mut rules = format!(
                "Tick<marches.world.Marches>():\n    tick = {}\n",
                random.choice([16, 100, 250]).unwrap()
            );
            rules += &format!("Wild(StartingUpgrade):\n    to = {{{everything}}}\n");
            rules += ["", "    without = {Move}\n", "    Base(Footprint):\n        pass\n", ""]
                [random.usize(..4)];
            for index in 0..6 {
                let (ability, member, values) = random.choice(knobs).unwrap();
                rules += &format!(
                    "    P{index}<{ability}>():\n        {member} = {}\n",
                    random.choice(*values).unwrap()
                );
            }
            session.reload(&marches_with(&rules)).unwrap();
            let before = session.view().tick();
            play(&mut session, 15);
            assert!(session.view().tick() > before);
        }
    }
}
