//! What one frame shows, above the ground.

use glam::{Vec2, Vec3};

use crate::{Camera, Slot};

/// Everything in one frame but the ground, in any order.
#[derive(Clone, Debug)]
pub struct Scene {
    /// The view.
    pub camera: Camera,
    /// Seconds on any clock; water moves by it.
    pub time: f32,
    /// Pictures standing or lying on the map.
    pub sprites: Vec<Sprite>,
    /// Shapes painted on the ground.
    pub marks: Vec<Mark>,
    /// Gauges drawn over everything.
    pub bars: Vec<Bar>,
}

impl Scene {
    /// An empty scene.
    pub fn new(camera: Camera) -> Self {
        Self { camera, time: 0.0, sprites: Vec::new(), marks: Vec::new(), bars: Vec::new() }
    }

    /// Empties it for another frame, keeping its memory.
    pub fn clear(&mut self) {
        self.sprites.clear();
        self.marks.clear();
        self.bars.clear();
    }
}

/// Layers are drawn in this order, each from back to front.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Layer {
    /// Lies under shadows and marks: fields, rubble, the fallen.
    Flat,
    /// Stands on the map.
    Upright,
}

/// What a sprite has to do with outlines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Nothing.
    None,
    /// Whatever is outlined shows through it.
    Cover,
    /// Where it is behind a cover, its outline shows in its player's colour.
    Outlined,
}

/// One picture on the map.
#[derive(Clone, Copy, Debug)]
pub struct Sprite {
    /// The picture.
    pub slot: Slot,
    /// The point of the ground that it is on or over, in tiles.
    pub position: Vec3,
    /// How far above that point its anchor is. Its shadow stays on the ground.
    pub lift: f32,
    /// Added to its nearness, which is y - x, for what is drawn on something else.
    pub forward: f32,
    /// Its part in outlines.
    pub role: Role,
    /// What it is drawn over and under.
    pub layer: Layer,
    /// The colour of its player mask.
    pub player: [u8; 3],
    /// Multiplies its colour and opacity.
    pub tint: [u8; 4],
    /// How much of its height is above ground, from 0 to 1.
    pub risen: f32,
    /// Half the sides of the hole it rises from, in tiles.
    pub footprint: Vec2,
}

impl Sprite {
    /// A whole, upright, untinted picture.
    pub fn new(slot: Slot, position: Vec3) -> Self {
        Self {
            slot,
            position,
            lift: 0.0,
            forward: 0.0,
            role: Role::None,
            layer: Layer::Upright,
            player: [255; 3],
            tint: [255; 4],
            risen: 1.0,
            footprint: Vec2::ZERO,
        }
    }
}

/// The shape of a [`Mark`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outline {
    /// A circle.
    Round,
    /// A rectangle along the map's axes.
    Square,
}

/// A shape on the ground: a selection ring, a footprint or an order's mark.
#[derive(Clone, Copy, Debug)]
pub struct Mark {
    /// Its shape.
    pub outline: Outline,
    /// Its middle, in tiles.
    pub centre: Vec3,
    /// Half its sides, in tiles.
    pub half: Vec2,
    /// The colour of its edge.
    pub line: [u8; 4],
    /// The colour inside.
    pub fill: [u8; 4],
}

/// A gauge, such as health.
#[derive(Clone, Copy, Debug)]
pub struct Bar {
    /// Its middle, in pixels.
    pub centre: Vec2,
    /// Its size, in pixels.
    pub size: Vec2,
    /// How full it is, from 0 to 1.
    pub share: f32,
    /// The colour of the full part.
    pub colour: [u8; 3],
}
