//! Texture pages: every sprite's pixels, packed into the layers of two array textures.

use etagere::AtlasAllocator;
use glam::Vec2;
use rustc_hash::FxHashMap;

use crate::{Gpu, texture};

const PAGE_SIDE: u32 = 2048;
/// OpenGL takes an array of one layer for a plain texture.
const FIRST_PAGES: u32 = 2;
const MOST_PAGES: u32 = 32;

/// A sprite's pixels, row by row from the top. The outermost should be clear.
#[derive(Clone, Copy, Debug)]
pub struct Image<'a> {
    /// Pixels in a row.
    pub width: u32,
    /// Rows.
    pub height: u32,
    /// The point that stands on the sprite's position, in pixels from the top left.
    pub anchor: Vec2,
    /// Its pixels for each pixel on screen at zoom 1.
    pub density: f32,
    /// Premultiplied RGBA, black where the player's colour goes.
    pub colour: &'a [[u8; 4]],
    /// How much player colour to add (170 is the colour itself), and the shadow's opacity.
    pub masks: &'a [[u8; 2]],
}

/// Where an [`Image`] is on the pages. It is good until the next frame is drawn.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    pub(crate) page: u32,
    /// The top left and bottom right corners on the page, from 0 to 1.
    pub(crate) corners: [f32; 4],
    /// In screen pixels at zoom 1.
    pub(crate) size: Vec2,
    /// In screen pixels at zoom 1.
    pub(crate) anchor: Vec2,
}

pub(crate) struct Pages {
    side: u32,
    pub(crate) colour: wgpu::Texture,
    pub(crate) masks: wgpu::Texture,
    packers: Vec<AtlasAllocator>,
    slots: FxHashMap<u64, Slot>,
    overflowed: bool,
}

impl Pages {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        let side = PAGE_SIDE.min(gpu.texture_limit());
        let size = [side, side, FIRST_PAGES];
        Self {
            side,
            colour: texture::create(gpu, size, wgpu::TextureFormat::Rgba8Unorm),
            masks: texture::create(gpu, size, wgpu::TextureFormat::Rg8Unorm),
            packers: Vec::new(),
            slots: FxHashMap::default(),
            overflowed: false,
        }
    }

    #[inline]
    pub(crate) fn slot(&mut self, gpu: &Gpu, key: u64, image: &Image<'_>) -> Option<Slot> {
        self.slots.get(&key).copied().or_else(|| self.add(gpu, key, image))
    }

    fn add(&mut self, gpu: &Gpu, key: u64, image: &Image<'_>) -> Option<Slot> {
        let size = [image.width, image.height];
        let area = image.width as usize * image.height as usize;
        let fits = size.iter().all(|side| (1..=self.side).contains(side));
        if !fits || image.colour.len() != area || image.masks.len() != area {
            return None;
        }
        let origin = self.allocate(gpu, size)?;
        texture::write(gpu, &self.colour, origin, size, image.colour);
        texture::write(gpu, &self.masks, origin, size, image.masks);

        // Stopping at the middle of the outermost pixels keeps the neighbours from bleeding in.
        let size = Vec2::new(image.width as f32, image.height as f32) - 1.0;
        let first = Vec2::new(origin[0] as f32, origin[1] as f32) + 0.5;
        let last = first + size;
        let slot = Slot {
            page: origin[2],
            corners: [first.x, first.y, last.x, last.y].map(|pixel| pixel / self.side as f32),
            size: size / image.density,
            anchor: (image.anchor - 0.5) / image.density,
        };
        self.slots.insert(key, slot);
        Some(slot)
    }

    /// Once the pages are full they are emptied, and refill with what is still in use.
    pub(crate) fn end_frame(&mut self) {
        if std::mem::take(&mut self.overflowed) {
            self.packers.clear();
            self.slots.clear();
        }
    }

    fn allocate(&mut self, gpu: &Gpu, [width, height]: [u32; 2]) -> Option<[u32; 3]> {
        for page in 0..MOST_PAGES {
            if page as usize == self.packers.len() {
                let side = self.side as i32;
                self.packers.push(AtlasAllocator::new(etagere::size2(side, side)));
            }
            let size = etagere::size2(width as i32, height as i32);
            if let Some(found) = self.packers[page as usize].allocate(size) {
                while page >= self.colour.depth_or_array_layers() {
                    self.colour = doubled(gpu, &self.colour);
                    self.masks = doubled(gpu, &self.masks);
                }
                let corner = found.rectangle.min;
                return Some([corner.x as u32, corner.y as u32, page]);
            }
        }
        self.overflowed = true;
        None
    }
}

/// A copy of an array texture with twice the layers.
fn doubled(gpu: &Gpu, old: &wgpu::Texture) -> wgpu::Texture {
    let size = [old.width(), old.height(), old.depth_or_array_layers() * 2];
    let new = texture::create(gpu, size, old.format());
    gpu.submit(|it| {
        it.copy_texture_to_texture(old.as_image_copy(), new.as_image_copy(), old.size())
    });
    new
}
