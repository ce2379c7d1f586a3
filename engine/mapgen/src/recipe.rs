//! A map's features in the order that they are laid.

use bartizan_rules::api::{AnyFeature, Charted, Map};
use bartizan_rules::{DomainId, Id, Kind, KindId, Rules, TerrainId};
use bartizan_sim::Random;

use crate::canvas::Canvas;
use crate::starts::Starts;
use crate::{Flaw, Layout, MapError};

/// What shapes the ground comes first. On it, the more a thing matters and the more room it needs,
/// the earlier it chooses.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    Fixtures,
    Homelands,
    Landmasses,
    Rivers,
    Patches,
    Trails,
    Borders,
    Enclosures,
    Possessions,
    OwnCover,
    OwnSolids,
    OwnLoose,
    WildCover,
    WildGroups,
}

/// A set of terrains that is quick to ask.
#[derive(Clone)]
pub(crate) struct Terrains(Vec<bool>);

impl Terrains {
    pub(crate) fn of(rules: &Rules, has: impl Fn(TerrainId) -> bool) -> Self {
        Self((0..rules.names().count::<TerrainId>()).map(TerrainId::from_index).map(has).collect())
    }

    pub(crate) fn in_domain(rules: &Rules, domain: Option<DomainId>) -> Self {
        Self::of(rules, |terrain| rules.allows(domain, terrain))
    }

    pub(crate) fn has(&self, terrain: TerrainId) -> bool {
        self.0[terrain.index()]
    }
}

/// What every attempt at one map shares.
pub(crate) struct Recipe<'a> {
    pub(crate) rules: &'a Rules,
    pub(crate) map: &'a Map,
    pub(crate) chart: Option<Charted>,
    pub(crate) ground: TerrainId,
    /// The first entity that players start with and that walks.
    pub(crate) walker: Option<KindId>,
    pub(crate) walkable: Terrains,
    pub(crate) liquid: Terrains,
    /// Dry and walkable.
    pub(crate) firm: Terrains,
    /// The index of each feature.
    order: Vec<(Stage, usize)>,
}

impl<'a> Recipe<'a> {
    pub(crate) fn new(
        rules: &'a Rules,
        map: &'a Map,
        chart: Option<Charted>,
    ) -> Result<Self, MapError> {
        let ground = map.ground.or(rules.ground()).ok_or(MapError::NoTerrain)?;
        let owned = map.features.iter().filter_map(|feature| match feature {
            AnyFeature::Group(group) if group.owned && group.count > 0 => Some(group.what),
            AnyFeature::Fixture(fixture) if fixture.owner > 0 => Some(fixture.what),
            _ => None,
        });
        let walks = |kind: &&Kind| {
            kind.footprint.is_none() && kind.movement.as_ref().is_some_and(|it| !it.flies)
        };
        let walker = owned.filter_map(|id| rules.roster().kind(id)).find(walks);
        let domain = walker.and_then(|kind| kind.movement.as_ref()?.domain);
        let walkable = Terrains::in_domain(rules, domain);
        let liquid = Terrains::of(rules, |id| rules.terrains.get(id).is_some_and(|it| it.liquid));
        let firm = Terrains::of(rules, |id| walkable.has(id) && !liquid.has(id));
        let (walker, order) = (walker.map(|kind| kind.id), order(rules, map));
        Ok(Self { rules, map, chart, ground, walker, walkable, liquid, firm, order })
    }

    /// The terrains that a feature lists, where none means firm ground.
    pub(crate) fn listed(&self, terrains: &[TerrainId]) -> Terrains {
        match terrains {
            [] => self.firm.clone(),
            _ => Terrains::of(self.rules, |terrain| terrains.contains(&terrain)),
        }
    }

    pub(crate) fn kind(&self, id: KindId) -> Option<&'a Kind> {
        self.rules.roster().kind(id)
    }

    /// One attempt.
    pub(crate) fn lay_out(
        &self,
        side: u32,
        starts: Starts,
        random: &mut Random,
    ) -> Result<Layout, Flaw> {
        let mut canvas = Canvas::new(self, side as i32, starts);
        canvas.lay_chart();
        let mut order = self.order.iter().peekable();
        let mut lay_through = |canvas: &mut Canvas<'_>, last: Stage| {
            while let Some(&(_, index)) = order.next_if(|(stage, _)| *stage <= last) {
                self.lay(canvas, index, random)?;
            }
            Ok::<_, Flaw>(())
        };
        lay_through(&mut canvas, Stage::Borders)?;
        canvas.cover_bare_ground();
        canvas.survey();
        lay_through(&mut canvas, Stage::WildCover)?;
        canvas.survey();
        lay_through(&mut canvas, Stage::WildGroups)?;
        canvas.survey();
        canvas.verify()?;
        canvas.finish()
    }

    fn lay(&self, canvas: &mut Canvas<'_>, index: usize, random: &mut Random) -> Result<(), Flaw> {
        match &self.map.features[index] {
            AnyFeature::Area(area) => canvas.lay_area(index, area, random)?,
            AnyFeature::Landmass(landmass) => canvas.lay_landmass(index, landmass, random)?,
            AnyFeature::Group(group) => canvas.lay_group(index, group, random)?,
            AnyFeature::River(river) => canvas.lay_river(river, random),
            AnyFeature::Trail(trail) => canvas.lay_trail(trail, random),
            AnyFeature::Border(border) => canvas.lay_border(border, random),
            AnyFeature::Enclosure(enclosure) => canvas.lay_enclosure(enclosure)?,
            AnyFeature::Fixture(fixture) => _ = canvas.lay_fixture(fixture),
            _ => {}
        }
        Ok(())
    }
}

fn order(rules: &Rules, map: &Map) -> Vec<(Stage, usize)> {
    // By feature: its stage, and whether it is laid for each player.
    let mut known: Vec<(Stage, bool)> = Vec::new();
    for (index, feature) in map.features.iter().enumerate() {
        let anchor = map.anchor(index).map(|anchor| known[anchor]);
        let own = anchor.map_or(feature.placed().is_some_and(|it| it.per_player), |(_, own)| own);
        let stands = |id| rules.roster().kind(id).is_some_and(|kind| kind.footprint.is_some());
        let stage = match feature {
            AnyFeature::Landmass(_) if own => Stage::Homelands,
            AnyFeature::Landmass(_) => Stage::Landmasses,
            AnyFeature::River(_) => Stage::Rivers,
            AnyFeature::Area(area) if area.cover.is_none() => Stage::Patches,
            AnyFeature::Trail(_) => Stage::Trails,
            AnyFeature::Border(_) => Stage::Borders,
            AnyFeature::Enclosure(_) => Stage::Enclosures,
            AnyFeature::Area(_) if own => Stage::OwnCover,
            AnyFeature::Area(_) => Stage::WildCover,
            AnyFeature::Group(_) if !own => Stage::WildGroups,
            AnyFeature::Group(group) if group.owned => Stage::Possessions,
            AnyFeature::Group(group) if stands(group.what) => Stage::OwnSolids,
            AnyFeature::Group(_) => Stage::OwnLoose,
            _ => Stage::Fixtures,
        };
        known.push((anchor.map_or(stage, |(first, _)| first.max(stage)), own));
    }
    let mut order: Vec<_> = known.into_iter().map(|(stage, _)| stage).zip(0..).collect();
    order.sort_unstable();
    order
}
