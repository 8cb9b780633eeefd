//! Comparing pointers, and what may be done with a logical one (specification, 2.16.1).

use super::access_chain::chain_operands;
use super::prelude::*;
use crate::spirv::{AddressingModel, StorageClass as S};

const POINTER: Want = of(Class::POINTER);

pub const TABLE: Table = table! { Op:
    PtrEqual | PtrNotEqual => gives(of(BOOL), &[POINTER, POINTER]).then(compare),
    PtrDiff => gives(of(INT), &[POINTER, POINTER]).then(compare),
};

fn compare(s: &Site) -> Check {
    let (cx, first, second) = (s.cx, s.ty(3), s.ty(4));
    let storage = first.storage().unwrap_or_default();
    let is_mixed =
        s.op() != Op::PtrDiff && (first.op == Op::TypeUntypedPointerKHR || second.op == Op::TypeUntypedPointerKHR);
    if is_mixed {
        s.expect_storage(4, &[storage], Rule::PointerStorage)
    } else {
        s.expect_type(4, first.id, "that of Operand 1")
    }?;
    if cx.addressing == AddressingModel::Logical {
        s.expect_storage(3, &[S::StorageBuffer, S::Workgroup], Rule::PointerStorage)?;
        require!(cx.allows_variable_pointer(Some(storage)), s, Rule::LogicalPointer, "under logical addressing, comparing pointers needs variable pointers"; help(variable_pointer_help(Some(storage))));
    }
    require!(
        storage != S::PhysicalStorageBuffer,
        s.at(3),
        Rule::PointerStorage,
        "PhysicalStorageBuffer pointers are compared as integers, not with {}",
        s.op()
    );
    Ok(())
}

pub fn variable_pointer_help(storage: Option<S>) -> &'static str {
    match storage {
        Some(S::StorageBuffer) => "declare `OpCapability VariablePointersStorageBuffer`",
        Some(S::Workgroup) => "declare `OpCapability VariablePointers`",
        _ => "only StorageBuffer and Workgroup pointers can be variable; `--relax-logical-pointer` skips this check",
    }
}

/// Checks a logical pointer as the operand of an instruction whose row does not take one.
#[inline(never)]
pub fn check_operand(s: &Site, word: usize) -> Check {
    let may_be_variable = matches!(
        s.op(),
        Op::ReturnValue
            | Op::PtrAccessChain
            | Op::UntypedPtrAccessChainKHR
            | Op::PtrEqual
            | Op::PtrNotEqual
            | Op::PtrDiff
            | Op::Select
            | Op::Phi
            | Op::Variable
    );
    check_variable(s.at(word), s.ty(word).storage(), may_be_variable, "take")
}

/// Checks a logical pointer as a result. True if it is a variable pointer.
#[inline(never)]
pub fn check_result(s: &Site) -> bool {
    let is_plain = makes_plain_pointer(s.op()) || matches!(s.op(), Op::Undef | Op::ConstantFunctionPointerINTEL);
    let may_be_variable = makes_variable_pointer(s.op()) || s.op() == Op::Function;
    !is_plain && check_variable(s.at(1), s.result().storage(), may_be_variable, "give").is_ok()
}

/// Under logical addressing, even where its other rules do not apply, memory is accessed only through such pointers.
#[inline(never)]
pub fn check_accessed(s: &Site, word: usize) -> Check {
    let op = s.def(word).op();
    let is_fit =
        makes_plain_pointer(op) || (makes_variable_pointer(op) && s.cx.has(Capability::VariablePointersStorageBuffer));
    require!(is_fit || s.cx.addressing != AddressingModel::Logical, s.at(word), Rule::LogicalPointer, "under logical addressing {} cannot take a pointer that comes from {op}", s.op(); see(s.def(word), "defined here"));
    Ok(())
}

fn makes_plain_pointer(op: Op) -> bool {
    matches!(chain_operands(op), Some((3, 4) | (4, 5)))
        || op.is_variable()
        || matches!(
            op,
            Op::FunctionParameter | Op::CopyObject | Op::ImageTexelPointer | Op::UntypedImageTexelPointerEXT
        )
        || matches!(op, Op::RawAccessChainNV | Op::BufferPointerEXT | Op::AllocateNodePayloadsAMDX)
}

pub fn makes_variable_pointer(op: Op) -> bool {
    matches!(
        op,
        Op::Select
            | Op::Phi
            | Op::FunctionCall
            | Op::PtrAccessChain
            | Op::UntypedPtrAccessChainKHR
            | Op::Load
            | Op::ConstantNull
    )
}

fn check_variable(s: Site, storage: Option<S>, may_be_variable: bool, verb: &str) -> Check {
    let into = storage.unwrap_or_default();
    require!(
        may_be_variable,
        s,
        Rule::LogicalPointer,
        "under logical addressing {} cannot {verb} a pointer into {into}",
        s.op()
    );
    require!(
        s.cx.allows_variable_pointer(storage),
        s,
        Rule::LogicalPointer,
        "under logical addressing {} can only {verb} a variable pointer, which one into {into} is not here",
        s.op();
        help(variable_pointer_help(storage)),
        once_for(into.0)
    );
    Ok(())
}

/// An `OpSelect` or `OpPhi` of pointers.
pub fn check_selection(s: &Site) -> Check {
    if s.cx.addressing != AddressingModel::Logical {
        return Ok(());
    }
    s.at(1).expect_capability(
        &[Capability::VariablePointersStorageBuffer, Capability::VariablePointers],
        Rule::Capability,
        "choosing between logical pointers",
    )
}

/// The instruction from which a pointer is derived by access chains and copies.
pub fn base_of<'a>(cx: &'a Context, pointer: Id) -> Instruction<'a> {
    let mut current = cx.module.def(pointer);
    // Real chains are short, and the cap keeps a contrived one linear.
    for _ in 0..256 {
        match chain_operands(current.op()).map(|(base, _)| base).or((current.op() == Op::CopyObject).then_some(3)) {
            Some(word) => current = cx.module.def(current.id(word)),
            None => break,
        }
    }
    current
}

/// The first logical pointer within a type that holds one.
pub fn first_logical_pointer<'a>(cx: &'a Context, ty: &'a Type) -> &'a Type {
    let mut ty = cx.ty(ty.without_arrays());
    while let Some(member) = cx
        .members(ty.id)
        .map(|id| cx.ty(id))
        .find(|member| member.holds(Contents::LOGICAL_POINTER) && member.depth < ty.depth)
    {
        ty = cx.ty(member.without_arrays());
    }
    ty
}
