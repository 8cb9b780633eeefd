//! The values of an argument, and how results are compared with them.
//!
//! piglit's own runner takes `tolerance 4 ulp` for an absolute difference of 4. Here it is four floats apart.

use anyhow::{Context, Result, bail, ensure};
use half::f16;

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Integer,
    Float,
}

#[derive(Clone, Copy)]
enum Tolerance {
    Absolute(f64),
    Ulps(u64),
}

#[derive(Clone)]
pub struct Values {
    class: Class,
    /// The size of a lane.
    bytes: usize,
    lanes: usize,
    /// How many scalars or vectors there are.
    pub length: usize,
    /// The bits of the lanes, which repeat. There are none for `NULL`.
    pattern: Vec<u64>,
    tolerance: Tolerance,
}

fn integer(text: &str) -> Result<i128> {
    let digits = text.trim_start_matches(['-', '+']).to_ascii_lowercase();
    let magnitude = digits.strip_prefix("0x").map_or_else(|| digits.parse(), |hex| i128::from_str_radix(hex, 16))?;
    Ok(if text.starts_with('-') { -magnitude } else { magnitude })
}

fn float(text: &str) -> Result<f64> {
    let Some((sign, hex)) = text.split_once("0x") else { return Ok(text.parse()?) };
    let (digits, exponent) = hex.split_once('p').unwrap_or((hex, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let exponent = exponent.parse::<i32>()? - 4 * fraction.len() as i32;
    Ok(integer(&format!("{sign}0x{whole}{fraction}"))? as f64 * 2f64.powi(exponent))
}

impl Values {
    /// Reads `TYPE[LENGTH] [repeat] VALUES... [tolerance N [ulp]]`.
    pub fn parse(words: &[&str]) -> Result<Values> {
        let (declaration, words) = words.split_first().context("the type is missing")?;
        let (ty, length) = declaration.trim_end_matches(']').split_once('[').unwrap_or((declaration, "1"));
        let scalar = ty.trim_end_matches(|c: char| c.is_ascii_digit());
        let (class, bytes) = match scalar.trim_start_matches('u') {
            "char" => (Class::Integer, 1),
            "short" => (Class::Integer, 2),
            "int" => (Class::Integer, 4),
            "long" => (Class::Integer, 8),
            "half" => (Class::Float, 2),
            "float" => (Class::Float, 4),
            "double" => (Class::Float, 8),
            _ => bail!("the type `{ty}` is unknown"),
        };
        let (words, tolerance) = match words {
            [words @ .., "tolerance", ulps, "ulp"] => (words, Tolerance::Ulps(ulps.parse()?)),
            [words @ .., "tolerance", difference] => (words, Tolerance::Absolute(difference.parse()?)),
            _ => (words, Tolerance::Ulps(0)),
        };
        let bits = |word: &&str| {
            Ok(match (class, bytes) {
                (Class::Integer, _) => integer(word)? as u64 & u64::MAX >> (64 - 8 * bytes),
                (_, 2) => f16::from_f64(float(word)?).to_bits().into(),
                (_, 4) => (float(word)? as f32).to_bits().into(),
                _ => float(word)?.to_bits(),
            })
        };
        let pattern =
            words.iter().filter(|word| !matches!(**word, "repeat" | "NULL")).map(bits).collect::<Result<_>>()?;
        Ok(Values {
            class,
            bytes,
            lanes: ty[scalar.len()..].parse().unwrap_or(1),
            length: length.parse()?,
            pattern,
            tolerance,
        })
    }

    pub fn is_null(&self) -> bool {
        self.pattern.is_empty()
    }

    pub fn size(&self) -> usize {
        self.length * self.lanes.next_power_of_two() * self.bytes
    }

    /// The offset and the bits of each lane.
    fn lanes(&self) -> impl Iterator<Item = (usize, u64)> {
        let offset = |at: usize| (at / self.lanes * self.lanes.next_power_of_two() + at % self.lanes) * self.bytes;
        (0..self.length * self.lanes).map(offset).zip(self.pattern.iter().copied().cycle())
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = vec![0; self.size()];
        self.lanes()
            .for_each(|(at, bits)| bytes[at..][..self.bytes].copy_from_slice(&bits.to_le_bytes()[..self.bytes]));
        bytes
    }

    fn float(&self, bits: u64) -> f64 {
        match self.bytes {
            2 => f16::from_bits(bits as u16).into(),
            4 => f32::from_bits(bits as u32).into(),
            _ => f64::from_bits(bits),
        }
    }

    fn agrees(&self, expected: u64, found: u64) -> bool {
        let (sign, a, b) = (1 << (8 * self.bytes - 1), self.float(expected), self.float(found));
        let rank = |bits: u64| if bits & sign == 0 { i128::from(bits) } else { -i128::from(bits ^ sign) };
        match self.tolerance {
            _ if self.class == Class::Integer => expected == found,
            _ if !a.is_finite() || !b.is_finite() => a == b || a.is_nan() && b.is_nan(),
            Tolerance::Absolute(difference) => (a - b).abs() <= difference,
            Tolerance::Ulps(ulps) => rank(expected).abs_diff(rank(found)) <= ulps.into(),
        }
    }

    /// Fails at the first lane of `result` that is not as expected. Where an erratum's first value is expected its
    /// second will do, and those lanes are counted.
    pub fn check(&self, result: &[u8], errata: &[[&str; 2]]) -> Result<usize> {
        let mut corrections = 0;
        ensure!(result.len() >= self.size(), "the buffer is too small");
        for (index, (at, expected)) in self.lanes().enumerate() {
            let found = result[at..][..self.bytes].iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
            let show = |bits| {
                if self.class == Class::Float { format!("{:e}", self.float(bits)) } else { format!("{bits:#x}") }
            };
            if !self.agrees(expected, found) {
                let is_erratum = errata.iter().any(|erratum| [expected, found].map(show) == *erratum);
                ensure!(is_erratum, "value {index} is {}, not {}", show(found), show(expected));
                corrections += 1;
            }
        }
        Ok(corrections)
    }
}

#[cfg(test)]
mod tests {
    use super::Values;

    #[test]
    fn counts_ulps_and_skips_padding() {
        let expected = Values::parse(&["float3[1]", "0x1.8p1", "nan", "-inf", "tolerance", "2", "ulp"]).unwrap();
        let result = |ulps: u32| [3f32.to_bits() + ulps, f32::NAN.to_bits(), f32::NEG_INFINITY.to_bits(), 7];
        assert!(expected.check(bytemuck::cast_slice(&result(2)), &[]).is_ok());
        assert!(expected.check(bytemuck::cast_slice(&result(3)), &[]).is_err());
    }
}
