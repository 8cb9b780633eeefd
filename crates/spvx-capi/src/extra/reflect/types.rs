//! The graph of types.

use super::{Converter, name};
use crate::extra::{SPVX_NO_SIZE, SPVX_NONE};
use spvx::analysis::evaluate::{ScalarKind, ScalarType};
use spvx::reflect::{Image, Length, Member, Type, TypeKind};
use std::ffi::c_char;
use std::ptr::null;

/// How the bits of a scalar are read.
#[repr(C)]
pub enum spvx_scalar_kind {
    SPVX_SCALAR_NONE,
    SPVX_SCALAR_BOOL,
    SPVX_SCALAR_UNSIGNED,
    SPVX_SCALAR_SIGNED,
    SPVX_SCALAR_FLOAT,
}

/// The type of a scalar.
#[repr(C)]
pub struct spvx_scalar_type {
    pub kind: spvx_scalar_kind,
    /// In bits. A boolean has the 32 of a `VkBool32`.
    pub width: u32,
    /// The `FPEncoding` of a float that is not IEEE 754; else `SPVX_NONE`.
    pub encoding: u32,
}

/// What decides a length.
#[repr(C)]
pub enum spvx_length_kind {
    SPVX_LENGTH_FIXED,
    /// Specialization does, and the value is the outcome.
    SPVX_LENGTH_SPECIALIZED,
    /// The host does.
    SPVX_LENGTH_UNBOUNDED,
    /// It cannot be evaluated.
    SPVX_LENGTH_UNKNOWN,
}

/// How many elements an array has, or how many descriptors a binding.
#[repr(C)]
pub struct spvx_length {
    pub kind: spvx_length_kind,
    /// Zero if it is unbounded or unknown.
    pub value: u64,
}

/// The kinds of type.
#[repr(C)]
pub enum spvx_type_kind {
    SPVX_TYPE_OTHER,
    SPVX_TYPE_SCALAR,
    SPVX_TYPE_VECTOR,
    SPVX_TYPE_MATRIX,
    SPVX_TYPE_ARRAY,
    SPVX_TYPE_STRUCT,
    /// In a block, a buffer device address.
    SPVX_TYPE_POINTER,
    SPVX_TYPE_IMAGE,
    SPVX_TYPE_SAMPLED_IMAGE,
    SPVX_TYPE_SAMPLER,
    SPVX_TYPE_ACCELERATION_STRUCTURE,
    SPVX_TYPE_TENSOR,
}

/// The shape of an image.
#[repr(C)]
pub struct spvx_image {
    pub dim: u32,
    /// An `ImageFormat` of SPIR-V.
    pub format: u32,
    /// 0 for no, 1 for yes, 2 if the module does not say.
    pub depth: u32,
    pub is_arrayed: bool,
    pub is_multisampled: bool,
    pub is_storage: bool,
}

/// One member of a structure.
#[repr(C)]
pub struct spvx_member {
    pub name: *const c_char,
    pub r#type: *const spvx_type,
    /// Within its structure.
    pub offset: u64,
    /// For an array or matrix, the stride times the elements or vectors. A runtime array has zero.
    pub size: u64,
    /// Zero unless it is a matrix or an array of them.
    pub matrix_stride: u32,
    pub is_row_major: bool,
    pub is_readable: bool,
    pub is_writable: bool,
}

/// One type. Only pointers form cycles. Fields that its kind has no use for are zero, null or empty.
#[repr(C)]
pub struct spvx_type {
    pub kind: spvx_type_kind,
    pub id: u32,
    /// That of a structure.
    pub name: *const c_char,
    /// In bytes, never rounded up; `SPVX_NO_SIZE` if it is opaque. A matrix in a block has the size of its member.
    pub size: u64,
    /// That of a scalar, or of the components of a vector, matrix, image or tensor.
    pub scalar: spvx_scalar_type,
    /// The components of a vector, or of a matrix's column.
    pub rows: u32,
    pub columns: u32,
    /// That of a pointer.
    pub storage_class: u32,
    /// An array's element, or a typed pointer's pointee.
    pub element: *const spvx_type,
    /// An array's length, or a tensor's rank.
    pub length: spvx_length,
    /// That of an array or a pointer, or `SPVX_NO_SIZE` if it has none.
    pub stride: u64,
    /// In the order of declaration.
    pub members: *const spvx_member,
    pub member_count: usize,
    pub image: *const spvx_image,
    /// A tensor's extents, if the module states them.
    pub shape: *const u64,
    pub shape_count: usize,
}

impl From<Option<ScalarType>> for spvx_scalar_type {
    #[inline]
    fn from(ty: Option<ScalarType>) -> Self {
        use spvx_scalar_kind::*;
        let (kind, encoding) = match ty.map(|ty| ty.kind) {
            None => (SPVX_SCALAR_NONE, None),
            Some(ScalarKind::Bool) => (SPVX_SCALAR_BOOL, None),
            Some(ScalarKind::Unsigned) => (SPVX_SCALAR_UNSIGNED, None),
            Some(ScalarKind::Signed) => (SPVX_SCALAR_SIGNED, None),
            Some(ScalarKind::Float(encoding)) => (SPVX_SCALAR_FLOAT, encoding),
        };
        spvx_scalar_type { kind, width: ty.map_or(0, |ty| ty.width), encoding: encoding.map_or(SPVX_NONE, |it| it.0) }
    }
}

impl From<Length> for spvx_length {
    #[inline]
    fn from(length: Length) -> Self {
        use spvx_length_kind::*;
        let kind = match length {
            Length::Fixed(_) => SPVX_LENGTH_FIXED,
            Length::Specialized(_) => SPVX_LENGTH_SPECIALIZED,
            Length::Unbounded => SPVX_LENGTH_UNBOUNDED,
            Length::Unknown => SPVX_LENGTH_UNKNOWN,
        };
        spvx_length { kind, value: length.get().unwrap_or(0) }
    }
}

#[inline]
pub fn size(size: Option<u64>) -> u64 {
    size.unwrap_or(SPVX_NO_SIZE)
}

impl Converter<'_> {
    #[inline]
    pub(super) fn convert_type(&self, ty: &Type) -> spvx_type {
        use spvx_type_kind::*;
        let of = |kind, scalar: Option<ScalarType>| spvx_type {
            kind,
            id: ty.id.0,
            name: c"".as_ptr(),
            size: size(ty.size),
            scalar: scalar.into(),
            rows: 0,
            columns: 0,
            storage_class: 0,
            element: null(),
            length: Length::Fixed(0).into(),
            stride: 0,
            members: null(),
            member_count: 0,
            image: null(),
            shape: null(),
            shape_count: 0,
        };
        match ty.kind {
            TypeKind::Scalar(scalar) => of(SPVX_TYPE_SCALAR, Some(scalar)),
            TypeKind::Vector { component, lanes } => spvx_type { rows: lanes, ..of(SPVX_TYPE_VECTOR, Some(component)) },
            TypeKind::Matrix { component, columns, rows } => {
                spvx_type { rows, columns, ..of(SPVX_TYPE_MATRIX, Some(component)) }
            }
            TypeKind::Array { element, length, stride } => spvx_type {
                element: self.ty(element),
                length: length.into(),
                stride: size(stride),
                ..of(SPVX_TYPE_ARRAY, None)
            },
            TypeKind::Struct { name: ref struct_name, ref members } => spvx_type {
                name: name(struct_name),
                members: self.arena.array(members, |member| self.member(member)),
                member_count: members.len(),
                ..of(SPVX_TYPE_STRUCT, None)
            },
            TypeKind::Pointer { storage, pointee, stride } => spvx_type {
                storage_class: storage.0,
                element: self.ty(pointee),
                stride: size(stride),
                ..of(SPVX_TYPE_POINTER, None)
            },
            TypeKind::Image(image) => spvx_type { image: self.image(image), ..of(SPVX_TYPE_IMAGE, image.component) },
            TypeKind::SampledImage(image) => {
                spvx_type { image: self.image(image), ..of(SPVX_TYPE_SAMPLED_IMAGE, image.component) }
            }
            TypeKind::Sampler => of(SPVX_TYPE_SAMPLER, None),
            TypeKind::AccelerationStructure => of(SPVX_TYPE_ACCELERATION_STRUCTURE, None),
            TypeKind::Tensor { element, rank, ref shape } => spvx_type {
                length: rank.map_or(Length::Unknown, Length::Fixed).into(),
                shape: self.arena.array(shape, |&extent| size(extent)),
                shape_count: shape.len(),
                ..of(SPVX_TYPE_TENSOR, element)
            },
            TypeKind::Other(_) => of(SPVX_TYPE_OTHER, None),
        }
    }

    #[inline]
    fn member(&self, member: &Member) -> spvx_member {
        spvx_member {
            name: name(&member.name),
            r#type: self.ty(member.ty),
            offset: size(member.offset),
            size: size(member.size),
            matrix_stride: member.matrix.map_or(0, |matrix| matrix.stride),
            is_row_major: member.matrix.is_some_and(|matrix| matrix.row_major),
            is_readable: member.is_readable,
            is_writable: member.is_writable,
        }
    }

    fn image(&self, image: Image) -> *const spvx_image {
        self.arena.optional(Some(spvx_image {
            dim: image.dim.0,
            format: image.format.0,
            depth: image.is_depth.map_or(2, u32::from),
            is_arrayed: image.is_arrayed,
            is_multisampled: image.is_multisampled,
            is_storage: image.is_storage,
        }))
    }
}
