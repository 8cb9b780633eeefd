//! Times spvx beside its peers. The races of this file run in one process, on one thread, on inputs in memory.

pub mod build;
pub mod capi;
mod core;
pub mod growth;
pub mod kernels;
pub mod program;
pub mod reflect;

use crate::corpus;
use anyhow::{Result, ensure};
use std::hint::black_box;
use std::path::PathBuf;
use std::time::{Duration, Instant};

#[derive(clap::Args)]
pub struct Args {
    /// Files or folders of modules, each timed as one set [default: corpus/modules, corpus/large and libclc]
    paths: Vec<PathBuf>,
    /// Run only the jobs whose name holds this text
    #[arg(long, default_value = "")]
    only: String,
    /// The best of this many rounds counts
    #[arg(long, default_value_t = 5)]
    rounds: u32,
    /// Do not time the peers, as under a profiler
    #[arg(long)]
    no_peers: bool,
}

/// One set of modules, and how to time it.
pub struct Bench<'a> {
    args: &'a Args,
    set: String,
    pub modules: Vec<Vec<u32>>,
}

pub fn run(args: Args) -> Result<()> {
    for_each_set(&args, core::run)
}

/// Prints the table's heading, and has `races` add rows for each set of modules.
pub fn for_each_set(args: &Args, races: impl Fn(&Bench) -> Result<()>) -> Result<()> {
    let defaults = [corpus::root().join("modules"), corpus::root().join("large"), corpus::LIBCLC.into()];
    println!("| Job | Input | Modules | Peer, MB/s | spvx, MB/s | Ratio |\n|---|---|--:|--:|--:|--:|");
    for path in if args.paths.is_empty() { &defaults[..] } else { &args.paths } {
        let set = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        races(&Bench { args, set, modules: corpus::modules(path)? })?;
    }
    Ok(())
}

impl Bench<'_> {
    /// Prints one row of the table. `prepare` makes a module's input, or leaves the module out; those that
    /// the peer refuses are left out too. Both sides say whether they succeeded. Rates are in bytes of binary.
    pub fn race<'m, T>(
        &'m self,
        job: &str,
        prepare: impl Fn(&'m [u32]) -> Option<T>,
        peer: impl Fn(&T) -> bool,
        ours: impl Fn(&T) -> bool,
    ) -> Result<()> {
        if !job.contains(&self.args.only) {
            return Ok(());
        }
        let prepared = self.modules.iter().filter_map(|words| Some((size_of_val(&words[..]), prepare(words)?)));
        let (sizes, inputs): (Vec<usize>, Vec<T>) =
            prepared.filter(|(_, input)| if self.args.no_peers { ours(input) } else { peer(input) }).unzip();
        if inputs.is_empty() {
            return Ok(());
        }
        let refused = inputs.iter().filter(|input| !ours(input)).count();
        ensure!(refused == 0, "{job}: spvx refuses {refused} modules of {} that the peer takes", self.set);
        let (mut peer_time, mut our_time) = (Duration::MAX, Duration::MAX);
        for _ in 0..self.args.rounds {
            if !self.args.no_peers {
                peer_time = peer_time.min(best_pass(&inputs, &peer));
            }
            our_time = our_time.min(best_pass(&inputs, &ours));
        }
        let rate = |time: Duration| sizes.iter().sum::<usize>() as f64 / 1e6 / time.as_secs_f64();
        let (peer_rate, our_rate) = (rate(peer_time), rate(our_time));
        let ratio = if self.args.no_peers { String::new() } else { format!("{:.1}x", our_rate / peer_rate) };
        println!("| {job} | {} | {} | {peer_rate:.0} | {our_rate:.0} | {ratio} |", self.set, inputs.len());
        Ok(())
    }
}

/// The fastest of the passes that fit in a tenth of a second; at least one runs.
fn best_pass<T>(inputs: &[T], job: &impl Fn(&T) -> bool) -> Duration {
    let (began, mut best) = (Instant::now(), Duration::MAX);
    while best == Duration::MAX || began.elapsed() < Duration::from_millis(100) {
        let start = Instant::now();
        inputs.iter().for_each(|input| _ = black_box(job(black_box(input))));
        best = best.min(start.elapsed());
    }
    best
}

/// The best time of each job. They take turns, so that all meet the same load on the machine.
fn best_times<const N: usize>(rounds: u32, mut jobs: [&mut dyn FnMut() -> Result<()>; N]) -> Result<[Duration; N]> {
    let mut best = [Duration::MAX; N];
    for _ in 0..rounds {
        for (job, best) in jobs.iter_mut().zip(&mut best) {
            let began = Instant::now();
            while began.elapsed() < Duration::from_millis(50) {
                let start = Instant::now();
                job()?;
                *best = start.elapsed().min(*best);
            }
        }
    }
    Ok(best)
}
