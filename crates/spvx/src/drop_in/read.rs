//! Reads a binary as a streaming parser would: all that comes before the first fault counts.

use super::{Code, Diagnostic};
use crate::binary::{HEADER_WORDS, Instruction, Module, OperandFault, ReadError, Value};
use crate::grammar::{Import, OperandKind};
use crate::spirv::{Id, Op};

/// The start of a binary, as far as it divides into instructions.
pub struct Readable<'a> {
    /// That start.
    pub module: Module<'a>,
    /// Why the rest does not, if there is any.
    pub rest: Result<(), Diagnostic>,
}

impl<'a> Readable<'a> {
    /// Fails only if the header is at fault.
    pub fn new(words: &'a [u32]) -> Result<Self, Diagnostic> {
        let readable = match Module::from_words(words) {
            Ok(module) => Readable { module, rest: Ok(()) },
            Err(error @ (ReadError::ZeroWordCount { offset, .. } | ReadError::CutInstruction { offset, .. })) => {
                Readable { module: Module::from_words(&words[..offset / 4])?, rest: Err(error.into()) }
            }
            Err(error) => return Err(error.into()),
        };
        let version = readable.module.header().version;
        if !version.is_known() {
            let message = format!("{:#010x} in the header is not a version of SPIR-V from 1.0 to 1.6", version.0);
            return Err(Diagnostic::new(Code::Internal, message));
        }
        Ok(readable)
    }
}

impl From<ReadError> for Diagnostic {
    fn from(error: ReadError) -> Diagnostic {
        Diagnostic { index: error.instruction().unwrap_or(0), ..Diagnostic::new(Code::InvalidBinary, error) }
    }
}

/// Why a parser stops at `instruction`: it does not match the grammar, holds the id 0, defines an id again, or imports
/// an unknown set. This is too slow to ask of each instruction of a sound module.
#[cold]
pub fn refusal(module: &Module, instruction: Instruction) -> Option<Diagnostic> {
    let op = instruction.op();
    let first_fault = module.operands(instruction).find_map(|operand| match operand {
        Err(error) if error.fault == OperandFault::UnknownSet => Some((Code::InvalidId, error.to_string())),
        Err(error) => Some((Code::InvalidBinary, error.to_string())),
        Ok(operand) => match operand.value {
            Value::Id(Id::NONE) | Value::Result(Id::NONE) => {
                let is_plain = !matches!(operand.info.kind(), OperandKind::IdScope | OperandKind::IdMemorySemantics);
                let code = if is_plain { Code::InvalidId } else { Code::InvalidBinary };
                Some((code, format!("{op} holds the id 0, which is never valid")))
            }
            Value::Result(id) if module.definition_offset(id) != Some(instruction.offset()) => {
                Some((Code::InvalidId, format!("{op} defines {id} again")))
            }
            _ => None,
        },
    });
    let is_unknown = op == Op::ExtInstImport && module.import(instruction.id(1)) == Some(Import::Unknown);
    let unknown = || (Code::InvalidBinary, format!("\"{}\" is not a known extended set", instruction.string(2)));
    let (code, message) = first_fault.or(is_unknown.then(unknown))?;
    let index = module.instructions_in(HEADER_WORDS..instruction.end()).count();
    Some(Diagnostic { code, line_and_column: None, index, message })
}
