//! The API's reference page, written from the API's source.

use bartizan_nyan::{Database, MemberId, ObjectId};

use crate::{api, load};

const INTRODUCTION: &str = "\
# The rule API

Every object that rules can inherit from, with its members. A member with no default must be given a value.
An object also has the members of its parents.

`bartizan doc` writes this page from the API's source in `schema/rules/api`.
";

/// The reference to the rule API, as Markdown.
pub fn reference() -> String {
    let db = load::api_alone();
    let objects: Vec<_> = db.objects().collect();
    let files = objects.chunk_by(|&a, &b| db.span(a).source() == db.span(b).source());
    let (mut contents, mut sections) = (String::new(), String::new());
    for objects in files {
        let file = api::SOURCES[db.span(objects[0]).source()].0;
        let links: Vec<_> = objects.iter().map(|&object| link(&db, object)).collect();
        contents += &format!("| `{file}` | {} |\n", links.join(", "));
        sections += &format!("\n## `{file}`\n{}", preamble(&db, objects[0]));
        sections.extend(objects.iter().map(|&object| entry(&db, object)));
    }
    format!("{INTRODUCTION}\n| File | Objects |\n|---|---|\n{contents}{sections}")
}

/// The comment that opens the file of the object `first`, as against that object's own.
fn preamble(db: &Database, first: ObjectId) -> String {
    let span = db.span(first);
    let before = &api::SOURCES[span.source()].1[..span.bytes().start];
    let opening = before.rsplit_once("\n\n").map_or("", |(opening, _)| opening);
    let lines: Vec<_> =
        opening.lines().filter_map(|it| it.strip_prefix('#')).map(str::trim).collect();
    if lines.is_empty() { String::new() } else { format!("\n{}\n", lines.join("\n")) }
}

/// Its name without the API's namespace.
fn name(db: &Database, object: ObjectId) -> String {
    db.full_name(object).split_off(api::NAMESPACE.len() + 1)
}

fn link(db: &Database, object: ObjectId) -> String {
    let name = name(db, object);
    format!("[{name}](#{})", name.to_lowercase().replace('.', ""))
}

fn entry(db: &Database, object: ObjectId) -> String {
    let mut text = format!("\n### {}\n\n{}\n", name(db, object), db.doc(db.span(object)));
    let listed = |label: &str, items: Vec<String>| {
        (!items.is_empty()).then(|| format!("{label} {}.", items.join(", ")))
    };
    let links = |objects: &[ObjectId]| objects.iter().map(|&it| link(db, it)).collect();
    let heirs: Vec<_> = db.objects().filter(|&it| db.parents(it).contains(&object)).collect();
    let changed = db.lines(object).iter().filter(|it| db.member(it.member).declarer != object);
    let relations = [
        listed("Patches", links(db.target(object).as_slice())),
        listed("Descends from", links(db.parents(object))),
        listed("Heirs:", links(&heirs)),
        listed("Sets", changed.map(|line| format!("`{}`", one_line(db.text(line.span)))).collect()),
    ];
    let relations: Vec<_> = relations.into_iter().flatten().collect();
    if !relations.is_empty() {
        text += &format!("\n{}\n", relations.join(" "));
    }
    if db.declared(object).next().is_some() {
        text +=
            "\n| Member | Type | Default | Unit | Range | Meaning |\n|---|---|---|---|---|---|\n";
        text.extend(db.declared(object).map(|member| row(db, member)));
    }
    text
}

fn row(db: &Database, id: MemberId) -> String {
    let member = db.member(id);
    let line = db.lines(member.declarer).iter().find(|line| line.member == id);
    let default = line.and_then(|line| db.text(line.span).split_once('='));
    let default = default.map_or(String::new(), |(_, value)| format!("`{}`", one_line(value)));
    let doc = one_line(&db.doc(member.span));
    let (rest, range) = doc.rsplit_once("Range: ").unwrap_or((&doc, ""));
    let (meaning, unit) = rest.rsplit_once("Unit: ").unwrap_or((rest, ""));
    let [unit, range] = [unit, range].map(|it| it.trim_end_matches(['.', ' ']));
    let (name, ty, meaning) = (&member.name, &member.ty, meaning.trim().replace('|', "\\|"));
    format!("| `{name}` | `{ty}` | {default} | {unit} | {range} | {meaning} |\n")
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use bartizan_nyan::Type;

    use crate::bounds::Bounds;
    use crate::load::api_alone;

    fn is_numeric(ty: &Type) -> bool {
        match ty.required() {
            Type::Dict(_, inner) | Type::Set(inner) | Type::OrderedSet(inner) => is_numeric(inner),
            plain => matches!(plain, Type::Int | Type::Float),
        }
    }

    #[test]
    fn everything_has_a_doc_comment_and_every_number_a_unit_and_a_range() {
        let db = api_alone();
        for object in db.objects() {
            let name = db.full_name(object);
            assert!(!db.doc(db.span(object)).is_empty(), "{name} has no doc comment");
            for id in db.declared(object) {
                let member = db.member(id);
                let (doc, name) = (db.doc(member.span), format!("{name}.{}", member.name));
                assert!(!doc.is_empty() && !doc.starts_with("Unit:"), "{name} has no doc comment");
                let bounds = Bounds::from_doc(&doc).filter(|_| doc.contains("Unit: "));
                assert_eq!(bounds.is_some(), is_numeric(&member.ty), "{name}: unit and range");
                if let Some((bounds, default)) = bounds.zip(db.value(object, id).ok()) {
                    assert_eq!(bounds.breach(&default), None, "{name}'s default is out of range");
                }
            }
        }
    }
}
