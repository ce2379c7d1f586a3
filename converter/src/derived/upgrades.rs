//! How a dat mod changes the upgrades of a tech or a civilisation. It patches those that it can,
//! since two mods that each replaced an upgrade would both apply all of it.

use std::collections::BTreeMap;

use crate::document::{Line, Object};

/// How one of the modded upgrades gets into the game.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fate {
    /// The base's upgrade of its name is patched into it.
    Patched,
    /// It is added before the base's.
    First,
    /// It is added after the base's.
    Last,
}

/// The fate of each upgrade that is nested in `new`, by name.
pub(super) fn fates<'a>(old: &Object, new: &'a Object) -> BTreeMap<&'a str, Fate> {
    let is_upgrade = |object: &&Object| object.parent.ends_with("Upgrade");
    // These make a civilisation's copies of the units. Each has its own, so their order is free.
    let is_copy = |object: &&Object| object.name.starts_with("Own");
    let (copies, effects): (Vec<_>, Vec<_>) =
        new.nested.iter().filter(is_upgrade).partition(is_copy);
    let mut fates = BTreeMap::new();
    for copy in copies {
        let patched = old.nested.iter().any(|other| can_become(other, copy));
        fates.insert(&*copy.name, if patched { Fate::Patched } else { Fate::First });
    }
    // Effects happen in order, so after one that is replaced the rest must be too.
    let mut before = old.nested.iter().filter(is_upgrade).filter(|it| !is_copy(it));
    let mut in_step = true;
    for effect in effects {
        in_step &= before.next().is_some_and(|other| can_become(other, effect));
        fates.insert(&*effect.name, if in_step { Fate::Patched } else { Fate::Last });
    }
    fates
}

/// Whether patches can make `old` into `new`.
fn can_become(old: &Object, new: &Object) -> bool {
    (&old.name, &old.parent, &old.target) == (&new.name, &new.parent, &new.target)
        && old.nested.len() == new.nested.len()
        && old.nested.iter().zip(&new.nested).all(|(old, new)| can_become(old, new))
        && (old.target.is_none() || corrections(old, new).is_some())
}

/// The lines of a patch that makes the patch `old` into `new`, if they differ only in amounts.
pub(super) fn corrections(old: &Object, new: &Object) -> Option<Vec<Line>> {
    if old.lines.len() != new.lines.len() {
        return None;
    }
    let changed = old.lines.iter().zip(&new.lines).filter(|(before, after)| before != after);
    let corrections = changed.map(|(before, after)| {
        let (member, operator) = (&after.member, after.operator);
        let table = |line: &Line| line.member.split('[').next() == member.split('[').next();
        let is_alone =
            |line: &&Line| line.member == *member || table(line) && line.member.contains('*');
        if (&before.member, before.operator) != (member, operator)
            || new.lines.iter().filter(is_alone).count() > 1
        {
            return None;
        }
        if !member.contains('[') {
            let is_alone = new.lines.iter().filter(|line| table(line)).count() == 1;
            return is_alone.then(|| Line::new(member, "=", &after.value));
        }
        // A keyed line is added after the target's, so it must make up the difference.
        let change = after.value.parse::<i64>().ok()? - before.value.parse::<i64>().ok()?;
        ["+=", "-="].contains(&operator).then(|| Line::new(member, operator, change))
    });
    corrections.collect()
}
