//! Reads PNG files.

use std::io::Cursor;

use bartizan_rules::Asset;

const MOST_PIXELS: u64 = 64 << 20;

/// Why a picture cannot be shown.
#[derive(Clone, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[error("cannot show {file}: {cause}")]
pub struct PictureError {
    file: String,
    cause: String,
}

impl PictureError {
    pub(crate) fn new(asset: &Asset, cause: impl ToString) -> Self {
        Self { file: asset.to_string(), cause: cause.to_string() }
    }
}

pub(crate) struct Picture {
    pub(crate) size: [u32; 2],
    channels: usize,
    bytes: Vec<u8>,
}

impl Picture {
    pub(crate) fn load(asset: &Asset) -> Result<Self, PictureError> {
        Self::decode(asset).map_err(|cause| PictureError::new(asset, cause))
    }

    fn decode(asset: &Asset) -> Result<Self, Box<dyn std::error::Error>> {
        let mut decoder = png::Decoder::new(Cursor::new(asset.read()?));
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let mut reader = decoder.read_info()?;
        let (width, height) = reader.info().size();
        if u64::from(width) * u64::from(height) > MOST_PIXELS {
            return Err(format!("it has more than {MOST_PIXELS} pixels").into());
        }
        let mut bytes = vec![0; reader.output_buffer_size().unwrap_or_default()];
        let first = reader.next_frame(&mut bytes)?;
        Ok(Self { size: [first.width, first.height], channels: first.color_type.samples(), bytes })
    }

    /// Red, green, blue and opacity, not premultiplied.
    pub(crate) fn pixel(&self, x: u32, y: u32) -> [u8; 4] {
        let start = (y * self.size[0] + x) as usize * self.channels;
        match self.bytes[start..start + self.channels] {
            [grey] => [grey, grey, grey, 255],
            [grey, alpha] => [grey, grey, grey, alpha],
            [red, green, blue] => [red, green, blue, 255],
            [red, green, blue, alpha] => [red, green, blue, alpha],
            _ => [0; 4],
        }
    }
}

/// A picture as a square of `side` opaque pixels that repeats without a seam if the file does.
pub fn texture(asset: &Asset, side: u32) -> Result<Vec<[u8; 4]>, PictureError> {
    let picture = Picture::load(asset)?;
    let [width, height] = picture.size;
    let pixel = |index: u32| {
        let taps = [[1, 1], [3, 1], [1, 3], [3, 3]].map(|[x, y]| {
            let along =
                |at: u32, length: u32| u64::from(at) * u64::from(length) / u64::from(4 * side);
            let (x, y) = (index % side * 4 + x, index / side * 4 + y);
            picture.pixel(along(x, width) as u32, along(y, height) as u32)
        });
        let mean = |channel: usize| taps.iter().map(|tap| u16::from(tap[channel])).sum::<u16>() / 4;
        [mean(0) as u8, mean(1) as u8, mean(2) as u8, u8::MAX]
    };
    Ok((0..side * side).map(pixel).collect())
}
