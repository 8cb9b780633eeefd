//! Views of a module's global instructions, section by section.

use super::{Instruction, LiteralString, Module};
use crate::grammar::Grammar;
use crate::grammar::tables::Declares;
use crate::spirv::{AddressingModel, Capability, Decoration, ExecutionMode, ExecutionModel, Id, MemoryModel, Op};

/// A part of the logical layout (specification, 2.4), in the order of a valid module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs)]
pub enum Section {
    Capabilities,
    Extensions,
    Imports,
    MemoryModel,
    SamplerAddressing,
    EntryPoints,
    ExecutionModes,
    /// Strings and source text.
    Sources,
    Names,
    /// `OpModuleProcessed`.
    Processes,
    Annotations,
    /// Types, constants and global variables.
    Declarations,
    /// Functions and graphs.
    Code,
}

impl Section {
    /// The section of `op` when it stands outside a function.
    #[inline]
    pub fn of(op: Op, grammar: &Grammar) -> Section {
        Section::of_declaring(op, grammar.row(op).declares)
    }

    #[inline(always)]
    pub(crate) fn of_declaring(op: Op, declares: Declares) -> Section {
        match op {
            Op::Capability | Op::ConditionalCapabilityINTEL => Section::Capabilities,
            Op::Extension | Op::ConditionalExtensionINTEL => Section::Extensions,
            Op::ExtInstImport => Section::Imports,
            Op::MemoryModel => Section::MemoryModel,
            Op::SamplerImageAddressingModeNV => Section::SamplerAddressing,
            Op::EntryPoint | Op::ConditionalEntryPointINTEL => Section::EntryPoints,
            Op::ExecutionMode | Op::ExecutionModeId => Section::ExecutionModes,
            Op::String | Op::Source | Op::SourceContinued | Op::SourceExtension => Section::Sources,
            Op::Name | Op::MemberName => Section::Names,
            Op::ModuleProcessed => Section::Processes,
            _ if Section::is_annotation(op) => Section::Annotations,
            Op::TypeForwardPointer
            | Op::TypeStructContinuedINTEL
            | Op::ConstantCompositeContinuedINTEL
            | Op::SpecConstantCompositeContinuedINTEL
            | Op::GraphConstantARM
            | Op::AsmTargetINTEL
            | Op::AsmINTEL
            | Op::ConstantStringAMDX
            | Op::SpecConstantStringAMDX => Section::Declarations,
            Op::AliasDomainDeclINTEL | Op::AliasScopeDeclINTEL | Op::AliasScopeListDeclINTEL => Section::Annotations,
            _ if declares != Declares::Other || Section::is_shared(op) => Section::Declarations,
            _ => Section::Code,
        }
    }

    /// Whether `op` applies decorations or declares a group of them.
    #[inline]
    pub fn is_annotation(op: Op) -> bool {
        (Op::Decorate..=Op::GroupMemberDecorate).contains(&op)
            || matches!(op, Op::DecorateId | Op::MemberDecorateIdEXT | Op::DecorateString | Op::MemberDecorateString)
    }

    /// Whether `op` may stand both among the declarations and in a function.
    #[inline]
    pub fn is_shared(op: Op) -> bool {
        op.is_variable() || op.is_ext_inst() || matches!(op, Op::Undef | Op::PoisonKHR | Op::Line | Op::NoLine)
    }
}

/// An `OpEntryPoint`.
#[derive(Clone, Copy, Debug)]
pub struct EntryPoint<'a> {
    /// The instruction itself.
    pub instruction: Instruction<'a>,
    /// The stage.
    pub model: ExecutionModel,
    /// The function that it runs.
    pub function: Id,
    /// The name by which the host selects it.
    pub name: LiteralString<'a>,
    /// The word at which the interface starts.
    pub interface_word: usize,
}

impl<'a> EntryPoint<'a> {
    /// Reads an `OpEntryPoint` or an `OpConditionalEntryPointINTEL`.
    #[inline]
    pub fn read(instruction: Instruction<'a>) -> Option<Self> {
        let first = match instruction.op() {
            Op::EntryPoint => 1,
            Op::ConditionalEntryPointINTEL => 2,
            _ => return None,
        };
        let name = LiteralString::read(instruction.words_from(first + 2))?;
        let (model, function) = (ExecutionModel(instruction.word(first)), instruction.id(first + 1));
        Some(EntryPoint { instruction, model, function, name, interface_word: first + 2 + name.word_count() })
    }

    /// The global variables that it lists.
    pub fn interface(self) -> impl ExactSizeIterator<Item = Id> + Clone + 'a {
        self.instruction.ids_from(self.interface_word)
    }
}

/// An `OpExecutionMode` or `OpExecutionModeId`.
#[derive(Clone, Copy, Debug)]
pub struct Mode<'a> {
    /// The instruction itself.
    pub instruction: Instruction<'a>,
    /// The function of the entry point.
    pub function: Id,
    /// The mode.
    pub mode: ExecutionMode,
    /// Its literals or ids.
    pub operands: &'a [u32],
}

impl<'a> Mode<'a> {
    /// Reads either instruction.
    #[inline]
    pub fn read(instruction: Instruction<'a>) -> Option<Self> {
        let mode =
            instruction.get(2).filter(|_| matches!(instruction.op(), Op::ExecutionMode | Op::ExecutionModeId))?;
        Some(Mode {
            instruction,
            function: instruction.id(1),
            mode: ExecutionMode(mode),
            operands: instruction.words_from(3),
        })
    }
}

/// An `OpName` or `OpMemberName`.
#[derive(Clone, Copy, Debug)]
pub struct DebugName<'a> {
    /// What is named.
    pub target: Id,
    /// The member, if it is one of a structure.
    pub member: Option<u32>,
    /// The name.
    pub name: LiteralString<'a>,
}

impl<'a> DebugName<'a> {
    /// Reads either instruction.
    #[inline]
    pub fn read(instruction: Instruction<'a>) -> Option<Self> {
        let (member, word) = match instruction.op() {
            Op::Name => (None, 2),
            Op::MemberName => (Some(instruction.word(2)), 3),
            _ => return None,
        };
        Some(DebugName { target: instruction.id(1), member, name: LiteralString::read(instruction.words_from(word))? })
    }
}

/// One decoration on an id or a structure member.
#[derive(Clone, Copy, Debug)]
pub struct Annotation<'a> {
    /// The instruction that states it.
    pub instruction: Instruction<'a>,
    /// What is decorated.
    pub target: Id,
    /// The member, if it is one of a structure.
    pub member: Option<u32>,
    /// The decoration.
    pub decoration: Decoration,
    /// Its literals, ids or strings.
    pub operands: &'a [u32],
}

impl<'a> Annotation<'a> {
    /// Reads an `OpDecorate` or `OpMemberDecorate` of any form.
    #[inline]
    pub fn read(instruction: Instruction<'a>) -> Option<Self> {
        let (member, word) = match instruction.op() {
            Op::Decorate | Op::DecorateId | Op::DecorateString => (None, 2),
            Op::MemberDecorate | Op::MemberDecorateIdEXT | Op::MemberDecorateString => (Some(instruction.word(2)), 3),
            _ => return None,
        };
        let (decoration, operands) = (Decoration(instruction.get(word)?), instruction.words_from(word + 1));
        Some(Annotation { instruction, target: instruction.id(1), member, decoration, operands })
    }

    /// The first operand, or zero.
    #[inline]
    pub fn value(self) -> u32 {
        self.operands.first().copied().unwrap_or(0)
    }
}

/// Each view scans the global instructions, so it also finds those that are out of order.
impl Module<'_> {
    /// The global instructions that belong to `section`.
    pub fn section(&self, section: Section) -> impl Iterator<Item = Instruction<'_>> {
        let is_code = section == Section::Code;
        let run = if is_code { self.code() } else { self.globals() };
        run.filter(move |instruction| is_code || Section::of(instruction.op(), self.grammar()) == section)
    }

    /// The capabilities that are declared outright.
    pub fn capabilities(&self) -> impl Iterator<Item = Capability> {
        self.globals_of(Op::Capability).filter_map(|instruction| instruction.get(1)).map(Capability)
    }

    /// The names of the extensions.
    pub fn extensions(&self) -> impl Iterator<Item = LiteralString<'_>> {
        self.globals_of(Op::Extension).map(|instruction| instruction.string(1))
    }

    /// The id and name of each imported set.
    pub fn imports(&self) -> impl Iterator<Item = (Id, LiteralString<'_>)> {
        self.globals_of(Op::ExtInstImport).map(|instruction| (instruction.id(1), instruction.string(2)))
    }

    /// The operands of `OpMemoryModel`.
    pub fn memory_model(&self) -> Option<(AddressingModel, MemoryModel)> {
        let instruction = self.globals_of(Op::MemoryModel).next()?;
        Some((AddressingModel(instruction.get(1)?), MemoryModel(instruction.get(2)?)))
    }

    /// The entry points.
    pub fn entry_points(&self) -> impl Iterator<Item = EntryPoint<'_>> {
        self.globals().filter_map(EntryPoint::read)
    }

    /// The execution modes of all entry points.
    pub fn execution_modes(&self) -> impl Iterator<Item = Mode<'_>> {
        self.globals().filter_map(Mode::read)
    }

    /// The names of ids and members.
    pub fn debug_names(&self) -> impl Iterator<Item = DebugName<'_>> {
        self.globals().filter_map(DebugName::read)
    }

    /// The decorations as they are written. [`Decorations`](crate::analysis::Decorations) resolves groups.
    pub fn decorations(&self) -> impl Iterator<Item = Annotation<'_>> {
        self.globals().filter_map(Annotation::read)
    }

    /// The declarations of types.
    pub fn types(&self) -> impl Iterator<Item = Instruction<'_>> {
        self.globals().filter(|instruction| self.grammar().row(instruction.op()).declares == Declares::Type)
    }

    /// The declarations of constants, specializable or not.
    pub fn constants(&self) -> impl Iterator<Item = Instruction<'_>> {
        self.globals().filter(|instruction| self.grammar().row(instruction.op()).declares == Declares::Constant)
    }

    /// The global variables.
    pub fn variables(&self) -> impl Iterator<Item = Instruction<'_>> {
        self.globals().filter(|instruction| instruction.op().is_variable())
    }

    fn globals_of(&self, op: Op) -> impl Iterator<Item = Instruction<'_>> {
        self.globals().filter(move |instruction| instruction.op() == op)
    }
}
