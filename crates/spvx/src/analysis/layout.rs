//! Sizes and alignments of explicitly laid out types (Vulkan, "Offset and Stride Assignment").

use super::{Analysis, Class, Type};
use crate::binary::IdMap;
use crate::spirv::{Decoration, Id, Op};

/// Which alignment a type must have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LayoutRule {
    /// That of its largest component.
    Scalar,
    /// The base alignment, as in std430.
    Base,
    /// The base alignment, with arrays, matrices and structures rounded up to 16, as in std140.
    Extended,
}

impl LayoutRule {
    /// The alignment of a scalar or vector whose components have `bytes` each.
    #[inline]
    pub fn vector_alignment(self, bytes: u32, lanes: u32) -> u32 {
        if self == LayoutRule::Scalar { bytes } else { bytes * lanes.min(4).next_power_of_two() }
    }

    /// The alignment of an array, matrix or structure whose parts have `alignment`.
    #[inline]
    pub fn extend(self, alignment: u32) -> u32 {
        if self == LayoutRule::Extended { alignment.max(16) } else { alignment }
    }
}

/// How the matrices in a member are stored. The member's decorations say it, not the matrix type's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct MatrixLayout {
    /// Whether rows, and not columns, are contiguous.
    pub row_major: bool,
    /// The bytes from one row or column to the next; zero if none is stated.
    pub stride: u32,
}

/// The place of a member, as its decorations state it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MemberLayout {
    /// Its index in the structure.
    pub index: u32,
    /// Its type.
    pub ty: Id,
    /// Whether it has `Offset` or `OffsetIdEXT`.
    pub has_offset: bool,
    /// The offset, unless it is missing or a specialization constant decides it.
    pub offset: Option<u32>,
    /// Whether it has `RowMajor` or `ColMajor`.
    pub has_majorness: bool,
    /// The layout of its matrices.
    pub matrix: MatrixLayout,
}

/// The size and alignment of a type that the module does not describe.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Footprint {
    /// In bytes.
    pub size: u32,
    /// In bytes.
    pub alignment: u32,
}

impl Default for Footprint {
    fn default() -> Self {
        Footprint { size: 0, alignment: 1 }
    }
}

/// The footprints that the device decides.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct OpaqueLayouts {
    /// Descriptors of buffers and acceleration structures.
    pub buffer: Footprint,
    /// Descriptors of images and sampled images.
    pub image: Footprint,
    /// Descriptors of samplers.
    pub sampler: Footprint,
    /// Descriptors of tensors.
    pub tensor: Footprint,
}

impl OpaqueLayouts {
    fn of(self, declared_by: Op) -> Footprint {
        match declared_by {
            Op::TypeBufferEXT | Op::TypeAccelerationStructureKHR => self.buffer,
            Op::TypeImage | Op::TypeSampledImage => self.image,
            Op::TypeSampler => self.sampler,
            Op::TypeTensorARM => self.tensor,
            _ => Footprint::default(),
        }
    }

    /// An offset or a stride that is given by id: a constant, or the size of a descriptor where that is known.
    fn evaluate(self, analysis: &Analysis, id: Id) -> Option<u32> {
        match analysis.module.def(id) {
            size_of if size_of.op() == Op::ConstantSizeOfEXT => {
                Some(self.of(analysis.ty(size_of.id(3)).op).size).filter(|&size| size != 0)
            }
            _ => analysis.integer(id).map(|value| value as u32),
        }
    }
}

/// The sizes and alignments of a module's types. Every query takes constant time.
pub struct Layout<'a> {
    analysis: &'a Analysis<'a>,
    opaque: OpaqueLayouts,
    pointer_size: u32,
    relaxed: bool,
    aggregate_places: IdMap<u32>,
    aggregates: Vec<Aggregate>,
}

#[derive(Clone, Copy, Default)]
struct Aggregate {
    /// For a structure, the end of its last member. For an array, where its last innermost element starts.
    extent: Option<u64>,
    /// For a structure, by [`LayoutRule`].
    alignments: [u32; 3],
}

impl<'a> Layout<'a> {
    /// `relaxed` lets a vector that is a member align to its component, as `VK_KHR_relaxed_block_layout` does.
    pub fn new(analysis: &'a Analysis<'a>, opaque: OpaqueLayouts, pointer_size: u32, relaxed: bool) -> Self {
        let (aggregate_places, mut aggregates) =
            (analysis.module.id_map(), Vec::with_capacity(analysis.types().len() / 2 + 1));
        aggregates.push(Aggregate::default());
        let mut layout = Layout { analysis, opaque, pointer_size, relaxed, aggregate_places, aggregates };
        for ty in analysis.types() {
            let aggregate = match ty.op {
                Op::TypeStruct => layout.structure(ty),
                Op::TypeArray => Aggregate { extent: layout.last_element(ty), ..Aggregate::default() },
                _ => continue,
            };
            layout.aggregate_places.set(ty.id, layout.aggregates.len() as u32);
            layout.aggregates.push(aggregate);
        }
        layout
    }

    /// The members of a structure, in the order of declaration.
    pub fn members(&self, structure: Id) -> impl Iterator<Item = MemberLayout> + use<'a> {
        let (analysis, opaque) = (self.analysis, self.opaque);
        let mut decorations =
            analysis.decorations.of(structure).iter().skip_while(|applied| applied.member().is_none()).peekable();
        analysis.members(structure).zip(0..).map(move |(ty, index)| {
            let matrix = MatrixLayout::default();
            let mut member = MemberLayout { index, ty, has_offset: false, offset: None, has_majorness: false, matrix };
            while let Some(applied) = decorations.next_if(|applied| applied.member() == Some(index)) {
                match applied.decoration {
                    Decoration::Offset => (member.has_offset, member.offset) = (true, Some(applied.value)),
                    Decoration::OffsetIdEXT => {
                        (member.has_offset, member.offset) = (true, opaque.evaluate(analysis, Id(applied.value)))
                    }
                    Decoration::RowMajor => (member.has_majorness, member.matrix.row_major) = (true, true),
                    Decoration::ColMajor => (member.has_majorness, member.matrix.row_major) = (true, false),
                    Decoration::MatrixStride => member.matrix.stride = applied.value,
                    _ => {}
                }
            }
            member
        })
    }

    /// The stride of an array or pointer, unless it is missing or a specialization constant decides it.
    pub fn stride(&self, ty: Id) -> Option<u32> {
        let decorations = &self.analysis.decorations;
        let by_id = || self.opaque.evaluate(self.analysis, Id(decorations.value(ty, Decoration::ArrayStrideIdEXT)?));
        decorations.value(ty, Decoration::ArrayStride).or_else(by_id)
    }

    /// The length of an array, unless a specialization constant or the buffer decides it.
    pub fn length(&self, array: &Type) -> Option<u64> {
        self.analysis.integer(self.analysis.module.def(array.id).id(3))
    }

    /// The bytes from the start of a value to the end of its last part, without trailing padding.
    /// An array of unknown length counts as empty.
    pub fn size(&self, ty: &Type, matrix: MatrixLayout) -> u64 {
        let component = u64::from(ty.width / 8);
        match ty.op {
            Op::TypeStruct => self.aggregate(ty).extent.unwrap_or(0),
            Op::TypeArray => self
                .aggregate(ty)
                .extent
                .map_or(0, |start| start.saturating_add(self.size(self.analysis.ty(ty.leaf), matrix))),
            Op::TypeMatrix if matrix.row_major => {
                let rows = u64::from(self.analysis.ty(ty.element).lanes);
                (rows.saturating_sub(1) * u64::from(matrix.stride)).saturating_add(u64::from(ty.lanes) * component)
            }
            Op::TypeMatrix => u64::from(ty.lanes) * u64::from(matrix.stride),
            _ if ty.is(Class::NUMBER) => component * u64::from(ty.lanes),
            _ => self.footprint(ty).size.into(),
        }
    }

    /// The alignment of a value that is a member of a structure.
    pub fn member_alignment(&self, ty: &Type, rule: LayoutRule, matrix: MatrixLayout) -> u32 {
        self.alignment(ty, if self.relaxed && ty.is(Class::VECTOR) { LayoutRule::Scalar } else { rule }, matrix)
    }

    /// The alignment of a value; at least 1.
    pub fn alignment(&self, ty: &Type, rule: LayoutRule, matrix: MatrixLayout) -> u32 {
        let of_vector = |lanes| rule.vector_alignment(ty.width / 8, lanes);
        let alignment = match ty.op {
            Op::TypeStruct => self.aggregate(ty).alignments[rule as usize],
            Op::TypeArray | Op::TypeRuntimeArray => {
                rule.extend(self.alignment(self.analysis.ty(ty.leaf), rule, matrix))
            }
            Op::TypeMatrix => {
                rule.extend(of_vector(if matrix.row_major { ty.lanes } else { self.analysis.ty(ty.element).lanes }))
            }
            _ if ty.is(Class::NUMBER) => of_vector(ty.lanes),
            _ => self.footprint(ty).alignment,
        };
        alignment.max(1)
    }

    fn footprint(&self, ty: &Type) -> Footprint {
        match ty.op {
            Op::TypePointer | Op::TypeUntypedPointerKHR => {
                Footprint { size: self.pointer_size, alignment: self.pointer_size }
            }
            op => self.opaque.of(op),
        }
    }

    fn aggregate(&self, ty: &Type) -> &Aggregate {
        &self.aggregates[self.aggregate_places.get(ty.id) as usize]
    }

    fn structure(&self, structure: &Type) -> Aggregate {
        let (mut alignments, mut last) = ([1; 3], None);
        for member in self.members(structure.id) {
            let ty = self.analysis.ty(member.ty);
            for rule in [LayoutRule::Scalar, LayoutRule::Base, LayoutRule::Extended] {
                alignments[rule as usize] =
                    alignments[rule as usize].max(rule.extend(self.member_alignment(ty, rule, member.matrix)));
            }
            // An unknown offset may be the highest.
            let rank = |member: MemberLayout| member.offset.map_or(u64::MAX, u64::from);
            last = last.filter(|&last| rank(last) > rank(member)).or(Some(member));
        }
        let end = |last: MemberLayout| {
            Some(self.size(self.analysis.ty(last.ty), last.matrix).saturating_add(last.offset?.into()))
        };
        Aggregate { extent: last.and_then(end), alignments }
    }

    fn last_element(&self, array: &Type) -> Option<u64> {
        let element = self.analysis.ty(array.element);
        let within = if element.is_array() { self.aggregate(element).extent } else { Some(0) };
        let strides = self.length(array)?.saturating_sub(1).saturating_mul(self.stride(array.id).unwrap_or(0).into());
        Some(strides.saturating_add(within.unwrap_or(0)))
    }
}
