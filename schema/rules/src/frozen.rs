//! Copies of kinds as another player had them, for the entities that were won from it.

use std::sync::Arc;

use crate::roster::KindRow;
use crate::{Forms, KindId, Roster, Rules};

/// One variant of an entity, with its states.
#[derive(Clone)]
pub(crate) struct Frozen {
    /// Each form as its former owner had it, and as it is now.
    rows: Vec<(Arc<KindRow>, Option<Arc<KindRow>>)>,
    forms: Option<Arc<Forms>>,
}

impl Frozen {
    pub(crate) fn row(&self, id: KindId) -> Option<&Arc<KindRow>> {
        self.rows.iter().find(|(former, _)| former.kind.id == id.thawed())?.1.as_ref()
    }
}

impl Roster {
    /// Adds a copy of what `former` has as `plain`, which may be a copy itself. Jobs are left out,
    /// so taking one up ends the freeze.
    pub(crate) fn add_copy(&mut self, rules: &Rules, former: &Self, plain: KindId) {
        let originals: Vec<_> = match plain.copy().and_then(|copy| former.copies.get(copy)) {
            Some(earlier) => earlier.rows.iter().map(|(row, _)| row.clone()).collect(),
            None => {
                let group = former.kinds.iter().filter(|(_, row)| row.kind.forms.plain == plain);
                let states = group.filter(|(id, row)| !row.kind.forms.jobs.contains(id));
                states.map(|(_, row)| row.clone()).collect()
            }
        };
        let (copy, ids): (_, Vec<_>) =
            (self.copies.len(), originals.iter().map(|it| it.kind.id).collect());
        let forms = originals.first().map(|row| {
            let mut forms = Forms::clone(&row.kind.forms);
            let states = forms.states.iter_mut().map(|(_, id)| id);
            for id in states.chain([&mut forms.plain]).filter(|id| ids.contains(id)) {
                *id = id.in_copy(copy);
            }
            Arc::new(forms)
        });
        self.copies
            .push(Frozen { rows: originals.into_iter().map(|it| (it, None)).collect(), forms });
        self.refresh_copy(rules, copy, &ids);
    }

    /// Brings the copies of some kinds up to date with the abilities that follow their new owner.
    pub(crate) fn refresh_copies(&mut self, rules: &Rules, changed: &[KindId]) {
        (0..self.copies.len()).for_each(|copy| self.refresh_copy(rules, copy, changed));
    }

    fn refresh_copy(&mut self, rules: &Rules, copy: usize, changed: &[KindId]) {
        let (schema, Frozen { rows, forms }) = (rules.schema(), &mut self.copies[copy]);
        for (former, now) in rows.iter_mut().filter(|(row, _)| changed.contains(&row.kind.id)) {
            let id = former.kind.id;
            let own = self.kinds.get(id).and_then(|row| row.source.as_ref());
            let (Some((origin, tree)), Some((_, own)), Some(forms)) = (&former.source, own, &forms)
            else {
                continue;
            };
            let terms = tree.parts.iter().rfind(|part| schema.is(part.object, "Convertible"));
            let follows: Vec<_> =
                terms.iter().flat_map(|it| it.objects(&schema.db, "follows")).collect();
            let mut tree = tree.clone();
            tree.parts.retain(|part| !schema.among(part.object, &follows));
            let following = own.parts.iter().filter(|part| schema.among(part.object, &follows));
            tree.parts.extend(following.cloned());
            let row = KindRow::read(rules.reader(), id.in_copy(copy), forms.clone(), *origin, tree);
            *now = row.ok().map(Arc::new);
        }
    }
}
