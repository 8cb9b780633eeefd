//! `spirv-link`.

use super::{Exit, Outcome};
use crate::failure::Status;

/// Link SPIR-V modules. This is spvx, with the arguments of SPIRV-Tools
#[derive(clap::Parser)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    flags: crate::link::Args,
}

pub fn run(Args { flags }: Args) -> Outcome {
    crate::link::run(flags).map_err(|failure| {
        // Scripts expect the number of an instruction, which is 0 for a fault of the whole.
        let prefix = if failure.status == Status::BadInput { "error: 0: " } else { "error: " };
        let Exit(text, status) = failure.into();
        Exit(text.replacen("error: ", prefix, 1), status)
    })
}
