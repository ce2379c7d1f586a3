//! Bending one stride to the bodies round it.
//!
//! Enemies are walls. Among friends nothing is quite solid, which is why they never jam: a walker
//! goes round those who hold their ground, keeps behind those going its way, and sways past the
//! rest.

use super::following::Aim;
use super::journey::{Journey, Way};
use super::{Manner, TOUCH, Walker};
use crate::components::Task;
use crate::state::Step;
use crate::{Fixed, Vec2, fixed};

/// How far beyond its own edge a walker heeds others.
const HEED: Fixed = fixed!("0.4");
/// The headings tried on each side of one that is blocked, a sixteenth of a turn apart.
const TURNS: [Vec2; 5] = [
    Vec2::new(fixed!("0.9239"), fixed!("0.3827")),
    Vec2::new(fixed!("0.7071"), fixed!("0.7071")),
    Vec2::new(fixed!("0.3827"), fixed!("0.9239")),
    Vec2::new(Fixed::ZERO, Fixed::ONE),
    Vec2::new(fixed!("-0.3827"), fixed!("0.9239")),
];
/// A walker that heeds this many is in a crowd.
const CROWD: usize = 5;
/// The most of a stride that goes on easing out of an overlap.
const EASING: Fixed = fixed!("0.6");

/// The stride that a walker would take if it were alone.
pub(super) struct Urge {
    pub(super) heading: Vec2,
    /// How far off its aim is.
    pub(super) distance: Fixed,
    pub(super) length: Fixed,
    /// The length at its full speed.
    pub(super) most: Fixed,
    pub(super) ticks: u16,
    pub(super) manner: Manner,
    /// Whether it has lost patience with friends in its way.
    pub(super) pushy: bool,
    /// Whether it will go before those of its own queue who have further to go.
    pub(super) desperate: bool,
}

/// What a walker is up against.
#[derive(Clone, Copy, Default)]
pub(super) struct Hindrance {
    pub(super) enemy: bool,
    /// A friend that is worth waiting for.
    pub(super) friend: bool,
    /// A friend that is ahead of it on the way to the same goal.
    pub(super) queue: bool,
    /// A friend that has stopped for the same goal.
    pub(super) settled: bool,
    /// Someone who stands on the very point that it is going to, and will not make way.
    pub(super) goal_taken: bool,
    /// Nobody at all; or nobody but friends who go its way, in a crowd or a formation.
    pub(super) unhindered: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Enemy,
    /// A friend that holds its ground.
    Post,
    /// A friend going the same way, with its step if it is ahead.
    Fellow(Option<Vec2>),
    /// A friend to sway past: one going elsewhere, or one that is squeezed by.
    Passer,
    /// A friend that makes way if it is bumped.
    Idler,
}

#[derive(Clone, Copy)]
pub(crate) struct Neighbour {
    pub(super) slot: u32,
    pub(super) role: Role,
    pub(super) offset: Vec2,
    /// The distance between the two middles when the bodies touch.
    pub(super) touch: Fixed,
    /// If one stride could bring them to touch: the direction to it, and the gap.
    pub(super) contact: Option<(Vec2, Fixed)>,
}

impl Neighbour {
    /// How far a stride of `ticks` may go towards it, if it is near enough to matter.
    fn limit(&self, ticks: u16) -> Option<(Vec2, Fixed)> {
        let (towards, gap) = self.contact?;
        let gap = gap.max(Fixed::ZERO);
        match self.role {
            // It may be closing the same gap from its own side.
            Role::Enemy => Some((towards, gap / 2)),
            Role::Post => Some((towards, gap)),
            Role::Fellow(Some(step)) => {
                Some((towards, gap + step.dot(towards).max(Fixed::ZERO) * i64::from(ticks)))
            }
            _ => None,
        }
    }

    /// Whether a body would run into it within `length` along `heading`.
    fn bars(&self, heading: Vec2, length: Fixed) -> bool {
        let ahead = self.offset.dot(heading);
        matches!(self.role, Role::Enemy | Role::Post)
            && ahead > 0
            && (self.offset - heading * ahead.min(length)).length_squared()
                < self.touch * self.touch * fixed!("0.9")
    }
}

impl Step<'_> {
    /// The bodies within `range` of the walker's edge, as enemies or as posts. Contact is worked
    /// out for those within `stride`. The list is to be put back in the caches.
    pub(super) fn neighbours(
        &mut self,
        walker: &Walker,
        range: Fixed,
        stride: Fixed,
    ) -> Vec<Neighbour> {
        let (mut near, enemies) = (std::mem::take(&mut self.caches.near), self.foes(walker.owner));
        near.clear();
        let Some(tier) = walker.tier else { return near };
        self.caches.index.bodies(walker.at, walker.radius + range, tier, |body| {
            if body.slot == walker.id.index {
                return;
            }
            let (slot, offset, touch) = (body.slot, body.offset, walker.radius + body.radius);
            let role = if enemies.has(body.owner) { Role::Enemy } else { Role::Post };
            let within = touch + if role == Role::Enemy { stride * 2 } else { stride };
            let contact = (offset.length_squared() < within * within).then(|| {
                let (towards, distance) =
                    offset.split().unwrap_or((parting(walker.id.index, slot), Fixed::ZERO));
                (towards, distance - touch)
            });
            near.push(Neighbour { slot, role, offset, touch, contact });
        });
        near
    }

    /// Where a stride ends, the way that the walker faces on it, and what has hindered it.
    pub(super) fn steer(
        &mut self,
        walker: &Walker,
        journey: &mut Journey,
        urge: &Urge,
        aim: Aim,
    ) -> (Vec2, Vec2, Hindrance) {
        let mut near = self.neighbours(walker, HEED.max(urge.most * 2), urge.most);
        let (mut hindrance, heeded) = (Hindrance::default(), near.len());
        near.retain_mut(|other| {
            self.size_up(other, walker, journey, urge, &mut hindrance).is_some()
        });
        hindrance.unhindered =
            (heeded == 0 || heeded >= CROWD || matches!(journey.way, Way::InStep(_)))
                && near.iter().all(|other| matches!(other.role, Role::Fellow(_)));
        // At the very end it may stand closer to a wall than it would walk.
        let radius = if aim.beyond == 0 && urge.distance < 1 { None } else { Some(walker.radius) };
        let heading = self.go_round(walker, journey, urge, &near);
        let skirted = radius.and_then(|_| self.skirt(walker, heading, urge));
        let heading = skirted.unwrap_or(heading);
        let forward = aim.forward.filter(|_| heading == urge.heading);
        let lands = urge.length == urge.distance && heading == urge.heading;
        let (facing, step) = match lands {
            true => (heading, aim.at - walker.at),
            false => sway(urge, heading, forward, &near),
        };
        let to = self.restrain(walker, step, radius, urge.ticks, &near);
        let to = if forward.is_some_and(|way| (to - walker.at).dot(way) < -urge.most / 20) {
            walker.at
        } else {
            to
        };
        if to != walker.at + step {
            journey.next_look = journey.next_look.min(self.globals.clock + 100);
        }
        let bumped = near.iter().filter(|other| other.contact.is_some_and(|(_, gap)| gap < 0));
        for other in bumped.filter(|other| other.role == Role::Idler) {
            self.globals.slots.id(other.slot).into_iter().for_each(|id| self.jostle(id));
        }
        self.caches.near = near;
        (to, facing, hindrance)
    }

    /// A heading round the corner of a wall, if a stride along `heading` would catch on one.
    fn skirt(&self, walker: &Walker, heading: Vec2, urge: &Urge) -> Option<Vec2> {
        let (grid, ahead) = (self.grid(walker), walker.at + heading * urge.most);
        (grid.keep_off(ahead, walker.radius) != ahead).then_some(())?;
        grid.skirt(walker.at, heading, urge.distance, walker.radius)
    }

    /// Gives a neighbour its role; `None` if it does not matter.
    fn size_up(
        &self,
        other: &mut Neighbour,
        walker: &Walker,
        own: &Journey,
        urge: &Urge,
        hindrance: &mut Hindrance,
    ) -> Option<()> {
        let ahead = other.offset.dot(urge.heading) > 0;
        let touching = ahead && other.contact.is_some_and(|(_, gap)| gap < TOUCH);
        if other.role == Role::Enemy {
            hindrance.enemy |= ahead;
        } else if let Some(journey) = self.journeys.in_slot(other.slot) {
            (ahead || other.contact.is_some()).then_some(())?;
            let same_goal = journey.shared == own.shared;
            let queues = same_goal && !(urge.desperate && own.left < journey.left);
            let overtaken = journey.pace * 8 < own.pace * 7;
            let along = journey.heading.dot(urge.heading) > 0;
            // In a fight nobody brushes past, whichever way they are turned.
            let fray = urge.manner == Manner::Patient
                && own.goal.radius > 0
                && journey.goal.radius > 0
                && (along || !(urge.desperate && own.left < journey.left));
            other.role = match fray || along && !overtaken && (queues || !urge.pushy) {
                true => {
                    other.contact?;
                    let leads = !along || other.offset.dot(journey.heading + urge.heading) > 0;
                    hindrance.queue |= leads && same_goal;
                    Role::Fellow(leads.then_some(journey.step))
                }
                false => Role::Passer,
            };
            hindrance.friend |= ahead || hindrance.queue;
            return Some(());
        } else {
            let rest = self.rests.in_slot(other.slot).filter(|_| !self.orders.has_slot(other.slot));
            let settled =
                own.shared.radius == 0 && rest.is_some_and(|rest| rest.0 == own.shared.min);
            let inside = other.contact.is_some_and(|(_, gap)| gap * 4 < -other.touch);
            other.role = match settled {
                // With a place of its own in the crowd, it leaves the others in theirs.
                true if own.goal != own.shared => Role::Passer,
                true => Role::Post,
                false if self.makes_way(other.slot) => Role::Idler,
                false if urge.manner == Manner::Pushy && (urge.pushy || inside) => Role::Passer,
                false
                    if (urge.desperate || inside)
                        && !self.fights_within(other.slot, own.goal.radius) =>
                {
                    Role::Passer
                }
                false => Role::Post,
            };
            hindrance.settled |= settled && (touching || ahead && urge.desperate);
            hindrance.friend |= ahead && urge.manner == Manner::Patient;
        }
        let from_goal = walker.at + other.offset - own.goal.min;
        hindrance.goal_taken |= touching
            && matches!(other.role, Role::Enemy | Role::Post)
            && from_goal.length_squared() < other.touch * other.touch;
        Some(())
    }

    /// Whether what is in a slot is fighting from no further than `reach`, and so holds a place
    /// that is worth waiting for. Any other friend is only in the way.
    fn fights_within(&self, slot: u32, reach: Fixed) -> bool {
        self.in_slot(slot).is_some_and(|friend| {
            matches!(self.task(friend.id), Some(Task::Attack(_)))
                && friend.kind.attacks.iter().any(|attack| attack.range < reach + Fixed::ONE)
        })
    }

    /// The heading nearest to the urge's that runs into no enemy and no post. It keeps to one side
    /// for as long as any is near, and so follows a row of them to its end.
    fn go_round(
        &self,
        walker: &Walker,
        journey: &mut Journey,
        urge: &Urge,
        near: &[Neighbour],
    ) -> Vec2 {
        let length = HEED.min(urge.distance);
        let Some(first) = near.iter().find(|other| other.bars(urge.heading, length)) else {
            if !near.iter().any(|other| matches!(other.role, Role::Enemy | Role::Post)) {
                journey.hand = 0;
            }
            return urge.heading;
        };
        let right = urge.heading.turned();
        let open = |hand: i8| {
            let turned =
                TURNS.map(|turn| urge.heading * turn.x + right * (turn.y * i64::from(hand)));
            (0..).zip(turned).find(|&(_, heading)| {
                !near.iter().any(|other| other.bars(heading, length))
                    && self
                        .grid(walker)
                        .is_clear(walker.at, walker.at + heading * (walker.radius + TOUCH))
            })
        };
        // Two who chose their sides freely could mirror each other for ever, so both keep right.
        let oncoming =
            self.journeys.in_slot(first.slot).is_some_and(|it| it.step != Vec2::default());
        if let Some((_, heading)) = oncoming.then(|| open(1)).flatten() {
            journey.hand = 0;
            return heading;
        }
        let hands = match journey.hand {
            0 if first.offset.dot(right) > 0 => [-1, 1],
            0 => [1, -1],
            hand => [hand, 0],
        };
        let tried = hands.into_iter().filter(|&hand| hand != 0);
        match tried
            .filter_map(|hand| Some((open(hand)?, hand)))
            .min_by_key(|((turns, _), _)| *turns)
        {
            Some(((_, heading), hand)) => {
                journey.hand = hand;
                heading
            }
            None => {
                journey.hand = -journey.hand;
                urge.heading
            }
        }
    }

    /// Where `step` ends once it has slid along whatever it may not enter. With a `radius`, the
    /// whole body keeps off walls, and not just its middle.
    pub(super) fn restrain(
        &self,
        walker: &Walker,
        mut step: Vec2,
        radius: Option<Fixed>,
        ticks: u16,
        near: &[Neighbour],
    ) -> Vec2 {
        let limits = || near.iter().filter_map(|other| other.limit(ticks));
        for (towards, limit) in limits() {
            step = step - towards * (step.dot(towards) - limit).max(Fixed::ZERO);
        }
        let (grid, to) = (self.grid(walker), walker.at + step);
        step = match radius {
            None if grid.is_clear(walker.at, to) => step,
            _ => grid.slide(walker.at, to, radius.unwrap_or_default()) - walker.at,
        };
        // Sliding along one may have led into another. A shorter step enters none.
        for (towards, limit) in limits() {
            let along = step.dot(towards);
            if along > limit + fixed!("0.0001") {
                step = step * (limit / along);
            }
        }
        walker.at + step
    }
}

/// The way to face and the step to take along `heading`, leaning away from those to be passed and
/// easing out of overlaps.
fn sway(urge: &Urge, heading: Vec2, forward: Option<Vec2>, near: &[Neighbour]) -> (Vec2, Vec2) {
    let right = heading.turned();
    let (mut lean, mut scale, mut ease) = (Fixed::ZERO, Fixed::ZERO, Vec2::default());
    for other in near {
        let overlap =
            other.contact.filter(|(_, gap)| *gap < 0).map(|(towards, gap)| towards * (gap / 2));
        match other.role {
            Role::Passer | Role::Idler => {
                let (ahead, aside) = (other.offset.dot(heading), other.offset.dot(right));
                if ahead > -other.touch / 2 && ahead < urge.distance && aside.abs() < other.touch {
                    // In doubt all keep right, so two that meet head on agree.
                    let need = other.touch - aside.abs();
                    lean += if aside < other.touch / 8 { need } else { -need };
                    scale = scale.max(other.touch);
                }
            }
            _ => ease = ease + overlap.unwrap_or_default(),
        }
    }
    let facing = (heading * scale + right * lean.clamp(-scale, scale)).unit().unwrap_or(heading);
    let step = facing * urge.length + ease.at_most(urge.most * EASING);
    let onward = |step: Vec2, way: Vec2| step - way * step.dot(way).min(Fixed::ZERO);
    (facing, [heading].into_iter().chain(forward).fold(step, onward).at_most(urge.most))
}

/// A direction from one slot to another at the very same point. Theirs is the opposite.
fn parting(own: u32, other: u32) -> Vec2 {
    let turn = TURNS[(own ^ other) as usize % TURNS.len()];
    if own < other { turn } else { -turn }
}
