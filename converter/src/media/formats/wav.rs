//! WAV sounds, which the game stores with sizes that are not always true.

use super::bytes::{Bytes, Result, damaged};

/// The same sound as a well-formed file that has only its format and its samples.
pub(crate) fn tidied(file: &[u8]) -> Result<Vec<u8>> {
    let mut at = Bytes::at(file, 0);
    let header = at.take(12)?;
    if !header.starts_with(b"RIFF") || !header.ends_with(b"WAVE") {
        return damaged(0, "this is not a WAV sound");
    }
    let (mut format, mut samples) = (None, None);
    while at.left() >= 8 {
        let (id, size) = (at.take(4)?, at.size()?);
        let chunk = at.take(size.min(at.left()))?;
        at.offset += chunk.len() % 2;
        match id {
            b"fmt " if chunk.len() >= 16 => format = format.or(Some(chunk)),
            b"data" => samples = samples.or(Some(chunk)),
            _ => {}
        }
    }
    let Some((format, samples)) = format.zip(samples) else {
        return damaged(file.len(), "the sound ends without a format or without samples");
    };
    let block = usize::from(Bytes::at(format, 12).u16()?).max(1);
    let samples = &samples[..samples.len() - samples.len() % block];
    let body = [b"WAVE", &chunk(b"fmt ", format)[..], &chunk(b"data", samples)].concat();
    Ok(chunk(b"RIFF", &body))
}

fn chunk(id: &[u8; 4], body: &[u8]) -> Vec<u8> {
    [id, &(body.len() as u32).to_le_bytes(), body, &[0][..body.len() % 2]].concat()
}
