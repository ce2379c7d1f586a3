//! A `serde` deserializer from nyan objects into the API's Rust mirrors.
//!
//! A struct named after an API object is offered exactly that object's members. A field renamed
//! to an API object is read from the object itself, according to its type:
//!
//! | Type | Gets |
//! |---|---|
//! | `Vec<T>` | everything it has that descends from that API object |
//! | `Option<T>` | of an entity, the last of those; of an ability, itself if that is a second parent |
//! | a struct | the members it inherits from that API object, as a group |
//! | an id or `ObjectName` | its own |
//!
//! An enum takes the first variant that is named after one of the object's ancestors.

use std::cell::{Cell, RefCell};
use std::fmt::Display;
use std::sync::Arc;

use bartizan_nyan::{Diagnostic, MemberId, ObjectId, Span, Value};
use rustc_hash::FxHashMap;
use serde::de::value::{BorrowedStrDeserializer, MapAccessDeserializer};
use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeOwned, DeserializeSeed, IntoDeserializer, MapAccess, Visitor};
use serde::forward_to_deserialize_any;

use crate::api::{Fixed, GameEntity, Refresh};
use crate::part::Part;
use crate::schema::{Schema, in_api};
use crate::tree::{AVAILABLE, Tree, current};

/// How deep objects may contain one another, by nesting or by naming.
const MAX_DEPTH: u32 = 16;
/// How many objects one may contain in all. Sharing lets a short file describe a vast tree.
const MAX_OBJECTS: u32 = 200_000;
/// The same for compound conditions, which are weighed again and again during a match.
const MAX_CONDITIONS: u32 = 1_000;

/// The index of each object in each table of ids that holds it.
pub(crate) type Numbers = FxHashMap<(&'static str, ObjectId), u32>;

#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub(crate) struct ReadError {
    message: String,
    span: Option<Span>,
    code: &'static str,
}

/// The code of a failure to read an object that lacks a value or an ancestor.
pub(crate) const INCOMPLETE: &str = "incomplete-object";

impl de::Error for ReadError {
    fn custom<T: Display>(message: T) -> Self {
        Self { message: message.to_string(), span: None, code: "invalid-value" }
    }
}

type Result<T> = std::result::Result<T, ReadError>;

fn fail<T>(message: impl Display) -> Result<T> {
    Err(de::Error::custom(message))
}

fn incomplete<T>(message: impl Display) -> Result<T> {
    Err(ReadError { code: INCOMPLETE, ..de::Error::custom(message) })
}

#[derive(Clone, Copy)]
pub(crate) struct Reader<'a> {
    pub(crate) schema: &'a Schema,
    pub(crate) numbers: &'a Numbers,
}

impl Reader<'_> {
    /// Reads an object as its source defines it.
    pub(crate) fn object<T: DeserializeOwned>(
        self,
        object: ObjectId,
    ) -> std::result::Result<T, Box<Diagnostic>> {
        self.read(self.schema.part(object), None, &[])
    }

    /// Reads an object as forms and upgrades have left it.
    pub(crate) fn tree<T: DeserializeOwned>(
        self,
        tree: &Tree,
    ) -> std::result::Result<T, Box<Diagnostic>> {
        self.read(&tree.own, Some(&tree.parts), &tree.inner)
    }

    /// `entity`, which was read from `old`, as `new` has it. Only the abilities that differ are read.
    /// `None` if more has changed than the values of some, and whether it is available.
    pub(crate) fn refreshed(
        self,
        entity: &GameEntity,
        old: &Tree,
        new: &Tree,
    ) -> Option<GameEntity> {
        let (db, pairs) = (&self.schema.db, old.parts.iter().zip(&new.parts));
        let availability = new.own.member(db, AVAILABLE)?;
        let &Value::Bool(available) = new.own.get(availability)? else { return None };
        let mut values = old.own.values.iter().zip(&new.own.values);
        let alike = old.own.object == new.own.object
            && values.all(|(old, new)| new.0 == availability || old == new)
            && old.inner == new.inner
            && old.parts.iter().map(|it| it.object).eq(new.parts.iter().map(|it| it.object));
        let changed = pairs.filter(|(old, new)| old != new);
        let lineage = alike.then_some(changed)?.flat_map(|(_, part)| db.order(part.object));
        let stale =
            lineage.filter(|&&it| in_api(db.span(it))).map(|&it| (db.name(it), it)).collect();
        let mut entity = self.walk(&new.own, Some(&new.parts), &new.inner, |object| {
            entity.refreshed(&Stale { object, stale })
        })?;
        entity.available = available;
        Some(entity)
    }

    fn read<T: DeserializeOwned>(
        self,
        part: &Part,
        held: Option<&[Arc<Part>]>,
        inner: &[Arc<Part>],
    ) -> std::result::Result<T, Box<Diagnostic>> {
        let db = &self.schema.db;
        self.walk(part, held, inner, |object| T::deserialize(object)).map_err(|error| {
            let place = db.place(error.span.unwrap_or(db.span(part.object)));
            Box::new(Diagnostic::error(error.code, place, error.message))
        })
    }

    fn walk<T>(
        self,
        part: &Part,
        held: Option<&[Arc<Part>]>,
        inner: &[Arc<Part>],
        read: impl FnOnce(Object<'_>) -> T,
    ) -> T {
        let db = &self.schema.db;
        let lineage = held.into_iter().flatten().flat_map(|part| db.order(part.object));
        let ancestors = &lineage.copied().filter(|&it| in_api(db.span(it))).collect::<Vec<_>>();
        let walk = Walk {
            reader: self,
            inner,
            ancestors,
            budget: &Cell::new(MAX_OBJECTS),
            depth: 0,
            source: 0,
        };
        read(Object { walk, part, held })
    }
}

/// An entity, with the API objects that its changed abilities descend from.
struct Stale<'a> {
    object: Object<'a>,
    stale: Vec<(&'a str, ObjectId)>,
}

impl Refresh for Stale<'_> {
    fn refresh<T: DeserializeOwned>(&self, api: &str, field: &mut T) -> Option<()> {
        if let Some(&(_, api)) = self.stale.iter().find(|(name, _)| *name == api) {
            *field =
                T::deserialize(Itself { object: self.object, api, grouped: &RefCell::default() })
                    .ok()?;
        }
        Some(())
    }
}

/// How far one read has come.
#[derive(Clone, Copy)]
struct Walk<'a> {
    reader: Reader<'a>,
    inner: &'a [Arc<Part>],
    /// The API objects that the outermost object's parts descend from. Most are not among them.
    ancestors: &'a [ObjectId],
    budget: &'a Cell<u32>,
    depth: u32,
    /// The rule file that the path being read starts from.
    source: usize,
}

impl<'a> Walk<'a> {
    fn into(self, part: &'a Part) -> Object<'a> {
        Object { walk: Walk { depth: self.depth + 1, ..self }, part, held: None }
    }
}

#[derive(Clone, Copy)]
struct Object<'a> {
    walk: Walk<'a>,
    part: &'a Part,
    /// Its parts, where they may differ from the source's.
    held: Option<&'a [Arc<Part>]>,
}

impl<'a> Object<'a> {
    fn schema(self) -> &'a Schema {
        self.walk.reader.schema
    }

    fn name(self) -> String {
        self.schema().db.full_name(self.part.object)
    }

    /// What it has that descends from `api`. Incomplete parts are a lint's business.
    fn having(self, api: ObjectId) -> Vec<Object<'a>> {
        let schema = self.schema();
        let fits = |part: &&Arc<Part>| {
            schema.db.descends(part.object, api)
                && schema.db.target(part.object).is_none()
                && part.missing().next().is_none()
        };
        let inner = |part: &'a Arc<Part>| self.walk.into(part);
        match self.held {
            Some(_) if !self.walk.ancestors.contains(&api) => Vec::new(),
            Some(parts) => parts.iter().filter(fits).map(inner).collect(),
            None => {
                let held = schema.held_by(self.part).into_iter();
                held.map(|object| current(schema, self.walk.inner, object))
                    .filter(fits)
                    .map(inner)
                    .collect()
            }
        }
    }

    /// The line that last changed `member`.
    fn line_of(self, member: MemberId) -> Option<Span> {
        let changed = self.part.changes.iter().rfind(|change| change.member == member);
        changed.map(|change| change.line).or_else(|| {
            let (_, line) = self.schema().db.value_lines(self.part.object, member).pop()?;
            Some(*line.patched_by.last().unwrap_or(&line.span))
        })
    }
}

impl<'de> de::Deserializer<'de> for Object<'de> {
    type Error = ReadError;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value> {
        fail(format_args!("`{}` is an object, where a plain value is needed", self.name()))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        let Some(api) = self.schema().api(name) else {
            return fail(format_args!("the API has no object `{name}`"));
        };
        if self.walk.depth > MAX_DEPTH {
            return fail(format_args!(
                "`{}` contains itself, or lies more than {MAX_DEPTH} objects deep",
                self.name()
            ));
        }
        let most = if ["AtLeast", "AllOf", "NoneOf"].contains(&name) {
            MAX_CONDITIONS
        } else {
            MAX_OBJECTS
        };
        let Some(left) = self.walk.budget.get().checked_sub(MAX_OBJECTS / most) else {
            return fail(format_args!("this is made of more than {most} objects"));
        };
        self.walk.budget.set(left);
        visitor.visit_map(Fields {
            object: self,
            own: self.schema().renamed(api, fields).iter(),
            members: self.schema().fields(api).iter(),
            grouped: RefCell::default(),
            next: None,
        })
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value> {
        if name == "ObjectName" {
            return visitor.visit_newtype_struct(self.name().into_deserializer());
        }
        match self.walk.reader.numbers.get(&(name, self.part.object)) {
            Some(&index) => visitor.visit_newtype_struct(index.into_deserializer()),
            None if name.ends_with("Id") => {
                incomplete(format_args!("`{}` is only a base; name one of its heirs", self.name()))
            }
            None => visitor.visit_newtype_struct(self),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        match variants.iter().find(|variant| self.schema().is(self.part.object, variant)) {
            Some(&variant) => visitor.visit_enum(MapAccessDeserializer::new(MapDeserializer::new(
                [(variant, self)].into_iter(),
            ))),
            None => incomplete(format_args!(
                "`{}` must descend from one of: {}",
                self.name(),
                variants.join(", ")
            )),
        }
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_unit()
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option
        unit_struct seq tuple tuple_struct map identifier ignored_any
    }
}

/// A struct's fields: first those read from the object itself, then the members they left.
struct Fields<'a> {
    object: Object<'a>,
    own: std::slice::Iter<'a, (&'static str, ObjectId)>,
    members: std::slice::Iter<'a, MemberId>,
    grouped: RefCell<Vec<MemberId>>,
    next: Option<Field>,
}

#[derive(Clone, Copy)]
enum Field {
    Itself(ObjectId),
    Member(MemberId),
}

impl<'de> MapAccess<'de> for Fields<'de> {
    type Error = ReadError;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>> {
        let schema = self.object.schema();
        let itself = self.own.next().map(|&(name, api)| (name, Field::Itself(api)));
        let field = itself.or_else(|| {
            let &member = self.members.find(|member| !self.grouped.borrow().contains(member))?;
            Some((&*schema.db.member(member).name, Field::Member(member)))
        });
        self.next = field.map(|(_, field)| field);
        field.map(|(name, _)| seed.deserialize(BorrowedStrDeserializer::new(name))).transpose()
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value> {
        let object = self.object;
        match self.next.take() {
            Some(Field::Itself(api)) => {
                seed.deserialize(Itself { object, api, grouped: &self.grouped })
            }
            Some(Field::Member(member)) => {
                let Some(value) = object.part.get(member) else {
                    let name = &object.schema().db.member(member).name;
                    return incomplete(format_args!(
                        "`{}` has no value for `{name}`",
                        object.name()
                    ));
                };
                let line = matches!(value, Value::File(_)).then(|| object.line_of(member));
                let walk = Walk { source: line.flatten().map_or(0, Span::source), ..object.walk };
                seed.deserialize(Plain { walk, value }).map_err(|error| ReadError {
                    span: error.span.or_else(|| object.line_of(member)),
                    ..error
                })
            }
            None => fail("a value was asked for before its key"),
        }
    }
}

/// A field that is read from the object itself, with regard to the API object `api`.
struct Itself<'a, 'f> {
    object: Object<'a>,
    api: ObjectId,
    grouped: &'f RefCell<Vec<MemberId>>,
}

impl<'de> de::Deserializer<'de> for Itself<'de, '_> {
    type Error = ReadError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_seq(SeqDeserializer::new(self.object.having(self.api).into_iter()))
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let Self { object, api, .. } = self;
        let last = match object.held {
            Some(_) => object.having(api).pop(),
            None => object.schema().db.descends(object.part.object, api).then_some(object),
        };
        match last {
            Some(last) => visitor.visit_some(last),
            None => visitor.visit_none(),
        }
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        self.grouped.borrow_mut().extend(self.object.schema().fields(self.api));
        self.object.deserialize_struct(name, fields, visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value> {
        self.object.deserialize_newtype_struct(name, visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        self.object.deserialize_enum(name, variants, visitor)
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit
        unit_struct seq tuple tuple_struct map identifier ignored_any
    }
}

/// The value of a member.
#[derive(Clone, Copy)]
struct Plain<'a> {
    walk: Walk<'a>,
    value: &'a Value,
}

impl<'a> Plain<'a> {
    fn object(self) -> Option<Object<'a>> {
        let Value::Object(object) = self.value else { return None };
        Some(self.walk.into(self.walk.reader.schema.part(*object)))
    }
}

impl<'de> de::Deserializer<'de> for Plain<'de> {
    type Error = ReadError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let plain = |value| Plain { value, ..self };
        match self.value {
            Value::None => visitor.visit_none(),
            Value::Bool(value) => visitor.visit_bool(*value),
            Value::Int(value) => visitor.visit_i64(*value),
            Value::Float(value) => visitor.visit_f64(*value),
            Value::Text(text) => visitor.visit_str(text),
            Value::File(path) => visitor.visit_string(format!("{}:{path}", self.walk.source)),
            Value::Object(object) => {
                visitor.visit_string(self.walk.reader.schema.db.full_name(*object))
            }
            Value::Set(items) | Value::OrderedSet(items) => {
                visitor.visit_seq(SeqDeserializer::new(items.iter().map(plain)))
            }
            Value::Dict(pairs) => visitor
                .visit_map(MapDeserializer::new(pairs.iter().map(|(k, v)| (plain(k), plain(v))))),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.value {
            Value::None => visitor.visit_none(),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        // `Fixed` asks for a struct of its bits. This is the one place where numbers are rounded.
        let fixed = match (self.value, self.object()) {
            (_, Some(object)) => return object.deserialize_struct(name, fields, visitor),
            (Value::Int(number), _) => Fixed::saturating_from_num(*number),
            (Value::Float(number), _) if !number.is_nan() => {
                Fixed::saturating_from_num(number.clamp(-1e10, 1e10))
            }
            _ => return self.deserialize_any(visitor),
        };
        visitor.visit_seq(SeqDeserializer::new(std::iter::once(fixed.to_bits())))
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value> {
        match self.object() {
            Some(object) => object.deserialize_newtype_struct(name, visitor),
            None => visitor.visit_newtype_struct(self),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        match self.object() {
            Some(object) => object.deserialize_enum(name, variants, visitor),
            None => self.deserialize_any(visitor),
        }
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit
        unit_struct seq tuple tuple_struct map identifier ignored_any
    }
}

impl<'de> IntoDeserializer<'de, ReadError> for Object<'de> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'de> IntoDeserializer<'de, ReadError> for Plain<'de> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
