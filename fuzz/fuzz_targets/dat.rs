//! Reads arbitrary bytes as a dat, deflated or not. `docs/converting.md` says how to run it.

#![no_main]
#![allow(dead_code, unused_imports, reason = "the reader has more than this uses")]

#[path = "../../converter/src/dat/mod.rs"]
mod dat;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let _ = dat::Dat::parse(file);
    if let Err(dat::DatError::Damaged { offset, .. }) = dat::Dat::from_inflated(file) {
        assert!(offset <= file.len());
    }
});
