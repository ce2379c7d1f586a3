//! What needs a look at the whole map: the minimap's picture, and the counts of workers.
//!
//! The map is swept a few bands in each frame, so that a frame's cost does not grow with the map.

use std::collections::BTreeMap;

use bartizan_rules::{ResourceId, Rules};
use bartizan_sim::{Entity, PlayerId, Shape, Tile, View};
use egui::{Color32, ColorImage, TextureHandle, TextureOptions};
use glam::{USizeVec2, Vec2};

use super::legend::{Legend, lit};
use crate::client::Client;
use crate::convert::{half_footprint, loose};
use crate::input::Idler;
use crate::queries::is_worker;
use crate::world::{brightness, terrain_for};

/// The side of the picture, in pixels, whatever the map's.
const SIDE: usize = 192;
/// The tiles across one band.
const BAND: i32 = 4;
/// The entities and pixels that are looked at in a second.
const PACE: f32 = 130_000.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Mode {
    #[default]
    Everything,
    Fighters,
    Economy,
}

#[derive(Default)]
pub(crate) struct Counts {
    pub(crate) idle: usize,
    gatherers: BTreeMap<ResourceId, usize>,
}

impl Counts {
    pub(crate) fn at_work(&self, resource: ResourceId) -> usize {
        self.gatherers.get(&resource).copied().unwrap_or(0)
    }
}

#[derive(Default)]
pub(crate) struct Survey {
    pub(crate) mode: Mode,
    /// The results of the last whole sweep.
    pub(crate) picture: Option<TextureHandle>,
    pub(crate) counts: Counts,
    sweep: Sweep,
    legend: Legend,
}

#[derive(Default)]
struct Sweep {
    /// The first row of tiles that has not been looked at.
    row: i32,
    /// Each with the rank of what painted it, which only an equal or a higher one paints over.
    pixels: Vec<(Color32, u8)>,
    counts: Counts,
}

impl Survey {
    pub(super) fn take_up(&mut self, rules: &Rules) {
        self.legend = Legend::new(rules);
    }

    /// Has the next frame look at the whole map, because much of it has changed at once.
    pub(crate) fn start_afresh(&mut self) {
        (self.picture, self.sweep) = Default::default();
    }

    pub(super) fn next_mode(&mut self) {
        self.mode = match self.mode {
            Mode::Everything => Mode::Fighters,
            Mode::Fighters => Mode::Economy,
            Mode::Economy => Mode::Everything,
        };
    }
}

impl Client {
    /// Goes on with the sweep. The first is done at once.
    pub(super) fn sweep(&mut self, context: &egui::Context, view: &View<'_>, elapsed: f32) {
        let (mut sweep, side) = (std::mem::take(&mut self.hud.survey.sweep), view.ground().side());
        let mut budget =
            if self.hud.survey.picture.is_some() { (elapsed * PACE) as usize } else { usize::MAX };
        sweep.pixels.resize(SIDE * SIDE, (Color32::BLACK, 0));
        while budget > 0 && sweep.row < side {
            budget = budget.saturating_sub(self.sweep_band(view, &mut sweep));
        }
        if sweep.row < side {
            return self.hud.survey.sweep = sweep;
        }
        for recalled in self.eyes().into_iter().flat_map(|seat| view.recollections(seat)) {
            self.plot(view, &recalled.entity, &mut sweep);
        }
        let (image, survey) = (
            ColorImage::new([SIDE; 2], sweep.pixels.iter().map(|it| it.0).collect()),
            &mut self.hud.survey,
        );
        match &mut survey.picture {
            Some(picture) => picture.set_partial([0, 0], image, TextureOptions::LINEAR),
            None => {
                survey.picture =
                    Some(context.load_texture("minimap", image, TextureOptions::LINEAR))
            }
        }
        survey.counts = sweep.counts;
    }

    /// Gives the work that it took.
    fn sweep_band(&self, view: &View<'_>, sweep: &mut Sweep) -> usize {
        let (side, eyes) = (view.ground().side(), self.eyes());
        let rows = sweep.row..(sweep.row + BAND).min(side);
        let tile_at = |pixel: usize| (2 * pixel as i32 + 1) * side / (2 * SIDE as i32);
        let mut work = 0;
        for y in (0..SIDE).filter(|&y| rows.contains(&tile_at(y))) {
            let mut last = (-1, Color32::BLACK);
            for (x, pixel) in
                sweep.pixels[y * SIDE..][..SIDE].iter_mut().enumerate().filter(|(_, it)| it.1 == 0)
            {
                if last.0 != tile_at(x) {
                    last = (tile_at(x), self.shade(view, Tile { x: tile_at(x), y: tile_at(y) }));
                }
                pixel.0 = last.1;
            }
            work += SIDE;
        }
        let band = Shape {
            max: Tile { x: side, y: rows.end }.corner(),
            ..Shape::point(Tile { x: 0, y: rows.start }.corner())
        };
        for entity in view.touching(band, |_| true).filter(|it| rows.contains(&it.at.tile().y)) {
            work += 2;
            let is_public = || {
                entity.kind.blip.as_ref().is_some_and(|blip| blip.public)
                    && brightness(view, eyes, entity.at.tile()) > 0
            };
            if eyes.is_none_or(|seat| view.knows(seat, &entity)) || is_public() {
                self.plot(view, &entity, sweep);
            }
            let is_own = entity.owner == self.seat && entity.alive;
            if is_own && entity.kind.movement.is_some() && is_worker(view, &entity) {
                sweep.counts.idle += usize::from(Idler::of(view, &entity).is_some());
                if let Some(resource) = view.gathering(&entity) {
                    *sweep.counts.gatherers.entry(resource).or_default() += 1;
                }
            }
        }
        sweep.row = rows.end;
        work + 20
    }

    /// The colour of the ground, under its fog.
    fn shade(&self, view: &View<'_>, tile: Tile) -> Color32 {
        let light = f32::from(brightness(view, self.eyes(), tile)) / 255.0;
        let terrain = terrain_for(view, self.eyes(), tile).filter(|_| light > 0.0);
        terrain.map_or(Color32::BLACK, |terrain| {
            lit(self.hud.survey.legend.ground(view, tile, terrain), light.sqrt())
        })
    }

    fn plot<'a>(&self, view: &View<'a>, entity: &Entity<'a>, sweep: &mut Sweep) -> Option<()> {
        let (survey, fixed) = (&self.hud.survey, entity.kind.footprint.is_some());
        let is_economic = || {
            fixed
                || is_worker(view, entity)
                || view.yields(entity).is_some()
                || entity.kind.trade.is_some()
        };
        let ink = survey.legend.ink(view, entity).filter(|_| {
            survey.mode == Mode::Everything || (survey.mode == Mode::Economy) == is_economic()
        })?;
        let owner = self.settings.palette().player(entity.owner);
        let colour = || ink.on(|| self.shade(view, entity.at.tile()), owner);
        let (colour, rank, least) = match entity.owner {
            _ if self.selection.contains(entity.id) => (Color32::WHITE, 3, 1.6),
            PlayerId::NATURE => (colour(), 1, 0.8),
            _ => (colour(), 2, 1.6),
        };
        let scale = SIDE as f32 / view.ground().side() as f32;
        let (middle, half) = (
            loose(entity.at) * scale + 0.5,
            (half_footprint(entity.kind).unwrap_or_default() * scale).max(Vec2::splat(least)),
        );
        let [low, high] =
            [middle - half, middle + half].map(|at| at.as_usizevec2().min(USizeVec2::splat(SIDE)));
        for y in low.y..high.y {
            let row = sweep.pixels[y * SIDE + low.x..y * SIDE + high.x].iter_mut();
            row.filter(|pixel| pixel.1 <= rank).for_each(|pixel| *pixel = (colour, rank));
        }
        Some(())
    }
}
