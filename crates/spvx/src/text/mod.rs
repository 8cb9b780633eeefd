//! Assembly text, in the syntax of SPIRV-Tools.
//!
//! ```
//! use spvx::text::{AssembleOptions, DisassembleOptions, assemble, disassemble};
//!
//! let module = assemble("%t = OpTypeFloat 32  %half = OpConstant %t 0x1p-1", &AssembleOptions::default())?;
//! let options = DisassembleOptions { header: false, indent: false, ..Default::default() };
//! assert_eq!(disassemble(&module, &options)?, "%float = OpTypeFloat 32\n%float_0_5 = OpConstant %float 0.5\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod exact;
mod hex;
mod literal;
mod parse;
mod print;

pub use hex::{is_hex_stream, parse_hex_stream};
pub use parse::{AssembleError, AssembleOptions, SourceMap, SyntaxError};
pub use parse::{
    assemble, assemble_to_words, assemble_with, assemble_with_map, decode_text, is_assembly, stated_version,
};
pub use print::{DisassembleError, DisassembleOptions, Names, disassemble, disassemble_to_bytes};
