//! Turns the token of an operand that is no id into words.

use super::instructions::Assembler;
use super::lexer::closing_quote;
use super::token::Token;
use crate::binary::{NumberType, push_string};
use crate::grammar::tables::OperandRow;
use crate::grammar::{Expected, ExtSet, Import, InstructionInfo, OperandClass, OperandKind};
use crate::spirv::{Id, Op};
use crate::text::literal::{self, LiteralError};

/// Why a token is not its operand.
#[derive(Clone, Copy)]
pub enum Fault {
    NoId,
    Number(NumberType, LiteralError),
    /// The type that a constant states, or the type or else the id of a selector.
    UntypedConstant(Id),
    UntypedCase(Id),
    Enumerant(OperandKind),
    /// The bytes of the mask before the unknown name.
    MaskPart(OperandKind, u32),
    NoString,
    OpenString,
    NulInString,
    NoImport(Id),
    ExtInst(Option<ExtSet>),
    SpecOp,
    Unavailable(Op),
}

impl<'g> Assembler<'_, 'g> {
    #[inline(always)]
    pub(super) fn value(
        &mut self,
        token: Token,
        operand: &OperandRow,
        expected: &mut Expected<'g>,
    ) -> Result<(), Fault> {
        let text = self.source.text;
        match operand.class {
            OperandClass::Enumerant | OperandClass::Mask => {
                match (self.names().enumerant(operand.kind, token), operand.class) {
                    (Some(enumerant), _) => {
                        expected.enter_enumerant(enumerant);
                        self.words.push(enumerant.value());
                        Ok(())
                    }
                    (None, OperandClass::Mask) => self.mask(&text[token.place()], operand.kind, expected),
                    (None, _) => Err(Fault::Enumerant(operand.kind)),
                }
            }
            OperandClass::Integer if token.len == 1 && token.ahead[0].is_ascii_digit() => {
                self.words.push((token.ahead[0] - b'0').into());
                Ok(())
            }
            OperandClass::Integer => self.number(&text[token.place()], NumberType::U32),
            OperandClass::Float => self.number(&text[token.place()], NumberType::F32),
            OperandClass::String => self.string(token),
            OperandClass::Constant | OperandClass::CaseValue => self.typed_number(&text[token.place()], operand.class),
            OperandClass::ExtInst => self.ext_inst(token, expected),
            OperandClass::Opcode => self.spec_op(&text[token.place()], expected),
            OperandClass::Id | OperandClass::ResultType | OperandClass::Result => Err(Fault::NoId),
        }
    }

    #[inline(never)]
    fn mask(&mut self, token: &[u8], kind: OperandKind, expected: &mut Expected<'g>) -> Result<(), Fault> {
        let (mut bits, mut start) = (0, 0);
        for name in token.split(|&byte| byte == b'|') {
            bits |= self.grammar.enumerant_named(kind, name).ok_or(Fault::MaskPart(kind, start))?.value();
            start += name.len() as u32 + 1;
        }
        expected.enter_mask(kind, bits);
        self.words.push(bits);
        Ok(())
    }

    #[inline(never)]
    pub(super) fn number(&mut self, token: &[u8], ty: NumberType) -> Result<(), Fault> {
        let bits = literal::parse(token, ty).map_err(|error| Fault::Number(ty, error))?;
        self.words.push(bits as u32);
        if ty.width > 32 {
            self.words.push((bits >> 32) as u32);
        }
        Ok(())
    }

    /// The value of a constant, or of a case of a switch.
    #[inline(never)]
    fn typed_number(&mut self, token: &[u8], class: OperandClass) -> Result<(), Fault> {
        let first = Id(self.words[self.first_word + 1]);
        let is_case = class == OperandClass::CaseValue;
        let type_id = if is_case { self.type_of(first).unwrap_or(first) } else { first };
        match self.number_type(type_id).filter(|ty| !is_case || (ty.is_integer() && type_id != first)) {
            Some(ty) => self.number(token, ty),
            None if is_case => Err(Fault::UntypedCase(type_id)),
            None => Err(Fault::UntypedConstant(type_id)),
        }
    }

    #[inline(never)]
    pub(super) fn string(&mut self, token: Token) -> Result<(), Fault> {
        let token = &self.source.text[token.place()];
        let body = match token {
            [b'"', body @ .., b'"'] if memchr::memchr3(b'\\', b'\r', 0, body).is_none() => {
                push_string(&mut self.words, body);
                return Ok(());
            }
            [b'"', ..] if closing_quote(token, 1).is_none() => return Err(Fault::OpenString),
            _ if token.contains(&0) => return Err(Fault::NulInString),
            [b'"', body @ .., b'"'] => body,
            _ => return Err(Fault::NoString),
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

    #[inline(never)]
    fn ext_inst(&mut self, token: Token, expected: &mut Expected<'g>) -> Result<(), Fault> {
        let (set_id, name) = (Id(self.words[self.words.len() - 1]), &self.source.text[token.place()]);
        let import = *self.imports.get(&set_id).ok_or(Fault::NoImport(set_id))?;
        let set = if let Import::Known(set) = import { Some(set) } else { None };
        let info = set.and_then(|set| self.names().ext_instruction(set, token));
        let by_number = || str::from_utf8(name).ok()?.parse().ok().filter(|_| self.grammar.is_non_semantic(import));
        self.words.push(info.map(InstructionInfo::number).or_else(by_number).ok_or(Fault::ExtInst(set))?);
        expected.enter_ext_inst(info);
        Ok(())
    }

    #[inline(never)]
    fn spec_op(&mut self, token: &[u8], expected: &mut Expected<'g>) -> Result<(), Fault> {
        let info = self.grammar.instruction_named([b"Op", token].concat());
        match info.and_then(|info| expected.enter_spec_op(info.number())) {
            Some(info) if !self.is_available(info) => return Err(Fault::Unavailable(info.op())),
            Some(info) => self.words.push(info.number()),
            None => return Err(Fault::SpecOp),
        }
        Ok(())
    }
}
