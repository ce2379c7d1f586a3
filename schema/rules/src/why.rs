//! The lines that made a value.

use std::fmt;

use bartizan_nyan::{Line, MemberId, ObjectId, Place, Span};

use crate::load::Loaded;
use crate::part::{Change, Part};
use crate::schema::in_api;
use crate::{Progress, Rules, UpgradeId};

/// How a line came to act on a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// It is the API's default.
    Default,
    /// It is inherited.
    Parent,
    /// The object itself has it.
    Definition,
    /// It is in a top-level patch or a starting upgrade.
    Mod,
    /// It is in a variant, a state or a job.
    Form,
    /// It is in one of a civilisation's upgrades, or in one that an ally's shares.
    Civilisation,
    /// It is in one of a tech's upgrades.
    Tech,
    /// It is in an upgrade of the match's mode, or in one of nature's.
    Mode,
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Default => "default",
            Self::Parent => "parent",
            Self::Definition => "definition",
            Self::Mod => "mod",
            Self::Form => "form",
            Self::Civilisation => "civilisation",
            Self::Tech => "tech",
            Self::Mode => "mode",
        })
    }
}

/// One line that made a value.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reason {
    /// How it came to act.
    pub cause: Cause,
    /// The full name of the object, form, civilisation or tech that it belongs to, or the name
    /// of the mod.
    pub source: String,
    /// Where it is.
    pub place: Place,
    /// What it says.
    pub text: String,
}

/// A [`Reason`] before it is spelt out.
pub(crate) struct Step {
    pub(crate) cause: Cause,
    pub(crate) line: Span,
    /// Whether the line is for this very member, unlike an upgrade's `becomes` or `enable`.
    pub(crate) direct: bool,
    holder: ObjectId,
}

/// The lines that made `part`'s `member`, in the order that they acted.
pub(crate) fn steps(loaded: &Loaded, part: &Part, member: MemberId) -> Vec<Step> {
    let (schema, db) = (&loaded.schema, &loaded.schema.db);
    let mut steps = Vec::new();
    let mut add = |cause, holder, span, line: Option<&Line>| {
        let patches = line.map_or(&[][..], |line| &line.patched_by);
        // A line that replaced another with `@` is listed among its own patches.
        let since = patches.iter().position(|&patch| patch == span).map_or(0, |at| at + 1);
        steps.push(Step { cause, line: span, direct: line.is_some(), holder });
        steps.extend(patches[since..].iter().map(|&line| Step {
            cause: Cause::Mod,
            line,
            direct: true,
            holder,
        }));
    };
    for (holder, line) in db.value_lines(part.object, member) {
        let cause = if loaded.written.lines(holder).iter().all(|own| own.span != line.span) {
            Cause::Mod
        } else if in_api(line.span) {
            Cause::Default
        } else if holder == part.object {
            Cause::Definition
        } else {
            Cause::Parent
        };
        add(cause, holder, line.span, Some(line));
    }
    for &Change { line: span, by, .. } in part.changes.iter().filter(|it| it.member == member) {
        let cause = if schema.is(by, "Form") {
            Cause::Form
        } else if schema.is(by, "StartingUpgrade") {
            Cause::Mod
        } else {
            Cause::Tech
        };
        let mut lines = schema.nested(by).into_iter().flat_map(|patch| db.patch_lines(patch));
        add(cause, by, span, lines.find(|line| line.span == span));
    }
    steps
}

impl Step {
    /// Spells it out for the player whose upgrades are `progress`.
    pub(crate) fn reason(&self, rules: &Rules, progress: &Progress) -> Reason {
        let db = &rules.schema().db;
        let owner = match self.cause {
            Cause::Mod => {
                rules.loaded.pack_of(self.line).map(|pack| (Cause::Mod, pack.name().to_owned()))
            }
            Cause::Tech => rules.id_of(self.holder).and_then(|it| owner(rules, progress, it)),
            _ => None,
        };
        let (cause, source) = owner.unwrap_or_else(|| (self.cause, db.full_name(self.holder)));
        let text = db.text(self.line).lines().map(str::trim).collect::<Vec<_>>().join(" ");
        Reason { cause, source, place: db.place(self.line), text }
    }
}

/// The civilisation, the finished tech or the mode that brought `upgrade`.
fn owner(rules: &Rules, progress: &Progress, upgrade: UpgradeId) -> Option<(Cause, String)> {
    let (names, mut civs) = (rules.names(), rules.civs.iter());
    let own = civs.find(|(id, it)| Some(*id) == progress.civ() && it.upgrades.contains(&upgrade));
    let mut done = progress.roster().techs().filter(|&(id, _)| progress.has(id));
    let tech = done.find(|(_, tech)| tech.upgrades.contains(&upgrade));
    let shared = rules.civs.iter().find(|(_, civ)| civ.shared.contains(&upgrade));
    let mode = rules.modes.iter().find(|(_, mode)| mode.upgrades.contains(&upgrade));
    let game = &rules.game;
    let mut natural = game.nature.iter().chain(game.nature_by_difficulty.values());
    let (cause, name) = (own.map(|(id, _)| (Cause::Civilisation, names.of(id))))
        .or(tech.map(|(id, _)| (Cause::Tech, names.of(id))))
        .or(shared.map(|(id, _)| (Cause::Civilisation, names.of(id))))
        .or(mode.map(|(id, _)| (Cause::Mode, names.of(id))))
        .or(natural.any(|&it| it == upgrade).then(|| (Cause::Mode, names.of(upgrade))))?;
    Some((cause, name.to_owned()))
}
