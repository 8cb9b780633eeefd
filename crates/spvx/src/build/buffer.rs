//! The words of each section, and the table that keeps an instruction from being written twice.

use crate::binary::Section;
use crate::spirv::{Id, Op};
use hashbrown::{DefaultHashBuilder, HashTable};
use std::hash::BuildHasher;
use std::ops::{Index, IndexMut};
use std::panic::Location;

/// A place in the source of the builder's caller.
pub type Site = &'static Location<'static>;

/// The buffer that takes an instruction.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Home {
    Section(Section),
    /// What opens and closes each function, with its variables.
    Frames,
    /// What follows the functions.
    Trailer,
}

impl Home {
    pub const CODE: Home = Home::Section(Section::Code);
    pub const DECLARATIONS: Home = Home::Section(Section::Declarations);
    const COUNT: usize = Section::Code as usize + 3;

    #[inline]
    fn index(self) -> usize {
        match self {
            Home::Section(section) => section as usize,
            Home::Frames => Home::COUNT - 2,
            Home::Trailer => Home::COUNT - 1,
        }
    }
}

#[derive(Default)]
pub struct Buffer {
    pub words: Vec<u32>,
    /// The call behind each instruction.
    pub sites: Vec<Site>,
}

impl Buffer {
    /// Appends an instruction, and tells where it starts.
    #[inline(always)]
    pub fn push(&mut self, site: Site, op: Op, operands: &[u32]) -> usize {
        let start = self.open(site, op, operands.len());
        self.words.extend_from_slice(operands);
        start
    }

    /// As [`Buffer::push`] with the first `count` operands, in one copy of a fixed size.
    #[inline(always)]
    pub fn push_short(&mut self, site: Site, op: Op, [a, b, c, d, e]: [u32; 5], count: usize) {
        let start = self.words.len();
        self.words.extend_from_slice(&[(count as u32 + 1) << 16 | u32::from(op.0), a, b, c, d, e]);
        self.words.truncate(start + 1 + count);
        self.sites.push(site);
    }

    /// Appends the first word of an instruction, and makes room for the rest.
    #[inline(always)]
    pub fn open(&mut self, site: Site, op: Op, operands: usize) -> usize {
        let start = self.words.len();
        self.words.reserve(operands + 1);
        self.words.push((operands as u32 + 1) << 16 | u32::from(op.0));
        self.sites.push(site);
        start
    }

    /// The words of the instruction that starts at `offset`.
    #[inline]
    pub fn instruction(&self, offset: usize) -> &[u32] {
        &self.words[offset..][..(self.words[offset] >> 16) as usize]
    }

    /// The call behind the instruction that holds word `offset`.
    pub fn site_at(&self, offset: usize) -> Site {
        let starts = std::iter::successors(Some(0), |&start| Some(start + (self.words.get(start)? >> 16) as usize));
        self.sites[starts.take_while(|&start| start <= offset).count() - 1]
    }
}

pub struct Buffers([Buffer; Home::COUNT]);

/// The busy buffers skip the first steps of growth, which would take much of a small module's time.
impl Default for Buffers {
    fn default() -> Self {
        let mut buffers = Buffers(Default::default());
        for (home, instructions) in [(Home::CODE, 512), (Home::DECLARATIONS, 62), (Home::Frames, 62)] {
            buffers[home] =
                Buffer { words: Vec::with_capacity(4 * instructions), sites: Vec::with_capacity(instructions) };
        }
        buffers
    }
}

impl Index<Home> for Buffers {
    type Output = Buffer;

    #[inline]
    fn index(&self, home: Home) -> &Buffer {
        &self.0[home.index()]
    }
}

impl IndexMut<Home> for Buffers {
    #[inline]
    fn index_mut(&mut self, home: Home) -> &mut Buffer {
        &mut self.0[home.index()]
    }
}

/// Maps runs of words to ids, without an allocation for each.
#[derive(Default)]
pub struct Interner {
    hasher: DefaultHashBuilder,
    keys: Vec<u32>,
    entries: HashTable<Interned>,
}

struct Interned {
    hash: u64,
    start: u32,
    len: u32,
    id: Id,
}

impl Interner {
    #[inline]
    pub fn get(&self, key: &[u32]) -> Option<Id> {
        let matches = |entry: &Interned| self.keys[entry.start as usize..][..entry.len as usize] == *key;
        self.entries.find(self.hasher.hash_one(key), matches).map(|entry| entry.id)
    }

    /// `key` must be new.
    pub fn insert(&mut self, key: &[u32], id: Id) {
        if self.keys.is_empty() {
            self.keys.reserve(250);
            self.entries.reserve(28, |entry| entry.hash);
        }
        let entry =
            Interned { hash: self.hasher.hash_one(key), start: self.keys.len() as u32, len: key.len() as u32, id };
        self.keys.extend_from_slice(key);
        self.entries.insert_unique(entry.hash, entry, |entry| entry.hash);
    }
}
