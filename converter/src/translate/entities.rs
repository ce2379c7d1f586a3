//! A family of records as one entity, whose forms say only how they differ.

use std::collections::BTreeMap;

use super::Translator;
use super::abilities::counts_in_a_site;
use super::families::{DIRECTIONS, Family, Form, Role};
use super::genie::{class, resource};
use super::sheet::{Part, Sheet};
use super::stand_ins::model;
use crate::dat::{Unit, UnitId};
use crate::document::{Line, Object, set, text};

/// What a form changes, as the engine would apply it.
#[derive(Clone, Default)]
struct Overlay {
    title: Option<String>,
    types: Option<String>,
    sprite: Option<String>,
    without: Vec<String>,
    parts: Vec<Part>,
}

impl Overlay {
    /// What it takes to make `from` into `to`. A site's `to` has only some sorts of part.
    fn between(from: &Sheet, to: &Sheet, site: bool) -> Self {
        let lost = from
            .parts
            .iter()
            .filter(|part| to.part(&part.name).is_none() && (!site || counts_in_a_site(part.api)));
        Self {
            title: (to.title != from.title).then(|| to.title.clone()),
            types: (to.types != from.types).then(|| to.types.clone()),
            sprite: to.sprite.clone().filter(|_| to.sprite != from.sprite),
            without: lost.map(|part| part.api.to_owned()).collect(),
            parts: to
                .parts
                .iter()
                .filter(|part| from.part(&part.name) != Some(part))
                .cloned()
                .collect(),
        }
    }

    fn applied_to(&self, sheet: &Sheet) -> Sheet {
        let kept = sheet.parts.iter().filter(|part| {
            !self.without.iter().any(|api| api == part.api)
                && self.parts.iter().all(|new| new.name != part.name)
        });
        Sheet {
            title: self.title.clone().unwrap_or(sheet.title.clone()),
            types: self.types.clone().unwrap_or(sheet.types.clone()),
            sprite: self.sprite.clone().or(sheet.sprite.clone()),
            parts: kept.chain(&self.parts).cloned().collect(),
        }
    }

    /// As [`Overlay::between`], for a form that inherits `parent`'s changes. Taking away one
    /// ability takes away all of its sort, so the others are given again.
    fn over(from: &Sheet, parent: &Self, to: &Sheet, site: bool) -> Self {
        let mut own = Self::between(&parent.applied_to(from), to, site);
        let restored = to.parts.iter().filter(|part| {
            own.without.iter().any(|api| api == part.api) && !own.parts.contains(part)
        });
        own.parts.extend(restored.cloned().collect::<Vec<_>>());
        if !own.without.is_empty() {
            own.without.extend(parent.without.iter().cloned());
        }
        own
    }
}

impl Translator<'_> {
    pub(super) fn entity(&self, id: UnitId, family: &Family) -> Option<Object> {
        let (unit, home) = (*self.source.units.get(&id)?, self.names.entities.get(&id)?);
        let sheet = self.sheets.get(&id)?;
        let inherited = unit_base();
        let is_unit = sheet.part("Mouth").is_some()
            && sheet.part("Size").is_some()
            && sheet.part("Mind").is_some();
        let made = self.source.maker_record(unit);
        let mut entity = (Object::new(&home.name, if is_unit { "Unit" } else { "GameEntity" }))
            .with("name", text(&sheet.title))
            .with_some("description", self.help(made.art.help))
            .with_aliases([id].iter().chain(&family.pieces))
            .with_some("types", Some(&sheet.types).filter(|types| *types != "{}"))
            .with_some("sprite", sheet.sprite.as_ref())
            .with_some(
                "available",
                (sheet.part("Training").is_some() && !made.enabled).then_some("False"),
            )
            .with_some("placeable", (!self.is_in_play(id)).then_some("True"));
        let parts = sheet.parts.iter().map(|part| part.object(self.source.api));
        entity.nested.extend(parts.filter(|part| !(is_unit && inherited.contains(part))));
        entity.nested.extend(self.forms(id, family, sheet));
        entity.nested.extend(self.runs(unit, sheet.sprite.as_ref()));
        entity.nested.extend(self.trunk(unit, sheet));
        entity.nested.extend(self.remains(unit, family));
        Some(entity)
    }

    /// Whether players can come by an entity, or shoot it. The rest is left to maps.
    fn is_in_play(&self, id: UnitId) -> bool {
        let (source, families) = (&self.source, &self.source.families);
        let shoots = |unit: &&Unit| {
            source.first_made(families.entity_of(unit.id)).is_some()
                && unit.combat.as_ref().is_some_and(|combat| !combat.attacks.is_empty())
                && source.missiles_of(unit).any(|missile| missile == families.root(id))
        };
        match source.units.get(&id).and_then(|unit| unit.flight) {
            Some(_) => source.units.values().any(shoots),
            None => {
                source.first_made(id).is_some() && source.first_made(families.root(id)).is_some()
            }
        }
    }

    /// The states, and then each variant with its own version of them.
    fn forms(&self, id: UnitId, family: &Family, plain: &Sheet) -> Vec<Object> {
        let (mut objects, none) = (Vec::<Object>::new(), Overlay::default());
        let mut overlays: BTreeMap<&Role, Overlay> = BTreeMap::new();
        for (role, record) in &family.forms {
            let (Some(sheet), Some(form)) =
                (self.sheets.get(record), role.state.as_ref().or(role.variant.as_ref()))
            else {
                continue;
            };
            let both = role.variant.is_some() && role.state.is_some();
            let half = |half: Role| overlays.get(&half).filter(|_| both);
            let variant = half(Role { state: None, ..role.clone() }).unwrap_or(&none);
            let state = half(Role { variant: None, ..role.clone() });
            let overlay = Overlay::over(
                &variant.applied_to(plain),
                state.unwrap_or(&none),
                sheet,
                role.is_foundation(),
            );
            let parent = state.and(self.state_of(*record)).unwrap_or(form.api.to_owned());
            let object = self.form(id, form, parent, *record, &overlay, plain);
            match objects.last_mut().filter(|_| both) {
                Some(variant) => variant.nested.push(object),
                None => {
                    let first_variant = role.variant.is_some()
                        && overlays.keys().all(|known| known.variant.is_none());
                    objects.extend(first_variant.then(|| unchanged_variant(form)));
                    objects.push(object);
                }
            }
            overlays.insert(role, overlay);
        }
        objects
    }

    fn form(
        &self,
        entity: UnitId,
        form: &Form,
        parent: String,
        record: UnitId,
        overlay: &Overlay,
        plain: &Sheet,
    ) -> Object {
        let angle = DIRECTIONS.iter().find(|(name, _)| *name == form.name).map(|(_, angle)| angle);
        let mut object = (Object::new(&form.name, parent)
            .with_some("name", overlay.title.as_deref().map(text)))
        .with_aliases([record])
        .with_some("types", overlay.types.as_ref())
        .with_some("sprite", overlay.sprite.as_ref())
        .with_some("angle", angle);
        if !overlay.without.is_empty() {
            object.lines.push(Line::new("without", "+=", set(overlay.without.clone())));
        }
        let inherited = unit_base();
        object.nested.extend(overlay.parts.iter().map(|part| {
            // An heir of the entity's own ability follows whatever a mod does to that.
            let own = plain
                .part(&part.name)
                .filter(|own| !inherited.contains(&own.object(self.source.api)));
            match own.and_then(|own| Some((part.changes_from(own)?, self.subject(entity)?))) {
                Some((lines, entity)) => {
                    Object { lines, ..Object::new(&part.name, format!("{entity}.{}", part.name)) }
                }
                None => part.object(self.source.api),
            }
        }));
        object
    }

    /// A felled tree is drawn with its own dying graphic, which a stand-in does not have.
    fn trunk(&self, unit: &Unit, sheet: &Sheet) -> Option<Object> {
        let stands_in = self.art.sheet(&self.source, unit).is_none();
        (unit.is_of(&[class::TREE]) && stands_in && sheet.part("Stock").is_some())
            .then(|| Object::new("Trunk", "Felled").with("sprite", model("FelledTree")))
    }

    /// The record that a unit leaves behind.
    pub(super) fn remains_of(&self, unit: &Unit) -> Option<&Unit> {
        let dead = unit.dead_unit.filter(|&dead| self.source.families.role(dead).is_none())?;
        self.source.units.get(&dead).copied()
    }

    fn remains(&self, unit: &Unit, family: &Family) -> Option<Object> {
        let meat = self.harvestable(unit).filter(|_| self.is_game(unit));
        let dead = self
            .remains_of(unit)
            .or_else(|| self.source.units.get(family.remains.first()?).copied());
        if dead.is_none() && meat.is_none() {
            return None;
        }
        let name = if meat.is_some() {
            "Carcass"
        } else if unit.is_of(&[class::TREE]) {
            "Stump"
        } else if self.source.has_footprint(unit) {
            "Rubble"
        } else {
            "Corpse"
        };
        let mut state = Object::new(name, "Dead")
            .with_aliases(&family.remains)
            .with_some("sprite", self.dead_sprite(unit));
        let timer = dead.and_then(|dead| {
            let timer =
                dead.storage.iter().find(|storage| storage.resource == resource::CORPSE_TIMER)?;
            (dead.decay > 0.0).then(|| timer.amount / dead.decay)
        });
        let lasting =
            meat.or(timer.map(|time| self.draft("Remains", "Decay").number("time", time)));
        state.nested.extend(lasting.map(|draft| draft.part.object(self.source.api)));
        Some(state)
    }
}

/// The variant that is the entity as it stands, beside the first that differs.
fn unchanged_variant(other: &Form) -> Object {
    Object::new(if other.api == "RandomVariant" { "Male" } else { DIRECTIONS[0].0 }, other.api)
}

/// The abilities that the prelude's `Unit` has.
fn unit_base() -> [Object; 3] {
    [("Size", "Collision"), ("Mouth", "Population"), ("Mind", "Convertible")]
        .map(|(name, api)| Object::new(name, api))
}
