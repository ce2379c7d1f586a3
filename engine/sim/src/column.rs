//! One component of every entity, borrowed from `specs` for reading or for writing.

use std::ops::Deref;

use specs::hibitset::BitSetNot;
use specs::shred::{Fetch, FetchMut};
use specs::storage::MaskedStorage;
use specs::{BitSet, Component, Join, LendJoin, Storage, VecStorage, World, WorldExt};

use crate::EntityId;

/// Shared or exclusive, so that one query serves the systems and everyone outside.
pub trait Access {
    type Ref<'a, T: 'a>: Deref<Target = T>;
    type Store<'a, T: Component>: Deref<Target = MaskedStorage<T>>;
    fn fetch<T: Component>(world: &World) -> Storage<'_, T, Self::Store<'_, T>>;
}

pub struct Reading;
pub struct Writing;

impl Access for Reading {
    type Ref<'a, T: 'a> = &'a T;
    type Store<'a, T: Component> = Fetch<'a, MaskedStorage<T>>;

    fn fetch<T: Component>(world: &World) -> Storage<'_, T, Self::Store<'_, T>> {
        world.read_storage()
    }
}

impl Access for Writing {
    type Ref<'a, T: 'a> = &'a mut T;
    type Store<'a, T: Component> = FetchMut<'a, MaskedStorage<T>>;

    fn fetch<T: Component>(world: &World) -> Storage<'_, T, Self::Store<'_, T>> {
        world.write_storage()
    }
}

/// One component of every entity. It trusts the ids that it is given, which must have been
/// checked with [`View::get`](crate::View::get).
pub(crate) struct Column<'a, T: Component, A: Access>(pub(crate) Storage<'a, T, A::Store<'a, T>>);

impl<T: Component, A: Access> Column<'_, T, A> {
    fn slot(&self, index: u32) -> specs::Entity {
        self.0.fetched_entities().entity(index)
    }

    pub(crate) fn get(&self, id: EntityId) -> Option<&T> {
        self.in_slot(id.index)
    }

    pub(crate) fn in_slot(&self, slot: u32) -> Option<&T> {
        // Slots are never deleted, so this spares asking whether one is alive.
        (&self.0).lend_join().get_unchecked(slot)
    }

    pub(crate) fn has(&self, id: EntityId) -> bool {
        self.has_slot(id.index)
    }

    pub(crate) fn has_slot(&self, slot: u32) -> bool {
        self.0.mask().contains(slot)
    }

    pub(crate) fn mask(&self) -> &BitSet {
        self.0.mask()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The slots that have it, in ascending order.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (u32, &T)> {
        (self.0.mask(), &self.0).join()
    }
}

impl<T: Component<Storage = VecStorage<T>>> Column<'_, T, Writing> {
    pub(crate) fn get_mut(&mut self, id: EntityId) -> Option<&mut T> {
        self.0.get_mut(self.slot(id.index))
    }

    /// Changes the component of `id`, if it has one. It is quicker than [`Column::get_mut`].
    #[inline]
    pub(crate) fn change<R>(&mut self, id: EntityId, how: impl FnOnce(&mut T) -> R) -> Option<R> {
        (&mut self.0).lend_join().get_unchecked(id.index).map(how)
    }

    /// Calls `each` for the slots that have both it and `other`, in ascending order.
    pub(crate) fn pair_with<U: Component<Storage = VecStorage<U>>>(
        &mut self,
        other: &mut Column<'_, U, Writing>,
        mut each: impl FnMut(u32, &mut T, &mut U),
    ) {
        // Joining with every slot is how a join is made to tell which one it is at.
        for (slot, own, other) in (BitSetNot(BitSet::new()), &mut self.0, &mut other.0).join() {
            each(slot, own, other);
        }
    }

    pub(crate) fn insert(&mut self, id: EntityId, component: T) {
        self.put(id.index, component);
    }

    pub(crate) fn remove(&mut self, id: EntityId) -> Option<T> {
        self.has(id).then(|| self.0.remove(self.slot(id.index)))?
    }

    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }

    /// Gives `id` the component if it is `wanted` and has none; takes it away if not wanted.
    pub(crate) fn keep(&mut self, id: EntityId, wanted: Option<T>) {
        match wanted {
            Some(component) if !self.has(id) => self.insert(id, component),
            Some(_) => {}
            None => drop(self.remove(id)),
        }
    }

    pub(crate) fn put(&mut self, index: u32, component: T) {
        if let Some(old) = (&mut self.0).lend_join().get_unchecked(index) {
            return *old = component;
        }
        // Inserting fails only for a deleted entity, and slots are never deleted.
        let _ = self.0.insert(self.slot(index), component);
    }
}
