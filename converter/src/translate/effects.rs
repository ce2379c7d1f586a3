//! An effect's commands as upgrades.
//!
//! Each command on units goes in the first round that comes after every earlier command that it
//! does not commute with. Within a round the order is free, so all that are changed alike share
//! one upgrade.

use std::collections::{BTreeMap, BTreeSet};

use super::Translator;
use super::abilities::counts_in_a_site;
use super::attributes::Edit;
use super::families::FOUNDATION;
use super::genie::code;
use super::names::class_tag;
use super::report::Report;
use crate::dat::{ClassId, Command, UnitId};
use crate::document::{Line, Object};

/// How many earlier commands of an effect each is held against.
const LOOK_BACK: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Target {
    Class(ClassId),
    Record(UnitId),
}

#[derive(Clone, Copy)]
enum Step {
    Edit(Target, Edit),
    /// The first entity takes over the second.
    TakeOver(UnitId, UnitId),
}

/// Why a command is left out, and whether that can affect play.
pub(super) type Omission = (&'static str, bool);

impl Translator<'_> {
    /// Nests the upgrades of an effect in `holder`, a tech or a civilisation, as heirs of `parent`.
    pub(super) fn nest_effect(
        &self,
        holder: &mut Object,
        parent: &str,
        commands: &[Command],
        report: &mut Report,
    ) {
        let (mut steps, mut others) = (Vec::new(), Vec::new());
        let (mut enabled, mut disabled) = (Vec::new(), Vec::new());
        for command in commands {
            let outcome = match command.code {
                code::SET | code::ADD | code::MULTIPLY => {
                    self.edit_steps(command).map(|new| steps.extend(new))
                }
                code::UPGRADE => self.take_over(command).map(|new| steps.extend(new)),
                code::ENABLE => self.switched(command).map(|entity| {
                    let (on, off) = if command.b == 0 {
                        (&mut disabled, &mut enabled)
                    } else {
                        (&mut enabled, &mut disabled)
                    };
                    off.retain(|other| Some(other) != entity.as_ref());
                    on.extend(entity);
                }),
                code::DISABLE_TECH if command.d < 0.0 => Ok(()),
                code::DISABLE_TECH => {
                    let tech = self.tech((command.d as u16).into());
                    tech.map(|tech| disabled.push(tech))
                        .ok_or(("it disables a tech that nothing can complete", false))
                }
                code::TECH_COST | code::TECH_TIME => {
                    self.change_tech(command, commands, &mut others)
                }
                code::RESOURCE | code::MULTIPLY_RESOURCE => {
                    self.change_resource(command, &mut others)
                }
                code::NOTHING => Ok(()),
                _ => Err(("its type belongs to a later edition or to a patched engine", true)),
            };
            if let Err((reason, affects_play)) = outcome {
                report.command(&holder.name, command, reason, affects_play);
            }
        }
        let switches = Object::new("Availability", "")
            .with_set("enable", enabled)
            .with_set("disable", disabled);
        let mut upgrades =
            Vec::from_iter(Some(switches).filter(|switches| !switches.lines.is_empty()));
        for round in self.rounds(steps) {
            upgrades.extend(self.round(&round, &holder.name, report));
        }
        for upgrade in upgrades.into_iter().chain(others) {
            holder.nest(Object { parent: parent.to_owned(), ..upgrade });
        }
    }

    fn edit_steps(&self, command: &Command) -> Result<Vec<Step>, Omission> {
        let (edit, families) = (Edit::of(command)?, &self.source.families);
        if command.a < 0 {
            let class = u16::try_from(command.b)
                .map_err(|_| ("it names neither a unit nor a class", false))?;
            return Ok(vec![Step::Edit(Target::Class(class.into()), edit)]);
        }
        let id =
            self.source.unit(command.a).ok_or(("it names a unit that does not exist", false))?.id;
        let role = families
            .role(id)
            .ok_or(("it changes an annex or remains, which follow their entity", false))?;
        // A building costs what its foundation does, whatever its own record says.
        let records = match (edit.is_about_making(), role.is_foundation()) {
            (true, true) => vec![Some(id), families.sibling(id, None)],
            (true, false) if families.sibling(id, Some(FOUNDATION)).is_some() => {
                return Err((
                    "it changes the price of a building whose foundation is what is paid for",
                    false,
                ));
            }
            _ => vec![Some(id)],
        };
        Ok(records.into_iter().flatten().map(|id| Step::Edit(Target::Record(id), edit)).collect())
    }

    fn take_over(&self, command: &Command) -> Result<Option<Step>, Omission> {
        let (from, to) = self
            .source
            .unit(command.a)
            .zip(self.source.unit(command.b))
            .ok_or(("it names a unit that does not exist", false))?;
        let families = &self.source.families;
        let (own, new) = (families.entity_of(from.id), families.entity_of(to.id));
        match (own == from.id, new == to.id) {
            _ if from.id == to.id => Ok(None),
            (true, true) => Ok(Some(Step::TakeOver(own, new))),
            // The command on the entity's own record takes all its forms and pieces along.
            (false, false) if own != new && families.role(from.id) == families.role(to.id) => {
                Ok(None)
            }
            _ => Err((
                "it upgrades one form of an entity to something that is not the same form of another",
                true,
            )),
        }
    }

    /// The entity that a command enables or disables. Only the record with the button counts.
    fn switched(&self, command: &Command) -> Result<Option<String>, Omission> {
        let unit =
            self.source.unit(command.a).ok_or(("it names a unit that does not exist", false))?;
        let entity = self.source.families.entity_of(unit.id);
        let counts = self
            .source
            .units
            .get(&entity)
            .is_some_and(|own| self.source.maker_record(own).id == unit.id);
        Ok(self.subject(entity).filter(|_| counts))
    }

    /// The records that a target stands for, now or after any upgrade in their lines.
    fn records(&self, target: Target) -> impl Iterator<Item = UnitId> {
        let (by_class, single) = match target {
            Target::Class(class) => (self.classes.get(&class), None),
            Target::Record(id) => (None, Some(id)),
        };
        let named = by_class.into_iter().flatten().copied().chain(single);
        named
            .flat_map(|id| {
                self.kin
                    .get(&(self.source.families.root(id), self.source.families.role(id).cloned()))
            })
            .flatten()
            .copied()
    }

    /// Whether two targets may ever select the same thing. Two records never do: each keeps its
    /// own slot through any upgrade, but it may change class.
    fn overlap(&self, a: Target, b: Target) -> bool {
        match (a, b) {
            (Target::Class(class), record @ Target::Record(_))
            | (record @ Target::Record(_), Target::Class(class)) => self
                .records(record)
                .any(|id| self.classes.get(&class).is_some_and(|members| members.contains(&id))),
            _ => a == b,
        }
    }

    fn commute(&self, a: Step, b: Step) -> bool {
        let families = &self.source.families;
        match (a, b) {
            (Step::Edit(first, a), Step::Edit(second, b)) => {
                !(a.touches(b) && self.overlap(first, second))
            }
            (Step::TakeOver(a, a_model), Step::TakeOver(b, b_model)) => {
                a != b && a != b_model && b != a_model
            }
            (Step::Edit(target, _), Step::TakeOver(from, to))
            | (Step::TakeOver(from, to), Step::Edit(target, _)) => {
                let lines = [from, to].map(|entity| families.root(entity));
                !self.records(target).any(|id| lines.contains(&families.root(id)))
            }
        }
    }

    fn rounds(&self, steps: Vec<Step>) -> Vec<Vec<Step>> {
        let mut rounds: Vec<Vec<Step>> = Vec::new();
        for step in steps {
            // Taking a step for blocked is always safe, and keeps a vast effect from taking hours.
            let mut patience = 0..LOOK_BACK;
            let mut blocks =
                |&earlier: &Step| patience.next().is_none() || !self.commute(earlier, step);
            let blocked = rounds.iter().rposition(|round| round.iter().any(&mut blocks));
            match rounds.get_mut(blocked.map_or(0, |index| index + 1)) {
                Some(round) => round.push(step),
                None => rounds.push(vec![step]),
            }
        }
        rounds
    }

    fn round(&self, steps: &[Step], holder: &str, report: &mut Report) -> Vec<Object> {
        let mut takers: BTreeMap<UnitId, Vec<UnitId>> = BTreeMap::new();
        let mut edits: Vec<(Edit, BTreeSet<Target>)> = Vec::new();
        for &step in steps {
            match step {
                Step::TakeOver(from, to) => takers.entry(to).or_default().push(from),
                Step::Edit(target, edit) => {
                    match edits.iter_mut().find(|(known, _)| *known == edit) {
                        Some((_, targets)) => drop(targets.insert(target)),
                        None => edits.push((edit, BTreeSet::from([target]))),
                    }
                }
            }
        }
        // Grouped by edit, and by target: whichever is the shorter to read.
        let mut by_target: BTreeMap<Target, Vec<Edit>> = BTreeMap::new();
        edits.iter().for_each(|(edit, targets)| {
            targets.iter().for_each(|&t| by_target.entry(t).or_default().push(*edit))
        });
        let alike = group(by_target.into_iter());
        let together = group(edits.iter().cloned())
            .into_iter()
            .map(|(targets, edits)| (edits, Vec::from_iter(targets)));
        let write = |groups: Vec<(Vec<Edit>, Vec<Target>)>| -> Vec<Object> {
            groups.iter().flat_map(|(edits, targets)| self.upgrades(edits, targets)).collect()
        };
        let changes = std::cmp::min_by_key(write(alike), write(together.collect()), |upgrades| {
            crate::document::length(upgrades)
        });
        for (edit, targets) in edits.iter().filter(|(edit, targets)| {
            self.patches(&[*edit], &Vec::from_iter(targets.clone())).is_empty()
        }) {
            report.harmless(format!(
                "{holder}: attribute {} is changed on {} that have no use for it",
                edit.attribute,
                targets.len()
            ));
        }
        let take_overs = takers.into_iter().filter_map(|(to, from)| {
            let upgrade = Object::new(format!("To{}", self.names.entities.get(&to)?.name), "");
            Some(
                upgrade
                    .with_set("to", from.into_iter().filter_map(|id| self.subject(id)))
                    .with("becomes", self.subject(to)?),
            )
        });
        take_overs.chain(changes).collect()
    }

    fn patches(&self, edits: &[Edit], targets: &[Target]) -> Vec<Object> {
        let mut patches: Vec<(&str, Vec<Line>)> = Vec::new();
        for (edit, api) in
            edits.iter().flat_map(|&edit| edit.abilities().map(move |api| (edit, api)))
        {
            if targets
                .iter()
                .flat_map(|&target| self.records(target))
                .any(|id| self.has_for(edit, api, id))
            {
                match patches.iter_mut().find(|(known, _)| *known == api) {
                    Some((_, lines)) => lines.extend(self.lines(edit, api)),
                    None => patches.push((api, self.lines(edit, api))),
                }
            }
        }
        patches
            .into_iter()
            .map(|(api, lines)| Object::patch(format!("{api}Change"), api, lines))
            .collect()
    }

    /// Upgrades that make `edits` to exactly `targets`. Nearly always that takes one.
    fn upgrades(&self, edits: &[Edit], targets: &[Target]) -> Vec<Object> {
        let nested = self.patches(edits, targets);
        if nested.is_empty() {
            return Vec::new();
        }
        let matters = |id: UnitId| {
            let is_site = self.source.families.role(id).is_some_and(|role| role.is_foundation());
            let changed = |edit: Edit| {
                edit.abilities().any(|api| {
                    (!is_site || counts_in_a_site(api))
                        && self.records(Target::Record(id)).any(|kin| self.has_for(edit, api, kin))
                })
            };
            edits.iter().copied().any(changed)
        };
        let (mut classes, mut records) = (Vec::new(), BTreeSet::new());
        for &target in targets {
            match target {
                Target::Class(class) => classes.push(class_tag(class)),
                Target::Record(id) => records.extend(Some(id).filter(|&id| matters(id))),
            }
        }
        let name = nested[0]
            .lines
            .first()
            .map_or("Change", |line| line.member.split('[').next().unwrap_or_default());
        let name = format!("New{}", super::words::identifier(name).unwrap_or_default());
        let selections = self.selections(classes, &records, matters).into_iter();
        selections
            .map(|selection| Object { name: name.clone(), nested: nested.clone(), ..selection })
            .collect()
    }

    /// The `to` and `except` lines of upgrades that between them select `records` and `also`,
    /// each once, and no other record that `matters`.
    pub(super) fn selections(
        &self,
        mut also: Vec<String>,
        records: &BTreeSet<UnitId>,
        matters: impl Fn(UnitId) -> bool,
    ) -> Vec<Object> {
        let families = &self.source.families;
        let (mut exact, mut covered) = (Vec::new(), BTreeSet::new());
        let entities: BTreeSet<UnitId> = records.iter().map(|&id| families.entity_of(id)).collect();
        for family in entities.iter().filter_map(|entity| families.all.get(entity)) {
            // The widest forms come first, and may cover the rest.
            for (role, &id) in family.forms.iter().filter(|(_, id)| records.contains(id)) {
                let under = || {
                    family.forms.iter().filter(|(other, _)| role.covers(other)).map(|(_, id)| *id)
                };
                if !covered.insert(id) {
                    continue;
                } else if under().all(|other| records.contains(&other) || !matters(other)) {
                    covered.extend(under());
                    also.extend(self.subject(id));
                } else {
                    let others = under()
                        .filter(|other| *other != id)
                        .filter_map(|other| self.subject(other));
                    exact.push(
                        Object::default()
                            .with_set("to", self.subject(id))
                            .with_set("except", others),
                    );
                }
            }
        }
        let shared =
            Some(Object::default().with_set("to", also)).filter(|shared| !shared.lines.is_empty());
        shared.into_iter().chain(exact).collect()
    }
}

/// The keys that have equal values, gathered under each value in the order first seen.
fn group<K, V: PartialEq>(entries: impl Iterator<Item = (K, V)>) -> Vec<(V, Vec<K>)> {
    let mut groups: Vec<(V, Vec<K>)> = Vec::new();
    for (key, value) in entries {
        match groups.iter_mut().find(|(known, _)| *known == value) {
            Some((_, keys)) => keys.push(key),
            None => groups.push((value, vec![key])),
        }
    }
    groups
}
