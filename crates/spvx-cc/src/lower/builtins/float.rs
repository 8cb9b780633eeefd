//! The common and geometric functions, and those of the maths functions that take only a few instructions.

use super::conversion::format;
use crate::lower::number::Num;
use crate::types::{Class, Number};
use spvx::spirv::GlslStd450 as Glsl;
use std::f64::consts::PI;

pub fn call<'e>(name: &str, arguments: &[Num<'e>], ty: Number) -> Option<Num<'e>> {
    let lanes = arguments.iter().map(|argument| argument.ty.lanes).max()?;
    let arguments: Vec<_> = arguments.iter().map(|argument| argument.splat(lanes)).collect();
    Some(match (name, &arguments[..]) {
        ("fabs", &[x]) => x.magnitude(),
        ("floor", &[x]) => x.glsl(Glsl::Floor, &[]),
        ("ceil", &[x]) => x.glsl(Glsl::Ceil, &[]),
        ("trunc", &[x]) => x.glsl(Glsl::Trunc, &[]),
        ("rint", &[x]) => x.glsl(Glsl::RoundEven, &[]),
        ("round", &[x]) => {
            let whole = x.glsl(Glsl::Trunc, &[]);
            (x - whole).magnitude().at_least(0.5).select(whole + with_sign(x.of(1.0), x), whole)
        }
        ("sqrt", &[x]) => square_root(x),
        ("rsqrt", &[x]) => x.glsl(Glsl::InverseSqrt, &[]),
        ("copysign", &[x, y]) => with_sign(x, y),
        ("fmin" | "min", &[x, y]) => x.min(y),
        ("fmax" | "max", &[x, y]) => x.max(y),
        ("fdim", &[x, y]) => x.at_most(y).select(x.of(0.0), x - y),
        ("maxmag", &[x, y]) => by_magnitude(x, y, [x, y], x.max(y)),
        ("minmag", &[x, y]) => by_magnitude(x, y, [y, x], x.min(y)),
        ("mad", &[x, y, z]) => x.glsl(Glsl::Fma, &[y, z]),

        ("clamp", &[x, low, high]) => x.max(low).min(high),
        ("degrees", &[x]) => x * (180.0 / PI),
        ("radians", &[x]) => x * (PI / 180.0),
        ("mix", &[x, y, share]) => x + (y - x) * share,
        ("step", &[edge, x]) => x.below(edge).select(x.of(0.0), 1.0),
        ("smoothstep", &[low, high, x]) => {
            let t = ((x - low) / (high - low)).max(0.0).min(1.0);
            t * t * (t.of(3.0) - t * 2.0)
        }
        ("sign", &[x]) => x.is_nan().select(x.of(0.0), with_sign(x.equals(0.0).select(x.of(0.0), 1.0), x)),

        ("dot", &[p, q]) => dot(p, q),
        ("cross", &[p, q]) => {
            let (next, last) = ([1, 2, 0], [2, 0, 1]);
            let mut lanes = (p.swizzle(&next) * q.swizzle(&last) - p.swizzle(&last) * q.swizzle(&next)).lanes();
            lanes.resize(ty.lanes as usize, lanes[0].of(0.0));
            p.e.vector(&lanes)
        }
        ("length", &[p]) => length(p),
        ("distance", &[p, q]) => length(p - q),
        ("normalize", &[p]) => normalize(p),
        ("fast_length", &[p]) => square_root(dot(p, p)),
        ("fast_distance", &[p, q]) => square_root(dot(p - q, p - q)),
        ("fast_normalize", &[p]) => direction(p),
        _ => return None,
    })
}

fn square_root(x: Num<'_>) -> Num<'_> {
    x.glsl(Glsl::Sqrt, &[])
}

fn with_sign<'e>(x: Num<'e>, sign: Num<'e>) -> Num<'e> {
    let top = 1 << (x.ty.bits() - 1);
    (x.bits() & (top - 1) | sign.bits() & top).with_class(Class::Float)
}

/// The first choice where `x` is larger, and the second where `y` is.
fn by_magnitude<'e>(x: Num<'e>, y: Num<'e>, choices: [Num<'e>; 2], otherwise: Num<'e>) -> Num<'e> {
    let (x, y) = (x.magnitude(), y.magnitude());
    x.above(y).select(choices[0], y.above(x).select(choices[1], otherwise))
}

fn dot<'e>(p: Num<'e>, q: Num<'e>) -> Num<'e> {
    (p * q).reduce(|a, b| a + b)
}

/// A power of two that keeps the squares of a float's or double's lanes in range, and its inverse.
fn scale(p: Num<'_>) -> [Num<'_>; 2] {
    let (largest, bias) = (p.magnitude().reduce(Num::max), format(p.ty).1 as i32);
    let (limit, factor) = (2f64.powi(bias / 3), 2f64.powi(bias * 2 / 3));
    let (is_large, is_small) = (largest.above(limit), largest.below(1.0 / limit));
    [factor, 1.0 / factor].map(|up| is_large.select(largest.of(1.0 / up), is_small.select(largest.of(up), 1.0)))
}

fn widened(p: Num<'_>) -> Num<'_> {
    p.to(p.ty.with_bytes(p.ty.bytes.max(4)))
}

fn length(p: Num<'_>) -> Num<'_> {
    let wide = widened(p);
    let [factor, inverse] = scale(wide);
    let scaled = wide * factor;
    (square_root(dot(scaled, scaled)) * inverse).to(p.ty.lane())
}

fn direction(p: Num<'_>) -> Num<'_> {
    let square = dot(p, p);
    square.equals(0.0).select(p, p * square.glsl(Glsl::InverseSqrt, &[]))
}

fn normalize(p: Num<'_>) -> Num<'_> {
    let wide = widened(p);
    // Beside an infinite lane, the finite ones count for nothing.
    let is_infinite = wide.magnitude().equals(f64::INFINITY);
    let axes = is_infinite.select(with_sign(wide.of(1.0), wide), wide * 0.0);
    direction(is_infinite.reduce(|a, b| a | b).select(axes, wide * scale(wide)[0])).to(p.ty)
}
