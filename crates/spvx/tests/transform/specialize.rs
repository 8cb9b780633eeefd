//! Freezing specialization constants.

use crate::{assemble, assert_holds};
use spvx::analysis::evaluate::{Assignment, Unset};
use spvx::binary::Module;
use spvx::target::Target;
use spvx::transform::{self, TransformError};

pub const TEXT: &str = r#"OpCapability Shader OpCapability Linkage OpCapability Int64 OpMemoryModel Logical GLSL450
    OpName %a "a"  OpName %b "b"  OpName %square "square"  OpName %sum "sum"  OpName %pair "pair"  OpName %twice "twice"
    OpName %mixed "mixed"  OpName %ratio "ratio"  OpName %flag "flag"  OpName %wide "wide"  OpName %holed "holed"
    OpDecorate %a SpecId 0  OpDecorate %b SpecId 1  OpDecorate %flag SpecId 2  OpDecorate %wide SpecId 3
    %int = OpTypeInt 32 1  %long = OpTypeInt 64 1  %bool = OpTypeBool  %int2 = OpTypeVector %int 2
    %a = OpSpecConstant %int 3  %b = OpSpecConstant %int 0  %flag = OpSpecConstantTrue %bool  %wide = OpSpecConstant %long 1
    %square = OpSpecConstantOp %int IMul %a %a  %sum = OpSpecConstantOp %int IAdd %square %b
    %ratio = OpSpecConstantOp %int SDiv %a %b
    %pair = OpSpecConstantComposite %int2 %a %square  %mixed = OpSpecConstantComposite %int2 %a %b
    %twice = OpSpecConstantOp %int2 IAdd %pair %pair
    %holed = OpSpecConstantOp %int2 VectorShuffle %pair %pair 1 4294967295
    %array = OpTypeArray %int %a"#;

fn specialized(values: &[&str], unset: Unset) -> Result<Module<'static>, TransformError> {
    let values = values.iter().map(|value| value.parse::<Assignment>().unwrap()).collect();
    transform::specialize(&assemble(Target::Universal1_3, TEXT), &values, unset)
}

#[test]
fn the_chosen_constants_fold_and_the_rest_stay_open() {
    let present = [
        "%a = OpConstant %int 5",
        "%square = OpConstant %int 25",
        "%pair = OpConstantComposite %v2int %a %square",
        "%twice = OpConstantComposite %v2int %int_10 %int_50",
        "%holed = OpConstantComposite",
        "%flag = OpConstantFalse",
        "%wide = OpConstant %long -5000000000",
        "%sum = OpSpecConstantOp",
        "%mixed = OpSpecConstantComposite",
        "%b SpecId 1",
    ];
    assert_holds(
        &specialized(&["0=5", "2=false", "3=-5000000000"], Unset::Open).unwrap(),
        &present,
        &["SpecId 0", "SpecId 2"],
    );
}

#[test]
fn freezing_all_leaves_only_what_has_no_value() {
    let present = ["%sum = OpConstant %int 9", "%mixed = OpConstantComposite", "%ratio = OpSpecConstantOp"];
    assert_holds(&specialized(&[], Unset::Default).unwrap(), &present, &["SpecId"]);
    assert_holds(&specialized(&["1=2"], Unset::Default).unwrap(), &["%ratio = OpConstant %int 1"], &["OpSpec"]);
}

#[test]
fn wrong_values_are_refused() {
    assert!(specialized(&["8=1"], Unset::Open).unwrap_err().to_string().contains("0, 1, 2, 3"));
    assert!(matches!(specialized(&["0=1.5"], Unset::Open), Err(TransformError::Specialization(_))));
    assert!(matches!(specialized(&["0=0"], Unset::Open), Err(TransformError::InvalidSpecialization { .. })));
}
