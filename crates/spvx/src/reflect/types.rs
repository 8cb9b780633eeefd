//! The graph of types that a shader's resources and interfaces have.

use super::{Name, Reflection};
use crate::analysis::MatrixLayout;
use crate::analysis::evaluate::ScalarType;
use crate::spirv::{Dim, Id, ImageFormat, Op, StorageClass};
use std::fmt;
use std::ops::Index;

/// A place in [`Reflection::types`]. A [`Reflection`] can be indexed by it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TypeIndex(pub u32);

/// One type. Only pointers form cycles.
///
/// Where the module states no offset or stride, as in workgroup memory, that of std430 stands in.
#[derive(Clone, Debug, PartialEq)]
pub struct Type {
    /// The id that declares it.
    pub id: Id,
    /// What it is.
    pub kind: TypeKind,
    /// Its bytes. A structure's end with its last member, or where its runtime array starts, and are not rounded up.
    /// None if it is opaque, or a length cannot be evaluated. A matrix in a block has the size of its [`Member`].
    pub size: Option<u64>,
    /// Its alignment in std430.
    pub alignment: u32,
    /// How many locations it takes as an input or output.
    pub locations: Option<u32>,
    /// How deep arrays and structures nest in it.
    pub depth: u16,
}

/// The kinds of type.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum TypeKind {
    Scalar(ScalarType),
    Vector {
        component: ScalarType,
        lanes: u32,
    },
    Matrix {
        component: ScalarType,
        columns: u32,
        rows: u32,
    },
    Array {
        element: TypeIndex,
        length: Length,
        stride: Option<u64>,
    },
    Struct {
        name: Name,
        members: Vec<Member>,
    },
    /// In a block, a buffer device address. An untyped pointer has no pointee.
    Pointer {
        storage: StorageClass,
        pointee: Option<TypeIndex>,
        stride: Option<u64>,
    },
    Image(Image),
    SampledImage(Image),
    Sampler,
    AccelerationStructure,
    /// `shape` is empty unless the module states it.
    Tensor {
        element: Option<ScalarType>,
        rank: Option<u64>,
        shape: Vec<Option<u64>>,
    },
    /// Any other type, by the opcode that declares it.
    Other(Op),
}

/// How many elements an array has, or how many descriptors a binding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Length {
    /// The module fixes it.
    Fixed(u64),
    /// Specialization decides it, and this is the outcome.
    Specialized(u64),
    /// The host decides it.
    Unbounded,
    /// It cannot be evaluated, as when the specialization makes it divide by zero.
    Unknown,
}

impl Length {
    /// The number, if there is one.
    pub fn get(self) -> Option<u64> {
        if let Length::Fixed(length) | Length::Specialized(length) = self { Some(length) } else { None }
    }

    /// The elements of an array of this many arrays of `inner`.
    pub(super) fn times(self, inner: Length) -> Length {
        let product = || self.get()?.checked_mul(inner.get()?);
        match (self, inner) {
            (Length::Unbounded, _) | (_, Length::Unbounded) => Length::Unbounded,
            (Length::Fixed(_), Length::Fixed(_)) => product().map_or(Length::Unknown, Length::Fixed),
            _ => product().map_or(Length::Unknown, Length::Specialized),
        }
    }
}

/// The number, nothing if it is unbounded, or `?`.
impl fmt::Display for Length {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Length::Fixed(length) | Length::Specialized(length) => length.fmt(f),
            Length::Unbounded => Ok(()),
            Length::Unknown => f.write_str("?"),
        }
    }
}

/// One member of a structure.
#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    /// Its name.
    pub name: Name,
    /// Its type.
    pub ty: TypeIndex,
    /// Where it starts in its structure; none if that cannot be evaluated.
    pub offset: Option<u64>,
    /// Its bytes: for an array or matrix, the stride times the elements or vectors. A runtime array has zero.
    pub size: Option<u64>,
    /// How it is stored, if it is a matrix or an array of them.
    pub matrix: Option<MatrixLayout>,
    /// False if it is `NonReadable`.
    pub is_readable: bool,
    /// False if it is `NonWritable`.
    pub is_writable: bool,
}

/// The type of an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Image {
    /// The type of a texel's components.
    pub component: Option<ScalarType>,
    /// Its dimension.
    pub dim: Dim,
    /// Whether it holds depths; none if the module does not say.
    pub is_depth: Option<bool>,
    /// Whether it has layers.
    pub is_arrayed: bool,
    /// Whether it is multisampled.
    pub is_multisampled: bool,
    /// Whether it is read and written without a sampler.
    pub is_storage: bool,
    /// Its format, which may be `Unknown`.
    pub format: ImageFormat,
}

impl Index<TypeIndex> for Reflection {
    type Output = Type;

    fn index(&self, index: TypeIndex) -> &Type {
        &self.types[index.0 as usize]
    }
}

impl Reflection {
    /// The members of a structure, in the order of declaration; none for another type.
    pub fn members(&self, ty: TypeIndex) -> &[Member] {
        if let TypeKind::Struct { members, .. } = &self[ty].kind { members } else { &[] }
    }

    /// The type itself, or for an array its innermost element.
    pub fn without_arrays(&self, mut ty: TypeIndex) -> TypeIndex {
        while let TypeKind::Array { element, .. } = self[ty].kind {
            ty = element;
        }
        ty
    }

    /// The name of a structure as the module gives it; empty for another type.
    pub fn struct_name(&self, ty: TypeIndex) -> &str {
        if let TypeKind::Struct { name, .. } = &self[ty].kind { name } else { "" }
    }

    /// The members that a [path](super::MemberUse::path) leads through, from the outermost.
    pub fn follow<'a>(&'a self, block: TypeIndex, path: &'a [u32]) -> impl Iterator<Item = &'a Member> {
        path.iter().scan(block, |ty, &index| {
            let member = self.members(self.without_arrays(*ty)).get(index as usize)?;
            *ty = member.ty;
            Some(member)
        })
    }

    /// A path as text for a terminal, such as `lights.color`. A member without a name shows its index.
    pub fn path_name(&self, block: TypeIndex, path: &[u32]) -> String {
        let name = |(member, index): (&Member, &u32)| match member.name.is_empty() {
            true => index.to_string(),
            false => member.name.to_string(),
        };
        self.follow(block, path).zip(path).map(name).collect::<Vec<_>>().join(".")
    }

    /// A type as text for a terminal, such as `vec3<f32>`, `mat4x3<f32>` (columns first), `Light[8]` or `Node*`.
    pub fn type_name(&self, mut ty: TypeIndex) -> String {
        let mut suffixes = Vec::new();
        let mut lengths = String::new();
        // Only pointers to pointers can form a cycle that meets no structure.
        for _ in 0..crate::limits::MAX_NESTING {
            match self[ty].kind {
                TypeKind::Array { element, length, .. } => (ty, lengths) = (element, lengths + &format!("[{length}]")),
                TypeKind::Pointer { pointee: Some(pointee), .. } => {
                    suffixes.push(format!("*{}", std::mem::take(&mut lengths)));
                    ty = pointee;
                }
                _ => break,
            }
        }
        let innermost = match &self[ty].kind {
            TypeKind::Scalar(scalar) => scalar.to_string(),
            TypeKind::Vector { component, lanes } => format!("vec{lanes}<{component}>"),
            TypeKind::Matrix { component, columns, rows } => format!("mat{columns}x{rows}<{component}>"),
            TypeKind::Struct { name, .. } if !name.is_empty() => name.to_string(),
            TypeKind::Struct { .. } | TypeKind::Array { .. } => format!("struct{}", self[ty].id.0),
            TypeKind::Pointer { .. } => "void*".into(),
            TypeKind::Image(image) => format!("image{image}"),
            TypeKind::SampledImage(image) => format!("sampler{image}"),
            TypeKind::Sampler => "sampler".into(),
            TypeKind::AccelerationStructure => "accelerationStructure".into(),
            TypeKind::Tensor { element: Some(element), rank: Some(rank), .. } => format!("tensor<{element}, {rank}>"),
            TypeKind::Tensor { .. } => "tensor".into(),
            TypeKind::Other(op) => op.to_string(),
        };
        suffixes.iter().rfold(innermost + &lengths, |name, suffix| name + suffix)
    }
}

/// As in `2DArray<f32, Rgba8>`.
impl fmt::Display for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let marks = [(self.is_multisampled, "MS"), (self.is_arrayed, "Array"), (self.is_depth == Some(true), "Shadow")];
        write!(f, "{}", self.dim)?;
        marks.iter().filter(|(is_set, _)| *is_set).try_for_each(|(_, mark)| f.write_str(mark))?;
        match (self.component, self.format) {
            (None, _) => Ok(()),
            (Some(component), ImageFormat::Unknown) => write!(f, "<{component}>"),
            (Some(component), format) => write!(f, "<{component}, {format}>"),
        }
    }
}
