//! Writes a pack's synthesized sounds as WAV files, to judge them one by one.
//!
//! ```text
//! cargo run -p bartizan-art --example sounds -- PACK FOLDER
//! ```

use std::error::Error;
use std::path::PathBuf;

use bartizan_art::{SAMPLE_RATE, synthesize};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [pack, folder] = &arguments[..] else { return Err("usage: sounds PACK FOLDER".into()) };
    let library = bartizan_rules::Library::new(pack.parent().map(Into::into), Vec::new());
    let packs = library.stack(&arguments[..1]);
    let checked = packs.map_or_else(bartizan_rules::Checked::failed, bartizan_rules::check);
    checked.diagnostics.iter().for_each(|diagnostic| eprintln!("{diagnostic}"));
    let rules = checked.rules.ok_or("the pack has errors")?;

    std::fs::create_dir_all(folder)?;
    for sound in rules.media.sounds.iter().filter(|sound| !sound.tones.is_empty()) {
        let (name, samples) = (sound.object.as_str(), synthesize(sound));
        let peak = samples.iter().fold(0.0, |peak, sample| sample.abs().max(peak)) * sound.volume;
        println!("{name}: {:.2} s, peak {peak:.2}", samples.len() as f32 / SAMPLE_RATE as f32);
        std::fs::write(folder.join(format!("{name}.wav")), wav(&samples))?;
    }
    Ok(())
}

/// One channel of 16 bits.
fn wav(samples: &[f32]) -> Vec<u8> {
    let [format, length] = [1 | 1 << 16, 2 * samples.len() as u32];
    let words = |numbers: &[u32]| Vec::from_iter(numbers.iter().flat_map(|it| it.to_le_bytes()));
    let mut file = [b"RIFF", &words(&[36 + length])[..], b"WAVEfmt "].concat();
    file.extend(words(&[16, format, SAMPLE_RATE, 2 * SAMPLE_RATE, 2 | 16 << 16]));
    file.extend([b"data", &words(&[length])[..]].concat());
    file.extend(samples.iter().flat_map(|sample| ((sample * 32767.0) as i16).to_le_bytes()));
    file
}
