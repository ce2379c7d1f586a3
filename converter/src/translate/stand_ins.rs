//! The built-in models that stand in for a dat's graphics.

use super::Translator;
use super::families::DIRECTIONS;
use super::genie::class;
use super::words::{CLASSES, UNITS};
use crate::dat::Unit;

/// The files of the `models` pack that hold each model. The rest are buildings.
const FILES: [(&str, &str); 10] = [
    ("walls", "WallPost PalisadePost GatePost"),
    (
        "people",
        "Worker Swordsman Spearman Archer Skirmisher Gunner Monk King Scout Knight HorseArcher \
        Elephant Levy Greatsword Axeman AxeThrower Arbalester Sapper RelicBearer Preacher Dragoon \
        CamelRider",
    ),
    ("workers", "Woodcutter Miner Quarrier Builder Forager Farmer Shepherd Hunter Fisher"),
    ("animals", "Sheep Deer Boar Wolf Carcass Fish Bird Steed Fowl"),
    ("engines", "Ram Catapult Ballista Cannon Trebuchet SiegeWagon Cart Boat Warship"),
    ("ships", "Smack Merchantman Ferry Burner PowderBoat Gunship Dragonship Ironclad"),
    ("missiles", "Arrow Javelin Stone Shot FlyingAxe Fireball"),
    ("nature", "Oak Pine Palm FelledTree Stump BerryBush GoldRock StoneRock Rock Relic"),
    ("landmarks", "Yurt GreatYurt Marquee Tent Tomb GreatTomb"),
    (
        "scenery",
        "CliffAlongX CliffAlongY Crag GreatCrag Mountain Standard Beacon Ruins Plants Flowers Path \
        Pit Saguaro Bones Headstone Rick Causeway",
    ),
];

pub(super) fn model(name: &str) -> String {
    let file = FILES.iter().find(|(_, models)| models.split(' ').any(|model| model == name));
    format!("models.{}.{name}", file.map_or("buildings", |(file, _)| file))
}

fn side(unit: &Unit) -> u8 {
    (2.0 * unit.clearance[0].min(unit.clearance[1])).round() as u8
}

/// The arch of a gate, which runs the way that its annexes, the posts at its ends, lie.
fn arch(standing: &Unit, open: bool) -> Option<String> {
    let direction = match standing.building.as_ref()?.annexes.first()? {
        (_, [_, 0.0]) => 0,
        (_, [0.0, _]) => 1,
        (_, [x, y]) => 2 + usize::from(x * y < 0.0),
    };
    Some(format!("models.walls.{}Gate{}", if open { "Open" } else { "" }, DIRECTIONS[direction].0))
}

/// The run in one direction that goes with a wall's post, if that is a stand-in.
pub(super) fn wall_model(post: &str, direction: &str) -> Option<String> {
    Some(format!(
        "models.walls.{}{direction}",
        post.strip_prefix("models.walls.")?.strip_suffix("Post")?
    ))
}

/// A hall that can be walked through is drawn in pieces.
fn is_open_hall(unit: &Unit) -> bool {
    unit.obstruction == 0
        && side(unit) == 4
        && unit.building.as_ref().is_some_and(|it| !it.annexes.is_empty())
}

pub(super) fn piece_model(building: &Unit, annex: &Unit, is_last: bool) -> Option<String> {
    match annex.obstruction {
        _ if building.is_of(&[class::GATE]) => Some(model("GatePost")),
        _ if !is_open_hall(building) => None,
        0 => is_last.then(|| model("Well")),
        _ => Some(model("GreatHouse")),
    }
}

/// The scaffolding of a square building that is no field.
pub(super) fn scaffolds(unit: &Unit) -> impl Iterator<Item = String> {
    let fits = unit.clearance[0] == unit.clearance[1] && !unit.is_of(&[class::FARM, class::GATE]);
    let side = Some(side(unit)).filter(|side| fits && (1..=4).contains(side));
    side.into_iter()
        .flat_map(|side| ["Low", "High"].map(|it| format!("models.scaffolds.{it}{side}")))
}

impl Translator<'_> {
    /// How a record is drawn: with its own graphics, if they are there.
    pub(super) fn sprite(&self, unit: &Unit) -> Option<String> {
        self.art.sheet(&self.source, unit).or_else(|| self.stand_in(unit))
    }

    /// A model chosen by a record's name, its line's, or else its class.
    fn stand_in(&self, unit: &Unit) -> Option<String> {
        let standing = self.source.standing_record(unit);
        let is_open = self.source.families.sibling(unit.id, Some("Open")) == Some(unit.id);
        if let Some(arch) = arch(standing, is_open).filter(|_| unit.is_of(&[class::GATE])) {
            return Some(arch);
        }
        let name = match (self.named_model(unit), unit.flight) {
            _ if is_open_hall(standing) => "Porches",
            (Some(name), _) => name,
            (None, Some(flight)) => match self.shooter_model(unit) {
                Some("Skirmisher") => "Javelin",
                Some("Gunner") => "Shot",
                Some("Cannon") => "Stone",
                _ if flight.arc > 0.2 => "Stone",
                _ => "Arrow",
            },
            (None, None) if unit.is_of(&[class::GATE]) => "GatePost",
            (None, None) if unit.is_of(&[class::BUILDING]) => match side(unit) {
                0 | 1 => "Tower",
                2 => "House",
                3 => "Barracks",
                4 => "Hall",
                _ => "Wonder",
            },
            (None, None) => CLASSES.word(unit.class?.0, 2).filter(|name| *name != "-")?,
        };
        Some(model(name))
    }

    fn named_model(&self, unit: &Unit) -> Option<&'static str> {
        let families = &self.source.families;
        let relatives = [unit.id, families.entity_of(unit.id), families.root(unit.id)];
        relatives.iter().find_map(|id| UNITS.word(&self.source.units.get(id)?.code, 1))
    }

    /// The model of the first unit that shoots `missile`.
    fn shooter_model(&self, missile: &Unit) -> Option<&'static str> {
        let shoots =
            |unit: &&&Unit| unit.combat.as_ref().is_some_and(|it| it.missile == Some(missile.id));
        let shooter = self.source.units.values().find(shoots)?;
        self.named_model(shooter).or_else(|| CLASSES.word(shooter.class?.0, 2))
    }

    /// How a record is drawn once it is dead, if not by falling over.
    pub(super) fn dead_sprite(&self, unit: &Unit) -> Option<String> {
        let remains = self.remains_of(unit).filter(|_| self.source.has_footprint(unit));
        if let Some(sheet) = remains.and_then(|dead| self.art.sheet(&self.source, dead)) {
            return Some(sheet);
        } else if unit.is_of(&[class::TREE]) {
            return Some(model("Stump"));
        } else if unit.is_of(&[class::FARM]) && side(unit) == 3 {
            return Some(model("Fallow"));
        }
        let rubble = ["Rubble1", "Rubble1", "Rubble", "Rubble3"]
            .get(usize::from(side(unit)))
            .unwrap_or(&"Rubble4");
        (unit.building.is_some() && self.source.has_footprint(unit)).then(|| model(rubble))
    }
}
