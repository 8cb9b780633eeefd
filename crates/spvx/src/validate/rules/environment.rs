//! What each API allows of capabilities, extensions, memory models and storage classes.

use super::prelude::*;
use crate::grammar::OperandKind;
use crate::spirv::{AddressingModel, MemoryModel};
use crate::target::Api;

pub const TABLE: Table = table! { Op:
    Capability => rule(|s| capability(s, 1)),
    ConditionalCapabilityINTEL => rule(|s| capability(s, 2)).taking(Marks::FORWARD),
    Extension => rule(|s| extension(s, 1)),
    ConditionalExtensionINTEL => rule(|s| extension(s, 2)).taking(Marks::FORWARD),
    MemoryModel => rule(memory_model),
    SamplerImageAddressingModeNV => rule(sampler_addressing),
};

/// The version of Vulkan from which a capability needs no extension.
fn vulkan_since(capability: Capability) -> Option<(u8, u8)> {
    use Capability as C;
    let within = |first: C, last: C| (first..=last).contains(&capability);
    match capability {
        C::Matrix
        | C::Shader
        | C::Geometry
        | C::Tessellation
        | C::Float16
        | C::Float64
        | C::Int64
        | C::Int64Atomics
        | C::Int8 => Some((1, 0)),
        C::BFloat16TypeKHR | C::Float8EXT | C::PushConstantBanksNV => Some((1, 0)),
        _ if within(C::Int16, C::SampleRateShading) || within(C::InputAttachment, C::MultiViewport) => Some((1, 0)),
        C::DrawParameters | C::DeviceGroup | C::MultiView | C::VariablePointersStorageBuffer | C::VariablePointers => {
            Some((1, 1))
        }
        _ if within(C::GroupNonUniform, C::GroupNonUniformQuad)
            || within(C::StorageBuffer16BitAccess, C::StorageInputOutput16) =>
        {
            Some((1, 1))
        }
        C::ShaderLayer
        | C::ShaderViewportIndex
        | C::VulkanMemoryModel
        | C::VulkanMemoryModelDeviceScope
        | C::PhysicalStorageBufferAddresses => Some((1, 2)),
        _ if within(C::StorageBuffer8BitAccess, C::StoragePushConstant8)
            || within(C::DenormPreserve, C::RoundingModeRTZ) =>
        {
            Some((1, 2))
        }
        _ if within(C::ShaderNonUniform, C::StorageTexelBufferArrayNonUniformIndexing) => Some((1, 2)),
        _ if within(C::DotProductInputAll, C::DotProduct) || capability == C::DemoteToHelperInvocation => Some((1, 3)),
        C::FloatControls2 => Some((1, 4)),
        _ => None,
    }
}

fn opencl_since(cx: &Context, capability: Capability) -> Option<(u8, u8)> {
    use Capability as C;
    let has_images = cx.has(C::ImageBasic);
    match capability {
        C::Addresses | C::Kernel | C::Linkage | C::Vector16 | C::Int8 | C::Int16 | C::ImageBasic => Some((1, 2)),
        C::Float16Buffer | C::Float16 | C::Float64 => Some((1, 2)),
        C::Int64 if !cx.options.target.is_embedded() => Some((1, 2)),
        C::LiteralSampler | C::Sampled1D | C::Image1D | C::SampledBuffer | C::ImageBuffer if has_images => Some((1, 2)),
        C::ImageReadWrite if has_images => Some((2, 0)),
        C::DeviceEnqueue | C::GenericPointer | C::Groups | C::Pipes => Some((2, 0)),
        C::SubgroupDispatch | C::PipeStorage => Some((2, 2)),
        _ => None,
    }
}

fn capability(s: &Site, word: usize) -> Check {
    let (cx, capability, target) = (s.cx, Capability(s.word(word)), s.cx.options.target);
    if capability == Capability::CooperativeMatrixKHR && cx.shader {
        s.at(word).expect_capability(
            &[Capability::VulkanMemoryModel],
            Rule::Capability,
            "CooperativeMatrixKHR in a shader",
        )?;
    }
    let since = match target.api() {
        Api::Vulkan => vulkan_since(capability),
        Api::OpenCl => opencl_since(cx, capability),
        Api::Universal | Api::OpenGl => return Ok(()),
    };
    if since.is_some_and(|since| since <= target.api_version()) {
        return Ok(());
    }
    let Some(info) = cx.module.grammar().enumerant(OperandKind::Capability, capability.0) else { return Ok(()) };
    let mut extensions = info.gate().extensions();
    if extensions.clone().any(|extension| cx.has_extension(extension)) {
        return Ok(());
    }
    let fault = s
        .at(word)
        .fault(Rule::CapabilityEnvironment, format_args!("{target} does not have the capability {}", info.name()));
    match extensions.next() {
        Some(extension) if since.is_none() => {
            fault.help(format!("declare `OpExtension \"{extension}\"`")).once_for_name(extension).report()
        }
        _ => fault.report(),
    }
}

fn extension(s: &Site, word: usize) -> Check {
    let name = s.string(word);
    let since = match name.bytes().strip_prefix(b"SPV_").unwrap_or_default() {
        b"KHR_vulkan_memory_model" | b"QCOM_cooperative_matrix_conversion" => Version::V1_3,
        b"KHR_workgroup_memory_explicit_layout"
        | b"KHR_opacity_micromap"
        | b"EXT_mesh_shader"
        | b"EXT_shader_invocation_reorder"
        | b"NV_shader_invocation_reorder"
        | b"NV_cluster_acceleration_structure"
        | b"NV_linear_swept_spheres"
        | b"QCOM_image_processing"
        | b"QCOM_image_processing2" => Version::V1_4,
        _ => return Ok(()),
    };
    require!(
        s.cx.version >= since,
        s.at(word),
        Rule::Version,
        "{name} needs SPIR-V {since}, but the module is {}",
        s.cx.version
    );
    Ok(())
}

fn memory_model(s: &Site) -> Check {
    let (cx, addressing, model) = (s.cx, AddressingModel(s.word(1)), MemoryModel(s.word(2)));
    let is_matched = model == MemoryModel::Vulkan || !cx.has(Capability::VulkanMemoryModel);
    require!(
        is_matched,
        s.at(2),
        Rule::MemoryModel,
        "the capability VulkanMemoryModel needs the memory model Vulkan, not {model}"
    );
    let is_physical = matches!(addressing, AddressingModel::Physical32 | AddressingModel::Physical64);
    require!(
        !cx.opencl || is_physical,
        s.at(1),
        Rule::MemoryModel,
        "OpenCL needs Physical32 or Physical64 addressing, not {addressing}"
    );
    require!(
        !cx.opencl || model == MemoryModel::OpenCL,
        s.at(2),
        Rule::MemoryModel,
        "OpenCL needs the memory model OpenCL, not {model}"
    );
    require!(
        !cx.vulkan || !is_physical,
        s.at(1),
        Rule::MemoryModel.vuid(4635),
        "Vulkan needs Logical or PhysicalStorageBuffer64 addressing, not {addressing}"
    );
    Ok(())
}

fn sampler_addressing(s: &Site) -> Check {
    require!(
        matches!(s.word(1), 32 | 64),
        s.at(1),
        Rule::MemoryModel,
        "the handle of a bindless image has 32 or 64 bits, not {}",
        s.word(1)
    );
    Ok(())
}

#[inline]
pub fn check_storage_class(s: &Site, word: usize) -> Check {
    use StorageClass as S;
    let storage = S(s.word(word));
    let is_known = (storage <= S::StorageBuffer
        && !matches!(storage, S::CrossWorkgroup | S::Generic | S::AtomicCounter))
        || (S::CallableDataKHR..=S::TaskPayloadWorkgroupEXT).contains(&storage)
        || matches!(storage, S::TileImageEXT | S::TileAttachmentQCOM | S::NodePayloadAMDX | S::HitObjectAttributeEXT);
    let cause = Rule::StorageClassEnvironment.vuid(4643);
    require!(!s.cx.vulkan || is_known || storage.name().is_none(), s.at(word), cause, "Vulkan does not have the storage class {storage}"; once_for(storage.0));
    Ok(())
}
