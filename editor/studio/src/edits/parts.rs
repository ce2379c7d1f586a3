//! Giving an object parts, taking them away, and making new objects.

use bartizan_nyan::{ObjectId, Type};

use super::{Address, Datum, Edit, EditError, PATCHES, Result};
use crate::workspace::Workspace;

/// `wanted` as a name that the language allows, with a number after it if it is `taken`.
pub(crate) fn free_name(wanted: &str, taken: impl Fn(&str) -> bool) -> String {
    let words = wanted.split(|it: char| !it.is_ascii_alphanumeric() && it != '_');
    let words =
        words.filter(|word| !word.is_empty()).map(|word| word[..1].to_uppercase() + &word[1..]);
    let mut name: String = words.collect();
    if !name.starts_with(char::is_alphabetic) || ["None", "True", "False"].contains(&&*name) {
        name.insert_str(0, "New");
    }
    let numbered = (2..).map(|number| format!("{name}{number}"));
    [name.clone()].into_iter().chain(numbered).find(|name| !taken(name)).unwrap_or_default()
}

/// A value to begin with, where one can be made up.
pub(crate) fn starter(ty: &Type) -> Option<Datum> {
    Some(match ty.required() {
        Type::Int | Type::Float => Datum::number(1.0),
        Type::Bool => Datum::truth(false),
        Type::Text => Datum::text(""),
        Type::Set(_) => Datum::Set(Vec::new()),
        Type::OrderedSet(_) => Datum::OrderedSet(Vec::new()),
        Type::Dict(..) => Datum::Dict(Vec::new()),
        _ => return None,
    })
}

impl Workspace {
    /// The parent that a patch of the open pack has given to another pack's object, to nest things in.
    fn annex(&self, object: ObjectId) -> Option<ObjectId> {
        let db = self.objects.database();
        let added = self.sites(object).into_iter().flat_map(|site| db.additions(site));
        let mut added = added
            .filter(|it| it.in_front && self.own_file(it.parent).is_some())
            .map(|it| it.parent);
        // One that others inherit from too is no place for what only this one is to have.
        added
            .rfind(|&annex| db.objects().filter(|&it| db.parents(it).contains(&annex)).count() == 1)
    }

    /// The object that `holder` has `part` from, unless it is its own or is only listed.
    pub(crate) fn lender(&self, holder: ObjectId, part: ObjectId) -> Option<ObjectId> {
        let db = self.objects.database();
        let container = db.container(part).filter(|&it| it != holder && db.descends(holder, it))?;
        (self.own_file(container).is_none() || self.annex(holder) != Some(container))
            .then_some(container)
    }

    /// Gives each object along `address` a part of its own, where it only inherits the next.
    pub(super) fn make_own(&mut self, address: &Address) -> Result<()> {
        let Some((holder, name)) = address.split() else { return Ok(()) };
        self.make_own(&holder)?;
        let part = self.at(address)?;
        if self.lender(self.at(&holder)?, part).is_some() {
            self.nest(&holder, name, &self.objects.database().full_name(part), false, &[])?;
        }
        Ok(())
    }

    /// The full name of the object of the open pack in which parts for `address` are nested.
    fn home(&mut self, address: &Address) -> Result<String> {
        let (object, db) = (self.at(address)?, self.objects.database());
        if let Some(home) = self.own_file(object).map(|_| object).or_else(|| self.annex(object)) {
            return Ok(db.full_name(home));
        }
        let (name, target) = (self.joined_name(object), db.full_name(object));
        // Only in one of these does a nested patch act on current values.
        let host = ["Upgrade", "Form"].into_iter().find(|api| self.objects.is(object, api));
        let annex = self.define(
            PATCHES,
            &format!("{name}Parts"),
            &format!("({})", host.unwrap_or("")),
            &[],
        );
        let short = annex.rsplit('.').next().unwrap_or_default();
        self.define(PATCHES, &format!("Extend{name}"), &format!("<{target}>[{short}+]()"), &[]);
        Ok(annex)
    }

    /// Nests an heir of `base`, or else a `patch` of it, with these members.
    pub(crate) fn nest(
        &mut self,
        holder: &Address,
        name: &str,
        base: &str,
        patch: bool,
        members: &[(String, Datum)],
    ) -> Result<()> {
        let errors = self.error_messages();
        self.make_own(holder)?;
        let home = self.home(holder)?;
        self.spelt(|workspace, spelling| {
            let header = match spelling.of(base) {
                base if patch => format!("{name}<{base}>()"),
                base => format!("{name}({base})"),
            };
            let body =
                members.iter().map(|(name, value)| format!("{name} = {}", value.spell(spelling)));
            let home = workspace.object(&home)?;
            let nested = workspace.block(home)?.add_nested(&header, &body.collect::<Vec<_>>());
            workspace.rewrite(home, vec![nested])?;
            let (db, base) = (workspace.objects.database(), workspace.object(base)?);
            let is_right = workspace.at(&holder.inner(name)).is_ok_and(|part| {
                (db.parents(part) == [base] || db.target(part) == Some(base))
                    && db.lines(part).len() == members.len()
            });
            is_right.then_some(()).ok_or_else(|| workspace.failure(&errors))
        })
    }

    /// Gives the object at `holder` a new part: an heir of `base`, or else a `patch` of it. What the
    /// part cannot do without is filled in where that is possible. Gives its name.
    pub(crate) fn add_part(&mut self, holder: &Address, base: &str, patch: bool) -> Result<String> {
        let (objects, object, parent) = (&self.objects, self.at(holder)?, self.object(base)?);
        let (db, barred) = (objects.database(), Datum::Object(base.to_owned()));
        let unset = db.unset(parent).filter(|_| !patch).filter_map(|id| {
            let least = objects.range(id).filter(|range| !range.contains(&1.0));
            let value = least.filter(|_| matches!(db.member(id).ty, Type::Int | Type::Float));
            let value =
                value.map(|range| Datum::number(*range.start())).or(starter(&db.member(id).ty));
            Some((db.member(id).name.to_string(), value?))
        });
        let members: Vec<_> = unset.collect();
        let is_taken = |name: &str| {
            db.order(object).iter().flat_map(|&it| db.nested(it)).any(|&it| db.name(it) == name)
        };
        let name = free_name(&format!("{} {}", db.name(object), db.name(parent)), is_taken);
        let without = db.member_named(object, "without").and_then(|id| db.value(object, id));
        if without.is_ok_and(|value| Datum::of(db, &value).keys().contains(&&barred)) {
            self.edit(holder, "without", &Edit::Remove(barred))?;
        }
        self.nest(holder, &name, base, patch, &members).map(|()| name)
    }

    /// Has the holder of the part at `address` no longer have it, nor any other of its name.
    pub(crate) fn remove_part(&mut self, address: &Address) -> Result<()> {
        let (holder, _) = address.split().ok_or(EditError::Gone)?;
        self.make_own(&holder)?;
        while let Ok(part) = self.at(address) {
            let (db, object) = (self.objects.database(), self.at(&holder)?);
            let (name, container) = (db.full_name(part), db.container(part));
            let is_nested = container.is_some_and(|it| db.descends(object, it));
            if is_nested && self.lender(object, part).is_none() && self.own_file(part).is_some() {
                let annex = container.map(|it| db.full_name(it));
                self.delete(part)?;
                annex.map_or(Ok(()), |annex| self.prune(&annex))?;
            } else if db.member_named(object, "without").is_ok() {
                return self.edit(&holder, "without", &Edit::Add(Datum::Object(name)));
            } else {
                return Err(EditError::Unwritable);
            }
        }
        Ok(())
    }

    fn delete(&mut self, object: ObjectId) -> Result<()> {
        let container =
            self.objects.written().container(object).map(|it| self.block(it)).transpose()?;
        let removal = self.block(object)?.remove_from(container.as_ref());
        self.rewrite(object, vec![removal])
    }

    /// Takes away an object that no longer says anything, and whatever was there only for its sake:
    /// a patch with no lines, a part that only repeats the one it inherits, an annex with no parts.
    pub(super) fn prune(&mut self, full_name: &str) -> Result<()> {
        let (object, db) = (self.object(full_name)?, self.objects.database());
        let is_blank = |it| {
            self.block(it).is_ok_and(|block| block.is_empty()) && db.doc(db.span(it)).is_empty()
        };
        let container = db.container(object);
        let repeats = |&parent: &ObjectId| {
            let lent = container.zip(db.container(parent)).is_some_and(|(own, from)| {
                db.objects().any(|heir| db.descends(heir, own) && db.descends(heir, from))
            });
            lent && db.name(parent) == db.name(object)
        };
        let adder =
            db.objects().find(|&it| db.additions(it).iter().map(|it| it.parent).eq([object]));
        let is_idle = match (db.target(object), db.parents(object)) {
            (Some(_), []) => container.is_none() && db.additions(object).is_empty(),
            (None, [parent]) if repeats(parent) => true,
            _ => {
                adder.and_then(|it| db.target(it)).is_some_and(|it| self.annex(it) == Some(object))
            }
        };
        if !is_idle || !is_blank(object) || adder.is_some_and(|it| !is_blank(it)) {
            return Ok(());
        }
        let (errors, [adder, container]) =
            (self.error_messages(), [adder, container].map(|it| Some(db.full_name(it?))));
        // Something else may name it, and then it stays.
        let deleted = self.attempt(|workspace| {
            for name in adder.iter().map(String::as_str).chain([full_name]) {
                workspace.delete(workspace.object(name)?)?;
            }
            (workspace.error_messages().len() <= errors.len())
                .then_some(())
                .ok_or(EditError::Unwritable)
        });
        container.filter(|_| deleted.is_ok()).map_or(Ok(()), |container| self.prune(&container))
    }

    /// Defines an heir of `base`, in a file of its own sort, and gives its full name.
    pub(crate) fn derive(&mut self, base: &str, title: &str) -> Result<String> {
        let (parent, db) = (self.object(base)?, self.objects.database());
        let path = self.own_file(parent).unwrap_or("additions.nyan").to_owned();
        let named =
            db.member_named(parent, "name").ok().filter(|&it| db.member(it).ty == Type::Text);
        let body = Vec::from_iter(
            named.map(|_| format!("name = {}", Datum::text(title).spell(super::Spelling::Full))),
        );
        let errors = self.error_messages();
        self.spelt(|workspace, spelling| {
            let name = workspace.define(&path, title, &format!("({})", spelling.of(base)), &body);
            let (db, heir) = (workspace.objects.database(), workspace.object(&name));
            let is_right = heir.is_ok_and(|it| {
                db.parents(it) == Vec::from_iter(db.find(base)) && db.lines(it).len() == body.len()
            });
            is_right.then_some(name).ok_or_else(|| workspace.failure(&errors))
        })
    }
}
