//! Works out what a command would have each entity do.

use bartizan_rules::ResourceId;

use crate::components::{Immediate, Task};
use crate::state::{Access, State};
use crate::systems::combat::ground_weapon;
use crate::systems::exchange::Deal;
use crate::{
    Action, Command, Entity, EntityId, Fixed, PlayerId, Plot, Product, Rally, Refusal, Vec2,
};

/// The most orders that one entity may have waiting.
const MAX_ORDERS: usize = 1000;

/// One entity's part in a command.
#[derive(Clone, Copy)]
pub(crate) enum Deed<'a> {
    Do(Task),
    /// Lay a site, unless it is there.
    Lay(Plot<'a>),
    /// Work on one of the plan's sites, counted in the order that they are laid.
    Raise(usize),
    /// Go somewhere with the others who do.
    Go(Vec2, Going),
    Immediate(Immediate),
    Deal(Deal),
    /// With what it costs.
    Tribute(PlayerId, ResourceId, u32, Fixed),
    Enqueue(Product),
    Cancel(usize),
    Rally(Rally),
}

/// What else is done on the way somewhere.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Going {
    Plain,
    Fighting,
    Patrolling,
    Unloading,
}

pub(crate) type Plan<'a> = Vec<(Entity<'a>, Deed<'a>)>;

impl<'a, A: Access> State<'a, A> {
    /// Whether `command` would be carried out if `seat` gave it now.
    pub fn check(&self, seat: PlayerId, command: &Command) -> Result<(), Refusal> {
        self.plan(seat, command).map(drop)
    }

    pub(crate) fn plan(&self, seat: PlayerId, command: &Command) -> Result<Plan<'a>, Refusal> {
        self.player(seat).filter(|player| !player.defeated).ok_or(Refusal::NotPlaying)?;
        if let Some(verdict) = self.check_own_act(seat, command.action) {
            return verdict.map(|()| Plan::new());
        }
        let mut ids: Vec<_> = command.by.iter().zip(0_usize..).collect();
        ids.sort_unstable();
        ids.dedup_by_key(|(id, _)| *id);
        ids.sort_unstable_by_key(|(_, place)| *place);
        let mut actors: Vec<_> = ids.into_iter().filter_map(|(&id, _)| self.get(id)).collect();
        actors.retain(|actor| self.obeys(seat, actor) && !self.flights.has(actor.id));
        actors.retain(|actor| !self.inside.has(actor.id) || command.action == Action::Delete);
        if actors.is_empty() {
            return Err(Refusal::Nobody);
        }
        let waiting =
            |actor: &Entity<'_>| self.orders.get(actor.id).map_or(0, |orders| orders.0.len());
        if command.queued && actors.iter().any(|actor| waiting(actor) >= MAX_ORDERS) {
            return Err(Refusal::QueueFull);
        }
        let each = |deed: &dyn Fn(&Entity<'a>) -> Option<Deed<'a>>| -> Plan<'a> {
            actors.iter().filter_map(|actor| Some((*actor, deed(actor)?))).collect()
        };
        // An order goes by what the player believes, or its refusal would see through the fog.
        let aimed_at = |id| self.believed(seat, id).or_else(|| self.get(id));
        let aimed = |id: EntityId, task: &dyn Fn(&Entity<'a>, &Entity<'a>) -> Option<Task>| {
            let target = aimed_at(id).ok_or(Refusal::NoTarget)?;
            Ok(each(&|actor| task(actor, &target).map(Deed::Do)))
        };
        let on_map = |point| self.ground().clamp(point);
        let walk = |actor: &Entity<'a>, to, going| {
            let walks = actor.kind.movement.is_some() || self.must_pack(actor);
            walks.then_some(Deed::Go(on_map(to), going))
        };
        let rally = |actor: &Entity<'a>, at, target| {
            let maker = self.kind(seat, actor.kind.forms.plain)?.create.as_ref();
            maker.map(|_| Deed::Rally(Rally { at: on_map(at), target }))
        };
        if let Action::Smart { target: Some(id), .. } | Action::Gather(id) | Action::Join(id) =
            command.action
            && let Some(remains) = self.get(id).filter(|it| self.is_renewable(seat, it))
            && actors.iter().any(|actor| self.builder_form(actor, remains.kind).is_some())
        {
            return self.plan_sites(seat, &actors, remains.kind.forms.plain, (remains.at, None));
        }
        let plan = match command.action {
            Action::Regard(..) | Action::ShareVictory(_) | Action::Resign | Action::Cheat(_) => {
                Plan::new()
            }
            Action::Wall { kind, from, to } => {
                self.plan_sites(seat, &actors, kind, (from, Some(to)))?
            }
            Action::Repair(id) => {
                let target = self.get(id).ok_or(Refusal::NoTarget)?;
                if let Some((_, repair)) =
                    actors.iter().find_map(|it| self.mender_form(it, &target))
                {
                    self.can_pay_mending(seat, repair, &target)?;
                }
                let task = |it: &Entity<'a>| {
                    self.build_task(it, &target).or_else(|| self.repair_task(it, &target))
                };
                each(&|actor| task(actor).map(Deed::Do))
            }
            Action::Trade(id) => aimed(id, &|actor, post| self.trade_task(actor, post))?,
            Action::Enter(id) => {
                aimed(id, &|actor, it| self.may_enter(actor, it).then_some(Task::Enter(id)))?
            }
            Action::Follow(id) => aimed(id, &|actor, _| {
                actor.kind.movement.as_ref().filter(|_| actor.id != id).map(|_| Task::Follow(id))
            })?,
            Action::Guard(id) => aimed(id, &|actor, ward| {
                let able = actor.kind.movement.is_some() && self.fighters.has(actor.id);
                (able && actor.id != id && !self.hostile(seat, ward.owner))
                    .then_some(Task::Guard(id))
            })?,
            Action::Unload(at) => each(&|actor| {
                self.occupants(actor).next()?;
                let going = at.and_then(|at| walk(actor, at, Going::Unloading));
                going.or(Some(Deed::Immediate(Immediate::Unload)))
            }),
            Action::Patrol(to) => each(&|actor| walk(actor, to, Going::Patrolling)),
            Action::Bombard(at) => each(&|actor| {
                let mut forms = std::iter::once(actor.kind).chain(self.other_form(actor));
                forms.find_map(ground_weapon).map(|_| Deed::Do(Task::Bombard(on_map(at))))
            }),
            Action::Heal(id) => {
                aimed(id, &|actor, it| self.remedy(actor, it).map(|_| Task::Heal(id)))?
            }
            Action::Convert(id) => aimed(id, &|actor, target| self.convert_task(actor, target))?,
            Action::Use(ability, mark) => {
                let task = |actor: &Entity<'a>| self.use_task(actor, ability, mark, command.queued);
                let plan = each(&|actor| match task(actor).ok()? {
                    Task::Immediate(immediate) => Some(Deed::Immediate(immediate)),
                    task => Some(Deed::Do(task)),
                });
                // Why one that has the ability cannot use it says more than that another lacks it.
                let refusals = actors.iter().filter_map(|actor| task(actor).err());
                let refusal = refusals.min_by_key(|it| *it == Refusal::Unable);
                refusal.filter(|_| plan.is_empty()).map_or(Ok(plan), Err)?
            }
            Action::Deal { resource, lots, buying } => {
                let market =
                    *actors.iter().find(|it| it.kind.exchange.is_some()).ok_or(Refusal::Unable)?;
                vec![(market, Deed::Deal(self.deal(&market, resource, lots, buying)?))]
            }
            Action::Tribute { to, resource, amount } => {
                let post =
                    *actors.iter().find(|it| it.kind.tribute.is_some()).ok_or(Refusal::Unable)?;
                vec![(
                    post,
                    Deed::Tribute(
                        to,
                        resource,
                        amount,
                        self.tribute_cost(&post, to, resource, amount)?,
                    ),
                )]
            }
            Action::Lock(locked) => each(&|actor| {
                self.is_locked(actor).map(|_| Deed::Immediate(Immediate::Lock(locked)))
            }),
            Action::Smart { at, target } => each(&|actor| {
                let suited = || self.suited_task(actor, &aimed_at(target?)?).map(Deed::Do);
                // A maker that stands fast is not uprooted by a click that is meant for its rally point.
                let rooted = || rally(actor, at, target).filter(|_| actor.kind.movement.is_none());
                suited()
                    .or_else(rooted)
                    .or(walk(actor, at, Going::Plain))
                    .or_else(|| rally(actor, at, target))
            }),
            Action::Move(to) => each(&|actor| walk(actor, to, Going::Plain)),
            Action::Advance(to) => each(&|actor| walk(actor, to, Going::Fighting)),
            Action::Attack(target) => {
                aimed(target, &|actor, target| self.attack_task(actor, target))?
            }
            Action::Gather(target) => {
                aimed(target, &|actor, target| self.gather_task(actor, target))?
            }
            Action::Join(target) => aimed(target, &|actor, target| self.build_task(actor, target))?,
            Action::Build { kind, at } => self.plan_sites(seat, &actors, kind, (at, None))?,
            Action::Make { product, count } => self.plan_queueing(seat, &actors, product, count)?,
            Action::Stop => each(&|_| Some(Deed::Immediate(Immediate::Stop))),
            Action::Stance(stance) => {
                let known = self.rules.stances.get(stance).is_some();
                each(&|actor| {
                    (known && self.fighters.has(actor.id))
                        .then_some(Deed::Immediate(Immediate::Stance(stance)))
                })
            }
            Action::Formation(formation) => each(&|actor| {
                self.rules.formations.get(formation).and(actor.kind.rank.as_ref())?;
                Some(Deed::Immediate(Immediate::Formation(formation)))
            }),
            Action::Cancel(slot) => {
                each(&|actor| self.queue(actor)?.items.get(slot).map(|_| Deed::Cancel(slot)))
            }
            Action::Rally { at, target } => each(&|actor| rally(actor, at, target)),
            Action::Delete => each(&|_| Some(Deed::Immediate(Immediate::Delete))),
        };
        if plan.is_empty() { Err(Refusal::Unable) } else { Ok(plan) }
    }

    /// The verdict on an action that is the player's own, and takes no entities.
    fn check_own_act(&self, seat: PlayerId, action: Action) -> Option<Result<(), Refusal>> {
        let is_other = |other| self.seats().any(|it| it == other && it != seat);
        let refusal = match action {
            Action::Regard(other, _) if !is_other(other) => Some(Refusal::NoTarget),
            Action::Regard(..) | Action::ShareVictory(_) => {
                self.contest().locked_teams.then_some(Refusal::TeamsLocked)
            }
            Action::Cheat(_) if !self.contest().cheats => Some(Refusal::NoCheats),
            Action::Cheat(id) => {
                self.rules.cheats.get(id).is_none().then_some(Refusal::Unavailable)
            }
            Action::Resign => self.winners().map(|_| Refusal::NotPlaying),
            _ => return None,
        };
        let seatless = (seat == PlayerId::NATURE).then_some(Refusal::NotPlaying);
        Some(seatless.or(refusal).map_or(Ok(()), Err))
    }
}
