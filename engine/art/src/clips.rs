//! Cuts frames out of a sheet's pictures, and lays its clips over one another.

use bartizan_rules::api::media::{Clip, FileName, Sheet};
use bartizan_rules::{Asset, Rules};
use glam::{IVec2, UVec2, Vec2, Vec3};

use crate::Frame;
use crate::picture::{Picture, PictureError};
use crate::rig::STAND;

/// The most that fits a texture page, with a clear pixel all round.
const LONGEST_SIDE: u32 = 2040;
/// The most pixels in one strip of frames.
const MOST_PIXELS: u64 = 64 << 20;

/// A sheet's clips, with their files found.
#[derive(Debug)]
pub(crate) struct Clips {
    layers: Vec<Layer>,
    pub(crate) flat: bool,
    pub(crate) facing: Option<u32>,
}

#[derive(Debug)]
struct Layer {
    clip: Clip,
    image: Asset,
    masks: Option<Asset>,
}

/// One row of a clip's pictures.
struct Row {
    /// The colours and masks of each cell's pixels, as a [`Frame`] has them.
    cells: Vec<Vec<([u8; 4], [u8; 2])>>,
    size: IVec2,
    anchor: IVec2,
}

impl Clips {
    pub(crate) fn new(rules: &Rules, sheet: &Sheet) -> Self {
        let layers = sheet.clips.iter().map(|clip| Layer::new(rules, clip.clone())).collect();
        Self { layers, flat: sheet.flat, facing: sheet.facing }
    }

    /// One whole picture, standing.
    pub(crate) fn still(rules: &Rules, image: &FileName) -> Self {
        Self { layers: vec![Layer::new(rules, Clip::still(image))], flat: false, facing: None }
    }

    /// `Stand`, then every other animation that has a clip.
    pub(crate) fn animations(&self) -> Vec<String> {
        let mut names = vec![STAND.to_owned()];
        for name in self.layers.iter().flat_map(|layer| &layer.clip.during) {
            if !names.iter().any(|known| known == name.short()) {
                names.push(name.short().to_owned());
            }
        }
        names
    }

    pub(crate) fn facings(&self) -> u32 {
        self.layers.iter().map(|layer| layer.clip.facings).max().unwrap_or(1)
    }

    /// The clips of an animation. A sheet with none for standing shows its first.
    fn playing(&self, animation: &str) -> Vec<&Layer> {
        let plays = |layer: &&Layer| layer.clip.during.iter().any(|it| it.short() == animation);
        let layers: Vec<_> = self.layers.iter().filter(plays).collect();
        if layers.is_empty() { self.layers.iter().take(1).collect() } else { layers }
    }

    /// The seconds that one round of an animation takes, if it moves.
    pub(crate) fn time(&self, animation: &str) -> Option<f32> {
        let plays = |clip: &&Clip| clip.during.iter().any(|name| name.short() == animation);
        let clips = self.layers.iter().map(|layer| &layer.clip).filter(plays);
        clips.filter(|clip| clip.frames > 1 && clip.time > 0.0).map(|it| it.time).reduce(f32::max)
    }

    /// The frames of one animation in one of the sheet's facings.
    pub(crate) fn strip(&self, animation: &str, facing: u32) -> Result<Vec<Frame>, PictureError> {
        let (mut rows, mut frames, mut held) = (Vec::new(), 1, 0);
        let (mut low, mut high) = (IVec2::MAX, IVec2::MIN);
        for layer in self.playing(animation) {
            if layer.clip.only.is_some_and(|only| only != facing) {
                continue;
            }
            let row = layer.row(facing as f32 / self.facings() as f32)?;
            (low, high) = (low.min(-row.anchor), high.max(row.size - row.anchor));
            frames = row.cells.len().max(frames);
            held += row.cells.iter().map(Vec::len).sum::<usize>() as u64;
            let size = (high - low).as_u64vec2();
            if size.max_element() > u64::from(LONGEST_SIDE) {
                let cause = format!("a frame would be more than {LONGEST_SIDE} pixels across");
                return Err(PictureError::new(&layer.image, cause));
            } else if held.max(size.element_product() * frames as u64) > MOST_PIXELS {
                let cause = format!("one facing would have more than {MOST_PIXELS} pixels");
                return Err(PictureError::new(&layer.image, cause));
            }
            rows.push(row);
        }
        if rows.is_empty() {
            return Ok(vec![Frame::blank(1, 1, Vec2::ZERO, 1.0)]);
        }
        let size = (high - low).as_uvec2();
        let frame = |index: usize| {
            let mut frame = Frame::blank(size.x, size.y, -low.as_vec2(), 1.0);
            for row in &rows {
                row.draw(index * row.cells.len() / frames, -row.anchor - low, &mut frame);
            }
            frame.trimmed()
        };
        Ok((0..frames).map(frame).collect())
    }
}

impl Layer {
    fn new(rules: &Rules, clip: Clip) -> Self {
        let masks = clip.masks.as_ref().map(|masks| rules.asset(masks));
        Self { image: rules.asset(&clip.image), masks, clip }
    }

    /// The row that faces `turn` of a whole turn clockwise from the first.
    fn row(&self, turn: f32) -> Result<Row, PictureError> {
        let Clip { frames, facings, mirrored, anchor, time, .. } = self.clip;
        let rows = if mirrored { facings / 2 + 1 } else { facings };
        let facing = (turn * facings as f32).round() as u32 % facings;
        let (row, flipped) = if facing < rows { (facing, false) } else { (facings - facing, true) };

        let image = Picture::load(&self.image)?;
        let [width, height] = image.size;
        if width % frames != 0 || height % rows != 0 {
            let cause =
                format!("{width} x {height} does not divide into {frames} columns and {rows} rows");
            return Err(PictureError::new(&self.image, cause));
        }
        let masks = self.masks.as_ref().map(|asset| match Picture::load(asset)? {
            masks if masks.size == image.size => Ok(masks),
            _ => Err(PictureError::new(
                asset,
                format!("it is not {width} x {height}, as its image is"),
            )),
        });
        let masks = masks.transpose()?;

        let size = UVec2::new(width / frames, height / rows);
        let cell = |column: u32| {
            let pixel = |index: u32| {
                let x = if flipped { size.x - 1 - index % size.x } else { index % size.x };
                let (x, y) = (column * size.x + x, row * size.y + index / size.x);
                texel(image.pixel(x, y), masks.as_ref().map_or([0; 4], |masks| masks.pixel(x, y)))
            };
            (0..size.element_product()).map(pixel).collect()
        };
        let cells = (0..if time > 0.0 { frames } else { 1 }).map(cell).collect();
        let size = size.as_ivec2();
        let anchor = anchor.map_or(IVec2::new(size.x / 2, size.y), |anchor| anchor.0.into());
        let anchor = if flipped { anchor.with_x(size.x - anchor.x) } else { anchor };
        Ok(Row { cells, size, anchor })
    }
}

impl Row {
    fn draw(&self, cell: usize, corner: IVec2, frame: &mut Frame) {
        for (index, &(colour, [player, shadow])) in (0..).zip(&self.cells[cell]) {
            let at = corner + IVec2::new(index % self.size.x, index / self.size.x);
            let at = at.y as usize * frame.width as usize + at.x as usize;
            let over = |top: u8, under: u8| {
                top.saturating_add((u16::from(under) * u16::from(255 - colour[3]) / 255) as u8)
            };
            frame.colour[at] = [0, 1, 2, 3].map(|i| over(colour[i], frame.colour[at][i]));
            let [under, shaded] = frame.masks[at];
            frame.masks[at] = [over(player, under), shadow.max(shaded)];
        }
    }
}

/// A pixel of an image and of its masks, in a frame's terms. Where the owner's colour goes,
/// middle grey is that colour itself, and other greys run from it to black and to white.
fn texel(image: [u8; 4], masks: [u8; 4]) -> ([u8; 4], [u8; 2]) {
    let [red, green, blue, alpha] = image.map(|channel| f32::from(channel) / 255.0);
    let [player, shadow] = [0, 1].map(|i| f32::from(masks[i]) * f32::from(masks[3]) / 65025.0);
    let shade = (red + green + blue) * (2.0 / 3.0) - 1.0;
    let colour = Vec3::new(red, green, blue).lerp(Vec3::splat(shade.max(0.0)), player);
    let colour = ((colour * alpha).extend(alpha) * 255.0).round().as_u8vec4().to_array();
    let masks = [(1.0 - shade.abs()) * player * alpha * 170.0, shadow * 255.0];
    (colour, masks.map(|mask| mask.round() as u8))
}

/// A chequered block that stands in for a picture that cannot be shown.
pub(crate) fn placeholder() -> Frame {
    let mut frame = Frame::blank(24, 32, Vec2::new(12.0, 32.0), 1.0);
    for (index, pixel) in frame.colour.iter_mut().enumerate() {
        let lit = (index % 24 / 8 + index / 24 / 8) % 2 == 0;
        *pixel = if lit { [255, 0, 255, 255] } else { [24, 0, 24, 255] };
    }
    frame.trimmed()
}
