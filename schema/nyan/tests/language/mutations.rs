//! Seeded damage to real files, checked against `invariants.rs`.

use fastrand::Rng;

use crate::{conformance, errors, formatting, invariants};

const PIECES: &[&str] = &[
    " ",
    " ",
    "    ",
    "\n",
    "\n",
    "\r",
    "\t",
    "\u{c}",
    "\u{a0}",
    "\u{feff}",
    "é",
    "“",
    "\0",
    "# note",
    "  # note\n",
    "\n\n",
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    "o{",
    "<",
    ">",
    ",",
    ":",
    ".",
    "...",
    "@",
    "=",
    "+=",
    "/=",
    "&=",
    "*",
    "+",
    "-",
    "\"",
    "'",
    "\\",
    "!",
    "0",
    "1.5",
    "inf",
    "9223372036854775806",
    "None",
    "pass",
    "import ",
    " as ",
    "Object",
    "Tag",
    "optional(",
    "[*]",
    "<Object>",
];

fn mutate(rng: &mut Rng, text: &mut String) {
    let at = text.floor_char_boundary(rng.usize(..=text.len()));
    let mut lines: Vec<&str> = text.split_inclusive('\n').collect();
    let words: Vec<&str> =
        text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if words.is_empty() {
        return;
    }
    match rng.u8(..6) {
        0 | 1 => text.insert_str(at, PIECES[rng.usize(..PIECES.len())]),
        2 => drop(text.drain(at..text.floor_char_boundary(at + rng.usize(1..6)))),
        3 => {
            lines.insert(rng.usize(..lines.len()), lines[rng.usize(..lines.len())]);
            *text = lines.concat();
        }
        // One word for another keeps the syntax, and so reaches the linker with cycles and clashes.
        _ => {
            let [old, new] = [(); 2].map(|()| words[rng.usize(..words.len())]);
            *text = format!("{}{}", &text[..at], text[at..].replacen(old, new, 1));
        }
    }
}

#[test]
fn damaged_files_keep_the_invariants() {
    let mut seeds: Vec<String> =
        conformance::samples().iter().map(|sources| sources[0].text.to_string()).collect();
    seeds.extend(errors::cases().map(|case| format!("!version 1\n{case}")));
    seeds.extend(vec![formatting::MESSY.to_owned(); 10]);
    let mut rng = Rng::with_seed(3);
    let mut well_formed = 0;
    for _ in 0..5_000 {
        let mut text = seeds[rng.usize(..seeds.len())].clone();
        for _ in 0..rng.usize(1..5) {
            mutate(&mut rng, &mut text);
        }
        let outcome = std::panic::catch_unwind(|| invariants::check(&text));
        well_formed += usize::from(outcome.unwrap_or_else(|_| panic!("failed on {text:?}")));
    }
    assert!(well_formed > 500, "only {well_formed} reached the formatter");
}
