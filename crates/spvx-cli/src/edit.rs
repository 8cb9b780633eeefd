//! `spvx edit`.

use crate::failure::{Failure, Outcome};
use crate::{input, output};
use spvx::analysis::evaluate::Assignment;
use spvx::grammar::{Grammar, OperandKind};
use spvx::spirv::ExecutionModel;
use spvx::transform::{self, Slot, Strip, TransformError};
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = "The edits are made in the order in which they are listed above.")]
pub struct Args {
    /// The module
    file: PathBuf,
    /// Where to write the result, which may be FILE itself; `-` is standard output
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    edits: Edits,
    /// With --entry: the execution model, such as Fragment, if entry points share the name
    #[arg(long, value_name = "MODEL", requires = "entry", value_parser = model)]
    stage: Option<ExecutionModel>,
    #[command(flatten)]
    grammar: input::GrammarArgs,
}

#[derive(clap::Args)]
#[group(required = true, multiple = true)]
#[command(next_help_heading = "Edits")]
struct Edits {
    /// Freeze a specialization constant, and fold what depends on it
    #[arg(long, value_name = "ID=VALUE")]
    spec: Vec<Assignment>,
    /// Freeze all other specialization constants at their defaults
    #[arg(long)]
    freeze_specs: bool,
    /// Remove what a device does not need
    #[arg(long, value_name = "KIND,...", value_delimiter = ',')]
    strip: Vec<Kind>,
    /// Keep only this entry point, and prune
    #[arg(long, value_name = "NAME")]
    entry: Option<String>,
    /// Drop unreachable functions and unused variables, types and constants
    #[arg(long)]
    prune: bool,
    /// Rename an entry point
    #[arg(long, value_name = "OLD=NEW", value_parser = renaming)]
    rename_entry: Vec<(String, String)>,
    /// Move the descriptor at one set and binding to another
    #[arg(long, value_name = "S:B=S:B", value_delimiter = ',', value_parser = rebinding)]
    rebind: Vec<(Slot, Slot)>,
    /// Number the ids from 1, without gaps
    #[arg(long)]
    compact_ids: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    /// Source text and the record of tools
    Source,
    /// Line numbers
    Lines,
    /// The names of ids and members
    Names,
    /// Debug information and other non-semantic instructions
    #[value(alias = "nonsemantic")]
    NonSemantic,
    /// HLSL semantics, user types and counter buffers
    Hlsl,
    /// All of the above
    All,
    /// Calls of debugPrintf
    #[value(alias = "printf")]
    DebugPrintf,
    /// The reflection that a runtime needs for clspv's kernels
    #[value(alias = "clspv")]
    ClspvReflection,
}

impl From<Kind> for Strip {
    fn from(kind: Kind) -> Strip {
        match kind {
            Kind::Source => Strip::SOURCE,
            Kind::Lines => Strip::LINES,
            Kind::Names => Strip::NAMES,
            Kind::NonSemantic => Strip::NON_SEMANTIC,
            Kind::Hlsl => Strip::HLSL,
            Kind::All => Strip::ALL,
            Kind::DebugPrintf => Strip::DEBUG_PRINTF,
            Kind::ClspvReflection => Strip::CLSPV_REFLECTION,
        }
    }
}

fn model(name: &str) -> Result<ExecutionModel, String> {
    let models = || Grammar::builtin().enumerants(OperandKind::ExecutionModel);
    let name = if name.eq_ignore_ascii_case("compute") { "GLCompute" } else { name };
    let found =
        models().find(|model| model.name().eq_ignore_ascii_case(name)).map(|model| ExecutionModel(model.value()));
    found.ok_or_else(|| format!("the models are {}", models().map(|model| model.name()).collect::<Vec<_>>().join(", ")))
}

fn renaming(text: &str) -> Result<(String, String), &'static str> {
    let (old, new) =
        text.split_once('=').filter(|(_, new)| !new.is_empty()).ok_or("expected two names, as in main=vs_main")?;
    Ok((old.to_owned(), new.to_owned()))
}

fn rebinding(text: &str) -> Result<(Slot, Slot), &'static str> {
    let slot = |text: &str| {
        text.split_once(':')
            .and_then(|(set, binding)| Some(Slot { set: set.parse().ok()?, binding: binding.parse().ok()? }))
    };
    text.split_once('=')
        .and_then(|(from, to)| slot(from).zip(slot(to)))
        .ok_or("expected two sets with bindings, as in 0:1=2:0")
}

pub fn run(args: Args) -> Outcome {
    let bytes = input::read(&args.file)?;
    let module = input::module_with(&args.file, &bytes, args.grammar.load()?)?;
    let edited = args.edits.for_stage(args.stage).apply(module).map_err(|error| {
        let hint = match error {
            TransformError::Unreadable { .. } => "\nif it is newer than spvx, name its grammar with --grammar",
            TransformError::AmbiguousEntryPoint { .. } => "\nchoose one with --stage",
            _ => "",
        };
        Failure::input(&args.file, format!("{error}{hint}"))
    })?;
    output::write_binary(&args.output, &edited.as_bytes())
}

impl Edits {
    fn for_stage(self, model: Option<ExecutionModel>) -> transform::Edits {
        transform::Edits {
            values: self.spec.into_iter().collect(),
            freeze_specs: self.freeze_specs,
            strip: self.strip.into_iter().fold(Strip::default(), |all, kind| all | kind.into()),
            entry_point: self.entry,
            model,
            prune: self.prune,
            renames: self.rename_entry,
            moves: self.rebind,
            compact_ids: self.compact_ids,
        }
    }
}
