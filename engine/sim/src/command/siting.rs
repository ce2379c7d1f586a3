//! Where a building may stand. The preview, the order and the first blow all ask here.

use bartizan_rules::api::Siting;
use bartizan_rules::{Kind, KindId};

use crate::entity::area_of;
use crate::state::{Access, State};
use crate::{Entity, EntityId, Fixed, PlayerId, Product, Refusal, Tile, TileRect, Vec2, fixed};

/// How far along a wall a building looks to see which way to turn, in tiles either side.
const TURNING_REACH: i32 = 2;

/// One site of an order to build.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Plot<'a> {
    /// What would stand there, turned as it would be.
    pub kind: &'a Kind,
    /// Its middle, snapped to the tiles.
    pub at: Vec2,
    /// Why it would not be laid, if it would not.
    pub verdict: Result<(), Refusal>,
    /// The same site, if it is there already. Joining it costs nothing.
    pub laid: Option<EntityId>,
}

/// The tiles that a site takes: its footprint, or the one tile under its middle.
pub fn site_area(kind: &Kind, at: Vec2) -> TileRect {
    area_of(kind, at).unwrap_or(TileRect::of(at.tile()))
}

impl<'a, A: Access> State<'a, A> {
    /// The sites of an order to build a `kind` at `from`; or, with `to`, a line of them as far as
    /// the stockpile goes.
    #[doc(hidden)]
    pub fn plots(
        &self,
        seat: PlayerId,
        kind: KindId,
        from: Vec2,
        to: Option<Vec2>,
    ) -> Vec<Plot<'a>> {
        let Some(kind) = self.kind(seat, kind) else { return Vec::new() };
        let terms = self.unlocked(seat, Product::Kind(kind.forms.entity));
        let (from, mut bought) = (self.ground().clamp(from), 0);
        let points = line(kind, from, to.map_or(from, |to| self.ground().clamp(to)));
        let plots = points.map(|at| {
            let (kind, at) = self.turned(seat, kind, at);
            let laid = self.standing_on(site_area(kind, at)).find(|other| {
                let same = other.kind.forms.entity == kind.forms.entity && other.at == at;
                same && other.owner == seat && self.sites.has(other.id)
            });
            let mut lay = || {
                terms?;
                self.check_site(seat, kind, at)?;
                let cost =
                    self.terms(seat, Product::Kind(kind.id)).ok_or(Refusal::Unavailable)?.cost;
                let player = self.player(seat).ok_or(Refusal::NotPlaying)?;
                player
                    .lacks_for(cost, bought + 1)
                    .map_or(Ok(()), |it| Err(Refusal::TooPoor(it)))?;
                bought += 1;
                Ok(())
            };
            let verdict = if laid.is_some() { Ok(()) } else { lay() };
            Plot { kind, at, verdict, laid: laid.map(|site| site.id) }
        });
        plots.collect()
    }

    /// The variant and the middle that a `kind` takes at `at`: along most of what it replaces.
    pub(crate) fn turned(&self, seat: PlayerId, kind: &'a Kind, at: Vec2) -> (&'a Kind, Vec2) {
        let snapped = |kind: &Kind, at| area_of(kind, at).map_or(at, |area| area.shape().middle());
        let named = if kind.perspective().is_some() { kind.forms.plain } else { kind.forms.entity };
        let named = self.kind(seat, named).unwrap_or(kind);
        // A point on the edge of a tile, as a building's own middle is, belongs to both sides.
        let before = at - Vec2::new(Fixed::DELTA, Fixed::DELTA);
        let touched = TileRect { first: before.tile(), last: at.tile() };
        let is_wall =
            |tile| self.standing_on(TileRect::of(tile)).any(|it| self.replaces(seat, kind, &it));
        let turns = kind.siting.as_ref().is_some_and(|siting| !siting.replaces.is_empty());
        let ways = kind.forms.perspectives.iter().filter(|_| turns).rev();
        let options = ways.flat_map(|way| touched.tiles().map(move |tile| (way, tile)));
        let options = options.map(|(perspective, tile)| {
            let (x, y) = perspective.step;
            let along =
                (-TURNING_REACH..=TURNING_REACH).map(|step| tile.offset(x * step, y * step));
            (along.filter(|&tile| is_wall(tile)).count(), perspective, tile)
        });
        let best = options.max_by_key(|(walls, it, _)| (*walls, it.variant == named.id));
        let Some((walls, variant, step, tile)) = best.and_then(|(walls, perspective, tile)| {
            Some((walls, self.kind(seat, perspective.variant)?, perspective.step, tile))
        }) else {
            return (named, snapped(named, at));
        };
        // Of the ways to snap it, one must put its own line on the wall's.
        let across = Tile { x: -step.1, y: step.0 }.corner();
        let nudges = TileRect::of(Tile { x: 0, y: 0 }).grown(1).tiles();
        let middles = nudges.map(|nudge| snapped(variant, at + nudge.corner() * fixed!("0.5")));
        let off_line =
            |middle: Vec2| (middle - tile.middle()).dot(across).abs() * i64::from(walls > 0);
        let plain = snapped(variant, at);
        let middle =
            middles.min_by_key(|&it| (off_line(it), (it - at).length_squared(), it != plain));
        (variant, middle.unwrap_or(plain))
    }

    /// Whether a player's `kind` may be laid over `other`.
    pub(crate) fn replaces(&self, seat: PlayerId, kind: &Kind, other: &Entity<'_>) -> bool {
        let selected = |siting: &Siting| siting.replaces.selects(&other.kind.labels);
        other.owner == seat && other.alive && kind.siting.as_ref().is_some_and(selected)
    }

    /// Whether a player may lay a `kind` at `at`, as far as the place goes.
    pub fn check_site(&self, seat: PlayerId, kind: &Kind, at: Vec2) -> Result<(), Refusal> {
        let area = site_area(kind, self.ground().clamp(at));
        if !self.has_explored_any(seat, area) {
            return Err(Refusal::Unexplored);
        }
        self.check_ground(kind, area)?;
        self.check_free(seat, kind, area)?;
        let is_plan = |other: &Entity<'_>| self.is_plan(other.id) && self.sees(seat, other);
        if self.standing_on(area).any(|other| is_plan(&other) && !self.replaces(seat, kind, &other))
        {
            Err(Refusal::Planned)
        } else if self.globals.slots.is_full() {
            Err(Refusal::Crowded)
        } else {
            Ok(())
        }
    }

    /// Whether the terrain and the heights suit a `kind`.
    pub(crate) fn check_ground(&self, kind: &Kind, area: TileRect) -> Result<(), Refusal> {
        let (ground, domain) = (self.ground(), kind.footprint.as_ref().and_then(|it| it.domain));
        let suits = |tile| ground.terrain(tile).is_some_and(|it| self.rules.allows(domain, it));
        if !area.tiles().all(suits) {
            return Err(Refusal::BadGround);
        }
        let Some(Siting { under, beside, flat, front_slope, .. }) = &kind.siting else {
            return Ok(());
        };
        let is_of =
            |tile, terrains: &[_]| ground.terrain(tile).is_some_and(|it| terrains.contains(&it));
        let middle = area.shape().middle().tile();
        let inner = if under.is_empty() { area } else { TileRect::of(middle) };
        let mut round = inner.tiles().flat_map(Tile::sides).filter(|&tile| !inner.contains(tile));
        if !(under.is_empty() || is_of(middle, under)) {
            return Err(Refusal::BadGround);
        } else if !(beside.is_empty() || round.any(|tile| is_of(tile, beside))) {
            return Err(Refusal::NotBeside(beside[0]));
        }
        let height = |tile| ground.height(tile).unwrap_or_default();
        let is_flat = |tile: Tile| tile.ring(1).all(|next| height(next) <= height(tile));
        let corner = Tile { x: area.first.x, y: area.last.y };
        let mut front = area.tiles().filter(|tile| tile.x == corner.x || tile.y == corner.y);
        let tilted = front_slope
            .is_some_and(|most| front.any(|it| height(it).abs_diff(height(corner)) > most));
        if tilted || *flat && !area.tiles().all(is_flat) { Err(Refusal::Steep) } else { Ok(()) }
    }

    /// The part of the check that the first blow repeats: nothing is there that will not make way.
    pub(crate) fn check_free(
        &self,
        seat: PlayerId,
        kind: &Kind,
        area: TileRect,
    ) -> Result<(), Refusal> {
        let closes = kind.closes_ground();
        let mut verdict = Ok(());
        for other in self.standing_on(area) {
            let wild = other.owner == PlayerId::NATURE;
            if self.holds_ground(&other) && !self.replaces(seat, kind, &other)
                || closes && wild && is_in_the_way(&other) && other.kind.movement.is_none()
            {
                return Err(Refusal::Obstructed);
            } else if closes && !wild && is_in_the_way(&other) && !self.allied(seat, other.owner) {
                verdict = Err(Refusal::Occupied);
            }
        }
        verdict
    }

    /// Whether an entity has a footprint that is on the ground.
    pub(crate) fn holds_ground(&self, entity: &Entity<'_>) -> bool {
        let aloft =
            self.lifted.has(entity.id) || self.inside.has(entity.id) || self.flights.has(entity.id);
        entity.kind.footprint.is_some() && !aloft && !self.is_plan(entity.id)
    }

    /// The entities whose middle or footprint is on `area`.
    pub(crate) fn standing_on(&self, area: TileRect) -> impl Iterator<Item = Entity<'a>> {
        self.touching(area.shape(), |_| true).filter(move |other| other.tiles().overlaps(area))
    }
}

/// Whether it is a living unit on the ground, which a building would shut in.
pub(crate) fn is_in_the_way(entity: &Entity<'_>) -> bool {
    let (kind, movement) = (entity.kind, entity.kind.movement.as_ref());
    let body = kind.footprint.is_none() && kind.collision.is_some();
    entity.alive && movement.map_or(body, |movement| !movement.flies)
}

/// The middles of a line of a `kind`, each touching the last by a side or a corner.
fn line(kind: &Kind, from: Vec2, to: Vec2) -> impl Iterator<Item = Vec2> + use<> {
    let (width, depth) = kind.footprint.as_ref().map_or((1, 1), |it| (it.width, it.depth));
    let (first, last) = (site_area(kind, from).first, site_area(kind, to).first);
    let (x, y) = ((last.x - first.x) / width, (last.y - first.y) / depth);
    let steps = x.abs().max(y.abs());
    (0..=steps).map(move |step| {
        let part =
            |whole: i32| (2 * whole.abs() * step + steps) / (2 * steps).max(1) * whole.signum();
        from + Vec2::new(Fixed::from_num(part(x) * width), Fixed::from_num(part(y) * depth))
    })
}
