//! Describes what a shader needs from its pipeline.
//!
//! A [`Reflection`] is plain data that outlives its module. The module need not be valid, and may hold opcodes and
//! enumerants that are newer than the grammar.
//!
//! ```
//! use spvx::reflect::{Access, DescriptorType, Reflection};
//!
//! let text = r#"OpEntryPoint GLCompute %main "main"  OpExecutionMode %main LocalSize 64 1 1
//!     OpDecorate %out DescriptorSet 0  OpDecorate %out Binding 3  OpMemberDecorate %block 0 Offset 0
//!     %void = OpTypeVoid  %fn = OpTypeFunction %void  %uint = OpTypeInt 32 0  %block = OpTypeStruct %uint
//!     %zero = OpConstantNull %block  %pointer = OpTypePointer StorageBuffer %block
//!     %out = OpVariable %pointer StorageBuffer
//!     %main = OpFunction %void None %fn  %start = OpLabel  OpStore %out %zero  OpReturn  OpFunctionEnd"#;
//! let shader = Reflection::new(&spvx::text::assemble(text, &Default::default())?)?;
//! let main = &shader.entry_points[0];
//! assert_eq!(main.local_size(), Some([64, 1, 1]));
//! let (binding, usage) = (&shader[main.bindings[0].binding], &main.bindings[0].usage);
//! assert_eq!((binding.binding, binding.descriptor_type), (3, DescriptorType::StorageBuffer));
//! assert_eq!(usage.access, Access::WRITE);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod device;
pub mod emit;
mod entry;
mod error;
#[cfg(feature = "serde")]
mod json;
mod name;
mod pipeline;
mod read;
mod resources;
mod types;
mod usage;
mod vulkan;

pub use device::{Cause, Need, Query, Requirements, Support, VulkanVersion};
pub use entry::{BindingUse, EntryPoint, Extent, HeapUse, Interpolation, Mode, PushUse, Sampling, Variable};
pub use error::Error;
pub use name::Name;
pub use pipeline::{Finding, FindingKind, LayoutBinding, Pipeline, PushRange, SetLayout, Shader};
pub use resources::{Binding, BindingIndex, Block, PushBlock, SpecConstant, Unbound};
pub use types::{Image, Length, Member, Type, TypeIndex, TypeKind};
pub use usage::{Access, MemberUse, Usage};
pub use vulkan::{DescriptorType, Format, Stages};

use crate::analysis::evaluate::Specialization;
use crate::binary::Module;
use crate::grammar::Grammar;
use crate::spirv::{Capability, SourceLanguage, Version};

/// The description of one module.
#[derive(Clone, Debug, PartialEq)]
pub struct Reflection {
    /// The version of SPIR-V.
    pub version: Version,
    /// The tool that made the module.
    pub generator: Generator,
    /// What the first `OpSource` says.
    pub source: Option<Source>,
    /// The capabilities that are declared outright.
    pub capabilities: Vec<Capability>,
    /// The SPIR-V extensions.
    pub extensions: Vec<Name>,
    /// Every variable with a binding, used or not, by set, binding and then order of declaration.
    pub bindings: Vec<Binding>,
    /// The variables that lack one.
    pub unbound: Vec<Unbound>,
    /// Every push-constant variable, used or not.
    pub push_blocks: Vec<PushBlock>,
    /// The specialization constants, by id.
    pub spec_constants: Vec<SpecConstant>,
    /// The entry points.
    pub entry_points: Vec<EntryPoint>,
    /// The types that the rest refers to.
    pub types: Vec<Type>,
}

/// The tool that made a module.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Generator {
    /// Its number in Khronos's register.
    pub tool: u16,
    /// Its own version number.
    pub version: u16,
}

impl Generator {
    /// Its registered vendor and name.
    pub fn name(self) -> Option<&'static str> {
        Grammar::builtin().generator_name(self.tool)
    }
}

/// The text that a module was compiled from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    /// Its language.
    pub language: SourceLanguage,
    /// The version of the language.
    pub version: u32,
    /// The name of its file.
    pub file: Name,
}

impl Reflection {
    /// Describes `module` with its specialization constants at their defaults.
    pub fn new(module: &Module) -> Result<Reflection, Error> {
        Reflection::specialized(module, &Specialization::new())
    }

    /// Describes `module` as it is with the caller's values.
    pub fn specialized(module: &Module, values: &Specialization) -> Result<Reflection, Error> {
        read::reflect(module, values)
    }

    /// The first entry point of this name.
    pub fn entry_point(&self, name: &str) -> Option<&EntryPoint> {
        self.entry_points.iter().find(|entry| entry.name == name)
    }
}
