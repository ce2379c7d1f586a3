//! Turns a scene into one list of quads in drawing order.

use glam::{Vec2, Vec3};

use crate::camera::HALF_TILE;
use crate::{Bar, Camera, Layer, Mark, Outline, Scene, Sprite};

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
}

impl Quad {
    pub(crate) const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![
            0 => Float32x4, 1 => Float32x4, 2 => Float32x4,
            3 => Unorm8x4, 4 => Unorm8x4, 5 => Uint32x2,
        ],
    };
}

/// Refills `quads`, sorting the scene's sprites on the way.
pub(crate) fn build(scene: &mut Scene, quads: &mut Vec<Quad>) {
    // For square footprints, the order of the middles is the order of the walls.
    let nearness = |sprite: &Sprite| sprite.position.y - sprite.position.x;
    scene.sprites.sort_by(|a, b| a.layer.cmp(&b.layer).then(nearness(a).total_cmp(&nearness(b))));
    let camera = &scene.camera;
    let (flat, rest) =
        scene.sprites.split_at(scene.sprites.partition_point(|s| s.layer == Layer::Flat));
    let upright = rest.iter().filter(|sprite| sprite.layer == Layer::Upright);

    quads.clear();
    quads.extend(flat.iter().flat_map(|sprite| [shadow(camera, sprite), body(camera, sprite)]));
    quads.extend(scene.marks.iter().map(|each| mark(camera, each)));
    quads.extend(upright.map(|sprite| shadow(camera, sprite)));
    quads.extend(rest.iter().map(|sprite| body(camera, sprite)));
    quads.extend(scene.bars.iter().map(bar));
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
    }
}

fn body(camera: &Camera, sprite: &Sprite) -> Quad {
    let anchor = camera.to_screen(sprite.position);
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
    let anchor = camera.to_screen(sprite.position.with_z(0.0));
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
        rect: rect(camera.to_screen(mark.centre.extend(0.0)) - half, half * 2.0),
        corners: [-reach, -reach, reach, reach],
        shape: [mark.half.x, mark.half.y, pixel, 0.0],
        first_colour: mark.line,
        second_colour: mark.fill,
        kind: kind as u32,
        page: 0,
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
