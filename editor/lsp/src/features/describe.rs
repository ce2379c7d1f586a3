//! Says what an object or a member is, and what its values come to.

use bartizan_nyan::{Database, Meaning, MemberId, ObjectId, Span, Value, Vantage};
use lsp_types::{Hover, HoverContents, TextDocumentPositionParams};

use super::{Cursor, range};
use crate::markup::Markup;
use crate::snapshot::Snapshot;
use crate::workspace::Workspace;

/// How many members, parts, elements or lines one list shows.
const LISTED: usize = 30;

pub(super) fn hover(workspace: &Workspace, at: &TextDocumentPositionParams) -> Option<Hover> {
    let cursor = Cursor::new(workspace, at)?;
    let (snapshot, mention) = (cursor.snapshot, cursor.mention()?);
    let vantage = snapshot.db().vantage(cursor.source, mention.within);
    let describer = Describer { snapshot, vantage: &vantage };
    let mut markup = Markup::new(workspace.client.markdown_in_hover);
    match mention.meaning {
        Meaning::Object(object) => describer.object(&mut markup, object),
        Meaning::Member(member) => describer.member(&mut markup, member, mention.within?),
        Meaning::Source(source) => markup.prose(&snapshot.files[source].label),
    }
    let contents = HoverContents::Markup(markup.finish());
    Some(Hover { contents, range: Some(range(snapshot, mention.span)) })
}

/// Describes things with the names that they have from one place.
pub(super) struct Describer<'a> {
    pub(super) snapshot: &'a Snapshot,
    pub(super) vantage: &'a Vantage<'a>,
}

impl Describer<'_> {
    /// The objects with every top-level patch applied, which is what values are read from.
    fn db(&self) -> &Database {
        self.snapshot.objects.database()
    }

    /// An object's header, title, aliases and comment.
    pub(super) fn introduce(&self, markup: &mut Markup, object: ObjectId) {
        let db = self.db();
        let target = db.target(object).map(|it| format!("<{}>", self.name(it))).unwrap_or_default();
        let parents = list(db.parents(object).iter().map(|&parent| self.name(parent)));
        markup.code(&[format!("{}{target}({parents})", db.full_name(object))]);
        if object == db.builtin() {
            return markup.prose("Everything descends from it.");
        }
        let title = self.snapshot.title(object).into_iter();
        markup.prose(&list(title.chain(self.snapshot.objects.aliases(object)).map(str::to_owned)));
        markup.doc(&db.doc(db.span(object)));
    }

    fn object(&self, markup: &mut Markup, object: ObjectId) {
        let db = self.db();
        self.introduce(markup, object);
        if object == db.builtin() || db.target(object).is_some() {
            return;
        }
        if self.snapshot.is_api(db.span(object)) {
            let members = db.order(object).iter().flat_map(|&from| db.declared(from));
            return markup.code(&cut(members.map(|member| self.declaration(object, member))));
        }
        let mut lines = cut(self.settings(object).into_iter());
        lines.extend(cut(self.snapshot.objects.held(object).into_iter().map(|it| self.part(it))));
        markup.code(&lines);
    }

    /// One line for something that an object has.
    fn part(&self, part: ObjectId) -> String {
        let (db, name) = (self.db(), self.db().name(part));
        let (header, body) = match db.target(part) {
            Some(target) => {
                let lines = db.lines(part).iter().map(|line| self.quote(line.span));
                (format!("{name}<{}>", self.name(target)), list(lines))
            }
            None => {
                let header = format!("{name}({})", self.snapshot.sort(part));
                (header, list(self.settings(part).into_iter()))
            }
        };
        if body.is_empty() { header } else { format!("{header}: {body}") }
    }

    /// The values of an object that are not just the API's defaults.
    fn settings(&self, object: ObjectId) -> Vec<String> {
        let db = self.db();
        let members = db.order(object).iter().rev().flat_map(|&from| db.declared(from));
        // Aliases are shown with the title, and heirs do not have them.
        let set = members.filter(|&member| {
            self.makers(object, member).iter().any(|&(_, span)| !self.snapshot.is_api(span))
                && &*db.member(member).name != "aliases"
        });
        let settings = set.filter_map(|member| {
            let value = self.value(&db.value(object, member).ok()?);
            Some(format!("{} = {value}", db.member(member).name))
        });
        settings.collect()
    }

    /// A member with its type and any value that `object` has for it.
    pub(super) fn declaration(&self, object: ObjectId, member: MemberId) -> String {
        let (declared, value) = (self.db().member(member), self.db().value(object, member));
        let value = value.map(|value| format!(" = {}", self.value(&value))).unwrap_or_default();
        format!("{} : {}{value}", declared.name, declared.ty)
    }

    /// A member that is named in `within`. In a patch, the value is that of the target.
    fn member(&self, markup: &mut Markup, member: MemberId, within: ObjectId) {
        let (db, declared) = (self.db(), self.db().member(member));
        let declaration = self.declaration(declared.declarer, member);
        markup.code(&[format!("{}.{declaration}", db.name(declared.declarer))]);
        markup.doc(&db.doc(declared.span));
        let owner = self.snapshot.chain(within).last().unwrap_or(within);
        let makers = self.makers(owner, member);
        if owner != within && db.container(within).is_some() {
            // The host applies it to many things, each with a value of its own.
            if self.snapshot.is_api(db.span(owner)) {
                return;
            }
        } else if owner == declared.declarer && makers.len() < 2 {
            return;
        }
        let (name, member_name) = (self.snapshot.path_in_file(owner), &declared.name);
        match db.value(owner, member) {
            Ok(value) => markup.code(&[format!("{name}.{member_name} = {}", self.value(&value))]),
            Err(cause) => markup.prose(&cause.to_string()),
        }
        let quotes: Vec<_> = makers.iter().map(|&(_, span)| self.quote(span)).collect();
        let width = quotes.iter().map(|it| it.chars().count()).filter(|&it| it < 40).max();
        let lines = makers.iter().zip(&quotes).map(|(&(holder, span), quote)| {
            let (holder, width) = (self.snapshot.path_in_file(holder), width.unwrap_or(0));
            format!("{quote:width$}  # {holder}, {}", self.snapshot.cite(span))
        });
        if !makers.is_empty() {
            markup.prose("Made by:");
            markup.code(&cut(lines));
        }
    }

    /// The lines that make a value, in the order that they act, each with the object it is in.
    fn makers(&self, object: ObjectId, member: MemberId) -> Vec<(ObjectId, Span)> {
        let mut makers = Vec::new();
        for (holder, line) in self.db().value_lines(object, member) {
            // A line that replaced another with `@` is among its own patches.
            let patches = line.patched_by.rsplit(|&patch| patch == line.span).next();
            let spans = [&line.span].into_iter().chain(patches.unwrap_or_default());
            let is_own = |span| self.snapshot.db().lines(holder).iter().any(|it| it.span == span);
            makers.extend(spans.map(|&span| match is_own(span) {
                true => (holder, span),
                false => (self.writer(span).unwrap_or(holder), span),
            }));
        }
        makers
    }

    /// The object in whose text a line stands.
    fn writer(&self, line: Span) -> Option<ObjectId> {
        self.snapshot.mention_at(line.source(), line.bytes().start)?.within
    }

    /// A statement on one line.
    fn quote(&self, span: Span) -> String {
        let lines = self.db().text(span).lines().map(str::trim);
        lines.filter(|line| !line.starts_with('#')).collect::<Vec<_>>().join(" ")
    }

    fn name(&self, object: ObjectId) -> String {
        self.vantage.spell(object).unwrap_or_else(|| self.db().full_name(object))
    }

    /// A value as it would be written.
    fn value(&self, value: &Value) -> String {
        let all = |values: &[Value]| list(values.iter().map(|it| self.value(it)));
        match value {
            Value::None => "None".to_owned(),
            Value::Bool(truth) => if *truth { "True" } else { "False" }.to_owned(),
            Value::Int(i64::MAX) => "inf".to_owned(),
            Value::Int(i64::MIN) => "-inf".to_owned(),
            Value::Int(number) => number.to_string(),
            // Twelve digits leave out what binary arithmetic adds to a decimal.
            Value::Float(number) => format!("{number:.11e}").parse().unwrap_or(*number).to_string(),
            Value::Text(text) | Value::File(text) => format!("\"{text}\""),
            Value::Object(object) => self.name(*object),
            Value::Set(elements) => format!("{{{}}}", all(elements)),
            Value::OrderedSet(elements) => format!("o{{{}}}", all(elements)),
            Value::Dict(pairs) => {
                let pair = |(key, value): &_| format!("{}: {}", self.value(key), self.value(value));
                format!("{{{}}}", list(pairs.iter().map(pair)))
            }
        }
    }
}

/// The first few items, and a mark if there are more.
fn cut(mut items: impl Iterator<Item = String>) -> Vec<String> {
    let mut first: Vec<_> = items.by_ref().take(LISTED).collect();
    first.extend(items.next().map(|_| "…".to_owned()));
    first
}

fn list(items: impl Iterator<Item = String>) -> String {
    cut(items).join(", ")
}
