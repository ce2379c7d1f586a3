//! Looking about: at the enemies in sight on every turn, and at the whole known map now and then.

use std::collections::BTreeMap;

use bartizan_rules::{DomainId, Id, Kind, KindId, ResourceId, TerrainId};
use bartizan_sim::{Entity, EntityId, Fixed, PlayerId, Shape, Tile, Vec2};
use serde::{Deserialize, Serialize};

use crate::atlas::{Atlas, Footing};
use crate::catalogue::Role;
use crate::turn::{MINUTE, SECOND, Turn, is_near};

/// A unit that has not been seen for this long is forgotten.
const RECALL: u64 = 4 * MINUTE;
/// The time between surveys grows by a second for each so many tiles of the map.
const TILES_A_SECOND: u64 = 3000;
/// Sources are lumped together by squares of this side.
const CELL: i32 = 4;
/// How many of the nearest deposits of each resource are kept in mind.
const DEPOSITS: usize = 48;

/// An enemy as it was last seen.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Sighting {
    pub(crate) kind: KindId,
    pub(crate) owner: PlayerId,
    pub(crate) at: Vec2,
    pub(crate) clock: u64,
    /// Nothing, unless it starts fights.
    pub(crate) might: i64,
    pub(crate) fixed: bool,
    /// Whether it is still thought to be at that place.
    pub(crate) there: bool,
}

/// Sources that lie together within a walk of home.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Deposit {
    pub(crate) resource: ResourceId,
    /// One of them.
    pub(crate) source: EntityId,
    pub(crate) at: Vec2,
    pub(crate) steps: i64,
    /// What can be got at, there and round about.
    pub(crate) amount: i64,
}

impl<'a> Turn<'_, 'a> {
    pub(crate) fn survey(&mut self) {
        self.watch();
        if self.clock >= self.memory.next_survey {
            let area = u64::from(self.view.ground().side().unsigned_abs()).pow(2);
            // The first is soon out of date, and leaving each seat its own pace keeps them apart.
            let wait = (8 + u64::from(self.seat.0) % 4 + area / TILES_A_SECOND) * SECOND;
            self.memory.next_survey = self.clock + wait.min(4 * SECOND + self.clock / 4);
            self.chart();
        }
        let clock = self.clock;
        let (view, home) = (self.view, self.home);
        let armed = self.memory.sightings.values().filter(|it| it.might > 0 && it.there);
        let present = armed.filter(|it| it.fixed || clock < it.clock + 15 * SECOND);
        let dangers = present.filter(|it| is_near(it.at, home, 80)).filter_map(|sighting| {
            let reach = view.kind(sighting.owner, sighting.kind)?.attacks.iter().map(|it| it.range);
            Some(Shape::disc(sighting.at, reach.max()? + Fixed::from_num(5)))
        });
        self.dangers = dangers.collect();
        self.memory.shunned.retain(|_, until| *until > clock);
        self.memory.unplaced.retain(|_, until| *until > clock);
        self.memory.forsaken.retain(|(_, until)| *until > clock);
    }

    pub(crate) fn is_enemy(&self, owner: PlayerId) -> bool {
        self.view.hostile(self.seat, owner)
            && self.view.player(owner).is_some_and(|it| !it.defeated)
    }

    fn watch(&mut self) {
        let (view, seat, clock) = (self.view, self.seat, self.clock);
        let enemies: Vec<_> = view.seats().filter(|&owner| self.is_enemy(owner)).collect();
        self.foes = view.seen_of(seat, &enemies);
        self.foes.retain(|it| it.alive && it.kind.health.is_some());
        for foe in self.foes.clone() {
            self.note(&foe);
        }
        self.memory.sightings.retain(|&id, it| {
            let gone = it.there && it.clock < clock && view.sees_tile(seat, it.at.tile());
            it.there &= !gone;
            // What falls before its eyes is dead, and what walks off is still in the enemy's army.
            let fell = gone && view.get(id).is_none_or(|now| !now.alive || now.owner != it.owner);
            let kept = if it.fixed { !gone } else { !fell && clock < it.clock + RECALL };
            kept && enemies.contains(&it.owner)
        });
    }

    fn note(&mut self, foe: &Entity<'a>) {
        let &Entity { id, kind, owner, at, .. } = foe;
        let fixed = self.catalogue.role(kind) == Role::Building;
        let (clock, might) = (self.clock, self.might(owner, kind));
        let sighting = Sighting { kind: kind.id, owner, at, clock, might, fixed, there: true };
        self.memory.sightings.insert(id, sighting);
    }

    /// Draws the atlases, and notes the deposits, the items and the enemy's buildings.
    fn chart(&mut self) {
        let (view, seat, side) = (self.view, self.seat, self.view.ground().side());
        let lasting = |it: &Entity<'a>| it.kind.movement.is_none() || it.kind.footprint.is_some();
        let known =
            view.entities().filter(|it| view.has_explored(seat, it.at.tile()) && lasting(it));
        let known: Vec<_> = (known.filter(|it| view.knows(seat, it)))
            .chain(view.recollections(seat).map(|it| it.entity))
            .collect();
        let ring = |radius| self.home.tile().ring(radius);
        let legs = self.worker_kind().and_then(|worker| worker.movement.as_ref());
        let ground = view.believed_ground(seat);
        let land = self.footing(legs.and_then(|it| it.domain), &ground, &known);
        let is_open = |tile: Tile| tile.index(side).is_some_and(|it| land[it] == Footing::Open);
        let doorstep = (3..32).find(|&radius| ring(radius).any(is_open)).unwrap_or(0);
        self.memory.land = Atlas::draw(side, &land, ring(doorstep));
        let craft = self.wares(Role::Ferry).chain(self.wares(Role::Boat));
        if let Some(legs) = craft.filter_map(|kind| kind.movement.as_ref()).next() {
            let obstacles = if legs.flies { &[] } else { &known[..] };
            let sea = self.footing(legs.domain, &ground, obstacles);
            self.memory.sea = Atlas::draw(side, &sea, std::iter::empty());
        }
        self.memory.deposits = self.deposits(&known);
        let items = known.iter().filter(|it| it.kind.is_treasure() && view.container(it).is_none());
        let items = items.filter(|item| self.memory.land.steps_to(item.tiles()).is_some());
        let found: Vec<_> = items.map(|item| (item.id, item.at)).collect();
        self.memory.items.extend(found);
        for foe in known.iter().filter(|it| it.alive && it.kind.health.is_some()) {
            if self.is_enemy(foe.owner) && !self.memory.sightings.contains_key(&foe.id) {
                self.note(foe);
            }
        }
    }

    /// What each tile is to a traveller. A rival's buildings are open, since they can be broken.
    fn footing(
        &self,
        domain: Option<DomainId>,
        ground: &[Option<TerrainId>],
        known: &[Entity<'a>],
    ) -> Vec<Footing> {
        let (view, seat, rules) = (self.view, self.seat, self.view.rules());
        let mut passable = Vec::new();
        for (id, _) in rules.terrains.iter() {
            passable.resize(id.index() + 1, false);
            passable[id.index()] = rules.allows(domain, id);
        }
        let tiles = ground.iter().map(|terrain| match terrain.map(|it| passable.get(it.index())) {
            None => Footing::Unknown,
            Some(Some(true)) => Footing::Open,
            Some(_) => Footing::Closed,
        });
        let mut footing: Vec<_> = tiles.collect();
        let is_solid = |kind: &Kind| kind.footprint.as_ref().is_some_and(|it| it.solid);
        let stays = |it: &Entity<'a>| it.owner == PlayerId::NATURE || view.allied(seat, it.owner);
        for obstacle in
            known.iter().filter(|it| is_solid(it.kind) && it.kind.gate.is_none() && stays(it))
        {
            let indices = obstacle.tiles().tiles().filter_map(|it| it.index(view.ground().side()));
            indices.for_each(|index| footing[index] = Footing::Closed);
        }
        footing
    }

    fn deposits(&self, known: &[Entity<'a>]) -> Vec<Deposit> {
        let mut cells: BTreeMap<_, Deposit> = BTreeMap::new();
        for source in known.iter().filter(|it| it.owner == PlayerId::NATURE) {
            let Some(steps) = self.memory.land.steps_to(source.tiles()) else { continue };
            let Some(yields) = self.view.yields(source) else { continue };
            let (resource, Tile { x, y }) = (yields.resource, source.at.tile());
            let new = Deposit { resource, source: source.id, at: source.at, steps, amount: 0 };
            cells.entry((resource, x / CELL, y / CELL)).or_insert(new).amount +=
                self.left_in(source);
        }
        let mut nearest: Vec<_> = cells.iter().collect();
        nearest.sort_by_key(|(_, it)| (it.resource, it.steps));
        let kept = nearest.chunk_by(|a, b| a.1.resource == b.1.resource);
        let kept = kept.flat_map(|same| same.iter().take(DEPOSITS)).map(|(cell, deposit)| {
            let &&(resource, x, y) = cell;
            let round = (x - 1..=x + 1)
                .flat_map(|x| cells.range((resource, x, y - 1)..=(resource, x, y + 1)));
            Deposit { amount: round.map(|(_, it)| it.amount).sum(), ..**deposit }
        });
        kept.collect()
    }

    /// What a source holds; or if it is out of sight, what it held at first.
    pub(crate) fn left_in(&self, source: &Entity<'a>) -> i64 {
        let seen = self.view.sees_tile(self.seat, source.at.tile());
        let left = seen.then(|| self.view.stock(source)).flatten().map(Fixed::to_num);
        left.or_else(|| Some(self.view.yields(source)?.amount.into())).unwrap_or(0)
    }
}
