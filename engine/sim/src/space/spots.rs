//! Where something could stand.

use bartizan_path::Grid;
use bartizan_rules::Kind;

use super::{Gait, Tier};
use crate::state::{Access, State};
use crate::{Entity, Fixed, PlayerId, Tile, TileRect, Vec2, fixed};

/// A search for free ground goes no further than this many bodies out.
const MOST_RINGS: i32 = 1024;

/// The radius that a kind needs to walk with: that of its body, or half its narrower side.
pub(crate) fn girth(kind: &Kind) -> Fixed {
    kind.footprint.as_ref().map_or(kind.radius(), |it| Fixed::from_num(it.width.min(it.depth)) / 2)
}

impl Tier {
    /// The tier of a kind's round body, if it has one. A building has one while it walks.
    pub(crate) fn of(kind: &Kind) -> Option<Self> {
        let flies = kind.flies();
        let round = if kind.footprint.is_some() {
            kind.movement.is_some()
        } else {
            kind.collision.is_some()
        };
        round.then_some(if flies { Self::Air } else { Self::Ground })
    }
}

impl<A: Access> State<'_, A> {
    pub(crate) fn gait(&self, owner: PlayerId, kind: &Kind) -> Gait {
        let movement = kind.movement.as_ref();
        Gait {
            domain: movement.and_then(|movement| movement.domain),
            width: Grid::width_for(girth(kind)) as u8,
            flies: movement.is_some_and(|movement| movement.flies),
            friends: self.hosts(owner),
        }
    }

    /// Whether a `kind` of `owner`'s could stand at `at`, as far as the ground goes.
    pub fn is_open(&self, owner: PlayerId, kind: &Kind, at: Vec2) -> bool {
        let gait = self.gait(owner, kind);
        let mut tiles = TileRect::around(at, gait.width.into(), gait.width.into()).tiles();
        tiles.all(|tile| self.caches.passage.is_open(self.rules, self.ground(), gait, tile))
    }

    /// Points where a `kind` of `owner`'s could stand clear of every body, a tenth of a tile
    /// apart, nearest to `centre` first.
    #[doc(hidden)]
    pub fn free_spots(
        &self,
        owner: PlayerId,
        kind: &Kind,
        centre: Vec2,
    ) -> impl Iterator<Item = Vec2> {
        self.free_spots_within(owner, kind, centre, MOST_RINGS)
    }

    /// The same, no more than so many bodies out.
    pub(crate) fn free_spots_within(
        &self,
        owner: PlayerId,
        kind: &Kind,
        centre: Vec2,
        most_rings: i32,
    ) -> impl Iterator<Item = Vec2> {
        let side = kind.footprint.as_ref().map(|footprint| footprint.width.max(footprint.depth));
        let spacing = side.map_or(kind.radius() * 2 + fixed!("0.1"), Fixed::from_num);
        let rings: i32 = (Fixed::from_num(self.ground().side() * 3 / 2) / spacing).to_num();
        let points = (0..=rings.min(most_rings)).flat_map(circle);
        (points.map(move |step| centre + step.corner() * spacing)).filter(move |&spot| {
            self.is_open(owner, kind, spot) && self.is_clear_of_bodies(kind, spot)
        })
    }

    /// Whether an entity that stood at `at` would touch no other body.
    pub(crate) fn is_clear_of_others(&self, entity: &Entity<'_>, at: Vec2) -> bool {
        let (mut clear, tier) = (true, Tier::of(entity.kind).unwrap_or(Tier::Ground));
        self.caches
            .index
            .bodies(at, entity.kind.radius(), tier, |it| clear &= it.slot == entity.id.index);
        clear
    }

    pub(crate) fn is_clear_of_foes(&self, owner: PlayerId, kind: &Kind, at: Vec2) -> bool {
        let (mut clear, foes) = (true, self.foes(owner));
        let tier = Tier::of(kind).unwrap_or(Tier::Ground);
        self.caches.index.bodies(at, kind.radius(), tier, |it| clear &= !foes.has(it.owner));
        clear
    }

    pub(crate) fn is_clear_of_bodies(&self, kind: &Kind, at: Vec2) -> bool {
        let mut clear = true;
        let tier = Tier::of(kind).unwrap_or(Tier::Ground);
        self.caches.index.bodies(at, kind.radius(), tier, |_| clear = false);
        clear
    }
}

/// The whole-numbered points whose distance from the origin rounds down to `radius`, nearest first.
fn circle(radius: i32) -> Vec<Tile> {
    let mut points = Vec::new();
    for y in -radius..=radius {
        let outer = ((radius + 1).pow(2) - 1 - y * y).isqrt();
        let on_it = (0..=outer).rev().take_while(|x| x * x + y * y >= radius * radius);
        points.extend(on_it.flat_map(|x| [Tile { x, y }, Tile { x: -x, y }]));
    }
    points.sort_unstable_by_key(|point| (point.x.pow(2) + point.y.pow(2), *point));
    points.dedup();
    points
}
