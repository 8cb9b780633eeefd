//! An output buffer that copies short pieces as one fixed-size block, which avoids a call to `memcpy`.

use std::ops::Range;

/// Sources of [`Buffer::put_from`] should end in this many spare bytes.
pub const BLOCK: usize = crate::grammar::tables::TEXT_PADDING;

#[derive(Default)]
pub struct Buffer(Vec<u8>);

impl Buffer {
    pub fn with_capacity(bytes: usize) -> Buffer {
        Buffer(Vec::with_capacity(bytes))
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.0.len()
    }

    #[inline(always)]
    pub fn put(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    /// Appends `source[range]`.
    #[inline(always)]
    pub fn put_from(&mut self, source: &[u8], range: Range<usize>) {
        let len = range.end - range.start;
        match source.get(range.start..range.start + BLOCK) {
            Some(block) if len <= BLOCK => self.put_block(block, len),
            _ => self.put(&source[range]),
        }
    }

    #[inline(always)]
    pub fn spaces(&mut self, count: usize) {
        self.spaces_up_to::<16>(count);
    }

    /// As [`Buffer::spaces`], for a count that is mostly `USUAL` or less.
    #[inline(always)]
    pub fn spaces_up_to<const USUAL: usize>(&mut self, count: usize) {
        if count <= USUAL { self.put_block(&[b' '; USUAL], count) } else { self.0.resize(self.len() + count, b' ') }
    }

    #[inline(always)]
    pub fn truncate(&mut self, len: usize) {
        self.0.truncate(len);
    }

    #[inline(always)]
    pub fn bytes_mut(&mut self) -> &mut Vec<u8> {
        &mut self.0
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.0
    }

    #[inline(always)]
    fn put_block(&mut self, block: &[u8], len: usize) {
        let end = self.len() + len;
        self.put(block);
        self.truncate(end);
    }
}
