//! `spirv-val`.

use super::{Exit, Outcome, read_words};
use crate::render;
use crate::validate::plain_call;
use rayon::prelude::*;
use spvx::drop_in;
use spvx::validate::Options;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// Validate SPIR-V. This is spvx, with the arguments of SPIRV-Tools; `spvx val` shows more
#[derive(clap::Parser)]
pub struct Args {
    /// A module, or a folder to search for `*.spv`
    #[arg(default_value = "-")]
    path: PathBuf,
    #[command(flatten)]
    flags: crate::validate::flags::Flags,
}

pub fn run(Args { path, flags }: Args) -> Outcome {
    judge_all(&path, &flags.into_options())
}

/// As [`run`], if the program's arguments are a [plain call](plain_call) with one path.
pub fn run_if_plain() -> Option<Outcome> {
    let (paths, target) = plain_call::read(std::env::args_os().skip(1))?;
    (paths.len() == 1).then(|| judge_all(&paths[0], &Options::new(target)))
}

fn judge_all(path: &Path, options: &Options) -> Outcome {
    if !path.is_dir() {
        return judge(path, "line ", options);
    }
    let entries: Vec<_> = WalkDir::new(path).sort_by_file_name().into_iter().collect();
    let outcomes = entries.into_par_iter().map(|entry| {
        let path = entry.map_err(Exit::error)?.into_path();
        let is_module = path.extension().is_some_and(|extension| extension == "spv") && path.is_file();
        if is_module { judge(&path, &format!("{}:", render::path(&path)), options) } else { Ok(()) }
    });
    let errors: String = outcomes.filter_map(|outcome| Some(outcome.err()?.0)).collect();
    if errors.is_empty() { Ok(()) } else { Err(Exit(errors, 1)) }
}

/// `place` is what comes before the number of the instruction at fault.
fn judge(path: &Path, place: &str, options: &Options) -> Outcome {
    drop_in::validate(&read_words(path)?, options)
        .map_err(|diagnostic| Exit::error(format!("{place}{}: {}", diagnostic.index, diagnostic.message)))
}
