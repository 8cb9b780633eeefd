//! The integer functions.

use super::conversion::saturate;
use crate::lower::number::Num;
use crate::types::{Class, Number};
use spvx::spirv::{GlslStd450, Op};

pub fn call<'e>(name: &str, arguments: &[Num<'e>], ty: Number) -> Option<Num<'e>> {
    let width = i128::from(arguments[0].ty.bits());
    Some(match (name, arguments) {
        ("abs", &[x]) if x.ty.is_signed() => x.below(0).select(-x, x).bits(),
        ("abs", &[x]) => x,
        ("abs_diff", &[x, y]) => (x.max(y) - x.min(y)).bits(),
        ("add_sat", &[x, y]) if x.ty.is_signed() => saturated(x + y, x, |sum| (sum ^ x) & (sum ^ y)),
        ("add_sat", &[x, y]) => x.min(!y) + y,
        ("sub_sat", &[x, y]) if x.ty.is_signed() => saturated(x - y, x, |difference| (x ^ y) & (difference ^ x)),
        ("sub_sat", &[x, y]) => x.max(y) - y,
        ("hadd", &[x, y]) => (x & y) + ((x ^ y) >> 1),
        ("rhadd", &[x, y]) => (x | y) - ((x ^ y) >> 1),
        ("min", &[x, y]) => x.min(y),
        ("max", &[x, y]) => x.max(y),
        ("clamp", &[x, low, high]) => x.max(low).min(high),
        ("clz", &[x]) => leading_zeros(x).to(ty),
        ("popcount", &[x]) => words(x).map(|it| it.op(Op::BitCount, it.ty, &[])).reduce(|a, b| a + b)?.to(ty),
        ("mul_hi", &[x, y]) => x.high_product(y),
        ("mad_hi", &[x, y, z]) => x.high_product(y) + z,
        ("mad_sat", &[x, y, z]) => multiply_add_saturated(x, y, z),
        ("mul24", &[x, y]) => x * y,
        ("mad24", &[x, y, z]) => x * y + z,
        ("rotate", &[x, count]) => (x.bits() << (count & (width - 1)) | x.bits() >> (-count & (width - 1))).to(ty),
        ("upsample", &[high, low]) => high.to(ty) << width | low.to(ty),
        ("nan", &[code]) => {
            let (fraction_bits, bias) = super::conversion::format(ty);
            let quiet = (4 * bias + 3) << (fraction_bits - 1);
            (code & ((1 << fraction_bits) - 1) | quiet).reinterpret(ty)
        }
        ("__builtin_expect", &[x, _]) => x,
        _ => return None,
    })
}

/// `wrapped`, or where the top bit of `overflow` is set, the limit on the side of `x`.
fn saturated<'e>(wrapped: Num<'e>, x: Num<'e>, overflow: impl Fn(Num<'e>) -> Num<'e>) -> Num<'e> {
    let (low, high) = x.ty.range();
    overflow(wrapped).below(0).select(x.below(0).select(x.of(low), high), wrapped)
}

/// The `uint` words of each lane, from the lowest. Vulkan counts bits only in those.
fn words(x: Num<'_>) -> impl DoubleEndedIterator<Item = Num<'_>> {
    let (bits, word) = (x.bits(), Number::UINT.with_lanes(x.ty.lanes));
    (0..x.ty.bytes.div_ceil(4)).map(move |at| if at == 0 { bits.to(word) } else { (bits >> 32).to(word) })
}

pub fn leading_zeros(x: Num<'_>) -> Num<'_> {
    let top = i128::from(x.ty.bits().min(32) - 1);
    let mut counts = words(x).map(|word| word.of(top) - word.glsl(GlslStd450::FindUMsb, &[]));
    let low = counts.next().unwrap_or(x);
    counts.next().map_or(low, |high| high.equals(32).select(low + 32, high))
}

fn multiply_add_saturated<'e>(x: Num<'e>, y: Num<'e>, z: Num<'e>) -> Num<'e> {
    if x.ty.bytes < 4 {
        let wide = x.ty.with_bytes(4);
        return saturate(x.to(wide) * y.to(wide) + z.to(wide), x.ty);
    }
    // The sum has twice the width. It fits if its upper half only extends the lower.
    let (low, (least, greatest)) = (x * y + z, x.ty.range());
    let extension =
        |half: Num<'e>| if x.ty.class == Class::Signed { half >> i128::from(x.ty.bits() - 1) } else { half.of(0) };
    let high = x.high_product(y) + extension(z) + low.bits().below(z.bits()).to(x.ty);
    high.equals(extension(low)).select(low, high.below(0).select(x.of(least), greatest))
}
