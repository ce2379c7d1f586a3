//! The ground that footprints hold, and what that leaves open to each sort of walker.

use bartizan_path::Grid;
use bartizan_rules::{DomainId, Rules};
use serde::{Deserialize, Serialize};

use crate::player::Seats;
use crate::{Ground, PlayerId, Tile, TileRect};

/// How a building closes a rectangle of tiles.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cover {
    /// Walkers are kept out.
    Solid,
    /// Only its owner's side is let through.
    Gate,
}

/// All that decides where a walker can go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Gait {
    pub(crate) domain: Option<DomainId>,
    /// The narrowest gap that it passes, in tiles.
    pub(crate) width: u8,
    pub(crate) flies: bool,
    /// Whose gates open for it.
    pub(crate) friends: Seats,
}

/// Names the grid of one gait, within one tick.
#[derive(Clone, Copy)]
pub(crate) struct LayerId(usize);

/// How many of each cover are on a tile.
#[derive(Clone, Copy, Default)]
struct Held {
    solid: u16,
    gates: u16,
    /// The sum of the gates' seats, which is the seat if there is one gate.
    keeper: u8,
}

struct Layer {
    gait: Gait,
    grid: Grid,
}

pub(crate) struct Passage {
    held: Vec<Held>,
    /// Who has had a gate. Walkers that differ in nothing but other friends share a layer.
    keepers: Seats,
    layers: Vec<Layer>,
}

impl Passage {
    pub(crate) fn new(ground: &Ground) -> Self {
        Self {
            held: vec![Held::default(); ground.area()],
            keepers: Seats::NONE,
            layers: Vec::new(),
        }
    }

    /// Lays a cover of `owner`'s on `area`, or with a `change` of -1 lifts it.
    pub(crate) fn hold(
        &mut self,
        ground: &Ground,
        area: TileRect,
        (cover, owner): (Cover, PlayerId),
        change: i16,
    ) {
        for index in area.tiles().filter_map(|tile| tile.index(ground.side())) {
            let held = &mut self.held[index];
            let count = match cover {
                Cover::Solid => &mut held.solid,
                Cover::Gate => {
                    held.keeper = held.keeper.wrapping_add(owner.0.wrapping_mul(change as u8));
                    self.keepers.set(owner, true);
                    &mut held.gates
                }
            };
            *count = count.wrapping_add_signed(change);
        }
    }

    /// Brings every layer into line with what holds `area`, and with its terrain.
    pub(crate) fn refresh(&mut self, rules: &Rules, ground: &Ground, area: TileRect) {
        for Layer { gait, grid } in &mut self.layers {
            grid.update(area, |tile| is_open(&self.held, rules, ground, *gait, tile));
        }
    }

    /// Drops the layers that were made for some player's friends, who have changed.
    pub(crate) fn forget_gated_layers(&mut self) {
        self.layers.retain(|layer| layer.gait.friends == Seats::NONE);
    }

    pub(crate) fn is_open(&self, rules: &Rules, ground: &Ground, gait: Gait, tile: Tile) -> bool {
        is_open(&self.held, rules, ground, gait, tile)
    }

    /// The layer for a gait, which is made when it is first asked for.
    pub(crate) fn layer(&mut self, rules: &Rules, ground: &Ground, gait: Gait) -> LayerId {
        let gait = Gait { friends: gait.friends & self.keepers, ..gait };
        if let Some(index) = self.layers.iter().position(|layer| layer.gait == gait) {
            return LayerId(index);
        }
        let (side, open) = (ground.side(), |tile| is_open(&self.held, rules, ground, gait, tile));
        let alike = |layer: &&Layer| Gait { friends: gait.friends, ..layer.gait } == gait;
        let grid = match self.layers.iter().find(alike) {
            Some(Layer { grid, .. }) => {
                let mut grid = grid.clone();
                for (index, _) in (0..).zip(&self.held).filter(|(_, held)| held.gates > 0) {
                    grid.update(TileRect::of(Tile { x: index % side, y: index / side }), open);
                }
                grid
            }
            None => Grid::new(side, gait.width.into(), open),
        };
        self.layers.push(Layer { gait, grid });
        LayerId(self.layers.len() - 1)
    }

    pub(crate) fn grid(&self, layer: LayerId) -> &Grid {
        &self.layers[layer.0].grid
    }

    pub(crate) fn grid_mut(&mut self, layer: LayerId) -> &mut Grid {
        &mut self.layers[layer.0].grid
    }
}

fn is_open(held: &[Held], rules: &Rules, ground: &Ground, gait: Gait, tile: Tile) -> bool {
    let Some(Held { solid, gates, keeper, .. }) = tile.index(ground.side()).map(|it| held[it])
    else {
        return false;
    };
    let admitted = gates == 0 || gates == 1 && gait.friends.has(PlayerId(keeper));
    (gait.flies || solid == 0 && admitted)
        && ground.terrain(tile).is_some_and(|terrain| rules.allows(gait.domain, terrain))
}
