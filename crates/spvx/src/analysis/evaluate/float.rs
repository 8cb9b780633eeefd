//! Converts between float formats, rounding to the nearest value and ties to even.

use super::{ScalarKind, ScalarType};
use crate::spirv::FPEncoding;

/// A sign, an exponent and a fraction.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Format {
    width: u32,
    fraction_bits: u32,
}

impl Format {
    pub const HALF: Format = Format { width: 16, fraction_bits: 10 };
    const DOUBLE: Format = Format { width: 64, fraction_bits: 52 };
    /// It has no infinity: its top exponent holds numbers, and one NaN.
    const E4M3: Format = Format { width: 8, fraction_bits: 3 };

    pub fn of(ty: ScalarType) -> Option<Format> {
        let ScalarKind::Float(encoding) = ty.kind else { return None };
        let fraction_bits = match (encoding, ty.width) {
            (None, 16) => 10,
            (None, 32) => 23,
            (None, 64) => 52,
            (Some(FPEncoding::BFloat16KHR), 16) => 7,
            (Some(FPEncoding::Float8E4M3EXT), 8) => 3,
            (Some(FPEncoding::Float8E5M2EXT), 8) => 2,
            _ => return None,
        };
        Some(Format { width: ty.width, fraction_bits })
    }

    fn sign(self) -> u64 {
        1 << (self.width - 1)
    }

    /// The first magnitude that is not a finite number.
    fn overflow(self) -> u64 {
        self.sign() - if self == Format::E4M3 { 1 } else { 1 << self.fraction_bits }
    }

    /// The power of two of the smallest step.
    fn least_exponent(self) -> i32 {
        2 - (1 << (self.width - self.fraction_bits - 2)) - self.fraction_bits as i32
    }

    /// A finite magnitude as `significand * 2^exponent`.
    fn split(self, magnitude: u64) -> (u64, i32) {
        let doublings = (magnitude >> self.fraction_bits).saturating_sub(1);
        (magnitude - (doublings << self.fraction_bits), self.least_exponent() + doublings as i32)
    }

    pub fn decode(self, bits: u64) -> f64 {
        let (is_negative, magnitude) = (bits & self.sign() != 0, bits & (self.sign() - 1));
        if magnitude < self.overflow() {
            let (significand, exponent) = self.split(magnitude);
            return f64::from_bits(Format::DOUBLE.round(is_negative, significand, exponent));
        }
        let value = if magnitude == self.overflow() && self != Format::E4M3 { f64::INFINITY } else { f64::NAN };
        if is_negative { -value } else { value }
    }

    pub fn encode(self, value: f64) -> u64 {
        if value.is_nan() {
            return self.overflow() | 1 << (self.fraction_bits - 1);
        }
        let (significand, exponent) = Format::DOUBLE.split(value.abs().to_bits());
        self.round(value.is_sign_negative(), significand, exponent)
    }

    /// The bits of the value nearest to `significand * 2^exponent`.
    pub fn round(self, is_negative: bool, significand: u64, exponent: i32) -> u64 {
        let sign = if is_negative { self.sign() } else { 0 };
        let Some(top) = significand.checked_ilog2() else { return sign };
        let step = (exponent + top as i32 - self.fraction_bits as i32).max(self.least_exponent());
        let steps = match step - exponent {
            shift @ ..=0 => u128::from(significand) << -shift,
            shift @ 1..=65 => {
                let wide = u128::from(significand);
                (wide + (1 << (shift - 1)) - 1 + (wide >> shift & 1)) >> shift
            }
            _ => 0,
        };
        // The leading one, and any carry from rounding, add to the exponent.
        let magnitude = (((step - self.least_exponent()) as u128) << self.fraction_bits) + steps;
        sign | magnitude.min(self.overflow().into()) as u64
    }
}
