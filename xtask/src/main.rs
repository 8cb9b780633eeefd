//! The project's own chores: `cargo xtask --help` lists them.

mod bench;
mod capi;
mod compare;
mod corpus;
mod generated;
mod grammar;
mod jobs;
mod mutate;
mod piglit;
mod reference;
mod reflect;
mod tools;
mod transform;
mod vuids;

use clap::Parser;

#[derive(Parser)]
enum Task {
    /// Generate the grammar tables from SPIRV-Headers
    Grammar(grammar::Args),
    /// Generate the table of VUIDs from the Vulkan registry
    Vuids(vuids::Args),
    /// Run spvx and the reference over folders, and list the differences
    Compare(compare::Args),
    /// Compare the verdicts of spvx and the reference on single edits of valid modules
    Mutate(mutate::Args),
    /// Time spvx beside its peers
    Bench(bench::Args),
    /// Time the C library beside its peers
    BenchC(capi::Args),
    /// Check and time the builder, the edits and the linker
    Transform(transform::Args),
    /// Generate the tables of reflection, compare it with its peers, and time it
    Reflect(reflect::Args),
    /// Run piglit's OpenCL programs, compiled by spvx cc, on a Vulkan device
    Piglit(piglit::Args),
    /// Time spvx cc beside clang
    BenchCc(piglit::bench::Args),
    #[command(hide = true)]
    Worker,
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Grammar(args) => grammar::run(args),
        Task::Vuids(args) => vuids::run(args),
        Task::Compare(args) => compare::run(args),
        Task::Mutate(args) => mutate::run(args),
        Task::Bench(args) => bench::run(args),
        Task::BenchC(args) => capi::run(args),
        Task::Transform(args) => transform::run(args),
        Task::Reflect(args) => reflect::run(args),
        Task::BenchCc(args) => piglit::bench::run(args),
        Task::Piglit(args) => piglit::run(args),
        Task::Worker => reference::worker::serve(),
    }
}
