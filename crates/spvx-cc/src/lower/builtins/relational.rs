//! The relational functions, and `shuffle`.

use super::conversion::format;
use crate::lower::number::Num;
use crate::types::Number;

pub fn call<'e>(name: &str, arguments: &[Num<'e>], ty: Number) -> Option<Num<'e>> {
    let truth = match (name, arguments) {
        ("bitselect", &[a, b, mask]) => {
            return Some((a.bits() & !mask.bits() | b.bits() & mask.bits()).reinterpret(ty));
        }
        ("select", &[a, b, test]) if test.ty.lanes == 1 => return Some(test.is_nonzero().select(b, a)),
        ("select", &[a, b, test]) => return Some(test.has_top_bit().select(b, a)),
        ("shuffle", &[x, mask]) => return Some(shuffle(x, None, mask)),
        ("shuffle2", &[x, y, mask]) => return Some(shuffle(x, Some(y), mask)),
        ("any", &[x]) => x.reduce(|a, b| a | b).has_top_bit(),
        ("all", &[x]) => x.reduce(|a, b| a & b).has_top_bit(),
        _ if !arguments.iter().all(|argument| argument.ty.is_float()) => return None,
        ("isequal", &[x, y]) => x.equals(y),
        ("isnotequal", &[x, y]) => x.differs(y),
        ("isgreater", &[x, y]) => x.above(y),
        ("isgreaterequal", &[x, y]) => x.at_least(y),
        ("isless", &[x, y]) => x.below(y),
        ("islessequal", &[x, y]) => x.at_most(y),
        ("islessgreater", &[x, y]) => x.below(y) | x.above(y),
        ("isordered", &[x, y]) => !(is_nan(x) | is_nan(y)),
        ("isunordered", &[x, y]) => is_nan(x) | is_nan(y),
        ("isnan", &[x]) => is_nan(x),
        ("isinf", &[x]) => magnitude_bits(x).equals(infinity(x)),
        ("isfinite", &[x]) => magnitude_bits(x).below(infinity(x)),
        ("isnormal", &[x]) => magnitude_bits(x).below(infinity(x)) & magnitude_bits(x).at_least(1 << format(x.ty).0),
        ("signbit", &[x]) => x.has_top_bit(),
        _ => return None,
    };
    Some(truth.truth_as(ty))
}

/// Floats are classified by their bits, which holds even where a driver assumes that all are finite.
fn magnitude_bits(x: Num<'_>) -> Num<'_> {
    x.bits() & ((1 << (x.ty.bits() - 1)) - 1)
}

fn infinity(x: Num<'_>) -> i128 {
    x.ty.float_bits(f64::INFINITY).into()
}

fn is_nan(x: Num<'_>) -> Num<'_> {
    magnitude_bits(x).above(infinity(x))
}

fn shuffle<'e>(first: Num<'e>, second: Option<Num<'e>>, mask: Num<'e>) -> Num<'e> {
    let count = i128::from(first.ty.lanes);
    let pick = |index: Num<'e>| {
        let lane = index & (count - 1);
        let picked = first.lane_at(lane);
        second.map_or(picked, |second| (index & count).equals(0).select(picked, second.lane_at(lane)))
    };
    first.e.vector(&mask.to(Number::UINT.with_lanes(mask.ty.lanes)).lanes().into_iter().map(pick).collect::<Vec<_>>())
}
