//! Reads the operands of an instruction by the general rules.

use super::instructions::{Assembler, Failed};
use super::symbols::is_well_formed;
use crate::binary::NumberType;
use crate::grammar::{Expected, InstructionInfo, OperandClass, Quantifier};
use crate::text::literal;
use std::ops::Range;

impl<'g> Assembler<'_, 'g> {
    /// All operands of an instruction. `result` is the place of the token before its `=`.
    pub(super) fn operands(&mut self, info: InstructionInfo<'g>, result: Range<usize>) -> Result<(), Failed> {
        let mut expected = Expected::new(self.grammar, info.row.operands);
        while let Some(operand) = expected.next() {
            if self.lexer.is_at_reference() && matches!(operand.class, OperandClass::Id | OperandClass::ResultType) {
                self.id(self.lexer.place())?;
                self.lexer.advance();
                continue;
            }
            if operand.class == OperandClass::Result {
                self.id(result.clone())?;
                continue;
            }
            if self.lexer.is_at_boundary() {
                return if operand.quantifier == Quantifier::One { Err(self.missing(info, operand)) } else { Ok(()) };
            }
            match (self.lexer.first_byte(), operand.class) {
                (b'!', class) => {
                    self.free_operand()?;
                    if class == OperandClass::ResultType {
                        self.id(result)?;
                    }
                    return self.free_operands();
                }
                _ => {
                    let token = self.source.token(self.lexer.place());
                    self.value(token, operand, &mut expected)
                        .map_err(|fault| self.explain(fault, self.grammar.text(operand.name)))?
                }
            }
            self.lexer.advance();
        }
        Ok(())
    }

    /// After a `!` immediate the grammar no longer applies: any numbers, strings and ids may follow.
    #[inline(never)]
    pub(super) fn free_operands(&mut self) -> Result<(), Failed> {
        while !self.lexer.is_at_boundary() {
            self.free_operand()?;
        }
        Ok(())
    }

    pub(super) fn free_operand(&mut self) -> Result<(), Failed> {
        let token = self.lexer.token();
        let read = match token {
            [b'!', digits @ ..] => {
                let word = literal::parse_unsigned(digits);
                let word = word.map_err(|_| self.expected("`!` and a 32-bit unsigned number"))?;
                self.words.push(word);
                Ok(())
            }
            [b'%', ..] => Ok(self.id(self.lexer.place())?),
            [b'"', ..] => self.string(self.source.token(self.lexer.place())),
            [b'0'..=b'9' | b'-' | b'+' | b'.', ..] if token.contains(&b'.') => self.number(token, NumberType::F32),
            [b'-', ..] => self.number(token, NumberType::I32),
            [b'0'..=b'9' | b'+', ..] => self.number(token, NumberType::U32),
            _ => return Err(self.expected("a number, a string or an id among raw words")),
        };
        read.map_err(|fault| self.explain(fault, "a raw word"))?;
        self.lexer.advance();
        Ok(())
    }

    fn id(&mut self, place: Range<usize>) -> Result<(), Failed> {
        match self.symbols.checked_id(place.clone()) {
            Some(id) => self.words.push(id.0),
            None if is_well_formed(self.source.token(place.clone()), self.source.text) => {
                return Err(self.fail_at(place, "this id leaves no room for the module's bound"));
            }
            None => return Err(self.fail_at(place, "an id is `%` and letters, digits or underscores")),
        }
        Ok(())
    }
}
