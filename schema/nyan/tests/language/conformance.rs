//! The cases in `tests/cases/cases.json`.

use std::fs;
use std::path::{Path, PathBuf};

use bartizan_nyan::{Database, Options, Source, Value, load};

use crate::support::imports;
use serde_json::{Value as Json, json};

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases")
}

fn cases() -> Vec<Json> {
    serde_json::from_str(&fs::read_to_string(root().join("cases.json")).unwrap()).unwrap()
}

/// A file and all that it imports, as a host would fetch them.
fn sources(file: &str) -> Vec<Source> {
    let mut wanted = vec![file.trim_end_matches(".nyan").to_owned()];
    let mut sources: Vec<Source> = Vec::new();
    while let Some(namespace) = wanted.pop() {
        let path = format!("{}.nyan", namespace.replace('.', "/"));
        match fs::read_to_string(root().join(&path)) {
            Ok(_) if sources.iter().any(|source| source.namespace == namespace) => {}
            Ok(text) => {
                wanted.extend(imports(&text));
                sources.push(Source::new(&path, &namespace, &text));
            }
            Err(_) => wanted.extend(namespace.rsplit_once('.').map(|(file, _)| file.to_owned())),
        }
    }
    sources
}

/// The sources of each case, once for each file.
pub(crate) fn samples() -> Vec<Vec<Source>> {
    let mut files: Vec<String> =
        cases().iter().map(|case| text(&case["file"]).to_owned()).collect();
    files.dedup();
    files.iter().map(|file| sources(file)).collect()
}

fn text(json: &Json) -> &str {
    json.as_str().unwrap()
}

fn to_json(database: &Database, value: &Value) -> Json {
    let list = |elements: &[Value]| {
        elements.iter().map(|element| to_json(database, element)).collect::<Vec<_>>()
    };
    match value {
        _ if value.as_f64() == Some(f64::INFINITY) => json!("inf"),
        _ if value.as_f64() == Some(f64::NEG_INFINITY) => json!("-inf"),
        Value::None => Json::Null,
        Value::Bool(truth) => json!(truth),
        Value::Int(number) => json!(number),
        Value::Float(number) => json!(number),
        Value::Text(text) | Value::File(text) => json!(**text),
        Value::Object(object) => json!(database.full_name(*object)),
        Value::OrderedSet(elements) => json!(list(elements)),
        Value::Set(elements) => {
            let mut elements = list(elements);
            elements.sort_by_key(|element| (element.as_i64(), element.to_string()));
            json!(elements)
        }
        Value::Dict(pairs) => {
            let pairs = pairs.iter().map(|(key, value)| {
                let key = to_json(database, key).to_string().replace('"', "");
                (key, to_json(database, value))
            });
            Json::Object(pairs.collect())
        }
    }
}

fn run_cases(resave: impl Fn(&str) -> String) {
    let cases = cases();
    assert_eq!(cases.len(), 74);
    for case in cases {
        let mut sources = sources(text(&case["file"]));
        for source in &mut sources {
            source.text = resave(&source.text).into();
        }
        let (mut database, diagnostics) = load(&sources, &Options::default());
        let lines: Vec<u64> = diagnostics.iter().map(|error| error.place.line.into()).collect();
        assert_eq!(lines, case["error_line"].as_u64().as_slice(), "{case}: {diagnostics:#?}");
        let Some(patches) = case["apply"].as_array() else {
            continue;
        };
        for patch in patches {
            database.apply(database.find(text(patch)).unwrap()).unwrap();
        }
        let object = database.find(text(&case["object"])).unwrap();
        let member = database.member_named(object, text(&case["member"])).unwrap();
        let value = database.value(object, member).unwrap();
        assert_eq!(to_json(&database, &value), case["value"], "{case}");
    }
}

#[test]
fn every_case_passes() {
    run_cases(str::to_owned);
}

#[test]
fn every_case_passes_however_it_was_saved() {
    run_cases(|text| text.replace('\n', "\r\n"));
    run_cases(|text| format!("\u{feff}{text}"));
    run_cases(|text| text.trim_end().to_owned());
    run_cases(|text| text.replace('\n', "  \n"));
}
