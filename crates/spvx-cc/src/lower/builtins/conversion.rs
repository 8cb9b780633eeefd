//! `convert_*` with saturation and rounding, and conversions between floats and the bits of halves.

use super::integer::leading_zeros;
use crate::lower::number::Num;
use crate::types::{Class, Number};
use spvx::spirv::GlslStd450;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rounding {
    NearestEven,
    Zero,
    Up,
    Down,
}

impl Rounding {
    /// The mode that a function's name ends in.
    pub fn of(name: &str) -> Option<Rounding> {
        Some(match name.rsplit('_').next()? {
            "rte" => Rounding::NearestEven,
            "rtz" => Rounding::Zero,
            "rtp" => Rounding::Up,
            "rtn" => Rounding::Down,
            _ => return None,
        })
    }

    /// Whether a directed rounding makes a number's magnitude larger.
    fn goes_outward(self, is_negative: Num<'_>) -> Num<'_> {
        match self {
            Rounding::Up => !is_negative,
            Rounding::Down => is_negative,
            _ => is_negative.of(0),
        }
    }
}

/// The bits of a float's fraction, and the bias of its exponent.
pub fn format(ty: Number) -> (i128, i128) {
    match ty.bytes {
        2 => (10, 15),
        4 => (23, 127),
        _ => (52, 1023),
    }
}

/// A cast, as C does it.
pub fn convert(value: Num<'_>, ty: Number) -> Num<'_> {
    let is_to_half = value.ty.is_float() && value.ty.bytes == 8 && ty.lane() == Number::HALF;
    // A device may go by way of `float`, and round twice.
    if is_to_half {
        half_bits(value, Rounding::NearestEven).with_class(Class::Float).splat(ty.lanes)
    } else {
        value.to(ty)
    }
}

pub fn call<'e>(name: &str, arguments: &[Num<'e>], ty: Number) -> Option<Num<'e>> {
    let (true, &[value]) = (name.starts_with("convert_"), arguments) else { return None };
    let (rounding, saturates) = (Rounding::of(name), name.contains("_sat"));
    Some(match (value.ty.is_float(), ty.is_float(), rounding) {
        (false, false, _) if saturates => saturate(value, ty),
        (true, false, _) => float_to_integer(value, ty, rounding.unwrap_or(Rounding::Zero), saturates),
        (true, true, Some(rounding)) if ty.bytes == 2 && value.ty.bytes > 2 => {
            half_bits(value, rounding).reinterpret(ty)
        }
        (_, true, Some(rounding)) if rounding != Rounding::NearestEven => directed(value, ty, rounding),
        _ => convert(value, ty),
    })
}

/// The integer of `ty` that is nearest to an integer.
pub fn saturate(mut value: Num<'_>, ty: Number) -> Num<'_> {
    let ((least, greatest), (low, high)) = (value.ty.range(), ty.range());
    if least < low {
        value = value.max(low);
    }
    if greatest > high {
        value = value.min(high);
    }
    value.to(ty)
}

fn float_to_integer(value: Num<'_>, ty: Number, rounding: Rounding, saturates: bool) -> Num<'_> {
    // A half cannot hold the limits.
    let value = value.to(value.ty.with_bytes(value.ty.bytes.max(4)));
    let whole = match rounding {
        Rounding::Zero => value,
        Rounding::NearestEven => value.glsl(GlslStd450::RoundEven, &[]),
        Rounding::Up => value.glsl(GlslStd450::Ceil, &[]),
        Rounding::Down => value.glsl(GlslStd450::Floor, &[]),
    };
    if !saturates {
        return whole.to(ty);
    }
    let ((low, high), result) = (ty.range(), whole.to(ty));
    let result = whole.at_least((high + 1) as f64).select(result.of(high), result);
    let result = whole.at_most(low as f64).select(result.of(low), result);
    whole.is_nan().select(result.of(0), result)
}

/// Rounds toward zero, and steps outward from there where that lost something and the mode says so.
fn directed(value: Num<'_>, ty: Number, rounding: Rounding) -> Num<'_> {
    let (inner, is_inexact) = if value.ty.is_float() { truncate_float(value, ty) } else { truncate_integer(value, ty) };
    let step = rounding.goes_outward(value.below(0)) & is_inexact;
    (inner.bits() + step.to(ty.with_class(Class::Unsigned))).reinterpret(ty)
}

/// The float of `ty` next to `value` on the side of zero, and whether the two differ.
fn truncate_float(value: Num<'_>, ty: Number) -> (Num<'_>, Num<'_>) {
    let rounded = value.to(ty);
    let (bits, back, exact) = (rounded.bits(), rounded.to(value.ty).magnitude(), value.magnitude());
    ((bits - back.above(exact).to(bits.ty)).reinterpret(ty), back.above(exact) | back.below(exact))
}

fn truncate_integer(value: Num<'_>, ty: Number) -> (Num<'_>, Num<'_>) {
    let (is_negative, wide) = (value.below(0), value.to(value.ty.with_bytes(value.ty.bytes.max(4))));
    let magnitude = is_negative.select(-wide, wide).bits();
    let spare = magnitude.of(i128::from(magnitude.ty.bits()) - format(ty).0 - 1).with_class(Class::Signed);
    let dropped = (spare - leading_zeros(magnitude).to(spare.ty)).max(0);
    let kept = magnitude >> dropped << dropped;
    let kept = if ty.bytes == 2 { kept.min(65_504) } else { kept };
    let inner = kept.to(ty);
    (is_negative.select(-inner, inner), kept.differs(magnitude))
}

/// The `ushort` bits of the half that a float or a double rounds to.
pub fn half_bits(value: Num<'_>, rounding: Rounding) -> Num<'_> {
    let ((fraction_bits, bias), is_negative) = (format(value.ty), value.has_top_bit());
    let magnitude = value.with_class(Class::Signed) & value.ty.with_class(Class::Signed).range().1;
    let (one, exponent) = (magnitude.of(1), magnitude >> fraction_bits);
    let significand = magnitude - ((exponent.max(1) - 1) << fraction_bits);
    let half_exponent = exponent - (bias - 15);
    let dropped = ((one - half_exponent).max(0) + (fraction_bits - 10)).min(fraction_bits + 2);
    let overflows = half_exponent.above(30);
    let kept = overflows.select(one.of(0x7BFF), ((half_exponent.max(1) - 1) << 10) + (significand >> dropped));
    let (rest, tie) = (significand & ((one << dropped) - 1), one << (dropped - 1));
    let goes_up = match rounding {
        Rounding::NearestEven => overflows | (rest + (kept & 1)).above(tie),
        _ => rounding.goes_outward(is_negative) & (overflows | rest.differs(0)),
    };
    let infinity = (2 * bias + 1) << fraction_bits;
    let special = magnitude.above(infinity).select(one.of(0x7E00), 0x7C00);
    let result = magnitude.at_least(infinity).select(special, kept + goes_up.to(kept.ty));
    is_negative.select(result | 0x8000, result).to(Number::unsigned(2).with_lanes(value.ty.lanes))
}

/// The float with the value of these `ushort` bits. Unlike a device's conversion, it keeps subnormal halves.
pub fn half_from_bits(bits: Num<'_>) -> Num<'_> {
    let (bits, ty) = (bits.to(bits.ty.with_bytes(4)), Number::FLOAT.with_lanes(bits.ty.lanes));
    let magnitude = bits & 0x7FFF;
    let rebased = (magnitude << 13) + magnitude.at_least(0x7C00).select(bits.of(224 << 23), 112 << 23);
    let subnormal = (magnitude.to(ty) * 2f64.powi(-24)).bits();
    (magnitude.below(0x400).select(subnormal, rebased) | (bits & 0x8000) << 16).reinterpret(ty)
}
