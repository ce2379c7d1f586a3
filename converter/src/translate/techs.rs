//! Techs and civilisations.

use std::collections::BTreeSet;

use super::Translator;
use super::genie::{code, resource};
use super::names::tag;
use super::report::Report;
use super::sheet::within;
use crate::dat::{Civ, CivId, Command, Tech, TechId, Unit, UnitId};
use crate::document::{Line, Object, text};

/// The language file names each civilisation at this number plus its id.
const CIV_TITLES: u32 = 10230;

impl Translator<'_> {
    pub(super) fn write_tech(
        &self,
        id: TechId,
        tech: &Tech,
        report: &mut Report,
    ) -> Option<Object> {
        let (source, home) = (&self.source, self.names.techs.get(&id)?);
        let commands = source.dat.effect(tech.effect);
        let sets = |wanted| {
            commands.iter().any(|c| {
                c.code == code::RESOURCE && u16::try_from(c.a).map(Into::into) == Ok(wanted)
            })
        };
        let held = |member, number: f32| within(source.api, "Tech", member, number);
        let cost: Vec<_> = self
            .price(&tech.cost)
            .into_iter()
            .map(|(stock, amount)| format!("{stock}: {}", held("cost", amount)))
            .collect();
        let (at, possible) = (tech.bought_at(), source.can_meet(tech));
        let automatic = possible && tech.is_automatic();

        let required: Vec<String> = tech
            .required
            .iter()
            .filter(|id| source.reachable.contains(id))
            .filter_map(|&id| self.tech(id))
            .collect();
        let distinct = required.iter().collect::<BTreeSet<_>>().len();
        let enough = (possible
            && (1..distinct as i16).contains(&tech.needed)
            && tech.needed < required.len() as i16)
            .then(|| {
                Object::new("Enough", "AtLeast")
                    .with("count", tech.needed)
                    .with_set("of", required.clone())
            });
        let conditions = match &enough {
            Some(_) => vec![format!("{}.Enough", home.reference())],
            None if tech.needed <= 0 || !possible => Vec::new(),
            None => required,
        };
        let civ = tech
            .civ
            .filter(|_| possible)
            .and_then(|civ| Some(self.names.civs.get(&civ)?.reference()));
        let kind = if sets(resource::AGE) { Some("Age") } else { at.map(|_| "Research") };
        let mut object = (Object::new(&home.name, "Tech")
            .with("name", text(&self.tech_title(id)))
            .with_some("description", self.help(tech.help))
            .with_aliases([id]))
        .with_set("types", kind.map(tag))
        .with_set("cost", cost)
        .with_set(
            "cost_per",
            (at.is_some() && sets(resource::SEES_ENEMIES)).then(|| tag("Villager")),
        )
        .with_some("time", (tech.time > 0).then_some(tech.time))
        .with_set("at", at.and_then(|at| self.subject(at)))
        .with_set("requires", civ.into_iter().chain(conditions))
        .with_some("automatic", automatic.then_some("True"))
        .with_some(
            "available",
            (!source.reachable.contains(&id) || at.is_some() && !possible).then_some("False"),
        )
        .with_some(
            "slot",
            Some(tech.button).filter(|button| at.is_some() && (1..=15).contains(button)),
        );
        object.nested.extend(enough);
        self.nest_effect(&mut object, "Upgrade", commands, report);
        Some(object)
    }

    /// A civilisation: how its copies differ from the base, its tech tree, its team bonus.
    pub(super) fn write_civ(&self, id: CivId, civ: &Civ, report: &mut Report) -> Option<Object> {
        let (dat, name) = (self.source.dat, &self.names.civs.get(&id)?.name);
        let mut object = Object::new(name, "Civilisation")
            .with("name", text(&self.title_or(CIV_TITLES + u32::from(id.0), name)))
            .with_aliases([id]);
        self.differences(civ, true).into_iter().for_each(|upgrade| object.nest(upgrade));
        let resources = (0..=i16::MAX)
            .zip(&civ.resources)
            .filter(|&(a, &value)| self.source.resource((a as u16).into()) != Some(value));
        let own: Vec<_> =
            resources.map(|(a, &d)| Command { code: code::RESOURCE, a, b: 0, c: -1, d }).collect();
        self.nest_effect(
            &mut object,
            "Upgrade",
            &[&own, dat.effect(civ.tech_tree)].concat(),
            report,
        );
        self.nest_effect(&mut object, "TeamUpgrade", dat.effect(civ.team_bonus), report);
        Some(object)
    }

    /// Upgrades that make the base records into `civ`'s copies. Nature makes nothing, so unless
    /// `makes` is set, what is available does not count.
    pub(super) fn differences(&self, civ: &Civ, makes: bool) -> Vec<Object> {
        let (mut enabled, mut disabled) = (Vec::new(), Vec::new());
        let mut changes: Vec<(Object, BTreeSet<UnitId>)> = Vec::new();
        for (&id, &base) in self.source.units.iter().filter(|(id, _)| self.sheets.contains_key(id))
        {
            let entity = self.source.families.entity_of(id);
            let has_button = self
                .source
                .units
                .get(&entity)
                .is_some_and(|own| self.source.maker_record(own).id == id);
            let on = civ.unit(id).is_some_and(|copy| copy.enabled);
            if makes
                && has_button
                && on != base.enabled
                && self.sheets[&id].part("Training").is_some()
            {
                if on { &mut enabled } else { &mut disabled }.extend(self.subject(entity));
            }
            if let Some(change) = civ
                .unit(id)
                .filter(|copy| *copy != base)
                .and_then(|copy| self.difference(copy, makes))
            {
                match changes.iter_mut().find(|(known, _)| *known == change) {
                    Some((_, records)) => drop(records.insert(id)),
                    None => changes.push((change, BTreeSet::from([id]))),
                }
            }
        }
        let upgrades = changes.into_iter().flat_map(|(change, records)| {
            let first = records
                .first()
                .and_then(|&id| self.names.entities.get(&self.source.families.entity_of(id)));
            let name = format!("Own{}", first.map_or("", |home| &home.name));
            self.selections(Vec::new(), &records, |_| true).into_iter().map(move |selection| {
                Object {
                    name: name.clone(),
                    lines: [selection.lines, change.lines.clone()].concat(),
                    ..change.clone()
                }
            })
        });
        let switches = Object::new("OwnButtons", "Upgrade")
            .with_set("enable", enabled)
            .with_set("disable", disabled);
        upgrades.chain(Some(switches).filter(|switches| !switches.lines.is_empty())).collect()
    }

    /// An upgrade, with no selection yet, that makes a base record into `copy`.
    fn difference(&self, copy: &Unit, makes: bool) -> Option<Object> {
        let (base, sheet) = (self.sheets.get(&copy.id)?, self.sheet(copy));
        let counts = |part: &&super::sheet::Part| makes || part.name != "Training";
        let lost: Vec<&str> = base
            .parts
            .iter()
            .filter(counts)
            .filter(|part| sheet.part(&part.name).is_none())
            .map(|part| part.api)
            .collect();
        let mut upgrade =
            Object::new("", "Upgrade").with_set("without", lost.iter().map(|&api| api.to_owned()));
        let own = [
            (sheet.types != base.types).then(|| Line::new("types", "=", &sheet.types)),
            (sheet.sprite != base.sprite)
                .then(|| Line::new("sprite", "=", sheet.sprite.as_deref().unwrap_or("None"))),
        ];
        let own: Vec<_> = own.into_iter().flatten().collect();
        upgrade
            .nested
            .extend((!own.is_empty()).then(|| Object::patch("EntityChange", "GameEntity", own)));
        for part in sheet.parts.iter().filter(counts) {
            let only = base.parts.iter().filter(|other| other.api == part.api).count() == 1
                && !lost.contains(&part.api);
            match base.part(&part.name).and_then(|old| part.changes_from(old)) {
                Some(lines) if lines.is_empty() && !lost.contains(&part.api) => {}
                Some(lines) if only => upgrade.nested.push(Object::patch(
                    format!("{}Change", part.api),
                    part.api,
                    lines,
                )),
                _ => upgrade.nested.push(part.object(self.source.api)),
            }
        }
        (!upgrade.lines.is_empty() || !upgrade.nested.is_empty()).then_some(upgrade)
    }
}
