//! Sending several walkers to one point: who goes with whom.

use bartizan_rules::FormationId;

use super::march::{March, middle_of};
use super::{MarchId, Walker};
use crate::components::{Drill, Task, Trip};
use crate::state::Step;
use crate::{Entity, EntityId, Shape, Vec2};

/// Walkers scattered over more regions than this go singly from the rest of them.
const MOST_PARTIES: usize = 16;

impl<'a> Step<'a> {
    /// The trips of those who are sent to `to` together.
    pub(crate) fn dispatch(
        &mut self,
        sent: &[Entity<'a>],
        to: Vec2,
        fights: bool,
    ) -> Vec<(EntityId, Trip)> {
        let alone = Trip { to, fights, march: None };
        let (mut trips, mut rest) = (Vec::new(), Vec::new());
        for entity in sent {
            match self.walker(entity).filter(|_| entity.area().is_none()) {
                Some(walker) => rest.push((walker, entity.kind.rank.is_some())),
                None => trips.push((entity.id, alone)),
            }
        }
        for _ in 0..MOST_PARTIES {
            let lead = leader(rest.iter().map(|(walker, _)| walker)).filter(|_| rest.len() > 1);
            let Some((lead, end)) = lead.and_then(|lead| Some((lead, self.end_for(&lead, to)?)))
            else {
                break;
            };
            let party = rest.extract_if(.., |(walker, _)| {
                let mut reaches =
                    |point| self.grid_mut(walker).can_reach(walker.at, Shape::point(point));
                walker.id == lead.id || reaches(end) && (end == to || !reaches(to))
            });
            let (soldiers, others): (Vec<_>, Vec<_>) = party.partition(|(_, ranked)| *ranked);
            for members in [soldiers, others] {
                let members: Vec<_> = members.iter().map(|(walker, _)| walker.id).collect();
                let trip = match members.len() {
                    0 | 1 => alone,
                    _ => Trip {
                        to: end,
                        fights,
                        march: Some(self.begin_march(&members, end, fights)),
                    },
                };
                trips.extend(members.into_iter().map(|id| (id, trip)));
            }
        }
        trips.extend(rest.into_iter().map(|(walker, _)| (walker.id, alone)));
        trips
    }

    fn begin_march(&mut self, members: &[EntityId], to: Vec2, fights: bool) -> MarchId {
        self.globals.marches.add(March::new(members.to_vec(), to, fights))
    }

    /// `to`, or the nearest point to it that a walker can reach.
    fn end_for(&mut self, walker: &Walker, to: Vec2) -> Option<Vec2> {
        let grid = self.grid_mut(walker);
        match grid.can_reach(walker.at, Shape::point(to)) {
            true => Some(to),
            false => grid.nearest_reachable(walker.at, walker.radius, Shape::point(to)),
        }
    }

    /// Gives soldiers a formation. Those who stand take it up where they are, and those who march
    /// on their way.
    pub(crate) fn change_formation(&mut self, soldiers: &[Entity<'a>], formation: FormationId) {
        soldiers.iter().for_each(|soldier| self.drills.insert(soldier.id, Drill(formation)));
        let standing: Vec<_> =
            soldiers.iter().filter(|it| !self.orders.has(it.id)).copied().collect();
        if standing.len() > 1 {
            let middle = middle_of(standing.iter().map(|soldier| soldier.at));
            for (id, trip) in self.dispatch(&standing, middle, false) {
                self.assign(id, Task::Move(trip), false);
            }
        }
        let trips =
            soldiers.iter().filter(|soldier| !standing.iter().any(|it| it.id == soldier.id));
        let trips = trips.filter_map(|soldier| match self.task(soldier.id)? {
            Task::Move(trip @ Trip { march: Some(_), .. }) => Some((trip, *soldier)),
            _ => None,
        });
        let mut marching: Vec<_> = trips.collect();
        marching.sort_by_key(|(trip, _)| trip.march);
        for party in marching.chunk_by(|a, b| a.0 == b.0) {
            let (Trip { to, fights, .. }, members) = (party[0].0, party.iter().map(|(_, it)| *it));
            for (id, trip) in self.dispatch(&members.collect::<Vec<_>>(), to, fights) {
                self.replace_task(id, Task::Move(trip));
            }
        }
    }
}

/// The one that is hardest to find a way for.
pub(super) fn leader<'w>(walkers: impl Iterator<Item = &'w Walker>) -> Option<Walker> {
    walkers.min_by_key(|walker| (walker.gait.flies, -walker.radius)).copied()
}
