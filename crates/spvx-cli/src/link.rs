//! `spvx link`.

use crate::failure::{Failure, Outcome, Status};
use crate::{input, output, render};
use spvx::target::Target;
use spvx::transform::{self, LinkError, LinkOptions};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// The modules
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Where to write the result; `-` is standard output
    #[arg(short, long, value_name = "FILE", default_value = "out.spv")]
    output: PathBuf,
    /// Keep the exports, so that the result can be linked again
    #[arg(long)]
    create_library: bool,
    /// Leave an import that nothing exports as it is
    #[arg(long)]
    allow_partial_linkage: bool,
    /// Cast pointer arguments whose pointee differs between an import and its export
    #[arg(long)]
    allow_pointer_mismatch: bool,
    /// Raise each input to the highest SPIR-V version among them
    #[arg(long)]
    use_highest_version: bool,
    /// Refuse an input whose version this target does not take
    #[arg(long, value_name = "ENV")]
    target_env: Option<Target>,
    /// Check that each id is defined once; this is always done
    #[arg(long)]
    verify_ids: bool,
    #[command(flatten)]
    grammar: input::GrammarArgs,
}

pub fn run(args: Args) -> Outcome {
    let Args { create_library, allow_partial_linkage, allow_pointer_mismatch, use_highest_version, .. } = args;
    let grammar = args.grammar.load()?;
    let contents = args.files.iter().map(|file| input::read(file)).collect::<Outcome<Vec<_>>>()?;
    let mut modules = Vec::new();
    for (file, bytes) in args.files.iter().zip(&contents) {
        let module = input::load(bytes, args.target_env, grammar).map_err(|error| error.into_failure(file))?.module;
        let version = module.header().version;
        if let Some(target) = args.target_env.filter(|target| version > target.spirv_version()) {
            return Err(Failure::input(file, format!("{target} does not take SPIR-V {version}")));
        }
        modules.push((render::path(file), module));
    }
    let inputs: Vec<_> = modules.iter().map(|(name, module)| (&**name, module)).collect();
    let options = LinkOptions { create_library, allow_partial_linkage, allow_pointer_mismatch, use_highest_version };
    let linked = transform::link(&inputs, &options).map_err(|error| {
        let hint = match error {
            LinkError::Missing { .. } => "\n--allow-partial-linkage leaves such imports for later",
            LinkError::Conflict { what: "SPIR-V version", .. } => "\n--use-highest-version raises the lower one",
            _ => "",
        };
        Failure { status: Status::BadInput, text: render::error(&format!("{error}{hint}")) }
    })?;
    output::write_binary(&args.output, &linked.as_bytes())
}
