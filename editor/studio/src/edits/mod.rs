//! From what is wished for in a form to the fewest changes of text that bring it about.
//!
//! What a line does hangs on its ancestors' lines and on every patch, so no rule picks the right
//! wording for all cases. Wordings are tried from the lightest to the bluntest, and the first is kept
//! that the checker says gives the value wished for.

mod datum;
mod layout;
mod members;
mod parts;

use bartizan_nyan::ObjectId;

pub(crate) use self::datum::{Address, Datum, Spelling};
use self::layout::{Block, Replacement};
pub(crate) use self::members::{Edit, Slot};
pub(crate) use self::parts::{free_name, starter};
use crate::workspace::Workspace;

/// The file of the open pack that gets its patches of other packs.
const PATCHES: &str = "changes.nyan";

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum EditError {
    #[error("what was being edited is no longer there")]
    Gone,
    #[error("that cannot be written from the form, so nothing was changed; edit the source")]
    Unwritable,
    #[error("nothing was changed: {0}")]
    Refused(String),
}

type Result<T> = std::result::Result<T, EditError>;

impl Workspace {
    fn object(&self, full_name: &str) -> Result<ObjectId> {
        self.objects.database().find(full_name).ok_or(EditError::Gone)
    }

    fn at(&self, address: &Address) -> Result<ObjectId> {
        address.find(&self.objects).ok_or(EditError::Gone)
    }

    /// The file that an object is written in, if that is the open pack's.
    pub(crate) fn own_file(&self, object: ObjectId) -> Option<&str> {
        let (pack, path) = self.objects.file_of(self.objects.database().span(object))?;
        (pack.name() == self.name).then_some(path)
    }

    /// The text of an object of the open pack.
    fn block(&self, object: ObjectId) -> Result<Block<'_>> {
        let path = self.own_file(object).ok_or(EditError::Unwritable)?;
        Ok(Block::of(self.objects.written(), self.text(path), object))
    }

    /// Changes the file that `object` is in. The replacements must not overlap.
    fn rewrite(&mut self, object: ObjectId, mut replacements: Vec<Replacement>) -> Result<()> {
        let path = self.own_file(object).ok_or(EditError::Unwritable)?.to_owned();
        replacements.sort_by_key(|(bytes, _)| std::cmp::Reverse((bytes.start, bytes.end)));
        replacements.into_iter().for_each(|(bytes, new)| self.splice(&path, bytes, &new));
        self.check();
        Ok(())
    }

    /// Does `work` with brief names; and if a nearer name gets in the way of those, with full ones.
    fn spelt<T>(&mut self, work: impl Fn(&mut Self, Spelling<'_>) -> Result<T>) -> Result<T> {
        let name = self.name.clone();
        let brief = self.attempt(|workspace| work(workspace, Spelling::From(&name)));
        brief.or_else(|error| {
            self.attempt(|workspace| work(workspace, Spelling::Full)).or(Err(error))
        })
    }

    /// Why a wording has not had its effect: an error that was not there `before`, if there is one.
    fn failure(&self, before: &[String]) -> EditError {
        let new = self.checked.errors().find(|error| !before.contains(&error.message));
        new.map_or(EditError::Unwritable, |error| EditError::Refused(error.message.clone()))
    }

    fn error_messages(&self) -> Vec<String> {
        self.checked.errors().map(|error| error.message.clone()).collect()
    }

    /// Adds an object at the end of a file, called `wanted` or as near to it as is free. `header` is
    /// what follows its name. Gives its full name.
    fn define(&mut self, path: &str, wanted: &str, header: &str, body: &[String]) -> String {
        let namespace = format!(
            "{}.{}",
            self.name,
            path.rsplit_once('.').map_or(path, |it| it.0).replace('/', ".")
        );
        let name = free_name(wanted, |name| self.object(&format!("{namespace}.{name}")).is_ok());
        let (bytes, new) = layout::append(self.text(path), &format!("{name}{header}"), body);
        self.splice(path, bytes, &new);
        self.check();
        format!("{namespace}.{name}")
    }

    /// An object's name with its containers', as one word.
    fn joined_name(&self, object: ObjectId) -> String {
        let db = self.objects.database();
        let outer = db.container(object).map(|container| self.joined_name(container));
        outer.unwrap_or_default() + db.name(object)
    }
}
