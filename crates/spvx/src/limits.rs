//! Every limit of size and nesting that spvx itself sets. Past one, the input is refused.
//!
//! The limits that the specification sets on valid modules are in [`crate::validate::Limits`].
//!
//! ```
//! let error = spvx::text::assemble("OpNope\n".repeat(1000), &Default::default()).unwrap_err();
//! assert_eq!(error.errors.len(), spvx::limits::MAX_ASSEMBLY_ERRORS);
//! ```

/// The largest binary module, in bytes.
pub const MAX_MODULE_BYTES: usize = 1 << 30;

/// The largest assembly text, in bytes.
pub const MAX_TEXT_BYTES: usize = u32::MAX as usize;

/// The most words in one instruction. The format has sixteen bits for the count.
pub const MAX_INSTRUCTION_WORDS: usize = u16::MAX as usize;

/// The assembler stops after this many errors.
pub const MAX_ASSEMBLY_ERRORS: usize = 100;

/// The validator stops after this many findings in one module.
pub const MAX_FINDINGS: usize = 100;

/// The most decorations that a module may apply, once its decoration groups are spread over their targets.
pub const MAX_DECORATIONS: usize = 1 << 24;

/// The validator refuses structures that nest deeper, whatever `--max-struct-depth` says.
pub const MAX_STRUCT_DEPTH: u32 = 512;

pub use crate::analysis::evaluate::MAX_COMPUTED_PARTS;
pub use crate::reflect::{BASE_STEPS, MAX_NESTING, STEPS_PER_WORD};
