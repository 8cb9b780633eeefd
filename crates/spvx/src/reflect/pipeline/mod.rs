//! Merges the entry points of one pipeline into its layout, and finds where they do not fit.

mod bindings;
mod equivalence;
mod stages;

use super::{Access, DescriptorType, EntryPoint, Length, Name, Reflection, Stages};
use std::collections::BTreeMap;
use std::fmt;

/// One entry point, with the module that it is in.
pub type Shader<'a> = (&'a Reflection, &'a EntryPoint);

/// What several entry points need together.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pipeline {
    /// The sets that hold anything, in rising order.
    pub sets: Vec<SetLayout>,
    /// The push-constant ranges. No stage is in two of them.
    pub push_ranges: Vec<PushRange>,
    /// Where the entry points do not fit each other.
    pub findings: Vec<Finding>,
}

/// The bindings of a `VkDescriptorSetLayout`.
#[derive(Clone, Debug, PartialEq)]
pub struct SetLayout {
    /// Its number.
    pub set: u32,
    /// Its bindings, in rising order.
    pub bindings: Vec<LayoutBinding>,
}

/// A `VkDescriptorSetLayoutBinding`.
#[derive(Clone, Debug, PartialEq)]
pub struct LayoutBinding {
    /// Its number.
    pub binding: u32,
    /// The name of its first variable, or else of that variable's block.
    pub name: Name,
    /// The kind of descriptor. An image and a sampler on one binding make a combined image sampler.
    pub descriptor_type: DescriptorType,
    /// The most descriptors that any stage declares.
    pub count: Length,
    /// The stages that use it or list it in their interface.
    pub stages: Stages,
    /// All that they do with it.
    pub access: Access,
    /// False if no code refers to it.
    pub is_used: bool,
}

/// A `VkPushConstantRange`. Vulkan wants offset and size to be multiples of 4, so they are widened to that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PushRange {
    /// The stages.
    pub stages: Stages,
    /// The first byte.
    pub offset: u32,
    /// How many bytes.
    pub size: u32,
}

/// A place where shaders do not fit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// What kind of misfit it is.
    pub kind: FindingKind,
    /// Whether the pipeline is invalid. Otherwise it is likely a mistake, or needs a feature.
    pub is_error: bool,
    /// The shaders at odds, by their place in the caller's list. They may be the same.
    pub shaders: [usize; 2],
    /// What does not fit, in words that are safe on a terminal.
    pub message: String,
}

/// A kind of misfit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FindingKind {
    /// One binding is used as two kinds of descriptor.
    BindingConflict,
    /// Two modules give one binding different counts, images or layouts.
    BindingMismatch,
    /// Two modules lay the same push-constant bytes out differently.
    PushConstantMismatch,
    /// An input has no output in the stage before.
    MissingOutput,
    /// An input and its output differ in type or rate.
    InterfaceMismatch,
    /// The stages cannot form one pipeline.
    StageMismatch,
}

impl FindingKind {
    /// Its name in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::BindingConflict => "binding_conflict",
            Self::BindingMismatch => "binding_mismatch",
            Self::PushConstantMismatch => "push_constant_mismatch",
            Self::MissingOutput => "missing_output",
            Self::InterfaceMismatch => "interface_mismatch",
            Self::StageMismatch => "stage_mismatch",
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl Pipeline {
    /// Merges these entry points, which may come in any order.
    pub fn new(shaders: &[Shader]) -> Pipeline {
        let mut findings = Vec::new();
        let sets = bindings::merge(shaders, &mut findings);
        bindings::check_push_constants(shaders, &mut findings);
        stages::check(shaders, &mut findings);
        Pipeline { sets, push_ranges: push_ranges(shaders), findings }
    }

    /// The bindings of a set; none if no shader has any there.
    pub fn set(&self, set: u32) -> &[LayoutBinding] {
        self.sets.binary_search_by_key(&set, |layout| layout.set).map_or(&[], |place| &self.sets[place].bindings)
    }

    /// Whether no finding is an error.
    pub fn fits(&self) -> bool {
        !self.findings.iter().any(|finding| finding.is_error)
    }
}

impl Reflection {
    /// Each entry point, as [`Pipeline::new`] takes it.
    pub fn shaders(&self) -> impl Iterator<Item = Shader<'_>> {
        self.entry_points.iter().map(move |entry| (self, entry))
    }

    /// What does not fit within each entry point taken alone. A finding's shaders are places in `entry_points`.
    pub fn findings(&self) -> Vec<Finding> {
        let mut all = Vec::new();
        for (index, shader) in self.shaders().enumerate() {
            all.extend(Pipeline::new(&[shader]).findings.into_iter().map(|it| Finding { shaders: [index; 2], ..it }));
        }
        all
    }
}

fn push_ranges(shaders: &[Shader]) -> Vec<PushRange> {
    let mut by_stage = BTreeMap::<Stages, (u32, u32)>::new();
    for (module, entry) in shaders {
        let listed = entry.listed_push_block.map(|place| &module.push_blocks[place as usize]);
        if let Some(block) = entry.push_constants.as_ref().map(|used| &used.block).or(listed).filter(|it| it.size != 0)
        {
            let (start, end) = (block.offset & !3, (block.offset + block.size).saturating_add(3) & !3);
            let range = by_stage.entry(entry.stage()).or_insert((start, end));
            *range = (range.0.min(start), range.1.max(end));
        }
    }
    let mut by_range = BTreeMap::<(u32, u32), Stages>::new();
    for (stage, range) in by_stage {
        by_range.entry(range).or_default().0 |= stage.0;
    }
    by_range.into_iter().map(|((start, end), stages)| PushRange { stages, offset: start, size: end - start }).collect()
}

/// A name for a message, with a space before it; nothing if it is empty.
fn quoted(name: &str) -> String {
    if name.is_empty() { String::new() } else { format!(" `{}`", crate::diagnostic::printable(name)) }
}
