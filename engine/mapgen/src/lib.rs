//! Lays out a map from a recipe in the rules. The same seed gives the same map everywhere.

mod canvas;

use bartizan_rules::api::{AnyFeature, Map};
use bartizan_rules::{MapId, Rules};
use bartizan_sim::{Fixed, Ground, Placement, Random, SetupError, Vec2};

use crate::canvas::Canvas;

/// How many layouts are tried for one in which every player can walk to every other.
const ATTEMPTS: usize = 8;

/// A map, ready to be played on.
pub struct Layout {
    /// The tiles.
    pub ground: Ground,
    /// What stands on them.
    pub entities: Vec<Placement>,
}

/// Why there is no map.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MapError {
    /// The rules have no recipe.
    #[error("these rules have no map; define an heir of `Map`")]
    NoMap,
    /// The rules have no ground.
    #[error("these rules have no terrain; define an heir of `Terrain`")]
    NoTerrain,
    /// A player's own entities do not fit.
    #[error("a map of {side} tiles a side has no place for each player's {what}; try a larger one")]
    NoPlace {
        /// The map's side.
        side: i32,
        /// The name of what did not fit.
        what: String,
    },
    /// The size is out of bounds.
    #[error(transparent)]
    Setup(#[from] SetupError),
}

/// Lays out `map`, or the game's usual one, for `players`. Without a `side`, the recipe decides.
pub fn generate(
    rules: &Rules,
    map: Option<MapId>,
    side: Option<u32>,
    players: u8,
    seed: u64,
) -> Result<Layout, MapError> {
    let map = map.or(rules.game.map).or(rules.maps.first());
    let map = map.and_then(|map| rules.maps.get(map)).ok_or(MapError::NoMap)?;
    let fitting = (map.size * map.size * u32::from(players.max(2)) / 2).isqrt();
    let side = side.unwrap_or(fitting.min(*bartizan_sim::MAP_SIDES.end()));
    let blank = Ground::new(side, rules.ground().ok_or(MapError::NoTerrain)?)?;
    let mut random = Random::new(seed, "map");
    let mut fallback = Err(MapError::NoMap);
    for _ in 0..ATTEMPTS {
        match attempt(rules, map, blank.clone(), players, &mut random) {
            Ok((layout, true)) => return Ok(layout),
            // Starts that always come out apart are the recipe's own doing, as on islands.
            Ok((layout, false)) => fallback = Ok(layout),
            Err(error) => fallback = fallback.or(Err(error)),
        }
    }
    fallback
}

/// One layout, and whether its starts are connected.
fn attempt(
    rules: &Rules,
    map: &Map,
    ground: Ground,
    players: u8,
    random: &mut Random,
) -> Result<(Layout, bool), MapError> {
    let side = Fixed::from_num(ground.side());
    let (middle, first) = (Vec2::new(side / 2, side / 2), random.direction() * (side * map.ring));
    let starts =
        (0..players).map(|seat| middle + turned(first, Fixed::from_num(seat) / i64::from(players)));
    let mut canvas = Canvas::new(rules, ground, starts.collect(), random);
    for feature in &map.features {
        match feature {
            AnyFeature::Area(area) => canvas.lay_area(area),
            AnyFeature::Group(group) => canvas.lay_group(group)?,
        }
    }
    Ok(canvas.finish())
}

/// `vector` turned by a share of a whole turn, by the power series of a rotation.
fn turned(vector: Vec2, share: Fixed) -> Vec2 {
    let angle = Fixed::TAU * (share - share.round());
    let terms = (1..20).scan(vector, |term, power| {
        *term = term.turned() * (angle / power);
        Some(*term)
    });
    terms.fold(vector, |sum, term| sum + term)
}
