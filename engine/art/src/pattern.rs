//! The detail of each material: a shade and a bump for every point of a surface.

use bartizan_rules::api::art::Pattern;
use glam::{Vec2, Vec3A};

use crate::noise::{self, mix, signed};
use crate::solid::{Form, Solid};

/// What a pattern does to one point.
pub(crate) struct Detail {
    /// Multiplies the material's colour.
    pub(crate) tint: Vec3A,
    /// Is added to the surface's normal.
    pub(crate) bump: Vec3A,
}

/// The detail at a point of the solid's own space, where it faces along `normal`.
pub(crate) fn detail(solid: &Solid<'_>, at: Vec3A, normal: Vec3A) -> Detail {
    let (seed, grain) = (solid.seed, solid.material.grain);
    let space = at * solid.size / grain;
    let flat = || unwrapped(solid, space, normal);
    let blotch = |size: f32| noise::smooth(seed, space / size);
    let (shade, warmth, bump) = match solid.material.pattern {
        Pattern::Smooth | Pattern::Polished | Pattern::Flaming | Pattern::Smoky => {
            (1.0, 0.0, Vec3A::ZERO)
        }
        Pattern::Mottled | Pattern::Trodden => {
            let (broad, fine) = (blotch(2.2), blotch(0.5));
            (1.0 + broad.x * 0.17 + fine.x * 0.12, broad.y * 0.4, broad * 0.3 + fine * 0.2)
        }
        Pattern::Leafy => {
            let leaf = noise::vector(mix(noise::cell(seed, solid.leaf_space(at)), 1));
            let clump = noise::vector(seed);
            (1.0 + leaf.x * 0.22 + clump.x * 0.16, leaf.y * 0.8 + clump.y * 1.3, leaf * 0.6)
        }
        Pattern::Thatched => {
            (straw(seed, flat()) + blotch(3.0).x * 0.16, blotch(4.0).y, Vec3A::ZERO)
        }
        Pattern::Planked => {
            let Vec2 { x, y } = flat();
            let board = noise::vector(mix(seed, whole(x)));
            let streak = noise::smooth(seed, Vec3A::new(x * 5.0, y * 0.5, 0.0)).x;
            let gap = if part(x) < 0.16 { 0.5 } else { 1.0 };
            ((1.0 + board.x * 0.18 + streak * 0.14) * gap, board.y * 0.5, Vec3A::ZERO)
        }
        Pattern::Coursed => {
            let (block, within) = bond(seed, flat(), 1.9);
            let edge =
                if within.x < 0.08 || within.y < 0.14 { 0.55 } else { 0.92 + within.y * 0.18 };
            let wear = blotch(0.4).x * 0.1 + blotch(5.0).x * 0.14;
            ((1.0 + block.x * 0.18 + wear) * edge, block.y * 0.6, block * 0.1)
        }
        Pattern::Shingled => {
            let (tile, within) = bond(seed, flat(), 0.9);
            let edge = if within.x < 0.13 { 0.68 } else { 1.15 - within.y * within.y * 0.62 };
            ((1.0 + tile.x * 0.2 + blotch(5.0).x * 0.2) * edge, tile.y * 0.7, tile * 0.08)
        }
    };
    Detail { tint: (1.0 + Vec3A::new(0.13, 0.03, -0.1) * warmth) * shade, bump }
}

fn whole(number: f32) -> u32 {
    (number.floor() as i32).cast_unsigned()
}

fn part(number: f32) -> f32 {
    number - number.floor()
}

/// A point as its distances along the surface: level, then uphill.
fn unwrapped(solid: &Solid<'_>, space: Vec3A, normal: Vec3A) -> Vec2 {
    let normal = (normal / solid.size).normalize_or(Vec3A::Z);
    let steepness = normal.truncate().length();
    let level = match solid.form {
        Form::Ball => space.y.atan2(space.x) * solid.size.x * 0.5 / solid.material.grain,
        _ if steepness < 0.05 => return space.truncate(),
        Form::Frustum { .. } => space.y.atan2(space.x) * solid.size.x * 0.4 / solid.material.grain,
        Form::Prism { .. } => normal.truncate().perp_dot(space.truncate()) / steepness,
    };
    let uphill = if matches!(solid.form, Form::Ball) { space.z } else { space.z / steepness };
    Vec2::new(level, uphill)
}

/// Staggered rows of blocks: three chances for the block at a point, and where in it that is.
fn bond(seed: u32, at: Vec2, length: f32) -> (Vec3A, Vec2) {
    let row = mix(seed, whole(at.y));
    let along = at.x / length + at.y.floor() * 0.5 + signed(row) * 0.15;
    (noise::vector(mix(row, whole(along))), Vec2::new(part(along), part(at.y)))
}

/// Each course hangs in stalks of uneven length, and shades the one below.
fn straw(seed: u32, at: Vec2) -> f32 {
    let stalk = mix(seed, whole(at.x * 6.0));
    let course = at.y / 2.0 + signed(stalk) * 0.13;
    1.14 - part(course).powi(3) * 0.42 + signed(mix(stalk, whole(course))) * 0.2
}
