//! Lights solids and paints them into a frame.

use bartizan_rules::api::art::Pattern;
use glam::{Affine3A, Vec2, Vec3A, Vec4};

use crate::raster::{Eye, Raster};
use crate::solid::Solid;
use crate::{Frame, noise, pattern};

/// Screen pixels across one tile's length: a diamond 96 wide is that square's diagonal.
const TILE_PIXELS: f32 = 67.882;
/// Frames have this many pixels to a screen pixel, so that they stay sharp when zoomed.
const DENSITY: f32 = 2.0;
/// Rays along each side of a pixel.
const RAYS: usize = 2;
/// A larger model is baked at a lower density instead, so that any frame fits a texture page.
const LONGEST_SIDE: f32 = 1500.0;
/// Likewise, the most pixels that the outlines of all solids may add up to in one strip of frames.
const MOST_WORK: f32 = 16e6;
/// Likewise, the most pixels in one strip of frames.
const MOST_PIXELS: f32 = 2.5e6;

/// 30 degrees above the map's bottom corner.
const CAMERA: Vec3A = Vec3A::new(-0.612_372, 0.612_372, 0.5);
const SUN: Vec3A = Vec3A::new(-0.6, -0.1, 0.79);
const SUNLIGHT: Vec3A = Vec3A::new(1.02, 0.88, 0.66);
const SKYLIGHT: Vec3A = Vec3A::new(0.36, 0.41, 0.52);
const GROUNDLIGHT: Vec3A = Vec3A::new(0.24, 0.21, 0.15);
const WHITE_HOT: Vec3A = Vec3A::new(1.0, 0.93, 0.5);
/// Comes from the camera, so that no face it sees is lost in shade.
const FILL_LIGHT: f32 = 0.2;

/// Points spread evenly over the unit disc.
const TAPS: [[f32; 2]; 8] = [
    [0.25, 0.0],
    [-0.32, 0.29],
    [0.05, -0.56],
    [0.4, 0.53],
    [-0.74, -0.13],
    [0.7, -0.45],
    [-0.23, 0.87],
    [-0.45, -0.86],
];

/// Paints one of a strip of `frames` frames.
pub(crate) fn bake(solids: &[Solid<'_>], frames: u32) -> Frame {
    let (camera, sun) = (Eye::new(CAMERA), Eye::new(SUN));
    let corners = || solids.iter().flat_map(Solid::corners);
    let tallest = corners().fold(0.0, |tallest, corner| corner.z.max(tallest));
    let reach = (tallest * 0.1).clamp(0.06, 0.2);
    let (low, high) = camera.bounds(corners().flat_map(|corner| {
        let above = corner.with_z(corner.z.max(0.0));
        [above, sun.grounded(above), corner.with_z(0.0)]
    }));
    let (low, high) = (low - reach, high + reach);
    let extent = high - low;
    // There may be no solids, or some too far out to place.
    if !(extent.min_element() > 0.0 && low.abs().max(high.abs()).max_element() < 1e4) {
        return Frame::blank(1, 1, Vec2::ZERO, 1.0);
    }
    let outline = |solid: &Solid<'_>| {
        let (low, high) = camera.bounds(solid.corners());
        (high - low).length_squared() / 2.0
    };
    let work: f32 = solids.iter().map(outline).sum();
    let scale = (TILE_PIXELS * DENSITY)
        .min(LONGEST_SIDE / extent.max_element())
        .min((MOST_PIXELS / frames as f32 / extent.element_product()).sqrt())
        .min((MOST_WORK / frames as f32 / work).sqrt());

    // An even corner puts the anchor on a whole screen pixel.
    let corner = (low * scale / 2.0).floor() * 2.0;
    let size = (high * scale).ceil() - corner;
    let rays = RAYS as f32;
    let shading: Vec<_> = solids.iter().filter(|solid| !solid.is_airy()).cloned().collect();
    let painter = Painter {
        solids,
        inverses: solids.iter().map(|solid| solid.place.inverse()).collect(),
        seen: Raster::cast(solids, camera, scale * rays, corner * rays, size * rays),
        sun: Raster::covering(&shading, sun, scale, LONGEST_SIDE),
        sky: Raster::covering(&shading, Eye::new(Vec3A::Z), scale / 3.0, LONGEST_SIDE),
        pixel: 1.0 / scale,
        reach,
    };
    let mut frame = Frame::blank(size.x as u32, size.y as u32, -corner, scale / TILE_PIXELS);
    let width = frame.width as usize;
    for index in 0..frame.colour.len() {
        (frame.colour[index], frame.masks[index]) = painter.paint(index % width, index / width);
    }
    frame.trimmed()
}

struct Painter<'a> {
    solids: &'a [Solid<'a>],
    inverses: Vec<Affine3A>,
    seen: Raster,
    sun: Raster,
    sky: Raster,
    /// The width of a pixel, in tiles.
    pixel: f32,
    /// How far one thing darkens the next, in tiles.
    reach: f32,
}

impl Painter<'_> {
    fn paint(&self, x: usize, y: usize) -> ([u8; 4], [u8; 2]) {
        let spin = Vec2::from_angle(noise::signed(noise::mix(x as u32, y as u32)) * 3.2);
        let (mut sum, mut covered) = (Vec4::ZERO, 0.0);
        // Rays of one pixel that meet one solid share a colour.
        let mut last = (None, Vec4::ZERO);
        for ray in 0..RAYS * RAYS {
            let (x, y) = (x * RAYS + ray % RAYS, y * RAYS + ray / RAYS);
            let sample = self.seen.get(x, y);
            let Some(solid) = sample.solid else { continue };
            if last.0 != sample.solid {
                let point = self.seen.point(x, y, sample.nearness);
                last = (sample.solid, self.shade(usize::from(solid), point, spin));
            }
            let solid = &self.solids[usize::from(solid)];
            let rimless = solid.material.pattern == Pattern::Trodden || solid.is_airy();
            sum += last.1 * if rimless { 1.0 } else { self.contour(x, y) };
            covered += 1.0;
        }
        let byte = |total: f32| (total / (RAYS * RAYS) as f32 * 255.0).round() as u8;
        let colour = [sum.x, sum.y, sum.z, covered].map(byte);
        let shadow = self.ground_shadow(x, y, spin, colour[3] == u8::MAX);
        (colour, [byte(sum.w), (shadow * 255.0) as u8])
    }

    /// Ground that is `hidden` behind the body shows only under a flier, and gets the sun's shadow alone.
    fn ground_shadow(&self, x: usize, y: usize, spin: Vec2, hidden: bool) -> f32 {
        let ground = self.seen.eye.grounded(self.seen.point(x * RAYS, y * RAYS, 0.0));
        let sunlit = 1.0 - 0.44 * self.shaded(ground, 0.035, spin);
        1.0 - sunlit * if hidden { 1.0 } else { 1.0 - 0.36 * self.enclosed(ground, spin) }
    }

    /// The colour at a point of a solid, with the player's share of it last.
    fn shade(&self, index: usize, point: Vec3A, spin: Vec2) -> Vec4 {
        let (solid, inverse) = (&self.solids[index], &self.inverses[index]);
        let at = inverse.transform_point3a(point);
        let outward = solid.form.normal(at);
        let detail = pattern::detail(solid, at, outward);
        let face = (inverse.matrix3.transpose() * outward).normalize_or(Vec3A::Z);
        let normal = (face + detail.bump).normalize_or(face);
        let material = solid.material;
        let leafy = material.pattern == Pattern::Leafy;
        let colour = &material.colour;
        let paint = Vec3A::from([colour.red, colour.green, colour.blue].map(f32::from)) / 255.0;
        if material.pattern == Pattern::Flaming {
            let heat = face.dot(CAMERA).powi(2) * (1.25 - at.z * 1.1);
            return paint.lerp(WHITE_HOT, heat.clamp(0.0, 1.0)).extend(0.0);
        }

        let sun = self.sun.eye.toward;
        let unshaded = 1.0 - self.shaded(point + face * self.pixel * 3.5, self.pixel * 2.0, spin);
        // Light passes through leaves, so they are never quite in shade.
        let sunlit = if leafy { 0.18 + 0.82 * unshaded } else { unshaded };
        let open = 1.0 - 0.55 * self.enclosed(point + face * self.reach * 0.7, spin);
        let above_ground = 0.72 + 0.28 * (point.z / self.reach / 1.5).min(1.0);
        let ambient = GROUNDLIGHT.lerp(SKYLIGHT, 0.5 + 0.5 * normal.z)
            + FILL_LIGHT * normal.dot(CAMERA).max(0.0);
        let mut light =
            (SUNLIGHT * normal.dot(sun).max(0.0) * sunlit + ambient * open) * above_ground;
        if material.pattern == Pattern::Polished {
            let glint = normal.dot((sun + CAMERA).normalize()).max(0.0).powi(24);
            light = light * 0.85 + glint * (0.4 + 1.6 * sunlit);
        }

        // Colours are stored with a gamma of about 2, so light scales them by its root.
        let light = (light * detail.tint * detail.tint.abs()).max(Vec3A::ZERO).map(f32::sqrt);
        if material.player {
            Vec4::W * ((paint * light).element_sum() / 3.0 / 1.5).min(1.0)
        } else {
            (paint * light).min(Vec3A::ONE).extend(0.0)
        }
    }

    /// How much of the sun is hidden from a patch `radius` tiles round `point`.
    fn shaded(&self, point: Vec3A, radius: f32, spin: Vec2) -> f32 {
        average(radius, spin, |aside| f32::from(self.sun.cover(point, aside) > self.pixel))
    }

    /// How much of the sky is hidden from `point` by things close above it.
    fn enclosed(&self, point: Vec3A, spin: Vec2) -> f32 {
        average(self.reach, spin, |aside| {
            let above = self.sky.cover(point, aside) / self.reach;
            (above * 2.0 - 0.3).clamp(0.0, 1.0) * (1.3 - above * 0.09).clamp(0.15, 1.0)
        })
    }

    /// Darkens the rim of whatever stands in front of something else, so that small figures read.
    fn contour(&self, x: usize, y: usize) -> f32 {
        const WIDTH: usize = 2;
        let here = self.seen.get(x, y);
        let beside = [
            (x + WIDTH, y),
            (x.wrapping_sub(WIDTH), y),
            (x, y + WIDTH),
            (x, y.wrapping_sub(WIDTH)),
        ];
        let on_rim = beside.into_iter().map(|(x, y)| self.seen.get(x, y)).any(|other| {
            other.solid != here.solid && here.nearness - other.nearness > self.pixel * 8.0
        });
        if on_rim { 0.66 } else { 1.0 }
    }
}

/// The mean of `measure` over a disc. `spin` turns its taps, which trades bands for fine grain.
fn average(radius: f32, spin: Vec2, measure: impl Fn(Vec2) -> f32) -> f32 {
    let total: f32 = TAPS.iter().map(|&tap| measure(spin.rotate(tap.into()) * radius)).sum();
    total / TAPS.len() as f32
}
