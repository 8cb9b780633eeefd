//! Which operand comes next. Readers and the assembler drive this one walker.

use super::tables::{InstructionRow, OperandRow, Span};
use super::{EnumerantInfo, Grammar, InstructionInfo, OperandClass, OperandKind, Quantifier, tables::span};
use crate::spirv::Op;

static ANY_IDS: [OperandRow; 1] =
    [OperandRow { name: span(0, 0), kind: OperandKind::IdRef, class: OperandClass::Id, quantifier: Quantifier::Many }];

/// The operands that an instruction still allows.
#[derive(Clone)]
pub(crate) struct Expected<'g> {
    grammar: &'g Grammar,
    rest: &'g [OperandRow],
    /// Operands that come before `rest`: those of an enumerant, or the second of a pair.
    first: &'g [OperandRow],
    /// Bits of a mask whose operands come after `first` and before `rest`.
    bits: u32,
    mask: OperandKind,
}

impl<'g> Expected<'g> {
    #[inline]
    pub fn new(grammar: &'g Grammar, operands: Span) -> Self {
        let rest = &grammar.tables.operands[operands.range()];
        Expected { grammar, rest, first: &[], bits: 0, mask: OperandKind::IdRef }
    }

    /// The operands that follow an instruction's result, or all if it has none.
    #[inline(always)]
    pub fn after_result(grammar: &'g Grammar, row: &InstructionRow) -> Self {
        let all = Expected::new(grammar, row.operands);
        Expected { rest: &all.rest[usize::from(row.result)..], ..all }
    }

    /// The next operand; the instruction may end instead unless it is [`Quantifier::One`].
    #[inline(always)]
    pub fn next(&mut self) -> Option<&'g OperandRow> {
        if self.first.len() | self.bits as usize != 0 {
            while self.first.is_empty() && self.bits != 0 {
                let bit = self.bits & self.bits.wrapping_neg();
                self.bits ^= bit;
                if let Some(enumerant) = self.grammar.enumerant(self.mask, bit) {
                    self.enter_enumerant(enumerant);
                }
            }
            if let Some((operand, later)) = self.first.split_first() {
                if operand.quantifier != Quantifier::Many {
                    self.first = later;
                }
                return Some(operand);
            }
        }
        let (operand, later) = self.rest.split_first()?;
        match operand.quantifier {
            Quantifier::One | Quantifier::Optional => self.rest = later,
            Quantifier::Many => {}
            Quantifier::Pairs => self.first = later,
        }
        Some(operand)
    }

    /// As [`Expected::next`], if that is a single id of the instruction's own list.
    #[inline(always)]
    pub fn next_if_id(&mut self) -> Option<&'g OperandRow> {
        let (operand, later) = self.rest.split_first()?;
        let is_id = matches!(operand.class, OperandClass::ResultType | OperandClass::Result | OperandClass::Id);
        (is_id && operand.quantifier == Quantifier::One && self.first.len() | self.bits as usize == 0).then(|| {
            self.rest = later;
            operand
        })
    }

    /// Passes the next operand, if it is plain to see that it refers to an id.
    #[inline(always)]
    pub fn next_if_reference(&mut self) -> bool {
        match self.rest {
            _ if self.first.len() | self.bits as usize != 0 => return false,
            [OperandRow { class: OperandClass::Id, quantifier: Quantifier::One, .. }, later @ ..] => self.rest = later,
            [OperandRow { class: OperandClass::Id, quantifier: Quantifier::Many, .. }, ..] => {}
            _ => return false,
        }
        true
    }

    /// Whether it is plain to see that no further operand is needed.
    #[inline(always)]
    pub fn may_end(&self) -> bool {
        self.first.len() | self.bits as usize == 0
            && self.rest.first().is_none_or(|operand| operand.quantifier != Quantifier::One)
    }

    /// Expects the operands of the enumerant that was just read.
    #[inline(always)]
    pub fn enter_enumerant(&mut self, enumerant: EnumerantInfo<'g>) {
        if !enumerant.row.operands.range().is_empty() {
            self.first = &self.grammar.tables.operands[enumerant.row.operands.range()];
        }
    }

    /// Expects the operands of each bit of the mask that was just read, from the lowest.
    #[inline(always)]
    pub fn enter_mask(&mut self, kind: OperandKind, bits: u32) {
        (self.mask, self.bits) = (kind, bits);
    }

    /// Expects the operands of an extended instruction, or any ids if it is not known.
    #[inline(always)]
    pub fn enter_ext_inst(&mut self, instruction: Option<InstructionInfo<'g>>) {
        self.rest = instruction.map_or(&ANY_IDS, |info| &self.grammar.tables.operands[info.row.operands.range()]);
    }

    /// Expects the operands of the opcode in an `OpSpecConstantOp`, unless it cannot stand there.
    #[inline(always)]
    pub fn enter_spec_op(&mut self, opcode: u32) -> Option<InstructionInfo<'g>> {
        let op = u16::try_from(opcode).ok().map(Op).filter(|&op| is_spec_op(op))?;
        let info = self.grammar.instruction(op)?;
        self.rest = self.grammar.tables.operands[info.row.operands.range()].get(2..)?;
        Some(info)
    }
}

/// The opcodes that `OpSpecConstantOp` and its extensions list.
pub(crate) fn is_spec_op(op: Op) -> bool {
    let within = |first: Op, last: Op| (first..=last).contains(&op);
    within(Op::ConvertFToU, Op::ConvertPtrToU)
        || within(Op::ConvertUToPtr, Op::GenericCastToPtr)
        || within(Op::SNegate, Op::FMod)
        || within(Op::LogicalEqual, Op::SLessThanEqual)
        || within(Op::ShiftRightLogical, Op::Not)
        || within(Op::AccessChain, Op::PtrAccessChain)
        || matches!(
            op,
            Op::Bitcast
                | Op::VectorShuffle
                | Op::CompositeExtract
                | Op::CompositeInsert
                | Op::InBoundsPtrAccessChain
                | Op::UntypedAccessChainKHR
                | Op::UntypedInBoundsAccessChainKHR
                | Op::UntypedPtrAccessChainKHR
                | Op::UntypedInBoundsPtrAccessChainKHR
                | Op::CooperativeMatrixLengthNV
                | Op::CooperativeMatrixLengthKHR
        )
}
