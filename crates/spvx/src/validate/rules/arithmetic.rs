//! Arithmetic on integers, floats, vectors and matrices, dot products and derivatives.

use super::prelude::*;

const LIKE_RESULT: Want = of(or_cooperative(INTS)).lanes_of(RESULT).width_of(RESULT);
const SAME_OR_SHAPE: Want = SAME.lanes_of(RESULT);
const FLOAT_VECTOR: Class = vectors(Class::IEEE_FLOAT);
const MATRIX: Class = Class::IEEE_FLOAT.and(Class::MATRIX);
const PAIR: Want = kind(Op::TypeStruct);

pub const TABLE: Table = table! { Op:
    FNegate | FAdd | FSub | FDiv => gives(of(or_cooperative(IEEE_FLOATS)), &[SAME_OR_SHAPE, SAME_OR_SHAPE]),
    FMul => gives(of(or_cooperative(IEEE_FLOATS)).and(no_nv_matrix), &[SAME_OR_SHAPE, SAME_OR_SHAPE]),
    FRem | FMod | FmaKHR => gives(of(IEEE_FLOATS), &[SAME, SAME, SAME]),
    SNegate | IAdd | ISub | SDiv => gives(of(or_cooperative(INTS)), &[LIKE_RESULT, LIKE_RESULT]),
    IMul => gives(of(or_cooperative(INTS)).and(no_nv_matrix), &[LIKE_RESULT, LIKE_RESULT]),
    SRem | SMod => gives(of(INTS), &[LIKE_RESULT, LIKE_RESULT]),
    UDiv => gives(of(or_cooperative(UINTS)), &[SAME, SAME]),
    UMod => gives(of(UINTS), &[SAME, SAME]),
    IAddCarry | ISubBorrow | UMulExtended | SMulExtended => gives(PAIR, &[]).then(wide_result),
    VectorTimesScalar => gives(of(FLOAT_VECTOR), &[SAME, ANY.component_of(RESULT)]),
    MatrixTimesScalar => rule(matrix_times_scalar),
    VectorTimesMatrix => gives(of(FLOAT_VECTOR), &[of(FLOAT_VECTOR).components_of(RESULT), of(MATRIX).components_of(RESULT).lanes_of(RESULT)])
        .then(|s| inner_size(s, s.ty(3).lanes, rows(s, 4))),
    MatrixTimesVector => gives(of(FLOAT_VECTOR), &[of(MATRIX), of(FLOAT_VECTOR).components_of(RESULT)]).then(matrix_times_vector),
    MatrixTimesMatrix => gives(of(MATRIX), &[of(MATRIX), of(MATRIX).components_of(RESULT).lanes_of(RESULT)]).then(matrix_times_matrix),
    OuterProduct => gives(of(MATRIX), &[ANY, of(FLOAT_VECTOR).components_of(RESULT).lanes_of(RESULT)])
        .then(|s| s.expect_type(3, s.result().element, "the column type of the result")),
    Dot => gives(of(FLOAT.and(Class::IEEE_FLOAT.or(Class::BFLOAT))), &[of(vectors(FLOAT)).components_of(RESULT), of(vectors(FLOAT)).components_of(1).lanes_of(1)])
        .then(float_dot),
    SDot | SUDot | SDotAccSat | SUDotAccSat => gives(of(INT), &[of(INTS), of(INTS)]).then(integer_dot),
    UDot | UDotAccSat => gives(of(UINT), &[of(INTS), of(INTS)]).then(integer_dot),
    FDot2MixAcc32VALVE => gives(of(FLOAT32), &[of(HALF_PAIR), of(HALF_PAIR).components_of(1), SAME]).then(mixed_dot),
    FDot2MixAcc16VALVE => gives(of(FLOAT.and(Class::BITS_16)), &[of(HALF_PAIR).components_of(RESULT), of(HALF_PAIR).components_of(1), SAME])
        .then(mixed_dot),
    FDot4MixAcc32VALVE => gives(of(FLOAT32), &[of(BYTE_QUAD), of(BYTE_QUAD), SAME]),
    DPdx | DPdy | Fwidth | DPdxFine | DPdyFine | FwidthFine | DPdxCoarse | DPdyCoarse | FwidthCoarse => gives(of(IEEE_FLOATS).and(derivative_width), &[SAME]).then(derivative_stages),
};

const HALF_PAIR: Class = vector(FLOAT.and(Class::BITS_16), 2);
const BYTE_QUAD: Class = vector(FLOAT.and(Class::BITS_8), 4);

/// `SPV_NV_cooperative_matrix` has no multiplication by element.
#[inline]
fn no_nv_matrix(s: &Site, word: usize) -> Check {
    if s.ty(word).op == Op::TypeCooperativeMatrixNV { s.expect(word, NUMBERS) } else { Ok(()) }
}

/// The reference asks a workgroup for its quads only where their extension is declared.
fn derivative_stages(s: &Site) -> Check {
    static ANY_GROUP: StageLimit = StageLimit::not(DERIVATIVES.refused.without(Stages::NO_DERIVATIVE_GROUP));
    s.limit_stages(if s.cx.has_extension("SPV_KHR_compute_shader_derivatives") { &DERIVATIVES } else { &ANY_GROUP });
    Ok(())
}

fn derivative_width(s: &Site, word: usize) -> Check {
    let is_half = s.result().width == 16 && s.cx.has_extension("SPV_AMD_gpu_shader_half_float");
    if is_half { Ok(()) } else { s.expect(word, FLOAT32S) }
}

/// The result is a structure of a low and a high part.
fn wide_result(s: &Site) -> Check {
    let class = if s.op() == Op::SMulExtended { INTS } else { UINTS };
    let (low, high) = (s.def(1).id(2), s.def(1).id(3));
    if s.result().lanes != 2 || low != high || !s.cx.ty(low).is(class) {
        s.mismatch(1, format_args!("be a structure of two equal members, each {class}"))?;
    }
    (3..5).try_for_each(|word| s.expect_type(word, low, "that of the result's members"))
}

fn rows(s: &Site, matrix: usize) -> u32 {
    s.cx.ty(s.ty(matrix).element).lanes
}

fn inner_size(s: &Site, left_columns: u32, right_rows: u32) -> Check {
    require!(
        left_columns == right_rows,
        s.at(4),
        Rule::MatrixShape,
        "{} multiplies {left_columns} columns on the left with {right_rows} rows on the right; they must be equal",
        s.op()
    );
    Ok(())
}

fn matrix_times_scalar(s: &Site) -> Check {
    if !s.result().is(Class::COOPERATIVE_MATRIX.and(Class::INT.or(Class::IEEE_FLOAT))) {
        s.expect(1, MATRIX)?;
    }
    s.expect_type(3, s.id(1), "the result type")?;
    s.expect_type(4, s.result().leaf, "the component type of the result")
}

fn matrix_times_vector(s: &Site) -> Check {
    s.expect_type(1, s.ty(3).element, "the column type of the Matrix")?;
    inner_size(s, s.ty(3).lanes, s.ty(4).lanes)
}

fn matrix_times_matrix(s: &Site) -> Check {
    if s.ty(3).element != s.result().element {
        s.mismatch(3, format_args!("have columns of type {}, like the result", s.cx.name(s.result().element)))?;
    }
    inner_size(s, s.ty(3).lanes, rows(s, 4))
}

fn float_dot(s: &Site) -> Check {
    if s.result().is(Class::BFLOAT) {
        s.expect_capability(&[Capability::BFloat16DotProductKHR], Rule::TypeCapability, "OpDot on bfloat16")?;
    }
    Ok(())
}

fn integer_dot(s: &Site) -> Check {
    let accumulates = matches!(s.op(), Op::SDotAccSat | Op::UDotAccSat | Op::SUDotAccSat);
    let (first, format) = (s.ty(3), if accumulates { 6 } else { 5 });
    if accumulates {
        s.expect_type(5, s.id(1), "the result type")?;
    }
    if first.is(Class::SCALAR) {
        (3..5).try_for_each(|word| s.expect(word, INT32))?;
        require!(s.has(format), s, Rule::DotProduct, "{} on scalars needs a Packed Vector Format", s.op());
        return s.expect_capability(
            &[Capability::DotProductInput4x8BitPacked],
            Rule::TypeCapability,
            "a dot product of packed scalars",
        );
    }
    s.expect(4, vectors(INT))?;
    let second = s.ty(4);
    if first.lanes != second.lanes && first.lanes != 0 && second.lanes != 0 || first.width != second.width {
        s.mismatch(4, format_args!("have the length and width of Vector 1"))?;
    }
    let unsigned = match s.op() {
        Op::UDot | Op::UDotAccSat => 3..5,
        Op::SUDot | Op::SUDotAccSat => 4..5,
        _ => 0..0,
    };
    unsigned.into_iter().try_for_each(|word| s.expect(word, vectors(UINT)))?;
    require!(
        s.result().width >= first.width,
        s.at(1),
        Rule::DotProduct,
        "the result has {} bits, fewer than the {} of the vectors' components",
        s.result().width,
        first.width
    );
    let capabilities = [Capability::DotProductInput4x8Bit, Capability::DotProductInputAll];
    let is_4x8 = first.width == 8 && first.lanes == 4;
    s.expect_capability(&capabilities[usize::from(!is_4x8)..], Rule::TypeCapability, "a dot product of these vectors")
}

fn mixed_dot(s: &Site) -> Check {
    let capability = match s.op() {
        _ if s.ty(3).is(Class::BFLOAT) => Capability::DotProductBFloat16AccVALVE,
        Op::FDot2MixAcc32VALVE => Capability::DotProductFloat16AccFloat32VALVE,
        _ => Capability::DotProductFloat16AccFloat16VALVE,
    };
    s.expect_capability(&[capability], Rule::TypeCapability, "a dot product of these vectors")
}
