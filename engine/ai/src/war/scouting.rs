//! Exploring: round home first, then for the enemy, and then all the rest.

use bartizan_sim::{Action, Entity, Fixed, Tile, Vec2};

use crate::atlas::Atlas;
use crate::catalogue::Role;
use crate::turn::{MINUTE, SECOND, Turn, is_near, price, tiles};

/// For this long, what is near home matters most.
const SETTLING: u64 = 4 * MINUTE;

impl<'a> Turn<'_, 'a> {
    pub(super) fn has_found_enemy(&self) -> bool {
        self.memory.sightings.values().any(|it| it.fixed)
    }

    pub(super) fn scout(&mut self) {
        let (view, seat) = (self.view, self.seat);
        self.memory
            .scouts
            .retain(|&id, _| view.get(id).is_some_and(|it| it.alive && it.owner == seat));
        if self.every(10 * SECOND) {
            self.appoint_scouts();
        }
        for (id, bound) in self.memory.scouts.clone() {
            let Some(scout) = view.get(id).filter(|it| self.is_free(it)) else { continue };
            let is_there = view.is_idle(&scout) || view.has_explored(seat, bound.tile());
            let is_relieved =
                self.catalogue.role(scout.kind) == Role::Worker && !self.needs_worker_to_scout();
            if !is_there && !is_relieved {
                self.spare(id);
            } else if let Some(to) = self.next_to_explore(&scout).filter(|_| !is_relieved) {
                self.memory.scouts.insert(id, to);
                self.order([id], Action::Move(to));
            } else {
                self.memory.scouts.remove(&id);
                self.order([id], Action::Stop);
            }
        }
    }

    fn needs_worker_to_scout(&self) -> bool {
        let is_lost = self.memory.deposits.is_empty() && self.clock > 20 * SECOND;
        self.all(Role::Soldier).next().is_none()
            && (is_lost || self.workforce() >= 14 && !self.has_found_enemy())
    }

    fn appoint_scouts(&mut self) {
        let roles: Vec<_> = self
            .memory
            .scouts
            .keys()
            .filter_map(|&id| Some(self.catalogue.role(self.view.get(id)?.kind)))
            .collect();
        let fitness = |it: &Entity<'a>| {
            it.kind.movement.as_ref().map(|legs| legs.speed * 1000 / (price(it.kind) + 100))
        };
        let mut new = Vec::new();
        if !roles.contains(&Role::Soldier) && self.menace == 0 {
            let mut reserve = self.reserve();
            reserve.retain(|it| !self.is_for_sieges(it.kind));
            let can_spare = !self.has_found_enemy() || reserve.len() > 8 && self.every(3 * MINUTE);
            new.extend(
                reserve.into_iter().filter(|_| can_spare || self.is_cut_off()).max_by_key(fitness),
            );
        }
        if roles.is_empty() && self.needs_worker_to_scout() {
            new.extend(
                self.free(Role::Worker).filter(|it| self.view.gathering(it).is_some()).last(),
            );
        }
        if !roles.contains(&Role::Warship)
            && !roles.contains(&Role::Ferry)
            && !self.has_found_enemy()
        {
            let ferries =
                self.free(Role::Ferry).filter(|it| self.view.occupants(it).next().is_none());
            new.extend(
                self.free(Role::Warship).chain(ferries.filter(|_| !self.is_stranded())).next(),
            );
        }
        for scout in new {
            if let Some(to) = self.next_to_explore(&scout) {
                self.memory.scouts.insert(scout.id, to);
                self.order([scout.id], Action::Move(to));
            }
        }
    }

    fn next_to_explore(&self, scout: &Entity<'a>) -> Option<Vec2> {
        let (view, seat, from) = (self.view, self.seat, scout.at);
        let afloat = matches!(self.catalogue.role(scout.kind), Role::Warship | Role::Ferry);
        (!afloat || !self.has_found_enemy()).then_some(())?;
        let atlas: &Atlas = if afloat { &self.memory.sea } else { &self.memory.land };
        let charted = atlas
            .region_near(from)
            .into_iter()
            .flat_map(|it| atlas.frontier_of(it))
            .map(Tile::middle);
        // The atlas lags behind a scout, so it also looks at the edge of its own sight.
        let sight = scout.kind.sight.as_ref().map_or(2, |it| it.range.to_num::<i32>());
        let beyond = from.tile().ring(sight + 2).step_by(2).map(Tile::middle).filter(|&to| {
            let along = |step: i32| from + (to - from).at_most(Fixed::from_num(step));
            view.ground().clamp(to) == to
                && (1..=sight).all(|step| view.is_open(seat, scout.kind, along(step)))
        });
        let unknown = charted.chain(beyond).filter(|at| !view.has_explored(seat, at.tile()));
        let armed: Vec<_> = self
            .memory
            .sightings
            .values()
            .filter(|it| it.fixed && it.might > 0)
            .map(|it| it.at)
            .collect();
        let safe = unknown.filter(|&at| armed.iter().all(|&tower| !is_near(tower, at, 11)));
        let (is_settling, is_seeking) = (self.clock < SETTLING && !afloat, !self.has_found_enemy());
        let far_side = self.far_side();
        safe.min_by_key(|&at| match is_settling {
            true => 2 * tiles(at, from) + 3 * tiles(at, self.home),
            false if is_seeking => 3 * tiles(at, from) + 2 * tiles(at, far_side),
            false => 3 * tiles(at, from) + tiles(at, self.home),
        })
    }
}
