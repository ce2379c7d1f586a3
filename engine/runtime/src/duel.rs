//! Two armies fight it out on open ground.

use std::sync::Arc;

use bartizan_rules::{CivId, KindId, Rules, TechId};
use bartizan_sim::{Action, Command, EntityId, Fixed, Ground, MAP_SIDES, Placement, PlayerId};
use bartizan_sim::{Product, Random, Reveal, Seat, Setup, SetupError, Sim, Vec2};

const SEATS: [PlayerId; 2] = [PlayerId(1), PlayerId(2)];
/// The most entities on one side.
const LARGEST: u32 = 100_000;
/// The open ground between the two fronts, and round each army, in tiles.
const MARGIN: i32 = 14;
/// Those who stand idle are sent at the enemy once in this many milliseconds.
const URGING: u64 = 2000;
/// A fight is called a draw when nothing has lost hit points for this many.
const STALEMATE: u64 = 120_000;
/// It is one after this many in any case, as when healers keep up with the harm.
const LONGEST: u64 = 3_600_000;

/// One side of a duel.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Army {
    /// What it is made of, and how many of each. The first stand in front.
    pub troops: Vec<(KindId, u32)>,
    /// Its people, if it is to have their bonuses.
    pub civ: Option<CivId>,
    /// Techs that it has, completed in this order.
    pub techs: Vec<TechId>,
}

/// A fight that can be played with any seed.
pub struct Duel {
    rules: Arc<Rules>,
    armies: [Army; 2],
    /// The way from the first army to the second; with `None`, each seed has its own.
    bearing: Option<Vec2>,
}

/// How one fight ended. Each pair is by side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fight {
    /// The side, from 0, that alone has anything left.
    pub winner: Option<usize>,
    /// How many entities each has.
    pub survivors: [u32; 2],
    /// The prices of what each began with, all resources added up.
    pub price: [u64; 2],
    /// The same, for what it has lost.
    pub lost: [u64; 2],
    /// How long it took, in milliseconds of game time.
    pub millis: u64,
}

/// Why a duel cannot be fought.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DuelError {
    /// A side is empty or vast.
    #[error("a side must have from 1 to {LARGEST} entities")]
    Size,
    /// No one terrain suits all the troops.
    #[error("there is no terrain that all of them can stand on")]
    NoGround,
    /// The largest map is too small for them.
    #[error("the armies do not fit on the largest map")]
    NoRoom,
    /// The match is out of bounds.
    #[error(transparent)]
    Setup(#[from] SetupError),
}

impl Duel {
    /// Sets two armies against each other, the second in the direction `bearing` from the first.
    pub fn new(
        rules: Arc<Rules>,
        armies: [Army; 2],
        bearing: Option<Vec2>,
    ) -> Result<Self, DuelError> {
        let size = |army: &Army| army.troops.iter().map(|it| it.1).fold(0, u32::saturating_add);
        let fit = armies.iter().all(|army| (1..=LARGEST).contains(&size(army)));
        fit.then(|| Self { rules, armies, bearing: bearing.and_then(Vec2::unit) })
            .ok_or(DuelError::Size)
    }

    /// Plays it once. The seed decides chance, and small differences in where everyone stands.
    pub fn fight(&self, seed: u64) -> Result<Fight, DuelError> {
        let (mut sim, troops) = self.muster(seed)?;
        let price = |sim: &Sim, side: usize| -> u64 {
            let (view, seat) = (sim.view(), SEATS[side]);
            let own = troops[side]
                .iter()
                .filter_map(|&id| view.get(id))
                .filter(|it| it.alive && it.owner == seat);
            let costs = own.filter_map(|it| view.terms(seat, Product::Kind(it.kind.forms.entity)));
            costs.flat_map(|terms| terms.cost.values()).map(|it| u64::from(it.unsigned_abs())).sum()
        };
        let (before, mut events, mut last_blow) =
            ([0, 1].map(|side| price(&sim, side)), Vec::new(), 0);
        let survivors = |sim: &Sim| {
            SEATS.map(|seat| {
                sim.view()
                    .census(seat)
                    .filter(|it| it.0.health.is_some())
                    .map(|it| it.1)
                    .sum::<u32>()
            })
        };
        let (mut next_urging, mut health) = (0, Fixed::ZERO);
        loop {
            let clock = sim.view().clock();
            if clock >= next_urging {
                next_urging += URGING;
                let (left, flying) = (survivors(&sim), sim.view().missiles().next().is_some());
                if left.contains(&0) && !flying || clock > LONGEST.min(last_blow + STALEMATE) {
                    let winner = (0..2).find(|&side| left[side] > 0 && left[1 - side] == 0);
                    let lost = [0, 1].map(|side| before[side].saturating_sub(price(&sim, side)));
                    return Ok(Fight {
                        winner,
                        survivors: left,
                        price: before,
                        lost,
                        millis: last_blow,
                    });
                }
                let now = urge(&mut sim);
                last_blow =
                    if std::mem::replace(&mut health, now) == now { last_blow } else { clock };
            }
            sim.tick(&mut events);
            events.clear();
        }
    }

    fn muster(&self, seed: u64) -> Result<(Sim, [Vec<EntityId>; 2]), DuelError> {
        let rules = &self.rules;
        let kinds = || {
            self.armies
                .iter()
                .flat_map(|army| &army.troops)
                .filter_map(|it| rules.roster().kind(it.0))
        };
        let suits = |&terrain: &_| {
            kinds()
                .all(|kind| rules.allows(kind.movement.as_ref().and_then(|it| it.domain), terrain))
        };
        let mut terrains = rules.ground().into_iter().chain(rules.terrains.iter().map(|it| it.0));
        let terrain = terrains.find(suits).ok_or(DuelError::NoGround)?;
        let widths = kinds().map(|kind| {
            kind.footprint
                .as_ref()
                .map_or(kind.radius() * 2, |it| Fixed::from_num(it.width.max(it.depth) + 1))
        });
        let pitch = widths.max().unwrap_or_default() + Fixed::from_num(0.25);
        let most =
            self.armies.iter().map(|army| army.troops.iter().map(|it| it.1).sum::<u32>()).max();
        // Ranks are three times as long as the army is deep.
        let files = i64::from((3 * most.unwrap_or(1)).isqrt().max(1));
        let side = (pitch * files * 3 / 2).to_num::<u32>() + 4 * MARGIN as u32;
        MAP_SIDES.contains(&side).then_some(()).ok_or(DuelError::NoRoom)?;
        let seats = self.armies.iter().map(|army| Seat {
            civ: army.civ,
            techs: army.techs.clone(),
            ..Seat::default()
        });
        let setup = Setup {
            seed,
            ground: Ground::new(side, terrain)?,
            seats: seats.collect(),
            entities: Vec::new(),
            population_limit: None,
            contest: Default::default(),
            reveal: Reveal::Everything,
        };
        let (mut sim, mut random) = (Sim::new(rules.clone(), setup)?, Random::new(seed, "duel"));
        let half = Fixed::from_num(side) / 2;
        let bearing = self.bearing.unwrap_or_else(|| random.direction());
        let troops = [0, 1].map(|side| {
            let (army, back) = (&self.armies[side], if side == 0 { -bearing } else { bearing });
            let count: i64 = army.troops.iter().map(|it| i64::from(it.1)).sum();
            let kinds = army.troops.iter().flat_map(|&(kind, count)| (0..count).map(move |_| kind));
            let placed = (0..).zip(kinds).filter_map(|(index, kind)| {
                let (rank, file) = (index / files, index % files);
                let across = pitch * (2 * file + 1 - files.min(count - rank * files)) / 2;
                let depth = pitch * rank + Fixed::from_num(MARGIN / 2);
                let stir = random.direction() * (random.fraction() / 8);
                let at = Vec2::new(half, half) + back * depth + back.turned() * across + stir;
                sim.place(Placement { kind, owner: SEATS[side], at })
            });
            placed.collect()
        });
        Ok((sim, troops))
    }
}

/// Sends each idler at its nearest enemy: to fight its way there, or else to do what it can to that
/// one. Gives the hit points of everyone together.
fn urge(sim: &mut Sim) -> Fixed {
    let view = sim.view();
    let all: Vec<_> =
        view.entities().filter(|it| it.alive && view.hit_points(it).is_some()).collect();
    let health =
        all.iter().filter_map(|it| view.hit_points(it)).fold(Fixed::ZERO, Fixed::wrapping_add);
    // In a great army a sample does as well, and keeps this from growing with the square.
    let marks: Vec<_> = all.iter().step_by(all.len() / 512 + 1).collect();
    let orders = all.iter().filter(|it| view.is_idle(it)).filter_map(|idler| {
        let enemies = marks.iter().filter(|other| other.owner != idler.owner);
        let enemy = enemies.min_by_key(|other| (other.at - idler.at).length_squared())?;
        let seeks = idler
            .kind
            .attacks
            .iter()
            .any(|it| it.seeks && it.sought.is_empty() && !it.damage.is_empty());
        let action = match seeks && idler.kind.movement.is_some() {
            true => Action::Advance(enemy.at),
            false => Action::Smart { at: idler.at, target: Some(enemy.id) },
        };
        Some((idler.owner, Command::new([idler.id], action)))
    });
    let orders: Vec<_> = orders.collect();
    drop(view);
    // One that can do nothing about it just stands.
    orders.iter().for_each(|(seat, command)| _ = sim.command(*seat, command));
    health
}
