//! A table indexed by id.

use crate::scratch::{self, Pooled};
use crate::spirv::Id;
use hashbrown::HashMap;
use std::ops::{Deref, DerefMut};

/// A value for every id, `T::default()` until it is set.
///
/// Low ids index an array. The rest go to a hash table, so neither a false bound nor sparse ids
/// can make it large. [`Module::id_map`](super::Module::id_map) sizes one for a module.
#[derive(Clone, Debug)]
pub struct IdMap<T> {
    dense: Vec<T>,
    sparse: Option<Box<HashMap<Id, T>>>,
}

impl<T: Copy + Default> IdMap<T> {
    /// A table whose array covers the ids below `dense`.
    #[inline]
    pub fn new(dense: usize) -> Self {
        IdMap { dense: vec![T::default(); dense], sparse: None }
    }

    /// The value of `id`.
    #[inline]
    pub fn get(&self, id: Id) -> T {
        match self.dense.get(id.0 as usize) {
            Some(&value) => value,
            None => self.get_sparse(id),
        }
    }

    /// The value of `id`, to change.
    #[inline]
    pub fn get_mut(&mut self, id: Id) -> &mut T {
        match self.dense.get_mut(id.0 as usize) {
            Some(value) => value,
            None => Self::sparse_entry(&mut self.sparse, id),
        }
    }

    /// Replaces the value of `id`.
    #[inline]
    pub fn set(&mut self, id: Id, value: T) {
        *self.get_mut(id) = value;
    }

    pub(super) fn dense_mut(&mut self) -> &mut [T] {
        &mut self.dense
    }

    pub(super) fn dense_len(&self) -> usize {
        self.dense.len()
    }

    /// The array, unless a value lies outside it.
    #[inline]
    pub(crate) fn as_array(&self) -> Option<&[T]> {
        self.sparse.is_none().then_some(&self.dense)
    }

    #[cold]
    fn get_sparse(&self, id: Id) -> T {
        self.sparse.as_ref().and_then(|sparse| sparse.get(&id)).copied().unwrap_or_default()
    }

    #[cold]
    fn sparse_entry(sparse: &mut Option<Box<HashMap<Id, T>>>, id: Id) -> &mut T {
        sparse.get_or_insert_default().entry(id).or_default()
    }
}

impl<T> Default for IdMap<T> {
    fn default() -> Self {
        IdMap { dense: Vec::new(), sparse: None }
    }
}

/// A table whose array serves the next one of its type on its thread.
#[derive(Clone, Debug)]
pub(crate) struct ScratchMap<T: Pooled, const SLOT: usize = 0>(IdMap<T>);

impl<T: Pooled + Copy + Default, const SLOT: usize> ScratchMap<T, SLOT> {
    /// As [`IdMap::new`].
    #[inline(always)]
    pub fn new(dense: usize) -> Self {
        ScratchMap(IdMap { dense: scratch::filled(SLOT, dense), sparse: None })
    }
}

impl<T: Pooled, const SLOT: usize> Drop for ScratchMap<T, SLOT> {
    #[inline]
    fn drop(&mut self) {
        scratch::keep(SLOT, &mut self.0.dense);
    }
}

impl<T: Pooled, const SLOT: usize> Deref for ScratchMap<T, SLOT> {
    type Target = IdMap<T>;

    #[inline(always)]
    fn deref(&self) -> &IdMap<T> {
        &self.0
    }
}

impl<T: Pooled, const SLOT: usize> DerefMut for ScratchMap<T, SLOT> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut IdMap<T> {
        &mut self.0
    }
}
