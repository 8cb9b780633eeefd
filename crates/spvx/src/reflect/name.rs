//! Names from a module.

use crate::binary::{Instruction, Module};
use crate::diagnostic::printable;
use std::fmt;
use std::ops::Deref;
use wide::u8x16;

/// A name, empty if the module gives none. It reads as a `str`, with U+FFFD for bytes that are not UTF-8.
///
/// `Display` escapes control characters, so it is safe on a terminal.
#[derive(Clone)]
pub struct Name(Text);

/// Each ends in a nul.
#[derive(Clone)]
enum Text {
    /// The length of an ASCII string, and the module's bytes from its start on: most names need no allocation.
    Short(u8, [u64; 4]),
    Long(Box<str>),
}

impl Name {
    /// The string at a word of an instruction; empty if it has no terminator.
    #[inline(always)]
    pub(super) fn read(module: &Module, instruction: Instruction, word: usize) -> Name {
        let room = size_of_val(instruction.words_from(word));
        if room == 0 {
            return Name::default();
        }
        if let Some(&words) = module.words()[instruction.offset() + word..].first_chunk::<8>() {
            let bytes = words.map(u32::to_le_bytes);
            let stops = |half: u8x16| (half | half.simd_eq(u8x16::ZERO)).to_bitmask();
            let [low, high] = bytemuck::cast::<_, [u8x16; 2]>(bytes).map(stops);
            let len = (low | high << 16).trailing_zeros() as usize;
            if len < room && bytes.as_flattened().get(len) == Some(&0) {
                return Name(Text::Short(len as u8, bytemuck::cast(bytes)));
            }
        }
        Name::long(instruction, word)
    }

    #[cold]
    fn long(instruction: Instruction, word: usize) -> Name {
        Name(Text::Long([&instruction.string(word).text(), "\0"].concat().into()))
    }

    /// The text.
    pub fn as_str(&self) -> &str {
        match &self.0 {
            Text::Short(len, bytes) => {
                str::from_utf8(&bytemuck::bytes_of(bytes)[..usize::from(*len)]).unwrap_or_default()
            }
            Text::Long(text) => &text[..text.len() - 1],
        }
    }

    /// The text and a terminator, for C.
    #[inline]
    pub fn as_bytes_with_nul(&self) -> &[u8] {
        match &self.0 {
            Text::Short(len, bytes) => &bytemuck::bytes_of(bytes)[..=usize::from(*len)],
            Text::Long(text) => text.as_bytes(),
        }
    }
}

impl PartialEq for Name {
    fn eq(&self, other: &Name) -> bool {
        self.as_bytes_with_nul() == other.as_bytes_with_nul()
    }
}

impl Eq for Name {}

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
