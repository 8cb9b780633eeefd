//! Check and time the builder, the edits and the linker.

mod build;
mod processes;
mod prove;

use anyhow::Result;
use std::time::{Duration, Instant};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    task: Task,
}

#[derive(clap::Subcommand)]
enum Task {
    /// Make every edit to every valid module, and check the results with the reference and by reflection
    Prove(prove::Args),
    /// Time the builder beside rspirv's
    BenchBuild(build::Args),
    /// Time `spvx edit` and `spvx link` beside the reference, as whole processes
    BenchTools(processes::Args),
}

pub fn run(args: Args) -> Result<()> {
    match args.task {
        Task::Prove(args) => prove::run(args),
        Task::BenchBuild(args) => build::run(args),
        Task::BenchTools(args) => processes::run(args),
    }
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
