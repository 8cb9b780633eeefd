//! Puts all memory on C's heap, so that a `Vec` can be handed to C without a copy, and freed without its capacity.
//!
//! SPIRV-Tools' optimizer, linked beside this library, leaves its results to our `spvBinaryDestroy` too.

use std::alloc::{GlobalAlloc, Layout};
use std::ptr::null_mut;

struct Malloc;

#[global_allocator]
static HEAP: Malloc = Malloc;

/// What `malloc` guarantees to a block that is at least this large.
const ALIGNMENT: usize = 2 * size_of::<usize>();

// SAFETY: each block is as large and as aligned as its layout asks, or null. All of them are `free`'s to release.
unsafe impl GlobalAlloc for Malloc {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let mut block = null_mut();
        if layout.align() <= ALIGNMENT {
            // SAFETY: `malloc` takes any size.
            block = unsafe { libc::malloc(layout.size().max(ALIGNMENT)) };
        } else {
            // SAFETY: the alignment is a power of two above the size of a pointer. A failure leaves the null.
            unsafe { libc::posix_memalign(&mut block, layout.align(), layout.size()) };
        }
        block.cast()
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        if layout.align() <= ALIGNMENT {
            // SAFETY: `calloc` takes any size.
            return unsafe { libc::calloc(layout.size().max(ALIGNMENT), 1).cast() };
        }
        // SAFETY: the layout is the caller's, and a block that is not null has its size.
        unsafe {
            let block = self.alloc(layout);
            if !block.is_null() {
                block.write_bytes(0, layout.size());
            }
            block
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        if layout.align() <= ALIGNMENT {
            // SAFETY: the block came from this allocator.
            return unsafe { libc::realloc(block.cast(), size.max(ALIGNMENT)).cast() };
        }
        // SAFETY: the caller vouches for the new layout, and both blocks hold the bytes that are copied.
        unsafe {
            let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
            if !moved.is_null() {
                moved.copy_from_nonoverlapping(block, layout.size().min(size));
                self.dealloc(block, layout);
            }
            moved
        }
    }

    unsafe fn dealloc(&self, block: *mut u8, _: Layout) {
        // SAFETY: the block came from this allocator.
        unsafe { libc::free(block.cast()) }
    }
}

/// The items as a block for [`free`]. There must be room for one at least: else a `Vec` has no block.
pub fn give_away<T: Copy>(items: Vec<T>) -> *mut T {
    assert_ne!(items.capacity(), 0);
    std::mem::ManuallyDrop::new(items).as_mut_ptr()
}

/// # Safety
///
/// `block` is null, or a block of C's heap that is not used again.
pub unsafe fn free<T>(block: *const T) {
    // SAFETY: the caller says so.
    unsafe { libc::free(block.cast_mut().cast()) }
}
