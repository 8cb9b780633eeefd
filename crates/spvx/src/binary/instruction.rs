//! One instruction: a view of a module's words, or a new one.

use super::{LiteralString, push_string};
use crate::grammar::Grammar;
use crate::spirv::{Id, Op};
use std::fmt;

/// An instruction within a module.
///
/// Operands are addressed by word, as in the specification's tables, with the opcode as word 0.
/// Reading past the end gives zero, so code for valid modules cannot panic on faulty ones.
#[derive(Clone, Copy)]
pub struct Instruction<'a> {
    words: &'a [u32],
    offset: u32,
    op: Op,
    result_word: u8,
}

impl<'a> Instruction<'a> {
    /// Stands in for a missing instruction: an `OpNop` of no words.
    pub const NONE: Instruction<'static> = Instruction { words: &[], offset: 0, op: Op::Nop, result_word: 0 };

    /// The instruction that starts at word `offset` of `module`.
    #[inline(always)]
    pub(super) fn at(module: &'a [u32], offset: usize, grammar: &Grammar) -> Option<Self> {
        let first = *module.get(offset)?;
        let words = module.get(offset..offset + (first >> 16) as usize)?;
        let op = Op(first as u16);
        Some(Instruction { words, offset: offset as u32, op, result_word: grammar.result_word(op) })
    }

    /// Other words, standing in this instruction's place and with its result.
    pub(crate) fn with_words(self, words: &[u32]) -> Instruction<'_> {
        let op = Op(words.first().map_or(0, |&first| first as u16));
        Instruction { words, offset: self.offset, op, result_word: self.result_word }
    }

    /// The same instruction, whose opcode is `op`. If that is a constant, code that is inlined need not test it.
    #[inline(always)]
    pub(crate) fn known_as(self, op: Op) -> Self {
        Instruction { op, ..self }
    }

    /// The opcode.
    #[inline]
    pub fn op(self) -> Op {
        self.op
    }

    /// All its words.
    #[inline]
    pub fn words(self) -> &'a [u32] {
        self.words
    }

    /// How many words it has.
    #[inline]
    pub fn word_count(self) -> usize {
        self.words.len()
    }

    /// Where it starts, in words from the start of the module.
    #[inline]
    pub fn offset(self) -> usize {
        self.offset as usize
    }

    /// Where the next instruction starts.
    #[inline]
    pub fn end(self) -> usize {
        self.offset() + self.words.len()
    }

    /// Word `index`, if there is one.
    #[inline]
    pub fn get(self, index: usize) -> Option<u32> {
        self.words.get(index).copied()
    }

    /// Word `index`, or zero.
    #[inline]
    pub fn word(self, index: usize) -> u32 {
        self.get(index).unwrap_or(0)
    }

    /// The words from `index` on.
    #[inline]
    pub fn words_from(self, index: usize) -> &'a [u32] {
        self.words.get(index..).unwrap_or_default()
    }

    /// Word `index` as an id, or [`Id::NONE`].
    #[inline]
    pub fn id(self, index: usize) -> Id {
        Id(self.word(index))
    }

    /// The words from `index` on, as ids.
    #[inline]
    pub fn ids_from(self, index: usize) -> impl ExactSizeIterator<Item = Id> + DoubleEndedIterator + Clone + 'a {
        self.words_from(index).iter().map(|&word| Id(word))
    }

    /// The string that starts at word `index`; empty if there is no terminated one.
    #[inline]
    pub fn string(self, index: usize) -> LiteralString<'a> {
        LiteralString::read(self.words_from(index)).unwrap_or_default()
    }

    /// The id that it defines.
    #[inline]
    pub fn result_id(self) -> Option<Id> {
        self.get(self.result_word()?).map(Id)
    }

    /// The type of that id.
    #[inline]
    pub fn result_type(self) -> Option<Id> {
        self.get(1).filter(|_| self.result_word == 2).map(Id)
    }

    /// The word that holds the result id.
    #[inline]
    pub fn result_word(self) -> Option<usize> {
        (self.result_word != 0).then_some(usize::from(self.result_word))
    }
}

impl fmt::Debug for Instruction<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {:?}", self.op(), self.words_from(1))
    }
}

/// A run of instructions.
#[derive(Clone)]
pub struct Instructions<'a> {
    /// The module up to the end of the run.
    pub(super) words: &'a [u32],
    pub(super) offset: usize,
    pub(super) grammar: &'a Grammar,
}

impl<'a> Iterator for Instructions<'a> {
    type Item = Instruction<'a>;

    #[inline]
    fn next(&mut self) -> Option<Instruction<'a>> {
        let instruction = Instruction::at(self.words, self.offset, self.grammar).filter(|i| i.word_count() != 0)?;
        self.offset = instruction.end();
        Some(instruction)
    }
}

/// An instruction that is not yet in a module.
///
/// ```
/// use spvx::binary::InstructionBuf;
/// use spvx::spirv::{Decoration, Id, Op};
///
/// let binding = InstructionBuf::new(Op::Decorate).id(Id(7)).word(Decoration::Binding).word(2u32);
/// assert_eq!(binding.operands, [7, 33, 2]);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InstructionBuf {
    /// The opcode.
    pub op: Op,
    /// The words after the first.
    pub operands: Vec<u32>,
}

impl InstructionBuf {
    /// An instruction without operands.
    pub fn new(op: Op) -> Self {
        InstructionBuf { op, operands: Vec::new() }
    }

    /// Appends an id.
    pub fn id(self, id: Id) -> Self {
        self.word(id.0)
    }

    /// Appends a literal, an enumerant or a mask.
    pub fn word(mut self, word: impl Into<u32>) -> Self {
        self.operands.push(word.into());
        self
    }

    /// Appends a string, up to its first nul.
    pub fn string(mut self, text: &str) -> Self {
        push_string(&mut self.operands, text.split('\0').next().unwrap_or_default().as_bytes());
        self
    }
}

impl From<Instruction<'_>> for InstructionBuf {
    fn from(instruction: Instruction<'_>) -> Self {
        InstructionBuf { op: instruction.op(), operands: instruction.words_from(1).to_vec() }
    }
}
