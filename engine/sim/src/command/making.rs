//! What may be made, by whom, and where.

use bartizan_rules::api::{Amounts, Condition, Selector};
use bartizan_rules::{Kind, KindId};

use super::plan::{Deed, Plan};
use crate::components::Task;
use crate::state::{Access, State};
use crate::{Entity, Fixed, PlayerId, Product, Refusal, Vec2};

/// What it takes to have a unit, a building or a tech.
#[derive(Clone, Copy, Debug)]
pub struct Terms<'a> {
    /// What players call it.
    pub name: &'a str,
    /// Its line of help.
    pub description: &'a str,
    /// Its listed price. See [`Terms::price`].
    pub cost: &'a Amounts,
    /// Its time in seconds, at speed 1.
    pub time: Fixed,
    /// Its button, or 0 for the first free one.
    pub slot: u32,
    /// Whether builders raise it, rather than a queue making it.
    pub built: bool,
    /// How many times over that is paid now.
    times: i32,
    at: &'a Selector,
    requires: &'a [Condition],
    pub(crate) available: bool,
}

impl Terms<'_> {
    /// What it costs now.
    pub fn price(&self) -> Amounts {
        self.cost.iter().map(|(it, amount)| (*it, amount.saturating_mul(self.times))).collect()
    }
}

impl<'a, A: Access> State<'a, A> {
    /// How many of `counted` the players in the match have who are no mutual allies of `seat`.
    fn rivals_own(&self, seat: PlayerId, counted: &Selector) -> u32 {
        let is_rival = |&other: &PlayerId| {
            let friendly = self.allied(seat, other) && self.allied(other, seat);
            !counted.is_empty() && !friendly && self.player(other).is_some_and(|it| !it.defeated)
        };
        let kinds = self.seats().filter(is_rival).flat_map(|rival| self.census(rival));
        kinds.filter(|(kind, _)| counted.selects(&kind.labels)).map(|(_, count)| count).sum()
    }

    /// The next age, if `maker` is where it will be researched but it cannot be yet.
    #[doc(hidden)]
    pub fn coming_age(&self, maker: &Entity<'a>) -> Option<(Product, Terms<'a>)> {
        let progress = self.progress(maker.owner)?;
        let age = Product::Tech(*self.rules.game.ages.iter().find(|&&age| !progress.has(age))?);
        let terms =
            self.terms(maker.owner, age).filter(|it| it.available && self.makes(maker, it))?;
        (!self.all_hold(terms.requires, maker.owner, None, None)).then_some((age, terms))
    }

    /// What `product` takes for a player, if it can be made at all.
    pub fn terms(&self, seat: PlayerId, product: Product) -> Option<Terms<'a>> {
        Some(match product {
            Product::Kind(kind) => {
                let kind = self.kind(seat, kind)?;
                let made = self.site_form(seat, kind).creatable()?;
                Terms {
                    name: &kind.name,
                    description: &kind.description,
                    cost: &made.cost,
                    times: 1,
                    time: made.time,
                    slot: made.slot,
                    built: kind.constructable().is_some(),
                    at: &made.at,
                    requires: &made.requires,
                    available: kind.available,
                }
            }
            Product::Tech(tech) => {
                let tech =
                    self.progress(seat)?.roster().tech(tech).filter(|tech| !tech.automatic)?;
                Terms {
                    name: &tech.name,
                    description: &tech.description,
                    cost: &tech.cost,
                    times: self.rivals_own(seat, &tech.cost_per).min(tech.most_counted).max(1)
                        as i32,
                    time: tech.time,
                    slot: tech.slot,
                    built: false,
                    at: &tech.at,
                    requires: &tech.requires,
                    available: tech.available,
                }
            }
        })
    }

    /// The form that a `kind` is laid out in, if it is built; otherwise itself.
    pub(crate) fn site_form(&self, seat: PlayerId, kind: &'a Kind) -> &'a Kind {
        let site = kind.constructable().and_then(|constructable| kind.in_state(constructable.site));
        site.and_then(|site| self.kind(seat, site))
            .filter(|site| site.constructable().is_some())
            .unwrap_or(kind)
    }

    /// What `maker` can build, train or research now, if its owner can pay.
    pub fn offers(&self, maker: &Entity<'a>) -> Vec<(Product, Terms<'a>)> {
        let is_maker =
            maker.kind.create.is_some() || self.working_forms(maker).any(|it| it.build.is_some());
        let Some(roster) = self.progress(maker.owner).filter(|_| is_maker).map(|it| it.roster())
        else {
            return Vec::new();
        };
        let kinds =
            roster.kinds().filter(|kind| kind.is_entity()).map(|kind| Product::Kind(kind.id));
        let products = kinds.chain(roster.techs().map(|(tech, _)| Product::Tech(tech)));
        let made_here = products.filter_map(|product| {
            Some((
                product,
                self.terms(maker.owner, product).filter(|terms| self.makes(maker, terms))?,
            ))
        });
        made_here.filter(|(product, _)| self.unlocked(maker.owner, *product).is_ok()).collect()
    }

    fn makes(&self, maker: &Entity<'a>, terms: &Terms<'_>) -> bool {
        match terms.built {
            true => self
                .working_forms(maker)
                .any(|form| form.build.is_some() && terms.at.selects(&form.labels)),
            false => maker.kind.create.is_some() && terms.at.selects(&maker.kind.labels),
        }
    }

    pub(crate) fn check_requirements(
        &self,
        requires: &[Condition],
        seat: PlayerId,
        entity: Option<&Entity<'a>>,
    ) -> Result<(), Refusal> {
        let holds = |one| self.all_hold(std::slice::from_ref(one), seat, entity, None);
        match requires.iter().find(|&one| !holds(one)) {
            Some(&Condition::Tech(tech)) => Err(Refusal::Requires(tech)),
            Some(_) => Err(Refusal::Unavailable),
            None => Ok(()),
        }
    }

    pub(super) fn unlocked(&self, seat: PlayerId, product: Product) -> Result<Terms<'a>, Refusal> {
        let terms = self
            .terms(seat, product)
            .filter(|terms| terms.available)
            .ok_or(Refusal::Unavailable)?;
        let progress = self.progress(seat).ok_or(Refusal::NotPlaying)?;
        self.check_requirements(terms.requires, seat, None)?;
        if let Product::Tech(tech) = product {
            let mut queues = self
                .queues
                .iter()
                .filter(|(_, queue)| queue.items.iter().any(|i| i.product == product));
            if progress.is_spent(tech)
                || queues
                    .any(|(slot, _)| self.in_slot(slot).is_some_and(|maker| maker.owner == seat))
            {
                return Err(Refusal::Researched);
            }
        }
        Ok(terms)
    }

    /// How many of something a player can pay for, which is at least one.
    fn affordable(&self, seat: PlayerId, terms: &Terms<'_>) -> Result<u32, Refusal> {
        let player = self.player(seat).ok_or(Refusal::NotPlaying)?;
        let price = terms.price();
        player
            .lacks(&price)
            .map_or(Ok(player.can_pay(&price)), |lacked| Err(Refusal::TooPoor(lacked)))
    }

    /// Deals the items out, each to the shortest queue.
    pub(super) fn plan_queueing(
        &self,
        seat: PlayerId,
        actors: &[Entity<'a>],
        product: Product,
        count: u32,
    ) -> Result<Plan<'a>, Refusal> {
        // The name of a job or a state stands for its entity.
        let product = match product {
            Product::Kind(id) => {
                Product::Kind(self.kind(seat, id).map_or(id, |kind| kind.forms.entity))
            }
            tech => tech,
        };
        let terms = self.unlocked(seat, product)?;
        let mut makers: Vec<(u32, u32, Entity<'a>)> = (actors.iter())
            .filter(|actor| !terms.built && self.makes(actor, &terms))
            .filter_map(|actor| {
                let length = self.queue(actor).map_or(0, |queue| queue.items.len() as u32);
                Some((length, actor.kind.create.as_ref()?.queue, *actor))
            })
            .collect();
        if makers.is_empty() || count == 0 {
            return Err(Refusal::Unable);
        }
        let count = if matches!(product, Product::Tech(_)) { 1 } else { count };
        let dealt = (0..count.min(self.affordable(seat, &terms)?)).map_while(|_| {
            let open = makers.iter_mut().filter(|(length, most, _)| length < most);
            let (length, _, maker) = open.min_by_key(|(length, ..)| *length)?;
            *length += 1;
            Some((*maker, Deed::Enqueue(product)))
        });
        Some(dealt.collect::<Plan<'a>>()).filter(|plan| !plan.is_empty()).ok_or(Refusal::QueueFull)
    }

    /// Lays the sites of an order, and sends each builder to the nearest. To one that needs no crew
    /// only one goes: the least busy, and of those the nearest.
    pub(super) fn plan_sites(
        &self,
        seat: PlayerId,
        actors: &[Entity<'a>],
        kind: KindId,
        (from, to): (Vec2, Option<Vec2>),
    ) -> Result<Plan<'a>, Refusal> {
        let form = self.site_form(seat, self.kind(seat, kind).ok_or(Refusal::Unavailable)?);
        let constructable = form.constructable().filter(|it| it.dragged || to.is_none());
        let mut crew: Vec<_> =
            actors.iter().filter(|it| self.builder_form(it, form).is_some()).collect();
        let (Some(constructable), Some(&&first)) = (constructable, crew.first()) else {
            return Err(Refusal::Unable);
        };
        let mut plots = self.plots(seat, kind, from, to);
        let verdicts = plots.iter().filter_map(|plot| plot.verdict.err());
        let refusal = verdicts
            .min_by_key(|it| !matches!(it, Refusal::TooPoor(_)))
            .unwrap_or(Refusal::Planned);
        plots.retain(|plot| {
            plot.verdict.is_ok() && (plot.laid.is_none() || constructable.crew.is_some())
        });
        if plots.is_empty() {
            return Err(refusal);
        }
        let mut plan: Plan<'a> = plots.iter().map(|plot| (first, Deed::Lay(*plot))).collect();
        let nearest = |builder: &Entity<'a>| {
            (0..plots.len())
                .min_by_key(|&it| (plots[it].at - builder.at).length_squared())
                .unwrap_or(0)
        };
        if constructable.crew.is_some() {
            plan.extend(crew.into_iter().map(|builder| (*builder, Deed::Raise(nearest(builder)))));
        } else {
            crew.sort_by_key(|builder| {
                let tasks = self.orders.get(builder.id).into_iter().flat_map(|orders| &orders.0);
                let placing = tasks.filter(|task| matches!(task, Task::Build(_))).count();
                (placing, (builder.at - plots[0].at).length_squared())
            });
            plan.extend((0..plots.len()).map(|plot| (*crew[0], Deed::Raise(plot))));
        }
        Ok(plan)
    }
}
