//! Jobs, variants, takeovers and conditions, which the built-in game does not use yet.

use bartizan_rules::TextFile;
use bartizan_runtime::testing;

use crate::marches_with;

#[test]
fn the_rule_tests_pass() {
    let rules = marches_with(include_str!("forms.nyan").trim_start_matches("!version 1"));
    let (file, _) = TextFile::decode("forms.toml", include_bytes!("forms.toml"));
    let outcomes = testing::run(&rules, &file, true);
    let failures: Vec<_> = outcomes
        .iter()
        .filter_map(|outcome| outcome.failure.as_ref())
        .map(ToString::to_string)
        .collect();
    assert!(outcomes.len() > 1 && failures.is_empty(), "{failures:#?}");
}
