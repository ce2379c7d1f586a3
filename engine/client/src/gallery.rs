//! The art of the rules in force: sheets for the map, and portraits for the interface.

use std::collections::{BTreeMap, HashMap};

use bartizan_art::{Frame, Library, Look, SheetId};
use bartizan_rules::api::ObjectName;
use bartizan_rules::api::art::Sprite;
use bartizan_rules::api::media::FileName;
use bartizan_rules::{Kind, Rules, TechId};
use bartizan_sim::PlayerId;
use egui::{ColorImage, TextureHandle, TextureId};
use glam::Vec2;

use crate::convert::{player_colour, rgb};

const PORTRAIT_SIDE: usize = 96;

#[derive(Default)]
pub(crate) struct Gallery {
    pub(crate) library: Library,
    sheets: BTreeMap<ObjectName, SheetId>,
    icons: BTreeMap<FileName, SheetId>,
    portraits: HashMap<(u64, PlayerId), TextureHandle>,
}

impl Gallery {
    /// Forgets what the names stood for. What is baked stays, and serves any model that is unchanged.
    pub(crate) fn rules_changed(&mut self) {
        self.sheets.clear();
        self.icons.clear();
        self.portraits.clear();
    }

    pub(crate) fn sheet(&mut self, rules: &Rules, kind: &Kind) -> Option<SheetId> {
        self.sheet_named(rules, kind.sprite.as_ref()?)
    }

    pub(crate) fn sheet_named(&mut self, rules: &Rules, name: &ObjectName) -> Option<SheetId> {
        if let Some(&sheet) = self.sheets.get(name) {
            return Some(sheet);
        }
        let sheet = self.library.add(rules, rules.sprite(name)?);
        self.sheets.insert(name.clone(), sheet);
        Some(sheet)
    }

    /// A square picture of a kind, once it is baked.
    pub(crate) fn portrait(
        &mut self,
        context: &egui::Context,
        rules: &Rules,
        kind: &Kind,
        owner: PlayerId,
    ) -> Option<TextureId> {
        if let Sprite::Sheet(sheet) = rules.sprite(kind.sprite.as_ref()?)?
            && let Some(image) = &sheet.icon
        {
            return self.icon(context, rules, image);
        }
        // A building that is walked through is best known by its solid part.
        let open = kind.footprint.as_ref().is_some_and(|footprint| !footprint.solid);
        let core =
            kind.pieces.iter().find(|piece| open && piece.solid > 0 && piece.sprite.is_some());
        let sheet =
            self.sheet_named(rules, core.map_or(&kind.sprite, |it| &it.sprite).as_ref()?)?;
        self.square(context, sheet, owner, kind.footprint.is_none())
    }

    /// A tech's icon, if it has one, once it is loaded.
    pub(crate) fn tech_icon(
        &mut self,
        context: &egui::Context,
        rules: &Rules,
        tech: TechId,
    ) -> Option<TextureId> {
        self.icon(
            context,
            rules,
            &rules.media.tech_icons.iter().rfind(|icon| icon.of == tech)?.image,
        )
    }

    fn icon(
        &mut self,
        context: &egui::Context,
        rules: &Rules,
        image: &FileName,
    ) -> Option<TextureId> {
        let add = || self.library.add_picture(rules, image);
        let sheet = *self.icons.entry(image.clone()).or_insert_with(add);
        self.square(context, sheet, PlayerId::NATURE, false)
    }

    fn square(
        &mut self,
        context: &egui::Context,
        sheet: SheetId,
        owner: PlayerId,
        bust: bool,
    ) -> Option<TextureId> {
        let frame = self.library.frame(sheet, Look::STILL)?;
        let texture = self.portraits.entry((frame.key, owner)).or_insert_with(|| {
            let image = crop(frame, rgb(player_colour(owner)), bust);
            context.load_texture("portrait", image, egui::TextureOptions::LINEAR)
        });
        Some(texture.id())
    }
}

/// A square that holds the frame's body; with `bust`, only the upper part of a tall one.
fn crop(frame: &Frame, player: [u8; 3], bust: bool) -> ColorImage {
    let [mut low, high] = frame.body;
    if bust {
        low.y = low.y.max(frame.crown - 3.0);
    }
    let size = high - low;
    let side = size.x.max(size.y * if bust { 0.72 } else { 1.0 }) * 1.04;
    let corner =
        Vec2::new(low.x + (size.x - side) / 2.0, low.y + ((size.y - side) / 2.0).min(-side * 0.03));
    let pixel = |index: usize| {
        let at = Vec2::new((index % PORTRAIT_SIDE) as f32, (index / PORTRAIT_SIDE) as f32);
        let taps = [[0.4, 0.1], [0.9, 0.4], [0.1, 0.6], [0.6, 0.9]].map(|tap| {
            frame.pixel(corner + (at + Vec2::from(tap)) * side / PORTRAIT_SIDE as f32, player)
        });
        [0, 1, 2, 3]
            .map(|channel| (taps.iter().map(|tap| u16::from(tap[channel])).sum::<u16>() / 4) as u8)
    };
    let pixels: Vec<u8> = (0..PORTRAIT_SIDE * PORTRAIT_SIDE).flat_map(pixel).collect();
    ColorImage::from_rgba_premultiplied([PORTRAIT_SIDE; 2], &pixels)
}
