//! Hover, definition, references, symbols and formatting.

use std::fs;
use std::io::Write;

use serde_json::{Value, json};

use super::editor::{Editor, capabilities};
use super::{MOD, editing, packs};
use crate::support::Scratch;

fn hover(editor: &mut Editor, file: &str, marked: &str) -> String {
    editor.ask_at("hover", file, marked)["contents"]["value"].as_str().unwrap().to_owned()
}

fn definition(editor: &mut Editor, file: &str, marked: &str) -> String {
    let location = editor.ask_at("definition", file, marked);
    editor.cite(&location)
}

#[test]
fn hover_gives_a_members_unit_and_range_and_the_lines_that_made_its_value() {
    let mut editor = editing(
        "Faster<game.prelude.Walking>():\n    speed += 0.5\n\nSlow(game.rules.Worker.Legs):\n    speed -= 0.1\n",
    );
    let shown = hover(&mut editor, MOD, "spe|ed -=");
    assert!(shown.starts_with("```nyan\nMove.speed : float"), "{shown}");
    assert!(shown.contains("\n\nUnit: tiles per second. Range: 0 to "), "{shown}");
    let made = "```nyan\nSlow.speed = 1.1\n```\n\nMade by:\n\n```nyan\n\
        speed = 1     # Walking, game/prelude.nyan:13\n\
        speed += 0.5  # Faster, mod/rules.nyan:3\n\
        speed *= 0.8  # Worker.Legs, game/rules.nyan:35\n\
        speed -= 0.1  # Slow, mod/rules.nyan:6\n```";
    assert!(shown.ends_with(made), "{shown}");
    assert!(hover(&mut editor, MOD, "spe|ed +=").contains("Walking.speed = 1.5"));
    assert!(editor.ask_at("hover", MOD, "0.|5").is_null());
}

#[test]
fn hover_gives_an_objects_names_and_values() {
    let mut editor = editing("Long<game.rules.Archer.Bow>():\n    range += 2\n");
    let shown = hover(&mut editor, MOD, "Arc|her");
    for part in [
        "game.rules.Archer(Unit)",
        "Archer, unit:4",
        "types = {Foot}",
        "Body(Health): max = 30, armour = {Pierce: 0}",
        "Bow(Attack): damage = {Pierce: 4}, range = 6",
    ] {
        assert!(shown.contains(part), "{part} is not in {shown}");
    }
}

#[test]
fn a_packs_text_stays_text_in_hover() {
    let rules = "# ![a](https://example.org/a.png) <b>bold</b>, but `x * <y>`\n#\n# - ```\nOdd(Unit):\n    name = \"[a](b)\"\n    description = \"```\n# Big\"\n";
    let shown = hover(&mut editing(rules), MOD, "O|dd");
    let expected = "```nyan\nmod.rules.Odd(Unit)\n```\n\n\\[a\\](b)\n\n\
        !\\[a\\](https\\://example.org/a.png) \\<b\\>bold\\</b\\>, but `x * <y>`\n\n\
        \\- \\`\\`\\`\n\n````nyan\nname = \"[a](b)\"\ndescription = \"``` # Big\"\n";
    assert!(shown.starts_with(expected) && shown.ends_with("\n````"), "{shown}");

    let mut plain = Editor::start_in(packs(rules), Some(""), json!({}));
    assert!(hover(&mut plain, MOD, "O|dd").starts_with("mod.rules.Odd(Unit)\n\n[a](b)\n\n![a]"));
}

#[test]
fn each_word_of_a_name_leads_to_its_own_definition() {
    let mut editor = editing(
        "import game.rules.Archer as Bowman\nBase():\n    size : int = 1\nHeir(Base, Bowman.Bow):\n    Base.size = 2\n",
    );
    assert_eq!(definition(&mut editor, MOD, "Bowman.Bo|w"), "game/rules.nyan:57 Bow");
    assert_eq!(definition(&mut editor, MOD, "Bow|man.Bow"), "game/rules.nyan:47 Archer");
    assert_eq!(definition(&mut editor, MOD, "game.ru|les"), "game/rules.nyan:1 ");
    assert_eq!(definition(&mut editor, MOD, "Base.size|"), "mod/rules.nyan:4 size");
    assert_eq!(definition(&mut editor, MOD, "|Base.size"), "mod/rules.nyan:3 Base");
}

#[test]
fn the_api_and_built_in_packs_open_as_read_only_copies_that_lead_on() {
    let scratch = Scratch::new();
    scratch.write_mod("mod", "marches", "Far<marches.units.Archer.Bow>():\n    range += 1\n");
    let mut editor = Editor::start(scratch);
    editor.open(MOD);
    let location = editor.ask_at("definition", MOD, "Arc|her");
    let units = editor.file(&location["uri"]);
    assert!(units.starts_with("home/cache/sources/") && units.ends_with("/marches/units.nyan"));
    assert!(editor.cite(&location).ends_with(" Archer"));
    assert!(fs::metadata(editor.scratch.path(&units)).unwrap().permissions().readonly());

    // Some editors start another server for a file outside the first one's folder.
    let copy = (units.clone(), editor.text(&units));
    let mut other = Editor::start_in(Scratch::new(), None, capabilities());
    other.scratch.write(&copy.0, &copy.1);
    for editor in [&mut editor, &mut other] {
        editor.open(&units);
        let location = editor.ask_at("definition", &units, "Bow(Att|ack)");
        let combat = editor.file(&location["uri"]);
        assert!(
            combat.ends_with("/api/combat.nyan") && editor.cite(&location).ends_with(" Attack")
        );
        editor.open(&combat);
        assert!(
            hover(editor, &combat, "Attack(Anim|atedAbility").contains("shows while it is in use")
        );
        assert!(editor.diagnostics(&units).is_empty() && editor.diagnostics(&combat).is_empty());
    }
}

#[test]
fn a_zipped_dependency_opens_as_a_copy_too() {
    let scratch = Scratch::new();
    let mut zip = zip::ZipWriter::new(fs::File::create(scratch.path("game.zip")).unwrap());
    for file in ["pack.toml", "prelude.nyan", "rules.nyan"] {
        let text = fs::read(crate::support::repository("schema/rules/tests/game").join(file));
        zip.start_file(file, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(&text.unwrap()).unwrap();
    }
    zip.finish().unwrap();
    scratch.write_mod("mod", "game", "Scout(Unit):\n    pass\n");
    let mut editor = Editor::start(scratch);
    let location = editor.ask_at("definition", MOD, "Un|it");
    let copy = editor.file(&location["uri"]);
    editor.open(&copy);
    assert!(definition(&mut editor, &copy, "{Fo|ot}").ends_with("/game/prelude.nyan:9 Foot"));
}

#[test]
fn references_are_found_in_every_pack_and_not_in_text() {
    let scratch =
        packs("import game.rules.Veteran as Old\n# Veteran\nA(Old):\n    name = \"Veteran\"\n");
    scratch.write_mod(
        "other",
        "game",
        "Veteran(game.rules.Veteran):\n    pass\nB(Veteran):\n    pass\n",
    );
    let mut editor = Editor::start(scratch);
    let mut params = editor.at(MOD, "rules.Vet|eran");
    let mut found = |params: &Value| {
        let locations = editor.ask("textDocument/references", params.clone());
        locations.as_array().unwrap().iter().map(|it| editor.cite(it)).collect::<Vec<_>>()
    };
    let all = [
        "game/rules.nyan:61 Veteran",
        "game/rules.nyan:95 Veteran",
        "mod/rules.nyan:2 Veteran",
        "mod/rules.nyan:2 Old",
        "mod/rules.nyan:4 Old",
        "other/rules.nyan:2 Veteran",
    ];
    assert_eq!(found(&params), all);
    params["context"]["includeDeclaration"] = false.into();
    assert_eq!(found(&params), all[1..]);
    assert_eq!(editor.ask_at("documentHighlight", MOD, "A(O|ld)").as_array().unwrap().len(), 3);
}

#[test]
fn symbols_nest_as_objects_do() {
    let rules = "Scout(Unit):\n    fuel : int = 1\n    Legs(Move):\n        speed = 1\n\n(Nameless):\n    pass\n";
    let mut editor = editing(rules);
    let symbols = editor.ask_at("documentSymbol", MOD, "|");
    let [scout] = &symbols.as_array().unwrap()[..] else { panic!("{symbols}") };
    assert_eq!(
        editor.text(MOD)[editor.bytes(MOD, &scout["range"])],
        *rules.split("\n\n").next().unwrap()
    );
    let children = scout["children"].as_array().unwrap().iter();
    let children: Vec<_> = children.map(|it| json!([it["name"], it["detail"]])).collect();
    assert_eq!(children, [json!(["fuel", "int"]), json!(["Legs", "Move"])]);

    let flat =
        Editor::start_in(packs(rules), Some(""), json!({})).ask_at("documentSymbol", MOD, "|");
    assert_eq!((&flat[2]["name"], &flat[2]["containerName"]), (&json!("Legs"), &json!("Scout")));

    for (query, place) in [
        ("unit:4", "game/rules.nyan:47 Archer"),
        ("FUEL", "mod/rules.nyan:3 fuel"),
        ("scout.l", "mod/rules.nyan:4 Legs"),
    ] {
        let found = editor.ask("workspace/symbol", json!({"query": query}));
        assert_eq!(editor.cite(&found[0]["location"]), place);
    }
}

#[test]
fn formatting_keeps_line_ends_and_leaves_a_broken_file_alone() {
    let mut editor = editing("");
    for (untidy, tidy) in [
        (
            "!version 1\r\n\r\nA():\r\n    x:text=\"é🏹\"\r\n    y : int = 2\r\n",
            "!version 1\r\n\r\nA():\r\n    x : text = \"é🏹\"\r\n    y : int = 2\r\n",
        ),
        ("!version 1\n\nA():\n    pass", "!version 1\n\nA():\n    pass\n"),
        ("\n\n!version 1\n\nA():\n    pass\n\n\n", "!version 1\n\nA():\n    pass\n"),
    ] {
        editor.set(MOD, untidy);
        let edits = editor.ask_at("formatting", MOD, "|");
        editor.apply(MOD, edits.as_array().unwrap());
        assert_eq!(editor.text(MOD), tidy);
        assert_eq!(editor.ask_at("formatting", MOD, "|"), json!([]));
    }
    editor.set(MOD, "!version 1\nA(:\n");
    assert!(editor.ask_at("formatting", MOD, "|").is_null());
}
