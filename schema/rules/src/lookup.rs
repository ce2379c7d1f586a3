//! Finds a rule object by the name that a person typed.

use std::borrow::Cow;

use bartizan_nyan::{ObjectId, closest};

use crate::{Id, Kind, KindId, Rules, TechId};

/// How many candidates an ambiguous name lists.
const LISTED: usize = 6;

/// Why a name found no one object.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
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

/// What a name stands for where anything will do.
#[derive(Clone, Copy)]
pub(crate) enum Named {
    Kind(KindId),
    Tech(TechId),
    Other(ObjectId),
}

/// Something that a name might stand for.
struct Candidate<'a, T> {
    item: T,
    full_name: Cow<'a, str>,
    aliases: Vec<&'a str>,
    /// An entity, as against one of its states or variants.
    principal: bool,
}

/// How well a name fits; the best fit wins if nothing else fits as well.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    /// An alias or a full name, as against a tail.
    whole: bool,
    principal: bool,
    same_case: bool,
}

impl Rules {
    /// The object that `name` stands for: a full name, an alias or an unambiguous tail of a full
    /// name, in any letter case.
    pub fn find<I: Id>(&self, name: &str) -> Result<I, LookupError> {
        choose(&self.candidates(|id| id), I::NOUN, name)
    }

    /// The same among entities and techs; failing that, among all other objects.
    pub(crate) fn find_any(&self, name: &str) -> Result<Named, LookupError> {
        let mut candidates = self.candidates(Named::Kind);
        candidates.extend(self.candidates(Named::Tech));
        let (schema, db) = (self.schema(), &self.schema().db);
        let others = db.objects().map(|object| Candidate {
            item: Named::Other(object),
            full_name: db.full_name(object).into(),
            aliases: schema.aliases(object).collect(),
            principal: db.container(object).is_none(),
        });
        let unknown = match choose(&candidates, "entity or tech", name) {
            Err(unknown @ LookupError::Unknown { .. }) => unknown,
            found => return found,
        };
        match choose(&others.collect::<Vec<_>>(), "object", name) {
            Err(LookupError::Unknown { .. }) => Err(unknown),
            found => found,
        }
    }

    /// The shortest tail of its full name that finds `id`.
    pub fn short_name<I: Id>(&self, id: I) -> &str {
        let full = self.names().of(id);
        let mut tails = full.rmatch_indices('.').map(|(dot, _)| &full[dot + 1..]);
        tails.find(|tail| self.find(tail) == Ok(id)).unwrap_or(full)
    }

    /// The other names of `id`.
    pub fn aliases<I: Id>(&self, id: I) -> Vec<&str> {
        self.object_of(id).into_iter().flat_map(|object| self.schema().aliases(object)).collect()
    }

    /// The full name of `id`; or, with `alias`, its first alias if it has one.
    #[doc(hidden)]
    pub fn label<I: Id>(&self, id: I, alias: bool) -> &str {
        let first = if alias { self.aliases(id).first().copied() } else { None };
        first.unwrap_or(self.names().of(id))
    }

    fn candidates<I: Id, T>(&self, item: impl Fn(I) -> T) -> Vec<Candidate<'_, T>> {
        let ids = (0..self.names().count::<I>()).map(I::from_index);
        let defined = ids.filter(|&id| self.object_of(id).is_some() || self.as_kind(id).is_some());
        let candidates = defined.map(|id| Candidate {
            item: item(id),
            full_name: self.names().of(id).into(),
            aliases: self.aliases(id),
            principal: self.as_kind(id).is_none_or(Kind::is_entity),
        });
        candidates.collect()
    }

    fn as_kind<I: Id>(&self, id: I) -> Option<&Kind> {
        (I::TABLE == KindId::TABLE).then(|| self.roster().kind(KindId::from_index(id.index())))?
    }
}

impl<T> Candidate<'_, T> {
    fn fit(&self, name: &str) -> Option<Fit> {
        let (full, principal) = (&*self.full_name, self.principal);
        let wholes = self.aliases.iter().copied().chain([full]).map(|whole| (true, whole));
        let tails = full.match_indices('.').map(|(dot, _)| (false, &full[dot + 1..]));
        let lower = |text| str::chars(text).flat_map(char::to_lowercase);
        let fitting = wholes.chain(tails).filter(|(_, known)| lower(known).eq(lower(name)));
        fitting.map(|(whole, known)| Fit { whole, principal, same_case: known == name }).max()
    }
}

fn choose<T: Copy>(
    candidates: &[Candidate<'_, T>],
    noun: &'static str,
    name: &str,
) -> Result<T, LookupError> {
    let name = name.trim();
    let mut fits: Vec<_> = candidates.iter().filter_map(|it| Some((it.fit(name)?, it))).collect();
    let best = fits.iter().map(|(fit, _)| *fit).max();
    fits.retain(|(fit, _)| Some(*fit) == best);
    match fits[..] {
        [(_, only)] => Ok(only.item),
        [] => {
            let depth = name.matches('.').count();
            let known = candidates.iter().flat_map(|candidate| {
                let full = &*candidate.full_name;
                let start = full.rmatch_indices('.').nth(depth).map_or(0, |(dot, _)| dot + 1);
                candidate.aliases.iter().copied().chain([&full[start..]])
            });
            let suggestion = closest(name, known).map(str::to_owned);
            Err(LookupError::Unknown { noun, name: name.to_owned(), suggestion })
        }
        _ => Err(LookupError::Ambiguous {
            name: name.to_owned(),
            candidates: fits.iter().take(LISTED).map(|(_, it)| it.full_name.to_string()).collect(),
        }),
    }
}
