//! `spirv-dis`.

use super::{Outcome, read_words};
use crate::output;

/// Disassemble SPIR-V. This is spvx, with the arguments of SPIRV-Tools
#[derive(clap::Parser)]
pub struct Args {
    #[command(flatten)]
    flags: crate::disassemble::Flags,
}

pub fn run(Args { flags }: Args) -> Outcome {
    let (text, outcome) = spvx::drop_in::disassemble(&read_words(&flags.file)?, &flags.options());
    // Standard output shows what comes before a fault, but a file is written whole or not at all.
    if outcome.is_ok() || output::is_stdout(&flags.output) {
        output::write(&flags.output, &text)?;
    }
    Ok(outcome?)
}
