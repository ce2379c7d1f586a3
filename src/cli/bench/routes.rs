//! Routes on Moving AI benchmark maps, beside plain A* on the same problems.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fs;
use std::hint::black_box;
use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use bartizan_path::{Fixed, Grid, Router, Shape, Steps, Tile, TileRect};

use super::{Bench, Figures};

/// The body that routes are found for: a foot soldier's.
const RADIUS: Fixed = Fixed::lit("0.2");

struct Map {
    side: i32,
    open: Vec<bool>,
    problems: Vec<Problem>,
}

struct Problem {
    from: Tile,
    to: Tile,
    /// The least length in eight directions.
    optimum: f64,
}

/// Over all the maps given. `least_speedup` is that of the map where it is lowest.
pub(super) fn routes(bench: &Bench) -> Result<Figures> {
    if bench.maps.is_empty() {
        eprintln!("`routes` has nothing to measure; give it maps with --map");
        return Ok(Figures::new());
    }
    let (mut ours, mut plain, mut least_speedup) = (0.0, 0.0, f64::INFINITY);
    let (mut ratios, mut slowest_update) = (Vec::new(), 0.0_f64);
    for path in &bench.maps {
        let map = Map::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        let mut grid = Grid::new(map.side, 1, |tile| map.is_open(tile));
        let (seconds, lengths) = timed(|| map.solve(&mut grid));
        let (baseline, ()) = timed(|| map.solve_plainly());
        (ours, plain) = (ours + seconds, plain + baseline);
        least_speedup = least_speedup.min(baseline / seconds);
        ratios.extend(lengths?);
        slowest_update = slowest_update.max(map.update(&mut grid));
    }
    Ok(vec![
        ("problems".into(), ratios.len() as f64),
        ("mean_length".into(), ratios.iter().sum::<f64>() / ratios.len() as f64),
        ("worst_length".into(), ratios.iter().copied().fold(0.0, f64::max)),
        ("seconds".into(), ours),
        ("baseline_seconds".into(), plain),
        ("least_speedup".into(), least_speedup),
        ("update_ms".into(), 1000.0 * slowest_update),
    ])
}

fn timed<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let start = Instant::now();
    let result = work();
    (start.elapsed().as_secs_f64(), result)
}

impl Map {
    /// Reads a map, and the problems in the `.scen` file beside it that have both ends open.
    fn read(path: &Path) -> Result<Self> {
        let text = fs::read_to_string(path)?;
        let rows: Vec<&str> =
            text.lines().skip_while(|line| line.trim() != "map").skip(1).collect();
        let side = rows.iter().map(|row| row.len()).fold(rows.len(), usize::max);
        ensure!(!rows.is_empty() && side <= 4096, "it is no map of up to 4096 tiles a side");
        let terrain = |index: usize| rows.get(index / side)?.as_bytes().get(index % side);
        let open =
            (0..side * side).map(|index| terrain(index).is_some_and(|it| b".GS".contains(it)));
        let mut map = Self { side: side as i32, open: open.collect(), problems: Vec::new() };
        let scenario =
            fs::read_to_string(path.with_added_extension("scen")).context("its .scen file")?;
        for line in scenario.lines().skip(1).filter(|line| !line.trim().is_empty()) {
            let [.., x, y, to_x, to_y, optimum] = line.split_whitespace().collect::<Vec<_>>()[..]
            else {
                bail!("`{line}` is no problem");
            };
            let (from, to) = (
                Tile { x: x.parse()?, y: y.parse()? },
                Tile { x: to_x.parse()?, y: to_y.parse()? },
            );
            if map.is_open(from) && map.is_open(to) {
                map.problems.push(Problem { from, to, optimum: optimum.parse()? });
            }
        }
        ensure!(!map.problems.is_empty(), "it has no problems");
        Ok(map)
    }

    fn is_open(&self, tile: Tile) -> bool {
        tile.index(self.side).is_some_and(|index| self.open[index])
    }

    /// Each route's length, as a share of the optimum.
    fn solve(&self, grid: &mut Grid) -> Result<Vec<f64>> {
        let mut router = Router::default();
        let ratios = self.problems.iter().map(|Problem { from, to, optimum }| {
            let (goal, steps) = (Shape::point(to.middle()), &mut Steps(i64::MAX));
            let route = router.route(grid, from.middle(), RADIUS, goal, steps);
            let route = route.filter(|route| route.arrives);
            let route =
                route.with_context(|| format!("no route was found from {from:?} to {to:?}"))?;
            Ok(if *optimum > 0.0 { route.length.to_num::<f64>() / optimum } else { 1.0 })
        });
        ratios.collect()
    }

    /// A* in eight directions with the octile estimate, a binary heap and flat arrays.
    fn solve_plainly(&self) {
        let mut best = vec![(0, 0); self.open.len()];
        let index = |tile: Tile| (tile.y * self.side + tile.x) as usize;
        for (number, &Problem { from, to, .. }) in (1_u32..).zip(&self.problems) {
            let estimate = |tile: Tile| {
                let (x, y) = (tile.x.abs_diff(to.x), tile.y.abs_diff(to.y));
                100 * x.max(y) + 41 * x.min(y)
            };
            let mut frontier = BinaryHeap::from([Reverse((estimate(from), estimate(from), from))]);
            best[index(from)] = (number, 0);
            while let Some(Reverse((total, left, tile))) = frontier.pop().filter(|it| it.0.2 != to)
            {
                let cost = best[index(tile)].1;
                for next in tile.ring(1).filter(|_| total == cost + left) {
                    let sides = [Tile { x: next.x, ..tile }, Tile { y: next.y, ..tile }];
                    let cost = cost + if next.x == tile.x || next.y == tile.y { 100 } else { 141 };
                    let is_better = |&(seen, known): &(u32, u32)| seen != number || cost < known;
                    if self.is_open(next)
                        && sides.iter().all(|&it| self.is_open(it))
                        && is_better(&best[index(next)])
                    {
                        best[index(next)] = (number, cost);
                        frontier.push(Reverse((cost + estimate(next), estimate(next), next)));
                    }
                }
            }
            black_box(best[index(to)]);
        }
    }

    /// The mean time to place or remove a four-tile building and know again what is connected.
    fn update(&self, grid: &mut Grid) -> f64 {
        let (seconds, ()) = timed(|| {
            for (Problem { from, to, .. }, stands) in
                self.problems.iter().flat_map(|it| [(it, true), (it, false)])
            {
                let area = TileRect::around(from.middle(), 4, 4);
                grid.update(area, |tile| !stands && self.is_open(tile));
                black_box(grid.can_reach(to.middle(), Shape::point(from.middle())));
            }
        });
        seconds / (2 * self.problems.len()) as f64
    }
}
