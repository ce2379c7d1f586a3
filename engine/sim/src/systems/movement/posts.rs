//! Standing spots round a building, so that a crew rings it and nobody works from on top of it.

use serde::{Deserialize, Serialize};

use super::{Approach, Errand, Manner, TOUCH, Walker};
use crate::components::Task;
use crate::state::Step;
use crate::{Entity, EntityId, Fixed, Shape, TileRect, Vec2, fixed};

/// A worker chooses its spot once it is this near.
const NEAR: Fixed = fixed!("3");
/// How much further than the nearest spot it goes for a free one, besides the building's size.
const FURTHER: Fixed = fixed!("1");

/// Open ground of no more tiles than this is no place to be left in.
const NOOK: usize = 24;

/// The spot that a worker has taken at a building; `None` if it found none and crowds in.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Post {
    building: EntityId,
    at: Option<Vec2>,
}

impl<'a> Step<'a> {
    /// Works on standing within `range` of `target`: if that is a building, on a spot of its own.
    pub(in crate::systems) fn take_post(
        &mut self,
        worker: &Entity<'a>,
        target: &Entity<'a>,
        range: Fixed,
    ) -> Approach {
        let gap = worker.shape().gap(target.shape());
        let area = target.area().filter(|_| gap < NEAR + range && self.holds_still(target));
        let Some((area, walker)) =
            area.zip(self.walker(worker).filter(|_| worker.area().is_none()))
        else {
            return self.approach(worker, target.shape(), range, Manner::Pushy);
        };
        let (on_it, chosen) = (area.contains(worker.at.tile()), self.posts.get(worker.id));
        let spot = match chosen.filter(|post| post.building == target.id) {
            Some(post) => post.at,
            None => {
                let fits = gap <= range + TOUCH
                    && !on_it
                    && self.is_free(&walker, worker.at, target.id)
                    && !self.is_cut_off(worker, worker.at, area, target.kind.joins.is_some());
                let at = if fits {
                    Some(worker.at)
                } else {
                    self.free_post(worker, &walker, target, area)
                };
                let at = at.or_else(|| self.way_off(worker, area).filter(|_| on_it));
                self.posts.insert(worker.id, Post { building: target.id, at });
                at
            }
        };
        let Some(spot) = spot.filter(|&spot| spot != worker.at) else {
            // One who has been jostled off its spot need not go back to it.
            self.posts.insert(worker.id, Post { building: target.id, at: None });
            return self.approach(worker, target.shape(), range, Manner::Pushy);
        };
        let goal = Shape::point(spot);
        let errand = Errand { goal, shared: goal, manner: Manner::Pushy, march: None };
        if !self.grid(&walker).admits(spot)
            || !matches!(self.travel(worker, errand), Approach::Underway)
        {
            self.journeys.remove(worker.id);
            self.posts.insert(worker.id, Post { building: target.id, at: None });
        }
        Approach::Underway
    }

    fn holds_still(&self, building: &Entity<'a>) -> bool {
        !self.lifted.has(building.id)
    }

    /// Whether no other worker stands on a spot or is on its way to it.
    fn is_free(&self, walker: &Walker, spot: Vec2, building: EntityId) -> bool {
        let others = self
            .posts
            .iter()
            .filter(|(slot, it)| *slot != walker.id.index && it.building == building);
        let mut places =
            others.filter_map(|(slot, post)| post.at.or_else(|| Some(self.in_slot(slot)?.at)));
        places.all(|at| (at - spot).length() >= walker.radius * 2)
    }

    fn free_post(
        &mut self,
        worker: &Entity<'a>,
        walker: &Walker,
        building: &Entity<'a>,
        area: TileRect,
    ) -> Option<Vec2> {
        // The far side of a wall is a long way round, or soon will be.
        let wall = building.kind.joins.is_some();
        let one_sided = wall && !area.contains(walker.at.tile()) && self.side(worker).is_none();
        let (shape, middle) = (area.shape(), area.shape().middle());
        let outward = walker.at - shape.nearest(walker.at);
        let spots = ring_round(area, walker.radius).filter(|&spot| {
            (!one_sided || (spot - shape.nearest(spot)).dot(outward) > 0)
                && self.grid(walker).admits(spot)
                && self.is_free(walker, spot, building.id)
                && !self.is_cut_off(worker, spot, area, wall)
        });
        let on_plan =
            |spot: Vec2| self.standing_on(TileRect::of(spot.tile())).any(|it| self.is_plan(it.id));
        let mut spots: Vec<_> =
            spots.map(|it| (on_plan(it), (it - walker.at).length(), it)).collect();
        spots.sort_unstable();
        let longest =
            shape.gap(Shape::point(walker.at)) + (shape.max - middle).length() * 4 + FURTHER;
        let near = spots.into_iter().take(4).find(|&(.., spot)| {
            self.grid(walker).is_clear(walker.at, spot)
                || self
                    .route_now(walker, Shape::point(spot), &[], 4000)
                    .is_some_and(|it| it.length < longest)
        });
        near.map(|(.., spot)| spot)
    }

    /// The nearest spot beside `area` where one who is on it could stand.
    pub(crate) fn way_off(&self, entity: &Entity<'a>, area: TileRect) -> Option<Vec2> {
        let Entity { owner, kind, at, .. } = *entity;
        let spots = ring_round(area, kind.radius()).filter(|&spot| self.is_open(owner, kind, spot));
        // Free ground is worth a step or two more, but not a change of side.
        let cost = |spot: Vec2| match self.is_clear_of_others(entity, spot) {
            true => (spot - at).length(),
            false => (spot - at).length() + fixed!("0.3"),
        };
        spots.min_by_key(|&spot| (self.is_cut_off(entity, spot, area, false), cost(spot), spot))
    }

    /// The way across the line that a builder is raising, to the side that it keeps to.
    fn side(&self, builder: &Entity<'a>) -> Option<Vec2> {
        self.orders.get(builder.id)?.0.iter().take(2).find_map(|task| match task {
            Task::Build(work) => work.side,
            _ => None,
        })
    }

    /// Whether closing `area` would leave one who stands at `spot` on the wrong side of its line,
    /// or shut in a nook. With a `wall`, that may be just what is wanted.
    fn is_cut_off(&self, entity: &Entity<'a>, spot: Vec2, area: TileRect, wall: bool) -> bool {
        if let Some(side) = self.side(entity) {
            return (spot - area.shape().nearest(spot)).dot(side) <= 0;
        }
        let (mut nook, mut next) = (vec![spot.tile()], 0);
        while let Some(&tile) = nook.get(next).filter(|_| nook.len() <= NOOK && !wall) {
            for side in tile.sides() {
                let open = !area.contains(side) && !nook.contains(&side);
                nook.extend(
                    (open && self.is_open(entity.owner, entity.kind, side.middle()))
                        .then_some(side),
                );
            }
            next += 1;
        }
        next == nook.len()
    }
}

/// Spots along the four sides of `area` where bodies of `radius` stand side by side, all but
/// touching it.
fn ring_round(area: TileRect, radius: Fixed) -> impl Iterator<Item = Vec2> {
    let (Shape { min, max, .. }, out) = (area.shape(), radius + TOUCH / 2);
    let along = move |from: Fixed, to: Fixed| {
        let count = ((to - from) / (radius * 2 + TOUCH).max(fixed!("0.25"))).to_num::<i64>().max(1);
        (0..count).map(move |index| from + (to - from) * (2 * index + 1) / (2 * count))
    };
    let rows =
        along(min.x, max.x).flat_map(move |x| [min.y - out, max.y + out].map(|y| Vec2::new(x, y)));
    rows.chain(
        along(min.y, max.y).flat_map(move |y| [min.x - out, max.x + out].map(|x| Vec2::new(x, y))),
    )
}
