//! Links modules into one.
//!
//! The inputs are joined section by section with ids apart. In that one module symbols are paired and equal
//! types are found, which gives each id the one that stands for it. Then it is written without the rest.

mod equal;
mod error;
mod interface;
mod join;
mod symbols;
mod upgrade;
mod write;

pub use error::LinkError;

use crate::analysis::Analysis;
use crate::binary::{IdMap, Module};
use crate::spirv::{Id, Version};

type Result<T> = std::result::Result<T, LinkError>;

/// The flags of `spvx link`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LinkOptions {
    /// Keep the exports, so that the result can be linked again.
    pub create_library: bool,
    /// Leave an import that nothing exports as it is.
    pub allow_partial_linkage: bool,
    /// Let an imported function's pointer parameters point to other types than the export's, and cast at each call.
    pub allow_pointer_mismatch: bool,
    /// Raise each input to the highest version among them, and do not demand that all have the same.
    pub use_highest_version: bool,
}

/// Links modules, each given with the name by which errors refer to it.
///
/// ```
/// use spvx::transform::{LinkOptions, link};
///
/// let module = |linkage| {
///     let text = format!(
///         r#"OpCapability Shader  OpCapability Linkage  OpMemoryModel Logical GLSL450
///            OpDecorate %seed LinkageAttributes "seed" {linkage}
///            %int = OpTypeInt 32 0  %pointer = OpTypePointer Private %int  %seed = OpVariable %pointer Private"#
///     );
///     spvx::text::assemble(text, &Default::default())
/// };
/// let (user, library) = (module("Import")?, module("Export")?);
/// let linked = link(&[("user.spv", &user), ("library.spv", &library)], &LinkOptions::default())?;
/// assert_eq!(linked.variables().count(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn link<'a>(inputs: &[(&str, &Module<'a>)], options: &LinkOptions) -> Result<Module<'a>> {
    let version = join::common_version(inputs, options)?;
    let joined = join::join(inputs, version)?;
    let analysis = Analysis::new(&joined.module);
    let mut replacements = joined.module.id_map();
    let symbols = symbols::pair(&joined, &analysis, options, &mut replacements)?;
    equal::merge(&analysis, &mut replacements)?;
    let casts = symbols::check(&joined, &analysis, &symbols, options, &replacements)?;
    let linked = write::write(&joined, &replacements, &casts, options)?;
    let is_raised =
        inputs.iter().any(|(_, module)| (module.header().version < Version::V1_4) != (version < Version::V1_4));
    if is_raised || !symbols.is_empty() { Ok(interface::complete(linked)?) } else { Ok(linked) }
}

/// For each id of the joined module, the one that takes its place, or [`Id::NONE`].
type Replacements = IdMap<Id>;

#[inline]
fn replaced(replacements: &Replacements, id: Id) -> Id {
    Some(replacements.get(id)).filter(|&other| other != Id::NONE).unwrap_or(id)
}
