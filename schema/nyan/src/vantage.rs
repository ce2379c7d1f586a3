//! How objects are named from one place in a source.

use std::iter::successors;

use crate::names::{ScopeId, components};
use crate::{Database, ObjectId};

/// A place where a name could be written.
#[derive(Debug)]
pub struct Vantage<'a> {
    database: &'a Database,
    source: usize,
    scope: ScopeId,
    /// The aliases of the source and of its preludes, in order of precedence.
    aliases: Vec<(&'a str, ScopeId)>,
}

impl Database {
    /// The body of `within`, or else the top level of the source with this index. The names in a
    /// header are written in the body around it.
    pub fn vantage(&self, source: usize, within: Option<ObjectId>) -> Vantage<'_> {
        let names = &self.names;
        let preludes = names.imports[source].preludes.iter().flat_map(|&it| &names[it].sources);
        let mut aliases = Vec::new();
        for &file in [&source].into_iter().chain(preludes) {
            let start = aliases.len();
            aliases.extend(names.imports[file].aliases.iter().map(|(name, &to)| (&**name, to)));
            aliases[start..].sort_by_key(|&(name, _)| name);
        }
        Vantage { database: self, source, scope: self.scope_of(source, within), aliases }
    }

    /// Where a name that is written in `within`, or else at the top level, is first looked for.
    pub(crate) fn scope_of(&self, source: usize, within: Option<ObjectId>) -> ScopeId {
        let top = || {
            let parts = components(&self.files[source].source.namespace);
            self.names.walk(ScopeId::ROOT, parts.filter(|part| !part.is_empty())).0
        };
        within.map_or_else(top, |object| self.object(object).scope)
    }
}

impl Vantage<'_> {
    /// The object that a name means here.
    pub fn resolve(&self, name: &str) -> Option<ObjectId> {
        self.database.resolve(self.source, self.scope, name)
    }

    /// The name of fewest words that means `object` here, unless others hide every one.
    pub fn spell(&self, object: ObjectId) -> Option<String> {
        let names = &self.database.names;
        let mut tail = String::new();
        let outward = successors(Some(self.database.object(object).scope), |&it| names[it].parent);
        for scope in outward {
            let aliases = self.aliases.iter().filter(|&&(_, to)| to == scope);
            let heads = [&*names[scope].name].into_iter().chain(aliases.map(|&(name, _)| name));
            let mut spellings = heads.map(|head| format!("{head}{tail}"));
            if let Some(found) = spellings.find(|name| self.resolve(name) == Some(object)) {
                return Some(found);
            }
            tail = format!(".{}{tail}", names[scope].name);
        }
        None
    }

    /// Each object that is reached by going on from the dotted `path`, with the rest of its name.
    pub fn under(&self, path: &str) -> Vec<(ObjectId, String)> {
        let (database, names) = (self.database, &self.database.names);
        let searches = names.searches(self.source, self.scope, path);
        let starts: Vec<ScopeId> = searches.filter(|found| found.1).map(|found| found.0).collect();
        let reached = database.objects().filter_map(|object| {
            let scope = database.object(object).scope;
            let mut around = successors(names[scope].parent, |&it| names[it].parent);
            let words = around.position(|it| starts.contains(&it))? + 1;
            let mut rest: Vec<&str> = names.reversed_name(scope).take(words).collect();
            rest.reverse();
            let rest = rest.join(".");
            (self.resolve(&format!("{path}.{rest}")) == Some(object)).then_some((object, rest))
        });
        reached.collect()
    }
}
