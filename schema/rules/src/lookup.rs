//! Finds a rule object by the name that a person typed.

use bartizan_nyan::closest;

use crate::{Id, KindId, Rules};

/// How many candidates an ambiguous name lists.
const LISTED: usize = 6;

/// Why a name found no one object.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LookupError {
    /// Nothing is called that.
    #[error("no {noun} is called `{name}`{}", suggestion.as_ref().map(|s| format!("; did you mean `{s}`?")).unwrap_or_default())]
    Unknown {
        /// What was looked for.
        noun: &'static str,
        /// The name as typed.
        name: String,
        /// A name that is spelt much the same.
        suggestion: Option<String>,
    },
    /// Several things are.
    #[error("`{name}` is ambiguous; it could be {}", candidates.join(", "))]
    Ambiguous {
        /// The name as typed.
        name: String,
        /// The first few full names that fit.
        candidates: Vec<String>,
    },
}

/// How well a name fits; the best fit wins if nothing else fits as well.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    /// An alias or a full name, as against a tail.
    whole: bool,
    /// An entity, as against one of its states or variants.
    principal: bool,
    same_case: bool,
}

impl Rules {
    /// The object that `name` stands for: a full name, an alias or an unambiguous tail of a full
    /// name, in any letter case.
    pub fn find<I: Id>(&self, name: &str) -> Result<I, LookupError> {
        let name = name.trim();
        let fits: Vec<(Fit, I)> =
            self.defined::<I>().filter_map(|id| Some((self.fit(id, name)?, id))).collect();
        let best = fits.iter().map(|(fit, _)| *fit).max();
        let found: Vec<I> =
            fits.iter().filter(|(fit, _)| Some(*fit) == best).map(|(_, id)| *id).collect();
        match found[..] {
            [only] => Ok(only),
            [] => {
                let depth = name.matches('.').count();
                let known = self.defined::<I>().flat_map(|id| {
                    let full = self.names().of(id);
                    let start = full.rmatch_indices('.').nth(depth).map_or(0, |(dot, _)| dot + 1);
                    self.aliases(id).into_iter().chain([&full[start..]])
                });
                let suggestion = closest(name, known).map(str::to_owned);
                Err(LookupError::Unknown { noun: I::NOUN, name: name.to_owned(), suggestion })
            }
            _ => Err(LookupError::Ambiguous {
                name: name.to_owned(),
                candidates: found
                    .iter()
                    .take(LISTED)
                    .map(|&id| self.names().of(id).to_owned())
                    .collect(),
            }),
        }
    }

    /// The other names of `id`.
    pub fn aliases<I: Id>(&self, id: I) -> Vec<&str> {
        self.object_of(id).into_iter().flat_map(|object| self.schema().aliases(object)).collect()
    }

    /// The full name of `id`; or, with `alias`, its first alias if it has one.
    pub fn label<I: Id>(&self, id: I, alias: bool) -> &str {
        let first = if alias { self.aliases(id).first().copied() } else { None };
        first.unwrap_or(self.names().of(id))
    }

    fn defined<I: Id>(&self) -> impl Iterator<Item = I> {
        let ids = (0..self.names().count::<I>()).map(I::from_index);
        ids.filter(|&id| self.object_of(id).is_some() || self.as_kind(id).is_some())
    }

    fn as_kind<I: Id>(&self, id: I) -> Option<&crate::Kind> {
        (I::TABLE == KindId::TABLE).then(|| self.roster().kind(KindId::from_index(id.index())))?
    }

    fn fit<I: Id>(&self, id: I, name: &str) -> Option<Fit> {
        let full = self.names().of(id);
        let principal = self.as_kind(id).is_none_or(crate::Kind::is_entity);
        let wholes = self.aliases(id).into_iter().chain([full]).map(|whole| (true, whole));
        let tails = full.match_indices('.').map(|(dot, _)| (false, &full[dot + 1..]));
        let lower = |text| str::chars(text).flat_map(char::to_lowercase);
        let fitting = wholes.chain(tails).filter(|(_, known)| lower(known).eq(lower(name)));
        fitting.map(|(whole, known)| Fit { whole, principal, same_case: known == name }).max()
    }
}
