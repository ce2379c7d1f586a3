//! A small synthesizer: each tone is a wave, shaped in time and then filtered.

use std::f32::consts::{LN_2, PI, TAU};

use bartizan_rules::api::sound::{Sound, Tone, Wave};

use crate::noise;

/// Samples in a second of what [`synthesize`] gives.
pub const SAMPLE_RATE: u32 = 32_000;
const RATE: f32 = SAMPLE_RATE as f32;
const LONGEST: usize = 300 * SAMPLE_RATE as usize;
/// The most samples that one sound's notes may add up to; later ones are left out.
const MOST_WORK: usize = 12 * LONGEST;
const MOST_FORMANTS: usize = 4;
/// Wavers in a second.
const VIBRATO: f32 = 5.5;
/// Samples between changes of pitch.
const STEP: usize = 16;

fn samples(seconds: f32) -> usize {
    (seconds * RATE) as usize
}

/// The tones of `sound` played together, as samples from -1 to 1.
pub fn synthesize(sound: &Sound) -> Vec<f32> {
    mix_tones(&sound.tones, sound.echo)
}

pub(crate) fn mix_tones(tones: &[Tone], echo: f32) -> Vec<f32> {
    let (mut mix, mut work) = (Vec::new(), 0);
    for (seed, tone) in (0..).zip(tones) {
        let mut beat = 0;
        for &(pitch, beats) in (0..tone.repeats).flat_map(|_| &tone.notes.0) {
            let start = samples(tone.start + beat as f32 * tone.beat);
            let held = samples(beats as f32 * tone.beat);
            let end = (start + held + samples(tone.release)).min(LONGEST);
            if start >= end || work > MOST_WORK {
                break;
            }
            mix.resize(mix.len().max(end), 0.0);
            if let Some(pitch) = pitch {
                play(tone, pitch, held, noise::mix(seed, beat), &mut mix[start..end]);
                work += end - start;
            }
            beat += beats;
        }
    }
    if echo > 0.0 {
        mix = reverberate(mix, echo);
    }
    // Loud mixes are rounded off rather than clipped.
    mix.iter().map(|sample| if sample.is_finite() { sample.tanh() } else { 0.0 }).collect()
}

/// Adds one note, whose release begins `held` samples in, to `out`.
fn play(tone: &Tone, pitch: f32, held: usize, seed: u32, out: &mut [f32]) {
    let mut source = Source::new(tone.wave, pitch, seed);
    let mut muffler = tone.cutoff.map(|cutoff| Filter::new(cutoff, 0.8));
    let formants = tone.formants.0.iter().filter_map(|(pitch, _)| *pitch).take(MOST_FORMANTS);
    let mut formants: Vec<_> = formants.map(|pitch| Filter::new(pitch, 6.0)).collect();
    let fading = if tone.decay > 0.0 { (-LN_2 / (tone.decay * RATE)).exp() } else { 1.0 };
    let (mut level, length) = (tone.volume, out.len() as f32);
    for (index, out) in out.iter_mut().enumerate() {
        let at = index as f32;
        if index % STEP == 0 {
            let waver = tone.vibrato * (TAU * VIBRATO * at / RATE).sin();
            source.tune(pitch * ((tone.slide * at / length + waver) / 12.0).exp2());
        }
        let mut sample = source.next();
        if !formants.is_empty() {
            sample = 3.0 * formants.iter_mut().map(|it| it.pass(sample).band).sum::<f32>();
        }
        if let Some(muffler) = &mut muffler {
            sample = muffler.pass(sample).low;
        }
        let swell = (at / (tone.attack * RATE).max(1.0)).min(1.0);
        let linger = ((length - at) / (length - held as f32).max(1.0)).min(1.0);
        *out += sample * level * swell * linger;
        // Numbers this near to zero are slow to work with, and cannot be heard.
        level = if level < 1e-6 { 0.0 } else { level * fading };
    }
}

struct Source {
    wave: Wave,
    /// How far through one swing it is, and how far one sample takes it.
    phase: f32,
    pace: f32,
    seed: u32,
    hiss: Filter,
    /// One swing of a plucked string, which smooths itself as it goes round.
    string: Vec<f32>,
    plucked: usize,
}

impl Source {
    fn new(wave: Wave, pitch: f32, seed: u32) -> Self {
        let length = if wave == Wave::Plucked { (RATE / pitch).ceil().max(2.0) as u32 } else { 0 };
        // Plucked a fifth of the way along, with a little roughness.
        let drawn = |index: u32| {
            let along = index as f32 / length as f32;
            (along / 0.2).min((1.0 - along) / 0.8) * 1.4 - 0.7
                + 0.3 * noise::signed(noise::mix(seed, index))
        };
        let (hiss, string) = (Filter::new(pitch, 1.2), (0..length).map(drawn).collect());
        Self { wave, phase: 0.0, pace: 0.0, seed, hiss, string, plucked: 0 }
    }

    fn tune(&mut self, pitch: f32) {
        self.pace = (pitch / RATE).min(0.45);
        if self.wave == Wave::Noise {
            self.hiss = Filter { state: self.hiss.state, ..Filter::new(pitch, 1.2) };
        }
    }

    /// A saw whose drop is spread over two samples, which spares it false notes.
    fn saw(&self, phase: f32) -> f32 {
        let [after, before] = [phase, 1.0 - phase].map(|gap| (1.0 - gap / self.pace).max(0.0));
        2.0 * phase - 1.0 + after * after - before * before
    }

    fn next(&mut self) -> f32 {
        let phase = self.phase;
        self.phase = (phase + self.pace).fract();
        match self.wave {
            Wave::Triangle => 1.0 - 4.0 * ((phase + 0.25).fract() - 0.5).abs(),
            Wave::Saw => self.saw(phase),
            Wave::Square => self.saw(phase) - self.saw((phase + 0.5).fract()),
            Wave::Noise => {
                self.seed = self.seed.wrapping_add(1);
                // A lower band is narrower, and so would be quieter.
                let gain = (0.3 / self.pace.max(1e-4)).sqrt();
                self.hiss.pass(noise::signed(noise::mix(7, self.seed))).band * gain
            }
            Wave::Plucked => {
                let (length, at) = (self.string.len(), self.plucked);
                self.plucked = (at + 1) % length;
                self.string[at] = 0.25 * self.string[(at + length - 1) % length]
                    + 0.5 * self.string[at]
                    + 0.25 * self.string[self.plucked];
                let place = phase * length as f32;
                let [from, to] = [0, 1].map(|next| self.string[(place as usize + next) % length]);
                from + (to - from) * place.fract()
            }
            _ => (TAU * phase).sin(),
        }
    }
}

/// A state-variable filter, which is stable at any pitch.
struct Filter {
    tuning: f32,
    damping: f32,
    state: [f32; 2],
}

struct Filtered {
    low: f32,
    band: f32,
}

impl Filter {
    fn new(pitch: f32, sharpness: f32) -> Self {
        let tuning = (PI * (pitch / RATE).min(0.45)).tan();
        Self { tuning, damping: 1.0 / sharpness, state: [0.0; 2] }
    }

    fn pass(&mut self, sample: f32) -> Filtered {
        let Self { tuning, damping, state: [first, second] } = *self;
        let band = (first + tuning * (sample - second)) / (1.0 + tuning * (tuning + damping));
        let low = second + tuning * band;
        self.state = [2.0 * band - first, 2.0 * low - second];
        Filtered { low, band: band * damping }
    }
}

/// Adds the sound of a hall: several echoes of unrelated lengths, each duller than the last.
fn reverberate(mut dry: Vec<f32>, share: f32) -> Vec<f32> {
    dry.resize(dry.len() + samples(0.4 + share), 0.0);
    let mut wet = dry.clone();
    for length in [1009, 1277, 1531, 1801, 2153, 2591] {
        let (mut echo, mut dulled) = (vec![0.0; length], 0.0);
        for (index, (out, sample)) in wet.iter_mut().zip(&dry).enumerate() {
            let heard = &mut echo[index % length];
            dulled += 0.55 * (*heard - dulled);
            *heard = sample + 0.76 * dulled + 1e-12;
            *out += dulled * share * 0.2;
        }
    }
    wet
}
