//! Modules written as hexadecimal text, as in a C array or a debugger's dump.

use super::{AssembleError, SyntaxError};
use crate::binary::{ByteOrder, MAGIC};

fn is_separator(byte: &u8) -> bool {
    byte.is_ascii_whitespace() || matches!(byte, b',' | 0)
}

/// Whether `text` starts as a hex stream does, and as neither a binary nor assembly can.
pub fn is_hex_stream(text: &[u8]) -> bool {
    matches!(text.iter().find(|byte| !is_separator(byte)), Some(b'0' | b'x' | b'X'))
}

/// The bytes of a stream of `0x07230203` words, of `0x03` bytes, or of bare pairs of digits, separated
/// by commas or white space. The prefix may be a bare `x`; the first number shows which form it is.
pub fn parse_hex_stream(text: &[u8]) -> Result<Vec<u8>, AssembleError> {
    let mut bytes = Vec::with_capacity(text.len() / 2);
    let mut digits_per_number = None;
    let mut start = 0;
    for token in text.split(is_separator) {
        let place = start..start + token.len();
        start = place.end + 1;
        let fail = |expected: &str| {
            AssembleError::from(SyntaxError::new(
                text,
                place.clone(),
                format!("expected {expected} in this hex stream"),
            ))
        };
        let prefixed = match token {
            [] => continue,
            [b'0', b'x' | b'X', digits @ ..] | [b'x' | b'X', digits @ ..] => Some(digits),
            _ => None,
        };
        let form = *digits_per_number.get_or_insert(prefixed.map(|digits| if digits.len() > 2 { 8 } else { 2 }));
        match (form, prefixed.and_then(|digits| number(digits, form?))) {
            (Some(8), Some(word)) => bytes.extend(word.to_le_bytes()),
            (Some(_), Some(byte)) => bytes.push(byte as u8),
            (Some(most), None) => return Err(fail(&format!("`0x` and at most {most} digits"))),
            (None, _) => {
                for pair in token.chunks(2) {
                    let byte = number(pair, 2).filter(|_| pair.len() == 2);
                    bytes.push(byte.ok_or_else(|| fail("pairs of digits"))? as u8);
                }
            }
        }
    }
    // Text has no byte order of its own: bare words such as `07230203` are not a big-endian file.
    if ByteOrder::of(&bytes) == Some(ByteOrder::Big) {
        bytes.chunks_exact_mut(size_of_val(&MAGIC)).for_each(<[u8]>::reverse);
    }
    Ok(bytes)
}

fn number(digits: &[u8], most: usize) -> Option<u32> {
    let value = digits.iter().try_fold(0u32, |value, &digit| Some(value << 4 | char::from(digit).to_digit(16)?));
    value.filter(|_| (1..=most).contains(&digits.len()))
}
