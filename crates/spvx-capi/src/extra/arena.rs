//! Holds the arrays and strings that a result points to, and frees them with it.

use bumpalo::Bump;
use std::ffi::c_char;
use std::ptr::null;

pub struct Arena(Bump);

impl Arena {
    pub fn with_capacity(bytes: usize) -> Arena {
        Arena(Bump::with_capacity(bytes))
    }

    /// An array of what `convert` makes of each item; null if there is none.
    #[inline]
    pub fn array<'a, S, T>(&self, items: &'a [S], mut convert: impl FnMut(&'a S) -> T) -> *const T {
        if items.is_empty() {
            return null();
        }
        self.0.alloc_slice_fill_with(items.len(), |index| convert(&items[index])).as_ptr()
    }

    /// Room for an array whose items point to each other. It is for the caller to fill.
    #[inline]
    pub fn reserve<T>(&self, count: usize) -> *mut T {
        self.0.alloc_layout(std::alloc::Layout::array::<T>(count).expect("the items exist in memory")).as_ptr().cast()
    }

    /// The item, or null.
    #[inline]
    pub fn optional<T>(&self, item: Option<T>) -> *const T {
        item.map_or(null(), |item| self.0.alloc(item))
    }

    pub fn string(&self, text: &str) -> *const c_char {
        let bytes = self.0.alloc_slice_fill_copy(text.len() + 1, 0);
        bytes[..text.len()].copy_from_slice(text.as_bytes());
        bytes.as_ptr().cast()
    }

    /// The string, or null.
    pub fn optional_string(&self, text: Option<&str>) -> *const c_char {
        text.map_or(null(), |text| self.string(text))
    }
}

/// A result, behind which lies what it points to. C knows only the first field.
#[repr(C)]
pub struct Owned<View, Store> {
    view: View,
    store: Store,
}

impl<View, Store> Owned<View, Store> {
    /// `view` must not point into `store` itself, which moves, but may point to what that holds on the heap.
    pub fn give_away(view: View, store: Store) -> *mut View {
        Box::into_raw(Box::new(Owned { view, store })).cast()
    }

    /// # Safety
    ///
    /// `view` is null, or came from [`Owned::give_away`] of this type and is not destroyed while the result is used.
    pub unsafe fn store<'a>(view: *const View) -> Option<&'a Store>
    where
        View: 'a,
    {
        // SAFETY: the view is the first field, and its pointer is that of the whole.
        unsafe { view.cast::<Self>().as_ref() }.map(|owned| &owned.store)
    }

    /// # Safety
    ///
    /// `view` is null, or came from [`Owned::give_away`] of this type and is not used again.
    pub unsafe fn destroy(view: *mut View) {
        if !view.is_null() {
            // SAFETY: the view is the first field, and its pointer is that of the whole.
            drop(unsafe { Box::from_raw(view.cast::<Self>()) });
        }
    }
}
