//! The program under the names of SPIRV-Tools, with their arguments, exit statuses and shapes of message.

mod assemble;
mod disassemble;
mod link;
mod validate;

use crate::failure::{Failure, Status};
use crate::input;
use clap::{CommandFactory, FromArgMatches};
use spvx::binary::{ByteOrder, Module};
use spvx::diagnostic::is_unprintable;
use spvx::drop_in::{self, Diagnostic};
use spvx::target::Target;
use spvx::text;
use std::ffi::{OsStr, OsString};
use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

type Tool = fn(name: &'static str) -> ExitCode;

/// Each old name, and the tool that it stands for.
pub const TOOLS: [(&str, Tool); 4] = [
    ("spirv-val", |name| validate::run_if_plain().map_or_else(|| run(name, validate::run), end)),
    ("spirv-as", |name| run(name, assemble::run)),
    ("spirv-dis", |name| run(name, disassemble::run)),
    ("spirv-link", |name| run(name, link::run)),
];

/// Runs the tool whose name the program was called by, if there is one. A version may follow, as in `spirv-val-2026`.
pub fn run_as(program: &OsStr) -> Option<ExitCode> {
    let called = Path::new(program).file_stem()?.to_str()?;
    let is_called = |name: &str| called.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'));
    TOOLS.into_iter().find(|(name, _)| is_called(name)).map(|(name, tool)| tool(name))
}

/// What is left to say on standard error, and the exit status.
struct Exit(String, u8);

type Outcome<T = ()> = Result<T, Exit>;

impl Exit {
    fn error(message: impl Display) -> Exit {
        Exit(format!("error: {message}\n"), 1)
    }
}

/// The assembler and the disassembler exit with the library's result code.
impl From<Diagnostic> for Exit {
    fn from(diagnostic: Diagnostic) -> Exit {
        Exit(format!("error: {diagnostic}\n"), diagnostic.code as u8)
    }
}

impl From<Failure> for Exit {
    fn from(failure: Failure) -> Exit {
        Exit(anstream::adapter::strip_str(&failure.text).to_string(), (failure.status != Status::Success).into())
    }
}

#[inline(never)]
fn run<Args: CommandFactory + FromArgMatches>(name: &'static str, tool: fn(Args) -> Outcome) -> ExitCode {
    let version = clap::Arg::new("version").long("version").exclusive(true).help("Print the version and the targets");
    let command = Args::command().name(name).args_override_self(true).arg(version.action(clap::ArgAction::SetTrue));
    let outcome = match command.try_get_matches_from(std::env::args_os().filter_map(respell)) {
        Ok(matches) if matches.get_flag("version") => print_version(),
        matches => match matches.and_then(|matches| Args::from_arg_matches(&matches)) {
            Ok(args) => tool(args),
            Err(error) if error.use_stderr() => Err(Exit(error.to_string(), 1)),
            Err(help) => help.exit(),
        },
    };
    end(outcome)
}

fn end(outcome: Outcome) -> ExitCode {
    let Err(Exit(text, status)) = outcome else { return ExitCode::SUCCESS };
    complain(&text);
    ExitCode::from(status)
}

/// The spellings that the old tools take and clap does not: `--flag=true`, `--flag=false`, and one underscore.
fn respell(argument: OsString) -> Option<OsString> {
    match argument.to_str().filter(|text| text.starts_with("--")) {
        Some("--max-struct_depth") => Some("--max-struct-depth".into()),
        Some(text) if text.ends_with("=false") => None,
        Some(text) => Some(text.strip_suffix("=true").unwrap_or(text).into()),
        None => Some(argument),
    }
}

fn print_version() -> Outcome {
    let targets: String = Target::ALL.iter().map(|&target| format!("  {}\n", drop_in::describe(target))).collect();
    let text = format!("{}\nTargets:\n{targets}", drop_in::version_details());
    Ok(crate::output::write(Path::new("-"), text.as_bytes())?)
}

fn complain(text: &str) {
    let text = text.replace(|c| c != '\n' && is_unprintable(c), "\u{FFFD}");
    // There is nowhere left to report that standard error is closed.
    _ = io::stderr().write_all(text.as_bytes());
}

/// A binary or a hex stream. Assembly text is no module here, since scripts count on that verdict.
fn read_words(path: &Path) -> Outcome<Vec<u32>> {
    let mut bytes = input::read(path)?;
    if ByteOrder::of(&bytes).is_none() {
        let text = text::decode_text(&bytes);
        if text::is_hex_stream(&text) {
            bytes = text::parse_hex_stream(&text).map_err(|error| Failure::input(path, error))?;
        }
    }
    let (words, rest) = bytes.as_chunks();
    if !rest.is_empty() {
        Module::from_bytes(&bytes).map_err(|error| Failure::input(path, error))?;
    }
    Ok(words.iter().map(|&word| u32::from_ne_bytes(word)).collect())
}
