//! What a project's files said at one moment.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use bartizan_nyan::{Database, Meaning, Mention, ObjectId, Outline, Span, Value};
use bartizan_rules::Objects;

use crate::text::Text;
use crate::uri::Address;

pub(crate) struct Snapshot {
    pub(crate) objects: Objects,
    /// One for each of the database's sources.
    pub(crate) files: Vec<File>,
    /// False if names may come from files that it lacks: there is no pack, or no sound stack.
    pub(crate) is_whole: bool,
}

pub(crate) struct File {
    pub(crate) address: Address,
    pub(crate) origin: Origin,
    /// Its path in diagnostics.
    pub(crate) shown: Arc<str>,
    /// Its pack's name and its path in that.
    pub(crate) label: String,
    pub(crate) text: Arc<Text>,
    pub(crate) outline: OnceLock<Outline>,
    /// Whether its copy could be written, once that has been tried.
    pub(crate) copied: OnceLock<bool>,
}

/// Where a file comes from. Those of the last two kinds have the address of a copy.
#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Origin {
    /// The pack in this folder.
    Folder(PathBuf),
    /// No pack.
    Loose,
    /// A zipped or built-in pack.
    Sealed,
    Api,
}

/// Where a word is: the same in every snapshot that has that file.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Site {
    address: Address,
    offset: usize,
}

impl Snapshot {
    /// The objects as they are written, which is how the text refers to them.
    pub(crate) fn db(&self) -> &Database {
        self.objects.written()
    }

    pub(crate) fn source(&self, address: &Address) -> Option<usize> {
        self.files.iter().position(|file| file.address == *address)
    }

    /// The file that diagnostics call `shown`.
    pub(crate) fn shown(&self, shown: &str) -> Option<&File> {
        self.files.iter().find(|file| *file.shown == *shown)
    }

    pub(crate) fn file(&self, span: Span) -> &File {
        &self.files[span.source()]
    }

    pub(crate) fn outline(&self, source: usize) -> &Outline {
        self.files[source].outline.get_or_init(|| self.db().outline(source))
    }

    /// The word that holds or ends at `offset`.
    pub(crate) fn mention_at(&self, source: usize, offset: usize) -> Option<Mention> {
        let mentions = &self.outline(source).mentions;
        let after = mentions.partition_point(|mention| mention.span.bytes().start <= offset);
        mentions[..after].last().filter(|mention| offset <= mention.span.bytes().end).copied()
    }

    /// The last statement that starts at or before `offset`.
    pub(crate) fn statement_at(&self, source: usize, offset: usize) -> Option<Span> {
        let statements = &self.outline(source).statements;
        statements[..statements.partition_point(|it| it.bytes().start <= offset)].last().copied()
    }

    /// The name that defines an object or a member.
    pub(crate) fn definition(&self, meaning: Meaning) -> Option<Span> {
        let db = self.db();
        match meaning {
            Meaning::Object(object) => (object != db.builtin()).then(|| db.span(object)),
            Meaning::Member(member) => Some(db.member(member).span),
            Meaning::Source(_) => None,
        }
    }

    pub(crate) fn site(&self, meaning: Meaning) -> Option<Site> {
        Some(self.site_of(self.definition(meaning)?))
    }

    pub(crate) fn site_of(&self, span: Span) -> Site {
        Site { address: self.file(span).address.clone(), offset: span.bytes().start }
    }

    /// A span's file and line, as in `marches/units.nyan:12`.
    pub(crate) fn cite(&self, span: Span) -> String {
        let file = self.file(span);
        format!("{}:{}", file.label, file.text.line_of(span.bytes().start) + 1)
    }

    /// What is defined at a site that another snapshot gave.
    pub(crate) fn meaning_at(&self, site: &Site) -> Option<Meaning> {
        Some(self.mention_at(self.source(&site.address)?, site.offset)?.meaning)
    }

    pub(crate) fn is_api(&self, span: Span) -> bool {
        self.file(span).origin == Origin::Api
    }

    /// What players call an object, if it says so itself.
    pub(crate) fn title(&self, object: ObjectId) -> Option<&str> {
        let db = self.db();
        let lines = db.lines(object).iter().filter(|_| db.target(object).is_none());
        lines.filter(|line| &*db.member(line.member).name == "name").find_map(|line| {
            let Value::Text(title) = &line.operand else { return None };
            Some(&**title)
        })
    }

    /// The nearest object of the API that an object is or descends from.
    pub(crate) fn sort(&self, object: ObjectId) -> &str {
        let db = self.db();
        let api = db.order(object).iter().find(|&&from| self.is_api(db.span(from)));
        api.map_or("", |&api| db.name(api))
    }

    /// The object, its target, that target's target, and so on.
    pub(crate) fn chain(&self, object: ObjectId) -> impl Iterator<Item = ObjectId> {
        std::iter::successors(Some(object), |&patch| self.db().target(patch))
    }

    /// An object's name after those of its containers.
    pub(crate) fn path_in_file(&self, object: ObjectId) -> String {
        let db = self.db();
        match db.container(object) {
            Some(container) => format!("{}.{}", self.path_in_file(container), db.name(object)),
            None => db.name(object).to_owned(),
        }
    }
}
