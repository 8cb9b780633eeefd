//! Buffers that a thread keeps from one module for the next. On a small module, allocation would be a fifth of the work.

use std::cell::Cell;
use std::ops::{Deref, DerefMut};

/// A larger buffer is freed, as its allocation is cheap beside its use.
const MAX_KEPT_BYTES: usize = 16 << 10;

/// A thread's buffers for one type of item. Vectors that live at the same time each have a slot.
pub(crate) type Slots<T> = [Cell<Vec<T>>; 3];

/// An item of a [`Scratch`]. [`pooled`] implements it.
pub(crate) trait Pooled: Sized + 'static {
    /// Exchanges `buffer` for the one in a slot, unless the thread is ending.
    fn exchange(slot: usize, buffer: &mut Vec<Self>);
}

macro_rules! pooled {
    ($($item:ty),+) => {$(
        impl $crate::scratch::Pooled for $item {
            #[inline(always)]
            fn exchange(slot: usize, buffer: &mut Vec<Self>) {
                thread_local! {
                    static SLOTS: $crate::scratch::Slots<$item> = const { [const { std::cell::Cell::new(Vec::new()) }; _] };
                }
                _ = SLOTS.try_with(|slots| *buffer = slots[slot].replace(std::mem::take(buffer)));
            }
        }
    )+};
}
pub(crate) use pooled;

pooled!(u32, usize);

/// An empty vector, which may have room from an earlier use.
#[inline(always)]
fn take<T: Pooled>(slot: usize) -> Vec<T> {
    let mut buffer = Vec::new();
    T::exchange(slot, &mut buffer);
    buffer
}

/// `len` default items.
#[inline(always)]
pub(crate) fn filled<T: Pooled + Clone + Default>(slot: usize, len: usize) -> Vec<T> {
    let mut buffer = if len > MAX_KEPT_BYTES / size_of::<T>() { Vec::new() } else { take(slot) };
    if buffer.capacity() < len {
        return vec![T::default(); len];
    }
    buffer.resize(len, T::default());
    buffer
}

/// Takes the room of `buffer` for a later use, if that is worth it.
#[inline(always)]
pub(crate) fn keep<T: Pooled>(slot: usize, buffer: &mut Vec<T>) {
    if (1..=MAX_KEPT_BYTES / size_of::<T>()).contains(&buffer.capacity()) {
        buffer.clear();
        T::exchange(slot, buffer);
    }
}

/// A vector whose room serves the next one of its type on its thread.
#[derive(Clone, Debug)]
pub(crate) struct Scratch<T: Pooled, const SLOT: usize = 0>(Vec<T>);

impl<T: Pooled, const SLOT: usize> Default for Scratch<T, SLOT> {
    #[inline(always)]
    fn default() -> Self {
        Scratch(take(SLOT))
    }
}

impl<T: Pooled, const SLOT: usize> Drop for Scratch<T, SLOT> {
    #[inline(always)]
    fn drop(&mut self) {
        keep(SLOT, &mut self.0);
    }
}

impl<T: Pooled, const SLOT: usize> Deref for Scratch<T, SLOT> {
    type Target = Vec<T>;

    #[inline(always)]
    fn deref(&self) -> &Vec<T> {
        &self.0
    }
}

impl<T: Pooled, const SLOT: usize> DerefMut for Scratch<T, SLOT> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Vec<T> {
        &mut self.0
    }
}
