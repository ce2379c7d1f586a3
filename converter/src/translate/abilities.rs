//! The abilities that a record's own fields give it.

use std::ops::RangeInclusive;

use super::Translator;
use super::genie::{action, class, resource, unit};
use super::names::{armour_name, class_tag, domain_name, resource_name};
use super::sheet::{Draft, Part, Sheet, summed};
use crate::dat::{ArmourId, Cost, Storage, Unit};
use crate::document::{reference, set, text};

/// The dat's base armour for nearly everything, which the prelude's `Armoured` has.
const USUAL_BASE_ARMOUR: i16 = 1000;
/// The second page of a builder's buttons.
const MILITARY_PAGE: u8 = 10;
const BUTTONS_PER_PAGE: u8 = 15;
/// The minimap modes that show a unit, and those of them that show it to all players.
const ON_MINIMAP: RangeInclusive<u8> = 1..=5;
const ON_EVERY_MINIMAP: RangeInclusive<u8> = 4..=5;

pub(super) fn armour_table(entries: &[(ArmourId, i16)]) -> Vec<(String, f32)> {
    summed(entries.iter().map(|&(class, amount)| (armour_name(class), amount)))
}

impl<'a> Translator<'a> {
    pub(super) fn draft(&self, name: &str, api: &'static str) -> Draft<'a> {
        Draft::new(self.source.api, name, api)
    }

    /// Everything that one record is.
    pub(super) fn sheet(&self, unit: &Unit) -> Sheet {
        let parts = [
            self.creation(unit),
            self.health(unit),
            self.body(unit),
            self.siting(unit),
            self.movement(unit),
            self.rank(unit),
            (unit.sight > 0.0 || unit.training.is_some())
                .then(|| self.draft("Eyes", "Sight").number("range", unit.sight)),
            self.attack(unit),
            self.siege_aim(unit),
            self.missile(unit),
            self.brittleness(unit),
            unit.is_of(&[class::CLIFF]).then(|| self.draft("Drop", "Cliff")),
            self.harvestable(unit).filter(|_| !self.is_game(unit)),
            self.population(unit),
            self.queue(unit),
            self.drop_site(unit),
            self.container(unit),
            self.convertible(unit),
            self.unlock(unit),
            self.transform(unit),
            (unit.fog_mode == 1 && !self.source.has_footprint(unit))
                .then(|| self.draft("Landmark", "Remembered")),
            self.joins(unit),
            self.bounty(unit),
            self.blip(unit),
        ];
        let drafts = parts.into_iter().flatten().chain(self.work(unit)).chain(self.pieces(unit));
        let mut parts: Vec<Part> = drafts.map(|draft| draft.part).collect();
        // What a site cannot do is the API's to say.
        if self.source.families.role(unit.id).is_some_and(|role| role.is_foundation()) {
            parts.retain(|part| counts_in_a_site(part.api));
        }
        Sheet {
            title: self.title(unit),
            types: set(unit.class.map(class_tag)),
            sprite: self.sprite(unit),
            parts,
        }
    }

    pub(super) fn price(&self, cost: &[Cost]) -> Vec<(String, f32)> {
        let paid = cost
            .iter()
            .filter(|cost| cost.amount != 0 && self.source.stocks.contains(&cost.resource));
        summed(paid.map(|cost| (resource_name(cost.resource), cost.amount)))
    }

    /// What has a price but no maker keeps the price, for a mod that gives it one.
    fn creation(&self, unit: &Unit) -> Option<Draft<'a>> {
        let (source, training) = (&self.source, unit.training.as_ref()?);
        let first = |id| Some(source.maker_record(source.units.get(&id)?));
        let (made, line) =
            (first(source.families.entity_of(unit.id))?, first(source.families.root(unit.id))?);
        let is_own = source.families.role(unit.id).is_some_and(|_| made.id == unit.id);
        let location = unit.location().filter(|_| is_own).or(made.location()).or(line.location());
        if location.is_none() && self.price(&training.cost).is_empty() {
            return None;
        }
        let builds = |at| source.dat.tasks(at).iter().any(|task| task.action == action::BUILD);
        let built = location.map_or(source.has_footprint(unit), builds);
        let button = if is_own { training.button } else { made.training.as_ref()?.button };
        // A builder's first page has its orders, and the next two its buildings.
        let page = u8::from(built && button > 0) * (1 + u8::from(made.interface == MILITARY_PAGE));
        let page = page * BUTTONS_PER_PAGE;
        let draft = self.draft("Training", if built { "Constructable" } else { "Creatable" });
        let draft = if built { self.construction(draft, unit) } else { draft };
        Some(
            (draft.table("cost", self.price(&training.cost)).number("time", training.time))
                .set("at", location.and_then(|location| self.subject(location)))
                .number("slot", if button <= BUTTONS_PER_PAGE { button + page } else { 0 }),
        )
    }

    fn health(&self, unit: &Unit) -> Option<Draft<'a>> {
        // Scenery has hit points that nothing can take.
        let mortal = unit.flight.is_none()
            && (unit.combat.is_some() || self.source.stock_of(unit).is_some());
        let draft = (mortal && unit.hit_points > 0)
            .then(|| self.draft("Body", "Health").number("max", unit.hit_points))?;
        let Some(combat) = &unit.combat else { return Some(draft) };
        let draft = draft.table("armour", armour_table(&combat.armours));
        Some(match combat.base_armour {
            USUAL_BASE_ARMOUR => draft.based_on("Armoured"),
            other => draft.number("base_armour", other),
        })
    }

    pub(super) fn domain(&self, unit: &Unit, standing: bool) -> Option<String> {
        let id =
            unit.restriction.filter(|id| usize::from(id.0) < self.source.dat.restrictions.len())?;
        let suffix = if standing && self.stands_on_less(id) { "ToStandOn" } else { "" };
        Some(reference(format_args!("domains.{}{suffix}", domain_name(id))))
    }

    fn body(&self, unit: &Unit) -> Option<Draft<'a>> {
        if !self.source.has_footprint(unit) {
            let has_body = unit.flight.is_none()
                && (unit.training.is_some() || self.source.stock_of(unit).is_some());
            return has_body.then(|| {
                self.draft("Size", "Collision").number("radius", unit.size[0].max(unit.size[1]))
            });
        }
        Some(self.footprint(unit))
    }

    fn movement(&self, unit: &Unit) -> Option<Draft<'a>> {
        (unit.speed > 0.0 && unit.flight.is_none()).then(|| {
            let draft = self.draft("Legs", "Move").number("speed", unit.speed);
            draft.maybe("domain", self.domain(unit, false)).flag("flies", unit.flies)
        })
    }

    fn rank(&self, unit: &Unit) -> Option<Draft<'a>> {
        self.movement(unit)?;
        let block = if unit.is_of(&[class::WARSHIP]) {
            let line = self.source.families.root(unit.id);
            unit::FLEET_BLOCKS
                .iter()
                .find(|(first, _)| *first == line)
                .map_or(3, |(_, block)| *block)
        } else {
            1 + class::BLOCKS.iter().position(|classes| unit.is_of(classes))?
        };
        Some(self.draft("Place", "Rank").number("block", block as u8))
    }

    /// Whether a unit must be killed before it is gathered.
    pub(super) fn is_game(&self, unit: &Unit) -> bool {
        unit.combat.is_some() && unit.speed > 0.0 && unit.hit_points > 0
    }

    pub(super) fn harvestable(&self, unit: &Unit) -> Option<Draft<'a>> {
        let (stock, amount) = self.source.stock_of(unit)?;
        let draft = self
            .draft("Stock", "Harvestable")
            .value("resource", resource_name(stock))
            .number("amount", amount.round());
        let is_farm = unit.is_of(&[class::FARM]);
        let leaves_remains = !self.is_game(unit) && self.remains_of(unit).is_some();
        let draft = draft
            .number("rot", if is_farm { 0.0 } else { unit.decay })
            .maybe("workers", is_farm.then_some(1))
            .maybe("felled", unit.is_of(&[class::TREE]).then_some("Felled"))
            .flag("spoils", self.is_game(unit));
        Some(draft.maybe("spent", leaves_remains.then_some("Dead")))
    }

    fn population(&self, unit: &Unit) -> Option<Draft<'a>> {
        let storage =
            unit.storage.iter().find(|it| it.resource == resource::ROOM && it.mode != 0)?;
        let room = Some(storage.amount.round()).filter(|&room| room != 0.0)?;
        Some(match room < 0.0 {
            true => self.draft("Mouth", "Population").number("places", -room),
            false => contribution(self.draft("Beds", "Room").number("places", room), unit, storage),
        })
    }

    /// What a record adds to its owner's stockpile, in the mode of its first such entry.
    fn bounty(&self, unit: &Unit) -> Option<Draft<'a>> {
        let gives = |it: &&Storage| {
            it.mode != 0 && it.amount != 0.0 && self.source.stocks.contains(&it.resource)
        };
        let first = unit.storage.iter().find(gives)?;
        let alike = unit.storage.iter().filter(gives).filter(|it| it.mode == first.mode);
        let amounts =
            summed(alike.map(|it| (resource_name(it.resource), it.amount.round() as i16)));
        Some(contribution(self.draft("Gift", "Bounty").table("amounts", amounts), unit, first))
    }

    /// Only what the engine would not do by itself.
    fn blip(&self, unit: &Unit) -> Option<Draft<'a>> {
        let (mode, index) = (unit.minimap_mode, unit.art.minimap_colour);
        let (shown, public) = (ON_MINIMAP.contains(&mode), ON_EVERY_MINIMAP.contains(&mode));
        let colour = self.media.filter(|_| shown && index != 0).and_then(|it| it.colour(index));
        (shown != self.body(unit).is_some() || public || colour.is_some()).then(|| {
            let draft = self.draft("Dot", "Blip").flag("shown", shown);
            draft.flag("public", public).maybe("colour", colour)
        })
    }

    fn queue(&self, unit: &Unit) -> Option<Draft<'a>> {
        let makes = self.source.makers.contains(&self.source.families.root(unit.id));
        (makes && unit.building.is_some())
            .then(|| self.draft("Queue", "Create").number("speed", unit.work.rate))
    }

    fn drop_site(&self, unit: &Unit) -> Option<Draft<'a>> {
        let accepted = self.source.accepted.get(&self.source.families.root(unit.id))?;
        Some(
            self.draft("Store", "DropSite")
                .set("accepts", accepted.iter().map(|&stock| resource_name(stock))),
        )
    }

    fn unlock(&self, unit: &Unit) -> Option<Draft<'a>> {
        let tech = self.tech(unit.building.as_ref()?.tech?)?;
        Some(self.draft("Milestone", "Unlock").value("tech", tech))
    }

    fn transform(&self, unit: &Unit) -> Option<Draft<'a>> {
        let families = &self.source.families;
        if let Some(open) = families.sibling(unit.id, Some("Open")) {
            return Some(self.draft("Doors", "Gate").value("open", self.state_of(open)?));
        }
        let unpacked = families.sibling(unit.id, Some("Unpacked"))?;
        let draft = self
            .draft("Packing", "Transform")
            .value("name", text(if unpacked == unit.id { "Pack" } else { "Unpack" }))
            .number("slot", 1 + u8::from(unpacked == unit.id))
            .maybe("to", self.state_of(unpacked).filter(|_| unpacked != unit.id));
        Some(draft.number("time", unit.training.as_ref()?.time).number("speed", unit.work.rate))
    }
}

/// Says for how long a storage entry counts: for good, from its site on, or while it stands.
fn contribution<'a>(draft: Draft<'a>, unit: &Unit, storage: &Storage) -> Draft<'a> {
    draft
        .flag("early", storage.mode == 2 && unit.building.is_some())
        .flag("kept", storage.mode == 1)
}

/// Whether an ability is one that an unfinished building has values of its own for.
pub(super) fn counts_in_a_site(api: &str) -> bool {
    ["Health", "Footprint", "Creatable", "Constructable"].contains(&api)
}
