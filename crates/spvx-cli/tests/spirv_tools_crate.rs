//! The `spirv-tools` crate, which runs the installed tools, finds spvx under their names.

use spirv_tools::assembler::{self, Assembler};
use spirv_tools::val::{self, Validator};

#[test]
fn it_assembles_disassembles_and_validates() {
    let folder = tempfile::tempdir().unwrap();
    let mut spvx = std::process::Command::new(env!("CARGO_BIN_EXE_spvx"));
    assert!(spvx.arg("old-names").arg(folder.path()).status().unwrap().success());
    // SAFETY: this is the only test of its program, so no other thread reads the environment.
    unsafe { std::env::set_var("PATH", folder.path()) };
    let target = Some(spirv_tools::TargetEnv::Universal_1_3);
    let (assembler, validator) = (assembler::create(target), val::create(target));

    let text = "OpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450\n%uint = OpTypeInt 32 0\n";
    let module = assembler.assemble(text, Default::default()).unwrap();
    assert_eq!(module.as_words()[1], 0x0001_0300);
    validator
        .validate(&module, Some(val::ValidatorOptions { scalar_block_layout: true, ..Default::default() }))
        .unwrap();
    let plain = assembler::DisassembleOptions { no_header: true, indent: false, comment: false, ..Default::default() };
    assert_eq!(assembler.disassemble(&module, plain).unwrap().unwrap(), text);

    let wide = assembler.assemble(&text.replace("32", "64"), Default::default()).unwrap();
    let diagnostic = validator.validate(&wide, None).unwrap_err().diagnostic.unwrap();
    assert_eq!(diagnostic.index, 4);
    assert!(diagnostic.message.contains("Int64") && diagnostic.notes.contains("OpTypeInt 64 0"), "{diagnostic:?}");

    let diagnostic = assembler.assemble("OpCapability Shadre", Default::default()).unwrap_err().diagnostic.unwrap();
    assert!(diagnostic.message.contains("1: 14: ") && diagnostic.message.contains("`Shader`"), "{diagnostic:?}");
}
