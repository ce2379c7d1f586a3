//! `bartizan eval`.

mod imports;

use std::path::PathBuf;

use anyhow::Result;
use bartizan_nyan::{Database, Diagnostic, ObjectId, Place, Severity, Value, closest};
use serde_json::{Value as Json, json};

pub(super) use self::imports::load;
use super::printable;
use super::shared::packs::fail_with_json;

/// Load plain nyan, with no API or manifest, apply patches and print a value
#[derive(clap::Args)]
pub(super) struct Eval {
    /// The folder that namespaces count from
    root: PathBuf,
    /// The file to load, with all that it imports
    file: PathBuf,
    /// The full name of a patch to apply; may be repeated
    #[arg(long, value_name = "PATCH")]
    apply: Vec<String>,
    /// The full name of an object, and the member to print
    #[arg(long, num_args = 2, value_names = ["OBJECT", "MEMBER"], action = clap::ArgAction::Set)]
    get: Vec<String>,
    /// Print the value, or the errors, as JSON
    #[arg(long)]
    json: bool,
}

impl Eval {
    pub(super) fn run(self) -> Result<()> {
        let (mut db, diagnostics) = load(&self.root, &self.file);
        if diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error) {
            return Err(fail_with_json(&diagnostics, self.json));
        }
        diagnostics.iter().for_each(|warning| eprintln!("{warning}\n"));
        let value = self.evaluate(&mut db).map_err(|error| fail_with_json(&[*error], self.json))?;
        match value.map(|value| to_json(&db, &value)) {
            value if self.json => say!("{}", json!({"value": value}))?,
            Some(Json::String(text)) => say!("{}", printable(&text))?,
            Some(value) => say!("{}", printable(&value.to_string()))?,
            None => eprintln!("loaded {}", super::counted(db.objects().count(), "object")),
        }
        // The process is about to end, which frees a large database far sooner than this would.
        std::mem::forget(db);
        Ok(())
    }

    fn evaluate(&self, db: &mut Database) -> Result<Option<Value>, Box<Diagnostic>> {
        for patch in &self.apply {
            db.apply(self.object(db, patch)?)?;
        }
        let [object, member] = &self.get[..] else { return Ok(None) };
        let object = self.object(db, object)?;
        let value = db.member_named(object, member).and_then(|member| db.value(object, member));
        value.map(Some).map_err(|cause| {
            let place = db.place(cause.span().unwrap_or(db.span(object)));
            let help = db.member_help(object, member).filter(|_| cause.code() == "unknown-member");
            Diagnostic::error(cause.code(), place, cause.to_string()).with_any_help(help).into()
        })
    }

    fn object(&self, db: &Database, name: &str) -> Result<ObjectId, Box<Diagnostic>> {
        db.find(name).ok_or_else(|| {
            let known: Vec<_> = db.objects().map(|object| db.full_name(object)).collect();
            let tail = known.iter().find(|full| full.ends_with(&format!(".{name}")));
            let near = tail.map(|it| &**it).or_else(|| closest(name, known.iter().map(|it| &**it)));
            let place = Place::whole_file(&self.root.join(&self.file).display().to_string());
            Diagnostic::error("unknown-object", place, format!("no object is called `{name}`"))
                .with_any_help(near.map(|near| format!("did you mean `{near}`?")))
                .into()
        })
    }
}

/// Sets are sorted, keys are strings, objects are full names and infinities are words.
fn to_json(db: &Database, value: &Value) -> Json {
    let list = |items: &[Value]| items.iter().map(|item| to_json(db, item)).collect::<Vec<_>>();
    match value {
        _ if value.as_f64() == Some(f64::INFINITY) => json!("inf"),
        _ if value.as_f64() == Some(f64::NEG_INFINITY) => json!("-inf"),
        Value::None => Json::Null,
        Value::Bool(truth) => json!(truth),
        Value::Int(number) => json!(number),
        Value::Float(number) => json!(number),
        Value::Text(text) | Value::File(text) => json!(**text),
        Value::Object(object) => json!(db.full_name(*object)),
        Value::OrderedSet(items) => list(items).into(),
        Value::Set(items) => {
            let mut sorted: Vec<_> = items.iter().map(Value::as_f64).zip(list(items)).collect();
            sorted.sort_by(|(a, x), (b, y)| {
                let by_size = a.unwrap_or(0.0).total_cmp(&b.unwrap_or(0.0));
                let rest = |it: &Json| (it.as_i64(), it.as_bool(), it.as_str().map(str::to_owned));
                by_size.then_with(|| rest(x).cmp(&rest(y)))
            });
            sorted.into_iter().map(|(_, item)| item).collect()
        }
        Value::Dict(pairs) => (pairs.iter())
            .map(|(key, value)| match to_json(db, key) {
                Json::String(key) => (key, to_json(db, value)),
                key => (key.to_string(), to_json(db, value)),
            })
            .collect(),
    }
}
