//! Namespaces, imports, qualified members and what a host can ask about objects.

use bartizan_nyan::{Options, link, load, parse};

use crate::support::imports;

use crate::support::{Loaded, codes, source};

#[test]
fn scopes_are_tried_inside_out_and_aliases_last() {
    let user = "import far as near\nimport far.X as Y\nA():\n    inner : Object = X\n    folder : Object = near.X\n    alias : Object = near.Z\n    object : Object = Y\n    X():\n        pass\nX():\n    pass\n";
    let sources = [
        source("game.user", user),
        source("game.near", "X():\n    pass\n"),
        source("far", "import game\nX():\n    pass\nZ():\n    pass\n"),
    ];
    let loaded = Loaded::all(&sources, &Options::default());
    let found = ["inner", "folder", "alias", "object"].map(|name| loaded.get("game.user.A", name));
    assert_eq!(found, ["game.user.A.X", "game.near.X", "far.Z", "far.X"]);
    assert_eq!(imports(&sources[0].text), ["far", "far.X"]);
}

#[test]
fn an_object_may_not_bear_the_name_of_a_root_level_import() {
    let user = source(
        "t",
        "import base\nimport deep\nA():\n    base():\n        pass\n    deep():\n        pass\n",
    );
    let (_, diagnostics) =
        load(&[user, source("base", ""), source("deep.er", "")], &Options::default());
    assert_eq!(codes(&diagnostics), ["import-conflict"]);
}

#[test]
fn a_users_object_wins_over_the_built_in_one() {
    let loaded = Loaded::new("Object():\n    x : int = 1\nA(Object):\n    x += 1\n");
    assert_eq!(loaded.get("A", "x"), "2");
}

#[test]
fn qualifiers_match_the_order_before_the_scope() {
    let sources = [
        source(
            "api",
            "Hull():\n    size : int = 1\nSail():\n    size : int = 2\nBoat(Hull):\n    pass\n",
        ),
        source(
            "t",
            "import api as a\nHull(a.Boat):\n    pass\nShip(Hull, a.Sail):\n    Hull.size += 10\n    a.Sail.size += 20\n",
        ),
    ];
    let loaded = Loaded::all(&sources, &Options::default());
    assert_eq!(loaded.get("Ship", "Boat.size"), "11");
    assert_eq!(loaded.get("Ship", "api.Sail.size"), "22");
    assert_eq!(loaded.get("Ship", "size"), "`size` could be `Hull.size` or `Sail.size`");
}

#[test]
fn a_host_sees_structure_places_and_comments() {
    let loaded = Loaded::new(
        "# Not this.\n\n# A tent.\r\n#   Pitch it.\nTent():  # nor this\n    # In metres.\n    width : float\n    poles : int = 2\n    Door():\n        pass\n    Flap(Door):\n        pass\nYurt(Tent):\n    poles += 1\n",
    );
    let database = &loaded.0;
    let names: Vec<_> = database.objects().map(|object| database.name(object)).collect();
    assert_eq!(names, ["Tent", "Door", "Flap", "Yurt"]);
    let [tent, door, flap, yurt] =
        ["Tent", "Tent.Door", "Tent.Flap", "Yurt"].map(|name| loaded.object(name));
    assert_eq!(database.nested(tent), [door, flap]);
    assert_eq!(database.container(flap), Some(tent));
    assert_eq!(database.doc(database.span(tent)), "A tent.\n  Pitch it.");
    let [width, poles] = database.declared(tent).collect::<Vec<_>>()[..] else {
        panic!("two members are declared");
    };
    assert_eq!(database.doc(database.member(width).span), "In metres.");
    assert_eq!(database.unset(yurt).collect::<Vec<_>>(), [width]);
    assert_eq!(database.value(yurt, width).unwrap_err().code(), "no-value");
    let lines = database.value_lines(yurt, poles);
    let places: Vec<_> =
        lines.iter().map(|(_, line)| database.place(line.span).to_string()).collect();
    assert_eq!(places, ["t.nyan:9:5", "t.nyan:15:5"]);
}

#[test]
fn a_parsed_file_can_be_linked_again() {
    let heir = parse(&source("t", "B(base.A):\n    x += 1\n"));
    for (first, expected) in [(1, "2"), (5, "6")] {
        let base = parse(&source("base", &format!("A():\n    x : int = {first}\n")));
        let (database, _) = link(&[base, heir.clone()], &Options::default());
        assert_eq!(Loaded(database).get("B", "x"), expected);
    }
}
