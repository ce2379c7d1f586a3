//! One picture of a sprite.

use glam::Vec2;

/// A part of a body no wider than this many screen pixels does not count as its top.
const THIN: f32 = 6.0;

/// One picture, row by row from the top. Its outermost pixels are clear.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Frame {
    /// Differs between different pictures, so that a renderer can keep its own copy.
    pub key: u64,
    /// Pixels in a row.
    pub width: u32,
    /// Rows.
    pub height: u32,
    /// The point that stands on the ground, in pixels from the top left.
    pub anchor: Vec2,
    /// Its pixels for each screen pixel, where a tile is 96 x 48.
    pub density: f32,
    /// Premultiplied sRGBA, black where the player's colour goes.
    pub colour: Vec<[u8; 4]>,
    /// How much player colour to add (170 is the colour itself), and the shadow's opacity.
    pub masks: Vec<[u8; 2]>,
    /// The top left and bottom right of the body, without its shadow, in screen pixels from the
    /// anchor.
    pub body: [Vec2; 2],
    /// The top of the body without anything thin, such as a spear or a flagpole, measured likewise.
    pub crown: f32,
}

impl Frame {
    /// A clear picture.
    pub(crate) fn blank(width: u32, height: u32, anchor: Vec2, density: f32) -> Self {
        let area = (width * height) as usize;
        let (colour, masks) = (vec![[0; 4]; area], vec![[0; 2]; area]);
        Self {
            key: 0,
            width,
            height,
            anchor,
            density,
            colour,
            masks,
            body: [Vec2::ZERO; 2],
            crown: 0.0,
        }
    }

    /// Whether the body covers the point `offset` screen pixels from the anchor.
    pub fn covers(&self, offset: Vec2) -> bool {
        self.index(offset).is_some_and(|index| self.colour[index][3] > 64)
    }

    /// The premultiplied colour of the body at `offset` screen pixels from the anchor.
    #[inline]
    pub fn pixel(&self, offset: Vec2, player: [u8; 3]) -> [u8; 4] {
        let Some(index) = self.index(offset) else {
            return [0; 4];
        };
        let mut colour = self.colour[index];
        for (channel, player) in colour.iter_mut().zip(player) {
            let added = u32::from(player) * u32::from(self.masks[index][0]) / 170;
            *channel = (u32::from(*channel) + added).min(255) as u8;
        }
        colour
    }

    /// The body as a PNG file, at the density that it was baked at.
    pub fn png(&self, player: [u8; 3]) -> std::io::Result<Vec<u8>> {
        let [low, high] = self.body;
        let size = ((high - low) * self.density).round().as_uvec2().max(glam::UVec2::ONE);
        let pixels = (0..size.x * size.y).flat_map(|index| {
            let at = Vec2::new((index % size.x) as f32, (index / size.x) as f32) + 0.5;
            let [red, green, blue, alpha] = self.pixel(low + at / self.density, player);
            let plain = |it: u8| (u32::from(it) * 255 / u32::from(alpha.max(1))).min(255) as u8;
            [plain(red), plain(green), plain(blue), alpha]
        });
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, size.x, size.y);
        encoder.set_color(png::ColorType::Rgba);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&pixels.collect::<Vec<_>>())?;
        writer.finish()?;
        Ok(bytes)
    }

    /// How dark the ground is at `offset` screen pixels from the anchor, from 0 to 1.
    pub fn shadow(&self, offset: Vec2) -> f32 {
        self.index(offset).map_or(0.0, |index| f32::from(self.masks[index][1]) / 255.0)
    }

    #[inline]
    fn index(&self, offset: Vec2) -> Option<usize> {
        let at = self.anchor + offset * self.density;
        let inside =
            at.min_element() >= 0.0 && at.x < self.width as f32 && at.y < self.height as f32;
        inside.then(|| at.y as usize * self.width as usize + at.x as usize)
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&self.colour[..]) + size_of_val(&self.masks[..])
    }

    /// The first and last column and row of the pixels that `counts`.
    fn extent(&self, counts: impl Fn(usize) -> bool) -> Option<[u32; 4]> {
        (0..self.width * self.height).filter(|&i| counts(i as usize)).fold(None, |found, index| {
            let (x, y) = (index % self.width, index / self.width);
            let [left, top, right, _] = found.unwrap_or([x, y, x, y]);
            Some([left.min(x), top, right.max(x), y])
        })
    }

    /// The same picture with one clear pixel all round, and its body measured.
    pub(crate) fn trimmed(&self) -> Self {
        let Some([left, top, right, bottom]) =
            self.extent(|index| self.colour[index][3] > 0 || self.masks[index][1] > 0)
        else {
            return Self::blank(1, 1, Vec2::ZERO, 1.0);
        };
        let corner = |x: u32, y: u32| Vec2::new(x as f32, y as f32);
        let anchor = self.anchor - corner(left, top) + 1.0;
        let mut frame = Self::blank(right - left + 3, bottom - top + 3, anchor, self.density);
        for y in top..=bottom {
            let from = (y * self.width + left) as usize..=(y * self.width + right) as usize;
            let start = ((y - top + 1) * frame.width + 1) as usize;
            let to = start..=start + (right - left) as usize;
            frame.colour[to.clone()].copy_from_slice(&self.colour[from.clone()]);
            frame.masks[to].copy_from_slice(&self.masks[from]);
        }
        if let Some([left, top, right, bottom]) = self.extent(|index| self.colour[index][3] > 0) {
            frame.body = [corner(left, top), corner(right + 1, bottom + 1)]
                .map(|at| (at - self.anchor) / self.density);
            let is_broad = |row: &[[u8; 4]]| {
                row.iter().filter(|pixel| pixel[3] > 128).count() as f32 > THIN * self.density
            };
            let row = self.colour.chunks(self.width as usize).position(is_broad);
            frame.crown =
                row.map_or(frame.body[0].y, |row| (row as f32 - self.anchor.y) / self.density);
        }
        frame
    }
}
