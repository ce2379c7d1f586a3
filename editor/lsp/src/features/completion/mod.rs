//! Offers what can be written at the cursor.

mod members;
mod objects;
mod slot;

use bartizan_nyan::{Database, ObjectId, Type, Vantage};
use lsp_types::{
    CompletionItem, CompletionItemKind, CompletionList, CompletionResponse, Documentation,
    TextDocumentPositionParams,
};

use self::objects::Wanted;
pub(super) use self::objects::fits;
use self::slot::{Part, Slot};
use super::Cursor;
use super::describe::Describer;
use super::search::Query;
use crate::markup::Markup;
use crate::snapshot::Snapshot;
use crate::text::Text;
use crate::workspace::Workspace;

/// How many items are offered. The editor asks again as more is typed.
const MAX_ITEMS: usize = 200;

const TYPES: [&str; 11] = [
    "int",
    "float",
    "bool",
    "text",
    "file",
    "set",
    "orderedset",
    "dict",
    "optional",
    "abstract",
    "children",
];

pub(super) fn complete(
    workspace: &Workspace,
    at: &TextDocumentPositionParams,
) -> Option<CompletionResponse> {
    let Cursor { snapshot, source, offset } = Cursor::new(workspace, at)?;
    let (db, text) = (snapshot.db(), &*snapshot.files[source].text);
    let from = snapshot.statement_at(source, offset).map_or(0, |it| it.bytes().start);
    let starts_alias = |prefix: &str| {
        let mut aliases = db.objects().flat_map(|object| snapshot.objects.aliases(object));
        aliases.any(|alias| alias.starts_with(prefix))
    };
    let typing = slot::typing(&text.as_str()[..offset], from, starts_alias)?;
    let within = enclosing(snapshot, source, typing.statement);
    let vantage = db.vantage(source, within);
    let mut offers = Offers {
        snapshot,
        db,
        text,
        within,
        vantage: &vantage,
        typed: &text.as_str()[typing.start..offset],
        after: text.as_str()[offset..text.line_at(offset).end].trim(),
        cursor: offset,
        earlier: typing.earlier.iter().filter_map(|name| vantage.resolve(name)).collect(),
        is_markdown: workspace.client.markdown_in_completion,
        items: Vec::new(),
    };
    let (statement, outline) = (typing.statement, snapshot.outline(source));
    let is_first = outline.statements.first().is_none_or(|it| statement <= it.bytes().start);
    let header = outline.objects.iter().find(|it| it.1.bytes().start == statement);
    match (typing.slot, within) {
        (Slot::Start, Some(object)) => offers.body(object, statement),
        (Slot::Start, None) if is_first => offers.words(&["!version 1"]),
        (Slot::Start, None) => offers.words(&["import"]),
        (Slot::Import, _) => offers.imports(),
        (slot @ (Slot::Target | Slot::Parent), _) => {
            offers.earlier.extend(header.map(|&(itself, _)| itself));
            offers
                .objects(if slot == Slot::Target { Wanted::Target } else { Wanted::Parent }, None);
        }
        (Slot::Type, Some(_)) => {
            offers.words(&TYPES);
            offers.objects(Wanted::Type, None);
        }
        (Slot::Line(name, part), Some(object)) => {
            offers.line(&db.member(db.member_named(object, name).ok()?).ty, part);
        }
        (Slot::Type | Slot::Line(..), None) => {}
    }
    Some(CompletionList { is_incomplete: true, items: offers.items }.into())
}

/// The object in whose body a statement that starts at `start` stands, going by indentation.
fn enclosing(snapshot: &Snapshot, source: usize, start: usize) -> Option<ObjectId> {
    let (db, text) = (snapshot.db(), &snapshot.files[source].text);
    let column = |offset| offset - text.line_at(offset).start;
    let objects = &snapshot.outline(source).objects;
    let &(last, _) = objects[..objects.partition_point(|it| it.1.bytes().start < start)].last()?;
    let mut outward = std::iter::successors(Some(last), |&object| db.container(object));
    outward.find(|&object| column(db.span(object).bytes().start) < column(start))
}

/// The items so far, best first, and the place that they are for.
struct Offers<'a> {
    snapshot: &'a Snapshot,
    db: &'a Database,
    text: &'a Text,
    within: Option<ObjectId>,
    vantage: &'a Vantage<'a>,
    /// What an item replaces. It ends at the cursor.
    typed: &'a str,
    /// The rest of the line.
    after: &'a str,
    cursor: usize,
    /// Objects that there is no sense in naming again.
    earlier: Vec<ObjectId>,
    is_markdown: bool,
    items: Vec<CompletionItem>,
}

/// One item, before it is put in the protocol's terms.
struct Offer {
    label: String,
    kind: CompletionItemKind,
    /// What takes the place of what was typed.
    insertion: String,
    /// The text that what was typed is part of, by which the editor filters again.
    matched: String,
    detail: Option<String>,
    documentation: Option<Markup>,
}

impl Offer {
    fn plain(label: &str, kind: CompletionItemKind) -> Self {
        let [label, insertion, matched] = [label; 3].map(str::to_owned);
        Self { label, kind, insertion, matched, detail: None, documentation: None }
    }
}

impl<'a> Offers<'a> {
    fn describer(&self) -> Describer<'a> {
        Describer { snapshot: self.snapshot, vantage: self.vantage }
    }

    fn is_full(&self) -> bool {
        self.items.len() >= MAX_ITEMS
    }

    fn add(&mut self, offer: Offer) {
        if self.is_full() {
            return;
        }
        let edit = self.text.edit(self.cursor - self.typed.len()..self.cursor, &offer.insertion);
        self.items.push(CompletionItem {
            label: offer.label,
            kind: Some(offer.kind),
            detail: offer.detail,
            documentation: offer.documentation.map(|it| Documentation::MarkupContent(it.finish())),
            sort_text: Some(format!("{:03}", self.items.len())),
            filter_text: Some(offer.matched),
            text_edit: Some(edit.into()),
            ..Default::default()
        });
    }

    /// Offers those of the language's own words that fit what was typed.
    fn words(&mut self, words: &[&str]) {
        let query = Query::new(self.typed);
        for word in words.iter().filter(|word| query.fit(word).is_some()) {
            self.add(Offer::plain(word, CompletionItemKind::KEYWORD));
        }
    }

    /// Offers the values for one part of a line whose member is of type `ty`.
    fn line(&mut self, ty: &Type, part: Part) {
        match (ty.required(), part) {
            (_, Part::Whole) => self.values(ty),
            (Type::Set(item) | Type::OrderedSet(item), Part::Item)
            | (Type::Dict(item, _), Part::Item | Part::Key) => self.values(item),
            (Type::Dict(_, value), Part::Entry | Part::PairValue) => {
                self.earlier.clear();
                self.values(value);
            }
            _ => {}
        }
    }

    fn values(&mut self, ty: &Type) {
        if ty.is_optional() {
            self.words(&["None"]);
        }
        match ty.required() {
            Type::Bool => self.words(&["True", "False"]),
            Type::Object(named) => self.objects(Wanted::Value(named), None),
            // The braces have not been typed yet, so they come with the first element.
            Type::Set(element) | Type::OrderedSet(element) if self.after.is_empty() => {
                let opening = if matches!(ty.required(), Type::Set(_)) { "{" } else { "o{" };
                if let Type::Object(named) = &**element {
                    self.objects(Wanted::Value(named), Some(opening));
                }
            }
            _ => {}
        }
    }

    /// Offers the files, folders and objects that the path of an import can go on with.
    fn imports(&mut self) {
        let (path, word) = self.typed.split_at(self.typed.rfind('.').map_or(0, |dot| dot + 1));
        let files = self.db.sources().filter_map(|it| it.namespace.strip_prefix(path));
        let mut names: Vec<_> = files.filter_map(|rest| rest.split('.').next()).collect();
        names.sort_unstable();
        names.dedup();
        let query = Query::new(word);
        let (db, parent) = (self.db, path.trim_end_matches('.'));
        let objects = self.vantage.under(parent).into_iter().filter(|(object, rest)| {
            !rest.contains('.') && db.find(&format!("{path}{rest}")) == Some(*object)
        });
        let files = names.into_iter().map(|name| (name, CompletionItemKind::MODULE));
        let objects = objects.map(|(object, _)| (db.name(object), CompletionItemKind::CLASS));
        for (name, kind) in files.chain(objects).filter(|(name, _)| query.fit(name).is_some()) {
            self.add(Offer {
                label: name.to_owned(),
                ..Offer::plain(&format!("{path}{name}"), kind)
            });
        }
    }
}
