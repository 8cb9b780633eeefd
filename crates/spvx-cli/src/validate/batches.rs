//! Works on many files in parallel, and prints their results in order.

use crate::failure::{Failure, Outcome};
use rayon::ThreadPool;
use rayon::prelude::*;
use std::io;
use std::num::NonZeroUsize;

/// Results are printed after each this many files.
pub const BATCH: usize = 2048;

/// None where one thread is all that is asked for.
pub fn thread_pool(jobs: Option<NonZeroUsize>, files: usize) -> Outcome<Option<ThreadPool>> {
    let threads = jobs.or_else(|| std::thread::available_parallelism().ok()).map_or(1, usize::from).min(files);
    let pool = (threads > 1).then(|| rayon::ThreadPoolBuilder::new().num_threads(threads).build());
    pool.transpose().map_err(|error| Failure::usage(format!("cannot start {threads} threads: {error}")))
}

/// While the pool works on one batch, this thread prints the one before and takes the next.
pub fn in_batches<T: Send, R: Send>(
    mut items: impl Iterator<Item = T>,
    pool: Option<&ThreadPool>,
    work: impl Fn(T) -> R + Sync,
    mut print: impl FnMut(Vec<R>) -> io::Result<()>,
) -> io::Result<()> {
    let mut take = || items.by_ref().take(BATCH).collect::<Vec<_>>();
    let (mut batch, mut results) = (take(), Vec::new());
    while !batch.is_empty() {
        let earlier = std::mem::take(&mut results);
        let meanwhile = || print(earlier).map(|()| take());
        batch = match pool {
            Some(pool) => pool.in_place_scope(|scope| {
                scope.spawn(|_| batch.into_par_iter().with_max_len(8).map(&work).collect_into_vec(&mut results));
                meanwhile()
            })?,
            None => meanwhile().inspect(|_| results.extend(batch.into_iter().map(&work)))?,
        };
    }
    print(results)
}
