//! Strings packed into words.

use std::borrow::Cow;
use std::fmt;

/// A string operand. It ought to be UTF-8, but nothing here relies on that.
///
/// `Display` escapes control characters, so it is safe on a terminal.
#[derive(Clone, Copy, Default)]
pub struct LiteralString<'a> {
    /// Up to and including the word with the terminator.
    words: &'a [u32],
    len: usize,
}

impl<'a> LiteralString<'a> {
    /// The string at the start of `words`, if it is terminated within them.
    #[inline]
    pub fn read(words: &'a [u32]) -> Option<Self> {
        words.iter().enumerate().find_map(|(index, &word)| {
            let zero_bytes = word.wrapping_sub(0x0101_0101) & !word & 0x8080_8080;
            let len = index * 4 + zero_bytes.trailing_zeros() as usize / 8;
            (zero_bytes != 0).then(|| LiteralString { words: &words[..=index], len })
        })
    }

    /// How many words it takes.
    #[inline]
    pub fn word_count(self) -> usize {
        self.words.len()
    }

    /// The bytes before the terminator. They are borrowed on a little-endian machine.
    #[inline]
    pub fn bytes(self) -> Cow<'a, [u8]> {
        if cfg!(target_endian = "little") {
            Cow::Borrowed(&bytemuck::cast_slice(self.words)[..self.len])
        } else {
            self.words.iter().flat_map(|word| word.to_le_bytes()).take(self.len).collect()
        }
    }

    /// The text, with U+FFFD for bytes that are not UTF-8.
    pub fn text(self) -> Cow<'a, str> {
        match self.bytes() {
            Cow::Borrowed(bytes) => {
                str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed)
            }
            Cow::Owned(bytes) => String::from_utf8_lossy(&bytes).into_owned().into(),
        }
    }

    /// Whether the bytes after the terminator are zero, as the specification asks.
    pub fn is_zero_padded(self) -> bool {
        self.words.last().is_none_or(|last| last >> (self.len % 4 * 8) == 0)
    }
}

impl PartialEq for LiteralString<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.bytes() == other.bytes()
    }
}

impl Eq for LiteralString<'_> {}

impl PartialEq<&str> for LiteralString<'_> {
    #[inline]
    fn eq(&self, other: &&str) -> bool {
        *self.bytes() == *other.as_bytes()
    }
}

impl fmt::Display for LiteralString<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&crate::diagnostic::printable(&self.text()))
    }
}

impl fmt::Debug for LiteralString<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.text(), f)
    }
}

/// Appends `bytes`, a terminator and padding.
#[inline]
pub(crate) fn push_string(words: &mut Vec<u32>, bytes: &[u8]) {
    let (whole, rest) = bytes.as_chunks();
    words.extend(whole.iter().map(|&chunk| u32::from_le_bytes(chunk)));
    words.push(rest.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte)));
}
