//! Floats of every width, as decimal and hexadecimal text.
//!
//! Infinities and NaNs are hexadecimal floats whose exponent is one past the largest, so a NaN keeps
//! its payload. Hexadecimal text, and decimal text for fewer than 32 bits, rounds toward zero.

use super::{LiteralError, decimal, print_integer};
use crate::binary::{NumberKind, NumberType};
use crate::spirv::FPEncoding;

/// A binary float format: a sign, an exponent and a fraction.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Format {
    exponent_bits: u32,
    fraction_bits: u32,
}

impl Format {
    pub const DOUBLE: Format = Format { exponent_bits: 11, fraction_bits: 52 };
    const SINGLE: Format = Format { exponent_bits: 8, fraction_bits: 23 };
    const HALF: Format = Format { exponent_bits: 5, fraction_bits: 10 };
    const BFLOAT16: Format = Format { exponent_bits: 8, fraction_bits: 7 };
    const E5M2: Format = Format { exponent_bits: 5, fraction_bits: 2 };
    /// It has no infinity, and uses its top exponent for numbers up to 448.
    const E4M3: Format = Format { exponent_bits: 4, fraction_bits: 3 };

    pub fn of(ty: NumberType) -> Option<Format> {
        Format::printed_for(ty).filter(|format| 1 + format.exponent_bits + format.fraction_bits == ty.width)
    }

    /// As [`Format::of`], but an encoding holds whatever the width.
    pub fn printed_for(ty: NumberType) -> Option<Format> {
        match (ty.kind, ty.width) {
            (NumberKind::Float(None), 16) => Some(Format::HALF),
            (NumberKind::Float(None), 32) => Some(Format::SINGLE),
            (NumberKind::Float(None), 64) => Some(Format::DOUBLE),
            (NumberKind::Float(Some(FPEncoding::BFloat16KHR)), _) => Some(Format::BFLOAT16),
            (NumberKind::Float(Some(FPEncoding::Float8E4M3EXT)), _) => Some(Format::E4M3),
            (NumberKind::Float(Some(FPEncoding::Float8E5M2EXT)), _) => Some(Format::E5M2),
            _ => None,
        }
    }

    fn top_exponent(self) -> u64 {
        (1 << self.exponent_bits) - 1
    }

    fn bias(self) -> i64 {
        (self.top_exponent() / 2) as i64
    }

    fn sign_bit(self) -> u64 {
        1 << (self.exponent_bits + self.fraction_bits)
    }

    fn infinity(self) -> u64 {
        self.top_exponent() << self.fraction_bits
    }

    /// The magnitude as `significand * 2^exponent`.
    fn split(self, bits: u64) -> (u64, i64) {
        let biased = bits >> self.fraction_bits & self.top_exponent();
        let significand = bits & ((1 << self.fraction_bits) - 1) | u64::from(biased != 0) << self.fraction_bits;
        (significand, biased.max(1) as i64 - self.bias() - i64::from(self.fraction_bits))
    }

    /// The bits of `significand * 2^exponent`, rounded toward zero.
    fn join(self, significand: u64, exponent: i64) -> u64 {
        if significand == 0 {
            return 0;
        }
        let biased = exponent + i64::from(significand.ilog2()) + self.bias();
        if biased > self.top_exponent() as i64 {
            return self.infinity();
        }
        let below_normal = (1 - biased).clamp(0, 64) as u32;
        let kept = (significand << significand.leading_zeros()).unbounded_shr(63 - self.fraction_bits + below_normal);
        // The leading one of a normal number carries into the exponent.
        (((biased.max(1) - 1) as u64) << self.fraction_bits) + kept
    }

    pub fn print(self, out: &mut Vec<u8>, bits: u64) {
        if bits & self.sign_bit() != 0 {
            out.push(b'-');
        }
        let (significand, exponent) = self.split(bits);
        let is_ordinary = significand == 0 || (significand >> self.fraction_bits != 0 && !bits & self.infinity() != 0);
        match self {
            Format::SINGLE if is_ordinary => decimal::print(out, f32::from_bits(bits as u32).abs().into(), 9),
            Format::DOUBLE if is_ordinary => decimal::print(out, f64::from_bits(bits).abs(), 17),
            _ if significand == 0 => out.extend_from_slice(b"0x0p+0"),
            _ => print_hex(out, significand, exponent),
        }
    }

    pub fn parse(self, text: &[u8]) -> Result<u64, LiteralError> {
        let (sign, text) = match text {
            [b'-', rest @ ..] => (self.sign_bit(), rest),
            [b'+', rest @ ..] | rest => (0, rest),
        };
        let magnitude = match text {
            [b'0', b'x' | b'X', digits @ ..] => {
                let (significand, exponent) = parse_hex(digits).ok_or(LiteralError::Malformed)?;
                self.join(significand, exponent)
            }
            [b'0'..=b'9' | b'.', ..] => self.parse_decimal(str::from_utf8(text).or(Err(LiteralError::Malformed))?)?,
            _ => return Err(LiteralError::Malformed),
        };
        Ok(sign | magnitude)
    }

    fn parse_decimal(self, text: &str) -> Result<u64, LiteralError> {
        let (bits, fits) = if self == Format::DOUBLE {
            let value: f64 = text.parse().or(Err(LiteralError::Malformed))?;
            (value.to_bits(), value.is_finite())
        } else {
            let value: f32 = text.parse().or(Err(LiteralError::Malformed))?;
            let (significand, exponent) = Format::SINGLE.split(value.to_bits().into());
            let bits = self.join(significand, exponent);
            (bits, if self == Format::E4M3 { value <= 448.0 } else { bits < self.infinity() })
        };
        if fits { Ok(bits) } else { Err(LiteralError::OutOfRange) }
    }
}

fn print_hex(out: &mut Vec<u8>, significand: u64, exponent: i64) {
    out.extend_from_slice(b"0x1");
    let mut fraction = significand << significand.leading_zeros() << 1;
    if fraction != 0 {
        out.push(b'.');
    }
    while fraction != 0 {
        out.push(b"0123456789abcdef"[(fraction >> 60) as usize]);
        fraction <<= 4;
    }
    let exponent = exponent + i64::from(significand.ilog2());
    out.extend_from_slice(if exponent < 0 { b"p" } else { b"p+" });
    print_integer(out, exponent);
}

/// The text after `0x` as `significand * 2^exponent`. Digits past the sixteenth are dropped.
fn parse_hex(text: &[u8]) -> Option<(u64, i64)> {
    let (digits, power) = text.split_at(text.iter().position(|&byte| byte == b'p')?);
    let (mut significand, mut exponent, mut in_fraction) = (0u64, 0i64, false);
    for &byte in digits {
        if byte == b'.' && !in_fraction {
            in_fraction = true;
            continue;
        }
        let digit = char::from(byte).to_digit(16)?;
        let has_room = significand >> 60 == 0;
        if has_room {
            significand = significand << 4 | u64::from(digit);
        }
        exponent += 4 * (i64::from(!has_room) - i64::from(in_fraction));
    }
    let (sign, power) = match &power[1..] {
        [b'-', rest @ ..] => (-1, rest),
        [b'+', rest @ ..] | rest => (1, rest),
    };
    let add_digit = |sum: i64, &byte| Some((sum * 10 + i64::from(char::from(byte).to_digit(10)?)).min(1 << 40));
    let power = power.iter().try_fold(0, add_digit).filter(|_| !power.is_empty())?;
    Some((significand, exponent + sign * power))
}
