//! Writes Rust or C structures with the layouts of a shader's blocks.
//!
//! All padding is explicit, and the output asserts each offset and size when it is compiled. From a `build.rs`:
//!
//! ```
//! use spvx::reflect::Reflection;
//! use spvx::reflect::emit::{Language, Options, emit};
//!
//! # let text = r#"OpName %block "Push"  OpMemberName %block 0 "scale"  OpMemberDecorate %block 0 Offset 0
//! #     %float = OpTypeFloat 32  %block = OpTypeStruct %float  %pointer = OpTypePointer PushConstant %block
//! #     %push = OpVariable %pointer PushConstant"#;
//! # let module = spvx::text::assemble(text, &Default::default())?;
//! let code = emit([&Reflection::new(&module)?], &Options::new(Language::Rust))?;
//! assert!(code.contains("pub struct Push {\n    pub scale: f32,\n}"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod c;
mod identifiers;
mod plan;
mod rust;

use super::Reflection;
use crate::limits::{MAX_HOST_PARTS, MAX_HOST_SIZE};
use std::fmt;

/// A language to write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// Items for `include!` or a module of their own. They need only `core`, and no `unsafe`.
    Rust,
    /// A header for C11 and C++11.
    C,
}

/// What to write.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// The language.
    pub language: Language,
    /// More for each Rust structure to derive, such as `bytemuck::Pod`.
    pub derives: Vec<String>,
}

impl Options {
    /// The defaults for a language.
    pub fn new(language: Language) -> Options {
        Options { language, derives: Vec::new() }
    }

    /// Adds to [`Options::derives`].
    pub fn derive(mut self, path: impl Into<String>) -> Options {
        self.derives.push(path.into());
        self
    }
}

/// A block has no equal on the host.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// The module, by its place in the caller's list.
    pub module: usize,
    /// The structure and member, as text for a terminal.
    pub place: String,
    /// What is wrong with it.
    pub fault: Fault,
}

/// Why a block has no equal on the host.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault {
    /// It reaches into the next member or element.
    Overlap,
    /// It is opaque, or its size cannot be evaluated.
    NoSize,
    /// It exceeds [`MAX_HOST_SIZE`] or [`MAX_HOST_PARTS`].
    TooLarge,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "cannot make a host type for {}: ", self.place)?;
        match self.fault {
            Fault::Overlap => f.write_str("it overlaps what follows; specialization moves no offsets"),
            Fault::NoSize => f.write_str("it is opaque, or its size cannot be evaluated"),
            Fault::TooLarge => write!(f, "the limits are {MAX_HOST_SIZE} bytes, and {MAX_HOST_PARTS} types and fields"),
        }
    }
}

impl std::error::Error for Error {}

/// The structures for every block of `modules`, and for all that those hold or point to. One that several modules
/// declare alike is written once.
pub fn emit<'a>(modules: impl IntoIterator<Item = &'a Reflection>, options: &Options) -> Result<String, Error> {
    let items = plan::plan(modules)?;
    Ok(match options.language {
        Language::Rust => rust::Source { items: &items, derives: &options.derives }.to_string(),
        Language::C => c::header(&items),
    })
}
