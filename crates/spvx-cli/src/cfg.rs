//! `spvx cfg`.

use crate::failure::{Failure, Outcome};
use crate::{input, output};
use spvx::binary::Function;
use spvx::diagnostic::printable;
use spvx::text::Names;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = "To see the picture: spvx cfg shader.spv | dot -Tsvg -o shader.svg")]
pub struct Args {
    /// The module
    #[arg(default_value = "-")]
    file: PathBuf,
    /// Where to write the text; `-` is standard output
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    output: PathBuf,
    /// Draw only this function: its name in `spvx dis`, or that of its entry point
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
}

pub fn run(args: Args) -> Outcome {
    let bytes = input::read(&args.file)?;
    let module = input::module(&args.file, &bytes)?;
    let mut wanted = None;
    if let Some(name) = &args.function {
        let (names, bare) = (Names::new(&module), name.trim_start_matches('%'));
        let by_entry = module.entry_points().find(|entry| entry.name == &**name).map(|entry| entry.function);
        let found = module
            .functions()
            .map(Function::id)
            .find(|&id| names.get(id) == bare || id.0.to_string() == bare)
            .or(by_entry);
        wanted = Some(
            found.ok_or_else(|| Failure::input(&args.file, format!("there is no function `{}`", printable(name))))?,
        );
    }
    let graphs = spvx::transform::control_flow_graphs(&module, |function| wanted.is_none_or(|id| id == function.id()));
    output::write(&args.output, graphs.as_bytes())
}
