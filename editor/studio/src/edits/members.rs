//! Changing the value of a member, or a line of a patch.

use bartizan_nyan::{Database, Key, Line, MemberId, ObjectId, Operator};

use super::layout::{self, Container, Replacement};
use super::{Address, Datum, EditError, PATCHES, Result, Spelling};
use crate::workspace::Workspace;

/// What is wished for a member.
#[derive(Clone, Debug)]
pub(crate) enum Edit {
    Set(Datum),
    /// One entry of a dict.
    Put(Datum, Datum),
    /// One more element of a set.
    Add(Datum),
    /// One element or key fewer.
    Remove(Datum),
    /// Whatever it would be without the open pack's lines for this object.
    Reset,
    /// In a patch: its line for a part of the member is to be this, or to go.
    Line(Slot, Option<(Operator, Datum)>),
}

/// The part of a member that a line acts on.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Slot {
    Whole,
    Every,
    One(Datum),
}

impl Slot {
    pub(crate) fn of(db: &Database, line: &Line) -> Self {
        match &line.key {
            Key::Whole => Self::Whole,
            Key::Every => Self::Every,
            Key::One(key) => Self::One(Datum::of(db, key)),
        }
    }

    pub(crate) fn spell(&self, spelling: Spelling<'_>) -> String {
        match self {
            Self::Whole => String::new(),
            Self::Every => "[*]".to_owned(),
            Self::One(key) => format!("[{}]", key.spell(spelling)),
        }
    }
}

impl Edit {
    /// What it makes of a value.
    pub(crate) fn outcome(&self, mut value: Datum) -> Datum {
        match (self, &mut value) {
            (Self::Set(new), _) => value = new.clone(),
            (Self::Put(key, new), Datum::Dict(pairs)) => {
                match pairs.iter_mut().find(|it| it.0 == *key) {
                    Some((_, old)) => *old = new.clone(),
                    None => pairs.push((key.clone(), new.clone())),
                }
            }
            (Self::Add(item), Datum::Set(items) | Datum::OrderedSet(items))
                if !items.contains(item) =>
            {
                items.push(item.clone());
            }
            (Self::Remove(item), Datum::Set(items) | Datum::OrderedSet(items)) => {
                items.retain(|it| it != item)
            }
            (Self::Remove(key), Datum::Dict(pairs)) => pairs.retain(|it| it.0 != *key),
            _ => {}
        }
        value
    }
}

/// The object of the open pack in which a member's lines are changed.
struct Site<'a> {
    workspace: &'a Workspace,
    object: ObjectId,
    /// Whether it is a patch of what is being edited, and not that itself.
    patches: bool,
    member: &'a str,
    /// Its lines for the member.
    lines: Vec<&'a Line>,
    spelling: Spelling<'a>,
}

type Wording = Vec<Replacement>;

impl Site<'_> {
    fn db(&self) -> &Database {
        self.workspace.objects.written()
    }

    fn text(&self) -> &str {
        self.workspace.text(self.workspace.own_file(self.object).unwrap_or_default())
    }

    fn line(&self, slot: &Slot) -> Option<&Line> {
        self.lines.iter().copied().rfind(|line| Slot::of(self.db(), line) == *slot)
    }

    /// Makes its line for `slot` say this, or adds one that does.
    fn write(&self, slot: &Slot, operator: &str, operand: &Datum) -> Option<Wording> {
        let operand = operand.spell(self.spelling);
        let whole = format!("{}{} {operator} {operand}", self.member, slot.spell(self.spelling));
        let Some(line) = self.line(slot) else {
            let block = self.workspace.block(self.object).ok()?;
            let after = self.lines.last().filter(|_| *slot != Slot::Whole);
            return Some(vec![block.add_line(whole, after.map(|line| line.span.bytes().end))]);
        };
        let written = "@".repeat(line.overrides as usize) + &line.operator.to_string();
        Some(vec![match written == operator {
            true => (layout::operand(self.text(), line.span.bytes())?, operand),
            false => (line.span.bytes(), whole),
        }])
    }

    fn erase(&self, line: &Line) -> Option<Replacement> {
        Some(self.workspace.block(self.object).ok()?.remove(line.span.bytes()))
    }

    /// Its line for the whole member as a container, with the place of `key` in that, if the line
    /// `adds` to the value or else if it takes from it.
    fn container(&self, adds: bool, key: &Datum) -> Option<(&Line, Container<'_>, Option<usize>)> {
        let line =
            self.line(&Slot::Whole).filter(|it| (it.operator == Operator::Subtract) != adds)?;
        let container =
            Container::at(self.text(), layout::operand(self.text(), line.span.bytes())?)?;
        let place = Datum::of(self.db(), &line.operand).keys().iter().position(|it| *it == key);
        Some((line, container, place))
    }

    /// The ways to have `item` be in the value, or not: by striking it from a line that says the
    /// opposite, by adding it to one that says the same, or with a line of its own.
    fn including(&self, item: &Datum, adds: bool, like: &Datum) -> Vec<Option<Wording>> {
        let struck = self.container(!adds, item).and_then(|(line, container, place)| {
            let is_last = container.items.len() == 1 && !line.assigns() && place.is_some();
            if is_last { self.erase(line) } else { container.remove(place?) }
        });
        let joined =
            self.container(adds, item).map(|(_, it, _)| it.push(&item.spell(self.spelling)));
        let alone = match like {
            Datum::OrderedSet(_) => Datum::OrderedSet(vec![item.clone()]),
            _ => Datum::Set(vec![item.clone()]),
        };
        let own = self.write(&Slot::Whole, if adds { "+=" } else { "-=" }, &alone);
        let keyed = self.line(&Slot::One(item.clone())).and_then(|line| self.erase(line));
        let singles = [keyed, struck, joined].map(|it| Some(vec![it?]));
        singles.into_iter().chain([own.filter(|_| self.lines.is_empty())]).collect()
    }

    fn wordings(&self, edit: &Edit, wanted: &Datum) -> Vec<Wording> {
        let mut wordings = match edit {
            Edit::Put(key, value) => {
                let (slot, spelt) = (Slot::One(key.clone()), value.spell(self.spelling));
                let in_table =
                    self.container(true, key).and_then(|(_, table, place)| match place {
                        Some(place) => table.set_value(place, &spelt),
                        None => Some(table.push(&format!("{}: {spelt}", key.spell(self.spelling)))),
                    });
                let in_table = in_table.filter(|_| self.line(&slot).is_none()).map(|it| vec![it]);
                vec![in_table, self.write(&slot, "=", value)]
            }
            Edit::Add(item) => self.including(item, true, wanted),
            Edit::Remove(item) => self.including(item, false, wanted),
            Edit::Line(slot, Some((operator, operand))) => {
                let operator = format!("{}{operator}", if self.patches { "@" } else { "" });
                return Vec::from_iter(self.write(slot, &operator, operand));
            }
            Edit::Line(slot, None) => {
                return Vec::from_iter(self.line(slot).and_then(|it| Some(vec![self.erase(it)?])));
            }
            Edit::Set(_) | Edit::Reset => Vec::new(),
        };
        // Bluntest is one line with the whole value. In a patch, `@` also replaces the operator.
        for operator in ["=", "@="].into_iter().take(1 + usize::from(self.patches)) {
            let keyed = self.lines.iter().filter(|line| line.key != Key::Whole);
            let gone = keyed.map(|line| self.erase(line).map(|(bytes, _)| (bytes, String::new())));
            let whole = self.write(&Slot::Whole, operator, wanted).into_iter().flatten().map(Some);
            wordings.push(gone.chain(whole).collect());
        }
        wordings.into_iter().flatten().collect()
    }
}

impl Workspace {
    /// Changes a member of the object at `address`, and of nothing else that inherits it from the
    /// same place.
    pub(crate) fn edit(&mut self, address: &Address, member: &str, edit: &Edit) -> Result<()> {
        if matches!(edit, Edit::Reset) {
            return self.reset(address, member);
        }
        let (object, id) = self.member_at(address, member)?;
        let db = self.objects.database();
        let blank = || super::starter(&db.member(id).ty).unwrap_or(Datum::none());
        let now = db.value(object, id).ok().map(|value| Datum::of(db, &value));
        let wanted = edit.outcome(now.filter(|it| *it != Datum::none()).unwrap_or_else(blank));
        if self.has_come_about(address, member, edit, &wanted) {
            return Ok(());
        }
        let errors = self.error_messages();
        self.make_own(address)?;
        let site = self.site(address, member)?;
        self.spelt(|workspace, spelling| {
            let (object, mut failure) = (workspace.object(&site)?, None);
            let (edited, id) = workspace.member_at(address, member)?;
            let lines = workspace.objects.written().lines(object).iter();
            let lines = lines.filter(|line| line.member == id).collect();
            let site =
                Site { workspace, object, patches: object != edited, member, lines, spelling };
            for wording in site.wordings(edit, &wanted) {
                let tried = workspace.attempt(|workspace| {
                    workspace.rewrite(object, wording)?;
                    let is_right = workspace.has_come_about(address, member, edit, &wanted);
                    is_right.then_some(()).ok_or_else(|| workspace.failure(&errors))
                });
                match tried {
                    Ok(()) => return Ok(()),
                    Err(error) => failure = Some(error),
                }
            }
            Err(failure.unwrap_or(EditError::Unwritable))
        })?;
        self.prune(&site)
    }

    fn member_at(&self, address: &Address, member: &str) -> Result<(ObjectId, MemberId)> {
        let object = self.at(address)?;
        let id = self.objects.database().member_named(object, member);
        Ok((object, id.map_err(|_| EditError::Gone)?))
    }

    fn has_come_about(&self, address: &Address, member: &str, edit: &Edit, wanted: &Datum) -> bool {
        let (Ok((object, id)), db) = (self.member_at(address, member), self.objects.database())
        else {
            return false;
        };
        let Edit::Line(slot, wanted) = edit else {
            return db.value(object, id).is_ok_and(|value| Datum::of(db, &value).is(wanted));
        };
        let mut lines = db.patch_lines(object).into_iter();
        let line = lines.rfind(|line| line.member == id && Slot::of(db, line) == *slot);
        line.map(|line| (line.operator, Datum::of(db, &line.operand))) == *wanted
    }

    /// The objects of the open pack that could have lines for `object`, in the order that they act:
    /// itself, and its top-level patches.
    pub(crate) fn sites(&self, object: ObjectId) -> Vec<ObjectId> {
        let db = self.objects.database();
        let patches =
            db.objects().filter(|&it| db.target(it) == Some(object) && db.container(it).is_none());
        [object].into_iter().chain(patches).filter(|&it| self.own_file(it).is_some()).collect()
    }

    /// The full name of the site that has the last word on a member. If there is none, it is made.
    fn site(&mut self, address: &Address, member: &str) -> Result<String> {
        let (object, id) = self.member_at(address, member)?;
        let (db, sites) = (self.objects.written(), self.sites(object));
        let speaks = |site: &&ObjectId| db.lines(**site).iter().any(|line| line.member == id);
        if let Some(&site) =
            sites.iter().rfind(speaks).or(sites.iter().find(|&&it| db.additions(it).is_empty()))
        {
            return Ok(db.full_name(site));
        }
        let (name, target) = (format!("Change{}", self.joined_name(object)), db.full_name(object));
        Ok(self.define(PATCHES, &name, &format!("<{target}>()"), &[]))
    }

    fn reset(&mut self, address: &Address, member: &str) -> Result<()> {
        loop {
            let (object, id) = self.member_at(address, member)?;
            let (db, sites) = (self.objects.written(), self.sites(object));
            let mut lines =
                sites.iter().flat_map(|&it| db.lines(it).iter().map(move |line| (it, line)));
            // A line that declares the member too is left alone.
            let found =
                lines.find(|(site, line)| line.member == id && db.member(id).declarer != *site);
            let Some((site, line)) = found else { return Ok(()) };
            let (name, erasure) = (db.full_name(site), self.block(site)?.remove(line.span.bytes()));
            self.rewrite(site, vec![erasure])?;
            self.prune(&name)?;
        }
    }
}
