//! Gives each `%name` its id.

use super::SyntaxError;
use super::lexer::Lexer;
use crate::binary::IdMap;
use crate::grammar::tables::is_same_name;
use crate::spirv::Id;
use crate::text::exact;
use crate::text::literal::parse_unsigned;
use crate::text::print::numeral;
use foldhash::fast::RandomState;
use hashbrown::HashTable;
use std::hash::{BuildHasher, Hasher};
use std::ops::Range;

pub struct Symbols<'t> {
    numbering: Numbering,
    /// The ids of names that are numbers, which most are.
    numerals: IdMap<u32>,
    names: HashTable<(&'t [u8], Id)>,
    hasher: RandomState,
    /// The ids that numbers have claimed and that are not yet passed, falling.
    reserved: Vec<u32>,
    next: u32,
    bound: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Numbering {
    /// Ids count up in order of appearance.
    Fresh,
    /// A number in any radix is its own id.
    Preserve,
    /// A plain decimal number is its own id.
    Exact,
}

pub enum NameError {
    Malformed,
    OutOfIds,
}

impl<'t> Symbols<'t> {
    pub fn renumbering(text: &[u8]) -> Self {
        Symbols {
            numbering: Numbering::Fresh,
            numerals: IdMap::new(text.len() / 16),
            names: HashTable::with_capacity((text.len() / 128).min(1024)),
            hasher: RandomState::default(),
            reserved: Vec::new(),
            next: 1,
            bound: 1,
        }
    }

    pub fn preserving(text: &[u8]) -> Self {
        let mut symbols = Symbols { numbering: Numbering::Preserve, ..Symbols::renumbering(text) };
        symbols.reserve_numbers(text);
        symbols
    }

    /// For exact text: names take their ids from its table, and new ones start at the bound.
    pub fn exact(text: &'t [u8], bound: u32) -> Result<Self, SyntaxError> {
        let mut symbols =
            Symbols { numbering: Numbering::Exact, next: bound.max(1), bound, ..Symbols::renumbering(text) };
        let missing = || format!("this exact text has lost its last part, from `{}` on", exact::TABLE_HEADING);
        for row in exact::table(text).ok_or_else(|| SyntaxError::new(text, text.len()..text.len(), missing()))? {
            let (name, id) =
                row.map_err(|place| SyntaxError::new(text, place, "expected `; %name = id` in the table of ids"))?;
            symbols.insert(name, id);
            symbols.bound = symbols.bound.max(id.0 + 1);
            symbols.next = symbols.next.max(symbols.bound);
        }
        symbols.reserve_numbers(text);
        Ok(symbols)
    }

    pub fn bound(&self) -> u32 {
        self.bound
    }

    /// The id of the token at `place`, which starts with `%`.
    #[inline(always)]
    pub fn id(&mut self, text: &'t [u8], place: Range<usize>) -> Result<Id, NameError> {
        let Some(number) = short_numeral(text, place.clone()) else {
            return self.id_of_name(&text[place.start + 1..place.end]);
        };
        match self.numerals.get(number) {
            0 => {
                let id = if self.numbering == Numbering::Fresh { self.fresh()? } else { self.keep(number)? };
                self.numerals.set(number, id.0);
                Ok(id)
            }
            id => Ok(Id(id)),
        }
    }

    #[inline(never)]
    fn id_of_name(&mut self, name: &'t [u8]) -> Result<Id, NameError> {
        let hash = hash(&self.hasher, name);
        match self.names.find(hash, |&(other, _)| is_same_name(other, name)) {
            Some(&(_, id)) => Ok(id),
            None => self.add_name(name, hash),
        }
    }

    fn insert(&mut self, name: &'t [u8], id: Id) {
        let hash = |name| hash(&self.hasher, name);
        self.names
            .entry(hash(name), |&(other, _)| is_same_name(other, name), |&(other, _)| hash(other))
            .insert((name, id));
    }

    #[inline(never)]
    fn add_name(&mut self, name: &'t [u8], hashed: u64) -> Result<Id, NameError> {
        if name.is_empty() || !name.iter().all(|&byte| IS_IN_NAME[usize::from(byte)]) {
            return Err(NameError::Malformed);
        }
        let id = match self.own_number(name) {
            Some(number) => self.keep(number)?,
            None => self.fresh()?,
        };
        self.names.insert_unique(hashed, (name, id), |&(other, _)| hash(&self.hasher, other));
        Ok(id)
    }

    fn own_number(&self, name: &[u8]) -> Option<Id> {
        match self.numbering {
            Numbering::Fresh => None,
            Numbering::Preserve => parse_unsigned(name).ok().map(Id),
            Numbering::Exact => numeral(name),
        }
    }

    fn reserve_numbers(&mut self, text: &[u8]) {
        let mut lexer = Lexer::starting_at(text, 0);
        while !lexer.is_at_end() {
            let number = lexer
                .token()
                .strip_prefix(b"%")
                .and_then(|name| short_numeral(text, lexer.place()).or_else(|| self.own_number(name)));
            if let Some(number) = number.filter(|&number| number.0 >= self.next && self.numerals.get(number) == 0) {
                self.numerals.set(number, number.0);
                self.reserved.push(number.0);
                self.bound = self.bound.max(number.0.saturating_add(1));
            }
            lexer.advance();
        }
        self.reserved.sort_unstable_by(|a, b| b.cmp(a));
    }

    #[inline]
    fn fresh(&mut self) -> Result<Id, NameError> {
        while self.reserved.pop_if(|&mut reserved| reserved == self.next).is_some() {
            self.next = self.next.saturating_add(1);
        }
        let id = self.keep(Id(self.next))?;
        self.next += 1;
        Ok(id)
    }

    #[inline]
    fn keep(&mut self, id: Id) -> Result<Id, NameError> {
        self.bound = self.bound.max(id.0.checked_add(1).ok_or(NameError::OutOfIds)?);
        Ok(id)
    }
}

static IS_IN_NAME: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0u8);
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
        byte += 1;
    }
    table
};

#[inline(always)]
fn hash(state: &RandomState, name: &[u8]) -> u64 {
    let mut hasher = state.build_hasher();
    hasher.write(name);
    hasher.finish()
}

/// The number after the `%` at `place`, if it has up to eight digits and no leading zero. All digits are read at
/// once, as a loop over them would be mispredicted.
#[inline(always)]
fn short_numeral(text: &[u8], place: Range<usize>) -> Option<Id> {
    const EACH: u64 = 0x0101_0101_0101_0101;
    let rest = &text[place.start + 1..];
    let ([b'1'..=b'9', ..], length @ 1..=8) = (rest, place.end - place.start - 1) else { return None };
    let chunk = rest.first_chunk().copied().unwrap_or_else(|| padded(rest));
    let digits = (u64::from_le_bytes(chunk) ^ (EACH * 0x30)) << (64 - 8 * length);
    let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00FF_00FF_00FF_00FF;
    let quads = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_FFFF_0000_FFFF;
    let are_digits = (digits | digits.wrapping_add(EACH * 6)) & (EACH * 0xF0) == 0;
    are_digits.then_some(Id((quads.wrapping_mul(10_000 << 32 | 1) >> 32) as u32))
}

#[cold]
fn padded(bytes: &[u8]) -> [u8; 8] {
    std::array::from_fn(|index| bytes.get(index).copied().unwrap_or(0))
}
