//! Where a building goes, and who goes to raise it.

use bartizan_rules::Kind;
use bartizan_sim::{Action, Entity, Fixed, PlayerId, Tile, TileRect, Vec2, site_area};

use crate::atlas::Region;
use crate::catalogue::{Role, is_maker};
use crate::turn::{MINUTE, Turn, is_near, tiles};

/// The ground this near to home is kept for sources that are built.
const YARD: i32 = 8;
/// How far from home a site is looked for.
const TOWN: i32 = 48;
/// How many sites that would do are compared.
const CHOICES: usize = 12;
/// A building gets one more builder for each so many seconds that it takes.
const SECONDS_A_BUILDER: i64 = 45;

/// Where a building is wanted, if not just anywhere in town.
#[derive(Clone, Copy)]
pub(crate) enum Site {
    /// As near as can be to sources.
    Beside(Vec2),
    /// As near as can be to a drop site for what it yields.
    Field,
}

impl<'a> Turn<'_, 'a> {
    /// Lays a site and sends its builders.
    pub(crate) fn build(&mut self, kind: &'a Kind, site: Option<Site>) -> Option<()> {
        self.builder(kind, self.home)?;
        let Some(at) = self.find_site(kind, site) else {
            self.memory.unplaced.insert(kind.id, self.clock + MINUTE / 3);
            return None;
        };
        let mut crew = Vec::new();
        for _ in 0..self.crew_for(kind) {
            crew.extend(self.builder(kind, at).map(|it| it.id).inspect(|&id| self.spare(id)));
        }
        self.laid.push((kind.id, site_area(kind, at)));
        self.order(crew, Action::Build { kind: kind.id, at });
        Some(())
    }

    pub(crate) fn crew_for(&self, kind: &Kind) -> usize {
        let crewed = kind.constructable().filter(|it| it.crew.is_some());
        let time = crewed.map_or(0, |it| it.creatable.time.to_num::<i64>());
        (1 + time / SECONDS_A_BUILDER).min(self.all(Role::Worker).len() as i64 / 2).max(1) as usize
    }

    /// The worker that is best spared to build a `kind` at `at`.
    pub(crate) fn builder(&self, kind: &Kind, at: Vec2) -> Option<Entity<'a>> {
        let (view, makers) = (self.view, &kind.creatable()?.at);
        let able =
            self.free(Role::Worker).filter(|it| is_maker(self.roster, it.kind, makers, true));
        let costs = able.filter_map(|worker| {
            let work = view.target(&worker).and_then(|id| view.get(id));
            let loss = match work {
                _ if self.memory.scouts.contains_key(&worker.id) => return None,
                Some(work) if view.site(&work).is_some() => return None,
                Some(work) if work.owner == self.seat => 25,
                Some(work) if work.area().is_none() => 16,
                _ if view.is_idle(&worker) => 0,
                _ => 10,
            };
            let load = view.load(&worker).map_or(0, |load| load.amount.to_num::<i64>());
            Some((loss + load + tiles(worker.at, at), worker))
        });
        costs.min_by_key(|(cost, _)| *cost).map(|(_, worker)| worker)
    }

    fn find_site(&mut self, kind: &'a Kind, site: Option<Site>) -> Option<Vec2> {
        let turn = self.memory.random.below(u32::MAX) as usize;
        let rings = |middle: Vec2, radius| middle.tile().ring(radius).map(Tile::middle);
        let is_particular = kind.siting.as_ref().is_some_and(|it| !it.under.is_empty());
        match site {
            Some(Site::Field) => {
                let resource = kind.harvestable.as_ref()?.resource;
                let stores: Vec<_> = self.drop_sites(resource).collect();
                let spots = (1..16)
                    .flat_map(|radius| stores.iter().flat_map(move |it| rings(it.at, radius)));
                spots.into_iter().find(|&at| self.suits(kind, at, 0))
            }
            Some(Site::Beside(source)) => {
                let around = bartizan_sim::Shape::disc(source, Fixed::from_num(4));
                let near = self.view.touching(around, |owner| owner == PlayerId::NATURE);
                let near: Vec<_> =
                    near.filter(|it| self.is_stored_at(it, kind)).map(|it| it.at).collect();
                let spots = (1..9).flat_map(|radius| rings(source, radius));
                let spots = spots.filter(|&at| self.suits(kind, at, 1)).take(CHOICES);
                spots.min_by_key(|&at| near.iter().map(|&it| (it - at).length()).sum::<Fixed>())
            }
            None if self.launches_ships(kind) => {
                let spots = (2..4 * TOWN).flat_map(|radius| rings(self.home, radius));
                let mut shores = spots.filter(|&at| self.is_on_open_water(at));
                shores.find(|&at| self.suits(kind, at, 0))
            }
            None => {
                let is_home = kind.drop_site.is_some() && kind.create.is_some();
                let nearest = if is_particular || is_home {
                    0
                } else {
                    YARD + site_area(kind, self.home).count().isqrt() as i32 / 2
                };
                (nearest..TOWN).chain(2..nearest).find_map(|radius| {
                    let mut ring: Vec<_> = rings(self.home, radius).collect();
                    let start = turn % ring.len();
                    ring.rotate_left(start);
                    ring.into_iter()
                        .find(|&at| self.suits(kind, at, if is_particular { 0 } else { 2 }))
                })
            }
        }
    }

    fn is_stored_at(&self, source: &Entity<'a>, store: &Kind) -> bool {
        let (yields, store) = (self.view.yields(source), store.drop_site.as_ref());
        yields.zip(store).is_some_and(|(yields, store)| store.accepts.contains(&yields.resource))
            && self.view.knows(self.seat, source)
    }

    /// Whether a kind makes what cannot go on land.
    fn launches_ships(&self, kind: &Kind) -> bool {
        let ships =
            [Role::Ferry, Role::Boat, Role::Warship].into_iter().flat_map(|it| self.wares(it));
        let mut afloat = ships.filter(|ship| ship.movement.as_ref().is_some_and(|it| !it.flies));
        afloat.any(|ship| ship.creatable().is_some_and(|made| made.at.selects(&kind.labels)))
    }

    /// Whether a point is on water that is wide, or that leads into the unknown.
    fn is_on_open_water(&self, at: Vec2) -> bool {
        let (sea, side) = (&self.memory.sea, self.view.ground().side().unsigned_abs());
        sea.region(at.tile()).is_some_and(|region| {
            let is_shore = self.memory.land.steps_to(TileRect::of(at.tile()).grown(2)).is_some();
            is_shore
                && sea.size(region) > side
                && (sea.size(region) > 8 * side || sea.frontier_of(region).count() > 8)
        })
    }

    /// Whether a `kind` may stand at `at`, can be walked to, and shuts nothing in. It keeps `margin`
    /// tiles from what nature has standing.
    fn suits(&self, kind: &'a Kind, at: Vec2, margin: i32) -> bool {
        let (view, land, area) = (self.view, &self.memory.land, site_area(kind, at));
        let lane = area.grown(i32::from(kind.closes_ground()));
        let rim = || lane.tiles().filter(|&tile| !area.contains(tile));
        let is_open = |tile| land.region(tile) == Some(Region::HOME);
        let reachable = match margin {
            0 => area.grown(1).tiles().any(is_open),
            _ => is_open(at.tile()) && rim().all(is_open),
        };
        let crowds = |other: &Entity<'a>| {
            let kept = match other.owner == PlayerId::NATURE {
                true => area.grown(margin),
                false => lane,
            };
            other.alive && self.plain(other).closes_ground() && other.tiles().overlaps(kept)
        };
        reachable
            && view.ground().clamp(at) == at
            && self.laid.iter().all(|(_, other)| !other.overlaps(lane))
            && area.tiles().all(|tile| view.has_explored(self.seat, tile))
            && view.check_site(self.seat, kind, at).is_ok()
            && !view.touching(area.grown(2).shape(), |_| true).any(|it| crowds(&it))
            && !self.is_dangerous(at)
            && !self.is_forsaken(at)
    }

    /// Whether a site was given up near `at` not long ago.
    fn is_forsaken(&self, at: Vec2) -> bool {
        self.memory.forsaken.iter().any(|(site, _)| is_near(*site, at, 3))
    }
}
