//! Generate the tables of reflection, and compare it with its peers.

mod compare;
mod tables;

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
}

pub fn run(args: Args) -> anyhow::Result<()> {
    match args.task {
        Task::Tables(args) => tables::run(args),
        Task::Compare(args) => compare::run(args),
    }
}
