//! What a module declares for the host to supply.

use super::types::{size, spvx_length, spvx_scalar_type, spvx_type};
use super::{Converter, name};
use crate::extra::SPVX_NONE;
use spvx::reflect::{Binding, Block, PushBlock, SpecConstant, Unbound};
use std::ffi::c_char;

/// The layout of a buffer.
#[repr(C)]
pub struct spvx_block {
    /// Its structure; null for what is no buffer.
    pub r#type: *const spvx_type,
    /// The end of its fixed part, never rounded up: with a runtime array, that array's offset.
    pub size: u64,
    /// The stride of its runtime array, or zero.
    pub runtime_stride: u64,
}

/// A variable that descriptors back.
#[repr(C)]
pub struct spvx_binding {
    /// A GLSL block without an instance name has none, but its type has.
    pub name: *const c_char,
    pub id: u32,
    pub set: u32,
    pub binding: u32,
    /// A `VkDescriptorType`.
    pub descriptor_type: i32,
    /// Over all dimensions.
    pub count: spvx_length,
    /// Arrays included.
    pub r#type: *const spvx_type,
    pub block: spvx_block,
    pub is_readable: bool,
    pub is_writable: bool,
    /// Whether a neighbour has the same set and binding.
    pub is_aliased: bool,
    /// Or `SPVX_NONE`.
    pub input_attachment_index: u32,
    /// The buffer that holds the counter of this HLSL buffer, or null.
    pub counter: *const spvx_binding,
    /// The HLSL type, such as "rwstructuredbuffer:<Light>".
    pub user_type: *const c_char,
}

/// A variable that needs descriptors, but has no binding.
#[repr(C)]
pub struct spvx_unbound {
    pub name: *const c_char,
    pub id: u32,
    /// A `VkDescriptorType`.
    pub descriptor_type: i32,
}

/// A push-constant variable, and its range: from the lowest offset of a member to the end of the highest.
#[repr(C)]
pub struct spvx_push_block {
    pub name: *const c_char,
    pub r#type: *const spvx_type,
    pub id: u32,
    pub offset: u32,
    pub size: u32,
}

/// A constant that the host can set.
#[repr(C)]
pub struct spvx_spec_constant {
    pub name: *const c_char,
    /// The number by which the host sets it.
    pub spec_id: u32,
    pub id: u32,
    pub r#type: spvx_scalar_type,
    /// The value in the module, with zeros above its width.
    pub default_bits: u64,
    /// The value with specialization applied.
    pub bits: u64,
}

impl From<&Unbound> for spvx_unbound {
    fn from(it: &Unbound) -> Self {
        spvx_unbound { name: name(&it.name), id: it.id.0, descriptor_type: it.descriptor_type as i32 }
    }
}

impl From<&SpecConstant> for spvx_spec_constant {
    fn from(it: &SpecConstant) -> Self {
        spvx_spec_constant {
            name: name(&it.name),
            spec_id: it.id.0,
            id: it.result.0,
            r#type: Some(it.default.ty()).into(),
            default_bits: it.default.bits(),
            bits: it.value.bits(),
        }
    }
}

impl Converter<'_> {
    #[inline]
    pub(super) fn block(&self, block: Option<Block>) -> spvx_block {
        spvx_block {
            r#type: self.ty(block.map(|block| block.ty)),
            size: block.map_or(0, |block| size(block.size)),
            runtime_stride: block.and_then(|block| block.runtime_stride).unwrap_or(0),
        }
    }

    #[inline]
    pub(super) fn convert_binding(&self, it: &Binding) -> spvx_binding {
        spvx_binding {
            name: name(&it.name),
            id: it.id.0,
            set: it.set,
            binding: it.binding,
            descriptor_type: it.descriptor_type as i32,
            count: it.count.into(),
            r#type: self.ty(it.ty),
            block: self.block(it.block),
            is_readable: it.is_readable,
            is_writable: it.is_writable,
            is_aliased: it.is_aliased,
            input_attachment_index: it.input_attachment_index.unwrap_or(SPVX_NONE),
            counter: self.binding(it.counter),
            user_type: name(&it.user_type),
        }
    }

    pub(super) fn push_block(&self, it: &PushBlock) -> spvx_push_block {
        spvx_push_block { name: name(&it.name), r#type: self.ty(it.ty), id: it.id.0, offset: it.offset, size: it.size }
    }
}
