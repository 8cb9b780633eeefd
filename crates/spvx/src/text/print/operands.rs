//! Prints one instruction.

use super::buffer::Buffer;
use super::{DisassembleOptions, Names};
use crate::binary::{Instruction, LiteralString, Module, NumberType, Operand, OperandError, Value};
use crate::diagnostic::{Excerpt, is_unprintable, printable};
use crate::grammar::tables::Span;
use crate::grammar::{Import, mask_parts};
use crate::spirv::{Id, Op};
use crate::text::literal;

#[derive(Clone, Copy)]
pub enum Color {
    Reset,
    Grey,
    Red,
    Green,
    Yellow,
    Blue,
}

/// Why an instruction has no text of its own.
pub enum Unprintable {
    Operand(Box<OperandError>),
    ZeroId,
    Redefined,
    UnknownImport,
    /// Its text would assemble to other words.
    Inexact,
}

impl Unprintable {
    pub fn describe(self, instruction: Instruction) -> String {
        let op = instruction.op();
        match self {
            Unprintable::Operand(error) => error.to_string(),
            Unprintable::ZeroId => format!("{op} holds the id 0, which is never valid"),
            Unprintable::Redefined => format!("{op} defines {} again", instruction.result_id().unwrap_or_default()),
            Unprintable::UnknownImport => format!("\"{}\" is not a known extended set", instruction.string(2)),
            Unprintable::Inexact => format!("{op} has no exact text"),
        }
    }
}

pub struct Printer<'a> {
    pub module: &'a Module<'a>,
    pub names: &'a Names,
    grammar_text: &'a [u8],
    color: bool,
    exact: bool,
    escape_controls: bool,
    /// Ids run from 1 to this. Exact text must not raise the bound.
    highest_id: u32,
}

impl<'a> Printer<'a> {
    pub fn new(module: &'a Module<'a>, names: &'a Names, options: &DisassembleOptions) -> Self {
        Printer {
            module,
            names,
            grammar_text: module.grammar().tables().text.as_bytes(),
            color: options.color,
            exact: options.exact,
            escape_controls: options.escape_controls,
            highest_id: if options.exact { module.header().bound.saturating_sub(1) } else { u32::MAX },
        }
    }

    /// Appends `instruction` with its opcode at column `indent + nesting`, if the result leaves room.
    #[inline(always)]
    pub fn instruction(
        &self,
        out: &mut Buffer,
        instruction: Instruction,
        indent: usize,
        nesting: usize,
    ) -> Result<(), Unprintable> {
        let row = self.module.grammar().row(instruction.op());
        match instruction.result_id() {
            Some(id) => self.result(out, instruction, id, indent)?,
            None => out.spaces(indent),
        }
        if nesting != 0 {
            out.spaces(nesting);
        }
        out.put_from(self.grammar_text, row.name.range());
        if !row.shape.fits(instruction.word_count()) {
            return self.operands(out, instruction);
        }
        for (index, &word) in instruction.words().iter().enumerate().skip(1) {
            if row.shape.ids >> index.min(31) & 1 != 0 {
                self.spaced_id(out, Id(word))?;
            } else if index != usize::from(row.result) {
                self.spaced_integer(out, word);
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn result(&self, out: &mut Buffer, instruction: Instruction, id: Id, indent: usize) -> Result<(), Unprintable> {
        self.check_id(id)?;
        if self.module.definition_offset(id) != Some(instruction.offset()) {
            return Err(Unprintable::Redefined);
        }
        self.paint(out, Color::Blue);
        self.names.put_right_aligned(out, id, indent.saturating_sub(" = ".len()));
        self.paint(out, Color::Reset);
        out.put(b" = ");
        Ok(())
    }

    #[inline(always)]
    fn spaced_id(&self, out: &mut Buffer, id: Id) -> Result<(), Unprintable> {
        self.check_id(id)?;
        if self.color {
            out.put(b" ");
            put_color(out, Color::Yellow);
            self.names.put_right_aligned(out, id, 0);
            put_color(out, Color::Reset);
        } else {
            self.names.put_spaced(out, id);
        }
        Ok(())
    }

    /// The reference resets the colour twice after a number.
    #[inline(always)]
    fn spaced_integer(&self, out: &mut Buffer, value: u32) {
        out.put(b" ");
        self.paint(out, Color::Red);
        literal::print_integer(out.bytes_mut(), value);
        self.paint(out, Color::Reset);
        self.paint(out, Color::Reset);
    }

    #[inline(always)]
    fn check_id(&self, id: Id) -> Result<(), Unprintable> {
        if id.0.wrapping_sub(1) < self.highest_id { Ok(()) } else { Err(Unprintable::ZeroId) }
    }

    #[inline(never)]
    fn operands(&self, out: &mut Buffer, instruction: Instruction) -> Result<(), Unprintable> {
        for operand in self.module.operands(instruction) {
            self.operand(out, operand.map_err(|error| Unprintable::Operand(error.into()))?)?;
        }
        match instruction.op() {
            Op::ExtInstImport if self.module.import(instruction.id(1)) == Some(Import::Unknown) => {
                Err(Unprintable::UnknownImport)
            }
            Op::TypeFloat if self.exact => match NumberType::declared_by(instruction.words()) {
                Some(ty) if literal::encoding_fits_width(ty) => Ok(()),
                _ => Err(Unprintable::Inexact),
            },
            _ => Ok(()),
        }
    }

    /// Appends a space and `operand`, unless it is the result.
    #[inline(always)]
    pub fn operand(&self, out: &mut Buffer, operand: Operand) -> Result<(), Unprintable> {
        let start = |out: &mut Buffer, color| {
            out.put(b" ");
            self.paint(out, color);
        };
        match operand.value {
            Value::Result(_) => return Ok(()),
            Value::Id(id) => return self.spaced_id(out, id),
            Value::Integer(value) => {
                self.spaced_integer(out, value);
                return Ok(());
            }
            Value::Number(number) if self.exact && !literal::survives_text(number) => return Err(Unprintable::Inexact),
            Value::Number(number) => {
                start(out, Color::Red);
                literal::print(out.bytes_mut(), number);
                self.paint(out, Color::Reset);
            }
            Value::String(string) => self.string(out, string)?,
            Value::Enumerant(enumerant) => self.name_after(out, b" ", enumerant.row.name),
            // Some masks have no name for "no bits".
            Value::Mask(0) if self.module.grammar().enumerant(operand.info.kind(), 0).is_none() => match self.exact {
                true => return Err(Unprintable::Inexact),
                false => out.put(b" "),
            },
            Value::Mask(bits) => {
                let parts =
                    mask_parts(bits).filter_map(|bit| self.module.grammar().enumerant(operand.info.kind(), bit));
                for (index, enumerant) in parts.enumerate() {
                    self.name_after(out, if index == 0 { b" " } else { b"|" }, enumerant.row.name);
                }
            }
            Value::ExtInst(number, info) => {
                start(out, Color::Red);
                match info {
                    Some(info) => out.put_from(self.grammar_text, info.row.name.range()),
                    None => literal::print_integer(out.bytes_mut(), number),
                }
            }
            Value::Opcode(info) => {
                start(out, Color::Red);
                out.put(info.name().trim_start_matches("Op").as_bytes());
            }
        }
        self.paint(out, Color::Reset);
        Ok(())
    }

    #[inline(always)]
    fn name_after(&self, out: &mut Buffer, separator: &[u8; 1], name: Span) {
        out.put(separator);
        out.put_from(self.grammar_text, name.range());
    }

    fn string(&self, out: &mut Buffer, string: LiteralString) -> Result<(), Unprintable> {
        let mut bytes = string.bytes();
        if self.exact && !(string.is_zero_padded() && str::from_utf8(&bytes).is_ok()) {
            return Err(Unprintable::Inexact);
        }
        if self.escape_controls {
            let is_hidden = |c| is_unprintable(c) && !matches!(c, '\n' | '\t');
            let text = string.text().replace("\r\n", "\n");
            bytes = text.replace(is_hidden, "\u{FFFD}").into_bytes().into();
        }
        out.put(b" \"");
        self.paint(out, Color::Green);
        // Exact text escapes a carriage return, so that it survives a change of line endings.
        let mut copied = 0;
        for special in memchr::memchr3_iter(b'"', b'\\', if self.exact { b'\r' } else { b'"' }, &bytes) {
            out.put(&bytes[copied..special]);
            out.put(b"\\");
            copied = special;
        }
        out.put(&bytes[copied..]);
        self.paint(out, Color::Reset);
        out.put(b"\"");
        Ok(())
    }

    #[inline(always)]
    pub fn paint(&self, out: &mut Buffer, color: Color) {
        if self.color {
            put_color(out, color);
        }
    }
}

#[inline(always)]
fn put_color(out: &mut Buffer, color: Color) {
    out.put(match color {
        Color::Reset => b"\x1b[0m",
        Color::Grey => b"\x1b[1;30m",
        Color::Red => b"\x1b[31m",
        Color::Green => b"\x1b[32m",
        Color::Yellow => b"\x1b[33m",
        Color::Blue => b"\x1b[34m",
    });
}

impl Names {
    /// One instruction as a printable line, with the operand at `word` marked, or else the opcode.
    /// Words that do not decode are shown as `!` immediates.
    pub fn excerpt(&self, module: &Module, instruction: Instruction, word: usize) -> Excerpt {
        let printer = Printer::new(module, self, &DisassembleOptions::default());
        // Each piece with its first word.
        let mut pieces = Vec::new();
        if let Some((word, id)) = instruction.result_word().zip(instruction.result_id()) {
            pieces.extend([(word, format!("%{}", self.get(id))), (usize::MAX, "=".to_owned())]);
        }
        let op = module.grammar().instruction(instruction.op()).map(|info| info.name().to_owned());
        pieces.push((
            0,
            op.unwrap_or_else(|| format!("OpUnknown({}, {})", instruction.op().0, instruction.word_count())),
        ));
        let mut undecoded = instruction.word_count();
        let mut decoded = 0;
        for operand in module.operands(instruction) {
            let mut text = Buffer::default();
            match operand.map(|operand| (operand.word, printer.operand(&mut text, operand))) {
                Ok((word, Ok(()))) if text.len() == 0 => decoded = word,
                Ok((word, Ok(()))) => {
                    decoded = word;
                    pieces.push((word, printable(&String::from_utf8_lossy(&text.into_bytes()[1..])).into_owned()));
                }
                Ok((word, Err(_))) => pieces.push((word, "%0".to_owned())),
                Err(error) => undecoded = error.word.max(decoded + 1),
            }
        }
        pieces.extend((undecoded..instruction.word_count()).map(|word| (word, format!("!{}", instruction.word(word)))));
        let index_of = |word| pieces.iter().position(|piece| piece.0 == word);
        let marked = index_of(word).or(index_of(0)).unwrap_or(0);
        let start: usize = pieces[..marked].iter().map(|piece| piece.1.len() + 1).sum();
        let line: Vec<&str> = pieces.iter().map(|piece| &*piece.1).collect();
        Excerpt::new(line.join(" ").as_bytes(), start..start + line[marked].len())
    }
}
