//! What a finding says, and which faults get one.

use crate::case::Case;
use crate::rules::rules_of;
use spvx::limits::MAX_FINDINGS;
use spvx::validate::{Finding, Rule};

fn findings(case: &str) -> Vec<Finding> {
    Case::parse(case).validate(true).unwrap_err().findings
}

fn example(rule: Rule) -> Finding {
    Case::all().iter().find(|case| case.rule == rule.name()).unwrap().validate(true).unwrap_err().findings.remove(0)
}

#[test]
fn a_finding_says_what_was_expected_and_found_and_marks_the_operand() {
    let finding = &findings("-: OpName %x \"sum\", %x = OpIAdd %uint %1 %f")[0];
    assert_eq!(
        finding.message,
        "Operand 2 of OpIAdd must be an integer scalar, vector or cooperative matrix, but %float_1 has type %float"
    );
    let excerpt = &finding.place.as_ref().unwrap().excerpt;
    assert_eq!(
        (&*excerpt.text, &excerpt.text[excerpt.mark.clone()]),
        ("%sum = OpIAdd %uint %uint_1 %float_1", "%float_1")
    );
    assert_eq!(finding.related[0].place.excerpt.text, "%float_1 = OpConstant %float 1");
}

#[test]
fn independent_faults_are_all_reported() {
    let case = "- vulkan1.3: %double = OpTypeFloat 64, %v = OpVariable %local_uint Function, OpStore %v %f
        %a = OpIAdd %uint %1 %f, %b = OpIAdd %uint %1 %f, %c = OpCompositeExtract %float %v3 3, OpKill, %dead = OpLabel";
    let expected = [
        Rule::TypeCapability,
        Rule::StoreType,
        Rule::OperandType,
        Rule::OperandType,
        Rule::CompositeIndex,
        Rule::Stage,
    ];
    assert_eq!(rules_of(Case::parse(case).validate(true)), expected);
}

#[test]
fn consequences_are_not() {
    for case in [
        "-: %a = OpIAdd %uint %1 %gone, %b = OpIAdd %uint %gone %a",
        "-: %a = OpIAdd %float %1 %1, %b = OpIAdd %uint %a %a",
        "-: %bad = OpTypeVector %void 2, %p = OpTypePointer Function %bad, %v = OpVariable %p Function, OpStore %v %v2",
        "-: %v = OpVariable %local_uint Function, %a = OpIAdd %uint %v %1",
        "-: %long = OpTypeInt 64 0, %signed = OpTypeInt 64 1",
        "-: OpMemberName %uint 0 \"a\", OpMemberName %uint 1 \"b\"",
        "- vulkan1.3 Vertex: OpDecorate %uint Location 0, %p = OpTypePointer Input %uint, %v = OpVariable %p Input",
    ] {
        assert_eq!(findings(case).len(), 1, "{case}: {:#?}", findings(case));
    }
}

#[test]
fn a_stage_limit_shows_the_call_path() {
    let finding = &findings(
        "- Vertex: OpName %a \"a\", OpName %b \"b\", %x = OpFunctionCall %void %a
        %a = OpFunction %void None %fn, %k = OpLabel, %y = OpFunctionCall %void %b, OpReturn, OpFunctionEnd
        %b = OpFunction %void None %fn, %l = OpLabel, OpKill, OpFunctionEnd",
    )[0];
    let ends: Vec<_> =
        finding.related.iter().map(|related| related.place.excerpt.text.rsplit(' ').next().unwrap()).collect();
    assert_eq!(ends, ["%b", "%a", "\"main\""]);
}

#[test]
fn the_source_line_comes_from_op_line_or_debug_information() {
    let faulty = "%x = OpIAdd %uint %1 %f";
    for position in [
        "OpSource GLSL 450 %file \"x = 1 + 1.0\", OpLine %file 1 1",
        "%set = OpExtInstImport \"NonSemantic.Shader.DebugInfo.100\", %text = OpString \"x = 1 + 1.0\"
        %source = OpExtInst %void %set DebugSource %file %text, %line = OpExtInst %void %set DebugLine %source %1 %1 %1 %1",
    ] {
        let finding = findings(&format!("-: %file = OpString \"a.comp\", {position}, {faulty}")).remove(0);
        let source = finding.place.unwrap().source.unwrap();
        assert_eq!((&*source.file, source.line, &*source.excerpt.unwrap().text), ("a.comp", 1, "x = 1 + 1.0"));
    }
}

#[test]
fn the_help_names_what_would_make_the_module_valid() {
    for (rule, help) in [
        (Rule::LayoutStraddle, "--scalar-block-layout"),
        (Rule::LayoutAlignment, "--relax-block-layout"),
        (Rule::BitWidth, "--allow-vulkan-32-bit-bitwise"),
        (Rule::TypeCapability, "OpCapability Float64"),
        (Rule::Extension, "SPV_KHR_storage_buffer_storage_class"),
    ] {
        assert!(example(rule).help.unwrap().contains(help), "{rule}");
    }
    assert_eq!(example(Rule::LayoutOverlap).help, None);
    let newer =
        findings("- vulkan1.2: OpEntryPoint GLCompute %main \"main\", OpExecutionModeId %main LocalSizeId %1 %1 %1");
    assert!(newer[0].help.as_ref().unwrap().contains("--allow-localsizeid"));
}

#[test]
fn only_vulkan_has_vuids() {
    assert_eq!(example(Rule::Recursion).vuid.unwrap().name(), "VUID-StandaloneSpirv-None-04634");
    assert_eq!(example(Rule::EntrySignature).vuid, None);
}

#[test]
fn findings_stop_at_their_limit() {
    let faults: String = (0..MAX_FINDINGS + 9).map(|index| format!("%x{index} = OpIAdd %uint %1 %f, ")).collect();
    let report = Case::parse(&format!("-: {faults}")).validate(true).unwrap_err();
    assert_eq!((report.findings.len(), report.is_truncated), (MAX_FINDINGS, true));
}

#[test]
fn control_characters_in_names_are_escaped() {
    let report =
        Case::parse("-: OpEntryPoint Vertex %main \"\x1b[2J\", OpKill, %dead = OpLabel").validate(true).unwrap_err();
    assert!(!report.to_string().contains('\x1b'), "{report:?}");
}

#[test]
fn images_of_64_bits_imply_those_integers_and_not_shaders() {
    let is_valid = |capability: &str| {
        let text = format!(
            "OpCapability Int64ImageEXT OpCapability Linkage {capability} OpExtension \"SPV_EXT_shader_image_int64\"
            OpMemoryModel Logical GLSL450 %long = OpTypeInt 64 0"
        );
        let module = spvx::text::assemble(text, &Default::default()).unwrap();
        spvx::validate::validate(&module, &Default::default()).is_ok()
    };
    assert_eq!([is_valid("OpCapability Shader"), is_valid("")], [true, false]);
}
