//! The terrain as the player last saw it, which the renderer is sent whenever that changes in view.

use std::sync::Arc;

use bartizan_art::PictureError;
use bartizan_platform::Task;
use bartizan_render::{Relief, RenderError, Renderer, Surface};
use bartizan_rules::{Asset, Rules, TerrainId};
use bartizan_sim::{PlayerId, Tile, TileRect, View};
use glam::UVec2;

use crate::convert::{colour32, rgb};

type Pictures = Vec<Result<Vec<[u8; 4]>, PictureError>>;

#[derive(Default)]
pub(crate) struct Terrain {
    /// What the renderer has, row by row.
    sent: Vec<Option<TerrainId>>,
    /// Each terrain that has a picture, with the tiles that covers, in rising priority.
    textures: Vec<(TerrainId, u8, Asset)>,
    loading: Task<Pictures>,
    /// Loaded, and not yet with the renderer.
    loaded: Option<Pictures>,
    /// Which of `textures` the renderer has.
    usable: Vec<bool>,
    pub(super) errors: Vec<PictureError>,
}

/// The terrain of a tile as `eyes` believe it to be; with none, as it is.
pub(crate) fn terrain_for(
    view: &View<'_>,
    eyes: Option<PlayerId>,
    tile: Tile,
) -> Option<TerrainId> {
    eyes.map_or_else(|| view.ground().terrain(tile), |seat| view.believed_terrain(seat, tile))
}

/// The first tile of an area, and the one beyond its last.
pub(super) fn corners(TileRect { first, last }: TileRect) -> [UVec2; 2] {
    [first, last.offset(1, 1)].map(|tile| UVec2::new(tile.x.max(0) as u32, tile.y.max(0) as u32))
}

impl Terrain {
    pub(super) fn take_up(&mut self, rules: &Arc<Rules>) {
        self.sent.clear();
        let last = |(id, _)| rules.media.textures.iter().rfind(|texture| texture.of == id);
        let mut textures: Vec<_> =
            rules.terrains.iter().filter_map(last).take(Surface::MOST).collect();
        textures.sort_by_key(|texture| texture.priority);
        let textures = textures.iter().map(|it| (it.of, it.tiles as u8, rules.asset(&it.image)));
        let textures: Vec<_> = textures.collect();
        if textures != self.textures {
            let load = |(.., asset): (_, _, Asset)| bartizan_art::texture(&asset, Surface::SIDE);
            (self.textures, self.usable, self.loaded) = (textures.clone(), Vec::new(), None);
            self.loading = Task::start(move || textures.into_iter().map(load).collect());
        }
    }

    /// Waits for the pictures.
    pub(crate) fn finish(&mut self) {
        self.loaded = self.loading.finish().or(self.loaded.take());
    }

    pub(super) fn send(
        &mut self,
        view: &View<'_>,
        eyes: Option<PlayerId>,
        areas: &[TileRect],
        relief: &Relief,
        renderer: &mut Renderer,
    ) -> Result<(), RenderError> {
        if let Some(loaded) = self.loaded.take().or_else(|| self.loading.poll()) {
            self.usable = loaded.iter().map(Result::is_ok).collect();
            let pictures = loaded
                .into_iter()
                .map(|it| it.map_err(|error| self.errors.push(error)).unwrap_or_default());
            renderer.set_surfaces(&pictures.collect::<Vec<_>>());
            self.sent.clear();
        }
        let side = view.ground().side();
        if self.sent.is_empty() {
            self.sent = view.ground().tiles().map(|tile| terrain_for(view, eyes, tile)).collect();
            return renderer.set_ground(relief, self.looks(view));
        }
        for &area in areas {
            let mut stale = false;
            for tile in area.tiles() {
                let (now, sent) =
                    (terrain_for(view, eyes, tile), tile.index(side).map(|it| &mut self.sent[it]));
                stale |= sent.is_some_and(|sent| std::mem::replace(sent, now) != now);
            }
            if stale {
                renderer.repaint(corners(area), self.looks(view));
            }
        }
        Ok(())
    }

    fn looks(&self, view: &View<'_>) -> impl Fn(u32, u32) -> bartizan_render::Tile {
        let (side, terrains) = (view.ground().side().cast_unsigned(), &view.rules().terrains);
        let look = move |id: TerrainId| {
            let (terrain, index) =
                (terrains.get(id)?, self.textures.iter().position(|it| it.0 == id));
            let index = index.filter(|&index| self.usable.get(index) == Some(&true));
            let surface =
                index.map(|index| Surface { index: index as u8, tiles: self.textures[index].1 });
            Some(bartizan_render::Tile {
                colour: rgb(colour32(terrain.colour)),
                water: terrain.liquid,
                surface,
            })
        };
        move |x, y| self.sent[(y * side + x) as usize].and_then(look).unwrap_or_default()
    }
}
