//! The assembler and the disassembler. `cargo xtask compare` holds both against the reference on whole modules.

mod errors;
mod exact;
mod literals;
mod syntax;

use spvx::binary::Module;
use spvx::text::{DisassembleOptions, disassemble};

const SHADER: &str = include_str!("../../../../examples/tint.spvasm");

fn assemble(text: impl AsRef<[u8]>) -> Module<'static> {
    spvx::text::assemble(text, &Default::default()).unwrap_or_else(|error| panic!("{error}"))
}

/// Without header and indent.
fn listing(module: &Module) -> String {
    disassemble(module, &DisassembleOptions { header: false, indent: false, ..Default::default() }).unwrap()
}
