//! Questions about a match that only an interface asks.

use bartizan_sim::{Entity, EntityId, PlayerId, View};

/// An entity as `eyes` believe it to be; with none, as it is.
pub(crate) fn believed<'a>(
    view: &View<'a>,
    eyes: Option<PlayerId>,
    id: EntityId,
) -> Option<Entity<'a>> {
    eyes.map_or_else(|| view.get(id), |seat| view.believed(seat, id))
}

/// Whether an entity is there and is seen, so that its present figures may be shown.
pub(crate) fn is_in_sight(view: &View<'_>, eyes: Option<PlayerId>, id: EntityId) -> bool {
    view.get(id).is_some_and(|entity| eyes.is_none_or(|seat| view.sees(seat, &entity)))
}

/// An entity that can be selected: it is known of, and is neither a missile nor bare remains.
pub(crate) fn inspectable<'a>(
    view: &View<'a>,
    eyes: Option<PlayerId>,
    id: EntityId,
) -> Option<Entity<'a>> {
    let entity = believed(view, eyes, id)?;
    ((entity.alive
        || entity.kind.harvestable.is_some()
        || view.is_renewable(entity.owner, &entity))
        && view.flight(&entity).is_none()
        && view.container(&entity).is_none())
    .then_some(entity)
}

/// The hearts of a player's town: makers that also take in resources, or the nearest thing to those.
pub(crate) fn homes<'a>(view: &View<'a>, seat: PlayerId) -> Vec<Entity<'a>> {
    let rank = |Entity { kind, .. }: &Entity<'_>| {
        (
            kind.create.is_none(),
            kind.drop_site.is_none(),
            kind.room.is_none(),
            kind.footprint.is_none(),
        )
    };
    let owned = || view.entities().filter(|entity| entity.owner == seat && entity.alive);
    let best = owned().map(|entity| rank(&entity)).min();
    owned().filter(|entity| Some(rank(entity)) == best).collect()
}

/// Whether an entity gathers or builds, in any of its jobs.
pub(crate) fn is_worker<'a>(view: &View<'a>, entity: &Entity<'a>) -> bool {
    view.working_forms(entity).any(|form| form.build.is_some() || !form.gathers.is_empty())
}
