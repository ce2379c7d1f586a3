//! Getting things: what must come first, who makes it, and paying or saving for it.

use bartizan_rules::api::{Amounts, Condition, Selector};
use bartizan_rules::{Kind, TechId};
use bartizan_sim::{Action, Entity, Product};

use crate::catalogue::{Role, is_maker, total};
use crate::siting::Site;
use crate::turn::{Turn, part};

/// How far ahead the bills look, in milliseconds.
pub(crate) const HORIZON: i64 = 150_000;
/// How long a chain of things that lead to one another is followed.
const DEPTH: u32 = 10;
/// How many things are weighed for one wish, however tangled the rules.
const EFFORT: u32 = 400;

/// The way to something.
#[derive(Clone, Copy, Default)]
pub(crate) struct Way {
    /// What to get next. With `None`, there is only waiting to do.
    pub(crate) next: Option<Product>,
    /// The price of all that is still to be got.
    pub(crate) price: i64,
    /// Whether something that is needed is not there yet.
    unmet: bool,
}

impl Way {
    const WAITING: Self = Self { next: None, price: 0, unmet: true };

    fn and(self, other: Self) -> Self {
        let (next, price) = (self.next.or(other.next), self.price + other.price);
        Self { next, price, unmet: self.unmet || other.unmet }
    }
}

/// One search for a way.
struct Search<'s, 't, 'a> {
    turn: &'s Turn<'t, 'a>,
    effort: u32,
}

impl<'a> Search<'_, '_, 'a> {
    fn make(&mut self, product: Product, depth: u32) -> Option<Way> {
        self.effort = self.effort.checked_sub(1).filter(|_| depth < DEPTH)?;
        let (turn, depth) = (self.turn, depth + 1);
        let terms = turn.view.terms(turn.seat, product)?;
        let (at, requires) = product.needs(turn.roster)?;
        let mut way = self.meet_all(requires, depth)?;
        if let Some(enablers) = turn.catalogue.enablers.get(&product) {
            let ways = enablers.iter().filter_map(|&tech| self.know(tech, depth));
            way = way.and(ways.min_by_key(|way| way.price)?);
        }
        let makes = |kind: &Kind| is_maker(turn.roster, kind, at, terms.built);
        way = way.and(self.own(&makes, 1, depth)?);
        let next = way.next.or((!way.unmet).then_some(product));
        Some(Way { next, price: way.price + total(&terms.price()), unmet: true })
    }

    fn own(&mut self, fits: &dyn Fn(&Kind) -> bool, count: usize, depth: u32) -> Option<Way> {
        let turn = self.turn;
        let mut finished = turn.view.census(turn.seat).filter(|(kind, _)| fits(kind));
        let mut have = 0;
        if finished.any(|(kind, number)| {
            let is_site = kind.id != kind.forms.plain && kind.constructable().is_some();
            have += if is_site { 0 } else { number as usize };
            have >= count
        }) {
            return Some(Way::default());
        }
        let wares = turn.catalogue.wares.iter().filter_map(|(id, _)| turn.roster.kind(*id));
        let wares: Vec<_> = wares.filter(|kind| fits(kind)).collect();
        let coming =
            wares.iter().map(|kind| turn.count(kind.id) + turn.queued(Product::Kind(kind.id)));
        if coming.sum::<usize>() >= count {
            return Some(Way::WAITING);
        }
        let wares = wares.into_iter().filter(|kind| turn.is_wanted(kind));
        wares.filter_map(|kind| self.make(Product::Kind(kind.id), depth)).min_by_key(|it| it.price)
    }

    fn know(&mut self, id: TechId, depth: u32) -> Option<Way> {
        let turn = self.turn;
        let tech = turn.roster.tech(id).filter(|_| depth < DEPTH)?;
        self.effort = self.effort.checked_sub(1)?;
        if turn.progress.has(id) {
            Some(Way::default())
        } else if turn.view.rules().game.ages.contains(&id) {
            // The ages are taken in their own time.
            None
        } else if let Some(unlockers) = turn.catalogue.unlockers.get(&id) {
            let unlocks = |kind: &Kind| unlockers.contains(&kind.forms.entity);
            Some(self.own(&unlocks, 1, depth + 1)?.and(Way::WAITING))
        } else if tech.automatic {
            Some(
                self.meet_all(&tech.requires, depth + 1)
                    .filter(|_| tech.available)?
                    .and(Way::WAITING),
            )
        } else if turn.queued(Product::Tech(id)) > 0 {
            Some(Way::WAITING)
        } else {
            self.make(Product::Tech(id), depth)
        }
    }

    fn meet_all(&mut self, conditions: &[Condition], depth: u32) -> Option<Way> {
        conditions.iter().try_fold(Way::default(), |way, it| Some(way.and(self.meet(it, depth)?)))
    }

    fn meet(&mut self, condition: &Condition, depth: u32) -> Option<Way> {
        match condition {
            _ if self.turn.view.holds(self.turn.seat, condition) => Some(Way::default()),
            &Condition::Tech(tech) => self.know(tech, depth),
            Condition::AllOf(all) => self.meet_all(&all.of, depth),
            Condition::AtLeast(some) => {
                let mut ways: Vec<_> =
                    some.of.iter().filter_map(|it| self.meet(it, depth)).collect();
                ways.sort_by_key(|way| (way.unmet, way.price));
                Some(
                    ways.get(..some.count as usize)?
                        .iter()
                        .fold(Way::default(), |all, it| all.and(*it)),
                )
            }
            Condition::Owns(owns) => {
                let fits = |kind: &Kind| owns.what.selects(&kind.labels);
                Some(self.own(&fits, owns.count as usize, depth)?.and(Way::WAITING))
            }
            _ => None,
        }
    }
}

impl<'a> Turn<'_, 'a> {
    /// The way to one more of a product, if there is any in this age.
    pub(crate) fn way_to(&self, product: Product) -> Option<Way> {
        Search { turn: self, effort: EFFORT }.make(product, 0)
    }

    /// Whether nothing but its price stands in the way of a product.
    pub(crate) fn is_on_offer(&self, product: Product) -> bool {
        let (view, seat) = (self.view, self.seat);
        !self.catalogue.enablers.contains_key(&product)
            && product.needs(self.roster).zip(view.terms(seat, product)).is_some_and(
                |((at, requires), terms)| {
                    requires.iter().all(|it| view.holds(seat, it))
                        && self.makers(at, terms.built).next().is_some()
                },
            )
    }

    /// Whether the hints allow a kind, and there may be a place for it.
    pub(crate) fn is_wanted(&self, kind: &Kind) -> bool {
        self.favoured(1000, &kind.labels) > 0 && !self.memory.unplaced.contains_key(&kind.id)
    }

    /// Of the entities of a role that it can work its way to, the one with the least `cost`, which is
    /// given the price of the whole way.
    pub(crate) fn best(
        &self,
        role: Role,
        cost: impl Fn(&'a Kind, i64) -> Option<i64>,
    ) -> Option<&'a Kind> {
        let wares =
            self.wares(role).filter(|&kind| cost(kind, 0).is_some() && self.is_wanted(kind));
        let costs =
            wares.filter_map(|it| Some((cost(it, self.way_to(Product::Kind(it.id))?.price)?, it)));
        costs.min_by_key(|(cost, _)| *cost).map(|(_, kind)| kind)
    }

    /// The same, for the cheapest that `fits`.
    pub(crate) fn cheapest(&self, role: Role, fits: impl Fn(&'a Kind) -> bool) -> Option<&'a Kind> {
        self.best(role, |kind, price| fits(kind).then_some(price))
    }

    pub(crate) fn makers(&self, at: &'a Selector, built: bool) -> impl Iterator<Item = Entity<'a>> {
        let (builders, creators) =
            if built { (&self.own[..], &[][..]) } else { (&[][..], &self.creators[..]) };
        let builders = builders.iter().map(|(entity, _)| *entity);
        builders
            .filter(|it| it.kind.movement.is_some() && is_maker(self.roster, it.kind, at, true))
            .chain(creators.iter().copied().filter(|it| at.selects(&it.kind.labels)))
    }

    /// How many of a product are in its queues.
    pub(crate) fn queued(&self, product: Product) -> usize {
        self.orders.get(&product).copied().unwrap_or(0)
    }

    /// Whether a maker will have run out of work before the next turn.
    fn is_ready(&self, maker: &Entity<'a>) -> bool {
        let ends_soon = |queue: &bartizan_sim::Queue| {
            let terms = queue.items.front().and_then(|it| self.view.terms(self.seat, it.product));
            let left = terms.map_or(0.into(), |terms| terms.time - queue.worked);
            queue.items.len() == 1 && !queue.stalled && left <= self.skill.thinking
        };
        self.is_free(maker) && self.view.queue(maker).is_none_or(ends_soon)
    }

    pub(crate) fn ready_maker(&self, product: Product) -> Option<Entity<'a>> {
        self.makers(product.needs(self.roster)?.0, false).find(|maker| self.is_ready(maker))
    }

    /// Takes the next step towards a product, or saves for that. Says whether it was the last.
    pub(crate) fn pursue(&mut self, product: Product) -> bool {
        let next = self.way_to(product).and_then(|way| way.next);
        match next.filter(|&next| next == product || self.wished.insert(next)) {
            Some(next) => self.buy(next, None) && next == product,
            None => false,
        }
    }

    /// Orders a product that is on offer, or saves for it. Says whether it was ordered.
    pub(crate) fn buy(&mut self, product: Product, site: Option<Site>) -> bool {
        self.try_to_buy(product, site).is_some()
    }

    fn try_to_buy(&mut self, product: Product, site: Option<Site>) -> Option<()> {
        let terms = self.view.terms(self.seat, product)?;
        let cost = terms.price();
        self.wished.insert(product);
        if !self.can_afford(&cost, 1) {
            self.bill(&cost, 1000);
            self.spend(&cost);
            return None;
        }
        match product {
            Product::Kind(kind) if terms.built => self.build(self.roster.kind(kind)?, site)?,
            _ => {
                let makers = self.makers(product.needs(self.roster)?.0, false);
                let short =
                    |it: &Entity<'a>| self.view.queue(it).is_none_or(|it| it.items.len() < 2);
                // A tech is worth a place in line, and a unit is not.
                let in_line = makers.filter(|it| matches!(product, Product::Tech(_)) && short(it));
                let maker =
                    self.ready_maker(product).or(in_line.filter(|it| self.is_free(it)).last())?;
                self.order([maker.id], Action::Make { product, count: 1 });
            }
        }
        self.spend(&cost);
        Some(())
    }

    /// Orders a product only if nothing that it needs more is being saved for.
    pub(crate) fn indulge(&mut self, product: Product, times_over: i64) -> bool {
        let next = self.way_to(product).and_then(|way| way.next);
        let terms = next.and_then(|next| self.view.terms(self.seat, next));
        terms.is_some_and(|terms| self.can_afford(&terms.price(), times_over))
            && self.pursue(product)
    }

    pub(crate) fn can_afford(&self, cost: &Amounts, times: i64) -> bool {
        cost.iter().all(|(resource, &amount)| {
            amount == 0
                || self.budget.get(resource).is_some_and(|&it| it >= times * i64::from(amount))
        })
    }

    pub(crate) fn spend(&mut self, cost: &Amounts) {
        for (&resource, &amount) in cost {
            *self.budget.entry(resource).or_default() -= i64::from(amount);
        }
    }

    /// Expects to pay so many thousandths of `cost` before long.
    pub(crate) fn bill(&mut self, cost: &Amounts, thousandths: i64) {
        for (&resource, &amount) in cost {
            *self.bills.entry(resource).or_default() += i64::from(amount) * thousandths / 1000;
        }
    }

    /// Expects to make a kind without a pause at so many thousandths of a maker, up to `most` times.
    pub(crate) fn bill_steadily(&mut self, kind: &Kind, makers: i64, most: i64) {
        if let Some(made) = kind.creatable() {
            let thousandths = makers * HORIZON / part(1000, made.time).max(2000);
            self.bill(&made.cost, thousandths.min(most.max(0) * 1000));
        }
    }
}
