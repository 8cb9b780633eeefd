//! Asks for huge pages before a large job. A command touches each page once, so faults take a third of its time.

/// Call it before an input of this size is read. It is only a hint, so a failure changes nothing.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub fn expect(bytes: u64) {
    use std::sync::atomic::{AtomicBool, Ordering};
    static IS_DONE: AtomicBool = AtomicBool::new(false);
    const HUGE_PAGE: usize = 2 << 20;
    if bytes < 256 << 10 || IS_DONE.swap(true, Ordering::Relaxed) {
        return;
    }
    // Few commands take more than ten times their input. Only the part in use takes memory.
    let room = usize::try_from(bytes.min(1 << 30) * 10).unwrap_or(0).max(16 * HUGE_PAGE);
    // SAFETY: the advice covers only the block, and changes no contents. The block is never read or written.
    unsafe {
        libc::mallopt(libc::M_MMAP_MAX, 0);
        libc::mallopt(libc::M_TRIM_THRESHOLD, -1);
        let block = libc::malloc(room + HUGE_PAGE);
        if !block.is_null() {
            let gap = block.addr().wrapping_neg() % HUGE_PAGE;
            libc::madvise(block.add(gap), room, libc::MADV_HUGEPAGE);
            // The part before the first huge page stays taken, and the rest serves the next allocations.
            std::hint::black_box(libc::realloc(block, gap.max(1)));
        }
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub fn expect(_: u64) {}
