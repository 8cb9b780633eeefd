//! Operations across a subgroup or a workgroup.

use super::prelude::*;
use super::sync::EXECUTION;
use crate::spirv::{GroupOperation as Operation, StorageClass as S};

const BALLOT: Want = of(vector(UINT, 4));
const PLAIN_VALUES: Want = of(Class::INT.or(Class::IEEE_FLOAT).or(Class::BOOL).and(LANES));
const REDUCED: &[Want] = &[EXECUTION, ANY, SAME];
const POINTER: Want = of(Class::POINTER);

pub const TABLE: Table = table! { Op:
    GroupNonUniformElect => gives(of(BOOL), &[EXECUTION]),
    GroupNonUniformAll | GroupNonUniformAny => gives(of(BOOL), &[EXECUTION, of(BOOL)]),
    GroupNonUniformAllEqual => gives(of(BOOL), &[EXECUTION, PLAIN_VALUES]),
    GroupNonUniformBroadcast | GroupNonUniformQuadBroadcast | GroupNonUniformQuadSwap =>
        gives(PLAIN_VALUES, &[EXECUTION, SAME, of(UINT).and(uniform_index)]),
    GroupNonUniformBroadcastFirst | GroupNonUniformShuffle | GroupNonUniformShuffleXor | GroupNonUniformShuffleUp
        | GroupNonUniformShuffleDown => gives(PLAIN_VALUES, &[EXECUTION, SAME, of(UINT)]),
    GroupNonUniformRotateKHR => gives(PLAIN_VALUES, &[EXECUTION, SAME, of(UINT), of(UINT).constant().and(power_of_two)]),
    GroupNonUniformBallot => gives(BALLOT, &[EXECUTION, of(BOOL)]),
    GroupNonUniformInverseBallot | GroupNonUniformBallotBitExtract => gives(of(BOOL), &[EXECUTION, BALLOT, of(UINT)]),
    GroupNonUniformBallotBitCount => gives(of(UINT), &[EXECUTION, by(counting_operation), of(vector(INT, 4))]),
    GroupNonUniformBallotFindLSB | GroupNonUniformBallotFindMSB => gives(of(UINT), &[EXECUTION, BALLOT]),
    GroupNonUniformIAdd | GroupNonUniformIMul | GroupNonUniformSMin | GroupNonUniformSMax | GroupNonUniformBitwiseAnd
        | GroupNonUniformBitwiseOr | GroupNonUniformBitwiseXor => gives(of(INTS), REDUCED).then(partition),
    GroupNonUniformUMin | GroupNonUniformUMax => gives(of(UINTS), REDUCED).then(partition),
    GroupNonUniformFAdd | GroupNonUniformFMul | GroupNonUniformFMin => gives(of(IEEE_FLOATS), REDUCED).then(partition),
    GroupNonUniformFMax => gives(of(FLOATS), REDUCED).then(partition),
    GroupNonUniformLogicalAnd | GroupNonUniformLogicalOr | GroupNonUniformLogicalXor => gives(of(BOOLS), REDUCED).then(partition),
    GroupNonUniformQuadAllKHR | GroupNonUniformQuadAnyKHR => UNCHECKED,
    GroupAll | GroupAny => gives(of(BOOL), &[ANY, of(BOOL)]),
    GroupBroadcast => gives(of(VALUES), &[ANY, SAME]),
    GroupIAdd | GroupUMin | GroupSMin | GroupUMax | GroupSMax => gives(of(INTS), &[ANY, ANY, SAME]),
    GroupFAdd | GroupFMin | GroupFMax => gives(of(FLOATS), &[ANY, ANY, SAME]),
    GroupAsyncCopy => gives(kind(Op::TypeEvent), &[ANY, POINTER, ANY, by(size), by(size), kind(Op::TypeEvent)]).then(async_copy),
    GroupWaitEvents => needs(&[ANY, of(INT32), kind(Op::TypeEvent).pointed_to()]),
};

fn uniform_index(s: &Site, word: usize) -> Check {
    let may_vary = s.cx.version >= Version::V1_5 && s.op() != Op::GroupNonUniformQuadSwap;
    if may_vary { Ok(()) } else { s.expect_constant(word, Rule::ConstantOperand) }
}

fn power_of_two(s: &Site, word: usize) -> Check {
    require!(
        s.integer(word).is_none_or(u64::is_power_of_two),
        s.at(word),
        Rule::GroupOperation,
        "a cluster size must be a power of two"
    );
    Ok(())
}

fn counting_operation(s: &Site, word: usize) -> Check {
    let operation = Operation(s.word(word));
    require!(
        !s.cx.vulkan || operation <= Operation::ExclusiveScan,
        s.at(word),
        Rule::GroupOperation.vuid(4685),
        "in Vulkan a ballot is counted by Reduce, InclusiveScan or ExclusiveScan, not {operation}"
    );
    Ok(())
}

/// The last operand says how the group is divided.
fn partition(s: &Site) -> Check {
    let operation = Operation(s.word(4));
    require!(
        s.has(6) || operation <= Operation::ExclusiveScan,
        s.at(4),
        Rule::GroupOperation,
        "{operation} needs a last operand that divides the group"
    );
    match operation {
        _ if !s.has(6) => Ok(()),
        Operation::PartitionedReduceEXT
        | Operation::PartitionedInclusiveScanEXT
        | Operation::PartitionedExclusiveScanEXT => s.expect(6, vector(INT, 4)),
        _ => of(UINT).constant().check(s, 6, 3),
    }
}

/// An integer as wide as a pointer.
pub fn size(s: &Site, word: usize) -> Check {
    s.expect(word, INT.and(Class::of_width(s.cx.pointer_width())))
}

fn async_copy(s: &Site) -> Check {
    let (destination, source) = (s.ty(4), s.ty(5));
    s.expect_storage(4, &[S::Workgroup, S::CrossWorkgroup], Rule::PointerStorage)?;
    let other = if destination.storage() == Some(S::Workgroup) { S::CrossWorkgroup } else { S::Workgroup };
    s.expect_storage(5, &[other], Rule::PointerStorage)?;
    if !s.cx.ty(destination.pointee()).is(NUMBERS) {
        s.mismatch(4, format_args!("point to {NUMBERS}"))?;
    }
    if source.pointee() != destination.pointee() {
        s.mismatch(5, format_args!("point to the same type as the Destination"))?;
    }
    Ok(())
}
