//! Random edits and requests. `BARTIZAN_SEEDS` says how many runs to make.

use bartizan_rules::{Library, check};
use fastrand::Rng;
use serde_json::{Value, json};

use super::editor::{Editor, capabilities};
use super::{MOD, packs};

const FILES: [&str; 3] = ["game/prelude.nyan", "game/rules.nyan", MOD];

const RULES: &str = "import game.rules as g\n# Tall, 弓.\nGiant(g.Archer):\n    name = \"Géant 🏹\"\n    \
    size : dict(text, optional(Resource)) = {\n        \"é\": Wood,\n    }\n    Bow(g.Archer.Bow):\n        \
    Attack.damage[Pierce] += 1\nFar<g.Archer.Bow>[+SoundAbility]():\n    range @+= 1\n";

const PIECES: &str = "\n|\r\n|\n    |\n        | |\t|(|)|{|}|[|]|<|>|,|.|:| = |+=|@|#|\"|'|\\|`|é|弓|🏹|\u{a0}|“|-|1|\
    Unit|Object|game.|unit:4|range|None|import | as |pass|A():\n|x : int|;|!";

const REQUESTS: [&str; 10] = [
    "completion",
    "hover",
    "definition",
    "references",
    "documentHighlight",
    "prepareRename",
    "rename",
    "documentSymbol",
    "formatting",
    "codeAction",
];

#[test]
fn after_any_edits_it_agrees_with_a_fresh_check_and_every_range_is_true() {
    let seeds = std::env::var("BARTIZAN_SEEDS").map_or(3, |count| count.parse().unwrap());
    for seed in 0..seeds {
        println!("seed {seed}");
        let (mut rng, mut capabilities) = (Rng::with_seed(seed), capabilities());
        let encoding = ["utf-16", "utf-8", "utf-32"][seed as usize % 3];
        capabilities["general"] = json!({"positionEncodings": [encoding]});
        let mut editor = Editor::start_in(packs(RULES), Some(""), capabilities);
        FILES.iter().for_each(|file| editor.open(file));
        for _ in 0..30 {
            let file = FILES[rng.usize(..5).min(2)];
            if rng.u8(..4) == 0 {
                editor.set(file, &editor.scratch.read(file));
            }
            let offset = edit(&mut editor, &mut rng, file);
            for method in REQUESTS {
                let offset = if rng.bool() { offset } else { place(&mut rng, &editor.text(file)) };
                let mut params = editor.at_offset(file, offset);
                params["newName"] =
                    (*rng.choice(&["Fresh", "Unit", "Body", "range"]).unwrap()).into();
                let response = editor.request(&format!("textDocument/{method}"), params);
                assert!(
                    response["error"].is_null() || response["error"]["code"] == -32803,
                    "{response}"
                );
                check_ranges(&editor, file, &response["result"]);
            }
            compare(&mut editor);
        }
        editor.quit();
    }
}

/// A place in a text that is inside no character or line end.
fn place(rng: &mut Rng, text: &str) -> usize {
    fitted(text, rng.usize(..=text.len()))
}

fn fitted(text: &str, offset: usize) -> usize {
    text[..text.floor_char_boundary(offset)].trim_end_matches('\r').len()
}

/// Makes one edit, and gives the place after it.
fn edit(editor: &mut Editor, rng: &mut Rng, file: &str) -> usize {
    let text = editor.text(file);
    let start = place(rng, &text);
    let end = if rng.bool() { start } else { fitted(&text, start + rng.usize(..12)) };
    let pieces: Vec<_> = PIECES.split('|').collect();
    let new: String = (0..rng.usize(..3)).map(|_| *rng.choice(&pieces).unwrap()).collect();
    editor.splice(file, start..end, &new);
    start + new.len()
}

/// Every range in an answer must be in the file that it is about.
fn check_ranges(editor: &Editor, file: &str, answer: &Value) {
    let uri = answer.get("uri").or(answer["textDocument"].get("uri"));
    let file = uri.map_or(file.to_owned(), |uri| editor.file(uri));
    match answer {
        Value::Object(fields) if fields.contains_key("start") => drop(editor.bytes(&file, answer)),
        Value::Object(fields) => fields.values().for_each(|it| check_ranges(editor, &file, it)),
        Value::Array(items) => items.iter().for_each(|it| check_ranges(editor, &file, it)),
        _ => {}
    }
}

/// The server must show the errors of checking each pack from scratch.
fn compare(editor: &mut Editor) {
    let mut stack = Library::default().stack(&[editor.scratch.path("mod")]).unwrap();
    for (pack, path) in FILES.iter().filter_map(|file| file.split_once('/')) {
        let text = editor.text(&format!("{pack}/{path}"));
        stack.iter_mut().find(|it| it.name() == pack).unwrap().draft(path, &text);
    }
    let checks = [check(stack[..1].to_vec()), check(stack)];
    for file in FILES {
        let errors =
            checks.iter().flat_map(|it| it.errors()).filter(|it| it.place.file.ends_with(file));
        let marked = errors.map(|error| {
            let line = error.place.source_line.chars();
            let marked =
                line.skip(error.place.column as usize - 1).take(error.place.length as usize);
            format!("{} {}", error.code, marked.collect::<String>())
        });
        let [expected, shown] =
            [marked.collect(), editor.errors(file)].map(std::collections::BTreeSet::from_iter);
        assert_eq!(shown, expected, "in:\n{}", editor.text(file));
    }
}
