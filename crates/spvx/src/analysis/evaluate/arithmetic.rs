//! The operations of `OpSpecConstantOp` on single scalars.

use super::float::Format;
use super::{Reason, Scalar, ScalarKind, ScalarType};
use crate::spirv::Op;

/// How many operands `op` has, if it works on each of their components alone.
pub fn operand_count(op: Op) -> Option<usize> {
    let within = |first: Op, last: Op| (first..=last).contains(&op);
    if within(Op::ConvertFToU, Op::QuantizeToF16) || matches!(op, Op::SNegate | Op::FNegate | Op::Not | Op::LogicalNot)
    {
        return Some(1);
    }
    let is_binary = within(Op::IAdd, Op::FMod)
        || within(Op::LogicalEqual, Op::LogicalAnd)
        || within(Op::IEqual, Op::SLessThanEqual)
        || within(Op::ShiftRightLogical, Op::BitwiseAnd);
    is_binary.then_some(2)
}

/// Applies `op`. A unary one is given its operand twice.
pub fn apply(op: Op, result: ScalarType, a: Scalar, b: Scalar) -> Result<Scalar, Reason> {
    let bits = match (a.ty().kind, b.ty().kind) {
        (ScalarKind::Bool, ScalarKind::Bool) => logical(op, a.bits(), b.bits()),
        (ScalarKind::Float(_), ScalarKind::Float(_)) => floating(op, result, a, b),
        _ if a.ty().is_integer() && b.ty().is_integer() => integral(op, result, a, b),
        _ => Err(Reason::Malformed),
    };
    Scalar::new(result, bits?).ok_or(Reason::Unsupported)
}

fn logical(op: Op, a: u64, b: u64) -> Result<u64, Reason> {
    Ok(match op {
        Op::LogicalNot => a ^ 1,
        Op::LogicalOr => a | b,
        Op::LogicalAnd => a & b,
        Op::LogicalEqual => a ^ b ^ 1,
        Op::LogicalNotEqual => a ^ b,
        _ => return Err(Reason::Malformed),
    })
}

/// The opcode, not the type, says whether an operand is signed.
fn integral(op: Op, result: ScalarType, left: Scalar, right: Scalar) -> Result<u64, Reason> {
    let (a, b, signed_a, signed_b) = (left.bits(), right.bits(), left.signed_bits(), right.signed_bits());
    let width = left.ty().width;
    let overflows = signed_b == -1 && a == 1 << (width - 1);
    let float = || Format::of(result).ok_or(Reason::Unsupported);
    Ok(match op {
        Op::UDiv | Op::UMod | Op::SDiv | Op::SRem | Op::SMod if b == 0 => return Err(Reason::DivisionByZero),
        Op::SDiv | Op::SRem | Op::SMod if overflows => return Err(Reason::OutOfRange),
        Op::ShiftLeftLogical | Op::ShiftRightLogical | Op::ShiftRightArithmetic if b >= width.into() => {
            return Err(Reason::OutOfRange);
        }
        Op::UConvert => a,
        Op::SConvert => signed_a as u64,
        Op::ConvertUToF => float()?.round(false, a, 0),
        Op::ConvertSToF => float()?.round(signed_a < 0, signed_a.unsigned_abs(), 0),
        Op::SNegate => a.wrapping_neg(),
        Op::Not => !a,
        Op::IAdd => a.wrapping_add(b),
        Op::ISub => a.wrapping_sub(b),
        Op::IMul => a.wrapping_mul(b),
        Op::UDiv => a / b,
        Op::UMod => a % b,
        Op::SDiv => (signed_a / signed_b) as u64,
        Op::SRem => (signed_a % signed_b) as u64,
        Op::SMod => match signed_a % signed_b {
            remainder if remainder != 0 && (remainder < 0) != (signed_b < 0) => (remainder + signed_b) as u64,
            remainder => remainder as u64,
        },
        Op::ShiftLeftLogical => a << b,
        Op::ShiftRightLogical => a >> b,
        Op::ShiftRightArithmetic => (signed_a >> b) as u64,
        Op::BitwiseOr => a | b,
        Op::BitwiseXor => a ^ b,
        Op::BitwiseAnd => a & b,
        Op::IEqual => (a == b).into(),
        Op::INotEqual => (a != b).into(),
        Op::ULessThan => (a < b).into(),
        Op::UGreaterThan => (a > b).into(),
        Op::ULessThanEqual => (a <= b).into(),
        Op::UGreaterThanEqual => (a >= b).into(),
        Op::SLessThan => (signed_a < signed_b).into(),
        Op::SGreaterThan => (signed_a > signed_b).into(),
        Op::SLessThanEqual => (signed_a <= signed_b).into(),
        Op::SGreaterThanEqual => (signed_a >= signed_b).into(),
        _ => return Err(Reason::Malformed),
    })
}

/// An `f64` has over twice the digits of each narrower format, so rounding its result again is exact.
fn floating(op: Op, result: ScalarType, left: Scalar, right: Scalar) -> Result<u64, Reason> {
    let (a, b) = left.to_float().zip(right.to_float()).ok_or(Reason::Unsupported)?;
    let value = match op {
        Op::ConvertFToU | Op::ConvertFToS => {
            let (whole, width) = (a as i128, result.width.clamp(1, 64));
            let range = if op == Op::ConvertFToU { 0..1 << width } else { -1 << (width - 1)..1 << (width - 1) };
            return if range.contains(&whole) && !a.is_nan() { Ok(whole as u64) } else { Err(Reason::OutOfRange) };
        }
        Op::FNegate => return Ok(left.bits() ^ 1 << (left.ty().width - 1)),
        Op::FRem | Op::FMod if b == 0.0 => return Err(Reason::DivisionByZero),
        Op::FConvert => a,
        Op::QuantizeToF16 => match Format::HALF.decode(Format::HALF.encode(a)) {
            subnormal if subnormal.abs() < 1.0 / 16384.0 => 0f64.copysign(a),
            normal => normal,
        },
        Op::FAdd => a + b,
        Op::FSub => a - b,
        Op::FMul => a * b,
        Op::FDiv => a / b,
        Op::FRem => a % b,
        Op::FMod if a % b != 0.0 && (a < 0.0) != (b < 0.0) => a % b + b,
        Op::FMod => (a % b).copysign(b),
        _ => return Err(Reason::Malformed),
    };
    Ok(Format::of(result).ok_or(Reason::Unsupported)?.encode(value))
}
