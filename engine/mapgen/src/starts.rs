//! Where the players start.

use bartizan_rules::api::{Charted, Map};
use bartizan_sim::{Fixed, MAP_SIDES, PlayerId, Random, Tile, Vec2, fixed};

use crate::noise::shuffle;

/// The starts of one layout, each next to the one before. The generator knows a player by its
/// index here.
pub(crate) struct Starts {
    pub(crate) tiles: Vec<Tile>,
    pub(crate) seats: Vec<PlayerId>,
}

impl Starts {
    pub(crate) fn on_ring(
        map: &Map,
        side: u32,
        teams: &[Option<u32>],
        random: &mut Random,
    ) -> Self {
        let (players, side) = (teams.len() as i64, Fixed::from_num(side));
        let radius = side * map.ring.max(roomiest_ring(teams.len()));
        let (middle, first) = (Vec2::new(side / 2, side / 2), random.direction() * radius);
        let tiles = (0..players).map(|it| middle + turned(first, Fixed::from_num(it) / players));
        let mut sides = sides(teams);
        shuffle(&mut sides, random);
        Self { tiles: tiles.map(Vec2::tile).collect(), seats: sides.concat() }
    }

    pub(crate) fn charted(chart: &Charted, teams: &[Option<u32>]) -> Self {
        let tiles = chart.starts.iter().take(teams.len()).map(|&(x, y)| Tile { x, y });
        Self { tiles: tiles.collect(), seats: sides(teams).concat() }
    }

    pub(crate) fn count(&self) -> usize {
        self.tiles.len()
    }

    /// The tiles in the order of the seats.
    pub(crate) fn by_seat(&self) -> Vec<Tile> {
        let mut pairs: Vec<_> = self.seats.iter().zip(&self.tiles).collect();
        pairs.sort();
        pairs.into_iter().map(|(_, &tile)| tile).collect()
    }

    /// Each start with the next. A lone player has the far side of the `middle` for a neighbour.
    pub(crate) fn neighbours(&self, middle: Vec2) -> Vec<(Vec2, Vec2)> {
        let mut points: Vec<_> = self.tiles.iter().map(|tile| tile.middle()).collect();
        if let [only] = points[..] {
            points.push(middle + middle - only);
        }
        (0..points.len()).map(|it| (points[it], points[(it + 1) % points.len()])).collect()
    }
}

/// The seats of each team, and each seat that has none.
fn sides(teams: &[Option<u32>]) -> Vec<Vec<PlayerId>> {
    let mut sides: Vec<(Option<u32>, Vec<PlayerId>)> = Vec::new();
    for (seat, &team) in (1..).map(PlayerId).zip(teams) {
        match sides.iter_mut().find(|(known, _)| team.is_some() && *known == team) {
            Some((_, seats)) => seats.push(seat),
            None => sides.push((team, vec![seat])),
        }
    }
    sides.into_iter().map(|(_, seats)| seats).collect()
}

/// The side on which each of `players` has as much land as each of two, and as wide a circle.
pub(crate) fn usual_side(map: &Map, players: usize) -> u32 {
    let by_area = (map.size * map.size * players.max(2) as u32 / 2).isqrt();
    let circle = fixed!("0.5") - roomiest_ring(players);
    let by_circle: u32 = (Fixed::from_num(map.size) / 4 / circle).round().to_num();
    by_area.max(by_circle).min(*MAP_SIDES.end())
}

/// The ring, as a share of the side, on which a start is as far from the edge as from the
/// halfway line to its neighbour.
fn roomiest_ring(players: usize) -> Fixed {
    let half_step = fixed!("0.5") / players.max(2) as i64;
    let sine = turned(Vec2::new(Fixed::ONE, Fixed::ZERO), half_step).y;
    fixed!("0.5") / (Fixed::ONE + sine)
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
