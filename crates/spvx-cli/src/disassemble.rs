//! `spvx dis`.

use crate::failure::{Failure, Outcome};
use crate::{input, output};
use spvx::text::{self, DisassembleOptions};
use std::io::{self, IsTerminal};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// The module
    #[arg(default_value = "-")]
    file: PathBuf,
    /// Where to write the text; `-` is standard output
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    output: PathBuf,
    /// Never fail, and write text that `spvx as` turns back into the same bytes
    #[arg(long, conflicts_with = "reorder_blocks")]
    exact: bool,
    /// Use colour on standard output even if it is not a terminal
    #[arg(long, overrides_with = "no_color")]
    color: bool,
    /// Use no colour
    #[arg(long)]
    no_color: bool,
    /// Do not align the opcodes
    #[arg(long)]
    no_indent: bool,
    /// Leave out the header comments
    #[arg(long)]
    no_header: bool,
    /// Show ids by number, not by name
    #[arg(long)]
    raw_id: bool,
    /// Indent blocks by their nesting in structured control flow
    #[arg(long)]
    nested_indent: bool,
    /// Print blocks in the order of structured control flow
    #[arg(long)]
    reorder_blocks: bool,
    /// Give each instruction's byte offset
    #[arg(long)]
    offsets: bool,
    /// Add section headings, and each id's decorations
    #[arg(long)]
    comment: bool,
    /// Print instructions that are newer than the grammar as OpUnknown
    #[arg(long)]
    handle_unknown_opcodes: bool,
    #[command(flatten)]
    grammar: input::GrammarArgs,
}

pub fn run(args: Args) -> Outcome {
    let bytes = input::read(&args.file)?;
    let module = input::module_with(&args.file, &bytes, args.grammar.load()?)?;
    let to_stdout = output::is_stdout(&args.output);
    let wants_color = || anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never;
    let options = DisassembleOptions {
        header: !args.no_header,
        indent: !args.no_indent,
        friendly_names: !args.raw_id,
        nested_indent: args.nested_indent,
        reorder_blocks: args.reorder_blocks,
        offsets: args.offsets,
        comments: args.comment,
        color: to_stdout && !args.no_color && (args.color || wants_color()),
        unknown_opcodes: args.handle_unknown_opcodes,
        exact: args.exact,
        escape_controls: to_stdout && io::stdout().is_terminal(),
    };
    let text = text::disassemble_to_bytes(&module, &options).map_err(|error| {
        Failure::input(&args.file, format!("{error}\n`spvx dis --exact` prints such a module as it is"))
    })?;
    output::write(&args.output, &text)
}
