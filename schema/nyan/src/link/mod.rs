//! From parsed files to a database: names, then ancestry, then members, then lines.
//!
//! Whatever an error hides is marked as lost, and no later check complains about its absence.

mod ancestry;
mod declarations;
mod lines;
mod literals;
mod objects;
mod unset;

use std::cell::{OnceCell, RefCell};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::did_you_mean;
use crate::limits::MAX_ERRORS;
use crate::names::{SUGGESTION_CANDIDATES, ScopeId, components, tidy};
use crate::source::{Extent, File};
use crate::syntax::tree::{Entry, Header, Statement};
use crate::{Database, Diagnostic, MemberId, ObjectId, Parsed, Source, Span, parse};

/// What a host adds to the language. A name that matches no object is ignored.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The full name of an object from which every other parentless object descends.
    /// Its lines are never applied as part of a patch.
    pub root: Option<String>,
    /// Full names. A patch nested directly in an object that descends from one is host-applied,
    /// so it may change or set a member that its target leaves without a value.
    pub hosts: Vec<String>,
}

/// Parses and links the sources.
///
/// The database holds whatever was understood. The diagnostics are in file and line order.
pub fn load(sources: &[Source], options: &Options) -> (Database, Vec<Diagnostic>) {
    let files: Vec<Parsed> = sources.par_iter().map(parse).collect();
    link(&files, options)
}

/// The second half of [`load`], for sources that are already parsed.
pub fn link(files: &[Parsed], options: &Options) -> (Database, Vec<Diagnostic>) {
    let mut linker = objects::define(files);
    linker.link_ancestry(options);
    linker.declare_members();
    let concrete = linker.link_lines();
    linker.check_bases(options);
    linker.check_concrete(&concrete);
    (linker.database, linker.report.finish())
}

/// Collects diagnostics up to the limit, and spends nothing on wording those beyond it.
#[derive(Default)]
struct Report(RefCell<Vec<Diagnostic>>);

impl Report {
    fn add(&self, diagnostic: impl FnOnce() -> Diagnostic) {
        if self.0.borrow().len() <= MAX_ERRORS {
            let diagnostic = diagnostic();
            self.0.borrow_mut().push(diagnostic);
        }
    }

    fn finish(self) -> Vec<Diagnostic> {
        let mut diagnostics = self.0.into_inner();
        diagnostics.sort_by(|one, other| one.place.cmp(&other.place));
        if let Some(last) = diagnostics.get_mut(MAX_ERRORS) {
            let message = format!("stopping after {MAX_ERRORS} problems");
            *last = Diagnostic::error("too-many-errors", last.place.clone(), message);
        }
        diagnostics
    }
}

/// The text of one object.
struct Definition<'a> {
    source: usize,
    file: &'a File,
    header: &'a Header,
    entries: Vec<(&'a Statement, &'a Entry)>,
}

/// How an object came to lack a member.
#[derive(Clone, Copy, PartialEq)]
enum Loss {
    /// A statement with that name could not be read, and may have been a declaration.
    Unreadable,
    /// Its declaration was refused.
    Refused,
}

struct Linker<'a> {
    database: Database,
    /// By object, the built-in one aside.
    definitions: Vec<Definition<'a>>,
    report: Report,
    /// Objects by their own name, built when a suggestion is first needed.
    by_name: OnceCell<FxHashMap<&'a str, Vec<ObjectId>>>,
    /// Namespaces whose file was not read to its end.
    lost_scopes: FxHashSet<ScopeId>,
    /// The words that an import in a source would have given a meaning, had it worked.
    lost_imports: FxHashSet<(usize, &'a str)>,
    /// Members that an object may have meant to declare.
    lost_members: FxHashMap<(ObjectId, &'a str), Loss>,
    /// Members that an object may have meant to give a value. `None` could be any of them.
    lost_values: FxHashSet<(ObjectId, Option<MemberId>)>,
}

impl<'a> Linker<'a> {
    /// The text at `extent` of the file that defines `object`.
    fn text(&self, object: ObjectId, extent: Extent) -> &'a str {
        self.definitions[object.index()].file.text(extent)
    }

    fn span(&self, object: ObjectId, extent: Extent) -> Span {
        Span::new(self.definitions[object.index()].source, extent)
    }

    /// An error at `extent` of the file that defines `object`.
    fn error(
        &self,
        code: &'static str,
        object: ObjectId,
        extent: Extent,
        message: impl Into<String>,
    ) -> Diagnostic {
        self.definitions[object.index()].file.error(code, extent, message)
    }

    /// Resolves a name that `user` writes, starting in `scope`, and reports it if it is unknown.
    fn resolve(&self, user: ObjectId, scope: ScopeId, name: Extent) -> Option<ObjectId> {
        let (source, text) = (self.definitions[user.index()].source, self.text(user, name));
        let found = self.database.resolve(source, scope, text);
        if found.is_none() && !self.is_lost(source, scope, text) {
            self.report.add(|| {
                let message = format!("there is no object `{}`", tidy(text));
                self.error("unknown-object", user, name, message)
                    .with_any_help(self.object_help(source, scope, text))
            });
        }
        found
    }

    /// Whether an error that has been reported may be why a name is unknown.
    fn is_lost(&self, source: usize, scope: ScopeId, name: &str) -> bool {
        let names = &self.database.names;
        let first = components(name).next().unwrap_or_default();
        let preludes = &names.imports[source].preludes;
        let prelude_files = preludes.iter().flat_map(|&prelude| &names[prelude].sources);
        let around = std::iter::successors(Some(scope), |&scope| names[scope].parent);
        let mut searched = names
            .searches(source, scope, name)
            .map(|(reached, _)| reached)
            .chain(around)
            .chain(preludes.iter().copied());
        prelude_files.chain([&source]).any(|&file| self.lost_imports.contains(&(file, first)))
            || searched.any(|scope| self.lost_scopes.contains(&scope))
    }

    fn object_help(&self, source: usize, scope: ScopeId, name: &str) -> Option<String> {
        let database = &self.database;
        let last = components(name).next_back()?;
        let by_name = self.by_name.get_or_init(|| {
            let mut by_name: FxHashMap<&str, Vec<ObjectId>> = FxHashMap::default();
            for (object, definition) in database.objects().zip(&self.definitions) {
                let name = definition.file.text(definition.header.name);
                by_name.entry(name).or_default().push(object);
            }
            by_name
        });
        let mut namesakes =
            by_name.get(last).into_iter().flatten().copied().take(SUGGESTION_CANDIDATES);
        let namesake =
            namesakes.find(|&id| database.names.ends_with(database.object(id).scope, name));
        let spelling = namesake
            .and_then(|object| self.shortest_name(source, scope, object))
            .or_else(|| database.names.respell(source, scope, name));
        spelling.map(did_you_mean)
    }

    /// The shortest ending of an object's full name that means it in `scope`.
    fn shortest_name(&self, source: usize, scope: ScopeId, object: ObjectId) -> Option<String> {
        let full_name = self.database.full_name(object);
        let starts = full_name.rmatch_indices('.').map(|(dot, _)| dot + 1);
        let mut endings = starts.chain([0]).map(|start| &full_name[start..]);
        let found = endings.find(|name| self.database.resolve(source, scope, name) == Some(object));
        found.map(str::to_owned)
    }
}
