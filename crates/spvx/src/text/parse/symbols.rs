//! Gives each `%name` its id.

use super::SyntaxError;
use super::lexer::Lexer;
use super::token::{Key, Source, Token};
use crate::binary::IdMap;
use crate::spirv::Id;
use crate::text::exact;
use crate::text::literal::parse_unsigned;
use crate::text::print::numeral;
use foldhash::fast::RandomState;
use hashbrown::{HashMap, HashTable};
use std::hash::{BuildHasher, Hasher};
use std::ops::Range;
use wide::u8x16;

pub struct Symbols<'t> {
    source: &'t Source<'t>,
    numbering: Numbering,
    /// The ids of names that are numbers, which most are.
    numerals: IdMap<u32>,
    names: HashTable<(Key, Id)>,
    long_names: HashMap<&'t [u8], Id>,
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

impl<'t> Symbols<'t> {
    pub fn renumbering(source: &'t Source<'t>) -> Self {
        let text = source.text;
        Symbols {
            source,
            numbering: Numbering::Fresh,
            numerals: IdMap::new(text.len() / 16),
            names: HashTable::with_capacity((text.len() / 128 + 16).min(1024)),
            long_names: HashMap::new(),
            hasher: RandomState::default(),
            reserved: Vec::new(),
            next: 1,
            bound: 1,
        }
    }

    pub fn preserving(source: &'t Source<'t>) -> Self {
        let mut symbols = Symbols { numbering: Numbering::Preserve, ..Symbols::renumbering(source) };
        symbols.reserve_numbers();
        symbols
    }

    /// For exact text: names take their ids from its table, and new ones start at the bound.
    pub fn exact(source: &'t Source<'t>, bound: u32) -> Result<Self, SyntaxError> {
        let text = source.text;
        let mut symbols =
            Symbols { numbering: Numbering::Exact, next: bound.max(1), bound, ..Symbols::renumbering(source) };
        let missing = || format!("this exact text has lost its last part, from `{}` on", exact::TABLE_HEADING);
        for row in exact::table(text).ok_or_else(|| SyntaxError::new(text, text.len()..text.len(), missing()))? {
            let (name, id) =
                row.map_err(|place| SyntaxError::new(text, place, "expected `; %name = id` in the table of ids"))?;
            symbols.insert(name, id);
            symbols.bound = symbols.bound.max(id.0 + 1);
            symbols.next = symbols.next.max(symbols.bound);
        }
        symbols.reserve_numbers();
        Ok(symbols)
    }

    pub fn bound(&self) -> u32 {
        self.bound
    }

    /// The id of the token at `place`, which starts with `%`. It has none if it is not [well formed](is_well_formed), or
    /// if ids have run out.
    pub fn checked_id(&mut self, place: Range<usize>) -> Option<Id> {
        let token = Some(self.source.token(place)).filter(|&token| is_well_formed(token, self.source.text))?;
        self.id(token, || true)
    }

    /// As [`Symbols::checked_id`], for a token without a nul. A new name gets an id only if it `may_be_new`.
    #[inline(always)]
    pub fn id(&mut self, token: Token, may_be_new: impl FnOnce() -> bool) -> Option<Id> {
        if let Some(number) = short_numeral(token) {
            return match self.numerals.get(number) {
                0 => may_be_new().then(|| self.add_numeral(number))?,
                id => Some(Id(id)),
            };
        }
        let known = match token.key(1) {
            Some(key) => self.names.find(hash(&self.hasher, key), |&(other, _)| other == key).map(|&(_, id)| id),
            None => self.long_name(token.start + 1..token.place().end),
        };
        known.or_else(|| may_be_new().then(|| self.add_name(token.place()))?)
    }

    #[inline(never)]
    fn long_name(&self, place: Range<usize>) -> Option<Id> {
        self.long_names.get(&self.source.text[place]).copied()
    }

    #[inline(always)]
    fn add_numeral(&mut self, number: Id) -> Option<Id> {
        let id = if self.numbering == Numbering::Fresh { self.fresh()? } else { self.keep(number)? };
        self.numerals.set(number, id.0);
        Some(id)
    }

    #[inline(never)]
    fn add_name(&mut self, place: Range<usize>) -> Option<Id> {
        let (token, name) = (self.source.token(place.clone()), &self.source.text[place.start + 1..place.end]);
        is_well_formed(token, self.source.text).then_some(())?;
        let id = match self.own_number(name) {
            Some(number) => self.keep(number)?,
            None => self.fresh()?,
        };
        let hash = |key| hash(&self.hasher, key);
        match token.key(1) {
            Some(key) => _ = self.names.insert_unique(hash(key), (key, id), |&(other, _)| hash(other)),
            None => _ = self.long_names.insert(name, id),
        }
        Some(id)
    }

    fn insert(&mut self, name: &'t [u8], id: Id) {
        let hash = |key| hash(&self.hasher, key);
        match Key::of(name) {
            Some(key) => _ = self.names.entry(hash(key), |it| it.0 == key, |it| hash(it.0)).insert((key, id)),
            None => _ = self.long_names.insert(name, id),
        }
    }

    fn own_number(&self, name: &[u8]) -> Option<Id> {
        match self.numbering {
            Numbering::Fresh => None,
            Numbering::Preserve => parse_unsigned(name).ok().map(Id),
            Numbering::Exact => numeral(name),
        }
    }

    fn reserve_numbers(&mut self) {
        let mut lexer = Lexer::starting_at(self.source.text, 0);
        while !lexer.is_at_end() {
            let number = lexer
                .token()
                .strip_prefix(b"%")
                .and_then(|name| short_numeral(self.source.token(lexer.place())).or_else(|| self.own_number(name)));
            if let Some(number) = number.filter(|&number| number.0 >= self.next && self.numerals.get(number) == 0) {
                self.numerals.set(number, number.0);
                self.reserved.push(number.0);
                self.bound = self.bound.max(number.0.saturating_add(1));
            }
            lexer.advance();
        }
        self.reserved.sort_unstable_by(|a, b| b.cmp(a));
    }

    #[inline(always)]
    fn fresh(&mut self) -> Option<Id> {
        while self.reserved.pop_if(|&mut reserved| reserved == self.next).is_some() {
            self.next = self.next.saturating_add(1);
        }
        let id = self.keep(Id(self.next))?;
        self.next += 1;
        Some(id)
    }

    #[inline]
    fn keep(&mut self, id: Id) -> Option<Id> {
        self.bound = self.bound.max(id.0.checked_add(1)?);
        Some(id)
    }
}

/// Whether a token has one or more letters, digits and underscores after its `%`, and nothing else.
#[inline(always)]
pub fn is_well_formed(token: Token, text: &[u8]) -> bool {
    let allowed = |bytes: u8x16| {
        let within = |bytes: u8x16, low, high| bytes.max(u8x16::splat(low)).min(u8x16::splat(high)).simd_eq(bytes);
        let letters = within(bytes | u8x16::splat(0x20), b'a', b'z');
        (letters | within(bytes, b'0', b'9') | bytes.simd_eq(u8x16::splat(b'_'))).to_bitmask()
    };
    let [low, high] = [0, 1].map(|half| allowed(token.ahead.as_chunks().0[half].into()));
    let checked = (low | high << 16 | 1).trailing_ones() as usize;
    let is_allowed = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    token.len > 1 && (checked >= token.len || text[token.place()][checked..].iter().all(is_allowed))
}

#[inline(always)]
fn hash(state: &RandomState, Key([a, b, c]): Key) -> u64 {
    let mut hasher = state.build_hasher();
    hasher.write_u128(u128::from(b) << 64 | u128::from(a));
    hasher.write_u64(c);
    hasher.finish()
}

/// The number after a token's `%`, if it has up to eight digits and no leading zero. All digits are read at once, as a
/// loop over them would be mispredicted.
#[inline(always)]
fn short_numeral(token: Token) -> Option<Id> {
    const EACH: u64 = 0x0101_0101_0101_0101;
    let (chunk, length) = (u64::from_le_bytes(*token.ahead[1..].first_chunk()?), token.len - 1);
    if !(b'1'..=b'9').contains(&(chunk as u8)) || length > 8 {
        return None;
    }
    let digits = (chunk ^ (EACH * 0x30)).wrapping_shl(64 - 8 * length as u32);
    let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00FF_00FF_00FF_00FF;
    let quads = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_FFFF_0000_FFFF;
    let are_digits = (digits | digits.wrapping_add(EACH * 6)) & (EACH * 0xF0) == 0;
    are_digits.then_some(Id((quads.wrapping_mul(10_000 << 32 | 1) >> 32) as u32))
}
