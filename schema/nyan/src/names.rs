//! The tree of full names, and how a name written in a file finds its object.

use std::iter::successors;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::{ObjectId, closest};

/// How many names are compared with a misspelt one.
pub(crate) const SUGGESTION_CANDIDATES: usize = 5_000;

/// A node of the tree: a folder, a file, an object, or several that share a full name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ScopeId(u32);

impl ScopeId {
    pub(crate) const ROOT: Self = Self(0);
}

type Table = FxHashMap<Arc<str>, ScopeId>;

#[derive(Debug, Default)]
pub(crate) struct Scope {
    pub(crate) name: Arc<str>,
    pub(crate) parent: Option<ScopeId>,
    pub(crate) object: Option<ObjectId>,
    /// The sources whose namespace this is.
    pub(crate) sources: Vec<usize>,
    children: Table,
}

/// The names that only one source sees.
#[derive(Debug, Default)]
pub(crate) struct Imports {
    pub(crate) aliases: Table,
    pub(crate) preludes: Vec<ScopeId>,
}

#[derive(Debug)]
pub(crate) struct Names {
    scopes: Vec<Scope>,
    /// One for each source.
    pub(crate) imports: Vec<Imports>,
}

/// The parts of a dotted name as a file spells it, where blanks may surround the dots.
pub(crate) fn components(name: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    name.split(['.']).map(str::trim_ascii)
}

/// A dotted name without blanks.
pub(crate) fn tidy(name: &str) -> String {
    components(name).collect::<Vec<_>>().join(".")
}

impl std::ops::Index<ScopeId> for Names {
    type Output = Scope;

    fn index(&self, id: ScopeId) -> &Scope {
        &self.scopes[id.0 as usize]
    }
}

impl std::ops::IndexMut<ScopeId> for Names {
    fn index_mut(&mut self, id: ScopeId) -> &mut Scope {
        &mut self.scopes[id.0 as usize]
    }
}

impl Names {
    pub(crate) fn with_capacity(scopes: usize) -> Self {
        let mut scopes = Vec::with_capacity(scopes);
        scopes.push(Scope::default());
        let imports = Vec::new();
        Self { scopes, imports }
    }

    /// The scope called `name` in `parent`, made if need be.
    pub(crate) fn enter(&mut self, parent: ScopeId, name: &str) -> ScopeId {
        self.child(parent, name).unwrap_or_else(|| {
            let id = self.add_hidden(parent, name);
            let name = self[id].name.clone();
            self[parent].children.insert(name, id);
            id
        })
    }

    /// A scope that sees outward but that no name leads to.
    pub(crate) fn add_hidden(&mut self, parent: ScopeId, name: &str) -> ScopeId {
        self.scopes.push(Scope { name: name.into(), parent: Some(parent), ..Scope::default() });
        ScopeId(self.scopes.len() as u32 - 1)
    }

    fn child(&self, parent: ScopeId, name: &str) -> Option<ScopeId> {
        self[parent].children.get(name).copied()
    }

    /// The last scope along `path` that exists, and whether that is its end.
    pub(crate) fn walk<'a>(
        &self,
        mut scope: ScopeId,
        path: impl Iterator<Item = &'a str>,
    ) -> (ScopeId, bool) {
        for name in path {
            match self.child(scope, name) {
                Some(child) => scope = child,
                None => return (scope, false),
            }
        }
        (scope, true)
    }

    pub(crate) fn find(&self, full_name: &str) -> Option<ScopeId> {
        let (scope, complete) = self.walk(ScopeId::ROOT, components(full_name));
        complete.then_some(scope)
    }

    /// `scope`, then each scope around it.
    fn outward(&self, scope: ScopeId) -> impl Iterator<Item = &Scope> {
        successors(Some(&self[scope]), |scope| Some(&self[scope.parent?]))
    }

    /// The components of a scope's full name, last first.
    pub(crate) fn reversed_name(&self, scope: ScopeId) -> impl Iterator<Item = &str> {
        let named = self.outward(scope).filter(|scope| scope.parent.is_some());
        named.map(|scope| &*scope.name)
    }

    pub(crate) fn full_name(&self, scope: ScopeId) -> String {
        let mut parts: Vec<&str> = self.reversed_name(scope).collect();
        parts.reverse();
        parts.join(".")
    }

    pub(crate) fn ends_with(&self, scope: ScopeId, suffix: &str) -> bool {
        let mut parts = self.reversed_name(scope);
        components(suffix).rev().all(|name| parts.next() == Some(name))
    }

    /// Where the first component of a name is looked up, in order of precedence.
    fn tables(&self, source: usize, scope: ScopeId) -> impl Iterator<Item = &Table> {
        let imports = &self.imports[source];
        let preludes = imports.preludes.iter().flat_map(|&prelude| {
            let files = self[prelude].sources.iter();
            let aliases = files.map(|&file| &self.imports[file].aliases);
            [&self[prelude].children].into_iter().chain(aliases)
        });
        let enclosing = self.outward(scope).map(|scope| &scope.children);
        enclosing.chain([&imports.aliases]).chain(preludes)
    }

    /// Follows `name` from each table that knows its first component, in order of precedence.
    /// Gives the scope that each search reached, and whether that was the end of the name.
    pub(crate) fn searches(
        &self,
        source: usize,
        scope: ScopeId,
        name: &str,
    ) -> impl Iterator<Item = (ScopeId, bool)> {
        let mut rest = components(name);
        let first = rest.next().unwrap_or_default();
        let starts = self.tables(source, scope).filter_map(move |table| table.get(first));
        starts.map(move |&start| self.walk(start, rest.clone()))
    }

    /// Every object that `name` could mean when written in `scope`. The first is what it does mean.
    pub(crate) fn meanings(
        &self,
        source: usize,
        scope: ScopeId,
        name: &str,
    ) -> impl Iterator<Item = ObjectId> {
        let searches = self.searches(source, scope, name);
        searches.filter_map(|(end, complete)| self[end].object.filter(|_| complete))
    }

    /// A name like `name` that leads to an object from `scope`.
    pub(crate) fn respell(&self, source: usize, scope: ScopeId, name: &str) -> Option<String> {
        let tables: Vec<&Table> = self.tables(source, scope).collect();
        let (spelling, ends) = self.follow_loosely(tables, name)?;
        let leads_to_object = ends.iter().any(|&end| self[end].object.is_some());
        leads_to_object.then_some(spelling)
    }

    /// A full name like `path` that exists.
    pub(crate) fn respell_full(&self, path: &str) -> Option<String> {
        let root = vec![&self[ScopeId::ROOT].children];
        Some(self.follow_loosely(root, path)?.0)
    }

    /// Follows a dotted name, taking the nearest spelling of each component that is missing.
    fn follow_loosely<'a>(
        &'a self,
        mut tables: Vec<&'a Table>,
        name: &'a str,
    ) -> Option<(String, Vec<ScopeId>)> {
        let (mut spelling, mut ends) = (Vec::new(), Vec::new());
        for mut part in components(name) {
            if !tables.iter().any(|table| table.contains_key(part)) {
                let known = tables.iter().flat_map(|table| table.keys());
                part = closest(part, known.map(|key| &**key).take(SUGGESTION_CANDIDATES))?;
            }
            spelling.push(part);
            let found = tables.iter().filter_map(|table| table.get(part));
            ends = found.copied().collect();
            tables = ends.iter().map(|&end| &self[end].children).collect();
        }
        Some((spelling.join("."), ends))
    }
}
