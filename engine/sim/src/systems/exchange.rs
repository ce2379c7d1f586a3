//! Resources that are not gathered: the market, trade routes, tribute and income.

use bartizan_rules::ResourceId;
use bartizan_rules::api::Exchange;

use super::orders::Outcome;
use crate::components::{Route, Task};
use crate::state::{Access, State, Step};
use crate::{Doing, Entity, Event, Fixed, Load, PlayerId, Refusal, Shape, Vec2};

/// Fees are reckoned in whole parts of this, so that a price is never a hair over a whole number.
const PARTS: i64 = 10_000;

/// What an order at a market comes to.
#[derive(Clone, Copy)]
pub(crate) struct Deal {
    resource: ResourceId,
    currency: ResourceId,
    /// What the player gains of each; one of the two is negative.
    goods: i64,
    money: i64,
    /// How far from its start the price then is.
    shift: i64,
}

fn parts(share: Fixed) -> i64 {
    (share * PARTS).round().to_num()
}

/// What one lot costs, or fetches, at a base price.
fn lot_price(exchange: &Exchange, base: i64, buying: bool) -> i64 {
    let fee = parts(exchange.fee) * if buying { 1 } else { -1 };
    (base * (PARTS + fee) + PARTS - 1) / PARTS
}

impl<'a, A: Access> State<'a, A> {
    /// What the next lot of a resource costs at a market, or if not `buying`, what it fetches.
    pub fn price(&self, market: &Entity<'a>, resource: ResourceId, buying: bool) -> Option<i64> {
        let exchange = market.kind.exchange.as_ref()?;
        Some(lot_price(exchange, self.base_price(exchange, resource)?, buying))
    }

    fn base_price(&self, exchange: &Exchange, resource: ResourceId) -> Option<i64> {
        let shift = self.globals.prices.get(&resource).copied().unwrap_or(0);
        let start = *exchange.prices.get(&resource).filter(|_| resource != exchange.currency)?;
        Some(
            i64::from(start)
                .saturating_add(shift)
                .min(exchange.ceiling.into())
                .max(exchange.floor.into()),
        )
    }

    /// Prices lots one at a time, and stops at the first that cannot be covered.
    pub(crate) fn deal(
        &self,
        market: &Entity<'a>,
        resource: ResourceId,
        lots: u32,
        buying: bool,
    ) -> Result<Deal, Refusal> {
        let exchange = market.kind.exchange.as_ref().filter(|_| lots > 0).ok_or(Refusal::Unable)?;
        let mut base = self.base_price(exchange, resource).ok_or(Refusal::Unavailable)?;
        let (player, currency) =
            (self.player(market.owner).ok_or(Refusal::NotPlaying)?, exchange.currency);
        let (sign, mut goods, mut money) = (if buying { 1 } else { -1 }, 0, 0);
        for _ in 0..lots.min(exchange.most_lots) {
            let next = (
                goods + sign * i64::from(exchange.lot),
                money - sign * lot_price(exchange, base, buying),
            );
            if player.stock(resource) < -next.0 || player.stock(currency) < -next.1 {
                break;
            }
            (goods, money) = next;
            base = (base + sign * i64::from(exchange.step))
                .min(exchange.ceiling.into())
                .max(exchange.floor.into());
        }
        let shift = base - i64::from(exchange.prices[&resource]);
        let deal = Some(Deal { resource, currency, goods, money, shift }).filter(|_| goods != 0);
        deal.ok_or(Refusal::TooPoor(if buying { currency } else { resource }))
    }

    /// What a tribute of `amount` costs its sender.
    pub(crate) fn tribute_cost(
        &self,
        post: &Entity<'a>,
        to: PlayerId,
        resource: ResourceId,
        amount: u32,
    ) -> Result<Fixed, Refusal> {
        let tribute = post.kind.tribute.as_ref().filter(|_| amount > 0).ok_or(Refusal::Unable)?;
        let receiver = self
            .player(to)
            .filter(|it| !it.defeated && ![post.owner, PlayerId::NATURE].contains(&to));
        receiver.ok_or(Refusal::NoTarget)?;
        self.permits(&tribute.traits, post.owner, to, true).then_some(()).ok_or(Refusal::Unable)?;
        let total = i64::from(amount) * (PARTS + parts(tribute.fee));
        let cost = Fixed::saturating_from_num(total / PARTS)
            .saturating_add(Fixed::from_num(total % PARTS) / PARTS);
        let stock = self.player(post.owner).map_or(Fixed::ZERO, |player| player.stock(resource));
        Some(cost).filter(|&cost| cost <= stock).ok_or(Refusal::TooPoor(resource))
    }

    /// The task of trading with `partner`, if `trader` can.
    pub(crate) fn trade_task(&self, trader: &Entity<'a>, partner: &Entity<'a>) -> Option<Task> {
        let foreign = ![trader.owner, PlayerId::NATURE].contains(&partner.owner);
        let foreign =
            self.permits(&trader.kind.trade.as_ref()?.traits, trader.owner, partner.owner, foreign);
        let home =
            self.nearest_post(trader).filter(|_| foreign && self.is_post(trader, partner))?;
        Some(Task::Trade(Route { partner: partner.id, home: home.id }))
    }

    fn is_post(&self, trader: &Entity<'a>, post: &Entity<'a>) -> bool {
        let named =
            trader.kind.trade.as_ref().is_some_and(|trade| trade.posts.selects(&post.kind.labels));
        named && post.alive && !self.is_site_form(post.owner, post.kind)
    }

    fn nearest_post(&self, trader: &Entity<'a>) -> Option<Entity<'a>> {
        let owned = self.census(trader.owner).any(|(kind, _)| {
            trader.kind.trade.as_ref().is_some_and(|trade| trade.posts.selects(&kind.labels))
        });
        let everywhere = Shape::disc(trader.at, Fixed::from_num(2 * self.ground().side()));
        let posts = owned.then(|| self.touching(everywhere, |owner| owner == trader.owner))?;
        posts
            .filter(|it| self.is_post(trader, it))
            .min_by_key(|it| ((it.at - trader.at).length_squared(), it.id))
    }
}

impl<'a> Step<'a> {
    pub(crate) fn close_deal(&mut self, seat: PlayerId, deal: Deal) {
        let player = &mut self.globals.players[seat.index()];
        player.add(deal.resource, Fixed::saturating_from_num(deal.goods));
        player.add(deal.currency, Fixed::saturating_from_num(deal.money));
        self.globals.prices.insert(deal.resource, deal.shift);
    }

    pub(crate) fn pay_tribute(
        &mut self,
        from: PlayerId,
        to: PlayerId,
        resource: ResourceId,
        amount: u32,
        cost: Fixed,
    ) {
        self.globals.players[from.index()].add(resource, -cost);
        self.globals.players[to.index()].add(resource, Fixed::saturating_from_num(amount));
        self.globals.players[from.index()].tally.sent += u64::from(amount);
        self.globals.players[to.index()].tally.received += u64::from(amount);
        self.caches.events.push(Event::Tribute { from, to, resource, amount });
    }

    pub(super) fn trade(&mut self, trader: &Entity<'a>, route: Route) -> Option<Outcome> {
        let trade = trader.kind.trade.as_ref()?;
        let Some(home) =
            self.get(route.home).filter(|it| it.owner == trader.owner && self.is_post(trader, it))
        else {
            let home = self.nearest_post(trader).or_else(|| self.unburden(trader).and(None))?;
            return Some(Outcome::Then(Task::Trade(Route { home: home.id, ..route })));
        };
        let partner = self.get(route.partner).filter(|partner| self.is_post(trader, partner));
        let Some(partner) = partner.filter(|_| !self.loads.has(trader.id)) else {
            if self.come_to(trader, &home)? {
                let amount = self.load(trader).map_or(Fixed::ZERO, |load| load.amount);
                let player = &mut self.globals.players[trader.owner.index()];
                player.add(trade.resource, amount);
                player.tally.traded = player.tally.traded.saturating_add(amount);
                self.unburden(trader);
                partner.filter(|_| !self.has_more_orders(trader.id))?;
            }
            return Some(Outcome::Continue);
        };
        if self.come_to(trader, &partner)? {
            let beyond = |along: Fixed| (along.abs() - trade.free_distance).max(Fixed::ZERO);
            let distance =
                Vec2::new(beyond(partner.at.x - home.at.x), beyond(partner.at.y - home.at.y))
                    .length();
            let share = distance / i64::from(self.ground().side()) + trade.base_share;
            let amount =
                (trade.rate * 2 * distance).saturating_mul(share).saturating_add(trade.bonus);
            self.loads.insert(
                trader.id,
                Load { resource: trade.resource, amount, job: trader.kind.id, skill: None },
            );
            self.note_use(trader.id, Doing::Trading);
            self.change_form(
                trader.id,
                trade.loaded.and_then(|it| trader.kind.in_state(it)).unwrap_or(trader.kind.id),
            );
        }
        Some(Outcome::Continue)
    }

    /// Has a trader carry nothing.
    pub(super) fn unburden(&mut self, trader: &Entity<'a>) -> Option<()> {
        self.loads.remove(trader.id);
        let loaded =
            trader.kind.in_state(trader.kind.trade.as_ref()?.loaded?) == Some(trader.kind.id);
        loaded.then(|| _ = self.change_form(trader.id, trader.kind.forms.plain))
    }

    /// Pays what has been earned in each second, as it ends.
    pub(super) fn pay_incomes(&mut self) {
        let holders = self.occupants.iter().filter_map(|(slot, _)| self.in_slot(slot));
        let treasures = holders.filter_map(|holder| {
            let items = self.occupants(&holder).filter(|held| held.kind.is_treasure()).count();
            Some((holder.owner, &holder.kind.treasury.as_ref()?.rates, items as i64, true))
        });
        let earners = self.seats().flat_map(|seat| {
            self.census(seat).filter_map(move |(kind, count)| {
                Some((seat, &kind.income.as_ref()?.rates, count.into(), false))
            })
        });
        for (seat, rates, count, from_items) in treasures.chain(earners).collect::<Vec<_>>() {
            for (&resource, rate) in rates {
                // Rounded up, so that sixty of these are never short of a minute's worth.
                let amount = rate.saturating_mul_int(count).saturating_add(Fixed::DELTA * 59) / 60;
                let player = &mut self.globals.players[seat.index()];
                player.add(resource, amount);
                if from_items {
                    player.tally.treasure = player.tally.treasure.saturating_add(amount);
                }
            }
        }
    }
}
