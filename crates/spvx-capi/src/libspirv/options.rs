//! The validator's options.

use super::spv_validator_limit;
use crate::boundary::{number, put};
use spvx::analysis::{Footprint, OpaqueLayouts};
use spvx::target::Target;
use spvx::validate::{Limits, Options};
use std::mem::MaybeUninit;

/// The default of `spv_validator_limit_max_id_bound`.
pub const kDefaultMaxIdBound: u32 = 0x3F_FFFF;

/// What a module is validated against, besides its environment. Threads may share options that none of them sets.
pub struct spv_validator_options_t(Fields);

/// SPIRV-Tools' optimizer copies our options, and passes us its own, when the two libraries meet in one process.
/// So this has the layout that it expects.
#[derive(Default)]
#[repr(C)]
struct Fields {
    /// By `spv_validator_limit`.
    limits: [u32; 9],
    relax_struct_store: bool,
    relax_logical_pointer: bool,
    relax_block_layout: bool,
    uniform_buffer_standard_layout: bool,
    scalar_block_layout: bool,
    workgroup_scalar_block_layout: bool,
    skip_block_layout: bool,
    allow_local_size_id: bool,
    allow_offset_texture_operand: bool,
    allow_vulkan_32_bit_bitwise: bool,
    before_hlsl_legalization: bool,
    friendly_names: bool,
    /// Each is a size and an alignment.
    buffer_descriptor: [u32; 2],
    image_descriptor: [u32; 2],
    sampler_descriptor: [u32; 2],
    tensor_descriptor: [u32; 2],
}

pub type spv_validator_options = *mut spv_validator_options_t;
pub type spv_const_validator_options = *const spv_validator_options_t;

/// In the order of `spv_validator_limit`.
fn each_limit(limits: &mut Limits) -> [&mut u32; 9] {
    [
        &mut limits.struct_members,
        &mut limits.struct_depth,
        &mut limits.local_variables,
        &mut limits.global_variables,
        &mut limits.switch_branches,
        &mut limits.function_args,
        &mut limits.control_flow_nesting_depth,
        &mut limits.access_chain_indexes,
        &mut limits.id_bound,
    ]
}

/// What a caller's options, or null, mean for `target`.
pub fn options_for(target: Target, options: Option<&spv_validator_options_t>) -> Options {
    let Some(spv_validator_options_t(fields)) = options else { return Options::new(target) };
    let mut limits = Limits::default();
    each_limit(&mut limits).into_iter().zip(fields.limits).for_each(|(limit, value)| *limit = value);
    let footprint = |[size, alignment]: [u32; 2]| Footprint { size, alignment: alignment.max(1) };
    Options {
        limits,
        relax_struct_store: fields.relax_struct_store,
        relax_logical_pointer: fields.relax_logical_pointer,
        relax_block_layout: fields.relax_block_layout,
        uniform_buffer_standard_layout: fields.uniform_buffer_standard_layout,
        scalar_block_layout: fields.scalar_block_layout,
        workgroup_scalar_block_layout: fields.workgroup_scalar_block_layout,
        skip_block_layout: fields.skip_block_layout,
        allow_local_size_id: fields.allow_local_size_id,
        allow_offset_texture_operand: fields.allow_offset_texture_operand,
        allow_vulkan_32_bit_bitwise: fields.allow_vulkan_32_bit_bitwise,
        before_hlsl_legalization: fields.before_hlsl_legalization,
        descriptors: OpaqueLayouts {
            buffer: footprint(fields.buffer_descriptor),
            image: footprint(fields.image_descriptor),
            sampler: footprint(fields.sampler_descriptor),
            tensor: footprint(fields.tensor_descriptor),
        },
        ..Options::new(target)
    }
}

fn set(options: Option<&mut spv_validator_options_t>, change: impl FnOnce(&mut Fields)) {
    if let Some(options) = options {
        change(&mut options.0);
    }
}

/// New options: the limits of the specification, and nothing relaxed.
#[unsafe(no_mangle)]
pub extern "C" fn spvValidatorOptionsCreate() -> Option<Box<spv_validator_options_t>> {
    let (limits, unknown) = (each_limit(&mut Limits::default()).map(|limit| *limit), [0, 1]);
    Some(Box::new(spv_validator_options_t(Fields {
        limits,
        friendly_names: true,
        buffer_descriptor: unknown,
        image_descriptor: unknown,
        sampler_descriptor: unknown,
        tensor_descriptor: unknown,
        ..Fields::default()
    })))
}

/// Frees options.
#[unsafe(no_mangle)]
pub extern "C" fn spvValidatorOptionsDestroy(options: Option<Box<spv_validator_options_t>>) {
    drop(options);
}

/// Sets the most that a valid module may have of something.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvValidatorOptionsSetUniversalLimit(
    options: Option<&mut spv_validator_options_t>,
    limit_type: MaybeUninit<spv_validator_limit>,
    limit: u32,
) {
    // SAFETY: it comes from C.
    let index = unsafe { number(limit_type) } as usize;
    set(options, |fields| put(fields.limits.get_mut(index), limit));
}

/// Permits a store between different structure types of the same layout.
#[unsafe(no_mangle)]
pub extern "C" fn spvValidatorOptionsSetRelaxStoreStruct(options: Option<&mut spv_validator_options_t>, val: bool) {
    set(options, |fields| fields.relax_struct_store = val);
}

/// Permits variables that hold pointers, and functions that return them, under logical addressing.
#[unsafe(no_mangle)]
pub extern "C" fn spvValidatorOptionsSetRelaxLogicalPointer(options: Option<&mut spv_validator_options_t>, val: bool) {
    set(options, |fields| fields.relax_logical_pointer = val);
}

/// `VK_KHR_relaxed_block_layout`, which Vulkan 1.1 and later always have.
#[unsafe(no_mangle)]
pub extern "C" fn spvValidatorOptionsSetRelaxBlockLayout(options: Option<&mut spv_validator_options_t>, val: bool) {
    set(options, |fields| fields.relax_block_layout = val);
}

/// `VK_KHR_uniform_buffer_standard_layout`.
#[unsafe(no_mangle)]
pub extern "C" fn spvValidatorOptionsSetUniformBufferStandardLayout(
    options: Option<&mut spv_validator_options_t>,
    val: bool,
) {
    set(options, |fields| fields.uniform_buffer_standard_layout = val);
}

/// `VK_EXT_scalar_block_layout`.
#[unsafe(no_mangle)]
pub extern "C" fn spvValidatorOptionsSetScalarBlockLayout(options: Option<&mut spv_validator_options_t>, val: bool) {
    set(options, |fields| fields.scalar_block_layout = val);
}

/// The scalar layout for blocks in workgroup memory.
#[unsafe(no_mangle)]
pub extern "C" fn spvValidatorOptionsSetWorkgroupScalarBlockLayout(
    options: Option<&mut spv_validator_options_t>,
    val: bool,
) {
    set(options, |fields| fields.workgroup_scalar_block_layout = val);
}

/// Leaves the offsets and strides of blocks unchecked.
#[unsafe(no_mangle)]
pub extern "C" fn spvValidatorOptionsSetSkipBlockLayout(options: Option<&mut spv_validator_options_t>, val: bool) {
    set(options, |fields| fields.skip_block_layout = val);
}

/// Permits `LocalSizeId` before Vulkan 1.3, as `VK_KHR_maintenance4` does.
#[unsafe(no_mangle)]
pub extern "C" fn spvValidatorOptionsSetAllowLocalSizeId(options: Option<&mut spv_validator_options_t>, val: bool) {
    set(options, |fields| fields.allow_local_size_id = val);
}

/// Permits the `Offset` image operand beyond gathers, as `VK_KHR_maintenance8` does.
#[unsafe(no_mangle)]
pub extern "C" fn spvValidatorOptionsSetAllowOffsetTextureOperand(
    options: Option<&mut spv_validator_options_t>,
    val: bool,
) {
    set(options, |fields| fields.allow_offset_texture_operand = val);
}

/// Permits bit operations on integers of other than 32 bits, as `VK_KHR_maintenance9` does.
#[unsafe(no_mangle)]
pub extern "C" fn spvValidatorOptionsSetAllowVulkan32BitBitwise(
    options: Option<&mut spv_validator_options_t>,
    val: bool,
) {
    set(options, |fields| fields.allow_vulkan_32_bit_bitwise = val);
}

/// Permits what DXC emits before it legalizes a module. This sets the relaxing of logical pointers to `val` too.
#[unsafe(no_mangle)]
pub extern "C" fn spvValidatorOptionsSetBeforeHlslLegalization(
    options: Option<&mut spv_validator_options_t>,
    val: bool,
) {
    set(options, |fields| (fields.before_hlsl_legalization, fields.relax_logical_pointer) = (val, val));
}

/// Has no effect: messages always use readable names, which cost nothing while a module is valid.
#[unsafe(no_mangle)]
pub extern "C" fn spvValidatorOptionsSetFriendlyNames(options: Option<&mut spv_validator_options_t>, val: bool) {
    set(options, |fields| fields.friendly_names = val);
}

/// Sets the size and alignment of buffer and acceleration structure descriptors in a heap.
#[unsafe(no_mangle)]
pub extern "C" fn spvValidatorOptionsSetBufferDescriptorLayout(
    options: Option<&mut spv_validator_options_t>,
    size: u32,
    alignment: u32,
) {
    set(options, |fields| fields.buffer_descriptor = [size, alignment]);
}

/// Sets the size and alignment of image and sampled image descriptors in a heap.
#[unsafe(no_mangle)]
pub extern "C" fn spvValidatorOptionsSetImageDescriptorLayout(
    options: Option<&mut spv_validator_options_t>,
    size: u32,
    alignment: u32,
) {
    set(options, |fields| fields.image_descriptor = [size, alignment]);
}

/// Sets the size and alignment of sampler descriptors in a heap.
#[unsafe(no_mangle)]
pub extern "C" fn spvValidatorOptionsSetSamplerDescriptorLayout(
    options: Option<&mut spv_validator_options_t>,
    size: u32,
    alignment: u32,
) {
    set(options, |fields| fields.sampler_descriptor = [size, alignment]);
}

/// Sets the size and alignment of tensor descriptors in a heap.
#[unsafe(no_mangle)]
pub extern "C" fn spvValidatorOptionsSetTensorDescriptorLayout(
    options: Option<&mut spv_validator_options_t>,
    size: u32,
    alignment: u32,
) {
    set(options, |fields| fields.tensor_descriptor = [size, alignment]);
}
