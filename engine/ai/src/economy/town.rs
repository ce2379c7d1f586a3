//! Workers, room, and the upkeep of buildings.

use bartizan_rules::Kind;
use bartizan_sim::{Action, Entity, Product, fixed};

use crate::catalogue::Role;
use crate::siting::Site;
use crate::turn::{MINUTE, SECOND, Turn, is_near, part, price, tiles};

/// The most workers that are kept, whatever the population limit.
const MOST_WORKERS: i64 = 130;
/// There is one maker of workers for each so many that are wanted.
const WORKERS_A_MAKER: usize = 30;
/// A match that has lasted this long is worth ending with a monument.
const LONG_MATCH: u64 = 50 * MINUTE;

fn room_given(kind: &Kind) -> i64 {
    kind.room.as_ref().map_or(0, |room| room.places.into())
}

impl<'a> Turn<'_, 'a> {
    pub(crate) fn limit(&self) -> i64 {
        let extra = self.roster.player().map_or(0, |own| own.extra_limit);
        i64::from(self.view.population_limit()) + i64::from(extra)
    }

    pub(crate) fn workforce(&self) -> usize {
        self.all(Role::Worker).len()
    }

    pub(crate) fn workers_wanted(&self) -> usize {
        let share = self.hints().find_map(|hint| hint.workers).unwrap_or(fixed!("0.5"));
        let each =
            self.worker_kind().and_then(|it| it.population.as_ref()).map_or(1, |it| it.places);
        let most = (part(self.limit(), share) / i64::from(each.max(1))).min(MOST_WORKERS);
        part(most, self.skill.workers).max(1) as usize
    }

    pub(super) fn train_workers(&mut self) -> Option<()> {
        let worker = self.worker_kind().filter(|it| self.is_wanted(it))?;
        let product = Product::Kind(worker.id);
        let have = self.workforce() + self.queued(product);
        // Once an age is overdue, its price comes first.
        let pause = self.next_age().filter(|_| !self.outmatched).map(|(_, due)| due + due / 4);
        let lacking = self.workers_wanted().min(pause.unwrap_or(usize::MAX)).checked_sub(have)?;
        let free = self.limit() - i64::from(self.view.population(self.seat));
        (free > self.berths_wanted() as i64).then_some(())?;
        let makers = self.makers(product.needs(self.roster)?.0, false).count();
        self.bill_steadily(worker, 1000 * makers as i64, lacking as i64);
        if makers == 0 {
            self.pursue(product);
        }
        for _ in 0..lacking.min(makers) {
            self.ready_maker(product).filter(|_| self.has_room_for(worker))?;
            self.pursue(product).then_some(())?;
        }
        Some(())
    }

    pub(crate) fn has_room_for(&self, kind: &Kind) -> bool {
        let needed = kind.population.as_ref().map_or(0, |it| it.places);
        needed == 0 || self.view.population(self.seat) + needed <= self.view.room(self.seat)
    }

    pub(super) fn make_room(&mut self) -> Option<()> {
        let (view, seat) = (self.view, self.seat);
        let sites = self.all(Role::Building).filter(|it| view.site(it).is_some());
        let room =
            i64::from(view.room(seat)) + sites.map(|it| room_given(self.plain(&it))).sum::<i64>();
        (room < self.limit()).then_some(())?;
        let housing = [Role::Building, Role::Other, Role::Ferry].into_iter().filter_map(|role| {
            self.best(role, |kind, price| {
                (room_given(kind) > 0).then(|| 100 * price / room_given(kind))
            })
        });
        let house = housing.min_by_key(|kind| 100 * price(kind) / room_given(kind))?;
        let room = room + room_given(house) * self.queued(Product::Kind(house.id)) as i64;
        let working = self.buildings().filter(|it| view.queue(it).is_some()).count() as i64;
        let population = i64::from(view.population(seat));
        self.bill(&house.creatable()?.cost, 6000 * working.max(1) / room_given(house));
        if room - population <= 1 + working * 2 + population / 25 {
            self.pursue(Product::Kind(house.id));
        }
        Some(())
    }

    /// Finds builders for each site that has lost its own, and gives up those that they cannot reach.
    pub(super) fn tend_sites(&mut self) {
        let view = self.view;
        let sites = self.all(Role::Building).filter(|it| view.site(it).is_some());
        for site in sites.collect::<Vec<_>>() {
            let kind = self.plain(&site);
            let crew = self.all(Role::Worker).filter(|it| view.target(it) == Some(site.id)).count();
            let begun = view.site(&site).is_some_and(|it| it.begun);
            if self.memory.shunned.contains_key(&site.id) && crew == 0 {
                self.memory.forsaken.push((site.at, self.clock + 5 * MINUTE));
                self.order([site.id], Action::Delete);
            } else if self.is_dangerous(site.at) {
                if !begun && crew == 0 {
                    self.order([site.id], Action::Delete);
                }
            } else if crew < self.crew_for(kind)
                && kind.constructable().is_some_and(|it| it.crew.is_some())
                && let Some(worker) = self.builder(kind, site.at)
            {
                self.send(&worker, Action::Join, site.id);
            }
        }
    }

    pub(super) fn repair(&mut self) -> Option<()> {
        let view = self.view;
        self.every(3 * SECOND).then_some(())?;
        let matters = |it: &Entity<'a>| {
            it.kind.create.is_some() || !it.kind.attacks.is_empty() || it.kind.countdown.is_some()
        };
        let menders = |it: &Entity<'a>| {
            self.all(Role::Worker).filter(|worker| view.target(worker) == Some(it.id)).count()
        };
        let damaged = self.buildings().filter(|it| self.health(it) < fixed!("0.75") && matters(it));
        let safe = damaged.filter(|it| !self.is_dangerous(it.at) || it.kind.countdown.is_some());
        let building = (safe.filter(|it| !self.memory.shunned.contains_key(&it.id)))
            .filter(|it| menders(it) < self.crew_for(it.kind).min(1 + self.workforce() / 8))
            .max_by_key(|it| price(it.kind))?;
        let mender = self
            .builder(building.kind, building.at)
            .filter(|it| is_near(it.at, building.at, 30))?;
        self.send(&mender, Action::Repair, building.id).then_some(())
    }

    /// Adds makers of workers, each by sources that are still to be worked.
    pub(super) fn expand(&mut self) -> Option<()> {
        let makers = &self.worker_kind()?.creatable()?.at;
        let makes = |kind: &Kind| kind.create.is_some() && makers.selects(&kind.labels);
        let have = self.all(Role::Building).filter(|it| makes(self.plain(it))).count();
        let (wanted, workforce) = (self.workers_wanted(), self.workforce());
        (have < wanted / WORKERS_A_MAKER && workforce >= 20 * have && workforce + 15 < wanted)
            .then_some(())?;
        let kind = self
            .cheapest(Role::Building, makes)
            .filter(|it| self.is_on_offer(Product::Kind(it.id)))?;
        let others: Vec<_> = self.all(Role::Building).filter(|it| makes(self.plain(it))).collect();
        let mut deposits: Vec<_> =
            self.memory.deposits.iter().filter(|it| it.amount > 4 * price(kind)).collect();
        deposits.retain(|it| {
            others.iter().all(|other| tiles(other.at, it.at) > 12) && !self.is_dangerous(it.at)
        });
        let site = deposits.iter().min_by_key(|it| it.steps).map(|it| Site::Beside(it.at));
        self.buy(Product::Kind(kind.id), site).then_some(())
    }

    /// What wins by standing, if the match has dragged on and it has none.
    fn monument_due(&self) -> Option<&'a Kind> {
        let victory =
            self.view.contest().victory.and_then(|it| self.view.rules().victories.get(it));
        let long = if self.is_cut_off() { LONG_MATCH * 4 / 5 } else { LONG_MATCH };
        let is_due =
            self.clock >= long && self.skill.cunning && victory.is_none_or(|it| it.countdowns);
        let monument =
            is_due.then(|| self.cheapest(Role::Building, |it| it.countdown.is_some()))?;
        monument.filter(|kind| self.count(kind.id) == 0 && self.can_come_by(kind))
    }

    /// Says whether it is saving for one.
    pub(super) fn raise_monument(&mut self) -> bool {
        let Some(monument) = self.monument_due() else { return false };
        let is_guarded = self.all(Role::Soldier).len() >= self.army_limit() / 4 && self.menace == 0;
        if is_guarded {
            return !self.pursue(Product::Kind(monument.id));
        }
        // It is gathered for meanwhile, and so is not sold.
        monument.creatable().inspect(|made| self.bill(&made.cost, 1000));
        false
    }

    /// Turns what is piling up into towers and techs.
    pub(super) fn spend_surplus(&mut self) -> Option<()> {
        (self.every(10 * SECOND) && self.monument_due().is_none()).then_some(())?;
        self.indulge_in_research();
        let is_armed = |kind: &Kind| kind.attacks.iter().any(|it| it.seeks && it.shots > 0);
        let towers = self.all(Role::Building).filter(|it| is_armed(self.plain(it))).count();
        (towers < self.workforce() / 12 && self.next_age().is_none()).then_some(())?;
        let tower = self.best(Role::Building, |kind, price| {
            let might = if is_armed(kind) && kind.drop_site.is_none() {
                self.might(self.seat, kind)
            } else {
                0
            };
            (might > 0).then(|| 1000 * price / might)
        })?;
        self.indulge(Product::Kind(tower.id), 2).then_some(())
    }
}
