//! Reads and writes the binary form: words, instructions, operands and sections.
//!
//! A [`Module`] is its words, borrowed where alignment and byte order allow, and an index of where
//! each id is defined. Loading checks only that the words divide into instructions, so faulty
//! modules and unknown opcodes load, and come back byte for byte.
//!
//! ```
//! use spvx::binary::{Module, Value};
//! use spvx::spirv::Op;
//!
//! let words = [0x0723_0203, 0x0001_0000, 0, 2, 0, 0x0004_0015, 1, 32, 0];
//! let module = Module::from_words(&words)?;
//! let int = module.instructions().next().unwrap();
//! assert_eq!(int.op(), Op::TypeInt);
//! let width = module.operands(int).nth(1).unwrap()?;
//! assert_eq!(width.info.name(), "Width");
//! assert!(matches!(width.value, Value::Integer(32)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;
mod functions;
mod header;
mod id_map;
mod instruction;
mod module;
mod number;
mod operand;
mod sections;
mod string;

pub use error::{Foreign, ReadError};
pub use functions::{Block, Function};
pub use header::{ByteOrder, HEADER_WORDS, Header, MAGIC};
pub use id_map::IdMap;
pub(crate) use id_map::ScratchMap;
pub use instruction::{Instruction, InstructionBuf, Instructions};
pub use module::Module;
pub use number::{Number, NumberKind, NumberType};
pub use operand::{Operand, OperandError, OperandFault, Operands, Value};
pub use sections::{Annotation, DebugName, EntryPoint, Mode, Section};
pub use string::LiteralString;
pub(crate) use string::push_string;
