//! The nyan rule language: parser, names, types, values, patches and formatter.
//!
//! The crate knows no game and never touches the disk. [`load`] turns [`Source`] texts into a
//! [`Database`] of what was understood and a [`Diagnostic`] for everything that was not.
//!
//! ```
//! use bartizan_nyan::{Options, Source, Value, load};
//!
//! let text = "!version 1\nTent():\n    poles : int = 3\nPitch<Tent>():\n    poles += 2\n";
//! let source = Source::new("camp.nyan", "camp", text);
//! let (mut database, diagnostics) = load(&[source], &Options::default());
//! assert!(diagnostics.is_empty());
//!
//! let tent = database.find("camp.Tent").unwrap();
//! let poles = database.member_named(tent, "poles").unwrap();
//! database.apply(database.find("camp.Pitch").unwrap()).unwrap();
//! assert_eq!(database.value(tent, poles).unwrap(), Value::Int(5));
//! ```

mod database;
mod diagnostic;
mod format;
pub mod limits;
mod link;
mod names;
mod operation;
mod order;
mod outline;
mod patch;
mod read;
mod source;
mod syntax;
mod types;
mod value;
mod vantage;
mod views;

pub use database::{Addition, Database, Key, Line, Member, MemberId, ObjectId};
pub use diagnostic::{Diagnostic, Place, Severity, closest};
pub use format::format;
pub use link::{Options, link, load};
pub use operation::{OperationError, Operator};
pub use outline::{Meaning, Mention, Outline};
pub use read::ReadError;
pub use source::{Source, Span};
pub use syntax::{Parsed, RESERVED, parse};
pub use types::{ObjectType, Type};
pub use value::Value;
pub use vantage::Vantage;
pub use views::{ViewId, Views};
