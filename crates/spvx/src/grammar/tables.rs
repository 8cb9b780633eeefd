//! The layout of a grammar's tables. Rows refer to each other by index, so they hold no pointer.

use super::{OperandClass, OperandKind, Quantifier};
use std::borrow::Cow;
use std::fmt;

/// A run of rows in another table, or of bytes in the text.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Span(u32);

impl Span {
    const LEN_BITS: u32 = 12;
    pub const MAX_LEN: usize = (1 << Self::LEN_BITS) - 1;
    pub const MAX_START: usize = (u32::MAX >> Self::LEN_BITS) as usize;

    #[inline]
    pub const fn range(self) -> std::ops::Range<usize> {
        let start = (self.0 >> Self::LEN_BITS) as usize;
        start..start + (self.0 as usize & Self::MAX_LEN)
    }
}

pub const fn span(start: usize, len: usize) -> Span {
    Span((start << Span::LEN_BITS | len) as u32)
}

/// Prints as the expression that makes it; the generator relies on that.
impl fmt::Debug for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "span({}, {})", self.range().start, self.range().len())
    }
}

/// What an instruction looks like while it holds only ids and plain integers.
#[derive(Clone, Copy, Debug, Default)]
pub struct Shape {
    /// The fewest and most words for which this holds. The range is empty if it never does.
    pub min: u16,
    pub max: u16,
    /// Bit n is set if word n refers to an id. Bit 31 stands for all later words.
    pub ids: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Declares {
    #[default]
    Other,
    Type,
    Constant,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct InstructionRow {
    pub number: u32,
    pub name: Span,
    pub operands: Span,
    pub shape: Shape,
    pub gate: u16,
    /// The word that holds the result id: 0 for none, 2 if a result type precedes it.
    pub result: u8,
    pub declares: Declares,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct OperandRow {
    pub name: Span,
    pub kind: OperandKind,
    pub class: OperandClass,
    pub quantifier: Quantifier,
}

#[derive(Clone, Copy, Debug)]
pub struct KindRow {
    pub name: Span,
    pub class: OperandClass,
    /// Sorted by value.
    pub enumerants: Span,
    /// Bit n is set if the enumerant of [`rank`] n exists.
    pub ranks: u64,
}

#[derive(Clone, Copy, Debug)]
pub struct EnumerantRow {
    pub value: u32,
    pub name: Span,
    pub operands: Span,
    pub gate: u16,
}

/// What a module needs before it may use something. Row 0 asks for nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GateRow {
    /// Version words; `u32::MAX` for "in no version" and "never removed".
    pub first: u32,
    pub last: u32,
    pub capabilities: Span,
    pub extensions: Span,
}

/// How an `OpExtInstImport` name selects a set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Matching {
    Exact,
    /// A revision number follows.
    Prefix,
    /// Case and punctuation are unknown: only the name of the grammar file was.
    Loose,
}

#[derive(Clone, Copy, Debug)]
pub struct SetRow {
    pub import: Span,
    pub matching: Matching,
    pub non_semantic: bool,
    /// Sorted by number.
    pub instructions: Span,
}

/// A name or an alias. `row` indexes the instructions or the enumerants, by `scope`.
#[derive(Clone, Copy, Debug)]
pub struct NameRow {
    pub name: Span,
    pub scope: u16,
    pub row: u16,
}

pub const CORE_SCOPE: u16 = u16::MAX;
pub const FIRST_SET_SCOPE: u16 = 0x8000;

/// The text ends in this many spare bytes, so that a name can be copied as a fixed-size block.
pub const TEXT_PADDING: usize = 32;

#[derive(Clone, Default)]
pub struct Tables {
    pub text: Cow<'static, str>,
    /// Row 0 stands for an unknown instruction.
    pub instructions: Cow<'static, [InstructionRow]>,
    /// The instruction row of each core opcode.
    pub opcodes: Cow<'static, [u16]>,
    /// [`InstructionRow::result`] of each core opcode, which every pass over a module needs.
    pub result_words: Cow<'static, [u8]>,
    pub operands: Cow<'static, [OperandRow]>,
    pub kinds: Cow<'static, [KindRow]>,
    pub enumerants: Cow<'static, [EnumerantRow]>,
    pub gates: Cow<'static, [GateRow]>,
    pub capabilities: Cow<'static, [u32]>,
    pub extensions: Cow<'static, [Span]>,
    pub sets: Cow<'static, [SetRow]>,
    pub names: Cow<'static, [NameRow]>,
    /// An open-addressed table of name rows plus one, by [`hash_name`]. Its size is a power of two.
    pub name_slots: Cow<'static, [u16]>,
    /// Tool names, by the high half of the generator word.
    pub generators: Cow<'static, [Span]>,
}

/// Orders the values of a kind so that the common ones fall below 64.
#[inline]
pub fn rank(class: OperandClass, value: u32) -> u32 {
    if class == OperandClass::Mask { 32 - value.leading_zeros() } else { value }
}

#[inline]
pub fn hash_name(scope: u16, name: &[u8]) -> usize {
    let (head, tail) = match (name.first_chunk(), name.last_chunk()) {
        (Some(head), Some(tail)) => (u64::from_le_bytes(*head), u64::from_le_bytes(*tail)),
        _ => match (name.first_chunk(), name.last_chunk()) {
            (Some(head), Some(tail)) => (u32::from_le_bytes(*head).into(), u32::from_le_bytes(*tail).into()),
            _ => (name.iter().fold(0, |sum, &byte| sum << 8 | u64::from(byte)), 0),
        },
    };
    let seed = u64::from(scope) << 32 | name.len() as u64;
    let product = u128::from(head ^ 0x9E37_79B9_7F4A_7C15) * u128::from(tail ^ seed ^ 0xD6E8_FEB8_6659_FD93);
    (((product >> 64) as u64 ^ product as u64) >> 16) as usize
}
