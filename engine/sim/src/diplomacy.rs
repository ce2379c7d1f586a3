//! How players regard one another. The two directions are independent.

use bartizan_rules::api::{Ability, DiplomaticStance};
use serde::{Deserialize, Serialize};

use crate::player::Seats;
use crate::state::{Access, State, Step};
use crate::{Event, Player, PlayerId};

/// How one player regards another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Attitude {
    /// Its units never attack the other's, and its gates open for them.
    Ally,
    /// They attack when ordered or struck.
    Neutral,
    /// They attack on sight.
    Enemy,
}

/// One player's standing with all the others.
#[derive(Clone, Copy, Default)]
pub(crate) struct Relations {
    /// Whom it holds for allies, itself included, and for enemies.
    friends: Seats,
    enemies: Seats,
    /// Who holds it for an ally.
    hosts: Seats,
    /// Those with whom it has enmity either way.
    foes: Seats,
}

/// By seat.
pub(crate) fn relations(players: &[Player]) -> Vec<Relations> {
    let seats = || (0..).map(PlayerId).zip(players);
    let own = seats().map(|(seat, player)| {
        let holding = |held: fn(&Player) -> Seats| {
            seats()
                .filter(|(_, other)| held(other).has(seat))
                .map(|(other, _)| other)
                .collect::<Seats>()
        };
        Relations {
            friends: player.allies | Seats::of(seat),
            enemies: player.enemies,
            hosts: holding(|other| other.allies) | Seats::of(seat),
            foes: holding(|other| other.enemies) | player.enemies,
        }
    });
    own.collect()
}

impl<A: Access> State<'_, A> {
    /// Whether `a` is `b`, or holds it for an ally.
    pub fn allied(&self, a: PlayerId, b: PlayerId) -> bool {
        a == b || self.friends(a).has(b)
    }

    /// Whether `a` attacks `b` on sight. Nature starts no fights, and is left alone.
    pub fn hostile(&self, a: PlayerId, b: PlayerId) -> bool {
        self.relations(a).enemies.has(b)
    }

    /// How `a` regards the things of `b`.
    pub(crate) fn standing(&self, a: PlayerId, b: PlayerId) -> DiplomaticStance {
        match b {
            _ if a == b => DiplomaticStance::Own,
            _ if self.allied(a, b) => DiplomaticStance::Allied,
            _ if self.hostile(a, b) => DiplomaticStance::Hostile,
            _ => DiplomaticStance::Neutral,
        }
    }

    /// Whether an ability of `owner`'s may deal with the things of `other`: by its own stances if it
    /// has any, or else as is `usual`.
    #[inline]
    pub(crate) fn permits(
        &self,
        ability: &Ability,
        owner: PlayerId,
        other: PlayerId,
        usual: bool,
    ) -> bool {
        let own = ability.diplomacy.as_ref();
        own.map_or(usual, |own| own.stances.contains(&self.standing(owner, other)))
    }

    pub(crate) fn friends(&self, seat: PlayerId) -> Seats {
        self.relations(seat).friends
    }

    /// Whom a player attacks on sight.
    pub(crate) fn enemies(&self, seat: PlayerId) -> Seats {
        self.relations(seat).enemies
    }

    /// Whose gates open for a player.
    pub(crate) fn hosts(&self, seat: PlayerId) -> Seats {
        self.relations(seat).hosts
    }

    /// Whose bodies block a player's.
    pub(crate) fn foes(&self, seat: PlayerId) -> Seats {
        self.relations(seat).foes
    }

    fn relations(&self, seat: PlayerId) -> Relations {
        self.caches.relations.get(seat.index()).copied().unwrap_or_default()
    }
}

impl Step<'_> {
    pub(crate) fn regard(&mut self, seat: PlayerId, other: PlayerId, attitude: Attitude) {
        let player = &mut self.globals.players[seat.index()];
        player.allies.set(other, attitude == Attitude::Ally);
        player.enemies.set(other, attitude == Attitude::Enemy);
        self.caches.relations = relations(&self.globals.players);
        self.caches.passage.forget_gated_layers();
        self.caches.events.push(Event::Regarded { by: seat, player: other, attitude });
        self.share_sight();
        self.clear_gates();
    }
}
