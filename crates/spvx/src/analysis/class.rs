//! Bit sets that classify types.

use crate::diagnostic::one_of;
use std::fmt;

/// A set of types, in four independent respects: form, kind of component, its width, and lanes.
///
/// A type has one bit in each respect, so one test tells whether a set [admits](Class::admits) it.
/// Each constant narrows one respect and leaves the others open.
///
/// ```
/// use spvx::analysis::Class;
///
/// let position = Class::FLOAT.and(Class::BITS_32).and(Class::VECTOR).and(Class::LANES_4);
/// assert_eq!(position.to_string(), "a 32-bit float vector of 4");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Class(u32);

const FORMS: u32 = 0xFF;
const KINDS: u32 = 0xFF << 8;
const WIDTHS: u32 = 0xFF << 16;
const LANES: u32 = 0xFF << 24;

const fn only(respect: u32, bit: u32) -> Class {
    Class(!respect | 1 << (respect.trailing_zeros() + bit))
}

#[allow(missing_docs)]
impl Class {
    pub const ANY: Class = Class(u32::MAX);

    pub const SCALAR: Class = only(FORMS, 0);
    /// `OpTypeVector`.
    pub const FIXED_VECTOR: Class = only(FORMS, 1);
    /// `OpTypeVectorIdEXT`, also known as `OpTypeCooperativeVectorNV`.
    pub const ID_VECTOR: Class = only(FORMS, 2);
    pub const VECTOR: Class = Class::FIXED_VECTOR.or(Class::ID_VECTOR);
    pub const MATRIX: Class = only(FORMS, 3);
    pub const COOPERATIVE_MATRIX: Class = only(FORMS, 4);
    /// Typed or untyped.
    pub const POINTER: Class = only(FORMS, 5);
    pub const OTHER_FORM: Class = only(FORMS, 6);
    /// The form of what is not a type.
    pub const NO_TYPE: Class = only(FORMS, 7);

    pub const BOOL: Class = only(KINDS, 0);
    pub const UNSIGNED: Class = only(KINDS, 1);
    pub const SIGNED: Class = only(KINDS, 2);
    pub const INT: Class = Class::UNSIGNED.or(Class::SIGNED);
    pub const IEEE_FLOAT: Class = only(KINDS, 3);
    pub const BFLOAT: Class = only(KINDS, 4);
    /// A float of any other encoding, such as the 8-bit ones.
    pub const SMALL_FLOAT: Class = only(KINDS, 5);
    pub const FLOAT: Class = Class::IEEE_FLOAT.or(Class::BFLOAT).or(Class::SMALL_FLOAT);
    pub const NUMBER: Class = Class::INT.or(Class::FLOAT);
    pub const NO_KIND: Class = only(KINDS, 7);

    pub const BITS_8: Class = only(WIDTHS, 0);
    pub const BITS_16: Class = only(WIDTHS, 1);
    pub const BITS_32: Class = only(WIDTHS, 2);
    pub const BITS_64: Class = only(WIDTHS, 3);
    pub const OTHER_BITS: Class = only(WIDTHS, 7);

    pub const LANES_1: Class = only(LANES, 0);
    pub const LANES_2: Class = only(LANES, 1);
    pub const LANES_3: Class = only(LANES, 2);
    pub const LANES_4: Class = only(LANES, 3);
    pub const LANES_8: Class = only(LANES, 4);
    pub const LANES_16: Class = only(LANES, 5);
    pub const OTHER_LANES: Class = only(LANES, 7);
}

impl Class {
    /// The types that are in both sets.
    pub const fn and(self, other: Class) -> Class {
        Class(self.0 & other.0)
    }

    /// The smallest set that holds both.
    pub const fn or(self, other: Class) -> Class {
        Class(self.0 | other.0)
    }

    /// Whether this set holds every type of `class`.
    #[inline]
    pub const fn admits(self, class: Class) -> bool {
        class.0 & !self.0 == 0
    }

    /// Whether a type of this class is in `set`.
    #[inline]
    pub const fn has(self, set: Class) -> bool {
        set.admits(self)
    }

    /// The types whose components have this many bits.
    pub const fn of_width(width: u32) -> Class {
        match width {
            8 | 16 | 32 | 64 => only(WIDTHS, width.ilog2() - 3),
            _ => Class::OTHER_BITS,
        }
    }

    /// The types with this many components or columns.
    pub const fn of_lanes(lanes: u32) -> Class {
        match lanes {
            1..=4 => only(LANES, lanes - 1),
            8 | 16 => only(LANES, lanes.ilog2() + 1),
            _ => Class::OTHER_LANES,
        }
    }

    /// This class's kind and width, with form and lanes left open.
    #[inline]
    pub const fn component(self) -> Class {
        Class(self.0 | FORMS | LANES)
    }

    /// Whether the two have the same form.
    #[inline]
    pub const fn has_form_of(self, other: Class) -> bool {
        (self.0 ^ other.0) & FORMS == 0
    }

    /// The words for the parts of one respect that the set allows; none if it allows all.
    fn words(self, respect: u32, names: &[(Class, &'static str)]) -> String {
        let mut left = if self.0 & respect == respect { 0 } else { self.0 & respect };
        let mut covers = |class: Class| {
            let bits = class.0 & respect;
            let is_covered = left & bits == bits;
            left &= if is_covered { !bits } else { !0 };
            is_covered
        };
        one_of(names.iter().filter(|(class, _)| covers(*class)).map(|(_, name)| name))
    }
}

/// Describes the set in words, with its article.
impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use Class as C;
        let widths = self.words(
            WIDTHS,
            &[(C::BITS_8, "8-bit"), (C::BITS_16, "16-bit"), (C::BITS_32, "32-bit"), (C::BITS_64, "64-bit")],
        );
        let kinds = self.words(
            KINDS,
            &[
                (C::INT, "integer"),
                (C::UNSIGNED, "unsigned integer"),
                (C::SIGNED, "signed integer"),
                (C::FLOAT, "float"),
                (C::IEEE_FLOAT, "IEEE 754 float"),
                (C::BFLOAT, "bfloat16"),
                (C::SMALL_FLOAT, "fp8"),
                (C::BOOL, "boolean"),
            ],
        );
        let forms = self.words(
            FORMS,
            &[
                (C::SCALAR, "scalar"),
                (C::VECTOR, "vector"),
                (C::FIXED_VECTOR, "vector"),
                (C::ID_VECTOR, "cooperative vector"),
                (C::MATRIX, "matrix"),
                (C::COOPERATIVE_MATRIX, "cooperative matrix"),
                (C::POINTER, "pointer"),
            ],
        );
        let lanes = [(C::LANES_2, "2"), (C::LANES_3, "3"), (C::LANES_4, "4"), (C::LANES_8, "8"), (C::LANES_16, "16")];
        let lanes = self.words(LANES, &lanes);
        let of = if lanes.is_empty() { "" } else { "of" };
        let forms = if forms.is_empty() { "type" } else { &forms };
        let words: Vec<&str> =
            [&widths, &kinds, forms, of, &lanes].into_iter().filter(|word| !word.is_empty()).collect();
        write!(f, "{} {}", if words[0].starts_with(['8', 'i', 'I', 'u']) { "an" } else { "a" }, words.join(" "))
    }
}

/// What a type is or holds at any depth, without following pointers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Contents(u32);

#[allow(missing_docs)]
impl Contents {
    pub const NONE: Contents = Contents(0);
    pub const BOOL: Contents = Contents(1);
    pub const INT_8: Contents = Contents(1 << 1);
    pub const INT_16: Contents = Contents(1 << 2);
    /// The IEEE 754 float of 16 bits.
    pub const FLOAT_16: Contents = Contents(1 << 3);
    pub const BFLOAT: Contents = Contents(1 << 4);
    pub const SMALL_FLOAT: Contents = Contents(1 << 5);
    pub const RUNTIME_ARRAY: Contents = Contents(1 << 6);
    /// A pointer of any storage class but `PhysicalStorageBuffer`.
    pub const LOGICAL_POINTER: Contents = Contents(1 << 7);
    pub const PHYSICAL_POINTER: Contents = Contents(1 << 8);
    pub const UNTYPED_POINTER: Contents = Contents(1 << 9);
    /// An image, a sampler or a sampled image.
    pub const TEXTURE: Contents = Contents(1 << 10);
    pub const SAMPLED_IMAGE: Contents = Contents(1 << 22);
    /// Any other type without a bit pattern, such as a ray query or a pipe.
    pub const OPAQUE: Contents = Contents(1 << 11);
    /// Those of the opaque types that OpenCL brings: events, queues, pipes and the like.
    pub const KERNEL_OBJECT: Contents = Contents(1 << 23);
    pub const ACCELERATION_STRUCTURE: Contents = Contents(1 << 12);
    /// An acceleration structure, or a buffer in a descriptor heap.
    pub const DESCRIPTOR: Contents = Contents::ACCELERATION_STRUCTURE.or(Contents::HEAP_BUFFER);
    pub const HEAP_BUFFER: Contents = Contents(1 << 21);
    pub const COOPERATIVE_MATRIX: Contents = Contents(1 << 13);
    pub const ID_VECTOR: Contents = Contents(1 << 14);
    /// A vector whose length a specialization constant decides.
    pub const OPEN_VECTOR: Contents = Contents(1 << 19);
    /// A vector of more than four components.
    pub const LONG_VECTOR: Contents = Contents(1 << 15);
    pub const MATRIX: Contents = Contents(1 << 16);
    pub const TENSOR: Contents = Contents(1 << 20);
    pub const STRUCT: Contents = Contents(1 << 17);
    /// Anything but numbers, booleans, pointers and composites of those.
    pub const NO_NULL: Contents = Contents(1 << 18);
}

impl Contents {
    /// The contents of both.
    pub const fn or(self, other: Contents) -> Contents {
        Contents(self.0 | other.0)
    }

    /// Whether the two share anything.
    #[inline]
    pub const fn intersects(self, other: Contents) -> bool {
        self.0 & other.0 != 0
    }
}
