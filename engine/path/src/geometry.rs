//! Points, tiles and shapes. Tile `t` covers `t` up to `t + 1` on each axis.

use std::ops::{Add, Mul, Neg, Sub};

use crate::root::square_root;
use serde::{Deserialize, Serialize};

/// 32 whole bits and 32 fractional ones.
pub type Fixed = ::fixed::types::I32F32;

/// A [`Fixed`] literal. `Fixed::lit` alone would parse its text each time that it is reached.
#[macro_export]
macro_rules! fixed {
    ($number:literal) => {
        const { $crate::Fixed::lit($number) }
    };
}

const HALF: Fixed = fixed!("0.5");

/// A position or a direction, in tiles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Vec2 {
    /// Towards the top corner of the map's diamond.
    pub x: Fixed,
    /// Towards its bottom corner.
    pub y: Fixed,
}

impl Vec2 {
    /// The point `(x, y)`.
    #[inline]
    pub const fn new(x: Fixed, y: Fixed) -> Self {
        Self { x, y }
    }

    /// The dot product.
    #[inline]
    pub fn dot(self, other: Self) -> Fixed {
        self.x * other.x + self.y * other.y
    }

    /// The square of its length, which is cheaper than the length.
    #[inline]
    pub fn length_squared(self) -> Fixed {
        self.dot(self)
    }

    /// Its length.
    #[inline]
    pub fn length(self) -> Fixed {
        // Half the fraction is dropped, so that the square fits 64 bits.
        let (x, y) = (self.x.to_bits() >> 16, self.y.to_bits() >> 16);
        Fixed::from_bits((square_root((x * x + y * y) as u64) as i64) << 16)
    }

    /// The same direction with length one; `None` if it is too short to have a direction.
    #[inline]
    pub fn unit(self) -> Option<Self> {
        self.split().map(|(direction, _)| direction)
    }

    /// Its direction, as [`Vec2::unit`] gives it, and its length.
    #[inline]
    pub fn split(self) -> Option<(Self, Fixed)> {
        let length = self.length();
        // The length has only half a fraction, so this need not divide 128 bits, which is slow.
        let share =
            |part: Fixed| Fixed::from_bits((part.to_bits() << 16) / (length.to_bits() >> 16));
        (length > fixed!("0.001")).then(|| (Self::new(share(self.x), share(self.y)), length))
    }

    /// The same, shortened to `length` if it is longer.
    #[inline]
    pub fn at_most(self, length: Fixed) -> Self {
        let long = Some(self).filter(|it| it.length_squared() > length * length);
        long.map_or(self, |long| long.unit().unwrap_or_default() * length)
    }

    /// Turned a quarter turn, from x towards y.
    #[inline]
    pub fn turned(self) -> Self {
        Self::new(-self.y, self.x)
    }

    /// The tile that it lies in.
    #[inline]
    pub fn tile(self) -> Tile {
        Tile { x: self.x.to_num(), y: self.y.to_num() }
    }
}

impl Add for Vec2 {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Vec2 {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Neg for Vec2 {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y)
    }
}

impl Mul<Fixed> for Vec2 {
    type Output = Self;

    #[inline]
    fn mul(self, factor: Fixed) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

/// One square of the map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Tile {
    /// Its column.
    pub x: i32,
    /// Its row.
    pub y: i32,
}

impl Tile {
    /// Its corner nearest the origin.
    #[inline]
    pub fn corner(self) -> Vec2 {
        Vec2::new(Fixed::from_num(self.x), Fixed::from_num(self.y))
    }

    /// Its middle.
    #[inline]
    pub fn middle(self) -> Vec2 {
        self.corner() + Vec2::new(HALF, HALF)
    }

    /// The tile `x` and `y` further on.
    #[inline]
    pub fn offset(self, x: i32, y: i32) -> Self {
        Self { x: self.x + x, y: self.y + y }
    }

    /// The four tiles that share a side with it.
    #[inline]
    pub fn sides(self) -> [Self; 4] {
        [(1, 0), (0, 1), (-1, 0), (0, -1)].map(|(x, y)| self.offset(x, y))
    }

    /// Its place in a row-by-row array of a square map, if it is on the map.
    #[inline]
    pub fn index(self, side: i32) -> Option<usize> {
        ((0..side).contains(&self.x) && (0..side).contains(&self.y))
            .then(|| (self.y * side + self.x) as usize)
    }

    /// The tiles on the edge of the square that reaches `radius` out from it.
    pub fn ring(self, radius: i32) -> impl Iterator<Item = Self> {
        (-radius..=radius).flat_map(move |y| {
            let stride = if y.abs() == radius { 1 } else { 2 * radius as usize };
            (-radius..=radius).step_by(stride).map(move |x| self.offset(x, y))
        })
    }
}

/// A rectangle of tiles, both corner tiles included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TileRect {
    /// The tile with the least x and y.
    pub first: Tile,
    /// The tile with the greatest.
    pub last: Tile,
}

impl TileRect {
    /// A single tile.
    #[inline]
    pub fn of(tile: Tile) -> Self {
        Self { first: tile, last: tile }
    }

    /// The `width` by `depth` tiles whose middle is nearest to `at`.
    #[inline]
    pub fn around(at: Vec2, width: i32, depth: i32) -> Self {
        let half = Vec2::new(HALF * i64::from(width - 1), HALF * i64::from(depth - 1));
        let first = (at - half).tile();
        Self { first, last: first.offset(width - 1, depth - 1) }
    }

    /// Its tiles, row by row.
    #[inline]
    pub fn tiles(self) -> impl Iterator<Item = Tile> + Clone {
        (self.first.y..=self.last.y)
            .flat_map(move |y| (self.first.x..=self.last.x).map(move |x| Tile { x, y }))
    }

    /// How many tiles it has.
    pub fn count(self) -> usize {
        let side = |first: i32, last: i32| (last - first + 1).max(0) as usize;
        side(self.first.x, self.last.x) * side(self.first.y, self.last.y)
    }

    /// The least rectangle that holds both.
    #[inline]
    pub fn joined(self, other: Self) -> Self {
        Self {
            first: Tile { x: self.first.x.min(other.first.x), y: self.first.y.min(other.first.y) },
            last: Tile { x: self.last.x.max(other.last.x), y: self.last.y.max(other.last.y) },
        }
    }

    /// The part that the two have in common, which may have no tiles.
    #[inline]
    pub fn shared(self, other: Self) -> Self {
        Self {
            first: Tile { x: self.first.x.max(other.first.x), y: self.first.y.max(other.first.y) },
            last: Tile { x: self.last.x.min(other.last.x), y: self.last.y.min(other.last.y) },
        }
    }

    /// The part that is on a square map, which may have no tiles.
    #[inline]
    pub fn within(self, side: i32) -> Self {
        self.shared(Self { first: Tile { x: 0, y: 0 }, last: Tile { x: side - 1, y: side - 1 } })
    }

    /// The same with `margin` more tiles on every side.
    #[inline]
    pub fn grown(self, margin: i32) -> Self {
        Self { first: self.first.offset(-margin, -margin), last: self.last.offset(margin, margin) }
    }

    /// Whether `tile` is one of its own.
    #[inline]
    pub fn contains(self, tile: Tile) -> bool {
        self.overlaps(Self::of(tile))
    }

    /// Whether the two have a tile in common.
    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        self.first.x <= other.last.x
            && other.first.x <= self.last.x
            && self.first.y <= other.last.y
            && other.first.y <= self.last.y
    }

    /// The ground that it covers.
    #[inline]
    pub fn shape(self) -> Shape {
        Shape {
            min: self.first.corner(),
            max: self.last.offset(1, 1).corner(),
            radius: Fixed::ZERO,
        }
    }
}

/// A rectangle grown by a radius, which covers points, round bodies and footprints alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Shape {
    /// The rectangle's least corner.
    pub min: Vec2,
    /// Its greatest corner.
    pub max: Vec2,
    /// How far the shape reaches beyond the rectangle.
    pub radius: Fixed,
}

impl Shape {
    /// A round body.
    #[inline]
    pub fn disc(at: Vec2, radius: Fixed) -> Self {
        Self { min: at, max: at, radius }
    }

    /// A single point.
    #[inline]
    pub fn point(at: Vec2) -> Self {
        Self::disc(at, Fixed::ZERO)
    }

    /// The same, reaching `margin` further.
    #[inline]
    pub fn grown(self, margin: Fixed) -> Self {
        Self { radius: self.radius + margin, ..self }
    }

    /// The same, `offset` further on.
    pub(crate) fn moved(self, offset: Vec2) -> Self {
        Self { min: self.min + offset, max: self.max + offset, ..self }
    }

    /// Its middle.
    #[inline]
    pub fn middle(self) -> Vec2 {
        (self.min + self.max) * HALF
    }

    /// The point of its rectangle that is nearest to `to`.
    #[inline]
    pub fn nearest(self, to: Vec2) -> Vec2 {
        Vec2::new(to.x.max(self.min.x).min(self.max.x), to.y.max(self.min.y).min(self.max.y))
    }

    /// The point of the whole shape that is nearest to `from`, which is `from` if that is inside.
    #[inline]
    pub fn entry_from(self, from: Vec2) -> Vec2 {
        let nearest = self.nearest(from);
        if self.radius == 0 {
            return nearest;
        }
        match (from - nearest).split() {
            Some((outward, distance)) if distance > self.radius => nearest + outward * self.radius,
            Some(_) => from,
            None => nearest,
        }
    }

    /// The distance from its edge to the other's; negative where their radii overlap.
    #[inline]
    pub fn gap(self, other: Self) -> Fixed {
        let x = (self.min.x - other.max.x).max(other.min.x - self.max.x).max(Fixed::ZERO);
        let y = (self.min.y - other.max.y).max(other.min.y - self.max.y).max(Fixed::ZERO);
        Vec2::new(x, y).length() - self.radius - other.radius
    }

    /// Whether [`Shape::gap`] is no more than `range`, which takes no square root to tell.
    #[inline]
    pub fn is_within(self, other: Self, range: Fixed) -> bool {
        let x = (self.min.x - other.max.x).max(other.min.x - self.max.x).to_bits().max(0) >> 16;
        let y = (self.min.y - other.max.y).max(other.min.y - self.max.y).to_bits().max(0) >> 16;
        let reach = range.saturating_add(self.radius + other.radius).to_bits() >> 16;
        reach >= 0 && x * x + y * y < (reach + 1).saturating_mul(reach + 1)
    }

    /// The tiles that it may touch.
    #[inline]
    pub fn tiles(self) -> TileRect {
        let reach = Vec2::new(self.radius, self.radius);
        TileRect { first: (self.min - reach).tile(), last: (self.max + reach).tile() }
    }
}
