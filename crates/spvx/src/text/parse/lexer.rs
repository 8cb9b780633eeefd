//! Splits assembly text into tokens.
//!
//! A token runs to white space, `;`, `,`, `(` or `)`, unless that is within quotes or after a backslash.

use std::ops::Range;
use wide::u8x16;

pub struct Lexer<'t> {
    text: &'t [u8],
    /// The current token; empty at the end of the text.
    start: usize,
    end: usize,
    /// Where the token after it starts.
    next: usize,
}

impl<'t> Lexer<'t> {
    pub fn starting_at(text: &'t [u8], position: usize) -> Self {
        let mut lexer = Lexer { text, start: 0, end: 0, next: skip_trivia(text, position) };
        lexer.advance();
        lexer
    }

    #[inline(always)]
    pub fn advance(&mut self) {
        self.start = self.next;
        // Nearly every token is plain, and followed by one space or by a new line and its indent.
        let end = first_unusual(self.text, self.start + 1);
        (self.end, self.next) = match self.text.get(end..end + 2) {
            _ if !is_plain_start(self.first_byte()) => self.scan_slowly(),
            Some(&[b' ', next]) if next > b' ' && next != b';' => (end, end + 1),
            Some([b' ' | b'\n' | b'\r' | b'\t', _]) => (end, skip_trivia(self.text, end + 1)),
            _ => self.scan_slowly(),
        };
    }

    /// Advances twice, if the next token is `=` and one space follows it.
    #[inline(always)]
    pub fn skip_plain_equals(&mut self) -> bool {
        let is_plain = matches!(self.text.get(self.next..self.next + 3), Some(b"= O"));
        if is_plain {
            self.next += 2;
            self.advance();
        }
        is_plain
    }

    #[inline(always)]
    pub fn token(&self) -> &'t [u8] {
        &self.text[self.start..self.end]
    }

    #[inline(always)]
    pub fn place(&self) -> Range<usize> {
        self.start..self.end
    }

    /// Zero at the end of the text.
    #[inline(always)]
    pub fn first_byte(&self) -> u8 {
        self.text.get(self.start).copied().unwrap_or(0)
    }

    #[inline(always)]
    pub fn is_at_end(&self) -> bool {
        self.start >= self.text.len()
    }

    /// Whether the token is `%name` and an `=` follows.
    #[inline(always)]
    pub fn is_at_result(&self) -> bool {
        self.first_byte() == b'%' && self.text.get(self.next) == Some(&b'=')
    }

    /// Whether the token starts an instruction, or the text has ended.
    #[inline(always)]
    pub fn is_at_boundary(&self) -> bool {
        self.is_at_result() || matches!(self.text[self.start..], [] | [b'O', b'p', b'A'..=b'Z', ..])
    }

    /// The end of the token before the current one.
    #[cold]
    pub fn end_of_previous(&self, known_token: usize) -> usize {
        let mut lexer = Lexer::starting_at(self.text, known_token);
        while lexer.next < self.start {
            lexer.advance();
        }
        lexer.end
    }

    #[inline(never)]
    fn scan_slowly(&self) -> (usize, usize) {
        let (text, mut position) = (self.text, self.start);
        while let Some(&byte) = text.get(position) {
            match byte {
                b',' | b'(' | b')' if position == self.start => {
                    position += 1;
                    break;
                }
                b' ' | b'\t' | b'\r' | b'\n' | b';' | b',' | b'(' | b')' => break,
                b'"' => position = closing_quote(text, position + 1).map_or(text.len(), |quote| quote + 1),
                b'\\' => position = (position + 2).min(text.len()),
                _ => position += 1,
            }
        }
        (position, skip_trivia(text, position))
    }
}

pub fn closing_quote(text: &[u8], mut position: usize) -> Option<usize> {
    loop {
        position += memchr::memchr2(b'"', b'\\', text.get(position..)?)?;
        if text[position] == b'"' {
            return Some(position);
        }
        position += 2;
    }
}

#[inline(always)]
fn is_plain_start(byte: u8) -> bool {
    byte == b'%' || (byte > b',' && byte != b'\\')
}

#[inline(always)]
fn chunk(text: &[u8], position: usize) -> Option<u8x16> {
    text.get(position..)?.first_chunk().copied().map(u8x16::from_array)
}

/// The first byte that may end a token, or the position from which less than a chunk is left.
#[inline(always)]
fn first_unusual(text: &[u8], mut position: usize) -> usize {
    while let Some(bytes) = chunk(text, position) {
        let low = bytes.min(u8x16::splat(b',')).simd_eq(bytes);
        let unusual = (low | bytes.simd_eq(u8x16::splat(b';')) | bytes.simd_eq(u8x16::splat(b'\\'))).to_bitmask();
        if unusual != 0 {
            return position + unusual.trailing_zeros() as usize;
        }
        position += 16;
    }
    position
}

/// The next byte that is neither white space nor part of a comment.
#[inline(always)]
fn skip_trivia(text: &[u8], mut position: usize) -> usize {
    loop {
        if let Some(bytes) = chunk(text, position) {
            position += bytes.simd_eq(u8x16::splat(b' ')).to_bitmask().trailing_ones() as usize;
        }
        match text.get(position) {
            Some(b' ' | b'\t' | b'\r' | b'\n') => position += 1,
            Some(b';') => position = end_of_line(text, position),
            _ => return position,
        }
    }
}

#[inline(never)]
fn end_of_line(text: &[u8], position: usize) -> usize {
    memchr::memchr(b'\n', &text[position..]).map_or(text.len(), |length| position + length)
}
