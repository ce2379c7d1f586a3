//! Ages, and the techs that are worth their price.

use bartizan_rules::TechId;
use bartizan_rules::api::Amounts;
use bartizan_sim::Product;

use crate::catalogue::{Role, total};
use crate::turn::{SECOND, Turn, price};

impl Turn<'_, '_> {
    /// The age that is still to be ordered, and the number of workers at which that is due.
    pub(crate) fn next_age(&self) -> Option<(TechId, usize)> {
        let age = *self.view.rules().game.ages.iter().find(|&&age| !self.progress.has(age))?;
        let tech = self.roster.tech(age).filter(|it| it.available && !it.automatic)?;
        (self.queued(Product::Tech(age)) == 0 && self.favoured(1, &[tech.label]) > 0)
            .then_some(())?;
        let hinted = self.hints().find_map(|hint| hint.ages.get(&age)).map(|&it| it as usize);
        let due = hinted.unwrap_or(total(&tech.cost).isqrt() as usize * 9 / 10);
        Some((age, due.min(self.workers_wanted() * 9 / 10)))
    }

    /// How many ages it has left behind.
    pub(crate) fn era(&self) -> usize {
        self.view
            .rules()
            .game
            .ages
            .iter()
            .filter(|&&age| self.progress.has(age))
            .count()
            .saturating_sub(1)
    }

    /// Says whether it is saving for the next age, or soon will be.
    pub(super) fn advance_age(&mut self) -> bool {
        let Some((age, due)) = self.next_age() else { return false };
        let (product, workforce) = (Product::Tech(age), self.workforce());
        let Some(cost) = self.roster.tech(age).map(|it| &it.cost) else { return false };
        let Some(way) = self.way_to(product).filter(|_| self.can_gather(cost)) else {
            return false;
        };
        if self.can_afford(cost, 3) {
            self.pursue(product);
            return true;
        }
        // Each age is fought in for longer than the last, before the next is saved for.
        let guard = self.army_limit().min(42) * self.era().pow(2) / 7;
        let is_unguarded = self.all(Role::Soldier).len() < guard.min(self.army_limit() * 2 / 3);
        if is_unguarded && !self.has_most_of(cost) {
            return false;
        }
        let (is_next, is_due) = (way.next == Some(product), is_unguarded || workforce + 1 >= due);
        if is_due || !is_next && workforce + 6 >= due {
            self.pursue(product);
        }
        if is_due && !is_next {
            // Or what has been saved would go on soldiers while the age's buildings go up.
            self.spend(cost);
        }
        if is_due && !is_next || !is_due && workforce + 5 >= due {
            self.bill(cost, 1000);
        }
        true
    }

    /// Whether three quarters of a price are in stock.
    fn has_most_of(&self, cost: &Amounts) -> bool {
        let Some(player) = self.view.player(self.seat) else { return false };
        let held = cost.iter().map(|(&it, &amount)| player.stock(it).to_num::<i32>().min(amount));
        4 * held.map(i64::from).sum::<i64>() >= 3 * total(cost)
    }

    /// The value of all that it has which a tech would change, workers apart from the rest.
    fn reach_of(&self, id: TechId) -> (i64, i64) {
        let (rules, Some(tech)) = (self.view.rules(), self.roster.tech(id)) else { return (0, 0) };
        let (mut workers, mut others) = (0, 0);
        for (kind, count) in self.view.census(self.seat) {
            let mut upgrades = tech.upgrades.iter().filter_map(|&id| rules.upgrade(id));
            if upgrades.any(|it| it.to.selects(&kind.labels) && !it.except.selects(&kind.labels)) {
                let value = self.roster.kind(kind.forms.entity).map_or(0, price) * i64::from(count);
                match self.catalogue.role(kind) {
                    Role::Worker | Role::Boat => workers += value,
                    Role::Building if kind.harvestable.is_some() => workers += value,
                    Role::Soldier | Role::Warship => others += value,
                    Role::Building => others += value / 25,
                    _ => others += value / 3,
                }
            }
        }
        let labels = [&tech.types[..], &[tech.label]].concat();
        (self.favoured(workers, &labels), self.favoured(others, &labels))
    }

    /// The techs that are not ages and are not under way, each with its price.
    fn open_techs(&self) -> impl Iterator<Item = (TechId, i64)> {
        let (view, ages) = (self.view, &self.view.rules().game.ages);
        let techs = self.catalogue.techs.iter().filter(move |id| !ages.contains(id));
        let near = techs.filter(|&&id| {
            // Most wait for another tech, which is quickly told.
            let requires = self.roster.tech(id).map_or(&[][..], |it| &it.requires);
            requires.iter().all(|it| self.progress.weigh(it, &|_| None) != Some(false))
        });
        near.filter(|&&id| self.queued(Product::Tech(id)) == 0).filter_map(move |&id| {
            Some((id, total(&view.terms(self.seat, Product::Tech(id))?.price())))
        })
    }

    /// Goes for the tech that does most for its price, for workers or else for the rest.
    pub(super) fn improve(&mut self, for_workers: bool) -> Option<()> {
        let slot = usize::from(for_workers);
        if self.every(8 * SECOND) {
            let is_young = self.era() == 0 && self.next_age().is_some() || self.workforce() < 12;
            let gains = self.open_techs().filter(|_| !is_young).filter_map(|(id, price)| {
                let (workers, others) = self.reach_of(id);
                let reach = if for_workers { workers } else { others };
                (reach > 2 * price && self.can_gather(&self.roster.tech(id)?.cost)).then_some(())?;
                let price = self.way_to(Product::Tech(id))?.price.max(1);
                (reach > 2 * price).then_some((100 * reach / price, id))
            });
            self.memory.studies[slot] = gains.max().map(|(_, id)| id);
        }
        let tech = self.memory.studies[slot].filter(|&it| !self.progress.is_spent(it))?;
        let product = Product::Tech(tech);
        (self.queued(product) == 0 && self.menace == 0).then(|| self.pursue(product)).map(drop)
    }

    /// Takes the cheapest tech that does it any good, if it can well afford to.
    pub(super) fn indulge_in_research(&mut self) -> Option<()> {
        let techs = self.open_techs().filter(|&(id, _)| {
            self.roster.tech(id).is_some_and(|tech| self.can_afford(&tech.cost, 2))
                && self.ready_maker(Product::Tech(id)).is_some()
                && self.reach_of(id) != (0, 0)
                && self.is_on_offer(Product::Tech(id))
        });
        let (tech, _) = techs.filter(|_| self.workforce() >= 20).min_by_key(|(_, price)| *price)?;
        self.indulge(Product::Tech(tech), 2).then_some(())
    }
}
