//! What was not translated, and why.

use std::collections::BTreeSet;

use bartizan_rules::Diagnostic;

use super::Source;
use super::genie::action;
use crate::dat::Command;

/// The fields that are never read, whatever the dat.
const FIELDS: &str = include_str!("../../data/untranslated.txt");

#[derive(Default)]
pub(crate) struct Report {
    serious: BTreeSet<String>,
    harmless: BTreeSet<String>,
    /// What the lints found in the translation.
    pub(crate) leftovers: Vec<Diagnostic>,
}

impl Report {
    pub(super) fn command(
        &mut self,
        holder: &str,
        command: &Command,
        reason: &str,
        affects_play: bool,
    ) {
        let Command { code, a, b, c, d } = command;
        self.note(format!("{holder}: command {code} ({a}, {b}, {c}, {d}): {reason}"), affects_play);
    }

    pub(super) fn harmless(&mut self, line: String) {
        self.note(line, false);
    }

    pub(crate) fn note(&mut self, line: String, affects_play: bool) {
        let line = line.replace(char::is_control, " ");
        if affects_play { &mut self.serious } else { &mut self.harmless }.insert(line);
    }

    /// How many of the omissions can affect play.
    pub(crate) fn serious(&self) -> usize {
        self.serious.len()
    }

    /// Notes the techs, tasks and fields of this dat that have no place in the rules.
    pub(super) fn survey(&mut self, source: &Source<'_>) {
        for (id, tech) in source.dat.techs().filter(|(id, _)| !source.is_translated(*id)) {
            self.harmless(format!("{id} ({}): nothing can complete it", tech.name));
        }
        let known = [
            action::GATHER,
            action::WANDER,
            action::FLY,
            action::PREY,
            action::BUILD,
            action::CONVERT,
            action::HEAL,
            action::REPAIR,
            action::BE_HERDED,
            action::KILL_AND_GATHER,
            action::TRADE,
            action::COUNT_DOWN,
            action::PICK_UP,
            action::DELIVER_RELIC,
        ];
        for (id, unit) in &source.units {
            let actions = source.dat.tasks(*id).iter().map(|task| task.action);
            for action in actions
                .filter(|action| !known.contains(action) && !action::IMPLIED.contains(action))
            {
                match action::UNUSED.contains(&action) {
                    true => self.harmless(format!("task {action}: no game mode uses it")),
                    false => self.note(
                        format!("{id} ({}): task {action} has no ability", unit.code),
                        source.first_made(*id).is_some(),
                    ),
                }
            }
            let defence = unit.combat.as_ref().and_then(|combat| {
                source.dat.restrictions.get(usize::from(combat.terrain_defence?.0))
            });
            let standing =
                unit.restriction.and_then(|id| source.dat.restrictions.get(usize::from(id.0)));
            let mut factors = defence
                .into_iter()
                .zip(standing)
                .flat_map(|(defence, standing)| defence.iter().zip(standing));
            if factors.any(|(&factor, &allowed)| allowed > 0.0 && factor != 1.0 && factor != 0.0) {
                self.note(
                    format!(
                        "{id} ({}): the damage that it takes depends on its terrain",
                        unit.code
                    ),
                    true,
                );
            }
            for cost in unit.training.iter().flat_map(|training| &training.cost) {
                if cost.amount != 0 && !source.stocks.contains(&cost.resource) {
                    self.note(
                        format!(
                            "{id} ({}): it pays {} of {}",
                            unit.code, cost.amount, cost.resource
                        ),
                        source.first_made(*id).is_some(),
                    );
                }
            }
        }
    }

    pub(crate) fn text(&self) -> String {
        let list = |lines: &BTreeSet<String>| match lines.is_empty() {
            true => "Nothing.\n".to_owned(),
            false => lines.iter().map(|line| format!("- {line}\n")).collect(),
        };
        let leftovers = self.leftovers.iter().map(|it| format!("{}: {}", it.place, it.message));
        let sections = [
            ("NOT TRANSLATED, AND ABLE TO AFFECT PLAY", &self.serious),
            ("NOT TRANSLATED, WITH NO EFFECT ON PLAY", &self.harmless),
            (
                "TRANSLATED, BUT OF NO USE; THE MANIFEST KEEPS `check` FROM WARNING OF THESE",
                &leftovers.collect(),
            ),
        ];
        sections.map(|(heading, lines)| format!("{heading}\n\n{}\n", list(lines))).concat() + FIELDS
    }
}
