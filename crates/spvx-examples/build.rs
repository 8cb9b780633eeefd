//! Assembles the shader of the `particles` example, and generates the host's structures from it.

use spvx::reflect::Reflection;
use spvx::reflect::emit::{Language, Options, emit};
use std::path::PathBuf;
use std::{env, fs};

const SHADER: &str = "examples/particles/step.spvasm";

fn main() -> anyhow::Result<()> {
    println!("cargo::rerun-if-changed={SHADER}");
    let module = spvx::text::assemble(fs::read_to_string(SHADER)?, &Default::default())?;
    let options = Options::new(Language::Rust).derive("bytemuck::Pod").derive("bytemuck::Zeroable");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out.join("particles.spv"), module.to_bytes())?;
    fs::write(out.join("particles.rs"), emit([&Reflection::new(&module)?], &options)?)?;
    Ok(())
}
