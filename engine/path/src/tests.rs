use std::collections::BTreeSet;

use fastrand::Rng;

use crate::{
    Fixed, Grid, Plan, Route, Router, Shape, Start, Steps, Tile, TileRect, Traveller, Vec2, fixed,
};

/// Wider than a word of flags and than two blocks of regions, and a multiple of neither.
const SIDE: i32 = 70;
const RADIUS: Fixed = fixed!("0.2");

fn any_tile(random: &mut Rng) -> Tile {
    Tile { x: random.i32(0..SIDE), y: random.i32(0..SIDE) }
}

fn any_point_in(tile: Tile, random: &mut Rng) -> Vec2 {
    let mut fraction = || Fixed::from_bits(i64::from(random.u32(..)));
    tile.corner() + Vec2::new(fraction(), fraction())
}

fn route(grid: &mut Grid, from: Vec2, radius: Fixed, goal: Shape) -> Route {
    Router::default().route(grid, from, radius, goal, &mut Steps(i64::MAX)).unwrap()
}

/// A plain flood fill, to hold the grid's own bookkeeping against.
fn flood(grid: &Grid, from: Tile) -> BTreeSet<Tile> {
    let (mut reached, mut pending) = (BTreeSet::new(), vec![from]);
    while let Some(tile) = pending.pop() {
        if grid.admits(tile.middle()) && reached.insert(tile) {
            pending.extend(tile.sides());
        }
    }
    reached
}

/// Where the legs end, having crossed nothing but `reached`.
fn walk(from: Vec2, corners: impl IntoIterator<Item = Vec2>, reached: &BTreeSet<Tile>) -> Vec2 {
    corners.into_iter().fold(from, |at, corner| {
        for step in 0..=200 {
            let on_leg = at + (corner - at) * (Fixed::from_num(step) / 200);
            assert!(reached.contains(&on_leg.tile()), "{at:?} to {corner:?} leaves open ground");
        }
        corner
    })
}

#[test]
fn on_changing_ground_every_reachable_goal_is_reached_over_open_tiles() {
    let mut random = Rng::with_seed(7);
    let (mut grid, mut router) = (Grid::new(SIDE, 1, |_| true), Router::default());
    let mut outcomes = [0, 0];
    for _ in 0..1200 {
        for _ in 0..12 {
            let open = random.u32(..100) < 62;
            grid.update(TileRect::of(any_tile(&mut random)), |_| open);
        }
        let (start, end) = (any_tile(&mut random), any_tile(&mut random));
        if !grid.admits(start.middle()) {
            continue;
        }
        let (from, to) = (any_point_in(start, &mut random), any_point_in(end, &mut random));
        let steps = &mut Steps(i64::MAX);
        let route = router.route(&mut grid, from, RADIUS, Shape::point(to), steps).unwrap();
        let reached = flood(&grid, start);
        assert_eq!(route.arrives, reached.contains(&end), "{from:?} to {to:?}");
        outcomes[usize::from(route.arrives)] += 1;
        let at = walk(from, route.corners, &reached);
        let distance = |tile: &Tile| (tile.middle() - to).length_squared();
        assert_eq!(Some(distance(&at.tile())), reached.iter().map(distance).min());
    }
    assert!(outcomes.iter().all(|&count| count > 100), "{outcomes:?}");
}

#[test]
fn one_plan_serves_a_crowd_in_small_shares_of_work_with_others_in_between() {
    for seed in 0..40 {
        let mut random = Rng::with_seed(seed);
        let closed: BTreeSet<_> = (0..seed * 45).map(|_| any_tile(&mut random)).collect();
        let mut grid = Grid::new(SIDE, 1, |tile| !closed.contains(&tile));
        let to = any_tile(&mut random).middle();
        let reached = flood(&grid, to.tile());
        let tiles: Vec<_> = (0..200).filter_map(|_| random.choice(&reached).copied()).collect();
        let travellers: Vec<_> = tiles
            .iter()
            .map(|&tile| Traveller { from: any_point_in(tile, &mut random), to })
            .collect();
        let mut whole = Plan::new(Shape::point(to), RADIUS, travellers.clone());
        let (mut piecemeal, mut router) = (whole.clone(), Router::default());
        assert!(router.advance(&mut whole, &mut grid, &mut Steps(i64::MAX)));
        loop {
            let steps = &mut Steps(3000);
            if router.advance(&mut piecemeal, &mut grid, steps) {
                break;
            }
            assert!(steps.0 > -10_000, "{steps:?}");
            let [from, to] = [(); 2].map(|()| any_tile(&mut random).middle());
            router.route(&mut grid, from, RADIUS, Shape::point(to), &mut Steps(5000));
        }
        let (routes, starts) = piecemeal.finish();
        assert_eq!(starts, whole.finish().1);
        for (Traveller { from, to }, start) in travellers.into_iter().zip(starts) {
            let corners = match start {
                Start::For(first) => routes.from(first).map(|corner| corner.at).collect(),
                Start::Straight => vec![to],
                Start::Lost => panic!("seed {seed}: no way from {from:?}"),
            };
            assert_eq!(walk(from, corners, &reached), to);
        }
    }
}

#[test]
fn tiles_that_touch_at_a_corner_leave_no_way_between() {
    let mut grid = Grid::new(SIDE, 1, |tile| tile.x + tile.y != SIDE - 1);
    let (from, to) = (Tile { x: 2, y: 2 }.middle(), Tile { x: 60, y: 60 }.middle());
    assert!(!grid.is_clear(from, to));
    assert!(!route(&mut grid, from, Fixed::ZERO, Shape::point(to)).arrives);
}

#[test]
fn open_ground_is_crossed_in_one_leg_that_stops_at_the_goals_edge() {
    let (from, to) = (Tile { x: 2, y: 5 }.middle(), Tile { x: 12, y: 5 }.middle());
    let goal = Shape::disc(to, Fixed::from_num(4));
    let route = route(&mut Grid::new(SIDE, 1, |_| true), from, Fixed::ZERO, goal);
    assert_eq!(route.corners, [Tile { x: 8, y: 5 }.middle()]);
}

#[test]
fn a_body_passes_only_gaps_as_wide_as_itself() {
    let (from, to) = (Tile { x: 10, y: 30 }.middle(), Tile { x: 50, y: 30 }.middle());
    for gap in 1..=4 {
        for radius in ["0.2", "0.5", "0.6", "1", "1.4", "2", "2.1"].map(Fixed::lit) {
            let is_open = |tile: Tile| tile.x != 30 || (10..10 + gap).contains(&tile.y);
            let mut grid = Grid::new(SIDE, Grid::width_for(radius), is_open);
            let route = route(&mut grid, from, radius, Shape::point(to));
            assert_eq!(route.arrives, radius * 2 <= gap, "{radius} in {gap}");
        }
    }
}
