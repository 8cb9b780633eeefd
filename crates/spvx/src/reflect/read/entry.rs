//! Reads each entry point, with what its code uses.

use super::{Global, Reader, Role};
use crate::analysis::evaluate::{Evaluated, SpecId};
use crate::binary;
use crate::reflect::error::Budget;
use crate::reflect::usage::{HeapPlace, Uses};
use crate::reflect::{Access, BindingUse, DescriptorType, EntryPoint, Error, Extent, HeapUse, Mode, Name};
use crate::reflect::{PushUse, Sampling, Stages};
use crate::spirv::{BuiltIn, Decoration, ExecutionMode, ExecutionModel, Id, Op, StorageClass};

impl Reader<'_, '_> {
    pub fn entry_points(&mut self, uses: &mut Uses) -> Result<(), Error> {
        let declarations = self.analysis.module.instructions_in(self.globals.entry_points.clone());
        let mut entries = Vec::with_capacity(1);
        for declaration in declarations.filter_map(binary::EntryPoint::read) {
            let modes = self.modes(declaration.function)?;
            let entry = entries.push_mut(EntryPoint {
                name: Name::read(
                    self.analysis.module,
                    declaration.instruction,
                    declaration.interface_word - declaration.name.word_count(),
                ),
                function: declaration.function,
                model: declaration.model,
                modes,
                workgroup_size: None,
                workgroup_memory: Some(0),
                inputs: Vec::new(),
                outputs: Vec::new(),
                bindings: Vec::new(),
                push_constants: None,
                listed_bindings: Vec::new(),
                listed_push_block: None,
                shader_record: None,
                samplings: Vec::new(),
                heap_uses: Vec::new(),
            });
            entry.workgroup_size = self.workgroup_size(entry);
            uses.enter(declaration.function)?;
            self.used_variables(entry, uses)?;
            self.samplings(entry, uses);
            self.interface(entry, declaration, uses)?;
        }
        self.out.entry_points = entries;
        Ok(())
    }

    fn modes(&self, function: Id) -> Result<Vec<Mode>, Error> {
        let all = &self.globals.modes;
        let own = &all[all.partition_point(|mode| mode.0 < function)..all.partition_point(|mode| mode.0 <= function)];
        let mut modes = Vec::with_capacity(own.len());
        let own =
            own.iter().filter_map(|mode| binary::Mode::read(self.analysis.module.instruction_at(mode.1 as usize)));
        for mode in own {
            self.budget.charge((mode.operands.len() + 1) * Budget::RECORD)?;
            let operand = |&word: &u32| match mode.instruction.op() {
                Op::ExecutionModeId => self.extent(self.constants.value(Id(word)), Some(Id(word))),
                _ => Extent { value: Some(word), ..Extent::default() },
            };
            modes.push(Mode { mode: mode.mode, operands: mode.operands.iter().map(operand).collect() });
        }
        Ok(modes)
    }

    fn extent(&self, value: Evaluated, constant: Option<Id>) -> Extent {
        let spec_id = constant.and_then(|id| self.analysis.decorations.value(id, Decoration::SpecId)).map(SpecId);
        Extent { value: value.ok().and_then(|value| value.scalar()?.bits().try_into().ok()), constant, spec_id }
    }

    /// The built-in constant overrides the execution modes.
    fn workgroup_size(&self, entry: &EntryPoint) -> Option<[Extent; 3]> {
        if !entry.stage().intersects(Stages::COMPUTE | Stages::TASK | Stages::MESH)
            && entry.model != ExecutionModel::Kernel
        {
            return None;
        }
        let Some(constant) = self.globals.workgroup_size(self.analysis) else {
            let is_size = |mode: &&Mode| matches!(mode.mode, ExecutionMode::LocalSize | ExecutionMode::LocalSizeId);
            return entry.modes.iter().find(is_size)?.operands.first_chunk().copied();
        };
        let size = self.constants.value(constant).ok().and_then(|size| size.composite());
        Some([0, 1, 2].map(|axis| {
            let Some((size, value)) = size.and_then(|size| Some((size, self.constants.part(size, axis)?))) else {
                return Extent::default();
            };
            // A replicated composite lists one part for all.
            let parts = size.declaration().map_or(&[][..], |id| self.analysis.module.def(id).words_from(3));
            self.extent(value, parts.get(axis as usize).or(parts.last()).copied().map(Id))
        }))
    }

    fn used_variables(&mut self, entry: &mut EntryPoint, uses: &Uses) -> Result<(), Error> {
        for index in uses.variables() {
            let global = self.globals.variables[index];
            match (global.role, global.storage) {
                (Role::Binding(binding), _) => {
                    let declared = &self.out[binding];
                    let usage = uses.usage(index, declared.block.is_some(), allowed(Some(declared.descriptor_type)));
                    entry.bindings.push(BindingUse { binding, usage });
                }
                (Role::PushBlock(place), _) => {
                    let block = self.out.push_blocks[place as usize].clone();
                    self.budget.spend(self.out.members(block.ty).len() * Budget::RECORD);
                    entry.push_constants = Some(PushUse { block, usage: uses.usage(index, true, Access::READ) });
                }
                (Role::Heap(heap), _) => {
                    for place in uses.heap_places(index) {
                        entry.heap_uses.push(self.heap_use(global, heap, place, uses)?);
                    }
                }
                (_, StorageClass::Workgroup) => {
                    entry.workgroup_memory = self.allocate(entry.workgroup_memory, global.data)?
                }
                (_, StorageClass::ShaderRecordBufferKHR) => {
                    let ty = self.ty(global.data)?;
                    self.budget.spend(self.out.members(ty).len() * Budget::RECORD);
                    entry.shader_record = Some(self.block(ty));
                }
                _ => {}
            }
        }
        entry.bindings.sort_unstable_by_key(|used| used.binding);
        self.budget.charge(entry.bindings.len() * Budget::RECORD)
    }

    /// The end of workgroup memory once it holds a variable of type `data` too.
    fn allocate(&mut self, end: Option<u64>, data: Id) -> Result<Option<u64>, Error> {
        let ty = self.ty(data)?;
        let is_block = self.analysis.decorations.has(self.analysis.ty(data).without_arrays(), Decoration::Block);
        let (size, alignment) = (self.out[ty].size, self.out[ty].alignment.into());
        Ok(end.zip(size).and_then(|(end, size)| match is_block {
            true => Some(end.max(size)),
            false => end.checked_next_multiple_of(alignment)?.checked_add(size),
        }))
    }

    fn heap_use(&mut self, global: Global, heap: BuiltIn, place: HeapPlace, uses: &Uses) -> Result<HeapUse, Error> {
        let descriptor_type = self.descriptor_type(place.buffer.unwrap_or(global.storage), place.ty);
        let ty = (place.ty != Id::NONE).then(|| self.ty(place.ty)).transpose()?;
        let block = ty.filter(|_| place.buffer.is_some()).map(|ty| self.block(ty));
        self.budget.charge((ty.map_or(0, |ty| self.out.members(ty).len()) + 1) * Budget::RECORD)?;
        let (name, stride) = (self.globals.name(global.id), self.stride(place.array).flatten());
        let usage = uses.heap_usage(place, allowed(descriptor_type));
        Ok(HeapUse { heap, name, descriptor_type, ty, stride, block, usage })
    }

    fn samplings(&self, entry: &mut EntryPoint, uses: &Uses) {
        let binding = |variable: usize, wants_sampler| match self.globals.variables[variable].role {
            Role::Binding(index) => Some(index)
                .filter(|&index| (self.out[index].descriptor_type == DescriptorType::Sampler) == wants_sampler),
            _ => None,
        };
        let pairs = uses.pairs().iter();
        entry.samplings.extend(pairs.filter_map(|&(image, sampler)| {
            Some(Sampling { image: binding(image, false)?, sampler: binding(sampler, true)? })
        }));
        entry.samplings.sort_unstable();
        entry.samplings.dedup();
    }

    fn interface(
        &mut self,
        entry: &mut EntryPoint,
        declaration: binary::EntryPoint,
        uses: &mut Uses,
    ) -> Result<(), Error> {
        let stage = entry.stage();
        for id in declaration.interface() {
            // Before version 1.4 a variable may be listed twice.
            let Some(index) = self.globals.variable(id).filter(|&index| uses.list(index)) else { continue };
            let (global, is_used) = (self.globals.variables[index], uses.is_used(index));
            match (global.storage, global.role) {
                (StorageClass::Input, _) => self.variable(global, stage, is_used, &mut entry.inputs)?,
                (StorageClass::Output, _) => self.variable(global, stage, is_used, &mut entry.outputs)?,
                (_, Role::Binding(binding)) if !is_used => entry.listed_bindings.push(binding),
                (_, Role::PushBlock(place)) if entry.push_constants.is_none() => entry.listed_push_block = Some(place),
                _ => {}
            }
        }
        entry.listed_bindings.sort_unstable();
        Ok(())
    }
}

/// What a descriptor permits, which bounds the guess for an unknown instruction.
fn allowed(descriptor_type: Option<DescriptorType>) -> Access {
    if descriptor_type.is_some_and(DescriptorType::is_storage) { Access::ALL } else { Access::READ }
}
