//! What Bartizan adds to nyan: keyed patches, preludes, a root and host-applied patches.

use bartizan_nyan::{Options, Source, Value, load};

use crate::support::{Loaded, codes, source};

#[test]
fn a_keyed_patch_edits_the_targets_own_table_or_joins_its_lines() {
    let loaded = Loaded::new(
        "
A():
    cost : dict(int, int) = {1: 10, 2: 20}
B(A):
    cost += {3: 30}
    cost[2] = 5
EditA<A>():
    cost[1] += 1
    cost[*] *= 2
EditB<B>():
    cost[3] += 1
    cost[1] += 1
    cost[2] += 1
Replace<B>():
    cost[2] @*= 3
",
    );
    let lines = |loaded: &Loaded, name| loaded.0.lines(loaded.object(name)).len();
    let patched = loaded.after("EditA");
    assert_eq!(patched.get("A", "cost"), "{1: 22, 2: 40}");
    assert_eq!(lines(&patched, "A"), 1);
    let patched = loaded.after("EditB EditB");
    assert_eq!(patched.get("B", "cost"), "{1: 12, 2: 7, 3: 32}");
    assert_eq!(lines(&patched, "B"), 6);
    assert_eq!(loaded.after("Replace").get("B", "cost"), "{1: 10, 2: 60, 3: 30}");
}

#[test]
fn preludes_come_last_and_in_order() {
    let user = "A():\n    a : Object = Own\n    b : Object = Both\n    c : Object = Deep\n    d : Object = far.Thing\nOwn():\n    pass\n";
    let preludes = ["missing", "pack.prelude", "api"].map(str::to_owned).into();
    let sources = [
        Source { preludes, ..source("t", user) },
        source("pack.prelude", "import a.b as far\nOwn():\n    pass\nBoth():\n    pass\n"),
        source("api", "Both():\n    pass\n"),
        source("api", "Deep():\n    pass\n"),
        source("a.b", "Thing():\n    pass\n"),
    ];
    let loaded = Loaded::all(&sources, &Options::default());
    let found = ["a", "b", "c", "d"].map(|member| loaded.get("A", member));
    assert_eq!(found, ["t.Own", "pack.prelude.Both", "api.Deep", "a.b.Thing"]);
}

const API: &str = "
Entity():
    aliases : set(text) = {}
Upgrade():
    pass
Tag():
    pass
Health():
    max : int
    armour : dict(int, int)
";

fn options() -> Options {
    Options { root: Some("t.Entity".into()), hosts: vec!["t.Upgrade".into()] }
}

#[test]
fn the_root_is_every_objects_ancestor_but_no_part_of_a_patch() {
    let body = format!("{API}Plain():\n    aliases += {{'a'}}\nMark<Plain>[+Tag]():\n    pass\n");
    let loaded = Loaded::all(&[source("t", &body)], &options()).after("Mark");
    assert_eq!(loaded.get("Plain", "aliases"), "{a}");
    let order = ["Plain", "Tag", "Entity"].map(|name| loaded.object(name));
    assert_eq!(loaded.0.order(order[0]), order);
    assert!(loaded.0.patch_lines(loaded.object("Mark")).is_empty());
}

#[test]
fn only_a_host_applied_patch_may_touch_a_member_without_a_value() {
    let nested = "\n    P<Health>():\n        max = 3\n        armour[1] += 1\n";
    let body = format!("{API}U(Upgrade):{nested}Retune<U.P>():\n    armour[1] += 1\n");
    Loaded::all(&[source("t", &body)], &options());
    let (_, diagnostics) = load(&[source("t", &format!("{API}U(Tag):{nested}"))], &options());
    assert_eq!(codes(&diagnostics), ["patch-first-value", "no-base-value"]);
}

#[test]
fn a_host_rounds_to_nearest_with_halves_up() {
    for (line, before, after) in [
        ("*= 1.15", 100, 115),
        ("/= 2", 5, 3),
        ("/= 2", -5, -2),
        ("= 6.75", 0, 7),
        ("+= 0.49999999999999994", 0, 0),
        ("-= 1", i64::MAX, i64::MAX),
    ] {
        let body = format!("{API}U(Upgrade):\n    P<Health>():\n        max {line}\n");
        let loaded = Loaded::all(&[source("t", &body)], &options());
        let mut value = Value::Int(before);
        let lines = loaded.0.patch_lines(loaded.object("U.P"));
        loaded.0.act(lines[0], &mut value).unwrap();
        assert_eq!(value, Value::Int(after), "{before} {line}");
    }
}
