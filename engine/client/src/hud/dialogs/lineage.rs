//! Sets one maker's offers out on a grid, each below the one that it follows on from.

use std::collections::BTreeSet;

/// A lane from the left, and a row from the top.
pub(super) type Cell = (usize, usize);

#[derive(Clone, Copy)]
pub(super) struct Offer {
    pub(super) band: usize,
    /// The index of the one that it follows.
    pub(super) after: Option<usize>,
}

struct Grid<'a> {
    offers: &'a [Offer],
    /// How many rows a band has.
    rows: usize,
    cells: Vec<Option<Cell>>,
    /// Those with an offer in them, or a line through them.
    taken: BTreeSet<Cell>,
}

/// The cell of each offer, with `rows` to a band.
pub(super) fn arrange(offers: &[Offer], rows: usize) -> Vec<Cell> {
    let mut grid = Grid { offers, rows, cells: vec![None; offers.len()], taken: BTreeSet::new() };
    // Families go first, and what stands alone fills the gaps. In a circle, none is the first.
    let mut order = Vec::from_iter(0..offers.len());
    order.sort_by_key(|&it| (offers[it].after.is_some(), grid.heirs(it).next().is_none()));
    for founder in order {
        let mut pending = vec![founder];
        while let Some(first) = pending.pop() {
            let line = grid.lay_line(first);
            pending.extend(line.into_iter().flat_map(|it| grid.heirs(it)));
        }
    }
    grid.cells.into_iter().flatten().collect()
}

impl Grid<'_> {
    /// Those that follow an offer and have no cell yet.
    fn heirs(&self, of: usize) -> impl Iterator<Item = usize> {
        (0..self.offers.len())
            .filter(move |&it| self.offers[it].after == Some(of) && self.cells[it].is_none())
    }

    /// Puts `first` and as many of its first heirs as fit below it in one lane, and lists them.
    fn lay_line(&mut self, first: usize) -> Vec<usize> {
        if self.cells[first].is_some() {
            return Vec::new();
        }
        let (offers, rows) = (self.offers, self.rows);
        let band = |it: usize| offers[it].band * rows..(offers[it].band + 1) * rows;
        let parent = offers[first].after.and_then(|it| self.cells[it]);
        let below = parent.map_or(0, |(_, row)| row + 1);
        let top = below.clamp(band(first).start, band(first).end - 1);

        let mut line = vec![(first, top)];
        while let Some(&(last, row)) = line.last()
            && let Some(heir) = self.heirs(last).find(|it| line.iter().all(|known| known.0 != *it))
            && let Some(row) = band(heir).find(|&it| it > row)
        {
            line.push((heir, row));
        }
        let is_alone = parent.is_none() && line.len() == 1;
        let span = parent.map_or(top, |_| below.min(top))..=line[line.len() - 1].1;
        let places = (parent.map_or(0, |(lane, _)| lane)..)
            .flat_map(|lane| (0..if is_alone { rows } else { 1 }).map(move |drop| (lane, drop)));
        let is_free = |&(lane, drop): &Cell| {
            span.clone().all(|row| !self.taken.contains(&(lane, row + drop)))
        };
        let (lane, drop) = { places }.find(is_free).unwrap_or_default();
        self.taken.extend(span.map(|row| (lane, row + drop)));
        line.iter().for_each(|&(offer, row)| self.cells[offer] = Some((lane, row + drop)));
        line.into_iter().map(|(offer, _)| offer).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_keeps_its_lane_and_a_branch_takes_the_next() {
        let offers = [(0, None), (0, None), (1, Some(1)), (1, Some(2)), (2, Some(1)), (0, None)];
        let offers = offers.map(|(band, after)| Offer { band, after });
        assert_eq!(arrange(&offers, 2), [(1, 0), (0, 0), (0, 2), (0, 3), (1, 4), (2, 0)]);
    }

    #[test]
    fn whatever_follows_what_each_has_a_cell_of_its_own_in_its_band() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let (count, rows) = (random.usize(1..20), random.usize(1..5));
            let offers = Vec::from_iter((0..count).map(|_| Offer {
                band: random.usize(..4),
                after: random.bool().then(|| random.usize(..count)),
            }));
            let cells = arrange(&offers, rows);
            assert_eq!(BTreeSet::from_iter(&cells).len(), count);
            assert!(offers.iter().zip(cells).all(|(offer, (_, row))| row / rows == offer.band));
        }
    }
}
