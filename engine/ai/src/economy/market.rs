//! Selling what piles up for what is short.

use bartizan_sim::{Action, Product};

use crate::catalogue::Role;
use crate::turn::{SECOND, Turn};

/// What is left over is a glut from this many lots.
const GLUT: i64 = 4;

impl Turn<'_, '_> {
    pub(super) fn trade(&mut self) -> Option<()> {
        let (&short, _) =
            self.budget.iter().filter(|(_, left)| **left < 0).min_by_key(|it| it.1)?;
        let spare = |resource| {
            self.budget[resource] - self.bills.get(resource).copied().unwrap_or(0) * 3 / 4
        };
        let (glut, spare) = self.budget.keys().map(|it| (*it, spare(it))).max_by_key(|it| it.1)?;
        let Some(market) = self.buildings().find(|it| it.kind.exchange.is_some()) else {
            self.every(5 * SECOND).then_some(())?;
            let kind = self.cheapest(Role::Building, |kind| kind.exchange.is_some())?;
            let worth_it = spare > 2 * GLUT * i64::from(kind.exchange.as_ref()?.lot);
            return (worth_it && self.count(kind.id) == 0)
                .then(|| _ = self.indulge(Product::Kind(kind.id), 1));
        };
        let exchange = market.kind.exchange.as_ref()?;
        let money = self.budget.get(&exchange.currency).copied().unwrap_or(0);
        let affords = self.view.price(&market, short, true).is_some_and(|price| money >= 2 * price);
        let (resource, buying) = match affords {
            true => (short, true),
            false if spare >= GLUT * i64::from(exchange.lot) => (glut, false),
            false => return None,
        };
        self.try_order(market.id, Action::Deal { resource, lots: 1, buying }).then_some(())
    }
}
