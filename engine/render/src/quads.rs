//! Turns a scene into one list of quads in drawing order.

use std::ops::Range;

use glam::{Vec2, Vec3};

use crate::camera::HALF_TILE;
use crate::{Bar, Camera, Layer, Mark, Outline, Role, Scene, Sprite};

/// The columns and rows of the grid that finds which units may be hidden.
const CELLS: usize = 32;

/// Keep in step with `quads.wgsl`, which says what `shape` holds for each.
#[derive(Clone, Copy)]
enum Kind {
    Body,
    Shadow,
    Round,
    Square,
    Bar,
}

#[repr(C)]
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct Quad {
    /// Top left and bottom right, in pixels.
    rect: [f32; 4],
    /// The coordinates that the fragment shader sees at those corners.
    corners: [f32; 4],
    shape: [f32; 4],
    first_colour: [u8; 4],
    second_colour: [u8; 4],
    kind: u32,
    page: u32,
    /// From 0 for the nearest to 1.
    depth: f32,
}

impl Quad {
    pub(crate) const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![
            0 => Float32x4, 1 => Float32x4, 2 => Float32x4,
            3 => Unorm8x4, 4 => Unorm8x4, 5 => Uint32x2, 6 => Float32,
        ],
    };
}

/// A scene's quads, in the order of their runs.
#[derive(Default)]
pub(crate) struct Quads {
    pub(crate) all: Vec<Quad>,
    /// The map, the covers, the outlines, and what shows through everything.
    pub(crate) runs: [Range<u32>; 4],
    /// Each sprite's layer, nearness and place in the scene, in one number.
    order: Vec<u64>,
}

/// For square footprints, the order of the middles is the order of the walls.
fn nearness(sprite: &Sprite) -> f32 {
    sprite.position.y - sprite.position.x + sprite.forward
}

impl Quads {
    pub(crate) fn fill(&mut self, scene: &Scene) {
        let Self { all, runs, order } = self;
        let (camera, sprites) = (&scene.camera, &scene.sprites);
        let rank =
            |sprite: &Sprite| ((f64::from(nearness(sprite)) + 2048.0) * 1_048_576.0) as u32 >> 2;
        order.clear();
        order.extend((0..).zip(sprites).map(|(index, sprite): (u64, _)| {
            (sprite.layer as u64) << 62 | u64::from(rank(sprite)) << 32 | index
        }));
        radsort::sort_by_key(order, |key| (key >> 32) as u32);
        let of = |layer: Layer| {
            let start = order.partition_point(|key| key >> 62 < layer as u64);
            let keys = order[start..].iter().take_while(move |&&key| key >> 62 == layer as u64);
            keys.map(|&key| &sprites[key as u32 as usize])
        };

        all.clear();
        all.extend(
            of(Layer::Flat).flat_map(|sprite| [shadow(camera, sprite), body(camera, sprite)]),
        );
        all.extend(scene.marks.iter().map(|each| mark(camera, each)));
        all.extend(
            sprites.iter().filter(|it| it.layer == Layer::Upright).map(|it| shadow(camera, it)),
        );
        all.extend(of(Layer::Upright).map(|sprite| body(camera, sprite)));
        let map = all.len() as u32;
        let (covers, outlines) = hidings(camera, sprites);
        all.extend(covers);
        let covers = all.len() as u32;
        all.extend(outlines);
        let outlines = all.len() as u32;
        all.extend(scene.bars.iter().map(bar));
        *runs = [0..map, map..covers, covers..outlines, outlines..all.len() as u32];
    }
}

/// The covers that may hide something, and the outlines of what they may hide.
fn hidings(camera: &Camera, sprites: &[Sprite]) -> (Vec<Quad>, Vec<Quad>) {
    let of = |role| sprites.iter().filter(move |it| it.role == role && it.layer == Layer::Upright);
    let deep = |sprite: &Sprite| {
        let depth = 0.5 - (nearness(sprite) - camera.centre.y + camera.centre.x) / 4096.0;
        Quad { depth, ..body(camera, sprite) }
    };
    let scale = CELLS as f32 / camera.viewport;
    let cells = |quad: &Quad| {
        let [left, top, right, bottom] =
            [0, 1, 2, 3].map(|i| ((quad.rect[i] * scale[i % 2]) as usize).min(CELLS - 1));
        (top..=bottom).flat_map(move |y| y * CELLS + left..=y * CELLS + right)
    };
    let mut covers: Vec<_> = of(Role::Cover).map(deep).collect();
    let (mut nearest, mut furthest) = ([1.0_f32; CELLS * CELLS], [0.0_f32; CELLS * CELLS]);
    for cover in &covers {
        cells(cover).for_each(|cell| nearest[cell] = nearest[cell].min(cover.depth));
    }
    let outlined = of(Role::Outlined).take(if covers.is_empty() { 0 } else { usize::MAX });
    let mut outlines: Vec<_> = outlined
        .map(deep)
        .filter(|unit| cells(unit).any(|cell| nearest[cell] < unit.depth))
        .collect();
    for unit in &mut outlines {
        cells(unit).for_each(|cell| furthest[cell] = furthest[cell].max(unit.depth));
        let pixel = (unit.corners[2] - unit.corners[0]) / (unit.rect[2] - unit.rect[0]);
        unit.shape[0] = pixel * 1.2 * camera.zoom.max(0.8);
        unit.second_colour = unit.second_colour.map(|channel| channel / 3 * 2 + 85);
    }
    covers.retain(|cover| cells(cover).any(|cell| furthest[cell] > cover.depth));
    (covers, outlines)
}

fn rect(corner: Vec2, size: Vec2) -> [f32; 4] {
    [corner.x, corner.y, corner.x + size.x, corner.y + size.y]
}

fn opaque([red, green, blue]: [u8; 3]) -> [u8; 4] {
    [red, green, blue, 255]
}

fn picture(camera: &Camera, sprite: &Sprite, kind: Kind, anchor: Vec2) -> Quad {
    let slot = &sprite.slot;
    Quad {
        rect: rect(anchor - slot.anchor * camera.zoom, slot.size * camera.zoom),
        corners: slot.corners,
        shape: [0.0, f32::MAX, 0.0, 0.0],
        first_colour: sprite.tint,
        second_colour: opaque(sprite.player),
        kind: kind as u32,
        page: slot.page,
        depth: 0.0,
    }
}

fn body(camera: &Camera, sprite: &Sprite) -> Quad {
    let anchor = camera.to_screen(sprite.position + Vec3::Z * sprite.lift);
    if sprite.risen >= 1.0 {
        return picture(camera, sprite, Kind::Body, anchor);
    }
    let near_corner = Vec3::new(-sprite.footprint.x, sprite.footprint.y, 0.0);
    let lip = camera.to_screen(sprite.position + near_corner);
    let sunk = (1.0 - sprite.risen) * sprite.slot.anchor.y * camera.zoom;
    let quad = picture(camera, sprite, Kind::Body, anchor + Vec2::Y * sunk);
    Quad { shape: [lip.x, lip.y, 0.0, 0.0], ..quad }
}

fn shadow(camera: &Camera, sprite: &Sprite) -> Quad {
    let anchor = camera.to_screen(sprite.position);
    let mut quad = picture(camera, sprite, Kind::Shadow, anchor);
    quad.first_colour[3] = (f32::from(sprite.tint[3]) * sprite.risen.powi(4)) as u8;
    quad
}

fn mark(camera: &Camera, mark: &Mark) -> Quad {
    // One pixel is about this many tiles across the ground.
    let pixel = 1.0 / (44.0 * camera.zoom);
    let (kind, reach) = match mark.outline {
        Outline::Round => (Kind::Round, mark.half.x * std::f32::consts::SQRT_2),
        Outline::Square => (Kind::Square, mark.half.x + mark.half.y),
    };
    let reach = reach + 6.0 * pixel;
    let half = HALF_TILE * reach * camera.zoom;
    Quad {
        rect: rect(camera.to_screen(mark.centre) - half, half * 2.0),
        corners: [-reach, -reach, reach, reach],
        shape: [mark.half.x, mark.half.y, pixel, 0.0],
        first_colour: mark.line,
        second_colour: mark.fill,
        kind: kind as u32,
        ..Quad::default()
    }
}

fn bar(bar: &Bar) -> Quad {
    let size = bar.size.round();
    Quad {
        rect: rect((bar.centre - size / 2.0).round(), size),
        corners: [0.0, 0.0, size.x, size.y],
        shape: [size.x, size.y, bar.share, 0.0],
        first_colour: opaque(bar.colour),
        kind: Kind::Bar as u32,
        ..Quad::default()
    }
}
