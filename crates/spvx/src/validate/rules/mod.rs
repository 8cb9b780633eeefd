//! The rules of single instructions, a file for each family. Each file opens with the table of its opcodes.

mod access_chain;
mod annotation;
mod arithmetic;
mod atomic;
mod bit;
mod composite;
mod constant;
mod control;
mod conversion;
pub mod cooperative;
mod environment;
pub mod extended;
pub mod function;
pub mod graph;
mod group;
mod image;
mod logic;
mod memory;
mod miscellaneous;
mod mode;
mod pipe;
pub mod pointers;
pub mod prelude;
mod ray;
pub mod sync;
mod tensor;
mod types;
mod unchecked;
mod variable;

pub use access_chain::chain_operands;
pub use composite::part_type;
pub use mode::INTERLOCKS;
pub use variable::{data_type, limit_by_storage, storage_limit};

use super::table::{Row, Table};
use prelude::*;
use std::cell::{OnceCell, RefCell};

const TABLES: &[Table] = &[
    access_chain::TABLE,
    annotation::TABLE,
    arithmetic::TABLE,
    atomic::TABLE,
    bit::TABLE,
    composite::TABLE,
    constant::TABLE,
    control::TABLE,
    conversion::TABLE,
    cooperative::TABLE,
    environment::TABLE,
    extended::TABLE,
    function::TABLE,
    graph::TABLE,
    group::TABLE,
    image::TABLE,
    logic::TABLE,
    memory::TABLE,
    miscellaneous::TABLE,
    mode::TABLE,
    pipe::TABLE,
    pointers::TABLE,
    ray::TABLE,
    sync::TABLE,
    tensor::TABLE,
    types::TABLE,
    unchecked::TABLE,
    variable::TABLE,
];

dispatch!(CORE = TABLES);

/// The row of a core opcode; `None` only for one that the built-in grammar lacks.
#[inline(always)]
pub const fn row(op: Op) -> Option<&'static Row> {
    CORE.get(op.0 as u32)
}

/// Results that rules compute on first need, so that no input makes them quadratic.
#[derive(Default)]
pub struct Caches {
    /// The widest scalar within each type, in bytes.
    widest_scalars: OnceCell<crate::binary::IdMap<u32>>,
    /// The offset of each `OpGraphARM`.
    graphs: OnceCell<Vec<usize>>,
    /// The length of each line of each `DebugSource`.
    source_lines: RefCell<hashbrown::HashMap<Id, Vec<u32>, foldhash::fast::FixedState>>,
    /// Pairs of types that have been found to match logically, or in layout.
    matching_types: RefCell<hashbrown::HashSet<(Id, Id, bool), foldhash::fast::FixedState>>,
}

/// What an instruction that carries another may refer to.
pub fn operands_taken(s: &Site, takes: Marks) -> Marks {
    if s.op() == Op::SpecConstantOp {
        return row(Op(s.word(3) as u16)).map_or(takes, |inner| inner.takes.without(Marks::POINTER.or(Marks::SMALL)));
    }
    extended::operands_taken(s, takes)
}

/// Which operands may refer ahead, of an instruction whose row lets some.
#[inline(always)]
pub fn may_refer_ahead(s: &Site, word: usize) -> bool {
    match s.op() {
        Op::GroupDecorate | Op::GroupMemberDecorate | Op::BranchConditional | Op::Switch => word != 1,
        Op::FunctionCall | Op::ConstantFunctionPointerINTEL => word == 3,
        Op::GetKernelWorkGroupSize | Op::GetKernelPreferredWorkGroupSizeMultiple => word == 3,
        Op::GetKernelNDrangeSubGroupCount
        | Op::GetKernelNDrangeMaxSubGroupSize
        | Op::CooperativeMatrixPerElementOpNV => word == 4,
        Op::CooperativeMatrixReduceNV => word == 5,
        Op::CooperativeMatrixLoadTensorNV => word > 7,
        Op::EnqueueKernel => word == 9,
        Op::GraphEntryPointARM => word == 1,
        Op::ExtInst | Op::ExtInstWithForwardRefsKHR => extended::may_refer_ahead(s, word),
        _ => true,
    }
}

/// The rule for each use of a result that is marked as watched.
pub fn check_watched_use(s: &Site, word: usize, is_same_block: bool) -> Check {
    match s.def(word).op() {
        Op::SampledImage => image::check_sampled_image_use(s, word, is_same_block),
        _ => conversion::check_rounded_use(s, word),
    }
}

#[cfg(test)]
mod tests {
    use crate::grammar::Grammar;

    #[test]
    fn every_opcode_has_a_row() {
        let missing: Vec<_> =
            Grammar::builtin().instructions().filter(|info| super::row(info.op()).is_none()).collect();
        assert!(missing.is_empty(), "give these a signature or a rule, or list them in unchecked.rs: {missing:?}");
    }
}
