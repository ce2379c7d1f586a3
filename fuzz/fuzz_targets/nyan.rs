//! Loads, patches and formats arbitrary text. `docs/language.md` says how to run it.

#![no_main]

#[path = "../../schema/nyan/tests/language/invariants.rs"]
mod invariants;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    invariants::check(&String::from_utf8_lossy(bytes));
});
