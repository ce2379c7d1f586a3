//! Reads the pictures and lists of a stored map, and finds what is wrong with any map.

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};

use super::{AnyFeature, Chart, Fixture, Map, ObjectName};
use crate::{KindId, Roster, TerrainId};

const SIDES: RangeInclusive<usize> = 16..=1024;
const STARTS: RangeInclusive<usize> = 1..=16;
const HIGHEST: u8 = 7;

/// What a chart says.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Charted {
    pub side: u32,
    /// Row by row, each tile's terrain and what nature has on it.
    pub tiles: Vec<(TerrainId, Option<KindId>)>,
    pub heights: Vec<u8>,
    /// Each as x and y.
    pub starts: Vec<(i32, i32)>,
}

/// Why a feature can never be laid.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("in `{}.{member}`: {message}", feature.as_str())]
pub struct MapFault {
    pub(crate) feature: ObjectName,
    pub(crate) member: &'static str,
    /// The bytes of the member's text that are to blame.
    pub(crate) bytes: Option<Range<usize>>,
    pub(crate) message: String,
}

fn fault(feature: &ObjectName, member: &'static str, message: String) -> MapFault {
    MapFault { feature: feature.clone(), member, bytes: None, message }
}

/// A member's text, which can say where in it a mistake lies.
#[derive(Clone, Copy)]
struct Text<'a> {
    feature: &'a ObjectName,
    member: &'static str,
    whole: &'a str,
}

impl<'a> Text<'a> {
    /// A fault in `part`, which is a slice of this text.
    fn blame(self, part: &str, message: String) -> MapFault {
        let start = part.as_ptr().addr() - self.whole.as_ptr().addr();
        MapFault { bytes: Some(start..start + part.len()), ..self.fault(message) }
    }

    fn fault(self, message: String) -> MapFault {
        fault(self.feature, self.member, message)
    }

    fn rows(self) -> impl Iterator<Item = &'a str> {
        self.whole.lines().map(str::trim).filter(|row| !row.is_empty())
    }

    /// Reads each sign of a square picture, row by row.
    fn picture<T>(
        self,
        side: usize,
        mut read: impl FnMut(&[T], char) -> Result<T, String>,
    ) -> Result<Vec<T>, MapFault> {
        let mut tiles = Vec::with_capacity(side * side);
        for row in self.rows() {
            let length = row.chars().count();
            if length != side {
                let message = format!("this row has {length} signs, and the map has {side} rows");
                return Err(self.blame(row, message));
            }
            for (at, sign) in row.char_indices() {
                let blame = |message| self.blame(&row[at..at + sign.len_utf8()], message);
                tiles.push(read(&tiles, sign).map_err(blame)?);
            }
        }
        Ok(tiles)
    }

    /// Reads a list of tiles, parted by commas or line breaks.
    fn places(self, side: u32) -> Result<Vec<(i32, i32)>, MapFault> {
        let items = self.whole.split([',', '\n']).map(str::trim).filter(|item| !item.is_empty());
        let read = |item: &str| {
            let numbers: Vec<_> = item.split_whitespace().map(str::parse::<i32>).collect();
            let [Ok(x), Ok(y)] = numbers[..] else {
                return Err(self.blame(item, "a tile is two whole numbers, x and y".to_owned()));
            };
            if [x, y].iter().all(|number| (0..side as i32).contains(number)) {
                return Ok((x, y));
            }
            let message = format!("{x} {y} is off the map, whose tiles are 0 to {}", side - 1);
            Err(self.blame(item, message))
        };
        items.map(read).collect()
    }
}

impl Chart {
    /// The newest version of the format.
    pub const FORMAT: u32 = 1;

    /// Reads its pictures and its starts.
    pub fn read(&self) -> Result<Charted, MapFault> {
        let text = |member, whole| Text { feature: &self.name, member, whole };
        if self.format > Self::FORMAT {
            let message = format!("format {} needs a newer Bartizan", self.format);
            return Err(fault(&self.name, "format", message));
        }
        let (legend, picture) = (self.legend()?, text("tiles", &self.tiles));
        let side = picture.rows().count();
        if !SIDES.contains(&side) {
            let (least, most) = SIDES.into_inner();
            return Err(picture.fault(format!("a map has {least} to {most} rows, not {side}")));
        }
        let tiles = picture.picture(side, |_, sign| {
            legend.get(&sign).copied().ok_or_else(|| format!("`terrains` has no sign {sign:?}"))
        })?;
        let relief = text("heights", &self.heights);
        let heights = match relief.rows().count() {
            0 => vec![0; side * side],
            rows if rows == side => relief.picture(side, |read, sign| level(read, side, sign))?,
            rows => return Err(relief.fault(format!("it has {rows} rows, and the map {side}"))),
        };
        let list = text("starts", &self.starts);
        let starts = list.places(side as u32)?;
        if !STARTS.contains(&starts.len()) {
            let (least, most, count) = (STARTS.start(), STARTS.end(), starts.len());
            return Err(list.fault(format!("a map has {least} to {most} starts, not {count}")));
        }
        if let Some(twice) = (0..starts.len()).find(|&it| starts[..it].contains(&starts[it])) {
            let (x, y) = starts[twice];
            return Err(list.fault(format!("two players would start at {x} {y}")));
        }
        Ok(Charted { side: side as u32, tiles, heights, starts })
    }

    fn legend(&self) -> Result<BTreeMap<char, (TerrainId, Option<KindId>)>, MapFault> {
        if let Some(sign) = self.entities.keys().find(|&sign| !self.terrains.contains_key(sign)) {
            let message = format!("the sign {sign:?} needs an entry in `terrains` too");
            return Err(fault(&self.name, "entities", message));
        }
        let entries = self.terrains.iter().map(|(sign, &terrain)| match sign.parse::<char>() {
            Ok(one) if !one.is_whitespace() => {
                Ok((one, (terrain, self.entities.get(sign).copied())))
            }
            _ => {
                let message = format!("a sign is one character and no space, unlike {sign:?}");
                Err(fault(&self.name, "terrains", message))
            }
        });
        entries.collect()
    }
}

/// The level that `sign` stands for, on the tile after those `read`.
fn level(read: &[u8], side: usize, sign: char) -> Result<u8, String> {
    let Some(level) = sign.to_digit(u32::from(HIGHEST) + 1).map(|digit| digit as u8) else {
        return Err(format!("a level is a digit from 0 to {HIGHEST}, not {sign:?}"));
    };
    let (has_left, has_right) = (!read.len().is_multiple_of(side), read.len() % side < side - 1);
    let back = [(1, has_left), (side + 1, has_left), (side, true), (side - 1, has_right)];
    let neighbours = back.into_iter().filter(|&(_, exists)| exists);
    let mut levels = neighbours.filter_map(|(back, _)| read.get(read.len().checked_sub(back)?));
    match levels.find(|other| other.abs_diff(level) > 1) {
        Some(other) => Err(format!("level {level} touches level {other}; a step is one at most")),
        None => Ok(level),
    }
}

impl Fixture {
    /// Its tiles on a map of some `side`, each as x and y.
    pub fn places(&self, side: u32) -> Result<Vec<(i32, i32)>, MapFault> {
        Text { feature: &self.name, member: "at", whole: &self.at }.places(side)
    }

    fn check(&self, chart: Option<&Charted>) -> Result<(), MapFault> {
        let Some(Charted { side, starts, .. }) = chart else {
            return Err(fault(&self.name, "at", "given tiles need a map with a `Chart`".into()));
        };
        if usize::from(self.owner) > starts.len() {
            let message = format!("the map has no start {}, only {}", self.owner, starts.len());
            return Err(fault(&self.name, "owner", message));
        }
        self.places(*side).map(drop)
    }
}

impl Map {
    /// What keeps it from being laid out for any players and any seed.
    pub fn faults(&self, roster: &Roster) -> Vec<MapFault> {
        let chart = match self.chart().map(Chart::read).transpose() {
            Ok(chart) => chart,
            Err(fault) => return vec![fault],
        };
        let faults =
            self.features.iter().enumerate().filter_map(|(index, feature)| match feature {
                AnyFeature::Fixture(fixture) => fixture.check(chart.as_ref()).err(),
                AnyFeature::Enclosure(enclosure) => {
                    let footprint = roster.kind(enclosure.wall)?.footprint.as_ref();
                    let fits = footprint.is_some_and(|it| (it.width, it.depth) == (1, 1));
                    let message = "a wall needs a `Footprint` of one tile";
                    (!fits).then(|| fault(&enclosure.name, "wall", message.to_owned()))
                }
                _ => {
                    let placed = feature.placed()?;
                    let by = placed.by.as_ref().filter(|_| self.anchor(index).is_none())?.short();
                    let message = format!("the map \"{}\" has no `{by}` before this", self.name);
                    Some(fault(&placed.name, "by", message))
                }
            });
        faults.collect()
    }
}
