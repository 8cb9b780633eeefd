//! The `spvx` program. Each subcommand has a file of its own.

mod assemble;
mod cc;
mod cfg;
mod disassemble;
mod edit;
mod explain;
mod failure;
mod huge_pages;
mod input;
mod link;
mod old_names;
mod output;
mod reflect;
mod render;
mod setup;
mod validate;

use clap::{CommandFactory, Parser};
use std::process::ExitCode;

/// Validate, assemble, disassemble, reflect, edit and link SPIR-V
#[derive(Parser)]
#[command(name = "spvx", version, propagate_version = true, args_override_self = true, after_help = AFTER_HELP)]
#[command(defer = true)]
enum Command {
    /// Validate modules, and folders of them
    Val(validate::Args),
    /// Say what a rule or VUID demands, and how to mend a module that breaks it
    Explain(explain::Args),
    /// Disassemble a module
    Dis(disassemble::Args),
    /// Assemble text into a module
    As(assemble::Args),
    /// Describe a shader, or several as one pipeline
    Reflect(reflect::Args),
    /// Strip, prune, specialize or rebind a module
    Edit(edit::Args),
    /// Link modules
    Link(link::Args),
    /// Draw the control-flow graphs, as Graphviz text
    Cfg(cfg::Args),
    /// Compile OpenCL C kernels for Vulkan or OpenGL
    Cc(cc::Args),
    /// Make the links spirv-val, spirv-as, spirv-dis and spirv-link, which take those tools' arguments
    OldNames(setup::OldNames),
    /// Print completions for a shell
    Completions(setup::Completions),
    /// Write the man pages
    Man(setup::Man),
}

// With the unwinder linked in, the loader has one shared library less to map.
#[cfg(all(target_os = "linux", target_env = "gnu", not(target_feature = "crt-static")))]
#[link(name = "gcc_eh", kind = "static", modifiers = "-bundle,+whole-archive")]
unsafe extern "C" {}

const AFTER_HELP: &str = "A module may be a binary, a hex stream or assembly text; `-` is standard input.\n\
    Exit status: 0 for success, 1 if the input is at fault, 2 for a wrong call or an I/O failure.";

fn main() -> ExitCode {
    let mut arguments = std::env::args_os();
    if let Some(status) = arguments.next().and_then(|program| old_names::run_as(&program)) {
        return status;
    }
    let plain = arguments.next().filter(|command| command == "val").and_then(|_| validate::run_if_plain(arguments));
    plain.unwrap_or_else(parse_and_run).map_or_else(failure::Failure::report, |()| ExitCode::SUCCESS)
}

/// Its code and its stack are large, and a plain call need not page them in.
#[inline(never)]
fn parse_and_run() -> failure::Outcome {
    match Command::parse() {
        Command::Val(args) => validate::run(args),
        Command::Explain(args) => explain::run(args),
        Command::Dis(args) => disassemble::run(args),
        Command::As(args) => assemble::run(args),
        Command::Reflect(args) => reflect::run(args),
        Command::Edit(args) => edit::run(args),
        Command::Link(args) => link::run(args),
        Command::Cfg(args) => cfg::run(args),
        Command::Cc(args) => cc::run(args),
        Command::OldNames(args) => args.run(),
        Command::Completions(args) => args.run(Command::command()),
        Command::Man(args) => args.run(Command::command()),
    }
}
