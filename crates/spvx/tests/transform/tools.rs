//! Runs the outside programs that the tests compare with.

#![allow(dead_code)] // Each test binary uses a part.

use spvx::binary::Module;
use spvx::text::{self, DisassembleOptions};
use std::process::Command;

/// Runs `command` in a folder that holds `files`, and gives its file `out.spv` or its complaint.
pub fn run(command: &str, files: &[(&str, &[u8])]) -> Result<Vec<u8>, String> {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, bytes)| std::fs::write(folder.path().join(name), bytes).unwrap());
    let mut words = command.split_whitespace();
    let output = Command::new(words.next().unwrap()).args(words).current_dir(&folder).output();
    let output = output.unwrap_or_else(|error| panic!("cannot run {command}: {error}"));
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned());
    }
    Ok(std::fs::read(folder.path().join("out.spv")).unwrap_or_default())
}

pub fn owned(bytes: &[u8]) -> Module<'static> {
    Module::from_words(Module::from_bytes(bytes).unwrap().into_words()).unwrap()
}

/// `file` gives the stage, as in `a.comp`.
pub fn glslang(flags: &str, file: &str, source: &str) -> Module<'static> {
    owned(
        &run(&format!("glslang -V {flags} {file} -o out.spv"), &[(file, source.as_bytes())])
            .unwrap_or_else(|error| panic!("{error}")),
    )
}

#[track_caller]
pub fn assert_reference_accepts(module: &Module, target: impl std::fmt::Display) {
    if let Err(complaint) = run(&format!("spirv-val --target-env {target} a.spv"), &[("a.spv", &module.to_bytes())]) {
        panic!("{complaint}\n{}", listing(module));
    }
}

pub fn listing(module: &Module) -> String {
    let options = DisassembleOptions { header: false, indent: false, unknown_opcodes: true, ..Default::default() };
    text::disassemble(module, &options).unwrap()
}
