//! Shows how the time and memory of each command grow, from a module of 10 MB to one of 100 MB.

use super::build::Workload;
use super::program::{Inputs, milliseconds};
use crate::tools;
use anyhow::Result;
use spvx::binary::Module;

#[derive(clap::Args)]
pub struct Args {
    /// The best of this many rounds counts
    #[arg(long, default_value_t = 3)]
    rounds: u32,
}

const CALLS: [&str; 13] = [
    "val --max-id-bound 9999999 a.spv",
    "dis a.spv -o out",
    "dis --exact a.spv -o out",
    "dis --comment --offsets a.spv -o out",
    "dis --nested-indent --reorder-blocks a.spv -o out",
    "as a.spvasm -o out",
    "as --preserve-numeric-ids a.spvasm -o out",
    "reflect a.spv",
    "edit --strip all a.spv -o out",
    "edit --prune a.spv -o out",
    "edit --compact-ids a.spv -o out",
    "link a.spv b.spv -o out",
    "cfg a.spv",
];

pub fn run(args: Args) -> Result<()> {
    let spvx = tools::release_build("spvx-cli")?.join("spvx");
    let inputs = |functions| {
        let workload = Workload { functions, statements: 100, constants: 64, shares: false };
        Inputs::of(&Module::from_words(super::build::ours(workload).finish_unvalidated()?)?)
    };
    let (small, large) = (inputs(555)?, inputs(5550)?);
    println!("| Call | 100 MB, ms | Times that of 10 MB | 100 MB, MiB | Times that of 10 MB |\n|---|--:|--:|--:|--:|");
    for arguments in CALLS {
        let measure = |inputs: &Inputs| {
            let [time] = inputs.best_times(args.rounds, [(&spvx, arguments)])?;
            anyhow::Ok((milliseconds(time), inputs.peak_mib((&spvx, arguments))?))
        };
        let (base, (time, memory)) = (measure(&small)?, measure(&large)?);
        let name: Vec<_> = arguments.split(' ').take_while(|word| !word.starts_with("a.spv")).collect();
        println!("| `{}` | {time:.0} | {:.1} | {memory:.0} | {:.1} |", name.join(" "), time / base.0, memory / base.1);
    }
    Ok(())
}
