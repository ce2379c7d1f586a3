//! Which moment of which animation an entity is at, and what is heard as it passes.

use bartizan_art::Look;
use bartizan_rules::Kind;
use bartizan_rules::api::sound::Foley;
use bartizan_sim::{Doing, Entity, Pose, View};

use super::outfit::{Act, Outfit};
use crate::client::Client;
use crate::convert::{heading, loose};
use crate::sound::civ_of;

/// Seconds of game time for one round of standing, working or falling.
pub(super) const ROUND: f32 = 1.1;
pub(super) const STAND: &str = "Stand";
pub(super) const WALK: &str = "Walk";
pub(super) const FALL: &str = "Fall";
pub(super) const RISE: &str = "Rise";

/// How game time turns into rounds of an animation.
#[derive(Clone, Copy)]
enum Pace {
    /// Round and round, this many in a second, from some way into the first.
    Looping(f32, f32),
    /// Once, in this many seconds.
    Once(f32),
    /// The first half is fitted to a wind-up of this many seconds, so that the blow is seen to land.
    Blow(f32),
}

impl Pace {
    fn rounds(self, seconds: f32) -> f32 {
        match self {
            Self::Looping(rate, start) => seconds * rate + start,
            Self::Once(time) => seconds / time,
            Self::Blow(windup) if seconds < windup => 0.5 * seconds / windup.max(0.01),
            Self::Blow(windup) => 0.5 + (seconds - windup) / ROUND,
        }
    }

    /// Whether the point `mark` of a round lies after the first time and not after the second.
    fn passes(self, mark: f32, times: [f32; 2]) -> bool {
        let [from, to] = times.map(|seconds| self.rounds(seconds) - mark);
        match self {
            Self::Looping(..) => (from + 2.0) as u32 != (to + 2.0) as u32,
            _ => from < 0.0 && to >= 0.0,
        }
    }
}

/// `gait` is the rounds of its walk in a second.
fn pace(act: &Act<'_>, entity: &Entity<'_>, doing: Doing, gait: f32, quirk: f32) -> Pace {
    let windup = |kind: &Kind, weapon| {
        kind.attacks.get::<usize>(weapon).map_or(0.0, |it| it.windup.to_num())
    };
    match (act.time, doing) {
        (Some(time), Doing::Attacking(_)) => Pace::Once(time),
        (time, _) if !entity.alive => Pace::Once(time.unwrap_or(ROUND)),
        (Some(time), _) => Pace::Looping(1.0 / time, quirk),
        (None, Doing::Moving) => Pace::Looping(gait, quirk),
        (None, Doing::Attacking(weapon)) => Pace::Blow(windup(entity.kind, weapon)),
        (None, _) => Pace::Looping(1.0 / ROUND, quirk),
    }
}

impl Client {
    /// Sets `look` by what an entity is doing, and gives the seconds that it has been doing so.
    pub(super) fn act<'a>(
        &mut self,
        view: &View<'a>,
        entity: &Entity<'a>,
        outfit: &mut Outfit<'a>,
        quirk: f32,
        look: &mut Look<'a>,
    ) -> Option<f32> {
        let (pose, gait) = (view.pose(entity)?, outfit.speed / outfit.stride);
        let has_acted = pose.since > 0 || pose.doing != Doing::Nothing;
        if has_acted
            && (outfit.plain.movement.is_some() || matches!(pose.doing, Doing::Attacking(_)))
        {
            look.heading = heading(loose(pose.facing));
        }
        let usual = match pose.doing {
            _ if !entity.alive => FALL,
            Doing::Moving => WALK,
            _ => STAND,
        };
        let sheet = outfit.sheet?;
        let act = outfit.act(&self.gallery.library, view.animation(entity), usual)?;
        look.animation = act.animation;
        let pace = pace(act, entity, pose.doing, gait, quirk);
        let times = self.world.times.map(|time| (time - pose.since as f64 / 1000.0) as f32);
        let rounds = pace.rounds(times[1]);
        look.phase = if matches!(pace, Pace::Looping(..)) {
            rounds - (rounds as u32) as f32
        } else {
            rounds
        };
        let is_sided = act.foley.iter().any(|it| it.only.is_some());
        let facing = is_sided.then(|| self.gallery.library.facing(sheet, *look)).flatten();
        let foley = act.foley.iter().copied().filter(|it| it.only.is_none() || it.only == facing);
        self.listen(view, entity, &pose, foley, |mark| pace.passes(mark, times));
        Some(times[1])
    }

    fn listen<'a>(
        &mut self,
        view: &View<'a>,
        entity: &Entity<'a>,
        pose: &Pose,
        foley: impl Iterator<Item = &'a Foley> + Clone,
        passes: impl Fn(f32) -> bool,
    ) {
        let is_brief = matches!(pose.doing, Doing::Nothing | Doing::Moving | Doing::Casting(_));
        let [last, now] = self.world.times;
        let just_used = pose.used > 0 && (last..now).contains(&(pose.used as f64 / 1000.0));
        let travels = pose.doing == Doing::Moving
            && entity.kind.movement.as_ref().is_some_and(|it| it.traits.sound.is_some());
        let mark = foley.clone().next().map_or(0.5, |it| it.at);
        let is_due = is_brief && just_used || (!is_brief || travels) && passes(mark);
        let own = is_due.then(|| view.sound(entity)).flatten();
        let sounds = foley.filter(|it| own.is_none() && passes(it.at)).map(|it| &it.sound);
        for sound in sounds.chain(own) {
            if self.eyes().is_some_and(|seat| entity.owner != seat && !view.sees(seat, entity)) {
                return;
            }
            let at = self.viewpoint.screen(loose(entity.at));
            self.noises.place(sound, civ_of(view, entity), self.viewpoint.field, at);
        }
    }
}
