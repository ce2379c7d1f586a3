//! Applying a patch to its target's own lines and parents.

use std::sync::Arc;

use crate::database::Object;
use crate::operation::{self, Rounding};
use crate::{
    Addition, Database, Diagnostic, Key, Line, ObjectId, OperationError, Operator, Span, Value,
};

/// Objects as they were before a change, oldest first.
type Undo = Vec<(ObjectId, Arc<Object>)>;

/// Boxed, to keep the results that carry it small.
type Failure = Box<Diagnostic>;

impl Database {
    /// Edits the patch's target by nyan's rules. On an error nothing changes.
    #[allow(clippy::result_large_err, reason = "callers collect diagnostics by value")]
    pub fn apply(&mut self, patch: ObjectId) -> Result<(), Diagnostic> {
        let Some(target) = self.target(patch) else {
            let message = format!("`{}` is not a patch", self.name(patch));
            let error = Diagnostic::error("not-a-patch", self.place(self.span(patch)), message);
            return Err(error.with_help("a patch names its target: `Name<Target>():`"));
        };
        let mut undo = Undo::new();
        self.apply_to(patch, target, &mut undo).map_err(|error| {
            for (id, object) in undo.into_iter().rev() {
                self.objects[id.index()] = object;
            }
            *error
        })
    }

    /// A patch's own and inherited lines, in the order they apply.
    pub fn patch_lines(&self, patch: ObjectId) -> Vec<&Line> {
        let parts = self.patch_parts(patch).into_iter();
        parts.flat_map(|part| self.lines(part)).collect()
    }

    /// The patch and its ancestors, each once: ancestors first, parents left to right.
    fn patch_parts(&self, patch: ObjectId) -> Vec<ObjectId> {
        let mut parts = Vec::new();
        let mut path = vec![(patch, self.parents(patch).iter())];
        while let Some((object, parents)) = path.last_mut() {
            // Only a parent in the order counts: an error may have cut the order short.
            let mut parents = parents.filter(|&&parent| self.descends(patch, parent));
            match parents.find(|&id| !parts.contains(id) && !self.object(*id).above_root) {
                Some(&parent) => path.push((parent, self.parents(parent).iter())),
                None => {
                    parts.push(*object);
                    path.pop();
                }
            }
        }
        parts
    }

    fn apply_to(
        &mut self,
        patch: ObjectId,
        target: ObjectId,
        undo: &mut Undo,
    ) -> Result<(), Failure> {
        let mut lines = self.lines(target).to_vec();
        for part in self.patch_parts(patch) {
            for addition in self.additions(part).to_vec() {
                self.add_parent(target, addition, undo)?;
            }
            for line in self.lines(part) {
                let declarer = self.member(line.member).declarer;
                let is_patch = self.target(part).is_some();
                // A patch inherited from one with another target may name members that this lacks.
                if is_patch && !self.visible(target).any(|id| id == declarer) {
                    continue;
                }
                if !self.edit(&mut lines, line)? {
                    if !is_patch {
                        return Err(self.stray_line(patch, target, part, line));
                    }
                    lines.push(installed(line, Vec::new()));
                }
            }
        }
        self.object_mut(target).set_lines(lines);
        Ok(())
    }

    /// Lets a patch's line change the matching one of `lines`. False if there is none.
    fn edit(&self, lines: &mut [Line], patch: &Line) -> Result<bool, Failure> {
        let mut own = lines.iter_mut().filter(|line| line.member == patch.member);
        let found = if patch.key == Key::Whole || patch.overrides > 0 {
            own.rfind(|line| line.key == patch.key)
        } else {
            // Editing a table that a later line goes on to change would act out of turn.
            own.rfind(|line| overlap(&line.key, &patch.key))
                .filter(|line| is_table_for(line, &patch.key))
        };
        let Some(line) = found else {
            return Ok(false);
        };
        if patch.overrides > 0 {
            *line = installed(patch, std::mem::take(&mut line.patched_by));
        } else if let Err(cause) = self.edit_operand(line, patch) {
            let message = format!("cannot patch `{}`: {cause}", self.member(patch.member).name);
            let error = Diagnostic::error("arithmetic", self.place(patch.span), message);
            return Err(error.with_note(self.place(line.span), "the line being patched").into());
        }
        line.patched_by.push(patch.span);
        Ok(true)
    }

    fn edit_operand(&self, line: &mut Line, patch: &Line) -> Result<(), OperationError> {
        let (ty, rounding) = (&self.member(line.member).ty, Rounding::TowardZero);
        if patch.key != Key::Whole {
            return operation::act(ty, patch, &mut line.operand, rounding);
        }
        if line.assigns() && patch.operator != Operator::Assign {
            line.operand = operation::settled(ty, &line.operand, rounding)?;
        }
        operation::operate(&mut line.operand, patch.operator, &patch.operand, rounding)
    }

    fn stray_line(
        &self,
        patch: ObjectId,
        target: ObjectId,
        part: ObjectId,
        line: &Line,
    ) -> Failure {
        let [name, target, part] = [patch, target, part].map(|id| self.name(id));
        let member = &self.member(line.member).name;
        let message =
            format!("`{name}` inherits a line for `{member}`, but `{target}` has none to change");
        let note = format!("`{part}` is not a patch, so its lines cannot be added to a target");
        let error = Diagnostic::error("patch-failed", self.place(self.span(patch)), message);
        error.with_note(self.place(line.span), note).into()
    }

    fn add_parent(
        &mut self,
        target: ObjectId,
        addition: Addition,
        undo: &mut Undo,
    ) -> Result<(), Failure> {
        let Addition { parent, in_front, span } = addition;
        if self.parents(target).contains(&parent) || parent == self.builtin() {
            return Ok(());
        }
        let refuse = |database: &Self, reason: String| {
            let [parent, target] = [parent, target].map(|id| database.name(id));
            let message = format!("cannot make `{parent}` a parent of `{target}`: {reason}");
            Failure::new(Diagnostic::error("patch-failed", database.place(span), message))
        };
        if self.descends(parent, target) {
            return Err(refuse(self, "it would inherit from itself".to_owned()));
        }
        let mut heirs: Vec<_> = self.objects().filter(|&id| self.descends(id, target)).collect();
        // An heir's order is longer than its parent's, so this puts parents first.
        heirs.sort_by_key(|&heir| self.order(heir).len());
        undo.extend(heirs.iter().map(|&id| (id, self.objects[id.index()].clone())));

        let parents = &mut self.object_mut(target).parents;
        parents.insert(if in_front { 0 } else { parents.len() }, parent);
        for heir in heirs {
            let order = self
                .linearise(heir)
                .map_err(|disorder| refuse(self, self.explain_disorder(heir, &disorder)))?;
            if let Some(name) = self.clash(self.order(heir), &order) {
                let reason = format!("`{}` would have two members `{name}`", self.name(heir));
                return Err(refuse(self, reason));
            }
            self.object_mut(heir).order = order;
        }
        Ok(())
    }

    /// A name that both an old ancestor and a new one declare.
    fn clash(&self, old: &[ObjectId], new: &[ObjectId]) -> Option<&str> {
        let gained = new.iter().filter(|id| !old.contains(id));
        gained
            .flat_map(|&id| self.declared(id))
            .map(|member| &*self.member(member).name)
            .find(|name| old.iter().any(|&id| self.own_member(id, name).is_some()))
    }
}

/// A patch's line as it stands in the target: with one `@` fewer.
fn installed(line: &Line, mut patched_by: Vec<Span>) -> Line {
    patched_by.extend(&line.patched_by);
    Line { overrides: line.overrides.saturating_sub(1), patched_by, ..line.clone() }
}

fn overlap(one: &Key, other: &Key) -> bool {
    !matches!((one, other), (Key::One(one), Key::One(other)) if one != other)
}

/// Whether `line` holds the table from which the entries that `key` selects come.
fn is_table_for(line: &Line, key: &Key) -> bool {
    match (&line.operand, line.operator, key) {
        (Value::Dict(_), Operator::Assign, _) => true,
        (Value::Dict(pairs), Operator::Add | Operator::Or, Key::One(key)) => {
            pairs.iter().any(|(known, _)| known == key)
        }
        _ => false,
    }
}
