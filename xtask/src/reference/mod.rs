//! The reference, SPIRV-Tools: in this process for timing, and in a child where it may crash.

mod library;
pub mod worker;

pub use library::Library;

use spvx::text::{AssembleOptions, DisassembleOptions};
use spvx::validate;

/// One of the tools, with its flags.
#[derive(Clone)]
pub enum Job {
    Disassemble(DisassembleOptions),
    Assemble(AssembleOptions),
    Validate(validate::Options),
}

/// What a tool wrote, or its message.
pub type Answer = Result<Vec<u8>, String>;
