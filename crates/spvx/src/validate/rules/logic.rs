//! Comparisons, boolean operations and selection.

use super::prelude::*;

const FLOAT_LANES: Want = of(IEEE_FLOATS).lanes_of(RESULT);
const INT_LANES: Want = of(INTS).lanes_of(RESULT);

pub const TABLE: Table = table! { Op:
    Any | All => gives(of(BOOL), &[of(vectors(BOOL))]),
    IsNan | IsInf | IsFinite | IsNormal | SignBitSet => gives(of(BOOLS), &[FLOAT_LANES]),
    FOrdEqual | FUnordEqual | FOrdNotEqual | FUnordNotEqual | FOrdLessThan | FUnordLessThan | FOrdGreaterThan | FUnordGreaterThan
        | FOrdLessThanEqual | FUnordLessThanEqual | FOrdGreaterThanEqual | FUnordGreaterThanEqual | LessOrGreater | Ordered | Unordered =>
        gives(of(BOOLS), &[FLOAT_LANES, ANY.same_as(1)]),
    IEqual | INotEqual | UGreaterThan | UGreaterThanEqual | ULessThan | ULessThanEqual | SGreaterThan | SGreaterThanEqual | SLessThan
        | SLessThanEqual => gives(of(BOOLS), &[INT_LANES, of(INTS).lanes_of(1).width_of(1)]),
    LogicalEqual | LogicalNotEqual | LogicalOr | LogicalAnd | LogicalNot => gives(of(BOOLS), &[SAME, SAME]),
    Select => gives(by(selectable), &[of(BOOLS), SAME, SAME]).then(condition_lanes),
};

fn selectable(s: &Site, word: usize) -> Check {
    let (cx, result) = (s.cx, s.result());
    match result.op {
        _ if result.is(LANES) => Ok(()),
        _ if result.is_pointer() => super::pointers::check_selection(s),
        Op::TypeImage | Op::TypeSampler | Op::TypeSampledImage => s.at(word).expect_capability(
            &[Capability::BindlessTextureNV],
            Rule::TypeCapability,
            "selecting between images or samplers",
        ),
        Op::TypeArray | Op::TypeMatrix | Op::TypeStruct if cx.version >= Version::V1_4 => Ok(()),
        _ if cx.version >= Version::V1_4 => s.mismatch(word, format_args!("be a scalar, a pointer or a composite")),
        _ => s.mismatch(word, format_args!("be a scalar, a vector or a pointer before SPIR-V 1.4")),
    }
}

fn condition_lanes(s: &Site) -> Check {
    let (condition, result) = (s.ty(3), s.result());
    let lanes = if result.is(Class::VECTOR) { result.lanes } else { 1 };
    if condition.lanes == lanes || (condition.is(Class::SCALAR) && s.cx.version >= Version::V1_4) {
        return Ok(());
    }
    s.mismatch(3, format_args!("have as many components as the result, {lanes}"))
}
