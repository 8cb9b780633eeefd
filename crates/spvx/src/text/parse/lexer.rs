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
    /// The first byte of each of the two; zero at the end of the text.
    first: u8,
    following: u8,
}

impl<'t> Lexer<'t> {
    pub fn starting_at(text: &'t [u8], position: usize) -> Self {
        let next = skip_trivia(text, position);
        let mut lexer = Lexer { text, start: 0, end: 0, next, first: 0, following: byte_at(text, next) };
        lexer.advance();
        lexer
    }

    pub fn advance(&mut self) {
        (self.start, self.first) = (self.next, self.following);
        self.end = end_of_token(self.text, self.start);
        self.next = skip_trivia(self.text, self.end);
        self.following = byte_at(self.text, self.next);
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
        self.first
    }

    #[inline(always)]
    pub fn is_at_end(&self) -> bool {
        self.start >= self.text.len()
    }

    /// Whether the token is `%name` and an `=` follows.
    #[inline(always)]
    pub fn is_at_result(&self) -> bool {
        self.first == b'%' && self.following == b'='
    }

    /// Whether the token is `%name` and no `=` follows.
    #[inline(always)]
    pub fn is_at_reference(&self) -> bool {
        self.first == b'%' && self.following != b'='
    }

    /// Whether the token starts an instruction, or the text has ended.
    #[inline(always)]
    pub fn is_at_boundary(&self) -> bool {
        match self.first {
            b'%' => self.following == b'=',
            _ => self.is_at_end() || is_opcode(&self.text[self.start..]),
        }
    }

    /// The same text from another position on.
    pub fn at(&self, position: usize) -> Self {
        Lexer::starting_at(self.text, position)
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
}

/// Whether `text` starts as the name of an instruction does.
#[inline(always)]
pub fn is_opcode(text: &[u8]) -> bool {
    matches!(text, [b'O', b'p', b'A'..=b'Z', ..])
}

#[inline]
pub fn end_of_token(text: &[u8], start: usize) -> usize {
    let mut position = start;
    loop {
        if let Some(&bytes) = text[position..].first_chunk() {
            position += plain_length(bytes);
        }
        match text.get(position) {
            Some(b',' | b'(' | b')') if position == start => return position + 1,
            None | Some(b' ' | b'\t' | b'\r' | b'\n' | b';' | b',' | b'(' | b')') => return position,
            Some(b'"') => position = closing_quote(text, position + 1).map_or(text.len(), |quote| quote + 1),
            Some(b'\\') => position = (position + 2).min(text.len()),
            Some(_) => position += 1,
        }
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

fn byte_at(text: &[u8], position: usize) -> u8 {
    text.get(position).copied().unwrap_or(0)
}

#[inline(always)]
pub fn leading_spaces(bytes: [u8; 16]) -> usize {
    (u8x16::from_array(bytes).simd_eq(u8x16::splat(b' ')).to_bitmask() as u16).trailing_ones() as usize
}

/// How many bytes come before the first that may end a token.
#[inline(always)]
fn plain_length(bytes: [u8; 16]) -> usize {
    let bytes = u8x16::from_array(bytes);
    let is = |byte| bytes.simd_eq(u8x16::splat(byte));
    let low = bytes.min(u8x16::splat(b',')).simd_eq(bytes) ^ is(b'%');
    ((low | is(b';') | is(b'\\')).to_bitmask() as u16).trailing_zeros() as usize
}

/// The next byte that is neither white space nor part of a comment.
#[inline]
pub fn skip_trivia(text: &[u8], mut position: usize) -> usize {
    loop {
        if let Some(&bytes) = text[position..].first_chunk() {
            position += leading_spaces(bytes);
        }
        match text.get(position) {
            Some(b' ' | b'\t' | b'\r' | b'\n') => position += 1,
            Some(b';') => position += memchr::memchr(b'\n', &text[position..]).unwrap_or(text.len() - position),
            _ => return position,
        }
    }
}
