//! Lists arbitrary bytes as a DRS archive. `docs/media.md` says how to run it.

#![no_main]
#![allow(dead_code, reason = "the readers have more than this uses")]

#[path = "../../converter/src/media/formats/bytes.rs"]
mod bytes;
#[path = "../../converter/src/media/formats/drs.rs"]
mod drs;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    if let Ok(entries) = drs::entries(std::io::Cursor::new(file), file.len()) {
        assert!(entries.len() * 12 <= file.len());
    }
});
