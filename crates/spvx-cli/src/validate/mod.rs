//! `spvx val`: finds the files, validates them in parallel, and prints the results in order.

mod batches;
pub mod flags;
pub mod plain_call;
mod progress;
mod show;

use crate::failure::{Failure, Outcome, Status};
use crate::input::{self, GrammarArgs, LoadError};
use crate::{output, render};
use batches::{BATCH, in_batches, thread_pool};
use progress::Progress;
use show::Verdict;
use spvx::grammar::Grammar;
use spvx::validate::{Options, validate};
use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

#[derive(clap::Args)]
pub struct Args {
    /// Modules, and folders to search for `*.spv`
    #[arg(default_value = "-")]
    paths: Vec<PathBuf>,
    /// Print one line of JSON for each module, to standard output
    #[arg(long)]
    json: bool,
    /// How many modules to validate at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    grammar: GrammarArgs,
    #[command(flatten)]
    flags: flags::Flags,
}

/// A file to validate, or a place that could not be searched.
type Item = (PathBuf, Option<io::Error>);

pub fn run(args: Args) -> Outcome {
    judge_all(&args.paths, args.grammar.load()?, &args.flags.into_options(), args.json, args.jobs)
}

/// As [`run`], if the arguments after `val` are a [plain call](plain_call).
pub fn run_if_plain(arguments: impl Iterator<Item = OsString>) -> Option<Outcome> {
    let (paths, target) = plain_call::read(arguments)?;
    Some(judge_all(&paths, Grammar::builtin(), &Options::new(target), false, None))
}

fn judge_all(
    paths: &[PathBuf],
    grammar: &Grammar,
    options: &Options,
    json: bool,
    jobs: Option<NonZeroUsize>,
) -> Outcome {
    let mut found = paths.iter().flat_map(|path| find(path));
    // A progress bar needs the total. Without one, the search goes on beside the work.
    let has_terminal = io::stderr().is_terminal();
    let first: Vec<Item> = found.by_ref().take(if has_terminal { usize::MAX } else { BATCH }).collect();
    let are_several = first.len() > 1;
    let progress = (are_several && has_terminal).then(|| Progress::new(first.len()));
    let pool = if are_several { thread_pool(jobs, first.len())? } else { None };
    let items = first.into_iter().chain(found);

    let judge = |(path, error): Item| {
        let result = judge_file(&path, error, grammar, options, json);
        progress.iter().for_each(Progress::advance);
        result
    };
    let mut counts = [0; 3];
    let print = |results: Vec<(Status, String)>| {
        results.iter().for_each(|(status, _)| counts[*status as usize] += 1);
        let text: String = results.into_iter().map(|(_, text)| text).collect();
        let write = || if json { io::stdout().write_all(text.as_bytes()) } else { output::message(&text) };
        progress.as_ref().map_or_else(write, |bar| bar.suspend(write))
    };
    let printed = in_batches(items, pool.as_ref(), judge, print);
    // If the reader has gone, the status still tells what was found so far.
    if let Some(error) = printed.err().filter(|error| error.kind() != io::ErrorKind::BrokenPipe) {
        return Err(Failure::io("write", Path::new("-"), error));
    }

    let [valid, invalid, unreadable] = counts;
    let status =
        [(unreadable, Status::BadCallOrIo), (invalid, Status::BadInput)].into_iter().find(|&(count, _)| count > 0);
    let unread = if unreadable > 0 { format!(", {unreadable} not read") } else { String::new() };
    let has_summary = are_several && !json && (status.is_some() || has_terminal);
    let text = if has_summary { format!("{valid} valid, {invalid} invalid{unread}\n") } else { String::new() };
    Err(Failure { status: status.map_or(Status::Success, |(_, status)| status), text })
}

/// The path itself, or for a folder its modules in a stable order.
fn find(path: &Path) -> Box<dyn Iterator<Item = Item> + '_> {
    if !path.is_dir() {
        return Box::new(std::iter::once((path.to_owned(), None)));
    }
    // Siblings differ only in their names, so their paths can be compared as bytes, which is faster.
    let entries = WalkDir::new(path).follow_links(true).sort_by(|a, b| a.path().as_os_str().cmp(b.path().as_os_str()));
    let is_module = |entry: &walkdir::DirEntry| {
        !entry.file_type().is_dir() && entry.path().extension().is_some_and(|end| end.eq_ignore_ascii_case("spv"))
    };
    let mut items = entries.into_iter().filter_map(move |entry| match entry {
        Ok(entry) => is_module(&entry).then(|| (entry.into_path(), None)),
        Err(error) => Some((error.path().unwrap_or(path).to_owned(), Some(error.into()))),
    });
    let first =
        items.next().unwrap_or_else(|| (path.to_owned(), Some(io::Error::other("the folder holds no *.spv file"))));
    Box::new(std::iter::once(first).chain(items))
}

fn judge_file(
    path: &Path,
    error: Option<io::Error>,
    grammar: &Grammar,
    options: &Options,
    json: bool,
) -> (Status, String) {
    let show = |verdict: Verdict| (verdict.status(), if json { verdict.json(path) } else { verdict.text(path) });
    let bytes = match error.map_or_else(|| input::read_bytes(path), Err) {
        Ok(bytes) => bytes,
        Err(cause) => return show(Verdict::Unreadable(format!("cannot read {}: {cause}", render::path(path)))),
    };
    match input::load(&bytes, Some(options.target), grammar) {
        Ok(loaded) => match validate(&loaded.module, options) {
            Ok(()) => show(Verdict::Valid),
            Err(report) => show(Verdict::Invalid(show::with_written_names(report, &loaded), Some(&loaded))),
        },
        Err(LoadError::Binary(error)) => show(Verdict::Invalid(error.into(), None)),
        Err(LoadError::Text(error)) => show(Verdict::BadSyntax(error)),
    }
}
