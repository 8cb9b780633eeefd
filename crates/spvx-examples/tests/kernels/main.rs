//! Compiles OpenCL C with `spvx cc` and runs it on a Vulkan device.

mod builtins;
mod generated;
mod interface;
mod maths;
mod native;
mod refusals;

use spvx::binary::Module;
use spvx_cc::Options;

fn compile_with(source: &str, options: &Options) -> Module<'static> {
    let compiled = spvx_cc::compile("test.cl", source.as_bytes(), options);
    let module = compiled.unwrap_or_else(|error| panic!("{error}\n{source}")).module;
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, module.to_bytes()).unwrap();
    let mut reference = std::process::Command::new("spirv-val");
    let verdict = reference.args(["--target-env", options.target.name()]).arg(file.path()).output().unwrap();
    assert!(verdict.status.success(), "{}\n{source}", String::from_utf8_lossy(&verdict.stderr));
    module
}

fn compile(source: &str) -> Module<'static> {
    compile_with(source, &Options::default())
}
