//! Stored maps: laying one out, and writing a layout as one.

use std::collections::BTreeMap;
use std::fmt::Write;

use bartizan_rules::api::{Chart, Fixture};
use bartizan_rules::{Kind, KindId, Rules, TerrainId};
use bartizan_sim::{PlayerId, Tile};

use crate::Layout;
use crate::canvas::Canvas;

/// One step along each of the angles 0, 45, 90 and 135.
const STEPS: [(i32, i32); 4] = [(1, 0), (1, 1), (0, 1), (-1, 1)];
/// The signs for dry ground and for liquids, for the commonest first.
const DRY_SIGNS: &str = ".,:;_`^*+!|/";
const WET_SIGNS: &str = "~=-%&@";
/// How many tiles of a list go on a line.
const PLACES_PER_LINE: usize = 8;

impl Canvas<'_> {
    pub(crate) fn lay_chart(&mut self) {
        let recipe = self.recipe;
        let Some(chart) = &recipe.chart else { return };
        for (index, tile) in self.tiles().enumerate() {
            let (cell, (terrain, entity)) = (&mut self.cells[index], chart.tiles[index]);
            (cell.terrain, cell.height) = (terrain, chart.heights[index]);
            cell.bare = terrain == recipe.ground;
            if let Some(kind) = entity.and_then(|entity| recipe.kind(entity)) {
                self.put(kind, PlayerId::NATURE, tile);
            }
        }
    }

    pub(crate) fn lay_fixture(&mut self, fixture: &Fixture) -> Option<()> {
        let owner = match fixture.owner.checked_sub(1) {
            Some(start) => *self.starts.seats.get(usize::from(start))?,
            None => PlayerId::NATURE,
        };
        let kind = self.recipe.kind(fixture.what)?;
        let step = fixture.angle.map(|angle| STEPS[(angle as usize + 22) / 45 % STEPS.len()]);
        let turned = kind.forms.perspectives.iter().find(|it| Some(it.step) == step);
        let kind = turned.and_then(|it| self.recipe.kind(it.variant)).unwrap_or(kind);
        for (x, y) in fixture.places(self.side as u32).ok()? {
            self.put(kind, owner, Tile { x, y });
        }
        Some(())
    }
}

/// What a sign stands for.
type Meaning = (TerrainId, Option<KindId>);

/// A rule file that defines `layout` as a stored map. `name` is that of its object, and must be one
/// that the language allows.
pub fn store(rules: &Rules, layout: &Layout, name: &str) -> String {
    let mut text = String::new();
    // Writing to a string cannot fail.
    let _ = write(&mut text, rules, layout, name);
    text
}

fn write(out: &mut String, rules: &Rules, layout: &Layout, name: &str) -> std::fmt::Result {
    let (ground, names) = (&layout.ground, rules.names());
    let terrains = ground.tiles().filter_map(|tile| ground.terrain(tile));
    let mut meanings: Vec<Meaning> = terrains.map(|terrain| (terrain, None)).collect();
    // What is nature's and takes one tile is drawn. The rest is listed, by owner and kind.
    let mut listed: Vec<(PlayerId, &Kind, Vec<Tile>)> = Vec::new();
    for entity in &layout.entities {
        let (tile, Some(kind)) = (entity.at.tile(), rules.roster().kind(entity.kind)) else {
            continue;
        };
        let is_drawn = entity.owner == PlayerId::NATURE
            && kind.is_entity()
            && kind.footprint.as_ref().is_some_and(|it| (it.width, it.depth) == (1, 1));
        let index = tile.index(ground.side()).filter(|&it| is_drawn && meanings[it].1.is_none());
        let known = listed.iter_mut().find(|it| (it.0, it.1.id) == (entity.owner, kind.id));
        match (index, known) {
            (Some(index), _) => meanings[index].1 = Some(kind.id),
            (None, Some((_, _, tiles))) => tiles.push(tile),
            (None, None) => listed.push((entity.owner, kind, vec![tile])),
        }
    }
    listed.sort_by_key(|&(owner, ..)| owner);
    let signs = signs(rules, &meanings);

    writeln!(out, "!version 1\n\n{name}(Map):\n    name = \"{name}\"\n")?;
    writeln!(out, "    Tiles(Chart):\n        format = {}", Chart::FORMAT)?;
    write_places(out, "starts", &layout.starts)?;
    for (&(terrain, entity), sign) in &signs {
        writeln!(out, "        terrains[\"{sign}\"] = {}", names.of(terrain))?;
        if let Some(entity) = entity {
            writeln!(out, "        entities[\"{sign}\"] = {}", names.of(entity))?;
        }
    }
    let side = ground.side() as usize;
    write_picture(out, "tiles", side, meanings.iter().map(|meaning| signs[meaning]).collect())?;
    let levels =
        ground.tiles().filter_map(|tile| char::from_digit(ground.height(tile)?.into(), 10));
    let levels: Vec<_> = levels.collect();
    if levels.iter().any(|&level| level != '0') {
        write_picture(out, "heights", side, levels)?;
    }
    for (number, (owner, kind, tiles)) in (1..).zip(listed) {
        let what = names.of(kind.forms.entity);
        let short = what.rsplit('.').next().unwrap_or(what);
        writeln!(out, "    {short}_{number}(Fixture):\n        what = {what}")?;
        if owner != PlayerId::NATURE {
            writeln!(out, "        owner = {}", owner.0)?;
        }
        let step = kind.perspective().map(|it| it.step);
        if let Some(turns) = STEPS.iter().position(|&it| Some(it) == step) {
            writeln!(out, "        angle = {}", 45 * turns)?;
        }
        write_places(out, "at", &tiles)?;
    }
    Ok(())
}

/// A sign for each meaning: punctuation for bare ground, and where it is free an entity's initial.
fn signs(rules: &Rules, meanings: &[Meaning]) -> BTreeMap<Meaning, char> {
    let mut counts = BTreeMap::new();
    meanings.iter().for_each(|&meaning| *counts.entry(meaning).or_insert(0) += 1);
    let mut commonest: Vec<_> = counts.into_iter().collect();
    commonest.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let mut signs = BTreeMap::new();
    for (meaning @ (terrain, entity), _) in commonest {
        let liked: String = match entity.and_then(|entity| rules.roster().kind(entity)) {
            Some(kind) => {
                let letters = kind.name.chars().filter(char::is_ascii_alphabetic);
                letters.flat_map(|it| [it.to_ascii_uppercase(), it.to_ascii_lowercase()]).collect()
            }
            None if rules.terrains.get(terrain).is_some_and(|it| it.liquid) => WET_SIGNS.into(),
            None => DRY_SIGNS.into(),
        };
        let mut all = liked.chars().chain(('0'..).filter(|sign| sign.is_alphanumeric()));
        let free = all.find(|sign| !signs.values().any(|taken| taken == sign));
        signs.insert(meaning, free.unwrap_or('?'));
    }
    signs
}

fn write_picture(
    out: &mut String,
    member: &str,
    side: usize,
    signs: Vec<char>,
) -> std::fmt::Result {
    write_lines(out, member, signs.chunks(side).map(String::from_iter))
}

fn write_places(out: &mut String, member: &str, tiles: &[Tile]) -> std::fmt::Result {
    let places: Vec<_> = tiles.iter().map(|Tile { x, y }| format!("{x} {y}")).collect();
    match places.len() {
        ..=PLACES_PER_LINE => writeln!(out, "        {member} = \"{}\"", places.join(", ")),
        _ => write_lines(out, member, places.chunks(PLACES_PER_LINE).map(|line| line.join(", "))),
    }
}

fn write_lines(
    out: &mut String,
    member: &str,
    mut lines: impl Iterator<Item = String>,
) -> std::fmt::Result {
    writeln!(out, "        {member} = \"")?;
    lines.try_for_each(|line| writeln!(out, "            {line}"))?;
    writeln!(out, "        \"")
}
