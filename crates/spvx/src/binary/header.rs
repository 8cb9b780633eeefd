//! The five words that open a module.

use crate::spirv::Version;

/// The first word of every module.
pub const MAGIC: u32 = 0x0723_0203;

/// The length of the header.
pub const HEADER_WORDS: usize = 5;

/// The header, without its magic number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Header {
    /// The version of SPIR-V.
    pub version: Version,
    /// The registered number of the producing tool in the high half, and its version in the low.
    pub generator: u32,
    /// What the module claims that all its ids are below.
    pub bound: u32,
    /// Reserved; zero.
    pub schema: u32,
}

impl Header {
    /// The header as it is stored.
    pub fn to_words(self) -> [u32; HEADER_WORDS] {
        [MAGIC, self.version.0, self.generator, self.bound, self.schema]
    }
}

/// The order of the bytes within each word of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ByteOrder {
    /// Least significant byte first.
    Little,
    /// Most significant byte first.
    Big,
}

impl ByteOrder {
    /// The order of this machine.
    pub const NATIVE: ByteOrder = if cfg!(target_endian = "little") { ByteOrder::Little } else { ByteOrder::Big };

    /// The order in which `bytes` start with the magic number, if they do.
    pub fn of(bytes: &[u8]) -> Option<ByteOrder> {
        match *bytes.first_chunk()? {
            word if u32::from_le_bytes(word) == MAGIC => Some(ByteOrder::Little),
            word if u32::from_be_bytes(word) == MAGIC => Some(ByteOrder::Big),
            _ => None,
        }
    }

    /// The bytes of `words` in this order.
    pub fn encode(self, words: &[u32]) -> Vec<u8> {
        if self == ByteOrder::NATIVE {
            return bytemuck::cast_slice(words).to_vec();
        }
        words.iter().flat_map(|word| word.swap_bytes().to_ne_bytes()).collect()
    }
}
