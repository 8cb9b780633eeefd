//! Views of single rows of a grammar.

use super::tables::{Declares, EnumerantRow, GateRow, InstructionRow, OperandRow, Span};
use super::{Grammar, OperandClass, OperandKind, Quantifier};
use crate::spirv::{Capability, Op, Version};
use std::fmt;

/// An instruction of the core grammar or of an extended set.
#[derive(Clone, Copy)]
pub struct InstructionInfo<'g> {
    pub(crate) grammar: &'g Grammar,
    pub(crate) row: &'g InstructionRow,
}

impl<'g> InstructionInfo<'g> {
    /// The name, with `Op` for a core instruction.
    pub fn name(self) -> &'g str {
        self.grammar.text(self.row.name)
    }

    /// The opcode, or the number within the extended set.
    pub fn number(self) -> u32 {
        self.row.number
    }

    /// The opcode of a core instruction.
    pub fn op(self) -> Op {
        Op(self.row.number as u16)
    }

    /// The operands in order. For an extended instruction, those after its number.
    pub fn operands(self) -> impl Iterator<Item = OperandInfo<'g>> {
        operand_infos(self.grammar, self.row.operands)
    }

    /// Whether the instruction defines an id.
    pub fn has_result(self) -> bool {
        self.row.result != 0
    }

    /// Whether the result has a type.
    pub fn has_result_type(self) -> bool {
        self.row.result == 2
    }

    /// Whether the result is a type.
    pub fn declares_type(self) -> bool {
        self.row.declares == Declares::Type
    }

    /// Whether the result is a constant, specializable or not.
    pub fn declares_constant(self) -> bool {
        self.row.declares == Declares::Constant
    }

    /// What a module needs before it may use the instruction.
    pub fn gate(self) -> Gate<'g> {
        Gate::at(self.grammar, self.row.gate)
    }
}

/// A named value of an enumeration, or a named bit of a mask.
#[derive(Clone, Copy)]
pub struct EnumerantInfo<'g> {
    pub(crate) grammar: &'g Grammar,
    pub(crate) row: &'g EnumerantRow,
}

impl<'g> EnumerantInfo<'g> {
    /// The name.
    pub fn name(self) -> &'g str {
        self.grammar.text(self.row.name)
    }

    /// The value.
    pub fn value(self) -> u32 {
        self.row.value
    }

    /// The operands that follow the enumerant.
    pub fn operands(self) -> impl Iterator<Item = OperandInfo<'g>> {
        operand_infos(self.grammar, self.row.operands)
    }

    /// What a module needs before it may use the enumerant. The gate of a capability lists the
    /// capabilities that it implies.
    pub fn gate(self) -> Gate<'g> {
        Gate::at(self.grammar, self.row.gate)
    }
}

/// One operand of an instruction or enumerant.
#[derive(Clone, Copy)]
pub struct OperandInfo<'g> {
    pub(crate) grammar: &'g Grammar,
    pub(crate) row: &'g OperandRow,
}

impl<'g> OperandInfo<'g> {
    /// The name in the specification, or else that of the kind.
    pub fn name(self) -> &'g str {
        self.grammar.text(self.row.name)
    }

    /// The kind.
    pub fn kind(self) -> OperandKind {
        self.row.kind
    }

    /// The encoding.
    pub fn class(self) -> OperandClass {
        self.row.class
    }

    /// How often it occurs.
    pub fn quantifier(self) -> Quantifier {
        self.row.quantifier
    }
}

fn operand_infos(grammar: &Grammar, operands: Span) -> impl Iterator<Item = OperandInfo<'_>> {
    grammar.tables.operands[operands.range()].iter().map(move |row| OperandInfo { grammar, row })
}

/// The versions, capabilities and extensions that enable an instruction or enumerant.
#[derive(Clone, Copy)]
pub struct Gate<'g> {
    grammar: &'g Grammar,
    row: &'g GateRow,
}

impl<'g> Gate<'g> {
    #[inline]
    fn at(grammar: &'g Grammar, row: u16) -> Self {
        Gate { grammar, row: &grammar.tables.gates[usize::from(row)] }
    }

    /// The first version that has it, or `None` if only an extension brings it.
    pub fn first_version(self) -> Option<Version> {
        (self.row.first != u32::MAX).then_some(Version(self.row.first))
    }

    /// The last version that has it, if a later one removed it.
    pub fn last_version(self) -> Option<Version> {
        (self.row.last != u32::MAX).then_some(Version(self.row.last))
    }

    /// Whether `version` has it without an extension.
    pub fn is_core_in(self, version: Version) -> bool {
        (self.row.first..=self.row.last).contains(&version.0)
    }

    /// Whether a module of `version` could use it, given the right capability or extension.
    pub fn is_reachable_in(self, version: Version) -> bool {
        self.is_core_in(version) || self.capabilities().len() + self.extensions().len() > 0
    }

    /// The capabilities, any one of which enables it.
    pub fn capabilities(self) -> impl ExactSizeIterator<Item = Capability> + Clone + 'g {
        self.grammar.tables.capabilities[self.row.capabilities.range()].iter().map(|&value| Capability(value))
    }

    /// The extensions, any one of which brings it to an earlier version.
    pub fn extensions(self) -> impl ExactSizeIterator<Item = &'g str> + Clone {
        self.grammar.tables.extensions[self.row.extensions.range()].iter().map(move |&name| self.grammar.text(name))
    }
}

macro_rules! debug_by_name {
    ($($view:ident),*) => {$(
        impl fmt::Debug for $view<'_> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(self.name())
            }
        }
    )*};
}
debug_by_name!(InstructionInfo, EnumerantInfo, OperandInfo);
