//! Several entry points as one pipeline: its layout, its misfits, and what it needs of a device.

use super::arena::{Arena, Owned};
use super::reflect::{reflection_of, spvx_length, spvx_reflection};
use crate::boundary::{Outcome, call, put, required, slice};
use crate::libspirv::{spv_diagnostic, spv_result_t};
use spvx::drop_in::{Code, Diagnostic};
use spvx::reflect::{Pipeline, Requirements, VulkanVersion};
use std::ffi::c_char;

/// One stage of a pipeline.
#[repr(C)]
pub struct spvx_shader {
    /// As `spvx_reflect` gave it.
    pub reflection: *const spvx_reflection,
    /// A place in its `entry_points`.
    pub entry_point: usize,
}

/// What a `VkDescriptorSetLayoutBinding` needs.
#[repr(C)]
pub struct spvx_layout_binding {
    pub binding: u32,
    /// A `VkDescriptorType`.
    pub descriptor_type: i32,
    /// The most descriptors that any stage declares.
    pub count: spvx_length,
    /// `VkShaderStageFlags`.
    pub stages: u32,
    /// Bits of `spvx_access`.
    pub access: u32,
    /// False if interfaces list it, but no code refers to it.
    pub is_used: bool,
    pub name: *const c_char,
}

/// The bindings of a `VkDescriptorSetLayout`, in rising order.
#[repr(C)]
pub struct spvx_set_layout {
    pub set: u32,
    pub bindings: *const spvx_layout_binding,
    pub binding_count: usize,
}

/// Has the layout of `VkPushConstantRange`.
#[repr(C)]
pub struct spvx_push_range {
    pub stages: u32,
    pub offset: u32,
    pub size: u32,
}

/// A place where shaders do not fit.
#[repr(C)]
pub struct spvx_misfit {
    /// Such as "binding_conflict" or "missing_output".
    pub kind: *const c_char,
    /// Whether the pipeline is invalid. Otherwise it is likely a mistake, or needs a feature.
    pub is_error: bool,
    /// The shaders at odds, by their place in the caller's array.
    pub shaders: [usize; 2],
    pub message: *const c_char,
}

/// One way to meet a need. All of its parts must hold; those that it lacks are null.
#[repr(C)]
pub struct spvx_support {
    /// As `VK_MAKE_API_VERSION` packs it.
    pub vulkan_version: u32,
    pub extension: *const c_char,
    /// A structure of features or properties, and its member.
    pub structure: *const c_char,
    pub member: *const c_char,
    /// The value or bit that a property must have.
    pub value: *const c_char,
}

/// One thing that the shaders ask of a device.
#[repr(C)]
pub struct spvx_need {
    /// Such as "capability Float64".
    pub cause: *const c_char,
    pub any_of: *const spvx_support,
    pub any_of_count: usize,
}

/// What several entry points need together.
#[repr(C)]
pub struct spvx_pipeline {
    /// The sets that hold anything, in rising order.
    pub sets: *const spvx_set_layout,
    pub set_count: usize,
    pub push_ranges: *const spvx_push_range,
    pub push_range_count: usize,
    pub misfits: *const spvx_misfit,
    pub misfit_count: usize,
    /// The oldest version on which every need can be met, as `VK_MAKE_API_VERSION` packs it.
    pub vulkan_version: u32,
    /// The needs that this version alone does not meet.
    pub needs: *const spvx_need,
    pub need_count: usize,
}

/// Merges shaders, which may come in any order, and stores the pipeline or null. Misfits are no failure.
/// The pipeline may outlive the reflections.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvx_merge(
    shaders: *const spvx_shader,
    shader_count: usize,
    mut pipeline: Option<&mut *mut spvx_pipeline>,
    diagnostic: Option<&mut spv_diagnostic>,
) -> spv_result_t {
    put(pipeline.as_deref_mut(), std::ptr::null_mut());
    call(diagnostic, || {
        let pipeline = required(pipeline, "pipeline")?;
        let resolve = |shader: &spvx_shader| {
            // SAFETY: the caller passes reflections that `spvx_reflect` gave.
            let module = required(unsafe { reflection_of(shader.reflection) }, "reflection")?;
            let (index, count) = (shader.entry_point, module.entry_points.len());
            let missing =
                || Diagnostic::new(Code::InvalidValue, format!("there is no entry point {index} among {count}"));
            Ok((module, module.entry_points.get(index).ok_or_else(missing)?))
        };
        // SAFETY: the caller passes that many shaders.
        let shaders: Vec<_> =
            unsafe { slice(shaders, shader_count, "shaders") }?.iter().map(resolve).collect::<Outcome<_>>()?;
        let arena = Arena::with_capacity(0);
        let view = convert(&arena, &Pipeline::new(&shaders), &Requirements::of(shaders.iter().map(|shader| shader.0)));
        *pipeline = Owned::give_away(view, arena);
        Ok(())
    })
}

/// Frees a pipeline, and all that it points to.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvx_pipeline_destroy(pipeline: *mut spvx_pipeline) {
    // SAFETY: `spvx_merge` made it so.
    unsafe { Owned::<_, Arena>::destroy(pipeline) }
}

fn convert(arena: &Arena, pipeline: &Pipeline, requirements: &Requirements) -> spvx_pipeline {
    let packed = |version: VulkanVersion| u32::from(version.major) << 22 | u32::from(version.minor) << 12;
    spvx_pipeline {
        sets: arena.array(&pipeline.sets, |set| spvx_set_layout {
            set: set.set,
            bindings: arena.array(&set.bindings, |it| spvx_layout_binding {
                binding: it.binding,
                descriptor_type: it.descriptor_type as i32,
                count: it.count.into(),
                stages: it.stages.0,
                access: it.access.0.into(),
                is_used: it.is_used,
                name: arena.string(&it.name),
            }),
            binding_count: set.bindings.len(),
        }),
        set_count: pipeline.sets.len(),
        push_ranges: arena.array(&pipeline.push_ranges, |it| spvx_push_range {
            stages: it.stages.0,
            offset: it.offset,
            size: it.size,
        }),
        push_range_count: pipeline.push_ranges.len(),
        misfits: arena.array(&pipeline.findings, |it| spvx_misfit {
            kind: arena.string(it.kind.name()),
            is_error: it.is_error,
            shaders: it.shaders,
            message: arena.string(&it.message),
        }),
        misfit_count: pipeline.findings.len(),
        vulkan_version: packed(requirements.version),
        needs: arena.array(&requirements.needs, |need| spvx_need {
            cause: arena.string(&need.cause.to_string()),
            any_of: arena.array(&need.any_of, |it| spvx_support {
                vulkan_version: packed(it.version),
                extension: arena.optional_string(it.extension),
                structure: arena.optional_string(it.query.map(|query| query.structure)),
                member: arena.optional_string(it.query.map(|query| query.member)),
                value: arena.optional_string(it.query.and_then(|query| query.value)),
            }),
            any_of_count: need.any_of.len(),
        }),
        need_count: requirements.needs.len(),
    }
}
