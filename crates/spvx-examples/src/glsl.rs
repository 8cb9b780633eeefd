//! Compiles GLSL with the `glslang` on the path.

use anyhow::{Context, Result, ensure};
use spvx::binary::Module;
use std::io::Write;
use std::process::{Command, Stdio};

/// The module for Vulkan 1.2. `stage` is a suffix such as `comp`.
pub fn compile_glsl(stage: &str, source: &str) -> Result<Module<'static>> {
    let file = tempfile::NamedTempFile::new()?;
    let mut glslang = Command::new("glslang")
        .args(["--target-env", "vulkan1.2", "--stdin", "-S", stage, "-o"])
        .arg(file.path())
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .context("cannot run glslang")?;
    glslang.stdin.take().context("glslang has no input")?.write_all(source.as_bytes())?;
    let output = glslang.wait_with_output()?;
    ensure!(
        output.status.success(),
        "glslang failed:\n{}",
        String::from_utf8_lossy(&[output.stdout, output.stderr].concat())
    );
    Ok(Module::from_words(Module::from_bytes(&std::fs::read(file.path())?)?.into_words())?)
}
