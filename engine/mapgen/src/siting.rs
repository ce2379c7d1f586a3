//! Finds a place for each copy of a feature: by a start, by another feature, or anywhere.

use bartizan_rules::api::PlacedFeature;
use bartizan_sim::{Fixed, Random, Tile, TileRect, Vec2, fixed};

use crate::Flaw;
use crate::canvas::{Canvas, Cell, distance, squared};

/// How many places are tried for a scattered copy; and for one that the map cannot do without.
const TRIES: u32 = 64;
const STUBBORN_TRIES: u32 = 1024;
/// How many tiles sideways a copy goes, rather than one tile nearer or farther.
const SIDEWAYS: i64 = 12;
/// How far a copy strays from its bearing for variety's sake, as a share of its distance.
const STRAY: Fixed = fixed!("0.5");

/// The part of the map that one copy must keep to.
#[derive(Clone, Copy)]
pub(crate) struct Zone {
    /// Whose part, if it is laid for a player.
    pub(crate) player: Option<usize>,
    /// The least distance from any start.
    pub(crate) least: Fixed,
    /// The distance from the nearest that it stays below.
    most: Fixed,
}

impl Zone {
    pub(crate) fn holds(self, cell: &Cell) -> bool {
        (self.least..self.most).contains(&cell.near)
            && self.player.is_none_or(|it| it == usize::from(cell.player) && cell.lead >= 1)
    }
}

/// One copy of a feature, as it was laid.
#[derive(Clone)]
pub(crate) struct Site {
    pub(crate) zone: Zone,
    pub(crate) middle: Tile,
    /// The tiles of its entities.
    pub(crate) tiles: Vec<Tile>,
}

/// A feature that wants places.
#[derive(Clone, Copy)]
pub(crate) struct Wish<'a> {
    /// Its index in the map.
    pub(crate) index: usize,
    pub(crate) placed: &'a PlacedFeature,
    /// About how far a copy reaches from its middle.
    pub(crate) radius: i32,
    /// Whether it would make a home better or worse, as a mere tint of the ground would not.
    pub(crate) matters: bool,
}

impl Wish<'_> {
    pub(crate) fn no_room(self) -> Flaw {
        Flaw::NoRoom(self.placed.name.short().to_owned())
    }
}

/// Lays a copy round a tile, within a zone, and gives the tiles of its entities; or does nothing.
pub(crate) trait Put<'a>:
    FnMut(&mut Canvas<'a>, Zone, Tile, &mut Random) -> Option<Vec<Tile>>
{
}

impl<'a, F: FnMut(&mut Canvas<'a>, Zone, Tile, &mut Random) -> Option<Vec<Tile>>> Put<'a> for F {}

impl<'a> Canvas<'a> {
    /// Lays every copy of a feature.
    pub(crate) fn site(
        &mut self,
        wish: Wish<'_>,
        random: &mut Random,
        put: impl Put<'a>,
    ) -> Result<(), Flaw> {
        let outcome = match self.recipe.map.anchor(wish.index) {
            Some(anchor) => {
                let anchors = self.sites[anchor].iter().map(|site| {
                    let least = if wish.matters { self.home() } else { Fixed::ZERO };
                    let zone = match site.zone.player {
                        Some(player) => self.own_zone(wish, player, self.is_home(site.middle)),
                        None => Zone { player: None, least, most: Fixed::MAX },
                    };
                    (site.middle, zone)
                });
                self.surround(wish, &anchors.collect::<Vec<_>>(), random, put)
            }
            None if wish.placed.per_player => {
                let at_home = wish.placed.distance < self.home();
                let zones = (0..).map(|player| self.own_zone(wish, player, at_home));
                let anchors: Vec<_> = self.starts.tiles.iter().copied().zip(zones).collect();
                self.surround(wish, &anchors, random, put)
            }
            None => self.scatter(wish, random, put),
        };
        if self.is_spent() {
            return Err(Flaw::Laborious(wish.placed.name.short().to_owned()));
        }
        outcome
    }

    fn is_home(&self, tile: Tile) -> bool {
        self.cell(tile).is_some_and(|cell| cell.near < self.home())
    }

    pub(crate) fn own_zone(&self, wish: Wish<'_>, player: usize, at_home: bool) -> Zone {
        let (least, most) = match (wish.matters, at_home) {
            (false, _) => (Fixed::ZERO, Fixed::MAX),
            (true, true) => (Fixed::ZERO, self.home()),
            (true, false) => (self.home(), Fixed::MAX),
        };
        Zone { player: Some(player), least, most }
    }

    /// Lays copies at their distance from each anchor. Each copy has one bearing from the way
    /// forward, so that a mine that is exposed for one player is so for all.
    fn surround(
        &mut self,
        wish: Wish<'_>,
        anchors: &[(Tile, Zone)],
        random: &mut Random,
        mut put: impl Put<'a>,
    ) -> Result<(), Flaw> {
        let placed = wish.placed;
        let band = self.band(placed.distance, placed.leeway);
        for _ in 0..placed.copies {
            let bearing = random.direction() * placed.distance;
            for (number, &(anchor, zone)) in anchors.iter().enumerate() {
                let start = zone.player.map_or(anchor, |player| self.starts.tiles[player]);
                let forward = (anchor.middle() - start.middle()).unit();
                let forward = forward.or((self.middle() - anchor.middle()).unit());
                let forward = forward.unwrap_or(Vec2::new(Fixed::ONE, Fixed::ZERO));
                let across = if number % 2 == 0 { bearing.y } else { -bearing.y };
                let stray = random.direction() * (placed.distance * STRAY * random.fraction());
                let ideal =
                    (anchor.middle() + forward * bearing.x + forward.turned() * across + stray)
                        .tile();
                let tiles = band.iter().map(|&(by, error)| (anchor.offset(by.x, by.y), error));
                let tiles = tiles.filter(|(it, _)| self.cell(*it).is_some_and(|it| zone.holds(it)));
                // What is laid by another feature is as far from each start as from the first.
                let first = zone.player.filter(|&player| player > 0 && placed.by.is_some());
                let first =
                    first.and_then(|player| self.sites[wish.index].iter().nth_back(player - 1));
                let far = first.map(|site| distance(self.starts.tiles[0], site.middle));
                let tiles = tiles.filter(|&(tile, _)| {
                    far.is_none_or(|far| (distance(start, tile) - far).abs() <= placed.leeway)
                });
                let mut tiles: Vec<_> =
                    tiles.map(|(tile, error)| (error + distance(tile, ideal), tile)).collect();
                self.spend(8 * tiles.len());
                tiles.sort_unstable();
                let laid = tiles.into_iter().any(|(_, tile)| {
                    self.is_apart(wish, zone, tile, placed.apart)
                        && self.try_site(wish, zone, tile, random, &mut put)
                });
                if !laid && zone.player.is_some() || self.is_spent() {
                    return Err(wish.no_room());
                }
            }
        }
        Ok(())
    }

    /// The offsets that are within `leeway` of `wanted` tiles long, each with a cost for its error.
    fn band(&self, wanted: Fixed, leeway: i32) -> Vec<(Tile, Fixed)> {
        let origin = Tile { x: 0, y: 0 };
        let reach = (wanted.to_num::<i32>() + leeway + 1).min(self.side);
        let square = TileRect::of(origin).grown(reach);
        self.spend(square.count());
        let errors = square.tiles().map(|it| (it, (distance(origin, it) - wanted).abs()));
        let within = errors.filter(|&(_, error)| error <= leeway);
        within.map(|(offset, error)| (offset, error.round() * SIDEWAYS)).collect()
    }

    /// Deals copies to each player's part of the map in turn. Standards fall as tries run out.
    fn scatter(
        &mut self,
        wish: Wish<'_>,
        random: &mut Random,
        mut put: impl Put<'a>,
    ) -> Result<(), Flaw> {
        let (placed, players) = (wish.placed, self.starts.count());
        let by_area = (placed.copies as usize * self.cells.len()).div_ceil(10_000);
        let (copies, tries) = match placed.per_map {
            true => (placed.copies as usize, STUBBORN_TRIES),
            false => (by_area.next_multiple_of(players), TRIES),
        };
        let home = if wish.matters { self.home() } else { Fixed::ZERO };
        let first = random.below(players as u32) as usize;
        for copy in 0..copies {
            let laid = (0..tries).any(|tried| {
                // One until half the tries are gone, and then down to nothing.
                let standard =
                    (Fixed::from_num(2 * (tries - tried)) / i64::from(tries)).min(Fixed::ONE);
                let least =
                    if placed.per_map { placed.distance * standard } else { placed.distance };
                let zone = Zone { player: None, least: least.max(home), most: Fixed::MAX };
                let turn = (standard == 1).then_some((first + copy) % players);
                let room =
                    zone.least + standard * i64::from(wish.radius) * i64::from(zone.least > 0);
                self.draw(turn, room, random).is_some_and(|tile| {
                    self.is_apart(wish, zone, tile, placed.apart * standard)
                        && self.try_site(wish, zone, tile, random, &mut put)
                })
            });
            if !laid && placed.per_map || self.is_spent() {
                return Err(wish.no_room());
            }
        }
        Ok(())
    }

    /// A random tile at least `room` from any start, in a `player`'s part if one is given.
    fn draw(&self, player: Option<usize>, room: Fixed, random: &mut Random) -> Option<Tile> {
        let mut along = || random.below(self.side as u32) as i32;
        let mut tiles = (0..4 * self.starts.count()).map(|_| Tile { x: along(), y: along() });
        tiles.find(|&tile| {
            self.cell(tile).is_some_and(|cell| {
                cell.near >= room && player.is_none_or(|it| it == usize::from(cell.player))
            })
        })
    }

    /// Whether `tile` is far enough from the other copies. Another player's do not count.
    fn is_apart(&self, wish: Wish<'_>, zone: Zone, tile: Tile, apart: Fixed) -> bool {
        let others = if apart > 0 { &self.sites[wish.index][..] } else { &[] };
        let least: u32 = (apart * apart).to_num();
        self.spend(others.len() / 4);
        others.iter().all(|it| it.zone.player != zone.player || squared(it.middle, tile) >= least)
    }

    fn try_site(
        &mut self,
        wish: Wish<'_>,
        zone: Zone,
        middle: Tile,
        random: &mut Random,
        put: &mut impl Put<'a>,
    ) -> bool {
        let tiles = if self.is_spent() { None } else { put(self, zone, middle, random) };
        tiles.map(|tiles| self.sites[wish.index].push(Site { zone, middle, tiles })).is_some()
    }
}
