//! Decodes arbitrary bytes as an SLP sprite. `docs/media.md` says how to run it.

#![no_main]
#![allow(dead_code, reason = "the readers have more than this uses")]

#[path = "../../converter/src/media/formats/bytes.rs"]
mod bytes;
#[path = "../../converter/src/media/formats/slp.rs"]
mod slp;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let frames = slp::frames(file).unwrap_or_default();
    assert!(frames.iter().all(|frame| frame.pixels.len() == frame.width * frame.height));
    assert!(frames.iter().map(|frame| frame.pixels.len()).sum::<usize>() <= slp::MOST_PIXELS);
});
