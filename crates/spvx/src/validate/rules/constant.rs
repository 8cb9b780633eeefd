//! Constants, specializable or not, and undefined values.

use super::composite::{check_parts, expect_count, not_void, replicate};
use super::prelude::*;

pub const TABLE: Table = table! { Op:
    ConstantTrue | ConstantFalse | SpecConstantTrue | SpecConstantFalse => gives(of(BOOL), &[]),
    Constant | SpecConstant => rule(computable),
    ConstantComposite | SpecConstantComposite => rule(composite).taking(Marks::SMALL),
    ConstantCompositeReplicateEXT | SpecConstantCompositeReplicateEXT => rule(|s| replicate(s).and_then(|()| constituents(s))),
    ConstantNull => rule(null),
    ConstantSampler => gives(kind(Op::TypeSampler), &[]),
    ConstantPipeStorage => gives(kind(Op::TypePipeStorage), &[]),
    ConstantDataKHR | SpecConstantDataKHR => gives(kind(Op::TypeArray), &[]).then(data),
    ConstantSizeOfEXT => gives(of(INT.and(Class::BITS_32.or(Class::BITS_64))), &[by(descriptor)]).taking(Marks::TYPE),
    ConstantFunctionPointerINTEL => gives(kind(Op::TypePointer), &[]).then(function_pointer).taking(Marks::FORWARD.or(Marks::FUNCTION)),
    SpecConstantOp => rule(operation),
    Undef | PoisonKHR => gives(by(not_void), &[]).then(computable),
};

#[inline(always)]
fn computable(s: &Site) -> Check {
    s.expect_computable(1, s.result())
}

fn composite(s: &Site) -> Check {
    constituents(s)?;
    if s.result().op == Op::TypeTensorARM { tensor(s) } else { check_parts(s) }?;
    computable(s)
}

pub fn is_specializable(op: Op) -> bool {
    (Op::SpecConstantTrue..=Op::SpecConstantOp).contains(&op)
        || matches!(op, Op::SpecConstantCompositeReplicateEXT | Op::SpecConstantDataKHR | Op::SpecConstantStringAMDX)
        || matches!(
            op,
            Op::SpecConstantTargetINTEL | Op::SpecConstantArchitectureINTEL | Op::SpecConstantCapabilitiesINTEL
        )
}

fn constituents(s: &Site) -> Check {
    for word in 3..s.word_count() {
        let op = s.def(word).op();
        if !matches!(op, Op::Constant | Op::Undef | Op::PoisonKHR) {
            s.expect_constant(word, Rule::ConstantOperand)?;
            require!(
                is_specializable(s.op()) || !is_specializable(op),
                s.at(word),
                Rule::ConstantOperand,
                "{} can be specialized, so a composite that holds it must be an OpSpecConstantComposite",
                s.shown(word);
                see(s.def(word), "defined here")
            );
        }
    }
    Ok(())
}

/// A tensor's constituents are its elements, or tensors of one rank less.
fn tensor(s: &Site) -> Check {
    let cx = s.cx;
    let shape_of = |ty: &Type| cx.module.def(cx.module.def(ty.id).id(4)).ids_from(3).map(|size| cx.integer(size));
    let rank_of = |ty: &Type| cx.integer(cx.module.def(ty.id).id(3));
    let result = s.result();
    if s.def(1).get(4).is_none() {
        return s.mismatch(1, format_args!("be a tensor with a shape"));
    }
    let given = s.words_from(3).len() as u64;
    expect_count(s, given, shape_of(result).next().flatten().unwrap_or(given))?;
    for word in 3..s.word_count() {
        let part = s.ty(word);
        match rank_of(result) {
            None => {}
            Some(1) => s.expect_type(word, result.element, "the element type of the tensor")?,
            Some(rank) => {
                let has_inner_shape = shape_of(part)
                    .zip(shape_of(result).skip(1))
                    .all(|sizes| sizes.0.zip(sizes.1).is_none_or(|(a, b)| a == b));
                let is_slice = part.op == Op::TypeTensorARM
                    && part.element == result.element
                    && rank_of(part).is_none_or(|inner| inner.wrapping_add(1) == rank);
                if !(is_slice && has_inner_shape) {
                    s.mismatch(
                        word,
                        format_args!("be a tensor with the element type and the inner dimensions of {}", s.shown(1)),
                    )?;
                }
            }
        }
    }
    Ok(())
}

fn null(s: &Site) -> Check {
    if s.result().holds(Contents::NO_NULL) {
        s.mismatch(1, format_args!("be a type that has a null value"))?;
    }
    computable(s)
}

fn data(s: &Site) -> Check {
    let element = s.cx.ty(s.result().element);
    if !element.is(INT) {
        s.mismatch(1, format_args!("be an array of integers"))?;
    }
    require!(
        !s.cx.decorated(s.id(1), Decoration::ArrayStride),
        s.at(1),
        Rule::DecorationTarget,
        "constant data is packed, so {} must not have an ArrayStride",
        s.shown(1)
    );
    let given = s.words_from(3).len() as u128;
    let needed =
        s.cx.array_length(s.result())
            .map_or(given.max(1), |length| (u128::from(length) * u128::from(element.width)).div_ceil(32));
    require!(
        given == needed,
        s,
        Rule::PartCount,
        "{} takes {needed} words of data, but {} gives {given}",
        s.shown(1),
        s.op()
    );
    Ok(())
}

pub fn is_descriptor(op: Op) -> bool {
    matches!(
        op,
        Op::TypeBufferEXT | Op::TypeImage | Op::TypeSampler | Op::TypeTensorARM | Op::TypeAccelerationStructureKHR
    )
}

fn descriptor(s: &Site, word: usize) -> Check {
    if is_descriptor(s.declared(word).op) { Ok(()) } else { s.wrong_def(word, "the declaration of a descriptor type") }
}

fn function_pointer(s: &Site) -> Check {
    s.expect_def(3, &[Op::Function])?;
    if s.result().pointee() != s.def(3).id(4) {
        s.mismatch(1, format_args!("point to the type of the function"))?;
    }
    Ok(())
}

/// The operation is checked by its own row, as if it stood alone.
fn operation(s: &Site) -> Check {
    let (cx, op) = (s.cx, Op(s.word(3) as u16));
    let for_all = (Op::SNegate..=Op::SMod).contains(&op)
        && !matches!(op, Op::FNegate | Op::FAdd | Op::FSub | Op::FMul | Op::FDiv)
        || (Op::LogicalEqual..=Op::Not).contains(&op)
        || matches!(op, Op::SConvert | Op::FConvert | Op::VectorShuffle | Op::CompositeExtract | Op::CompositeInsert)
        || matches!(op, Op::CooperativeMatrixLengthNV | Op::CooperativeMatrixLengthKHR)
        || (op == Op::UConvert && (cx.version >= Version::V1_4 || cx.has_extension("SPV_AMD_gpu_shader_int16")));
    let capability = if op == Op::QuantizeToF16 { Capability::Shader } else { Capability::Kernel };
    if !for_all && !cx.has(capability) {
        s.at(3).expect_capability(&[capability], Rule::Capability, &format!("{op} as a specialization constant"))?;
    }
    // The reference asks nothing of an access chain here.
    if super::chain_operands(op).is_some() {
        return Ok(());
    }
    let words = [&[op.0.into(), s.word(1), s.word(2)], s.words_from(4)].concat();
    let inner = Site { instruction: s.with_words(&words), is_inner: true, ..*s };
    super::row(op).map_or(Ok(()), |row| row.check(&inner, 3))?;
    computable(s)
}
