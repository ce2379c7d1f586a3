//! Those who were sent somewhere together, and the place that each has among the others.
//!
//! Places are given out when the first of them sets out, which for a queued order is long after
//! it was given. Soldiers first wait for their route, because they face the way that it ends.

use std::collections::{BTreeMap, BTreeSet};

use bartizan_path::{Routes, Start, Traveller};
use bartizan_rules::{FormationId, KindId};
use serde::{Deserialize, Serialize};

use super::Walker;
use super::dispatch::leader;
use super::formation::{self, Soldier};
use super::in_step::{Drawn, Station, Track};
use super::planner::Client;
use crate::components::{Task, Trip};
use crate::state::Step;
use crate::{Entity, EntityId, Fixed, Shape, Vec2, fixed};

/// The room left between the bodies of a crowd.
const ROOM: Fixed = fixed!("0.2");
/// A formation faces the way that it has come over this last distance.
const LAST_STRETCH: Fixed = fixed!("4");

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct MarchId(u64);

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Marches {
    pub(super) all: BTreeMap<MarchId, March>,
    made: u64,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct March {
    /// In the order that they were selected.
    members: Vec<EntityId>,
    to: Vec2,
    fights: bool,
    stage: Stage,
    /// In order of id. Whoever has none makes for `to`, and stops on meeting the others.
    spots: Vec<(EntityId, Vec2)>,
    pub(super) drawn: Option<Drawn>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
enum Stage {
    Ordered,
    /// Its soldiers wait for a route from this point.
    Routing(FormationId, Vec2),
    Underway,
}

impl Marches {
    pub(super) fn add(&mut self, march: March) -> MarchId {
        self.made += 1;
        self.all.insert(MarchId(self.made), march);
        MarchId(self.made)
    }

    pub(super) fn get(&self, id: MarchId) -> Option<&March> {
        self.all.get(&id)
    }
}

impl March {
    pub(super) fn new(members: Vec<EntityId>, to: Vec2, fights: bool) -> Self {
        Self { members, to, fights, stage: Stage::Ordered, spots: Vec::new(), drawn: None }
    }

    fn set_out(&mut self, spots: impl Iterator<Item = (EntityId, Vec2)>) {
        self.spots = spots.collect();
        self.spots.sort_unstable_by_key(|(id, _)| *id);
        (self.stage, self.members) = (Stage::Underway, Vec::new());
    }
}

impl<'a> Step<'a> {
    /// Where an entity is to end its trip; `None` while its march is not ready.
    pub(super) fn spot_on(&mut self, entity: &Entity<'a>, trip: Trip) -> Option<Vec2> {
        let Some(id) = trip.march else { return Some(trip.to) };
        if self.globals.marches.get(id).is_some_and(|march| march.stage == Stage::Ordered) {
            self.muster(id);
        }
        let Some(March { stage, spots, .. }) = self.globals.marches.get(id) else {
            return Some(trip.to);
        };
        let own = spots.binary_search_by_key(&entity.id, |(id, _)| *id).ok();
        (*stage == Stage::Underway).then(|| own.map_or(trip.to, |place| spots[place].1))
    }

    /// The members of a march that are still bound for it.
    fn roll_call(&mut self, id: MarchId) -> Vec<(Entity<'a>, Walker)> {
        let members = self.globals.marches.get(id).map(|it| it.members.clone()).unwrap_or_default();
        let present = members.into_iter().filter_map(|member| {
            let entity = self.get(member)?;
            let mut tasks = self.orders.get(member)?.0.iter();
            tasks.find(|task| task.trip().is_some_and(|trip| trip.march == Some(id)))?;
            Some((entity, self.walker(&entity)?))
        });
        present.collect()
    }

    fn muster(&mut self, id: MarchId) -> Option<()> {
        let (members, to) = (self.roll_call(id), self.globals.marches.get(id)?.to);
        let chosen = members.first().and_then(|(first, _)| self.formation(first));
        let chosen = chosen.and_then(|chosen| Some((chosen, self.rules.formations.get(chosen)?)));
        let walkers: Vec<Walker> = members.into_iter().map(|(_, walker)| walker).collect();
        let Some((chosen, formation)) = chosen.filter(|(_, it)| walkers.len() <= it.most as usize)
        else {
            let spots = self.spread_round(walkers, to).unwrap_or_default();
            self.globals.marches.all.get_mut(&id)?.set_out(spots.into_iter());
            return Some(());
        };
        let body = main_body(&walkers, formation.reach);
        let (lead, middle) = (leader(body.iter())?, middle_of(body.iter().map(|walker| walker.at)));
        let grid = self.grid(&lead);
        let placed = body.iter().map(|walker| walker.at).filter(|&at| grid.admits(at));
        let central = placed.min_by_key(|&at| (at - middle).length_squared()).unwrap_or(lead.at);
        let from = if grid.is_clear(central, middle) { middle } else { central };
        self.request(Client::March(id), &lead, Shape::point(to), Traveller { from, to });
        self.globals.marches.all.get_mut(&id)?.stage = Stage::Routing(chosen, from);
        Some(())
    }

    /// Gives each of a crowd a spot round `to`, keeping them in the order that they stand in so
    /// that their ways do not cross.
    fn spread_round(&self, mut walkers: Vec<Walker>, to: Vec2) -> Option<Vec<(EntityId, Vec2)>> {
        let lead = leader(walkers.iter())?;
        let (spacing, count) = (lead.radius * 2 + ROOM, walkers.len());
        // Enough for all to stand in a quarter of a circle.
        let reach = spacing * (count.isqrt() as i64 * 6 / 5 + 2);
        let mut spots = self.grid(&lead).patch(to, reach).spots(count, lead.radius, spacing);
        if spots.len() < count {
            walkers.sort_by_key(|walker| (walker.at - to).length_squared());
        }
        let mut placed: Vec<_> =
            walkers.iter().take(spots.len()).map(|it| (it.id, it.at)).collect();
        placed.sort_unstable_by_key(|(id, at)| (at.x, *id));
        spots.sort_unstable();
        let column = spots.len().isqrt().max(1);
        for (placed, spots) in placed.chunks_mut(column).zip(spots.chunks_mut(column)) {
            placed.sort_unstable_by_key(|(id, at)| (at.y, *id));
            spots.sort_unstable_by_key(|spot| (spot.y, spot.x));
            placed.iter_mut().zip(spots).for_each(|((_, at), spot)| *at = *spot);
        }
        Some(placed)
    }

    /// Gives the soldiers of a march their places, now that its route is known. Returns those whose
    /// present task it is.
    pub(super) fn draw_up(
        &mut self,
        id: MarchId,
        routes: &Routes,
        start: Start,
    ) -> Option<Vec<EntityId>> {
        let members = self.roll_call(id);
        let march = self.globals.marches.all.get_mut(&id)?;
        let (Stage::Routing(formation, from), to, fights) = (march.stage, march.to, march.fights)
        else {
            return None;
        };
        march.set_out(std::iter::empty());
        let formation = self.rules.formations.get(formation)?;
        let looks =
            members.iter().filter_map(|(entity, _)| self.pose(entity)).map(|pose| pose.facing);
        let facing = middle_of(looks).unit().unwrap_or(Vec2::new(Fixed::ONE, Fixed::ZERO));
        let track = match start {
            Start::Straight => Track::new(from, [to].into_iter(), facing),
            Start::For(first) => Track::new(from, routes.from(first).map(|it| it.at), facing),
            Start::Lost => return None,
        };
        let (end, first_facing) = (track.point(track.length()), track.heading(Fixed::ZERO));
        let approach = track.point((track.length() - LAST_STRETCH).max(Fixed::ZERO));
        let facing = (end - approach).unit().unwrap_or(first_facing);

        let mut soldiers = soldiers(&members, from, first_facing);
        let long = |beyond: &Fixed| !fights && track.length() > *beyond;
        let column_beyond = formation.column_beyond.filter(long);
        let column = column_beyond.map(|_| formation::column(formation, &soldiers));
        for (soldier, place) in soldiers.iter_mut().zip(column.iter().flatten()) {
            soldier.at = *place;
        }
        let mut shape = formation::shape(formation, &soldiers);
        if start == Start::Straight
            && column.is_none()
            && is_too_short(track.length(), &soldiers, &shape)
        {
            shape = soldiers.iter().map(|soldier| soldier.at).collect();
        }
        let walkers: Vec<Walker> = members.iter().map(|(_, walker)| *walker).collect();
        let spots = self.fit_in(&walkers, &mut shape, end, facing)?;

        let body = main_body(&walkers, formation.reach);
        let in_body: BTreeSet<_> = body.iter().map(|walker| walker.id).collect();
        let stations = walkers.iter().enumerate().filter(|(_, it)| in_body.contains(&it.id));
        let stations = stations.map(|(index, walker)| {
            let column = column.as_ref().map_or(shape[index], |column| column[index]);
            (walker.id, Station { shape: shape[index], column })
        });
        let width = shape.iter().map(|place| place.y.abs() * 2).max()?;
        let drawn =
            Drawn::new(track, stations.collect(), formation, column_beyond.map(|it| it.max(width)));
        let march = self.globals.marches.all.get_mut(&id)?;
        march.set_out(spots.into_iter());
        march.drawn = Some(drawn);
        self.set_pace(id);
        let due = |walker: &&Walker| {
            self.task(walker.id).and_then(Task::trip).is_some_and(|trip| trip.march == Some(id))
        };
        Some(walkers.iter().filter(due).map(|walker| walker.id).collect())
    }

    /// The spots of a shape that faces `facing` at `end`, less those on closed ground. It is drawn
    /// back from a shore or a wall if that leaves room for more.
    fn fit_in(
        &self,
        walkers: &[Walker],
        shape: &mut [Vec2],
        end: Vec2,
        facing: Vec2,
    ) -> Option<Vec<(EntityId, Vec2)>> {
        let front = shape.iter().map(|place| place.x).max()?;
        let reach = shape.iter().map(|place| place.length()).max()? + front + Fixed::ONE;
        let patch = self.grid(&leader(walkers.iter())?).patch(end, reach);
        let spots = |back: Fixed| -> Vec<_> {
            let spot = |place: &Vec2| end + facing * (place.x - back) + facing.turned() * place.y;
            let spots = walkers.iter().zip(shape.iter().map(spot));
            let open = spots
                .filter(|(walker, spot)| patch.contains(*spot) && self.grid(walker).admits(*spot));
            open.map(|(walker, spot)| (walker.id, self.grid(walker).keep_off(spot, walker.radius)))
                .collect()
        };
        let tries = [Fixed::ZERO, front / 2, front].map(|back| (back, spots(back)));
        let (back, spots) =
            tries.into_iter().min_by_key(|(_, spots)| walkers.len() - spots.len())?;
        shape.iter_mut().for_each(|place| place.x -= back);
        Some(spots)
    }

    pub(super) fn sweep_marches(&mut self) {
        if self.globals.marches.all.is_empty() {
            return;
        }
        let tasks = self.orders.iter().flat_map(|(_, orders)| &orders.0);
        let mut used = BTreeSet::new();
        used.extend(tasks.filter_map(|task| task.trip()?.march));
        self.globals.marches.all.retain(|id, _| used.contains(id));
    }
}

/// The members of a march as they stand, seen from `from` by one who faces `facing`.
fn soldiers(members: &[(Entity<'_>, Walker)], from: Vec2, facing: Vec2) -> Vec<Soldier> {
    let mut sorts: BTreeMap<KindId, usize> = BTreeMap::new();
    let soldiers =
        members.iter().enumerate().map(|(index, (Entity { kind, at, .. }, _))| Soldier {
            at: Vec2::new((*at - from).dot(facing), (*at - from).dot(facing.turned())),
            block: kind.rank.as_ref().map_or(0, |rank| rank.block),
            sort: *sorts.entry(kind.forms.entity).or_insert(index),
            radius: kind.radius(),
        });
    soldiers.collect()
}

/// Whether soldiers who stand together could take up a shape `length` ahead only by some of them
/// walking back. They then go as they stand. With no length at all, the shape is what was asked for.
fn is_too_short(length: Fixed, soldiers: &[Soldier], shape: &[Vec2]) -> bool {
    let extent = shape.iter().map(|place| place.length()).max().unwrap_or_default();
    let together = soldiers.iter().all(|soldier| soldier.at.length() < extent * 2 + Fixed::ONE);
    let mut backs =
        soldiers.iter().zip(shape).map(|(soldier, place)| soldier.at.x - place.x - length);
    length > fixed!("0.5") && together && backs.any(|back| back > fixed!("0.3"))
}

/// The largest group in which each is within `reach` of another.
fn main_body(walkers: &[Walker], reach: Fixed) -> Vec<Walker> {
    let (mut rest, mut largest) = (walkers.to_vec(), Vec::new());
    while rest.len() > largest.len() {
        let (mut body, mut next) = (vec![rest.remove(0)], 0);
        while let Some(at) = body.get(next).map(|walker| walker.at) {
            body.extend(
                rest.extract_if(.., |other| (other.at - at).length_squared() <= reach * reach),
            );
            next += 1;
        }
        if body.len() > largest.len() {
            largest = body;
        }
    }
    largest
}

pub(super) fn middle_of(points: impl Iterator<Item = Vec2>) -> Vec2 {
    let (sum, count) = points.fold((Vec2::default(), 0), |(sum, count), at| (sum + at, count + 1));
    Vec2::new(sum.x / count.max(1), sum.y / count.max(1))
}
