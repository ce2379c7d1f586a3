//! Lists the objects and members of a document, and searches those of the workspace.

use std::collections::BTreeSet;

use bartizan_nyan::{ObjectId, Span};
use lsp_types::{
    DocumentSymbol, DocumentSymbolResponse, Location, SymbolInformation, SymbolKind, Uri,
    WorkspaceSymbolResponse,
};

use super::search::Query;
use super::{location, range};
use crate::markup::one_line;
use crate::snapshot::{Origin, Snapshot};
use crate::uri::Address;
use crate::workspace::Workspace;

/// How many symbols a search gives.
const MAX_FOUND: usize = 500;

pub(super) fn in_document(workspace: &Workspace, uri: &Uri) -> Option<DocumentSymbolResponse> {
    let (snapshot, source) = workspace.locate(&Address::of(uri))?;
    let (db, objects) = (snapshot.db(), &snapshot.outline(source).objects);
    let top_level = objects.iter().filter(|&&(object, _)| db.container(object).is_none());
    let symbols = top_level.filter_map(|&(object, _)| tree(snapshot, object)).collect();
    if workspace.client.nests_symbols {
        return Some(DocumentSymbolResponse::Nested(symbols));
    }
    let mut flat = Vec::new();
    flatten(symbols, None, uri, &mut flat);
    Some(DocumentSymbolResponse::Flat(flat))
}

/// An object with all that is in it, unless a mistake has cost it its name.
fn tree(snapshot: &Snapshot, object: ObjectId) -> Option<DocumentSymbol> {
    let (db, name) = (snapshot.db(), snapshot.db().span(object));
    let objects = &snapshot.outline(name.source()).objects;
    let (_, whole) = objects[objects.binary_search_by_key(&object, |it| it.0).ok()?];
    let members = db.declared(object).filter_map(|member| {
        let member = db.member(member);
        let whole = snapshot.statement_at(name.source(), member.span.bytes().start)?;
        symbol(snapshot, member.span, whole, SymbolKind::FIELD, member.ty.to_string())
    });
    let nested = db.nested(object).iter().filter_map(|&inner| tree(snapshot, inner));
    let mut children: Vec<_> = members.chain(nested).collect();
    children.sort_by_key(|child| child.range.start);
    let detail = match db.target(object) {
        Some(target) => format!("<{}>", snapshot.path_in_file(target)),
        None => db.parents(object).iter().map(|&it| db.name(it)).collect::<Vec<_>>().join(", "),
    };
    let symbol = symbol(snapshot, name, whole, kind(snapshot, object), detail)?;
    Some(DocumentSymbol { children: Some(children), ..symbol })
}

#[expect(deprecated, reason = "the protocol's type has a deprecated field")]
fn symbol(
    snapshot: &Snapshot,
    name: Span,
    whole: Span,
    kind: SymbolKind,
    detail: String,
) -> Option<DocumentSymbol> {
    (!name.bytes().is_empty()).then(|| DocumentSymbol {
        name: snapshot.db().text(name).to_owned(),
        detail: Some(detail),
        kind,
        tags: None,
        deprecated: None,
        range: range(snapshot, whole),
        selection_range: range(snapshot, name),
        children: None,
    })
}

fn kind(snapshot: &Snapshot, object: ObjectId) -> SymbolKind {
    match snapshot.db().target(object) {
        Some(_) => SymbolKind::OPERATOR,
        None => SymbolKind::CLASS,
    }
}

fn flatten(
    symbols: Vec<DocumentSymbol>,
    container: Option<&str>,
    uri: &Uri,
    flat: &mut Vec<SymbolInformation>,
) {
    for DocumentSymbol { name, kind, range, children, .. } in symbols {
        let location = Location::new(uri.clone(), range);
        flat.push(information(name.clone(), kind, location, container.map(str::to_owned)));
        flatten(children.unwrap_or_default(), Some(&name), uri, flat);
    }
}

#[expect(deprecated, reason = "the protocol's type has a deprecated field")]
fn information(
    name: String,
    kind: SymbolKind,
    location: Location,
    container_name: Option<String>,
) -> SymbolInformation {
    SymbolInformation { name, kind, tags: None, deprecated: None, location, container_name }
}

pub(super) fn in_workspace(workspace: &Workspace, typed: &str) -> WorkspaceSymbolResponse {
    let (query, mut found, mut searched) = (Query::new(typed), Vec::new(), BTreeSet::new());
    for snapshot in workspace.snapshots() {
        let db = snapshot.db();
        let is_new: Vec<_> = snapshot.files.iter().map(|it| searched.insert(&it.address)).collect();
        let named = db.objects().filter(|&object| !db.name(object).is_empty());
        for object in named.filter(|&object| is_new[db.span(object).source()]) {
            let is_foreign = !matches!(snapshot.file(db.span(object)).origin, Origin::Folder(_));
            let name =
                if typed.contains('.') { db.full_name(object) } else { db.name(object).into() };
            if let Some((fit, text)) = query.find(snapshot, object, &name) {
                // Editors filter the answer again, so it must hold what was typed.
                let shown = if text == name { name.clone() } else { format!("{name} ({text})") };
                let rank = (fit, is_foreign, db.container(object).is_some());
                found.push((
                    rank,
                    snapshot,
                    db.span(object),
                    shown,
                    object,
                    kind(snapshot, object),
                ));
            }
            for member in db.declared(object).map(|member| db.member(member)) {
                found.extend(query.fit(&member.name).map(|fit| {
                    let (rank, shown) = ((fit, is_foreign, true), member.name.to_string());
                    (rank, snapshot, member.span, shown, object, SymbolKind::FIELD)
                }));
            }
        }
    }
    found.sort_by_key(|found| found.0);
    let best = found.into_iter().take(MAX_FOUND);
    let symbols = best.filter_map(|(_, snapshot, span, shown, object, kind)| {
        let mut container = snapshot.db().full_name(object);
        if kind != SymbolKind::FIELD {
            container.truncate(container.rfind('.').unwrap_or(0));
        }
        let location = location(workspace, snapshot, span)?;
        Some(information(one_line(&shown), kind, location, Some(container)))
    });
    WorkspaceSymbolResponse::Flat(symbols.collect())
}
