//! A graphic and its deltas as clips.

use std::collections::BTreeSet;

use super::Declarer;
use crate::dat::{Dat, Graphic, GraphicId};
use crate::document::Object;
use crate::media::{Export, Grid};
use crate::translate::sheet::{tidy, within};

/// The most graphics that are followed for one piece. Deltas may nest, and so multiply.
const MOST_VISITS: usize = 64;
const MOST_FRAMES: usize = 1024;
const MOST_FACINGS: usize = 360;
/// No layer is further from its object, in pixels.
const FURTHEST: i32 = 8192;

/// Where a graphic's own sprite is drawn.
#[derive(Clone, Copy)]
struct Placing {
    offset: [i32; 2],
    only: Option<u16>,
}

/// One sprite of a composite, as it is stored.
pub(super) struct Layer<'a> {
    pub(super) graphic: &'a Graphic,
    pub(super) has_body: bool,
    has_masks: bool,
    sprite: u32,
    placing: Placing,
    grid: Grid,
    facings: usize,
}

/// Follows deltas.
struct Walk<'a> {
    dat: &'a Dat,
    /// The graphics that the current one is part of.
    path: Vec<GraphicId>,
    visits: usize,
    found: Vec<(&'a Graphic, Placing)>,
}

impl Walk<'_> {
    fn visit(&mut self, id: GraphicId, placing: Placing) {
        let Some(graphic) = self.dat.graphic(Some(id)) else { return };
        if self.path.contains(&id) || self.visits == MOST_VISITS {
            return;
        }
        self.visits += 1;
        self.path.push(id);
        self.found.extend(graphic.deltas.is_empty().then_some((graphic, placing)));
        for delta in graphic.deltas.iter().take(MOST_VISITS) {
            let offset = [0, 1].map(|axis| placing.offset[axis] + i32::from(delta.offset[axis]));
            let placing = Placing { offset, only: delta.angle.or(placing.only) };
            match delta.graphic {
                Some(inner) => self.visit(inner, placing),
                None => self.found.push((graphic, placing)),
            }
        }
        self.path.pop();
    }
}

impl<'a> Declarer<'a> {
    /// The layers of some graphics from back to front, and the sprites that could not be used.
    pub(super) fn layers(
        &self,
        pieces: &[(GraphicId, [i32; 2])],
    ) -> (Vec<Layer<'a>>, BTreeSet<u32>) {
        let mut found = Vec::new();
        for &(id, offset) in pieces {
            let mut walk =
                Walk { dat: self.source.dat, path: Vec::new(), visits: 0, found: Vec::new() };
            walk.visit(id, Placing { offset, only: None });
            found.extend(walk.found.into_iter().take(MOST_VISITS).map(|it| (offset[1], it)));
        }
        // Annexes are objects of their own in the original, and are sorted as objects are.
        if pieces.len() > 1 {
            found.sort_by_key(|&(depth, (graphic, _))| (graphic.layer, depth));
        }
        let (mut layers, mut lacking) = (Vec::new(), BTreeSet::new());
        for (_, (graphic, placing)) in found {
            let Some(sprite) = graphic.sprite else { continue };
            match self.layer(graphic, sprite, placing) {
                Some(layer) => layers.push(layer),
                None => drop(lacking.insert(sprite)),
            }
        }
        (layers, lacking)
    }

    /// A sprite may have fewer frames than its graphic claims, and is then cut as best fits.
    fn layer(&self, graphic: &'a Graphic, sprite: u32, placing: Placing) -> Option<Layer<'a>> {
        let stored = self.media.frames(sprite);
        let mut facings = usize::from(graphic.angles).clamp(1, MOST_FACINGS);
        let mut rows = if graphic.mirrored { facings / 2 + 1 } else { facings };
        let mut columns = usize::from(graphic.frames).clamp(1, MOST_FRAMES);
        if stored.len() < rows * columns && stored.len().is_multiple_of(rows) {
            columns = stored.len() / rows;
        } else if stored.len() < rows * columns {
            columns = columns.min(stored.len());
            rows = stored.len() / columns;
            facings = rows;
        }
        let grid = Grid::new(stored, columns, rows)?;
        let used = &stored[..rows * columns];
        let has_body = used.iter().any(|frame| frame.has_body);
        let has_masks = used.iter().any(|frame| frame.has_masks);
        Some(Layer { graphic, has_body, has_masks, sprite, placing, grid, facings })
    }

    /// `clip`, with the lines that make it `layer`.
    pub(super) fn clip(&mut self, file: &str, clip: Object, layer: &Layer<'_>) -> Object {
        let &Layer { graphic, sprite, placing, grid, facings, .. } = layer;
        let ramps = &self.source.dat.colour_ramps;
        let ramp = graphic.colour.and_then(|colour| ramps.get(usize::from(colour)).copied());
        let mut path = |masks| self.path(file, Export::Cells { sprite, grid, ramp, masks });
        let [x, y] = [0, 1].map(|i| grid.anchor[i] - placing.offset[i].clamp(-FURTHEST, FURTHEST));
        let time = if graphic.animates { graphic.frame_time * grid.columns as f32 } else { 0.0 };
        (clip.with("image", path(false)).with_some("masks", layer.has_masks.then(|| path(true))))
            .with_some("frames", (grid.columns > 1).then_some(grid.columns))
            .with_some("facings", (facings > 1).then_some(facings))
            .with_some("mirrored", (grid.rows < facings).then_some("True"))
            .with("anchor", format_args!("\"{x} {y}\""))
            .with_some(
                "time",
                (grid.columns > 1).then(|| within(self.source.api, "Clip", "time", tidy(time))),
            )
            .with_some("only", placing.only.map(|only| usize::from(only).min(MOST_FACINGS - 1)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dat::Delta;
    use crate::dat::synthetic::Synthetic;

    /// The sprites of graphic 0, among graphics whose sprites are their own numbers.
    fn flattened(deltas: &[&[Option<u16>]]) -> Vec<(u32, [i32; 2])> {
        let mut dat = Dat::parse(&Synthetic::small(32, 32).file()).unwrap();
        let delta =
            |id: &Option<u16>| Delta { graphic: id.map(GraphicId), offset: [1, -2], angle: None };
        let graphics = (0..).zip(deltas).map(|(id, deltas)| {
            Some(Graphic {
                sprite: Some(id),
                deltas: deltas.iter().map(delta).collect(),
                ..Graphic::default()
            })
        });
        dat.graphics = graphics.collect();
        let mut walk = Walk { dat: &dat, path: Vec::new(), visits: 0, found: Vec::new() };
        walk.visit(GraphicId(0), Placing { offset: [0, 0], only: None });
        walk.found
            .iter()
            .map(|(graphic, placing)| (graphic.sprite.unwrap(), placing.offset))
            .collect()
    }

    #[test]
    fn deltas_nest_in_order_and_a_composite_draws_itself_only_where_marked() {
        let nested = flattened(&[&[Some(1), None, Some(9)], &[Some(2)], &[]]);
        assert_eq!(nested, [(2, [2, -4]), (0, [1, -2])]);
    }

    #[test]
    fn deltas_that_loop_or_multiply_come_to_an_end() {
        assert_eq!(flattened(&[&[Some(1), Some(0)], &[None, Some(0)]]), [(1, [2, -4])]);
        let doubling: Vec<_> = (1..60).map(|next| [Some(next), Some(next), None]).collect();
        let doubling: Vec<_> = doubling.iter().map(|deltas| &deltas[..]).collect();
        assert!((59..=MOST_VISITS).contains(&flattened(&doubling).len()));
    }
}
