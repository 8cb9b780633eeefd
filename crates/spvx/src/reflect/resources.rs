//! What a module declares for the host to supply: descriptors, blocks and specialization constants.

use super::{DescriptorType, Length, Name, Reflection, TypeIndex};
use crate::analysis::evaluate::{Scalar, SpecId};
use crate::spirv::Id;
use std::ops::Index;

/// A place in [`Reflection::bindings`]. A [`Reflection`] can be indexed by it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BindingIndex(pub u32);

/// A variable that descriptors back.
#[derive(Clone, Debug, PartialEq)]
pub struct Binding {
    /// The variable.
    pub id: Id,
    /// Its name. A GLSL block without an instance name has none, but its type has.
    pub name: Name,
    /// Its descriptor set; zero if it states none, as in OpenGL.
    pub set: u32,
    /// Its number within the set.
    pub binding: u32,
    /// The kind of descriptor.
    pub descriptor_type: DescriptorType,
    /// How many descriptors, over all dimensions.
    pub count: Length,
    /// The variable's type, arrays included.
    pub ty: TypeIndex,
    /// The layout of a buffer.
    pub block: Option<Block>,
    /// False if it is declared `NonReadable`, itself or in every member.
    pub is_readable: bool,
    /// False if its kind cannot be written, or it is declared `NonWritable`, itself or in every member.
    pub is_writable: bool,
    /// Whether another variable has the same set and binding. They are neighbours in [`Reflection::bindings`].
    pub is_aliased: bool,
    /// The index of an input attachment.
    pub input_attachment_index: Option<u32>,
    /// The buffer that holds the counter of this HLSL buffer.
    pub counter: Option<BindingIndex>,
    /// The HLSL type, such as `rwstructuredbuffer:<Light>`.
    pub user_type: Name,
}

/// A variable that needs descriptors, but has no `Binding` decoration.
#[derive(Clone, Debug, PartialEq)]
pub struct Unbound {
    /// The variable.
    pub id: Id,
    /// Its name.
    pub name: Name,
    /// The kind of descriptor.
    pub descriptor_type: DescriptorType,
}

/// The layout of a buffer. [`Reflection::members`] lists what is in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Block {
    /// Its structure.
    pub ty: TypeIndex,
    /// The end of its fixed part, never rounded up: with a runtime array, that array's offset.
    /// None if a length cannot be evaluated.
    pub size: Option<u64>,
    /// The stride of its runtime array.
    pub runtime_stride: Option<u64>,
}

/// A push-constant variable, and the `VkPushConstantRange` that covers it.
#[derive(Clone, Debug, PartialEq)]
pub struct PushBlock {
    /// The variable.
    pub id: Id,
    /// Its name.
    pub name: Name,
    /// Its structure.
    pub ty: TypeIndex,
    /// The lowest offset of a member.
    pub offset: u32,
    /// The bytes from there to the end of the highest member.
    pub size: u32,
}

/// A constant that the host can set.
#[derive(Clone, Debug, PartialEq)]
pub struct SpecConstant {
    /// The number by which the host sets it.
    pub id: SpecId,
    /// The id of its instruction.
    pub result: Id,
    /// Its name.
    pub name: Name,
    /// The value in the module, with its type.
    pub default: Scalar,
    /// The value with specialization applied.
    pub value: Scalar,
}

impl Index<BindingIndex> for Reflection {
    type Output = Binding;

    fn index(&self, index: BindingIndex) -> &Binding {
        &self.bindings[index.0 as usize]
    }
}

impl Reflection {
    /// The first variable at a set and binding.
    pub fn binding(&self, set: u32, binding: u32) -> Option<&Binding> {
        let place = self.bindings.partition_point(|other| (other.set, other.binding) < (set, binding));
        self.bindings.get(place).filter(|found| (found.set, found.binding) == (set, binding))
    }

    /// What to call a binding: its name, or else that of its block.
    pub fn label<'a>(&'a self, binding: &'a Binding) -> &'a str {
        if binding.name.is_empty() { self.struct_name(self.without_arrays(binding.ty)) } else { &binding.name }
    }
}
