//! Crossing what cannot be walked: ferries, their escorts, and boats that gather.

use bartizan_rules::Kind;
use bartizan_sim::{Action, Entity, Product, Tile, Vec2};

use crate::atlas::Region;
use crate::catalogue::Role;
use crate::turn::{SECOND, Turn, heart, is_near, tiles};

/// The most ferries that it keeps.
const MOST_FERRIES: usize = 5;
/// How long a ferry with someone aboard waits for the rest.
const BOARDING: u64 = 45 * SECOND;

fn capacity(kind: &Kind) -> usize {
    kind.container.as_ref().map_or(0, |it| it.capacity as usize)
}

fn admits(ferry: &Kind, passenger: &Kind) -> bool {
    ferry.container.as_ref().is_some_and(|hold| hold.admits.selects(&passenger.labels))
}

fn room_taken(kind: &Kind) -> usize {
    kind.population.as_ref().map_or(0, |it| it.places as usize)
}

impl<'a> Turn<'_, 'a> {
    /// Whether the enemy is not on the land that it knows how to reach.
    pub(crate) fn is_cut_off(&self) -> bool {
        let land = &self.memory.land;
        let mut buildings = self.memory.sightings.values().filter(|it| it.fixed);
        // A few corners left unseen make no difference.
        land.frontier_of(Region::HOME).nth(3).is_none()
            && !buildings.any(|it| land.region_near(it.at) == Some(Region::HOME))
            && self.view.seats().any(|it| self.is_enemy(it))
    }

    fn ferry_kind(&self) -> Option<&'a Kind> {
        let soldiers = || self.memory.mix.iter().filter_map(|(id, _)| self.roster.kind(*id));
        let admits = |ferry| soldiers().next().is_none() || soldiers().any(|it| admits(ferry, it));
        self.cheapest(Role::Ferry, |kind| capacity(kind) > 0 && admits(kind))
    }

    pub(super) fn is_stranded(&self) -> bool {
        self.memory.attack.as_ref().is_some_and(|it| it.stranded)
    }

    /// The ferry that it wants, and how many more than it has.
    fn ferries_wanted(&self) -> Option<(&'a Kind, usize)> {
        let kind = (self.is_cut_off() || self.is_stranded()).then(|| self.ferry_kind())??;
        let wanted = (1 + self.all(Role::Soldier).count() / capacity(kind)).min(MOST_FERRIES);
        Some((kind, wanted.checked_sub(self.count(kind.id))?))
    }

    /// The room that must be left for ferries.
    pub(crate) fn berths_wanted(&self) -> usize {
        self.ferries_wanted().map_or(0, |(kind, more)| more * room_taken(kind))
    }

    pub(crate) fn launch_fleet(&mut self) -> Option<()> {
        (self.workforce() >= self.workers_wanted() / 2).then_some(())?;
        if let Some((ferry, more)) = self.ferries_wanted().filter(|(_, more)| *more > 0) {
            self.make_place_for(ferry);
            if more > self.queued(Product::Kind(ferry.id)) {
                self.pursue(Product::Kind(ferry.id));
            }
        }
        self.every(5 * SECOND).then_some(())?;
        let boat = self
            .wares(Role::Boat)
            .find(|it| self.is_on_offer(Product::Kind(it.id)) && self.is_wanted(it));
        if let Some(boat) = boat.filter(|it| {
            self.count(it.id) < self.workers_wanted() / 10 && self.next_age().is_some()
        }) && self
            .ready_maker(Product::Kind(boat.id))
            .is_some_and(|dock| self.catch_near(boat, dock.at).is_some())
        {
            self.indulge(Product::Kind(boat.id), 1);
        }
        self.is_cut_off().then_some(())?;
        let is_afloat = |it: &&crate::survey::Sighting| {
            self.view
                .kind(it.owner, it.kind)
                .is_some_and(|it| self.catalogue.role(it) == Role::Warship)
        };
        let wanted = (2 + self.memory.sightings.values().filter(is_afloat).count())
            .min(self.army_limit() / 5);
        let escort = self.best(Role::Warship, |kind, price| {
            let might =
                if crate::appraisal::is_suicidal(kind) { 0 } else { self.might(self.seat, kind) };
            (might > 0).then(|| 1000 * price / might)
        })?;
        let is_short =
            self.all(Role::Warship).count() + self.queued(Product::Kind(escort.id)) < wanted;
        (is_short && self.has_room_for(escort))
            .then(|| _ = self.indulge(Product::Kind(escort.id), 1))
    }

    /// At the population limit, gives up a worker for something that is needed more.
    fn make_place_for(&mut self, kind: &Kind) {
        let is_full =
            !self.has_room_for(kind) && i64::from(self.view.room(self.seat)) >= self.limit();
        let waits = self.is_on_offer(Product::Kind(kind.id))
            && self.workforce() > self.workers_wanted() * 3 / 4;
        if is_full && waits && self.every(10 * SECOND) {
            self.order(self.free(Role::Worker).last().map(|it| it.id), Action::Delete);
        }
    }

    /// The shore of a piece of land that is nearest to `near`, by a sea, and is `fit`: the tile to
    /// stand on and the one to lie at.
    fn shore(
        &self,
        land: Option<Region>,
        sea: Region,
        near: Vec2,
        fit: impl Fn(Vec2) -> bool,
    ) -> Option<(Vec2, Vec2)> {
        let (memory, side) = (&*self.memory, self.view.ground().side());
        (0..side).flat_map(|ring| near.tile().ring(ring)).find_map(|tile| {
            let ground = memory.land.region(tile)?;
            let is_right = land
                .map_or(ground != Region::HOME && memory.land.size(ground) > 3, |it| it == ground);
            let afloat = |it: &Tile| memory.sea.region(*it) == Some(sea);
            let water = is_right.then(|| tile.sides().into_iter().find(afloat))??;
            fit(tile.middle()).then(|| (tile.middle(), water.middle()))
        })
    }

    /// Puts a group aboard the ferries, which leave together for the shore nearest to `to`.
    pub(super) fn embark(&mut self, group: &[Entity<'a>], to: Vec2) -> Option<()> {
        let view = self.view;
        group.iter().for_each(|member| self.spare(member.id));
        let (fliers, group): (Vec<Entity<'a>>, Vec<_>) =
            group.iter().partition(|it| it.kind.flies());
        if group.is_empty() || !self.memory.sailing.is_empty() {
            self.order(
                fliers.iter().filter(|it| view.is_idle(it)).map(|it| it.id),
                Action::Advance(to),
            );
        }
        let group = Some(&group[..]).filter(|it| !it.is_empty())?;
        self.crossing = Some(to);
        let waiting = self.free(Role::Ferry).filter(|it| !self.memory.sailing.contains(&it.id));
        let ferries: Vec<_> = waiting.filter(|_| self.every(3 * SECOND)).collect();
        let (from, sea) = (heart(group)?, self.memory.sea.region_near(ferries.first()?.at)?);
        let (quay, berth) = self.shore(self.memory.land.region_near(from), sea, from, |_| true)?;
        let boarding = |it: &Entity<'a>, ferry: &Entity<'a>| view.target(it) == Some(ferry.id);
        let mut queue: Vec<_> =
            group.iter().filter(|it| ferries.iter().all(|ferry| !boarding(it, ferry))).collect();
        queue.retain(|it| ferries.iter().any(|ferry| admits(ferry.kind, self.plain(it))));
        queue.sort_by_key(|it| tiles(it.at, quay));
        for ferry in &ferries {
            self.memory.scouts.remove(&ferry.id);
            let taken = view.occupants(ferry).count()
                + group.iter().filter(|it| boarding(it, ferry)).count();
            let is_moored = is_near(ferry.at, berth, 7);
            if !is_moored && view.is_idle(ferry) && taken < capacity(ferry.kind) {
                self.order([ferry.id], Action::Move(berth));
            }
            let room = capacity(ferry.kind).saturating_sub(taken).min(queue.len());
            let next: Vec<_> =
                queue.drain(..if is_moored { room } else { 0 }).map(|it| it.id).collect();
            self.order(next, Action::Enter(ferry.id));
        }
        let far = queue.iter().filter(|it| !is_near(it.at, quay, 8) && view.is_idle(it));
        self.order(far.map(|it| it.id).collect::<Vec<_>>(), Action::Move(quay));
        Some(())
    }

    pub(super) fn sail(&mut self) {
        let view = self.view;
        let is_laden = |it: &Entity<'a>| view.occupants(it).next().is_some();
        self.memory.sailing.retain(|&id| view.get(id).is_some_and(|it| is_laden(&it)));
        let (sailing, moored): (Vec<_>, Vec<_>) =
            self.all(Role::Ferry).partition(|it| self.memory.sailing.contains(&it.id));
        let laden: Vec<_> = moored.iter().filter(|it| is_laden(it)).copied().collect();
        let is_full = |it: &Entity<'a>| view.occupants(it).count() >= capacity(it.kind);
        let departure =
            (!laden.is_empty()).then(|| self.memory.departure.unwrap_or(self.clock + BOARDING));
        let leave = departure.is_some_and(|it| {
            self.clock >= it || self.crossing.is_none() || moored.iter().all(is_full)
        });
        self.memory.departure = departure.filter(|_| !leave);
        let stuck = sailing.into_iter().filter(|it| view.is_idle(it) && self.every(3 * SECOND));
        let stuck: Vec<_> = stuck.collect();
        for (ferry, again) in laden
            .iter()
            .filter(|_| leave)
            .map(|it| (it, false))
            .chain(stuck.iter().map(|it| (it, true)))
        {
            self.land(ferry, again);
        }
        self.patrol();
    }

    /// Sends a ferry to unload. If it has tried before, it tries a little way off.
    fn land(&mut self, ferry: &Entity<'a>, again: bool) -> Option<()> {
        let (goal, _) = self
            .crossing
            .map(|it| (it, None))
            .or_else(|| self.target(ferry.at, true))
            .unwrap_or((self.home, None));
        let aside = self.memory.random.direction()
            * bartizan_sim::Fixed::from_num(if again { 6 } else { 2 });
        let near = self.view.ground().clamp(
            if again && self.is_by_foreign_land(ferry.at) { ferry.at } else { goal } + aside,
        );
        let sea = self.memory.sea.region_near(ferry.at)?;
        let is_safe = |at| {
            self.memory
                .sightings
                .values()
                .all(|it| !it.fixed || it.might == 0 || !is_near(it.at, at, 10))
        };
        let shore = self.shore(self.memory.land.region_near(goal), sea, near, is_safe);
        let (beach, _) = shore.or_else(|| self.shore(None, sea, near, |_| true))?;
        self.memory.sailing.insert(ferry.id);
        self.order([ferry.id], Action::Unload(Some(beach)));
        Some(())
    }

    fn is_by_foreign_land(&self, at: Vec2) -> bool {
        self.memory.land.region_near(at).is_some_and(|it| it != Region::HOME)
    }

    /// Sends warships after enemy ships, or else with the ferries.
    fn patrol(&mut self) -> Option<()> {
        self.every(5 * SECOND).then_some(())?;
        let idle = self
            .free(Role::Warship)
            .filter(|it| self.view.is_idle(it) && !self.memory.scouts.contains_key(&it.id));
        let idle: Vec<_> = idle.collect();
        let (from, sea) = (heart(&idle)?, &self.memory.sea);
        let afloat = self.memory.sightings.values().filter(|it| {
            it.there
                && !it.fixed
                && self.memory.land.region(it.at.tile()).is_none()
                && sea.region(it.at.tile()).is_some()
        });
        let prey = afloat.map(|it| it.at).min_by_key(|&at| tiles(at, from));
        let ward = self.all(Role::Ferry).max_by_key(|it| self.view.occupants(it).count());
        let ward = ward.and_then(|it| self.view.itinerary(&it).next().or(Some(it.at)));
        let to = prey.or(ward.filter(|&at| !is_near(at, from, 12)))?;
        self.order(idle.iter().map(|it| it.id), Action::Advance(to));
        Some(())
    }
}
