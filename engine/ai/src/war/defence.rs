//! Meeting enemies in the town, and keeping workers out of their way.

use bartizan_sim::{Action, Entity, Vec2};

use crate::catalogue::Role;
use crate::turn::{SECOND, Turn, heart, is_near, tiles};

/// An enemy this near to a building that matters is in the town, in tiles.
const OUTSKIRTS: i64 = 11;
/// Those this near to one another are in the same fight.
pub(super) const FIGHT: i64 = 11;
/// How far a worker goes for shelter.
const SHELTER: i64 = 16;

impl<'a> Turn<'_, 'a> {
    /// Whether a foe can do harm to people or to buildings.
    fn is_armed(&self, foe: &Entity<'a>) -> bool {
        self.catalogue.role(foe.kind) == Role::Soldier || foe.kind.convert.is_some()
    }

    /// The might of the enemies that are known to be near a point.
    pub(super) fn might_near(&self, at: Vec2, range: i64) -> i64 {
        let there = self.memory.sightings.values().filter(|it| it.there && it.might > 0);
        let fresh = there.filter(|it| it.fixed || self.clock < it.clock + 10 * SECOND);
        fresh.filter(|it| is_near(it.at, at, range)).map(|it| it.might).sum()
    }

    pub(crate) fn defend(&mut self) {
        self.shelter_workers();
        self.guard_crown();
        if self.foes.is_empty() {
            return;
        }
        let town: Vec<_> =
            self.all(Role::Building).filter(|it| it.kind.joins.is_none()).map(|it| it.at).collect();
        let is_inside = |foe: &&Entity<'a>| town.iter().any(|&at| is_near(at, foe.at, OUTSKIRTS));
        let hostile = self
            .foes
            .iter()
            .filter(|it| self.is_armed(it) || self.catalogue.role(it.kind) == Role::Worker);
        let land = &self.memory.land;
        let ashore = hostile.filter(is_inside).filter(|it| land.steps_to(it.tiles()).is_some());
        let (armed, workers): (Vec<Entity<'a>>, Vec<_>) = ashore.partition(|it| self.is_armed(it));
        self.menace = armed.iter().map(|it| self.might(it.owner, it.kind).max(50)).sum();
        let nearest = |foes: &[Entity<'a>]| {
            foes.iter().map(|it| it.at).min_by_key(|&at| tiles(at, self.home))
        };
        let Some(threat) =
            nearest(&armed).or(nearest(&workers).filter(|&at| is_near(at, self.home, 25)))
        else {
            return;
        };
        let (mut guard, enemy) = (self.reserve(), self.might_near(threat, FIGHT + 4));
        // A lone prowler is left to the towers, and does not upset the town's plans.
        if armed.len() <= 1 {
            self.menace = 0;
        }
        if self.menace > 0 && enemy > self.might_of(&guard) {
            self.recall(enemy);
            guard = self.reserve();
        }
        let cover = self.buildings().filter(|it| is_near(it.at, threat, FIGHT)).collect::<Vec<_>>();
        let is_hopeless =
            self.skill.cunning && 2 * (self.might_of(&guard) + self.might_of(&cover)) < enemy;
        if is_hopeless && !is_near(threat, self.home, 8) {
            // They wait for more, under the home's arrows.
            let out =
                guard.iter().filter(|it| !is_near(it.at, self.home, 7) && self.every(4 * SECOND));
            self.order(out.map(|it| it.id).collect::<Vec<_>>(), Action::Move(self.home));
        } else {
            let able = guard
                .iter()
                .filter(|it| self.view.target(it).is_none() && !self.is_for_sieges(it.kind));
            let due = able.filter(|it| self.view.is_idle(it) || self.every(4 * SECOND));
            let sent: Vec<_> =
                due.take(3 + 4 * (armed.len() + workers.len())).map(|it| it.id).collect();
            self.order(sent, Action::Advance(threat));
        }
        guard.iter().for_each(|soldier| self.spare(soldier.id));
    }

    /// Calls back an attack that is not doing more harm than is being done at home.
    fn recall(&mut self, enemy: i64) {
        let members = self.members(self.memory.attack.as_ref());
        let at = heart(&members).filter(|&at| self.memory.land.steps(at.tile()).is_some());
        if at.is_some_and(|at| is_near(at, self.home, 30) || 2 * enemy > self.might_of(&members))
            && !self.is_racing()
        {
            self.memory.attack = None;
        }
    }

    fn shelter_workers(&mut self) {
        let view = self.view;
        let armed =
            self.foes.iter().filter(|it| is_near(it.at, self.home, 70) && self.is_armed(it));
        let armed: Vec<_> = armed.copied().collect();
        let near = |at, range| armed.iter().filter(move |foe| is_near(foe.at, at, range));
        let workers = self.all(Role::Worker).filter(|_| !armed.is_empty());
        let errands: Vec<_> = workers.filter_map(|it| view.target(&it)).collect();
        let mut shelters = Vec::new();
        for shelter in self.buildings().filter(|it| it.kind.container.is_some()).collect::<Vec<_>>()
        {
            let inside: Vec<_> =
                view.occupants(&shelter).filter(|it| !it.kind.is_treasure()).collect();
            let room = shelter.kind.container.as_ref().map_or(0, |it| it.capacity as usize);
            let has_workers = inside.iter().any(|it| self.catalogue.role(it.kind) == Role::Worker);
            if has_workers && near(shelter.at, 10).next().is_none() {
                self.order([shelter.id], Action::Unload(None));
            }
            let coming = errands.iter().filter(|&&it| it == shelter.id);
            shelters.push((shelter, room.saturating_sub(inside.len() + coming.count())));
        }
        for worker in self.free(Role::Worker).filter(|_| !armed.is_empty()).collect::<Vec<_>>() {
            let hurt = self.health(&worker) < 1;
            let is_running = view
                .target(&worker)
                .is_some_and(|it| shelters.iter().any(|(shelter, _)| shelter.id == it));
            if is_running || near(worker.at, 6).count() < if hurt { 1 } else { 2 } {
                continue;
            }
            let open = shelters
                .iter_mut()
                .filter(|(it, room)| *room > 0 && is_near(it.at, worker.at, SHELTER));
            if let Some((shelter, room)) = open.min_by_key(|(it, _)| tiles(it.at, worker.at))
                && self.try_order(worker.id, Action::Enter(shelter.id))
            {
                *room -= 1;
            } else if !is_near(worker.at, self.home, 8)
                && (view.target(&worker).is_some() || view.is_idle(&worker))
            {
                self.order([worker.id], Action::Move(self.home));
            }
        }
    }

    /// Keeps what it must not lose in its sturdiest shelter.
    fn guard_crown(&mut self) -> Option<()> {
        let (view, rules) = (self.view, self.view.rules());
        let crown = &rules.modes.get(view.contest().mode?)?.crown;
        let royal = self.own.iter().map(|(it, _)| *it).find(|it| {
            crown.selects(&it.kind.labels)
                && it.kind.movement.is_some()
                && view.container(it).is_none()
        })?;
        self.spare(royal.id);
        let mut shelters: Vec<_> = self
            .buildings()
            .filter(|it| it.kind.container.is_some() && view.is_idle(&royal))
            .collect();
        shelters.sort_by_key(|it| std::cmp::Reverse(view.hit_points(it)));
        shelters
            .iter()
            .any(|shelter| self.try_order(royal.id, Action::Enter(shelter.id)))
            .then_some(())
    }
}
