//! What a command on one of a unit's numbered attributes does to the API's members.

use super::Translator;
use super::genie::{code, resource};
use super::names::{armour_name, resource_name};
use super::sheet::{Sheet, tidy, within};
use crate::dat::{ArmourId, Command, ResourceId, Unit, UnitId};
use crate::document::{Line, truth};

/// A change to one attribute, with no regard to whose.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Edit {
    pub(super) attribute: i16,
    /// The entry of the attack or armour table.
    pub(super) class: Option<ArmourId>,
    /// `SET`, `ADD` or `MULTIPLY`.
    pub(super) code: u8,
    pub(super) amount: f32,
}

const ARMOUR: i16 = 8;
const ATTACK: i16 = 9;
const WORK_RATE: i16 = 13;
const MISSILE: i16 = 16;
const LEADS: i16 = 19;
const FIRST_STORAGE: i16 = 21;
const ALL_COSTS: i16 = 100;
const TRAIN_TIME: i16 = 101;
/// Food, wood, gold and stone, which is not the order of the resources.
const COSTS: [(i16, u16); 4] = [(103, 0), (104, 1), (105, 3), (106, 2)];

/// The members that hold an attribute, each with its API ability.
fn members(attribute: i16) -> &'static [(&'static str, &'static str)] {
    match attribute {
        0 => &[("Health", "max")],
        1 => &[("Sight", "range")],
        2 => &[("Container", "capacity")],
        3 => &[("Collision", "radius")],
        5 => &[("Move", "speed"), ("Missile", "speed")],
        6 => &[("Attack", "turn")],
        ARMOUR => &[("Health", "armour")],
        ATTACK => &[("Attack", "damage"), ("Missile", "damage")],
        10 => &[("Attack", "reload"), ("Convert", "reload")],
        11 => &[("Attack", "accuracy"), ("Convert", "percent")],
        12 => &[("Attack", "range"), ("Convert", "range")],
        WORK_RATE => &[
            ("Gather", "rate"),
            ("Build", "speed"),
            ("Repair", "rate"),
            ("Create", "speed"),
            ("Trade", "rate"),
            ("Transform", "speed"),
            ("Heal", "rate"),
        ],
        14 => &[("Gather", "carry")],
        15 => &[("Health", "base_armour")],
        MISSILE => &[("Attack", "missile")],
        LEADS => &[("Missile", "leads")],
        20 => &[("Attack", "min_range")],
        FIRST_STORAGE => &[("Room", "places"), ("Harvestable", "amount")],
        22 => &[("Attack", "splash")],
        23 => {
            &[("Attack", "search"), ("Gather", "search"), ("Repair", "search"), ("Heal", "search")]
        }
        ALL_COSTS | 103..=106 => &[("Creatable", "cost")],
        TRAIN_TIME => &[("Creatable", "time"), ("Transform", "time")],
        102 => &[("Attack", "shots")],
        107 => &[("Attack", "most_shots")],
        108 => &[("Container", "heal")],
        _ => &[],
    }
}

impl Edit {
    /// `Err` says why the command is left out, and whether that can affect play.
    pub(super) fn of(command: &Command) -> Result<Self, (&'static str, bool)> {
        let mut edit =
            Self { attribute: command.c, class: None, code: command.code, amount: command.d };
        if let ARMOUR | ATTACK = edit.attribute {
            // The class and the amount are packed into one number; a factor is a percentage.
            let packed = command.d.abs() as u32;
            let amount = ((packed % 256) as f32).copysign(command.d);
            edit.class = Some(ArmourId((packed / 256) as u16));
            edit.amount = if edit.code == code::MULTIPLY { tidy(amount / 100.0) } else { amount };
        }
        match (edit.attribute, edit.code) {
            (_, code::ADD) if edit.amount == 0.0 => Err(("it adds nothing", false)),
            (_, code::MULTIPLY) if edit.amount == 1.0 => Err(("it multiplies by one", false)),
            (..0, _) => Err(("it names no attribute", false)),
            (17, _) => Err(("it changes only an icon or a graphic's angle", false)),
            (MISSILE | LEADS, code::ADD | code::MULTIPLY) => {
                Err(("it does arithmetic on what is no amount", true))
            }
            (attribute, _) if members(attribute).is_empty() => {
                Err(("no member of the API holds this attribute", true))
            }
            _ => Ok(edit),
        }
    }

    /// Whether it is about making a unit, as against what the unit is once made.
    pub(super) fn is_about_making(self) -> bool {
        members(self.attribute).first().is_some_and(|(api, _)| *api == "Creatable")
    }

    /// Whether two edits may change one number.
    pub(super) fn touches(self, other: Self) -> bool {
        members(self.attribute) == members(other.attribute) && self.class == other.class
    }

    /// The API abilities that it changes.
    pub(super) fn abilities(self) -> impl Iterator<Item = &'static str> {
        members(self.attribute).iter().map(|(api, _)| *api)
    }
}

/// A line that sets, adds or multiplies, as a person would write it.
pub(super) fn arithmetic(member: String, code: u8, amount: f32) -> Line {
    // Beyond this an amount is no longer a figure, and would not fit the language's integers.
    let amount = amount.clamp(-1e9, 1e9) + 0.0;
    match code {
        code::ADD if amount < 0.0 => Line::new(member, "-=", -amount),
        code::ADD => Line::new(member, "+=", amount),
        code::MULTIPLY => Line::new(member, "*=", amount),
        _ => Line::new(member, "=", amount),
    }
}

impl Translator<'_> {
    /// The lines of a patch on the API ability `api` that carry out `edit`.
    pub(super) fn lines(&self, edit: Edit, api: &str) -> Vec<Line> {
        let Some(&(_, member)) = members(edit.attribute).iter().find(|(holder, _)| *holder == api)
        else {
            return Vec::new();
        };
        let keyed = |key: String| format!("{member}[{key}]");
        let stock = |id: u16| keyed(resource_name(ResourceId(id)));
        let cost = COSTS
            .iter()
            .find(|(attribute, _)| *attribute == edit.attribute)
            .map(|&(_, id)| stock(id));
        let place = match edit.attribute {
            MISSILE => {
                let missile =
                    self.source.unit(edit.amount as i16).and_then(|it| self.projectile(it.id));
                return vec![Line::new(member, "=", missile.unwrap_or("None".to_owned()))];
            }
            LEADS => return vec![Line::new(member, "=", truth(edit.amount != 0.0))],
            ALL_COSTS => keyed("*".to_owned()),
            _ => edit
                .class
                .map(|class| keyed(armour_name(class)))
                .or(cost)
                .unwrap_or(member.to_owned()),
        };
        let held = within(self.source.api, api, member, edit.amount);
        match edit.code {
            // The original sets only an entry that is there, and arithmetic skips a missing key.
            code::SET if place != member => vec![
                arithmetic(place.clone(), code::MULTIPLY, 0.0),
                arithmetic(place, code::ADD, held),
            ],
            code::SET => vec![arithmetic(place, code::SET, held)],
            code => vec![arithmetic(place, code, edit.amount)],
        }
    }

    /// Whether `edit` changes what some copy of a record has of the API ability `api`.
    pub(super) fn has_for(&self, edit: Edit, api: &str, record: UnitId) -> bool {
        let mut copies = self.copies.get(&record).into_iter().flatten();
        copies.any(|(unit, sheet)| self.changes(edit, api, unit, sheet))
    }

    fn changes(&self, edit: Edit, api: &str, unit: &Unit, sheet: &Sheet) -> bool {
        let first = unit.storage.first();
        let entries = unit.combat.iter().flat_map(|combat| match edit.attribute {
            ARMOUR => &combat.armours,
            _ => &combat.attacks,
        });
        match (edit.attribute, api) {
            (ARMOUR | ATTACK, _)
                if entries.clone().all(|(class, _)| Some(*class) != edit.class) =>
            {
                false
            }
            (FIRST_STORAGE, "Room")
                if first.is_none_or(|first| first.resource != resource::ROOM) =>
            {
                false
            }
            (FIRST_STORAGE, "Harvestable") => {
                self.source.stock_of(unit).is_some() && self.source.farm_resource(unit).is_none()
            }
            _ => sheet
                .parts
                .iter()
                .any(|part| part.api == api || api == "Creatable" && part.api == "Constructable"),
        }
    }
}
