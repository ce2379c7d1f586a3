use std::collections::BTreeSet;

use crate::{Fixed, Grid, Router, Shape, Tile, Vec2};

/// Wider than a word of flags and than two blocks of regions, and a multiple of neither.
const SIDE: i32 = 70;

fn any_tile(random: &mut fastrand::Rng) -> Tile {
    Tile { x: random.i32(0..SIDE), y: random.i32(0..SIDE) }
}

fn any_point_in(tile: Tile, random: &mut fastrand::Rng) -> Vec2 {
    let mut fraction = || Fixed::from_bits(i64::from(random.u32(..)));
    tile.corner() + Vec2::new(fraction(), fraction())
}

/// A plain flood fill, to hold the grid's own bookkeeping against.
fn flood(grid: &Grid, from: Tile) -> BTreeSet<Tile> {
    let (mut reached, mut pending) = (BTreeSet::new(), vec![from]);
    while let Some(tile) = pending.pop() {
        if grid.is_open(tile) && reached.insert(tile) {
            pending.extend([(1, 0), (0, 1), (-1, 0), (0, -1)].map(|(x, y)| tile.offset(x, y)));
        }
    }
    reached
}

#[test]
fn on_changing_ground_every_reachable_goal_is_reached_over_open_tiles() {
    let mut random = fastrand::Rng::with_seed(7);
    let (mut grid, mut router) = (Grid::new(SIDE, |_| true), Router::default());
    let mut outcomes = [0, 0];
    for _ in 0..1200 {
        for _ in 0..12 {
            grid.set(any_tile(&mut random), random.u32(..100) < 62);
        }
        let (start, end) = (any_tile(&mut random), any_tile(&mut random));
        if !grid.is_open(start) {
            continue;
        }
        let (from, to) = (any_point_in(start, &mut random), any_point_in(end, &mut random));
        let route = router.route(&mut grid, from, Fixed::lit("0.2"), Shape::point(to));
        let reached = flood(&grid, start);
        assert_eq!(route.arrives, reached.contains(&end), "{from:?} to {to:?}");
        outcomes[usize::from(route.arrives)] += 1;

        let mut at = from;
        for &corner in route.corners.iter().rev() {
            for step in 0..=200 {
                let on_leg = at + (corner - at) * (Fixed::from_num(step) / 200);
                assert!(
                    reached.contains(&on_leg.tile()),
                    "{at:?} to {corner:?} leaves open ground"
                );
            }
            at = corner;
        }
        let distance = |tile: &Tile| (tile.middle() - to).length();
        assert_eq!(Some(distance(&at.tile())), reached.iter().map(distance).min());
    }
    assert!(outcomes.iter().all(|&count| count > 100), "{outcomes:?}");
}

#[test]
fn tiles_that_touch_at_a_corner_leave_no_way_between() {
    let mut grid = Grid::new(SIDE, |tile| tile.x + tile.y != SIDE - 1);
    let (from, to) = (Tile { x: 2, y: 2 }.middle(), Tile { x: 60, y: 60 }.middle());
    assert!(!grid.is_clear(from, to));
    assert!(!Router::default().route(&mut grid, from, Fixed::ZERO, Shape::point(to)).arrives);
}

#[test]
fn open_ground_is_crossed_in_one_leg_that_stops_at_the_goals_edge() {
    let (from, to) = (Tile { x: 2, y: 5 }.middle(), Tile { x: 12, y: 5 }.middle());
    let goal = Shape::disc(to, Fixed::from_num(4));
    let route = Router::default().route(&mut Grid::new(SIDE, |_| true), from, Fixed::ZERO, goal);
    assert_eq!(route.corners, [Tile { x: 8, y: 5 }.middle()]);
}
