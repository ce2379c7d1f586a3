//! The interface's pictures, all on one texture so that they take one draw call.

use std::rc::Rc;

use bartizan_art::Frame;
use egui::{Color32, ColorImage, Rect, TextureHandle, TextureId, TextureOptions, pos2, vec2};
use glam::Vec2;
use rustc_hash::FxHashMap;

/// Pictures along each side of the texture, and pixels along each side of one.
const CELLS: usize = 21;
const SIDE: usize = 96;
/// A frame adds no more once it has added this many pixels, which bounds its cost.
const BATCH: usize = SIDE * SIDE / 2;

/// A frame, and how much of it a square shows.
pub(crate) enum Framed {
    Whole(Rc<Frame>),
    /// Only the upper part, if it is tall.
    Bust(Rc<Frame>),
}

#[derive(Default)]
pub(crate) struct Album {
    texture: Option<TextureHandle>,
    cells: FxHashMap<(u64, bool, Color32, usize), usize>,
    /// The pixels that have been asked for in this frame, and were new.
    added: usize,
}

impl Album {
    /// Whether the last frame had all the pictures that it asked for.
    pub(crate) fn is_complete(&self) -> bool {
        self.added < BATCH
    }

    pub(crate) fn begin_frame(&mut self) {
        self.added = 0;
        if self.cells.len() + 2 > CELLS * CELLS {
            self.cells.clear();
        }
    }

    /// Makes the texture. That takes longer than a frame, so it is best done in the first.
    pub(crate) fn open(&mut self, context: &egui::Context) {
        self.texture.get_or_insert_with(|| {
            let blank = ColorImage::filled([CELLS * SIDE; 2], Color32::TRANSPARENT);
            context.load_texture("album", blank, TextureOptions::LINEAR)
        });
    }

    /// Where a picture is, for showing about `pixels` wide.
    pub(crate) fn find(
        &mut self,
        context: &egui::Context,
        picture: &Framed,
        player: Color32,
        pixels: f32,
    ) -> Option<(TextureId, Rect)> {
        let (Framed::Whole(frame) | Framed::Bust(frame)) = picture;
        let (bust, side) =
            (matches!(picture, Framed::Bust(_)), if pixels > 50.0 { SIDE } else { SIDE / 2 });
        self.open(context);
        let texture = self.texture.as_mut()?;
        let corner = |cell: usize| [cell % CELLS * SIDE, cell / CELLS * SIDE];
        let (key, next) = ((frame.key, bust, player, side), self.cells.len());
        if !self.cells.contains_key(&key) {
            self.added += side * side;
            if self.added - side * side >= BATCH {
                return None;
            }
            texture.set_partial(
                corner(next),
                crop(frame, player, bust, side),
                TextureOptions::LINEAR,
            );
        }
        let [x, y] = corner(*self.cells.entry(key).or_insert(next));
        let cell = Rect::from_min_size(pos2(x as f32, y as f32), vec2(side as f32, side as f32));
        Some((texture.id(), cell.shrink(0.5) / (CELLS * SIDE) as f32))
    }
}

/// A square of `pixels` a side that holds the frame's body; with `bust`, only the upper part of a
/// tall one.
pub(super) fn crop(frame: &Frame, player: Color32, bust: bool, pixels: usize) -> ColorImage {
    let [mut low, high] = frame.body;
    if bust {
        low.y = low.y.max(frame.crown - 3.0);
    }
    let size = high - low;
    let side = size.x.max(size.y * if bust { 0.72 } else { 1.0 }) * 1.04;
    let corner =
        Vec2::new(low.x + (size.x - side) / 2.0, low.y + ((size.y - side) / 2.0).min(-side * 0.02));
    let pixel = |index: usize| {
        let at = Vec2::new((index % pixels) as f32, (index / pixels) as f32);
        let taps = [[0.4, 0.1], [0.9, 0.4], [0.1, 0.6], [0.6, 0.9]].map(|tap| {
            frame.pixel(
                corner + (at + Vec2::from(tap)) * side / pixels as f32,
                crate::convert::rgb(player),
            )
        });
        [0, 1, 2, 3]
            .map(|channel| (taps.iter().map(|tap| u16::from(tap[channel])).sum::<u16>() / 4) as u8)
    };
    let bytes: Vec<u8> = (0..pixels * pixels).flat_map(pixel).collect();
    ColorImage::from_rgba_premultiplied([pixels; 2], &bytes)
}
