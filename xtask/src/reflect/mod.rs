//! Generate the tables of reflection, compare it with its peers, and time it.

mod bench;
mod compare;
mod tables;

pub use bench::SpirvReflect;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    task: Task,
}

#[derive(clap::Subcommand)]
enum Task {
    /// Generate the table of device requirements from vk.xml
    Tables(tables::Args),
    /// Hold reflection against SPIRV-Reflect's recorded results and against spirv-cross
    Compare(compare::Args),
    /// Time reflection beside SPIRV-Reflect, spirq and rspirv-reflect
    Bench(bench::Args),
}

pub fn run(args: Args) -> anyhow::Result<()> {
    match args.task {
        Task::Tables(args) => tables::run(args),
        Task::Compare(args) => compare::run(args),
        Task::Bench(args) => bench::run(args),
    }
}
