//! Turns the tokens of operands into words.

use super::instructions::{Assembler, Failed};
use super::lexer::closing_quote;
use super::symbols::NameError;
use crate::binary::{NumberKind, NumberType, push_string};
use crate::diagnostic::{nearest, one_of};
use crate::grammar::tables::OperandRow;
use crate::grammar::{Expected, Import, InstructionInfo, OperandClass, OperandKind, Quantifier, is_spec_op};
use crate::spirv::Id;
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
                _ => self.operand(operand, &mut expected)?,
            }
            self.lexer.advance();
        }
        Ok(())
    }

    #[inline]
    fn operand(&mut self, operand: &OperandRow, expected: &mut Expected<'g>) -> Result<(), Failed> {
        match operand.class {
            OperandClass::Id | OperandClass::ResultType | OperandClass::Result => {
                Err(self.expected(&format!("an id such as `%name` for {}", self.grammar.text(operand.name))))
            }
            OperandClass::Integer if let &[digit @ b'0'..=b'9'] = self.lexer.token() => {
                self.words.push((digit - b'0').into());
                Ok(())
            }
            OperandClass::Integer => self.number(NumberType::U32),
            OperandClass::Float => self.number(NumberType::F32),
            OperandClass::String => self.string(),
            OperandClass::Constant | OperandClass::CaseValue => self.typed_number(operand.class),
            OperandClass::Enumerant => {
                let enumerant = self.grammar.enumerant_named(operand.kind, self.lexer.token());
                let enumerant = enumerant.ok_or_else(|| self.unknown_enumerant(operand.kind, self.lexer.place()))?;
                expected.enter_enumerant(enumerant);
                self.words.push(enumerant.value());
                Ok(())
            }
            OperandClass::Mask => {
                let (mut bits, mut start) = (0, self.lexer.place().start);
                for name in self.lexer.token().split(|&byte| byte == b'|') {
                    let enumerant = self.grammar.enumerant_named(operand.kind, name);
                    bits |= enumerant
                        .ok_or_else(|| self.unknown_enumerant(operand.kind, start..start + name.len()))?
                        .value();
                    start += name.len() + 1;
                }
                expected.enter_mask(operand.kind, bits);
                self.words.push(bits);
                Ok(())
            }
            OperandClass::ExtInst => self.ext_inst(expected),
            OperandClass::Opcode => self.spec_op(expected),
        }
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
        match self.lexer.token() {
            [b'!', digits @ ..] => {
                let word =
                    literal::parse_unsigned(digits).map_err(|_| self.expected("`!` and a 32-bit unsigned number"))?;
                self.words.push(word);
            }
            [b'%', ..] => self.id(self.lexer.place())?,
            [b'"', ..] => self.string()?,
            token @ [b'0'..=b'9' | b'-' | b'+' | b'.', ..] if token.contains(&b'.') => self.number(NumberType::F32)?,
            [b'-', ..] => self.number(NumberType::I32)?,
            [b'0'..=b'9' | b'+', ..] => self.number(NumberType::U32)?,
            _ => return Err(self.expected("a number, a string or an id among raw words")),
        }
        self.lexer.advance();
        Ok(())
    }

    #[inline(always)]
    fn id(&mut self, place: Range<usize>) -> Result<(), Failed> {
        match self.symbols.id(self.text, place.clone()) {
            Ok(id) => self.words.push(id.0),
            Err(NameError::Malformed) => {
                return Err(self.fail_at(place, "an id is `%` and letters, digits or underscores"));
            }
            Err(NameError::OutOfIds) => {
                return Err(self.fail_at(place, "this id leaves no room for the module's bound"));
            }
        }
        Ok(())
    }

    #[inline]
    fn number(&mut self, ty: NumberType) -> Result<(), Failed> {
        let bits = literal::parse(self.lexer.token(), ty).map_err(|error| self.bad_number(ty, error))?;
        self.words.push(bits as u32);
        if ty.width > 32 {
            self.words.push((bits >> 32) as u32);
        }
        Ok(())
    }

    /// The value of a constant, or of a case of a switch.
    fn typed_number(&mut self, class: OperandClass) -> Result<(), Failed> {
        let first = Id(self.words[self.first_word + 1]);
        let is_case = class == OperandClass::CaseValue;
        let type_id = if is_case { self.type_of(first).unwrap_or(first) } else { first };
        match self.number_type(type_id).filter(|ty| !is_case || (ty.is_integer() && type_id != first)) {
            Some(ty) => self.number(ty),
            None if self.spoiled.contains(&type_id) => Err(Failed),
            None if is_case => {
                Err(self.fail("this case has no type: the selector is not an earlier integer value".into()))
            }
            None => {
                Err(self.fail("this value has no type: the result type is not an earlier integer or float type".into()))
            }
        }
    }

    fn string(&mut self) -> Result<(), Failed> {
        let token = self.lexer.token();
        let body = match token {
            [b'"', body @ .., b'"'] if memchr::memchr3(b'\\', b'\r', 0, body).is_none() => {
                push_string(&mut self.words, body);
                return Ok(());
            }
            [b'"', ..] if closing_quote(token, 1).is_none() => {
                return Err(self.fail("this string is never closed".into()));
            }
            _ if token.contains(&0) => return Err(self.fail("a string cannot hold a nul byte".into())),
            [b'"', body @ .., b'"'] => body,
            _ => return Err(self.expected("a string in double quotes")),
        };
        let (mut bytes, mut rest) = (Vec::with_capacity(body.len()), body);
        while let Some(special) = memchr::memchr2(b'\\', b'\r', rest) {
            bytes.extend_from_slice(&rest[..special]);
            let dropped = match rest[special..] {
                [b'\\', ..] => 1,
                [b'\r', b'\n', ..] => usize::from(self.crlf),
                _ => 0,
            };
            bytes.extend(rest.get(special + dropped));
            rest = rest.get(special + dropped + 1..).unwrap_or_default();
        }
        bytes.extend_from_slice(rest);
        push_string(&mut self.words, &bytes);
        Ok(())
    }

    fn ext_inst(&mut self, expected: &mut Expected<'g>) -> Result<(), Failed> {
        let (set_id, token) = (Id(self.words[self.words.len() - 1]), self.lexer.token());
        let import = match self.imports.get(&set_id) {
            Some(&import) => import,
            None if self.spoiled.contains(&set_id) => return Err(Failed),
            None => return Err(self.fail("the id before this is not an earlier OpExtInstImport".into())),
        };
        let set = if let Import::Known(set) = import { Some(set) } else { None };
        let info = set.and_then(|set| self.grammar.ext_instruction_named(set, token));
        let by_number = || str::from_utf8(token).ok()?.parse().ok().filter(|_| self.grammar.is_non_semantic(import));
        let Some(number) = info.map(InstructionInfo::number).or_else(by_number) else {
            let Some(set) = set else {
                return Err(self.expected("the number of an instruction of this non-semantic set"));
            };
            let suggestion =
                nearest(&String::from_utf8_lossy(token), self.grammar.ext_instructions(set).map(|info| info.name()));
            let failed = self.fail(format!("{} has no instruction {}", self.grammar.set_name(set), self.found()));
            return Err(self.suggest(failed, suggestion));
        };
        expected.enter_ext_inst(info);
        self.words.push(number);
        Ok(())
    }

    fn spec_op(&mut self, expected: &mut Expected<'g>) -> Result<(), Failed> {
        let info = self.grammar.instruction_named([b"Op", self.lexer.token()].concat());
        match info.and_then(|info| expected.enter_spec_op(info.number())) {
            Some(info) if !self.is_available(info) => return Err(self.unavailable(info)),
            Some(info) => self.words.push(info.number()),
            None => return Err(self.unknown_spec_op()),
        }
        Ok(())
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
        let name = String::from_utf8_lossy(&self.text[place.start..place.end.min(place.start + 60)]);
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
