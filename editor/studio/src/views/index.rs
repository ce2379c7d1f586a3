//! What there is to edit.

use std::collections::BTreeMap;
use std::sync::Arc;

use bartizan_nyan::{ObjectId, Value};
use bartizan_rules::{KindId, Objects, Rules, TechId};

use crate::workspace::Workspace;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Group {
    Units,
    Buildings,
    Techs,
    Civilisations,
    Upgrades,
    Entities,
    Bases,
    Rest,
}

impl Group {
    pub(crate) fn title(self) -> &'static str {
        match self {
            Self::Units => "Units",
            Self::Buildings => "Buildings",
            Self::Techs => "Techs",
            Self::Civilisations => "Civilisations",
            Self::Upgrades => "Upgrades",
            Self::Entities => "Other entities",
            Self::Bases => "Bases",
            Self::Rest => "Everything else",
        }
    }

    fn of(objects: &Objects, object: ObjectId) -> Self {
        let has = |api| objects.held(object).into_iter().any(|part| objects.is(part, api));
        let is = |api| objects.is(object, api);
        match objects.database().is_abstract(object) {
            true if is("GameEntity") || is("Tech") => Self::Bases,
            _ if is("GameEntity") && has("Constructable") => Self::Buildings,
            _ if is("GameEntity") && has("Move") => Self::Units,
            _ if is("GameEntity") => Self::Entities,
            _ if is("Tech") => Self::Techs,
            _ if is("Civilisation") => Self::Civilisations,
            _ if is("Upgrade") => Self::Upgrades,
            _ => Self::Rest,
        }
    }
}

/// An object at the top of a pack's file.
pub(crate) struct Entry {
    pub(crate) name: String,
    pub(crate) title: String,
    pub(crate) group: Group,
    /// Its title, full name and aliases, in lower case.
    pub(crate) words: String,
    /// Whether the open pack defines or changes it.
    pub(crate) touched: bool,
    /// What it is in the sandbox's rules.
    pub(crate) kind: Option<KindId>,
    pub(crate) tech: Option<TechId>,
}

#[derive(Default)]
pub(crate) struct Index {
    pub(crate) revision: u64,
    /// By group, and then by title.
    pub(crate) entries: Vec<Entry>,
}

/// What players call an object; or else its own name.
pub(crate) fn title(objects: &Objects, object: ObjectId) -> String {
    let db = objects.database();
    match db.member_named(object, "name").and_then(|name| db.value(object, name)) {
        Ok(Value::Text(title)) if !title.trim().is_empty() => title.to_string(),
        _ => db.name(object).to_owned(),
    }
}

impl Index {
    pub(crate) fn of(workspace: &Workspace, rules: Option<&Arc<Rules>>) -> Self {
        let (objects, db) = (&workspace.objects, workspace.objects.database());
        let (mut kinds, mut techs) = (BTreeMap::new(), BTreeMap::new());
        if let Some((names, roster)) = rules.map(|rules| (rules.names(), rules.roster())) {
            kinds.extend(
                roster.kinds().filter(|it| it.is_entity()).map(|it| (names.of(it.id), it.id)),
            );
            techs.extend(roster.techs().map(|(id, _)| (names.of(id), id)));
        }
        let outermost = |object| std::iter::successors(Some(object), |&it| db.container(it)).last();
        let tops = || {
            db.objects()
                .filter(|&it| db.container(it).is_none() && objects.file_of(db.span(it)).is_some())
        };
        let patches =
            tops().filter(|&it| workspace.own_file(it).is_some()).filter_map(|it| db.target(it));
        let patched: Vec<_> = patches.filter_map(outermost).collect();
        let entries = tops().filter(|&object| db.target(object).is_none()).map(|object| {
            let (name, title) = (db.full_name(object), title(objects, object));
            let aliases = Vec::from_iter(objects.aliases(object)).join(" ");
            Entry {
                group: Group::of(objects, object),
                words: format!("{title} {name} {aliases}").to_lowercase(),
                touched: workspace.own_file(object).is_some() || patched.contains(&object),
                kind: kinds.get(&*name).copied(),
                tech: techs.get(&*name).copied(),
                name,
                title,
            }
        });
        let mut entries: Vec<_> = entries.collect();
        entries.sort_by_cached_key(|entry| (entry.group, entry.title.to_lowercase()));
        Self { revision: workspace.revision, entries }
    }

    pub(crate) fn find(&self, name: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.name == name)
    }

    /// The full name of what is shown at first.
    pub(crate) fn first(&self) -> Option<&str> {
        let own = self.entries.iter().find(|entry| entry.touched && entry.group < Group::Rest);
        Some(&own.or(self.entries.first())?.name)
    }
}
