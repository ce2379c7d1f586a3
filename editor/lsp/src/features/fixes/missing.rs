//! Fixes that add what is missing: a version, a body, a closing mark or a member's value.

use bartizan_nyan::{Meaning, MemberId, ObjectId, Type};

use super::{Fix, Mistake, quoted};
use crate::features::completion::fits;
use crate::snapshot::Snapshot;

const INDENT: &str = "    ";

pub(super) fn fixes(mistake: &Mistake<'_>) -> Option<Fix> {
    let (text, start) = (mistake.text, mistake.bytes.start);
    let at = |offset: usize| offset..offset;
    match mistake.diagnostic.code {
        "missing-version" => Some(Fix::new("Add `!version 1`", 0..0, "!version 1\n")),
        "empty-object" => {
            let body = format!("\n{}{INDENT}pass", &text.as_str()[text.indentation(start)]);
            Some(Fix::new("Add `pass`", at(text.line_at(mistake.statement()?.end).end), body))
        }
        "unclosed-string" => {
            Some(Fix::new("Add the closing quote", at(text.line_at(start).end), mistake.marked()))
        }
        "unclosed-bracket" => {
            let closer = quoted(mistake.help().strip_prefix("add the missing ")?).next()?;
            let statement = mistake.statement()?;
            let code = &text.as_str()[statement.clone()];
            // A header's colon stays last, and a bracket that ends a line is closed on another.
            let end = statement.end - usize::from(closer != "}" && code.ends_with(':'));
            let ends_line = text.as_str()[mistake.bytes.end..end.max(mistake.bytes.end)]
                .trim_start_matches(' ')
                .starts_with(['\n', '#']);
            let indent = &text.as_str()[text.indentation(statement.start)];
            let new = if ends_line { format!("\n{indent}{closer}") } else { closer.to_owned() };
            Some(Fix::new(format!("Add the missing `{closer}`"), at(end), new))
        }
        "missing-member" => members(mistake),
        _ => None,
    }
}

/// Gives each member that the diagnostic names a first value, for the user to change.
fn members(mistake: &Mistake<'_>) -> Option<Fix> {
    let ((snapshot, source), text) = (mistake.source?, mistake.text);
    let Meaning::Object(object) = snapshot.mention_at(source, mistake.bytes.start)?.meaning else {
        return None;
    };
    let (db, outline) = (snapshot.db(), snapshot.outline(source));
    let header = mistake.statement()?;
    let mut indent = format!("\n{}{INDENT}", &text.as_str()[text.indentation(header.start)]);
    let (mut part, mut lines, mut end) = (object, String::new(), header.end);
    if let Some(help) = mistake.help().strip_prefix("nest ") {
        let (name, _) = quoted(help).next()?.split_once('(')?;
        part = snapshot.objects.held(object).into_iter().find(|&it| db.name(it) == name)?;
        lines = format!("{indent}{name}({}):", db.vantage(source, Some(object)).spell(part)?);
        indent += INDENT;
        end = outline.objects.iter().find(|it| it.0 == object)?.1.bytes().end;
    }
    let (_, listed) = mistake.diagnostic.message.rsplit_once("no value for ")?;
    for name in quoted(listed) {
        let value = first_value(snapshot, object, db.member_named(part, name).ok()?);
        lines += &format!("{indent}{name} = {value}");
    }
    let title = format!("Add {}", listed.replace(" or ", " and "));
    let line_end = text.line_at(end).end;
    let next = outline.statements.iter().find(|it| it.bytes().start > header.start);
    let filler = next.filter(|&&it| part == object && matches!(db.text(it), "pass" | "..."));
    Some(match filler {
        Some(filler) => Fix::new(title, filler.bytes(), lines.trim_start()),
        None => Fix::new(title, line_end..line_end, lines),
    })
}

/// The plainest value that a member can have in `object`. Nothing, if no object would do.
fn first_value(snapshot: &Snapshot, object: ObjectId, member: MemberId) -> String {
    let (db, declared) = (snapshot.db(), snapshot.db().member(member));
    match &declared.ty {
        Type::Int | Type::Float => {
            let range = snapshot.objects.range(member).unwrap_or(1.0..=1.0);
            1f64.min(*range.end()).max(*range.start()).to_string()
        }
        Type::Bool => "False".to_owned(),
        Type::Text if &*declared.name == "name" => format!("\"{}\"", db.name(object)),
        Type::Text | Type::File => "\"\"".to_owned(),
        Type::Set(_) | Type::Dict(..) => "{}".to_owned(),
        Type::OrderedSet(_) => "o{}".to_owned(),
        Type::Optional(_) => "None".to_owned(),
        Type::Object(ty) => {
            let vantage = db.vantage(db.span(object).source(), Some(object));
            let mut fitting = db.objects().filter(|&it| it != ty.object && fits(db, it, ty));
            fitting.find_map(|it| vantage.spell(it)).unwrap_or_default()
        }
    }
}
