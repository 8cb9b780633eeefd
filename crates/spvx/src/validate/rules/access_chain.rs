//! Access chains and array lengths.

use super::composite::part_type;
use super::prelude::*;
use crate::spirv::{AddressingModel, BuiltIn, RawAccessChainOperands as Robustness, StorageClass as S};

const UNTYPED: Marks = Marks::TYPE.or(Marks::UNTYPED);
const LENGTH: Want = of(UINT.and(Class::BITS_32.or(Class::BITS_64)));

pub const TABLE: Table = table! { Op:
    AccessChain | InBoundsAccessChain => rule(chain).with_pointers(),
    PtrAccessChain => rule(pointer_chain),
    InBoundsPtrAccessChain => rule(chain),
    UntypedAccessChainKHR | UntypedInBoundsAccessChainKHR => rule(chain).with_pointers().taking(UNTYPED),
    UntypedPtrAccessChainKHR | UntypedInBoundsPtrAccessChainKHR => rule(pointer_chain).taking(UNTYPED),
    RawAccessChainNV => gives(kind(Op::TypePointer), &[ANY, of(INT), of(INT32), of(INT32)]).then(raw_chain).with_pointers(),
    ArrayLength => gives(LENGTH, &[kind(Op::TypePointer)]).then(|s| array_length(s, s.cx.ty(s.ty(3).pointee()), 3)).with_pointers(),
    UntypedArrayLengthKHR => gives(LENGTH, &[ANY, kind(Op::TypeUntypedPointerKHR)]).then(|s| array_length(s, s.declared(3), 4)).with_pointers().taking(UNTYPED),
    BufferPointerEXT => gives(of(Class::POINTER), &[]).then(buffer_pointer).with_pointers().taking(Marks::TYPE),
};

/// The words of an access chain's base and first index, or `None` for another opcode.
#[inline]
pub fn chain_operands(op: Op) -> Option<(usize, usize)> {
    match op {
        Op::AccessChain | Op::InBoundsAccessChain => Some((3, 4)),
        Op::PtrAccessChain | Op::InBoundsPtrAccessChain => Some((3, 5)),
        Op::UntypedAccessChainKHR | Op::UntypedInBoundsAccessChainKHR => Some((4, 5)),
        Op::UntypedPtrAccessChainKHR | Op::UntypedInBoundsPtrAccessChainKHR => Some((4, 6)),
        _ => None,
    }
}

#[inline(always)]
fn chain(s: &Site) -> Check {
    let (cx, result) = (s.cx, s.result());
    let (base_word, first_index) = chain_operands(s.op()).unwrap_or((3, 4));
    let (base, is_untyped) = (s.ty(base_word), base_word == 4);
    s.expect_kind(1, if is_untyped { Op::TypeUntypedPointerKHR } else { Op::TypePointer })?;
    if is_untyped { untyped_base(s) } else { s.expect_kind(3, Op::TypePointer) }?;
    let (from, to) = (base.storage().unwrap_or_default(), result.storage().unwrap_or_default());
    require!(from == to, s.at(1), Rule::PointerStorage, "the base points into {from}, so the result must too, but it points into {to}"; see(s.def(base_word), "the base"));
    s.expect_within(
        s.words_from(first_index).len(),
        cx.options.limits.access_chain_indexes,
        "the number of indexes",
        "access-chain-indexes",
    )?;

    let mut id = if is_untyped { s.id(3) } else { base.element };
    for word in first_index..s.word_count() {
        s.expect(word, INT)?;
        let (ty, constant) = (cx.ty(id), cx.signed_integer(s.id(word)));
        if ty.op == Op::TypeStruct {
            let cause = Rule::ChainIndex;
            require!(constant.is_some(), s.at(word), cause, "an index into the structure {} must be an OpConstant", cx.name(id); see(s.def(word), "defined here"));
            let (index, count) = (constant.unwrap_or(0), ty.lanes);
            require!((0..count.into()).contains(&index), s.at(word), cause, "index {index} is out of range: {} has {count} members", cx.name(id); see(cx.module.def(id), "declared here"));
        } else if constant.is_some_and(|index| index < 0) {
            let is_logical =
                matches!(cx.addressing, AddressingModel::Logical | AddressingModel::PhysicalStorageBuffer64)
                    && to != S::PhysicalStorageBuffer
                    && !cx.relaxes_logical_pointers();
            require!(!is_logical, s.at(word), Rule::ChainIndex, "an index of a logical pointer cannot be negative");
        }
        let part = part_type(cx, ty, constant.unwrap_or(0) as usize);
        require!(part.is_some(), s.at(word), Rule::ChainIndex, "this index goes into {}, which has no parts", cx.name(id); see(s.def(base_word), "the base"));
        id = part.unwrap_or_default();
    }
    if !is_untyped && result.element != id {
        s.mismatch(1, format_args!("point to {}, the type that the indexes select", cx.name(id)))?;
    }
    Ok(())
}

fn untyped_base(s: &Site) -> Check {
    let (cx, base_type) = (s.cx, s.declared(3));
    require!(
        base_type.exists() && !base_type.is_pointer(),
        s.at(3),
        Rule::OperandKind,
        "{} must be a type that is not a pointer",
        s.subject(3)
    );
    s.expect(4, Class::POINTER)?;
    let mut base = s.def(4);
    while base.op() == Op::CopyObject && cx.module.def(base.id(3)).offset() < base.offset() {
        base = cx.module.def(base.id(3));
    }
    let held = if base.op().is_variable() { super::data_type(cx, base) } else { cx.ty(s.ty(4).pointee()) };
    let is_block_array = |ty: &Type| ty.is_array() && cx.is_block(ty.element);
    let is_fit = held.id == base_type.id || !(is_block_array(held) || is_block_array(base_type));
    require!(is_fit, s.at(3), Rule::BlockArrayAccess, "an array of blocks cannot be seen as another type, nor another type as one"; see(base, "the base"));
    Ok(())
}

fn pointer_chain(s: &Site) -> Check {
    let (cx, (base_word, first_index)) = (s.cx, chain_operands(s.op()).unwrap_or((3, 5)));
    chain(s)?;
    let (element, base) = (first_index - 1, s.ty(base_word));
    s.expect(element, INT)?;
    let stepped = if base_word == 4 { s.id(3) } else { base.element };
    require!(
        !cx.is_block(stepped) || s.integer(element).is_none_or(|element| element == 0),
        s.at(element),
        Rule::BlockArrayAccess,
        "a block has no stride, so the Element must be the constant 0"
    );
    let storage = base.storage().unwrap_or_default();
    let has_layout = matches!(storage, S::Uniform | S::StorageBuffer | S::PhysicalStorageBuffer | S::PushConstant)
        || (storage == S::Workgroup && cx.has(Capability::WorkgroupMemoryExplicitLayoutKHR));
    let has_stride =
        cx.decorated(base.id, Decoration::ArrayStride) || cx.decorated(base.id, Decoration::ArrayStrideIdEXT);
    require!(
        !(cx.shader && has_layout) || has_stride,
        s.at(base_word),
        Rule::LayoutMissing,
        "the type of the Base, {}, needs an ArrayStride to step by",
        cx.name(base.id)
    );
    if cx.vulkan && !(base_word == 4 && cx.has(Capability::UntypedPointersKHR)) {
        match storage {
            S::Workgroup => s.expect_capability(
                &[Capability::VariablePointers],
                Rule::Capability.vuid(7651),
                "stepping a Workgroup pointer",
            )?,
            S::StorageBuffer => {
                s.expect_capability(
                    &[Capability::VariablePointersStorageBuffer],
                    Rule::Capability.vuid(7652),
                    "stepping a StorageBuffer pointer",
                )?;
            }
            _ => s.expect_storage(
                base_word,
                &[S::Workgroup, S::StorageBuffer, S::PhysicalStorageBuffer],
                Rule::PointerStorage.vuid(7650),
            )?,
        }
    }
    Ok(())
}

fn raw_chain(s: &Site) -> Check {
    s.expect_storage(1, &[S::StorageBuffer, S::PhysicalStorageBuffer, S::Uniform], Rule::PointerStorage)?;
    if matches!(s.cx.ty(s.result().element).op, Op::TypeArray | Op::TypeMatrix | Op::TypeStruct) {
        s.mismatch(1, format_args!("not point to an array, a matrix or a structure"))?;
    }
    s.expect_def(4, &[Op::Constant])?;
    let robustness = Robustness(s.word(7));
    let (by_component, by_element) = (
        robustness.intersects(Robustness::RobustnessPerComponentNV),
        robustness.intersects(Robustness::RobustnessPerElementNV),
    );
    require!(
        !(by_component && by_element),
        s.at(7),
        Rule::MemoryOperand,
        "robustness is by component or by element, not both"
    );
    require!(
        !by_element || s.integer(4) != Some(0),
        s.at(4),
        Rule::MemoryOperand,
        "robustness by element needs a stride other than 0"
    );
    let is_physical = s.result().storage() == Some(S::PhysicalStorageBuffer);
    require!(
        !(is_physical && (by_component || by_element)),
        s.at(7),
        Rule::MemoryOperand,
        "a PhysicalStorageBuffer pointer has no bounds to be robust to"
    );
    Ok(())
}

fn array_length(s: &Site, structure: &Type, pointer: usize) -> Check {
    let (cx, member) = (s.cx, s.word(pointer + 1));
    let ends_open = cx.members(structure.id).last().is_some_and(|last| cx.ty(last).op == Op::TypeRuntimeArray);
    require!(
        ends_open,
        s.at(3),
        Rule::ArrayLength,
        "{} needs a structure that ends in a runtime array, which {} is not",
        s.op(),
        cx.name(structure.id)
    );
    require!(
        member == structure.lanes.wrapping_sub(1),
        s.at(pointer + 1),
        Rule::ArrayLength,
        "the runtime array is member {}, not {member}",
        structure.lanes.wrapping_sub(1)
    );
    let is_uniform_block = s.ty(pointer).storage() == Some(S::Uniform) && cx.decorated(structure.id, Decoration::Block);
    require!(
        !(cx.vulkan && is_uniform_block),
        s.at(pointer),
        Rule::ArrayLength.vuid(11805),
        "in Vulkan the length of an array in a uniform block cannot be asked for"
    );
    Ok(())
}

fn buffer_pointer(s: &Site) -> Check {
    s.expect_storage(1, &[S::Uniform, S::StorageBuffer], Rule::PointerStorage)?;
    let base = super::pointers::base_of(s.cx, s.id(3));
    let built_in = base.result_id().and_then(|id| s.cx.decorations.value(id, Decoration::BuiltIn));
    require!(built_in == Some(BuiltIn::ResourceHeapEXT.0), s.at(3), Rule::DescriptorHeap, "the Buffer must point into the ResourceHeapEXT variable"; see(base, "it comes from here"));
    Ok(())
}
