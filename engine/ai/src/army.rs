//! Soldiers: training, scouting, defence and attack.

use bartizan_sim::{Action, Entity, Fixed, Tile, Vec2};

use crate::turn::{Turn, is_soldier};

/// The size of the first attack, and how many more each later one waits for.
const FIRST_WAVE: usize = 6;
const WAVE_GROWTH: usize = 3;
const LARGEST_WAVE: usize = 24;
/// An enemy this close to a building of its own is a threat, in tiles.
const THREAT: i32 = 9;
/// Soldiers further than this from home are on campaign, and press on.
const HOME_RANGE: i32 = 20;

impl<'a> Turn<'_, 'a> {
    pub(crate) fn train_soldiers(&mut self) {
        loop {
            let soldiers = self.open_offers().filter(|offer| offer.kind.is_some_and(is_soldier));
            let affordable: Vec<_> =
                soldiers.filter(|offer| self.can_afford(offer.terms.cost)).collect();
            match affordable.get(self.memory.random.below(affordable.len() as u32) as usize) {
                Some(&offer) => self.buy(offer),
                None => return,
            }
        }
    }

    /// A soldier that the player starts with goes looking, outward from home.
    pub(crate) fn explore(&mut self) {
        if self.memory.turns == 1 {
            self.memory.scout = self.soldiers.first().map(|soldier| soldier.id);
        }
        let Some(index) =
            self.soldiers.iter().position(|soldier| Some(soldier.id) == self.memory.scout)
        else {
            return;
        };
        let scout = self.soldiers.remove(index);
        if self.view.is_idle(&scout) {
            self.wander(&scout);
        }
    }

    /// Sends a unit to unexplored ground near it and near home.
    pub(crate) fn wander(&mut self, unit: &Entity<'a>) {
        let (home, from) = (self.home, unit.at);
        let to =
            self.somewhere_unseen(|point| (point - home).length() + (point - from).length() / 2);
        self.order([unit.id], Action::Move(to));
    }

    /// Of some points picked by chance, the best by `cost`: unexplored if any is, or else unseen.
    fn somewhere_unseen(&mut self, cost: impl Fn(Vec2) -> Fixed) -> Vec2 {
        let (view, seat, side) = (self.view, self.memory.seat, self.view.ground().side() as u32);
        let random = &mut self.memory.random;
        let tiles =
            (0..48).map(|_| Tile { x: random.below(side) as i32, y: random.below(side) as i32 });
        let best = tiles.min_by_key(|&tile| match view.has_explored(seat, tile) {
            false => (0, cost(tile.middle())),
            true => (1 + u8::from(view.sees_tile(seat, tile)), Fixed::ZERO),
        });
        best.map_or(self.home, Tile::middle)
    }

    pub(crate) fn fight(&mut self) {
        let (view, seat, home) = (self.view, self.memory.seat, self.home);
        self.memory.sightings.retain(|_, at| !view.sees_tile(seat, at.tile()));
        let fixed = self.enemies.iter().filter(|enemy| enemy.kind.movement.is_none());
        self.memory.sightings.extend(fixed.map(|enemy| (enemy.id, enemy.at)));

        let idle = self.soldiers.iter().filter(|soldier| view.is_idle(soldier));
        let (reserve, abroad): (Vec<_>, Vec<_>) =
            idle.copied().partition(|s| (s.at - home).length() < HOME_RANGE);
        let is_threat = |enemy: &&Entity<'a>| {
            self.buildings.iter().any(|own| own.shape().gap(enemy.shape()) < THREAT)
        };
        let wave = (FIRST_WAVE + WAVE_GROWTH * self.memory.waves).min(LARGEST_WAVE);
        let spent = self.workforce == 0 || view.population(seat) >= view.population_limit();
        if let Some(threat) = self.enemies.iter().find(is_threat).copied() {
            self.advance(&reserve, threat.at);
        } else if reserve.len() >= wave || spent && !reserve.is_empty() {
            self.memory.waves += 1;
            self.attack(&reserve);
        }
        self.attack(&abroad);
    }

    fn attack(&mut self, soldiers: &[Entity<'a>]) {
        let Some(from) = soldiers.first().map(|soldier| soldier.at) else { return };
        let known = self
            .memory
            .sightings
            .values()
            .copied()
            .chain(self.enemies.iter().map(|enemy| enemy.at));
        // Before anything has been seen, the far side of the map is the best guess.
        let side = Fixed::from_num(self.view.ground().side());
        let opposite = Vec2::new(side, side) - self.home;
        let nearest = known.min_by_key(|at| (*at - from).length());
        let to =
            nearest.unwrap_or_else(|| self.somewhere_unseen(|point| (point - opposite).length()));
        self.advance(soldiers, to);
    }

    fn advance(&mut self, soldiers: &[Entity<'a>], to: Vec2) {
        if !soldiers.is_empty() {
            self.order(soldiers.iter().map(|soldier| soldier.id), Action::Advance(to));
        }
    }
}
