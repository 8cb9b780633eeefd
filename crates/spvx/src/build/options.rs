//! What a module is built for.

use super::error::Result;
use crate::grammar::Grammar;
use crate::spirv::{AddressingModel, MemoryModel, Version};
use crate::target::{Api, Target};
use crate::validate;

/// The target and the preamble of a module.
///
/// ```
/// use spvx::build::{Builder, Options};
/// use spvx::{spirv::AddressingModel, target::Target};
///
/// let options = Options { addressing: AddressingModel::Physical32, ..Options::new(Target::OpenCl1_2) };
/// assert!(Builder::with_options(options).error().is_none());
/// ```
#[derive(Clone, Debug)]
pub struct Options<'g> {
    /// The version of SPIR-V.
    pub version: Version,
    /// `Logical` for shaders, or `PhysicalStorageBuffer64` for buffer device addresses in Vulkan;
    /// `Physical64` or `Physical32` for OpenCL.
    pub addressing: AddressingModel,
    /// `GLSL450` for shaders, or `Vulkan` in Vulkan; `OpenCL` for OpenCL.
    pub memory_model: MemoryModel,
    /// The header's word for the producing tool.
    pub generator: u32,
    /// What instructions are checked against.
    pub grammar: &'g Grammar,
    /// The target, and the device features that [`Builder::finish`](super::Builder::finish) may count on.
    pub validation: validate::Options,
}

impl Options<'static> {
    /// The newest version that `target` takes, with the first addressing and memory model named above.
    pub fn new(target: Target) -> Self {
        let (addressing, memory_model) = match target.api() {
            Api::OpenCl => (AddressingModel::Physical64, MemoryModel::OpenCL),
            _ => (AddressingModel::Logical, MemoryModel::GLSL450),
        };
        Options {
            version: target.spirv_version(),
            addressing,
            memory_model,
            generator: 0,
            grammar: Grammar::builtin(),
            validation: validate::Options::new(target),
        }
    }
}

impl Options<'_> {
    /// The environment that will consume the module.
    pub fn target(&self) -> Target {
        self.validation.target
    }

    /// Whether the module holds kernels, and not shaders.
    #[inline]
    pub fn is_kernel(&self) -> bool {
        self.memory_model == MemoryModel::OpenCL
    }

    pub(super) fn check(&self) -> Result {
        use {AddressingModel as A, MemoryModel as M};
        let Options { version, addressing, memory_model, .. } = *self;
        let target = self.target();
        ensure!(version.is_known() && version <= target.spirv_version(), "{target} does not take SPIR-V {version}");
        let fits = matches!(
            (target.api(), addressing, memory_model),
            (Api::Universal, ..)
                | (Api::OpenGl, A::Logical, M::GLSL450)
                | (Api::Vulkan, A::Logical | A::PhysicalStorageBuffer64, M::GLSL450 | M::Vulkan)
                | (Api::OpenCl, A::Physical32 | A::Physical64, M::OpenCL)
        );
        ensure!(fits, "{target} does not take {addressing} addressing with the {memory_model} memory model");
        ensure!(memory_model != M::Vulkan || version >= Version::V1_3, "the Vulkan memory model needs SPIR-V 1.3");
        Ok(())
    }
}
