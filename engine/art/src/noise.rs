//! Repeatable randomness.

use glam::{IVec3, Vec3A};

/// Scrambles two numbers into one.
pub(crate) fn mix(seed: u32, value: u32) -> u32 {
    let mut hash = (seed ^ value.wrapping_mul(0x9E37_79B1)).wrapping_add(0x7F4A_7C15);
    hash = (hash ^ (hash >> 16)).wrapping_mul(0x85EB_CA6B);
    hash = (hash ^ (hash >> 13)).wrapping_mul(0xC2B2_AE35);
    hash ^ (hash >> 16)
}

/// A number from -1 to 1.
pub(crate) fn signed(hash: u32) -> f32 {
    (hash >> 8) as f32 / (1 << 23) as f32 - 1.0
}

/// Three numbers from -1 to 1.
pub(crate) fn vector(hash: u32) -> Vec3A {
    let part = |shift: u32| ((hash >> shift) & 1023) as f32;
    Vec3A::new(part(0), part(10), part(20)) / 511.5 - 1.0
}

/// The hash of the unit cube that `at` is in.
pub(crate) fn cell(seed: u32, at: Vec3A) -> u32 {
    corner(seed, at.floor().as_ivec3())
}

fn corner(seed: u32, at: IVec3) -> u32 {
    let [x, y, z] = at.to_array().map(i32::cast_unsigned);
    mix(seed, x ^ y.wrapping_mul(0x0001_3C6F) ^ z.wrapping_mul(0x02E9_0EDD))
}

/// Three channels that wander between -1 and 1 over about one unit.
pub(crate) fn smooth(seed: u32, at: Vec3A) -> Vec3A {
    let floor = at.floor();
    let (base, t) = (floor.as_ivec3(), at - floor);
    let t = t * t * (3.0 - 2.0 * t);
    let value = |x, y, z| vector(corner(seed, base.wrapping_add(IVec3::new(x, y, z))));
    let line = |y, z| value(0, y, z).lerp(value(1, y, z), t.x);
    let face = |z| line(0, z).lerp(line(1, z), t.y);
    face(0).lerp(face(1), t.z)
}
