//! Picks, loads and plays sounds.

use std::io::Cursor;
use std::sync::Arc;

use bartizan_art::{SAMPLE_RATE, synthesize, synthesize_later};
use bartizan_platform::{Task, fresh_seed};
use bartizan_rules::api::ObjectName;
use bartizan_rules::api::sound::Sound;
use bartizan_rules::{CivId, Rules};
use kira::backend::Backend;
use kira::sound::PlaybackState;
use kira::sound::static_sound::{StaticSoundData, StaticSoundHandle};
use kira::{AudioManager, Decibels, Frame, Panning, Semitones, Tween};
use rustc_hash::FxHashMap;

use super::{Channel, Noise};

/// A recording by its place in its sound; or with none, the sound's tones.
type Take = Option<usize>;
type Loaded = Result<StaticSoundData, String>;

struct Clip {
    data: StaticSoundData,
    playing: Option<StaticSoundHandle>,
}

enum Music {
    Silent,
    /// With its volume.
    Loading(Task<Loaded>, f32),
    Playing(StaticSoundHandle, f32),
}

pub(super) struct Mixer<B: Backend> {
    manager: AudioManager<B>,
    rules: Arc<Rules>,
    volumes: [f32; 3],
    clips: FxHashMap<(ObjectName, Take), Clip>,
    /// The clip of the last answer.
    voice: Option<(ObjectName, Take)>,
    music: Music,
    /// The pieces of music that are still to be played in this round.
    programme: Vec<Sound>,
    /// The pieces that would not load.
    unplayable: Vec<ObjectName>,
    random: fastrand::Rng,
    pub(super) warnings: Vec<String>,
}

fn decibels(gain: f32) -> Decibels {
    Decibels((20.0 * gain.log10()).max(Decibels::SILENCE.0))
}

fn is_heard(handle: &StaticSoundHandle) -> bool {
    handle.state() == PlaybackState::Playing
}

fn of_samples(samples: impl Iterator<Item = f32>) -> StaticSoundData {
    let frames = samples.map(Frame::from_mono).collect();
    StaticSoundData { sample_rate: SAMPLE_RATE, frames, settings: Default::default(), slice: None }
}

/// A short blip that stands in for a sound that cannot be played.
fn placeholder() -> StaticSoundData {
    of_samples((0..3000_u16).map(|at| (f32::from(at) * 0.12).sin() * f32::from(3000 - at) / 2e4))
}

fn load(rules: &Rules, sound: &Sound, take: Take) -> Loaded {
    let Some(take) = take else { return Ok(of_samples(synthesize(sound).into_iter())) };
    let asset = rules.asset(&sound.recordings[take].audio);
    let failed = |cause: &dyn std::fmt::Display| format!("cannot play {asset}: {cause}");
    let bytes = asset.read().map_err(|cause| failed(&cause))?;
    // The decoders are not ours, and a file is whatever a pack's author saved.
    let decoded = std::panic::catch_unwind(|| StaticSoundData::from_cursor(Cursor::new(bytes)));
    let data = decoded.map_err(|_| failed(&"it is damaged"))?.map_err(|cause| failed(&cause))?;
    Some(data).filter(|data| data.sample_rate > 0).ok_or_else(|| failed(&"it has no sample rate"))
}

/// One of the civilisation's own recordings, or else of the common ones, by weight.
fn pick(sound: &Sound, civ: Option<CivId>, random: &mut fastrand::Rng) -> Take {
    let of =
        |civ| sound.recordings.iter().enumerate().filter(move |(_, it)| it.civilisation == civ);
    let takes = if of(civ).next().is_some() { of(civ) } else { of(None) };
    let total: u64 = takes.clone().map(|(_, it)| u64::from(it.weight)).sum();
    let mut drawn = random.u64(..total.max(1));
    let chosen = takes
        .clone()
        .find(|(_, it)| drawn.checked_sub(it.weight.into()).map(|left| drawn = left).is_none());
    chosen.or(takes.clone().next()).map(|(take, _)| take)
}

impl<B: Backend> Mixer<B> {
    pub(super) fn new(manager: AudioManager<B>, rules: Arc<Rules>) -> Self {
        Self {
            manager,
            rules,
            volumes: [0.0; 3],
            clips: FxHashMap::default(),
            voice: None,
            music: Music::Silent,
            programme: Vec::new(),
            unplayable: Vec::new(),
            random: fastrand::Rng::with_seed(fresh_seed()),
            warnings: Vec::new(),
        }
    }

    pub(super) fn reload(&mut self, rules: Arc<Rules>) {
        self.rules = rules;
        self.clips.clear();
        self.programme.clear();
        self.unplayable.clear();
    }

    pub(super) fn set_volumes(&mut self, volumes: [f32; 3]) {
        // The ear takes the square for half as loud at half way.
        self.volumes = volumes.map(|volume| volume * volume);
        if let Music::Playing(handle, volume) = &mut self.music {
            handle.set_volume(
                decibels(*volume * self.volumes[Channel::Music as usize]),
                Tween::default(),
            );
        }
    }

    pub(super) fn play(&mut self, noise: &Noise) {
        let gain = noise.gain * self.volumes[noise.channel as usize];
        let sound = self.rules.media.sounds.iter().find(|sound| sound.object == noise.sound);
        let Some(sound) = sound.filter(|_| gain > 0.0) else { return };
        let key = (noise.sound.clone(), pick(sound, noise.civ, &mut self.random));
        if noise.channel == Channel::Voices {
            let last = self.voice.replace(key.clone()).filter(|last| *last != key);
            let speaking = last.and_then(|last| self.clips.get_mut(&last)?.playing.take());
            speaking.into_iter().for_each(|mut handle| handle.stop(Tween::default()));
        }
        let clip = self.clips.entry(key).or_insert_with_key(|&(_, take)| {
            let loaded = load(&self.rules, sound, take).map_err(|cause| self.warnings.push(cause));
            Clip { data: loaded.unwrap_or_else(|()| placeholder()), playing: None }
        });
        if !clip.playing.as_ref().is_some_and(is_heard) && clip.data.num_frames() > 0 {
            let pitch = Semitones(f64::from(sound.vary) * (self.random.f64() * 2.0 - 1.0));
            let data = clip.data.volume(decibels(gain * sound.volume)).panning(Panning(noise.pan));
            clip.playing = self.manager.play(data.playback_rate(pitch)).ok();
        }
    }

    /// Starts the next piece once the last has ended.
    pub(super) fn tend_music(&mut self) {
        let level = self.volumes[Channel::Music as usize];
        self.music = match std::mem::replace(&mut self.music, Music::Silent) {
            Music::Silent if level > 0.0 => self.next_piece().unwrap_or(Music::Silent),
            Music::Loading(mut loading, volume) => {
                let loaded = loading.poll();
                if loading.is_pending() {
                    return self.music = Music::Loading(loading, volume);
                }
                let loaded =
                    loaded.and_then(|it| it.map_err(|cause| self.warnings.push(cause)).ok());
                let data = loaded.filter(|data| data.num_frames() > 0);
                let playing = data
                    .and_then(|data| self.manager.play(data.volume(decibels(volume * level))).ok());
                if playing.is_some() {
                    self.unplayable.pop();
                }
                playing.map_or(Music::Silent, |handle| Music::Playing(handle, volume))
            }
            Music::Playing(handle, _) if !is_heard(&handle) => Music::Silent,
            music => music,
        };
    }

    fn next_piece(&mut self) -> Option<Music> {
        if self.programme.is_empty() {
            let pieces = self.rules.media.sounds.iter().filter(|it| it.music.is_some());
            self.programme
                .extend(pieces.filter(|it| !self.unplayable.contains(&it.object)).cloned());
            self.random.shuffle(&mut self.programme);
        }
        let (piece, rules) = (self.programme.pop()?, self.rules.clone());
        let (take, volume) = (pick(&piece, None, &mut self.random), piece.volume);
        // It is taken off this list when it begins to play.
        self.unplayable.push(piece.object.clone());
        let loading = match take {
            Some(_) => Task::start(move || load(&rules, &piece, take)),
            None => synthesize_later(&piece, |samples| Ok(of_samples(samples.into_iter()))),
        };
        Some(Music::Loading(loading, volume))
    }
}

#[cfg(test)]
mod tests;
