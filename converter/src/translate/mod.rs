//! A dat as rules.

mod abilities;
mod art;
mod attributes;
mod buildings;
mod effects;
mod entities;
mod families;
mod genie;
mod names;
mod report;
mod resources;
mod sheet;
mod source;
mod stand_ins;
mod techs;
mod weapons;
mod words;
mod work;
mod world;

use std::collections::{BTreeMap, BTreeSet};

use bartizan_rules::api::Outline;

use self::art::Art;
pub(crate) use self::art::named_in;
use self::families::Role;
pub(crate) use self::names::Names;
pub(crate) use self::report::Report;
use self::sheet::Sheet;
use self::source::Source;
pub(crate) use self::words::title;
use crate::dat::{ClassId, TechId, Unit, UnitId};
use crate::document::{Document, set};
use crate::install::Install;
use crate::media::{Exports, Media};

pub(crate) struct Translation {
    pub(crate) document: Document,
    pub(crate) names: Names,
    pub(crate) report: Report,
    pub(crate) exports: Exports,
}

struct Translator<'a> {
    source: Source<'a>,
    names: Names,
    media: Option<&'a Media>,
    art: Art,
    /// The base record of every form.
    sheets: BTreeMap<UnitId, Sheet>,
    /// Every different copy of each form that a player can have, the base included.
    copies: BTreeMap<UnitId, Vec<(&'a Unit, Sheet)>>,
    /// The forms that are of each class, in any copy.
    classes: BTreeMap<ClassId, BTreeSet<UnitId>>,
    /// The records that are one form of the entities in one line of upgrades.
    kin: BTreeMap<(UnitId, Option<Role>), Vec<UnitId>>,
}

/// Translates a game. Whatever has an id in `names` keeps that name.
pub(crate) fn translate(install: &Install, api: &Outline, mut names: Names) -> Translation {
    let (source, media) = (Source::new(&install.dat, api), install.media.as_ref());
    names.complete(&source);
    let mut report = Report::default();
    let art = media.map(|media| Art::new(&source, &names, media, &mut report)).unwrap_or_default();
    let mut translator = Translator {
        source,
        names,
        media,
        art,
        sheets: BTreeMap::new(),
        copies: BTreeMap::new(),
        classes: BTreeMap::new(),
        kin: BTreeMap::new(),
    };
    for (&id, unit) in &translator.source.units {
        let Some(role) = translator.source.families.role(id) else { continue };
        translator.sheets.insert(id, translator.sheet(unit));
        translator
            .kin
            .entry((translator.source.families.root(id), Some(role.clone())))
            .or_default()
            .push(id);
        let mut copies: Vec<(&Unit, Sheet)> = Vec::new();
        for copy in
            std::iter::once(*unit).chain(install.dat.playable().filter_map(|(_, civ)| civ.unit(id)))
        {
            if copies.iter().all(|(known, _)| *known != copy) {
                copies.push((copy, translator.sheet(copy)));
            }
        }
        for class in copies.iter().filter_map(|(copy, _)| copy.class) {
            translator.classes.entry(class).or_default().insert(id);
        }
        translator.copies.insert(id, copies);
    }
    report.survey(&translator.source);
    let mut document = translator.document(&mut report);
    document.append(&mut translator.art.document);
    Translation { document, names: translator.names, report, exports: translator.art.exports }
}

/// The file with the keys, the icons and the look of each age.
pub(crate) const CONTROLS: &str = "controls";
/// A record gives the number of its help this much too high.
const HELP_OFFSET: u32 = 79_000;

impl Translator<'_> {
    fn document(&self, report: &mut Report) -> Document {
        let mut controls = self.template(include_str!("../../data/controls.nyan.in"));
        let pictured = Vec::from_iter(self.art.pictured.iter().map(|it| set([it.clone()])));
        controls.retain(|it| it.value("of").is_none_or(|of| pictured.iter().all(|it| it != of)));
        let mut document = Document::from([
            ("prelude".to_owned(), self.prelude()),
            ("tags".to_owned(), self.tags()),
            ("terrains".to_owned(), self.terrains()),
            ("domains".to_owned(), self.domains()),
            ("game".to_owned(), self.game()),
            ("maps".to_owned(), self.maps()),
            ("lobby".to_owned(), self.template(include_str!("../../data/lobby.nyan.in"))),
            (CONTROLS.to_owned(), controls),
        ]);
        let families = &self.source.families;
        let mut entities: Vec<_> = families.all.iter().collect();
        entities.sort_by_key(|(id, _)| (families.root(**id), families.depth(**id)));
        let entities = entities
            .into_iter()
            .map(|(id, family)| (self.names.entities.get(id), self.entity(*id, family)));
        let mut placed: Vec<_> = entities.collect();
        placed.extend(
            self.source
                .techs()
                .map(|(id, tech)| (self.names.techs.get(&id), self.write_tech(id, tech, report))),
        );
        placed.extend(
            self.source
                .dat
                .playable()
                .map(|(id, civ)| (self.names.civs.get(&id), self.write_civ(id, civ, report))),
        );
        for (home, object) in placed.into_iter().filter_map(|(home, object)| home.zip(object)) {
            document.entry(home.file.clone()).or_default().push(object);
        }
        document.retain(|_, objects| !objects.is_empty());
        document
    }

    /// A reference to the entity, variant or state that a record is.
    fn subject(&self, id: UnitId) -> Option<String> {
        let role = self.source.families.role(id)?;
        let entity = self.names.entities.get(&self.source.families.entity_of(id))?.reference();
        Some(
            [&role.variant, &role.state]
                .into_iter()
                .flatten()
                .fold(entity, |path, form| path + "." + &form.name),
        )
    }

    /// A reference to a record's state, whatever its variant.
    fn state_of(&self, id: UnitId) -> Option<String> {
        let families = &self.source.families;
        let role = Role { variant: None, state: Some(families.role(id)?.state.clone()?) };
        let shared = families.all.get(&families.entity_of(id))?.forms.get(&role);
        self.subject(shared.copied().unwrap_or(id))
    }

    /// A reference to a tech, if it is translated.
    fn tech(&self, id: TechId) -> Option<String> {
        self.names
            .techs
            .get(&id)
            .filter(|_| self.source.is_translated(id))
            .map(|home| home.reference())
    }

    /// The language file's text with this number, or else the words of an identifier.
    fn title_or(&self, number: u32, identifier: &str) -> String {
        let text = self.media.and_then(|media| media.text(number));
        text.map_or_else(|| title(identifier), str::to_owned)
    }

    /// The language file's help with the number that a record gives, as a rule's text.
    fn help(&self, number: i32) -> Option<String> {
        let help = self.media?.text(u32::try_from(number).ok()?.checked_sub(HELP_OFFSET)?)?;
        Some(words::plain_help(help))
            .filter(|it| !it.is_empty())
            .map(|it| crate::document::text(&it))
    }

    /// What players call a record.
    fn title(&self, unit: &Unit) -> String {
        let families = &self.source.families;
        let job = families
            .role(unit.id)
            .and_then(|role| role.state.as_ref())
            .filter(|state| state.api == "Job");
        let entity = self.names.entities.get(&families.entity_of(unit.id)).map(|home| &home.name);
        self.title_or(
            unit.art.title.into(),
            job.map(|job| &job.name).or(entity).map_or("", String::as_str),
        )
    }

    /// What players call a tech.
    fn tech_title(&self, id: TechId) -> String {
        let number = self.source.dat.techs.get(usize::from(id.0)).map_or(0, |tech| tech.title);
        self.title_or(number.into(), self.names.techs.get(&id).map_or("", |home| &home.name))
    }
}
