//! An entry point: its modes, its interface, and what it uses.

use super::resources::{spvx_binding, spvx_block, spvx_push_block};
use super::types::{size, spvx_length, spvx_type};
use super::{Converter, name};
use crate::extra::SPVX_NONE;
use spvx::reflect::{EntryPoint, Extent, HeapUse, Interpolation, Length, Usage, Variable};
use std::ffi::c_char;

/// The bits of what is done with a resource. It has none if only its size is asked for.
#[allow(dead_code)]
#[repr(C)]
pub enum spvx_access {
    SPVX_ACCESS_READ = 0x1,
    SPVX_ACCESS_WRITE = 0x2,
    /// This does not set the other two.
    SPVX_ACCESS_ATOMIC = 0x4,
}

/// A part of a block that is used as a whole.
#[repr(C)]
pub struct spvx_member_use {
    /// The index of a member at each level of structures; arrays are passed over. Empty for the block itself.
    pub path: *const u32,
    pub path_length: usize,
    /// Bits of `spvx_access`.
    pub access: u32,
}

/// What an entry point does with one resource.
#[repr(C)]
pub struct spvx_usage {
    /// Bits of `spvx_access`.
    pub access: u32,
    pub members: *const spvx_member_use,
    pub member_count: usize,
}

/// An entry point's use of a binding.
#[repr(C)]
pub struct spvx_binding_use {
    pub binding: *const spvx_binding,
    pub usage: spvx_usage,
}

/// An image that is read through a sampler.
#[repr(C)]
pub struct spvx_sampling {
    pub image: *const spvx_binding,
    pub sampler: *const spvx_binding,
}

/// One way in which an entry point reads a descriptor heap.
#[repr(C)]
pub struct spvx_heap_use {
    pub name: *const c_char,
    /// The built-in `ResourceHeapEXT` or `SamplerHeapEXT`.
    pub heap: u32,
    /// A `VkDescriptorType`, or -1 for plain data.
    pub descriptor_type: i32,
    /// That of the descriptor or data, or null.
    pub r#type: *const spvx_type,
    /// `SPVX_NO_SIZE` if the device decides.
    pub stride: u64,
    pub block: spvx_block,
    pub usage: spvx_usage,
}

/// A number that is a literal or comes from a constant.
#[repr(C)]
pub struct spvx_extent {
    /// With specialization applied, or `SPVX_NONE`.
    pub value: u32,
    /// The number by which the host sets it, or `SPVX_NONE`.
    pub spec_id: u32,
}

/// An execution mode.
#[repr(C)]
pub struct spvx_mode {
    pub mode: u32,
    pub operands: *const spvx_extent,
    pub operand_count: usize,
}

/// How a fragment input comes from the values at the vertices.
#[repr(C)]
pub enum spvx_interpolation {
    SPVX_INTERPOLATION_SMOOTH,
    SPVX_INTERPOLATION_FLAT,
    SPVX_INTERPOLATION_NO_PERSPECTIVE,
    SPVX_INTERPOLATION_EXPLICIT,
}

/// An input or output, or a member of one.
#[repr(C)]
pub struct spvx_variable {
    pub name: *const c_char,
    /// Without the dimension that `vertices` gives.
    pub r#type: *const spvx_type,
    pub id: u32,
    /// The first, or `SPVX_NONE`.
    pub location: u32,
    /// How many it takes.
    pub location_count: u32,
    pub component: u32,
    /// The input of the blend equation that a fragment output feeds.
    pub index: u32,
    /// The `VkFormat` of a scalar or vector, or of each element or column; else zero.
    pub format: i32,
    /// Or `SPVX_NONE`.
    pub built_in: u32,
    pub interpolation: spvx_interpolation,
    /// If `is_per_vertex`, the length of the outer array, which takes no locations.
    pub vertices: spvx_length,
    pub is_per_vertex: bool,
    pub is_centroid: bool,
    pub is_per_sample: bool,
    pub is_per_patch: bool,
    pub is_per_primitive: bool,
    pub is_used: bool,
    /// Its HLSL semantic.
    pub semantic: *const c_char,
    pub members: *const spvx_variable,
    pub member_count: usize,
}

/// One entry point.
#[repr(C)]
pub struct spvx_entry_point {
    pub name: *const c_char,
    pub execution_model: u32,
    /// A `VkShaderStageFlagBits`; zero for a kernel.
    pub stage: u32,
    pub modes: *const spvx_mode,
    pub mode_count: usize,
    /// All `SPVX_NONE` in a stage that has none.
    pub workgroup_size: [spvx_extent; 3],
    /// The bytes of the workgroup variables that it uses.
    pub workgroup_memory: u64,
    /// Built-ins included.
    pub inputs: *const spvx_variable,
    pub input_count: usize,
    pub outputs: *const spvx_variable,
    pub output_count: usize,
    /// The bindings that its code refers to.
    pub bindings: *const spvx_binding_use,
    pub binding_count: usize,
    /// The push constants that its code refers to, or null.
    pub push_constants: *const spvx_push_block,
    pub push_usage: spvx_usage,
    /// What its interface lists although its code never refers to it. Vulkan wants these in the layout.
    pub listed_bindings: *const *const spvx_binding,
    pub listed_binding_count: usize,
    pub listed_push_block: *const spvx_push_block,
    pub shader_record: spvx_block,
    pub samplings: *const spvx_sampling,
    pub sampling_count: usize,
    pub heap_uses: *const spvx_heap_use,
    pub heap_use_count: usize,
}

impl From<&Extent> for spvx_extent {
    fn from(extent: &Extent) -> Self {
        spvx_extent { value: extent.value.unwrap_or(SPVX_NONE), spec_id: extent.spec_id.map_or(SPVX_NONE, |id| id.0) }
    }
}

impl Converter<'_> {
    pub(super) fn entry_point(&self, entry: &EntryPoint, push_blocks: *const spvx_push_block) -> spvx_entry_point {
        let (arena, push) = (self.arena, entry.push_constants.as_ref());
        spvx_entry_point {
            name: name(&entry.name),
            execution_model: entry.model.0,
            stage: entry.stage().0,
            modes: arena.array(&entry.modes, |it| spvx_mode {
                mode: it.mode.0,
                operands: arena.array(&it.operands, spvx_extent::from),
                operand_count: it.operands.len(),
            }),
            mode_count: entry.modes.len(),
            workgroup_size: entry.workgroup_size.unwrap_or_default().each_ref().map(spvx_extent::from),
            workgroup_memory: size(entry.workgroup_memory),
            inputs: self.variables(&entry.inputs),
            input_count: entry.inputs.len(),
            outputs: self.variables(&entry.outputs),
            output_count: entry.outputs.len(),
            bindings: arena.array(&entry.bindings, |it| spvx_binding_use {
                binding: self.binding(it.binding),
                usage: self.usage(&it.usage),
            }),
            binding_count: entry.bindings.len(),
            push_constants: arena.optional(push.map(|push| self.push_block(&push.block))),
            push_usage: self.usage(push.map_or(&Usage::default(), |push| &push.usage)),
            listed_bindings: arena.array(&entry.listed_bindings, |&index| self.binding(index)),
            listed_binding_count: entry.listed_bindings.len(),
            listed_push_block: entry
                .listed_push_block
                .map_or(std::ptr::null(), |index| push_blocks.wrapping_add(index as usize)),
            shader_record: self.block(entry.shader_record),
            samplings: arena.array(&entry.samplings, |it| spvx_sampling {
                image: self.binding(it.image),
                sampler: self.binding(it.sampler),
            }),
            sampling_count: entry.samplings.len(),
            heap_uses: arena.array(&entry.heap_uses, |it| self.heap_use(it)),
            heap_use_count: entry.heap_uses.len(),
        }
    }

    fn usage(&self, usage: &Usage) -> spvx_usage {
        let member_count = usage.members().count();
        let members = self.arena.reserve::<spvx_member_use>(member_count);
        for (index, used) in usage.members().enumerate() {
            let used = spvx_member_use {
                path: used.path.as_ptr(),
                path_length: used.path.len(),
                access: used.access.0.into(),
            };
            // SAFETY: there is room for each member.
            unsafe { members.add(index).write(used) };
        }
        spvx_usage { access: usage.access.0.into(), members, member_count }
    }

    fn heap_use(&self, it: &HeapUse) -> spvx_heap_use {
        spvx_heap_use {
            name: name(&it.name),
            heap: it.heap.0,
            descriptor_type: it.descriptor_type.map_or(-1, |kind| kind as i32),
            r#type: self.ty(it.ty),
            stride: size(it.stride),
            block: self.block(it.block),
            usage: self.usage(&it.usage),
        }
    }

    fn variables(&self, variables: &[Variable]) -> *const spvx_variable {
        use spvx_interpolation::*;
        self.arena.array(variables, |it| spvx_variable {
            name: name(&it.name),
            r#type: self.ty(it.ty),
            id: it.id.0,
            location: it.location.unwrap_or(SPVX_NONE),
            location_count: it.locations.unwrap_or(SPVX_NONE),
            component: it.component,
            index: it.index,
            format: it.format.map_or(0, |format| format.number()),
            built_in: it.built_in.map_or(SPVX_NONE, |built_in| built_in.0),
            interpolation: match it.interpolation {
                Interpolation::Smooth => SPVX_INTERPOLATION_SMOOTH,
                Interpolation::Flat => SPVX_INTERPOLATION_FLAT,
                Interpolation::NoPerspective => SPVX_INTERPOLATION_NO_PERSPECTIVE,
                Interpolation::Explicit => SPVX_INTERPOLATION_EXPLICIT,
            },
            vertices: it.per_vertex.unwrap_or(Length::Fixed(0)).into(),
            is_per_vertex: it.per_vertex.is_some(),
            is_centroid: it.is_centroid,
            is_per_sample: it.is_per_sample,
            is_per_patch: it.is_per_patch,
            is_per_primitive: it.is_per_primitive,
            is_used: it.is_used,
            semantic: name(&it.semantic),
            members: self.variables(&it.members),
            member_count: it.members.len(),
        })
    }
}
