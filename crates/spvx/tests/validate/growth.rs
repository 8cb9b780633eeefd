//! Shapes that would take forever, or overflow the stack, if the validator followed each path through them.

use crate::case::Case;
use spvx::validate::{Options, validate};

fn repeat(count: usize, part: impl Fn(usize, usize) -> String) -> String {
    (0..count).map(|index| part(index, index + 1) + "\n").collect()
}

fn assert_valid_on_a_small_stack(case: String) {
    let case = Case::parse(&case);
    let (module, options) = (case.module(false), Options::new(case.target));
    let thread = std::thread::Builder::new().stack_size(256 << 10).spawn(move || validate(&module, &options));
    assert_eq!(thread.unwrap().join().unwrap(), Ok(()));
}

#[test]
fn nested_and_chained_selections() {
    let open = repeat(1000, |i, j| {
        format!("OpSelectionMerge %m{i} None, OpBranchConditional %yes %b{j} %m{i}, %b{j} = OpLabel")
    });
    let close = repeat(1000, |i, _| format!("OpBranch %m{0}, %m{0} = OpLabel", 999 - i));
    let chain = repeat(5000, |i, _| {
        format!(
            "OpSelectionMerge %e{i} None, OpBranchConditional %yes %t{i} %e{i}, %t{i} = OpLabel, OpBranch %e{i}, %e{i} = OpLabel"
        )
    });
    assert_valid_on_a_small_stack(format!("-: {open}{close}{chain}"));
}

#[test]
fn structures_that_share_their_members() {
    let types = repeat(200, |i, j| format!("%s{j} = OpTypeStruct %s{i} %s{i}, %t{j} = OpTypeStruct %t{i} %t{i}"));
    assert_valid_on_a_small_stack(format!(
        "- vulkan1.3: %s0 = OpTypeStruct %uint, %t0 = OpTypeStruct %uint, {types}
        %p = OpTypePointer Private %s200, %v = OpVariable %p Private, %x = OpLoad %s200 %v, %y = OpCopyLogical %t200 %x"
    ));
}

#[test]
fn many_entry_points_over_shared_callees() {
    let entries = repeat(2000, |i, _| format!("OpEntryPoint Vertex %e{i} \"e{i}\""));
    let function = |name: String, callee: String| {
        format!(
            "%{name} = OpFunction %void None %fn, %{name}l = OpLabel, %{name}a = OpFunctionCall %void %{callee}
            %{name}b = OpFunctionCall %void %{callee}, OpReturn, OpFunctionEnd"
        )
    };
    let roots = repeat(2000, |i, _| function(format!("e{i}"), "f0".into()));
    let callees =
        repeat(5000, |i, j| function(format!("f{i}"), if j == 5000 { "main".into() } else { format!("f{j}") }));
    assert_valid_on_a_small_stack(format!("- vulkan1.3: {entries}{roots}{callees}"));
}

#[test]
fn a_fault_under_many_entry_points_is_found_once() {
    let entries = repeat(3000, |i, _| format!("OpEntryPoint Vertex %f{i} \"e{i}\""));
    let roots = repeat(3000, |i, _| {
        format!(
            "%f{i} = OpFunction %void None %fn, %l{i} = OpLabel, %c{i} = OpFunctionCall %void %main, OpReturn, OpFunctionEnd"
        )
    });
    let report = Case::parse(&format!("-: {entries}OpKill, %dead = OpLabel, {roots}")).validate(true).unwrap_err();
    assert_eq!(report.findings.len(), 1);
}

#[test]
fn the_longest_array() {
    assert_valid_on_a_small_stack(
        "- vulkan1.3 Vertex: %most = OpConstant %uint 4294967295, %a = OpTypeArray %vec3 %most, %b = OpTypeArray %vec4 %most
        OpDecorate %a ArrayStride 16, OpDecorate %s Block, OpMemberDecorate %s 0 Offset 0, OpDecorate %out Location 0
        %s = OpTypeStruct %a, %p = OpTypePointer PushConstant %s, %v = OpVariable %p PushConstant
        %q = OpTypePointer Output %b, %out = OpVariable %q Output"
            .into(),
    );
}
