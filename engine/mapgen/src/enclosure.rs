//! A wall with gates round each start.

use bartizan_rules::Kind;
use bartizan_rules::api::Enclosure;
use bartizan_sim::TileRect;

use crate::Flaw;
use crate::canvas::{Canvas, Use, squared, tiles_under};

/// How far from a wall, and from a gate, nothing solid is laid, in tiles.
const WALK: i32 = 2;
const APRON: i32 = 3;
/// How far an opening with no gate reaches either side of its middle, in tiles.
const OPENING: i32 = 1;

impl<'a> Canvas<'a> {
    pub(crate) fn lay_enclosure(&mut self, enclosure: &Enclosure) -> Result<(), Flaw> {
        let Some(wall) = self.recipe.kind(enclosure.wall) else { return Ok(()) };
        let (far, middle) = (enclosure.distance, self.middle().tile());
        // The most that x and y add up to, which cuts off the corners.
        let diagonal = far * 3 / 2;
        for (start, seat) in self.starts.tiles.clone().into_iter().zip(self.starts.seats.clone()) {
            let mut sides = [(1, 0), (-1, 0), (0, 1), (0, -1)]
                .map(|(x, y)| (start.offset(x * far, y * far), (y.abs(), x.abs())));
            sides.sort_by_key(|&(tile, _)| squared(tile, middle));
            let gates = sides.iter().take(enclosure.gates as usize).map(|&(tile, along)| {
                let gate = self.gate_along(enclosure, along);
                let opening = TileRect::of(tile).grown(OPENING);
                (gate, tile, gate.map_or(opening, |gate| tiles_under(gate, tile)))
            });
            let gates: Vec<_> = gates.collect();
            let walls = TileRect::of(start).grown(far).tiles().filter(|&tile| {
                let (x, y) = ((tile.x - start.x).abs(), (tile.y - start.y).abs());
                let is_on = x + y == diagonal || x.max(y) == far && x + y < diagonal;
                is_on && !gates.iter().any(|(_, _, opening)| opening.contains(tile))
            });
            let walls = walls.map(|tile| (wall, tile));
            let pieces =
                walls.chain(gates.iter().filter_map(|&(gate, tile, _)| Some((gate?, tile))));
            for (kind, tile) in pieces {
                let (under, footing) = (tiles_under(kind, tile), self.footing(kind));
                let suits = |tile| {
                    self.cell(tile)
                        .is_some_and(|it| it.used < Use::Taken && footing.has(it.terrain))
                };
                let is_own = |tile| {
                    self.cell(tile)
                        .is_some_and(|it| self.starts.seats[usize::from(it.player)] == seat)
                };
                if !under.tiles().all(suits) || !under.grown(1).tiles().all(is_own) {
                    return Err(Flaw::NoRoom(enclosure.name.short().to_owned()));
                }
                self.put(kind, seat, tile);
                self.mark(under.grown(WALK).tiles(), Use::Kept);
            }
            gates.iter().for_each(|(_, _, it)| self.mark(it.grown(APRON).tiles(), Use::Kept));
        }
        Ok(())
    }

    /// The gate, as it is in a wall that runs `along` a step in x or y.
    fn gate_along(&self, enclosure: &Enclosure, along: (i32, i32)) -> Option<&'a Kind> {
        let gate = self.recipe.kind(enclosure.gate?)?;
        let turned = gate.forms.perspectives.iter().find(|it| it.step == along);
        turned.and_then(|it| self.recipe.kind(it.variant)).or(Some(gate))
    }
}
