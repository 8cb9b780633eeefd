//! Tokens whose first bytes can be read in blocks, without a check of the text's length.

use std::ops::Range;

/// How many bytes of a token, and of what follows it, are at hand.
pub const AHEAD: usize = 64;
/// That many for each of as many positions.
pub type Window = [u8; 2 * AHEAD];

/// A text that has a [`Window`] at every position.
pub struct Source<'t> {
    pub text: &'t [u8],
    /// The end of the text, and then zeros.
    tail: [Window; 2],
}

impl<'t> Source<'t> {
    pub fn new(text: &'t [u8]) -> Self {
        let (mut tail, end) = ([[0; _]; 2], &text[text.len().saturating_sub(2 * AHEAD)..]);
        tail[0][2 * AHEAD - end.len()..].copy_from_slice(end);
        Source { text, tail }
    }

    #[inline(always)]
    pub fn window(&self, position: usize) -> &Window {
        self.text
            .get(position..position + 2 * AHEAD)
            .and_then(<[u8]>::first_chunk)
            .unwrap_or_else(|| self.last(position))
    }

    #[cold]
    fn last(&self, position: usize) -> &Window {
        self.tail.as_flattened()[position + 2 * AHEAD - self.text.len()..].first_chunk().unwrap_or(&[0; _])
    }

    pub fn token(&self, place: Range<usize>) -> Token<'_> {
        Token::within(self.window(place.start), place.start, 0, place.len())
    }
}

#[derive(Clone, Copy)]
pub struct Token<'t> {
    /// The text from its start on, with zeros past the end.
    pub ahead: &'t [u8; AHEAD],
    pub start: usize,
    pub len: usize,
}

impl<'t> Token<'t> {
    /// The token at `offset` in the window at `base`.
    #[inline(always)]
    pub fn within(window: &'t Window, base: usize, offset: usize, len: usize) -> Self {
        Token { ahead: window[offset % AHEAD..].first_chunk().unwrap_or(&[0; _]), start: base + offset, len }
    }

    #[inline(always)]
    pub fn place(self) -> Range<usize> {
        self.start..self.start + self.len
    }

    /// The key of all but its first `skipped` bytes, which it must have; none if it is long.
    #[inline(always)]
    pub fn key(self, skipped: usize) -> Option<Key> {
        static WITHIN: [[u8; Key::BYTES]; 2] = [[u8::MAX; _], [0; _]];
        let within = &WITHIN.as_flattened()[Key::BYTES.checked_sub(self.len - skipped)?..];
        let word = |bytes: &[u8], index: usize| u64::from_le_bytes(bytes.as_chunks().0[index]);
        Some(Key(std::array::from_fn(|index| word(&self.ahead[skipped..], index) & word(within, index))))
    }
}

/// A short name and then zeros, as numbers. It is hashed and compared without a branch on its length, which would often be
/// mispredicted.
#[derive(Clone, Copy, Eq)]
pub struct Key(pub [u64; Key::BYTES / 8]);

impl Key {
    const BYTES: usize = 24;

    pub const fn of(name: &[u8]) -> Option<Key> {
        if name.len() > Key::BYTES {
            return None;
        }
        let (mut words, mut index) = ([0; _], 0);
        while index < name.len() {
            words[index / 8] |= (name[index] as u64) << (index % 8 * 8);
            index += 1;
        }
        Some(Key(words))
    }
}

/// Word by word, as the words are in registers.
impl PartialEq for Key {
    #[inline(always)]
    fn eq(&self, other: &Key) -> bool {
        self.0[0] == other.0[0] && self.0[1] == other.0[1] && self.0[2] == other.0[2]
    }
}
