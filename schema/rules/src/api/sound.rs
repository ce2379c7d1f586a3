//! Sounds, as `api/sound.nyan` declares and documents them.

use serde::{Deserialize, Serialize};

use super::ObjectName;
use super::media::FileName;
use crate::CivId;

const MOST_BEATS: usize = 4096;
const PITCHES: std::ops::RangeInclusive<f32> = 1.0..=20_000.0;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sound {
    #[serde(rename = "Entity")]
    pub object: ObjectName,
    #[serde(rename = "Music")]
    pub music: Option<ObjectName>,
    #[serde(rename = "Taunt")]
    pub taunt: Option<Taunt>,
    pub on: Vec<Occasion>,
    pub volume: f32,
    pub vary: f32,
    pub echo: f32,
    #[serde(rename = "Recording")]
    pub recordings: Vec<Recording>,
    #[serde(rename = "Tone")]
    pub tones: Vec<Tone>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Taunt {
    pub number: u32,
    pub words: String,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recording {
    pub audio: FileName,
    pub weight: u32,
    pub civilisation: Option<CivId>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tone {
    pub wave: Wave,
    pub notes: Notes,
    pub beat: f32,
    pub start: f32,
    pub repeats: u32,
    pub volume: f32,
    pub attack: f32,
    pub decay: f32,
    pub release: f32,
    pub slide: f32,
    pub vibrato: f32,
    pub cutoff: Option<f32>,
    pub formants: Notes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Wave {
    #[serde(rename = "SineWave")]
    Sine,
    #[serde(rename = "TriangleWave")]
    Triangle,
    #[serde(rename = "SawWave")]
    Saw,
    #[serde(rename = "SquareWave")]
    Square,
    #[serde(rename = "PluckedWave")]
    Plucked,
    #[serde(rename = "NoiseWave")]
    Noise,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Foley {
    pub during: Vec<ObjectName>,
    pub sound: ObjectName,
    pub at: f32,
    pub only: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[non_exhaustive]
pub enum Occasion {
    OnPress,
    OnRefusal,
    OnShortage,
    OnChat,
    OnFlare,
    OnTribute,
    OnResearch,
    OnAge,
    OnAnnouncement,
    OnCapture,
    OnFind,
    OnHerding,
    OnArmyAttacked,
    OnTownAttacked,
    OnPredator,
    OnTemptation,
    OnSpying,
    OnPickUp,
    OnDeparture,
    OnExhaustion,
    OnNoRoom,
    OnBell,
    OnAllClear,
    OnPurchase,
    OnSale,
    OnLock,
    OnUnlock,
    OnMonument,
    OnMonumentLost,
    OnHoard,
    OnHoardLost,
    OnLesson,
    OnDefeat,
    OnWin,
    OnLoss,
}

/// Stretches of one pitch in hertz, or of silence, each with its number of beats.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Notes(pub Vec<(Option<f32>, u32)>);

/// The hertz of a note such as `F#3`.
fn pitch_of(note: &str) -> Option<f32> {
    let mut letters = note.chars();
    let letter = letters.next()?.to_ascii_uppercase();
    let (accidental, octave) = match letters.as_str() {
        rest if rest.starts_with('#') => (1, &rest[1..]),
        rest if rest.starts_with('b') => (-1, &rest[1..]),
        rest => (0, rest),
    };
    let step = "C.D.EF.G.A.B".find(letter).filter(|_| letter != '.')? as i32;
    let from_a4 = step + accidental - 9 + 12 * (i32::from(octave.parse::<u8>().ok()?) - 4);
    Some(440.0 * (from_a4 as f32 / 12.0).exp2())
}

impl TryFrom<String> for Notes {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let mut notes: Vec<(Option<f32>, u32)> = Vec::new();
        for (beat, word) in text.split_whitespace().filter(|&word| word != "|").enumerate() {
            match (word, notes.last_mut()) {
                _ if beat == MOST_BEATS => {
                    return Err(format!("a tone has at most {MOST_BEATS} beats"));
                }
                ("-", Some((_, beats))) => *beats += 1,
                ("-" | ".", _) => notes.push((None, 1)),
                _ => match word.parse().ok().or_else(|| pitch_of(word)) {
                    Some(pitch) if PITCHES.contains(&pitch) => notes.push((Some(pitch), 1)),
                    _ => {
                        return Err(format!(
                            "`{word}` is no note: write one such as `F#3`, hertz from 1 to 20000, `-` or `.`"
                        ));
                    }
                },
            }
        }
        Ok(Self(notes))
    }
}

impl From<Notes> for String {
    fn from(notes: Notes) -> Self {
        let stretches = notes.0.into_iter().map(|(pitch, beats)| {
            let held = " -".repeat(beats.saturating_sub(1) as usize);
            pitch.map_or(".".into(), |hertz| hertz.to_string()) + &held
        });
        stretches.collect::<Vec<_>>().join(" ")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn notes_are_named_or_in_hertz_and_may_be_held() {
        let notes = |text: &str| Notes::try_from(text.to_owned()).map(|notes| notes.0);
        let played = vec![(Some(440.0), 3), (None, 1), (Some(220.0), 1), (Some(60.5), 1)];
        assert_eq!(notes("A4 - | - . a3 60.5"), Ok(played));
        assert_eq!(notes("A#2"), notes("Bb2"));
        for bad in ["H2", "A", "A99", "0", "NaN", ".4", "é4", &"A4 ".repeat(MOST_BEATS + 1)] {
            assert!(notes(bad).is_err(), "{bad}");
        }
    }
}
