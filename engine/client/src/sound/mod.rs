//! What is to be heard. The `speaker` plays it, on a thread of its own.

mod mixer;
mod speaker;

use std::collections::BTreeMap;

use bartizan_rules::api::ObjectName;
use bartizan_rules::api::art::Trappings;
use bartizan_rules::api::sound::{Occasion, Taunt};
use bartizan_rules::{CivId, Kind, Rules};
use bartizan_sim::{Entity, View};
use egui::{Pos2, Rect};

pub(crate) use self::speaker::Speaker;

/// How much quieter the edge of the view is than its middle.
const EDGE_LOSS: f32 = 0.35;
/// How far beyond the edge nothing is heard, in half views.
const EARSHOT: f32 = 0.4;
const WIDEST_PAN: f32 = 0.75;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Channel {
    Effects,
    /// Only one is heard at a time.
    Voices,
    Music,
}

/// One sound to play.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Noise {
    pub(crate) sound: ObjectName,
    pub(crate) channel: Channel,
    pub(crate) civ: Option<CivId>,
    pub(crate) gain: f32,
    /// From -1 for the left to 1.
    pub(crate) pan: f32,
}

/// The sounds of one frame. Of those that are the same, only the loudest is kept.
#[derive(Default)]
pub(crate) struct Noises(BTreeMap<ObjectName, Noise>);

/// The gain and pan of something at a point of the screen, if it can be heard.
fn placed(field: Rect, at: Pos2) -> Option<(f32, f32)> {
    let offset = (at - field.center()) / (field.size() / 2.0);
    let out = offset.abs().max_elem();
    let gain = (1.0 - EDGE_LOSS * out.min(1.0)) * (1.0 - (out - 1.0).max(0.0) / EARSHOT);
    (gain > 0.0 && offset.is_finite()).then(|| (gain, offset.x.clamp(-1.0, 1.0) * WIDEST_PAN))
}

pub(crate) fn trappings<'a>(view: &View<'a>, kind: &Kind) -> Option<&'a Trappings> {
    Some(view.rules().sprite(kind.sprite.as_ref()?)?.trappings())
}

pub(crate) fn civ_of(view: &View<'_>, entity: &Entity<'_>) -> Option<CivId> {
    view.player(entity.owner)?.civ
}

impl Noises {
    fn add(
        &mut self,
        sound: &ObjectName,
        channel: Channel,
        civ: Option<CivId>,
        (gain, pan): (f32, f32),
    ) {
        if self.0.get(sound).is_none_or(|known| known.gain < gain) {
            self.0.insert(sound.clone(), Noise { sound: sound.clone(), channel, civ, gain, pan });
        }
    }

    /// A sound of the map, from a point of the screen.
    pub(crate) fn place(&mut self, sound: &ObjectName, civ: Option<CivId>, field: Rect, at: Pos2) {
        if let Some(placing) = placed(field, at) {
            self.add(sound, Channel::Effects, civ, placing);
        }
    }

    /// An entity's answer to the player, wherever it is.
    pub(crate) fn answer(
        &mut self,
        view: &View<'_>,
        entity: &Entity<'_>,
        which: impl Fn(&Trappings) -> Option<&ObjectName>,
    ) {
        let mut forms =
            [entity.kind].into_iter().chain(view.kind(entity.owner, entity.kind.forms.plain));
        if let Some(sound) = forms.find_map(|form| which(trappings(view, form)?)) {
            self.add(sound, Channel::Voices, civ_of(view, entity), (1.0, 0.0));
        }
    }

    /// Plays the taunt whose number a line of chat is, if there is one, and gives it.
    pub(crate) fn taunt<'a>(&mut self, rules: &'a Rules, line: &str) -> Option<&'a Taunt> {
        let number: u32 = line.trim().parse().ok().filter(|&number| number != 0)?;
        let mut taunts = rules.media.sounds.iter().filter_map(|it| Some((it, it.taunt.as_ref()?)));
        let (sound, taunt) = taunts.rfind(|(_, taunt)| taunt.number == number)?;
        self.add(&sound.object, Channel::Voices, None, (1.0, 0.0));
        Some(taunt)
    }

    /// The sound of the first of `occasions` that has one.
    pub(crate) fn mark(&mut self, rules: &Rules, mut occasions: impl Iterator<Item = Occasion>) {
        let sounds = &rules.media.sounds;
        if let Some(sound) = occasions.find_map(|on| sounds.iter().rfind(|it| it.on.contains(&on)))
        {
            self.add(&sound.object, Channel::Effects, None, (1.0, 0.0));
        }
    }

    pub(crate) fn take(&mut self) -> impl Iterator<Item = Noise> + use<> {
        std::mem::take(&mut self.0).into_values()
    }
}

#[cfg(test)]
mod tests {
    use egui::pos2;

    use super::*;

    #[test]
    fn a_sound_fades_to_the_edge_of_the_view_and_dies_a_little_beyond() {
        let at = |x| placed(Rect::from_min_max(Pos2::ZERO, pos2(200.0, 100.0)), pos2(x, 50.0));
        assert_eq!([at(100.0), at(0.0), at(241.0)], [Some((1.0, 0.0)), Some((0.65, -0.75)), None]);
        assert!(at(220.0).is_some_and(|(gain, pan)| (gain - 0.325).abs() < 1e-4 && pan == 0.75));
    }
}
