//! Convex solids, and where a ray enters one.

use bartizan_rules::api::art::{Material, Pattern};
use glam::{Affine3A, Vec3A};

use crate::noise;

/// A solid in its own space: its base spans -0.5 to 0.5 and its height 0 to 1.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Form {
    /// A box whose top is scaled on each axis.
    Prism {
        top_x: f32,
        top_y: f32,
    },
    /// A cylinder whose top is scaled.
    Frustum {
        top: f32,
    },
    Ball,
}

/// One shape of a posed model.
#[derive(Clone, Debug)]
pub(crate) struct Solid<'a> {
    pub(crate) form: Form,
    /// From its own space to the map's.
    pub(crate) place: Affine3A,
    /// Its declared size, which patterns are measured against.
    pub(crate) size: Vec3A,
    pub(crate) material: &'a Material,
    pub(crate) seed: u32,
}

/// The part of a ray that is inside a solid.
struct Span {
    enter: f32,
    leave: f32,
}

impl Span {
    /// Keeps the part where `start + t * slope` is not above zero.
    fn clip(&mut self, start: f32, slope: f32) {
        if slope < 0.0 {
            self.enter = self.enter.max(-start / slope);
        } else if slope > 0.0 {
            self.leave = self.leave.min(-start / slope);
        } else if start > 0.0 {
            self.leave = f32::NEG_INFINITY;
        }
    }

    /// Keeps the part where `a t^2 + 2 b t + c` is not above zero. Where that is two parts (a
    /// double cone), the span is already narrowed to meet only one.
    fn clip_quadric(&mut self, a: f32, b: f32, c: f32) {
        if a.abs() < 1e-9 {
            return self.clip(c, 2.0 * b);
        }
        let discriminant = b * b - a * c;
        if discriminant < 0.0 {
            if a > 0.0 {
                self.leave = f32::NEG_INFINITY;
            }
            return;
        }
        let (middle, reach) = (-b / a, (discriminant.sqrt() / a).abs());
        if a > 0.0 {
            self.enter = self.enter.max(middle - reach);
            self.leave = self.leave.min(middle + reach);
        } else if self.enter > middle - reach {
            self.enter = self.enter.max(middle + reach);
        }
    }
}

const MIDDLE: Vec3A = Vec3A::new(0.0, 0.0, 0.5);

impl Form {
    /// How far along the line `from + t * along` the solid begins.
    pub(crate) fn hit(self, from: Vec3A, along: Vec3A) -> Option<f32> {
        // Starting beside the solid keeps the sums small, and so precise.
        let skipped = (MIDDLE - from).dot(along) / along.length_squared();
        let from = from + along * skipped;
        let mut span = Span { enter: f32::NEG_INFINITY, leave: f32::INFINITY };
        span.clip(-from.z, -along.z);
        span.clip(from.z - 1.0, along.z);
        let width = |top: f32| (0.5 + 0.5 * (top - 1.0) * from.z, 0.5 * (top - 1.0) * along.z);
        match self {
            Self::Prism { top_x, top_y } => {
                for (start, slope, top) in [(from.x, along.x, top_x), (from.y, along.y, top_y)] {
                    let (half, growth) = width(top);
                    span.clip(start - half, slope - growth);
                    span.clip(-start - half, -slope - growth);
                }
            }
            Self::Frustum { top } => {
                let (radius, growth) = width(top);
                let (from, along) = (from.truncate(), along.truncate());
                span.clip_quadric(
                    along.length_squared() - growth * growth,
                    from.dot(along) - radius * growth,
                    from.length_squared() - radius * radius,
                );
            }
            Self::Ball => {
                let c = from.distance_squared(MIDDLE) - 0.25;
                span.clip_quadric(along.length_squared(), 0.0, c);
            }
        }
        (span.enter <= span.leave && span.enter.is_finite()).then_some(span.enter + skipped)
    }

    /// The outward direction, of no set length, at a point of the surface.
    pub(crate) fn normal(self, at: Vec3A) -> Vec3A {
        // Each face with how far the point is beyond it: the point lies on the furthest.
        let side = |outward: Vec3A, top: f32| {
            let normal = outward.with_z(0.5 * (1.0 - top));
            (normal.dot(at) - 0.5, normal)
        };
        let further = |a: (f32, Vec3A), b: (f32, Vec3A)| if b.0 > a.0 { b } else { a };
        let wall = match self {
            Self::Prism { top_x, top_y } => further(
                side(Vec3A::X * at.x.signum(), top_x),
                side(Vec3A::Y * at.y.signum(), top_y),
            ),
            Self::Frustum { top } => side(at.with_z(0.0).normalize_or(Vec3A::X), top),
            Self::Ball => return at - MIDDLE,
        };
        further(wall, further((at.z - 1.0, Vec3A::Z), (-at.z, Vec3A::NEG_Z))).1
    }
}

impl Solid<'_> {
    /// The corners, on the map, of a box that holds the solid.
    pub(crate) fn corners(&self) -> [Vec3A; 8] {
        let top = match self.form {
            Form::Prism { top_x, top_y } => Vec3A::new(top_x, top_y, 1.0),
            Form::Frustum { top } => Vec3A::new(top, top, 1.0),
            Form::Ball => Vec3A::ONE,
        };
        std::array::from_fn(|index| {
            let corner = Vec3A::new((index & 1) as f32 - 0.5, (index >> 1 & 1) as f32 - 0.5, 0.0);
            self.place.transform_point3a(if index < 4 { corner } else { corner.with_z(1.0) * top })
        })
    }

    /// Whether a ray that meets the surface at `at` passes through a frayed edge.
    pub(crate) fn has_gap(&self, at: Vec3A, along: Vec3A) -> bool {
        match self.material.pattern {
            Pattern::Leafy => {
                let normal = (self.form.normal(at) / self.size).normalize_or_zero();
                let facing = normal.dot((along * self.size).normalize_or_zero()).abs();
                noise::signed(noise::cell(self.seed, self.leaf_space(at))) > facing * 2.6 - 1.0
            }
            Pattern::Trodden => {
                let patch = noise::smooth(self.seed, at * self.size / self.material.grain).x;
                let speck = noise::signed(noise::cell(self.seed, at * self.size * 400.0));
                at.truncate().length() > 0.41 + patch * 0.05 + speck * 0.07
            }
            Pattern::Flaming | Pattern::Smoky => {
                let normal = (self.form.normal(at) / self.size).normalize_or_zero();
                let facing = normal.dot((along * self.size).normalize_or_zero()).abs();
                // Noise that is fixed on the map licks at a shape as that rises through it.
                let place = self.place.transform_point3a(at) / self.material.grain;
                let billow = noise::smooth(1, place * Vec3A::new(1.0, 1.0, 0.5)).x;
                let thickness = match self.material.pattern {
                    Pattern::Flaming => facing * 2.2 + billow * 1.1 - at.z * 0.9,
                    _ => facing * facing * (0.5 + billow * 0.3),
                };
                noise::signed(noise::cell(self.seed, at * self.size * 900.0)).abs() > thickness
            }
            _ => false,
        }
    }

    /// Whether it is fire or smoke, which has neither a rim nor a shadow.
    pub(crate) fn is_airy(&self) -> bool {
        matches!(self.material.pattern, Pattern::Flaming | Pattern::Smoky)
    }

    /// A point of its own space in units of one leaf, skewed so that leaves do not line up.
    pub(crate) fn leaf_space(&self, at: Vec3A) -> Vec3A {
        let at = at * self.size / self.material.grain;
        at + Vec3A::new(at.z * 0.45 + at.y * 0.3, at.x * -0.35, at.y * 0.4 - at.x * 0.3)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn contains(form: Form, at: Vec3A) -> bool {
        let half = |top: f32| 0.5 + 0.5 * (top - 1.0) * at.z;
        (0.0..=1.0).contains(&at.z)
            && match form {
                Form::Prism { top_x, top_y } => {
                    at.x.abs() <= half(top_x) && at.y.abs() <= half(top_y)
                }
                Form::Frustum { top } => at.truncate().length() <= half(top),
                Form::Ball => at.distance(MIDDLE) <= 0.5,
            }
    }

    #[test]
    fn a_ray_that_passes_beside_a_solid_along_its_faces_misses() {
        for form in [Form::Frustum { top: 1.0 }, Form::Prism { top_x: 1.0, top_y: 1.0 }, Form::Ball]
        {
            for along in [Vec3A::X, Vec3A::Z] {
                assert_eq!(form.hit(Vec3A::new(0.0, 0.7, 0.5), along), None, "{form:?}");
            }
        }
    }

    #[test]
    fn rays_enter_where_marching_finds_the_solid() {
        let mut random = fastrand::Rng::with_seed(7);
        let mut hits = 0;
        for round in 0..900 {
            let top = [0.0, 0.4, 1.0, 1.8][random.usize(..4)];
            let form = [Form::Prism { top_x: top, top_y: 0.0 }, Form::Frustum { top }, Form::Ball]
                [round % 3];
            let along = noise::vector(random.u32(..)).normalize();
            let from = MIDDLE + noise::vector(random.u32(..)) * 0.5 - along * 3.0;
            let mut steps = (0..3000).map(|step| step as f32 * 0.002);
            if let Some(marched) = steps.find(|&t| contains(form, from + along * t)) {
                let cast = form.hit(from, along).expect("the ray passes through the solid");
                assert!((cast - marched).abs() < 0.004, "{form:?}: {cast} against {marched}");
                assert!(form.normal(from + along * cast).dot(along) < 0.01, "{form:?}");
                hits += 1;
            } else if let Some(cast) = form.hit(from, along) {
                assert!(!contains(form, from + along * (cast + 0.01)), "{form:?} only grazes");
            }
        }
        assert!(hits > 300);
    }
}
