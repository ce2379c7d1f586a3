//! What a computer player sees when it thinks, and what it has decided so far.

use std::collections::BTreeMap;

use bartizan_rules::api::Amounts;
use bartizan_rules::{Kind, ResourceId};
use bartizan_sim::{Action, Command, Entity, EntityId, Product, Terms, Vec2, View};

use crate::Computer;

pub(crate) struct Turn<'t, 'a> {
    pub(crate) memory: &'t mut Computer,
    pub(crate) view: &'t View<'a>,
    pub(crate) home: Vec2,
    /// Those not yet given an order this turn.
    pub(crate) workers: Vec<Entity<'a>>,
    pub(crate) workforce: usize,
    pub(crate) soldiers: Vec<Entity<'a>>,
    /// Everything else of its own, sites included.
    pub(crate) buildings: Vec<Entity<'a>>,
    pub(crate) sources: Vec<Entity<'a>>,
    pub(crate) enemies: Vec<Entity<'a>>,
    /// What its makers and its workers can make now.
    pub(crate) offers: Vec<Offer<'a>>,
    /// The stockpile, less what has been spent or set aside.
    pub(crate) budget: BTreeMap<ResourceId, i64>,
    pub(crate) commands: Vec<Command>,
}

#[derive(Clone, Copy)]
pub(crate) struct Offer<'a> {
    pub(crate) maker: Entity<'a>,
    pub(crate) product: Product,
    /// `None` for a tech.
    pub(crate) kind: Option<&'a Kind>,
    pub(crate) terms: Terms<'a>,
}

impl Offer<'_> {
    /// All its resources added up.
    pub(crate) fn price(&self) -> i64 {
        self.terms.cost.values().copied().map(i64::from).sum()
    }
}

pub(crate) fn is_soldier(kind: &Kind) -> bool {
    kind.movement.is_some() && kind.attacks.iter().any(|attack| attack.seeks)
}

impl<'t, 'a> Turn<'t, 'a> {
    pub(crate) fn survey(memory: &'t mut Computer, view: &'t View<'a>) -> Option<Self> {
        let seat = memory.seat;
        let player = view.player(seat).filter(|player| !player.defeated)?;
        let budget = view.rules().resources.iter().map(|(id, _)| (id, player.stock(id).to_num()));
        let mut turn = Self {
            home: memory.home.unwrap_or_default(),
            memory,
            view,
            workers: Vec::new(),
            workforce: 0,
            soldiers: Vec::new(),
            buildings: Vec::new(),
            sources: Vec::new(),
            enemies: Vec::new(),
            offers: Vec::new(),
            budget: budget.collect(),
            commands: Vec::new(),
        };
        for entity in view.entities().filter(|entity| {
            view.flight(entity).is_none()
                && view.container(entity).is_none()
                && view.knows(seat, entity)
        }) {
            turn.sort(entity);
        }
        turn.workforce = turn.workers.len();
        let first = turn.buildings.iter().chain(&turn.workers).chain(&turn.soldiers).next()?;
        turn.home = *turn.memory.home.get_or_insert(first.at);

        let makers = turn.buildings.iter().filter(|building| building.kind.create.is_some());
        let offers = makers.chain(turn.workers.first()).flat_map(|&maker| {
            view.offers(&maker).into_iter().map(move |(product, terms)| {
                let kind = match product {
                    Product::Kind(kind) => view.kind(seat, kind),
                    Product::Tech(_) => None,
                };
                Offer { maker, product, kind, terms }
            })
        });
        turn.offers = offers.collect();
        Some(turn)
    }

    fn sort(&mut self, entity: Entity<'a>) {
        let (view, seat) = (self.view, self.memory.seat);
        if view.hostile(seat, entity.owner) {
            if entity.alive && entity.kind.health.is_some() && view.sees(seat, &entity) {
                self.enemies.push(entity);
            }
            return;
        }
        // Game that fights back is left alone.
        if view.yields(&entity).is_some() && entity.kind.attacks.is_empty() {
            self.sources.push(entity);
        }
        if entity.owner != seat || !entity.alive {
            return;
        }
        if self.is_worker(entity.kind) {
            self.workers.push(entity);
        } else if is_soldier(entity.kind) {
            self.soldiers.push(entity);
        } else if entity.kind.movement.is_none() {
            self.buildings.push(entity);
        }
    }

    /// A kind as it is when finished and unemployed, and then in each of its jobs.
    pub(crate) fn forms(&self, kind: &'a Kind) -> impl Iterator<Item = &'a Kind> {
        let ids = std::iter::once(&kind.forms.plain).chain(&kind.forms.jobs);
        ids.filter_map(|&id| self.view.kind(self.memory.seat, id))
    }

    /// What a site will be; anything else as it is.
    pub(crate) fn finished(&self, entity: &Entity<'a>) -> &'a Kind {
        self.forms(entity.kind).next().unwrap_or(entity.kind)
    }

    pub(crate) fn is_worker(&self, kind: &'a Kind) -> bool {
        kind.movement.is_some() && self.forms(kind).any(|form| !form.gathers.is_empty())
    }

    pub(crate) fn can_afford(&self, cost: &Amounts) -> bool {
        cost.iter().all(|(resource, &amount)| {
            amount == 0 || self.budget.get(resource).is_some_and(|&have| have >= i64::from(amount))
        })
    }

    /// Sets `cost` aside, and says whether it was there. If it was not, it is being saved for.
    pub(crate) fn set_aside(&mut self, cost: &Amounts) -> bool {
        let there = self.can_afford(cost);
        for (&resource, &amount) in cost {
            *self.budget.entry(resource).or_default() -= i64::from(amount);
        }
        there
    }

    pub(crate) fn order(&mut self, by: impl IntoIterator<Item = EntityId>, action: Action) {
        self.commands.push(Command::new(by, action));
    }

    /// Queues one of `offer` if it can be paid for, and otherwise saves for it.
    pub(crate) fn buy(&mut self, offer: Offer<'a>) {
        if self.set_aside(offer.terms.cost) {
            self.order([offer.maker.id], Action::Make { product: offer.product, count: 1 });
            self.offers.retain(|other| other.maker.id != offer.maker.id);
        }
    }

    /// What makers with nothing queued can make.
    pub(crate) fn open_offers(&self) -> impl Iterator<Item = Offer<'a>> {
        self.offers
            .iter()
            .filter(|offer| !offer.terms.built && self.view.is_idle(&offer.maker))
            .copied()
    }
}
