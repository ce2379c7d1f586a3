//! Attacks and raids.

use std::collections::BTreeMap;

use bartizan_sim::{Action, Entity, EntityId, Fixed, Vec2, fixed};

use super::Party;
use super::defence::FIGHT;
use super::targets::Approach;
use crate::atlas::Region;
use crate::catalogue::Role;
use crate::turn::{MINUTE, SECOND, Turn, heart, is_near, part, tiles};

/// How far from home the reserve waits, in tiles.
const FRONT: Fixed = fixed!("9");
/// How far an engine goes out of its way for a building.
const SIEGE_RANGE: i64 = 20;
/// How many go on a raid.
const RAIDERS: usize = 4;

fn ids(group: &[Entity<'_>]) -> Vec<EntityId> {
    group.iter().map(|it| it.id).collect()
}

impl Party {
    fn of(group: &[Entity<'_>]) -> Self {
        Self { members: group.iter().map(|it| it.id).collect(), bound: None, stranded: false }
    }
}

impl<'a> Turn<'_, 'a> {
    pub(super) fn members(&self, party: Option<&Party>) -> Vec<Entity<'a>> {
        let ids = party.into_iter().flat_map(|party| &party.members);
        ids.filter_map(|&id| self.view.get(id))
            .filter(|it| it.alive && it.owner == self.seat)
            .collect()
    }

    /// The soldiers that have no other duty.
    pub(super) fn reserve(&self) -> Vec<Entity<'a>> {
        let memory = &*self.memory;
        let is_out = |id| {
            [&memory.attack, &memory.raid].into_iter().flatten().any(|it| it.members.contains(&id))
        };
        self.free(Role::Soldier)
            .filter(|it| !is_out(it.id) && !memory.scouts.contains_key(&it.id))
            .collect()
    }

    /// Where the reserve waits: a little way from home towards the enemy, or at what must be held.
    fn front(&self) -> Vec2 {
        if let Some(monument) =
            self.all(Role::Building).find(|it| self.plain(it).countdown.is_some())
        {
            return monument.at;
        }
        let towards = self.target(self.home, true).map_or(self.far_side(), |(at, _)| at);
        let wanted = self.home + (towards - self.home).at_most(FRONT);
        let mut near = (0..6).flat_map(|ring| wanted.tile().ring(ring));
        near.find(|&tile| self.memory.land.steps(tile).is_some_and(|it| it < 24))
            .map_or(self.home, |it| it.middle())
    }

    pub(super) fn assemble(&mut self) {
        if self.every(5 * SECOND) {
            let (front, view) = (self.front(), self.view);
            let mut strays = self.reserve();
            let range = 6 + strays.len().isqrt() as i64;
            // Those who have run after something are called off too.
            strays.retain(|it| !is_near(it.at, front, if view.is_idle(it) { range } else { 25 }));
            strays.retain(|it| view.is_idle(it) || view.target(it).is_some());
            self.order(ids(&strays), Action::Move(front));
        }
    }

    fn is_at_war(&self) -> bool {
        self.clock >= part(1000, self.skill.truce).unsigned_abs()
            && self.view.seats().any(|it| self.is_enemy(it))
    }

    /// Whether an enemy's countdown is running.
    pub(super) fn is_racing(&self) -> bool {
        self.view.countdowns().iter().any(|it| self.is_enemy(it.owner))
    }

    /// Whether the reserve should set out.
    fn should_set_out(&self, reserve: &[Entity<'a>]) -> bool {
        let (limit, size) = (self.army_limit(), self.army_size());
        let is_holding = self.all(Role::Building).any(|it| self.plain(&it).countdown.is_some());
        let is_full =
            size + 2 >= limit || i64::from(self.view.population(self.seat)) + 2 >= self.limit();
        let is_spent = self.workforce() == 0 || self.memory.mix.is_empty();
        let wave = (limit / 3).min(16) + 3 * self.memory.attacks_sent;
        // Those who land have no way back, and are met by all that the enemy has.
        let wave = if self.is_cut_off() { limit } else { wave };
        let is_stronger =
            size >= wave.min(limit * 3 / 4) && self.might_of(reserve) > self.rival_might() * 3 / 2;
        let is_free = self.is_at_war()
            && self.menace == 0
            && !is_holding
            && self.clock >= self.memory.next_attack;
        !reserve.is_empty()
            && (self.is_racing() && reserve.len() >= 6
                || is_free && (is_stronger || is_full || is_spent))
    }

    /// Whether the reserve should join an attack that is under way.
    fn should_follow(&self, reserve: &[Entity<'a>], members: &[Entity<'a>]) -> bool {
        let is_winning = self.might_of(members) > self.rival_might() * 3 / 2;
        let is_a_wave = reserve.len() >= self.army_limit() / 2;
        reserve.len() >= (members.len() / 3).max(4) && (is_winning || is_a_wave)
    }

    pub(super) fn attack(&mut self) {
        let reserve = self.reserve();
        let mut members = self.members(self.memory.attack.as_ref());
        if members.is_empty() {
            self.memory.attack = self.should_set_out(&reserve).then(|| Party::of(&reserve));
            self.memory.attacks_sent += usize::from(self.memory.attack.is_some());
            members = self.members(self.memory.attack.as_ref());
        } else if self.menace == 0 && self.should_follow(&reserve, &members) {
            members.extend(reserve);
        }
        let Some(mut party) = self.memory.attack.take() else { return };
        party.members = members.iter().map(|it| it.id).collect();
        let mut by_region: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for member in members.iter().filter(|it| self.view.container(it).is_none()) {
            by_region.entry(self.memory.land.region_near(member.at)).or_default().push(*member);
        }
        let is_ashore = by_region.keys().all(|&region| region == Some(Region::HOME));
        let is_spent =
            members.len() < self.army_limit() / 5 && self.might_of(&members) < self.rival_might();
        if is_ashore
            && !self.is_racing()
            && (is_spent && self.workforce() > 0 || self.is_beaten(&members))
        {
            self.memory.next_attack = self.clock + MINUTE;
            return self.order(ids(&members), Action::Move(self.front()));
        }
        for group in by_region.into_values() {
            self.press_on(&mut party, &group);
        }
        party.stranded = self.crossing.is_some();
        self.memory.attack = Some(party);
    }

    /// Whether a party had better leave the fight that it is in.
    fn is_beaten(&self, members: &[Entity<'a>]) -> bool {
        let fighting: Vec<_> =
            members.iter().filter(|it| self.view.target(it).is_some()).copied().collect();
        let Some(at) = heart(&fighting).filter(|_| self.skill.cunning) else { return false };
        let near: Vec<_> =
            members.iter().filter(|it| is_near(it.at, at, 2 * FIGHT)).copied().collect();
        self.might_near(at, FIGHT) > self.might_of(&near) * 3 / 2
    }

    /// Keeps the members that are on one piece of land going.
    fn press_on(&mut self, party: &mut Party, group: &[Entity<'a>]) -> Option<()> {
        let (view, from) = (self.view, heart(group)?);
        let (engines, troops): (Vec<Entity<'a>>, Vec<_>) =
            group.iter().partition(|it| self.is_for_sieges(it.kind));
        engines.iter().for_each(|engine| _ = self.besiege(engine));
        let Some((at, quarry)) = self.target(from, !engines.is_empty()) else {
            self.hunt(&troops);
            return None;
        };
        let to = match self.approach(from, at) {
            Approach::Walk(to) => to,
            Approach::Ferry(to) => return self.embark(group, to),
        };
        let free: Vec<_> = group.iter().filter(|it| self.is_free(it)).copied().collect();
        let is_stale = party
            .bound
            .is_none_or(|(old, since)| !is_near(old, to, 8) && self.clock > since + 4 * SECOND);
        if is_stale {
            party.bound = Some((to, self.clock));
        }
        let is_loose = |it: &&Entity<'a>| match view.target(it).and_then(|id| view.get(id)) {
            // Fields and walls are not worth stopping for, unless they are in the way.
            Some(target) => self.every(8 * SECOND) && self.is_distraction(it, &target, to),
            None => is_stale || view.is_idle(it),
        };
        let (there, away): (Vec<Entity<'a>>, Vec<_>) =
            free.iter().filter(is_loose).partition(|it| is_near(it.at, to, 6));
        match quarry.filter(|_| to == at) {
            Some(quarry) => self.finish_off(&there, quarry),
            None => self.order(ids(&there), Action::Advance(to)),
        }
        self.order(ids(&away), Action::Advance(to));
        group.iter().for_each(|member| self.spare(member.id));
        Some(())
    }

    fn is_distraction(&self, soldier: &Entity<'a>, target: &Entity<'a>, goal: Vec2) -> bool {
        let counts = self.view.rules().game.vital.admits(&target.kind.labels);
        target.kind.harvestable.is_some() && !counts && !is_near(soldier.at, goal, 6)
    }

    /// Sets those who have arrived and found nothing to fight on the quarry itself.
    fn finish_off(&mut self, idle: &[Entity<'a>], quarry: EntityId) {
        let sent: Vec<_> = idle.iter().filter(|it| self.view.is_idle(it)).collect();
        if let Some((first, rest)) = sent.split_first() {
            // One that nobody can get at is passed over for a while.
            self.send(first, Action::Attack, quarry);
            self.order(rest.iter().map(|it| it.id), Action::Attack(quarry));
        }
    }

    /// Turns an engine on the building near it that matters most.
    fn besiege(&mut self, engine: &Entity<'a>) -> Option<()> {
        let view = self.view;
        if view
            .target(engine)
            .and_then(|id| view.get(id))
            .is_some_and(|it| it.kind.harvestable.is_none())
        {
            self.spare(engine.id);
            return None;
        }
        let near = self
            .memory
            .sightings
            .iter()
            .filter(|(_, it)| it.fixed && is_near(it.at, engine.at, SIEGE_RANGE));
        let (blocked, near): (Vec<_>, Vec<_>) =
            near.partition(|(id, _)| self.memory.shunned.contains_key(id));
        // What could not be got at may well be behind a wall.
        let breach = if blocked.is_empty() { -12 } else { 30 };
        let costs = near.into_iter().filter_map(|(&id, it)| {
            let kind = view.kind(it.owner, it.kind).filter(|it| it.harvestable.is_none())?;
            let worth = if it.might > 0 || kind.countdown.is_some() {
                14
            } else {
                6 * i64::from(kind.create.is_some())
            };
            let worth = if kind.joins.is_some() && it.might == 0 { breach } else { worth };
            Some((tiles(it.at, engine.at) - worth, id))
        });
        let (_, building) = costs.min()?;
        self.send(engine, Action::Attack, building).then_some(())
    }

    /// Spreads out over explored ground, for an enemy that must be somewhere.
    fn hunt(&mut self, troops: &[Entity<'a>]) {
        let idle: Vec<_> = troops.iter().filter(|it| self.view.is_idle(it)).copied().collect();
        for few in idle.chunks(3).take(4) {
            if let Some(to) = self.somewhere_unseen(self.memory.land.region_near(few[0].at)) {
                self.order(ids(few), Action::Advance(to));
            }
        }
    }

    pub(super) fn raid(&mut self) -> Option<()> {
        let mut members = self.members(self.memory.raid.as_ref());
        if members.is_empty() {
            self.memory.raid = None;
            let is_due = self.clock >= self.memory.next_raid && self.memory.attack.is_none();
            (is_due
                && self.skill.cunning
                && self.is_at_war()
                && self.menace == 0
                && !self.outmatched)
                .then_some(())?;
            let pace = self.worker_kind()?.movement.as_ref()?.speed;
            members = self.reserve();
            members.retain(|it| {
                it.kind.movement.as_ref().is_some_and(|it| it.speed > pace)
                    && self.might(it.owner, it.kind) > 0
            });
            members
                .sort_by_key(|it| std::cmp::Reverse(it.kind.movement.as_ref().map(|it| it.speed)));
            members = members.get(..RAIDERS)?.to_vec();
            self.memory.next_raid = self.clock + 5 * MINUTE;
        }
        let (from, might) = (heart(&members)?, self.might_of(&members));
        let mut party = self.memory.raid.take().unwrap_or_else(|| Party::of(&members));
        let prey = self
            .foes
            .iter()
            .filter(|it| self.catalogue.role(it.kind) == Role::Worker && is_near(it.at, from, 9));
        let prey = prey.map(|it| it.at).min_by_key(|&at| tiles(at, from));
        let onward = party.bound.map(|(to, _)| to).filter(|&to| !is_near(from, to, 4));
        let is_over =
            self.might_near(from, FIGHT - 2) > might || self.clock + MINUTE > self.memory.next_raid;
        let Some(to) = prey.or(onward).or_else(|| self.soft_spot(from, might)).filter(|_| !is_over)
        else {
            self.order(ids(&members), Action::Move(self.front()));
            return None;
        };
        let view = self.view;
        let on_building = |it: &Entity<'a>| {
            view.target(it).and_then(|id| view.get(id)).is_some_and(|it| it.area().is_some())
        };
        members.retain(|it| view.is_idle(it) || on_building(it) || party.bound.is_none());
        let action = if prey.is_some() { Action::Advance } else { Action::Move };
        self.order(ids(&members), action(to));
        party.bound = Some((to, self.clock));
        self.memory.raid = Some(party);
        Some(())
    }
}
