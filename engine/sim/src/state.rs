//! The whole state of a match, borrowed for reading or for writing.
//!
//! State is in three parts. [`Globals`] and the components are the truth, and are saved and
//! hashed. [`Caches`] follow from them and the rules, and are rebuilt after a load or a reload.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use bartizan_rules::{KindId, Progress, ResourceId, Rules, TechId};
use serde::{Deserialize, Serialize};
use specs::{BitSet, Component, VecStorage, World, WorldExt};

pub(crate) use crate::column::{Access, Column, Reading, Writing};
use crate::components::*;
use crate::conditions::Brink;
use crate::diplomacy::{Relations, relations};
use crate::entity::Slots;
use crate::modifiers::Aura;
use crate::refits::Backlog;
use crate::sight::{Exposure, Light, Marks, Memory};
use crate::space::{Index, Passage};
use crate::stamp::Stamp;
use crate::systems::animals::{Herded, Roaming};
use crate::systems::bell::{Ringing, Sheltering};
use crate::systems::combat::{Grudge, Hit, Impact, Pierced};
use crate::systems::construction::{Given, Housing, Lifted, Portal, Rising, Site};
use crate::systems::containers::{Inside, Occupants};
use crate::systems::effects::{Afflictions, Chain, Cooldowns, Levels, Regrowing, Ticking};
use crate::systems::healing::Healer;
use crate::systems::movement::{
    Jostled, Journey, Marches, Neighbour, Planner, Post, Rest, Stride, Workshop,
};
use crate::systems::routines::Routine;
use crate::systems::victory::{Countdown, Counting, Treasure, Triumph};
use crate::{Contest, Effort, EntityId, Event, Fixed, Ground, Player, PlayerId, Random};

/// The state that belongs to no entity.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Globals {
    pub(crate) tick: u64,
    pub(crate) clock: Millis,
    pub(crate) random: Random,
    pub(crate) slots: Slots,
    pub(crate) ground: Ground,
    /// By seat, nature first.
    pub(crate) players: Vec<Player>,
    pub(crate) memory: Memory,
    /// Whether everyone sees every tile.
    pub(crate) fogless: bool,
    pub(crate) backlog: Backlog,
    /// How far each price at the markets is from where it started.
    pub(crate) prices: BTreeMap<ResourceId, i64>,
    pub(crate) planner: Planner,
    pub(crate) marches: Marches,
    pub(crate) population_limit: Option<u32>,
    pub(crate) contest: Contest,
    /// Whether there has ever been more than one side.
    pub(crate) contested: bool,
    pub(crate) countdowns: Vec<Countdown>,
    /// `Some` once the match is over.
    pub(crate) winners: Option<(Vec<PlayerId>, Triumph)>,
    /// Whether a cheat has made work take no time.
    pub(crate) no_waiting: bool,
    pub(crate) next_sample: Millis,
    /// How often the timelines have been halved.
    pub(crate) thinnings: u32,
}

pub(crate) struct Caches {
    pub(crate) index: Index,
    pub(crate) passage: Passage,
    pub(crate) light: Light,
    /// By seat: how many living entities there are of each kind.
    pub(crate) census: Vec<BTreeMap<KindId, u32>>,
    /// By seat: what its census adds up to, once that has been asked.
    pub(crate) housing: Vec<OnceCell<Housing>>,
    /// By slot: what each entity has put into those above.
    pub(crate) stamps: Vec<Stamp>,
    pub(crate) marks: Marks,
    pub(crate) effort: Effort,
    /// By seat.
    pub(crate) relations: Vec<Relations>,
    /// The rest is empty between ticks, and is kept only so that ticks need not allocate.
    pub(crate) turn: Vec<EntityId>,
    pub(crate) workshop: Workshop,
    pub(crate) near: Vec<Neighbour>,
    pub(crate) impacts: Vec<Impact>,
    pub(crate) hits: Vec<Hit>,
    pub(crate) chain: Chain,
    /// Each entity that has been won over, with its owner to be.
    pub(crate) captures: Vec<(EntityId, PlayerId)>,
    pub(crate) efforts: Vec<(EntityId, Fixed)>,
    /// Each target with one who is mending it.
    pub(crate) menders: Vec<(EntityId, EntityId)>,
    pub(crate) researched: std::collections::VecDeque<(PlayerId, TechId)>,
    pub(crate) events: Vec<Event>,
}

impl Caches {
    pub(crate) fn new(globals: &Globals) -> Self {
        let side = globals.ground.side();
        Self {
            index: Index::new(side),
            passage: Passage::new(&globals.ground),
            light: Light::new(side, globals.players.len()),
            census: vec![BTreeMap::new(); globals.players.len()],
            housing: vec![OnceCell::new(); globals.players.len()],
            stamps: Vec::new(),
            marks: Marks::new(side, &globals.memory),
            effort: Effort::default(),
            relations: relations(&globals.players),
            workshop: Workshop::default(),
            near: Vec::new(),
            turn: Vec::new(),
            impacts: Vec::new(),
            hits: Vec::new(),
            chain: Chain::default(),
            captures: Vec::new(),
            efforts: Vec::new(),
            menders: Vec::new(),
            researched: Default::default(),
            events: Vec::new(),
        }
    }
}

// Not an alias, since the documentation of one would list no methods.
pub use self::State as View;
pub(crate) type Step<'a> = State<'a, Writing>;

macro_rules! components {
    ($($name:ident: $component:ty,)*) => {
        $(impl Component for $component {
            type Storage = VecStorage<Self>;
        })*

        /// A match between two ticks, for reading. Leave `A` as it is.
        pub struct State<'a, A: Access = Reading> {
            pub(crate) rules: &'a Rules,
            /// By seat. Techs complete between ticks, so kinds can be held while all else changes.
            pub(crate) progress: &'a [Progress],
            pub(crate) globals: A::Ref<'a, Globals>,
            pub(crate) caches: A::Ref<'a, Caches>,
            $(pub(crate) $name: Column<'a, $component, A>,)*
        }

        /// Every component of every entity, by slot.
        #[derive(Clone, Default, Serialize, Deserialize)]
        pub(crate) struct Components {
            $(pub(crate) $name: Vec<(u32, $component)>,)*
        }

        impl Components {
            pub(crate) fn of(view: &View<'_>) -> Self {
                Self { $($name: view.$name.iter().map(|(slot, c)| (slot, c.clone())).collect(),)* }
            }

            /// Whether every component is in a slot that has an entity.
            pub(crate) fn are_of_entities(&self) -> bool {
                let taken = BitSet::from_iter(self.identities.iter().map(|(slot, _)| *slot));
                true $(&& self.$name.iter().all(|(slot, _)| taken.contains(*slot)))*
            }

            pub(crate) fn into_world(self) -> World {
                let mut world = World::new();
                $(
                    world.register::<$component>();
                    let mut column = Column::<_, Writing>(world.write_storage());
                    // The last goes first, so that the storage grows only once.
                    self.$name.into_iter().rev().for_each(|(slot, it)| column.put(slot, it));
                    drop(column);
                )*
                world
            }
        }

        impl<'a, A: Access> State<'a, A> {
            pub(crate) fn new(
                rules: &'a Rules,
                progress: &'a [Progress],
                world: &'a World,
                globals: A::Ref<'a, Globals>,
                caches: A::Ref<'a, Caches>,
            ) -> Self {
                Self { rules, progress, globals, caches, $($name: Column(A::fetch(world)),)* }
            }
        }

        impl Step<'_> {
            pub(crate) fn remove_components(&mut self, id: EntityId) {
                $(self.$name.remove(id);)*
            }
        }
    };
}

components! {
    identities: Identity,
    poses: Pose,
    vitalities: Vitality,
    stocks: Stock,
    fadings: Fading,
    loads: Load,
    drop_sites: DropSite,
    sites: Site,
    rising: Rising,
    givens: Given,
    portals: Portal,
    lifted: Lifted,
    posts: Post,
    orders: Orders,
    journeys: Journey,
    strides: Stride,
    rests: Rest,
    jostled: Jostled,
    drills: Drill,
    exposures: Exposure,
    fighters: Fighter,
    swings: Swing,
    flights: Flight,
    queues: Queue,
    rallies: Rally,
    eyesights: Eyesight,
    auras: Aura,
    roamings: Roaming,
    herded: Herded,
    inside: Inside,
    occupants: Occupants,
    ringing: Ringing,
    sheltering: Sheltering,
    pierced: Pierced,
    grudges: Grudge,
    brinks: Brink,
    levels: Levels,
    regrowing: Regrowing,
    afflictions: Afflictions,
    cooldowns: Cooldowns,
    ticking: Ticking,
    healers: Healer,
    routines: Routine,
    counting: Counting,
    treasures: Treasure,
}
