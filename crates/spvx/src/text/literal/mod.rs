//! Numbers as text, in both directions.

mod decimal;
mod float;
mod integer;

pub(crate) use integer::parse_unsigned;

use crate::binary::{Number, NumberKind, NumberType};
use float::Format;

/// Why text is not a literal of some type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LiteralError {
    Malformed,
    OutOfRange,
    /// The syntax has no literals of this type.
    UnsupportedType,
}

/// The bits of a literal, extended to 64 as the binary form extends them to whole words.
#[inline]
pub(crate) fn parse(text: &[u8], ty: NumberType) -> Result<u64, LiteralError> {
    match ty.kind {
        _ if !(1..=64).contains(&ty.width) => Err(LiteralError::UnsupportedType),
        NumberKind::Float(_) => Format::of(ty).ok_or(LiteralError::UnsupportedType)?.parse(text),
        kind => integer::parse(text, ty.width, kind == NumberKind::Signed),
    }
}

/// Appends a literal; nothing if the syntax has none of its type.
pub(crate) fn print(out: &mut Vec<u8>, number: Number) {
    let Some(bits) = number.bits() else { return };
    match (number.ty.kind, number.words.len()) {
        (NumberKind::Unsigned, _) => print_integer(out, bits),
        (NumberKind::Signed, 1) => print_integer(out, bits as i32),
        (NumberKind::Signed, _) => print_integer(out, bits as i64),
        (NumberKind::Float(_), 1) => Format::printed_for(number.ty).map_or((), |format| format.print(out, bits)),
        (NumberKind::Float(_), _) => Format::DOUBLE.print(out, bits),
    }
}

#[inline]
pub(crate) fn print_integer(out: &mut Vec<u8>, value: impl itoa::Integer) {
    out.extend_from_slice(itoa::Buffer::new().format(value).as_bytes());
}

/// Whether the printed literal parses back to the same words.
pub(crate) fn survives_text(number: Number) -> bool {
    let has_syntax = number.ty.is_integer() || Format::of(number.ty).is_some();
    has_syntax && number.bits().is_some() && number.is_extended()
}

/// Whether a float type's width is the one that its encoding fixes.
pub(crate) fn encoding_fits_width(ty: NumberType) -> bool {
    !matches!(ty.kind, NumberKind::Float(Some(_))) || Format::of(ty).is_some()
}
