//! Bakes and pieces of music as requests and answers, for workers that share no memory with the game.

use bartizan_platform::Task;
use bartizan_rules::api::art::Model;
use bartizan_rules::api::sound::{Sound, Tone};
use serde::{Deserialize, Serialize};

use crate::{oven, shelf, synth};

#[derive(Serialize, Deserialize)]
pub(crate) enum Request {
    /// It is answered as the shelf keeps it.
    Strip { model: Box<Model>, animation: String, facing: u32 },
    /// It is answered with the samples.
    Tones { tones: Vec<Tone>, echo: f32 },
}

impl Request {
    pub(crate) fn encode(&self) -> Vec<u8> {
        // Writing plain data to memory cannot fail.
        rmp_serde::to_vec(self).unwrap_or_default()
    }
}

/// Answers one of this crate's errands. A browser's workers must call it.
pub fn serve(request: &[u8]) -> Vec<u8> {
    match rmp_serde::from_slice(request) {
        Ok(Request::Strip { model, animation, facing }) => {
            shelf::pack(&oven::bake_strip(&model, &animation, facing))
        }
        Ok(Request::Tones { tones, echo }) => {
            bytemuck::cast_slice(&synth::mix_tones(&tones, echo)).to_vec()
        }
        Err(_) => Vec::new(),
    }
}

/// [Synthesizes](crate::synthesize) in the background, and has `finish` make the result.
pub fn synthesize_later<T: Send + 'static>(sound: &Sound, finish: fn(Vec<f32>) -> T) -> Task<T> {
    let request = Request::Tones { tones: sound.tones.clone(), echo: sound.echo };
    Task::errand(serve, request.encode(), move |answer| {
        finish(answer.as_chunks().0.iter().map(|&it| f32::from_ne_bytes(it)).collect())
    })
}

#[cfg(test)]
mod tests {
    use bartizan_rules::Library;
    use bartizan_rules::api::art::Sprite;

    use super::*;

    #[test]
    fn an_errand_gives_what_the_same_work_does_in_place() {
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../rulesets/models");
        let packs = Library::default().stack(&[folder.into()]).unwrap();
        let rules = bartizan_rules::check(packs).rules.unwrap();
        let sprite = rules.sprites().find(|it| it.0.as_str() == "models.people.Swordsman");
        let Some((_, Sprite::Model(model))) = sprite else { panic!() };
        let request =
            Request::Strip { model: model.clone().into(), animation: "Walk".into(), facing: 3 };
        assert!(serve(&request.encode()) == shelf::pack(&oven::bake_strip(model, "Walk", 3)));

        for sound in rules.media.sounds.iter().filter(|it| it.taunt.is_some()).take(7) {
            assert!(synthesize_later(sound, |it| it).finish() == Some(crate::synthesize(sound)));
        }
    }
}
