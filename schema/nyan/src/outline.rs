//! What each name in a source means, for tools that work on its text.

use std::iter::successors;

use crate::names::ScopeId;
use crate::source::Extent;
use crate::syntax::tree::{
    Atom, AtomKind, Entry, Header, Import, Kind, Literal, Selector, TypeName,
};
use crate::{Database, Diagnostic, MemberId, ObjectId, Source, Span, parse};

/// The parts of one source. Each list is in source order.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Outline {
    /// Every statement, sound or not, from its first token to its last.
    pub statements: Vec<Span>,
    /// Every object, from its name to the end of its body.
    pub objects: Vec<(ObjectId, Span)>,
    /// Every word that means something. A dotted name has one for each of its words.
    pub mentions: Vec<Mention>,
    /// Its syntax errors.
    pub errors: Vec<Diagnostic>,
}

/// One word of a name, whether it defines what it means or only uses it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mention {
    /// The word.
    pub span: Span,
    /// What it means.
    pub meaning: Meaning,
    /// The object in whose body it stands.
    pub within: Option<ObjectId>,
}

/// What a word stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Meaning {
    /// An object, by its own name or by an import's alias.
    Object(ObjectId),
    /// A member.
    Member(MemberId),
    /// The namespace of the source with this index.
    Source(usize),
}

impl Database {
    /// The sources that were loaded, in the order that [`Span::source`] counts them.
    pub fn sources(&self) -> impl ExactSizeIterator<Item = &Source> {
        self.files.iter().map(|file| &file.source)
    }

    /// The outline of the source with this index, which is parsed again for it.
    pub fn outline(&self, source: usize) -> Outline {
        let parsed = parse(&self.files[source].source);
        let outline = Outline { errors: parsed.diagnostics.clone(), ..Outline::default() };
        let mut walk = Walk { database: self, source, within: None, outline };
        let mut objects = self.objects().skip_while(|&id| self.span(id).source() < source);
        // The objects whose bodies have not ended, by their places in the outline.
        let mut open: Vec<usize> = Vec::new();
        for statement in parsed.statements.iter() {
            let span = Span::new(source, statement.extent);
            let around = open.get(..statement.depth).unwrap_or_default();
            for &at in around {
                let whole = &mut walk.outline.objects[at].1.extent;
                *whole = Extent::new(whole.start(), statement.extent.end());
            }
            walk.within = around.last().map(|&at| walk.outline.objects[at].0);
            walk.outline.statements.push(span);
            match &statement.kind {
                Kind::Import(import) => walk.import(import),
                Kind::Entry(entry) => walk.entry(entry),
                Kind::Header(header) => {
                    let Some(object) = objects.next() else { break };
                    open.truncate(statement.depth);
                    open.push(walk.outline.objects.len());
                    walk.outline.objects.push((object, span));
                    walk.header(object, header);
                }
                _ => {}
            }
        }
        walk.outline.mentions.sort_by_key(|mention| mention.span);
        walk.outline
    }
}

struct Walk<'a> {
    database: &'a Database,
    source: usize,
    within: Option<ObjectId>,
    outline: Outline,
}

impl<'a> Walk<'a> {
    fn text(&self, extent: Extent) -> &'a str {
        self.database.files[self.source].text(extent)
    }

    fn add(&mut self, extent: Extent, meaning: Meaning) {
        if !extent.bytes().is_empty() {
            let span = Span::new(self.source, extent);
            self.outline.mentions.push(Mention { span, meaning, within: self.within });
        }
    }

    /// The words of a dotted name, last first.
    fn words(&self, name: Extent) -> impl Iterator<Item = Extent> + use<'a> {
        let mut end = name.end();
        self.text(name).rsplit('.').map(move |part| {
            let start = end - part.trim_ascii_start().len();
            end = end.saturating_sub(part.len() + 1);
            Extent::new(start, start + part.trim_ascii().len())
        })
    }

    /// Adds `words`, which lead to `end`, last first.
    fn path(&mut self, words: impl Iterator<Item = Extent>, end: ScopeId) {
        let names = &self.database.names;
        for (word, scope) in words.zip(successors(Some(end), |&scope| names[scope].parent)) {
            let scope = &names[scope];
            let file = scope.sources.first().copied().map(Meaning::Source);
            if let Some(meaning) = scope.object.map(Meaning::Object).or(file) {
                self.add(word, meaning);
            }
        }
    }

    fn resolve(&self, name: &str) -> Option<ObjectId> {
        let scope = self.database.scope_of(self.source, self.within);
        self.database.resolve(self.source, scope, name)
    }

    fn object(&mut self, name: Extent) {
        if let Some(object) = self.resolve(self.text(name)) {
            self.path(self.words(name), self.database.object(object).scope);
        }
    }

    fn import(&mut self, import: &Import) {
        let Some(path) = import.path else { return };
        if let Some(scope) = self.database.names.find(self.text(path)) {
            self.path(self.words(path), scope);
            self.path(import.alias.into_iter(), scope);
        }
    }

    fn header(&mut self, object: ObjectId, header: &Header) {
        self.add(header.name, Meaning::Object(object));
        let additions = header.additions.iter().map(|new| &new.name);
        for &name in header.target.iter().chain(additions).chain(&header.parents) {
            self.object(name);
        }
    }

    fn entry(&mut self, entry: &Entry) {
        self.member(entry.name);
        if let Some(ty) = &entry.ty {
            self.type_name(ty);
        }
        if let Some(Selector::One(key)) = &entry.key {
            self.atom(key);
        }
        match &entry.value {
            Some(Literal::Atom(atom)) => self.atom(atom),
            Some(Literal::Container { items, .. }) => {
                let atoms = items.iter().flat_map(|item| item.value.iter().chain([&item.key]));
                atoms.for_each(|atom| self.atom(atom));
            }
            None => {}
        }
    }

    fn member(&mut self, name: Extent) {
        let (database, text, mut words) = (self.database, self.text(name), self.words(name));
        let (Some(object), Some(last)) = (self.within, words.next()) else { return };
        let Ok(member) = database.member_named(object, text) else { return };
        self.add(last, Meaning::Member(member));
        let Some((qualifier, _)) = text.rsplit_once('.') else { return };
        let declarer = database.member(member).declarer;
        let ancestor = database.visible(object).find(|&id| {
            database.names.ends_with(database.object(id).scope, qualifier)
                && database.visible(id).any(|above| above == declarer)
        });
        if let Some(named) = ancestor.or_else(|| self.resolve(qualifier)) {
            self.path(words, database.object(named).scope);
        }
    }

    fn type_name(&mut self, ty: &TypeName) {
        let is_scalar = matches!(self.text(ty.name), "int" | "float" | "bool" | "text" | "file");
        if ty.arguments.is_empty() && !is_scalar {
            self.object(ty.name);
        }
        ty.arguments.iter().for_each(|argument| self.type_name(argument));
    }

    fn atom(&mut self, atom: &Atom) {
        if atom.kind == AtomKind::Name {
            self.object(atom.extent);
        }
    }
}
