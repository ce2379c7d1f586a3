//! What a statement in an object's body can start with.

use bartizan_nyan::{MemberId, ObjectId, Type};
use lsp_types::CompletionItemKind;

use super::{Offer, Offers};
use crate::features::search::Query;
use crate::markup::Markup;

impl Offers<'_> {
    /// Offers the members of `object`, those that lack a value first, and then its inherited parts.
    /// The statement at `statement` is the one being typed.
    pub(super) fn body(&mut self, object: ObjectId, statement: usize) {
        let (db, snapshot) = (self.db, self.snapshot);
        let (qualifier, word) = self.typed.split_at(self.typed.rfind('.').map_or(0, |dot| dot + 1));
        let (query, owner) = (Query::new(word), snapshot.chain(object).last().unwrap_or(object));
        let mut members: Vec<MemberId> = Vec::new();
        for &from in snapshot.chain(object).flat_map(|link| db.order(link)) {
            if db.declared(from).next().is_some_and(|first| !members.contains(&first)) {
                members.extend(db.declared(from));
            }
        }
        let is_written = |member: MemberId| {
            let mut others =
                db.lines(object).iter().filter(|it| it.span.bytes().start != statement);
            !matches!(db.member(member).ty.required(), Type::Dict(..))
                && others.any(|line| line.member == member)
        };
        let ranked = members.into_iter().filter_map(|member| {
            let fit = query.fit(&db.member(member).name).filter(|_| !is_written(member))?;
            Some(((fit, !db.value_lines(owner, member).is_empty()), member))
        });
        let mut ranked: Vec<_> = ranked.collect();
        ranked.sort_by_key(|&(rank, _)| rank);
        for (_, member) in ranked.into_iter().take(super::MAX_ITEMS) {
            let declared = db.member(member);
            let typed = format!("{qualifier}{}", declared.name);
            let qualified = format!("{}.{}", db.name(declared.declarer), declared.name);
            let spellings = [Some(typed.clone()), qualifier.is_empty().then_some(qualified)];
            let means_it = |name: &String| db.member_named(object, name) == Ok(member);
            let Some(label) = spellings.into_iter().flatten().find(means_it) else { continue };
            // A patch is as likely to add or multiply as to set.
            let operator = if self.after.is_empty() && owner == object { " = " } else { "" };
            let mut documentation = Markup::new(self.is_markdown);
            documentation.code(&[self.describer().declaration(owner, member)]);
            documentation.doc(&db.doc(declared.span));
            self.add(Offer {
                insertion: format!("{label}{operator}"),
                label,
                kind: CompletionItemKind::FIELD,
                matched: typed,
                detail: Some(declared.ty.to_string()),
                documentation: Some(documentation),
            });
        }
        if self.after.is_empty() && qualifier.is_empty() {
            self.inherited_parts(object, &query);
            self.words(&["pass"]);
        }
    }

    /// Offers the header that refines each part which `object` inherits.
    fn inherited_parts(&mut self, object: ObjectId, query: &Query) {
        let db = self.db;
        let inherited = self.snapshot.objects.held(object).into_iter().filter(|&part| {
            db.container(part).is_some_and(|from| from != object && db.descends(object, from))
                && db.target(part).is_none()
        });
        for part in inherited.filter(|&part| query.fit(db.name(part)).is_some()) {
            let Some(parent) = self.vantage.spell(part) else { continue };
            let mut documentation = Markup::new(self.is_markdown);
            self.describer().introduce(&mut documentation, part);
            self.add(Offer {
                matched: db.name(part).to_owned(),
                detail: Some(self.snapshot.sort(part).to_owned()),
                documentation: Some(documentation),
                ..Offer::plain(&format!("{}({parent}):", db.name(part)), CompletionItemKind::CLASS)
            });
        }
    }
}
