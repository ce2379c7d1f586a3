//! Identifiers and files. They depend on the dat alone, so that a mod fits everyone's copy.

use std::collections::{BTreeMap, BTreeSet};

use bartizan_rules::api::Outline;

use super::Source;
use super::genie::code;
use super::words::{CLASSES, NAMES, TERRAINS, UNITS, file_name, identifier};
use crate::dat::{
    ArmourId, CivId, ClassId, ResourceId, RestrictionId, Tech, TechId, TerrainId, Unit, UnitId,
};
use crate::document::{free_name, reference};

/// The names of abilities, forms and the prelude's bases, which an entity or a tech must not
/// hide or be hidden by.
const TAKEN: &str = "Unit Armoured Hauling Felled FromAbove Piety Blast Wrecking Exploding \
    Bazaar Reliquary Marvel Food Wood Stone Gold Pierce Melee Size Mouth \
    Mind Body Ground Legs Eyes Weapon Flight Training Queue Beds Store Stock Hands Hammer Hold Corpse \
    Rubble Stump Carcass Foundation Open Unpacked Carrying Loaded Male Female Enough True False None Object";

/// Where an object is.
#[derive(Clone)]
pub(super) struct Home {
    pub(super) file: String,
    pub(super) name: String,
}

impl Home {
    pub(super) fn reference(&self) -> String {
        reference(format_args!("{}.{}", self.file, self.name))
    }
}

#[derive(Clone, Default)]
pub(crate) struct Names {
    pub(super) entities: BTreeMap<UnitId, Home>,
    pub(super) techs: BTreeMap<TechId, Home>,
    pub(super) civs: BTreeMap<CivId, Home>,
    pub(super) terrains: BTreeMap<TerrainId, Home>,
}

/// Gives out names that are unique among one sort of object, in any letter case.
struct Register<'a> {
    api: &'a Outline,
    taken: BTreeSet<String>,
}

impl<'a> Register<'a> {
    fn new<'h>(api: &'a Outline, known: impl Iterator<Item = &'h Home>) -> Self {
        let taken = TAKEN.split_whitespace().chain(known.map(|home| home.name.as_str()));
        Self { api, taken: taken.map(str::to_ascii_lowercase).collect() }
    }

    fn take(&mut self, wanted: &str) -> String {
        let name = free_name(wanted, |name| {
            self.api.defines(name) || self.taken.contains(&name.to_ascii_lowercase())
        });
        self.taken.insert(name.to_ascii_lowercase());
        name
    }
}

pub(super) fn tag_name(class: ClassId) -> String {
    CLASSES.word(class.0, 0).map_or_else(|| format!("Class{}", class.0), str::to_owned)
}

/// The tag called `name`.
pub(super) fn tag(name: &str) -> String {
    reference(format_args!("tags.{name}"))
}

pub(super) fn class_tag(class: ClassId) -> String {
    tag(&tag_name(class))
}

pub(super) fn resource_name(id: ResourceId) -> String {
    NAMES.word(id, 0).map_or_else(|| format!("Resource{}", id.0), str::to_owned)
}

pub(super) fn armour_name(id: ArmourId) -> String {
    NAMES.word(id, 0).map_or_else(|| format!("Armour{}", id.0), str::to_owned)
}

pub(super) fn domain_name(id: RestrictionId) -> String {
    NAMES.word(id, 0).map_or_else(|| format!("Domain{}", id.0), str::to_owned)
}

/// A name from the dat, put right where it misleads.
fn corrected(words: &str) -> Option<String> {
    identifier(words).map(|name| NAMES.word(&name, 0).map_or(name, str::to_owned))
}

impl Names {
    /// Names whatever has no name yet. A modded dat starts from the names of its base.
    pub(super) fn complete(&mut self, source: &Source<'_>) {
        self.name_entities(source);
        let mut register = Register::new(source.api, self.civs.values());
        for (id, civ) in source.dat.playable() {
            self.civs.entry(id).or_insert_with(|| {
                let name =
                    register.take(&corrected(&civ.name).unwrap_or_else(|| format!("Civ{}", id.0)));
                // One file keeps them in the dat's order, which makes the first the default.
                Home { file: "civs".to_owned(), name }
            });
        }
        let mut register = Register::new(source.api, self.terrains.values());
        register.taken.remove("foundation");
        for (id, terrain) in (0..=u16::MAX).zip(&source.dat.terrains) {
            self.terrains.entry(TerrainId(id)).or_insert_with(|| {
                let known =
                    TERRAINS.word(id, 0).map(str::to_owned).or_else(|| identifier(&terrain.name));
                Home {
                    file: "terrains".to_owned(),
                    name: register.take(&known.unwrap_or_else(|| format!("Terrain{id}"))),
                }
            });
        }
        let mut register = Register::new(source.api, self.techs.values());
        let mut techs: Vec<_> =
            source.techs().filter(|(id, _)| !self.techs.contains_key(id)).collect();
        // What players buy has first call on a name.
        techs.sort_by_key(|(_, tech)| tech.bought_at().is_none());
        for (id, tech) in techs {
            let maker =
                tech.bought_at().and_then(|at| self.entities.get(&source.families.entity_of(at)));
            let file = format!(
                "techs.{}",
                maker.map_or("automatic".to_owned(), |maker| file_name(&maker.name))
            );
            let name = register.take(&self.tech_name(source, id, tech));
            self.techs.insert(id, Home { file, name });
        }
    }

    fn name_entities(&mut self, source: &Source<'_>) {
        let mut register = Register::new(source.api, self.entities.values());
        let ids = source.families.all.keys().filter(|id| !self.entities.contains_key(id));
        let mut units: Vec<&Unit> = ids.filter_map(|id| source.units.get(id).copied()).collect();
        // Later names are made from earlier ones: missiles' from shooters', upgrades' from the first's.
        let order = |unit: &Unit| (unit.flight.is_some(), source.families.root(unit.id) != unit.id);
        let known = |unit: &Unit| UNITS.word(&unit.code, 0);
        units.sort_by_key(|unit| {
            (order(unit), known(unit).is_none(), source.first_made(unit.id), unit.id)
        });
        for unit in units {
            let root = self.entities.get(&source.families.root(unit.id)).cloned();
            let shooter = || {
                unit.flight?;
                let shooters = source
                    .units
                    .values()
                    .filter(|other| source.missiles_of(other).any(|id| id == unit.id));
                let shooters = shooters.map(|shooter| source.families.entity_of(shooter.id));
                let first = shooters.min_by_key(|&id| {
                    (source.first_made(id).is_none(), source.families.depth(id))
                })?;
                Some(format!("{}Missile", self.entities.get(&first)?.name))
            };
            let wanted = (known(unit).map(str::to_owned))
                .or_else(|| root.as_ref().map(|root| root.name.clone()))
                .or_else(shooter)
                .or_else(|| identifier(&unit.code.to_lowercase()))
                .unwrap_or_else(|| format!("Unit{}", unit.id.0));
            let name = register.take(&wanted);
            let is_made = source.first_made(unit.id).is_some()
                || source.maker_record(unit).location().is_some();
            let file = match root {
                Some(root) => root.file,
                None if unit.flight.is_some() => "missiles".to_owned(),
                None if is_made && source.has_footprint(unit) => {
                    format!("buildings.{}", file_name(&name))
                }
                None if is_made => format!("units.{}", file_name(&name)),
                None if source.stock_of(unit).is_some()
                    || known(unit).is_some() && source.is_wild(unit.id) =>
                {
                    "nature".to_owned()
                }
                None if unit.training.is_some() => "scenario".to_owned(),
                None => "scenery".to_owned(),
            };
            self.entities.insert(unit.id, Home { file, name });
        }
    }

    fn tech_name(&self, source: &Source<'_>, id: TechId, tech: &Tech) -> String {
        let entity = |id: UnitId| Some(&self.entities.get(&source.families.entity_of(id))?.name);
        let enabled = || match source.dat.effect(tech.effect) {
            [first, ..] if first.code == code::ENABLE => {
                Some(format!("Enable{}", entity(UnitId(first.a.try_into().ok()?))?))
            }
            _ => None,
        };
        let granted = || {
            let grants = |unit: &&&Unit| {
                unit.building.as_ref().is_some_and(|building| building.tech == Some(id))
            };
            Some(format!(
                "{}Built",
                entity(source.families.root(source.units.values().find(grants)?.id))?
            ))
        };
        let words = tech.name.trim_start_matches("C-Bonus");
        let bonus = || {
            let what = corrected(words).filter(|name| name != "None").unwrap_or("Bonus".to_owned());
            Some(format!("{}{what}", self.civs.get(&tech.civ?)?.name))
        };
        let wiring = || {
            tech.bought_at().is_none().then(|| enabled().or_else(granted).or_else(bonus)).flatten()
        };
        let name =
            NAMES.word(id, 0).map(str::to_owned).or_else(wiring).or_else(|| corrected(words));
        name.unwrap_or_else(|| format!("Tech{}", id.0))
    }
}
