//! What every file of rules uses, and short names for the common classes of types.

pub use crate::analysis::{Class, Contents, Type};
pub use crate::binary::Instruction;
pub(crate) use crate::diagnostic::one_of;
pub use crate::spirv::{Capability, Decoration, Id, Op, StorageClass, Version};
pub use crate::validate::context::Context;
pub use crate::validate::report::Check;
pub use crate::validate::rule::Rule;
pub use crate::validate::signature::{ANY, RESULT, SAME, Want, by, kind, of};
pub use crate::validate::site::Site;
pub use crate::validate::stages::{StageLimit, Stages};
pub use crate::validate::structure::Marks;
pub use crate::validate::table::{Row, Table, UNCHECKED, gives, needs, rule};

/// A scalar or a vector.
pub const LANES: Class = Class::SCALAR.or(Class::VECTOR);

pub const BOOL: Class = Class::BOOL.and(Class::SCALAR);
pub const INT: Class = Class::INT.and(Class::SCALAR);
pub const UINT: Class = Class::UNSIGNED.and(Class::SCALAR);
pub const FLOAT: Class = Class::FLOAT.and(Class::SCALAR);
pub const NUMBER: Class = Class::NUMBER.and(Class::SCALAR);
pub const INT32: Class = INT.and(Class::BITS_32);
pub const UINT32: Class = UINT.and(Class::BITS_32);
pub const FLOAT32: Class = FLOAT.and(Class::BITS_32);

// The plurals are scalars or vectors.
pub const BOOLS: Class = Class::BOOL.and(LANES);
pub const INTS: Class = Class::INT.and(LANES);
pub const UINTS: Class = Class::UNSIGNED.and(LANES);
pub const FLOATS: Class = Class::FLOAT.and(LANES);
/// Without the encodings that only convert.
pub const IEEE_FLOATS: Class = Class::IEEE_FLOAT.and(LANES);
pub const NUMBERS: Class = Class::NUMBER.and(LANES);
pub const VALUES: Class = Class::NUMBER.or(Class::BOOL).and(LANES);
pub const INT32S: Class = INTS.and(Class::BITS_32);
pub const FLOAT32S: Class = FLOATS.and(Class::BITS_32);

/// A vector of `lanes` components of `scalar`.
pub const fn vector(scalar: Class, lanes: u32) -> Class {
    scalar.component().and(Class::VECTOR).and(Class::of_lanes(lanes))
}

/// A vector of any length.
pub const fn vectors(scalar: Class) -> Class {
    scalar.component().and(Class::VECTOR)
}

pub const fn or_cooperative(class: Class) -> Class {
    class.or(class.component().and(Class::COOPERATIVE_MATRIX))
}

pub static FRAGMENT_ONLY: StageLimit = StageLimit::only(Stages::FRAGMENT);

/// For what needs derivatives: a fragment shader, or a workgroup that says how its invocations form quads.
pub static DERIVATIVES: StageLimit =
    StageLimit::only(Stages::FRAGMENT.or(Stages::COMPUTE).or(Stages::MESH_EXT).or(Stages::TASK_EXT))
        .nor(Stages::NO_DERIVATIVE_GROUP);
