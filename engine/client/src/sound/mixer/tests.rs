//! Listens to the mixer through a sound card that is only memory.

use bartizan_rules::{Id, Pack};
use kira::backend::Renderer;

use super::*;

const RULES: &str = "!version 1
Hum(Sound):
    Note(Tone):
        beat = 0.5
Call(Hum):
    Note(Tone):
        notes = \"A5\"
        beat = 0.5
Air(Music):
    Note(Tone):
        beat = 0.1
Broken(Sound):
    Take(Recording):
        audio = \"broken.wav\"
Recorded(Sound):
    Take(Recording):
        audio = \"good.wav\"
Folk(Civilisation):
    name = \"Folk\"
Greeting(Sound):
    Rare(Recording):
        audio = \"good.wav\"
    Usual(Rare):
        weight = 9
    Theirs(Rare):
        civilisation = Folk
";

struct Ear(Option<Renderer>);

impl Backend for Ear {
    type Settings = ();
    type Error = ();

    fn setup((): (), _: usize) -> Result<(Self, u32), ()> {
        Ok((Self(None), SAMPLE_RATE))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), ()> {
        self.0 = Some(renderer);
        Ok(())
    }
}

fn mixer() -> (tempfile::TempDir, Mixer<Ear>) {
    let folder = tempfile::tempdir().unwrap();
    let write = |name, bytes: &[u8]| std::fs::write(folder.path().join(name), bytes).unwrap();
    write("pack.toml", b"name = 'sounds'\nversion = '1.0.0'\napi = '1'");
    write("rules.nyan", RULES.as_bytes());
    write("broken.wav", b"RIFF and then nonsense");
    let words = [36 + 4000_u32, 0, 0, 16, 1 | 1 << 16, 8000, 8000, 1 | 8 << 16, 0, 4000]
        .map(u32::to_le_bytes);
    let header =
        [b"RIFF", &words[0][..], b"WAVEfmt ", words[3..8].as_flattened(), b"data", &words[9]]
            .concat();
    write("good.wav", &[header, [[28_u8; 10], [228; 10]].as_flattened().repeat(200)].concat());
    let rules = bartizan_rules::check(vec![Pack::open(folder.path()).unwrap()]).rules.unwrap();
    let mut mixer = Mixer::new(AudioManager::new(Default::default()).unwrap(), rules);
    mixer.set_volumes([1.0; 3]);
    (folder, mixer)
}

impl Mixer<Ear> {
    fn sound(&self, name: &str) -> &Sound {
        self.rules.media.sounds.iter().find(|sound| sound.object.short() == name).unwrap()
    }

    fn start(&mut self, name: &str, channel: Channel, pan: f32) {
        self.play(&Noise {
            sound: self.sound(name).object.clone(),
            channel,
            civ: None,
            gain: 1.0,
            pan,
        });
    }

    /// The peaks at the left and the right over the next tenth of a second, and its pitch.
    fn listen(&mut self) -> (f32, f32, usize) {
        let (renderer, mut out) = (self.manager.backend_mut().0.as_mut().unwrap(), [0.0; 6400]);
        renderer.on_start_processing();
        renderer.process(&mut out, 2);
        let peak =
            |side| out.iter().skip(side).step_by(2).fold(0.0, |peak: f32, it| peak.max(it.abs()));
        let rises = out.windows(3).step_by(2).filter(|it| it[0] < 0.0 && it[2] >= 0.0).count();
        (peak(0), peak(1), rises * 10)
    }
}

#[test]
fn a_sound_is_panned_and_is_not_restarted_while_it_plays() {
    let (_folder, mut mixer) = mixer();
    mixer.start("Hum", Channel::Effects, -0.75);
    let (left, right, pitch) = mixer.listen();
    assert!(
        left > 2.0 * right && right > 0.0 && pitch.abs_diff(440) <= 10,
        "{left} {right} {pitch}"
    );
    mixer.start("Hum", Channel::Effects, 0.75);
    assert!(mixer.listen().1 < right * 1.1);
    assert_eq!([(); 6].map(|()| mixer.listen().0)[5], 0.0);
    mixer.set_volumes([0.0, 1.0, 1.0]);
    mixer.start("Hum", Channel::Effects, 0.0);
    assert_eq!(mixer.listen().0, 0.0);
}

#[test]
fn a_new_voice_cuts_off_the_last() {
    let (_folder, mut mixer) = mixer();
    mixer.start("Hum", Channel::Voices, 0.0);
    let (alone, ..) = mixer.listen();
    mixer.start("Call", Channel::Voices, 0.0);
    mixer.listen();
    let (after, _, pitch) = mixer.listen();
    assert!(after < alone * 1.1 && pitch.abs_diff(880) <= 10, "{after} {pitch}");
}

#[test]
fn a_file_plays_and_one_that_is_damaged_or_gone_is_a_warning_and_a_blip() {
    let (folder, mut mixer) = mixer();
    mixer.start("Recorded", Channel::Voices, 0.0);
    assert!(mixer.listen().2.abs_diff(400) <= 10 && mixer.warnings.is_empty());
    std::fs::remove_file(folder.path().join("good.wav")).unwrap();
    for (sound, file) in [("Broken", "broken.wav"), ("Greeting", "good.wav")] {
        mixer.start(sound, Channel::Voices, 0.0);
        assert!(mixer.listen().0 > 0.05 && mixer.warnings.pop().unwrap().contains(file));
    }
}

#[test]
fn a_civilisation_has_its_own_recordings_and_the_rest_go_by_weight() {
    let ((_folder, mixer), mut random) = (mixer(), fastrand::Rng::with_seed(1));
    let mut takes =
        |civ| [(); 500].map(|()| pick(mixer.sound("Greeting"), civ, &mut random).unwrap());
    assert_eq!(takes(Some(CivId::from_index(0))), [2; 500]);
    assert!((420..480).contains(&takes(Some(CivId::from_index(1))).iter().sum::<usize>()));
}

#[test]
fn music_plays_round_and_round() {
    let (_folder, mut mixer) = mixer();
    for _ in 0..2 {
        while !matches!(mixer.music, Music::Playing(..)) {
            mixer.tend_music();
        }
        assert!([(); 3].map(|()| mixer.listen().0)[0] > 0.1);
        mixer.tend_music();
        assert!(matches!(mixer.music, Music::Silent));
    }
}
