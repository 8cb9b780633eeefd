//! `spirv-as`.

use super::Outcome;
use crate::{input, output};
use spvx::binary::ByteOrder;
use spvx::drop_in::{self, Code, Diagnostic};

/// Assemble SPIR-V. This is spvx, with the arguments of SPIRV-Tools
#[derive(clap::Parser)]
pub struct Args {
    #[command(flatten)]
    flags: crate::assemble::Flags,
}

pub fn run(Args { flags }: Args) -> Outcome {
    let text = input::read(&flags.file)?;
    if text.is_empty() {
        Err(Diagnostic { line_and_column: Some((0, 0)), ..Diagnostic::new(Code::InvalidText, "the input is empty") })?;
    }
    let words = drop_in::assemble(&text, &flags.options())?;
    Ok(output::write(&flags.output, &ByteOrder::NATIVE.encode(&words))?)
}
