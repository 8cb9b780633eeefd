//! An entry point: its modes, its interface, and what it uses.

use super::{BindingIndex, Block, DescriptorType, Format, Length, Name, PushBlock, Stages, TypeIndex, Usage};
use crate::analysis::evaluate::SpecId;
use crate::spirv::{BuiltIn, ExecutionMode, ExecutionModel, Id};
use std::borrow::Cow;

/// One entry point.
#[derive(Clone, Debug, PartialEq)]
pub struct EntryPoint {
    /// The name by which the host selects it.
    pub name: Name,
    /// Its function.
    pub function: Id,
    /// Its execution model.
    pub model: ExecutionModel,
    /// Its execution modes.
    pub modes: Vec<Mode>,
    /// The size of a workgroup, in stages that have one.
    pub workgroup_size: Option<[Extent; 3]>,
    /// The bytes of the workgroup variables that it uses, laid out in order by std430, or of the largest if they are
    /// blocks and so overlap. None if a length cannot be evaluated.
    pub workgroup_memory: Option<u64>,
    /// Its inputs, built-ins included, in the order of its interface.
    pub inputs: Vec<Variable>,
    /// Its outputs, likewise.
    pub outputs: Vec<Variable>,
    /// The bindings that its code refers to, in the order of [`Reflection::bindings`](super::Reflection::bindings).
    pub bindings: Vec<BindingUse>,
    /// The push constants that its code refers to.
    pub push_constants: Option<PushUse>,
    /// The bindings that its interface lists although its code never refers to them. Vulkan wants them in the layout.
    pub listed_bindings: Vec<BindingIndex>,
    /// Likewise, a place in [`Reflection::push_blocks`](super::Reflection::push_blocks).
    pub listed_push_block: Option<u32>,
    /// The shader record buffer that its code refers to.
    pub shader_record: Option<Block>,
    /// Each image and sampler that meet in an `OpSampledImage`.
    pub samplings: Vec<Sampling>,
    /// What it takes from descriptor heaps.
    pub heap_uses: Vec<HeapUse>,
}

impl EntryPoint {
    /// Its Vulkan stage.
    pub fn stage(&self) -> Stages {
        Stages::of(self.model)
    }

    /// The name of its stage; else `kernel`, or the name or number of its execution model.
    pub fn stage_name(&self) -> Cow<'static, str> {
        self.stage().names().next().map_or_else(|| self.model.to_string().to_lowercase().into(), Cow::Borrowed)
    }

    /// The size of a workgroup, if it has one and all of it can be evaluated.
    pub fn local_size(&self) -> Option<[u32; 3]> {
        let [x, y, z] = self.workgroup_size?;
        Some([x.value?, y.value?, z.value?])
    }
}

/// An execution mode.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mode {
    /// The mode.
    pub mode: ExecutionMode,
    /// Its operands.
    pub operands: Vec<Extent>,
}

/// A number that is a literal or comes from a constant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Extent {
    /// The number, with specialization applied; none if it cannot be evaluated.
    pub value: Option<u32>,
    /// The id that gives it.
    pub constant: Option<Id>,
    /// The number by which the host sets that constant.
    pub spec_id: Option<SpecId>,
}

/// An input or output, or a member of one.
#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    /// The variable.
    pub id: Id,
    /// Its name.
    pub name: Name,
    /// Its type, without the dimension that [`Variable::per_vertex`] gives.
    pub ty: TypeIndex,
    /// The length of the outer array that has an element for each vertex or primitive, and takes no locations.
    pub per_vertex: Option<Length>,
    /// Its first location.
    pub location: Option<u32>,
    /// How many locations it takes; zero for a built-in.
    pub locations: Option<u32>,
    /// Its first component within the location.
    pub component: u32,
    /// The input of the blend equation that a fragment output feeds.
    pub index: u32,
    /// The format of a scalar or vector, or of each element or column.
    pub format: Option<Format>,
    /// The built-in that it is.
    pub built_in: Option<BuiltIn>,
    /// How it is interpolated.
    pub interpolation: Interpolation,
    /// Whether it is interpolated at the centroid.
    pub is_centroid: bool,
    /// Whether it is interpolated at each sample.
    pub is_per_sample: bool,
    /// Whether a patch has one value of it.
    pub is_per_patch: bool,
    /// Whether a primitive has one value of it.
    pub is_per_primitive: bool,
    /// Whether the entry point's code refers to the variable.
    pub is_used: bool,
    /// Its HLSL semantic.
    pub semantic: Name,
    /// The members of a block or structure; for an array of them, those of the first.
    pub members: Vec<Variable>,
}

/// How a fragment input comes from the values at the vertices.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Interpolation {
    /// With perspective correction.
    #[default]
    Smooth,
    /// From one vertex.
    Flat,
    /// Linearly on the screen.
    NoPerspective,
    /// The shader reads each vertex's value.
    Explicit,
}

impl Interpolation {
    /// Its name in lower case.
    pub fn name(self) -> &'static str {
        ["smooth", "flat", "no_perspective", "explicit"][self as usize]
    }
}

/// An entry point's use of a binding.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BindingUse {
    /// The binding.
    pub binding: BindingIndex,
    /// What is done with it.
    pub usage: Usage,
}

/// An entry point's use of push constants.
#[derive(Clone, Debug, PartialEq)]
pub struct PushUse {
    /// The block and its range.
    pub block: PushBlock,
    /// What is done with it.
    pub usage: Usage,
}

/// An image that is read through a sampler.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Sampling {
    /// The image.
    pub image: BindingIndex,
    /// The sampler.
    pub sampler: BindingIndex,
}

/// One way in which an entry point reads a descriptor heap.
#[derive(Clone, Debug, PartialEq)]
pub struct HeapUse {
    /// `ResourceHeapEXT` or `SamplerHeapEXT`.
    pub heap: BuiltIn,
    /// The name of the heap's variable.
    pub name: Name,
    /// The kind of descriptor; none for plain data.
    pub descriptor_type: Option<DescriptorType>,
    /// The type of the descriptor or data, or of a buffer's block.
    pub ty: Option<TypeIndex>,
    /// The bytes from one descriptor to the next; none if the device decides.
    pub stride: Option<u64>,
    /// The layout of a buffer.
    pub block: Option<Block>,
    /// What is done with it.
    pub usage: Usage,
}
