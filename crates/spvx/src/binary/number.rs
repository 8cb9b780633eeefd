//! Literal numbers whose width and kind come from a type.

use crate::spirv::{FPEncoding, Op};

/// How the bits of a number are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NumberKind {
    /// An unsigned integer.
    Unsigned,
    /// An integer in two's complement.
    Signed,
    /// A float: IEEE 754 unless an encoding is named.
    Float(Option<FPEncoding>),
}

/// A scalar numeric type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NumberType {
    /// How its bits are read.
    pub kind: NumberKind,
    /// How many bits it has.
    pub width: u32,
}

#[allow(missing_docs)]
impl NumberType {
    pub const U32: NumberType = NumberType { kind: NumberKind::Unsigned, width: 32 };
    pub const I32: NumberType = NumberType { kind: NumberKind::Signed, width: 32 };
    pub const F32: NumberType = NumberType { kind: NumberKind::Float(None), width: 32 };
}

impl NumberType {
    /// The type that the words of an `OpTypeInt` or `OpTypeFloat` declare.
    #[inline]
    pub fn declared_by(instruction: &[u32]) -> Option<NumberType> {
        let &[first, _, width, ref rest @ ..] = instruction else { return None };
        let kind = match (Op(first as u16), rest) {
            (Op::TypeInt, [0]) => NumberKind::Unsigned,
            (Op::TypeInt, [_]) => NumberKind::Signed,
            (Op::TypeFloat, []) => NumberKind::Float(None),
            (Op::TypeFloat, &[encoding]) => NumberKind::Float(Some(FPEncoding(encoding))),
            _ => return None,
        };
        Some(NumberType { kind, width })
    }

    /// How many words a literal takes.
    #[inline]
    pub fn word_count(self) -> usize {
        self.width.div_ceil(32) as usize
    }

    /// Whether it is an integer type.
    pub fn is_integer(self) -> bool {
        !matches!(self.kind, NumberKind::Float(_))
    }
}

/// A literal number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Number<'a> {
    /// Its type.
    pub ty: NumberType,
    /// Its words, the least significant first.
    pub words: &'a [u32],
}

impl Number<'_> {
    /// The words as one integer, if there are one or two.
    #[inline]
    pub fn bits(self) -> Option<u64> {
        match *self.words {
            [low] => Some(low.into()),
            [low, high] => Some(u64::from(high) << 32 | u64::from(low)),
            _ => None,
        }
    }

    /// Whether the bits above the width repeat the sign of a signed integer, and are otherwise zero.
    #[inline]
    pub fn is_extended(self) -> bool {
        let (spare, Some(&last)) = (self.ty.width.wrapping_neg() % 32, self.words.last()) else { return true };
        match self.ty.kind {
            NumberKind::Signed => ((last << spare) as i32 >> spare) as u32 == last,
            _ => last << spare >> spare == last,
        }
    }
}
