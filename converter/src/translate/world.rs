//! What the units and techs refer to: resources, damage types, tags, ground, and the game.

use std::collections::BTreeSet;

use super::attributes::Edit;
use super::genie::{class, code};
use super::names::{armour_name, domain_name, resource_name, tag, tag_name};
use super::words::{CLASSES, NAMES, TERRAINS, title};
use super::{CONTROLS, Translator};
use crate::dat::{ClassId, Layout, RestrictionId, Terrain, TerrainId};
use crate::document::{Object, from_template, reference, set, text};

/// The tags that group the classes, each after its parent.
const GROUPS: [(&str, &str); 11] = [
    ("Thing", ""),
    ("Structure", "Thing"),
    ("Ship", "Thing"),
    ("Land", "Thing"),
    ("Civilian", "Land"),
    ("Foot", "Land"),
    ("Mounted", "Land"),
    ("Clergy", "Land"),
    ("Siege", "Land"),
    ("Age", ""),
    ("Research", ""),
];
/// The techs that are the four ages.
const AGES: [u16; 4] = [104, 101, 102, 103];
/// Wood, food, gold and stone, in the order of the top bar.
const SHOWN: [u16; 4] = [1, 0, 3, 2];
/// The class of armour that is shown first.
const MELEE: u16 = 4;
/// What a player must have one of to stay in the match.
const VITAL: [&str; 7] = ["Building", "Civilian", "Foot", "Mounted", "Clergy", "Siege", "Warship"];
/// A terrain may be crossed if its factor is above zero, and stood on if it is above this.
const FIRM: f32 = 0.05;
const WOOD: &str = "\"#2c4a20\"";

impl Translator<'_> {
    pub(super) fn prelude(&self) -> Vec<Object> {
        let dat = self.source.dat;
        let mut stocks = Vec::from_iter(self.source.stocks.iter().copied());
        stocks
            .sort_by_key(|&id| SHOWN.iter().position(|&it| id == it.into()).unwrap_or(SHOWN.len()));
        let stocks = stocks.into_iter().map(|id| {
            let colour = NAMES.word(id, 1).map(|colour| format!("\"#{colour}\""));
            let name = resource_name(id);
            Object::new(&name, "Resource")
                .with("name", text(&name))
                .with_aliases([id])
                .with_some("colour", colour)
        });
        let combats = dat
            .civs
            .iter()
            .flat_map(|civ| civ.units.iter().flatten())
            .filter_map(|unit| unit.combat.as_ref());
        let listed = combats
            .flat_map(|combat| combat.attacks.iter().chain(&combat.armours))
            .map(|(class, _)| *class);
        let commands = dat
            .effects
            .iter()
            .flatten()
            .filter(|c| [code::SET, code::ADD, code::MULTIPLY].contains(&c.code));
        let classes: BTreeSet<_> =
            listed.chain(commands.filter_map(|command| Edit::of(command).ok()?.class)).collect();
        let mut classes = Vec::from_iter(classes);
        classes.sort_by_key(|class| class.0 != MELEE);
        let damage_types = classes
            .into_iter()
            .map(|id| Object::new(armour_name(id), "DamageType").with_aliases([id]));
        stocks
            .chain(damage_types)
            .chain(from_template(include_str!("../../data/prelude.nyan.in"), |_| None))
            .collect()
    }

    pub(super) fn tags(&self) -> Vec<Object> {
        let dat = self.source.dat;
        let parent =
            |name: &str| if name.is_empty() { "GameEntityType".to_owned() } else { tag(name) };
        let copies = dat
            .civs
            .iter()
            .flat_map(|civ| civ.units.iter().flatten())
            .filter_map(|unit| unit.class);
        let commands = dat
            .effects
            .iter()
            .flatten()
            .filter(|c| [code::SET, code::ADD, code::MULTIPLY].contains(&c.code) && c.a < 0);
        let classes: BTreeSet<ClassId> = (copies
            .chain(dat.tasks.iter().flatten().filter_map(|task| task.class)))
        .chain(commands.filter_map(|command| u16::try_from(command.b).ok().map(ClassId)))
        .chain(CLASSES.numbers().map(ClassId))
        .collect();
        let classes = classes.into_iter().map(|id| {
            Object::new(tag_name(id), parent(CLASSES.word(id.0, 1).unwrap_or("Thing")))
                .with_aliases([id])
        });
        GROUPS.iter().map(|(name, of)| Object::new(*name, parent(of))).chain(classes).collect()
    }

    pub(super) fn terrains(&self) -> Vec<Object> {
        let in_use = self
            .names
            .terrains
            .iter()
            .filter(|(id, _)| usize::from(id.0) < self.source.dat.terrains.len());
        let terrains = in_use.clone().map(|(id, home)| {
            (Object::new(&home.name, "Terrain")
                .with("name", text(&title(&home.name)))
                .with_aliases([id]))
            .with_some("colour", TERRAINS.word(id.0, 1).map(|colour| format!("\"#{colour}\"")))
            .with_some("liquid", TERRAINS.word(id.0, 2).map(|_| "True"))
        });
        let colours = in_use.filter_map(|(id, home)| {
            let terrain = &self.source.dat.terrains[usize::from(id.0)];
            let [sunlit, flat, shaded] = self.minimap_colours(terrain);
            let colours = Object::new(format!("{}OnMinimap", home.name), "MinimapColours");
            let colours = colours.with("of", home.reference()).with("flat", flat?);
            Some(colours.with("sunlit", sunlit?).with("shaded", shaded?))
        });
        terrains.chain(colours).collect()
    }

    /// Trees do not show on the minimap, so even with no palette a wood's ground must tell of them.
    fn minimap_colours(&self, terrain: &Terrain) -> [Option<String>; 3] {
        let mut scattered = terrain.scatter.iter().filter_map(|(id, _)| self.source.units.get(id));
        let wood = scattered.any(|unit| unit.is_of(&[class::TREE])).then(|| WOOD.to_owned());
        terrain.art.minimap.map(|index| self.media.and_then(|it| it.colour(index)).or(wood.clone()))
    }

    /// Whether a restriction allows crossing some terrain that it does not allow standing on.
    pub(super) fn stands_on_less(&self, id: RestrictionId) -> bool {
        let factors = self.source.dat.restrictions.get(usize::from(id.0));
        factors.is_some_and(|factors| factors.iter().any(|&factor| factor > 0.0 && factor <= FIRM))
    }

    pub(super) fn domains(&self) -> Vec<Object> {
        let restrictions = (0..=u16::MAX).map(RestrictionId).zip(&self.source.dat.restrictions);
        let domains = restrictions.flat_map(|(id, factors)| {
            let domain = |suffix: &str, least: f32| {
                let allowed = (0..=u16::MAX).zip(factors).filter(|(_, factor)| **factor > least);
                let terrains = allowed.filter_map(|(terrain, _)| {
                    Some(self.names.terrains.get(&TerrainId(terrain))?.reference())
                });
                Object::new(domain_name(id) + suffix, "Domain").with("terrains", set(terrains))
            };
            [Some(domain("", 0.0)), self.stands_on_less(id).then(|| domain("ToStandOn", FIRM))]
        });
        domains.flatten().collect()
    }

    /// One of the converter's templates, filled in from the dat.
    pub(super) fn template(&self, template: &str) -> Vec<Object> {
        let (source, dat) = (&self.source, self.source.dat);
        let entity = |id: u16| self.subject(source.families.entity_of(id.into()));
        from_template(template, |gap| {
            let (word, id) =
                gap.split_once(':').map_or((gap, 0), |(word, id)| (word, id.parse().unwrap_or(0)));
            let terrain = dat.terrains.get(usize::from(id));
            match word {
                "unit" => entity(id),
                "tech" => self.tech(id.into()),
                "tag" => Some(tag(gap.split_once(':')?.1)),
                "game" | "lobby" => Some(reference(gap.replace(':', "."))),
                "own" => Some(reference(format_args!("{CONTROLS}.{}", gap.split_once(':')?.1))),
                "stock" => source.stocks.contains(&id.into()).then(|| resource_name(id.into())),
                "terrain" => terrain
                    .and(self.names.terrains.get(&TerrainId(id)))
                    .map(|home| home.reference()),
                "domain" => (usize::from(id) < dat.restrictions.len())
                    .then(|| reference(format_args!("domains.{}", domain_name(RestrictionId(id))))),
                "cover" => entity(terrain?.scatter.iter().max_by_key(|(_, density)| *density)?.0.0),
                "resource" => {
                    Some((source.resource(id.into())?.round().clamp(0.0, 1000.0) + 0.0).to_string())
                }
                "ages" => {
                    Some(format!("o{}", set(AGES.iter().filter_map(|&id| self.tech(id.into())))))
                }
                "vital" => Some(set(VITAL.map(tag))),
                _ => Some(text(match dat.layout {
                    Layout::Kings => "Age of Kings",
                    Layout::Conquerors => "The Conquerors",
                    Layout::Hd => "HD Edition",
                })),
            }
        })
    }

    /// The maps, from the template, whose names for its own objects become references.
    pub(super) fn maps(&self) -> Vec<Object> {
        let mut maps = self.template(include_str!("../../data/maps.nyan.in"));
        for map in &mut maps {
            if map.parent != "Map" {
                map.parent = reference(format_args!("maps.{}", map.parent));
            }
            // What lies by a feature that the dat cannot supply goes with it.
            let names: Vec<_> = map.nested.iter().map(|feature| feature.name.clone()).collect();
            map.nested.retain(|it| it.value("by").is_none_or(|by| names.iter().any(|it| it == by)));
            let lines = map.nested.iter_mut().flat_map(|feature| &mut feature.lines);
            for line in lines.filter(|line| line.member == "by") {
                line.value = reference(format_args!("maps.{}.{}", map.name, line.value));
            }
        }
        maps
    }

    /// The settings, from the template, and how nature's copies differ.
    pub(super) fn game(&self) -> Vec<Object> {
        let mut objects = self.template(include_str!("../../data/game.nyan.in"));
        if let Some((game, gaia)) = objects.first_mut().zip(self.source.dat.civs.first()) {
            let own = game.nested.len();
            self.differences(gaia, false).into_iter().for_each(|upgrade| game.nest(upgrade));
            let upgrades = set(game.nested[own..]
                .iter()
                .map(|upgrade| reference(format_args!("game.{}.{}", game.name, upgrade.name))));
            *game = game
                .clone()
                .with_some("nature", (upgrades != "{}").then(|| format!("o{upgrades}")));
        }
        objects
    }
}
