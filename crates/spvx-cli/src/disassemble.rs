//! `spvx dis`.

use crate::failure::{Failure, Outcome};
use crate::{input, output};
use spvx::text::{self, DisassembleOptions};
use std::io::{self, IsTerminal};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    flags: Flags,
    /// Never fail, and write text that `spvx as` turns back into the same bytes
    #[arg(long, conflicts_with = "reorder_blocks")]
    exact: bool,
    #[command(flatten)]
    grammar: input::GrammarArgs,
}

// Those that `spirv-dis` has too.
#[derive(clap::Args)]
pub struct Flags {
    /// The module
    #[arg(default_value = "-")]
    pub file: PathBuf,
    /// Where to write the text; `-` is standard output
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    pub output: PathBuf,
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
}

impl Flags {
    pub fn options(&self) -> DisassembleOptions {
        let to_stdout = output::is_stdout(&self.output);
        let wants_color = || anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never;
        DisassembleOptions {
            header: !self.no_header,
            indent: !self.no_indent,
            friendly_names: !self.raw_id,
            nested_indent: self.nested_indent,
            reorder_blocks: self.reorder_blocks,
            offsets: self.offsets,
            comments: self.comment,
            color: to_stdout && !self.no_color && (self.color || wants_color()),
            unknown_opcodes: self.handle_unknown_opcodes,
            exact: false,
            escape_controls: to_stdout && io::stdout().is_terminal(),
        }
    }
}

pub fn run(Args { flags, exact, grammar }: Args) -> Outcome {
    let bytes = input::read(&flags.file)?;
    let module = input::module_with(&flags.file, &bytes, grammar.load()?)?;
    let options = DisassembleOptions { exact, ..flags.options() };
    let text = text::disassemble_to_bytes(&module, &options).map_err(|error| {
        Failure::input(&flags.file, format!("{error}\n`spvx dis --exact` prints such a module as it is"))
    })?;
    output::write(&flags.output, &text)
}
