//! `OpenCL.std`.

use crate::spirv::{AddressingModel, StorageClass as S};
use crate::validate::rules::prelude::*;

/// The lengths that OpenCL C has.
const C_LANES: Class =
    Class::LANES_1.or(Class::LANES_2).or(Class::LANES_3).or(Class::LANES_4).or(Class::LANES_8).or(Class::LANES_16);
const UP_TO_4: Class = Class::LANES_1.or(Class::LANES_2).or(Class::LANES_3).or(Class::LANES_4);
const POWERS: Class = Class::LANES_2.or(Class::LANES_4).or(Class::LANES_8).or(Class::LANES_16);

const ALIKE: &[Want] = &[SAME, SAME, SAME];
const REALS: Want = of(FLOATS.and(C_LANES));
const EXPONENTS: Want = of(INT32S).lanes_of(RESULT);
const POINT: Want = of(FLOATS.and(UP_TO_4)).components_of(RESULT);
const SHUFFLED: Want = of(vectors(NUMBER).and(POWERS));
const MASK: Want = of(INTS).lanes_of(RESULT).width_of(RESULT);
const SIZE: Want = by(size);
const VOID: Want = kind(Op::TypeVoid);
const HALF: Want = of(FLOAT.and(Class::BITS_16)).pointed_to();
const WIDE: Class = Class::FLOAT.and(Class::BITS_32.or(Class::BITS_64));

pub const TABLE: Table = table! { OpenClStd:
    acos | acosh | acospi | asin | asinh | asinpi | atan | atan2 | atanh | atanpi | atan2pi | cbrt | ceil | copysign | cos | cosh | cospi | erfc | erf
        | exp | exp2 | exp10 | expm1 | fabs | fdim | floor | fma | fmax | fmin | fmod | hypot | lgamma | log | log2 | log10 | log1p | logb | mad
        | maxmag | minmag | nextafter | pow | powr | remainder | rint | round | rsqrt | sin | sinh | sinpi | sqrt | tan | tanh | tanpi | tgamma
        | trunc | half_cos | half_divide | half_exp | half_exp2 | half_exp10 | half_log | half_log2 | half_log10 | half_powr | half_recip
        | half_rsqrt | half_sin | half_sqrt | half_tan | native_cos | native_divide | native_exp | native_exp2 | native_exp10 | native_log
        | native_log2 | native_log10 | native_powr | native_recip | native_rsqrt | native_sin | native_sqrt | native_tan | fclamp | degrees
        | fmax_common | fmin_common | mix | radians | step | smoothstep | sign => gives(REALS, ALIKE),
    fract | modf | sincos => gives(REALS, &[SAME, SAME.pointed_to().and(writable)]),
    frexp | lgamma_r => gives(REALS, &[SAME, EXPONENTS.pointed_to().and(writable)]),
    remquo => gives(REALS, &[SAME, SAME, EXPONENTS.pointed_to().and(writable)]),
    ilogb => gives(of(INT32S.and(C_LANES)), &[of(FLOATS).lanes_of(RESULT)]),
    ldexp | pown | rootn => gives(REALS, &[SAME, EXPONENTS]),
    nan => gives(REALS, &[MASK]),
    s_abs | s_abs_diff | s_add_sat | u_add_sat | s_hadd | u_hadd | s_rhadd | u_rhadd | s_clamp | u_clamp | clz | ctz | s_mad_hi | u_mad_sat
        | s_mad_sat | s_max | u_max | s_min | u_min | s_mul_hi | rotate | s_sub_sat | u_sub_sat | popcount | u_abs | u_abs_diff | u_mul_hi
        | u_mad_hi => gives(of(INTS.and(C_LANES)), ALIKE),
    s_mad24 | u_mad24 | s_mul24 | u_mul24 => gives(of(INT32S.and(C_LANES)), ALIKE),
    s_upsample | u_upsample => gives(of(INTS.and(C_LANES).and(Class::BITS_16.or(Class::BITS_32).or(Class::BITS_64))), &[of(INTS).lanes_of(RESULT).and(half_width), ANY.same_as(1)]),
    cross => gives(of(vectors(FLOAT).and(Class::LANES_3.or(Class::LANES_4))), ALIKE),
    distance | fast_distance | length | fast_length => gives(of(FLOAT), &[POINT, ANY.same_as(1)]),
    normalize | fast_normalize => gives(of(FLOATS.and(UP_TO_4)), ALIKE),
    bitselect => gives(of(NUMBERS.and(C_LANES)), ALIKE),
    select => gives(of(NUMBERS.and(C_LANES)), &[SAME, SAME, MASK]),
    vloadn => gives(of(vectors(NUMBER).and(C_LANES)), &[SIZE, ANY.component_of(RESULT).pointed_to().and(readable), by(count)]),
    vstoren => gives(VOID, &[of(vectors(NUMBER).and(C_LANES)), SIZE, ANY.component_of(1).pointed_to().and(writable)]),
    vload_half => gives(of(FLOAT), &[SIZE, HALF.and(readable)]),
    vload_halfn | vloada_halfn => gives(of(vectors(FLOAT).and(C_LANES)), &[SIZE, HALF.and(readable), by(count)]),
    vstore_half | vstore_half_r => gives(VOID, &[of(WIDE.and(Class::SCALAR)), SIZE, HALF.and(writable)]),
    vstore_halfn | vstore_halfn_r | vstorea_halfn | vstorea_halfn_r => gives(VOID, &[of(vectors(WIDE).and(C_LANES)), SIZE, HALF.and(writable)]),
    shuffle => gives(SHUFFLED, &[SHUFFLED.components_of(RESULT), MASK]),
    shuffle2 => gives(SHUFFLED, &[SHUFFLED.components_of(RESULT), ANY.same_as(1), MASK]),
    printf => gives(of(INT32), &[by(format)]),
    prefetch => gives(VOID, &[of(NUMBERS.and(C_LANES)).pointed_to().and(|s, word| s.expect_storage(word, &[S::CrossWorkgroup], Rule::PointerStorage)), SIZE]),
};

const READABLE: &[S] = &[S::UniformConstant, S::Generic, S::CrossWorkgroup, S::Workgroup, S::Function];

fn readable(s: &Site, word: usize) -> Check {
    s.expect_storage(word, READABLE, Rule::PointerStorage)
}

fn writable(s: &Site, word: usize) -> Check {
    s.expect_storage(word, &READABLE[1..], Rule::PointerStorage)
}

fn size(s: &Site, word: usize) -> Check {
    let is_physical = matches!(s.cx.addressing, AddressingModel::Physical32 | AddressingModel::Physical64);
    require!(is_physical, s, Rule::Addressing, "{} needs Physical32 or Physical64 addressing", s.title());
    crate::validate::rules::group::size(s, word)
}

fn count(s: &Site, word: usize) -> Check {
    require!(
        s.word(word) == s.result().lanes,
        s.at(word),
        Rule::PartCount,
        "n is {}, but the result has {} components",
        s.word(word),
        s.result().lanes
    );
    Ok(())
}

fn half_width(s: &Site, word: usize) -> Check {
    s.expect(word, INTS.and(Class::of_width(s.result().width / 2)))
}

fn format(s: &Site, word: usize) -> Check {
    let is_relaxed = s.cx.has_extension("SPV_EXT_relaxed_printf_string_address_space");
    s.expect_storage(word, if is_relaxed { READABLE } else { &READABLE[..1] }, Rule::PointerStorage)?;
    let is_text =
        s.ty(word).op != Op::TypePointer || s.cx.without_array(s.cx.ty(s.ty(word).element)).is(INT.and(Class::BITS_8));
    if is_text { Ok(()) } else { s.mismatch(word, format_args!("point to 8-bit integers")) }
}
