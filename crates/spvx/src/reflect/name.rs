//! Names from a module.

use crate::binary::LiteralString;
use crate::diagnostic::printable;
use std::fmt;
use std::ops::Deref;

/// A name, empty if the module gives none. It reads as a `str`, with U+FFFD for bytes that are not UTF-8.
///
/// `Display` escapes control characters, so it is safe on a terminal.
#[derive(Clone, PartialEq, Eq)]
pub struct Name(Text);

const SHORT_WORDS: usize = 7;

#[derive(Clone, PartialEq, Eq)]
enum Text {
    /// The words of an ASCII string as the module has them: most names need no allocation.
    Short(u8, [[u8; 4]; SHORT_WORDS]),
    /// It ends in a nul, as a short one does.
    Long(Box<str>),
}

impl Name {
    /// The string at the start of `words`; empty if it has no terminator.
    #[inline]
    pub(super) fn read(words: &[u32]) -> Name {
        let mut short = [[0; 4]; SHORT_WORDS];
        for (index, &word) in words.iter().take(SHORT_WORDS).take_while(|&word| word & 0x8080_8080 == 0).enumerate() {
            let zero_bytes = word.wrapping_sub(0x0101_0101) & 0x8080_8080;
            short[index] = (word & (zero_bytes ^ zero_bytes.wrapping_sub(1))).to_le_bytes();
            if zero_bytes != 0 {
                return Name(Text::Short((index * 4) as u8 + zero_bytes.trailing_zeros() as u8 / 8, short));
            }
        }
        LiteralString::read(words)
            .map_or_else(Name::default, |string| Name(Text::Long([&string.text(), "\0"].concat().into())))
    }

    /// The text.
    pub fn as_str(&self) -> &str {
        match &self.0 {
            Text::Short(len, words) => str::from_utf8(&words.as_flattened()[..usize::from(*len)]).unwrap_or_default(),
            Text::Long(text) => &text[..text.len() - 1],
        }
    }

    /// The text and a terminator, for C.
    #[inline]
    pub fn as_bytes_with_nul(&self) -> &[u8] {
        match &self.0 {
            Text::Short(len, words) => &words.as_flattened()[..=usize::from(*len)],
            Text::Long(text) => text.as_bytes(),
        }
    }
}

impl Default for Name {
    #[inline]
    fn default() -> Name {
        Name(Text::Short(0, Default::default()))
    }
}

impl Deref for Name {
    type Target = str;

    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl PartialEq<&str> for Name {
    fn eq(&self, other: &&str) -> bool {
        self.as_str() == *other
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&printable(self))
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}
