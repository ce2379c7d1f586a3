//! Which soldiers to have, and training them.

use std::collections::BTreeMap;

use bartizan_rules::Kind;
use bartizan_sim::{Entity, Product};

use crate::appraisal::{Fighter, is_suicidal, toughness};
use crate::catalogue::Role;
use crate::turn::{SECOND, Turn, part, price};

/// How many sorts of soldier it keeps, besides one for sieges.
const SORTS: usize = 3;
/// The thousandths of its army's value that go on that one.
const SIEGE_SHARE: i64 = 220;
/// A sort is worth half as much if the way to the first costs this much for each worker.
const OUTLAY: i64 = 40;
/// There is at most one maker of soldiers for each so many workers.
const WORKERS_A_MAKER: usize = 5;

impl<'a> Turn<'_, 'a> {
    /// The most soldiers that it keeps, counted in places.
    pub(crate) fn army_limit(&self) -> usize {
        let spare = self.limit() - self.workers_wanted() as i64;
        part(self.limit(), self.skill.army).min(spare).max(0) as usize
    }

    pub(super) fn army_size(&self) -> usize {
        let places =
            |it: Entity<'a>| it.kind.population.as_ref().map_or(1, |it| it.places.max(1) as usize);
        self.all(Role::Soldier).map(places).sum()
    }

    /// The might of the strongest enemy's army, as far as it knows.
    pub(super) fn rival_might(&self) -> i64 {
        let mut armies: BTreeMap<_, i64> = BTreeMap::new();
        for sighting in self.memory.sightings.values().filter(|it| !it.fixed) {
            let role =
                self.view.kind(sighting.owner, sighting.kind).map(|it| self.catalogue.role(it));
            if role == Some(Role::Soldier) {
                *armies.entry(sighting.owner).or_default() += sighting.might;
            }
        }
        armies.into_values().max().unwrap_or(0)
    }

    /// What it expects to fight: what it has seen, and a little of what it could make itself.
    fn opposition(&self, own: &[&'a Kind]) -> Vec<(Fighter<'a>, i64)> {
        let mut seen: BTreeMap<_, i64> = BTreeMap::new();
        for it in self
            .memory
            .sightings
            .values()
            .filter(|it| it.might > 0 && !it.fixed && self.skill.cunning)
        {
            *seen.entry((it.owner, it.kind)).or_default() += own.len() as i64;
        }
        let seen = seen.into_iter().filter_map(|((owner, id), number)| {
            let kind =
                self.view.kind(owner, id).filter(|it| self.catalogue.role(it) == Role::Soldier)?;
            Some(((owner, kind), number))
        });
        seen.chain(own.iter().map(|&kind| ((self.seat, kind), 4))).collect()
    }

    /// A kind's price, with what is running out counted dearer, and its room counted too.
    fn dearness(&self, kind: &Kind) -> i64 {
        let (Some(made), Some(player)) = (kind.creatable(), self.view.player(self.seat)) else {
            return 1;
        };
        let parts = made.cost.iter().map(|(&resource, &amount)| match player.stock(resource) {
            stock if stock > 10 * amount.min(100_000) => i64::from(amount) * 3 / 4,
            _ if self.has_source(resource) => i64::from(amount),
            _ => 5 * i64::from(amount),
        });
        let places = kind.population.as_ref().map_or(0, |it| i64::from(it.places));
        let fullness = 100 * i64::from(self.view.population(self.seat)) / self.limit().max(1);
        let rent = self.worker_kind().map_or(0, price) * (fullness.min(100) - 40).max(0) / 20;
        (parts.sum::<i64>() + places * rent).max(1)
    }

    pub(crate) fn choose_soldiers(&mut self) {
        let own = self.might_of(&self.all(Role::Soldier).collect::<Vec<_>>());
        let alarm = self.worker_kind().map_or(0, |it| 12 * toughness(it));
        // Beyond this, an arms race would starve the town.
        let is_affordable = self.menace > 0 || self.army_size() < self.workforce() / 2;
        self.outmatched =
            is_affordable && self.rival_might().max(self.menace) * 3 / 4 > own.max(alarm / 2);
        if !self.every(15 * SECOND) {
            return;
        }
        let wares = self.wares(Role::Soldier).filter(|it| self.is_wanted(it) && !is_suicidal(it));
        let ways =
            wares.filter_map(|it| Some((it, self.way_to(Product::Kind(it.id))?.price - price(it))));
        let ways: Vec<_> = ways.filter(|(kind, _)| self.can_come_by(kind)).collect();
        let (siege, field): (Vec<_>, Vec<_>) =
            ways.into_iter().partition(|(it, _)| self.is_for_sieges(it));
        let enemies = self.opposition(&field.iter().map(|(kind, _)| *kind).collect::<Vec<_>>());
        let liking = |worth: i64, kind: &Kind, outlay: i64| {
            let outlay = if self.menace > 0 { 10 * outlay } else { outlay };
            let means = OUTLAY * (self.workforce() as i64).max(10);
            self.favoured(worth * means / (means + outlay.max(0)), &kind.labels)
        };
        let mut likings: Vec<_> = (field.iter())
            .map(|&(kind, outlay)| {
                // Armies meet as the squares of their numbers.
                let worth = (self.edge(kind, &enemies) << 24).isqrt() * 1000 / self.dearness(kind);
                let pace = kind.movement.as_ref().map_or(0, |it| part(25, it.speed).min(50));
                (liking(worth * (75 + pace) / 100, kind, outlay), kind.id)
            })
            .collect();
        likings.sort_unstable_by_key(|&(liking, id)| (-liking, id));
        let best = likings.first().map_or(1, |(liking, _)| *liking).max(1);
        let weights =
            likings.iter().take(SORTS).map(|&(liking, id)| (id, (100 * liking / best).pow(3)));
        let weights: Vec<_> = weights.filter(|(_, weight)| *weight > 150_000).collect();
        let wall = self.stronghold().map(|kind| (self.seat, kind));
        let engine = siege.iter().filter(|_| !self.outmatched).max_by_key(|&&(kind, outlay)| {
            let harm = wall.map_or(0, |wall| self.harm((self.seat, kind), wall, false));
            liking(1000 * harm / self.dearness(kind), kind, outlay)
        });
        let (sum, rest) =
            (weights.iter().map(|it| it.1).sum::<i64>(), 1000 - engine.map_or(0, |_| SIEGE_SHARE));
        let shares = weights.iter().map(|&(id, weight)| (id, rest * weight / sum));
        self.memory.mix = shares.chain(engine.map(|(kind, _)| (kind.id, SIEGE_SHARE))).collect();
    }

    /// Its own sturdiest building, which stands for the enemy's.
    fn stronghold(&self) -> Option<&'a Kind> {
        self.buildings()
            .map(|it| it.kind)
            .max_by_key(|kind| (kind.drop_site.is_some(), toughness(kind)))
    }

    /// Whether a kind does far more to buildings than to people.
    pub(super) fn is_for_sieges(&self, kind: &'a Kind) -> bool {
        let (Some(wall), Some(worker)) = (self.stronghold(), self.worker_kind()) else {
            return false;
        };
        let harm = |target| self.harm((self.seat, kind), (self.seat, target), false);
        harm(wall) > harm(worker) * 5 / 2
    }

    /// The sorts to train, the one that it has most too few of first, each with whether it has too few.
    fn shortfalls(&self) -> Vec<(&'a Kind, i64, bool)> {
        let value = |kind: &Kind| {
            price(kind).max(1) * (self.count(kind.id) + self.queued(Product::Kind(kind.id))) as i64
        };
        let sorts =
            self.memory.mix.iter().filter_map(|&(id, share)| Some((self.roster.kind(id)?, share)));
        let sorts: Vec<_> = sorts.collect();
        let whole = sorts.iter().map(|(kind, _)| value(kind)).sum::<i64>();
        let lacks = sorts.iter().map(|&(kind, share)| {
            (share * whole / 1000 - value(kind) - price(kind) / 2, kind, share)
        });
        let mut lacks: Vec<_> = lacks.collect();
        lacks.sort_by_key(|(lack, ..)| -lack);
        let first = lacks.first().map(|(_, kind, _)| kind.id);
        let is_short =
            |lack, kind: &'a Kind| lack > 0 || Some(kind.id) == first && !self.is_for_sieges(kind);
        lacks.into_iter().map(|(lack, kind, share)| (kind, share, is_short(lack, kind))).collect()
    }

    fn places_left(&self) -> i64 {
        let kept = self.workers_wanted().saturating_sub(self.workforce()) + self.berths_wanted();
        let kept = if self.menace > 0 { 0 } else { kept as i64 };
        let free = self.limit() - i64::from(self.view.population(self.seat)) - kept;
        let queued =
            self.memory.mix.iter().map(|(id, _)| self.queued(Product::Kind(*id))).sum::<usize>();
        let most = if self.menace > 0 { self.army_limit() * 3 / 2 } else { self.army_limit() };
        free.min(most as i64 - self.army_size() as i64) - queued as i64
    }

    /// Trains soldiers, and saves and builds for them.
    pub(crate) fn muster(&mut self) {
        self.train(true);
    }

    /// The same, with only what nothing else is waiting for.
    pub(crate) fn muster_with_surplus(&mut self) {
        if self.era() > 0 {
            self.train(false);
        }
    }

    fn train(&mut self, saves: bool) {
        let is_settled = self.workforce() >= self.workers_wanted().min(12);
        let (mut places, sorts) = (self.places_left(), self.shortfalls());
        let capacity = (self.workforce() / WORKERS_A_MAKER).max(1) as i64;
        for (rank, (kind, share, is_short)) in sorts.into_iter().enumerate() {
            let (product, is_siege) = (Product::Kind(kind.id), self.is_for_sieges(kind));
            if saves && (is_settled || self.outmatched) {
                // A full army will want replacing.
                self.bill_steadily(
                    kind,
                    share * capacity * 2 / 3,
                    1 + places.max(6) * share / 1000,
                );
            }
            let Some(made) = kind.creatable() else { continue };
            if !self.is_on_offer(product) {
                let is_due = is_short && (is_settled || self.outmatched) && (rank == 0 || is_siege);
                _ = if saves && is_due {
                    self.pursue(product)
                } else {
                    is_short && is_settled && self.indulge(product, 2)
                };
                continue;
            }
            let is_rich = self.can_afford(&made.cost, 4) && !is_siege;
            while places > 0 && (is_short || is_rich) && self.has_room_for(kind) {
                if self.ready_maker(product).is_none() {
                    self.add_maker(kind, capacity as usize);
                    break;
                } else if !(self.can_afford(&made.cost, 1) || saves && is_short)
                    || !self.buy(product, None)
                {
                    break;
                }
                places -= 1;
            }
        }
    }

    /// Builds one more maker of a kind, if it can afford to keep that busy too.
    fn add_maker(&mut self, kind: &'a Kind, most: usize) -> Option<()> {
        let made = kind.creatable().filter(|made| self.can_afford(&made.cost, 3))?;
        let trains = |maker: &Kind| {
            let mut sorts =
                self.memory.mix.iter().filter_map(|(id, _)| self.roster.kind(*id)?.creatable());
            maker.create.is_some() && sorts.any(|it| it.at.selects(&maker.labels))
        };
        let makers: Vec<_> = self.all(Role::Building).filter(|it| trains(self.plain(it))).collect();
        (makers.len() < most && makers.iter().all(|it| self.view.site(it).is_none()))
            .then_some(())?;
        let maker =
            self.cheapest(Role::Building, |it| it.create.is_some() && made.at.selects(&it.labels))?;
        (!self.wished.contains(&Product::Kind(maker.id)))
            .then(|| _ = self.indulge(Product::Kind(maker.id), 1))
    }
}
