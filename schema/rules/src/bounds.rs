//! The range of a numeric member, as its doc comment states it.

use std::fmt;

use bartizan_nyan::Value;

/// The largest finite number that the simulation's fixed point can hold.
pub(crate) const LARGEST: f64 = i32::MAX as f64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bounds {
    pub(crate) least: f64,
    pub(crate) most: f64,
}

impl Bounds {
    /// Reads the `Range: 0 to 50.` that ends a doc comment.
    pub(crate) fn from_doc(doc: &str) -> Option<Self> {
        let (_, range) = doc.rsplit_once("Range: ")?;
        let (least, most) = range.trim().trim_end_matches('.').split_once(" to ")?;
        Some(Self { least: least.parse().ok()?, most: most.parse().ok()? })
    }

    /// Brings every number in `value` within the range.
    pub(crate) fn clamp(self, value: &mut Value) {
        match value {
            Value::Int(number) => *number = (*number).clamp(self.least as i64, self.most as i64),
            Value::Float(number) => *number = number.clamp(self.least, self.most),
            Value::Dict(pairs) => pairs.iter_mut().for_each(|(_, value)| self.clamp(value)),
            _ => {}
        }
    }

    /// The first number in `value` that is out of range or too large for the simulation.
    pub(crate) fn breach(self, value: &Value) -> Option<f64> {
        let number = match value {
            Value::Int(i64::MAX) => f64::INFINITY,
            Value::Int(i64::MIN) => f64::NEG_INFINITY,
            Value::Int(number) => *number as f64,
            Value::Float(number) => *number,
            Value::Dict(pairs) => return pairs.iter().find_map(|(_, value)| self.breach(value)),
            _ => return None,
        };
        let fits = number.is_infinite() || number.abs() <= LARGEST;
        (!(fits && self.contains(number))).then_some(number)
    }

    pub(crate) fn contains(self, number: f64) -> bool {
        (self.least..=self.most).contains(&number)
    }
}

impl fmt::Display for Bounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} to {}", self.least, self.most)
    }
}
