//! Lays a document out as `bartizan fmt` would.

use bartizan_nyan::Source;
use lsp_types::{TextEdit, Uri};

use crate::discovery::has_ending;
use crate::text::{Text, shared_lines};
use crate::uri::Address;
use crate::workspace::Workspace;

/// One edit, from the first line that changes to the last. A file that does not parse is left
/// alone without a word: its errors are showing, and many editors format at every save.
pub(super) fn format(workspace: &Workspace, uri: &Uri) -> Option<Vec<TextEdit>> {
    let address = Address::of(uri);
    let is_manifest = address.path().is_some_and(|path| has_ending(path, "toml"));
    let old = &workspace.documents.get(&address).filter(|_| !is_manifest)?.text;
    let new = bartizan_nyan::format(&Source::new("", "", old.as_str())).ok()?;
    if new == old.as_str() {
        return Some(Vec::new());
    }
    let new = Text::new(new.into(), workspace.client.encoding);
    let (first, last) = shared_lines(old.as_str(), new.as_str());
    // Starting a line early keeps the break that a last line may lack inside the edit.
    let changed = |text: &Text| {
        let lines = text.line_of(usize::MAX) + 1;
        text.line(first.saturating_sub(1)).start..text.line(lines - last).start
    };
    Some(vec![old.edit(changed(old), &new.as_str()[changed(&new)])])
}
