//! Loaded objects and how they relate.

use std::iter::successors;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::names::{Names, ScopeId};
use crate::source::File;
use crate::{Operator, Place, Span, Type, Value};

/// An object of one [`Database`]. Ids are dense and follow source order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObjectId(pub(crate) u32);

impl ObjectId {
    /// A number below [`Database::object_count`], for tables.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A declared member of one [`Database`]. Ids are dense and follow source order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MemberId(pub(crate) u32);

impl MemberId {
    /// A small number, for tables.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A declaration: `name : type`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Member {
    /// Its bare name.
    pub name: Arc<str>,
    /// What it may hold.
    pub ty: Type,
    /// The object in which it is declared.
    pub declarer: ObjectId,
    /// Its name in the declaration.
    pub span: Span,
}

/// The part of a member that a line acts on.
#[derive(Clone, Debug, PartialEq)]
pub enum Key {
    /// `name op value`
    Whole,
    /// `name[key] op value`
    One(Value),
    /// `name[*] op value`
    Every,
}

/// One operator and one operand for a member.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Line {
    /// The member it is for.
    pub member: MemberId,
    /// The part of the member it acts on.
    pub key: Key,
    /// How it acts.
    pub operator: Operator,
    /// Of the member's type, with two exceptions: an `int` takes a [`Value::Float`] where a
    /// fraction was written, and `-=` or `&=` on a dict may take a [`Value::Set`] of keys.
    pub operand: Value,
    /// How many `@` stand before the operator.
    pub overrides: u32,
    /// The whole line. One that a patch put here has the span of the patch's line.
    pub span: Span,
    /// The lines of applied patches that changed this one, oldest first.
    pub patched_by: Vec<Span>,
}

impl Line {
    /// Whether it gives the member a value that owes nothing to earlier lines.
    pub fn assigns(&self) -> bool {
        self.operator == Operator::Assign && matches!(self.key, Key::Whole)
    }
}

/// A parent that a patch gives to its target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Addition {
    /// The new parent.
    pub parent: ObjectId,
    /// `[A+]` goes before the target's parents, `[+A]` after them.
    pub in_front: bool,
    /// The parent's name in the patch's header.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) struct Object {
    pub(crate) scope: ScopeId,
    pub(crate) span: Span,
    pub(crate) container: Option<ObjectId>,
    pub(crate) nested: Vec<ObjectId>,
    pub(crate) parents: Vec<ObjectId>,
    pub(crate) order: Vec<ObjectId>,
    pub(crate) target: Option<ObjectId>,
    pub(crate) additions: Vec<Addition>,
    pub(crate) declared: FxHashMap<Arc<str>, MemberId>,
    pub(crate) lines: Vec<Line>,
    /// The members that have an `=` among `lines`, sorted.
    pub(crate) assigned: Vec<MemberId>,
    /// The root, its ancestors and `Object`, which do not descend from the root.
    pub(crate) above_root: bool,
    /// An error hides some of its ancestors or its target, so it may have members we cannot see.
    pub(crate) lost_ancestry: bool,
    /// An error cost it one of its own entries, so it may have values we cannot see.
    pub(crate) lost_entry: bool,
}

impl Object {
    pub(crate) fn new(scope: ScopeId, span: Span, container: Option<ObjectId>) -> Self {
        Self {
            scope,
            span,
            container,
            nested: Vec::new(),
            parents: Vec::new(),
            order: Vec::new(),
            target: None,
            additions: Vec::new(),
            declared: FxHashMap::default(),
            lines: Vec::new(),
            assigned: Vec::new(),
            above_root: false,
            lost_ancestry: false,
            lost_entry: false,
        }
    }

    pub(crate) fn set_lines(&mut self, lines: Vec<Line>) {
        let assignments = lines.iter().filter(|line| line.assigns());
        self.assigned = assignments.map(|line| line.member).collect();
        self.assigned.sort_unstable();
        self.lines = lines;
    }

    pub(crate) fn assigns(&self, member: MemberId) -> bool {
        self.assigned.binary_search(&member).is_ok()
    }
}

/// Everything that was loaded, as patched so far.
///
/// A clone shares each object with its original until a patch changes it.
#[derive(Clone, Debug)]
pub struct Database {
    pub(crate) files: Arc<[Arc<File>]>,
    pub(crate) names: Arc<Names>,
    pub(crate) members: Arc<Vec<Member>>,
    /// The built-in `Object` comes last.
    pub(crate) objects: Vec<Arc<Object>>,
    pub(crate) root: Option<ObjectId>,
}

impl Database {
    /// Every object that a source defines, in source order: a container before what it nests.
    pub fn objects(&self) -> impl Iterator<Item = ObjectId> + use<> {
        (0..self.builtin().0).map(ObjectId)
    }

    /// The built-in `Object`, from which everything descends.
    ///
    /// It is in no list of objects or ancestors, but a type, a value or a target can name it.
    pub fn builtin(&self) -> ObjectId {
        ObjectId(self.objects.len() as u32 - 1)
    }

    /// How many objects there are, the built-in one included.
    pub fn object_count(&self) -> usize {
        self.objects.len()
    }

    /// The object with this full name.
    pub fn find(&self, full_name: &str) -> Option<ObjectId> {
        self.names[self.names.find(full_name)?].object
    }

    /// The name in its header.
    pub fn name(&self, object: ObjectId) -> &str {
        &self.names[self.object(object).scope].name
    }

    /// Its namespace, its containers and its name, joined by dots.
    pub fn full_name(&self, object: ObjectId) -> String {
        self.names.full_name(self.object(object).scope)
    }

    /// Where its name stands in its header.
    pub fn span(&self, object: ObjectId) -> Span {
        self.object(object).span
    }

    /// The object it is nested in.
    pub fn container(&self, object: ObjectId) -> Option<ObjectId> {
        self.object(object).container
    }

    /// The objects nested directly in it, in source order.
    pub fn nested(&self, object: ObjectId) -> &[ObjectId] {
        &self.object(object).nested
    }

    /// The parents that its header or a patch names. An implied root is only in its order.
    pub fn parents(&self, object: ObjectId) -> &[ObjectId] {
        &self.object(object).parents
    }

    /// Itself, then its ancestors from nearest to furthest.
    pub fn order(&self, object: ObjectId) -> &[ObjectId] {
        &self.object(object).order
    }

    /// Whether `object` is `ancestor` or one of its heirs.
    pub fn descends(&self, object: ObjectId, ancestor: ObjectId) -> bool {
        self.order(object).contains(&ancestor) || ancestor == self.builtin()
    }

    /// What it patches, if it is a patch or the heir of one.
    pub fn target(&self, object: ObjectId) -> Option<ObjectId> {
        self.object(object).target
    }

    /// The parents that its own header adds to its target.
    pub fn additions(&self, patch: ObjectId) -> &[Addition] {
        &self.object(patch).additions
    }

    /// Whether a member that it declares or inherits has no value.
    pub fn is_abstract(&self, object: ObjectId) -> bool {
        self.unset(object).next().is_some()
    }

    /// The members that it declares or inherits and that have no `=` line in its order.
    pub fn unset(&self, object: ObjectId) -> impl Iterator<Item = MemberId> {
        let order = self.order(object);
        order.iter().enumerate().flat_map(move |(at, &declarer)| {
            // Only the declarer and its heirs, which come before it, can have a line.
            let setters = order[..=at].iter().rev().map(|&id| self.object(id));
            self.declared(declarer)
                .filter(move |&member| !setters.clone().any(|setter| setter.assigns(member)))
        })
    }

    /// Whether a reported error cost it or an ancestor a parent, a target or an entry.
    ///
    /// A host's own checks should pass over such an object, or they repeat that error.
    pub fn is_damaged(&self, object: ObjectId) -> bool {
        let mut order = self.order(object).iter().map(|&id| self.object(id));
        order.any(|object| object.lost_ancestry || object.lost_entry)
    }

    /// Whether a reported error hides an ancestor or its target, so that it could be anything.
    pub fn has_lost_ancestry(&self, object: ObjectId) -> bool {
        self.object(object).lost_ancestry
    }

    /// Its own declarations, in source order.
    pub fn declared(&self, object: ObjectId) -> impl Iterator<Item = MemberId> + use<> {
        let declared = &self.object(object).declared;
        // An object's declarations are numbered in one run.
        let first = declared.values().min().map_or(0, |member| member.0);
        (first..first + declared.len() as u32).map(MemberId)
    }

    /// The declaration of a member.
    pub fn member(&self, member: MemberId) -> &Member {
        &self.members[member.index()]
    }

    /// Its own lines, as patched so far.
    pub fn lines(&self, object: ObjectId) -> &[Line] {
        &self.object(object).lines
    }

    /// The file, line and column of a span.
    pub fn place(&self, span: Span) -> Place {
        self.files[span.source()].place(span.extent)
    }

    /// The source text of a span.
    pub fn text(&self, span: Span) -> &str {
        self.files[span.source()].text(span.extent)
    }

    /// The `#` lines directly above a span's line, without their markers, joined by line breaks.
    pub fn doc(&self, span: Span) -> String {
        self.files[span.source()].comment_above(span.extent)
    }

    pub(crate) fn object(&self, object: ObjectId) -> &Object {
        &self.objects[object.index()]
    }

    pub(crate) fn object_mut(&mut self, object: ObjectId) -> &mut Object {
        Arc::make_mut(&mut self.objects[object.index()])
    }

    /// The object, its target, that target's target, and so on.
    pub(crate) fn chain(&self, object: ObjectId) -> impl Iterator<Item = ObjectId> + Clone {
        successors(Some(object), |&patch| self.target(patch))
    }

    /// The objects whose members the lines of `object` may name.
    pub(crate) fn visible(&self, object: ObjectId) -> impl Iterator<Item = ObjectId> + Clone {
        self.chain(object).flat_map(|link| self.order(link)).copied()
    }

    /// The object that `name` means when written in `scope` of a source.
    pub(crate) fn resolve(&self, source: usize, scope: ScopeId, name: &str) -> Option<ObjectId> {
        let found = self.names.meanings(source, scope, name).next();
        found.or_else(|| (name == "Object").then(|| self.builtin()))
    }
}
