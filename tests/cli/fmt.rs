//! `bartizan fmt`.

use std::fs;

use crate::support::{Scratch, repository};

const UNTIDY: &str = "!version 1\nA( ):\n    n:int=1 # café\n";
const TIDY: &str = "!version 1\n\nA():\n    n : int = 1  # café\n";

fn with_rules(bytes: impl AsRef<[u8]>) -> Scratch {
    let scratch = Scratch::new();
    scratch.write_mod("m", "marches", "");
    scratch.write("m/rules.nyan", bytes);
    scratch
}

#[test]
fn files_are_tidied_and_keep_their_encoding_and_line_ends() {
    let savers: [fn(&str) -> Vec<u8>; 4] = [
        |text| text.into(),
        |text| text.replace('\n', "\r\n").into(),
        |text| format!("\u{feff}{text}").into(),
        |text| {
            let text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        },
    ];
    for save in savers {
        let scratch = with_rules(save(UNTIDY));
        let saved = || fs::read(scratch.path("m/rules.nyan")).unwrap();
        let listed = scratch.run(&["fmt", "m", "--check"]).fails_saying(&["1 file"]).out;
        assert!(listed.contains("rules.nyan") && saved() == save(UNTIDY));
        scratch.run(&["fmt", "m"]).succeeds();
        assert_eq!(saved(), save(TIDY));
        assert_eq!(scratch.run(&["fmt", "m", "--check"]).succeeds().out, "");
    }
}

#[test]
fn a_file_that_cannot_be_read_is_left_alone_and_the_rest_are_done() {
    let broken: [(&[u8], _); 2] = [
        (b"!version 1\nA( :\n", "rules.nyan:2"),
        (b"!version 1\nA( ):\n    pass # caf\xe9\n", "1252"),
    ];
    for (bytes, complaint) in broken {
        let scratch = with_rules(bytes);
        scratch.write("m/z.nyan", UNTIDY);
        scratch.run(&["fmt", "m"]).fails_saying(&[complaint]);
        assert_eq!(fs::read(scratch.path("m/rules.nyan")).unwrap(), bytes);
        assert_eq!(scratch.read("m/z.nyan"), TIDY);
    }
}

#[test]
fn the_api_the_built_in_packs_and_the_examples_are_formatted() {
    let folders = ["schema/rules/api", "rulesets", "examples/mods", "examples/aok_mods"];
    let entries = folders.iter().flat_map(|folder| fs::read_dir(repository(folder)).unwrap());
    let paths: Vec<_> = entries.map(|it| it.unwrap().path().display().to_string()).collect();
    let arguments: Vec<_> =
        ["fmt", "--check"].into_iter().chain(paths.iter().map(|it| &**it)).collect();
    Scratch::new().run(&arguments).succeeds();
}
