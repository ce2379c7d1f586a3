//! The `order` step: a verb and its keys become a command.

use bartizan_rules::ActiveId;
use bartizan_sim::{Action, Attitude, Command, EntityId, Mark, Product};

use super::file::{Step, needed};
use super::stage::{Stage, unknown};
use super::{Problem, Result};

/// Each verb, with the keys that it takes besides `order`, `by`, `queued`, `refused` and `because`.
const VERBS: &[(&str, &[&str])] = &[
    ("move", &["at"]),
    ("attack", &["target", "at"]),
    ("stop", &[]),
    ("stance", &["what"]),
    ("formation", &["what"]),
    ("gather", &["target"]),
    ("build", &["what", "at", "target", "as"]),
    ("wall", &["what", "at", "to", "as"]),
    ("repair", &["target"]),
    ("lock", &[]),
    ("unlock", &[]),
    ("regard", &["player", "what"]),
    ("share_victory", &[]),
    ("win_alone", &[]),
    ("resign", &[]),
    ("cheat", &["what"]),
    ("trade", &["target"]),
    ("buy", &["what", "count"]),
    ("sell", &["what", "count"]),
    ("tribute", &["player", "what", "count"]),
    ("garrison", &["target"]),
    ("unload", &["at"]),
    ("patrol", &["at"]),
    ("guard", &["target"]),
    ("bombard", &["at"]),
    ("heal", &["target"]),
    ("convert", &["target"]),
    ("use", &["what", "target", "at"]),
    ("follow", &["target"]),
    ("delete", &[]),
    ("train", &["what", "count"]),
    ("research", &["what"]),
    ("cancel", &["slot"]),
    ("rally", &["at", "target"]),
    ("smart", &["at", "target", "as"]),
];

pub(super) const ATTITUDES: &[(&str, Attitude)] =
    &[("ally", Attitude::Ally), ("neutral", Attitude::Neutral), ("enemy", Attitude::Enemy)];

impl Stage {
    pub(super) fn order(&mut self, verb: &str, step: &Step) -> Result<()> {
        let Some((_, keys)) = VERBS.iter().find(|(known, _)| *known == verb) else {
            return Err(Problem::Written(unknown(
                "verb",
                verb,
                VERBS.iter().map(|(verb, _)| *verb),
            )));
        };
        step.only(verb, &[&["order", "by", "queued", "refused", "because"], *keys].concat())?;
        let mut by = Vec::new();
        for label in needed(step.by.as_ref(), "by")?.as_slice() {
            by.extend(self.labelled(label)?);
        }
        let queued = step.queued.unwrap_or(false);
        let action = self.action(verb, step, &by)?;
        let command = Command::new(by, action).queued(queued);
        let owner = command
            .by
            .iter()
            .find_map(|&id| self.session.view().get(id).map(|entity| entity.owner));
        let outcome = owner.map_or(Err(bartizan_sim::Refusal::Nobody), |owner| {
            self.session.command(owner, &command)
        });
        let mismatch =
            |expected: &str, found| Err(Problem::Mismatch { expected: expected.to_owned(), found });
        match (outcome, step.refused.unwrap_or(step.because.is_some())) {
            (Ok(_), true) => {
                return mismatch("a refusal", "that the order was carried out".to_owned());
            }
            (Err(refusal), false) => {
                let reason = refusal.explain(self.session.rules());
                return mismatch("the order to be carried out", format!("it refused: {reason}"));
            }
            (Err(refusal), true)
                if !step
                    .because
                    .as_ref()
                    .is_none_or(|it| refusal.explain(self.session.rules()).contains(it)) =>
            {
                let expected = format!(
                    "a refusal that says \"{}\"",
                    step.because.as_deref().unwrap_or_default()
                );
                return mismatch(
                    &expected,
                    format!("\"{}\"", refusal.explain(self.session.rules())),
                );
            }
            (outcome, _) => self.label(step, outcome.unwrap_or_default()),
        }
        self.session.tick();
        Ok(())
    }

    fn action(&self, verb: &str, step: &Step, by: &[EntityId]) -> Result<Action> {
        let rules = self.session.rules();
        let target = step.target.as_ref().map(|label| self.target(label)).transpose()?;
        let what = || needed(step.what.as_deref(), "what");
        let at = || match (
            step.at,
            target.and_then(|target| self.session.view().get(target).map(|t| t.at)),
        ) {
            (None, Some(at)) => Ok(at),
            (at, _) => self.point(needed(at, "at")?),
        };
        Ok(match (verb, target) {
            ("move", _) => Action::Move(at()?),
            ("attack", Some(target)) => Action::Attack(target),
            ("attack", None) => Action::Advance(at()?),
            ("stop", _) => Action::Stop,
            ("stance", _) => Action::Stance(rules.find(what()?)?),
            ("formation", _) => Action::Formation(rules.find(what()?)?),
            ("gather", _) => Action::Gather(needed(target, "target")?),
            ("build", Some(target)) => Action::Join(target),
            ("build", None) => Action::Build { kind: rules.find(what()?)?, at: at()? },
            ("wall", _) => {
                let to = self.point(needed(step.to, "to")?)?;
                Action::Wall { kind: rules.find(what()?)?, from: at()?, to }
            }
            ("repair", _) => Action::Repair(needed(target, "target")?),
            ("lock" | "unlock", _) => Action::Lock(verb == "lock"),
            ("regard", _) => {
                let word = what()?;
                let Some((_, attitude)) = ATTITUDES.iter().find(|(name, _)| *name == word) else {
                    return Err(Problem::Written(unknown(
                        "attitude",
                        word,
                        ATTITUDES.iter().map(|it| it.0),
                    )));
                };
                Action::Regard(self.seat(needed(step.player, "player")?)?, *attitude)
            }
            ("share_victory" | "win_alone", _) => Action::ShareVictory(verb == "share_victory"),
            ("resign", _) => Action::Resign,
            ("cheat", _) => {
                let phrases = rules.cheats.iter().map(|(_, cheat)| cheat.phrase.as_str());
                let (phrase, phrases) = (what()?, phrases.collect::<Vec<_>>());
                let miss = || Problem::Written(unknown("cheat", phrase, phrases.iter().copied()));
                Action::Cheat(rules.cheat(phrase).ok_or_else(miss)?)
            }
            ("trade", _) => Action::Trade(needed(target, "target")?),
            ("garrison", _) => Action::Enter(needed(target, "target")?),
            ("follow", _) => Action::Follow(needed(target, "target")?),
            ("unload", _) => Action::Unload(step.at.map(|at| self.point(at)).transpose()?),
            ("patrol", _) => Action::Patrol(at()?),
            ("bombard", _) => Action::Bombard(at()?),
            ("guard", _) => Action::Guard(needed(target, "target")?),
            ("heal", _) => Action::Heal(needed(target, "target")?),
            ("convert", _) => Action::Convert(needed(target, "target")?),
            ("use", _) => {
                let point = step.at.map(|at| self.point(at)).transpose()?.map(Mark::Point);
                let mark = target.map(Mark::Entity).or(point).unwrap_or(Mark::Nothing);
                Action::Use(self.ability(by, what()?)?, mark)
            }
            ("buy" | "sell", _) => Action::Deal {
                resource: rules.find(what()?)?,
                lots: step.count.unwrap_or(1),
                buying: verb == "buy",
            },
            ("tribute", _) => Action::Tribute {
                to: self.seat(needed(step.player, "player")?)?,
                resource: rules.find(what()?)?,
                amount: needed(step.count, "count")?,
            },
            ("delete", _) => Action::Delete,
            ("train", _) => Action::Make {
                product: Product::Kind(rules.find(what()?)?),
                count: step.count.unwrap_or(1),
            },
            ("research", _) => {
                Action::Make { product: Product::Tech(rules.find(what()?)?), count: 1 }
            }
            ("cancel", _) => match step.slot.unwrap_or(1).checked_sub(1) {
                Some(slot) => Action::Cancel(slot),
                None => return Err(Problem::Written("slots count from 1".to_owned())),
            },
            ("rally", _) => Action::Rally { at: at()?, target },
            _ => Action::Smart { at: at()?, target },
        })
    }

    /// An active ability, by what it is called among those that `users` have, or else anywhere.
    fn ability(&self, users: &[EntityId], name: &str) -> Result<ActiveId> {
        let (view, rules) = (self.session.view(), self.session.rules());
        let mut own =
            users.iter().filter_map(|&id| view.get(id)).flat_map(|user| user.kind.actives());
        let found = own.find(|(active, _)| {
            let short = rules.names().of(active.id).rsplit('.').next().unwrap_or_default();
            [short, &active.name].iter().any(|it| it.eq_ignore_ascii_case(name))
        });
        found.map_or_else(|| Ok(rules.find(name)?), |(active, _)| Ok(active.id))
    }

    /// The first living member of a group; failing that, its first.
    fn target(&self, label: &str) -> Result<EntityId> {
        let (members, view) = (self.labelled(label)?, self.session.view());
        let living = members.iter().find(|&&id| view.get(id).is_some_and(|entity| entity.alive));
        let first = living.or(members.first()).copied();
        first.ok_or_else(|| Problem::Written(format!("`{label}` labels nothing")))
    }
}
