//! Sites: laid, begun, raised by a crew, finished.

use bartizan_rules::KindId;

use super::movement::{Approach, Manner};
use super::orders::Outcome;
use crate::command::site_area;
use crate::components::{Task, Vitality};
use crate::state::Step;
use crate::{Doing, Entity, EntityId, Event, Fixed, PlayerId, Product, Shape, Site, Vec2};

impl<'a> Step<'a> {
    /// Pays for a site and lays it, at one hit point.
    pub(crate) fn lay_site(&mut self, owner: PlayerId, kind: KindId, at: Vec2) -> Option<EntityId> {
        let entity = self.kind(owner, kind)?;
        let paid = self.terms(owner, Product::Kind(kind))?.cost.clone();
        let variant = self.pick_variant(owner, entity);
        let site = self.site_form(owner, variant);
        let id = self.create(site, owner, at)?;
        self.globals.players[owner.index()].pay(&paid);
        self.sites.insert(id, Site { progress: Fixed::ZERO, begun: false, paid });
        if let Some(health) = &site.health {
            self.vitalities.insert(id, Vitality { points: Fixed::ONE, of: health.max });
        }
        self.refit(id).map(|site| site.id)
    }

    /// Pays back the share of a site's price that has not been built.
    pub(crate) fn refund_site(&mut self, entity: &Entity<'a>) {
        if let Some(site) = self.sites.get(entity.id) {
            self.globals.players[entity.owner.index()]
                .receive(&site.paid, Fixed::ONE - site.progress);
        }
    }

    pub(super) fn build(
        &mut self,
        builder: &Entity<'a>,
        id: EntityId,
        at: Vec2,
    ) -> Option<Outcome> {
        let Some(site) = self.get(id).filter(|site| self.sites.has(site.id)) else {
            return self.after_building(builder, id, at).map(Outcome::Then);
        };
        let builder = &self.change_form(builder.id, self.builder_form(builder, site.kind)?.id)?;
        let build = builder.kind.build.as_ref()?;
        match self.approach(builder, site.shape(), build.range, Manner::Pushy) {
            Approach::Blocked => return None,
            Approach::Underway => {}
            Approach::Arrived if self.is_plan(id) => self.begin(&site)?,
            Approach::Arrived => {
                self.show(builder.id, Doing::Building, site.at - builder.at);
                self.caches.efforts.push((id, build.speed));
            }
        }
        Some(Outcome::Continue)
    }

    /// Takes a site's ground. Every plan that overlaps it is refunded; so is the site itself if
    /// the ground has been taken since it was laid.
    fn begin(&mut self, site: &Entity<'a>) -> Option<()> {
        let area = site_area(site.kind, site.at);
        let clear = self.check_ground(site.kind, area).is_ok();
        self.sites.get_mut(site.id)?.begun = clear;
        let losers: Vec<_> =
            self.standing_on(area).filter(|other| clear || other.id == site.id).collect();
        for loser in losers {
            if self.get(loser.id).is_some() && self.is_plan(loser.id) {
                self.refund_site(&loser);
                self.remove(&loser);
            }
        }
        self.refit(site.id).map(drop)
    }

    /// What a builder turns to: harvesting what it built, the next site, or the nearest source
    /// of what its building takes in.
    fn after_building(&mut self, builder: &Entity<'a>, built: EntityId, at: Vec2) -> Option<Task> {
        let build = self.working_forms(builder).find_map(|form| form.build.as_ref())?;
        if self.has_more_orders(builder.id) {
            return None;
        }
        let built = self.get(built).filter(|built| built.alive);
        let own_yield = built.filter(|built| self.has_place_for(builder.id, built));
        let accepted = built
            .filter(|built| built.kind.create.is_none())
            .and_then(|built| built.kind.drop_site.as_ref());
        let nearest = |task: &dyn Fn(&Entity<'a>) -> Option<Task>| {
            let near = self.touching(Shape::disc(at, build.search), |_| true);
            let tasks = near.filter_map(|other| {
                Some(((other.at - at).length_squared(), other.id, task(&other)?))
            });
            tasks.min_by_key(|(distance, id, _)| (*distance, *id)).map(|(.., task)| task)
        };
        own_yield
            .and_then(|built| self.gather_task(builder, &built))
            .or_else(|| {
                nearest(&|site| {
                    self.build_task(builder, site).filter(|_| site.owner == builder.owner)
                })
            })
            .or_else(|| {
                let accepts = &accepted?.accepts;
                nearest(&|source| {
                    let wanted = accepts.contains(&source.kind.harvestable.as_ref()?.resource);
                    self.gather_task(builder, source)
                        .filter(|_| wanted && self.has_place_for(builder.id, source))
                })
            })
    }

    /// Adds up this tick's work on each site.
    pub(super) fn raise_sites(&mut self) {
        let mut efforts = std::mem::take(&mut self.caches.efforts);
        efforts.sort_unstable();
        for crew in efforts.chunk_by(|a, b| a.0 == b.0) {
            let speeds =
                crew.iter().map(|(_, speed)| *speed).fold(Fixed::ZERO, Fixed::saturating_add);
            self.raise(crew[0].0, crew.len() as i64, speeds);
        }
        efforts.clear();
        self.caches.efforts = efforts;
    }

    fn raise(&mut self, id: EntityId, crew: i64, speeds: Fixed) -> Option<()> {
        let entity = self.get(id)?;
        let constructable = entity.kind.constructable()?;
        let worth = Fixed::ONE + constructable.extra_builder * (crew - 1);
        let work = self.per_tick((speeds / crew).saturating_mul(worth));
        let site = self.sites.get_mut(id)?;
        let before = site.progress;
        let share = work.checked_div(constructable.creatable.time).unwrap_or(Fixed::ONE);
        site.progress = before.saturating_add(share).min(Fixed::ONE);
        let after = site.progress;
        if let Some((health, points)) = entity.kind.health.as_ref().zip(self.hit_points(&entity)) {
            let whole = |progress: Fixed| (progress * i64::from(health.max)).floor();
            let points = (points + whole(after) - whole(before)).min(Fixed::from_num(health.max));
            self.vitalities.insert(id, Vitality { points, of: health.max });
        }
        if after < Fixed::ONE {
            self.restamp(id, Some(&entity));
        } else {
            self.sites.remove(id);
            self.identities.get_mut(id)?.kind = entity.kind.forms.plain;
            self.refit(id);
            self.globals.players[entity.owner.index()].tally.built += 1;
            self.caches.events.push(Event::Made {
                owner: entity.owner,
                entity: id,
                kind: entity.kind.forms.entity,
            });
        }
        Some(())
    }
}
