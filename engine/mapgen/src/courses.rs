//! The features that follow a line: rivers, trails and borders.

use bartizan_rules::api::{Border, River, Trail};
use bartizan_sim::{Fixed, Random, Tile, TileRect, Vec2, fixed};

use crate::canvas::{Canvas, Use};
use crate::noise::Noise;

/// How far a course may wander to either side, and the length of its bends, in tiles.
const WANDER: i64 = 9;
const BEND: i32 = 22;
/// How far from a ford nothing solid is laid, in tiles.
const LANDING: i32 = 3;
/// Whole numbers in about the ratio of a tile's side to its diagonal.
const STRAIGHT: u16 = 5;
const DIAGONAL: u16 = 7;

/// The tiles of a winding band from one point to another, some of them more than once. Halfway
/// along it is `bow` tiles to the side.
fn course((from, to): (Vec2, Vec2), bow: Fixed, width: i32, random: &mut Random) -> Vec<Tile> {
    let Some((way, length)) = (to - from).split() else { return Vec::new() };
    let (bends, banks) = (Noise::new(random, 2 * BEND), Noise::new(random, 5));
    let steps = (length * 2).ceil().to_num::<i32>();
    let mut tiles = Vec::new();
    for step in 0..=steps {
        let share = Fixed::from_num(step) / i64::from(steps);
        let freedom = (Fixed::from_num(step.min(steps - step)) / i64::from(BEND)).min(Fixed::ONE);
        let wander = bends.at(Tile { x: step, y: 0 }) * freedom * WANDER;
        let aside = wander + bow * share * (Fixed::ONE - share) * 4;
        let point = from + way * (length * share) - way.turned() * aside;
        let radius = (Fixed::ONE + banks.at(point.tile()) / 3) * i64::from(width) / 2;
        let near = TileRect::of(point.tile()).grown(radius.to_num::<i32>() + 1).tiles();
        tiles.extend(near.filter(|it| (it.middle() - point).length_squared() <= radius * radius));
    }
    tiles
}

impl Canvas<'_> {
    pub(crate) fn lay_river(&mut self, river: &River, random: &mut Random) {
        let (middle, side) = (self.middle(), Fixed::from_num(self.side));
        let mut fords = Vec::new();
        for (one, next) in self.starts.neighbours(middle) {
            let Some(way) = (one - next).turned().unit() else { continue };
            let tiles = course((middle, middle + way * side), Fixed::ZERO, river.width, random);
            tiles.iter().for_each(|&tile| self.paint(tile, river.terrain));
            let to_edge = side / 2 / way.x.abs().max(way.y.abs());
            let edges = Noise::new(random, 4);
            for ford in 0..river.fords {
                // Each has a stretch of the arm to itself, and keeps to the middle of that.
                let place =
                    Fixed::from_num(ford) + fixed!("0.35") + random.fraction() * fixed!("0.3");
                let along = to_edge * place / i64::from(river.fords);
                fords.extend(tiles.iter().filter(|&&tile| {
                    let off = ((tile.middle() - middle).dot(way) - along).abs();
                    off * 2 <= Fixed::from_num(river.ford_width) + edges.at(tile).abs() * 3
                }));
            }
        }
        let Some(ford) = river.ford else { return };
        fords.sort_unstable();
        fords.dedup();
        for tile in fords {
            self.paint(tile, ford);
            self.mark(TileRect::of(tile).grown(LANDING).tiles(), Use::Kept);
        }
    }

    pub(crate) fn lay_trail(&mut self, trail: &Trail, random: &mut Random) {
        let (recipe, middle) = (self.recipe, self.middle());
        let pairs = self.starts.neighbours(middle);
        for &(one, next) in &pairs {
            // Bowed outward, the two trails between two players pass either side of the middle.
            let (end, bow) = match trail.to_middle {
                true => (middle, Fixed::ZERO),
                false => (next, (next - one).length() / (pairs.len() as i64 + 1)),
            };
            for tile in course((one, end), bow, trail.width, random) {
                let Some(cell) = self.cell(tile) else { continue };
                if cell.near >= trail.distance && !recipe.liquid.has(cell.terrain) {
                    self.paint(tile, trail.terrain);
                    self.mark([tile], Use::Kept);
                }
            }
        }
    }

    pub(crate) fn lay_border(&mut self, border: &Border, random: &mut Random) {
        let (on, beside) = (self.recipe.listed(&border.on), self.recipe.listed(&border.beside));
        let seeds = self.cells.iter().map(|it| if beside.has(it.terrain) { 0 } else { u16::MAX });
        let mut distances: Vec<_> = seeds.collect();
        self.relax(&mut distances, STRAIGHT, DIAGONAL);
        // Its first tile is always there, corners included. The rest come and go.
        let rest = i64::from(border.width - 1) * i64::from(STRAIGHT);
        let noise = Noise::new(random, 8);
        for (index, (tile, far)) in self.tiles().zip(distances).enumerate() {
            let beyond = i64::from(far) - i64::from(DIAGONAL);
            if far > 0
                && beyond <= 2 * rest
                && on.has(self.cells[index].terrain)
                && (Fixed::ONE + noise.at(tile) * fixed!("0.7")) * rest >= beyond
            {
                self.paint(tile, border.terrain);
                self.mark([tile], Use::Kept);
            }
        }
    }
}
