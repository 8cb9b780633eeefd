//! What a module is validated against.

use super::Rule;
use crate::analysis::OpaqueLayouts;
use crate::target::Target;

/// The flags of `spvx val`. Each boolean only permits more, and is off by default.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// The environment whose rules apply.
    pub target: Target,
    /// The limits on a module's size and nesting.
    pub limits: Limits,
    /// Permit a store between different structure types of the same layout.
    pub relax_struct_store: bool,
    /// Permit variables that hold pointers, and functions that return them, under logical addressing.
    pub relax_logical_pointer: bool,
    /// `VK_KHR_relaxed_block_layout`, which Vulkan 1.1 and later always have.
    pub relax_block_layout: bool,
    /// `VK_KHR_uniform_buffer_standard_layout`.
    pub uniform_buffer_standard_layout: bool,
    /// `VK_EXT_scalar_block_layout`.
    pub scalar_block_layout: bool,
    /// The scalar layout for blocks in workgroup memory.
    pub workgroup_scalar_block_layout: bool,
    /// Do not check the offsets and strides of blocks.
    pub skip_block_layout: bool,
    /// Permit `LocalSizeId` before Vulkan 1.3, as `VK_KHR_maintenance4` does.
    pub allow_local_size_id: bool,
    /// Permit the `Offset` image operand beyond gathers, as `VK_KHR_maintenance8` does.
    pub allow_offset_texture_operand: bool,
    /// Permit bit operations on integers of other than 32 bits, as `VK_KHR_maintenance9` does.
    pub allow_vulkan_32_bit_bitwise: bool,
    /// Permit what DXC emits before it legalizes a module. It implies `relax_logical_pointer`.
    pub before_hlsl_legalization: bool,
    /// The sizes and alignments of descriptors in a heap.
    pub descriptors: OpaqueLayouts,
    /// Rules that a module may break. One that [cannot be allowed](Rule::can_be_allowed) still holds.
    pub allowed: Vec<Rule>,
}

impl Options {
    /// The default options for `target`.
    pub fn new(target: Target) -> Options {
        Options { target, ..Options::default() }
    }
}

/// The universal limits (specification, 2.17), which are the defaults.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// The members of one structure.
    pub struct_members: u32,
    /// How deep structures nest.
    pub struct_depth: u32,
    /// The variables of the `Function` storage class.
    pub local_variables: u32,
    /// The variables of all other storage classes.
    pub global_variables: u32,
    /// The cases of one `OpSwitch`.
    pub switch_branches: u32,
    /// The parameters of one function.
    pub function_args: u32,
    /// How deep structured control flow nests.
    pub control_flow_nesting_depth: u32,
    /// The indexes of one access chain.
    pub access_chain_indexes: u32,
    /// The header's bound.
    pub id_bound: u32,
}

impl Default for Limits {
    fn default() -> Self {
        Limits {
            struct_members: 16_383,
            struct_depth: 255,
            local_variables: 524_287,
            global_variables: 65_535,
            switch_branches: 16_383,
            function_args: 255,
            control_flow_nesting_depth: 1023,
            access_chain_indexes: 255,
            id_bound: 4_194_303,
        }
    }
}
