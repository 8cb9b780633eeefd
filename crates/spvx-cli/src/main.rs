//! The `spvx` program. Each subcommand has a file of its own.

mod assemble;
mod disassemble;
mod failure;
mod input;
mod output;
mod render;

use clap::Parser;
use std::process::ExitCode;

/// Validate, assemble and disassemble SPIR-V
#[derive(Parser)]
#[command(name = "spvx", version, propagate_version = true, args_override_self = true, after_help = AFTER_HELP)]
enum Command {
    /// Disassemble a module
    Dis(disassemble::Args),
    /// Assemble text into a module
    As(assemble::Args),
}

const AFTER_HELP: &str = "A module may be a binary, a hex stream or assembly text; `-` is standard input.\n\
    Exit status: 0 for success, 1 if the input is at fault, 2 for a wrong call or an I/O failure.";

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Dis(args) => disassemble::run(args),
        Command::As(args) => assemble::run(args),
    };
    outcome.map_or_else(failure::Failure::report, |()| ExitCode::SUCCESS)
}
