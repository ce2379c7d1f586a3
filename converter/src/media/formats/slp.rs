//! SLP 2.0 sprites: frames whose rows are runs of drawing commands.

use super::bytes::{Bytes, Result, damaged};

const HEADER: usize = 32;
const FRAME_HEADER: usize = 32;
/// No frame is wider or taller, and no hotspot is further out.
const LONGEST_SIDE: usize = 4096;
/// The most pixels in all of a sprite's frames.
pub(crate) const MOST_PIXELS: usize = 32 << 20;
/// In place of a margin, this marks a row with nothing in it.
const BLANK_ROW: u16 = 0x8000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pixel {
    Clear,
    /// A place in the palette.
    Indexed(u8),
    Rgba([u8; 4]),
    /// A shade of the owner's colour, from 0 (dark) to 7.
    Player(u8),
    Shadow,
    Outline,
}

#[derive(Clone, Debug)]
pub(crate) struct Frame {
    pub(crate) width: usize,
    pub(crate) height: usize,
    /// The pixel that lands on the object's position.
    pub(crate) hotspot: [i32; 2],
    /// Row by row from the top.
    pub(crate) pixels: Vec<Pixel>,
}

pub(crate) fn frames(file: &[u8]) -> Result<Vec<Frame>> {
    let mut at = Bytes::at(file, 0);
    match at.take(4)? {
        b"2.0N" => {}
        [b'3' | b'4', b'.', ..] => return damaged(0, "this is a Definitive Edition sprite"),
        _ => return damaged(0, "this is not an SLP sprite of version 2.0"),
    }
    let count = at.size()?;
    Bytes::at(file, HEADER).take(count.saturating_mul(FRAME_HEADER))?;
    let mut room = MOST_PIXELS;
    (0..count).map(|index| frame(file, HEADER + index * FRAME_HEADER, &mut room)).collect()
}

fn frame(file: &[u8], start: usize, room: &mut usize) -> Result<Frame> {
    let mut at = Bytes::at(file, start);
    let (commands, edges, _palette, properties) = (at.size()?, at.size()?, at.u32()?, at.u32()?);
    let (width, height) = (at.size()?, at.size()?);
    let hotspot = [at.u32()?, at.u32()?].map(u32::cast_signed);
    if width.max(height) > LONGEST_SIDE {
        return damaged(start, format!("a frame of {width} x {height} is beyond {LONGEST_SIDE}"));
    } else if hotspot.iter().any(|along| along.unsigned_abs() as usize > LONGEST_SIDE) {
        return damaged(start, format!("the hotspot {hotspot:?} is beyond {LONGEST_SIDE}"));
    }
    // A row costs time even if it has no width.
    let Some(left) = room.checked_sub((width + 1) * height) else {
        return damaged(start, format!("the frames have more than {MOST_PIXELS} pixels"));
    };
    *room = left;
    let mut edges = Bytes::at(Bytes::at(file, edges).take(4 * height)?, 0);
    let mut commands = Bytes::at(Bytes::at(file, commands).take(4 * height)?, 0);

    let mut pixels = Vec::with_capacity(width * height);
    for _ in 0..height {
        let (margins, first) = ([edges.u16()?, edges.u16()?], commands.size()?);
        let end = pixels.len() + width;
        if !margins.contains(&BLANK_ROW) {
            pixels.resize(end.min(pixels.len() + usize::from(margins[0])), Pixel::Clear);
            let at = Bytes::at(file, first);
            Row { at, true_colour: properties & 7 == 7, pixels: &mut pixels, end }.draw()?;
        }
        pixels.resize(end, Pixel::Clear);
    }
    Ok(Frame { width, height, hotspot, pixels })
}

/// One row being drawn.
struct Row<'a> {
    at: Bytes<'a>,
    true_colour: bool,
    pixels: &'a mut Vec<Pixel>,
    /// How long `pixels` is once the row is full.
    end: usize,
}

impl Row<'_> {
    fn draw(mut self) -> Result<()> {
        let mut mirrored_only = false;
        // Some commands draw nothing, and rows may share them, so their number has a limit too.
        for _ in 0..4 * (self.end - self.pixels.len()) + 16 {
            let (start, drawn) = (self.at.offset, self.pixels.len());
            let command = self.at.u8()?;
            if command == 0x0F {
                return Ok(());
            }
            self.run(command)?;
            if std::mem::replace(&mut mirrored_only, command == 0x1E) {
                self.pixels.truncate(drawn);
            } else if self.pixels.len() > self.end {
                return damaged(start, "a row runs past the edge of its frame");
            }
        }
        damaged(self.at.offset, "a row has no end")
    }

    fn run(&mut self, command: u8) -> Result<()> {
        let (short, high) = (usize::from(command >> 2), usize::from(command >> 4));
        let count = match (command & 3, command & 0x0F, high) {
            (0, ..) => short,
            (1, ..) if short > 0 => short,
            (_, 2 | 3, _) => high * 256 + usize::from(self.at.u8()?),
            (_, 0x0E, 0..=3) => 0,
            (_, 0x0E, 4 | 6) => 1,
            (_, 0x0E, 5 | 7 | 9) | (.., 0) => self.at.u8()?.into(),
            _ => high,
        };
        match (command & 3, command & 0x0F, high) {
            (0, ..) | (_, 2, _) => self.copy(count, Self::colour),
            (1, ..) | (_, 3, _) => self.fill(count, |_| Ok(Pixel::Clear)),
            (_, 6, _) => self.copy(count, Self::shade),
            (_, 7, _) => self.fill(count, Self::colour),
            (_, 0x0A, _) => self.fill(count, Self::shade),
            (_, 0x0B, _) => self.fill(count, |_| Ok(Pixel::Shadow)),
            (_, 0x0E, 0..=7) => self.fill(count, |_| Ok(Pixel::Outline)),
            (_, 0x0E, 9) if self.true_colour => self.copy(count, |row| {
                let [blue, green, red, clearness] = row.at.array()?;
                Ok(Pixel::Rgba([red, green, blue, 255 - clearness]))
            }),
            _ => damaged(self.at.offset - 1, format!("{command:#04x} is not a command")),
        }
    }

    fn copy(&mut self, count: usize, read: fn(&mut Self) -> Result<Pixel>) -> Result<()> {
        (0..count).try_for_each(|_| read(self).map(|pixel| self.pixels.push(pixel)))
    }

    fn fill(&mut self, count: usize, read: fn(&mut Self) -> Result<Pixel>) -> Result<()> {
        let pixel = read(self)?;
        self.pixels.resize((self.pixels.len() + count).min(self.end + 1), pixel);
        Ok(())
    }

    fn colour(&mut self) -> Result<Pixel> {
        if !self.true_colour {
            return self.at.u8().map(Pixel::Indexed);
        }
        let [blue, green, red, alpha] = self.at.array()?;
        Ok(Pixel::Rgba([red, green, blue, alpha]))
    }

    fn shade(&mut self) -> Result<Pixel> {
        self.at.u8().map(Pixel::Player)
    }
}
