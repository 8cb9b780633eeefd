//! `spvx as`.

use crate::failure::{Failure, Outcome};
use crate::{input, output};
use spvx::target::Target;
use spvx::text::{self, AssembleOptions};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// The assembly text
    #[arg(default_value = "-")]
    file: PathBuf,
    /// Where to write the module; `-` is standard output
    #[arg(short, long, value_name = "FILE", default_value = "out.spv")]
    output: PathBuf,
    /// Take the version from this target, not from the text's header comment
    #[arg(long, value_name = "ENV")]
    target_env: Option<Target>,
    /// Keep the numbers of ids such as %7; other names fill the gaps
    #[arg(long)]
    preserve_numeric_ids: bool,
    #[command(flatten)]
    grammar: input::GrammarArgs,
}

pub fn run(args: Args) -> Outcome {
    let text = input::read(&args.file)?;
    if text::decode_text(&text).is_empty() {
        return Err(Failure::input(&args.file, "the input is empty"));
    }
    let options = AssembleOptions { target: args.target_env, preserve_numeric_ids: args.preserve_numeric_ids };
    let (words, order) = text::assemble_to_words(&text, &options, args.grammar.load()?)
        .map_err(|error| Failure::syntax(&args.file, &error))?;
    output::write_binary(&args.output, &order.encode(&words))
}
