//! What the lints say, and above all what they do not. `docs/lints.md` has each one's plain case.

use std::path::Path;

use bartizan_rules::{Diagnostic, Pack, check};

const IMPORTS: &str = "!version 1\nimport game.rules as g\n";

/// Checks the game under one mod for each of `mods`. Each has the file `art/flag.png`.
fn diagnostics(mods: &[&str]) -> Vec<Diagnostic> {
    let game = Pack::open(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/game")).unwrap();
    let mods = mods.iter().enumerate().map(|(index, rules)| {
        let manifest = format!("name='m{index}'\nversion='1.0.0'\napi='1'\ndependencies.game='1'");
        let rules = format!("{IMPORTS}{}\n", rules.replace("; ", "\n").replace('|', "    "));
        let files = [("pack.toml", &*manifest), ("rules/a.nyan", &rules), ("art/flag.png", "")];
        Pack::from_files("mod", files.map(|(path, text)| (path, text.as_bytes()))).unwrap()
    });
    check([game].into_iter().chain(mods).collect()).diagnostics
}

/// In `rules`, `; ` ends a line, `|` indents one, and ` && ` starts another mod.
#[track_caller]
fn says(codes: &str, rules: &str) {
    let found = diagnostics(&rules.split(" && ").collect::<Vec<_>>());
    let printed: Vec<_> = found.iter().map(ToString::to_string).collect();
    let found: Vec<_> = found.iter().map(|diagnostic| diagnostic.code).collect();
    assert_eq!(found.join(" "), codes, "\n{}", printed.join("\n"));
}

const HIDDEN: &str = "Spy(g.Archer):; |available = False; ";

/// A tech at the hall, with more `lines`.
fn tech(name: &str, lines: &str) -> String {
    format!("{name}(g.Study):; |name = 'x'; {lines}; ")
}

#[test]
fn the_game_is_sound() {
    says("", "");
}

#[test]
fn reach_follows_upgrades() {
    let enabling = "|U(Upgrade):; ||enable = {Spy}";
    says("uncreatable", HIDDEN);
    says("", &format!("{HIDDEN}{}", tech("T", enabling)));
    let patching = "|U(Upgrade):; ||to = {Spy}; ||P<GameEntity>():; |||available = True";
    says("", &format!("{HIDDEN}{}", tech("T", patching)));
    // Only the first cause is reported.
    says("unreachable-tech", &format!("{HIDDEN}{}", tech("T", &format!("|at = {{}}; {enabling}"))));
    // One upgrade makes a maker, and another's `to` finds it by a type that the first gave.
    let chain = "Shop(GameEntityType):; |pass; A(StartingUpgrade):; |to = {g.Tree}; \
                 |P<GameEntity>():; ||types += {Shop}; B(StartingUpgrade):; |to = {Shop}; \
                 |Queue(Create):; ||pass; ";
    says("", &format!("{chain}{}", tech("T", "|at = {g.Tree}")));
    says("unreachable-tech", &tech("T", "|at = {g.Tree}"));
}

#[test]
fn what_is_handed_out_or_switched_off_on_purpose_needs_no_maker() {
    says("", "Off<g.Archer>():; |available = False");
    says("uncreatable", "Rock(GameEntity):; |name = 'x'");
    says("", "Rock(GameEntity):; |name = 'x'; M(g.Field):; |R(Group):; ||what = Rock");
    says("", "T(Tech):; |name = 'x'; P<g.Hall>():; |abilities += o{U}; |U(Unlock):; ||tech = T");
}

#[test]
fn a_cycle_is_reported_once_unless_there_is_a_way_round() {
    let cycle = tech("A", "|requires = {B}") + &tech("C", "|requires = {A}");
    says("requirement-cycle", &(cycle.clone() + &tech("B", "|requires = {A}")));
    says("requirement-cycle", &tech("A", "|requires = {A}"));
    let some = |count| {
        format!("|requires = {{S}}; |S(AtLeast):; ||count = {count}; ||of = {{A, g.Drill}}")
    };
    says("", &(cycle.clone() + &tech("B", &some(1))));
    says("requirement-cycle", &(cycle + &tech("B", &some(2))));
    says(
        "unreachable-tech",
        &tech("A", "|requires = {S}; |S(AtLeast):; ||count = 2; ||of = {g.Drill}"),
    );
}

#[test]
fn upgrades_match_what_forms_and_other_upgrades_add() {
    let upgrade =
        |to: &str, patch: &str| format!("U(StartingUpgrade):; |to = {{{to}}}; |{patch}; ");
    says("", &upgrade("g.Worker", "P<Gather>():; ||rate += 1"));
    says("", &upgrade("Player", "P<Player>():; ||room += 1"));
    says("", "U(StartingUpgrade):; |grant = {Wood: 5}");
    says("unmatched-upgrade", &upgrade("Unit", "P<Health>():; ||max += 1"));
    says("unmatched-upgrade", &upgrade("", "P<Health>():; ||max += 1"));
    says("unmatched-upgrade", &upgrade("g.Worker", "P<Creatable>():; ||cost[Wood] += 1"));
    let arming = tech("T", "|U(Upgrade):; ||to = {g.Worker}; ||abilities = o{g.Archer.Bow}");
    let sharper = upgrade("g.Worker", "P<Attack>():; ||range += 1");
    says("unmatched-upgrade", &sharper);
    says("", &(sharper + &arming));
}

#[test]
fn armour_from_an_upgrade_or_a_base_resists() {
    let fire = "Fire(DamageType):; |pass; P<g.Archer.Bow>():; |damage[Fire] = 1; ";
    says("unresisted-effect", fire);
    says("", &format!("{fire}Q<Unit.Body>():; |base_armour = 0"));
    says(
        "",
        &format!("{fire}U(StartingUpgrade):; |to = {{Foot}}; |P<Health>():; ||armour[Fire] = 0"),
    );
}

#[test]
fn abilities_states_and_resources_need_their_counterparts() {
    says("missing-ability", "P<g.Archer.Bow>():; |missile = g.Tree");
    says("missing-ability", "P<g.Hall.Store>():; |accepts = {}");
    says("unyielded-resource", "P<g.Worker>():; |without = {g.Worker.Cutter}");
    says("unyielded-resource", "Ore(Resource):; |name = 'x'; G(Game):; |stock = {Ore: 0}");
    says("", "Ore(Resource):; |name = 'x'; G(Game):; |stock = {Ore: 5}");
    says("", "Spy(g.Archer):; |Corpse(Dead):; ||pass");
    says("unentered-state", "Spy(g.Archer):; |A(Dead):; ||pass; |B(Dead):; ||pass");
}

#[test]
fn things_in_the_wrong_place_are_noticed() {
    says("never-applied", "P<g.Worker>():; |Bow(Attack):; ||damage = {Pierce: 1}");
    says("", "P<g.Worker>():; |abilities += o{Bow}; |Bow(Attack):; ||damage = {Pierce: 1}");
    says("never-applied", "U(Upgrade):; |grant = {Wood: 1}");
    says("masked-patch", "P<g.Archer>():; |without = {Attack}");
    says("", "P<g.Archer>():; |without = {Sight}");
    says("masked-patch", "P<Create>():; |queue += 1");
    says("", "P<Create>():; |speed += 1; Q<Walking>():; |speed += 1");
    says("hidden-name", "Spy(g.Archer):; |Eyes(Attack):; ||damage = {Pierce: 1}");
    says("", "Spy(g.Archer):; |Move(api.Sight):; ||pass; |without = {Unit.Eyes}");
    says("inheritance-cycle", "Spy(g.Archer):; |Move(Move):; ||speed = 1");
}

#[test]
fn mods_conflict_only_where_one_undoes_the_other() {
    let patch = |line: &str| format!("P<g.Archer.Training>():; |{line}");
    let starting =
        |line: &str| format!("U(StartingUpgrade):; |to = {{Foot}}; |P<Creatable>():; ||{line}");
    let cases = [
        ("overwritten", "time = 1", "time = 2"),
        ("overwritten", "time *= 2", "time = 2"),
        ("overwritten", "cost[Wood] += 1", "cost = {}"),
        ("overwritten", "cost = {Wood: 1}", "cost[Wood] = 2"),
        ("", "time = 1", "time = 1"),
        ("", "time = 1", "time += 2"),
        ("", "time = 1", "slot = 2"),
    ];
    for (codes, first, second) in cases {
        says(codes, &format!("{} && {}", patch(first), patch(second)));
        says(codes, &format!("{} && {}", patch(first), starting(second)));
        says(codes, &format!("{} && {}", starting(first), starting(second)));
    }
    let found = diagnostics(&[&starting("time = 1"), &patch("time = 2")]);
    assert!(found[0].message.ends_with("`m0` wins"), "{found:?}");
    assert_eq!([found[0].place.line, found[0].notes[0].0.line], [6, 4]);
}

#[test]
fn only_a_real_loss_is_a_truncation() {
    let patch = |line: &str| format!("P<g.Tree.Timber>():; |{line}");
    says("", &patch("amount *= 1.1"));
    says("truncation", &patch("amount *= 1.15"));
    says("truncation", &patch("amount /= 3"));
    says("truncation", "P<g.Archer.Training>():; |cost[*] *= 0.5");
    says("", "P<g.Archer.Training>():; |time *= 0.5");
}

#[test]
fn assets_must_be_in_the_pack_under_their_exact_name() {
    let file = |path: &str| format!("A():; |f : set(file) = {{'{path}'}}");
    says("", &file("./../art/flag.png"));
    for path in ["../art/Flag.png", "art/flag.png", "../art", ""] {
        says("missing-asset", &file(path));
    }
    for path in ["../../game/pack.toml", "/art/flag.png", "C:\\a.png", "..\\..\\a.png"] {
        says("outside-pack", &file(path));
    }
    let help = diagnostics(&[&file("../Art/flag.png")]).remove(0).help.unwrap();
    assert!(help.contains("letter case"), "{help}");
}

#[test]
fn an_error_silences_only_what_it_could_explain() {
    // The misspelling hides the entity and a maker, and nothing else is said about either.
    says(
        "unknown-member",
        &("Shop(GameEntity):; |nmae = 'x'; |Q(Create):; ||pass; ".to_owned()
            + &tech("T", "|at = {Shop}")),
    );
    says("unknown-member", "Ore(Resource):; |nmae = 'x'; G(Game):; |stock = {Ore: 1}");
    says("unknown-object", "Spy(g.Archr):; |Legs(Move):; ||speed = 1");
    // Other mistakes in the same file, and in the same object, are still found.
    let rules = "Spy(g.Archer):; |Legs(Move):; ||sped = 1; |Body(Health):; ||armour = {Pierce: 0}";
    says("unknown-member missing-member", rules);
    says("unknown-member invalid-value", "A<Walking>():; |sped = 1; B<Wood>():; |colour = 'red'");
    says("unknown-member unreachable-tech", "A<g.Archer.Bow>():; |rnge = 1; T(Tech):; |name = 'x'");
    says(
        "out-of-range uncreatable",
        &format!("A<Walking>():; |speed = 99; {HIDDEN}").replace("Walking", "g.Archer.Legs"),
    );
}

#[test]
fn a_short_file_cannot_describe_a_vast_condition() {
    let level = |n| format!("C{n}(AtLeast):; |of = {{C{0}, D{0}}}; D{n}(C{n}):; |pass; ", n - 1);
    let levels: String = (1..13).map(level).collect();
    let first = "C0(AtLeast):; |of = {g.Drill}; D0(C0):; |pass; ";
    says("invalid-value", &format!("{first}{levels}{}", tech("T", "|requires = {C12}")));
}

#[test]
fn a_patch_of_a_value_that_the_api_leaves_open_is_sent_to_an_upgrade() {
    says("no-base-value", "P<Move>():; |speed *= 2");
    says("out-of-range", "U(StartingUpgrade):; |to = {g.Archer}; |A<Health>():; ||max /= 0");
    says("out-of-range", "Spy(g.Archer):; |Body(Unit.Body):; ||max /= 0");
    let found = diagnostics(&["P<Move>():; |speed *= 2"]);
    assert!(found[0].help.as_ref().unwrap().contains("`StartingUpgrade`"), "{found:?}");
}
