//! Values, and what makes elements and keys distinct.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::ObjectId;

/// The value of a member, or the operand of a line. Sets and dicts keep insertion order.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// An optional member that holds nothing.
    None,
    /// `True` or `False`.
    Bool(bool),
    /// A whole number. `i64::MAX` and `i64::MIN` stand for `inf` and `-inf`.
    Int(i64),
    /// Never NaN.
    Float(f64),
    /// Exactly what stood between the quotes.
    Text(Arc<str>),
    /// A path as written, never checked.
    File(Arc<str>),
    /// A reference to an object.
    Object(ObjectId),
    /// Distinct elements whose order means nothing.
    Set(Vec<Value>),
    /// Distinct elements in order.
    OrderedSet(Vec<Value>),
    /// Pairs with distinct keys.
    Dict(Vec<(Value, Value)>),
}

impl Value {
    /// Either kind of number as a float, with the infinities of `int` made real ones.
    pub fn as_f64(&self) -> Option<f64> {
        match *self {
            Self::Int(i64::MAX) => Some(f64::INFINITY),
            Self::Int(i64::MIN) => Some(f64::NEG_INFINITY),
            Self::Int(number) => Some(number as f64),
            Self::Float(number) => Some(number),
            _ => None,
        }
    }

    /// The elements of a set, or the keys of a dict.
    pub(crate) fn keys(&self) -> impl Iterator<Item = &Value> {
        let (elements, pairs): (&[Value], &[(Value, Value)]) = match self {
            Self::Set(elements) | Self::OrderedSet(elements) => (elements, &[]),
            Self::Dict(pairs) => (&[], pairs),
            _ => (&[], &[]),
        };
        elements.iter().chain(pairs.iter().map(|(key, _)| key))
    }

    /// Drops a container's repeats. The first stays, except in an ordered set, where the last does.
    pub(crate) fn drop_repeats(&mut self) {
        match self {
            Self::Set(elements) => keep_first(elements, |element| element),
            Self::Dict(pairs) => keep_first(pairs, |(key, _)| key),
            Self::OrderedSet(elements) => {
                elements.reverse();
                keep_first(elements, |element| element);
                elements.reverse();
            }
            _ => {}
        }
    }
}

fn keep_first<T>(items: &mut Vec<T>, key: impl Fn(&T) -> &Value) {
    if items.len() < 2 {
        return;
    }
    let mut seen = FxHashSet::with_capacity_and_hasher(items.len(), FxBuildHasher);
    let is_first = items.iter().map(|item| seen.insert(Hashed(key(item))));
    let mut is_first = is_first.collect::<Vec<bool>>().into_iter();
    items.retain(|_| is_first.next() == Some(true));
}

/// An element or key as a hash key, which is sound because no value is NaN.
#[derive(PartialEq)]
pub(crate) struct Hashed<'a>(pub(crate) &'a Value);

impl Eq for Hashed<'_> {}

impl Hash for Hashed<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self.0 {
            Value::Int(number) => number.hash(state),
            // Adding zero gives both zeros, which are equal, the same bits.
            Value::Float(number) => (number + 0.0).to_be_bytes().hash(state),
            Value::Text(text) | Value::File(text) => text.hash(state),
            Value::Object(object) => object.hash(state),
            _ => {}
        }
    }
}
