//! The fog of war as a brightness for each tile, blurred and eased.

use bartizan_sim::{PlayerId, Tile, TileRect, View};

/// The brightness of explored ground that is out of sight.
const REMEMBERED: u8 = 132;
/// How much brightness can change in a second.
const EASING: f32 = 700.0;
/// A view of more tiles than this is gone over in strips, one in each frame.
const STRIP: i32 = 5000;

#[derive(Default)]
pub(super) struct Fog {
    /// Row by row. Only the tiles in `fresh` are up to date.
    light: Vec<u8>,
    pub(super) fresh: Option<TileRect>,
    /// What the last frame went over.
    pub(super) touched: Vec<TileRect>,
    frames: i32,
    side: i32,
}

/// How brightly a tile is shown to `eyes`, or with none, to someone who sees everything.
pub(crate) fn brightness(view: &View<'_>, eyes: Option<PlayerId>, tile: Tile) -> u8 {
    match eyes {
        Some(seat) if !view.has_explored(seat, tile) => 0,
        Some(seat) if !view.sees_tile(seat, tile) => REMEMBERED,
        _ => u8::MAX,
    }
}

impl Fog {
    /// Brings `area`, which is on the map, up to date.
    pub(super) fn update(
        &mut self,
        view: &View<'_>,
        eyes: Option<PlayerId>,
        area: TileRect,
        elapsed: f32,
    ) {
        self.side = view.ground().side();
        self.light.resize((self.side * self.side) as usize, 0);
        let TileRect { first, last } = area;
        let (rows, old) = (last.y - first.y + 1, self.fresh.unwrap_or(area));
        let strips =
            if self.fresh.is_some() { 1 + rows * (last.x - first.x + 1) / STRIP } else { 1 };
        self.frames = (self.frames + 1) % strips;
        let [from, to] = [0, 1].map(|next| first.y + rows * (self.frames + next) / strips);
        let between = |[left, right]: [i32; 2], [top, bottom]: [i32; 2]| {
            area.shared(TileRect {
                first: Tile { x: left, y: top },
                last: Tile { x: right, y: bottom },
            })
        };
        // Its turn of the strips, and on each side whatever has just come into view.
        let parts = [
            between([first.x, last.x], [from, to - 1]),
            between([first.x, last.x], [first.y, old.first.y - 1]),
            between([first.x, last.x], [old.last.y + 1, last.y]),
            between([first.x, old.first.x - 1], [first.y, last.y]),
            between([old.last.x + 1, last.x], [first.y, last.y]),
        ];
        let parts =
            parts.into_iter().filter(|it| it.first.x <= it.last.x && it.first.y <= it.last.y);
        self.touched = parts.collect();
        for part in self.touched.clone() {
            self.ease(view, eyes, part, elapsed * strips as f32);
        }
        self.fresh = Some(area);
    }

    fn ease(&mut self, view: &View<'_>, eyes: Option<PlayerId>, area: TileRect, elapsed: f32) {
        let last = self.side - 1;
        let padded = area.grown(1);
        let width = padded.last.x - padded.first.x + 1;
        let rows = (padded.first.y..=padded.last.y)
            .flat_map(|y| (padded.first.x..=padded.last.x).map(move |x| (x, y)));
        let sharp: Vec<u8> = rows
            .map(|(x, y)| brightness(view, eyes, Tile { x: x.clamp(0, last), y: y.clamp(0, last) }))
            .collect();

        let step = (elapsed * EASING).ceil() as u8;
        for tile in area.tiles() {
            let Some(index) = tile.index(self.side) else { continue };
            let middle = (tile.y - padded.first.y) * width + tile.x - padded.first.x;
            let row = |start: i32| {
                [(-1, 1), (0, 2), (1, 1)]
                    .map(|(dx, weight)| u32::from(sharp[(start + dx) as usize]) * weight)
                    .iter()
                    .sum::<u32>()
            };
            let blurred = (row(middle - width) + 2 * row(middle) + row(middle + width)) / 16;
            // The blur must not give away unexplored ground.
            let target = if sharp[middle as usize] == 0 { blurred / 4 } else { blurred } as u8;
            let old = self.light[index];
            let was_fresh = self
                .fresh
                .is_some_and(|fresh| fresh.overlaps(TileRect { first: tile, last: tile }));
            self.light[index] = if was_fresh {
                target.clamp(old.saturating_sub(step), old.saturating_add(step))
            } else {
                target
            };
        }
    }

    /// The brightness of the tiles that are up to date, row by row.
    pub(super) fn in_view(&self) -> Vec<u8> {
        let rows = self.fresh.into_iter().flat_map(|TileRect { first, last }| {
            let row = move |y: i32| {
                (y * self.side + first.x) as usize..=(y * self.side + last.x) as usize
            };
            (first.y..=last.y).filter_map(move |y| self.light.get(row(y)))
        });
        rows.collect::<Vec<_>>().concat()
    }

    /// How brightly a thing standing on `tile` is drawn.
    pub(super) fn on(&self, tile: Tile) -> u8 {
        let light = tile.index(self.side).and_then(|index| self.light.get(index));
        light.map_or(0, |&light| light).max(REMEMBERED - 20)
    }
}
