//! Assembles lines as disassemblers print them: one instruction on each, with one space between its tokens.
//!
//! Such a line is split at blanks alone, which is much faster than the lexer. A piece that the lexer would have cut
//! in another way is no id, name or number. So the line is given up, to be read again by the general rules.

use super::instructions::{Assembler, Failed};
use super::lexer::{end_of_token, is_opcode, leading_spaces, skip_trivia};
use super::token::{AHEAD, Source, Token, Window};
use crate::grammar::{Expected, InstructionInfo, OperandClass, Quantifier};
use crate::limits::MAX_INSTRUCTION_WORDS;
use wide::i8x16;

/// The rest of a line.
#[derive(Clone, Copy)]
struct Line<'t> {
    base: usize,
    window: &'t Window,
    /// Where the next piece starts within the window, after the byte that ended the last.
    from: usize,
    /// A bit for each later byte that may be white space or start a comment.
    blanks: u64,
}

impl<'t> Line<'t> {
    #[inline(always)]
    fn at(source: &'t Source<'t>, base: usize) -> Self {
        let window = source.window(base);
        let blanks = window[..AHEAD].as_chunks::<16>().0.iter().rev().fold(0, |later, &bytes| {
            let bytes: i8x16 = bytemuck::cast(bytes);
            let is_blank = i8x16::splat(b'!' as i8).simd_gt(bytes) | bytes.simd_eq(i8x16::splat(b';' as i8));
            later << 16 | u64::from(is_blank.to_bitmask() as u16)
        });
        Line { base, window, from: 0, blanks }
    }

    /// The next piece, which may be empty.
    #[inline(always)]
    fn next(&mut self, source: &'t Source<'t>) -> Option<Token<'t>> {
        if self.blanks == 0 {
            std::hint::cold_path();
            *self = Some(Line::at(source, self.base + self.from)).filter(|line| line.blanks != 0)?;
        }
        let to = self.blanks.trailing_zeros() as usize;
        let token = Token::within(self.window, self.base, self.from, to - self.from);
        (self.from, self.blanks) = (to + 1, self.blanks & (self.blanks - 1));
        Some(token)
    }

    /// The next token as the lexer cuts it, since a string may hold anything.
    fn next_string(&mut self, source: &'t Source<'t>) -> Token<'t> {
        let start = self.base + self.from;
        let end = end_of_token(source.text, start);
        *self = Line { base: end, window: source.window(end), from: 1, blanks: 0 };
        source.token(start..end)
    }

    /// The byte that ended the last piece, and those after it.
    #[inline(always)]
    fn rest(&self) -> &'t [u8; AHEAD] {
        Token::within(self.window, self.base, self.from - 1, 0).ahead
    }

    /// More than one space may come before a comment.
    #[inline(always)]
    fn goes_on(&self) -> bool {
        self.rest()[0] == b' ' && self.rest()[1] != b' '
    }

    /// The next line, if only white space and comments come before an instruction or the end of the text.
    #[inline(always)]
    fn following(&self, source: &'t Source<'t>) -> Option<Self> {
        let (rest, end) = (self.rest(), self.base + self.from - 1);
        if let [b'\n', indent @ ..] | [b'\r', b'\n', indent @ ..] = &rest[..] {
            let line = Line::at(source, end + (AHEAD - indent.len()) + leading_spaces(*indent.first_chunk()?));
            if line.is_instruction() {
                return Some(line);
            }
        }
        std::hint::cold_path();
        Some(Line::at(source, skip_trivia(source.text, end)))
            .filter(|line| line.is_instruction() || line.base == source.text.len())
    }

    /// Whether a whole line starts with `Op`, or with a plain result.
    #[inline(always)]
    fn is_instruction(&self) -> bool {
        match self.window[0] {
            b'%' => self.window[self.blanks.trailing_zeros() as usize..].starts_with(b" = O"),
            _ => is_opcode(self.window),
        }
    }
}

impl<'t, 'g> Assembler<'t, 'g> {
    /// Assembles from the lexer's token on, and leaves the lexer at the first instruction that is not plain.
    #[inline(never)]
    pub(super) fn plain_lines(&mut self) -> Result<(), Failed> {
        let first = self.lexer.place().start;
        let (mut line, mut outcome) = (Line::at(self.source, first), Ok(()));
        if !line.is_instruction() {
            return outcome;
        }
        while outcome.is_ok() {
            (self.first_word, self.first_byte) = (self.words.len(), line.base);
            let Some((info, result, next)) = self.plain_line(line) else {
                self.words.truncate(self.first_word);
                break;
            };
            self.note_start();
            (line, outcome) = (next, self.finish(info, self.first_byte..self.first_byte + result));
        }
        if line.base != first {
            self.lexer = self.lexer.at(line.base);
        }
        outcome
    }

    /// Gives the instruction, the length of its first token, and the next line.
    #[inline(always)]
    fn plain_line(&mut self, mut line: Line<'t>) -> Option<(InstructionInfo<'g>, usize, Line<'t>)> {
        let source = self.source;
        let first = line.next(source)?;
        let (mut name, has_result) = (first, first.ahead[0] == b'%');
        if has_result {
            line.next(source)?;
            name = line.next(source)?;
        }
        let info = self.names().instruction(name)?;
        if info.has_result() != has_result || (info.row.gate != 0 && !self.is_available(info)) {
            return None;
        }
        self.words.push(0);
        if info.has_result_type() {
            line.goes_on().then_some(())?;
            self.plain_reference(line.next(source)?)?;
        }
        if has_result {
            let id = self.symbols.id(first, || true)?;
            self.words.push(id.0);
        }
        let mut expected = Expected::after_result(self.grammar, info.row);
        while line.goes_on() && expected.next_if_reference() {
            self.plain_reference(line.next(source)?)?;
        }
        if line.goes_on() || !expected.may_end() {
            line = self.plain_operands(line, expected)?;
        }
        let next = line.following(source)?;
        (self.words.len() - self.first_word <= MAX_INSTRUCTION_WORDS).then_some((info, first.len, next))
    }

    #[inline(always)]
    fn plain_operands(&mut self, mut line: Line<'t>, mut expected: Expected<'g>) -> Option<Line<'t>> {
        while line.goes_on() {
            let operand = expected.next()?;
            match operand.class {
                OperandClass::Id => self.plain_reference(line.next(self.source)?)?,
                OperandClass::String => self.string(line.next_string(self.source)).ok()?,
                _ => {
                    let token = line.next(self.source).filter(|token| !is_opcode(token.ahead))?;
                    self.value(token, operand, &mut expected).ok()?;
                }
            }
        }
        expected.next().is_none_or(|operand| operand.quantifier != Quantifier::One).then_some(line)
    }

    #[inline(always)]
    fn plain_reference(&mut self, token: Token<'t>) -> Option<()> {
        let text = self.source.text;
        // Ids count up in order of appearance, and the result of the next instruction may come after its type.
        let is_reference = || text.get(skip_trivia(text, token.place().end)) != Some(&b'=');
        let id = Some(token).filter(|token| token.ahead[0] == b'%').and_then(|it| self.symbols.id(it, is_reference))?;
        self.words.push(id.0);
        Some(())
    }
}
