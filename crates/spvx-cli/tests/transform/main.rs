//! `spvx edit`, `link` and `cfg`, and `--grammar`, as a user runs them.

#[path = "../support/mod.rs"]
mod support;

use support::{expect, folder};

const SHADER: &str = r#"OpCapability Shader OpCapability Linkage OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main" %texture  OpExecutionMode %main LocalSize 1 1 1  OpName %main "main"
    OpDecorate %size SpecId 4  OpDecorate %texture DescriptorSet 0  OpDecorate %texture Binding 1
    OpDecorate %helper LinkageAttributes "helper" Import
    %void = OpTypeVoid  %action = OpTypeFunction %void  %uint = OpTypeInt 32 0  %size = OpSpecConstant %uint 2
    %sampler = OpTypeSampler  %pointer = OpTypePointer UniformConstant %sampler  %texture = OpVariable %pointer UniformConstant
    %helper = OpFunction %void None %action  OpFunctionEnd
    %main = OpFunction %void None %action  %1 = OpLabel  %2 = OpFunctionCall %void %helper  OpReturn  OpFunctionEnd"#;

const LIBRARY: &str = r#"OpCapability Shader OpCapability Linkage OpMemoryModel Logical GLSL450
    OpDecorate %helper LinkageAttributes "helper" Export  %void = OpTypeVoid  %action = OpTypeFunction %void
    %helper = OpFunction %void None %action  %1 = OpLabel  OpReturn  OpFunctionEnd"#;

#[test]
fn edits_combine_and_can_replace_their_input() {
    let folder = folder(&[("a", SHADER)]);
    expect(
        &folder,
        "edit a -o a --spec 4=9 --strip names,lines --rebind 0:1=2:3 --rename-entry main=go --compact-ids",
        0,
        &[],
    );
    assert!(
        !expect(&folder, "dis a", 0, &["OpConstant %uint 9", "DescriptorSet 2", "Binding 3", "\"go\""])
            .contains("OpName")
    );
    expect(&folder, "edit a -o b --entry go --stage compute --freeze-specs", 0, &[]);
    assert!(!expect(&folder, "dis b", 0, &[]).contains("Sampler"));
}

#[test]
fn a_refused_edit_says_why_and_leaves_the_file() {
    let folder = folder(&[("a", SHADER)]);
    expect(&folder, "edit a -o a", 2, &["--strip"]);
    expect(&folder, "edit a -o a --strip nmaes", 2, &["names"]);
    expect(&folder, "edit a -o a --rebind 1=2", 2, &["0:1=2:0"]);
    expect(&folder, "edit a -o a --spec 5=1", 1, &["no specialization constant 5; the module has 4"]);
    expect(&folder, "edit a -o a --entry other", 1, &["`main` (GLCompute)"]);
    assert_eq!(std::fs::read_to_string(folder.path().join("a")).unwrap(), SHADER);
}

#[test]
fn link_names_symbols_and_files() {
    let folder = folder(&[("a", SHADER), ("lib", LIBRARY), ("old", &format!("; Version: 1.0\n{LIBRARY}"))]);
    expect(&folder, "link a", 1, &["`helper`, which is imported by a", "--allow-partial-linkage"]);
    expect(&folder, "link a old", 1, &["1.6 in a, but 1.0 in old", "--use-highest-version"]);
    expect(&folder, "link --use-highest-version a lib old", 1, &["`helper` is defined in both lib and old"]);
    expect(&folder, "link --verify-ids a lib", 0, &[]);
    assert!(!expect(&folder, "dis out.spv", 0, &["OpFunctionCall"]).contains("Linkage"));
    expect(&folder, "link --target-env vulkan1.1 out.spv", 1, &["does not take SPIR-V 1.6"]);
}

#[test]
fn cfg_draws_the_chosen_function() {
    let folder = folder(&[("a", SHADER)]);
    expect(&folder, "cfg a --function main", 0, &["digraph", "GLCompute entry point main", "OpReturn"]);
    expect(&folder, "cfg a --function other", 1, &["no function `other`"]);
}

#[test]
fn a_grammar_teaches_each_command_a_new_set() {
    let json = r#"{"instructions": [{"opname": "Twirl", "opcode": 1, "capabilities": ["Int64"], "operands": [{"kind": "IdRef"}]}]}"#;
    let text = LIBRARY.replace("OpMemoryModel", "%set = OpExtInstImport \"Acme.Tricks\" OpMemoryModel");
    let text = text
        .replace("%action =", "%f = OpTypeFloat 32  %c = OpUndef %f  %action =")
        .replace("OpReturn", "%2 = OpExtInst %f %set Twirl %c OpReturn");
    let folder =
        folder(&[("a", &text), ("extinst.acme.tricks.grammar.json", json), ("g.json", json), ("bad.json", "{")]);
    expect(&folder, "as a", 1, &[]);
    expect(&folder, "as a --grammar extinst.acme.tricks.grammar.json", 0, &[]);
    expect(&folder, "dis out.spv --grammar Acme.Tricks=g.json", 0, &["Twirl"]);
    expect(&folder, "val out.spv --grammar Acme.Tricks=g.json", 1, &["Int64"]);
    expect(&folder, "edit out.spv --prune -o b", 1, &["--grammar"]);
    expect(&folder, "edit out.spv --prune -o b --grammar Acme.Tricks=g.json", 0, &[]);
    expect(&folder, "dis out.spv --grammar bad.json", 1, &["bad.json: not a usable grammar"]);
    expect(&folder, "dis out.spv --grammar none.json", 2, &["cannot read none.json"]);
}
