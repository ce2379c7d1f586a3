//! A name that silently takes the place of another object's.

use bartizan_nyan::ObjectId;
use rustc_hash::FxHashMap;

use super::{Context, Finding, Lint};
use crate::load::preludes;
use crate::schema::in_api;

pub(super) const LINT: Lint = Lint::warning("hidden-name", run);

fn run(cx: &Context<'_>, findings: &mut Vec<Finding>) {
    let loaded = &cx.rules.loaded;
    let preludes: Vec<_> = loaded.packs.iter().map(|pack| preludes(&loaded.packs, pack)).collect();
    let mut namesakes = FxHashMap::default();
    for object in cx.objects().filter(|&object| cx.db.target(object).is_none()) {
        let Some((pack, _)) = loaded.file_of(cx.db.span(object)) else { continue };
        let name = cx.db.name(object);
        let namesakes: &Vec<ObjectId> = namesakes.entry((pack, name)).or_insert_with(|| {
            let full_names = preludes[pack].iter().map(|prelude| format!("{prelude}.{name}"));
            full_names.filter_map(|full_name| cx.db.find(&full_name)).collect()
        });
        let hidden = namesakes.iter().find(|&&other| other != object);
        findings.extend(hidden.and_then(|&hidden| hides_prelude(cx, object, hidden)));
        findings.extend(hides_ability(cx, object));
    }
}

/// Where the two are different sorts of thing, mistaking one for the other is a type error.
/// An heir of what it hides is meant to stand in for it.
fn hides_prelude(cx: &Context<'_>, object: ObjectId, hidden: ObjectId) -> Option<Finding> {
    let used = cx.db.container(object).is_none()
        || cx.has_heirs(object)
        || !cx.mentions(object).is_empty();
    if !used || cx.family(object)? != cx.family(hidden)? || cx.db.descends(object, hidden) {
        return None;
    }
    let message = format!("`{}` hides `{}`", cx.name(object), cx.db.full_name(hidden));
    let finding = cx.at(object, message).note(cx.db.span(hidden), "a different object");
    Some(finding.help("rename it; or, to change the other, write a patch"))
}

/// The nearest ability of a name wins, even over one of another sort.
fn hides_ability(cx: &Context<'_>, object: ObjectId) -> Option<Finding> {
    let (db, name) = (cx.db, cx.db.name(object));
    let entity = db.container(object).filter(|&holder| cx.schema.is(holder, "GameEntity"))?;
    let mut inherited = db.order(entity)[1..].iter().flat_map(|&from| db.nested(from));
    let hidden = *inherited.find(|&&it| db.name(it) == name && cx.schema.is(it, "Ability"))?;
    let sort = |of| db.order(of).iter().copied().find(|&from| in_api(db.span(from)));
    let (new, old) = (sort(object)?, sort(hidden)?);
    let related = db.descends(new, old) || db.descends(old, new) || db.is_damaged(hidden);
    (!related).then(|| {
        let message = format!("`{}` takes away the inherited `{}`", cx.name(object), db.name(old));
        let finding = cx.at(object, message).note(db.span(hidden), "it has the same name");
        finding.help("rename it to have both")
    })
}
