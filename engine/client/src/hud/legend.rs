//! The colours in which a small map shows the ground and nature's things.

use bartizan_rules::{Id, KindId, Rules, TerrainId};
use bartizan_sim::{Entity, PlayerId, Tile, View};
use egui::Color32;

use crate::convert::colour32;

/// A colour that is nearer than this to the ground's, over its three channels, is brightened.
const LEAST_GAP: u32 = 150;

/// How an entity is marked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ink {
    Colour(Color32),
    /// Darker ground.
    Shadow,
    /// Its owner's colour.
    Owner,
}

#[derive(Default)]
pub(crate) struct Legend {
    /// By terrain: shaded, flat and sunlit.
    terrains: Vec<[Color32; 3]>,
    /// What maps cover whole areas with, such as trees. It does not show as a resource.
    covers: Vec<KindId>,
}

impl Legend {
    pub(crate) fn new(rules: &Rules) -> Self {
        let mut terrains = Vec::new();
        for (id, terrain) in rules.terrains.iter() {
            let given = rules.media.minimap_colours.iter().rfind(|it| it.of == id);
            let shades = [0.72, 0.9, 1.08].map(|light| lit(colour32(terrain.colour), light));
            terrains.resize(terrains.len().max(id.index() + 1), [Color32::BLACK; 3]);
            terrains[id.index()] =
                given.map_or(shades, |it| [it.shaded, it.flat, it.sunlit].map(colour32));
        }
        Self { terrains, covers: rules.maps.iter().flat_map(|(_, map)| map.covers()).collect() }
    }

    /// The colour of a tile that has `terrain`.
    pub(crate) fn ground(&self, view: &View<'_>, tile: Tile, terrain: TerrainId) -> Color32 {
        let Some(&[shaded, flat, sunlit]) = self.terrains.get(terrain.index()) else {
            return Color32::BLACK;
        };
        // As on the screen, ground that rises along x faces the sun.
        let [behind, ahead] = [-1, 1].map(|step| view.ground().height(tile.offset(step, 0)));
        match behind.zip(ahead) {
            Some((behind, ahead)) if ahead > behind => sunlit,
            Some((behind, ahead)) if ahead < behind => shaded,
            _ => flat,
        }
    }

    /// `None` for what does not show.
    pub(crate) fn ink<'a>(&self, view: &View<'a>, entity: &Entity<'a>) -> Option<Ink> {
        let (kind, blip) = (entity.kind, entity.kind.blip.as_ref());
        let has_body = kind.footprint.is_some() || kind.collision.is_some();
        if !entity.alive || !blip.map_or(has_body, |blip| blip.shown) {
            return None;
        } else if entity.owner != PlayerId::NATURE {
            return Some(Ink::Owner);
        }
        let yielded = || {
            let yields = view.yields(entity).filter(|_| !self.covers.contains(&kind.forms.entity));
            Some(view.rules().resources.get(yields?.resource)?.colour)
        };
        Some(match blip.and_then(|blip| blip.colour).or_else(yielded) {
            Some(colour) => Ink::Colour(colour32(colour)),
            None if kind.footprint.is_some() => Ink::Shadow,
            None => Ink::Owner,
        })
    }
}

impl Ink {
    /// The colour that it makes on `ground`.
    pub(crate) fn on(self, ground: impl FnOnce() -> Color32, owner: Color32) -> Color32 {
        match self {
            Self::Colour(colour) => colour,
            Self::Shadow => lit(ground(), 0.6),
            Self::Owner => {
                let pairs = owner.to_array().into_iter().zip(ground().to_array());
                let gap: u32 = pairs.map(|(a, b)| u32::from(a.abs_diff(b))).sum();
                if gap < LEAST_GAP { lit(owner, 1.45) } else { owner }
            }
        }
    }
}

/// A colour under more or less light.
pub(super) fn lit(colour: Color32, light: f32) -> Color32 {
    let [red, green, blue, _] = colour.to_array().map(|it| (f32::from(it) * light) as u8);
    Color32::from_rgb(red, green, blue)
}
