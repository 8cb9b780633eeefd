//! Picks out, in one pass, the global instructions that reflection needs.

use super::{Global, Role};
use crate::analysis::{Analysis, Applied};
use crate::binary::{Instruction, Mode, Module, ScratchMap};
use crate::reflect::{Name, Reflection, Source};
use crate::scratch::{Scratch, pooled};
use crate::spirv::{BuiltIn, Capability, Decoration, Id, Op, SourceLanguage, StorageClass};
use std::cell::OnceCell;
use std::ops::Range;

pub struct Globals<'a> {
    module: &'a Module<'a>,
    pub ids: ScratchMap<Facts>,
    /// The word offset of each `OpMemberName`, and one more than the place here of its structure's previous one.
    member_names: Scratch<(u32, u32)>,
    /// The words that hold all entry points.
    pub entry_points: Range<usize>,
    /// The function and the word offset of each execution mode, sorted.
    pub modes: Scratch<(Id, u32)>,
    pub variables: Scratch<Global>,
    /// Private variables that start out pointing to another variable, and that variable.
    pub initialized: Vec<(Id, Id)>,
    /// Scalar specialization constants and operations.
    pub specialized: Vec<Instruction<'a>>,
    workgroup_size: OnceCell<Option<Id>>,
}

#[derive(Clone, Copy, Default)]
pub struct Facts {
    /// The word offset of the `OpName`.
    name: u32,
    /// One more than the place of a structure's last member name.
    member_name: u32,
    /// One more than the place of a variable in [`Globals::variables`], or of a type in the result.
    pub place: u32,
}

pooled!(Facts, Global, (u32, u32), (Id, u32));

impl<'a> Globals<'a> {
    #[inline(always)]
    pub fn new(module: &'a Module<'a>) -> Self {
        Globals {
            module,
            ids: module.scratch_map(),
            member_names: Scratch::default(),
            entry_points: 0..0,
            modes: Scratch::default(),
            variables: Scratch::default(),
            initialized: Vec::new(),
            specialized: Vec::new(),
            workgroup_size: OnceCell::new(),
        }
    }

    /// What needs no further work goes straight to `out`.
    #[inline(always)]
    pub fn add(&mut self, instruction: Instruction<'a>, out: &mut Reflection) {
        match instruction.op() {
            Op::Name => self.ids.get_mut(instruction.id(1)).name = instruction.offset() as u32,
            Op::MemberName => self.add_member_name(instruction),
            Op::Variable | Op::UntypedVariableKHR => self.add_variable(instruction),
            Op::Capability => out.capabilities.extend(instruction.get(1).map(Capability)),
            Op::Extension => out.extensions.push(Name::read(self.module, instruction, 1)),
            Op::Source if out.source.is_none() => {
                let file = Some(self.module.def(instruction.id(3))).filter(|string| string.op() == Op::String);
                let file = file.map_or_else(Name::default, |string| Name::read(self.module, string, 2));
                let (language, version) = (SourceLanguage(instruction.word(1)), instruction.word(2));
                out.source = Some(Source { language, version, file });
            }
            Op::EntryPoint | Op::ConditionalEntryPointINTEL => {
                let known = &self.entry_points;
                self.entry_points =
                    if known.is_empty() { instruction.offset() } else { known.start }..instruction.end();
            }
            Op::ExecutionMode | Op::ExecutionModeId => {
                self.modes.extend(Mode::read(instruction).map(|mode| (mode.function, instruction.offset() as u32)));
            }
            Op::SpecConstantTrue | Op::SpecConstantFalse | Op::SpecConstant | Op::SpecConstantOp => {
                self.specialized.push(instruction);
            }
            _ => {}
        }
    }

    pub fn finish(&mut self, analysis: &Analysis) {
        for variable in self.variables.iter_mut() {
            let pointer = analysis.type_of(variable.id);
            if pointer.op != Op::TypeUntypedPointerKHR {
                variable.data = pointer.pointee();
            }
        }
        self.modes.sort_unstable();
    }

    /// The constant that is the `WorkgroupSize` built-in.
    pub fn workgroup_size(&self, analysis: &Analysis) -> Option<Id> {
        *self.workgroup_size.get_or_init(|| {
            let is_it = |it: &&Applied| (it.decoration, it.value) == (Decoration::BuiltIn, BuiltIn::WorkgroupSize.0);
            let targets = analysis.decorations.by_target().flatten().filter(is_it).map(|applied| applied.target);
            targets.filter(|&id| analysis.is_constant(id)).max_by_key(|&id| self.module.definition_offset(id))
        })
    }

    fn add_member_name(&mut self, instruction: Instruction) {
        let last = &mut self.ids.get_mut(instruction.id(1)).member_name;
        self.member_names.push((instruction.offset() as u32, *last));
        *last = self.member_names.len() as u32;
    }

    /// A typed variable gets its data type at the finish.
    #[inline(always)]
    fn add_variable(&mut self, variable: Instruction) {
        let (id, storage) = (variable.id(2), StorageClass(variable.word(3)));
        let (data, initializer) = match variable.op() {
            Op::Variable => (Id::NONE, variable.id(4)),
            _ => (variable.id(4), variable.id(5)),
        };
        if storage == StorageClass::Private {
            self.initialized.extend(self.module.def(initializer).op().is_variable().then_some((id, initializer)));
        } else if self.module.definition_offset(id) == Some(variable.offset()) {
            self.variables.push(Global { id, data, storage, role: Role::Other });
            self.ids.get_mut(id).place = self.variables.len() as u32;
        }
    }

    /// The place of a variable in [`Globals::variables`].
    #[inline]
    pub fn variable(&self, id: Id) -> Option<usize> {
        let place = self.ids.get(id).place.checked_sub(1)? as usize;
        self.variables.get(place).is_some_and(|variable| variable.id == id).then_some(place)
    }

    #[inline(always)]
    pub fn name(&self, id: Id) -> Name {
        Name::read(self.module, self.module.instruction_at(self.ids.get(id).name as usize), 2)
    }

    /// The index and name of each named member of a structure.
    pub fn member_names(&self, structure: Id) -> impl Iterator<Item = (usize, Name)> {
        let entry = |place: u32| self.member_names.get(place.checked_sub(1)? as usize);
        std::iter::successors(entry(self.ids.get(structure).member_name), move |&&(_, previous)| entry(previous))
            .map(|&(offset, _)| self.module.instruction_at(offset as usize))
            .map(|instruction| (instruction.word(2) as usize, Name::read(self.module, instruction, 3)))
    }
}
