//! Bakes a pack's models into one picture, to judge them side by side.
//!
//! ```text
//! cargo run -p bartizan-art --example sheet -- PACK OUT.png [NAME[:ANIMATION]]...
//! ```
//!
//! A name selects every model whose full name contains it. With an animation it shows that
//! animation's frames.

use std::collections::HashSet;
use std::error::Error;
use std::path::PathBuf;

use bartizan_art::{Frame, Library, Look};
use glam::Vec2;

const WIDTH: usize = 1900;
const ZOOM: f32 = 2.0;
const GRASS: [f32; 3] = [104.0, 142.0, 66.0];
const PLAYER: [u8; 3] = [48, 100, 230];

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [pack, out, wanted @ ..] = &arguments[..] else {
        return Err("usage: sheet PACK OUT.png [NAME[:ANIMATION]]...".into());
    };
    let pack = PathBuf::from(pack);
    let packs = bartizan_rules::Library::new(pack.parent().map(Into::into), Vec::new());
    let checked =
        packs.stack(&[pack]).map_or_else(bartizan_rules::Checked::failed, bartizan_rules::check);
    checked.diagnostics.iter().for_each(|diagnostic| eprintln!("{diagnostic}"));
    let rules = checked.rules.ok_or("the pack has errors")?;

    let names: HashSet<_> = rules.sprites().map(|(name, _)| name.as_str()).collect();
    let is_part =
        |name: &str| name.rsplit_once('.').is_some_and(|(outer, _)| names.contains(outer));

    let mut library = Library::default();
    let mut looks = Vec::new();
    for choice in wanted.iter().map(String::as_str).chain(wanted.is_empty().then_some("")) {
        let (part, animation, frames) =
            choice.split_once(':').map_or((choice, "Stand", 1), |(a, b)| (a, b, 10));
        let chosen = |name: &str| name.contains(part) && !is_part(name);
        for (_, sprite) in rules.sprites().filter(|(name, _)| chosen(name.as_str())) {
            let sheet = library.add(&rules, sprite);
            let look = |frame| Look { animation, phase: frame as f32 / 9.5, ..Look::STILL };
            looks.extend((0..frames).map(|frame| (sheet, look(frame))));
        }
    }
    for &(sheet, look) in &looks {
        library.frame(sheet, look);
    }
    library.finish();

    let mut page = Page::default();
    for (sheet, look) in looks {
        page.add(library.frame(sheet, look).ok_or("a frame was not baked")?);
    }
    let height = (page.pixels.len() / WIDTH) as u32;
    let mut encoder = png::Encoder::new(std::fs::File::create(out)?, WIDTH as u32, height);
    encoder.set_color(png::ColorType::Rgb);
    Ok(encoder.write_header()?.write_image_data(page.pixels.as_flattened())?)
}

/// Pictures in rows, on grass.
#[derive(Default)]
struct Page {
    pixels: Vec<[u8; 3]>,
    left: usize,
    top: usize,
}

impl Page {
    fn add(&mut self, frame: &Frame) {
        let [width, height] = [frame.width, frame.height]
            .map(|side| ((side as f32 / frame.density * ZOOM) as usize).min(WIDTH));
        if self.left + width > WIDTH {
            (self.left, self.top) = (0, self.pixels.len() / WIDTH);
        }
        let rows = (self.top + height).max(self.pixels.len() / WIDTH);
        self.pixels.resize(rows * WIDTH, GRASS.map(|channel| channel as u8));
        for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
            let offset =
                (Vec2::new(x as f32, y as f32) + 0.5) / ZOOM - frame.anchor / frame.density;
            let body = frame.pixel(offset, PLAYER).map(f32::from);
            let ground = (1.0 - frame.shadow(offset)) * (1.0 - body[3] / 255.0);
            self.pixels[(self.top + y) * WIDTH + self.left + x] =
                [0, 1, 2].map(|channel| (body[channel] + GRASS[channel] * ground) as u8);
        }
        self.left += width;
    }
}
