//! Generate the tables of reflection, compare it with its peers, and time it.

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> anyhow::Result<()> {
    anyhow::bail!("this task is not built yet")
}
