//! How a command fails, and the exit status that says so.

use crate::{output, render};
use spvx::text::AssembleError;
use std::fmt::Display;
use std::io;
use std::path::Path;
use std::process::ExitCode;

/// Whose fault it is. The number is the exit status.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Success = 0,
    BadInput = 1,
    BadCallOrIo = 2,
}

pub struct Failure {
    pub status: Status,
    /// For standard error, with colours that are stripped where they are not wanted.
    pub text: String,
}

pub type Outcome<T = ()> = Result<T, Failure>;

impl Failure {
    /// All has been said already.
    pub fn quiet(status: Status) -> Failure {
        Failure { status, text: String::new() }
    }

    pub fn usage(message: impl Display) -> Failure {
        Failure { status: Status::BadCallOrIo, text: render::error(&message.to_string()) }
    }

    pub fn input(path: &Path, cause: impl Display) -> Failure {
        Failure { status: Status::BadInput, text: render::error(&format!("{}: {cause}", render::path(path))) }
    }

    pub fn syntax(path: &Path, error: &AssembleError) -> Failure {
        Failure { status: Status::BadInput, text: render::syntax_errors(path, error) }
    }

    /// `verb` is "read" or "write". A reader that has closed the pipe has what it wanted.
    pub fn io(verb: &str, path: &Path, error: io::Error) -> Failure {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Failure::quiet(Status::Success),
            _ if path == Path::new("-") && verb == "write" => {
                Failure::usage(format!("cannot write to standard output: {error}"))
            }
            _ => Failure::usage(format!("cannot {verb} {}: {error}", render::path(path))),
        }
    }

    pub fn report(self) -> ExitCode {
        // There is nowhere left to report that standard error is closed.
        _ = output::message(&self.text);
        ExitCode::from(self.status as u8)
    }
}
