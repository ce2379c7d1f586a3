//! How one set of rules differs from another, in resolved values.

use std::fmt;
use std::rc::Rc;

use bartizan_nyan::{Database, MemberId, ObjectId, Value};
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use crate::card::{stat_of, title};
use crate::schema::{Schema, is_field};
use crate::spelling::{spell_patch, spell_value};
use crate::{KindId, Pack, Rules};

/// The most differences that are listed for one object, and how deep in it they are looked for.
const MOST_LISTED: usize = 64;
const DEEPEST: usize = 16;
/// A value that takes more characters than this to spell is only said to have changed.
const LONGEST_VALUE: usize = 60;

/// What a match reads only once: the API object, and the member or else all of them.
const READ_ONCE: &[(&str, Option<&str>, Delay)] = &[
    ("Map", None, Delay::NextMatch),
    ("Feature", None, Delay::NextMatch),
    ("MapSize", None, Delay::NextMatch),
    ("Wealth", None, Delay::NextMatch),
    ("Game", Some("stock"), Delay::NextMatch),
    ("Game", Some("ground"), Delay::NextMatch),
    ("Game", Some("map"), Delay::NextMatch),
    ("Game", Some("difficulty"), Delay::NextMatch),
    ("Mode", Some("stock"), Delay::NextMatch),
    ("Mode", Some("victory"), Delay::NextMatch),
    ("Upgrade", Some("spawn"), Delay::NextMatch),
    ("Upgrade", Some("grant"), Delay::NextPayment),
    ("Bounty", Some("amounts"), Delay::NextPayment),
    ("Harvestable", Some("amount"), Delay::NewEntities),
    ("Attack", Some("stance"), Delay::NewEntities),
    ("Gauge", Some("start"), Delay::NewEntities),
    ("RandomVariant", Some("weight"), Delay::NewEntities),
];

/// Why a match in progress does not show a change at once. It displays as a remark on the change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Delay {
    /// It is read when a match begins.
    NextMatch,
    /// It is read when an entity is made.
    NewEntities,
    /// It is paid once.
    NextPayment,
    /// It takes away a kind, and those who are of it keep their last definition.
    Kept,
}

impl fmt::Display for Delay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NextMatch => "this waits for the next match",
            Self::NewEntities => "only new ones have this",
            Self::NextPayment => "what has been paid stays paid",
            Self::Kept => "any that exist keep their last rules",
        })
    }
}

/// One difference, and all that have it. It displays as `Archer range 4 → 5`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    /// What those things are called.
    pub subjects: Vec<String>,
    /// Those of them that are entities.
    pub entities: Vec<KindId>,
    /// The difference, such as `range 4 → 5` or `gains Legs`.
    pub what: String,
    /// Why a match in progress does not show it at once, if it does not.
    pub delay: Option<Delay>,
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.subjects[..] {
            [only] => write!(f, "{only} ")?,
            [first, second] => write!(f, "{first} and {second}: ")?,
            [first, rest @ ..] => write!(f, "{first} and {} others: ", rest.len())?,
            [] => {}
        }
        f.write_str(&self.what)
    }
}

type Difference = (String, Option<Delay>);

struct Comparison<'a> {
    old: &'a Schema,
    new: &'a Schema,
    /// By old object: the new one with its full name.
    twins: Vec<Option<ObjectId>>,
    /// Many entities share one part.
    known: FxHashMap<(ObjectId, ObjectId), Rc<[Difference]>>,
}

impl Rules {
    /// What differs from `old` in the values that things come to, in the packs, and in the files
    /// that the rules name. Comments, layout and where a value comes from make no difference.
    #[doc(hidden)]
    pub fn changes_since(&self, old: &Self) -> Vec<Change> {
        let mut changes = IndexMap::<Difference, Change>::new();
        let mut add = |subject: String, entity: Option<KindId>, (what, delay): Difference| {
            let blank = Change { subjects: Vec::new(), entities: Vec::new(), what, delay };
            let change = changes.entry((blank.what.clone(), delay)).or_insert(blank);
            change.subjects.push(subject);
            change.entities.extend(entity);
        };
        for (subject, what) in pack_changes(old, self) {
            add(subject, None, (what, None));
        }
        let mut comparison = Comparison::new(old.schema(), self.schema());
        let mut fresh: Vec<_> = subjects(self.schema()).collect();
        for before in subjects(old.schema()) {
            let twin = comparison.twins[before.index()];
            let Some(after) = twin.filter(|twin| fresh.binary_search(twin).is_ok()) else {
                let entity = old.id_of(before);
                let delay = entity.map(|_| Delay::Kept).or(delay(old.schema(), before, None));
                add(called(old, before), entity, ("removed".to_owned(), delay));
                continue;
            };
            for difference in comparison.between(before, after, 0).iter() {
                add(called(self, after), self.id_of(after), difference.clone());
            }
        }
        let mut kept: Vec<_> =
            subjects(old.schema()).filter_map(|it| comparison.twins[it.index()]).collect();
        kept.sort_unstable();
        fresh.retain(|object| kept.binary_search(object).is_err());
        for object in fresh {
            add(
                called(self, object),
                None,
                ("added".to_owned(), delay(self.schema(), object, None)),
            );
        }
        changes.into_values().collect()
    }
}

/// The objects that are things in their own right. What changes in a base or in an ability shows
/// in those that have it.
pub(crate) fn subjects(schema: &Schema) -> impl Iterator<Item = ObjectId> {
    let db = &schema.db;
    let written = db.objects().filter(|&it| db.container(it).is_none() && db.target(it).is_none());
    written.filter(|&object| !schema.is(object, "Ability") && !db.is_abstract(object))
}

pub(crate) fn called(rules: &Rules, object: ObjectId) -> String {
    let schema = rules.schema();
    let titled = ["GameEntity", "Tech", "Civilisation"].iter().any(|api| schema.is(object, api));
    let title = title(rules, schema.part(object)).filter(|title| titled && !title.is_empty());
    title.unwrap_or_else(|| match schema.db.name(object) {
        // A sprite mostly has its entity's name.
        name if schema.is(object, "Sprite") => format!("The sprite {name}"),
        name => name.to_owned(),
    })
}

fn delay(schema: &Schema, object: ObjectId, member: Option<&str>) -> Option<Delay> {
    let fits =
        |api, only: Option<&str>| schema.is(object, api) && (only.is_none() || only == member);
    READ_ONCE.iter().find(|&&(api, only, _)| fits(api, only)).map(|&(.., delay)| delay)
}

fn pack_changes(old: &Rules, new: &Rules) -> Vec<(String, String)> {
    fn namesake<'a>(rules: &'a Rules, pack: &Pack) -> Option<&'a Pack> {
        rules.packs().iter().find(|other| other.name() == pack.name())
    }
    let called = |pack: &Pack| format!("The pack {}", pack.name());
    let gone = old.packs().iter().filter(|pack| namesake(new, pack).is_none());
    let mut changes: Vec<_> = gone.map(|pack| (called(pack), "unloaded".to_owned())).collect();
    for pack in new.packs() {
        let what = match namesake(old, pack).map(Pack::version) {
            None => "loaded".to_owned(),
            Some(version) if version == pack.version() => continue,
            Some(version) => format!("version {version} → {}", pack.version()),
        };
        changes.push((called(pack), what));
    }
    let files = new.loaded.named_files().into_iter().filter(|(pack, path)| {
        let pack = &new.packs()[*pack];
        let before = namesake(old, pack).and_then(|old| old.stamp(path));
        before.is_some() && before != pack.stamp(path)
    });
    changes.extend(files.map(|(_, path)| (path, "saved".to_owned())));
    changes
}

impl<'a> Comparison<'a> {
    fn new(old: &'a Schema, new: &'a Schema) -> Self {
        let twins = old.db.objects().map(|object| new.db.find(&old.db.full_name(object)));
        let twins = twins.chain([Some(new.db.builtin())]).collect();
        Self { old, new, twins, known: FxHashMap::default() }
    }

    fn between(&mut self, before: ObjectId, after: ObjectId, depth: usize) -> Rc<[Difference]> {
        if let Some(known) = self.known.get(&(before, after)) {
            return known.clone();
        }
        self.known.insert((before, after), Rc::new([]));
        let mut found = match self.new.db.target(after) {
            Some(_) => self.in_lines(before, after),
            None => self.in_values(before, after),
        };
        if depth < DEEPEST {
            found.extend(self.in_parts(before, after, depth));
        }
        found.truncate(MOST_LISTED);
        self.known.insert((before, after), found.into());
        self.known[&(before, after)].clone()
    }

    fn in_parts(&mut self, before: ObjectId, after: ObjectId, depth: usize) -> Vec<Difference> {
        let (old, new, mut found) = (self.old, self.new, Vec::new());
        let (mut lost, held) = (old.held(before), new.held(after));
        for &part in &held {
            let (name, sort) = (new.db.name(part), new.sort(part));
            let was = |&it: &ObjectId| old.db.name(it) == name && old.sort(it) == sort;
            let Some(earlier) = lost.iter().position(was).map(|place| lost.remove(place)) else {
                found.push((format!("gains {name}"), delay(new, part, None)));
                continue;
            };
            let is_alone = || held.iter().filter(|&&other| new.sort(other) == sort).count() == 1;
            for (what, delay) in self.between(earlier, part, depth + 1).iter() {
                // Players know a figure of the card by its own name, and not by its ability's.
                let member = what.split([' ', '[']).next().unwrap_or_default();
                let what = match stat_of(new, part, member).filter(|_| is_alone()) {
                    Some(stat) => stat.replace('_', " ") + &what[member.len()..],
                    None => format!("{name} {what}"),
                };
                found.push((what, *delay));
            }
        }
        let losses =
            lost.iter().map(|&it| (format!("loses {}", old.db.name(it)), delay(old, it, None)));
        found.into_iter().chain(losses).collect()
    }

    /// A patch has no values until it acts, so its lines are compared as they are written.
    fn in_lines(&self, before: ObjectId, after: ObjectId) -> Vec<Difference> {
        let spelt = |db: &Database, patch| spell_patch(db, patch, &|it| db.name(it).to_owned());
        let (old, new) = (spelt(&self.old.db, before), spelt(&self.new.db, after));
        let only = |own: &[String], other: &[String]| {
            let lines: Vec<_> = own.iter().filter(|line| !other.contains(line)).cloned().collect();
            if lines.is_empty() { "nothing".to_owned() } else { lines.join(", ") }
        };
        let what = (old != new).then(|| step(&only(&old, &new), &only(&new, &old)));
        what.map(|what| (what, None)).into_iter().collect()
    }

    fn in_values(&self, before: ObjectId, after: ObjectId) -> Vec<Difference> {
        let (earlier, db, mut found) = (self.old.part(before), &self.new.db, Vec::new());
        for (member, value) in &self.new.part(after).values {
            // The API loads first, so its members have the same ids in any rules.
            let Some((old, new)) = earlier.get(*member).zip(value.as_ref()) else { continue };
            let name = &*db.member(*member).name;
            if !self.is_same(old, new) && is_field(name) {
                let delay = delay(self.new, after, Some(name));
                found.extend(self.describe(*member, old, new).into_iter().map(|it| (it, delay)));
            }
        }
        found
    }

    fn is_same(&self, old: &Value, new: &Value) -> bool {
        // Comparing in order first spares a long table the search.
        fn alike<T>(old: &[T], new: &[T], ordered: bool, same: impl Fn(&T, &T) -> bool) -> bool {
            let has = |item| new.iter().any(|other| same(item, other));
            old.len() == new.len()
                && old.iter().zip(new).all(|(a, b)| same(a, b) || !ordered && has(a))
        }
        match (old, new) {
            (Value::Object(old), Value::Object(new)) => self.twins[old.index()] == Some(*new),
            (Value::Set(a), Value::Set(b)) => alike(a, b, false, |a, b| self.is_same(a, b)),
            (Value::OrderedSet(a), Value::OrderedSet(b)) => {
                alike(a, b, true, |a, b| self.is_same(a, b))
            }
            (Value::Dict(a), Value::Dict(b)) => {
                alike(a, b, false, |a, b| self.is_same(&a.0, &b.0) && self.is_same(&a.1, &b.1))
            }
            _ => old == new,
        }
    }

    fn describe(&self, member: MemberId, old: &Value, new: &Value) -> Vec<String> {
        let (was, now) = (|it| spell(&self.old.db, it), |it| spell(&self.new.db, it));
        let name = &self.new.db.member(member).name;
        match (old, new) {
            (Value::Dict(old), Value::Dict(new)) => {
                let changed = new.iter().filter_map(|(key, value)| {
                    let before = old.iter().find(|it| self.is_same(&it.0, key)).map(|it| &it.1);
                    let differs = before.is_none_or(|before| !self.is_same(before, value));
                    differs.then(|| (now(key), was(before.unwrap_or(&Value::None)), now(value)))
                });
                let gone =
                    old.iter().filter(|it| !new.iter().any(|new| self.is_same(&it.0, &new.0)));
                let gone = gone.map(|(key, value)| (was(key), was(value), now(&Value::None)));
                let entries = changed.chain(gone).take(MOST_LISTED);
                entries
                    .map(|(key, old, new)| format!("{name}[{key}] {}", step(&old, &new)))
                    .collect()
            }
            (Value::Set(old), Value::Set(new)) => {
                let added = new.iter().filter(|new| !old.iter().any(|old| self.is_same(old, new)));
                let gone = old.iter().filter(|old| !new.iter().any(|new| self.is_same(old, new)));
                let added = added.map(|it| format!("{name} + {}", now(it)));
                let gone = gone.map(|it| format!("{name} - {}", was(it)));
                added.chain(gone).take(MOST_LISTED).collect()
            }
            _ => vec![format!("{name} {}", step(&was(old), &now(new)))],
        }
    }
}

fn step(old: &str, new: &str) -> String {
    let is_long = |text: &str| text.chars().nth(LONGEST_VALUE).is_some() || text.contains('\n');
    if old == new || is_long(old) || is_long(new) {
        "changed".to_owned()
    } else {
        format!("{old} → {new}")
    }
}

fn spell(db: &Database, value: &Value) -> String {
    spell_value(value, &|object| db.name(object).to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_that_is_read_once_is_in_the_api() {
        let schema = Schema::new(crate::load::api_alone());
        for &(api, member, _) in READ_ONCE {
            let object = schema.api(api).unwrap();
            assert!(member.is_none_or(|it| schema.db.member_named(object, it).is_ok()), "{api}");
        }
    }
}
