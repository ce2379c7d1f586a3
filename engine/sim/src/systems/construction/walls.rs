//! Which piece each segment of a wall shows.

use crate::state::Step;
use crate::{Entity, Tile, TileRect};

impl<'a> Step<'a> {
    /// Brings the segments on and round a joining building up to date, after it has come or gone.
    pub(super) fn rejoin(&mut self, changed: &Entity<'a>) -> Option<()> {
        changed.kind.joins.as_ref()?;
        let near =
            self.standing_on(changed.tiles().grown(1)).filter(|it| it.owner == changed.owner);
        let shaped = near.filter(|it| it.kind.joins.as_ref().is_some_and(|joins| joins.shaped));
        for segment in
            shaped.filter(|it| !it.kind.forms.perspectives.is_empty()).collect::<Vec<_>>()
        {
            self.shape_segment(&segment);
        }
        Some(())
    }

    fn shape_segment(&mut self, segment: &Entity<'a>) -> Option<()> {
        let TileRect { first, last } = segment.tiles();
        let joined = |(x, y): (i32, i32)| {
            let beyond =
                |step: i32, first: i32, last: i32| if step > 0 { last + 1 } else { first + step };
            self.is_joined(
                segment,
                Tile { x: beyond(x, first.x, last.x), y: beyond(y, first.y, last.y) },
            )
        };
        let steps = [(1, 0), (0, 1), (1, 1), (-1, 1)];
        let counts = steps.map(|(x, y)| u8::from(joined((x, y))) + u8::from(joined((-x, -y))));
        let run = match counts {
            [2, 0, _, _] => Some(steps[0]),
            [0, 2, _, _] => Some(steps[1]),
            [0, 0, 2, 0] => Some(steps[2]),
            [0, 0, 0, 2] => Some(steps[3]),
            _ => None,
        };
        let forms = &segment.kind.forms;
        let piece = forms.perspectives.iter().find(|it| Some(it.step) == run);
        let variant =
            self.kind(segment.owner, piece.map_or(forms.entity, |piece| piece.variant))?;
        if variant.forms.plain != forms.plain {
            self.change_form(segment.id, segment.kind.as_variant(variant));
        }
        Some(())
    }

    /// Whether a joining building of a segment's owner is on `tile`. Of one that can be walked
    /// through in part, only what is closed counts.
    fn is_joined(&self, segment: &Entity<'a>, tile: Tile) -> bool {
        self.standing_on(TileRect::of(tile)).any(|other| {
            let closed = self.closed_by(&other);
            other.owner == segment.owner
                && other.alive
                && other.kind.joins.is_some()
                && (closed.is_empty() || closed.iter().any(|area| area.contains(tile)))
        })
    }
}
