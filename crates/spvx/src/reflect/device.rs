//! What a Vulkan device must support to run a shader.

use super::{Name, Reflection, Stages};
use crate::spirv::{Capability, ExecutionMode, Version};
use std::fmt;

/// A line for each way to get a capability or extension: its number or name, then the fields of a [`Support`].
/// As text it holds no pointers for the loader to relocate.
const TABLE: &str = include_str!("generated/vulkan.tsv");

/// A version of Vulkan.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs)]
pub struct VulkanVersion {
    pub major: u8,
    pub minor: u8,
}

impl VulkanVersion {
    const fn one(minor: u8) -> VulkanVersion {
        VulkanVersion { major: 1, minor }
    }
}

/// What some modules need of a device.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Requirements {
    /// The oldest version on which every need can be met.
    pub version: VulkanVersion,
    /// The needs that this version alone does not meet.
    pub needs: Vec<Need>,
}

/// One thing that a module asks of a device.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Need {
    /// What in the module asks for it.
    pub cause: Cause,
    /// The ways to meet it. None if Vulkan, as far as spvx knows it, has no way.
    pub any_of: Vec<Support>,
}

/// What in a module asks something of the device.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// Its version of SPIR-V.
    Version(Version),
    /// A capability that it declares.
    Capability(Capability),
    /// A SPIR-V extension that it declares.
    Extension(Name),
    /// An execution mode.
    Mode(ExecutionMode),
    /// A storage buffer or image that one of these stages uses and does not declare `NonWritable`.
    Writes(Stages),
}

/// One way to meet a need. All of its parts must hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Support {
    /// The oldest version that offers it.
    pub version: VulkanVersion,
    /// An extension to enable.
    pub extension: Option<&'static str>,
    /// A feature to enable, or a property to check.
    pub query: Option<Query>,
}

/// A member of one of Vulkan's structures of features or properties.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Query {
    /// The structure. Before an extension became core, the member of this name is in the extension's own structure.
    pub structure: &'static str,
    /// The member.
    pub member: &'static str,
    /// The value or bit that a property must have; none for a feature.
    pub value: Option<&'static str>,
}

impl Requirements {
    /// What a device needs to run all of `modules`.
    pub fn of<'a>(modules: impl IntoIterator<Item = &'a Reflection>) -> Requirements {
        let mut seen = hashbrown::HashSet::new();
        let causes = modules.into_iter().flat_map(causes).filter(|cause| seen.insert(cause.to_string()));
        let mut needs: Vec<Need> = causes.map(|cause| Need { any_of: supports(&cause), cause }).collect();
        let oldest = |need: &Need| need.any_of.iter().map(|support| support.version).min();
        let version = needs.iter().filter_map(oldest).max().unwrap_or(VulkanVersion::one(0));
        needs.retain_mut(|need| {
            let in_core: Vec<_> = need
                .any_of
                .iter()
                .filter(|it| it.version <= version && it.extension.is_none())
                .map(|it| it.query)
                .collect();
            need.any_of.retain(|support| support.extension.is_none() || !in_core.contains(&support.query));
            !in_core.contains(&None)
        });
        Requirements { version, needs }
    }
}

fn causes(module: &Reflection) -> impl Iterator<Item = Cause> {
    let of_entries = module.entry_points.iter().flat_map(|entry| {
        let before_fragments =
            Stages::VERTEX | Stages::TESSELLATION_CONTROL | Stages::TESSELLATION_EVALUATION | Stages::GEOMETRY;
        let is_writer = entry.bindings.iter().any(|used| module[used.binding].is_writable);
        let stages = [before_fragments, Stages::FRAGMENT]
            .into_iter()
            .find(|stages| is_writer && stages.intersects(entry.stage()));
        let mode = entry.modes.iter().map(|mode| mode.mode).find(|&mode| mode == ExecutionMode::LocalSizeId);
        stages.map(Cause::Writes).into_iter().chain(mode.map(Cause::Mode))
    });
    std::iter::once(Cause::Version(module.version))
        .chain(module.capabilities.iter().copied().map(Cause::Capability))
        .chain(module.extensions.iter().cloned().map(Cause::Extension))
        .chain(of_entries)
}

/// `vk.xml` lists capabilities and extensions. The rest is from Vulkan's appendix on the SPIR-V environment.
fn supports(cause: &Cause) -> Vec<Support> {
    let core = |minor| Support { version: VulkanVersion::one(minor), extension: None, query: None };
    let feature = |structure, member| Some(Query { structure, member, value: None });
    match *cause {
        Cause::Version(Version::V1_0) => vec![core(0)],
        Cause::Version(Version::V1_1 | Version::V1_2 | Version::V1_3) => vec![core(1)],
        Cause::Version(Version::V1_4) => vec![core(2), Support { extension: Some("VK_KHR_spirv_1_4"), ..core(1) }],
        Cause::Version(Version::V1_5) => vec![core(2)],
        Cause::Version(Version::V1_6) => vec![core(3)],
        Cause::Version(_) => Vec::new(),
        Cause::Capability(capability) => rows(&capability.0.to_string()),
        Cause::Extension(ref name) if name.starts_with("SPV_") => rows(name),
        Cause::Extension(_) => Vec::new(),
        Cause::Mode(_) => {
            let query = feature("VkPhysicalDeviceVulkan13Features", "maintenance4");
            vec![Support { query, ..core(3) }, Support { query, extension: Some("VK_KHR_maintenance4"), ..core(1) }]
        }
        Cause::Writes(stages) => {
            let member =
                if stages == Stages::FRAGMENT { "fragmentStoresAndAtomics" } else { "vertexPipelineStoresAndAtomics" };
            vec![Support { query: feature("VkPhysicalDeviceFeatures", member), ..core(0) }]
        }
    }
}

fn rows(key: &str) -> Vec<Support> {
    let read = |start: usize| {
        let mut fields = TABLE[start + 1..].lines().next()?.split('\t');
        fields.next().filter(|&first| first == key)?;
        let (major, minor) = fields.next()?.split_once('.')?;
        let version = VulkanVersion { major: major.parse().ok()?, minor: minor.parse().ok()? };
        let [extension, structure, member, value] = [(); 4].map(|()| fields.next().filter(|field| !field.is_empty()));
        let query = structure.zip(member).map(|(structure, member)| Query { structure, member, value });
        Some(Support { version, extension, query })
    };
    memchr::memmem::find_iter(TABLE.as_bytes(), &format!("\n{key}\t")).filter_map(read).collect()
}

impl fmt::Display for VulkanVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Cause::Version(version) => write!(f, "SPIR-V {version}"),
            Cause::Capability(capability) => write!(f, "capability {capability}"),
            Cause::Extension(name) => write!(f, "extension {name}"),
            Cause::Mode(mode) => write!(f, "mode {mode}"),
            Cause::Writes(Stages::FRAGMENT) => f.write_str("writes in the fragment stage"),
            Cause::Writes(_) => f.write_str("writes before the fragment stage"),
        }
    }
}

/// As in `VK_KHR_8bit_storage with storageBuffer8BitAccess`.
impl fmt::Display for Support {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let source = self.extension.map_or_else(|| format!("Vulkan {}", self.version), str::to_owned);
        match self.query {
            None => f.write_str(&source),
            Some(Query { member, value: None, .. }) => write!(f, "{source} with {member}"),
            Some(Query { member, value: Some(value), .. }) => write!(f, "{source} with {value} in {member}"),
        }
    }
}
