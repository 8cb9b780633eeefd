//! Splits an instruction into typed operands.

use super::{Instruction, LiteralString, Module, Number, NumberType};
use crate::grammar::tables::{OperandRow, Shape};
use crate::grammar::{EnumerantInfo, Expected, Grammar, Import, InstructionInfo};
use crate::grammar::{OperandClass, OperandInfo, Quantifier, mask_parts};
use crate::spirv::{Id, Op};
use std::fmt;

/// One operand of an instruction.
#[derive(Clone, Copy, Debug)]
pub struct Operand<'a> {
    /// What the grammar says of it.
    pub info: OperandInfo<'a>,
    /// Its first word within the instruction.
    pub word: usize,
    /// What it holds.
    pub value: Value<'a>,
}

/// What an operand holds.
#[derive(Clone, Copy, Debug)]
pub enum Value<'a> {
    /// The id that the instruction defines.
    Result(Id),
    /// An id that it refers to, its result type included.
    Id(Id),
    /// An unsigned integer of one word.
    Integer(u32),
    /// A number of some other type.
    Number(Number<'a>),
    /// A string.
    String(LiteralString<'a>),
    /// An enumerant.
    Enumerant(EnumerantInfo<'a>),
    /// A mask, all of whose bits are known.
    Mask(u32),
    /// The number of an extended instruction. Only in a non-semantic set may it be unknown.
    ExtInst(u32, Option<InstructionInfo<'a>>),
    /// The opcode within an `OpSpecConstantOp`.
    Opcode(InstructionInfo<'a>),
}

/// An instruction does not match the grammar.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OperandError {
    /// The word within the instruction at which decoding stopped.
    pub word: usize,
    /// The kind of mismatch.
    pub fault: OperandFault,
    message: Box<str>,
}

/// A kind of mismatch between an instruction and the grammar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OperandFault {
    /// The grammar has no such opcode.
    UnknownOpcode,
    /// The grammar has no such enumerant or mask bit.
    UnknownValue,
    /// The extended set has no such instruction.
    UnknownExtInst,
    /// The set operand is not an earlier import of a known set.
    UnknownSet,
    /// The opcode cannot stand in an `OpSpecConstantOp`.
    NotSpecOp,
    /// The instruction ends before a required operand does.
    TooFewWords,
    /// Words follow the last operand.
    TooManyWords,
    /// A string has no terminator.
    UnterminatedString,
    /// The type that gives a literal its width is not an earlier numeric type.
    UntypedLiteral,
}

impl fmt::Display for OperandError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for OperandError {}

/// The operands of one instruction. Nothing follows an error.
pub struct Operands<'a> {
    module: &'a Module<'a>,
    instruction: Instruction<'a>,
    /// `usize::MAX` once the iterator has ended.
    word: usize,
    expected: Expected<'a>,
}

impl Module<'_> {
    /// The operands of `instruction`, in the order of its words.
    #[inline]
    pub fn operands<'m>(&'m self, instruction: Instruction<'m>) -> Operands<'m> {
        let expected = Expected::new(self.grammar(), self.grammar().row(instruction.op()).operands);
        Operands { module: self, instruction, word: 1, expected }
    }

    /// Calls `visit` with the word and value of each id that `instruction` refers to: all but its result.
    #[inline]
    pub fn for_each_id(&self, instruction: Instruction, mut visit: impl FnMut(usize, Id)) -> Result<(), OperandError> {
        let shape = self.grammar().row(instruction.op()).shape;
        if shape.fits(instruction.word_count()) {
            shape.for_each_id(instruction.words(), visit);
            return Ok(());
        }
        for operand in self.operands(instruction) {
            if let Operand { word, value: Value::Id(id), .. } = operand? {
                visit(word, id);
            }
        }
        Ok(())
    }
}

impl Shape {
    /// Whether an instruction of this many words holds only ids and plain integers, and all it needs.
    #[inline]
    pub(crate) fn fits(self, word_count: usize) -> bool {
        (usize::from(self.min)..=usize::from(self.max)).contains(&word_count)
    }

    #[inline]
    pub(crate) fn for_each_id(self, words: &[u32], mut visit: impl FnMut(usize, Id)) {
        let mut ids = self.ids & !u32::MAX.unbounded_shl(words.len().min(31) as u32);
        while ids != 0 {
            let word = ids.trailing_zeros() as usize;
            visit(word, Id(words[word]));
            ids &= ids - 1;
        }
        if words.len() > 31 && self.ids >> 31 != 0 {
            (31..words.len()).for_each(|word| visit(word, Id(words[word])));
        }
    }
}

impl<'a> Iterator for Operands<'a> {
    type Item = Result<Operand<'a>, OperandError>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let (word, grammar, instruction) = (self.word, self.module.grammar(), self.instruction);
        // Most operands are ids. A test for them is cheaper, and better predicted, than a jump by class.
        if let Some(id) = instruction.get(word).map(Id)
            && let Some(row) = self.expected.next_if_id()
        {
            self.word += 1;
            let value = if row.class == OperandClass::Result { Value::Result(id) } else { Value::Id(id) };
            return Some(Ok(Operand { info: OperandInfo { grammar, row }, word, value }));
        }
        let (fault, row) = match (self.expected.next(), instruction.get(word)) {
            (Some(row), Some(value)) => match self.decode(row, value) {
                Ok((value, words)) => {
                    self.word += words;
                    return Some(Ok(Operand { info: OperandInfo { grammar, row }, word, value }));
                }
                Err(fault) => (fault, Some(row)),
            },
            _ if word == usize::MAX => return None,
            (Some(row), None) if row.quantifier == Quantifier::One => (OperandFault::TooFewWords, Some(row)),
            (None, _) if word == 1 && grammar.instruction(instruction.op()).is_none() => {
                (OperandFault::UnknownOpcode, None)
            }
            (None, Some(_)) => (OperandFault::TooManyWords, None),
            (_, None) => {
                self.word = usize::MAX;
                return None;
            }
        };
        self.word = usize::MAX;
        Some(Err(describe(grammar, instruction.words(), word, fault, row)))
    }
}

impl<'a> Operands<'a> {
    /// The value at the current word, and how many words it takes.
    #[inline(always)]
    fn decode(&mut self, row: &OperandRow, word: u32) -> Result<(Value<'a>, usize), OperandFault> {
        let (module, grammar, instruction) = (self.module, self.module.grammar(), self.instruction);
        let (rest, user) = (instruction.words_from(self.word), instruction.offset());
        let number = |ty: Option<NumberType>| {
            let ty = ty.ok_or(OperandFault::UntypedLiteral)?;
            let words = rest.get(..ty.word_count()).ok_or(OperandFault::TooFewWords)?;
            Ok((Value::Number(Number { ty, words }), words.len()))
        };
        let value = match row.class {
            OperandClass::Id | OperandClass::ResultType => Value::Id(Id(word)),
            OperandClass::Result => Value::Result(Id(word)),
            OperandClass::Integer => Value::Integer(word),
            OperandClass::Float => return number(Some(NumberType::F32)),
            OperandClass::Constant => return number(earlier_number_type(module, user, instruction.id(1))),
            OperandClass::CaseValue => {
                let selector = Some(instruction.id(1)).filter(|&id| is_earlier(module, user, id));
                let ty = selector.and_then(|id| earlier_number_type(module, user, module.type_of(id)));
                return number(ty.filter(|ty| ty.is_integer()));
            }
            OperandClass::String => {
                let string = LiteralString::read(rest).ok_or(OperandFault::UnterminatedString)?;
                return Ok((Value::String(string), string.word_count()));
            }
            OperandClass::Enumerant => {
                let enumerant = grammar.enumerant(row.kind, word).ok_or(OperandFault::UnknownValue)?;
                self.expected.enter_enumerant(enumerant);
                Value::Enumerant(enumerant)
            }
            OperandClass::Mask => {
                if word != 0 && mask_parts(word).any(|bit| grammar.enumerant(row.kind, bit).is_none()) {
                    return Err(OperandFault::UnknownValue);
                }
                self.expected.enter_mask(row.kind, word);
                Value::Mask(word)
            }
            OperandClass::ExtInst => {
                let info = ext_instruction(module, user, instruction.id(3), word)?;
                self.expected.enter_ext_inst(info);
                Value::ExtInst(word, info)
            }
            OperandClass::Opcode => Value::Opcode(self.expected.enter_spec_op(word).ok_or(OperandFault::NotSpecOp)?),
        };
        Ok((value, 1))
    }
}

/// Whether `id` is defined before the word offset `user`.
#[inline]
fn is_earlier(module: &Module, user: usize, id: Id) -> bool {
    module.definition_offset(id).is_some_and(|offset| offset < user)
}

#[inline]
fn earlier_number_type(module: &Module, user: usize, ty: Id) -> Option<NumberType> {
    module.number_type(ty).filter(|_| is_earlier(module, user, ty))
}

#[inline]
fn ext_instruction<'a>(
    module: &Module<'a>,
    user: usize,
    set: Id,
    number: u32,
) -> Result<Option<InstructionInfo<'a>>, OperandFault> {
    let grammar = module.grammar();
    match module.import(set).filter(|_| is_earlier(module, user, set)) {
        Some(import @ Import::Known(set)) => match grammar.ext_instruction(set, number) {
            None if !grammar.is_non_semantic(import) => Err(OperandFault::UnknownExtInst),
            info => Ok(info.filter(|_| !set.is_opaque())),
        },
        Some(Import::NonSemantic) => Ok(None),
        Some(Import::Unknown) | None => Err(OperandFault::UnknownSet),
    }
}

/// It takes no part of the iterator by reference, as that would keep all of it out of registers.
#[cold]
fn describe(
    grammar: &Grammar,
    words: &[u32],
    word: usize,
    fault: OperandFault,
    row: Option<&OperandRow>,
) -> OperandError {
    let instruction = Instruction::NONE.with_words(words);
    let op = grammar.instruction(instruction.op()).map_or("", |info| info.name());
    let name = row.map_or("", |row| grammar.text(row.name));
    let (value, count) = (instruction.word(word), instruction.word_count());
    let (word, message) = match (fault, row) {
        (OperandFault::UnknownOpcode, _) => (0, format!("{} is not in the grammar", instruction.op())),
        (OperandFault::UnknownValue, Some(row)) if row.class == OperandClass::Mask => {
            let unknown: u32 = mask_parts(value).filter(|&bit| grammar.enumerant(row.kind, bit).is_none()).sum();
            (word, format!("{op} sets the bits {unknown:#x}, which {} does not have", grammar.kind_name(row.kind)))
        }
        (OperandFault::UnknownValue, _) => {
            let kind = row.map_or("", |row| grammar.kind_name(row.kind));
            (word, format!("{op} holds {value}, which is not a known {kind}"))
        }
        (OperandFault::UnknownExtInst, _) => (word, format!("the extended set has no instruction {value}")),
        (OperandFault::UnknownSet, _) => {
            (3, format!("{} is not an earlier OpExtInstImport of a known set", instruction.id(3)))
        }
        (OperandFault::NotSpecOp, _) => match u16::try_from(value) {
            Ok(opcode) => (word, format!("{} cannot stand in an OpSpecConstantOp", Op(opcode))),
            Err(_) => (word, format!("{value} is not an opcode")),
        },
        (OperandFault::TooFewWords, _) => (word, format!("{op} ends after {count} words, short of its {name} operand")),
        (OperandFault::TooManyWords, _) => (word, format!("{op} has {count} words, but its operands end after {word}")),
        (OperandFault::UnterminatedString, _) => {
            (word, format!("the {name} string of {op} is unterminated: no nul byte comes before the instruction ends"))
        }
        (OperandFault::UntypedLiteral, _) if instruction.op() == Op::Switch => {
            (1, format!("the selector {} is not an earlier value of an integer type", instruction.id(1)))
        }
        (OperandFault::UntypedLiteral, _) => {
            (1, format!("the result type {} of {op} is not an earlier integer or float type", instruction.id(1)))
        }
    };
    OperandError { word, fault, message: message.into() }
}
