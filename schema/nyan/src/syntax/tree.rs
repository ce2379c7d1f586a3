//! The statements of one file. Names stay as extents of its text until they are linked.

use crate::Operator;
use crate::source::Extent;

#[derive(Debug)]
pub(crate) struct Statement {
    /// From its first token to its last, so without a trailing comment.
    pub(crate) extent: Extent,
    /// How many objects enclose it.
    pub(crate) depth: usize,
    /// It has a reported error, and `kind` holds only what came before that.
    pub(crate) broken: bool,
    pub(crate) kind: Kind,
}

#[derive(Debug)]
pub(crate) enum Kind {
    /// The name after `!`, then the arguments.
    Directive(Vec<Extent>),
    Import(Import),
    Header(Header),
    Entry(Entry),
    /// `pass` or `...`
    Filler,
}

#[derive(Debug, Default)]
pub(crate) struct Import {
    pub(crate) path: Option<Extent>,
    pub(crate) alias: Option<Extent>,
}

#[derive(Debug, Default)]
pub(crate) struct Header {
    /// Empty if a mistake hides it.
    pub(crate) name: Extent,
    pub(crate) target: Option<Extent>,
    pub(crate) additions: Vec<NewParent>,
    pub(crate) parents: Vec<Extent>,
}

#[derive(Debug)]
pub(crate) struct NewParent {
    pub(crate) name: Extent,
    pub(crate) in_front: bool,
}

/// A declaration, a line, or both at once.
#[derive(Debug, Default)]
pub(crate) struct Entry {
    /// Empty if a mistake hides it.
    pub(crate) name: Extent,
    pub(crate) ty: Option<Box<TypeName>>,
    pub(crate) key: Option<Selector>,
    pub(crate) overrides: u32,
    pub(crate) operator: Option<(Operator, Extent)>,
    pub(crate) value: Option<Literal>,
}

#[derive(Debug)]
pub(crate) enum Selector {
    One(Atom),
    Every,
}

#[derive(Debug)]
pub(crate) struct TypeName {
    pub(crate) extent: Extent,
    pub(crate) name: Extent,
    pub(crate) arguments: Vec<TypeName>,
}

#[derive(Debug)]
pub(crate) enum Literal {
    Atom(Atom),
    Container { extent: Extent, items: Vec<Item> },
}

impl Literal {
    pub(crate) fn extent(&self) -> Extent {
        match self {
            Self::Atom(atom) => atom.extent,
            Self::Container { extent, .. } => *extent,
        }
    }
}

/// An element, or a key and its value. The items of one container are all of one sort.
#[derive(Debug)]
pub(crate) struct Item {
    pub(crate) key: Atom,
    pub(crate) value: Option<Atom>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Atom {
    pub(crate) extent: Extent,
    pub(crate) kind: AtomKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum AtomKind {
    /// Also `inf` and `-inf`, as the largest and the smallest.
    Int(i64),
    Float(f64),
    String,
    /// Also `True`, `False` and `None`, whose meaning depends on the member's type.
    Name,
}
