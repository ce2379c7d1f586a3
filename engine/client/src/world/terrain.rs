//! The terrain as the player last saw it, which the renderer is sent whenever that changes in view.

use bartizan_render::{RenderError, Renderer};
use bartizan_rules::TerrainId;
use bartizan_sim::{PlayerId, Tile, TileRect, View};

use crate::convert::{colour32, rgb};

/// What the renderer has, row by row.
#[derive(Default)]
pub(super) struct Terrain(Vec<Option<TerrainId>>);

/// The terrain of a tile as `eyes` believe it to be; with none, as it is.
pub(crate) fn terrain_for(
    view: &View<'_>,
    eyes: Option<PlayerId>,
    tile: Tile,
) -> Option<TerrainId> {
    eyes.map_or_else(|| view.ground().terrain(tile), |seat| view.believed_terrain(seat, tile))
}

impl Terrain {
    pub(super) fn send(
        &mut self,
        view: &View<'_>,
        eyes: Option<PlayerId>,
        in_view: Option<TileRect>,
        renderer: &mut Renderer,
    ) -> Result<(), RenderError> {
        let side = view.ground().side();
        let is_stale = |tile: Tile| {
            let sent = tile.index(side).and_then(|index| self.0.get(index));
            sent.is_some_and(|&sent| sent != terrain_for(view, eyes, tile))
        };
        if !self.0.is_empty() && !in_view.into_iter().flat_map(TileRect::tiles).any(is_stale) {
            return Ok(());
        }
        self.0 = view.ground().tiles().map(|tile| terrain_for(view, eyes, tile)).collect();
        let side = side.cast_unsigned();
        renderer.set_ground(side, side, |x, y| {
            let look = self.0[(y * side + x) as usize].and_then(|it| view.rules().terrains.get(it));
            look.map_or_else(Default::default, |look| bartizan_render::Tile {
                colour: rgb(colour32(look.colour)),
                water: look.liquid,
            })
        })
    }
}
