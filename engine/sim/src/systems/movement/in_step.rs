//! Marching in formation. Each soldier keeps to its own lane of one route, and takes its place
//! along it by pace alone: those ahead of theirs slow down, so nobody ever walks back.

use std::collections::BTreeMap;

use bartizan_rules::api::{Figure, Formation};
use serde::{Deserialize, Serialize};

use super::following::Aim;
use super::journey::{Journey, SETTLE, Way};
use super::{MarchId, Walker};
use crate::state::Step;
use crate::{EntityId, Fixed, Shape, Vec2, fixed};

/// How far along its lane a soldier aims.
const LEAD: Fixed = fixed!("2");
/// How much of the march's pace a soldier adds for each tile that it lags, and the least share of
/// it that one who is ahead keeps.
const HASTE: Fixed = fixed!("0.8");
const SLOWEST: Fixed = fixed!("0.5");
/// A march takes stock once in this many ticks.
const PERIOD: u64 = 4;

/// A route that can be measured along.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Track {
    first: Leg,
    later: Vec<Leg>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Leg {
    from: Vec2,
    heading: Vec2,
    /// How far along the track it starts and ends.
    start: Fixed,
    end: Fixed,
}

/// A soldier's places, forward and to the right of the middle.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Station {
    pub(super) shape: Vec2,
    pub(super) column: Vec2,
}

/// A formation on its way.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Drawn {
    track: Track,
    /// Of those who keep step and have yet to set out, or have set out and not left.
    stations: BTreeMap<EntityId, Station>,
    /// It is a column until it has no more than this to go.
    column_until: Option<Fixed>,
    /// Whoever lags by more than this is not waited for.
    reach: Fixed,
    /// The speed of the slowest, and the mean of what they have left to go.
    speed: Fixed,
    left: Option<Fixed>,
}

impl Track {
    /// `facing` serves if the corners lead nowhere.
    pub(super) fn new(mut from: Vec2, corners: impl Iterator<Item = Vec2>, facing: Vec2) -> Self {
        let (mut legs, mut start) = (Vec::new(), Fixed::ZERO);
        let standing = Leg { from, heading: facing, start, end: start };
        for corner in corners {
            if let Some((heading, length)) =
                (corner - from).split().filter(|(_, it)| *it > fixed!("0.05"))
            {
                legs.push(Leg { from, heading, start, end: start + length });
                (from, start) = (corner, start + length);
            }
        }
        let mut legs = legs.into_iter();
        Self { first: legs.next().unwrap_or(standing), later: legs.collect() }
    }

    fn leg(&self, index: usize) -> Option<Leg> {
        index.checked_sub(1).map_or(Some(self.first), |index| self.later.get(index).copied())
    }

    fn leg_at(&self, along: Fixed) -> Leg {
        self.leg(self.later.partition_point(|leg| leg.start <= along)).unwrap_or(self.first)
    }

    pub(super) fn length(&self) -> Fixed {
        self.later.last().unwrap_or(&self.first).end
    }

    pub(super) fn heading(&self, along: Fixed) -> Vec2 {
        self.leg_at(along).heading
    }

    /// The first leg and the last run on beyond its ends.
    pub(super) fn point(&self, along: Fixed) -> Vec2 {
        self.leg_at(along).lane(along, Fixed::ZERO)
    }
}

impl Leg {
    fn lane(self, along: Fixed, aside: Fixed) -> Vec2 {
        self.from + self.heading * (along - self.start) + self.heading.turned() * aside
    }
}

impl Drawn {
    pub(super) fn new(
        track: Track,
        stations: BTreeMap<EntityId, Station>,
        formation: &Formation,
        column_until: Option<Fixed>,
    ) -> Self {
        Self {
            track,
            stations,
            column_until,
            reach: formation.reach,
            speed: Fixed::MAX,
            left: None,
        }
    }

    fn place(&self, id: EntityId) -> Option<Vec2> {
        let station = self.stations.get(&id)?;
        Some(if self.column_until.is_some() { station.column } else { station.shape })
    }
}

impl Step<'_> {
    fn drawn(&self, march: Option<MarchId>) -> Option<&Drawn> {
        self.globals.marches.get(march?)?.drawn.as_ref()
    }

    /// Has a soldier that sets out keep step with its march, if it is to.
    pub(super) fn fall_in(
        &self,
        walker: &Walker,
        journey: &mut Journey,
        march: Option<MarchId>,
    ) -> Option<()> {
        self.drawn(march)?.place(walker.id)?;
        (journey.way, journey.march) = (Way::InStep(0), march);
        Some(())
    }

    /// Lets a soldier that is called away find its own way to its spot afterwards.
    pub(in crate::systems) fn fall_out(&mut self, id: EntityId) -> Option<()> {
        let march = self.journeys.get(id)?.march?;
        self.globals.marches.all.get_mut(&march)?.drawn.as_mut()?.stations.remove(&id).map(drop)
    }

    pub(super) fn aim_in_step(
        &mut self,
        walker: &Walker,
        journey: &mut Journey,
        leg: usize,
    ) -> Option<Aim> {
        let looks = self.is_time_to_look(journey);
        match self.aim_in_lane(walker, journey, leg) {
            Some((aim, true)) => {
                journey.detour.clear();
                return Some(aim);
            }
            Some((aim, false)) => {
                let mended = !journey.detour.is_empty() && !looks
                    || self.mend(walker, journey, Shape::point(aim.at)).is_some();
                if mended {
                    return Some(self.by_detour(walker, journey, aim));
                }
            }
            None => {}
        }
        self.find_way(walker, journey, journey.goal);
        self.aim_on_way(walker, journey)
    }

    /// A point ahead in the soldier's lane, or in the nearest that is open, and whether it can make
    /// straight for that. `None` once it is to go to its spot.
    fn aim_in_lane(
        &self,
        walker: &Walker,
        journey: &mut Journey,
        mut index: usize,
    ) -> Option<(Aim, bool)> {
        let (drawn, grid, at) = (self.drawn(journey.march)?, self.grid(walker), walker.at);
        let (track, place, mut leg) =
            (&drawn.track, drawn.place(walker.id)?, drawn.track.leg(index)?);
        while let Some(next) = track.leg(index + 1)
            && (at - next.from).dot(leg.heading + next.heading) >= 0
            && grid.is_clear(at, next.from)
        {
            (index, leg) = (index + 1, next);
        }
        journey.way = Way::InStep(index);
        let along = leg.start + (at - leg.from).dot(leg.heading);
        let along = if index < track.later.len() { along.min(leg.end) } else { along };
        let left = track.length() + place.x - along;
        (left > LEAD).then_some(())?;

        let own = (at - leg.from).dot(leg.heading.turned());
        // One who is far from its lane slants over to it, so as not to fall behind.
        let lead = (LEAD + (own - place.y).abs() / 2).min(left);
        let (ahead, far_leg) = (along + lead, track.leg_at(along + lead));
        let inward = if place.y < 0 { fixed!("0.7") } else { fixed!("-0.7") };
        let lanes = [
            place.y,
            place.y + inward,
            place.y - inward,
            place.y + inward * 2,
            own,
            own / 2,
            Fixed::ZERO,
        ];
        let points = lanes.into_iter().map(|aside| far_leg.lane(ahead, aside));
        // Where the track turns, or leads through a gap, it may see no further than the corner.
        let corner = (along < leg.end).then(|| leg.lane(ahead.min(leg.end), Fixed::ZERO));
        let open = points.chain(corner).find(|&point| {
            (point - at).length_squared() > fixed!("0.01") && grid.fits(at, point, walker.radius)
        });
        let aim = open.unwrap_or(track.point(ahead.clamp(Fixed::ZERO, track.length())));
        let forward = Some(leg.heading).filter(|&forward| (aim - at).dot(forward) > 0);
        Some((Aim { at: aim, beyond: left - lead, forward }, open.is_some()))
    }

    /// The way that a soldier's march ends, while it is getting on well towards its spot.
    pub(super) fn last_heading(&self, journey: &Journey) -> Option<Vec2> {
        let track = &self.drawn(journey.march)?.track;
        let unhindered = self.globals.clock.saturating_sub(journey.best.1) < SETTLE;
        (unhindered && journey.left < LEAD * 2).then(|| track.heading(track.length()))
    }

    /// How far behind its place in its march one is who has `left` to go.
    pub(super) fn lag(&self, journey: &Journey, left: Fixed) -> Option<Fixed> {
        Some(left - self.drawn(journey.march)?.left?)
    }

    /// How far in a tick one who has `left` to go should, to keep its place.
    pub(super) fn march_pace(&self, journey: &Journey, left: Fixed) -> Option<Fixed> {
        let drawn = self.drawn(journey.march)?;
        let lag = drawn.left.map_or(Fixed::ZERO, |mean| left - mean);
        let share = (Fixed::ONE + lag * HASTE).max(SLOWEST);
        Some(self.per_tick(drawn.speed.saturating_mul(share).min(fixed!("1000"))))
    }

    pub(in crate::systems) fn set_paces(&mut self) {
        if self.globals.tick.is_multiple_of(PERIOD) {
            let drawn = self.globals.marches.all.iter().filter(|(_, march)| march.drawn.is_some());
            for id in drawn.map(|(id, _)| *id).collect::<Vec<_>>() {
                self.set_pace(id);
            }
        }
    }

    pub(super) fn set_pace(&mut self, id: MarchId) -> Option<()> {
        let drawn = self.drawn(Some(id))?;
        let (mut speed, mut sum, mut count) = (Fixed::MAX, Fixed::ZERO, 0);
        let counts = |soldier: &&EntityId| drawn.left.is_none() || self.journeys.has(**soldier);
        for entity in drawn.stations.keys().filter(counts).filter_map(|&id| self.get(id)) {
            let journey = self.journeys.get(entity.id).filter(|journey| journey.march == Some(id));
            if journey.is_some() || drawn.left.is_none() {
                let own = entity.kind.movement.as_ref().map(|it| it.speed);
                speed = own.map_or(speed, |own| {
                    self.modified(&entity, Figure::MoveSpeed, own, None).min(speed)
                });
            }
            let waited_for =
                |left: &Fixed| drawn.left.is_none_or(|mean| *left < mean + drawn.reach);
            if let Some(left) =
                journey.filter(|it| it.pace > 0).map(|it| it.left).filter(waited_for)
            {
                (sum, count) = (sum.saturating_add(left), count + 1);
            }
        }
        let left = (count > 0).then(|| sum / count);
        let globals = &mut *self.globals;
        let drawn = globals.marches.all.get_mut(&id)?.drawn.as_mut()?;
        (drawn.speed, drawn.left) = (speed, left);
        let near = |until: &mut Fixed| left.is_some_and(|left| left <= *until);
        if drawn.column_until.take_if(near).is_some() {
            // Their places have moved, so headway is measured afresh.
            for id in drawn.stations.keys().filter(|&&id| globals.slots.holds(id)) {
                self.journeys.get_mut(*id).into_iter().for_each(|journey| journey.rerouted = true);
            }
        }
        Some(())
    }
}
