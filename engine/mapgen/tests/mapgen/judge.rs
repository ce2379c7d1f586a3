//! Judges maps by their tiles and entities alone, with none of the generator's own checks.

use std::collections::BTreeMap;
use std::sync::Arc;

use bartizan_mapgen::{Layout, generate};
use bartizan_rules::api::Map;
use bartizan_rules::{DomainId, Kind, KindId, MapId, Rules};
use bartizan_sim::{Placement, PlayerId, Reveal, Seat, Setup, Sim, Tile, TileRect, Vec2};

/// The most that two players' mean distances to one kind of resource may differ, in tiles; and to
/// one in the water, which must go where the coast is.
const SPREAD: f64 = 5.0;
const WET_SPREAD: f64 = 8.0;

/// Every recipe of a game is fair: over so many `seeds` for two players, and over a few for other
/// numbers and for the sizes that lobbies offer. `BARTIZAN_SEEDS` raises both.
pub(crate) fn every_map_is_fair(rules: &Arc<Rules>, seeds: u64) {
    let asked = std::env::var("BARTIZAN_SEEDS").ok().map(|seeds| seeds.parse().unwrap());
    let few = asked.unwrap_or(2);
    let matches = [
        (2, None, few.max(seeds)),
        (1, None, few),
        (3, None, few),
        (8, None, few),
        (16, None, few),
        (2, Some(120), few),
        (4, Some(168), few),
        (8, Some(240), few),
    ];
    let mut complaints = Vec::new();
    for (id, map) in rules.maps.iter().filter(|(_, map)| map.chart().is_none()) {
        for (players, side, seeds) in matches {
            let failures = (0..seeds).filter_map(|seed| {
                let complaint = judge_one(rules, id, side, players, seed).err()?;
                Some(format!("seed {seed}: {complaint}"))
            });
            let failures: Vec<_> = failures.collect();
            complaints.extend(failures.first().map(|first| {
                format!("{} for {players} on {side:?}, {} times; {first}", map.name, failures.len())
            }));
        }
    }
    assert!(complaints.is_empty(), "{}", complaints.join("\n"));
}

fn judge_one(
    rules: &Arc<Rules>,
    id: MapId,
    side: Option<u32>,
    players: usize,
    seed: u64,
) -> Result<(), String> {
    let layout = generate(rules, Some(id), side, &vec![None; players], seed);
    let (layout, map) = (layout.map_err(|error| error.to_string())?, rules.maps.get(id).unwrap());
    judge(rules, map, &layout)?;
    // Beginning a match costs more than all the rest.
    if seed < 2 && players <= 3 { has_docks(rules, map, &layout) } else { Ok(()) }
}

fn ensure(holds: bool, complaint: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(complaint()) }
}

pub(crate) fn judge(rules: &Rules, map: &Map, layout: &Layout) -> Result<(), String> {
    let land = Land::new(rules, layout)?;
    land.is_gentle()?;
    let seats: Vec<_> = (1..=layout.starts.len() as u8).map(PlayerId).collect();
    let walks: Vec<_> = seats.iter().map(|&seat| land.walk(seat)).collect();
    let sails: Vec<_> = walks.iter().map(|walk| land.sail(map.sea, walk)).collect();
    let homes: Vec<_> = seats.iter().map(|&seat| land.home(seat, map.home)).collect();
    let owned = |seat| {
        let own = layout.entities.iter().filter(|it| it.owner == seat);
        let mut kinds: Vec<_> = own.map(|it| land.kind(it).forms.entity).collect();
        kinds.sort();
        kinds
    };
    for (one, &seat) in seats.iter().enumerate() {
        ensure(!homes[one].is_empty(), || format!("{seat} has nothing at home"))?;
        ensure(owned(seat) == owned(seats[0]), || format!("{seat} owns other things"))?;
        ensure(homes[one].keys().eq(homes[0].keys()), || format!("{seat} has other resources"))?;
        for (&kind, tiles) in &homes[one] {
            let name = rules.names().of(kind);
            ensure(land.can_work(tiles, &walks[one], &sails[one]), || {
                format!("{seat} cannot get at all its {name}")
            })?;
            let terrain = layout.ground.terrain(tiles[0]).unwrap();
            let spread =
                if rules.terrains.get(terrain).unwrap().liquid { WET_SPREAD } else { SPREAD };
            for (other, theirs) in homes[..one].iter().map(|home| &home[&kind]).enumerate() {
                ensure(tiles.len() == theirs.len(), || {
                    format!("{seat} has another amount of {name}")
                })?;
                let own = mean_distance(layout.starts[one], tiles);
                let theirs = mean_distance(layout.starts[other], theirs);
                ensure((own - theirs).abs() <= spread, || {
                    format!("{seat} has its {name} at {own:.1} tiles, and another at {theirs:.1}")
                })?;
            }
        }
        for other in 0..one {
            let meet = |a: &[bool], b: &[bool]| a.iter().zip(b).any(|(a, b)| *a && *b);
            ensure(meet(&walks[one], &walks[other]) || meet(&sails[one], &sails[other]), || {
                format!("{seat} cannot reach {}", seats[other])
            })?;
        }
    }
    Ok(())
}

fn distance(from: Tile, to: Tile) -> f64 {
    f64::from((from.x - to.x).pow(2) + (from.y - to.y).pow(2)).sqrt()
}

fn mean_distance(from: Tile, tiles: &[Tile]) -> f64 {
    tiles.iter().map(|&tile| distance(from, tile)).sum::<f64>() / tiles.len() as f64
}

pub(crate) fn begin(rules: &Arc<Rules>, layout: &Layout) -> Sim {
    let setup = Setup {
        seed: 1,
        ground: layout.ground.clone(),
        seats: vec![Seat::default(); layout.starts.len()],
        entities: layout.entities.clone(),
        population_limit: None,
        contest: Default::default(),
        reveal: Reveal::Everything,
    };
    Sim::new(rules.clone(), setup).unwrap()
}

/// The simulation itself lets each player lay the map's dock beside ground that it can walk on.
fn has_docks(rules: &Arc<Rules>, map: &Map, layout: &Layout) -> Result<(), String> {
    let Some(dock) = map.dock.and_then(|dock| rules.roster().kind(dock)) else { return Ok(()) };
    let (land, sim) = (Land::new(rules, layout)?, begin(rules, layout));
    let view = sim.view();
    view.seats().try_for_each(|seat| {
        let walk = land.walk(seat);
        let fits = |tile: Tile| {
            tile.ring(2).any(|near| land.has(&walk, near))
                && view.check_site(seat, dock, tile.middle()).is_ok()
        };
        ensure(layout.ground.tiles().any(fits), || format!("{seat} has no site for a dock"))
    })
}

#[derive(Clone, Copy, PartialEq)]
enum Way {
    Open,
    GateOf(PlayerId),
    Closed,
}

struct Land<'a> {
    rules: &'a Rules,
    layout: &'a Layout,
    ways: Vec<Way>,
}

impl<'a> Land<'a> {
    /// Fails if anything stands on another's ground, or on terrain that does not bear it.
    fn new(rules: &'a Rules, layout: &'a Layout) -> Result<Self, String> {
        let side = layout.ground.side();
        let mut land = Self { rules, layout, ways: vec![Way::Open; (side * side) as usize] };
        let mut taken = vec![false; land.ways.len()];
        for entity in &layout.entities {
            let kind = land.kind(entity);
            let (area, domain) = match &kind.footprint {
                Some(it) => (TileRect::around(entity.at, it.width, it.depth), it.domain),
                None => (
                    TileRect::of(entity.at.tile()),
                    kind.movement.as_ref().and_then(|it| it.domain),
                ),
            };
            for tile in area.tiles() {
                let is_free = land.bears(domain, tile)
                    && !std::mem::replace(&mut taken[tile.index(side).unwrap()], true);
                ensure(is_free, || format!("{} cannot stand on {tile:?}", kind.name))?;
            }
            let way = if kind.gate.is_some() { Way::GateOf(entity.owner) } else { Way::Closed };
            let whole = kind.footprint.as_ref().is_some_and(|it| it.solid).then_some((area, way));
            let pieces = kind.pieces.iter().filter(|piece| piece.solid > 0).map(|piece| {
                let at = area.shape().middle() + Vec2::new(piece.x, piece.y);
                let side = piece.solid.round().to_num();
                (TileRect::around(at, side, side), if piece.opens { way } else { Way::Closed })
            });
            for (area, way) in whole.into_iter().chain(pieces) {
                area.tiles().filter_map(|it| it.index(side)).for_each(|it| land.ways[it] = way);
            }
        }
        Ok(land)
    }

    fn kind(&self, entity: &Placement) -> &'a Kind {
        self.rules.roster().kind(entity.kind).unwrap()
    }

    fn bears(&self, domain: Option<DomainId>, tile: Tile) -> bool {
        self.layout.ground.terrain(tile).is_some_and(|it| self.rules.allows(domain, it))
    }

    fn has(&self, set: &[bool], tile: Tile) -> bool {
        tile.index(self.layout.ground.side()).is_some_and(|index| set[index])
    }

    fn flood(&self, mut pending: Vec<Tile>, passes: impl Fn(Tile, Way) -> bool) -> Vec<bool> {
        let mut reached = vec![false; self.ways.len()];
        while let Some(tile) = pending.pop() {
            if let Some(index) = tile.index(self.layout.ground.side())
                && !reached[index]
                && passes(tile, self.ways[index])
            {
                reached[index] = true;
                pending.extend(tile.sides());
            }
        }
        reached
    }

    /// Where a seat's first walker can go.
    fn walk(&self, seat: PlayerId) -> Vec<bool> {
        let own = self.layout.entities.iter().filter(|it| it.owner == seat);
        let mut walkers = own.filter(|it| self.kind(it).footprint.is_none());
        let first = walkers.find_map(|it| Some((it.at.tile(), self.kind(it).movement.as_ref()?)));
        let (from, legs) = first.unwrap();
        self.flood(vec![from], |tile, way| {
            [Way::Open, Way::GateOf(seat)].contains(&way) && self.bears(legs.domain, tile)
        })
    }

    /// Where ships can go from the shores of some ground.
    fn sail(&self, sea: Option<DomainId>, walk: &[bool]) -> Vec<bool> {
        let land = self.layout.ground.tiles().filter(|&it| sea.is_some() && self.has(walk, it));
        let shores = land.flat_map(Tile::sides).filter(|&it| !self.has(walk, it));
        self.flood(shores.collect(), |tile, way| way == Way::Open && self.bears(sea, tile))
    }

    /// The tiles of whatever is worth having and is near a seat's start, nearer than to any other.
    fn home(&self, seat: PlayerId, radius: u32) -> BTreeMap<KindId, Vec<Tile>> {
        let (start, mut home) = (self.layout.starts[usize::from(seat.0) - 1], BTreeMap::new());
        for entity in self.layout.entities.iter().filter(|it| it.owner == PlayerId::NATURE) {
            let (kind, tile) = (self.kind(entity), entity.at.tile());
            let far = distance(start, tile);
            let carcass = kind.dead().and_then(|dead| self.rules.roster().kind(dead));
            let yields = [Some(kind), carcass].iter().flatten().any(|it| it.harvestable.is_some());
            if far < f64::from(radius)
                && (yields || kind.item.is_some())
                && self.layout.starts.iter().all(|&other| distance(other, tile) >= far)
            {
                home.entry(kind.id).or_insert_with(Vec::new).push(tile);
            }
        }
        home
    }

    /// Whether each of some things of one kind can be got at, once those before it are used up.
    fn can_work(&self, tiles: &[Tile], walk: &[bool], sail: &[bool]) -> bool {
        let is_open = |tile| self.has(walk, tile) || self.has(sail, tile);
        let edge = tiles.iter().copied().filter(|tile| tile.sides().into_iter().any(is_open));
        let worked = self.flood(edge.collect(), |tile, _| tiles.contains(&tile));
        tiles.iter().all(|&tile| self.has(&worked, tile))
    }

    fn is_gentle(&self) -> Result<(), String> {
        let ground = &self.layout.ground;
        for tile in ground.tiles().filter(|&tile| ground.height(tile) > Some(1)) {
            let least = ground.height(tile).unwrap() - 1;
            let mut around = tile.ring(1).filter_map(|next| ground.height(next));
            ensure(around.all(|it| it >= least), || format!("there is a step at {tile:?}"))?;
        }
        self.layout.starts.iter().try_for_each(|&start| {
            let mut around =
                TileRect::of(start).grown(5).tiles().filter_map(|it| ground.height(it));
            ensure(around.all(|it| it == 0), || format!("the start at {start:?} is not flat"))
        })
    }
}
