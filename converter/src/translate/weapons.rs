//! What a record fights with, whom it shelters, and how it is won over.

use super::Translator;
use super::abilities::armour_table;
use super::genie::{action, class, resource, unit};
use super::names::{armour_name, tag};
use super::sheet::{Draft, tidy};
use crate::dat::{ArmourId, Combat, Unit, UnitId};

const PIERCE: ArmourId = ArmourId(3);
/// What a villager in a shelter counts for, in damage per second.
const VILLAGER_PACE: f32 = 2.5;
/// The share of its hit points at which a building turns everyone out.
const FALLING: f32 = 0.2;
/// A trebuchet's chance against buildings, whatever its accuracy.
const SIEGE_ACCURACY: i16 = 80;

impl<'a> Translator<'a> {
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

    pub(super) fn attack(&self, unit: &Unit) -> Option<Draft<'a>> {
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
        let line = self.source.families.root(unit.id);
        let base = match splashed {
            _ if line == unit::DEMOLITION_SHIP || unit.is_of(&[class::PETARD]) => "Exploding",
            [.., "Thing" | "Tree"] if first.is_some() => "Wrecking",
            _ => "Attack",
        };
        let steps = self.source.dat.graphic(combat.graphic).filter(|_| unit.rotation > 0.0);
        let stands = self.source.has_footprint(unit);
        let draft = (self
            .draft("Weapon", "Attack")
            .based_on(base)
            .table("damage", armour_table(&combat.attacks)))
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
        .number("splash", if splashed.is_empty() { 0.0 } else { combat.blast_radius })
        .set("splash_hits", splashed.iter().map(|name| tag(name)))
        .flag("friendly_fire", first.is_some() && !splashed.is_empty())
        .number("turn", unit.rotation)
        .number("turn_steps", steps.map_or(16, |graphic| graphic.angles))
        .flag("seeks", unit.combat_level == SOLDIER || stands)
        .set("sought", (line == unit::RAM).then(|| tag("Structure")))
        .set("wild", stands.then(|| self.predators()).into_iter().flatten())
        .number("search", unit.work.search);
        Some(draft)
    }

    pub(super) fn missile(&self, unit: &Unit) -> Option<Draft<'a>> {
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

    pub(super) fn container(&self, unit: &Unit) -> Option<Draft<'a>> {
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
        let draft = draft
            .number("heal", heal)
            .number("evicts", if unit.building.is_some() { FALLING } else { 0.0 });
        if unit.training.as_ref().is_none_or(|it| it.most_missiles <= 1) {
            return Some(draft);
        }
        let guns_only = self.source.families.root(unit.id) == unit::BOMBARD_TOWER;
        let shooters =
            &["HandCannoneer", "Archer", "CavalryArcher"][..if guns_only { 1 } else { 3 }];
        Some(
            (draft
                .value("measure", armour_name(PIERCE))
                .set("shooters", shooters.iter().map(|it| tag(it))))
            .table("helpers", (!guns_only).then(|| (tag("Villager"), VILLAGER_PACE)))
            .number("overhead", u8::from(guns_only)),
        )
    }

    pub(super) fn convertible(&self, unit: &Unit) -> Option<Draft<'a>> {
        let source = &self.source;
        let immune = unit.is_of(class::UNCONVERTIBLE)
            || unit::UNCONVERTIBLE.contains(&source.families.root(unit.id));
        unit.training
            .as_ref()
            .filter(|training| !training.hero && !immune && !source.is_wild(unit.id))?;
        let close = source.has_footprint(unit)
            || unit.is_of(class::TREBUCHETS)
            || source.families.root(unit.id) == unit::RAM;
        let draft = self.draft("Mind", "Convertible").maybe("range", close.then_some(0));
        if !source.has_footprint(unit) {
            return Some(draft);
        }
        // The dat gives a building's rounds outright, and the API as more than a unit's.
        let usual =
            source.dat.tasks.iter().flatten().find(|task| task.action == action::CONVERT)?.values;
        let [least, most, chance] =
            resource::BUILDING_CONVERSION.map(|id| source.resource(id).unwrap_or(0.0));
        let draft = draft
            .number("percent", chance.round())
            .number("least_rounds", (least - usual[0]).round());
        Some(draft.number("most_rounds", (most - usual[1]).round()))
    }

    pub(super) fn siege_aim(&self, unit: &Unit) -> Option<Draft<'a>> {
        let combat = unit
            .combat
            .as_ref()
            .filter(|it| it.missile.is_some() && unit.is_of(class::TREBUCHETS))?;
        let draft = self.draft("SiegeAim", "Modifier").value("of", "Accuracy");
        Some(
            draft
                .number("add", SIEGE_ACCURACY.saturating_sub(combat.accuracy))
                .set("against", [tag("Structure")]),
        )
    }

    /// Lets the widest splashes destroy what is harvested where it stands.
    pub(super) fn brittleness(&self, unit: &Unit) -> Option<Draft<'a>> {
        let fixed = unit.combat.is_none() && self.source.has_footprint(unit) && unit.hit_points > 0;
        self.source.stock_of(unit).filter(|_| fixed)?;
        Some(self.draft("Brittle", "Resistance").value("to", "Blast"))
    }

    /// The wild animals that attack unprovoked.
    fn predators(&self) -> impl Iterator<Item = String> {
        let preys =
            |id: UnitId| self.source.dat.tasks(id).iter().any(|task| task.action == action::PREY);
        let ids =
            self.source.units.keys().copied().filter(move |&id| id != unit::BOAR && preys(id));
        ids.filter_map(|id| self.subject(id))
    }
}
