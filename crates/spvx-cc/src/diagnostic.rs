//! Messages about the source, from clang and from the compiler.

use crate::tree::{Location, SourceFile};
use spvx::diagnostic::printable;
use std::fmt;

/// Why there is no module.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    /// libclang is missing, or the options do not fit together.
    Setup(String),
    /// The source is at fault, or needs what the target cannot express. At least one of these is an error.
    Source(Vec<Diagnostic>),
}

/// How much a message matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// More about the message before it.
    Note,
    /// The source compiles all the same.
    Warning,
    /// It does not.
    Error,
}

/// One message.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// How much it matters.
    pub severity: Severity,
    /// What is wrong.
    pub message: String,
    /// Where, unless it is about the command line or the whole file.
    pub place: Option<Place>,
}

/// A place in a source file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// The file's path.
    pub file: String,
    /// The line, from 1.
    pub line: u32,
    /// The byte within the line, from 1.
    pub column: u32,
    /// The text of the line.
    pub text: String,
}

impl Place {
    pub(crate) fn new(file: &SourceFile, line: u32, column: u32) -> Place {
        let text = file.text.lines().nth(line.saturating_sub(1) as usize).unwrap_or_default().to_owned();
        Place { file: file.path.clone(), line, column, text }
    }
}

/// What the compiler cannot express, before its place is looked up.
#[derive(Debug)]
pub(crate) struct Refusal {
    pub at: Location,
    pub message: String,
}

pub(crate) type Result<T = ()> = std::result::Result<T, Refusal>;

impl Refusal {
    pub fn locate(self, files: &[SourceFile]) -> Diagnostic {
        let Location { file, line, column } = self.at;
        let place = files.get(file as usize).filter(|_| line != 0).map(|file| Place::new(file, line, column));
        Diagnostic { severity: Severity::Error, message: self.message, place }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(Place { file, line, column, .. }) = &self.place {
            write!(f, "{}:{line}:{column}: ", printable(file))?;
        }
        let severity = match self.severity {
            Severity::Note => "note",
            Severity::Warning => "warning",
            Severity::Error => "error",
        };
        write!(f, "{severity}: {}", printable(&self.message))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Error::Setup(message) => f.write_str(message),
            Error::Source(all) => f.write_str(&all.iter().map(Diagnostic::to_string).collect::<Vec<_>>().join("\n")),
        }
    }
}

impl std::error::Error for Error {}
