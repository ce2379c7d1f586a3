//! Checked rules, numbered for one match.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use bartizan_nyan::{Diagnostic, ObjectId, Value};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;

use crate::api::media::{FileName, Media};
use crate::api::{self, ObjectName, art::Sprite};
use crate::forms::{self, MAX_FORMS, Origin};
use crate::kind::{Forms, Perspective};
use crate::load::Loaded;
use crate::pack::{Asset, resolve};
use crate::read::{Numbers, Reader};
use crate::roster::{KindRow, PlayerRow, TechRow};
use crate::schema::Schema;
use crate::tree::Tree;
use crate::{ActiveId, AttributeId, CheatId, DifficultyId, MapSizeId, ModeId, VictoryId, WealthId};
use crate::{CivId, DamageTypeId, DomainId, Id, KindId, MapId, Names, Pack, ResourceId, Roster};
use crate::{FormationId, StackingId, StanceId, SubjectId, Table, TechId, TerrainId, UpgradeId};

/// A stack of packs as typed values.
pub struct Rules {
    /// The game's settings.
    pub game: api::Game,
    /// The resources, in the order that the interface shows them.
    pub resources: Table<ResourceId, api::Resource>,
    /// The attributes, hit points among them.
    pub attributes: Table<AttributeId, api::Attribute>,
    /// The terrains.
    pub terrains: Table<TerrainId, api::Terrain>,
    /// The sets of terrains that things cross or stand on.
    pub domains: Table<DomainId, api::Domain>,
    /// The stances.
    pub stances: Table<StanceId, api::Stance>,
    /// The formations.
    pub formations: Table<FormationId, api::Formation>,
    /// The limits that modifiers share.
    pub stackings: Table<StackingId, api::Stacking>,
    /// The ways to play.
    pub modes: Table<ModeId, api::Mode>,
    /// What players may start with.
    pub wealths: Table<WealthId, api::Wealth>,
    /// The ways to win.
    pub victories: Table<VictoryId, api::Victory>,
    /// The sizes of map that have names.
    pub map_sizes: Table<MapSizeId, api::MapSize>,
    /// How well computer players may play.
    pub difficulties: Table<DifficultyId, api::Difficulty>,
    /// The hints for computer players, in load order.
    pub strategies: Vec<api::Strategy>,
    /// The cheats.
    pub cheats: Table<CheatId, api::Cheat>,
    /// The civilisations.
    pub civs: Table<CivId, api::Civilisation>,
    /// The recipes for maps.
    pub maps: Table<MapId, api::Map>,
    /// The pictures that are not sprites, the sounds and the interface.
    pub media: Media,
    pub(crate) upgrades: Table<UpgradeId, api::Upgrade>,
    pub(crate) starting: Vec<UpgradeId>,
    pub(crate) loaded: Arc<Loaded>,
    sprites: BTreeMap<ObjectName, Sprite>,
    roster: Roster,
    numbering: Numbering,
}

/// Which object each id stands for.
#[derive(Default)]
struct Numbering {
    names: Names,
    /// How many of those had been given out before these rules were read.
    inherited: usize,
    numbers: Numbers,
    objects: FxHashMap<(&'static str, usize), ObjectId>,
}

impl Numbering {
    fn add<I: Id>(&mut self, name: String, object: Option<ObjectId>) -> I {
        let id: I = self.names.intern(name);
        if let Some(object) = object {
            self.numbers.insert((I::TABLE, object), id.index() as u32);
            self.objects.insert((I::TABLE, id.index()), object);
        }
        id
    }

    fn add_all<I: Id>(
        &mut self,
        schema: &Schema,
        objects: impl Iterator<Item = ObjectId>,
    ) -> Vec<(I, ObjectId)> {
        objects
            .map(|object| (self.add(schema.db.full_name(object), Some(object)), object))
            .collect()
    }

    fn add_concrete<I: Id>(&mut self, schema: &Schema) -> Vec<(I, ObjectId)> {
        self.add_all(schema, schema.concrete(I::API))
    }

    fn id<I: Id>(&self, object: ObjectId) -> Option<I> {
        self.numbers.get(&(I::TABLE, object)).map(|&index| I::from_index(index as usize))
    }
}

/// One variant's forms, numbered.
type Group = Vec<(KindId, Origin, Tree)>;

impl Rules {
    /// Reads every rule, keeping the ids that `names` has given out. Whatever fails to read is
    /// reported and left out; without the game's settings there is no result.
    pub(crate) fn read(
        loaded: Arc<Loaded>,
        names: Names,
        errors: &mut Vec<Diagnostic>,
    ) -> Option<Self> {
        let schema = &loaded.schema;
        let mut numbering = Numbering { inherited: names.total(), names, ..Numbering::default() };
        numbering.add_all::<SubjectId>(schema, schema.family(SubjectId::API));
        numbering.add_concrete::<DamageTypeId>(schema);
        let resources = numbering.add_concrete(schema);
        numbering.add_all::<ActiveId>(schema, schema.family(ActiveId::API));
        let attributes = numbering.add_concrete(schema);
        let terrains = numbering.add_concrete(schema);
        let domains = numbering.add_concrete(schema);
        let stances = numbering.add_concrete(schema);
        let formations = numbering.add_concrete(schema);
        let stackings = numbering.add_concrete(schema);
        let modes = numbering.add_concrete(schema);
        let wealths = numbering.add_concrete(schema);
        let victories = numbering.add_concrete(schema);
        let map_sizes = numbering.add_concrete(schema);
        let difficulties = numbering.add_concrete(schema);
        let cheats = numbering.add_concrete(schema);
        let civs = numbering.add_concrete(schema);
        let maps = numbering.add_concrete(schema);
        let techs = numbering.add_concrete::<TechId>(schema);
        let upgrades = numbering.add_concrete(schema);
        let entities: Vec<_> = (schema.concrete(KindId::API))
            .filter_map(|entity| number_forms(schema, &mut numbering, entity, errors))
            .collect();

        let reader = Reader { schema, numbers: &numbering.numbers };
        let mut roster = Roster::default();
        let kinds = entities.into_par_iter().flat_map_iter(|groups| {
            let links: Vec<_> =
                groups.iter().map(|g| link(schema, &numbering, &groups, g)).collect();
            groups.into_iter().zip(links).flat_map(move |(group, forms)| {
                group.into_iter().map(move |(id, origin, tree)| {
                    KindRow::read(reader, id, forms.clone(), origin, tree).map(Arc::new)
                })
            })
        });
        for row in kinds.collect::<Vec<_>>().into_iter().filter_map(|row| report(row, errors)) {
            roster.kinds.insert(row.kind.id, row);
        }
        for (id, object) in techs {
            let tree = Tree::of(schema, object, "Upgrade");
            if let Some(row) = report(TechRow::read(reader, tree), errors) {
                roster.techs.insert(id, Arc::new(row));
            }
        }
        let player = Tree::of(schema, schema.api("Player")?, "Ability");
        roster.player = report(PlayerRow::read(reader, player), errors).map(Arc::new);
        // An heir of `Sprite` that is no particular kind of sprite is a base, and draws nothing.
        let is_drawn = |&object: &ObjectId| {
            schema.db.parents(object).iter().any(|&parent| Some(parent) != schema.api("Sprite"))
        };
        let sprites: Vec<_> = schema.concrete("Sprite").filter(is_drawn).collect();
        let sprites = sprites.into_par_iter().map(|object| {
            Ok((ObjectName(schema.db.full_name(object).into()), reader.object(object)?))
        });
        let sprites =
            sprites.collect::<Vec<_>>().into_iter().filter_map(|it| report(it, errors)).collect();
        Some(Self {
            resources: table(reader, resources, errors),
            attributes: table(reader, attributes, errors),
            terrains: table(reader, terrains, errors),
            domains: table(reader, domains, errors),
            stances: table(reader, stances, errors),
            formations: table(reader, formations, errors),
            stackings: table(reader, stackings, errors),
            modes: table(reader, modes, errors),
            wealths: table(reader, wealths, errors),
            victories: table(reader, victories, errors),
            map_sizes: table(reader, map_sizes, errors),
            difficulties: table(reader, difficulties, errors),
            cheats: table(reader, cheats, errors),
            strategies: every(reader, "Strategy", errors),
            civs: table(reader, civs, errors),
            maps: table(reader, maps, errors),
            upgrades: table(reader, upgrades, errors),
            game: last(reader, "Game", errors)?,
            starting: schema.concrete("StartingUpgrade").filter_map(|o| numbering.id(o)).collect(),
            media: Media {
                interface: last(reader, "Interface", errors)?,
                icons: every(reader, "Icon", errors),
                minimap_colours: every(reader, "MinimapColours", errors),
                styles: every(reader, "Style", errors),
                textures: every(reader, "TerrainTexture", errors),
                blend_masks: every(reader, "BlendMasks", errors),
                sounds: every(reader, "Sound", errors),
                translations: every(reader, "Translation", errors),
                guide: every(reader, "Guide", errors).pop(),
            },
            sprites,
            roster,
            numbering,
            loaded,
        })
    }

    /// The same rules, with the ids that a match in progress has given out.
    pub fn numbered_as(self: &Arc<Self>, names: &Names) -> Arc<Self> {
        let Numbering { names: own, inherited, .. } = &self.numbering;
        if [*inherited, own.total()].contains(&names.total()) && own.begins_with(names) {
            return self.clone();
        }
        // Ids play no part in whether a rule reads, so what read once reads again.
        let again = Self::read(self.loaded.clone(), names.clone(), &mut Vec::new());
        again.map_or_else(|| self.clone(), Arc::new)
    }

    /// The name behind each id.
    pub fn names(&self) -> &Names {
        &self.numbering.names
    }

    /// Every kind and tech before any upgrade.
    pub fn roster(&self) -> &Roster {
        &self.roster
    }

    /// The sprite that a kind names.
    pub fn sprite(&self, name: &ObjectName) -> Option<&Sprite> {
        self.sprites.get(name)
    }

    /// Every sprite, in name order.
    pub fn sprites(&self) -> impl Iterator<Item = (&ObjectName, &Sprite)> {
        self.sprites.iter()
    }

    /// The entity that best shows what a tech is for: what it makes of another, what it enables,
    /// or else the first that it improves.
    pub fn emblem(&self, tech: TechId) -> Option<KindId> {
        let upgrades = &self.roster.tech(tech)?.upgrades;
        let upgrades = || upgrades.iter().filter_map(|&id| self.upgrades.get(id));
        let first = |selector: &api::Selector| {
            let mut kinds = self.roster.kinds().filter(|kind| selector.selects(&kind.labels));
            kinds.find(|kind| kind.sprite.is_some() && kind.creatable().is_some()).map(|it| it.id)
        };
        (upgrades().find_map(|upgrade| upgrade.becomes))
            .or_else(|| upgrades().find_map(|upgrade| first(&upgrade.enable)))
            .or_else(|| upgrades().find_map(|upgrade| first(&upgrade.to)))
    }

    /// The cheat that a line of chat is, if it is one.
    pub fn cheat(&self, line: &str) -> Option<CheatId> {
        let words = |text: &str| text.split_whitespace().map(str::to_lowercase).collect::<Vec<_>>();
        let typed = Some(words(line)).filter(|typed| !typed.is_empty())?;
        self.cheats.iter().filter(|(_, it)| words(&it.phrase) == typed).map(|(id, _)| id).last()
    }

    /// What a tech or a mode does, one upgrade at a time.
    pub fn upgrade(&self, id: UpgradeId) -> Option<&api::Upgrade> {
        self.upgrades.get(id)
    }

    /// The file that a rule names.
    pub fn asset(&self, name: &FileName) -> Asset {
        let found = self.loaded.source(name.source).and_then(|(pack, from)| {
            Some(Asset::new(self.packs().get(pack), resolve(from, &name.written)?))
        });
        found.unwrap_or_else(|| Asset::new(None, name.written.clone()))
    }

    /// The packs, in load order.
    pub fn packs(&self) -> &[Pack] {
        &self.loaded.packs
    }

    /// The pack that defines the `Game` in force, if any does.
    pub fn game_pack(&self) -> Option<&Pack> {
        let game = self.schema().concrete("Game").last()?;
        self.loaded.pack_of(self.schema().db.span(game))
    }

    /// The first pack that has names and types but no figures, with which nothing can be played.
    pub fn interface(&self) -> Option<&Pack> {
        self.packs().iter().find(|pack| pack.manifest.interface)
    }

    /// The terrain that maps start from.
    pub fn ground(&self) -> Option<TerrainId> {
        self.game.ground.or(self.terrains.first())
    }

    /// Whether `terrain` belongs to `domain`. No domain means any terrain.
    pub fn allows(&self, domain: Option<DomainId>, terrain: TerrainId) -> bool {
        let domain = domain.and_then(|domain| self.domains.get(domain));
        domain.is_none_or(|domain| domain.terrains.contains(&terrain))
    }

    pub(crate) fn schema(&self) -> &Schema {
        &self.loaded.schema
    }

    pub(crate) fn reader(&self) -> Reader<'_> {
        Reader { schema: self.schema(), numbers: &self.numbering.numbers }
    }

    pub(crate) fn object_of<I: Id>(&self, id: I) -> Option<ObjectId> {
        self.numbering.objects.get(&(I::TABLE, id.index())).copied()
    }

    pub(crate) fn id_of<I: Id>(&self, object: ObjectId) -> Option<I> {
        self.numbering.id(object)
    }
}

fn report<T>(result: Result<T, Box<Diagnostic>>, errors: &mut Vec<Diagnostic>) -> Option<T> {
    result.map_err(|error| errors.push(*error)).ok()
}

/// Every complete heir of the API object called `api`.
fn every<T: DeserializeOwned>(
    reader: Reader<'_>,
    api: &str,
    errors: &mut Vec<Diagnostic>,
) -> Vec<T> {
    reader.schema.concrete(api).filter_map(|object| report(reader.object(object), errors)).collect()
}

/// The last heir of the API object called `api`. Its defaults stand in if there is none, and also
/// for one that cannot be read, so that the lints can still run.
fn last<T: DeserializeOwned>(
    reader: Reader<'_>,
    api: &str,
    errors: &mut Vec<Diagnostic>,
) -> Option<T> {
    let heir = reader.schema.concrete(api).last();
    heir.and_then(|heir| report(reader.object(heir), errors))
        .or_else(|| reader.object(reader.schema.api(api)?).ok())
}

fn table<I: Id, T: DeserializeOwned>(
    reader: Reader<'_>,
    objects: Vec<(I, ObjectId)>,
    errors: &mut Vec<Diagnostic>,
) -> Table<I, T> {
    let mut table = Table::default();
    for (id, object) in objects {
        if let Some(row) = report(reader.object(object), errors) {
            table.insert(id, row);
        }
    }
    table
}

fn number_forms(
    schema: &Schema,
    numbering: &mut Numbering,
    entity: ObjectId,
    errors: &mut Vec<Diagnostic>,
) -> Option<Vec<Group>> {
    let Some(groups) = forms::unfold(schema, entity) else {
        let message = format!("its variants and states make more than {MAX_FORMS} forms");
        errors.push(Diagnostic::error(
            "too-many-forms",
            schema.db.place(schema.db.span(entity)),
            message,
        ));
        return None;
    };
    let mut taken = BTreeSet::new();
    let mut number = |(origin, tree): (Origin, Tree)| {
        let mut name = origin.name(schema);
        // A state that an ability names may share its short name with a nested form.
        while !taken.insert(name.clone()) {
            name.push('_');
        }
        (numbering.add(name, origin.own_object(schema)), origin, tree)
    };
    Some(groups.into_iter().map(|group| group.into_iter().map(&mut number).collect()).collect())
}

/// Works out how the forms of `group` lead to one another.
fn link(schema: &Schema, numbering: &Numbering, groups: &[Group], group: &Group) -> Arc<Forms> {
    let states = || group.iter().filter_map(|(id, origin, _)| Some((origin.state?, *id)));
    // A state answers to its own name first; failing that, its last heir does.
    let heirs =
        states().rev().flat_map(|(state, id)| schema.db.order(state).iter().map(move |&o| (o, id)));
    let weight = |(id, origin, _): &(KindId, Origin, Tree)| match schema
        .part(origin.variant?)
        .named(&schema.db, "weight")?
    {
        Value::Int(weight) => Some((*id, *weight as u32)),
        _ => None,
    };
    let perspective = |(id, origin, _): &(KindId, Origin, Tree)| {
        let part = schema.part(origin.variant.filter(|&it| schema.is(it, "PerspectiveVariant"))?);
        let number = |name| match *part.named(&schema.db, name)? {
            Value::Int(number) => Some(number as f64),
            Value::Float(number) => Some(number),
            _ => None,
        };
        let step =
            [(1, 0), (1, 1), (0, 1), (-1, 1)][(number("angle")? / 45.0).round() as usize % 4];
        Some(Perspective { variant: *id, step, facing: number("facing").map(|it| it as u32) })
    };
    let chosen = group[0].1.variant.is_some();
    Arc::new(Forms {
        entity: groups[0][0].0,
        plain: group[0].0,
        jobs: states().filter(|(state, _)| schema.is(*state, "Job")).map(|(_, id)| id).collect(),
        variants: groups.iter().filter(|_| !chosen).filter_map(|group| weight(&group[0])).collect(),
        perspectives: groups.iter().filter_map(|group| perspective(&group[0])).collect(),
        states: states()
            .chain(heirs)
            .filter_map(|(state, id)| Some((numbering.id(state)?, id)))
            .collect(),
    })
}
