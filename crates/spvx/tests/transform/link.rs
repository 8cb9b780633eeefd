//! The linker.

use crate::{assemble, assert_holds, tools};
use spvx::binary::Module;
use spvx::spirv::Op;
use spvx::target::Target;
use spvx::transform::{self, LinkError, LinkOptions};

const PLAIN: LinkOptions = LinkOptions {
    create_library: false,
    allow_partial_linkage: false,
    allow_pointer_mismatch: false,
    use_highest_version: false,
};
const LIBRARY: LinkOptions = LinkOptions { create_library: true, ..PLAIN };

/// A kernel module with a list type that points to itself.
fn kernel(header: &str, rest: &str) -> Module<'static> {
    let text = format!(
        r#"OpCapability Addresses OpCapability Kernel OpCapability Linkage OpExtension "SPV_KHR_linkonce_odr"
        %cl = OpExtInstImport "OpenCL.std"  OpMemoryModel Physical32 OpenCL  {header}
        OpTypeForwardPointer %list CrossWorkgroup  %uint = OpTypeInt 32 0  %four = OpConstant %uint 4
        %array = OpTypeArray %uint %four  %Node = OpTypeStruct %array %list  %list = OpTypePointer CrossWorkgroup %Node
        %to_uint = OpTypePointer CrossWorkgroup %uint  %void = OpTypeVoid  %visitor = OpTypeFunction %void %list  {rest}"#
    );
    assemble(Target::Universal1_2, &text)
}

/// It imports `visit`, which takes a `parameter`, and `count`, whose address initializes a variable of its own.
pub fn user(parameter: &str) -> Module<'static> {
    kernel(
        r#"OpEntryPoint Kernel %main "main"  OpName %p "imported_parameter"
        OpDecorate %visit LinkageAttributes "visit" Import  OpDecorate %count LinkageAttributes "count" Import"#,
        &format!(
            "%count = OpVariable %to_uint CrossWorkgroup  %to_pointer = OpTypePointer CrossWorkgroup %to_uint
            %address = OpVariable %to_pointer CrossWorkgroup %count  %null = OpConstantNull {parameter}
            %imported = OpTypeFunction %uint {parameter}  %action = OpTypeFunction %void
            %visit = OpFunction %uint None %imported  %p = OpFunctionParameter {parameter}  OpFunctionEnd
            %main = OpFunction %void None %action  %1 = OpLabel  %2 = OpFunctionCall %uint %visit %null  OpReturn  OpFunctionEnd"
        ),
    )
}

pub fn library(linkage: &str) -> Module<'static> {
    kernel(
        &format!(r#"OpName %visit "visit"  OpName %2 "loaded"  OpDecorate %visit LinkageAttributes "visit" {linkage}  OpDecorate %count LinkageAttributes "count" {linkage}"#),
        "%seven = OpConstant %uint 7  %count = OpVariable %to_uint CrossWorkgroup %seven  %t = OpTypeFunction %uint %list
        %visit = OpFunction %uint None %t  %p = OpFunctionParameter %list  %1 = OpLabel  %2 = OpLoad %uint %count  OpReturnValue %2  OpFunctionEnd",
    )
}

fn link(modules: &[Module<'static>], options: LinkOptions) -> Result<Module<'static>, LinkError> {
    transform::link(&["a.spv", "b.spv", "c.spv"].into_iter().zip(modules).collect::<Vec<_>>(), &options)
}

fn count(module: &Module, op: Op) -> usize {
    module.instructions().filter(|instruction| instruction.op() == op).count()
}

#[test]
fn imports_meet_their_exports_in_either_order() {
    for modules in [[user("%list"), library("Export")], [library("Export"), user("%list")]] {
        let linked = link(&modules, PLAIN).unwrap();
        assert_holds(&linked, &["OpFunctionCall %uint %visit"], &["Linkage", "imported_parameter"]);
        let ops =
            [Op::Function, Op::Variable, Op::TypeStruct, Op::TypeForwardPointer, Op::ExtInstImport, Op::Extension];
        assert_eq!(ops.map(|op| count(&linked, op)), [2, 2, 1, 1, 1, 1]);
    }
}

#[test]
fn libraries_and_partial_results_link_again() {
    let both = link(&[user("%list"), library("Export")], LIBRARY).unwrap();
    assert_holds(&both, &["\"visit\" Export"], &["\" Import"]);
    let partial = link(&[kernel("", ""), user("%list")], LinkOptions { allow_partial_linkage: true, ..PLAIN }).unwrap();
    assert_holds(&partial, &["\"visit\" Import"], &[]);
    assert_holds(&link(&[partial, library("Export")], PLAIN).unwrap(), &[], &["Linkage"]);
}

#[test]
fn link_once_keeps_one_definition() {
    let linked = link(&[library("LinkOnceODR"), user("%list"), library("LinkOnceODR")], LIBRARY).unwrap();
    assert_holds(&linked, &["\"visit\" LinkOnceODR"], &[]);
    assert_eq!([Op::Function, Op::Variable, Op::Name].map(|op| count(&linked, op)), [2, 2, 2]);
}

#[test]
fn faults_name_the_symbol_and_its_files() {
    let fault = |modules: &[_]| link(modules, PLAIN).unwrap_err().to_string();
    let missing =
        "nothing exports `count`, which is imported by b.spv\nnothing exports `visit`, which is imported by b.spv";
    assert_eq!(fault(&[kernel("", ""), user("%list")]), missing);
    assert_eq!(
        fault(&[library("Export"), kernel("", ""), library("LinkOnceODR")]),
        "`visit` is defined in both a.spv and c.spv"
    );
    assert!(
        fault(&[user("%to_uint"), library("Export")])
            .starts_with("`visit` in a.spv does not match its definition in b.spv: its type is")
    );
    assert!(
        fault(&[user("%list"), library("Export  OpDecorate %count Alignment 8")]).ends_with("decoration Alignment")
    );
    assert!(fault(&[user("%list"), library("Export  OpDecorate %Node CPacked")]).contains("`visit`"));
    assert_eq!(fault(&[user("%list"), user("%list")]), "both a.spv and b.spv have a Kernel entry point `main`");
    assert!(
        fault(&[user("%list"), compute(Target::Universal1_2, "x", "")])
            .contains("Physical32 in a.spv, but Logical in b.spv")
    );
    assert!(fault(&[kernel("", "%x = OpTypeVector %nothing 2")]).contains("never defined"));
}

#[test]
fn mismatched_pointers_are_cast_on_request() {
    let linked =
        link(&[user("%to_uint"), library("Export")], LinkOptions { allow_pointer_mismatch: true, ..PLAIN }).unwrap();
    assert_holds(&linked, &["OpBitcast"], &[]);
}

#[test]
fn cycles_of_types_merge_only_if_equal_all_round() {
    let ring = |last: &str| {
        let rest = format!(
            "OpTypeForwardPointer %p Workgroup  OpTypeForwardPointer %q Workgroup  %A = OpTypeStruct %q %uint
            %B = OpTypeStruct %p {last}  %p = OpTypePointer Workgroup %A  %q = OpTypePointer Workgroup %B"
        );
        kernel("", &rest)
    };
    for (other, structures) in [("%array", 3), ("%to_uint", 5)] {
        let linked = link(&[ring("%array"), ring(other)], LIBRARY).unwrap();
        assert_holds(&linked, &[], &[]);
        assert_eq!(count(&linked, Op::TypeStruct), structures);
    }
}

/// A compute shader with a `BufferBlock`, a private variable and a `WorkgroupSize` of 8.
fn compute(target: Target, name: &str, size: &str) -> Module<'static> {
    let text = format!(
        r#"OpCapability Shader OpMemoryModel Logical GLSL450  OpEntryPoint GLCompute %main "{name}"
        OpExecutionMode %main LocalSize 1 1 1  OpName %buffer "buffer"  OpName %own "own"  OpName %main "{name}"
        OpDecorate %B BufferBlock  OpMemberDecorate %B 0 Offset 0  OpDecorate %buffer DescriptorSet 0  OpDecorate %buffer Binding 0
        OpDecorate %size BuiltIn WorkgroupSize
        %void = OpTypeVoid  %action = OpTypeFunction %void  %uint = OpTypeInt 32 0  %uint3 = OpTypeVector %uint 3
        %zero = OpConstant %uint 0  %eight = Op{size}Constant %uint 8  %size = Op{size}ConstantComposite %uint3 %eight %eight %eight
        %B = OpTypeStruct %uint  %to_B = OpTypePointer Uniform %B  %to_uint = OpTypePointer Uniform %uint
        %private = OpTypePointer Private %uint  %buffer = OpVariable %to_B Uniform  %own = OpVariable %private Private
        %main = OpFunction %void None %action  %1 = OpLabel  %2 = OpAccessChain %to_uint %buffer %zero
        OpCopyMemory %2 %own  OpReturn  OpFunctionEnd"#
    );
    assemble(target, &text)
}

#[test]
fn a_higher_version_brings_interfaces_and_storage_buffers() {
    let newer =
        assemble(Target::Universal1_5, "OpCapability Shader OpCapability Linkage OpMemoryModel Logical GLSL450");
    let modules = [compute(Target::Universal1_0, "old", ""), newer];
    assert!(link(&modules, PLAIN).unwrap_err().to_string().contains("1.0 in a.spv, but 1.5 in b.spv"));
    let linked = link(&modules, LinkOptions { use_highest_version: true, ..PLAIN }).unwrap();
    assert_holds(
        &linked,
        &["\"old\" %buffer %own", "OpAccessChain %_ptr_StorageBuffer_uint", "WorkgroupSize"],
        &["BufferBlock"],
    );
}

#[test]
fn each_compute_shader_keeps_its_workgroup_size() {
    let shader = |name, size| compute(Target::Universal1_0, name, size);
    let linked = link(&[shader("one", ""), shader("two", "")], PLAIN).unwrap();
    assert_holds(&linked, &["%one LocalSize 8 8 8", "%two LocalSize 8 8 8"], &["WorkgroupSize", "1 1 1"]);
    assert!(
        link(&[shader("one", ""), shader("two", "Spec")], PLAIN)
            .unwrap_err()
            .to_string()
            .starts_with("b.spv: its WorkgroupSize")
    );
}

#[test]
#[ignore = "needs spirv-link"]
fn the_reference_gives_the_same_verdicts_and_symbols() {
    let flags = [
        ("", PLAIN),
        ("--create-library", LIBRARY),
        ("--allow-partial-linkage", LinkOptions { allow_partial_linkage: true, ..PLAIN }),
        ("--allow-pointer-mismatch", LinkOptions { allow_pointer_mismatch: true, ..PLAIN }),
    ];
    let inputs = [user("%list"), user("%to_uint"), library("Export"), library("LinkOnceODR"), kernel("", "")];
    // The reference keeps the spare copies of link-once symbols, so each symbol counts once.
    let summary = |module: &Module| [Op::FunctionCall, Op::EntryPoint, Op::Bitcast].map(|op| count(module, op));
    let symbols = |module: &Module| {
        module.decorations().map(|linkage| linkage.operands.to_vec()).collect::<std::collections::BTreeSet<_>>()
    };
    let summary = |module: &Module| (summary(module), symbols(module));
    for (flag, options) in flags {
        for (first, second) in inputs.iter().flat_map(|first| inputs.iter().map(move |second| (first, second))) {
            let files = [("a.spv", &*first.to_bytes()), ("b.spv", &*second.to_bytes())];
            let theirs = tools::run(&format!("spirv-link {flag} a.spv b.spv"), &files)
                .map(|bytes| summary(&tools::owned(&bytes)));
            let ours = link(&[first.clone(), second.clone()], options).map(|module| summary(&module));
            assert_eq!(
                ours.as_ref().ok(),
                theirs.as_ref().ok(),
                "{flag}: {ours:?} {theirs:?}\n{}\n{}",
                tools::listing(first),
                tools::listing(second)
            );
        }
    }
}
