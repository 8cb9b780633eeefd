//! The capabilities that the specifications ask for in prose, where the grammar is silent.

use super::type_table::{BFLOAT_16, FLOAT_16, INT_8, INT_16, Narrow, TypeInfo};
use super::{Builder, Type, Value};
use crate::spirv::{AccessQualifier, AddressingModel, BuiltIn, Capability as C, Decoration, Dim, ExecutionModel};
use crate::spirv::{Id, ImageFormat, Op, StorageClass, Version};

impl Builder<'_> {
    /// `words` declare the type `ty`, which is already in the table.
    pub(super) fn imply_from_type(&mut self, ty: Type, words: &[u32]) {
        let info = self.info_or_none(ty);
        let TypeInfo { op, width, lanes, narrow, storage, element, .. } = *info;
        self.needs.has_narrow |= narrow != 0;
        self.needs.narrow_declared |= narrow;
        match (op, width) {
            (Op::TypeInt, 64) => self.need(C::Int64),
            (Op::TypeFloat, 64) => self.need(C::Float64),
            (Op::TypeVector, _) if lanes > 4 => {
                self.need(if self.options.is_kernel() { C::Vector16 } else { C::LongVectorEXT })
            }
            (Op::TypeImage, _) => self.imply_from_image(words),
            (Op::TypeSampler, _) if self.options.is_kernel() => self.need(C::ImageBasic),
            (Op::TypePointer, _) => self.imply_from_pointer(storage, element),
            _ => {}
        }
    }

    fn imply_from_image(&mut self, words: &[u32]) {
        let &[_, _, _, dim, _, arrayed, multisampled, sampled, _, ref access @ ..] = words else { return };
        let (dim, is_arrayed, is_storage) = (Dim(dim), arrayed == 1, sampled == 2 && Dim(dim) != Dim::SubpassData);
        let is_kernel = self.options.is_kernel();
        let rules = [
            (is_kernel, C::ImageBasic),
            (is_kernel && access == [AccessQualifier::ReadWrite.0], C::ImageReadWrite),
            (is_storage && dim == Dim::Dim1D, C::Image1D),
            (is_storage && dim == Dim::Rect, C::ImageRect),
            (is_storage && dim == Dim::Buffer, C::ImageBuffer),
            (is_arrayed && dim == Dim::Cube, if is_storage { C::ImageCubeArray } else { C::SampledCubeArray }),
            (is_storage && multisampled == 1, C::StorageImageMultisample),
            (is_storage && multisampled == 1 && is_arrayed, C::ImageMSArray),
            (self.info_or_none(Type(Id(words[2]))).width == 64, C::Int64ImageEXT),
        ];
        rules.into_iter().filter(|rule| rule.0).for_each(|(_, capability)| self.need(capability));
    }

    /// Narrow numbers can be kept in some memory without the capability to compute with them.
    fn imply_from_pointer(&mut self, storage: StorageClass, pointee: Type) {
        let narrow = self.info_or_none(pointee).narrow;
        if narrow == 0 {
            return;
        }
        let (bits_8, bits_16) = match storage {
            _ if self.options.is_kernel() => (None, (narrow & FLOAT_16 != 0).then_some(C::Float16Buffer)),
            StorageClass::StorageBuffer | StorageClass::PhysicalStorageBuffer => {
                (Some(C::StorageBuffer8BitAccess), Some(C::StorageBuffer16BitAccess))
            }
            StorageClass::Uniform => {
                (Some(C::UniformAndStorageBuffer8BitAccess), Some(C::UniformAndStorageBuffer16BitAccess))
            }
            StorageClass::PushConstant => (Some(C::StoragePushConstant8), Some(C::StoragePushConstant16)),
            StorageClass::Input | StorageClass::Output => (None, Some(C::StorageInputOutput16)),
            _ => (None, None),
        };
        for (held, capability) in [(narrow & INT_8, bits_8), (narrow & !INT_8, bits_16)] {
            match capability.filter(|_| held != 0) {
                Some(capability) => {
                    self.need(capability);
                    self.needs.narrow_stored |= if self.options.is_kernel() { FLOAT_16 } else { held };
                }
                None => self.needs.narrow_computed |= held,
            }
        }
    }

    /// `narrow` are the narrow numbers in the result and the operands of the instruction.
    pub(super) fn imply_from_instruction(&mut self, words: &[u32], ty: Type, narrow: Narrow) {
        let op = Op(words[0] as u16);
        let type_at = |word: usize| self.def(Id(words.get(word).copied().unwrap_or(0))).ty;
        let result = self.info_or_none(ty);
        let only_moves = match op {
            Op::Load | Op::CopyObject => result.op != Op::TypeStruct && result.op != Op::TypeArray,
            Op::Store => !matches!(self.info_or_none(type_at(2)).op, Op::TypeStruct | Op::TypeArray),
            _ => matches!(op, Op::SConvert | Op::UConvert | Op::FConvert),
        };
        let computed = if only_moves && !self.options.is_kernel() { 0 } else { narrow };
        let lacks_format = |image: Type| {
            let words = self.declaration(image);
            !self.options.is_kernel()
                && words.get(8) == Some(&ImageFormat::Unknown.0)
                && words.get(3) != Some(&Dim::SubpassData.0)
        };
        let by_width = |capabilities: [C; 3]| match (result.op, result.width) {
            (Op::TypeVector, _) => C::AtomicFloat16VectorNV,
            (_, width) => capabilities[(width as usize / 32).min(2)],
        };
        let is_logical =
            matches!(self.options.addressing, AddressingModel::Logical | AddressingModel::PhysicalStorageBuffer64);
        let capability = match op {
            Op::ImageRead | Op::ImageSparseRead if lacks_format(type_at(3)) => Some(C::StorageImageReadWithoutFormat),
            Op::ImageWrite if lacks_format(type_at(1)) => Some(C::StorageImageWriteWithoutFormat),
            Op::AtomicFAddEXT => {
                Some(by_width([C::AtomicFloat16AddEXT, C::AtomicFloat32AddEXT, C::AtomicFloat64AddEXT]))
            }
            Op::AtomicFMinEXT | Op::AtomicFMaxEXT => {
                Some(by_width([C::AtomicFloat16MinMaxEXT, C::AtomicFloat32MinMaxEXT, C::AtomicFloat64MinMaxEXT]))
            }
            _ if (Op::AtomicLoad..=Op::AtomicXor).contains(&op) => {
                let held = if op == Op::AtomicStore { self.info_or_none(type_at(4)) } else { result };
                (held.op == Op::TypeInt && held.width == 64).then_some(C::Int64Atomics)
            }
            _ if (Op::SDot..=Op::SUDotAccSat).contains(&op) => Some(match self.info_or_none(type_at(3)) {
                input if input.op == Op::TypeInt => C::DotProductInput4x8BitPacked,
                input if (input.width, input.lanes) == (8, 4) => C::DotProductInput4x8Bit,
                _ => C::DotProductInputAll,
            }),
            Op::Select | Op::Phi | Op::FunctionCall | Op::PtrAccessChain | Op::Load | Op::ConstantNull
                if is_logical && result.op == Op::TypePointer =>
            {
                match result.storage {
                    StorageClass::StorageBuffer => Some(C::VariablePointersStorageBuffer),
                    StorageClass::Workgroup => Some(C::VariablePointers),
                    _ => None,
                }
            }
            Op::Variable if self.info_or_none(result.element).op == Op::TypeRuntimeArray => {
                is_descriptor(result.storage).then_some(C::RuntimeDescriptorArray)
            }
            Op::Decorate if words[2] == Decoration::NonUniform.0 => self.non_uniform_indexing(Value(Id(words[1]))),
            _ => None,
        };
        self.needs.narrow_computed |= computed;
        capability.into_iter().for_each(|capability| self.need(capability));
    }

    /// The capability to pick the descriptor that `value` is, or points to, by a non-uniform index.
    fn non_uniform_indexing(&self, value: Value) -> Option<C> {
        let mut ty = self.def(value).ty;
        let info = self.info_or_none(ty);
        match (info.op, info.storage) {
            (Op::TypePointer, StorageClass::StorageBuffer) => return Some(C::StorageBufferArrayNonUniformIndexing),
            (Op::TypePointer, StorageClass::Uniform) => return Some(C::UniformBufferArrayNonUniformIndexing),
            (Op::TypePointer, _) => ty = info.element,
            _ => {}
        }
        if self.info_or_none(ty).op == Op::TypeSampledImage {
            ty = self.info_or_none(ty).element;
        }
        Some(match (self.info_or_none(ty).op, self.declaration(ty)) {
            (Op::TypeSampler, _) => C::SampledImageArrayNonUniformIndexing,
            (Op::TypeImage, &[_, _, _, dim, _, _, _, sampled, ..]) => match (Dim(dim), sampled) {
                (Dim::SubpassData, _) => C::InputAttachmentArrayNonUniformIndexing,
                (Dim::Buffer, 2) => C::StorageTexelBufferArrayNonUniformIndexing,
                (Dim::Buffer, _) => C::UniformTexelBufferArrayNonUniformIndexing,
                (_, 2) => C::StorageImageArrayNonUniformIndexing,
                _ => C::SampledImageArrayNonUniformIndexing,
            },
            _ => return None,
        })
    }

    pub(super) fn imply_from_module(&mut self) {
        let needs = &self.needs;
        let narrow = (needs.narrow_computed | needs.narrow_declared & !needs.narrow_stored) & !BFLOAT_16;
        for (bit, capability) in [(INT_8, C::Int8), (INT_16, C::Int16), (FLOAT_16, C::Float16)] {
            if narrow & bit != 0 {
                self.need(capability);
            }
        }
        if self.entry_points.is_empty() {
            self.need(C::Linkage);
        }
        let before_geometry = [ExecutionModel::Vertex, ExecutionModel::TessellationEvaluation];
        if self.entry_points.iter().any(|entry| before_geometry.contains(&entry.model)) {
            for builtin in std::mem::take(&mut self.needs.layer_builtins) {
                self.need(match builtin {
                    _ if self.options.version < Version::V1_5 => C::ShaderViewportIndexLayerEXT,
                    BuiltIn::Layer => C::ShaderLayer,
                    _ => C::ShaderViewportIndex,
                });
            }
        }
    }
}

fn is_descriptor(storage: StorageClass) -> bool {
    matches!(storage, StorageClass::UniformConstant | StorageClass::Uniform | StorageClass::StorageBuffer)
}
