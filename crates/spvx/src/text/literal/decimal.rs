//! Prints a float as C's `%.*g` does.

use super::print_integer;

/// Appends the finite, non-negative `value` with at most `precision` significant digits.
pub fn print(out: &mut Vec<u8>, value: f64, precision: u32) {
    if value < 1e9 && value == f64::from(value as u32) {
        return print_integer(out, value as u32);
    }
    let (digits, exponent) = round_in_integers(value, precision).unwrap_or_else(|| round_by_format(value, precision));
    let mut buffer = itoa::Buffer::new();
    let digits = buffer.format(digits).trim_end_matches('0').as_bytes();
    let is_fixed = (-4..precision as i32).contains(&exponent);
    let whole = if is_fixed { exponent + 1 } else { 1 };
    let (before, after) = digits.split_at((whole.max(0) as usize).min(digits.len()));
    out.extend_from_slice(before);
    out.resize(out.len() + whole.max(1) as usize - before.len(), b'0');
    if !after.is_empty() {
        out.push(b'.');
        out.resize(out.len() + (-whole).max(0) as usize, b'0');
        out.extend_from_slice(after);
    }
    if !is_fixed {
        out.extend_from_slice(if exponent < 0 { b"e-" } else { b"e+" });
        out.resize(out.len() + usize::from(exponent.abs() < 10), b'0');
        print_integer(out, exponent.abs());
    }
}

/// The leading digits and the decimal exponent of the first. This covers the magnitudes that shaders
/// hold, at a fraction of the cost of the formatter.
fn round_in_integers(value: f64, precision: u32) -> Option<(u64, i32)> {
    let bits = value.to_bits();
    let (significand, power_of_two) = (bits & ((1 << 52) - 1) | 1 << 52, (bits >> 52) as i32 - 1023);
    // 1233 / 4096 is just under log10(2); the loop mends an estimate that is one off.
    let mut exponent = (power_of_two * 1233) >> 12;
    loop {
        let scale = u32::try_from(precision as i32 - 1 - exponent).ok()?;
        let shift = u32::try_from(52 - power_of_two - scale as i32).ok().filter(|shift| (1..128).contains(shift))?;
        let scaled = u128::from(significand) * u128::from(5u64.checked_pow(scale)?);
        let (whole, rest, half) = ((scaled >> shift) as u64, scaled & ((1 << shift) - 1), 1 << (shift - 1));
        let limit = 10u64.pow(precision);
        if (limit / 10..limit).contains(&whole) {
            let rounded = whole + u64::from(rest > half || (rest == half && whole % 2 == 1));
            return Some((rounded, exponent + i32::from(rounded == limit)));
        }
        exponent += if whole < limit { -1 } else { 1 };
    }
}

fn round_by_format(value: f64, precision: u32) -> (u64, i32) {
    let text = format!("{value:.*e}", precision as usize - 1).replace('.', "");
    let parts =
        text.split_once('e').and_then(|(digits, exponent)| Some((digits.parse().ok()?, exponent.parse().ok()?)));
    parts.expect("a finite float prints as digits and an exponent")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integer_rounding_agrees_with_the_formatter() {
        let mut random = fastrand::Rng::with_seed(1);
        let normalize =
            |(digits, exponent): (u64, i32)| (digits.to_string().trim_end_matches('0').to_owned(), exponent);
        let mut compared = 0;
        for _ in 0..100_000 {
            let double = f64::from_bits(random.u64(960 << 52..1090 << 52) & (u64::MAX << random.u32(..52)));
            for (value, precision) in [(double, 17), (f64::from(double as f32), 9)] {
                if let Some(fast) = round_in_integers(value, precision) {
                    assert_eq!(normalize(fast), normalize(round_by_format(value, precision)), "{value:e}");
                    compared += 1;
                }
            }
        }
        assert!(compared > 100_000);
    }
}
