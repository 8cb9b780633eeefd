//! A progress bar on standard error. Those of crates load the maths library, which takes a tenth of a small run.

use std::io::{self, Write};
use std::sync::atomic::{AtomicUsize, Ordering};

const WIDTH: usize = 40;
const CLEAR_LINE: &str = "\r\x1B[K";

pub struct Progress {
    total: usize,
    done: AtomicUsize,
}

impl Progress {
    pub fn new(total: usize) -> Progress {
        Progress { total, done: AtomicUsize::new(0) }
    }

    /// Counts one module, and draws the bar at each hundredth of them.
    pub fn advance(&self) {
        let (done, total) = (self.done.fetch_add(1, Ordering::Relaxed) + 1, self.total);
        if done % total.div_ceil(100) == 0 {
            let filled = "█".repeat(done * WIDTH / total);
            draw(&format!("{CLEAR_LINE}{filled:░<WIDTH$} {done}/{total} modules"));
        }
    }

    /// Removes the bar, and keeps other threads from drawing it while `print` runs.
    pub fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        let _lock = io::stderr().lock();
        draw(CLEAR_LINE);
        print()
    }
}

fn draw(text: &str) {
    // The results matter more than a bar that cannot be shown.
    _ = io::stderr().write_all(text.as_bytes());
}
