//! `GLSL.std.450`.

use crate::validate::rules::prelude::*;

const ALIKE: &[Want] = &[SAME, SAME, SAME];
const INTEGER: Want = of(INTS).lanes_of(RESULT).width_of(RESULT);
const REALS: Want = of(IEEE_FLOATS);
const REAL: Want = of(IEEE_FLOATS.and(Class::SCALAR));
const INTERPOLATED: Want = by(interpolated);
const INTERPOLANT: Want = by(interpolant);

pub const TABLE: Table = table! { GlslStd450:
    Round | RoundEven | Trunc | FAbs | FSign | Floor | Ceil | Fract | Sqrt | InverseSqrt | FMin | FMax | FClamp | FMix | Step | SmoothStep | Fma
        | Normalize | FaceForward | Reflect | NMin | NMax | NClamp => gives(REALS, ALIKE),
    Radians | Degrees | Sin | Cos | Tan | Asin | Acos | Atan | Sinh | Cosh | Tanh | Asinh | Acosh | Atanh | Atan2 | Pow | Exp | Log | Exp2 | Log2 =>
        gives(of(IEEE_FLOATS.and(Class::BITS_16.or(Class::BITS_32))), ALIKE),
    SAbs | SSign | UMin | SMin | UMax | SMax | UClamp | SClamp | FindILsb => gives(of(INTS), &[INTEGER, INTEGER, INTEGER]),
    FindSMsb | FindUMsb => gives(of(INT32S), &[INTEGER]),
    Determinant => needs(&[by(square).components_of(RESULT)]).then(|s| s.expect(1, FLOAT)),
    MatrixInverse => gives(by(square), ALIKE),
    Modf => gives(REALS, &[SAME, SAME.pointed_to()]),
    Frexp => gives(REALS, &[SAME, of(Class::POINTER)]).then(|s| exponent(s, 6, s.cx.ty(s.ty(6).pointee()), s.result())),
    ModfStruct | FrexpStruct => gives(kind(Op::TypeStruct), &[REALS]).then(split),
    Ldexp => gives(REALS, &[SAME, of(INTS).lanes_of(RESULT)]),
    PackSnorm4x8 | PackUnorm4x8 => gives(of(INT32), &[of(vector(FLOAT32, 4))]),
    PackSnorm2x16 | PackUnorm2x16 | PackHalf2x16 => gives(of(INT32), &[of(vector(FLOAT32, 2))]),
    PackDouble2x32 => gives(of(FLOAT.and(Class::BITS_64)), &[of(vector(INT32, 2))]),
    UnpackSnorm4x8 | UnpackUnorm4x8 => gives(of(vector(FLOAT32, 4)), &[of(INT32)]),
    UnpackSnorm2x16 | UnpackUnorm2x16 | UnpackHalf2x16 => gives(of(vector(FLOAT32, 2)), &[of(INT32)]),
    UnpackDouble2x32 => gives(of(vector(INT32, 2)), &[of(FLOAT.and(Class::BITS_64))]),
    Length | Distance => gives(REAL, &[REALS.components_of(RESULT), REALS.components_of(1).lanes_of(1)]),
    Cross => gives(of(vector(Class::IEEE_FLOAT, 3)), ALIKE),
    Refract => gives(REALS, &[SAME, SAME, of(FLOAT)]),
    InterpolateAtCentroid | InterpolateAtSample => gives(INTERPOLATED, &[INTERPOLANT, of(INT32)]).only_in(&FRAGMENT_ONLY),
    InterpolateAtOffset => gives(INTERPOLATED, &[INTERPOLANT, by(offset)]).only_in(&FRAGMENT_ONLY),
    IMix => rule(|s| s.at(4).fault(Rule::Version, format_args!("IMix is reserved: nothing may use it")).report()),
};

fn square(s: &Site, word: usize) -> Check {
    let matrix = s.ty(word);
    if matrix.is(Class::MATRIX) && matrix.lanes == s.cx.ty(matrix.element).lanes {
        Ok(())
    } else {
        s.mismatch(word, format_args!("be a square matrix"))
    }
}

fn exponent(s: &Site, word: usize, exponent: &Type, significand: &Type) -> Check {
    let widths =
        if s.cx.has_extension("SPV_AMD_gpu_shader_int16") { Class::BITS_16.or(Class::BITS_32) } else { Class::BITS_32 };
    let is_untyped = s.ty(word).op == Op::TypeUntypedPointerKHR;
    if is_untyped || (exponent.is(INTS.and(widths)) && exponent.lanes == significand.lanes) {
        return Ok(());
    }
    s.mismatch(word, format_args!("hold an exponent of 32-bit integers, one for each component of x"))
}

fn split(s: &Site) -> Check {
    let (first, second) = (s.def(1).id(2), s.def(1).id(3));
    let is_modf = s.word(4) == crate::spirv::GlslStd450::ModfStruct.0;
    if s.result().lanes != 2 || first != s.type_id(5) || (is_modf && second != first) {
        s.mismatch(
            1,
            format_args!(
                "be a structure of two members, {} of the type of x",
                if is_modf { "both" } else { "the first" }
            ),
        )?;
    }
    if is_modf { Ok(()) } else { exponent(s, 1, s.cx.ty(second), s.ty(5)) }
}

fn widths(cx: &Context) -> Class {
    if cx.has_extension("SPV_AMD_gpu_shader_half_float") { Class::BITS_16.or(Class::BITS_32) } else { Class::BITS_32 }
}

fn interpolated(s: &Site, word: usize) -> Check {
    s.at(4).expect_capability(&[Capability::InterpolationFunction], Rule::Capability, "interpolation")?;
    s.expect(word, IEEE_FLOATS.and(widths(s.cx)))
}

fn offset(s: &Site, word: usize) -> Check {
    s.expect(word, vector(FLOAT.and(widths(s.cx)), 2))
}

fn interpolant(s: &Site, word: usize) -> Check {
    // DXC loads the input first, until it legalizes the module.
    if s.cx.options.before_hlsl_legalization && s.def(word).op() == Op::Load {
        s.expect_type(word, s.id(1), "the result type")?;
        return s.cx.at(s.def(word)).expect_storage(3, &[StorageClass::Input], Rule::PointerStorage);
    }
    SAME.pointed_to().check(s, word, word)?;
    s.expect_storage(word, &[StorageClass::Input], Rule::PointerStorage)
}
