//! `docs/language.md` agrees with the code.

use bartizan_nyan::{Options, Source};

use crate::support::Loaded;
use crate::{errors, support};

const MANUAL: &str = include_str!("../../../../docs/language.md");

#[test]
fn the_examples_load_and_give_the_values_they_state() {
    let examples = MANUAL.split("```nyan").skip(1).map(|rest| {
        let text = rest.split("```").next().unwrap();
        Loaded::all(&[Source::new("t.nyan", "t", text)], &Options::default())
    });
    let [units, _, boats, archers] = &examples.collect::<Vec<_>>()[..] else {
        panic!("the manual has four examples");
    };
    assert_eq!(units.get("Scout", "speed"), "1.5");
    assert_eq!(boats.get("Trader", "speed"), "15");
    assert_eq!(archers.get("Marksman", "cost"), "{t.Wood: 50, t.Gold: 80}");
}

#[test]
fn every_code_of_the_error_cases_is_listed() {
    for diagnostic in errors::cases().flat_map(|case| support::problems(&case)) {
        let row = format!("| `{}` |", diagnostic.code);
        assert!(MANUAL.contains(&row), "{row}");
    }
}
