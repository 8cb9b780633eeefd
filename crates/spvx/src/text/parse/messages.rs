//! Words the assembler's errors, and records them.

use super::SyntaxError;
use super::instructions::{Assembler, Failed};
use super::values::Fault;
use crate::binary::{NumberKind, NumberType};
use crate::diagnostic::{nearest, one_of, printable};
use crate::grammar::tables::OperandRow;
use crate::grammar::{ExtSet, InstructionInfo, OperandClass, OperandKind, is_spec_op};
use crate::text::literal::LiteralError;
use std::ops::Range;

impl Assembler<'_, '_> {
    #[cold]
    pub(super) fn surplus(&mut self) -> Failed {
        self.fail(format!("{} is one operand more than the instruction takes", self.found()))
    }

    #[cold]
    pub(super) fn unknown_opcode(&mut self) -> Failed {
        let token = String::from_utf8_lossy(self.lexer.token());
        let names = || self.grammar.instruction_names();
        let suggestion = nearest(&token, names()).or_else(|| nearest(&format!("Op{token}"), names()));
        let failed = if token.starts_with("Op") {
            self.fail(format!("unknown opcode {}", self.found()))
        } else {
            self.expected("an opcode")
        };
        self.suggest(failed, suggestion)
    }

    #[cold]
    pub(super) fn misused(&mut self, info: InstructionInfo, result: Option<Range<usize>>) -> Failed {
        let name = info.name();
        match (result, info.has_result()) {
            (None, true) => self.fail(format!("{name} has a result; write `%name = {name}`")),
            (Some(place), false) => self.fail_at(place, format!("{name} has no result to name")),
            _ => self.unavailable(info),
        }
    }

    #[cold]
    pub(super) fn unavailable(&mut self, info: InstructionInfo) -> Failed {
        let since = info.gate().first_version().map(|first| format!("; it needs SPIR-V {first}")).unwrap_or_default();
        self.fail(format!("{} is not in SPIR-V {}{since}", info.name(), self.version))
    }

    #[cold]
    pub(super) fn redefined(&mut self, place: Range<usize>) -> Failed {
        let name = String::from_utf8_lossy(&self.source.text[place.clone()]);
        self.fail_at(place, format!("{name} is already defined"))
    }

    /// The current token, for a message.
    pub(super) fn found(&self) -> String {
        let token = self.lexer.token();
        match token.len() {
            0 => "the end of the text".to_owned(),
            1..=60 => format!("`{}`", printable(&String::from_utf8_lossy(token))),
            _ => format!("`{}...`", printable(&String::from_utf8_lossy(&token[..60]))),
        }
    }

    #[cold]
    pub(super) fn expected(&mut self, what: &str) -> Failed {
        self.fail(format!("expected {what}, found {}", self.found()))
    }

    #[cold]
    pub(super) fn fail(&mut self, message: String) -> Failed {
        self.fail_at(self.lexer.place(), message)
    }

    #[cold]
    pub(super) fn fail_after_previous(&mut self, message: String) -> Failed {
        let end = self.lexer.end_of_previous(self.first_byte);
        self.fail_at(end..end, message)
    }

    #[cold]
    pub(super) fn fail_at(&mut self, place: Range<usize>, message: impl Into<String>) -> Failed {
        self.errors.push(SyntaxError::new(self.source.text, place, message));
        Failed
    }

    pub(super) fn suggest(&mut self, failed: Failed, name: Option<&str>) -> Failed {
        if let Some(error) = self.errors.last_mut() {
            error.suggestion = name.map(str::to_owned);
        }
        failed
    }

    /// Reports a fault of the lexer's token.
    #[cold]
    pub(super) fn explain(&mut self, fault: Fault, operand: &str) -> Failed {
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
    pub(super) fn missing(&mut self, info: InstructionInfo, operand: &OperandRow) -> Failed {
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
