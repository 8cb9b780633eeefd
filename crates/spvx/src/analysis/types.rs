//! The facts of each type, computed once from those of its parts.

use super::{Analysis, Class, Contents};
use crate::binary::Instruction;
use crate::spirv::{FPEncoding, Id, Op, StorageClass};

/// What is known of a type. Types form a graph, with cycles through pointers, so parts are ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Type {
    /// The id that declares it.
    pub id: Id,
    /// The opcode that declares it.
    pub op: Op,
    /// How deep structures nest in it, through arrays too; 1 for a structure of scalars.
    pub depth: u16,
    /// Its form, kind of component, width and lanes.
    pub class: Class,
    /// What it is or holds.
    pub contents: Contents,
    /// The bits of a number, or of each component of a vector or matrix.
    pub width: u32,
    /// The components of a vector, columns of a matrix, or members of a structure; 1 for a scalar.
    /// Zero for anything else, and where a specialization constant decides.
    pub lanes: u32,
    /// The component, column, element, pointee, sampled type, image or return type.
    pub element: Id,
    /// The scalar type of a scalar, vector or matrix. For an array, the innermost type that is no array.
    pub leaf: Id,
    storage: StorageClass,
}

impl Type {
    /// Stands in where an id is not a type.
    pub const NONE: Type = Type {
        id: Id::NONE,
        op: Op::Nop,
        depth: 0,
        class: Class::NO_TYPE.and(Class::NO_KIND).and(Class::OTHER_BITS).and(Class::OTHER_LANES),
        contents: Contents::NONE,
        width: 0,
        lanes: 0,
        element: Id::NONE,
        leaf: Id::NONE,
        storage: StorageClass(u32::MAX),
    };

    /// Whether it is in `set`.
    #[inline]
    pub fn is(&self, set: Class) -> bool {
        set.admits(self.class)
    }

    /// Whether it is or holds any of `contents`.
    #[inline]
    pub fn holds(&self, contents: Contents) -> bool {
        self.contents.intersects(contents)
    }

    /// Whether it is a type at all.
    #[inline]
    pub fn exists(&self) -> bool {
        self.op != Op::Nop
    }

    /// Whether it is an array, of fixed or runtime length.
    #[inline]
    pub fn is_array(&self) -> bool {
        matches!(self.op, Op::TypeArray | Op::TypeRuntimeArray)
    }

    /// Whether it is a pointer, typed or not.
    #[inline]
    pub fn is_pointer(&self) -> bool {
        self.is(Class::POINTER)
    }

    /// The storage class of a pointer.
    #[inline]
    pub fn storage(&self) -> Option<StorageClass> {
        self.is_pointer().then_some(self.storage)
    }

    /// What a typed pointer points to, or [`Id::NONE`].
    #[inline]
    pub fn pointee(&self) -> Id {
        if self.op == Op::TypePointer { self.element } else { Id::NONE }
    }

    /// The type itself, or for an array its innermost element.
    #[inline]
    pub fn without_arrays(&self) -> Id {
        if self.is_array() { self.leaf } else { self.id }
    }
}

impl Analysis<'_> {
    #[inline(always)]
    pub(super) fn declare_type(&mut self, instruction: Instruction) {
        if self.module.definition_offset(instruction.id(1)) == Some(instruction.offset()) {
            self.add_type(instruction);
        }
    }

    /// A pointer's facts need none of its pointee's, so they are ready from its forward declaration on.
    #[cold]
    pub(super) fn declare_forward(&mut self, forward: Instruction) {
        let declaration = self.module.def(forward.id(1));
        if matches!(declaration.op(), Op::TypePointer | Op::TypeUntypedPointerKHR) {
            self.add_type(declaration);
        }
    }

    #[inline(always)]
    fn add_type(&mut self, declaration: Instruction) {
        let facts = self.facts(declaration);
        let place = self.type_places.get_mut(facts.id);
        if *place == 0 {
            *place = self.types.len() as u32;
            self.types.push(facts);
        }
    }

    #[inline(always)]
    fn facts(&self, declaration: Instruction) -> Type {
        let (id, op, second) = (declaration.id(1), declaration.op(), declaration.word(2));
        let class = Class::OTHER_FORM.and(Class::NO_KIND).and(Class::OTHER_BITS).and(Class::OTHER_LANES);
        let plain = Type { id, op, class, ..Type::NONE };
        let when = |condition: bool, contents| if condition { contents } else { Contents::NONE };
        let scalar = |kind: Class, width, contents| {
            let class = Class::SCALAR.and(kind).and(Class::of_width(width)).and(Class::LANES_1);
            Type { class, width, lanes: 1, leaf: id, contents, ..plain }
        };
        let part = self.ty(Id(second));
        let numeric = |form: Class, lanes, contents| {
            let class = form.and(part.class.component()).and(Class::of_lanes(lanes));
            let contents = part.contents.or(contents);
            Type { class, width: part.width, lanes, element: Id(second), leaf: part.leaf, contents, ..plain }
        };
        let opaque = |element, contents: Contents| Type { element, contents: contents.or(Contents::NO_NULL), ..plain };
        match op {
            Op::TypeBool => scalar(Class::BOOL, 0, Contents::BOOL),
            Op::TypeInt => {
                let kind = if declaration.word(3) == 0 { Class::UNSIGNED } else { Class::SIGNED };
                scalar(kind, second, when(second == 8, Contents::INT_8).or(when(second == 16, Contents::INT_16)))
            }
            Op::TypeFloat => match declaration.get(3).map(FPEncoding) {
                None => scalar(Class::IEEE_FLOAT, second, when(second == 16, Contents::FLOAT_16)),
                Some(FPEncoding::BFloat16KHR) => scalar(Class::BFLOAT, second, Contents::BFLOAT),
                Some(_) => scalar(Class::SMALL_FLOAT, second, Contents::SMALL_FLOAT),
            },
            Op::TypeVector => {
                numeric(Class::FIXED_VECTOR, declaration.word(3), when(declaration.word(3) > 4, Contents::LONG_VECTOR))
            }
            Op::TypeVectorIdEXT => {
                let lanes = self.integer(declaration.id(3)).and_then(|lanes| u32::try_from(lanes).ok());
                let length = lanes.map_or(Contents::OPEN_VECTOR, |lanes| when(lanes > 4, Contents::LONG_VECTOR));
                numeric(Class::ID_VECTOR, lanes.unwrap_or(0), Contents::ID_VECTOR.or(length))
            }
            Op::TypeMatrix => numeric(Class::MATRIX, declaration.word(3), Contents::MATRIX),
            Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV => {
                numeric(Class::COOPERATIVE_MATRIX, 0, Contents::COOPERATIVE_MATRIX)
            }
            Op::TypeArray | Op::TypeRuntimeArray | Op::TypeNodePayloadArrayAMDX => {
                let contents =
                    part.contents.or(when(op == Op::TypeRuntimeArray, Contents::RUNTIME_ARRAY.or(Contents::NO_NULL)));
                Type { element: Id(second), leaf: part.without_arrays(), depth: part.depth, contents, ..plain }
            }
            Op::TypeStruct => {
                let members = declaration.ids_from(2).map(|member| self.ty(member));
                let (depth, contents) = members.fold((0, Contents::STRUCT), |(depth, contents), member| {
                    (member.depth.max(depth), contents.or(member.contents))
                });
                Type {
                    lanes: declaration.words_from(2).len() as u32,
                    depth: depth.saturating_add(1),
                    contents,
                    ..plain
                }
            }
            Op::TypePointer | Op::TypeUntypedPointerKHR => {
                let storage = StorageClass(second);
                let contents = match storage {
                    StorageClass::PhysicalStorageBuffer => Contents::PHYSICAL_POINTER.or(Contents::NO_NULL),
                    _ => Contents::LOGICAL_POINTER,
                };
                let class = Class::POINTER.and(Class::NO_KIND).and(Class::OTHER_BITS).and(Class::OTHER_LANES);
                let contents = contents.or(when(op != Op::TypePointer, Contents::UNTYPED_POINTER));
                Type { class, storage, element: declaration.id(3), contents, ..plain }
            }
            Op::TypeImage | Op::TypeSampler => opaque(Id(second), Contents::TEXTURE),
            Op::TypeSampledImage => opaque(Id(second), Contents::TEXTURE.or(Contents::SAMPLED_IMAGE)),
            Op::TypeAccelerationStructureKHR => opaque(Id::NONE, Contents::ACCELERATION_STRUCTURE),
            Op::TypeBufferEXT => opaque(Id::NONE, Contents::HEAP_BUFFER),
            Op::TypeEvent | Op::TypeDeviceEvent | Op::TypeReserveId | Op::TypeQueue => {
                Type { contents: Contents::OPAQUE.or(Contents::KERNEL_OBJECT), ..plain }
            }
            Op::TypeOpaque | Op::TypePipe | Op::TypePipeStorage | Op::TypeNamedBarrier => {
                opaque(Id::NONE, Contents::OPAQUE.or(Contents::KERNEL_OBJECT))
            }
            Op::TypeTensorARM => Type {
                element: Id(second),
                contents: Contents::TENSOR.or(when(declaration.word_count() < 5, Contents::NO_NULL)),
                ..plain
            },
            Op::TypeFunction => opaque(Id(second), Contents::NONE),
            Op::TypeVoid | Op::TypeTensorLayoutNV | Op::TypeTensorViewNV | Op::TypeGraphARM => {
                opaque(Id::NONE, Contents::NONE)
            }
            _ => opaque(Id::NONE, Contents::OPAQUE),
        }
    }
}
