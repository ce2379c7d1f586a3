//! Values and patches as people read them. The caller says how objects are named.

use bartizan_nyan::{Database, Key, ObjectId, Value};

use crate::card::tidy;

pub(crate) type Naming<'a> = &'a dyn Fn(ObjectId) -> String;

pub(crate) fn spell_value(value: &Value, name: Naming<'_>) -> String {
    let spell = |value| spell_value(value, name);
    let list = |items: Vec<String>| format!("{{{}}}", items.join(", "));
    match value {
        Value::None => "none".to_owned(),
        Value::Bool(truth) => if *truth { "True" } else { "False" }.to_owned(),
        Value::Int(_) | Value::Float(_) => tidy(value.as_f64().unwrap_or_default()).to_string(),
        Value::Text(text) | Value::File(text) => format!("\"{text}\""),
        Value::Object(object) => name(*object),
        Value::Set(items) | Value::OrderedSet(items) => list(items.iter().map(spell).collect()),
        Value::Dict(pairs) => {
            list(pairs.iter().map(|(a, b)| format!("{}: {}", spell(a), spell(b))).collect())
        }
    }
}

/// A patch's target, and then each of its lines.
pub(crate) fn spell_patch(db: &Database, patch: ObjectId, name: Naming<'_>) -> Vec<String> {
    let target = db.target(patch).map(|target| format!("<{}>", name(target)));
    let lines = db.patch_lines(patch).into_iter().map(|line| {
        let key = match &line.key {
            Key::Whole => String::new(),
            Key::Every => "[*]".to_owned(),
            Key::One(key) => format!("[{}]", spell_value(key, name)),
        };
        let (member, operand) = (&db.member(line.member).name, spell_value(&line.operand, name));
        format!("{member}{key} {} {operand}", line.operator)
    });
    target.into_iter().chain(lines).collect()
}
