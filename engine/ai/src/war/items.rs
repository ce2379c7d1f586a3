//! Healers and carriers, and the items that those bring home.

use bartizan_rules::Kind;
use bartizan_sim::{Action, Entity, Product};

use crate::catalogue::Role;
use crate::turn::{SECOND, Turn, tiles};

/// There is one healer for each so many soldiers.
const SOLDIERS_A_HEALER: usize = 12;

impl<'a> Turn<'_, 'a> {
    /// Gets what it takes to bring items home and to keep an army whole, and brings them.
    pub(crate) fn collect_items(&mut self) -> Option<()> {
        let (view, seat) = (self.view, self.seat);
        self.every(5 * SECOND).then_some(())?;
        self.memory.items.retain(|&id, at| {
            !view.sees_tile(seat, at.tile()) || view.get(id).is_some_and(|it| view.sees(seat, &it))
        });
        let treasury = self.buildings().find(|it| it.kind.treasury.is_some());
        let carriers: Vec<_> =
            self.free(Role::Helper).filter(|it| self.plain(it).carry.is_some()).collect();
        for carrier in &carriers {
            self.fetch(carrier, treasury);
        }
        let is_secure =
            self.skill.cunning && !self.outmatched && self.army_size() >= self.army_limit() / 4;
        let healers = self.army_size() / SOLDIERS_A_HEALER;
        let wanted = if self.memory.items.is_empty() { healers } else { healers.max(1) };
        let fits = |kind: &Kind| {
            if self.memory.items.is_empty() { kind.heal.is_some() } else { kind.carry.is_some() }
        };
        let helper = (is_secure && wanted > 0).then(|| self.cheapest(Role::Helper, fits))??;
        if self.count(helper.id) + self.queued(Product::Kind(helper.id)) < wanted.min(3)
            && self.has_room_for(helper)
        {
            self.indulge(Product::Kind(helper.id), 1);
        } else if !carriers.is_empty() && !self.memory.items.is_empty() {
            let kind = self
                .cheapest(Role::Building, |it| it.treasury.is_some())
                .filter(|it| self.count(it.id) == 0)?;
            self.indulge(Product::Kind(kind.id), 1);
        }
        Some(())
    }

    fn fetch(&mut self, carrier: &Entity<'a>, treasury: Option<Entity<'a>>) -> Option<()> {
        let (view, treasury) = (self.view, treasury?);
        let errand = view.target(carrier);
        if errand.is_some_and(|it| it == treasury.id || self.memory.items.contains_key(&it)) {
            self.spare(carrier.id);
        } else if view.occupants(carrier).next().is_some() {
            self.order([carrier.id], Action::Enter(treasury.id));
        } else {
            let taken: Vec<_> = self.all(Role::Helper).filter_map(|it| view.target(&it)).collect();
            let items = self.memory.items.iter().filter(|&(id, &at)| {
                !taken.contains(id)
                    && !self.memory.shunned.contains_key(id)
                    && self.might_near(at, 12) == 0
            });
            let (&item, &at) = items.min_by_key(|(_, at)| tiles(**at, carrier.at))?;
            self.order([carrier.id], Action::Smart { at, target: Some(item) });
            self.memory.errands.push((carrier.id, item));
        }
        Some(())
    }
}
