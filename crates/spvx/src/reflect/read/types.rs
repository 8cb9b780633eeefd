//! Reads types, with their sizes under the specialization.

use super::Reader;
use crate::analysis::evaluate::ScalarType;
use crate::analysis::{LayoutRule, MatrixLayout};
use crate::limits::MAX_NESTING;
use crate::reflect::{Block, Error, Image, Length, Member, Name, Type, TypeIndex, TypeKind};
use crate::spirv::{Decoration, Dim, Id, ImageFormat, Op, StorageClass};

/// The bytes of a buffer device address.
const POINTER_SIZE: u32 = 8;

/// Deeper types are read without recursion, since an engine's worker threads may have little stack.
const MAX_RECURSION: usize = 12;

impl Reader<'_, '_> {
    /// The type that `id` declares. Each is read once.
    #[inline]
    pub fn ty(&mut self, id: Id) -> Result<TypeIndex, Error> {
        self.nested_type(id, 0)
    }

    #[inline]
    fn nested_type(&mut self, id: Id, level: usize) -> Result<TypeIndex, Error> {
        // What is not a type shares one entry, since a variable's place is not a type's.
        let id = self.analysis.ty(id).id;
        match self.globals.ids.get(id).place.checked_sub(1) {
            Some(place) => Ok(TypeIndex(place)),
            None if level < MAX_RECURSION => self.add_type(id, level),
            None => self.add_from_within(id),
        }
    }

    /// Adds the parts of a type, innermost first, and then the type.
    #[cold]
    fn add_from_within(&mut self, root: Id) -> Result<TypeIndex, Error> {
        let analysis = self.analysis;
        let parts = |id| {
            let element = Some(analysis.ty(id)).filter(|ty| ty.is_array()).map(|ty| ty.element);
            (id, analysis.members(id).chain(element).map(|part| analysis.ty(part).id))
        };
        let mut path = vec![parts(root)];
        while let Some((id, rest)) = path.last_mut() {
            let id = *id;
            match rest.find(|&part| self.globals.ids.get(part).place == 0) {
                Some(part) if path.len() > MAX_NESTING => return Err(Error::TooDeep(part)),
                Some(part) => path.push(parts(part)),
                None => _ = (path.pop(), self.add_type(id, 0)?),
            }
        }
        self.ty(root)
    }

    fn add_type(&mut self, id: Id, level: usize) -> Result<TypeIndex, Error> {
        let (analysis, facts) = (self.analysis, self.analysis.ty(id));
        let opaque = |kind| Type { id, kind, size: None, alignment: 1, locations: None, depth: 0 };
        let ty = match facts.op {
            Op::TypeStruct => self.structure(id, level)?,
            Op::TypeArray | Op::TypeRuntimeArray => self.array(id, level)?,
            Op::TypePointer | Op::TypeUntypedPointerKHR => {
                self.open_pointers.push(TypeIndex(self.out.types.len() as u32));
                let storage = StorageClass(analysis.module.def(id).word(2));
                let kind = TypeKind::Pointer { storage, pointee: None, stride: self.stride(id).flatten() };
                Type { size: Some(POINTER_SIZE.into()), alignment: POINTER_SIZE, locations: Some(1), ..opaque(kind) }
            }
            Op::TypeImage => opaque(TypeKind::Image(self.image(id))),
            Op::TypeSampledImage => opaque(TypeKind::SampledImage(self.image(facts.element))),
            Op::TypeSampler => opaque(TypeKind::Sampler),
            Op::TypeAccelerationStructureKHR => opaque(TypeKind::AccelerationStructure),
            Op::TypeTensorARM => opaque(self.tensor(id)),
            op => self.numeric(id).unwrap_or_else(|| opaque(TypeKind::Other(op))),
        };
        if usize::from(ty.depth) > MAX_NESTING {
            return Err(Error::TooDeep(id));
        }
        if self.out.types.is_empty() {
            self.out.types.reserve(analysis.types().len().min(1024 / size_of::<Type>()));
        }
        self.out.types.push(ty);
        self.globals.ids.get_mut(id).place = self.out.types.len() as u32;
        Ok(TypeIndex(self.out.types.len() as u32 - 1))
    }

    /// Pointees are read last, so that a list of any length needs no deep recursion.
    pub fn close_pointers(&mut self) -> Result<(), Error> {
        while let Some(pointer) = self.open_pointers.pop() {
            let target = Some(self.analysis.ty(self.out[pointer].id).pointee()).filter(|&id| id != Id::NONE);
            let target = target.map(|id| self.ty(id)).transpose()?;
            if let TypeKind::Pointer { pointee, .. } = &mut self.out.types[pointer.0 as usize].kind {
                *pointee = target;
            }
        }
        Ok(())
    }

    pub fn block(&self, ty: TypeIndex) -> Block {
        let last = self.out.members(ty).last().map_or(ty, |member| member.ty);
        let runtime_stride = match self.out[last].kind {
            TypeKind::Array { length: Length::Unbounded, stride, .. } => stride,
            _ => None,
        };
        Block { ty, size: self.out[ty].size, runtime_stride }
    }

    /// The stride that the module states, within which none if it cannot be evaluated.
    pub fn stride(&self, ty: Id) -> Option<Option<u64>> {
        self.analysis.decorations.own(ty).iter().find_map(|applied| match applied.decoration {
            Decoration::ArrayStride => Some(Some(applied.value.into())),
            Decoration::ArrayStrideIdEXT => Some(self.constants.count(Id(applied.value)).ok()),
            _ => None,
        })
    }

    pub fn length(&self, array: Id) -> Length {
        let array = self.analysis.module.def(array);
        let is_fixed = self.analysis.module.def(array.id(3)).op() == Op::Constant;
        match array.op() {
            Op::TypeRuntimeArray => Length::Unbounded,
            _ => self
                .constants
                .count(array.id(3))
                .map_or(Length::Unknown, if is_fixed { Length::Fixed } else { Length::Specialized }),
        }
    }

    fn numeric(&self, id: Id) -> Option<Type> {
        let (analysis, facts) = (self.analysis, self.analysis.ty(id));
        let component = ScalarType::of(analysis, facts.leaf).filter(|scalar| scalar.width <= 1024)?;
        let vector = |lanes| TypeKind::Vector { component, lanes };
        let (kind, lanes, vectors) = match facts.op {
            Op::TypeVector => (vector(facts.lanes), facts.lanes, 1),
            Op::TypeVectorIdEXT => {
                let lanes = self.constants.count(analysis.module.def(id).id(3)).ok()?.try_into().ok()?;
                (vector(lanes), lanes, 1)
            }
            Op::TypeMatrix => {
                let (columns, rows) = (facts.lanes, analysis.ty(facts.element).lanes);
                (TypeKind::Matrix { component, columns, rows }, rows, columns)
            }
            _ if facts.leaf == id => (TypeKind::Scalar(component), 1, 1),
            _ => return None,
        };
        let alignment = LayoutRule::Base.vector_alignment(component.size(), lanes).max(1);
        let bytes = u64::from(component.size()) * u64::from(lanes);
        let size = if facts.op == Op::TypeMatrix { u64::from(alignment) * u64::from(vectors) } else { bytes };
        let locations = lanes.div_ceil(if component.width == 64 { 2 } else { 4 }).checked_mul(vectors);
        Some(Type { id, kind, size: Some(size), alignment, locations, depth: 0 })
    }

    fn image(&self, id: Id) -> Image {
        let image = self.analysis.module.def(id);
        Image {
            component: ScalarType::of(self.analysis, image.id(2)),
            dim: Dim(image.word(3)),
            is_depth: (image.word(4) < 2).then_some(image.word(4) == 1),
            is_arrayed: image.word(5) != 0,
            is_multisampled: image.word(6) != 0,
            is_storage: image.word(7) == 2,
            format: ImageFormat(image.word(8)),
        }
    }

    fn tensor(&self, id: Id) -> TypeKind {
        let tensor = self.analysis.module.def(id);
        let shape = self.constants.value(tensor.id(4)).ok().and_then(|shape| shape.composite());
        let extents = shape.into_iter().flat_map(|shape| self.constants.parts(shape).take(MAX_NESTING));
        TypeKind::Tensor {
            element: ScalarType::of(self.analysis, tensor.id(2)),
            rank: self.constants.count(tensor.id(3)).ok(),
            shape: extents.map(|extent| Some(extent.ok()?.scalar()?.bits())).collect(),
        }
    }

    fn array(&mut self, id: Id, level: usize) -> Result<Type, Error> {
        let element = self.nested_type(self.analysis.ty(id).element, level + 1)?;
        let (part, length) = (&self.out[element], self.length(id));
        let stride = self.stride(id).unwrap_or_else(|| part.size?.checked_next_multiple_of(part.alignment.into()));
        let size =
            if length == Length::Unbounded { Some(0) } else { length.get().and_then(|n| n.checked_mul(stride?)) };
        let locations = length.get().and_then(|length| part.locations?.checked_mul(length.try_into().ok()?));
        let kind = TypeKind::Array { element, length, stride };
        Ok(Type { id, kind, size, alignment: part.alignment, locations, depth: part.depth + 1 })
    }

    fn structure(&mut self, id: Id, level: usize) -> Result<Type, Error> {
        let analysis = self.analysis;
        let mut members = Vec::with_capacity(analysis.members(id).len());
        let mut decorations = &analysis.decorations.of(id)[analysis.decorations.own(id).len()..];
        let (mut end, mut size, mut locations, mut alignment, mut depth) = (Some(0u64), Some(0), Some(0u32), 1, 0);
        for (ty, index) in analysis.members(id).zip(0..) {
            let ty = self.nested_type(ty, level + 1)?;
            let (part, mut matrix) = (&self.out[ty], MatrixLayout::default());
            let (mut stated_offset, mut is_readable, mut is_writable) = (None, true, true);
            while let [applied, rest @ ..] = decorations
                && applied.member() == Some(index)
            {
                match applied.decoration {
                    Decoration::Offset => stated_offset = Some(Some(applied.value.into())),
                    Decoration::OffsetIdEXT => stated_offset = Some(self.constants.count(Id(applied.value)).ok()),
                    Decoration::RowMajor => matrix.row_major = true,
                    Decoration::MatrixStride => matrix.stride = applied.value,
                    Decoration::NonReadable => is_readable = false,
                    Decoration::NonWritable => is_writable = false,
                    _ => {}
                }
                decorations = rest;
            }
            let offset = stated_offset.unwrap_or_else(|| end?.checked_next_multiple_of(part.alignment.into()));
            let (matrix, bytes) = self.with_matrices(ty, matrix);
            end = offset.and_then(|offset| offset.checked_add(bytes?));
            size = match part.kind {
                TypeKind::Array { length: Length::Unbounded, .. } => offset,
                _ => size.zip(end).map(|(size, end)| end.max(size)),
            };
            locations = locations.and_then(|sum| sum.checked_add(part.locations?));
            (alignment, depth) = (part.alignment.max(alignment), part.depth.max(depth));
            members.push(Member { name: Name::default(), ty, offset, size: bytes, matrix, is_readable, is_writable });
        }
        for (index, name) in self.globals.member_names(id) {
            if let Some(member) = members.get_mut(index) {
                member.name = name;
            }
        }
        let kind = TypeKind::Struct { name: self.globals.name(id), members };
        Ok(Type { id, kind, size, alignment, locations, depth: depth + 1 })
    }

    /// The layout of a member's matrices, if it has any, and the size of the member.
    #[inline]
    fn with_matrices(&self, ty: TypeIndex, stated: MatrixLayout) -> (Option<MatrixLayout>, Option<u64>) {
        let leaf = self.out.without_arrays(ty);
        let TypeKind::Matrix { component, columns, rows } = self.out[leaf].kind else {
            return (None, self.out[ty].size);
        };
        let (vectors, lanes) = if stated.row_major { (rows, columns) } else { (columns, rows) };
        let natural = LayoutRule::Base.vector_alignment(component.size(), lanes);
        let stride = if stated.stride == 0 { natural } else { stated.stride };
        let size = if leaf == ty { Some(u64::from(stride) * u64::from(vectors)) } else { self.out[ty].size };
        (Some(MatrixLayout { stride, ..stated }), size)
    }
}
