//! The textures that `ground.wgsl` paints the map from.

use crate::{Gpu, texture};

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
}

pub(crate) struct Ground {
    pub(crate) tiles: wgpu::Texture,
    pub(crate) light: wgpu::Texture,
}

impl Ground {
    /// A fully lit map.
    pub(crate) fn new(gpu: &Gpu, width: u32, height: u32, tiles: &[Tile]) -> Self {
        let size = [width, height, 1];
        let ground = Self {
            tiles: texture::create(gpu, size, wgpu::TextureFormat::Rgba8Unorm),
            light: texture::create(gpu, size, wgpu::TextureFormat::R8Unorm),
        };
        let texels: Vec<[u8; 4]> = (tiles.iter().zip(depths(tiles, width as usize)))
            .map(|(tile, depth)| {
                let [red, green, blue] = tile.colour;
                [red, green, blue, if depth == 0 { 0 } else { 102 + 51 * depth }]
            })
            .collect();
        texture::write(gpu, &ground.tiles, [0; 3], [width, height], &texels);
        texture::write(gpu, &ground.light, [0; 3], [width, height], &vec![255u8; tiles.len()]);
        ground
    }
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
