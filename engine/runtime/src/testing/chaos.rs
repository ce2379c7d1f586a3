//! Commands given at random, for tests and the soak.

use bartizan_rules::{ActiveId, Fixed, FormationId, Id, KindId, ResourceId, StanceId, TechId};
use bartizan_sim::{Action, Attitude, Command, EntityId, Mark, PlayerId, Product, Vec2, View};
use fastrand::Rng;

/// A seat and a command of its, sensible or not; `None` if the map is empty.
pub fn any_command(view: &View<'_>, random: &mut Rng) -> Option<(PlayerId, Command)> {
    let seat = PlayerId(random.u8(0..4));
    let all: Vec<EntityId> = view.entities().map(|entity| entity.id).collect();
    let own: Vec<_> = view.entities().filter(|entity| entity.owner == seat).collect();
    let by: Vec<_> =
        (0..random.usize(0..6)).filter_map(|_| random.choice(&own).map(|it| it.id)).collect();
    let near = random.choice(&own).map_or(Vec2::default(), |entity| entity.at);
    let mut axis = |near: Fixed| match random.u8(..20) {
        0 => Fixed::MAX,
        1 => Fixed::MIN,
        _ => near + Fixed::from_bits(random.i64(-8 << 32..8 << 32)),
    };
    let at = Vec2::new(axis(near.x), axis(near.y));
    let (target, kind) = (
        *random.choice(&all)?,
        KindId::from_index(random.usize(..view.rules().names().count::<KindId>() + 2)),
    );
    let (resource, other) = (ResourceId::from_index(random.usize(..6)), PlayerId(random.u8(..4)));
    let action = match random.u8(..48) {
        0..4 => Action::Smart { at, target: Some(target) },
        4..7 => Action::Move(at),
        7 => Action::Advance(at),
        8 => Action::Attack(target),
        9..12 => Action::Gather(target),
        12..16 => Action::Build { kind, at },
        16 => Action::Wall { kind, from: near, to: at },
        17 => Action::Repair(target),
        18 => Action::Formation(FormationId::from_index(random.usize(..6))),
        19 => Action::Join(target),
        20 => Action::Stop,
        21 => Action::Stance(StanceId::from_index(random.usize(..6))),
        22..26 => Action::Make { product: Product::Kind(kind), count: random.u32(..) },
        26 => {
            Action::Make { product: Product::Tech(TechId::from_index(random.usize(..8))), count: 1 }
        }
        27 => Action::Cancel(random.usize(..3)),
        28 => Action::Rally { at, target: Some(target) },
        29 => Action::Trade(target),
        30 => Action::Deal { resource, lots: random.u32(..), buying: random.bool() },
        31 => Action::Tribute { to: other, resource, amount: random.u32(..500) },
        32..34 => Action::Enter(target),
        34 => Action::Unload(random.bool().then_some(at)),
        35 => Action::Patrol(at),
        36 => Action::Guard(target),
        37 => Action::Bombard(at),
        38 => Action::Heal(target),
        39 => Action::Convert(target),
        40..44 => {
            let marks = [Mark::Nothing, Mark::Entity(target), Mark::Point(at)];
            let ability = random.usize(..view.rules().names().count::<ActiveId>() + 1);
            Action::Use(ActiveId::from_index(ability), random.choice(marks)?)
        }
        44 => Action::Follow(target),
        45 => Action::Lock(random.bool()),
        46 => Action::Regard(other, random.choice([Attitude::Ally, Attitude::Enemy])?),
        _ if random.u8(..4) == 0 => Action::Delete,
        _ => Action::Stop,
    };
    Some((seat, Command::new(by, action).queued(random.bool())))
}
