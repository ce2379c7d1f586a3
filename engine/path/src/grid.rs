//! Where a body of one size can be, and which of those places are connected.

use crate::bits::Bits;
use crate::regions::Regions;
use crate::{Fixed, Region, Shape, Steps, Tile, TileRect, Vec2, fixed};

const HALF: Fixed = fixed!("0.5");
/// The least and the most that a body keeps clear of a closed cell. The most leaves a way through
/// a gap of one cell.
const MARGINS: [Fixed; 2] = [fixed!("0.05"), fixed!("0.45")];

/// A square map as one kind of traveller finds it.
///
/// It is made of cells. For a body one tile wide they are the tiles. For a wider one, a cell is
/// open if the whole square of tiles that begins there is, and lies in that square's middle.
/// Cells that touch only at a corner are not connected.
#[derive(Clone, Debug)]
pub struct Grid {
    pub(crate) open: Bits,
    regions: Regions,
    width: i32,
    /// How far the cells lie from the tiles.
    pub(crate) inset: Vec2,
}

impl Grid {
    /// The width of the narrowest gap, in tiles, that a body of `radius` passes.
    pub fn width_for(radius: Fixed) -> i32 {
        (radius * 2).ceil().to_num::<i32>().max(1)
    }

    /// A grid of `side` by `side` tiles, for bodies that need gaps of `width`.
    pub fn new(side: i32, width: i32, is_open: impl Fn(Tile) -> bool) -> Self {
        let inset = HALF * i64::from(width - 1);
        let mut grid = Self {
            open: Bits::new(side),
            regions: Regions::new(side),
            width,
            inset: Vec2::new(inset, inset),
        };
        let whole =
            TileRect { first: Tile { x: 0, y: 0 }, last: Tile { x: side - 1, y: side - 1 } };
        grid.update(whole, is_open);
        grid.regions.refresh(&grid.open);
        grid
    }

    /// Takes in a change to the tiles of `area`. What is connected is worked out when it is next
    /// asked.
    pub fn update(&mut self, area: TileRect, is_open: impl Fn(Tile) -> bool) {
        let (side, reach) = (self.open.side(), self.width - 1);
        let cells = TileRect { first: area.first.offset(-reach, -reach), ..area };
        for cell in cells.within(side).tiles() {
            let square = TileRect { first: cell, last: cell.offset(reach, reach) };
            let open = match reach {
                0 => is_open(cell),
                _ => square.last.index(side).is_some() && square.tiles().all(&is_open),
            };
            if open != self.open.get(cell) {
                self.open.set(cell, open);
                self.regions.touch(cell);
            }
        }
    }

    #[inline]
    pub(crate) fn cell(&self, at: Vec2) -> Tile {
        (at - self.inset).tile()
    }

    #[inline]
    pub(crate) fn middle(&self, cell: Tile) -> Vec2 {
        cell.middle() + self.inset
    }

    /// Whether a body's middle may be at `at`.
    #[inline]
    pub fn admits(&self, at: Vec2) -> bool {
        self.open.get(self.cell(at))
    }

    /// What `at` shares with every point that can be walked to from it.
    pub fn region(&mut self, at: Vec2) -> Option<Region> {
        self.regions.refresh(&self.open);
        self.regions.of(self.cell(at))
    }

    /// Whether some route leads from `from` into `goal`. It takes no search.
    pub fn can_reach(&mut self, from: Vec2, goal: Shape) -> bool {
        self.region(from).is_some_and(|region| self.entries(region, goal).next().is_some())
    }

    /// The cells of `region` that `goal` reaches into.
    pub(crate) fn entries(&self, region: Region, goal: Shape) -> impl Iterator<Item = Tile> {
        let cells = goal.moved(-self.inset).tiles().within(self.open.side()).tiles();
        cells.filter(move |&cell| {
            self.regions.of(cell) == Some(region)
                && self.cell(goal.entry_from(self.middle(cell))) == cell
        })
    }

    /// The point nearest to `goal` where a body of `radius` that is at `from` can go and stand.
    pub fn nearest_reachable(&mut self, from: Vec2, radius: Fixed, goal: Shape) -> Option<Vec2> {
        self.nearest_counted(from, radius, goal, &mut Steps(0))
    }

    pub(crate) fn nearest_counted(
        &mut self,
        from: Vec2,
        radius: Fixed,
        goal: Shape,
        steps: &mut Steps,
    ) -> Option<Vec2> {
        let region = self.region(from)?;
        let cell =
            self.regions.nearest(region, goal.moved(-self.inset), from - self.inset, steps)?;
        let (middle, half) = (self.middle(cell), HALF - fixed!("0.001"));
        let half = Vec2::new(half, half);
        let inside = Shape { min: middle - half, max: middle + half, radius: Fixed::ZERO };
        Some(self.keep_off(inside.nearest(goal.nearest(middle)), radius))
    }

    /// How far the middle of a body of `radius` stays from a closed cell.
    fn margin(&self, radius: Fixed) -> Fixed {
        (radius - self.inset.x).clamp(MARGINS[0], MARGINS[1])
    }

    /// The nearest point of the same cell at which a body of `radius` is clear of closed ground.
    pub fn keep_off(&self, at: Vec2, radius: Fixed) -> Vec2 {
        let (cell, margin) = (self.cell(at), self.margin(radius));
        let middle = self.middle(cell);
        let (mut offset, limit) = (at - middle, HALF - margin);
        let [x, y] = [offset.x, offset.y].map(|along| if along < 0 { -1 } else { 1 });
        let (near_x, near_y) = (offset.x.abs() > limit, offset.y.abs() > limit);
        let closed = |x, y| !self.open.get(cell.offset(x, y));
        let (wall_x, wall_y) = (near_x && closed(x, 0), near_y && closed(0, y));
        if wall_x {
            offset.x = limit * i64::from(x);
        }
        if wall_y {
            offset.y = limit * i64::from(y);
        }
        if near_x && near_y && !wall_x && !wall_y && closed(x, y) {
            let corner = Vec2::new(HALF * i64::from(x), HALF * i64::from(y));
            if (offset - corner).length_squared() < margin * margin {
                let outward = (offset - corner).unit().or((-corner).unit()).unwrap_or_default();
                offset = corner + outward * margin;
            }
        }
        middle + offset
    }

    /// Where a body of `radius` ends up if it tries to go straight from `from` to `to`, and slides
    /// along whatever is in the way.
    pub fn slide(&self, from: Vec2, to: Vec2, radius: Fixed) -> Vec2 {
        let tries = [to, Vec2::new(to.x, from.y), Vec2::new(from.x, to.y)];
        let Some(to) = tries.into_iter().find(|&to| self.is_clear(from, to)) else { return from };
        let eased = self.keep_off(to, radius);
        if eased == to {
            return to;
        }
        let eased = from + (eased - from).at_most((to - from).length());
        if self.is_clear(from, eased) { eased } else { from }
    }

    /// The heading that takes a body of `radius` round the first corner that it would catch on
    /// within `distance` along `heading`, if there is one. Its middle must have a clear line.
    pub fn skirt(&self, from: Vec2, heading: Vec2, distance: Fixed, radius: Fixed) -> Option<Vec2> {
        let (cell, margin, right) = (self.cell(from), self.margin(radius), heading.turned());
        let corners = TileRect { first: cell.offset(-1, -1), last: cell.offset(2, 2) }.tiles();
        let caught = corners.filter_map(|corner| {
            let offset = corner.corner() + self.inset - from;
            let (ahead, aside) = (offset.dot(heading), offset.dot(right));
            let mut round = TileRect { first: corner.offset(-1, -1), last: corner }.tiles();
            let in_the_way =
                ahead > 0 && ahead < distance.min(margin + HALF) && aside.abs() < margin;
            (in_the_way && round.any(|cell| !self.open.get(cell))).then_some((ahead, aside, offset))
        });
        let (_, aside, offset) = caught.min()?;
        let berth = margin + fixed!("0.02");
        (offset + right * if aside < 0 { berth } else { -berth }).unit()
    }

    /// Whether the straight line between two points crosses only open cells, and cuts no corner.
    #[inline]
    pub fn is_clear(&self, from: Vec2, to: Vec2) -> bool {
        self.is_clear_counted(from, to, &mut Steps(0))
    }

    fn is_clear_counted(&self, from: Vec2, to: Vec2, steps: &mut Steps) -> bool {
        let (mut cell, last, line) = (self.cell(from), self.cell(to), to - from);
        if cell == last {
            return true;
        }
        let (step_x, step_y) = ((last.x - cell.x).signum(), (last.y - cell.y).signum());
        // Which side of the line the cell's far corner is on says which edge it leaves by.
        let corner = cell.offset(step_x.max(0), step_y.max(0)).corner() + self.inset - from;
        let mut side = (corner.x * line.y).abs() - (corner.y * line.x).abs();
        while cell != last {
            steps.0 -= 1;
            let along_x = cell.x != last.x && (cell.y == last.y || side <= Fixed::ZERO);
            let along_y = cell.y != last.y && (cell.x == last.x || side >= Fixed::ZERO);
            if along_x && along_y && !self.open.get(cell.offset(0, step_y)) {
                return false;
            }
            (cell, side) = match along_x {
                true => (cell.offset(step_x, 0), side + line.y.abs()),
                false => (cell.offset(0, step_y), side - line.x.abs()),
            };
            if !self.open.get(cell) {
                return false;
            }
        }
        true
    }

    /// Whether a body of `radius` fits along a line. Near its ends, where a walker may have to
    /// stand against a wall, only the middle of the body must.
    pub fn fits(&self, from: Vec2, to: Vec2, radius: Fixed) -> bool {
        self.fits_counted(from, to, radius, &mut Steps(0))
    }

    pub(crate) fn fits_counted(
        &self,
        from: Vec2,
        to: Vec2,
        radius: Fixed,
        steps: &mut Steps,
    ) -> bool {
        steps.0 -= 10;
        if !self.is_clear_counted(from, to, steps) {
            return false;
        }
        let Some(along) =
            Some(to - from).filter(|line| line.length_squared() > 1).and_then(Vec2::unit)
        else {
            return true;
        };
        // A little short of the margin, so that a body can go along a wall that it stands against.
        let aside = along.turned() * (self.margin(radius) - fixed!("0.03"));
        let (from, to) = (from + along * HALF, to - along * HALF);
        [aside, -aside].into_iter().all(|aside| {
            self.admits(from + aside) && self.is_clear_counted(from + aside, to + aside, steps)
        })
    }

    /// Runs `work` with the cells at `points` closed. Regions take no notice, so a search may fail
    /// where they promise a way.
    pub fn without<T>(&mut self, points: &[Vec2], work: impl FnOnce(&mut Self) -> T) -> T {
        self.regions.refresh(&self.open);
        let cells = points.iter().map(|&point| self.cell(point));
        let cells: Vec<Tile> = cells.filter(|&cell| self.open.get(cell)).collect();
        cells.iter().for_each(|&cell| self.open.set(cell, false));
        let result = work(self);
        cells.iter().for_each(|&cell| self.open.set(cell, true));
        result
    }
}
