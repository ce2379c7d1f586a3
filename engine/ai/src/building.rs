//! What to build, and where.

use bartizan_rules::{Kind, ResourceId};
use bartizan_sim::{Action, Entity, Product, TileRect, Vec2, fixed};

use crate::turn::{Offer, Turn, is_soldier};

/// A haul longer than this, in tiles, is worth a new drop site.
const LONG_HAUL: i32 = 6;
/// There is one building that trains soldiers for each of this many workers.
const WORKERS_PER_BARRACKS: usize = 7;
/// How far from its anchor a site is looked for.
const SEARCH: i32 = 20;

impl<'a> Turn<'_, 'a> {
    /// Finds a builder for each site that has lost its own.
    pub(crate) fn resume_sites(&mut self) {
        let view = self.view;
        let tended = |site: &Entity<'a>| {
            self.workers.iter().any(|worker| view.target(worker) == Some(site.id))
        };
        let left =
            self.buildings.iter().find(|site| view.site(site).is_some() && !tended(site)).copied();
        if let Some((site, worker)) = left.and_then(|site| Some((site, self.take_worker(site.at)?)))
        {
            self.order([worker.id], Action::Join(site.id));
        }
    }

    pub(crate) fn build_room(&mut self) {
        let (view, seat) = (self.view, self.memory.seat);
        let places = |kind: &Kind| kind.room.as_ref().map_or(0, |room| room.places);
        let sites = self.buildings.iter().filter(|site| view.site(site).is_some());
        let room = sites
            .map(|site| places(self.finished(site)))
            .fold(view.room(seat), u32::saturating_add);
        let makers =
            self.buildings.iter().filter(|building| view.queue(building).is_some()).count() as u32;
        if room < view.population_limit() && room <= view.population(seat) + 1 + makers {
            self.build_cheapest(self.home, 5, |kind| places(kind) > 0);
        }
    }

    pub(crate) fn build_drop_site(&mut self) {
        let far = self.workers.iter().find_map(|worker| {
            let (resource, source) =
                (self.trade(worker)?, self.view.get(self.view.target(worker)?)?);
            let lasting = source.kind.footprint.is_some() && source.owner != self.memory.seat;
            (lasting && self.haul(&source, resource) > LONG_HAUL).then_some((resource, source.at))
        });
        if let Some((resource, at)) = far {
            self.build_cheapest(at, 1, |kind| {
                kind.drop_site.as_ref().is_some_and(|site| site.accepts.contains(&resource))
            });
        }
    }

    pub(crate) fn build_barracks(&mut self) {
        let (view, seat) = (self.view, self.memory.seat);
        let Some(progress) = view.progress(seat) else { return };
        // Soldiers that walk where workers do, and that could be trained today.
        let soldiers: Vec<_> = (progress.roster().kinds())
            .filter(|kind| kind.is_entity() && kind.available && is_soldier(kind))
            .filter(|kind| {
                self.workers
                    .first()
                    .is_some_and(|worker| view.is_open(worker.owner, kind, worker.at))
            })
            .filter_map(|kind| kind.creatable().filter(|made| progress.meets_all(&made.requires)))
            .collect();
        let trains = |kind: &Kind| {
            kind.create.is_some() && soldiers.iter().any(|made| made.at.selects(&kind.labels))
        };
        let owned: Vec<_> = self
            .buildings
            .iter()
            .map(|building| self.finished(building))
            .filter(|kind| trains(kind))
            .collect();
        if owned.len() < self.workforce / WORKERS_PER_BARRACKS {
            let is_new = |kind: &Kind| owned.iter().all(|other| other.forms.entity != kind.id);
            let variety = self
                .offers
                .iter()
                .filter_map(|offer| offer.kind)
                .any(|kind| trains(kind) && is_new(kind));
            self.build_cheapest(self.home, 8, |kind| trains(kind) && (is_new(kind) || !variety));
        }
    }

    /// Has `worker` build something that yields `resource`, if there is such a thing.
    pub(crate) fn build_source(&mut self, worker: &Entity<'a>, resource: ResourceId) -> bool {
        let offer = self.cheapest(|kind| {
            kind.harvestable.as_ref().is_some_and(|yields| yields.resource == resource)
        });
        let offer = offer.filter(|offer| self.can_afford(offer.terms.cost));
        offer.is_some_and(|offer| self.build(offer, Some(*worker), self.home, 3).is_some())
    }

    fn cheapest(&self, wanted: impl Fn(&Kind) -> bool) -> Option<Offer<'a>> {
        let offers =
            self.offers.iter().filter(|offer| offer.terms.built && offer.kind.is_some_and(&wanted));
        offers.min_by_key(|offer| offer.price()).copied()
    }

    fn build_cheapest(&mut self, anchor: Vec2, distance: i32, wanted: impl Fn(&Kind) -> bool) {
        if let Some(offer) = self.cheapest(wanted) {
            self.build(offer, None, anchor, distance);
        }
    }

    /// Lays a site at least `distance` from `anchor`, or saves for it.
    fn build(
        &mut self,
        offer: Offer<'a>,
        worker: Option<Entity<'a>>,
        anchor: Vec2,
        distance: i32,
    ) -> Option<()> {
        let (Product::Kind(id), Some(kind)) = (offer.product, offer.kind) else { return None };
        if !self.can_afford(offer.terms.cost) {
            self.set_aside(offer.terms.cost);
            return None;
        }
        let at = self.find_site(kind, anchor, distance)?;
        let worker = worker.or_else(|| self.take_worker(at))?;
        self.set_aside(offer.terms.cost);
        self.order([worker.id], Action::Build { kind: id, at });
        // One site a turn, since the next would be chosen blind to this one.
        self.offers.retain(|offer| !offer.terms.built);
        Some(())
    }

    /// The nearest place that is allowed and leaves a lane round whatever is solid.
    fn find_site(&mut self, kind: &Kind, anchor: Vec2, distance: i32) -> Option<Vec2> {
        let (view, seat, footprint) = (self.view, self.memory.seat, kind.footprint.as_ref()?);
        let lane = |at: Vec2| {
            let around =
                TileRect::around(at, footprint.width, footprint.depth).shape().grown(fixed!("0.9"));
            let mut near =
                view.touching(around, |_| true).filter_map(|other| other.kind.footprint.as_ref());
            !footprint.solid || near.all(|other| !other.solid)
        };
        let turn = self.memory.random.below(u32::MAX) as usize;
        (distance..SEARCH).find_map(|radius| {
            let mut ring: Vec<_> = anchor.tile().ring(radius).map(|tile| tile.middle()).collect();
            let start = turn % ring.len();
            ring.rotate_left(start);
            ring.into_iter().find(|&at| {
                view.ground().clamp(at) == at && view.check_site(seat, kind, at).is_ok() && lane(at)
            })
        })
    }

    /// The nearest worker that is not already building.
    fn take_worker(&mut self, near: Vec2) -> Option<Entity<'a>> {
        let view = self.view;
        let building = |worker: &Entity<'a>| {
            view.target(worker).and_then(|id| view.get(id)).is_some_and(|t| view.site(&t).is_some())
        };
        let free = self.workers.iter().enumerate().filter(|(_, worker)| !building(worker));
        let (index, _) = free.min_by_key(|(_, worker)| (worker.at - near).length())?;
        Some(self.workers.remove(index))
    }
}
