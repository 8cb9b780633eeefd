//! Checks a module against the SPIR-V specification and that of its environment.

mod options;

pub use options::{Limits, Options};
