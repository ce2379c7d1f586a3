//! The shapes of formations. Here x is forward and y is to the right, from the shape's middle.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use bartizan_rules::api::Formation;

use crate::{Fixed, Tile, Vec2, fixed};

pub(super) struct Soldier {
    /// Where it stands now.
    pub(super) at: Vec2,
    pub(super) block: u32,
    /// What soldiers of one kind share. It is lower for a kind that was selected earlier.
    pub(super) sort: usize,
    pub(super) radius: Fixed,
}

/// The soldiers of one block, by their place in the list of all.
struct Block {
    members: Vec<usize>,
    /// The distance from each to the next.
    spacing: Fixed,
}

/// Each soldier's place in the formation's own shape.
pub(super) fn shape(formation: &Formation, soldiers: &[Soldier]) -> Vec<Vec2> {
    let blocks = blocks(soldiers, formation.room, formation.spread);
    let mut places =
        if formation.nested { squares(&blocks) } else { rows(&blocks, formation.aspect) };
    for place in places.iter_mut().flatten() {
        // One in the very middle goes with the right half.
        place.y += if place.y < 0 { -formation.gap / 2 } else { formation.gap / 2 };
    }
    hand_out(soldiers, &blocks, places)
}

/// Each soldier's place in the column that the formation marches in.
pub(super) fn column(formation: &Formation, soldiers: &[Soldier]) -> Vec<Vec2> {
    let blocks = blocks(soldiers, formation.room, formation.spread);
    hand_out(soldiers, &blocks, rows(&blocks, formation.column_aspect))
}

fn blocks(soldiers: &[Soldier], room: Fixed, spread: Fixed) -> Vec<Block> {
    let mut blocks: BTreeMap<u32, Block> = BTreeMap::new();
    for (index, soldier) in soldiers.iter().enumerate() {
        let empty = Block { members: Vec::new(), spacing: fixed!("0.1") };
        let block = blocks.entry(soldier.block).or_insert(empty);
        block.members.push(index);
        block.spacing = block.spacing.max((soldier.radius * 2 + room) * spread);
    }
    blocks.into_values().collect()
}

/// For each block, its places row by row. The widest block sets the width of all.
fn rows(blocks: &[Block], aspect: Fixed) -> Vec<Vec<Vec2>> {
    let own_width = |block: &Block| {
        let count = block.members.len();
        let area: usize = (aspect * count as i64).ceil().to_num();
        block.spacing * (area.saturating_sub(1).isqrt() + 1).min(count) as i64
    };
    let width = blocks.iter().map(own_width).max().unwrap_or_default();
    let mut depth = Fixed::ZERO;
    let lay = |Block { members, spacing }: &Block| {
        let per_row = (width / *spacing).round().to_num::<usize>().max(1);
        let mut places = Vec::new();
        for row in members.chunks(per_row).map(|row| row.len() as i64) {
            let forward = -depth - *spacing / 2;
            places.extend(
                (0..row).map(|file| Vec2::new(forward, *spacing * (2 * file + 1 - row) / 2)),
            );
            depth += *spacing;
        }
        places
    };
    let mut places: Vec<Vec<Vec2>> = blocks.iter().map(lay).collect();
    places.iter_mut().flatten().for_each(|place| place.x += depth / 2);
    places
}

/// For each block, its places on rings of its own round those of the later blocks.
fn squares(blocks: &[Block]) -> Vec<Vec<Vec2>> {
    let spacing = blocks.iter().map(|block| block.spacing).max().unwrap_or_default();
    // Four in the middle, unless one is to stand there alone.
    let even = blocks.last().is_some_and(|block| block.members.len() > 1);
    let mut sides = (1 + i32::from(even)..).step_by(2);
    let lay = |block: &Block| {
        let mut places = Vec::new();
        while let Some(wanted) = Some(block.members.len() - places.len()).filter(|&left| left > 0) {
            let ring = ring(sides.next().unwrap_or_default());
            let taken = wanted.min(ring.len());
            let spread = (0..taken).map(|index| ring[index * ring.len() / taken]);
            places.extend(spread.map(|step| step.corner() * (spacing / 2)));
        }
        places
    };
    let mut places: Vec<Vec<Vec2>> = blocks.iter().rev().map(lay).collect();
    places.reverse();
    places
}

/// The edge of a square of places, in order round it, in half steps from its middle.
fn ring(side: i32) -> Vec<Tile> {
    let edge = side - 1;
    let front = (0..edge.max(1)).map(|along| Tile { x: edge, y: 2 * along - edge });
    let turned = |turns| {
        front.clone().map(move |at| (0..turns).fold(at, |at, _| Tile { x: -at.y, y: at.x }))
    };
    (0..if side > 1 { 4 } else { 1 }).flat_map(turned).collect()
}

/// Deals each block's places to its kinds in turn, and a kind's places to its soldiers by where
/// they stand, so that their ways do not cross.
fn hand_out(soldiers: &[Soldier], blocks: &[Block], places: Vec<Vec<Vec2>>) -> Vec<Vec2> {
    let mut result = vec![Vec2::default(); soldiers.len()];
    for (block, places) in blocks.iter().zip(places) {
        let mut sorts: BTreeMap<usize, (Vec<usize>, Vec<Vec2>)> = BTreeMap::new();
        block.members.iter().for_each(|&it| sorts.entry(soldiers[it].sort).or_default().0.push(it));
        let mut places = places.into_iter().peekable();
        while places.peek().is_some() {
            let short = sorts.values_mut().filter(|(members, own)| own.len() < members.len());
            short.for_each(|(_, own)| own.extend(places.next()));
        }
        for (mut members, mut places) in sorts.into_values() {
            members.sort_by_key(|&member| Reverse(soldiers[member].at.x));
            places.sort_by_key(|place| (Reverse(place.x), place.y));
            let mut members = &mut members[..];
            for row in places.chunk_by(|a, b| a.x == b.x) {
                let (own, later) = members.split_at_mut(row.len());
                own.sort_by_key(|&member| soldiers[member].at.y);
                own.iter().zip(row).for_each(|(&member, place)| result[member] = *place);
                members = later;
            }
        }
    }
    result
}
