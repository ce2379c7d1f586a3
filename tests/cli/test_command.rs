//! `bartizan test`.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::check::{blocks, manual};
use crate::support::Scratch;

const TESTS: &str = r#"[[test]]
name = "passes"
steps = [{ set = { player1.wood = 5 } }, { expect = { "player1.wood" = 5 } }]

[[test]]
name = "fails <&>"
steps = [
  { wait = 2 },
  { expect = { "player1.wood" = [1, inf] } },
]
"#;

fn with_tests(tests: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write_mod("m", "marches", "");
    scratch.write("m/tests/a.toml", tests);
    scratch
}

#[test]
fn the_manuals_test_passes() {
    let scratch = with_tests(blocks(&manual("testing"), "toml")[0]);
    assert_eq!(scratch.run(&["test", "m", "--twin", "--json"]).succeeds().json()["passed"], 1);
}

#[test]
fn a_failure_names_its_line_step_time_and_values_in_every_format() {
    let scratch = with_tests(TESTS);
    let message = "a.toml:9: step 2, at 2.00 s: expected player1.wood = [1, inf], found 0";
    let ran = scratch.run(&["test", "m", "m", "--junit", "out/r.xml"]).fails_saying(&[]);
    assert!(ran.out.contains(message) && ran.out.ends_with("1 passed, 1 failed\n"), "{}", ran.out);
    let xml = scratch.read("out/r.xml");
    assert!(xml.contains("tests=\"2\" failures=\"1\"") && xml.contains("fails &lt;&amp;&gt;"));
    let printed = scratch.run(&["test", "m", "--json"]).json();
    assert_eq!([&printed["passed"], &printed["failed"]], [1, 1]);
    assert!(printed["tests"][1]["message"].as_str().unwrap().ends_with(message));
}

#[test]
fn given_files_run_in_place_of_the_packs() {
    let scratch = with_tests(TESTS);
    scratch.write("b.toml", TESTS.split("\n\n").next().unwrap());
    assert_eq!(
        scratch.run(&["test", "m", "--file", "b.toml", "--json"]).succeeds().json()["passed"],
        1
    );
    scratch.run(&["test", "m", "--file", "c.toml"]).fails_saying(&["c.toml"]);
    scratch.write("c.toml", "");
    assert!(scratch.run(&["test", "m", "--file", "c.toml"]).err.contains("c.toml has no [[test]]"));
}

#[test]
fn a_mistake_in_a_test_is_a_failure_with_a_suggestion() {
    let mistakes = [
        ("{ wiat = 1 }", "did you mean `wait`?"),
        ("{ wait = 1, at = [1, 1] }", "takes no `at`"),
        ("{ place = \"Archr\", at = [1, 1] }", "did you mean `Archer`?"),
        ("{ place = \"Archer\", at = [99, 1] }", "off the map"),
        ("{ expect = { \"x.hp\" = 1 } }", "no label is called `x`"),
    ];
    for (step, complaint) in mistakes {
        let scratch = with_tests(&format!("[[test]]\nname = \"t\"\nsteps = [{step}]\n"));
        let ran = scratch.run(&["test", "m"]).fails_saying(&[]);
        assert!(ran.out.contains("a.toml:3") && ran.out.contains(complaint), "{}", ran.out);
    }
}

#[test]
fn watching_runs_the_tests_again_on_a_save() {
    let scratch = with_tests(TESTS);
    let mut command = scratch.command(&["test", "m", "--watch"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    let (sender, tallies) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        lines.filter(|line| line.contains("passed,")).try_for_each(|line| sender.send(line))
    });
    let next = || tallies.recv_timeout(std::time::Duration::from_secs(60)).ok();
    let before = next();
    scratch.write("mended", TESTS.replace("[1, inf]", "0"));
    std::fs::rename(scratch.path("mended"), scratch.path("m/tests/a.toml")).unwrap();
    let after = next();
    child.kill().and_then(|()| child.wait()).unwrap();
    assert_eq!([before.unwrap(), after.unwrap()], ["1 passed, 1 failed", "2 passed, 0 failed"]);
}
