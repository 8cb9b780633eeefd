//! Splits assembly text into tokens.
//!
//! A token runs to white space, `;`, `,`, `(` or `)`, unless that is within quotes or after a backslash.

use std::ops::Range;
use wide::u8x16;

const LONGEST_PLAIN: usize = 48;
/// Holds a plain token, a line end, 16 spaces and one more byte, so that one check of the text's length serves them all.
const WINDOW: usize = LONGEST_PLAIN + 19;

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

    #[inline(always)]
    pub fn advance(&mut self) {
        (self.start, self.first) = (self.next, self.following);
        let window = self.text.get(self.start..self.start.wrapping_add(WINDOW)).and_then(<[u8]>::first_chunk);
        let Some(window) = window else { return self.finish_slowly(self.start) };
        // Nearly every token is plain, and followed by one space or by a new line and its indent.
        let length = plain_length(window);
        let gap = match (window[length], window[length + 1]) {
            (b' ', b'!'..) => 1,
            (b' ' | b'\n', _) => 1 + leading_spaces(chunk(window, length + 1)),
            (b'\r', b'\n') => 2 + leading_spaces(chunk(window, length + 2)),
            _ => return self.finish_slowly(self.start + length),
        };
        let following = window[length + gap];
        if following <= b' ' || following == b';' {
            return self.finish_slowly(self.start + length);
        }
        (self.end, self.next, self.following) = (self.start + length, self.start + length + gap, following);
    }

    /// Advances twice, if the next token is `=` and one space follows it.
    #[inline(always)]
    pub fn skip_plain_equals(&mut self) -> bool {
        let is_plain = self.text.get(self.next..).is_some_and(|rest| rest.starts_with(b"= O"));
        if is_plain {
            (self.next, self.following) = (self.next + 2, b'O');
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
            _ => matches!(self.text[self.start..], [] | [b'O', b'p', b'A'..=b'Z', ..]),
        }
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

    /// Reads the rest of the token, whose bytes before `position` are plain.
    #[inline(always)]
    fn finish_slowly(&mut self, position: usize) {
        (self.end, self.next) = scan(self.text, self.start, position);
        self.following = byte_at(self.text, self.next);
    }
}

/// The end of the token at `start`, from `position` on, and the start of the next.
#[inline(never)]
fn scan(text: &[u8], start: usize, mut position: usize) -> (usize, usize) {
    while let Some(&byte) = text.get(position) {
        match byte {
            b',' | b'(' | b')' if position == start => {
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
fn chunk(window: &[u8; WINDOW], position: usize) -> u8x16 {
    u8x16::from_array(window[position..].first_chunk().copied().unwrap_or_default())
}

#[inline(always)]
fn leading_spaces(bytes: u8x16) -> usize {
    (bytes.simd_eq(u8x16::splat(b' ')).to_bitmask() as u16).trailing_ones() as usize
}

/// How many bytes come before the first that may end a token, up to [`LONGEST_PLAIN`].
#[inline(always)]
fn plain_length(window: &[u8; WINDOW]) -> usize {
    for position in [0, 16, 32] {
        let bytes = chunk(window, position);
        let is = |byte| bytes.simd_eq(u8x16::splat(byte));
        let low = bytes.min(u8x16::splat(b',')).simd_eq(bytes) ^ is(b'%');
        let unusual = (low | is(b';') | is(b'\\')).to_bitmask() as u16;
        if unusual != 0 {
            return position + unusual.trailing_zeros() as usize;
        }
    }
    LONGEST_PLAIN
}

/// The next byte that is neither white space nor part of a comment.
#[inline(always)]
fn skip_trivia(text: &[u8], mut position: usize) -> usize {
    loop {
        if let Some(&bytes) = text.get(position..).and_then(<[u8]>::first_chunk) {
            position += leading_spaces(u8x16::from_array(bytes));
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
