//! Parallel rays cast at solids on a grid: what the camera, the sun or the sky sees first.

use glam::{Vec2, Vec3A};

use crate::solid::Solid;

/// A direction to look from, as three axes at right angles.
#[derive(Clone, Copy)]
pub(crate) struct Eye {
    right: Vec3A,
    down: Vec3A,
    /// Points at the viewer.
    pub(crate) toward: Vec3A,
}

impl Eye {
    pub(crate) fn new(toward: Vec3A) -> Self {
        let toward = toward.normalize();
        let right = toward.cross(Vec3A::Z).normalize_or(Vec3A::X);
        Self { right, down: toward.cross(right), toward }
    }

    pub(crate) fn project(&self, point: Vec3A) -> Vec2 {
        Vec2::new(point.dot(self.right), point.dot(self.down))
    }

    /// The least and greatest corners of what `points` cover.
    pub(crate) fn bounds(&self, points: impl IntoIterator<Item = Vec3A>) -> (Vec2, Vec2) {
        let projected = points.into_iter().map(|point| self.project(point));
        projected.fold((Vec2::MAX, Vec2::MIN), |(low, high), at| (low.min(at), high.max(at)))
    }

    /// Where the line from `point` to the viewer crosses the ground.
    pub(crate) fn grounded(&self, point: Vec3A) -> Vec3A {
        point - self.toward * (point.z / self.toward.z)
    }
}

/// What one ray met.
#[derive(Clone, Copy)]
pub(crate) struct Sample {
    /// How far towards the viewer; minus infinity where nothing was met.
    pub(crate) nearness: f32,
    pub(crate) solid: Option<u16>,
}

impl Sample {
    const EMPTY: Self = Self { nearness: f32::NEG_INFINITY, solid: None };
}

pub(crate) struct Raster {
    pub(crate) eye: Eye,
    /// The grid's top left corner as the eye projects it, in samples.
    corner: Vec2,
    /// Samples in one tile's length.
    scale: f32,
    width: usize,
    height: usize,
    samples: Vec<Sample>,
}

impl Raster {
    /// Casts rays over `size` samples from `corner`, at whatever is above the ground.
    pub(crate) fn cast(
        solids: &[Solid<'_>],
        eye: Eye,
        scale: f32,
        corner: Vec2,
        size: Vec2,
    ) -> Self {
        let (width, height) = (size.x as usize, size.y as usize);
        let samples = vec![Sample::EMPTY; width * height];
        let mut raster = Self { eye, corner, scale, width, height, samples };
        for (index, solid) in (0..).zip(solids) {
            raster.add(index, solid);
        }
        raster
    }

    /// Casts rays over all of `solids`, with at most `most` samples a side.
    pub(crate) fn covering(solids: &[Solid<'_>], eye: Eye, scale: f32, most: f32) -> Self {
        let (low, high) = eye.bounds(solids.iter().flat_map(Solid::corners));
        let scale = scale.min(most / (high - low).max_element());
        Self::cast(solids, eye, scale, low * scale, ((high - low) * scale).ceil())
    }

    fn add(&mut self, index: u16, solid: &Solid<'_>) {
        let (low, high) = self.eye.bounds(solid.corners());
        let low = (low * self.scale - self.corner).floor();
        let high = (high * self.scale - self.corner).ceil();
        let inverse = solid.place.inverse();
        let along = inverse.transform_vector3a(-self.eye.toward);
        for y in low.y as usize..(high.y as usize).min(self.height) {
            for x in low.x as usize..(high.x as usize).min(self.width) {
                let start = self.point(x, y, 0.0);
                let from = inverse.transform_point3a(start);
                let Some(distance) = solid.form.hit(from, along) else {
                    continue;
                };
                let sample = &mut self.samples[y * self.width + x];
                if -distance > sample.nearness
                    && start.z >= self.eye.toward.z * distance
                    && !solid.has_gap(from + along * distance, along)
                {
                    *sample = Sample { nearness: -distance, solid: Some(index) };
                }
            }
        }
    }

    /// The point on the map of a sample's ray at some nearness.
    pub(crate) fn point(&self, x: usize, y: usize, nearness: f32) -> Vec3A {
        let at = (Vec2::new(x as f32, y as f32) + 0.5 + self.corner) / self.scale;
        self.eye.right * at.x + self.eye.down * at.y + self.eye.toward * nearness
    }

    /// A sample; those beyond the grid are empty.
    pub(crate) fn get(&self, x: usize, y: usize) -> Sample {
        if x < self.width && y < self.height {
            self.samples[y * self.width + x]
        } else {
            Sample::EMPTY
        }
    }

    /// How far in front of `point` the first thing is, on the ray `aside` tiles from it.
    pub(crate) fn cover(&self, point: Vec3A, aside: Vec2) -> f32 {
        let at = (self.eye.project(point) + aside) * self.scale - self.corner;
        if at.min_element() < 0.0 {
            return f32::NEG_INFINITY;
        }
        self.get(at.x as usize, at.y as usize).nearness - point.dot(self.eye.toward)
    }
}
