//! What went wrong, and in which call.

use super::buffer::Site;
use crate::validate::Finding;
use std::fmt;
use std::panic::Location;

/// The first misuse of a [`Builder`](super::Builder).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BuildError {
    /// The method that was called, or the instruction that it emitted if the fault showed only in the whole module.
    pub call: String,
    /// Where in the caller's source that was.
    pub location: &'static Location<'static>,
    /// What is wrong.
    pub message: String,
    /// The validator's finding, if it found the fault. With [`Builder::line`](super::Builder::line), its place names the
    /// line of the source that was being compiled.
    pub finding: Option<Box<Finding>>,
}

impl fmt::Display for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` at {}: {}", self.call, self.location, self.message)
    }
}

impl std::error::Error for BuildError {}

/// A message that lacks its call. It is boxed so that a `Result` of a handle fits in registers.
#[allow(clippy::box_collection)]
pub struct Misuse(Box<String>);

pub type Result<T = ()> = std::result::Result<T, Misuse>;

impl Misuse {
    #[cold]
    #[inline(never)]
    pub fn new(message: fmt::Arguments) -> Misuse {
        Misuse(Box::new(message.to_string()))
    }

    pub fn at(self, call: impl ToString, location: Site) -> BuildError {
        BuildError { call: call.to_string(), location, message: *self.0, finding: None }
    }
}
