//! `blendomatic.dat`: the masks through which one terrain spills over another.

use super::bytes::{Bytes, Result, damaged};

/// The box round a flat tile's diamond.
pub(crate) const TILE: [usize; 2] = [97, 49];
const DIAMOND: usize = 2353;
const MOST_MASKS: usize = 256;
/// The stored value that keeps all of a tile's own ground.
const KEEP: u8 = 128;

/// One style of edge.
pub(crate) struct Mode {
    pub(crate) masks: usize,
    /// The masks' boxes from top to bottom: how much of the neighbour shows, from 0 to 255.
    pub(crate) pixels: Vec<u8>,
}

pub(crate) fn modes(file: &[u8]) -> Result<Vec<Mode>> {
    let mut at = Bytes::at(file, 0);
    let (modes, masks) = (at.size()?, at.size()?);
    if !(1..=MOST_MASKS).contains(&masks) {
        return damaged(4, format!("a mode has 1 to {MOST_MASKS} masks, not {masks}"));
    }
    (0..modes).map(|_| mode(&mut at, masks)).collect()
}

fn mode(at: &mut Bytes<'_>, masks: usize) -> Result<Mode> {
    if at.size()? != DIAMOND {
        return damaged(at.offset - 4, format!("a mask should have {DIAMOND} pixels"));
    }
    // Flags, and a one-bit copy of every mask.
    at.take(masks + 4 * DIAMOND)?;
    let mut stored = at.take(masks * DIAMOND)?.iter();
    let [width, height] = TILE;
    let mut pixels = vec![0; masks * width * height];
    for (y, row) in pixels.chunks_mut(width).enumerate() {
        let margin = 2 * (y % height).abs_diff(height / 2);
        for (pixel, &kept) in row[margin..width - margin].iter_mut().zip(&mut stored) {
            *pixel = KEEP.saturating_sub(kept).saturating_mul(2);
        }
    }
    Ok(Mode { masks, pixels })
}
