//! Writes what is done in a match as the steps of a rule test.

use bartizan_rules::{Id, Rules};
use bartizan_sim::{Action, EntityId, Mark, PlayerId, Product, Vec2};
use toml::{Table, Value};

use super::orders::ATTITUDES;

/// A step, or any other table, being written.
#[derive(Clone, Default)]
pub(super) struct Keys(pub(super) Table);

impl Keys {
    pub(super) fn of(key: &str, value: impl Into<Value>) -> Self {
        Self::default().with(key, value)
    }

    pub(super) fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.0.insert(key.to_owned(), value.into());
        self
    }

    pub(super) fn with_any(self, key: &str, value: Option<impl Into<Value>>) -> Self {
        value.into_iter().fold(self, |keys, value| keys.with(key, value))
    }

    /// With `player`, unless that is the first.
    pub(super) fn for_player(self, seat: PlayerId) -> Self {
        self.with_any("player", Some(seat.0).filter(|&number| number != 1))
    }
}

impl From<Keys> for Value {
    fn from(keys: Keys) -> Self {
        keys.0.into()
    }
}

/// A number to the hundredth, which is as near as readings are compared.
pub(super) fn number(number: f64) -> Value {
    let rounded = (number * 100.0).round() / 100.0;
    if rounded.fract() == 0.0 { (rounded as i64).into() } else { rounded.into() }
}

pub(super) fn point(at: Vec2) -> Value {
    [at.x, at.y].map(|axis| number(axis.to_num())).to_vec().into()
}

/// The shortest name that stands for `id`.
pub(super) fn name<I: Id>(rules: &Rules, id: I) -> String {
    rules.short_name(id).to_owned()
}

/// The verb of an action, and its keys bar `by`. `label` gives a target's label.
pub(super) fn order(
    rules: &Rules,
    action: Action,
    mut label: impl FnMut(EntityId) -> Option<String>,
) -> Keys {
    let verb = |verb: &str| Keys::of("order", verb);
    let mut aimed = |word: &str, at: Option<Vec2>, target: Option<EntityId>| {
        verb(word).with_any("at", at.map(point)).with_any("target", target.and_then(&mut label))
    };
    match action {
        Action::Smart { at, target } => aimed("smart", Some(at), target),
        Action::Rally { at, target } => aimed("rally", Some(at), target),
        Action::Move(at) => aimed("move", Some(at), None),
        Action::Advance(at) => aimed("attack", Some(at), None),
        Action::Patrol(at) => aimed("patrol", Some(at), None),
        Action::Bombard(at) => aimed("bombard", Some(at), None),
        Action::Unload(at) => aimed("unload", at, None),
        Action::Attack(target) => aimed("attack", None, Some(target)),
        Action::Gather(target) => aimed("gather", None, Some(target)),
        Action::Join(target) => aimed("build", None, Some(target)),
        Action::Repair(target) => aimed("repair", None, Some(target)),
        Action::Trade(target) => aimed("trade", None, Some(target)),
        Action::Enter(target) => aimed("garrison", None, Some(target)),
        Action::Guard(target) => aimed("guard", None, Some(target)),
        Action::Heal(target) => aimed("heal", None, Some(target)),
        Action::Convert(target) => aimed("convert", None, Some(target)),
        Action::Follow(target) => aimed("follow", None, Some(target)),
        Action::Build { kind, at } => {
            aimed("build", Some(at), None).with("what", name(rules, kind))
        }
        Action::Wall { kind, from, to } => {
            aimed("wall", Some(from), None).with("to", point(to)).with("what", name(rules, kind))
        }
        Action::Use(ability, mark) => {
            let step = match mark {
                Mark::Entity(target) => aimed("use", None, Some(target)),
                Mark::Point(at) => aimed("use", Some(at), None),
                _ => verb("use"),
            };
            step.with("what", name(rules, ability))
        }
        Action::Deal { resource, lots, buying } => verb(if buying { "buy" } else { "sell" })
            .with("what", name(rules, resource))
            .with("count", lots),
        Action::Tribute { to, resource, amount } => verb("tribute")
            .with("player", to.0)
            .with("what", name(rules, resource))
            .with("count", amount),
        Action::Regard(other, attitude) => {
            let word = ATTITUDES.iter().find(|it| it.1 == attitude).map(|it| it.0);
            verb("regard").with("player", other.0).with_any("what", word)
        }
        Action::Cheat(cheat) => {
            verb("cheat").with_any("what", rules.cheats.get(cheat).map(|it| it.phrase.as_str()))
        }
        Action::Make { product: Product::Kind(kind), count } => {
            verb("train").with("what", name(rules, kind.thawed())).with("count", count)
        }
        Action::Make { product: Product::Tech(tech), .. } => {
            verb("research").with("what", name(rules, tech))
        }
        Action::Stance(stance) => verb("stance").with("what", name(rules, stance)),
        Action::Formation(formation) => verb("formation").with("what", name(rules, formation)),
        Action::Cancel(slot) => verb("cancel").with("slot", slot as i64 + 1),
        Action::Lock(locked) => verb(if locked { "lock" } else { "unlock" }),
        Action::ShareVictory(shared) => verb(if shared { "share_victory" } else { "win_alone" }),
        Action::Resign => verb("resign"),
        Action::Stop => verb("stop"),
        Action::Delete => verb("delete"),
        _ => Keys::default(),
    }
}
