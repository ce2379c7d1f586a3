//! JASC palettes: a count and then one colour a line, as text.

use super::bytes::{Result, damaged};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Palette(pub(crate) Vec<[u8; 3]>);

impl Palette {
    pub(crate) fn parse(file: &[u8]) -> Result<Self> {
        let mut lines = file.split(|&byte| byte == b'\n').scan(0, |next, line| {
            let offset = std::mem::replace(next, *next + line.len() + 1);
            Some((offset, str::from_utf8(line).unwrap_or_default().trim()))
        });
        let mut line = || lines.next().unwrap_or((file.len(), ""));
        if [line().1, line().1] != ["JASC-PAL", "0100"] {
            return damaged(0, "this is not a JASC palette");
        }
        let (offset, count) = line();
        let Ok(count) = count.parse::<usize>() else {
            return damaged(offset, "the number of colours is missing");
        };
        let colours = (0..count).map(|_| {
            let (offset, text) = line();
            let mut numbers = text.split_whitespace().map(|word| word.parse().ok());
            match [(); 3].map(|()| numbers.next().flatten()) {
                [Some(red), Some(green), Some(blue)] => Ok([red, green, blue]),
                _ => damaged(offset, "a colour should be three numbers from 0 to 255"),
            }
        });
        colours.collect::<Result<_>>().map(Self)
    }

    /// An opaque colour; black if the palette is too short.
    pub(crate) fn colour(&self, index: u8) -> [u8; 4] {
        let [red, green, blue] = self.0.get(usize::from(index)).copied().unwrap_or_default();
        [red, green, blue, 255]
    }
}
