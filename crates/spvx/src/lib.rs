//! A SPIR-V toolkit: read, write, edit, assemble, disassemble and validate modules.
//!
//! The library does no I/O. Bad input gives an error that names the cause and the place, never a panic.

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
pub mod spirv;
pub mod target;
pub mod text;
pub mod transform;
pub mod validate;
