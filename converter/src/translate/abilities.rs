//! The abilities that a record's own fields give it.

use super::Translator;
use super::genie::{action, class, resource, unit};
use super::names::{armour_name, class_tag, domain_name, resource_name, tag};
use super::sheet::{Draft, Part, Sheet, summed, tidy};
use crate::dat::{ArmourId, Combat, Cost, Storage, Unit, UnitId};
use crate::document::{reference, set};

/// The dat's base armour for nearly everything, which the prelude's `Armoured` has.
const USUAL_BASE_ARMOUR: i16 = 1000;
/// The second page of a builder's buttons.
const MILITARY_PAGE: u8 = 10;
const BUTTONS_PER_PAGE: u8 = 15;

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
            self.missile(unit),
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
        let page = if built && made.interface == MILITARY_PAGE && button > 0 {
            BUTTONS_PER_PAGE
        } else {
            0
        };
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

    /// A reference to a record that can be shot: a missile, and an entity in its own right.
    pub(super) fn projectile(&self, id: UnitId) -> Option<String> {
        self.source.units.get(&id)?.flight?;
        self.subject(id).filter(|_| self.source.families.entity_of(id) == id)
    }

    /// The time into its attack graphic at which a blow lands.
    fn windup(&self, combat: &Combat) -> f32 {
        let Some(graphic) = self.source.dat.graphic(combat.graphic) else { return 0.0 };
        // A hand weapon has no frame of its own, and lands half way through.
        let by_hand = combat.frame_delay <= 0 && combat.missile.is_none();
        tidy(
            if by_hand { f32::from(graphic.frames / 2) } else { f32::from(combat.frame_delay) }
                * graphic.frame_time,
        )
    }

    fn attack(&self, unit: &Unit) -> Option<Draft<'a>> {
        const SOLDIER: u8 = 4;
        let combat = unit.combat.as_ref().filter(|_| unit.flight.is_none())?;
        // A packed trebuchet has no attack, but a range at which to unpack.
        if combat.attacks.is_empty() && !(combat.range > 0.0 && unit.is_of(class::TREBUCHETS)) {
            return None;
        }
        let missile = |id| self.projectile(id);
        let training = unit.training.as_ref();
        let (first, extra) =
            (combat.missile.and_then(missile), training.and_then(|t| missile(t.second_missile?)));
        // The counts include the first missile, even for a Town Center, which has none.
        let lacking = f32::from(u8::from(first.is_none() && extra.is_some()));
        let (shots, most) = training.map_or((1.0, 1.0), |t| {
            (t.missiles.round().max(1.0), f32::from(t.most_missiles).max(1.0))
        });
        let splashed: &[&str] = match combat.blast_level {
            _ if combat.blast_radius <= 0.0 => &[],
            0 => &["Thing"],
            1 => &["Land", "Ship", "Structure", "Tree"],
            2 => &["Land", "Ship", "Structure"],
            _ => &[],
        };
        let draft = (self.draft("Weapon", "Attack").table("damage", armour_table(&combat.attacks)))
            .number("range", combat.range)
            .number("min_range", combat.min_range)
            .number("reload", combat.reload)
            .number("windup", self.windup(combat))
            .maybe("missile", first.clone().or(extra.clone()))
            .number("shots", shots - lacking)
            .number("most_shots", most - lacking)
            .maybe("extra_missile", extra)
            .number("accuracy", combat.accuracy)
            .number("scatter", combat.dispersion)
            .number("splash", combat.blast_radius)
            .set("splash_hits", splashed.iter().map(|name| tag(name)))
            .number("turn", unit.rotation)
            .flag("seeks", unit.combat_level == SOLDIER || self.source.has_footprint(unit))
            .number("search", unit.work.search);
        Some(draft)
    }

    fn missile(&self, unit: &Unit) -> Option<Draft<'a>> {
        let (flight, combat) = (unit.flight?, unit.combat.as_ref()?);
        let draft = self
            .draft("Flight", "Missile")
            .number("speed", unit.speed)
            .number("arc", flight.arc.abs());
        Some(
            draft
                .table("damage", armour_table(&combat.attacks))
                .flag("leads", flight.leads)
                .flag("pierces", flight.pierces),
        )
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

    fn container(&self, unit: &Unit) -> Option<Draft<'a>> {
        let bits = ["Civilian", "Foot", "Mounted", "Clergy"].into_iter().zip(0..);
        let admitted: Vec<&str> = match &unit.building {
            Some(building) => bits
                .filter(|(_, bit)| building.garrison_mask >> bit & 1 == 1)
                .map(|(name, _)| name)
                .collect(),
            None if unit.is_of(&[class::TRANSPORT]) => vec!["Land"],
            None => vec!["Civilian", "Foot"],
        };
        let draft = (unit.garrison > 0)
            .then(|| self.draft("Hold", "Container").number("capacity", unit.garrison))?;
        let heal = unit.building.as_ref().map_or(0.0, |building| building.heal_rate);
        let fortress =
            unit.is_of(&[class::TOWER]) || self.source.families.root(unit.id) == unit::CASTLE;
        let draft = draft.set("admits", admitted.into_iter().map(tag)).flag("banks", !fortress);
        Some(draft.number("heal", heal))
    }

    fn convertible(&self, unit: &Unit) -> Option<Draft<'a>> {
        let source = &self.source;
        let immune = unit.is_of(class::UNCONVERTIBLE)
            || unit::UNCONVERTIBLE.contains(&source.families.root(unit.id));
        unit.training
            .as_ref()
            .filter(|training| !training.hero && !immune && !source.is_wild(unit.id))?;
        let draft = self.draft("Mind", "Convertible");
        if !source.has_footprint(unit) {
            return Some(draft);
        }
        // The dat gives a building's rounds outright, and the API as more than a unit's.
        let usual =
            source.dat.tasks.iter().flatten().find(|task| task.action == action::CONVERT)?.values;
        let [least, most, chance] =
            resource::BUILDING_CONVERSION.map(|id| source.resource(id).unwrap_or(0.0));
        let draft = draft
            .number("chance", chance.round())
            .number("least_rounds", (least - usual[0]).round());
        Some(draft.number("most_rounds", (most - usual[1]).round()))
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
