//! Routes to one goal, which share the legs that they have in common.

use serde::{Deserialize, Serialize};

use crate::{Fixed, Grid, Steps, Vec2};

/// Names a corner of one set of [`Routes`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CornerId(u32);

/// The end of a straight leg.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Corner {
    /// Where it is.
    pub at: Vec2,
    /// The end of the next leg, unless the route ends here.
    pub next: Option<CornerId>,
    /// The length of all the legs after it.
    pub left: Fixed,
}

/// A tree of corners whose roots lie in a goal, or as near to it as can be reached.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Routes {
    corners: Vec<Corner>,
    pub(crate) arrive: bool,
}

impl Routes {
    /// One of the corners.
    #[inline]
    pub fn corner(&self, id: CornerId) -> Option<Corner> {
        // Each leads to an older one, so no route is endless, even in a damaged save.
        let corner = *self.corners.get(id.0 as usize)?;
        Some(Corner { next: corner.next.filter(|next| next.0 < id.0), ..corner })
    }

    /// The corners from `first` to the end of its route.
    pub fn from(&self, first: CornerId) -> impl Iterator<Item = Corner> {
        std::iter::successors(self.corner(first), |corner| self.corner(corner.next?))
    }

    /// Adds a corner at `at` that leads to `next`.
    pub(crate) fn add(&mut self, at: Vec2, next: Option<CornerId>) -> CornerId {
        let ahead = next.and_then(|next| self.corner(next));
        let left = ahead.map_or(Fixed::ZERO, |ahead| ahead.left + (ahead.at - at).length());
        self.corners.push(Corner { at, next, left });
        CornerId(self.corners.len() as u32 - 1)
    }

    /// Drops the corners that no route from `firsts` passes, and renames `firsts` to match.
    pub(crate) fn keep_only(&mut self, firsts: Vec<&mut CornerId>) {
        let mut names: Vec<Option<CornerId>> = vec![None; self.corners.len()];
        for mut next in firsts.iter().map(|first| Some(**first)) {
            while let Some((id, corner)) = next.and_then(|id| Some((id, self.corner(id)?)))
                && names[id.0 as usize].replace(id).is_none()
            {
                next = corner.next;
            }
        }
        names.iter_mut().flatten().zip(0..).for_each(|(name, number)| *name = CornerId(number));
        let renamed = |id: CornerId| *names.get(id.0 as usize)?;
        let kept = self.corners.iter().zip(&names).filter(|(_, name)| name.is_some());
        self.corners =
            kept.map(|(it, _)| Corner { next: it.next.and_then(renamed), ..*it }).collect();
        self.corners.shrink_to_fit();
        firsts.into_iter().for_each(|first| *first = renamed(*first).unwrap_or(*first));
    }

    /// The last corner from `first` on that a body at `from` can make straight for.
    pub(crate) fn furthest(
        &self,
        grid: &Grid,
        from: Vec2,
        radius: Fixed,
        mut first: CornerId,
        steps: &mut Steps,
    ) -> CornerId {
        while let Some(next) = self.corner(first).and_then(|corner| corner.next)
            && self.corner(next).is_some_and(|next| grid.fits_counted(from, next.at, radius, steps))
        {
            first = next;
        }
        first
    }
}
