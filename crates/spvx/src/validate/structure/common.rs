//! The walk, compiled once more for each opcode that modules are mostly made of.
//!
//! With the opcode a constant, so are its rows in the grammar and in the rules, and the compiler turns their
//! interpreters into straight code. Nothing is judged here: whatever is not plainly well formed takes the general way.

use super::{Marks, Walker};
use crate::binary::LiteralString;
use crate::grammar::tables::{InstructionRow, OperandRow};
use crate::grammar::{Grammar, Import, OperandClass as Class, Quantifier};
use crate::spirv::Op;
use crate::validate::rules;
use crate::validate::site::Site;
use crate::validate::table::Row;
use crate::validate::unroll::try_each;

macro_rules! dispatch_common {
    ($name:ident, $in_code:literal: $($op:ident)*) => {
        /// The module must be read by the built-in grammar.
        #[inline(always)]
        pub(super) fn $name(&mut self, s: &Site<'a>) {
            match s.op() {
                $(Op::$op => self.step_common::<{ Op::$op.0 }, $in_code>(s),)*
                _ => self.step_any(s, $in_code),
            }
        }
    };
}

impl<'a> Walker<'a> {
    dispatch_common! { step_global, false:
        Capability MemoryModel Name MemberName String Decorate MemberDecorate
        TypeVoid TypeBool TypeInt TypeFloat TypeVector TypeArray TypeStruct TypePointer TypeFunction
        Constant ConstantComposite ConstantNull Variable ExtInst
    }

    dispatch_common! { step_code, true:
        Function FunctionParameter FunctionCall FunctionEnd Line ExtInst
        Label Branch BranchConditional SelectionMerge LoopMerge Phi Return ReturnValue
        Variable Load Store AccessChain InBoundsPtrAccessChain
        CompositeConstruct CompositeExtract CompositeInsert VectorShuffle CopyObject Select Bitcast ConvertSToF ConvertUToF
        IAdd ISub IMul FAdd FSub FMul FDiv FNegate VectorTimesScalar Dot
        BitwiseAnd BitwiseOr BitwiseXor ShiftLeftLogical ShiftRightLogical
        IEqual INotEqual SLessThan ULessThan FOrdLessThan FOrdGreaterThan LogicalNot LogicalAnd
    }

    #[inline(never)]
    fn step_common<const OP: u16, const IN_CODE: bool>(&mut self, s: &Site<'a>) {
        let (grammar_row, operands): (&InstructionRow, &[OperandRow]) = const { Grammar::builtin_rows(Op(OP)) };
        let row: &Row = const { rules::row(Op(OP)).expect("every opcode has a row") };
        // These hold anyway. Testing them tells the compiler so.
        let is_known = s.op() == Op(OP) && s.result_word().unwrap_or(0) == usize::from(grammar_row.result);
        if !(is_known && self.is_plain(s, operands)) {
            return self.step_any(s, IN_CODE);
        }
        self.step(
            s,
            IN_CODE,
            grammar_row,
            row,
            #[inline(always)]
            |walker, takes| walker.refer_plainly(s, operands, takes),
        );
    }

    /// Whether the instruction has the words that `operands` ask for, needs no gate that it has not passed, and has
    /// each id at the word of its operand.
    #[inline(always)]
    fn is_plain(&self, s: &Site, operands: &[OperandRow]) -> bool {
        let outcome = try_each(
            operands,
            #[inline(always)]
            |index, operand| self.pass_operand(s, index + 1, operand, index + 1 == operands.len()),
        );
        outcome.err().unwrap_or(s.word_count() == operands.len() + 1)
    }

    /// `Ok` for a plain operand of one word. Any other decides for the instruction.
    #[inline(always)]
    fn pass_operand(&self, s: &Site, word: usize, operand: &OperandRow, is_last: bool) -> Result<(), bool> {
        let (count, value) = (s.word_count(), s.get(word).ok_or(operand.quantifier != Quantifier::One)?);
        Err(match (operand.class, operand.quantifier) {
            (Class::Id | Class::Integer, Quantifier::Many) => true,
            (Class::Id, Quantifier::Pairs) => s.op() == Op::Phi && (count - word).is_multiple_of(2),
            (_, Quantifier::Many | Quantifier::Pairs) => false,
            (Class::ResultType | Class::Result | Class::Id | Class::Integer, _) => return Ok(()),
            (Class::Mask, _) if value == 0 => return Ok(()),
            (Class::Enumerant | Class::Mask, _) => {
                let info = Grammar::builtin()
                    .enumerant(operand.kind, value)
                    .filter(|info| self.gates.has_enumerant(info.row.gate));
                let mut parameters = info.ok_or(false)?.operands();
                let Some(first) = parameters.next() else { return Ok(()) };
                let is_literal = first.class() == Class::Integer && first.quantifier() == Quantifier::One;
                is_literal && parameters.next().is_none() && is_last && count == word + 2
            }
            (Class::String, _) => {
                LiteralString::read(s.words_from(word)).is_some_and(|string| word + string.word_count() == count)
            }
            (Class::Constant, _) => {
                let ty = s.result();
                ty.width == 32
                    && matches!(ty.op, Op::TypeInt | Op::TypeFloat)
                    && count == word + 1
                    && self.has_met(ty.id)
            }
            (Class::ExtInst, _) => match s.cx.module.import(s.id(3)) {
                Some(Import::Known(set)) if self.has_met(s.id(3)) && count < 32 => {
                    let shape = Grammar::builtin().ext_instruction(set, value).ok_or(false)?.row.shape;
                    shape.fits(count) && !shape.ids & ((1 << count) - 1) == (2 << word) - 1
                }
                _ => false,
            },
            (Class::Float | Class::CaseValue | Class::Opcode, _) => false,
        })
    }

    #[inline(always)]
    fn refer_plainly(&mut self, s: &Site<'a>, operands: &[OperandRow], takes: Marks) -> bool {
        let mut is_sound = true;
        _ = try_each(
            operands,
            #[inline(always)]
            |index, operand| {
                let (first, id) = (index + 1, s.id(index + 1));
                match (operand.class, operand.quantifier) {
                    (Class::Id, Quantifier::Many | Quantifier::Pairs) => {
                        for (word, id) in (first..).zip(s.ids_from(first)) {
                            is_sound &= self.refer(s, word, id, takes);
                        }
                        return Err(());
                    }
                    (Class::ResultType | Class::Id, _) if s.has(first) => is_sound &= self.refer(s, first, id, takes),
                    _ => {}
                }
                Ok(())
            },
        );
        is_sound
    }
}
