//! Reads the operands of an instruction by the general rules, and says what is wrong with one.

use super::instructions::{Assembler, Failed};
use super::symbols::is_well_formed;
use super::values::Fault;
use crate::binary::{NumberKind, NumberType};
use crate::diagnostic::{nearest, one_of};
use crate::grammar::tables::OperandRow;
use crate::grammar::{Expected, ExtSet, InstructionInfo, OperandClass, OperandKind, Quantifier, is_spec_op};
use crate::text::literal::{self, LiteralError};
use std::ops::Range;

impl<'g> Assembler<'_, 'g> {
    /// All operands of an instruction. `result` is the place of the token before its `=`.
    #[inline(always)]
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

    /// Reports a fault of the lexer's token.
    #[cold]
    fn explain(&mut self, fault: Fault, operand: &str) -> Failed {
        let message = match fault {
            Fault::UntypedConstant(id) | Fault::UntypedCase(id) | Fault::NoImport(id) if self.spoiled.contains(&id) => {
                return Failed;
            }
            Fault::UntypedConstant(_) => {
                "this value has no type: the result type is not an earlier integer or float type"
            }
            Fault::UntypedCase(_) => "this case has no type: the selector is not an earlier integer value",
            Fault::NoImport(_) => "the id before this is not an earlier OpExtInstImport",
            Fault::OpenString => "this string is never closed",
            Fault::NulInString => "a string cannot hold a nul byte",
            Fault::NoString => return self.expected("a string in double quotes"),
            Fault::NoId => return self.expected(&format!("an id such as `%name` for {operand}")),
            Fault::Number(ty, error) => return self.bad_number(ty, error),
            Fault::Enumerant(kind) => return self.unknown_enumerant(kind, self.lexer.place()),
            Fault::MaskPart(kind, before) => {
                let (start, rest) =
                    (self.lexer.place().start + before as usize, &self.lexer.token()[before as usize..]);
                return self.unknown_enumerant(kind, start..start + memchr::memchr(b'|', rest).unwrap_or(rest.len()));
            }
            Fault::ExtInst(Some(set)) => return self.unknown_ext_inst(set),
            Fault::ExtInst(None) => return self.expected("the number of an instruction of this non-semantic set"),
            Fault::Unavailable(op) if let Some(info) = self.grammar.instruction(op) => return self.unavailable(info),
            Fault::SpecOp | Fault::Unavailable(_) => return self.unknown_spec_op(),
        };
        self.fail(message.to_owned())
    }

    #[cold]
    fn unknown_ext_inst(&mut self, set: ExtSet) -> Failed {
        let names = self.grammar.ext_instructions(set).map(|info| info.name());
        let suggestion = nearest(&String::from_utf8_lossy(self.lexer.token()), names);
        let failed = self.fail(format!("{} has no instruction {}", self.grammar.set_name(set), self.found()));
        self.suggest(failed, suggestion)
    }

    #[cold]
    fn unknown_spec_op(&mut self) -> Failed {
        let names =
            self.grammar.instructions().filter(|info| is_spec_op(info.op())).map(|info| &info.name()["Op".len()..]);
        let suggestion = nearest(String::from_utf8_lossy(self.lexer.token()).trim_start_matches("Op"), names);
        let failed = self.expected("an operation that OpSpecConstantOp allows, without its `Op`");
        self.suggest(failed, suggestion)
    }

    #[cold]
    fn missing(&mut self, info: InstructionInfo, operand: &OperandRow) -> Failed {
        if operand.class == OperandClass::Opcode && self.lexer.first_byte() == b'O' {
            let failed = self.unknown_spec_op();
            self.lexer.advance();
            return failed;
        }
        self.fail_after_previous(format!("{} lacks its {} operand", info.name(), self.grammar.text(operand.name)))
    }

    #[cold]
    fn unknown_enumerant(&mut self, kind: OperandKind, place: Range<usize>) -> Failed {
        let name = String::from_utf8_lossy(&self.source.text[place.start..place.end.min(place.start + 60)]);
        let by_value = name.parse().ok().and_then(|value| self.grammar.enumerant(kind, value)).map(|info| info.name());
        let suggestion = by_value.or_else(|| nearest(&name, self.grammar.enumerant_names(kind)));
        let all: Vec<_> = self.grammar.enumerants(kind).map(|info| info.name()).collect();
        let choices =
            if suggestion.is_none() && all.len() <= 8 { format!("; expected {}", one_of(all)) } else { String::new() };
        let name = crate::diagnostic::printable(&name);
        let failed = self.fail_at(place, format!("unknown {} `{name}`{choices}", self.grammar.kind_name(kind)));
        self.suggest(failed, suggestion)
    }

    #[cold]
    fn bad_number(&mut self, ty: NumberType, error: LiteralError) -> Failed {
        let kind = match ty.kind {
            NumberKind::Unsigned => "unsigned integer",
            NumberKind::Signed => "signed integer",
            NumberKind::Float(_) => "float",
        };
        let width = ty.width;
        match error {
            LiteralError::Malformed => self.expected(&format!("a {width}-bit {kind}")),
            LiteralError::OutOfRange => self.fail(format!("{} does not fit a {width}-bit {kind}", self.found())),
            LiteralError::UnsupportedType => {
                self.fail(format!("a {width}-bit {kind} has no literals; give its words with `!`"))
            }
        }
    }
}
