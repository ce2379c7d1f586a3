//! The life of a site: laid, begun, raised, finished; or given up and paid back.

use bartizan_rules::api::{Amounts, Trigger};
use bartizan_rules::{KindId, TerrainId};
use serde::{Deserialize, Serialize};

use crate::command::{is_in_the_way, site_area};
use crate::components::{Millis, Stock, Task, Vitality};
use crate::sight::as_remembered;
use crate::state::Step;
use crate::{Entity, EntityId, Event, Fixed, PlayerId, Product, Refusal, TileRect, Vec2};

/// How long those on a site have to walk off it before they are put aside.
const GRACE: Millis = 3000;
/// Remains are looked for this many tiles round a site, since they have lost their footprint.
const RUBBLE_REACH: i32 = 4;

/// A building that is not finished.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Site {
    /// The share of the work that is done, from 0 to 1.
    pub progress: Fixed,
    /// Whether work has started. Until then it holds no ground, and only its side sees it.
    pub begun: bool,
    paid: Amounts,
    /// What it will yield, as the rules stood when it was laid.
    yields: Option<i32>,
    pub(crate) line: Option<Line>,
    /// When others were first told to get off it.
    cleared: Option<Millis>,
}

/// What the sites of one dragged line share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Line {
    pub(crate) first: EntityId,
    /// From the first to the last.
    pub(crate) span: Vec2,
}

impl Line {
    /// The way across the line, at its point `on`, that leads to the side that `at` is on.
    pub(crate) fn side_of(self, on: Vec2, at: Vec2) -> Vec2 {
        let across = Vec2::new(-self.span.y, self.span.x);
        if across.dot(at - on) < 0 { across * Fixed::NEG_ONE } else { across }
    }
}

/// Marks a site that changes with no builder at it: it rises alone, or hangs on the one worker who
/// was sent to begin it.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Rising {
    pub(crate) bearer: Option<EntityId>,
}

/// What comes of the first blow.
pub(super) enum Start {
    Taken(Refusal),
    /// Some who are to make way have yet to.
    Crowded,
    Begun,
}

impl<'a> Step<'a> {
    /// Pays for a site and lays it.
    pub(crate) fn lay_site(&mut self, owner: PlayerId, kind: KindId, at: Vec2) -> Option<EntityId> {
        let paid = self.terms(owner, Product::Kind(kind))?.cost.clone();
        let variant = self.pick_variant(owner, self.kind(owner, kind)?);
        let (form, yields) =
            (self.site_form(owner, variant), variant.harvestable.as_ref().map(|it| it.amount));
        let id = self.create(form, owner, at)?;
        self.globals.players[owner.index()].pay(&paid);
        self.sites.insert(
            id,
            Site { progress: Fixed::ZERO, begun: false, paid, yields, line: None, cleared: None },
        );
        let site = self.refit(id)?;
        self.clear_site(&site);
        self.rejoin(&site);
        Some(id)
    }

    /// Takes away what a building is put over: remains, and what it replaces. Meat is left until
    /// the building holds its ground.
    pub(crate) fn clear_site(&mut self, building: &Entity<'a>) -> Option<()> {
        let (area, holds) = (building.area()?, self.holds_ground(building));
        // What it replaces goes only where it will close the ground itself, so no gap is left.
        let finished = self.kind(building.owner, building.kind.forms.plain)?;
        let mut closed = self.closed_by(&Entity { kind: finished, ..*building });
        closed.extend(closed.is_empty().then_some(area));
        let covered = |other: &Entity<'a>| match other.alive {
            true => {
                self.replaces(building.owner, building.kind, other)
                    && closed.iter().any(|&area| other.tiles().overlaps(area))
            }
            false => {
                let whole = self.kind(other.owner, other.kind.forms.plain).unwrap_or(other.kind);
                let spared = other.kind.footprint.is_some() || !holds && self.stocks.has(other.id);
                !spared && site_area(whole, other.at).overlaps(area)
            }
        };
        let near = self.touching(area.grown(RUBBLE_REACH).shape(), |_| true);
        for other in near.filter(|it| it.id != building.id && covered(it)).collect::<Vec<_>>() {
            self.withdraw(&other);
        }
        Some(())
    }

    /// Pays back the share of a site's price that has not been built.
    pub(crate) fn refund_site(&mut self, entity: &Entity<'a>) {
        let standing = self.hit_points(entity).is_none_or(|points| points >= 1);
        if let Some(site) = self.sites.get(entity.id).filter(|site| standing || !site.begun) {
            self.globals.players[entity.owner.index()]
                .receive(&site.paid, Fixed::ONE - site.progress);
        }
    }

    /// Takes something away without a trace, paying back what is not built of it.
    fn withdraw(&mut self, entity: &Entity<'a>) {
        if let Some(entity) = self.get(entity.id) {
            self.refund_site(&entity);
            self.end(&entity, None);
        }
    }

    /// Pays back the plans on ground that `building` has just taken, bar those that it may share with.
    pub(super) fn withdraw_plans(&mut self, building: &Entity<'a>, area: TileRect) {
        let plans = self.standing_on(area).filter(|other| self.is_plan(other.id));
        let rivals = plans.filter(|other| !self.replaces(building.owner, building.kind, other));
        rivals.collect::<Vec<_>>().iter().for_each(|rival| self.withdraw(rival));
    }

    /// Takes a site's ground, if it can be taken. Every other plan that overlaps it is paid back.
    pub(super) fn begin(&mut self, site: &Entity<'a>) -> Option<Start> {
        let area = site_area(site.kind, site.at);
        if let Err(refusal) = self.check_free(site.owner, site.kind, area) {
            return Some(Start::Taken(refusal));
        } else if !self.send_off(site)? {
            return Some(Start::Crowded);
        }
        self.sites.get_mut(site.id)?.begun = true;
        self.withdraw_plans(site, area);
        let site = self.refit(site.id)?;
        self.clear_site(&site);
        self.show_stage(&site, Fixed::ZERO);
        if site.kind.constructable()?.announced {
            self.announce(&site);
            self.caches.events.push(Event::Announced {
                owner: site.owner,
                entity: site.id,
                at: site.at,
            });
        }
        Some(Start::Begun)
    }

    /// Tells those on the ground that a site will close to get off it. Returns whether work can
    /// begin: they are off, or have had their time and can be put aside.
    fn send_off(&mut self, site: &Entity<'a>) -> Option<bool> {
        let clock = self.globals.clock;
        let waited =
            clock - (*self.sites.get_mut(site.id)?.cleared.get_or_insert(clock)).min(clock);
        let mut ready = true;
        for area in self.closed_by(site) {
            let loiterers =
                self.standing_on(area).filter(|it| it.id != site.id && is_in_the_way(it));
            for loiterer in loiterers.collect::<Vec<_>>() {
                let mobile = loiterer.kind.movement.is_some() && loiterer.area().is_none();
                let way_off = self.way_off(&loiterer, area).filter(|_| mobile);
                ready &= way_off.is_some() && waited >= GRACE;
                let walks = self.journeys.has(loiterer.id)
                    || matches!(self.task(loiterer.id), Some(Task::Move(_)));
                if let Some(spot) = way_off.filter(|_| !walks && waited < GRACE) {
                    self.interrupt(loiterer.id, Task::walk(spot));
                }
            }
        }
        Some(ready)
    }

    /// Adds up this tick's work on each site.
    pub(in crate::systems) fn raise_sites(&mut self) {
        let mut efforts = std::mem::take(&mut self.caches.efforts);
        efforts.sort_unstable();
        for crew in efforts.chunk_by(|a, b| a.0 == b.0) {
            let speeds =
                crew.iter().map(|(_, speed)| *speed).fold(Fixed::ZERO, Fixed::saturating_add);
            if let Some(site) = self.get(crew[0].0)
                && let Some(curve) = site.kind.constructable().and_then(|it| it.crew.as_ref())
            {
                self.raise(&site, speeds.saturating_mul(curve.share(crew.len())));
            }
        }
        efforts.clear();
        self.caches.efforts = efforts;
    }

    pub(in crate::systems) fn rise_alone(&mut self, site: &Entity<'a>) -> Option<()> {
        // An upgrade or a reload may leave a site with no way to be built.
        match (site.kind.constructable(), self.is_plan(site.id)) {
            (Some(way), false) => return self.raise(site, way.own_pace),
            (None, false) => return self.finish_site(site),
            (None, true) => self.withdraw(site),
            (Some(_), true) => {}
        }
        let bearer = self.rising.get(site.id)?.bearer?;
        let orders = self.orders.get(bearer).filter(|_| self.globals.slots.holds(bearer));
        let mut tasks = orders.into_iter().flat_map(|orders| &orders.0);
        if !tasks.any(|task| matches!(task, Task::Build(work) if work.site == site.id)) {
            self.withdraw(site);
        }
        Some(())
    }

    /// Does one tick's work on a site, at so many times the listed pace.
    fn raise(&mut self, entity: &Entity<'a>, pace: Fixed) -> Option<()> {
        let (id, work) = (entity.id, self.per_tick(pace));
        let share = work.checked_div(entity.kind.creatable()?.time);
        let share = share.filter(|_| !self.globals.no_waiting).unwrap_or(Fixed::ONE);
        let site = self.sites.get_mut(id)?;
        let (before, after) = (site.progress, site.progress.saturating_add(share).min(Fixed::ONE));
        site.progress = after;
        if let Some((health, points)) = entity.kind.health.as_ref().zip(self.hit_points(entity)) {
            let whole = |progress: Fixed| (progress * i64::from(health.max)).floor();
            let points = (points + whole(after) - whole(before)).min(Fixed::from_num(health.max));
            self.vitalities.insert(id, Vitality { points, of: health.max });
        }
        if after < Fixed::ONE {
            if as_remembered(before) != as_remembered(after) {
                self.restamp(id, Some(entity));
            }
            return self.show_stage(entity, after);
        }
        self.finish_site(entity)
    }

    fn finish_site(&mut self, entity: &Entity<'a>) -> Option<()> {
        let id = entity.id;
        if let Some(amount) = self.sites.remove(id)?.yields {
            self.stocks.insert(id, Stock(Fixed::from_num(amount)));
        }
        self.identities.get_mut(id)?.kind = entity.kind.forms.plain;
        let built = self.refit(id)?;
        self.globals.players[built.owner.index()].tally.built += 1;
        self.caches.events.push(Event::Made {
            owner: built.owner,
            entity: id,
            kind: built.kind.forms.entity,
        });
        self.stand_finished(&built);
        self.react(&built, Trigger::Completion, None, Fixed::ZERO);
        Some(())
    }

    fn show_stage(&mut self, site: &Entity<'a>, progress: Fixed) -> Option<()> {
        let stages = &site.kind.siting.as_ref()?.stages;
        self.lay_terrain(
            site.area()?,
            *stages.get((progress * stages.len() as i64).to_num::<usize>())?,
        )
    }

    /// What a building does to the ground and the walls round it once it is finished.
    pub(crate) fn stand_finished(&mut self, building: &Entity<'a>) -> Option<()> {
        self.rejoin(building);
        self.lay_terrain(building.area()?, building.kind.siting.as_ref()?.lays?)
    }

    /// What a building that has just gone does to them. `held` is whether it had held its ground.
    pub(crate) fn stand_no_more(&mut self, building: &Entity<'a>, held: bool) -> Option<()> {
        self.rejoin(building);
        self.lay_terrain(building.area()?, building.kind.siting.as_ref()?.leaves.filter(|_| held)?)
    }

    fn lay_terrain(&mut self, area: TileRect, terrain: TerrainId) -> Option<()> {
        // A kind that is kept after a reload may name a terrain that went with it.
        self.rules.terrains.get(terrain)?;
        let mut changed = false;
        for tile in area.tiles() {
            if let Some(old) = self.ground().terrain(tile).filter(|&old| old != terrain) {
                self.note_terrain(tile, old);
                self.globals.ground.shape(tile, Some(terrain), None);
                changed = true;
            }
        }
        changed.then(|| {
            self.caches.passage.refresh(self.rules, &self.globals.ground, area);
            self.clear_ground(area);
        })
    }
}
