//! Gives every object its id and full name, and every file its aliases.

use std::cell::OnceCell;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Definition, Linker, Report};
use crate::database::Object;
use crate::diagnostic::did_you_mean;
use crate::limits::MAX_ENTRIES;
use crate::names::{Imports, Names, ScopeId, components, tidy};
use crate::source::{Extent, File};
use crate::syntax::tree::{Entry, Header, Import, Kind, Statement};
use crate::{Database, ObjectId, Parsed, Span};

struct Definer<'a> {
    files: &'a [Parsed],
    names: Names,
    objects: Vec<Object>,
    definitions: Vec<Definition<'a>>,
    report: Report,
    lost_scopes: FxHashSet<ScopeId>,
    lost_imports: FxHashSet<(usize, &'a str)>,
}

/// A linker whose objects have names but as yet no parents, members or lines.
pub(super) fn define(files: &[Parsed]) -> Linker<'_> {
    let statements = files.iter().flat_map(|parsed| parsed.statements.iter());
    let count = statements.filter(|statement| matches!(statement.kind, Kind::Header(_))).count();
    let mut definer = Definer {
        files,
        names: Names::with_capacity(count + 2 * files.len() + 2),
        objects: Vec::with_capacity(count + 1),
        definitions: Vec::with_capacity(count),
        report: Report::default(),
        lost_scopes: FxHashSet::default(),
        lost_imports: FxHashSet::default(),
    };
    for diagnostic in files.iter().flat_map(|parsed| &parsed.diagnostics) {
        definer.report.add(|| diagnostic.clone());
    }
    (0..files.len()).for_each(|source| definer.define_file(source));
    (0..files.len()).for_each(|source| definer.link_imports(source));

    let scope = definer.names.add_hidden(ScopeId::ROOT, "Object");
    let mut builtin = Object::new(scope, Span::new(0, Extent::default()), None);
    builtin.order = vec![ObjectId(definer.objects.len() as u32)];
    builtin.above_root = true;
    definer.objects.push(builtin);
    Linker {
        database: Database {
            files: files.iter().map(|parsed| parsed.file.clone()).collect(),
            names: Arc::new(definer.names),
            members: Arc::default(),
            objects: definer.objects.into_iter().map(Arc::new).collect(),
            root: None,
        },
        definitions: definer.definitions,
        report: definer.report,
        by_name: OnceCell::new(),
        lost_scopes: definer.lost_scopes,
        lost_imports: definer.lost_imports,
        lost_members: FxHashMap::default(),
        lost_values: FxHashSet::default(),
    }
}

impl<'a> Definer<'a> {
    fn define_file(&mut self, source: usize) {
        let parsed = &self.files[source];
        let parts = components(&parsed.source().namespace).filter(|part| !part.is_empty());
        let namespace = parts.fold(ScopeId::ROOT, |scope, part| self.names.enter(scope, part));
        self.names[namespace].sources.push(source);
        if parsed.cut_short {
            self.lost_scopes.insert(namespace);
        }
        let mut open: Vec<ObjectId> = Vec::new();
        for statement in parsed.statements.iter() {
            let container = statement.depth.checked_sub(1).map(|depth| open[depth]);
            match (&statement.kind, container) {
                (Kind::Header(header), _) => {
                    let object = self.define_object(source, namespace, container, header);
                    self.objects[object.index()].lost_ancestry = statement.broken;
                    open.truncate(statement.depth);
                    open.push(object);
                }
                (Kind::Entry(entry), Some(object)) => self.add_entry(object, statement, entry),
                _ => {}
            }
        }
        // Having stopped inside them, the parser may have missed some of their entries.
        for object in open.iter().filter(|_| parsed.cut_short) {
            self.objects[object.index()].lost_ancestry = true;
        }
    }

    fn define_object(
        &mut self,
        source: usize,
        namespace: ScopeId,
        container: Option<ObjectId>,
        header: &'a Header,
    ) -> ObjectId {
        let file = &*self.files[source].file;
        let (id, name) = (ObjectId(self.objects.len() as u32), file.text(header.name));
        let around = container.map_or(namespace, |id| self.objects[id.index()].scope);
        let mut scope = self.names.enter(around, name);
        if let Some(first) = self.names[scope].object {
            let first = self.objects[first.index()].span;
            if !name.is_empty() {
                self.report.add(|| {
                    let message = format!("`{}` is defined twice", self.names.full_name(scope));
                    let place = self.files[first.source()].file.place(first.extent);
                    file.error("duplicate-object", header.name, message)
                        .with_note(place, "first defined here")
                        .with_help(format!(
                            "rename one, or change the first with a patch: `Change<{name}>():`"
                        ))
                });
            }
            scope = self.names.add_hidden(around, name);
        }
        self.names[scope].object = Some(id);
        if let Some(container) = container {
            self.objects[container.index()].nested.push(id);
        }
        self.objects.push(Object::new(scope, Span::new(source, header.name), container));
        self.definitions.push(Definition { source, file, header, entries: Vec::new() });
        id
    }

    fn add_entry(&mut self, id: ObjectId, statement: &'a Statement, entry: &'a Entry) {
        let (definition, object) =
            (&mut self.definitions[id.index()], &mut self.objects[id.index()]);
        if definition.entries.len() < MAX_ENTRIES {
            definition.entries.push((statement, entry));
        } else if !object.lost_entry {
            (object.lost_entry, object.lost_ancestry) = (true, true);
            self.report.add(|| {
                let message =
                    format!("an object may hold at most {MAX_ENTRIES} declarations and lines");
                definition.file.error("too-many-entries", statement.extent, message)
            });
        }
    }

    fn link_imports(&mut self, source: usize) {
        let parsed = &self.files[source];
        let file = &*parsed.file;
        let preludes = file.source.preludes.iter().filter_map(|name| self.names.find(name));
        let mut imports = Imports { preludes: preludes.collect(), ..Imports::default() };
        let mut aliases: FxHashMap<&str, Extent> = FxHashMap::default();
        let mut root_files: FxHashMap<&str, Extent> = FxHashMap::default();
        for statement in parsed.statements.iter() {
            let Kind::Import(Import { path: Some(path), alias }) = statement.kind else {
                continue;
            };
            let found = self.names.find(file.text(path)).filter(|_| !statement.broken);
            if found.is_none() {
                self.lose_import(source, statement, path);
            }
            if let Some(alias) = alias {
                let name = file.text(alias);
                if let Some(&first) = aliases.get(name) {
                    self.lost_imports.insert((source, name));
                    self.report.add(|| {
                        file.error(
                            "duplicate-alias",
                            alias,
                            format!("the alias `{name}` is defined twice"),
                        )
                        .with_note(file.place(first), "first defined here")
                    });
                } else {
                    aliases.insert(name, alias);
                    imports.aliases.extend(found.map(|scope| (name.into(), scope)));
                }
            } else if let Some(scope) = found.map(|scope| &self.names[scope])
                && scope.parent == Some(ScopeId::ROOT)
                && !scope.sources.is_empty()
            {
                root_files.insert(file.text(path), path);
            }
        }
        self.names.imports.push(imports);
        aliases.extend(root_files);
        if !aliases.is_empty() {
            self.forbid_names(file, &parsed.statements, &aliases);
        }
    }

    fn lose_import(&mut self, source: usize, statement: &Statement, path: Extent) {
        let file = &*self.files[source].file;
        let words = file.text(statement.extent).split(|c: char| !c.is_alphanumeric() && c != '_');
        self.lost_imports.extend(words.map(|word| (source, word)));
        let path_text = file.text(path);
        let (reached, _) = self.names.walk(ScopeId::ROOT, components(path_text));
        if !statement.broken && !self.lost_scopes.contains(&reached) {
            self.report.add(|| {
                let message = format!("there is no file, folder or object `{}`", tidy(path_text));
                file.error("unknown-import", path, message)
                    .with_any_help(self.names.respell_full(path_text).map(did_you_mean))
            });
        }
    }

    /// Reports each object that bears a name which an import has taken.
    fn forbid_names(&self, file: &File, statements: &[Statement], taken: &FxHashMap<&str, Extent>) {
        for statement in statements {
            if let Kind::Header(header) = &statement.kind
                && let Some((name, &import)) = taken.get_key_value(file.text(header.name))
            {
                self.report.add(|| {
                    let message = format!("`{name}` is already the name of an import");
                    file.error("import-conflict", header.name, message)
                        .with_note(file.place(import), "imported here")
                        .with_help("rename the object, or import under another name with `as`")
                });
            }
        }
    }
}
