//! The project's own chores: `cargo xtask --help` lists them.

mod bench;
mod compare;
mod corpus;
mod generated;
mod grammar;
mod jobs;
mod reference;
mod tools;

use clap::Parser;

#[derive(Parser)]
enum Task {
    /// Generate the grammar tables from SPIRV-Headers
    Grammar(grammar::Args),
    /// Run spvx and the reference over folders, and list the differences
    Compare(compare::Args),
    /// Time spvx beside its peers
    Bench(bench::Args),
    #[command(hide = true)]
    Worker,
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Grammar(args) => grammar::run(args),
        Task::Compare(args) => compare::run(args),
        Task::Bench(args) => bench::run(args),
        Task::Worker => reference::worker::serve(),
    }
}
