//! What a computer player has when it thinks, and what it has decided so far.

use std::collections::{BTreeMap, BTreeSet};

use bartizan_rules::api::{Difficulty, Strategy};
use bartizan_rules::{Kind, KindId, Progress, ResourceId, Roster, SubjectId};
use bartizan_sim::{
    Action, Command, Entity, EntityId, Fixed, PlayerId, Product, Shape, TileRect, Vec2, View,
};

use crate::catalogue::{Catalogue, Role, total};
use crate::memory::Memory;

pub(crate) const SECOND: u64 = 1000;
pub(crate) const MINUTE: u64 = 60 * SECOND;

pub(crate) struct Turn<'t, 'a> {
    pub(crate) seat: PlayerId,
    pub(crate) skill: &'a Difficulty,
    pub(crate) memory: &'t mut Memory,
    pub(crate) catalogue: &'t Catalogue,
    pub(crate) view: &'t View<'a>,
    pub(crate) progress: &'a Progress,
    pub(crate) roster: &'a Roster,
    pub(crate) clock: u64,
    pub(crate) home: Vec2,
    /// All its living entities, sites and those inside others included.
    pub(crate) own: Vec<(Entity<'a>, Role)>,
    by_role: [Vec<Entity<'a>>; Role::COUNT],
    /// Those that have `Create`.
    pub(crate) creators: Vec<Entity<'a>>,
    /// How many of each product are in their queues.
    pub(crate) orders: BTreeMap<Product, usize>,
    /// How many there are of each entity.
    census: BTreeMap<KindId, usize>,
    /// The enemies in sight.
    pub(crate) foes: Vec<Entity<'a>>,
    /// Where workers had better not go.
    pub(crate) dangers: Vec<Shape>,
    /// The might of the enemies in its town.
    pub(crate) menace: i64,
    /// Whether soldiers are needed more than anything else.
    pub(crate) outmatched: bool,
    /// Where soldiers are waiting to be ferried to.
    pub(crate) crossing: Option<Vec2>,
    /// The stockpile, less what has been spent or set aside.
    pub(crate) budget: BTreeMap<ResourceId, i64>,
    /// What it means to spend before long.
    pub(crate) bills: BTreeMap<ResourceId, i64>,
    /// What has been wished for this turn, so that nothing is saved for twice.
    pub(crate) wished: BTreeSet<Product>,
    /// The sites that it has ordered this turn.
    pub(crate) laid: Vec<(KindId, TileRect)>,
    /// Those that have been given an order this turn.
    busy: BTreeSet<EntityId>,
    pub(crate) commands: Vec<Command>,
}

/// The distance between two points in whole tiles.
pub(crate) fn tiles(a: Vec2, b: Vec2) -> i64 {
    (a - b).length().to_num()
}

pub(crate) fn is_near(a: Vec2, b: Vec2, range: i64) -> bool {
    (a - b).length_squared() <= range * range
}

/// `share` of `whole`, rounded down.
pub(crate) fn part(whole: i64, share: Fixed) -> i64 {
    ((i128::from(whole) * i128::from(share.to_bits())) >> 32) as i64
}

/// The one of a group that is nearest to its middle.
pub(crate) fn heart(group: &[Entity<'_>]) -> Option<Vec2> {
    let sum = group.iter().fold(Vec2::default(), |sum, it| sum + it.at);
    let count = group.len().max(1) as i64;
    let middle = Vec2::new(sum.x / count, sum.y / count);
    group.iter().map(|it| it.at).min_by_key(|&at| (at - middle).length_squared())
}

impl<'t, 'a> Turn<'t, 'a> {
    pub(crate) fn begin(
        seat: PlayerId,
        skill: &'a Difficulty,
        memory: &'t mut Memory,
        catalogue: &'t Catalogue,
        view: &'t View<'a>,
    ) -> Option<Self> {
        let (player, progress) = (view.player(seat)?, view.progress(seat)?);
        let outside = view.owned_by(seat).filter(|it| it.alive);
        let all = outside.flat_map(|it| std::iter::once(it).chain(view.occupants(&it)));
        let mut own: Vec<_> =
            all.filter(|it| it.owner == seat).map(|it| (it, catalogue.role(it.kind))).collect();
        own.sort_by_key(|(entity, _)| entity.id);
        let (mut by_role, mut creators) = (<[Vec<_>; Role::COUNT]>::default(), Vec::new());
        for &(entity, role) in &own {
            by_role[role as usize].push(entity);
            creators.extend(entity.kind.create.as_ref().map(|_| entity));
        }
        let (mut census, mut orders) = (BTreeMap::new(), BTreeMap::new());
        for (kind, count) in view.census(seat) {
            *census.entry(kind.forms.entity.thawed()).or_default() += count as usize;
        }
        for item in creators.iter().filter_map(|it| view.queue(it)).flat_map(|it| &it.items) {
            *orders.entry(item.product).or_default() += 1;
        }
        let rank = |(Entity { kind, at, .. }, role): &&(Entity<'a>, Role)| {
            let way = memory.home.map(|home| tiles(*at, home));
            (*role != Role::Building, kind.create.is_none() || kind.drop_site.is_none(), way)
        };
        let (heart, role) = *own.iter().min_by_key(rank)?;
        let is_seat =
            role == Role::Building && heart.kind.create.is_some() && heart.kind.room.is_some();
        let home = memory.home.filter(|_| !is_seat).unwrap_or(heart.at);
        (memory.home, memory.turns) = (Some(home), memory.turns + 1);
        let budget = view.rules().resources.iter().map(|(id, _)| (id, player.stock(id).to_num()));
        Some(Self {
            seat,
            skill,
            memory,
            catalogue,
            view,
            progress,
            roster: progress.roster(),
            clock: view.clock(),
            home,
            own,
            by_role,
            creators,
            orders,
            census,
            foes: Vec::new(),
            dangers: Vec::new(),
            menace: 0,
            outmatched: false,
            crossing: None,
            budget: budget.collect(),
            bills: BTreeMap::new(),
            wished: BTreeSet::new(),
            laid: Vec::new(),
            busy: BTreeSet::new(),
            commands: Vec::new(),
        })
    }

    /// Whether this is the turn, of those in each `period`, for something that is done seldom.
    pub(crate) fn every(&self, period: u64) -> bool {
        let turns = (period / (self.skill.thinking * 1000).to_num::<u64>().max(1)).max(1);
        (self.memory.turns - 1).is_multiple_of(turns)
    }

    pub(crate) fn all(&self, role: Role) -> impl ExactSizeIterator<Item = Entity<'a>> {
        self.by_role[role as usize].iter().copied()
    }

    /// Those of a role that can take an order, and have not been given one this turn.
    pub(crate) fn free(&self, role: Role) -> impl Iterator<Item = Entity<'a>> {
        self.all(role).filter(|it| self.is_free(it))
    }

    pub(crate) fn is_free(&self, entity: &Entity<'a>) -> bool {
        !self.busy.contains(&entity.id) && self.view.container(entity).is_none()
    }

    /// Its finished buildings.
    pub(crate) fn buildings(&self) -> impl Iterator<Item = Entity<'a>> {
        self.all(Role::Building).filter(|it| self.view.site(it).is_none())
    }

    /// How many it has of an entity, sites and this turn's included.
    pub(crate) fn count(&self, entity: KindId) -> usize {
        let laid = self.laid.iter().filter(|(kind, _)| *kind == entity).count();
        self.census.get(&entity).copied().unwrap_or(0) + laid
    }

    /// The entities of a role that can be made, now or later.
    pub(crate) fn wares(&self, role: Role) -> impl Iterator<Item = &'a Kind> + use<'t, 'a> {
        let (wares, roster) = (self.catalogue.wares.iter(), self.roster);
        wares.filter(move |(_, its)| *its == role).filter_map(|(id, _)| roster.kind(*id))
    }

    pub(crate) fn worker_kind(&self) -> Option<&'a Kind> {
        self.roster.kind(self.catalogue.worker?)
    }

    /// What a site will be; anything else out of its job or state.
    pub(crate) fn plain(&self, entity: &Entity<'a>) -> &'a Kind {
        self.view.kind(entity.owner, entity.kind.forms.plain).unwrap_or(entity.kind)
    }

    pub(crate) fn order(&mut self, by: impl IntoIterator<Item = EntityId>, action: Action) {
        let command = Command::new(by, action);
        if !command.by.is_empty() {
            self.busy.extend(&command.by);
            self.commands.push(command);
        }
    }

    /// Gives an order if it would be obeyed, and says whether.
    pub(crate) fn try_order(&mut self, by: EntityId, action: Action) -> bool {
        let obeyed = self.view.check(self.seat, &Command::new([by], action)).is_ok();
        if obeyed {
            self.order([by], action);
        }
        obeyed
    }

    /// Leaves an entity to what it is doing.
    pub(crate) fn spare(&mut self, id: EntityId) {
        self.busy.insert(id);
    }

    pub(crate) fn is_dangerous(&self, at: Vec2) -> bool {
        self.dangers.iter().any(|danger| danger.is_within(Shape::point(at), Fixed::ZERO))
    }

    /// The hints that are for its people, the last first.
    pub(crate) fn hints(&self) -> impl Iterator<Item = &'a Strategy> + use<'a> {
        let civ = self.view.player(self.seat).and_then(|player| player.civ);
        let all = self.view.rules().strategies.iter().rev();
        all.filter(move |hint| hint.civilisation.is_none() || hint.civilisation == civ)
    }

    /// A liking for something with these labels, as the hints leave it.
    pub(crate) fn favoured(&self, liking: i64, labels: &[SubjectId]) -> i64 {
        let factors = self.hints().flat_map(|it| labels.iter().filter_map(|l| it.favours.get(l)));
        factors.fold(liking, |liking, &factor| part(liking.min(1 << 40), factor))
    }
}

/// What a kind costs, all resources added up.
pub(crate) fn price(kind: &Kind) -> i64 {
    kind.creatable().map_or(0, |made| total(&made.cost))
}
