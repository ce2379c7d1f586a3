//! The textures that `ground.wgsl` paints the map from.

use glam::UVec2;
use wgpu::TextureFormat;

use crate::{Gpu, Relief, texture};

const NOISE_SIDE: usize = 256;
/// How many tiles from the shore water is at its deepest.
const SHELF: u8 = 3;

/// How one tile looks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tile {
    /// Its average colour.
    pub colour: [u8; 3],
    /// Whether it has waves and a shore.
    pub water: bool,
    /// The picture on it, if it is land. With none, one is made from its colour.
    pub surface: Option<Surface>,
}

/// A picture that repeats over the ground.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Surface {
    /// Its place among those given to [`Renderer::set_surfaces`](crate::Renderer::set_surfaces).
    /// A later one spills over an earlier one.
    pub index: u8,
    /// The tiles that one of its sides covers.
    pub tiles: u8,
}

impl Surface {
    /// The pixels along each side of the picture.
    pub const SIDE: u32 = 768;
    /// How many there may be.
    pub const MOST: usize = 128;
}

pub(crate) struct Ground {
    pub(crate) tiles: wgpu::Texture,
    /// For each tile, its surface counted from 1, and the tiles that covers.
    pub(crate) choices: wgpu::Texture,
    pub(crate) heights: wgpu::Texture,
    pub(crate) light: wgpu::Texture,
    pub(crate) peak: f32,
}

impl Ground {
    /// A fully lit map with nothing painted on it.
    pub(crate) fn new(gpu: &Gpu, relief: &Relief) -> Self {
        let corners = relief.size.as_uvec2();
        let size = corners - 1;
        let create = |size: UVec2, format| texture::create(gpu, [size.x, size.y, 1], format);
        let ground = Self {
            tiles: create(size, TextureFormat::Rgba8Unorm),
            choices: create(size, TextureFormat::Rg8Unorm),
            heights: create(corners, TextureFormat::R8Unorm),
            light: create(size, TextureFormat::R8Unorm),
            peak: relief.peak(),
        };
        texture::write(gpu, &ground.heights, [0; 3], corners.into(), &relief.corners);
        let lit = vec![u8::MAX; size.element_product() as usize];
        texture::write(gpu, &ground.light, [0; 3], size.into(), &lit);
        ground
    }

    pub(crate) fn size(&self) -> UVec2 {
        UVec2::new(self.tiles.width(), self.tiles.height())
    }

    /// Paints the tiles from `low` up to `high`, and those round them whose depth may depend on them.
    pub(crate) fn paint(
        &self,
        gpu: &Gpu,
        [low, high]: [UVec2; 2],
        tile: impl Fn(u32, u32) -> Tile,
    ) {
        let grown = |by: u8| {
            let by = UVec2::splat(by.into());
            let high = high.saturating_add(by).min(self.size());
            (low.saturating_sub(by).min(high), high)
        };
        let places = |(low, high): (UVec2, UVec2)| {
            (low.y..high.y).flat_map(move |y| (low.x..high.x).map(move |x| UVec2::new(x, y)))
        };
        let (read, written) = (grown(2 * SHELF), grown(SHELF));
        let (tiles, width) =
            (Vec::from_iter(places(read).map(|at| tile(at.x, at.y))), read.1.x - read.0.x);
        let depths = depths(&tiles, width as usize);
        let texel = |at: UVec2| {
            let index = ((at.y - read.0.y) * width + at.x - read.0.x) as usize;
            let (Tile { colour: [red, green, blue], surface, .. }, depth) =
                (tiles[index], depths[index]);
            let surface = surface.filter(|it| depth == 0 && usize::from(it.index) < Surface::MOST);
            let depth = if depth == 0 { 0 } else { 102 + 51 * depth };
            (
                [red, green, blue, depth],
                surface.map_or([0; 2], |it| [it.index + 1, it.tiles.max(1)]),
            )
        };
        let (texels, choices): (Vec<[u8; 4]>, Vec<[u8; 2]>) = places(written).map(texel).unzip();
        let (origin, size) = ([written.0.x, written.0.y, 0], (written.1 - written.0).into());
        texture::write(gpu, &self.tiles, origin, size, &texels);
        texture::write(gpu, &self.choices, origin, size, &choices);
    }
}

/// An array of the pictures that have the right size.
pub(crate) fn surfaces(gpu: &Gpu, pictures: &[Vec<[u8; 4]>]) -> wgpu::Texture {
    let side = if pictures.is_empty() { 1 } else { Surface::SIDE };
    // OpenGL takes one layer for a plain texture, and a multiple of six for cubes.
    let layers = pictures.len().clamp(2, Surface::MOST) as u32 | 1;
    let array = texture::create(gpu, [side, side, layers], TextureFormat::Rgba8Unorm);
    for (layer, picture) in (0..layers).zip(pictures) {
        if picture.len() == (side * side) as usize {
            texture::write(gpu, &array, [0, 0, layer], [side; 2], picture);
        }
    }
    array
}

/// Each tile's distance from land, up to [`SHELF`].
fn depths(tiles: &[Tile], width: usize) -> Vec<u8> {
    let mut depths: Vec<u8> = tiles.iter().map(|tile| u8::from(tile.water) * SHELF).collect();
    for _ in 1..SHELF {
        for index in 0..depths.len() {
            let neighbours = [
                (index % width > 0).then(|| index - 1),
                (index % width + 1 < width).then_some(index + 1),
                index.checked_sub(width),
                Some(index + width).filter(|&below| below < tiles.len()),
            ];
            for neighbour in neighbours.into_iter().flatten() {
                depths[index] = depths[index].min(depths[neighbour] + 1);
            }
        }
    }
    depths
}

/// Repeating noise: two soft channels, a sharper one and a grainy one.
pub(crate) fn noise(gpu: &Gpu) -> wgpu::Texture {
    // For each channel, the size in texels and the weight of each octave.
    const SOFT: &[(usize, f32)] = &[(32, 0.5), (16, 0.3), (8, 0.2)];
    const CHANNELS: [&[(usize, f32)]; 4] = [
        SOFT,
        SOFT,
        &[(32, 0.35), (16, 0.3), (8, 0.2), (4, 0.15)],
        &[(8, 0.2), (4, 0.3), (2, 0.5)],
    ];
    let mut random = fastrand::Rng::with_seed(1);
    let mut texels = vec![[0u8; 4]; NOISE_SIDE * NOISE_SIDE];
    for (channel, octaves) in CHANNELS.into_iter().enumerate() {
        for &(cell, weight) in octaves {
            let cells = NOISE_SIDE / cell;
            let lattice: Vec<f32> = (0..cells * cells).map(|_| random.f32()).collect();
            let ease = |at: usize| {
                let t = (at % cell) as f32 / cell as f32;
                t * t * (3.0 - 2.0 * t)
            };
            for (index, texel) in texels.iter_mut().enumerate() {
                let (x, y) = (index % NOISE_SIDE, index / NOISE_SIDE);
                let row = |dy: usize| {
                    let start = (y / cell + dy) % cells * cells;
                    let [left, right] = [0, 1].map(|dx| lattice[start + (x / cell + dx) % cells]);
                    left + (right - left) * ease(x)
                };
                texel[channel] += ((row(0) + (row(1) - row(0)) * ease(y)) * weight * 255.0) as u8;
            }
        }
    }
    let side = NOISE_SIDE as u32;
    let noise = texture::create(gpu, [side, side, 1], wgpu::TextureFormat::Rgba8Unorm);
    texture::write(gpu, &noise, [0; 3], [side, side], &texels);
    noise
}
