//! Finding a member by name and computing its value.

use crate::diagnostic::did_you_mean;
use crate::names::SUGGESTION_CANDIDATES;
use crate::operation::{self, Rounding};
use crate::{Database, Line, MemberId, ObjectId, OperationError, Span, Value, closest};

/// Why a member could not be found or computed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// No ancestor or target declares the name.
    #[error("`{object}` has no member `{member}`")]
    UnknownMember {
        /// The object that was asked.
        object: String,
        /// The name that was asked for.
        member: String,
    },
    /// Unrelated ancestors each declare the name.
    #[error("`{member}` could be `{}` or `{}`", .choices[0], .choices[1])]
    AmbiguousMember {
        /// The name that was asked for.
        member: String,
        /// Two of its meanings, qualified.
        choices: [String; 2],
    },
    /// The part before the last dot names no ancestor or target.
    #[error("`{qualifier}` is not an ancestor or target of `{object}`")]
    UnknownQualifier {
        /// The object that was asked.
        object: String,
        /// The part before the last dot.
        qualifier: String,
    },
    /// No `=` line gives the member a value.
    #[error("`{object}` has no value for `{member}`")]
    NoValue {
        /// The object that was asked.
        object: String,
        /// The member's name.
        member: String,
        /// The object's name in its header.
        span: Span,
    },
    /// A line's operator gave no result.
    #[error("cannot compute `{member}`: {cause}")]
    Arithmetic {
        /// The member's name.
        member: String,
        /// What went wrong.
        cause: OperationError,
        /// The line.
        span: Span,
    },
}

impl ReadError {
    /// Where to point, unless the fault is in the name that was asked for.
    pub fn span(&self) -> Option<Span> {
        match self {
            Self::NoValue { span, .. } | Self::Arithmetic { span, .. } => Some(*span),
            _ => None,
        }
    }

    /// The stable code for a diagnostic about it.
    pub fn code(&self) -> &'static str {
        match self {
            Self::UnknownMember { .. } => "unknown-member",
            Self::AmbiguousMember { .. } => "ambiguous-member",
            Self::UnknownQualifier { .. } => "unknown-qualifier",
            Self::NoValue { .. } => "no-value",
            Self::Arithmetic { .. } => "arithmetic",
        }
    }
}

impl Database {
    /// The member that a bare or qualified name means to `object`.
    pub fn member_named(&self, object: ObjectId, name: &str) -> Result<MemberId, ReadError> {
        let Some((qualifier, name)) = name.rsplit_once(['.']) else {
            return self.bare_member(object, name);
        };
        let name = name.trim_ascii();
        let matches = self
            .visible(object)
            .filter(|&id| self.names.ends_with(self.object(id).scope, qualifier));
        if let Some(member) = matches.clone().find_map(|id| self.own_member(id, name)) {
            return Ok(member);
        }
        let resolved = self
            .resolve(self.span(object).source(), self.object(object).scope, qualifier)
            .filter(|&named| self.visible(object).any(|id| id == named));
        let readings = matches.chain(resolved).map(|id| self.bare_member(id, name));
        readings
            .reduce(|first, next| if first.is_err() && next.is_ok() { next } else { first })
            .unwrap_or_else(|| {
                Err(ReadError::UnknownQualifier {
                    object: self.name(object).to_owned(),
                    qualifier: qualifier.to_owned(),
                })
            })
    }

    pub(crate) fn own_member(&self, object: ObjectId, name: &str) -> Option<MemberId> {
        self.object(object).declared.get(name).copied()
    }

    fn bare_member(&self, object: ObjectId, name: &str) -> Result<MemberId, ReadError> {
        let mut found = self.visible(object).filter_map(|id| self.own_member(id, name));
        let first = found.next().ok_or_else(|| ReadError::UnknownMember {
            object: self.name(self.chain(object).last().unwrap_or(object)).to_owned(),
            member: name.to_owned(),
        })?;
        let Some(second) = found.find(|&other| other != first) else {
            return Ok(first);
        };
        let mut declarers =
            [first, second].map(|id| self.name(self.member(id).declarer).to_owned());
        if declarers[0] == declarers[1] {
            declarers = [first, second].map(|id| self.full_name(self.member(id).declarer));
        }
        Err(ReadError::AmbiguousMember {
            member: name.to_owned(),
            choices: declarers.map(|declarer| format!("{declarer}.{name}")),
        })
    }

    /// A "did you mean" for a name that [`Database::member_named`] does not know.
    pub fn member_help(&self, object: ObjectId, name: &str) -> Option<String> {
        let bare = name.rsplit('.').next()?.trim_ascii();
        let members = self.visible(object).flat_map(|id| self.declared(id));
        let known = members.map(|id| &*self.member(id).name).take(SUGGESTION_CANDIDATES);
        closest(bare, known).map(did_you_mean)
    }

    /// The value that `object` has for `member`.
    pub fn value(&self, object: ObjectId, member: MemberId) -> Result<Value, ReadError> {
        let lines = self.value_lines(object, member);
        if lines.is_empty() {
            return Err(ReadError::NoValue {
                object: self.name(object).to_owned(),
                member: self.member(member).name.to_string(),
                span: self.span(object),
            });
        }
        let mut value = Value::None;
        for (_, line) in lines {
            self.act_rounding(line, &mut value, Rounding::TowardZero)?;
        }
        Ok(value)
    }

    /// The lines that make a value, each with the object that holds it, in the order they act.
    ///
    /// Empty if the member has no value.
    pub fn value_lines(&self, object: ObjectId, member: MemberId) -> Vec<(ObjectId, &Line)> {
        let mut found = Vec::new();
        for &holder in self.order(object) {
            let lines = self.lines(holder).iter().rev();
            for line in lines.filter(|line| line.member == member) {
                found.push((holder, line));
                if line.assigns() {
                    found.reverse();
                    return found;
                }
            }
        }
        Vec::new()
    }

    /// Lets one line of a host-applied patch act on a current value.
    ///
    /// Whole numbers round to nearest, halves up. On an error the value is unchanged.
    pub fn act(&self, line: &Line, value: &mut Value) -> Result<(), ReadError> {
        self.act_rounding(line, value, Rounding::Nearest)
    }

    fn act_rounding(
        &self,
        line: &Line,
        value: &mut Value,
        rounding: Rounding,
    ) -> Result<(), ReadError> {
        let member = self.member(line.member);
        operation::act(&member.ty, line, value, rounding).map_err(|cause| ReadError::Arithmetic {
            member: member.name.to_string(),
            cause,
            span: line.span,
        })
    }
}
