//! `spvx reflect`.

mod byte_map;
mod module;
mod pipeline;
mod table;

use crate::failure::{Failure, Outcome, Status};
use crate::{input, output, render};
use serde::Serialize;
use spvx::analysis::evaluate::{Assignment, Specialization};
use spvx::diagnostic::{is_unprintable, printable};
use spvx::reflect::emit::{self, Language};
use spvx::reflect::{Error, Pipeline, Reflection, Requirements};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Args {
    /// One module, or the stages of one pipeline
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print JSON instead of tables
    #[arg(long, conflicts_with = "emit")]
    json: bool,
    /// Give a specialization constant a value: true, false, a number, or its bits after 0x
    #[arg(long, value_name = "ID=VALUE")]
    spec: Vec<Assignment>,
    /// Keep only the entry points of this name
    #[arg(long, value_name = "NAME")]
    entry: Vec<String>,
    /// Merge the entry points of a single file into a pipeline too
    #[arg(long, conflicts_with = "emit")]
    pipeline: bool,
    /// Print host structures for the blocks
    #[arg(long, value_name = "LANGUAGE")]
    emit: Option<Emit>,
    /// Have each Rust structure derive this too, such as bytemuck::Pod
    #[arg(long, value_name = "PATH", requires = "emit", value_delimiter = ',')]
    derive: Vec<String>,
    /// Where to write
    #[arg(short, long, default_value = "-", value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    grammar: input::GrammarArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Emit {
    Rust,
    C,
}

/// A module, and where it came from.
#[derive(Serialize)]
struct File<'a> {
    #[serde(rename = "file", serialize_with = "lossy")]
    path: &'a Path,
    #[serde(flatten)]
    module: Reflection,
}

fn lossy<S: serde::Serializer>(path: &&Path, serializer: S) -> Result<S::Ok, S::Error> {
    path.to_string_lossy().serialize(serializer)
}

#[derive(Serialize)]
struct Several<'a> {
    modules: &'a [File<'a>],
    #[serde(flatten)]
    pipeline: &'a Pipeline,
    requirements: &'a Requirements,
}

pub fn run(args: Args) -> Outcome {
    let files = read(&args)?;
    let modules = || files.iter().map(|file| &file.module);
    if let Some(language) = args.emit {
        let language = match language {
            Emit::Rust => Language::Rust,
            Emit::C => Language::C,
        };
        let options = args.derive.iter().fold(emit::Options::new(language), emit::Options::derive);
        let code = emit::emit(modules(), &options).map_err(|error| Failure::input(files[error.module].path, error))?;
        return output::write(&args.output, code.as_bytes());
    }
    if let ([file], false) = (&files[..], args.pipeline) {
        let text = if args.json { json(file)? } else { module::describe(file) + &pipeline::alone(&file.module) };
        return output::write(&args.output, text.as_bytes());
    }
    let pipeline = Pipeline::new(&modules().flat_map(Reflection::shaders).collect::<Vec<_>>());
    let requirements = Requirements::of(modules());
    let text = match args.json {
        true => json(&Several { modules: &files, pipeline: &pipeline, requirements: &requirements })?,
        false => {
            files.iter().map(|file| module::describe(file) + "\n").collect::<String>()
                + &pipeline::describe(&pipeline, &requirements)
        }
    };
    output::write(&args.output, text.as_bytes())?;
    let paths: Vec<&Path> = files.iter().flat_map(|file| file.module.entry_points.iter().map(|_| file.path)).collect();
    let errors = pipeline.findings.iter().filter(|finding| finding.is_error).map(|finding| {
        let mut places = finding.shaders.map(|shader| render::path(paths[shader])).to_vec();
        places.dedup();
        render::error(&format!("{}: {finding}", places.join(" and ")))
    });
    if pipeline.fits() { Ok(()) } else { Err(Failure { status: Status::BadInput, text: errors.collect() }) }
}

fn read(args: &Args) -> Outcome<Vec<File<'_>>> {
    let (values, grammar) = (args.spec.iter().cloned().collect::<Specialization>(), args.grammar.load()?);
    let mut files = Vec::new();
    for path in &args.files {
        let bytes = input::read(path)?;
        let module = Reflection::specialized(&input::module_with(path, &bytes, grammar)?, &values);
        let module = module.map_err(|error| match error {
            Error::Specialization(_) => Failure::usage(format!("{}: {error}", render::path(path))),
            _ => Failure::input(path, error),
        })?;
        files.push(File { path, module });
    }
    let constants = || files.iter().flat_map(|file| &file.module.spec_constants);
    if let Some(id) = values.ids().find(|&id| constants().all(|constant| constant.id != id)) {
        let known = constants().map(|constant| format!("{} {}", constant.id, constant.name).trim_end().into());
        return Err(not_found(&format!("specialization constant {id}"), known));
    }
    let entries = || files.iter().flat_map(|file| &file.module.entry_points);
    if let Some(name) = args.entry.iter().find(|&name| entries().all(|entry| *entry.name != **name)) {
        return Err(not_found(
            &format!("entry point `{}`", printable(name)),
            entries().map(|entry| entry.name.to_string()),
        ));
    }
    for file in files.iter_mut().filter(|_| !args.entry.is_empty()) {
        file.module.entry_points.retain(|entry| args.entry.iter().any(|name| *entry.name == **name));
    }
    Ok(files)
}

fn not_found(what: &str, known: impl Iterator<Item = String>) -> Failure {
    let known = known.take(20).collect::<Vec<_>>().join(", ");
    Failure::usage(format!("there is no {what}{}{known}", if known.is_empty() { "" } else { "; found: " }))
}

/// JSON escapes only ASCII's control characters by itself, and a terminal acts on more.
fn json(value: &impl Serialize) -> Outcome<String> {
    let text = serde_json::to_string_pretty(value).map_err(Failure::usage)? + "\n";
    let is_raw = |c: char| c != '\n' && is_unprintable(c);
    let escape = |c: char| if is_raw(c) { format!("\\u{:04x}", u32::from(c)) } else { c.into() };
    Ok(if text.contains(is_raw) { text.chars().map(escape).collect() } else { text })
}
