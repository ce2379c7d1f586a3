//! Digests, by which two machines tell whether they have the same rules.

use std::fmt;

use bartizan_nyan::{Database, Key, Line, ObjectId, Value};
use serde::{Deserialize, Serialize};
use sha2::{Digest as _, Sha256};

use crate::load::Loaded;
use crate::schema::in_api;
use crate::{Rules, api, lint};

/// The API's files, and its objects and members elsewhere, that play no part in the simulation.
const ART_FILES: [&str; 5] =
    ["art.nyan", "guide.nyan", "interface.nyan", "media.nyan", "sound.nyan"];
const ART_OBJECTS: [&str; 2] = ["Animation", "Sprite"];
const ART_MEMBERS: [&str; 3] = ["colour", "description", "name"];

/// A SHA-256 digest. It displays in hexadecimal, and a precision shortens it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Digest(pub [u8; 32]);

impl Digest {
    /// The digest of some bytes.
    pub fn of(bytes: &[u8]) -> Self {
        Self(Sha256::digest(bytes).into())
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0.map(|byte| format!("{byte:02x}")).concat())
    }
}

/// Digests a series of fields, so that no two series come to the same bytes.
#[derive(Default)]
pub(crate) struct Digester(Sha256);

impl Digester {
    pub(crate) fn add(&mut self, tag: u8, field: impl AsRef<[u8]>) {
        self.0.update([tag]);
        self.0.update((field.as_ref().len() as u32).to_le_bytes());
        self.0.update(field);
    }

    pub(crate) fn finish(self) -> Digest {
        Digest(self.0.finalize().into())
    }

    fn add_value(&mut self, db: &Database, value: &Value) {
        match value {
            Value::None => self.add(b'n', []),
            Value::Bool(truth) => self.add(b'b', [u8::from(*truth)]),
            Value::Int(number) => self.add(b'i', number.to_le_bytes()),
            Value::Float(number) => self.add(b'f', number.to_le_bytes()),
            Value::Text(text) | Value::File(text) => self.add(b't', &**text),
            Value::Object(object) => self.add(b'o', db.full_name(*object)),
            Value::Set(all) | Value::OrderedSet(all) => {
                all.iter().for_each(|value| self.add_value(db, value));
            }
            Value::Dict(pairs) => {
                pairs
                    .iter()
                    .flat_map(|(key, value)| [key, value])
                    .for_each(|it| self.add_value(db, it));
            }
        }
    }

    fn add_object(&mut self, db: &Database, object: ObjectId) {
        self.add(b'O', db.full_name(object));
        db.parents(object).iter().for_each(|&parent| self.add(b'P', db.full_name(parent)));
        db.target(object).into_iter().for_each(|target| self.add(b'T', db.full_name(target)));
        for addition in db.additions(object) {
            self.add(if addition.in_front { b'<' } else { b'>' }, db.full_name(addition.parent));
        }
    }

    fn add_line(&mut self, db: &Database, line: &Line) {
        self.add(b'L', &*db.member(line.member).name);
        match &line.key {
            Key::Whole => {}
            Key::One(key) => self.add_value(db, key),
            Key::Every => self.add(b'*', []),
        }
        self.add(b'=', [line.operator as u8, line.overrides as u8]);
        self.add_value(db, &line.operand);
    }
}

impl Loaded {
    /// By object: whether it is only seen or heard. What has an id is not, since ids are hashed.
    fn art(&self) -> Vec<bool> {
        let (db, schema) = (&self.written, &self.schema);
        let is_root = |object: ObjectId| {
            let file = api::SOURCES.get(db.span(object).source());
            file.is_some_and(|it| {
                ART_FILES.contains(&it.0) || ART_OBJECTS.contains(&db.name(object))
            })
        };
        let subject = schema.api("Subject");
        let is_art = |object: ObjectId| {
            let order = db.order(db.target(object).unwrap_or(object));
            order.iter().any(|&from| is_root(from)) && order.iter().all(|&it| Some(it) != subject)
        };
        let mut art = vec![false; db.object_count()];
        db.objects().for_each(|object| art[object.index()] = is_art(object));
        art
    }

    fn digest_packs(&self) -> Vec<Option<Digest>> {
        let (db, art) = (&self.written, self.art());
        let is_art = |line: &Line| {
            let (member, mut values) = (db.member(line.member), lint::values_put(line).peekable());
            in_api(member.span) && ART_MEMBERS.contains(&&*member.name)
                || values.peek().is_some()
                    && values.all(|it| matches!(it, Value::Object(object) if art[object.index()]))
        };
        let mut digesters: Vec<Option<Digester>> = self.packs.iter().map(|_| None).collect();
        for object in db.objects().filter(|object| !art[object.index()]) {
            let Some((pack, _)) = self.file_of(db.span(object)) else { continue };
            let lines: Vec<_> = db.lines(object).iter().filter(|line| !is_art(line)).collect();
            let is_idle = db.target(object).is_some()
                && db.container(object).is_none()
                && lines.is_empty()
                && db.additions(object).is_empty();
            if !is_idle {
                let digester = digesters[pack].get_or_insert_default();
                digester.add_object(db, object);
                lines.into_iter().for_each(|line| digester.add_line(db, line));
            }
        }
        digesters.into_iter().map(|digester| digester.map(Digester::finish)).collect()
    }
}

impl Rules {
    /// For each pack, a digest of what it does to a match: not of its art, sounds, names, comments
    /// or layout. It is `None` for a pack that has only those.
    #[doc(hidden)]
    pub fn digests(&self) -> &[Option<Digest>] {
        self.loaded.digests.get_or_init(|| self.loaded.digest_packs())
    }
}
