//! What the SPIR-V grammar says about each instruction, enumerant and extended set.
//!
//! ```
//! use spvx::grammar::Grammar;
//! use spvx::spirv::{Capability, Op};
//!
//! let kill = Grammar::builtin().instruction_named("OpKill").unwrap();
//! assert_eq!(kill.op(), Op::Kill);
//! assert!(kill.gate().capabilities().eq([Capability::Shader]));
//! ```

mod expect;
mod info;
#[cfg(feature = "grammar-json")]
pub mod json;
#[doc(hidden)]
pub mod tables;

#[rustfmt::skip]
mod generated {
    include!("generated/tables.rs");
}

pub(crate) use expect::{Expected, is_spec_op};
pub use info::{EnumerantInfo, Gate, InstructionInfo, OperandInfo};

use crate::spirv::Op;
use std::borrow::Cow;
use tables::{CORE_SCOPE, FIRST_SET_SCOPE, InstructionRow, Matching, OperandRow, Span, Tables};

/// A kind of operand, such as `IdRef` or `StorageClass`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct OperandKind(pub(crate) u16);

/// An extended instruction set that the grammar describes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ExtSet(pub(crate) u16);

impl ExtSet {
    /// Whether the set's instructions are read and printed as bare numbers and ids. SPIRV-Tools loads
    /// no grammar for this set, and its text and verdicts are ours.
    #[inline]
    pub(crate) fn is_opaque(self) -> bool {
        self == ExtSet::DebugBreak
    }
}

/// What the name in an `OpExtInstImport` stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Import {
    /// A set that the grammar describes.
    Known(ExtSet),
    /// A `NonSemantic.` set that it does not describe. Its operands are all ids.
    NonSemantic,
    /// Any other name. Its operands cannot be told apart.
    Unknown,
}

/// How an operand is encoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum OperandClass {
    /// The id of the result's type.
    ResultType,
    /// The id that the instruction defines.
    Result,
    /// Any other id.
    Id,
    /// One word, read as an unsigned number.
    Integer,
    /// One word, read as a 32-bit float.
    Float,
    /// A nul-terminated string.
    String,
    /// A number of the instruction's result type.
    Constant,
    /// A number of the type of an `OpSwitch` selector.
    CaseValue,
    /// The number of an instruction in an extended set.
    ExtInst,
    /// The opcode inside an `OpSpecConstantOp`.
    Opcode,
    /// One enumerant, which may bring operands of its own.
    Enumerant,
    /// A set of bits, each of which may bring operands of its own.
    Mask,
}

/// How often an operand occurs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Quantifier {
    /// Once.
    One,
    /// Once, unless the instruction ends first.
    Optional,
    /// Until the instruction ends.
    Many,
    /// In turn with the next operand, until the instruction ends.
    Pairs,
}

/// The core grammar and the extended instruction sets.
#[derive(Clone)]
pub struct Grammar {
    tables: Tables,
}

static BUILTIN: Grammar = Grammar { tables: generated::TABLES };

impl Grammar {
    /// The SPIRV-Headers release from which the built-in grammar was generated.
    pub const RELEASE: &str = generated::RELEASE;

    /// The grammar that is compiled in.
    #[inline]
    pub const fn builtin() -> &'static Grammar {
        &BUILTIN
    }

    #[doc(hidden)]
    pub const fn tables(&self) -> &Tables {
        &self.tables
    }

    /// The core instruction with this opcode.
    #[inline]
    pub fn instruction(&self, op: Op) -> Option<InstructionInfo<'_>> {
        let row = self.tables.opcodes.get(usize::from(op.0)).filter(|&&row| row != 0)?;
        Some(self.instruction_at(usize::from(*row)))
    }

    /// The core instruction with this name or alias, `Op` included.
    #[inline]
    pub fn instruction_named(&self, name: impl AsRef<[u8]>) -> Option<InstructionInfo<'_>> {
        Some(self.instruction_at(self.find_name(CORE_SCOPE, name.as_ref())?))
    }

    /// Every core instruction, by rising opcode.
    pub fn instructions(&self) -> impl Iterator<Item = InstructionInfo<'_>> {
        (0..self.tables.opcodes.len()).filter_map(|opcode| self.instruction(Op(opcode as u16)))
    }

    /// The enumerant of `kind` with this value. For a mask, `value` is zero or a single bit.
    #[inline(always)]
    pub fn enumerant(&self, kind: OperandKind, value: u32) -> Option<EnumerantInfo<'_>> {
        let kind_row = &self.tables.kinds[usize::from(kind.0)];
        let rows = &self.tables.enumerants[kind_row.enumerants.range()];
        let index = match tables::rank(kind_row.class, value) {
            rank @ 0..64 => (kind_row.ranks & ((1 << rank) - 1)).count_ones() as usize,
            _ => rows.partition_point(|row| row.value < value),
        };
        let row = rows.get(index).filter(|row| row.value == value)?;
        Some(EnumerantInfo { grammar: self, row })
    }

    /// The enumerant of `kind` with this name or alias.
    #[inline]
    pub fn enumerant_named(&self, kind: OperandKind, name: impl AsRef<[u8]>) -> Option<EnumerantInfo<'_>> {
        Some(self.enumerant_at(self.find_name(kind.0, name.as_ref())?))
    }

    /// Every enumerant of `kind`, by rising value.
    pub fn enumerants(&self, kind: OperandKind) -> impl Iterator<Item = EnumerantInfo<'_>> {
        let rows = &self.tables.enumerants[self.tables.kinds[usize::from(kind.0)].enumerants.range()];
        rows.iter().map(|row| EnumerantInfo { grammar: self, row })
    }

    /// The name of an operand kind.
    pub fn kind_name(&self, kind: OperandKind) -> &str {
        self.text(self.tables.kinds[usize::from(kind.0)].name)
    }

    /// Resolves the name in an `OpExtInstImport`.
    pub fn import(&self, name: &[u8]) -> Import {
        let letters = |text: &[u8]| text.iter().filter(|c| c.is_ascii_alphanumeric()).copied().collect::<Vec<_>>();
        let position = self.tables.sets.iter().position(|set| {
            let import = self.text(set.import).as_bytes();
            match set.matching {
                Matching::Exact => name == import,
                Matching::Prefix => name.starts_with(import),
                Matching::Loose => letters(name).to_ascii_lowercase().starts_with(&letters(import)),
            }
        });
        match position {
            Some(index) => Import::Known(ExtSet(index as u16)),
            None if name.starts_with(b"NonSemantic.") => Import::NonSemantic,
            None => Import::Unknown,
        }
    }

    /// Every extended set.
    pub fn sets(&self) -> impl Iterator<Item = ExtSet> + use<> {
        (0..self.tables.sets.len() as u16).map(ExtSet)
    }

    /// The name under which a set is imported, without any revision number.
    pub fn set_name(&self, set: ExtSet) -> &str {
        self.text(self.tables.sets[usize::from(set.0)].import).trim_end_matches('.')
    }

    /// Whether a consumer may drop every instruction of the imported set.
    #[inline]
    pub fn is_non_semantic(&self, import: Import) -> bool {
        match import {
            Import::Known(set) => self.tables.sets[usize::from(set.0)].non_semantic,
            Import::NonSemantic => true,
            Import::Unknown => false,
        }
    }

    /// The instruction of `set` with this number.
    #[inline]
    pub fn ext_instruction(&self, set: ExtSet, number: u32) -> Option<InstructionInfo<'_>> {
        let rows = self.set_rows(set);
        // Most sets are numbered without gaps.
        let guess = number.wrapping_sub(rows.first()?.number) as usize;
        let row = match rows.get(guess) {
            Some(row) if row.number == number => row,
            _ => &rows[rows.binary_search_by_key(&number, |row| row.number).ok()?],
        };
        Some(InstructionInfo { grammar: self, row })
    }

    /// The instruction of `set` with this name.
    pub fn ext_instruction_named(&self, set: ExtSet, name: impl AsRef<[u8]>) -> Option<InstructionInfo<'_>> {
        Some(self.instruction_at(self.find_name(FIRST_SET_SCOPE + set.0, name.as_ref())?))
    }

    /// Every instruction of `set`, by rising number.
    pub fn ext_instructions(&self, set: ExtSet) -> impl Iterator<Item = InstructionInfo<'_>> {
        self.set_rows(set).iter().map(|row| InstructionInfo { grammar: self, row })
    }

    /// The registered vendor and tool for the high half of a generator word.
    pub fn generator_name(&self, tool: u16) -> Option<&str> {
        self.tables.generators.get(usize::from(tool)).map(|&name| self.text(name)).filter(|name| !name.is_empty())
    }

    /// The names and aliases of the core instructions.
    pub(crate) fn instruction_names(&self) -> impl Iterator<Item = &str> {
        self.names_in(CORE_SCOPE)
    }

    /// The names and aliases of a kind's enumerants.
    pub(crate) fn enumerant_names(&self, kind: OperandKind) -> impl Iterator<Item = &str> {
        self.names_in(kind.0)
    }

    /// The row of an opcode; an unknown one has no operands, no result and an empty shape.
    #[inline]
    pub(crate) fn row(&self, op: Op) -> &InstructionRow {
        let row = self.tables.opcodes.get(usize::from(op.0)).copied().unwrap_or(0);
        &self.tables.instructions[usize::from(row)]
    }

    /// The rows of a core instruction and of its operands in the built-in grammar, at compile time.
    pub(crate) const fn builtin_rows(op: Op) -> (&'static InstructionRow, &'static [OperandRow]) {
        let Tables {
            opcodes: Cow::Borrowed(opcodes),
            instructions: Cow::Borrowed(instructions),
            operands: Cow::Borrowed(operands),
            ..
        } = &BUILTIN.tables
        else {
            unreachable!()
        };
        let row = &instructions[opcodes[op.0 as usize] as usize];
        (row, operands.split_at(row.operands.range().end).0.split_at(row.operands.range().start).1)
    }

    /// The word that holds the result id of `op`, or zero.
    #[inline]
    pub(crate) fn result_word(&self, op: Op) -> u8 {
        self.tables.result_words.get(usize::from(op.0)).copied().unwrap_or(0)
    }

    #[inline]
    pub(crate) fn text(&self, span: Span) -> &str {
        &self.tables.text[span.range()]
    }

    fn names_in(&self, scope: u16) -> impl Iterator<Item = &str> {
        self.tables.names.iter().filter(move |row| row.scope == scope).map(|row| self.text(row.name))
    }

    #[inline]
    pub(crate) fn enumerant_at(&self, row: usize) -> EnumerantInfo<'_> {
        EnumerantInfo { grammar: self, row: &self.tables.enumerants[row] }
    }

    #[inline]
    pub(crate) fn instruction_at(&self, row: usize) -> InstructionInfo<'_> {
        InstructionInfo { grammar: self, row: &self.tables.instructions[row] }
    }

    #[inline]
    fn set_rows(&self, set: ExtSet) -> &[InstructionRow] {
        &self.tables.instructions[self.tables.sets[usize::from(set.0)].instructions.range()]
    }

    /// The row of a name among the instructions or the enumerants, by `scope`.
    pub(crate) fn find_name(&self, scope: u16, name: &[u8]) -> Option<usize> {
        let slots = &*self.tables.name_slots;
        let mut slot = tables::hash_name(scope, name);
        loop {
            let row = &self.tables.names[usize::from(slots[slot & (slots.len() - 1)]).checked_sub(1)?];
            if row.scope == scope && self.tables.text.as_bytes()[row.name.range()] == *name {
                return Some(usize::from(row.row));
            }
            slot += 1;
        }
    }
}

impl std::fmt::Debug for Grammar {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Grammar").finish_non_exhaustive()
    }
}

/// The enumerants that make up a mask: its bits from the lowest, or zero alone.
#[inline]
pub(crate) fn mask_parts(bits: u32) -> impl Iterator<Item = u32> {
    let lowest = |bits: u32| bits & bits.wrapping_neg();
    std::iter::successors(Some(bits), move |&rest| Some(rest ^ lowest(rest)).filter(|&rest| rest != 0)).map(lowest)
}
