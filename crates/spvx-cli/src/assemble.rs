//! `spvx as`.

use crate::failure::{Failure, Outcome};
use crate::{input, output};
use spvx::target::Target;
use spvx::text::{self, AssembleOptions};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    flags: Flags,
    #[command(flatten)]
    grammar: input::GrammarArgs,
}

// Those that `spirv-as` has too.
#[derive(clap::Args)]
pub struct Flags {
    /// The assembly text
    #[arg(default_value = "-")]
    pub file: PathBuf,
    /// Where to write the module; `-` is standard output
    #[arg(short, long, value_name = "FILE", default_value = "out.spv")]
    pub output: PathBuf,
    /// Take the version from this target, not from the text's header comment
    #[arg(long, value_name = "ENV")]
    target_env: Option<Target>,
    /// Keep the numbers of ids such as %7; other names fill the gaps
    #[arg(long)]
    preserve_numeric_ids: bool,
}

impl Flags {
    pub fn options(&self) -> AssembleOptions {
        AssembleOptions { target: self.target_env, preserve_numeric_ids: self.preserve_numeric_ids }
    }
}

pub fn run(Args { flags, grammar }: Args) -> Outcome {
    let text = input::read(&flags.file)?;
    if text::decode_text(&text).is_empty() {
        return Err(Failure::input(&flags.file, "the input is empty"));
    }
    let (words, order) = text::assemble_to_words(&text, &flags.options(), grammar.load()?)
        .map_err(|error| Failure::syntax(&flags.file, &error))?;
    output::write_binary(&flags.output, &order.encode(&words))
}
