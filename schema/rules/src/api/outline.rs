//! The API's names, defaults and ranges, for programs that write rules.

use bartizan_nyan::{MemberId, ObjectId};

use crate::schema::Schema;

/// What the API's source declares.
pub struct Outline(Schema);

impl Default for Outline {
    fn default() -> Self {
        Self(Schema::new(crate::load::api_alone()))
    }
}

impl Outline {
    /// Whether the API has an object called `name`.
    pub fn defines(&self, name: &str) -> bool {
        self.0.api(name).is_some()
    }

    /// The default of a member of an API object, as it would be written.
    pub fn default_of(&self, object: &str, member: &str) -> Option<&str> {
        let (object, member) = self.member(object, member)?;
        let (_, line) = self.0.db.value_lines(object, member).pop()?;
        self.0.db.text(line.span).split_once("= ").map(|(_, value)| value.trim())
    }

    /// The least and the most that the numbers of a member may be.
    pub fn range_of(&self, object: &str, member: &str) -> Option<(f64, f64)> {
        let bounds = self.0.bounds(self.member(object, member)?.1)?;
        Some((bounds.least, bounds.most))
    }

    fn member(&self, object: &str, member: &str) -> Option<(ObjectId, MemberId)> {
        let object = self.0.api(object)?;
        Some((object, self.0.part(object).member(&self.0.db, member)?))
    }
}
