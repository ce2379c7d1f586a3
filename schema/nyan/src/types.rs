//! The declared types of members.

use std::fmt::{self, Display, Formatter};
use std::sync::Arc;

use crate::{ObjectId, Operator};

/// What a member may hold. It displays as it is written in nyan.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    /// `int`
    Int,
    /// `float`
    Float,
    /// `bool`
    Bool,
    /// `text`
    Text,
    /// `file`
    File,
    /// An object or one of its heirs.
    Object(ObjectType),
    /// `set(T)`
    Set(Box<Type>),
    /// `orderedset(T)`
    OrderedSet(Box<Type>),
    /// `dict(K, V)`
    Dict(Box<Type>, Box<Type>),
    /// `optional(T)`. However modifiers were written, this one is outermost and never doubled.
    Optional(Box<Type>),
}

/// An object's name used as a type, with the modifiers around it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ObjectType {
    /// Values must descend from this object.
    pub object: ObjectId,
    /// Its name as the declaration spells it.
    pub name: Arc<str>,
    /// `children(T)`: the object itself is not a value.
    pub children_only: bool,
    /// `abstract(T)`: abstract objects are values too.
    pub allows_abstract: bool,
}

impl Type {
    /// The type without `optional`.
    pub fn required(&self) -> &Type {
        match self {
            Self::Optional(inner) => inner,
            _ => self,
        }
    }

    /// Whether `None` is a value.
    pub fn is_optional(&self) -> bool {
        matches!(self, Self::Optional(_))
    }

    /// The operators that a line for a member of this type may use.
    pub fn operators(&self) -> &'static [Operator] {
        use Operator::{Add, And, Assign, Divide, Multiply, Or, Subtract};
        match self {
            Self::Int | Self::Float => &[Assign, Add, Subtract, Multiply, Divide],
            Self::Bool => &[Assign, And, Or],
            Self::Text => &[Assign, Add],
            Self::File | Self::Object(_) => &[Assign],
            Self::Set(_) | Self::OrderedSet(_) | Self::Dict(..) => {
                &[Assign, Add, Subtract, Or, And]
            }
            Self::Optional(inner) => inner.operators(),
        }
    }

    pub(crate) fn is_container(&self) -> bool {
        let required = self.required();
        matches!(required, Self::Set(_) | Self::OrderedSet(_) | Self::Dict(..))
    }
}

impl Display for Type {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int => f.write_str("int"),
            Self::Float => f.write_str("float"),
            Self::Bool => f.write_str("bool"),
            Self::Text => f.write_str("text"),
            Self::File => f.write_str("file"),
            Self::Object(ty) => match (ty.allows_abstract, ty.children_only) {
                (false, false) => f.write_str(&ty.name),
                (false, true) => write!(f, "children({})", ty.name),
                (true, false) => write!(f, "abstract({})", ty.name),
                (true, true) => write!(f, "abstract(children({}))", ty.name),
            },
            Self::Set(element) => write!(f, "set({element})"),
            Self::OrderedSet(element) => write!(f, "orderedset({element})"),
            Self::Dict(key, value) => write!(f, "dict({key}, {value})"),
            Self::Optional(inner) => write!(f, "optional({inner})"),
        }
    }
}
