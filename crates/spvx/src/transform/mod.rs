//! Whole-module edits, the linker, and control-flow drawings.
//!
//! Each edit takes a module and gives a new one. A valid module stays valid, and keeps its meaning, names
//! and debug information. An edit that must know where ids stand refuses what the grammar cannot read.
//!
//! ```
//! use spvx::transform::{self, Strip};
//!
//! let text = r#"OpCapability Shader  OpCapability Linkage  OpMemoryModel Logical GLSL450
//!               OpName %unused "unused"  %unused = OpTypeFloat 32"#;
//! let module = spvx::text::assemble(text, &Default::default())?;
//! assert_eq!(transform::strip(&module, Strip::NAMES)?.instruction_count(), 4);
//! assert_eq!(transform::prune(&module)?.instruction_count(), 3);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod edits;
mod entry;
mod error;
mod graphviz;
mod groups;
mod link;
mod prune;
mod rebind;
mod renumber;
mod specialize;
mod strip;
mod sweep;

pub use edits::Edits;
pub use entry::{keep_entry_point, rename_entry_points};
pub use error::TransformError;
pub use graphviz::control_flow_graphs;
pub use link::{LinkError, LinkOptions, link};
pub use prune::prune;
pub use rebind::{Slot, rebind};
pub use renumber::compact_ids;
pub use specialize::specialize;
pub use strip::{Strip, strip};

use crate::binary::{Instruction, Module};
use crate::spirv::{Id, Op};

type Result<T> = std::result::Result<T, TransformError>;

/// `words` as a module of the grammar and byte order of `original`.
fn rebuilt<'a>(original: &Module<'a>, words: Vec<u32>) -> Result<Module<'a>> {
    let module =
        Module::from_words_with(words.into(), original.grammar()).map_err(crate::edit::EditError::Unreadable)?;
    Ok(module.with_byte_order(original.byte_order()))
}

/// As [`Module::for_each_id`], with the error of an edit.
#[inline]
fn visit_ids(module: &Module, instruction: Instruction, visit: impl FnMut(usize, Id)) -> Result<()> {
    module.for_each_id(instruction, visit).map_err(|cause| TransformError::unreadable(module, instruction, cause))
}

/// What an instruction names or decorates.
#[inline]
fn target_of(instruction: Instruction) -> Option<Id> {
    let op = instruction.op();
    let is_group = matches!(op, Op::DecorationGroup | Op::GroupDecorate | Op::GroupMemberDecorate);
    (matches!(op, Op::Name | Op::MemberName) || crate::binary::Section::is_annotation(op) && !is_group)
        .then(|| instruction.id(1))
}

/// Whether `op` carries on the operands of the declaration before it.
fn is_continuation(op: Op) -> bool {
    matches!(
        op,
        Op::TypeStructContinuedINTEL | Op::ConstantCompositeContinuedINTEL | Op::SpecConstantCompositeContinuedINTEL
    )
}
