//! Vulkan's names and numbers for stages, descriptor types and formats.

use crate::analysis::evaluate::{ScalarKind, ScalarType};
use crate::spirv::ExecutionModel;
use std::fmt;

/// A `VkDescriptorType`; `as i32` gives its number.
///
/// Whether a buffer is dynamic or inline is the host's choice, which no module shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(i32)]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum DescriptorType {
    Sampler = 0,
    CombinedImageSampler = 1,
    SampledImage = 2,
    StorageImage = 3,
    UniformTexelBuffer = 4,
    StorageTexelBuffer = 5,
    UniformBuffer = 6,
    StorageBuffer = 7,
    InputAttachment = 10,
    AccelerationStructure = 1_000_150_000,
    SampleWeightImage = 1_000_440_000,
    BlockMatchImage = 1_000_440_001,
    Tensor = 1_000_460_000,
}

impl DescriptorType {
    /// Vulkan's name in lower case, without prefix or vendor.
    pub fn name(self) -> &'static str {
        match self {
            Self::Sampler => "sampler",
            Self::CombinedImageSampler => "combined_image_sampler",
            Self::SampledImage => "sampled_image",
            Self::StorageImage => "storage_image",
            Self::UniformTexelBuffer => "uniform_texel_buffer",
            Self::StorageTexelBuffer => "storage_texel_buffer",
            Self::UniformBuffer => "uniform_buffer",
            Self::StorageBuffer => "storage_buffer",
            Self::InputAttachment => "input_attachment",
            Self::AccelerationStructure => "acceleration_structure",
            Self::SampleWeightImage => "sample_weight_image",
            Self::BlockMatchImage => "block_match_image",
            Self::Tensor => "tensor",
        }
    }

    /// Whether a shader can write through such a descriptor.
    pub fn is_storage(self) -> bool {
        matches!(self, Self::StorageImage | Self::StorageTexelBuffer | Self::StorageBuffer | Self::Tensor)
    }
}

impl fmt::Display for DescriptorType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A set of stages, with the bits of `VkShaderStageFlags`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Stages(pub u32);

/// By bit.
const STAGE_NAMES: [&str; 14] = [
    "vertex",
    "tessellation_control",
    "tessellation_evaluation",
    "geometry",
    "fragment",
    "compute",
    "task",
    "mesh",
    "raygen",
    "any_hit",
    "closest_hit",
    "miss",
    "intersection",
    "callable",
];

#[allow(missing_docs)]
impl Stages {
    pub const NONE: Stages = Stages(0);
    pub const VERTEX: Stages = Stages(1);
    pub const TESSELLATION_CONTROL: Stages = Stages(1 << 1);
    pub const TESSELLATION_EVALUATION: Stages = Stages(1 << 2);
    pub const GEOMETRY: Stages = Stages(1 << 3);
    pub const FRAGMENT: Stages = Stages(1 << 4);
    pub const COMPUTE: Stages = Stages(1 << 5);
    pub const TASK: Stages = Stages(1 << 6);
    pub const MESH: Stages = Stages(1 << 7);
    pub const RAYGEN: Stages = Stages(1 << 8);
    pub const ANY_HIT: Stages = Stages(1 << 9);
    pub const CLOSEST_HIT: Stages = Stages(1 << 10);
    pub const MISS: Stages = Stages(1 << 11);
    pub const INTERSECTION: Stages = Stages(1 << 12);
    pub const CALLABLE: Stages = Stages(1 << 13);
}

impl Stages {
    /// The stage that runs an execution model; none for `Kernel` and for a model newer than spvx.
    pub fn of(model: ExecutionModel) -> Stages {
        match model {
            ExecutionModel(bit @ 0..=5) => Stages(1 << bit),
            ExecutionModel::TaskEXT | ExecutionModel::TaskNV => Stages::TASK,
            ExecutionModel::MeshEXT | ExecutionModel::MeshNV => Stages::MESH,
            ExecutionModel::RayGenerationKHR => Stages::RAYGEN,
            ExecutionModel::AnyHitKHR => Stages::ANY_HIT,
            ExecutionModel::ClosestHitKHR => Stages::CLOSEST_HIT,
            ExecutionModel::MissKHR => Stages::MISS,
            ExecutionModel::IntersectionKHR => Stages::INTERSECTION,
            ExecutionModel::CallableKHR => Stages::CALLABLE,
            _ => Stages::NONE,
        }
    }

    /// Whether the two share a stage.
    pub fn intersects(self, other: Stages) -> bool {
        self.0 & other.0 != 0
    }

    /// Vulkan's name of each stage, in lower case, without prefix or vendor.
    pub fn names(self) -> impl Iterator<Item = &'static str> {
        STAGE_NAMES.into_iter().enumerate().filter(move |(bit, _)| self.0 >> bit & 1 != 0).map(|(_, name)| name)
    }
}

impl std::ops::BitOr for Stages {
    type Output = Stages;

    fn bitor(self, other: Stages) -> Stages {
        Stages(self.0 | other.0)
    }
}

impl fmt::Display for Stages {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.names().collect::<Vec<_>>().join(", "))
    }
}

/// The `VkFormat` that holds a scalar or vector exactly. It prints as in `R32G32_SFLOAT`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    number: u8,
    width: u8,
    lanes: u8,
    kind: u8,
}

impl Format {
    /// The format of `lanes` components, if Vulkan has one.
    #[inline]
    pub fn of(component: ScalarType, lanes: u32) -> Option<Format> {
        let kind = match component.kind {
            ScalarKind::Unsigned => 0,
            ScalarKind::Signed => 1,
            ScalarKind::Float(None) if component.width > 8 => 2,
            _ => return None,
        };
        let unsigned_formats = match component.width {
            8 => [13, 20, 27, 41],
            16 => [74, 81, 88, 95],
            32 => [98, 101, 104, 107],
            64 => [110, 113, 116, 119],
            _ => return None,
        };
        let number = unsigned_formats.get(lanes.wrapping_sub(1) as usize)? + kind;
        Some(Format { number, width: component.width as u8, lanes: lanes as u8, kind })
    }

    /// The number of the `VkFormat`.
    pub fn number(self) -> i32 {
        self.number.into()
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        "RGBA".chars().take(self.lanes.into()).try_for_each(|channel| write!(f, "{channel}{}", self.width))?;
        f.write_str(["_UINT", "_SINT", "_SFLOAT"][usize::from(self.kind)])
    }
}
