//! Checked rules, numbered for one match.

use std::collections::BTreeMap;
use std::sync::Arc;

use bartizan_nyan::{Diagnostic, ObjectId};
use rayon::prelude::*;
use serde::de::DeserializeOwned;

use crate::api::media::{FileName, Media};
use crate::api::{self, ObjectName, art::Sprite};
use crate::load::Loaded;
use crate::numbering::{Numbering, link, number_forms};
use crate::pack::{Asset, resolve};
use crate::read::Reader;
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
    #[doc(hidden)]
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
    #[doc(hidden)]
    pub strategies: Vec<api::Strategy>,
    /// The cheats.
    pub cheats: Table<CheatId, api::Cheat>,
    /// The civilisations.
    pub civs: Table<CivId, api::Civilisation>,
    /// The recipes for maps.
    pub maps: Table<MapId, api::Map>,
    /// The pictures that are not sprites, the sounds and the interface.
    #[doc(hidden)]
    pub media: Media,
    pub(crate) upgrades: Table<UpgradeId, api::Upgrade>,
    pub(crate) starting: Vec<UpgradeId>,
    pub(crate) loaded: Arc<Loaded>,
    sprites: BTreeMap<ObjectName, Sprite>,
    roster: Roster,
    numbering: Numbering,
}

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
    #[doc(hidden)]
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
    #[doc(hidden)]
    pub fn sprite(&self, name: &ObjectName) -> Option<&Sprite> {
        self.sprites.get(name)
    }

    /// Every sprite, in name order.
    #[doc(hidden)]
    pub fn sprites(&self) -> impl Iterator<Item = (&ObjectName, &Sprite)> {
        self.sprites.iter()
    }

    /// The entity that best shows what a tech is for: what it makes of another, what it enables,
    /// or else the first that it improves.
    #[doc(hidden)]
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
    #[doc(hidden)]
    pub fn upgrade(&self, id: UpgradeId) -> Option<&api::Upgrade> {
        self.upgrades.get(id)
    }

    /// The file that a rule names.
    #[doc(hidden)]
    pub fn asset(&self, name: &FileName) -> Asset {
        let found = self.loaded.source(name.source).and_then(|(pack, from)| {
            Some(Asset::new(self.packs().get(pack), resolve(from, &name.written)?))
        });
        found.unwrap_or_else(|| Asset::new(None, name.written.clone()))
    }

    /// The packs, in load order.
    #[doc(hidden)]
    pub fn packs(&self) -> &[Pack] {
        &self.loaded.packs
    }

    /// The pack that defines the `Game` in force, if any does.
    #[doc(hidden)]
    pub fn game_pack(&self) -> Option<&Pack> {
        let game = self.schema().concrete("Game").last()?;
        self.loaded.pack_of(self.schema().db.span(game))
    }

    /// The first pack that has names and types but no figures, with which nothing can be played.
    #[doc(hidden)]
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
