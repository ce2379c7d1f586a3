//! What something is, in the dozen figures that players ask about.

use std::fmt;

use bartizan_nyan::{MemberId, ObjectId, Value};

use crate::api::SEVERAL;
use crate::lookup::Named;
use crate::part::{Part, objects_in};
use crate::schema::Schema;
use crate::tree::Tree;
use crate::why::{self, Cause, Reason};
use crate::{KindId, LookupError, Progress, Rules, TechId};

/// Each stat, with the API objects and members that it may come from, best first.
const STATS: &[(&str, &[(&str, &str)])] = &[
    ("hit_points", &[("Health", "max")]),
    ("line_of_sight", &[("Sight", "range")]),
    ("speed", &[("Move", "speed"), ("Missile", "speed")]),
    ("range", &[("Attack", "range"), ("Convert", "range")]),
    ("min_range", &[("Attack", "min_range")]),
    ("reload", &[("Attack", "reload"), ("Convert", "reload")]),
    ("damage", &[("Attack", "damage"), ("Missile", "damage")]),
    ("armour", &[("Health", "armour")]),
    ("cost", &[("Creatable", "cost"), ("Tech", "cost")]),
    ("time", &[("Creatable", "time"), ("Tech", "time")]),
    (
        "work_rate",
        &[
            ("Gather", "rate"),
            ("Build", "speed"),
            ("Repair", "rate"),
            ("Trade", "rate"),
            ("Create", "speed"),
        ],
    ),
    ("carry", &[("Gather", "carry")]),
    ("garrison", &[("Container", "capacity")]),
    ("room", &[("Room", "places")]),
    ("amount", &[("Harvestable", "amount")]),
];

/// An entity, a tech or any other object, as one player's upgrades have left it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Card {
    /// Its full name; for a form, that of its entity.
    pub name: String,
    /// The variant, job or state that it is in.
    pub form: Option<String>,
    /// What players call it.
    pub title: Option<String>,
    /// Its other names.
    pub aliases: Vec<String>,
    /// The same stats on every card, in the same order.
    pub stats: Vec<Stat>,
}

/// One row of a [`Card`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Stat {
    /// A stable name, such as `hit_points`.
    pub key: &'static str,
    /// `None` if it does not apply.
    pub figure: Option<Figure>,
    /// The lines that made it, in the order that they acted.
    pub reasons: Vec<Reason>,
}

/// The value of a [`Stat`]. It displays as `30` or `Wood 25, Gold 45`; with `{:#}`, aliases
/// take the place of titles.
#[derive(Clone, Debug, PartialEq)]
pub enum Figure {
    /// One number, free of binary noise: 1.21 and not 1.2100000000000002.
    Number(f64),
    /// A number for each of some resources or damage types.
    Table(Vec<Entry>),
}

/// One row of a [`Figure::Table`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Entry {
    /// The full name of what is counted.
    pub name: String,
    /// Its first alias.
    pub alias: Option<String>,
    /// What players call it.
    pub title: String,
    /// How much of it.
    pub amount: f64,
}

impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "{number}"),
            Self::Table(entries) if entries.is_empty() => f.write_str("none"),
            Self::Table(entries) => entries.iter().enumerate().try_for_each(|(index, entry)| {
                let label = entry.alias.as_ref().filter(|_| f.alternate()).unwrap_or(&entry.title);
                write!(f, "{}{label} {}", if index == 0 { "" } else { ", " }, entry.amount)
            }),
        }
    }
}

impl Card {
    /// The card of whatever `name` stands for: an entity or a tech, or else any other object.
    pub fn named(rules: &Rules, progress: &Progress, name: &str) -> Result<Self, LookupError> {
        let card = match rules.find_any(name)? {
            Named::Kind(kind) => Self::of_kind(rules, progress, kind),
            Named::Tech(tech) => Self::of_tech(rules, progress, tech),
            Named::Other(object) => {
                Some(Self::new(rules, progress, &[rules.schema().part(object)]))
            }
        };
        let unknown =
            || LookupError::Unknown { noun: "object", name: name.into(), suggestion: None };
        card.ok_or_else(unknown)
    }

    /// The card of an entity in one of its forms, unless the rules have stopped defining it.
    pub fn of_kind(rules: &Rules, progress: &Progress, id: KindId) -> Option<Self> {
        let (origin, tree) = progress.roster().kinds.get(id)?.source.as_ref()?;
        let mut card = Self::of_tree(rules, progress, tree);
        // After a takeover the values are another entity's, but the names are still its own.
        card.name = rules.schema().db.full_name(origin.entity);
        card.aliases = rules.aliases(id).into_iter().map(str::to_owned).collect();
        let forms = [origin.variant, origin.state].into_iter().flatten();
        let forms: Vec<_> = forms.map(|form| rules.schema().db.name(form)).collect();
        card.form = (!forms.is_empty()).then(|| forms.join("."));
        Some(card)
    }

    /// The card of a tech, unless the rules have stopped defining it.
    pub fn of_tech(rules: &Rules, progress: &Progress, id: TechId) -> Option<Self> {
        let row = progress.roster().techs.get(id)?;
        let mut card = Self::of_tree(rules, progress, &row.tree);
        // What is paid is `cost` times `cost_factor`.
        let (own, cost) = (&row.tree.own, card.stats.iter_mut().find(|stat| stat.key == "cost")?);
        if let Some(Figure::Table(entries)) = &mut cost.figure {
            for (&resource, &amount) in &row.tech.cost {
                let name = rules.names().of(resource);
                entries
                    .iter_mut()
                    .filter(|it| it.name == name)
                    .for_each(|it| it.amount = amount.into());
            }
        }
        let factor = why::steps(&rules.loaded, own, own.member(&rules.schema().db, "cost_factor")?);
        let written = factor.iter().filter(|step| step.cause != Cause::Default);
        cost.reasons.extend(written.map(|step| step.reason(rules, progress)));
        Some(card)
    }

    fn of_tree(rules: &Rules, progress: &Progress, tree: &Tree) -> Self {
        let parts = std::iter::once(&tree.own).chain(&tree.parts);
        Self::new(rules, progress, &parts.map(|part| &**part).collect::<Vec<_>>())
    }

    /// The first of `parts` is the object's own.
    fn new(rules: &Rules, progress: &Progress, parts: &[&Part]) -> Self {
        let (schema, own) = (rules.schema(), parts[0]);
        let stats = STATS.iter().map(|&(key, sources)| {
            let source = sources.iter().find_map(|&(api, name)| source(rules, parts, api, name));
            let steps = source.map(|(part, member)| why::steps(&rules.loaded, part, member));
            Stat {
                key,
                figure: source.and_then(|(part, member)| figure(rules, part.get(member)?)),
                reasons: steps.iter().flatten().map(|step| step.reason(rules, progress)).collect(),
            }
        });
        Self {
            name: schema.db.full_name(own.object),
            form: None,
            title: title(rules, own),
            aliases: schema.aliases(own.object).map(str::to_owned).collect(),
            stats: stats.collect(),
        }
    }
}

/// The key of the stat that a member of `object` is.
pub(crate) fn stat_of(schema: &Schema, object: ObjectId, member: &str) -> Option<&'static str> {
    let is_it = |&(api, name): &(&str, &str)| name == member && schema.is(object, api);
    STATS.iter().find(|(_, sources)| sources.iter().any(is_it)).map(|&(key, _)| key)
}

fn source<'a>(
    rules: &Rules,
    parts: &[&'a Part],
    api: &str,
    name: &str,
) -> Option<(&'a Part, MemberId)> {
    let schema = rules.schema();
    let mut fitting = parts.iter().filter(|part| schema.is(part.object, api));
    let part = if SEVERAL.contains(&api) { fitting.next() } else { fitting.next_back() }?;
    Some((part, part.member(&schema.db, name)?))
}

fn figure(rules: &Rules, value: &Value) -> Option<Figure> {
    let Value::Dict(pairs) = value else { return Some(Figure::Number(tidy(value.as_f64()?))) };
    let entries = pairs.iter().filter_map(|(key, amount)| {
        Some(entry(rules, objects_in(key).next()?, tidy(amount.as_f64()?)))
    });
    Some(Figure::Table(entries.collect()))
}

fn entry(rules: &Rules, object: ObjectId, amount: f64) -> Entry {
    let schema = rules.schema();
    Entry {
        name: schema.db.full_name(object),
        alias: schema.aliases(object).next().map(str::to_owned),
        title: title(rules, schema.part(object)).unwrap_or_else(|| schema.db.name(object).into()),
        amount,
    }
}

pub(crate) fn title(rules: &Rules, part: &Part) -> Option<String> {
    match part.named(&rules.schema().db, "name")? {
        Value::Text(name) => Some(name.to_string()),
        _ => None,
    }
}

/// `number` to twelve digits, which drops what binary arithmetic adds to a decimal.
pub(crate) fn tidy(number: f64) -> f64 {
    // Adding zero turns a negative zero positive.
    format!("{number:.11e}").parse().unwrap_or(number) + 0.0
}
