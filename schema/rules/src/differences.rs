//! Every value in which two sets of rules differ for a player who has just started.
//!
//! `changes` sums up a reload in a line or two, from the definitions. This leaves nothing out, and
//! follows the starting upgrades into each form of each entity.

use std::sync::Arc;

use bartizan_nyan::{ObjectId, Value};
use indexmap::{IndexMap, IndexSet};

use crate::changes::{called, subjects};
use crate::part::Part;
use crate::schema::{Schema, is_field};
use crate::spelling::{Naming, spell_patch, spell_value};
use crate::tree::{Tree, current};
use crate::{Progress, Rules};

/// How deep in an object values are looked for.
const DEEPEST: usize = 16;
/// How many values of one object are looked at. Sharing lets a short file describe a vast tree.
const MOST_VALUES: usize = 100_000;

/// One value that differs, and all that it differs in.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// The full name of each of those things, and what players call it.
    pub subjects: Vec<(String, String)>,
    /// The way to the value, such as `Bow.damage[Pierce]`. It is empty for the thing as a whole.
    pub path: String,
    /// The value in the first rules, if they have it. For a thing or a part, that is its sort.
    pub before: Option<String>,
    /// The same in the second.
    pub after: Option<String>,
}

/// Text with objects under their full names, which is compared, and under their short ones.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Spelt {
    exact: String,
    short: String,
}

/// The values of one thing in one form, by their exact paths, each with its short path.
type Values = IndexMap<String, (String, Spelt)>;
/// A short path, and the two values there.
type Row = (String, Option<String>, Option<String>);

/// Gathers the values of one thing.
struct Survey<'a> {
    schema: &'a Schema,
    /// What upgrades have changed within its parts.
    inner: &'a [Arc<Part>],
    values: Values,
}

impl Survey<'_> {
    fn spell(&self, spell: impl Fn(Naming<'_>) -> String) -> Spelt {
        let db = &self.schema.db;
        Spelt { exact: spell(&|it| db.full_name(it)), short: spell(&|it| db.name(it).to_owned()) }
    }

    fn add_member(&mut self, path: &str, value: &Value) {
        let spelt = |value| self.spell(|naming| spell_value(value, naming));
        let entries: Vec<_> = match value {
            Value::Dict(pairs) => pairs.iter().map(|(key, it)| (spelt(key), spelt(it))).collect(),
            Value::Set(items) => {
                items.iter().map(|it| (spelt(it), spelt(&Value::Bool(true)))).collect()
            }
            _ => return drop(self.values.insert(path.into(), (path.into(), spelt(value)))),
        };
        for (Spelt { exact, short }, value) in entries {
            self.values.insert(format!("{path}[{exact}]"), (format!("{path}[{short}]"), value));
        }
    }

    fn add_part(&mut self, path: &str, part: &Part, held: Option<Vec<Arc<Part>>>, depth: usize) {
        let (schema, db) = (self.schema, &self.schema.db);
        let sort = schema.sort(part.object).map_or("", |sort| db.name(sort));
        let is_patch = db.target(part.object).is_some();
        let whole = self.spell(|naming| match is_patch {
            true => spell_patch(db, part.object, naming).join(" "),
            false => sort.to_owned(),
        });
        self.values.insert(path.into(), (path.into(), whole));
        if is_patch || depth > DEEPEST || self.values.len() > MOST_VALUES {
            return;
        }
        let below =
            |name: &str| if path.is_empty() { name.into() } else { format!("{path}.{name}") };
        for (member, value) in &part.values {
            let name = &*db.member(*member).name;
            // What an entity does without shows in its parts, but not what an upgrade takes away.
            let counts = is_field(name) || name == "without" && schema.is(part.object, "Upgrade");
            if let Some(value) = value.as_ref().filter(|_| counts) {
                self.add_member(&below(name), value);
            }
        }
        let nested = || {
            let held = schema.held_by(part).into_iter();
            held.map(|it| current(schema, self.inner, it).clone()).collect()
        };
        for part in held.unwrap_or_else(nested) {
            self.add_part(&below(db.name(part.object)), &part, None, depth + 1);
        }
    }
}

/// An entity in one of its forms, a tech, or any other object that stands alone.
struct Thing<'a> {
    title: String,
    object: ObjectId,
    tree: Option<&'a Tree>,
}

impl Thing<'_> {
    fn values(&self, schema: &Schema) -> Values {
        let inner = self.tree.map_or(&[][..], |tree| &tree.inner);
        let mut survey = Survey { schema, inner, values: Values::new() };
        let own = self.tree.map_or(schema.part(self.object), |tree| &tree.own);
        // A tree has the abilities or the upgrades. The conditions and the forms lie beside them.
        let parts = self.tree.map(|tree| {
            let others = schema.held(self.object).into_iter();
            let others =
                others.filter(|&it| !schema.is(it, "Ability") && !schema.is(it, "Upgrade"));
            others.map(|it| schema.part(it).clone()).chain(tree.parts.clone()).collect()
        });
        survey.add_part("", own, parts, 0);
        survey.values
    }
}

/// By full name. An entity comes before its forms.
fn things<'a>(rules: &Rules, progress: &'a Progress) -> IndexMap<String, Thing<'a>> {
    let (schema, roster) = (rules.schema(), progress.roster());
    let thing = |object, tree| Thing { title: called(rules, object), object, tree };
    let named = |object, tree| (schema.db.full_name(object), thing(object, tree));
    // A form that stands alone shows in the entities that have it.
    let alone = subjects(schema).filter(|&it| !schema.is(it, "Form"));
    let mut things: IndexMap<_, _> = alone.map(|object| named(object, None)).collect();
    let techs = roster.techs.iter().map(|(_, row)| &row.tree);
    let trees = techs.chain(roster.player.iter().map(|row| &row.tree));
    things.extend(trees.map(|tree| named(tree.own.object, Some(tree))));
    for (origin, tree) in roster.kinds.iter().filter_map(|(_, row)| row.source.as_ref()) {
        let mut form = thing(origin.entity, Some(tree));
        for name in [origin.variant, origin.state].into_iter().flatten() {
            form.title += &format!(" as {}", schema.db.name(name));
        }
        things.insert(origin.name(schema), form);
    }
    things
}

/// What lies in a part that only one side has is not listed.
fn compare(old: &Values, new: &Values) -> Vec<Row> {
    let paths = new.iter().chain(old.iter().filter(|(path, _)| !new.contains_key(*path)));
    let (mut rows, mut lone) = (Vec::new(), None::<String>);
    for (path, (shown, _)) in paths {
        let [before, after] = [old, new].map(|values| values.get(path).map(|(_, value)| value));
        if before == after || lone.as_ref().is_some_and(|lone| path.starts_with(lone)) {
            continue;
        } else if before.is_none() || after.is_none() {
            lone = Some(format!("{path}."));
        }
        let look_alike = before.map(|it| &it.short) == after.map(|it| &it.short);
        let text = |it: &Spelt| if look_alike { &it.exact } else { &it.short }.clone();
        rows.push((shown.clone(), before.map(text), after.map(text)));
    }
    rows
}

impl Rules {
    /// Every value that differs from `old`'s once the starting upgrades have acted, in a match of
    /// this `seed`.
    #[doc(hidden)]
    pub fn differences(&self, old: &Self, seed: u64) -> Vec<Difference> {
        let started = [old, self].map(|rules| {
            let mut progress = Progress::new(rules).seeded(seed);
            progress.start(rules, None);
            progress
        });
        let (before, after) = (things(old, &started[0]), things(self, &started[1]));
        let mut found = IndexMap::<Row, Vec<(String, String)>>::new();
        // What an entity's plainer form has shown is not repeated for the others.
        let mut shown = IndexSet::new();
        let gone = before.iter().filter(|(name, _)| !after.contains_key(*name));
        for (name, thing) in after.iter().chain(gone) {
            let rules = if after.contains_key(name) { self } else { old };
            let (schema, entity) = (rules.schema(), rules.schema().db.full_name(thing.object));
            let sort = schema.sort(thing.object).map(|it| schema.db.name(it).to_owned());
            let rows = match (before.get(name), after.get(name)) {
                (Some(was), Some(now)) => compare(&was.values(old.schema()), &now.values(schema)),
                _ if *name != entity => continue,
                (None, _) => vec![(String::new(), None, sort)],
                (_, None) => vec![(String::new(), sort, None)],
            };
            for row in rows.into_iter().filter(|row| shown.insert((entity.clone(), row.clone()))) {
                found.entry(row).or_default().push((name.clone(), thing.title.clone()));
            }
        }
        let rows = found.into_iter();
        rows.map(|((path, before, after), subjects)| Difference { subjects, path, before, after })
            .collect()
    }
}
