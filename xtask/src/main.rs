//! The project's own chores: `cargo xtask --help` lists them.

mod bench;
mod compare;
mod corpus;
mod generated;
mod grammar;
mod jobs;
mod mutate;
mod piglit;
mod prove;
mod reference;
mod reflect;
mod tools;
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
    /// Make every edit to every valid module, and check the results with the reference and by reflection
    Prove(prove::Args),
    /// Generate the tables of reflection, and compare it with its peers
    Reflect(reflect::Args),
    /// Run piglit's OpenCL programs, compiled by spvx cc, on a Vulkan device
    Piglit(piglit::Args),
    /// Time reading, the text tools and the validator beside their peers
    Bench(bench::Args),
    /// Time reflection beside SPIRV-Reflect, spirq and rspirv-reflect
    BenchReflect(bench::reflect::Args),
    /// Time the builder beside rspirv's
    BenchBuild(bench::build::Args),
    /// Time the C library beside its peers
    BenchC(bench::capi::Args),
    /// Time the program beside the reference's, as whole processes
    BenchProgram(bench::program::Args),
    /// Show how each command's time and memory grow with its input
    BenchGrowth(bench::growth::Args),
    /// Time spvx cc beside clang
    BenchCc(bench::kernels::Args),
    #[command(hide = true)]
    Worker,
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Grammar(args) => grammar::run(args),
        Task::Vuids(args) => vuids::run(args),
        Task::Compare(args) => compare::run(args),
        Task::Mutate(args) => mutate::run(args),
        Task::Prove(args) => prove::run(args),
        Task::Reflect(args) => reflect::run(args),
        Task::Piglit(args) => piglit::run(args),
        Task::Bench(args) => bench::run(args),
        Task::BenchReflect(args) => bench::reflect::run(args),
        Task::BenchBuild(args) => bench::build::run(args),
        Task::BenchC(args) => bench::capi::run(args),
        Task::BenchProgram(args) => bench::program::run(args),
        Task::BenchGrowth(args) => bench::growth::run(args),
        Task::BenchCc(args) => bench::kernels::run(args),
        Task::Worker => reference::worker::serve(),
    }
}
