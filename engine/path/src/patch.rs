//! The ground round a point where a crowd sent there can stand.

use std::collections::VecDeque;

use crate::{Fixed, Grid, Tile, Vec2};

/// How many cells longer than over open ground the walk to a place in a patch may be.
const DETOUR: i32 = 4;

/// The open ground near a point that no long way round separates from it.
pub struct Patch<'a> {
    grid: &'a Grid,
    centre: Vec2,
    reach: i32,
    /// Row by row, for the square that reaches that far from the centre's cell.
    reached: Vec<bool>,
}

impl Grid {
    /// The patch that reaches `reach` tiles from `centre`.
    pub fn patch(&self, centre: Vec2, reach: Fixed) -> Patch<'_> {
        let reach = reach.ceil().to_num::<i32>().clamp(1, self.open.side());
        let reached = vec![false; (2 * reach as usize + 1).pow(2)];
        let mut patch = Patch { grid: self, centre, reach, reached };
        let start = self.cell(centre);
        let mut pending = VecDeque::from([(start, 0)]);
        while let Some((cell, walked)) = pending.pop_front() {
            let direct = (cell.x - start.x).abs() + (cell.y - start.y).abs();
            if let Some(index) = patch.index(cell).filter(|&index| !patch.reached[index])
                && self.open.get(cell)
                && walked <= direct + DETOUR
            {
                patch.reached[index] = true;
                pending.extend(cell.sides().map(|next| (next, walked + 1)));
            }
        }
        patch
    }
}

impl Patch<'_> {
    fn index(&self, cell: Tile) -> Option<usize> {
        let centre = self.grid.cell(self.centre);
        cell.offset(self.reach - centre.x, self.reach - centre.y).index(2 * self.reach + 1)
    }

    /// Whether the middle of a body may be at `at`.
    pub fn contains(&self, at: Vec2) -> bool {
        self.index(self.grid.cell(at)).is_some_and(|index| self.reached[index])
    }

    /// Up to `count` points, `spacing` apart and as near the centre as can be, where bodies of
    /// `radius` can stand.
    pub fn spots(&self, count: usize, radius: Fixed, spacing: Fixed) -> Vec<Vec2> {
        let rings: i32 = (Fixed::from_num(self.reach) / spacing).to_num();
        let point = |step: Tile| self.centre + step.corner() * spacing;
        let (mut steps, mut last_ring) = (Vec::new(), rings);
        for ring in 0..=rings {
            let free = Tile { x: 0, y: 0 }.ring(ring).filter(|&step| {
                let spot = point(step);
                self.contains(spot) && self.grid.keep_off(spot, radius) == spot
            });
            steps.extend(free.map(|step| (step.x.pow(2) + step.y.pow(2), step)));
            // The rings are square, so later ones still have points nearer than this one's corners.
            if steps.len() >= count {
                last_ring = last_ring.min(ring * 5 / 4);
            }
            if ring >= last_ring {
                break;
            }
        }
        if count < steps.len() {
            steps.select_nth_unstable(count);
            steps.truncate(count);
        }
        steps.sort_unstable();
        steps.into_iter().map(|(_, step)| point(step)).collect()
    }
}
