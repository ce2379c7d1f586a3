//! Unfolds an entity's definition into its forms: each variant in each state.

use bartizan_nyan::{ObjectId, Value};

use crate::part::Part;
use crate::schema::Schema;
use crate::tree::Tree;

/// How many forms one entity may have.
pub(crate) const MAX_FORMS: usize = 4096;

/// Which objects make a form.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Origin {
    pub(crate) entity: ObjectId,
    pub(crate) variant: Option<ObjectId>,
    pub(crate) state: Option<ObjectId>,
}

impl Origin {
    /// The entity's full name, then the short names of its variant and state.
    pub(crate) fn name(self, schema: &Schema) -> String {
        let forms = [self.variant, self.state].into_iter().flatten();
        forms.fold(schema.db.full_name(self.entity), |name, form| name + "." + schema.db.name(form))
    }

    /// The object that was written for this form alone, and so may give it aliases.
    pub(crate) fn own_object(self, schema: &Schema) -> Option<ObjectId> {
        let (object, container) = match (self.variant, self.state) {
            (None, None) => return Some(self.entity),
            (Some(variant), Some(state)) => (state, variant),
            (Some(form), None) | (None, Some(form)) => (form, self.entity),
        };
        (schema.db.container(object) == Some(container)).then_some(object)
    }
}

/// The forms of `entity`, grouped by variant. The first group has no variant, and the first
/// form of each group has no state. `None` if there are more than [`MAX_FORMS`].
pub(crate) fn unfold(schema: &Schema, entity: ObjectId) -> Option<Vec<Vec<(Origin, Tree)>>> {
    let plain = Tree::of(schema, entity, "Ability");
    let held = schema.held(entity);
    let variants = held.iter().filter(|&&form| schema.is(form, "Variant")).map(|&form| Some(form));
    let mut left = MAX_FORMS;
    let groups = std::iter::once(None).chain(variants).map(|variant| {
        let tree = variant.map_or_else(|| plain.clone(), |variant| plain.in_form(schema, variant));
        let mut states = Vec::new();
        let nested = variant.map(|variant| schema.nested(variant)).unwrap_or_default();
        for &state in held.iter().chain(&nested).filter(|&&form| schema.is(form, "State")) {
            states.retain(|&other| schema.db.name(other) != schema.db.name(state));
            states.push(state);
        }
        let mut group = vec![(Origin { entity, variant, state: None }, tree)];
        // A state's own abilities may name further states, so the list grows as it is walked.
        while let Some((_, last)) = group.last() {
            for named in named_states(schema, last) {
                if !states.iter().any(|&state| schema.db.descends(state, named)) {
                    states.push(named);
                }
            }
            left = left.checked_sub(1)?;
            let Some(&state) = states.get(group.len() - 1) else { break };
            let tree = group[0].1.in_form(schema, state);
            group.push((Origin { entity, variant, state: Some(state) }, tree));
        }
        Some(group)
    });
    groups.collect()
}

/// The states that a form's abilities can put it in.
pub(crate) fn named_states(schema: &Schema, tree: &Tree) -> Vec<ObjectId> {
    let effects = schema.api("Shift").map(|it| tree.within(schema, it)).unwrap_or_default();
    let values = tree.parts.iter().chain(effects.iter().filter(|it| is_for_its_user(schema, it)));
    let values = values.flat_map(|part| &part.values);
    let named = values.filter_map(|(_, value)| match value {
        Some(Value::Object(object)) if schema.is(*object, "State") => Some(*object),
        _ => None,
    });
    named.collect()
}

fn is_for_its_user(schema: &Schema, effect: &Part) -> bool {
    effect.objects(&schema.db, "on").any(|party| schema.is(party, "User"))
}
