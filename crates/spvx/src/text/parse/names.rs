//! Finds the grammar's names. The common ones, of which nearly every line has one or two, take a single step.

use super::token::{Key, Token};
use crate::grammar::tables::{CORE_SCOPE, FIRST_SET_SCOPE, NameRow, Tables};
use crate::grammar::{EnumerantInfo, ExtSet, Grammar, InstructionInfo, OperandKind};
use std::borrow::Cow::Borrowed;

/// The names of one grammar, as they stand in one text.
#[derive(Clone, Copy)]
pub struct Names<'t, 'g> {
    pub text: &'t [u8],
    pub grammar: &'g Grammar,
}

impl<'g> Names<'_, 'g> {
    #[inline(always)]
    pub fn instruction(self, token: Token) -> Option<InstructionInfo<'g>> {
        Some(self.grammar.instruction_at(self.row(CORE_SCOPE, token)?))
    }

    #[inline(always)]
    pub fn ext_instruction(self, set: ExtSet, token: Token) -> Option<InstructionInfo<'g>> {
        Some(self.grammar.instruction_at(self.row(FIRST_SET_SCOPE + set.0, token)?))
    }

    #[inline(always)]
    pub fn enumerant(self, kind: OperandKind, token: Token) -> Option<EnumerantInfo<'g>> {
        Some(self.grammar.enumerant_at(self.row(kind.0, token)?))
    }

    #[inline(always)]
    fn row(self, scope: u16, token: Token) -> Option<usize> {
        if let Some(key) = token.key(0)
            && let name = &COMMON.names[usize::from(COMMON.slots[slot(key, scope)]) % COMMON.names.len()]
            && (name.key == key && (name.scope, usize::from(name.len)) == (scope, token.len))
            && std::ptr::eq(self.grammar, Grammar::builtin())
        {
            return Some(name.row.into());
        }
        std::hint::cold_path();
        self.grammar.find_name(scope, &self.text[token.place()])
    }
}

const SLOT_BITS: u32 = 12;

struct Common {
    /// A place in `names`.
    slots: [u16; 1 << SLOT_BITS],
    /// Place 0 matches no token.
    names: [Name; 1024],
}

#[derive(Clone, Copy)]
struct Name {
    key: Key,
    scope: u16,
    len: u8,
    row: u16,
}

#[inline(always)]
const fn slot(Key([a, b, c]): Key, scope: u16) -> usize {
    ((a.wrapping_add(b).wrapping_add(c) ^ scope as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - SLOT_BITS))
        as usize
}

/// The built-in grammar's names with low numbers, which are the old ones. Opcodes are the first to get a slot.
static COMMON: Common = {
    let Tables {
        names: Borrowed(rows),
        text: Borrowed(text),
        instructions: Borrowed(instructions),
        enumerants: Borrowed(enumerants),
        ..
    } = Grammar::builtin().tables()
    else {
        unreachable!()
    };
    let mut common = Common { slots: [0; _], names: [Name { key: Key([0; _]), scope: 0, len: u8::MAX, row: 0 }; _] };
    let (mut index, mut count) = (0, 1);
    while index < 2 * rows.len() && count < common.names.len() {
        let NameRow { name, scope, row } = rows[index % rows.len()];
        let is_wanted = match scope {
            CORE_SCOPE => index < rows.len() && instructions[row as usize].number < 400,
            _ if index < rows.len() => false,
            FIRST_SET_SCOPE.. => scope == FIRST_SET_SCOPE + ExtSet::GlslStd450.0,
            _ => enumerants[row as usize].value < 48,
        };
        let name = text.as_bytes().split_at(name.range().end).0.split_at(name.range().start).1;
        if is_wanted
            && let Some(key) = Key::of(name)
            && common.slots[slot(key, scope)] == 0
        {
            common.names[count] = Name { key, scope, len: name.len() as u8, row };
            common.slots[slot(key, scope)] = count as u16;
            count += 1;
        }
        index += 1;
    }
    common
};
