//! A match: its rules and its state.

use std::collections::BTreeMap;
use std::sync::Arc;

use bartizan_rules::{Grants, Progress, ResourceId, Rules, StanceId, TechId};
use specs::World;

use crate::components::Vitality;
use crate::entity::Slots;
use crate::ground::TileSet;
use crate::player::Seats;
use crate::refits::Backlog;
use crate::sight::Memory;
use crate::state::{Caches, Components, Globals, State, Step};
use crate::systems::movement::{Marches, Planner};
use crate::{Command, EntityId, Event, Fixed, MAX_PLAYERS, Placement, Player, PlayerId, Random};
use crate::{Refusal, Reveal, Seat, Setup, SetupError, View};

/// The work that a match has done since it was begun, loaded or reloaded. Unlike time, it is the
/// same on every machine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Effort {
    /// Steps of searching for routes.
    pub route_steps: u64,
    /// Searches for what is near a place.
    pub range_queries: u64,
    /// Times that an entity has thought about its task.
    pub thoughts: u64,
}

/// A match in progress.
pub struct Sim {
    pub(crate) rules: Arc<Rules>,
    pub(crate) progress: Vec<Progress>,
    pub(crate) globals: Globals,
    world: World,
    caches: Caches,
}

impl Sim {
    /// Begins a match.
    pub fn new(rules: Arc<Rules>, setup: Setup) -> Result<Self, SetupError> {
        if !(1..=MAX_PLAYERS).contains(&setup.seats.len()) {
            return Err(SetupError::Seats(setup.seats.len()));
        }
        let explored = TileSet::new(setup.ground.area(), setup.reveal != Reveal::Nothing);
        let player = |seat| Player {
            explored: explored.clone(),
            eyes: Seats::of(PlayerId(seat)),
            ..Player::default()
        };
        let mut players: Vec<_> = (0..=setup.seats.len() as u8).map(player).collect();
        let mut progress = vec![Progress::new(&rules).seeded(setup.seed); players.len()];
        progress[0] = Progress::nature(&rules, setup.contest.difficulty, setup.seed);
        for ((seat, player), progress) in
            setup.seats.iter().zip(&mut players[1..]).zip(&mut progress[1..])
        {
            (player.civ, player.team) = (seat.civ, seat.team);
            player.shares_victory = seat.team.is_some();
            player.receive(&seat.stock, Fixed::ONE);
            for (other, Seat { team, .. }) in (1..).map(PlayerId).zip(&setup.seats) {
                let allied = player.eyes.has(other) || team.is_some() && *team == seat.team;
                player.allies.set(other, allied);
                player.enemies.set(other, !allied);
            }
            let team =
                setup.seats.iter().filter(|other| other.team.is_some() && other.team == seat.team);
            let allies = team.filter_map(|ally| ally.civ).collect();
            if seat.unrestricted {
                *progress = Progress::unrestricted(&rules).seeded(setup.seed);
            }
            pay_out(player, progress.start_in_team(&rules, seat.civ, allies));
            if let Some(mode) = setup.contest.mode {
                pay_out(player, progress.enter_mode(&rules, mode));
            }
            seat.techs.iter().for_each(|&tech| pay_out(player, progress.complete(&rules, tech)));
            while let Some(tech) = next_on_offer(progress).filter(|_| seat.all_researched) {
                pay_out(player, progress.complete(&rules, tech));
            }
        }
        let globals = Globals {
            tick: 0,
            clock: 0,
            random: Random::new(setup.seed, "world"),
            slots: Slots::default(),
            ground: setup.ground,
            players,
            memory: Memory::default(),
            fogless: setup.reveal == Reveal::Everything,
            backlog: Backlog::default(),
            prices: BTreeMap::new(),
            planner: Planner::default(),
            marches: Marches::default(),
            population_limit: setup.population_limit,
            contest: setup.contest,
            contested: false,
            countdowns: Vec::new(),
            winners: None,
            no_waiting: false,
            next_sample: 0,
            thinnings: 0,
        };
        let mut sim = Self::assemble(rules, progress, globals, Components::default());
        let mut step = sim.step();
        for placement in setup.entities {
            step.set_down(placement);
        }
        step.seats().for_each(|seat| step.spawn_extras(seat));
        step.globals.contested = !step.is_one_side(step.seats().collect());
        for seat in step.seats() {
            step.note_ages(seat);
            step.friends(seat).iter().for_each(|ally| step.learn_ground(seat, ally));
        }
        for entity in step.entities().collect::<Vec<_>>() {
            step.make_known(entity.id, step.friends(entity.owner));
        }
        step.share_sight();
        drop(step);
        sim.settle();
        Ok(sim)
    }

    pub(crate) fn assemble(
        rules: Arc<Rules>,
        progress: Vec<Progress>,
        globals: Globals,
        components: Components,
    ) -> Self {
        Self {
            rules,
            progress,
            caches: Caches::new(&globals),
            globals,
            world: components.into_world(),
        }
    }

    /// The rules in force.
    pub fn rules(&self) -> &Arc<Rules> {
        &self.rules
    }

    /// The state, for reading.
    pub fn view(&self) -> View<'_> {
        State::new(&self.rules, &self.progress, &self.world, &self.globals, &self.caches)
    }

    /// The work done so far.
    pub fn effort(&self) -> Effort {
        Effort { range_queries: self.caches.index.queries(), ..self.caches.effort }
    }

    pub(crate) fn step(&mut self) -> Step<'_> {
        State::new(&self.rules, &self.progress, &self.world, &mut self.globals, &mut self.caches)
    }

    /// Carries out a player's command, or refuses it and changes nothing. Gives the sites that it
    /// laid or joined.
    pub fn command(&mut self, seat: PlayerId, command: &Command) -> Result<Vec<EntityId>, Refusal> {
        let outcome = self.step().command(seat, command);
        self.settle();
        outcome
    }

    /// Plays one tick, and adds to `events` what has happened since the last.
    pub fn tick(&mut self, events: &mut Vec<Event>) {
        self.tick_in_laps(events, |_| {});
    }

    /// The same, calling `lap` with the name of each system as it ends, for a profiler to time.
    pub fn tick_in_laps(&mut self, events: &mut Vec<Event>, mut lap: impl FnMut(&'static str)) {
        self.step().run_systems(&mut lap);
        self.settle();
        lap("reactions");
        events.append(&mut self.caches.events);
    }

    /// Does what has come due and cannot be done amid the systems, and whatever that leads to.
    pub(crate) fn settle(&mut self) {
        let is_settled =
            |it: &Caches| it.chain.is_over() && it.captures.is_empty() && it.researched.is_empty();
        while !is_settled(&self.caches) {
            self.step().play_reactions();
            for (id, owner) in std::mem::take(&mut self.caches.captures) {
                self.capture(id, owner);
            }
            self.complete_techs();
        }
        self.caches.chain.rest();
    }

    fn capture(&mut self, id: EntityId, owner: PlayerId) -> Option<()> {
        let view = self.view();
        let entity =
            view.get(id).filter(|it| it.alive && it.owner != owner && view.site(it).is_none())?;
        let (from, at, forms) = (entity.owner, entity.at, &entity.kind.forms);
        let kind = if forms.jobs.contains(&entity.kind.id) { forms.plain } else { entity.kind.id };
        drop(view);
        let [new, old] = self.progress.get_disjoint_mut([owner.index(), from.index()]).ok()?;
        let kind = new.capture(&self.rules, old, kind);
        self.caches.events.push(Event::Captured { owner, from, entity: id, at });
        let mut step = self.step();
        step.tally_loss(&step.get(id)?, owner, false);
        step.change_hands(id, owner, kind)
    }

    /// Completes the techs that queues and entities have earned, and any that those lead to.
    fn complete_techs(&mut self) {
        while let Some((seat, tech)) = self.caches.researched.pop_front() {
            let Some(progress) =
                self.progress.get_mut(seat.index()).filter(|it| !it.is_spent(tech))
            else {
                continue;
            };
            let old = progress.roster().clone();
            pay_out(&mut self.globals.players[seat.index()], progress.complete(&self.rules, tech));
            let mut step = self.step();
            step.refit_upgraded(seat, &old);
            step.note_ages(seat);
            step.share_sight();
            step.share_tech(seat, tech);
        }
    }

    pub(crate) fn empty_caches(&mut self) {
        let old = std::mem::replace(&mut self.caches, Caches::new(&self.globals));
        self.caches.events = old.events;
    }

    /// Works out all that follows from the rules and the saved state. The caches must be empty.
    pub(crate) fn derive(&mut self) {
        let grants = Progress::rebuild_all(&mut self.progress, &self.rules);
        for (player, grants) in self.globals.players.iter_mut().zip(grants) {
            pay_out(player, grants);
        }
        let mut step = self.step();
        let entities: Vec<_> = step.entities().filter(|it| !step.flights.has(it.id)).collect();
        // All are stamped before any is refitted, so that nobody is seen to arrive.
        for entity in &entities {
            step.stamp_again(entity);
        }
        step.look_round();
        let backlog = step.globals.backlog;
        for entity in entities.iter().filter(|it| !backlog.holds(it.owner, it.id.index)) {
            step.refit(entity.id);
        }
        step.share_sight();
        drop(step);
        self.settle();
    }

    /// Creates an entity free and finished, whether or not it is available or has room.
    pub fn place(&mut self, placement: Placement) -> Option<EntityId> {
        let id = self.step().set_down(placement);
        self.settle();
        id
    }

    /// Completes a tech for a player, free, whatever it requires.
    pub fn grant(&mut self, seat: PlayerId, tech: TechId) {
        self.caches.researched.push_back((seat, tech));
        self.settle();
    }

    /// Sets a stockpile.
    pub fn set_stock(&mut self, seat: PlayerId, resource: ResourceId, amount: Fixed) {
        if let Some(player) = self.globals.players.get_mut(seat.index()) {
            player.stock.insert(resource, amount.max(Fixed::ZERO));
        }
    }

    /// Sets a living entity's hit points, up to its maximum. At zero it dies.
    pub fn set_hit_points(&mut self, id: EntityId, points: Fixed) {
        let mut step = self.step();
        let Some(entity) = step.get(id).filter(|entity| entity.alive) else { return };
        match &entity.kind.health {
            Some(_) if points <= 0 => step.kill(&entity, None),
            Some(health) => {
                let points = points.min(Fixed::from_num(health.max));
                step.vitalities.insert(id, Vitality { points, of: health.max });
                step.evict_if_falling(&entity);
            }
            None => {}
        }
        drop(step);
        self.settle();
    }

    /// Sets a fighter's stance, whoever owns it.
    pub fn set_stance(&mut self, id: EntityId, stance: StanceId) {
        let mut step = self.step();
        if let Some(entity) = step.get(id) {
            step.take_stance(&entity, stance);
        }
    }
}

/// A tech that a player could order now, and whose price does not hang on the match.
fn next_on_offer(progress: &Progress) -> Option<TechId> {
    let mut techs =
        progress.roster().techs().filter(|(_, it)| !it.at.is_empty() && it.cost_per.is_empty());
    let open = techs
        .find(|(id, it)| it.available && !progress.has(*id) && progress.meets_all(&it.requires));
    open.map(|(id, _)| id)
}

fn pay_out(player: &mut Player, grants: Grants) {
    grants.iter().for_each(|grant| player.receive(grant, Fixed::ONE));
}
