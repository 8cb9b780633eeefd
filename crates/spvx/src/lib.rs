//! A SPIR-V toolkit with the answers of SPIRV-Tools. It does no I/O. Bad input gives an error that names the cause and
//! the place, never a panic.
//!
//! | To | See |
//! |---|---|
//! | Read a module, walk it and write it back | [`binary::Module`] |
//! | Validate it | [`validate`] |
//! | Assemble and disassemble | [`text`] |
//! | Find its descriptors, blocks and interfaces | [`reflect`] |
//! | Strip, prune, specialize, rebind or link | [`transform`] |
//! | Change single instructions | [`edit`] |
//! | Make a new module | [`build`] |
//!
//! ```
//! use spvx::{target::Target, text, validate};
//!
//! let source = "OpCapability Shader  OpMemoryModel Logical GLSL450";
//! let module = text::assemble(source, &Default::default())?;
//! let report = validate::validate(&module, &validate::Options::new(Target::Vulkan1_3)).unwrap_err();
//! assert!(report.to_string().contains("no OpEntryPoint"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The feature `serde` makes reflection serializable, and `grammar-json` loads grammars at run time.

#![forbid(unsafe_code)]

pub mod analysis;
pub mod binary;
pub mod build;
pub mod diagnostic;
pub mod drop_in;
pub mod edit;
pub mod grammar;
pub mod limits;
pub mod reflect;
mod scratch;
pub mod spirv;
pub mod target;
pub mod text;
pub mod transform;
pub mod validate;
