//! Lays a sprite's frames out as pictures.

use super::formats::blend::TILE;
use super::formats::palette::Palette;
use super::formats::slp::{Frame, MOST_PIXELS, Pixel};

/// The grey for each shade of a player's colour, in which 128 is the colour itself.
const SHADES: [u8; 8] = [42, 62, 84, 106, 128, 154, 182, 210];
const SHADOW: u8 = 128;
/// Pixels along one tile of a terrain's texture.
const TEXTURE_TILE: usize = 64;

/// What the rules need to know of a frame.
#[derive(Clone, Copy)]
pub(crate) struct Outline {
    size: [i32; 2],
    pub(crate) hotspot: [i32; 2],
    /// Whether it is more than a shadow.
    pub(crate) has_body: bool,
    pub(crate) has_masks: bool,
}

impl Outline {
    pub(super) fn of(frame: &Frame) -> Self {
        let any = |wanted: fn(&Pixel) -> bool| frame.pixels.iter().any(wanted);
        Self {
            size: [frame.width as i32, frame.height as i32],
            hotspot: frame.hotspot,
            has_body: any(|it| matches!(it, Pixel::Indexed(_) | Pixel::Rgba(_) | Pixel::Player(_))),
            has_masks: any(|it| matches!(it, Pixel::Player(_) | Pixel::Shadow | Pixel::Outline)),
        }
    }
}

/// Equal cells, each with its frame's hotspot on the same point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Grid {
    pub(crate) columns: usize,
    pub(crate) rows: usize,
    cell: [usize; 2],
    pub(crate) anchor: [i32; 2],
}

pub(super) struct Picture {
    pub(super) width: usize,
    pub(super) pixels: Vec<[u8; 4]>,
}

impl Grid {
    /// The grid for the first of `frames`, unless there are too few or it would be too large.
    pub(crate) fn new(frames: &[Outline], columns: usize, rows: usize) -> Option<Self> {
        let drawn = frames.get(..columns * rows)?.iter().filter(|it| !it.size.contains(&0));
        let [(x, width), (y, height)] = [0, 1].map(|axis| {
            let before = drawn.clone().map(|it| it.hotspot[axis]).max().unwrap_or(0);
            let after = drawn.clone().map(|it| it.size[axis] - it.hotspot[axis]).max().unwrap_or(1);
            (before, (before + after) as usize)
        });
        let grid = Self { columns, rows, cell: [width, height], anchor: [x, y] };
        (1..=MOST_PIXELS).contains(&(width * height * columns * rows)).then_some(grid)
    }

    pub(super) fn draw(&self, frames: &[Frame], paint: impl Fn(Pixel) -> [u8; 4]) -> Picture {
        let width = self.cell[0] * self.columns;
        let mut pixels = vec![paint(Pixel::Clear); width * self.cell[1] * self.rows];
        for (index, frame) in frames.iter().enumerate().take(self.columns * self.rows) {
            let [left, top] =
                [(0, index % self.columns), (1, index / self.columns)].map(|(axis, cell)| {
                    cell * self.cell[axis]
                        + (self.anchor[axis] - frame.hotspot[axis]).max(0) as usize
                });
            for (y, row) in frame.pixels.chunks(frame.width.max(1)).enumerate() {
                let places = pixels.get_mut((top + y) * width + left..).into_iter().flatten();
                places.zip(row).for_each(|(place, &pixel)| *place = paint(pixel));
            }
        }
        Picture { width, pixels }
    }
}

/// A pixel's colour. A player's is grey, unless the palette index of some player's `ramp` is given.
pub(super) fn colour(pixel: Pixel, palette: &Palette, ramp: Option<u8>) -> [u8; 4] {
    match (pixel, ramp) {
        (Pixel::Indexed(index), _) => palette.colour(index),
        (Pixel::Rgba(colour), _) => colour,
        (Pixel::Player(shade), Some(ramp)) => palette.colour(ramp.wrapping_add(shade)),
        (Pixel::Player(shade), None) => {
            let grey = SHADES[usize::from(shade).min(SHADES.len() - 1)];
            [grey, grey, grey, 255]
        }
        (Pixel::Clear | Pixel::Shadow | Pixel::Outline, _) => [0; 4],
    }
}

/// A pixel's masks. Only a colour that is not fixed by a `ramp` is its owner's.
pub(super) fn masks(pixel: Pixel, ramp: Option<u8>) -> [u8; 4] {
    match pixel {
        Pixel::Player(_) if ramp.is_none() => [255, 0, 0, 255],
        Pixel::Shadow => [0, SHADOW, 0, 255],
        Pixel::Outline => [0, 0, 255, 255],
        _ => [0, 0, 0, 255],
    }
}

/// A pattern of `side` x `side` diamonds, as the square that it is from above.
pub(super) fn texture(tiles: &[Frame], side: usize, palette: &Palette) -> Picture {
    let width = side * TEXTURE_TILE;
    let [half_width, half_height] = TILE.map(|length| (length / 2) as f32);
    let pixel = |index: usize| {
        let (x, y) = (index % width, index / width);
        let tile = tiles.get(x / TEXTURE_TILE + side * (y / TEXTURE_TILE))?;
        let [u, v] = [x, y].map(|at| ((at % TEXTURE_TILE) as f32 + 0.5) / TEXTURE_TILE as f32);
        let row = (half_height * (1.0 + v - u)).round();
        // Rounding may step just outside the diamond.
        let margin = 2.0 * (row - half_height).abs();
        let column = (half_width * (u + v)).round().clamp(margin, 2.0 * half_width - margin);
        let pixel = tile.pixels.get(row as usize * tile.width + column as usize)?;
        Some(colour(*pixel, palette, None))
    };
    Picture { width, pixels: (0..width * width).map(|i| pixel(i).unwrap_or_default()).collect() }
}

impl Picture {
    pub(super) fn png(&self) -> Result<Vec<u8>, png::EncodingError> {
        let (mut file, height) = (Vec::new(), self.pixels.len() / self.width.max(1));
        let mut encoder = png::Encoder::new(&mut file, self.width as u32, height as u32);
        encoder.set_color(png::ColorType::Rgba);
        // Pictures from a palette repeat their colours, which filtering only hides.
        encoder.set_deflate_compression(png::DeflateCompression::Level(3));
        encoder.set_filter(png::Filter::NoFilter);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.pixels.as_flattened())?;
        writer.finish().map(|()| file)
    }
}
