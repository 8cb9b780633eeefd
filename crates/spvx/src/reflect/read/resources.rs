//! Reads descriptors, push constants and specialization constants.

use super::{Global, Reader, Role};
use crate::analysis::Applied;
use crate::analysis::evaluate::SpecId;
use crate::binary::Annotation;
use crate::reflect::error::Budget;
use crate::reflect::{Binding, BindingIndex, DescriptorType, Error, Length, Name, PushBlock, SpecConstant};
use crate::reflect::{TypeKind, Unbound};
use crate::spirv::{BuiltIn, Decoration, Dim, Id, Op, SourceLanguage, StorageClass};
use hashbrown::HashMap;

impl Reader<'_, '_> {
    pub fn spec_constants(&mut self) {
        let read = |result| {
            let id = SpecId(self.analysis.decorations.value(result, Decoration::SpecId)?);
            let (default, value) = (self.constants.literal(result).ok()?, self.constants.scalar(result).ok()?);
            Some(SpecConstant { id, result, name: self.globals.name(result), default, value })
        };
        self.out.spec_constants = self.globals.specialized.iter().filter_map(|constant| read(constant.id(2))).collect();
        self.out.spec_constants.sort_by_key(|constant| constant.id);
    }

    pub fn resources(&mut self) -> Result<(), Error> {
        for index in 0..self.globals.variables.len() {
            let variable = self.globals.variables[index];
            match variable.storage {
                StorageClass::Input | StorageClass::Output | StorageClass::Workgroup => {}
                StorageClass::PushConstant => {
                    self.globals.variables[index].role = Role::PushBlock(self.out.push_blocks.len() as u32);
                    let block = self.push_block(variable)?;
                    self.out.push_blocks.push(block);
                }
                _ => match self.analysis.decorations.value(variable.id, Decoration::BuiltIn).map(BuiltIn) {
                    Some(heap @ (BuiltIn::ResourceHeapEXT | BuiltIn::SamplerHeapEXT)) => {
                        self.globals.variables[index].role = Role::Heap(heap);
                    }
                    _ => self.descriptor(variable)?,
                },
            }
        }
        let (bindings, slot) = (&mut self.out.bindings, |binding: &Binding| (binding.set, binding.binding));
        bindings.sort_by_key(slot);
        for run in bindings.chunk_by_mut(|a, b| slot(a) == slot(b)).filter(|run| run.len() > 1) {
            run.iter_mut().for_each(|binding| binding.is_aliased = true);
        }
        for (binding, index) in bindings.iter().zip(0..) {
            if let Some(place) = self.globals.variable(binding.id) {
                self.globals.variables[place].role = Role::Binding(BindingIndex(index));
            }
        }
        self.link_counters();
        Ok(())
    }

    /// The kind of descriptor that gives a value of type `ty` in `storage`.
    pub fn descriptor_type(&self, storage: StorageClass, ty: Id) -> Option<DescriptorType> {
        let (analysis, ty) = (self.analysis, self.analysis.ty(ty));
        let image = analysis.module.def(if ty.op == Op::TypeSampledImage { ty.element } else { ty.id });
        Some(match (storage, ty.op) {
            (StorageClass::StorageBuffer, _) => DescriptorType::StorageBuffer,
            (StorageClass::Uniform, _) if analysis.decorations.has(ty.id, Decoration::BufferBlock) => {
                DescriptorType::StorageBuffer
            }
            (StorageClass::Uniform, _) => DescriptorType::UniformBuffer,
            _ if !matches!(storage, StorageClass::UniformConstant | StorageClass::TileAttachmentQCOM) => return None,
            (_, Op::TypeSampler) => DescriptorType::Sampler,
            (_, Op::TypeAccelerationStructureKHR) => DescriptorType::AccelerationStructure,
            (_, Op::TypeTensorARM) => DescriptorType::Tensor,
            (_, Op::TypeImage | Op::TypeSampledImage) => match (Dim(image.word(3)), image.word(7) == 2) {
                (Dim::Buffer, true) => DescriptorType::StorageTexelBuffer,
                (Dim::Buffer, false) => DescriptorType::UniformTexelBuffer,
                _ if ty.op == Op::TypeSampledImage => DescriptorType::CombinedImageSampler,
                (Dim::SubpassData, _) => DescriptorType::InputAttachment,
                (_, true) => DescriptorType::StorageImage,
                (_, false) => DescriptorType::SampledImage,
            },
            _ => return None,
        })
    }

    /// The string that a decoration carries.
    pub fn string(&self, applied: Applied) -> Name {
        let instruction = self.analysis.module.instruction_at(applied.offset());
        let operands = Annotation::read(instruction).map_or(0, |annotation| annotation.operands.len());
        self.budget.spend(operands);
        Name::read(self.analysis.module, instruction, instruction.word_count() - operands)
    }

    fn descriptor(&mut self, Global { id, data, storage, .. }: Global) -> Result<(), Error> {
        let Some(mut descriptor_type) = self.descriptor_type(storage, self.analysis.ty(data).without_arrays()) else {
            return Ok(());
        };
        let (mut set, mut binding, mut input_attachment_index, mut user_type) = (0, None, None, Name::default());
        let (mut is_readable, mut is_writable) = (true, descriptor_type.is_storage());
        for &applied in self.analysis.decorations.own(id) {
            let is_image = descriptor_type == DescriptorType::SampledImage;
            match applied.decoration {
                Decoration::DescriptorSet => set = applied.value,
                Decoration::Binding => binding = Some(applied.value),
                Decoration::InputAttachmentIndex => input_attachment_index = Some(applied.value),
                Decoration::NonReadable => is_readable = false,
                Decoration::NonWritable => is_writable = false,
                Decoration::UserTypeGOOGLE => user_type = self.string(applied),
                Decoration::WeightTextureQCOM if is_image => descriptor_type = DescriptorType::SampleWeightImage,
                Decoration::BlockMatchTextureQCOM if is_image => descriptor_type = DescriptorType::BlockMatchImage,
                _ => {}
            }
        }
        let Some(binding) = binding else {
            self.out.unbound.push(Unbound { id, name: self.globals.name(id), descriptor_type });
            return Ok(());
        };
        let ty = self.ty(data)?;
        let (mut leaf, mut count) = (ty, Length::Fixed(1));
        while let TypeKind::Array { element, length, .. } = self.out[leaf].kind {
            (leaf, count) = (element, count.times(length));
        }
        let members = self.out.members(leaf);
        // A listing shows the members once for each binding.
        self.budget.charge(members.len() * Budget::RECORD)?;
        if !members.is_empty() {
            is_readable &= members.iter().any(|member| member.is_readable);
            is_writable &= members.iter().any(|member| member.is_writable);
        }
        let is_buffer = matches!(descriptor_type, DescriptorType::UniformBuffer | DescriptorType::StorageBuffer);
        let block = (is_buffer && data != Id::NONE).then(|| self.block(leaf));
        self.out.bindings.push(Binding {
            id,
            name: self.globals.name(id),
            set,
            binding,
            descriptor_type,
            count,
            ty,
            block,
            is_readable,
            is_writable,
            is_aliased: false,
            input_attachment_index,
            counter: None,
            user_type,
        });
        Ok(())
    }

    fn push_block(&mut self, Global { id, data, .. }: Global) -> Result<PushBlock, Error> {
        let ty = self.ty(data)?;
        let members = self.out.members(ty);
        self.budget.charge(members.len() * Budget::RECORD)?;
        let start = members.iter().filter_map(|member| member.offset).min().unwrap_or(0);
        let end = self.out[ty].size.and_then(|end| u32::try_from(end).ok()).ok_or(Error::PushRange(id))?;
        Ok(PushBlock { id, name: self.globals.name(id), ty, offset: start as u32, size: end - start as u32 })
    }

    /// A decoration names the counter of an HLSL buffer. Without one, compilers leave only their way of naming it.
    fn link_counters(&mut self) {
        let is_hlsl = self.out.source.as_ref().is_some_and(|source| source.language == SourceLanguage::HLSL);
        let mut by_owner = HashMap::new();
        for (binding, index) in self.out.bindings.iter().zip(0..).take_while(|_| is_hlsl) {
            if let Some(owner) = binding.name.strip_prefix("counter.var.").or(binding.name.strip_suffix("@count")) {
                by_owner.insert(owner.to_owned(), BindingIndex(index));
            }
        }
        let buffers = self.out.bindings.iter_mut().filter(|binding| binding.descriptor_type.is_storage());
        for binding in buffers {
            let counter = self.analysis.decorations.value(binding.id, Decoration::CounterBuffer);
            binding.counter = match counter.and_then(|id| self.globals.variable(Id(id))) {
                Some(place) if let Role::Binding(index) = self.globals.variables[place].role => Some(index),
                _ if by_owner.is_empty() => None,
                _ => by_owner.get(binding.name.as_str()).copied(),
            };
        }
    }
}
