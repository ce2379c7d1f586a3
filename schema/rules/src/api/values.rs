//! The types of members that are more than a number or a text.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{ResourceId, SubjectId};

/// The number type of the simulation: 32 whole bits and 32 fractional ones.
pub type Fixed = fixed::types::I32F32;

/// An amount of each of some resources.
pub type Amounts = BTreeMap<ResourceId, i32>;

/// The full name of an object that has no id because play does not depend on it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ObjectName(pub(crate) Arc<str>);

impl ObjectName {
    /// The full name.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Its last component.
    #[inline]
    pub fn short(&self) -> &str {
        let start = self.0.bytes().rposition(|byte| byte == b'.').map_or(0, |dot| dot + 1);
        &self.0[start..]
    }
}

impl std::borrow::Borrow<str> for ObjectName {
    fn borrow(&self) -> &str {
        &self.0
    }
}

/// A set of types, entities, techs and forms that picks out whatever is one of them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Selector(pub(crate) Vec<SubjectId>);

impl Selector {
    /// Whether it names any of `labels`.
    #[inline]
    pub fn selects(&self, labels: &[SubjectId]) -> bool {
        self.0.iter().any(|subject| labels.contains(subject))
    }

    /// The same, for members where naming nothing means everything.
    #[inline]
    pub fn admits(&self, labels: &[SubjectId]) -> bool {
        self.is_empty() || self.selects(labels)
    }

    /// Whether it names nothing.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// A colour in sRGB, written `"#rrggbb"` in rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Colour {
    pub red: u8,
    pub green: u8,
    pub blue: u8,
}

impl TryFrom<String> for Colour {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let digits = text
            .strip_prefix('#')
            .filter(|digits| digits.len() == 6 && digits.bytes().all(|b| b.is_ascii_hexdigit()));
        let Some(Ok(number)) = digits.map(|digits| u32::from_str_radix(digits, 16)) else {
            return Err(format!("{text:?} is not a colour; write it as \"#rrggbb\""));
        };
        let [_, red, green, blue] = number.to_be_bytes();
        Ok(Self { red, green, blue })
    }
}

impl From<Colour> for String {
    fn from(Colour { red, green, blue }: Colour) -> Self {
        format!("#{red:02x}{green:02x}{blue:02x}")
    }
}
