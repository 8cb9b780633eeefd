//! Control-flow graphs.

use crate::{assemble, tools};
use spvx::target::Target;
use spvx::transform::control_flow_graphs;

fn drawing() -> String {
    let text = r#"OpEntryPoint Fragment %1 "a\"]\\N&lt;
"  %2 = OpTypeInt 64 1  %3 = OpConstant %2 1
        %1 = OpFunction %2 None %2  %4 = OpLabel  OpBranch %5
        %5 = OpLabel  OpLoopMerge %6 %7 None  OpBranchConditional %3 %8 %6
        %8 = OpLabel  OpSelectionMerge %9 None  OpSwitch %3 %9 -1 %10 5000000000 %10
        %10 = OpLabel  OpKill  %9 = OpLabel  OpBranch %7  %7 = OpLabel  OpBranch %5  %6 = OpLabel  OpReturn  OpFunctionEnd"#;
    control_flow_graphs(&assemble(Target::Universal1_0, text), |_| true)
}

#[test]
fn branches_merges_and_continues_are_marked() {
    let drawing = drawing();
    let expected = [
        r#"5 -> 6 [label=" merge", style=dashed"#,
        r#"5 -> 7 [label=" continue", style=dotted"#,
        r#"5 -> 6 [label=" false"]"#,
        r#"8 -> 10 [label=" -1, 5000000000"]"#,
        r#"%10\nOpKill"#,
        r#"entry point a\"]\\N&amp;lt;\\n""#,
    ];
    expected.iter().for_each(|part| assert!(drawing.contains(part), "{part} in {drawing}"));
}

#[test]
#[ignore = "needs dot"]
fn graphviz_shows_a_name_as_it_is() {
    let svg = tools::run("dot -Tsvg a.dot -o out.spv", &[("a.dot", drawing().as_bytes())]).unwrap();
    assert!(String::from_utf8(svg).unwrap().contains(r"a&quot;]\N&amp;lt;\n"));
}
