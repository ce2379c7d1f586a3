//! What may be made, by whom, and where.

use bartizan_rules::api::{Amounts, Condition, Selector};
use bartizan_rules::{Kind, KindId};

use super::plan::{Deed, Plan};
use crate::components::Task;
use crate::entity::area_of;
use crate::state::{Access, State};
use crate::{Entity, Fixed, PlayerId, Product, Refusal, TileRect, Vec2};

/// What it takes to have a unit, a building or a tech.
#[derive(Clone, Copy, Debug)]
pub struct Terms<'a> {
    /// What players call it.
    pub name: &'a str,
    /// Its line of help.
    pub description: &'a str,
    /// Its price.
    pub cost: &'a Amounts,
    /// Its time in seconds, at speed 1.
    pub time: Fixed,
    /// Its button, or 0 for the first free one.
    pub slot: u32,
    /// Whether builders raise it, rather than a queue making it.
    pub built: bool,
    at: &'a Selector,
    requires: &'a [Condition],
    available: bool,
}

impl<'a, A: Access> State<'a, A> {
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
        let Some(roster) = self.progress(maker.owner).map(|progress| progress.roster()) else {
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

    fn unlocked(&self, seat: PlayerId, product: Product) -> Result<Terms<'a>, Refusal> {
        let terms = self
            .terms(seat, product)
            .filter(|terms| terms.available)
            .ok_or(Refusal::Unavailable)?;
        let progress = self.progress(seat).ok_or(Refusal::NotPlaying)?;
        match terms.requires.iter().find(|condition| !progress.meets(condition)) {
            Some(&Condition::Tech(tech)) => return Err(Refusal::Requires(tech)),
            Some(_) => return Err(Refusal::Unavailable),
            None => {}
        }
        if let Product::Tech(tech) = product {
            let mut queues = self
                .queues
                .iter()
                .filter(|(_, queue)| queue.items.iter().any(|i| i.product == product));
            if progress.has(tech)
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
        player
            .lacks(terms.cost)
            .map_or(Ok(player.can_pay(terms.cost)), |lacked| Err(Refusal::TooPoor(lacked)))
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

    pub(super) fn plan_site(
        &self,
        seat: PlayerId,
        actors: &[Entity<'a>],
        kind: KindId,
        at: Vec2,
    ) -> Result<Plan<'a>, Refusal> {
        let kind = self.kind(seat, kind).and_then(|kind| self.kind(seat, kind.forms.entity));
        let kind = kind.ok_or(Refusal::Unavailable)?;
        let area = site_area(kind, at);
        let mut own = self.touching(area.shape(), |owner| owner == seat);
        let same = own.find(|other| {
            self.sites.has(other.id)
                && other.kind.forms.entity == kind.id
                && site_area(other.kind, other.at) == area
        });
        let deed = match same {
            Some(site) => Deed::Do(Task::Build { site: site.id, at: site.at }),
            None => Deed::Found(kind.id, at),
        };
        let crew = actors.iter().filter(|actor| self.builder_form(actor, kind).is_some());
        let plan: Plan<'a> = crew.map(|actor| (*actor, deed)).collect();
        if same.is_none() && !plan.is_empty() {
            let terms = self.unlocked(seat, Product::Kind(kind.id))?;
            self.check_site(seat, kind, at)?;
            self.affordable(seat, &terms)?;
        }
        Ok(plan)
    }

    /// Whether a player may lay a `kind` at `at`, as far as the place goes.
    pub fn check_site(&self, seat: PlayerId, kind: &Kind, at: Vec2) -> Result<(), Refusal> {
        let area = site_area(kind, self.ground().clamp(at));
        if !self.has_explored_any(seat, area) {
            return Err(Refusal::Unexplored);
        }
        self.check_ground(kind, area)?;
        let solid = kind.footprint.as_ref().is_some_and(|footprint| footprint.solid);
        let blocked = self.standing_on(area).any(|other| match self.allied(seat, other.owner) {
            true => self.is_plan(other.id),
            false => {
                solid
                    && other.alive
                    && other.kind.movement.is_some()
                    && self.hostile(seat, other.owner)
            }
        });
        if blocked {
            Err(Refusal::Obstructed)
        } else if self.globals.slots.is_full() {
            Err(Refusal::Crowded)
        } else {
            Ok(())
        }
    }

    /// The part of the check that the first blow of work repeats.
    pub(crate) fn check_ground(&self, kind: &Kind, area: TileRect) -> Result<(), Refusal> {
        let domain = kind.footprint.as_ref().and_then(|footprint| footprint.domain);
        let suits = |tile| {
            self.ground().terrain(tile).is_some_and(|terrain| self.rules.allows(domain, terrain))
        };
        if !area.tiles().all(suits) {
            Err(Refusal::BadGround)
        } else if area.tiles().any(|tile| self.caches.passage.is_taken(self.ground(), tile)) {
            Err(Refusal::Obstructed)
        } else {
            Ok(())
        }
    }

    /// The entities whose middle or footprint is on `area`.
    pub(crate) fn standing_on(&self, area: TileRect) -> impl Iterator<Item = Entity<'a>> {
        self.touching(area.shape(), |_| true)
            .filter(move |other| site_area(other.kind, other.at).overlaps(area))
    }
}

/// The tiles that a site takes: its footprint, or the one tile under its middle.
pub(crate) fn site_area(kind: &Kind, at: Vec2) -> TileRect {
    area_of(kind, at).unwrap_or(TileRect::around(at, 1, 1))
}
