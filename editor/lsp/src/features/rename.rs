//! Renames an object or a member in every pack of the workspace, unless the rules would change.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::Path;

use bartizan_nyan::{Meaning, Mention, Outline, Span};
use bartizan_rules::{Checked, Checker, Pack};
use lsp_types::{PrepareRenameResponse, RenameParams, TextDocumentPositionParams, WorkspaceEdit};

use super::namesakes::rivals;
use super::{Cursor, navigation, range, workspace_edit};
use crate::discovery::real;
use crate::snapshot::{File, Origin, Site, Snapshot};
use crate::text::is_word;
use crate::uri::Address;
use crate::workspace::Workspace;

/// Words that would do as names in some places, but are values in others.
const CONSTANTS: [&str; 3] = ["True", "False", "None"];

#[derive(Debug, thiserror::Error)]
pub(super) enum Refusal {
    #[error("only an object or a member can be renamed")]
    NotAName,
    #[error("`{0}` is an import's alias; rename it in the import")]
    Alias(String),
    #[error("`{0}` cannot be a name: use letters, digits and `_`, and start with a letter")]
    BadName(String),
    #[error("`{0}` is a value of the language")]
    Constant(String),
    #[error("`{0}` belongs to the API, which cannot be changed")]
    Api(String),
    #[error("this would change {0}, and that pack is built in or zipped")]
    Sealed(String),
    #[error("this would change {0}, and that pack's folder is not open in the editor")]
    NotOpen(String),
    #[error("`{0}` replaces or is replaced by `{1}`, so the two must have one name; but {2}")]
    Tied(String, String, Box<Refusal>),
    #[error("the uses of `{0}` cannot all be found until {1} is mended")]
    Broken(String, String),
    #[error("`{0}` would replace or be replaced by `{1}`, since the nearest of a name wins")]
    Replaces(String, String),
    #[error("the new name would be a mistake at {0}: {1}")]
    Mistake(String, String),
    #[error("the new name would change what `{0}` means at {1}")]
    Captures(String, String),
}

pub(super) struct Renamed {
    pub(super) edit: WorkspaceEdit,
    pub(super) warning: Option<String>,
}

/// The bytes to replace in each file, in order.
type Changes<'a> = BTreeMap<&'a Address, (&'a File, Vec<Range<usize>>)>;

/// What is being renamed.
struct Subject<'a> {
    workspace: &'a Workspace,
    snapshot: &'a Snapshot,
    mention: Mention,
    old: &'a str,
}

pub(super) fn prepare(
    workspace: &Workspace,
    at: &TextDocumentPositionParams,
) -> Result<PrepareRenameResponse, Refusal> {
    let subject = Subject::new(workspace, at)?;
    subject.family(subject.old)?;
    Ok(PrepareRenameResponse::Range(range(subject.snapshot, subject.mention.span)))
}

pub(super) fn rename(workspace: &Workspace, params: &RenameParams) -> Result<Renamed, Refusal> {
    let (subject, new) =
        (Subject::new(workspace, &params.text_document_position)?, params.new_name.trim());
    if !new.chars().all(is_word) || !new.starts_with(|first: char| !first.is_ascii_digit()) {
        return Err(Refusal::BadName(new.to_owned()));
    }
    if CONSTANTS.contains(&new) {
        return Err(Refusal::Constant(new.to_owned()));
    }
    let mut changes = Changes::new();
    for (snapshot, span) in navigation::mentions(workspace, &subject.family(new)?) {
        // An alias that is spelt otherwise goes on working as it is.
        if snapshot.db().text(span) == subject.old && new != subject.old {
            subject.may_change(snapshot, span)?;
            let file = snapshot.file(span);
            changes.entry(&file.address).or_insert((file, Vec::new())).1.push(span.bytes());
        }
    }
    let mut unsearched = BTreeSet::new();
    for snapshot in workspace.snapshots() {
        if snapshot.files.iter().any(|file| changes.contains_key(&file.address)) {
            subject.rehearse(snapshot, &changes, new)?;
        }
        unsearched.extend(subject.unsearched(snapshot, &changes));
    }
    let edits = changes.iter().map(|(&address, (file, words))| {
        (address, words.iter().map(|word| file.text.edit(word.clone(), new)).collect())
    });
    let warning = (!unsearched.is_empty()).then(|| {
        let files = Vec::from_iter(unsearched).join(", ");
        format!("These were not changed, and may still use `{}`: {files}", subject.old)
    });
    Ok(Renamed { edit: workspace_edit(workspace, edits), warning })
}

impl<'a> Subject<'a> {
    fn new(workspace: &'a Workspace, at: &TextDocumentPositionParams) -> Result<Self, Refusal> {
        let cursor = Cursor::new(workspace, at).ok_or(Refusal::NotAName)?;
        let (snapshot, mention) = (cursor.snapshot, cursor.mention().ok_or(Refusal::NotAName)?);
        let definition = snapshot.definition(mention.meaning).ok_or(Refusal::NotAName)?;
        let subject = Self { workspace, snapshot, mention, old: snapshot.db().text(mention.span) };
        if subject.old != snapshot.db().text(definition) {
            return Err(Refusal::Alias(subject.old.to_owned()));
        }
        subject.may_change(snapshot, definition)?;
        Ok(subject)
    }

    /// A pack is the user's if it is in an open folder. So is the one that the rename starts in,
    /// unless it is an installed one.
    fn may_change(&self, snapshot: &Snapshot, span: Span) -> Result<(), Refusal> {
        let file = snapshot.file(span);
        match &file.origin {
            Origin::Api => Err(Refusal::Api(self.old.to_owned())),
            Origin::Sealed => Err(Refusal::Sealed(file.label.clone())),
            Origin::Folder(folder) if !self.workspace.is_open(folder) => {
                let installed = self.workspace.setting.library.list();
                let is_own = file.origin == self.snapshot.file(self.mention.span).origin
                    && installed.iter().all(|it| !it.is_absolute() || real(it) != real(folder));
                is_own.then_some(()).ok_or_else(|| Refusal::NotOpen(file.label.clone()))
            }
            _ => Ok(()),
        }
    }

    /// The subject's definition, and those of the parts that must keep one name with it.
    fn family(&self, new: &str) -> Result<BTreeSet<Site>, Refusal> {
        let mut family = BTreeSet::from_iter(self.snapshot.site(self.mention.meaning));
        let Meaning::Object(subject) = self.mention.meaning else { return Ok(family) };
        let name = self.snapshot.path_in_file(subject);
        let sets = self.workspace.snapshots().flat_map(|snapshot| {
            rivals(snapshot, [self.old, new]).into_iter().map(move |set| (snapshot, set))
        });
        let mut apart: Vec<_> = sets.collect();
        loop {
            let is_met = |(snapshot, set): &mut (&Snapshot, BTreeSet<_>)| {
                set.iter().any(|&it| family.contains(&snapshot.site_of(snapshot.db().span(it))))
            };
            let met: Vec<_> = apart.extract_if(.., is_met).collect();
            if met.is_empty() {
                return Ok(family);
            }
            for (snapshot, object) in
                met.iter().flat_map(|(it, set)| set.iter().map(|&id| (*it, id)))
            {
                let (db, span) = (snapshot.db(), snapshot.db().span(object));
                if db.name(object) != self.old {
                    return Err(Refusal::Replaces(name, db.full_name(object)));
                }
                if family.insert(snapshot.site_of(span)) {
                    let tied =
                        |cause| Refusal::Tied(name.clone(), db.full_name(object), Box::new(cause));
                    self.may_change(snapshot, span).map_err(tied)?;
                }
            }
        }
    }

    /// The user's files that have the old name in them, and in which nobody can tell what it means:
    /// rule tests, and the rules of a pack whose dependencies were not found.
    fn unsearched(&self, snapshot: &Snapshot, changes: &Changes) -> Vec<String> {
        let is_changed = snapshot.files.iter().any(|file| changes.contains_key(&file.address));
        let packs =
            snapshot.objects.packs().iter().filter(|it| it.path().is_some_and(Path::is_dir));
        let files = packs.flat_map(|pack| {
            let rules = pack.rule_files().map(|(_, file)| file).filter(|_| !snapshot.is_whole);
            rules.chain(pack.tests().iter().filter(|_| is_changed))
        });
        files.filter(|it| has_word(&it.text, self.old)).map(|it| it.shown.to_string()).collect()
    }

    /// Checks a project with the changes made. Every name must mean what it did, and there must be
    /// no new error.
    fn rehearse(&self, snapshot: &Snapshot, changes: &Changes, new: &str) -> Result<(), Refusal> {
        let sources: Vec<_> = (0..snapshot.files.len())
            .filter(|&it| {
                [self.old, new].iter().any(|name| snapshot.files[it].text.as_str().contains(name))
            })
            .collect();
        for &source in &sources {
            let (file, errors) = (&snapshot.files[source], &snapshot.outline(source).errors);
            let hides_use = |line: &str| has_word(line, self.old);
            for error in errors {
                let statement = snapshot.statement_at(source, file.text.bytes(&error.place).start);
                if statement.is_some_and(|it| hides_use(snapshot.db().text(it))) {
                    let place = format!("{}:{}", file.label, error.place.line);
                    return Err(Refusal::Broken(self.old.to_owned(), place));
                }
            }
            if let Origin::Folder(folder) = &file.origin
                && !snapshot.is_whole
            {
                let manifest = folder.join(bartizan_rules::MANIFEST).display().to_string();
                return Err(Refusal::Broken(self.old.to_owned(), manifest));
            }
        }
        let mut checker = Checker::default();
        let mut errors_in = |packs| checker.check_errors_first(packs, |_| false);
        let before = errors_in(snapshot.objects.packs().to_vec());
        let after = errors_in(changed_packs(snapshot, changes, new));
        if let Some(error) = new_error(&before, &after) {
            let file = snapshot.shown(&error.place.file).map_or(&*error.place.file, |it| &it.label);
            return Err(Refusal::Mistake(
                format!("{file}:{}", error.place.line),
                error.message.clone(),
            ));
        }
        let Some(renamed) = after.objects else { return Ok(()) };
        for source in sources {
            let (old, new) = (snapshot.outline(source), renamed.written().outline(source));
            if let Some(span) = first_difference(old, &new) {
                return Err(Refusal::Captures(
                    snapshot.db().text(span).to_owned(),
                    snapshot.cite(span),
                ));
            }
        }
        Ok(())
    }
}

fn changed_packs(snapshot: &Snapshot, changes: &Changes, new: &str) -> Vec<Pack> {
    let mut packs = snapshot.objects.packs().to_vec();
    for pack in &mut packs {
        let drafts = pack.rule_files().filter_map(|(path, saved)| {
            let (_, words) = changes.get(&snapshot.shown(&saved.shown)?.address)?;
            let mut text = saved.text.to_string();
            for word in words.iter().rev() {
                text.get(word.clone())?;
                text.replace_range(word.clone(), new);
            }
            Some((path.to_owned(), text))
        });
        for (path, text) in drafts.collect::<Vec<_>>() {
            pack.draft(&path, &text);
        }
    }
    packs
}

/// A rename moves no line, so an error is old if its line had one of its code.
fn new_error<'a>(before: &Checked, after: &'a Checked) -> Option<&'a bartizan_rules::Diagnostic> {
    let old: BTreeSet<_> =
        before.errors().map(|it| (&it.place.file, it.place.line, it.code)).collect();
    after.errors().find(|it| !old.contains(&(&it.place.file, it.place.line, it.code)))
}

/// The first word of `old` that has lost its meaning in `new`. Ids follow source order, so they
/// outlast a rename. A name that meant nothing may come to mean something.
fn first_difference(old: &Outline, new: &Outline) -> Option<Span> {
    let meanings = |outline: &Outline, statement: Span| {
        let start =
            outline.mentions.partition_point(|it| it.span.bytes().start < statement.bytes().start);
        let inside = |it: &&Mention| it.span.bytes().end <= statement.bytes().end;
        outline.mentions[start..].iter().take_while(inside).copied().collect::<Vec<_>>()
    };
    old.statements.iter().zip(&new.statements).find_map(|(&was, &is)| {
        let mut now = meanings(new, is).into_iter();
        let lost =
            meanings(old, was).into_iter().find(|it| !now.any(|new| new.meaning == it.meaning));
        Some(lost?.span)
    })
}

fn has_word(text: &str, word: &str) -> bool {
    text.split(|character| !is_word(character)).any(|found| found == word)
}
