//! The interface's look: dark oak plates, brass edges and parchment lettering.

use std::sync::Arc;

use bartizan_rules::Asset;
use egui::{
    Color32, ColorImage, FontData, FontFamily, FontId, TextureHandle, TextureId, TextureOptions,
};

pub(crate) const INK: Color32 = Color32::from_rgb(244, 232, 206);
pub(crate) const FADED: Color32 = Color32::from_rgb(186, 168, 138);
pub(crate) const BRASS: Color32 = Color32::from_rgb(232, 190, 102);
pub(crate) const OLD_BRASS: Color32 = Color32::from_rgb(134, 102, 52);
pub(crate) const GOOD: Color32 = Color32::from_rgb(146, 216, 112);
pub(crate) const BAD: Color32 = Color32::from_rgb(255, 122, 100);
pub(crate) const NIGHT: Color32 = Color32::from_rgb(17, 13, 10);

/// The size of the picture of oak that plates repeat, and the height of one of its boards.
pub(super) const OAK: [usize; 2] = [512, 176];
const BOARD: usize = 44;
const HEADING: &str = "heading";

pub(crate) fn plain(size: f32) -> FontId {
    FontId::proportional(size)
}

pub(crate) fn heading(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name(HEADING.into()))
}

pub(crate) fn install(context: &egui::Context) {
    context.options_mut(|options| {
        // Plus and minus change the game's speed.
        options.zoom_with_keyboard = false;
        // A frame sends commands, so it must not be run twice.
        options.max_passes = std::num::NonZeroUsize::MIN;
    });
    install_fonts(context, None);
    let texture = context.load_texture("oak", oak_boards(), TextureOptions::LINEAR_REPEAT);
    context.data_mut(|data| data.insert_temp(egui::Id::unique("oak"), texture));
}

pub(super) fn oak(context: &egui::Context) -> TextureId {
    let texture = context.data(|data| data.get_temp::<TextureHandle>(egui::Id::unique("oak")));
    texture.map(|texture| texture.id()).unwrap_or_default()
}

/// A pack's font, if it is one.
pub(super) fn read_font(asset: &Asset) -> Result<Vec<u8>, String> {
    let failed = |cause: &dyn std::fmt::Display| format!("cannot use the font {asset}: {cause}");
    let bytes = asset.read().map_err(|cause| failed(&cause))?;
    skrifa::FontRef::from_index(&bytes, 0).map_err(|cause| failed(&cause))?;
    Ok(bytes)
}

/// The built-in fonts, and after them `extra`, for the letters that they lack.
pub(super) fn install_fonts(context: &egui::Context, extra: Option<Vec<u8>>) {
    let mut fonts = egui::FontDefinitions::default();
    let mut fallbacks = fonts.families.remove(&FontFamily::Proportional).unwrap_or_default();
    if let Some(extra) = extra {
        fonts.font_data.insert("extra".into(), Arc::new(FontData::from_owned(extra)));
        fallbacks.insert(0, "extra".into());
    }
    for (name, family, font) in [
        ("plain", FontFamily::Proportional, dejavu::sans_condensed::regular()),
        (HEADING, FontFamily::Name(HEADING.into()), dejavu::serif_condensed::bold()),
    ] {
        fonts.font_data.insert(name.into(), Arc::new(FontData::from_static(font)));
        fonts.families.insert(family, [&[name.to_owned()], &fallbacks[..]].concat());
    }
    context.set_fonts(fonts);
}

/// Level boards, each with a grain that wanders along it and comes back to where it began.
fn oak_boards() -> ColorImage {
    let mut random = fastrand::Rng::with_seed(3);
    let streaks: Vec<f32> = (0..256).map(|_| random.f32()).collect();
    let streak = |at: f32| {
        let [from, to] = [0, 1].map(|next| streaks[(at as usize + next) % streaks.len()]);
        from + (to - from) * at.fract() - 0.5
    };
    let pixel = |index: usize| {
        let (turn, y) =
            (index as f32 % OAK[0] as f32 / OAK[0] as f32 * std::f32::consts::TAU, index / OAK[0]);
        let (board, within) = (streaks[y / BOARD] * 90.0, (y % BOARD) as f32);
        let wander = 3.0 * (turn + board + within * 0.05).sin()
            + 1.2 * (3.0 * turn + board * 2.0 - within * 0.11).sin();
        let at = 10.0 + board + within + wander;
        let joint = if within < 1.0 {
            0.5
        } else if within < 2.0 {
            1.15
        } else {
            1.0
        };
        let light = joint
            * (0.9
                + board * 0.002
                + 0.3 * streak(at * 0.9)
                + 0.22 * streak(at * 0.17)
                + 0.07 * random.f32());
        let [red, green, blue] = [84.0, 58.0, 38.0].map(|channel| (channel * light) as u8);
        Color32::from_rgb(red, green, blue)
    };
    ColorImage::new(OAK, (0..OAK[0] * OAK[1]).map(pixel).collect())
}
