//! What each part must never know.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::support::repository;

fn files_under(folder: &Path, found: &mut Vec<PathBuf>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            files_under(&path, found);
        } else {
            found.push(path);
        }
    }
}

/// Each line of the Rust files under `folders`, bar comments and strings, with its place.
fn code_in(folders: &[&str]) -> Vec<(String, String)> {
    let mut files = Vec::new();
    folders.iter().for_each(|folder| files_under(&repository(folder), &mut files));
    let mut lines = Vec::new();
    for file in files.iter().filter(|file| file.extension().is_some_and(|ending| ending == "rs")) {
        for (index, line) in fs::read_to_string(file).unwrap().lines().enumerate() {
            let outside_strings: Vec<_> = line.split('"').step_by(2).collect();
            let code = outside_strings.join(" ").split("//").next().unwrap().to_owned();
            lines.push((format!("{}:{}", file.display(), index + 1), code));
        }
    }
    assert!(lines.len() > 100);
    lines
}

fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|c: char| !c.is_alphanumeric() && c != '_')
}

/// Whether a line names a float type, or has a literal such as `0.5`, `2.` or `1e3`.
fn has_float(code: &str) -> bool {
    let tokens = code.replace("..", " ");
    let mut tokens = tokens.split(|c: char| !c.is_alphanumeric() && !"_.".contains(c));
    let is_literal = |token: &str| {
        token.starts_with(|c: char| c.is_ascii_digit())
            && !token.starts_with("0x")
            && token.parse::<u128>().is_err()
            && token.parse::<f64>().is_ok()
    };
    words(code).any(|word| word.ends_with("f32") || word.ends_with("f64")) || tokens.any(is_literal)
}

const DETERMINISTIC: &[&str] =
    &["engine/sim/src", "engine/path/src", "engine/mapgen/src", "engine/ai/src"];

#[test]
fn the_simulation_has_no_floats() {
    for float in ["let x: f32 = y", "x * 0.5", "from_num(2.)", "1e3", "3f64", "x.as_secs_f64()"] {
        assert!(has_float(float), "{float}");
    }
    for sound in ["pair.0.1", "0..10", "0xe5", "1.max(x)"] {
        assert!(!has_float(sound), "{sound}");
    }
    for (place, code) in code_in(DETERMINISTIC) {
        assert!(!has_float(&code), "{place} uses a float");
    }
}

#[test]
fn the_simulation_has_no_clocks_files_or_unordered_tables() {
    let banned = [
        "Instant",
        "SystemTime",
        "HashMap",
        "HashSet",
        "FxHashMap",
        "FxHashSet",
        "fs",
        "io",
        "net",
        "thread",
        "env",
    ];
    for (place, code) in code_in(DETERMINISTIC) {
        assert_eq!(words(&code).find(|word| banned.contains(word)), None, "{place}");
    }
}

#[test]
fn the_simulation_parses_no_number_while_it_runs() {
    for (place, code) in code_in(DETERMINISTIC) {
        assert!(!code.contains("Fixed::lit(") || code.contains("const"), "{place}: use `fixed!`");
    }
}

/// The crates that `name` depends on directly, as the lock file has them.
fn dependencies(name: &str) -> Vec<String> {
    let lock = fs::read_to_string(repository("Cargo.lock")).unwrap();
    let packages = lock
        .split("[[package]]")
        .filter(|package| package.contains(&format!("name = \"{name}\"\n")));
    let listed = packages.flat_map(str::lines).filter_map(|line| line.strip_prefix(" \""));
    listed.map(|entry| entry.split([' ', '"']).next().unwrap().to_owned()).collect()
}

fn reaches(from: &str, to: &str) -> bool {
    let (mut seen, mut pending) = (BTreeSet::new(), dependencies(from));
    while let Some(next) = pending.pop() {
        if seen.insert(next.clone()) {
            pending.extend(dependencies(&next));
        }
    }
    seen.contains(to)
}

#[test]
fn nothing_outside_the_converter_depends_on_the_genie_readers() {
    assert!(reaches("bartizan", "bartizan-converter"));
    for member in
        ["engine", "schema"].iter().flat_map(|folder| fs::read_dir(repository(folder)).unwrap())
    {
        let name = format!("bartizan-{}", member.unwrap().file_name().display());
        assert!(!dependencies(&name).is_empty(), "{name} is not in the lock file");
        assert!(!reaches(&name, "bartizan-converter"), "{name} depends on the converter");
    }
    assert!(!reaches("bartizan-converter", "bartizan-sim"));
    // The command can reach the converter, so the readers must be private to it.
    let library = fs::read_to_string(repository("converter/src/lib.rs")).unwrap();
    for line in
        library.lines().filter(|line| line.starts_with("pub use") || line.starts_with("pub mod"))
    {
        assert!(line.ends_with("Error;") || line == "pub mod fuzz;", "{line}");
    }
    for (place, code) in code_in(&["engine", "schema", "src"]) {
        assert!(!code.contains("bartizan_converter::fuzz") && !code.contains("#[path"), "{place}");
    }
}

#[test]
fn rule_work_never_builds_the_gpu() {
    assert!(reaches("bartizan-client", "wgpu"));
    for name in ["bartizan-runtime", "bartizan-art", "bartizan-converter", "bartizan-lsp"] {
        assert!(!reaches(name, "wgpu"), "{name}");
    }
}

#[test]
fn what_runs_in_a_browser_leaves_files_clocks_and_threads_to_the_platform_layer() {
    // These do not run there.
    let native = [
        "data_folder/",
        "watcher/",
        "costs.rs",
        "screenshot.rs",
        "speaker.rs",
        "/dial.rs",
        "tests",
    ];
    let banned = [
        "std::fs",
        "time::Instant",
        "Instant}",
        "SystemTime::now",
        "thread::spawn",
        "thread::Builder",
        "process::",
        ".exists()",
        ".canonicalize()",
    ];
    let folders = ["schema/rules/src", "converter/src"].into_iter().chain([
        "engine/art/src",
        "engine/client/src",
        "engine/runtime/src",
    ]);
    for (place, code) in code_in(&Vec::from_iter(folders)) {
        // Only a test unwraps.
        let is_allowed = code.contains("bartizan_platform") || code.contains(".unwrap()");
        if !is_allowed && native.iter().all(|it| !place.contains(it)) {
            assert_eq!(banned.iter().find(|it| code.contains(**it)), None, "{place}");
        }
    }
}
