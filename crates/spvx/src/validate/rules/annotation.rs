//! The instructions that apply decorations, and what each decoration may be put on.

use super::prelude::*;
use crate::grammar::{OperandClass, OperandKind};
use crate::spirv::{BuiltIn, Decoration as D, FPFastMathMode as FastMath, StorageClass as S};

const TARGETS: Marks = Marks::ANYTHING.or(Marks::FORWARD);

pub const TABLE: Table = table! { Op:
    Decorate | DecorateId => rule(decorate).taking(TARGETS),
    MemberDecorate | MemberDecorateIdEXT => rule(decorate_member).taking(TARGETS.without(Marks::GROUP)),
    DecorateString | MemberDecorateString => UNCHECKED.taking(TARGETS.without(Marks::GROUP)),
    DecorationGroup => UNCHECKED,
    GroupDecorate => rule(apply_group).taking(TARGETS),
    GroupMemberDecorate => rule(apply_group_to_members).taking(TARGETS),
};

/// What a decoration may be put on, when not on a member.
#[derive(Clone, Copy, PartialEq)]
enum Target {
    Any,
    MemberOnly,
    SpecConstant,
    Strided,
    Struct,
    Variable,
    /// A variable, or a parameter that is a pointer.
    MemoryObject,
}

/// The target of a decoration, and whether a member may have it.
#[inline]
fn placement(decoration: D) -> (Target, bool) {
    match decoration {
        D::RowMajor | D::ColMajor | D::MatrixStride | D::OffsetIdEXT => (Target::MemberOnly, true),
        D::SpecId => (Target::SpecConstant, false),
        D::Block | D::BufferBlock | D::GLSLShared | D::GLSLPacked | D::CPacked => (Target::Struct, false),
        D::ArrayStride => (Target::Strided, false),
        D::NoPerspective | D::Flat | D::Patch | D::Centroid | D::Sample | D::Restrict | D::Volatile | D::Coherent => {
            (Target::MemoryObject, true)
        }
        D::NonWritable
        | D::NonReadable
        | D::PerPrimitiveEXT
        | D::XfbBuffer
        | D::XfbStride
        | D::Component
        | D::Stream => (Target::MemoryObject, true),
        D::Aliased | D::RestrictPointer | D::AliasedPointer => (Target::MemoryObject, false),
        D::Invariant | D::Location => (Target::Variable, true),
        D::Constant | D::Index | D::Binding | D::DescriptorSet | D::InputAttachmentIndex => (Target::Variable, false),
        D::Uniform
        | D::UniformId
        | D::SaturatedConversion
        | D::FuncParamAttr
        | D::FPRoundingMode
        | D::FPFastMathMode => (Target::Any, false),
        D::LinkageAttributes
        | D::NoContraction
        | D::Alignment
        | D::MaxByteOffset
        | D::AlignmentId
        | D::MaxByteOffsetId => (Target::Any, false),
        D::NoSignedWrap | D::NoUnsignedWrap | D::NonUniform | D::CounterBuffer | D::ArrayStrideIdEXT => {
            (Target::Any, false)
        }
        _ => (Target::Any, true),
    }
}

fn takes_ids(cx: &Context, decoration: D) -> bool {
    let info = cx.module.grammar().enumerant(OperandKind::Decoration, decoration.0);
    info.is_some_and(|info| info.operands().any(|operand| operand.class() == OperandClass::Id))
}

#[inline(always)]
fn decorate(s: &Site) -> Check {
    let (cx, decoration, target) = (s.cx, D(s.word(2)), s.def(1));
    let by_id = s.op() == Op::DecorateId;
    if by_id || decoration == D::UniformId || decoration >= D::AlignmentId {
        let needed = if by_id { Op::Decorate } else { Op::DecorateId };
        require!(
            by_id == takes_ids(cx, decoration),
            s.at(2),
            Rule::DecorationForm,
            "{decoration} is applied with {needed}"
        );
    }
    match decoration {
        D::GLSLShared | D::GLSLPacked => {
            require!(!cx.vulkan, s.at(2), Rule::DecorationEnvironment.vuid(4669), "Vulkan does not have {decoration}")
        }
        D::FPFastMathMode => check_fast_math(s, 3, FastMath(s.word(3)))?,
        D::FPRoundingMode => crate::validate::structure::check_rounding_mode(s, decoration)?,
        _ => {}
    }
    if by_id {
        require!(
            target.op() != Op::DecorationGroup,
            s.at(1),
            Rule::DecorationTarget,
            "OpDecorateId cannot decorate a group"
        );
        check_id_operands(s, 3, decoration)?;
    }
    if target.op() == Op::DecorationGroup { Ok(()) } else { check_target(s, decoration, target) }
}

pub fn check_fast_math(s: &Site, word: usize, mode: FastMath) -> Check {
    let is_fit = !mode.intersects(FastMath::AllowTransform)
        || (mode.intersects(FastMath::AllowContract) && mode.intersects(FastMath::AllowReassoc));
    require!(is_fit, s.at(word), Rule::FastMath, "AllowTransform needs AllowContract and AllowReassoc too");
    Ok(())
}

fn check_id_operands(s: &Site, first: usize, decoration: D) -> Check {
    let (cx, target) = (s.cx, s.def(1));
    for word in first..s.word_count() {
        require!(s.def(word).offset() < target.offset(), s.at(word), Rule::IdOrder, "{} must be defined before {}, which it decorates", s.shown(word), s.shown(1); see(target, "the target"));
    }
    if matches!(decoration, D::ArrayStrideIdEXT | D::OffsetIdEXT) {
        s.expect(first, INT32)?;
        let holds_descriptor = s.declared(1).holds(Contents::TEXTURE.or(Contents::DESCRIPTOR).or(Contents::TENSOR));
        require!(
            holds_descriptor,
            s.at(1),
            Rule::DecorationTarget,
            "{decoration} is only for types that hold descriptors"
        );
        require!(
            decoration == D::OffsetIdEXT || s.declared(1).is_array(),
            s.at(1),
            Rule::DecorationTarget,
            "{decoration} is only for arrays"
        );
        require!(
            decoration == D::OffsetIdEXT || cx.integer(s.id(first)) != Some(0),
            s.at(first),
            Rule::LayoutStride,
            "a stride cannot be 0"
        );
    }
    Ok(())
}

#[inline(always)]
fn check_target(s: &Site, decoration: D, target: Instruction) -> Check {
    let (cx, op) = (s.cx, target.op());
    let (is_fit, needed) = match placement(decoration).0 {
        Target::Any if decoration == D::BuiltIn => match BuiltIn(s.word(3)) {
            BuiltIn::WorkgroupSize if cx.shader => (cx.is_constant(s.id(1)), "a constant, when it is WorkgroupSize"),
            _ => (op.is_variable(), "a variable or a member"),
        },
        Target::Any if decoration == D::UTFEncodedKHR => (
            s.declared(1).is_array() && cx.ty(s.declared(1).element).is(INT.and(Class::BITS_8)),
            "an array of 8-bit integers",
        ),
        Target::Any => (true, ""),
        Target::MemberOnly => (false, "a member of a structure"),
        Target::SpecConstant => (
            matches!(op, Op::SpecConstantTrue | Op::SpecConstantFalse | Op::SpecConstant | Op::SpecConstantDataKHR),
            "a scalar specialization constant",
        ),
        Target::Strided => (s.declared(1).is_array() || s.declared(1).is_pointer(), "an array or pointer type"),
        Target::Struct => (op == Op::TypeStruct, "a structure type"),
        Target::Variable => (op.is_variable(), "a variable"),
        Target::MemoryObject => {
            let is_object =
                op.is_variable() || matches!(op, Op::FunctionParameter | Op::RawAccessChainNV | Op::BufferPointerEXT);
            (is_object && cx.ty(target.id(1)).is_pointer(), "a variable or a pointer parameter")
        }
    };
    require!(is_fit, s.at(1), Rule::DecorationTarget, "{decoration} can only be put on {needed}, but {} comes from {op}", s.shown(1); see(target, "defined here"));
    if cx.vulkan { check_storage(s, decoration) } else { Ok(()) }
}

#[inline]
fn check_storage(s: &Site, decoration: D) -> Check {
    const LOCATED: &[S] = &[
        S::Input,
        S::Output,
        S::RayPayloadKHR,
        S::IncomingRayPayloadKHR,
        S::HitAttributeKHR,
        S::CallableDataKHR,
        S::IncomingCallableDataKHR,
        S::ShaderRecordBufferKHR,
        S::HitObjectAttributeNV,
        S::HitObjectAttributeEXT,
        S::TileImageEXT,
    ];
    let (classes, vuid): (&[S], _) = match decoration {
        D::Location | D::Component => (LOCATED, 6672),
        D::Index => (&[S::Output], 0),
        D::Binding | D::DescriptorSet => {
            (&[S::UniformConstant, S::Uniform, S::StorageBuffer, S::TileAttachmentQCOM], 6491)
        }
        D::InputAttachmentIndex => (&[S::UniformConstant], 6678),
        D::Flat | D::NoPerspective | D::Centroid | D::Sample => (&[S::Input, S::Output], 4670),
        D::PerVertexKHR => (&[S::Input], 6777),
        _ => return Ok(()),
    };
    let storage = s.cx.type_of(s.id(1)).storage().unwrap_or(S::Uniform);
    require!(
        classes.contains(&storage),
        s.at(1),
        Rule::DecorationStorage.vuid(vuid),
        "in Vulkan {decoration} is only for variables in {}, but {} is in {storage}",
        one_of(classes),
        s.shown(1);
        see(s.def(1), "declared here")
    );
    Ok(())
}

/// The id at `word` must be a structure that has the member in the next word.
pub fn check_member(s: &Site, word: usize) -> Check {
    let (structure, member) = (s.declared(word), s.word(word + 1));
    if structure.op != Op::TypeStruct {
        return s.wrong_def(word, "OpTypeStruct");
    }
    require!(member < structure.lanes, s.at(word + 1), Rule::MemberIndex, "{} has {} members, so no member {member}", s.shown(word), structure.lanes; see(s.def(word), "declared here"));
    Ok(())
}

#[inline(always)]
fn decorate_member(s: &Site) -> Check {
    check_member(s, 1)?;
    let decoration = D(s.word(3));
    require!(placement(decoration).1, s.at(3), Rule::DecorationTarget, "{decoration} cannot be put on a member");
    if s.op() == Op::MemberDecorateIdEXT {
        require!(
            decoration == D::OffsetIdEXT,
            s.at(3),
            Rule::DecorationForm,
            "OpMemberDecorateIdEXT only applies OffsetIdEXT"
        );
        check_id_operands(s, 4, decoration)?;
    }
    Ok(())
}

fn apply_group(s: &Site) -> Check {
    s.expect_def(1, &[Op::DecorationGroup])?;
    let mut targets: Vec<(Id, usize)> = s.ids_from(2).zip(2..).collect();
    targets.sort_unstable();
    for (index, &(id, word)) in targets.iter().enumerate() {
        require!(
            s.def(word).op() != Op::DecorationGroup,
            s.at(word),
            Rule::DecorationTarget,
            "a group cannot be applied to a group"
        );
        require!(
            index == 0 || targets[index - 1].0 != id,
            s.at(word),
            Rule::DecorationRepeated,
            "{} is listed twice",
            s.shown(word)
        );
    }
    Ok(())
}

fn apply_group_to_members(s: &Site) -> Check {
    s.expect_def(1, &[Op::DecorationGroup])?;
    (2..s.word_count()).step_by(2).try_for_each(|word| check_member(s, word))
}
