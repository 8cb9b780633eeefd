//! Why modules cannot be linked.

use crate::diagnostic::printable;
use crate::edit::EditError;
use crate::spirv::ExecutionModel;
use crate::transform::TransformError;
use crate::transform::error::list;
use std::fmt;

/// Modules that cannot be linked. Inputs go by the names that they were given.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum LinkError {
    /// There is nothing to link.
    NoInputs,
    /// One input is faulty, or cannot be combined with others.
    Input { file: String, cause: String },
    /// Two inputs differ in their version or their memory model. Each is given with its value.
    Conflict { what: &'static str, files: [(String, String); 2] },
    /// Symbols that nothing exports, each with the inputs that import it.
    Missing { symbols: Vec<(String, Vec<String>)> },
    /// Two inputs define a symbol, and not both as link-once.
    Doubled { symbol: String, files: [String; 2] },
    /// A symbol is not what its definition is. The input that defines it comes second.
    Mismatched { symbol: String, files: [String; 2], difference: String },
    /// Two inputs have the same entry point.
    DoubledEntryPoint { name: String, model: ExecutionModel, files: [String; 2] },
    /// The result cannot be written.
    Output(TransformError),
}

impl From<TransformError> for LinkError {
    fn from(error: TransformError) -> Self {
        LinkError::Output(error)
    }
}

impl From<EditError> for LinkError {
    fn from(error: EditError) -> Self {
        LinkError::Output(error.into())
    }
}

impl fmt::Display for LinkError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoInputs => write!(f, "there is no module to link"),
            Self::Input { file, cause } => write!(f, "{file}: {cause}"),
            Self::Conflict { what, files: [(first, one), (second, other)] } => {
                write!(f, "the {what} is {one} in {first}, but {other} in {second}")
            }
            Self::Missing { symbols } => symbols.iter().enumerate().try_for_each(|(index, (symbol, files))| {
                let newline = if index == 0 { "" } else { "\n" };
                write!(f, "{newline}nothing exports `{}`, which is imported by {}", printable(symbol), list(files))
            }),
            Self::Doubled { symbol, files: [first, second] } => {
                write!(f, "`{}` is defined in both {first} and {second}", printable(symbol))
            }
            Self::Mismatched { symbol, files: [user, owner], difference } => {
                write!(f, "`{}` in {user} does not match its definition in {owner}: {difference}", printable(symbol))
            }
            Self::DoubledEntryPoint { name, model, files: [first, second] } => {
                write!(f, "both {first} and {second} have a {model} entry point `{}`", printable(name))
            }
            Self::Output(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for LinkError {}
