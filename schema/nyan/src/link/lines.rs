//! Links each line to its member.

use rustc_hash::FxHashMap;

use super::literals::Literals;
use super::{Linker, Loss};
use crate::names::components;
use crate::source::Extent;
use crate::syntax::tree::{Entry, Selector, Statement};
use crate::{Diagnostic, Key, Line, MemberId, ObjectId, Operator, ReadError, Span, Type};

/// Objects named where the type admits no abstract one. They are checked once all lines are in.
pub(super) type Concrete = Vec<(ObjectId, Span)>;

/// An object's entries so far, by member and by whether they are keyed.
type Seen = FxHashMap<(MemberId, bool), Extent>;

impl Linker<'_> {
    pub(super) fn link_lines(&mut self) -> Concrete {
        let mut concrete = Concrete::new();
        for object in self.database.objects() {
            let entries = &self.definitions[object.index()].entries;
            let mut lines = Vec::with_capacity(entries.len());
            let (mut seen, mut lost) = (Seen::default(), Vec::new());
            for &(statement, entry) in entries {
                let member = self.entry_member(object, statement, entry).filter(|&member| {
                    entries.len() == 1 || self.is_first(object, member, entry, &mut seen)
                });
                let line = member
                    .and_then(|member| self.line(object, member, statement, entry, &mut concrete));
                match line {
                    Some(line) => lines.push(line),
                    None if statement.broken || entry.operator.is_some() => lost.push(entry),
                    None => {}
                }
            }
            self.database.object_mut(object).set_lines(lines);
            lost.into_iter().for_each(|entry| self.lose_line(object, entry));
        }
        concrete
    }

    fn lose_line(&mut self, object: ObjectId, entry: &Entry) {
        self.database.object_mut(object).lost_entry = true;
        let member = self.database.member_named(object, self.text(object, entry.name)).ok();
        let may_assign = entry.operator.is_none_or(|(operator, _)| operator == Operator::Assign);
        if may_assign && (member.is_some() || entry.ty.is_none()) {
            self.lost_values.insert((object, member));
        }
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
            |id| database.object(id).lost_ancestry || self.lost_members.contains_key(&(id, bare));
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
                self.error(error.code(), object, entry.name, error.to_string()).with_any_help(help)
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
        let mut literals = Literals { linker: self, object, concrete };
        let (key, ty) = match (&entry.key, declared.ty.required()) {
            (None, _) => (Key::Whole, &declared.ty),
            (Some(Selector::Every), Type::Dict(_, value)) => (Key::Every, &**value),
            (Some(Selector::One(atom)), Type::Dict(key, value)) => {
                (Key::One(literals.item(key, atom)?), &**value)
            }
            (Some(_), ty) => {
                let message =
                    format!("`{}` is of type `{ty}`, and only a dict has keys", declared.name);
                self.report.add(|| self.error("not-a-dict", object, entry.name, message));
                return None;
            }
        };
        if !ty.operators().contains(&operator) {
            self.report.add(|| {
                let known: Vec<_> =
                    ty.operators().iter().map(|known| format!("`{known}`")).collect();
                let mut help = format!("it has {}", known.join(", "));
                if matches!(ty.required(), Type::Dict(..)) {
                    help = format!(
                        "to change every entry, write `{}[*] {operator} ...`",
                        declared.name
                    );
                }
                let message = format!("the type `{ty}` has no operator `{operator}`");
                self.error("bad-operator", object, operator_at, message).with_help(help)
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
        let refused = |id| self.lost_members.get(&(id, name)) == Some(&Loss::Refused);
        !self.lost_members.is_empty() && database.visible(object).any(refused)
    }

    fn check_overrides(&self, object: ObjectId, overrides: u32, at: Extent) {
        let chain = self.database.chain(object);
        if overrides == 0 || chain.clone().any(|id| self.database.object(id).lost_ancestry) {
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
}
