//! Parses integers: decimal, `0x` hexadecimal and `0` octal.

use super::LiteralError;

#[inline]
pub fn parse(text: &[u8], width: u32, signed: bool) -> Result<u64, LiteralError> {
    let all_ones = u64::MAX >> (64 - width);
    let (value, highest) = match text {
        [b'-', digits @ ..] => {
            let magnitude = magnitude(digits)?;
            let fits = signed && magnitude <= (all_ones >> 1) + 1;
            return if fits { Ok(magnitude.wrapping_neg()) } else { Err(LiteralError::OutOfRange) };
        }
        // Hexadecimal gives the bits, so it may set the sign.
        [b'0', b'x' | b'X', ..] => (magnitude(text)?, all_ones),
        [b'+', digits @ ..] | digits => (magnitude(digits)?, all_ones >> u32::from(signed)),
    };
    match value {
        _ if value > highest => Err(LiteralError::OutOfRange),
        _ if signed && value > all_ones >> 1 => Ok(value | !all_ones),
        _ => Ok(value),
    }
}

/// A number of one word.
#[inline]
pub fn parse_unsigned(text: &[u8]) -> Result<u32, LiteralError> {
    parse(text, 32, false).map(|value| value as u32)
}

#[inline]
fn magnitude(text: &[u8]) -> Result<u64, LiteralError> {
    let (radix, digits) = match text {
        [] | [b'0', b'x' | b'X'] => return Err(LiteralError::Malformed),
        [b'0', b'x' | b'X', digits @ ..] => (16, digits),
        [b'0', digits @ ..] => (8, digits),
        digits => (10, digits),
    };
    digits.iter().try_fold(0u64, |value, &byte| {
        let digit = char::from(byte).to_digit(radix).ok_or(LiteralError::Malformed)?;
        value
            .checked_mul(radix.into())
            .and_then(|value| value.checked_add(digit.into()))
            .ok_or(LiteralError::OutOfRange)
    })
}
