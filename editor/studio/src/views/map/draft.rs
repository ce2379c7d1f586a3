//! A stored map as tiles and lists, what the tools do to it, and the way back to its text.

use std::sync::Arc;

use bartizan_rules::api::{AnyFeature, Chart, Charted, Map};
use bartizan_rules::{Kind, KindId, MapId, Rules, TerrainId};
use bartizan_sim::{Ground, MAX_PLAYERS, Placement, PlayerId, Tile, TileRect};

use crate::edits::{Address, Datum, Edit, EditError, free_name};
use crate::workspace::Workspace;

const HIGHEST: u8 = 7;
/// One step along each of the angles 0, 45, 90 and 135.
const STEPS: [(i32, i32); 4] = [(1, 0), (1, 1), (0, 1), (-1, 1)];

/// Entities of one kind and owner, at given tiles.
#[derive(Clone, PartialEq)]
struct Fixture {
    /// Its object's own name, once it has one.
    name: Option<String>,
    what: KindId,
    owner: PlayerId,
    angle: Option<u32>,
    tiles: Vec<Tile>,
}

#[derive(Clone)]
pub(crate) struct Draft {
    pub(super) rules: Arc<Rules>,
    pub(super) id: MapId,
    pub(crate) name: String,
    charted: Charted,
    fixtures: Vec<Fixture>,
}

fn tile((x, y): (i32, i32)) -> Tile {
    Tile { x, y }
}

fn list(tiles: impl Iterator<Item = Tile>) -> Datum {
    let places: Vec<_> = tiles.map(|Tile { x, y }| format!("{x} {y}")).collect();
    let lines: Vec<_> = places.chunks(8).map(|line| line.join(", ")).collect();
    Datum::text(&if lines.len() > 1 { picture("", lines) } else { lines.concat() })
}

/// The text `old` with these rows in place of its own, or else laid out afresh.
fn picture(old: &str, rows: Vec<String>) -> String {
    if old.lines().filter(|line| !line.trim().is_empty()).count() != rows.len() {
        return rows.iter().fold("\n".to_owned(), |text, row| text + "            " + row + "\n")
            + "        ";
    }
    let mut rows = rows.iter();
    let lines = old.split_inclusive('\n').map(|line| match line.trim() {
        "" => line.to_owned(),
        row => line.replacen(row, rows.next().map_or(row, String::as_str), 1),
    });
    lines.collect()
}

impl Draft {
    pub(super) fn read(rules: &Arc<Rules>, id: MapId) -> Option<Self> {
        let map = rules.maps.get(id)?;
        let charted = map.chart()?.read().ok()?;
        let fixtures = map.features.iter().filter_map(|feature| {
            let AnyFeature::Fixture(it) = feature else { return None };
            let tiles = it.places(charted.side).ok()?.into_iter().map(tile).collect();
            Some(Fixture {
                name: Some(it.name.short().to_owned()),
                what: it.what,
                owner: PlayerId(it.owner),
                angle: it.angle,
                tiles,
            })
        });
        let (name, fixtures) = (rules.names().of(id).to_owned(), fixtures.collect());
        Some(Self { rules: rules.clone(), id, name, charted, fixtures })
    }

    pub(super) fn map(&self) -> Option<&Map> {
        self.rules.maps.get(self.id)
    }

    pub(super) fn side(&self) -> i32 {
        self.charted.side as i32
    }

    pub(super) fn starts(&self) -> impl ExactSizeIterator<Item = Tile> {
        self.charted.starts.iter().copied().map(tile)
    }

    fn index(&self, tile: Tile) -> Option<usize> {
        tile.index(self.side())
    }

    fn kind(&self, id: KindId) -> Option<&Kind> {
        self.rules.roster().kind(id)
    }

    /// The tiles that an entity on `tile` takes.
    pub(super) fn area(&self, kind: KindId, tile: Tile) -> TileRect {
        let footprint = self.kind(kind).and_then(|kind| kind.footprint.as_ref());
        footprint
            .map_or(TileRect::of(tile), |it| TileRect::around(tile.middle(), it.width, it.depth))
    }

    pub(super) fn ground(&self) -> Option<Ground> {
        let Charted { side, tiles, heights, .. } = &self.charted;
        let mut ground = Ground::new(*side, tiles.first()?.0).ok()?;
        for ((tile, &(terrain, _)), &height) in ground.tiles().zip(tiles).zip(heights) {
            ground.shape(tile, Some(terrain), Some(height));
        }
        Some(ground)
    }

    pub(super) fn entities(&self) -> Vec<Placement> {
        let drawn = (0..).zip(&self.charted.tiles).filter_map(|(index, &(_, kind))| {
            let at = Tile { x: index % self.side(), y: index / self.side() }.middle();
            Some(Placement { kind: kind?, owner: PlayerId::NATURE, at })
        });
        let listed =
            self.fixtures.iter().flat_map(|Fixture { what, owner, angle, tiles, .. }| {
                let step = angle.map(|angle| STEPS[(angle as usize + 22) / 45 % STEPS.len()]);
                let turned = self.kind(*what).and_then(|kind| {
                    kind.forms.perspectives.iter().find(|it| Some(it.step) == step)
                });
                let kind = turned.map_or(*what, |it| it.variant);
                tiles.iter().map(move |tile| Placement { kind, owner: *owner, at: tile.middle() })
            });
        drawn.chain(listed).collect()
    }

    /// Whether a kind belongs on a terrain.
    fn suits(&self, kind: KindId, terrain: TerrainId) -> bool {
        let domain = self.kind(kind).and_then(|kind| match &kind.footprint {
            Some(footprint) => footprint.domain,
            None => kind.movement.as_ref()?.domain,
        });
        self.rules.allows(domain, terrain)
    }

    /// Lays a terrain, and takes away what nature had there if that cannot stand on it.
    pub(super) fn paint(&mut self, tile: Tile, terrain: TerrainId) {
        let Some(index) = self.index(tile) else { return };
        let (old, entity) = self.charted.tiles[index];
        let is_liquid = |it| self.rules.terrains.get(it).is_some_and(|it| it.liquid);
        self.charted.tiles[index] = (
            terrain,
            entity.filter(|&it| self.suits(it, terrain) && is_liquid(old) == is_liquid(terrain)),
        );
    }

    pub(super) fn height(&self, tile: Tile) -> Option<u8> {
        self.index(tile).map(|index| self.charted.heights[index])
    }

    /// Sets a tile's level, and has the ground round it slope to that by one level a tile.
    pub(super) fn level(&mut self, centre: Tile, level: u8) {
        let level = i32::from(level.min(HIGHEST));
        for tile in TileRect::of(centre)
            .grown(HIGHEST.into())
            .tiles()
            .filter(|_| self.index(centre).is_some())
            .collect::<Vec<_>>()
        {
            let far = (tile.x - centre.x).abs().max((tile.y - centre.y).abs());
            if let Some(index) = self.index(tile) {
                let height = &mut self.charted.heights[index];
                *height = i32::from(*height).clamp(level - far, level + far) as u8;
            }
        }
    }

    /// Whether a kind could be put on `tile`: on the map, on ground that suits it, and on nothing else.
    pub(super) fn has_room(&self, kind: KindId, tile: Tile) -> bool {
        let area = self.area(kind, tile);
        let is_free = |tile| {
            self.index(tile)
                .map(|it| self.charted.tiles[it])
                .is_some_and(|(_, entity)| entity.is_none())
        };
        let mut others = self
            .fixtures
            .iter()
            .flat_map(|it| it.tiles.iter().map(|&tile| self.area(it.what, tile)));
        area.tiles().all(is_free)
            && self.index(tile).is_some_and(|it| self.suits(kind, self.charted.tiles[it].0))
            && !others.any(|other| other.overlaps(area))
    }

    pub(super) fn put(&mut self, what: KindId, owner: PlayerId, angle: Option<u32>, tile: Tile) {
        let Some(index) = self.index(tile).filter(|_| self.has_room(what, tile)) else { return };
        let is_small = self
            .kind(what)
            .and_then(|it| it.footprint.as_ref())
            .is_some_and(|it| (it.width, it.depth) == (1, 1));
        if owner == PlayerId::NATURE && is_small && angle.is_none() {
            self.charted.tiles[index].1 = Some(what);
            return;
        }
        match self
            .fixtures
            .iter_mut()
            .find(|it| (it.what, it.owner, it.angle) == (what, owner, angle))
        {
            Some(fixture) => fixture.tiles.push(tile),
            None => {
                self.fixtures.push(Fixture { name: None, what, owner, angle, tiles: vec![tile] })
            }
        }
    }

    /// Takes away whatever lies on `tile`.
    pub(super) fn erase(&mut self, tile: Tile) {
        let mut fixtures = std::mem::take(&mut self.fixtures);
        for Fixture { what, tiles, .. } in &mut fixtures {
            tiles.retain(|&at| !self.area(*what, at).overlaps(TileRect::of(tile)));
        }
        self.fixtures = fixtures;
        self.index(tile).into_iter().for_each(|index| self.charted.tiles[index].1 = None);
    }

    /// Takes away all of nature's, and levels the ground and makes it plain.
    pub(super) fn flatten(&mut self, terrain: TerrainId) {
        self.charted.tiles.fill((terrain, None));
        self.charted.heights.fill(0);
        self.fixtures
            .iter_mut()
            .filter(|it| it.owner == PlayerId::NATURE)
            .for_each(|it| it.tiles.clear());
    }

    /// Moves a start with all that its player owns, or adds one with a copy of the first player's.
    pub(super) fn move_start(&mut self, owner: PlayerId, to: Tile) -> Result<(), &'static str> {
        let (number, count) = (usize::from(owner.0), self.charted.starts.len());
        let model = if number > count { PlayerId(1) } else { owner };
        let from = tile(self.charted.starts[usize::from(model.0.max(1)) - 1]);
        let mut moved: Vec<_> =
            self.fixtures.iter().filter(|it| it.owner == model).cloned().collect();
        moved
            .iter_mut()
            .flat_map(|it| &mut it.tiles)
            .for_each(|it| *it = it.offset(to.x - from.x, to.y - from.y));
        let taken: Vec<_> = moved
            .iter()
            .flat_map(|it| it.tiles.iter().flat_map(|&at| self.area(it.what, at).tiles()))
            .collect();
        if number > MAX_PLAYERS.min(count + 1) || self.starts().any(|start| start == to) {
            return Err("there cannot be another start there");
        } else if taken.iter().chain([&to]).any(|&tile| self.index(tile).is_none()) {
            return Err("some of what that player owns would be off the map");
        }
        for index in taken.into_iter().filter_map(|tile| tile.index(self.charted.side as i32)) {
            self.charted.tiles[index].1 = None;
        }
        self.fixtures.retain(|fixture| fixture.owner != owner);
        self.fixtures.extend(moved.into_iter().map(|it| Fixture {
            name: it.name.clone().filter(|_| owner == model),
            owner,
            ..it
        }));
        self.charted.starts.resize(count.max(number), (0, 0));
        self.charted.starts[number - 1] = (to.x, to.y);
        Ok(())
    }

    /// Takes away the last start, with all that its player owns.
    pub(super) fn drop_start(&mut self) {
        let last = self.charted.starts.len();
        self.fixtures
            .iter_mut()
            .filter(|it| usize::from(it.owner.0) == last)
            .for_each(|it| it.tiles.clear());
        self.charted.starts.pop();
    }

    /// The edits to the chart's members that make it say what this does. Signs keep their meanings.
    fn chart_edits(&self, chart: &Chart, old: &Charted) -> Vec<(&'static str, Edit)> {
        let (names, side, mut edits) = (self.rules.names(), self.charted.side as usize, Vec::new());
        let known = chart.terrains.iter().filter_map(|(sign, &terrain)| {
            Some(((terrain, chart.entities.get(sign).copied()), sign.chars().next()?))
        });
        let mut legend: Vec<_> = known.collect();
        let mut signs: Vec<char> = chart.tiles.lines().flat_map(|row| row.trim().chars()).collect();
        for ((sign, &new), _) in signs
            .iter_mut()
            .zip(&self.charted.tiles)
            .zip(&old.tiles)
            .filter(|((_, new), old)| new != old)
        {
            if legend.iter().all(|&(meaning, _)| meaning != new) {
                let title = new.1.and_then(|it| Some(&self.kind(it)?.name)).or(self
                    .rules
                    .terrains
                    .get(new.0)
                    .map(|it| &it.name));
                let liked = title.into_iter().flat_map(|title| title.chars());
                let mut free = liked
                    .chain('0'..)
                    .filter(|&it| it.is_alphanumeric() && legend.iter().all(|known| known.1 != it));
                let sign = free.next().unwrap_or('?');
                let entry = |name: &str| {
                    Edit::Put(Datum::text(&sign.to_string()), Datum::Object(name.to_owned()))
                };
                edits.push(("terrains", entry(names.of(new.0))));
                edits.extend(new.1.map(|entity| ("entities", entry(names.of(entity)))));
                legend.push((new, sign));
            }
            *sign = legend.iter().find(|&&(meaning, _)| meaning == new).map_or('?', |it| it.1);
        }
        let redrawn = |old, signs: &[char]| {
            Edit::Set(Datum::text(&picture(
                old,
                signs.chunks(side).map(String::from_iter).collect(),
            )))
        };
        let levels: Vec<_> =
            self.charted.heights.iter().map(|&level| char::from(b'0' + level)).collect();
        edits.extend(
            (self.charted.tiles != old.tiles).then(|| ("tiles", redrawn(&chart.tiles, &signs))),
        );
        edits.extend(
            (self.charted.heights != old.heights)
                .then(|| ("heights", redrawn(&chart.heights, &levels))),
        );
        edits.extend(
            (self.charted.starts != old.starts).then(|| ("starts", Edit::Set(list(self.starts())))),
        );
        edits
    }

    /// Makes the text of the map say what this does, where it differs from what it was read as.
    pub(crate) fn write(&self, workspace: &mut Workspace) -> Result<(), EditError> {
        let (old, map) =
            (Self::read(&self.rules, self.id).ok_or(EditError::Gone)?, Address::of(&self.name));
        let chart = self.map().and_then(Map::chart).ok_or(EditError::Gone)?;
        for (member, edit) in self.chart_edits(chart, &old.charted) {
            workspace.edit(&map.inner(chart.name.short()), member, &edit)?;
        }
        for fixture in self.fixtures.iter().filter(|it| !old.fixtures.contains(it)) {
            let (at, what) =
                (list(fixture.tiles.iter().copied()), self.rules.names().of(fixture.what));
            match (&fixture.name, fixture.tiles.is_empty()) {
                (Some(name), true) => workspace.remove_part(&map.inner(name))?,
                (Some(name), false) => workspace.edit(&map.inner(name), "at", &Edit::Set(at))?,
                (None, true) => {}
                (None, false) => {
                    let members = [
                        ("what", Some(Datum::Object(what.to_owned()))),
                        (
                            "owner",
                            Some(fixture.owner.0)
                                .filter(|&it| it > 0)
                                .map(|it| Datum::number(it.into())),
                        ),
                        ("angle", fixture.angle.map(|it| Datum::number(it.into()))),
                        ("at", Some(at)),
                    ];
                    let members: Vec<_> = members
                        .into_iter()
                        .filter_map(|(name, value)| Some((name.to_owned(), value?)))
                        .collect();
                    let wanted =
                        format!("{}_{}", what.rsplit('.').next().unwrap_or(what), fixture.owner.0);
                    let name = free_name(&wanted, |name| {
                        map.inner(name).find(&workspace.objects).is_some()
                    });
                    workspace.nest(&map, &name, "api.Fixture", false, &members)?;
                }
            }
        }
        Ok(())
    }
}
