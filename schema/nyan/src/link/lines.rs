//! Links each line to its member, and checks that there is a value for it to change.

use rustc_hash::FxHashMap;

use super::literals::Literals;
use super::{Linker, Options};
use crate::names::components;
use crate::source::Extent;
use crate::syntax::tree::{Entry, Selector, Statement};
use crate::{Diagnostic, Key, Line, MemberId, ObjectId, Operator, ReadError, Span, Type};

/// Objects named where the type admits no abstract one. They are checked once all lines are in.
pub(super) type Concrete = Vec<(ObjectId, Span)>;

/// An object's entries so far, by member and by whether they are keyed.
type Seen = FxHashMap<(MemberId, bool), Extent>;

impl Linker<'_> {
    pub(super) fn link_lines(&mut self, options: &Options) {
        let mut concrete = Concrete::new();
        for object in self.database.objects() {
            let entries = &self.definitions[object.index()].entries;
            let mut lines = Vec::with_capacity(entries.len());
            let (mut seen, mut lost) = (Seen::default(), false);
            for &(statement, entry) in entries {
                let member = self
                    .entry_member(object, statement, entry)
                    .filter(|&member| {
                        entries.len() == 1 || self.is_first(object, member, entry, &mut seen)
                    });
                let line = member
                    .and_then(|member| self.line(object, member, statement, entry, &mut concrete));
                lost |= line.is_none() && (statement.broken || entry.operator.is_some());
                lines.extend(line);
            }
            let object = self.database.object_mut(object);
            object.lost_entry |= lost;
            object.set_lines(lines);
        }
        let hosts = options
            .hosts
            .iter()
            .filter_map(|name| self.database.find(name));
        let hosts: Vec<ObjectId> = hosts.collect();
        for object in self.database.objects() {
            self.check_bases(object, &hosts);
        }
        self.check_concrete(&concrete);
    }

    fn entry_member(
        &self,
        object: ObjectId,
        statement: &Statement,
        entry: &Entry,
    ) -> Option<MemberId> {
        let (database, name) = (&self.database, self.text(object, entry.name));
        if statement.broken {
            return None;
        }
        if entry.ty.is_some() {
            let declared = database.own_member(object, name);
            return declared.filter(|&id| database.member(id).span.extent == entry.name);
        }
        let error = match database.member_named(object, name) {
            Ok(member) => return Some(member),
            Err(error) => error,
        };
        let bare = components(name).next_back().unwrap_or(name);
        let hidden =
            |id| database.object(id).lost_ancestry || self.lost_members.contains(&(id, bare));
        let is_ambiguous = matches!(error, ReadError::AmbiguousMember { .. });
        if is_ambiguous || !database.visible(object).any(hidden) {
            self.report.add(|| {
                let help = match database.member_help(object, name) {
                    _ if is_ambiguous => Some("write the one you mean".to_owned()),
                    None if database.target(object).is_none() && name == bare => Some(format!(
                        "to declare a new member, give it a type: `{name} : int = ...`"
                    )),
                    help => help,
                };
                self.error(error.code(), object, entry.name, error.to_string())
                    .with_any_help(help)
            });
        }
        None
    }

    /// Reports a second entry for a member. Keyed lines may repeat, but not come before its `=`.
    fn is_first(&self, object: ObjectId, member: MemberId, entry: &Entry, seen: &mut Seen) -> bool {
        let (at, keyed) = (entry.name, entry.key.is_some());
        let first = *seen.entry((member, keyed)).or_insert(at);
        if keyed {
            return true;
        }
        if first != at {
            self.report.add(|| self.duplicate_entry(object, at, first));
            return false;
        }
        if let (Some(&earlier), Some((Operator::Assign, _))) =
            (seen.get(&(member, true)), entry.operator)
        {
            self.report.add(|| {
                self.duplicate_entry(object, at, earlier)
                    .with_help("this `=` would undo the keyed line; move it above that line")
            });
        }
        true
    }

    fn line(
        &self,
        object: ObjectId,
        member: MemberId,
        statement: &Statement,
        entry: &Entry,
        concrete: &mut Concrete,
    ) -> Option<Line> {
        let ((operator, operator_at), literal) = (entry.operator?, entry.value.as_ref()?);
        let declared = self.database.member(member);
        // Where a declaration was refused, the line may be written for that one's type.
        if entry.ty.is_none() && self.is_redeclared(object, member) {
            return None;
        }
        let mut literals = Literals {
            linker: self,
            object,
            concrete,
        };
        let (key, ty) = match (&entry.key, declared.ty.required()) {
            (None, _) => (Key::Whole, &declared.ty),
            (Some(Selector::Every), Type::Dict(_, value)) => (Key::Every, &**value),
            (Some(Selector::One(atom)), Type::Dict(key, value)) => {
                (Key::One(literals.item(key, atom)?), &**value)
            }
            (Some(_), ty) => {
                let message = format!(
                    "`{}` is of type `{ty}`, and only a dict has keys",
                    declared.name
                );
                self.report
                    .add(|| self.error("not-a-dict", object, entry.name, message));
                return None;
            }
        };
        if !ty.operators().contains(&operator) {
            self.report.add(|| {
                let known: Vec<_> = ty
                    .operators()
                    .iter()
                    .map(|known| format!("`{known}`"))
                    .collect();
                let mut help = format!("it has {}", known.join(", "));
                if matches!(ty.required(), Type::Dict(..)) {
                    help = format!(
                        "to change every entry, write `{}[*] {operator} ...`",
                        declared.name
                    );
                }
                let message = format!("the type `{ty}` has no operator `{operator}`");
                self.error("bad-operator", object, operator_at, message)
                    .with_help(help)
            });
            return None;
        }
        self.check_overrides(object, entry.overrides, operator_at);
        Some(Line {
            member,
            key,
            operator,
            operand: literals.operand(ty, operator, literal)?,
            overrides: entry.overrides,
            span: self.span(object, statement.extent),
            patched_by: Vec::new(),
        })
    }

    fn is_redeclared(&self, object: ObjectId, member: MemberId) -> bool {
        let (database, name) = (&self.database, &*self.database.member(member).name);
        let tried = |id: ObjectId| {
            let definition = &self.definitions[id.index()];
            self.lost_members.contains(&(id, name))
                && definition.entries.iter().any(|(_, entry)| {
                    entry.ty.is_some() && definition.file.text(entry.name) == name
                })
        };
        !self.lost_members.is_empty()
            && database
                .visible(object)
                .filter(|&id| id != database.builtin())
                .any(tried)
    }

    fn check_overrides(&self, object: ObjectId, overrides: u32, at: Extent) {
        let chain = self.database.chain(object);
        if overrides == 0
            || chain
                .clone()
                .any(|id| self.database.object(id).lost_ancestry)
        {
            return;
        }
        let message = match chain.count() - 1 {
            useful if useful >= overrides as usize => return,
            0 => "`@` has no effect outside a patch",
            _ => "there are more `@` than patches to pass them on to",
        };
        let place = || self.database.place(self.span(object, at));
        self.report.add(|| {
            Diagnostic::warning("needless-override", place(), message).with_help("remove an `@`")
        });
    }

    /// Reports lines that change a value which nothing gives, and patches that give a first value.
    fn check_bases(&self, object: ObjectId, hosts: &[ObjectId]) {
        let database = &self.database;
        let is_patch = database.target(object).is_some();
        for line in database.lines(object) {
            let mut setters = database.visible(object).skip(usize::from(is_patch));
            let own_base = !line.assigns() && database.object(object).assigns(line.member);
            if own_base || setters.any(|id| database.object(id).assigns(line.member)) {
                continue;
            }
            let excused = |id| database.is_damaged(id) || self.is_host_applied(id, hosts);
            if database.chain(object).any(excused) {
                return;
            }
            self.report.add(|| {
                let member = database.member(line.member);
                let owner = database.name(database.chain(object).last().unwrap_or(object));
                let (code, message) = if line.assigns() {
                    (
                        "patch-first-value",
                        format!("a patch cannot give `{}` its first value", member.name),
                    )
                } else {
                    (
                        "no-base-value",
                        format!("`{}` has no value to change", member.name),
                    )
                };
                Diagnostic::error(code, database.place(line.span), message)
                    .with_note(database.place(member.span), "declared here without a value")
                    .with_help(format!(
                        "give it a value with `=` in `{owner}` or one of its ancestors"
                    ))
            });
        }
    }

    fn is_host_applied(&self, object: ObjectId, hosts: &[ObjectId]) -> bool {
        let database = &self.database;
        let container = database.target(object).and(database.container(object));
        container.is_some_and(|container| {
            let unknown = database.object(container).lost_ancestry;
            hosts
                .iter()
                .any(|&host| unknown || database.descends(container, host))
        })
    }

    fn check_concrete(&self, concrete: &Concrete) {
        let database = &self.database;
        let mut known = vec![None; database.object_count()];
        for &(object, span) in concrete {
            let is_abstract = || database.is_abstract(object) && !database.is_damaged(object);
            if !*known[object.index()].get_or_insert_with(is_abstract) {
                continue;
            }
            self.report.add(|| {
                let unset = database
                    .unset(object)
                    .take(5)
                    .map(|id| format!("`{}`", database.member(id).name));
                let (name, unset) = (database.name(object), unset.collect::<Vec<_>>().join(", "));
                Diagnostic::error(
                    "abstract-value",
                    database.place(span),
                    format!("`{name}` is abstract: it has no value for {unset}"),
                )
                .with_note(database.place(database.span(object)), "defined here")
                .with_help(
                    "give it the missing values, or wrap the member's type in `abstract(...)`",
                )
            });
        }
    }
}
