//! Questions about a match, which the systems and everyone outside ask alike.

use bartizan_rules::api::{Gather, Harvestable};
use bartizan_rules::{FormationId, Kind, KindId, Progress, ResourceId, Rules, StanceId};

use crate::components::{Quarry, Route, Task};
use crate::player::Seats;
use crate::state::{Access, State};
use crate::systems::conversion::Sermon;
use crate::systems::effects::Spell;
use crate::{Contest, Mark, Shape, Site, Vec2};
use crate::{Entity, EntityId, Fixed, Flight, Ground, Load, Player, PlayerId, Pose, Queue, Rally};

impl<'a, A: Access> State<'a, A> {
    /// The rules in force.
    pub fn rules(&self) -> &'a Rules {
        self.rules
    }

    /// How many ticks have been played.
    pub fn tick(&self) -> u64 {
        self.globals.tick
    }

    /// The game time in milliseconds.
    pub fn clock(&self) -> u64 {
        self.globals.clock
    }

    /// The tiles.
    pub fn ground(&self) -> &Ground {
        &self.globals.ground
    }

    /// Who has won, once the match is over. It may be nobody.
    pub fn winners(&self) -> Option<&[PlayerId]> {
        self.globals.winners.as_ref().map(|(winners, _)| &winners[..])
    }

    /// The terms that the match is played on.
    #[doc(hidden)]
    pub fn contest(&self) -> Contest {
        self.globals.contest
    }

    /// The seats, not counting nature.
    pub fn seats(&self) -> impl Iterator<Item = PlayerId> + use<A> {
        (1..self.globals.players.len() as u8).map(PlayerId)
    }

    /// The player in a seat.
    pub fn player(&self, seat: PlayerId) -> Option<&Player> {
        self.globals.players.get(seat.index())
    }

    /// A player's techs, and its kinds as they have left them.
    pub fn progress(&self, seat: PlayerId) -> Option<&'a Progress> {
        self.progress.get(seat.index())
    }

    /// A kind as it is for one player.
    #[inline]
    pub fn kind(&self, seat: PlayerId, kind: KindId) -> Option<&'a Kind> {
        self.progress(seat)?.roster().kind(kind)
    }

    /// Each kind that a player has living entities of, with how many.
    pub fn census(&self, seat: PlayerId) -> impl Iterator<Item = (&'a Kind, u32)> {
        let counts = self.caches.census.get(seat.index()).into_iter().flatten();
        counts.filter_map(move |(&kind, &count)| Some((self.kind(seat, kind)?, count)))
    }

    /// The entity `id`, if it still exists.
    #[inline]
    pub fn get(&self, id: EntityId) -> Option<Entity<'a>> {
        let identity =
            self.identities.get(self.globals.slots.id(id.index).filter(|now| *now == id)?)?;
        let kind = self.kind(identity.owner, identity.kind)?;
        Some(Entity { id, kind, owner: identity.owner, at: identity.at, alive: identity.alive })
    }

    /// Every entity, in a fixed order.
    pub fn entities(&self) -> impl Iterator<Item = Entity<'a>> {
        self.identities.iter().filter_map(|(slot, _)| self.in_slot(slot))
    }

    /// Every missile in the air.
    pub fn missiles(&self) -> impl Iterator<Item = Entity<'a>> {
        self.flights.iter().filter_map(|(slot, _)| self.in_slot(slot))
    }

    #[inline]
    pub(crate) fn in_slot(&self, slot: u32) -> Option<Entity<'a>> {
        self.get(self.globals.slots.id(slot)?)
    }

    /// The entities that `shape` touches, of the owners that pass `wanted`. Missiles are left
    /// out.
    pub fn touching(
        &self,
        shape: Shape,
        wanted: impl Fn(PlayerId) -> bool,
    ) -> impl Iterator<Item = Entity<'a>> {
        let owners = (0..self.globals.players.len() as u8).map(PlayerId).filter(|&it| wanted(it));
        let near = self.caches.index.near(shape, owners.collect());
        near.filter_map(|slot| self.in_slot(slot))
            .filter(move |it| it.shape().is_within(shape, Fixed::ZERO))
    }

    /// All that a player has, bar missiles and what is inside another, in the order of their ids.
    pub fn owned_by(&self, owner: PlayerId) -> impl Iterator<Item = Entity<'a>> {
        let slots = self.caches.index.all_of(Seats::of(owner), |_, _| true);
        slots.into_iter().filter_map(|slot| self.in_slot(slot))
    }

    /// All that `shape` touches and perhaps some more, missiles included, in the order of
    /// [`entities`](Self::entities). For thousands that is much quicker to read than any other.
    #[doc(hidden)]
    pub fn around(&self, shape: Shape) -> impl Iterator<Item = Entity<'a>> {
        let owners = (0..self.globals.players.len() as u8).map(PlayerId);
        // Marking the slots puts them in order more quickly than sorting does.
        let mut found = vec![0_u64; self.globals.slots.len().div_ceil(64)];
        let mut mark = |slot: u32| found[slot as usize / 64] |= 1 << (slot % 64);
        self.caches.index.near(shape, owners.collect::<Seats>()).for_each(&mut mark);
        self.flights.iter().for_each(|(slot, _)| mark(slot));
        let mut slots = Vec::new();
        for (first, mut bits) in (0..).step_by(64).zip(found) {
            while bits != 0 {
                slots.push(first + bits.trailing_zeros());
                bits &= bits - 1;
            }
        }
        slots.into_iter().filter_map(|slot| self.in_slot(slot))
    }

    /// An entity's id, unless it is gone and only remembered.
    pub(crate) fn present(&self, entity: &Entity<'_>) -> Option<EntityId> {
        self.globals.slots.holds(entity.id).then_some(entity.id)
    }

    /// An entity's hit points, if it has `Health`.
    pub fn hit_points(&self, entity: &Entity<'_>) -> Option<Fixed> {
        Some(self.vitalities.get(self.present(entity)?)?.out_of(entity.kind.health.as_ref()?.max))
    }

    /// What an entity is seen to be doing.
    #[doc(hidden)]
    pub fn pose(&self, entity: &Entity<'_>) -> Option<Pose> {
        self.poses.get(self.present(entity)?).copied()
    }

    /// What is left to harvest from an entity.
    pub fn stock(&self, entity: &Entity<'_>) -> Option<Fixed> {
        self.stocks.get(self.present(entity)?).map(|stock| stock.0)
    }

    /// What an entity carries.
    pub fn load(&self, entity: &Entity<'_>) -> Option<Load> {
        self.loads.get(self.present(entity)?).copied()
    }

    /// How far a building has come, if it is not finished.
    pub fn site(&self, entity: &Entity<'_>) -> Option<&Site> {
        self.sites.get(self.present(entity)?)
    }

    /// What a maker is working on.
    pub fn queue(&self, entity: &Entity<'_>) -> Option<&Queue> {
        self.queues.get(self.present(entity)?)
    }

    /// Where a maker sends what it makes.
    pub fn rally(&self, entity: &Entity<'_>) -> Option<Rally> {
        self.rallies.get(self.present(entity)?).copied()
    }

    /// A missile's path.
    #[doc(hidden)]
    pub fn flight(&self, entity: &Entity<'_>) -> Option<Flight> {
        self.flights.get(self.present(entity)?).copied()
    }

    /// Whether a missile was shot by a flier, and whether at one that is still there.
    #[doc(hidden)]
    pub fn airborne_ends(&self, flight: Flight) -> [bool; 2] {
        let shooter = self.kind(flight.blow.owner, flight.blow.kind);
        let target = flight.blow.target.and_then(|id| self.get(id)).map(|target| target.kind);
        [shooter, target].map(|it| it.is_some_and(Kind::flies))
    }

    /// A fighter's stance.
    pub fn stance(&self, entity: &Entity<'_>) -> Option<StanceId> {
        self.fighters.get(self.present(entity)?).map(|fighter| fighter.stance)
    }

    /// The formation that a soldier takes.
    pub fn formation(&self, entity: &Entity<'_>) -> Option<FormationId> {
        let usual = entity.kind.rank.as_ref()?.formation;
        let given = self.present(entity).and_then(|id| self.drills.get(id)).map(|drill| drill.0);
        Some(given.filter(|&given| self.rules.formations.get(given).is_some()).unwrap_or(usual))
    }

    /// Whether an entity has no order and nothing queued.
    pub fn is_idle(&self, entity: &Entity<'_>) -> bool {
        self.present(entity).is_none_or(|id| !self.orders.has(id) && !self.queues.has(id))
    }

    /// What an entity is working on or fighting; for a worker on its way to unload, its source.
    pub fn target(&self, entity: &Entity<'_>) -> Option<EntityId> {
        self.orders.get(self.present(entity)?)?.0.iter().find_map(|task| match *task {
            Task::Attack(Quarry { target, .. }) | Task::Repair { target, .. } => Some(Some(target)),
            Task::Build(work) => Some(Some(work.site)),
            Task::Gather(harvest) => Some(Some(harvest.source)),
            Task::Trade(route) => Some(Some(route.partner)),
            Task::Enter(target)
            | Task::Fetch(target)
            | Task::Follow(target)
            | Task::Guard(target)
            | Task::Heal(target)
            | Task::Convert(Sermon { target, .. })
            | Task::Cast(Spell { mark: Mark::Entity(target), .. }) => Some(Some(target)),
            Task::Move(_) | Task::Patrol(_) | Task::Bombard(_) | Task::Cast(_) => Some(None),
            Task::Deliver(_) | Task::Transform(_) | Task::Immediate(_) => None,
        })?
    }

    /// Where each of an entity's orders takes it, the present one first.
    pub fn itinerary(&self, entity: &Entity<'_>) -> impl Iterator<Item = Vec2> {
        let owner = entity.owner;
        let orders = self.present(entity).and_then(|id| self.orders.get(id));
        let tasks = orders.into_iter().flat_map(|orders| &orders.0);
        tasks.filter_map(move |task| match *task {
            Task::Move(trip) | Task::Patrol(trip) => Some(trip.to),
            Task::Bombard(at) | Task::Cast(Spell { mark: Mark::Point(at), .. }) => Some(at),
            Task::Attack(Quarry { target, post: None, .. }) | Task::Repair { target, .. } => {
                Some(self.believed(owner, target)?.at)
            }
            Task::Trade(Route { partner: target, .. })
            | Task::Enter(target)
            | Task::Fetch(target)
            | Task::Guard(target)
            | Task::Heal(target)
            | Task::Convert(Sermon { target, .. })
            | Task::Cast(Spell { mark: Mark::Entity(target), .. })
            | Task::Follow(target) => Some(self.believed(owner, target)?.at),
            Task::Gather(harvest) => Some(harvest.at),
            Task::Build(work) => Some(work.at),
            Task::Attack(_)
            | Task::Deliver(_)
            | Task::Cast(_)
            | Task::Transform(_)
            | Task::Immediate(_) => None,
        })
    }

    /// The resource that a worker's present order is to gather.
    pub fn gathering(&self, entity: &Entity<'_>) -> Option<ResourceId> {
        self.orders.get(self.present(entity)?)?.0.iter().take(2).find_map(|task| match task {
            Task::Gather(it) => {
                Some(self.kind(entity.owner, it.form)?.gathers.get(it.skill)?.resource)
            }
            _ => None,
        })
    }

    pub(crate) fn task(&self, id: EntityId) -> Option<Task> {
        self.orders.get(id)?.0.front().copied()
    }

    /// Whether `id` is a site that no work has been done on.
    pub(crate) fn is_plan(&self, id: EntityId) -> bool {
        self.sites.get(id).is_some_and(|site| !site.begun)
    }

    /// The forms that an entity can take for a task: its plain self first, and then its jobs.
    #[doc(hidden)]
    pub fn working_forms(&self, entity: &Entity<'a>) -> impl Iterator<Item = &'a Kind> {
        let (kind, owner, forms) = (entity.kind, entity.owner, &*entity.kind.forms);
        let free = kind.id == forms.plain || forms.jobs.contains(&kind.id);
        let (first, jobs) = if free { (forms.plain, &forms.jobs[..]) } else { (kind.id, &[][..]) };
        std::iter::once(first)
            .chain(jobs.iter().copied())
            .filter_map(move |form| self.kind(owner, form))
    }

    /// What `source` yields: now, or else once it has been killed.
    pub fn yields(&self, source: &Entity<'a>) -> Option<&'a Harvestable> {
        let dead = || self.kind(source.owner, source.kind.dead().filter(|_| source.alive)?);
        source.kind.harvestable.as_ref().or_else(|| dead()?.harvestable.as_ref())
    }

    /// Whether a worker of `owner`'s in the form `worker` may take from `source` with `gather`.
    pub(crate) fn can_take(
        &self,
        owner: PlayerId,
        worker: &'a Kind,
        gather: &Gather,
        source: &Entity<'a>,
    ) -> bool {
        let Some(yields) = self.yields(source) else { return false };
        let usual = source.owner == owner || source.owner == PlayerId::NATURE || !source.alive;
        let shared = yields.traits.diplomacy.is_some();
        yields.resource == gather.resource
            && gather.targets.admits(&source.kind.labels)
            && self.permits(&gather.traits, owner, source.owner, usual || shared)
            && self.permits(&yields.traits, source.owner, owner, true)
            && (source.kind.harvestable.is_some() || self.weapon(owner, worker, source).is_some())
    }
}
