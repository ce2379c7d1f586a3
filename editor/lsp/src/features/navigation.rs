//! Goes from a name to its definition, and to its other uses.

use std::collections::BTreeSet;

use bartizan_nyan::{Meaning, Span};
use lsp_types::{
    DocumentHighlight, DocumentHighlightKind, Location, ReferenceParams, TextDocumentPositionParams,
};
use rayon::prelude::*;

use super::{Cursor, location, range};
use crate::snapshot::{Site, Snapshot};
use crate::workspace::Workspace;

pub(super) fn definition(
    workspace: &Workspace,
    at: &TextDocumentPositionParams,
) -> Option<Location> {
    let cursor = Cursor::new(workspace, at)?;
    let snapshot = cursor.snapshot;
    match cursor.mention()?.meaning {
        Meaning::Source(source) => {
            Some(Location::new(workspace.reveal(&snapshot.files[source])?, Default::default()))
        }
        meaning => location(workspace, snapshot, snapshot.definition(meaning)?),
    }
}

pub(super) fn references(workspace: &Workspace, params: &ReferenceParams) -> Option<Vec<Location>> {
    let cursor = Cursor::new(workspace, &params.text_document_position)?;
    let site = cursor.snapshot.site(cursor.mention()?.meaning)?;
    let is_wanted = |&(snapshot, span): &(&Snapshot, Span)| {
        params.context.include_declaration || snapshot.site_of(span) != site
    };
    let uses = mentions(workspace, &BTreeSet::from([site.clone()])).into_iter().filter(is_wanted);
    Some(uses.filter_map(|(snapshot, span)| location(workspace, snapshot, span)).collect())
}

pub(super) fn highlights(
    workspace: &Workspace,
    at: &TextDocumentPositionParams,
) -> Option<Vec<DocumentHighlight>> {
    let cursor = Cursor::new(workspace, at)?;
    let (snapshot, meaning) = (cursor.snapshot, cursor.mention()?.meaning);
    let same = snapshot.outline(cursor.source).mentions.iter().filter(|it| it.meaning == meaning);
    let highlights = same.map(|mention| DocumentHighlight {
        range: range(snapshot, mention.span),
        kind: Some(match snapshot.definition(meaning) == Some(mention.span) {
            true => DocumentHighlightKind::WRITE,
            false => DocumentHighlightKind::READ,
        }),
    });
    Some(highlights.collect())
}

/// Every word in the workspace that means what is defined at one of `sites`, definitions included.
pub(super) fn mentions<'a>(
    workspace: &'a Workspace,
    sites: &BTreeSet<Site>,
) -> Vec<(&'a Snapshot, Span)> {
    let mut found = Vec::new();
    // Mods share their base, whose files are searched once for each site.
    let mut searched = BTreeSet::new();
    for snapshot in workspace.snapshots() {
        let known = sites.iter().filter_map(|site| Some((site, snapshot.meaning_at(site)?)));
        let (sites, meanings): (Vec<_>, Vec<_>) = known.unzip();
        let mut sources = Vec::new();
        for (source, file) in snapshot.files.iter().enumerate() {
            let before = searched.len();
            searched.extend(sites.iter().map(|&site| (&file.address, site)));
            sources.extend((searched.len() > before).then_some(source));
        }
        let outlines = sources.par_iter().map(|&source| snapshot.outline(source));
        let all = outlines.flat_map_iter(|outline| &outline.mentions);
        found.par_extend(
            all.filter(|it| meanings.contains(&it.meaning)).map(|it| (snapshot, it.span)),
        );
    }
    found.sort_by_cached_key(|&(snapshot, span)| snapshot.site_of(span));
    found.dedup_by_key(|&mut (snapshot, span)| snapshot.site_of(span));
    found
}
