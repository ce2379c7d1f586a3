//! The checks on members that have no value, which need every line to be linked first.

use super::lines::Concrete;
use super::{Linker, Options};
use crate::{Diagnostic, Line, MemberId, ObjectId};

/// How many members an error lists.
const LISTED: usize = 5;

impl Linker<'_> {
    /// Reports lines that change a value which nothing gives, and patches that give a first value.
    pub(super) fn check_bases(&self, options: &Options) {
        let database = &self.database;
        let hosts: Vec<ObjectId> =
            options.hosts.iter().filter_map(|name| database.find(name)).collect();
        for object in database.objects() {
            for line in database.lines(object) {
                let excused =
                    |id| self.may_have_lost(id, line.member) || self.is_host_applied(id, &hosts);
                if !self.has_base(object, line) && !database.chain(object).any(excused) {
                    self.report.add(|| self.no_base(object, line));
                }
            }
        }
    }

    fn has_base(&self, object: ObjectId, line: &Line) -> bool {
        let database = &self.database;
        // A patch's `=` needs another to replace.
        let skips_itself = line.assigns() && database.target(object).is_some();
        let mut setters = database.visible(object).skip(usize::from(skips_itself));
        setters.any(|id| database.object(id).assigns(line.member))
    }

    /// Whether a reported error may be why `object` has no value for `member`.
    fn may_have_lost(&self, object: ObjectId, member: MemberId) -> bool {
        let lost =
            |id| [Some(member), None].iter().any(|&key| self.lost_values.contains(&(id, key)));
        self.database.object(object).lost_ancestry
            || self.database.order(object).iter().copied().any(lost)
    }

    fn is_host_applied(&self, object: ObjectId, hosts: &[ObjectId]) -> bool {
        let database = &self.database;
        let container = database.target(object).and(database.container(object));
        container.is_some_and(|container| {
            let unknown = database.object(container).lost_ancestry;
            hosts.iter().any(|&host| unknown || database.descends(container, host))
        })
    }

    fn no_base(&self, object: ObjectId, line: &Line) -> Diagnostic {
        let database = &self.database;
        let (member, owner) =
            (database.member(line.member), database.chain(object).last().unwrap_or(object));
        let (code, message) = if line.assigns() {
            ("patch-first-value", format!("a patch cannot give `{}` its first value", member.name))
        } else {
            ("no-base-value", format!("`{}` has no value to change", member.name))
        };
        let help = format!(
            "give it a value with `=` in `{}` or one of its ancestors",
            database.name(owner)
        );
        Diagnostic::error(code, database.place(line.span), message)
            .with_note(database.place(member.span), "declared here without a value")
            .with_help(help)
    }

    /// Reports abstract objects that are named where the type admits none.
    pub(super) fn check_concrete(&self, concrete: &Concrete) {
        let database = &self.database;
        let unset = |object| {
            database.unset(object).filter(move |&member| !self.may_have_lost(object, member))
        };
        let mut is_abstract = vec![None; database.object_count()];
        for &(object, span) in concrete {
            if !*is_abstract[object.index()].get_or_insert_with(|| unset(object).next().is_some()) {
                continue;
            }
            self.report.add(|| {
                let names = unset(object).take(LISTED).map(|id| &*database.member(id).name);
                let (name, names) = (database.name(object), names.collect::<Vec<_>>().join("`, `"));
                let message = format!("`{name}` is abstract: it has no value for `{names}`");
                Diagnostic::error("abstract-value", database.place(span), message)
                    .with_note(database.place(database.span(object)), "defined here")
                    .with_help(
                        "give it the missing values, or wrap the member's type in `abstract(...)`",
                    )
            });
        }
    }
}
