//! Loading small texts and reading values back as they would be written.

use bartizan_nyan::{Database, Diagnostic, ObjectId, Options, Source, Value, load};

/// A source with the version line put in front, so that `body` starts on line 2.
pub(crate) fn source(namespace: &str, body: &str) -> Source {
    let path = format!("{}.nyan", namespace.replace('.', "/"));
    Source::new(&path, namespace, &format!("!version 1\n{body}"))
}

pub(crate) fn problems(body: &str) -> Vec<Diagnostic> {
    load(&[source("t", body)], &Options::default()).1
}

pub(crate) fn codes(diagnostics: &[Diagnostic]) -> Vec<&'static str> {
    diagnostics.iter().map(|diagnostic| diagnostic.code).collect()
}

/// A database that loaded without complaint. Names without a namespace are looked up in `t`.
#[derive(Clone)]
pub(crate) struct Loaded(pub(crate) Database);

impl Loaded {
    pub(crate) fn new(body: &str) -> Self {
        Self::all(&[source("t", body)], &Options::default())
    }

    pub(crate) fn all(sources: &[Source], options: &Options) -> Self {
        let (database, diagnostics) = load(sources, options);
        assert!(diagnostics.is_empty(), "{}", diagnostics[0]);
        Self(database)
    }

    pub(crate) fn object(&self, name: &str) -> ObjectId {
        self.0.find(&format!("t.{name}")).or_else(|| self.0.find(name)).unwrap()
    }

    /// A copy with the patches, which are separated by spaces, applied in turn.
    pub(crate) fn after(&self, patches: &str) -> Self {
        let mut copy = self.clone();
        for patch in patches.split(' ') {
            copy.0.apply(self.object(patch)).unwrap();
        }
        copy
    }

    /// A value as it would be written, or the error.
    pub(crate) fn get(&self, object: &str, member: &str) -> String {
        let object = self.object(object);
        let value =
            self.0.member_named(object, member).and_then(|member| self.0.value(object, member));
        value.map_or_else(|error| error.to_string(), |value| self.show(&value))
    }

    pub(crate) fn show(&self, value: &Value) -> String {
        let braces = |items: Vec<String>| format!("{{{}}}", items.join(", "));
        match value {
            Value::None => "None".to_owned(),
            Value::Bool(truth) => truth.to_string(),
            Value::Int(_) => value.as_f64().unwrap().to_string(),
            Value::Float(number) => format!("{number:?}"),
            Value::Text(text) | Value::File(text) => text.to_string(),
            Value::Object(object) => self.0.full_name(*object),
            Value::Set(elements) | Value::OrderedSet(elements) => {
                braces(elements.iter().map(|element| self.show(element)).collect())
            }
            Value::Dict(pairs) => braces(
                pairs
                    .iter()
                    .map(|(key, value)| format!("{}: {}", self.show(key), self.show(value)))
                    .collect(),
            ),
        }
    }
}

pub(crate) fn imports(text: &str) -> Vec<String> {
    bartizan_nyan::parse(&Source::new("", "", text)).imports().collect()
}
