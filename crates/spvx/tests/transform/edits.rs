//! Stripping, pruning, entry points, ids and bindings.

use crate::{assemble, assert_holds, tools};
use spvx::binary::{ByteOrder, Module};
use spvx::spirv::ExecutionModel;
use spvx::target::Target;
use spvx::transform::{self, Slot, Strip, TransformError};

pub const KITCHEN: &str = include_str!("kitchen.spvasm");

pub fn kitchen() -> Module<'static> {
    assemble(Target::Universal1_4, KITCHEN)
}

fn moves(pairs: &[[u32; 4]]) -> Vec<(Slot, Slot)> {
    pairs.iter().map(|&[a, b, c, d]| (Slot { set: a, binding: b }, Slot { set: c, binding: d })).collect()
}

#[test]
fn each_kind_goes_alone() {
    let kinds: [(Strip, &[&str]); 7] = [
        (Strip::SOURCE, &["secret text", "a tool"]),
        (Strip::LINES, &["OpLine", "OpNoLine"]),
        (Strip::NAMES, &["OpName", "OpMemberName"]),
        (Strip::NON_SEMANTIC, &["Acme", "a note"]),
        (Strip::HLSL, &["GOOGLE", "SV_Target"]),
        (Strip::DEBUG_PRINTF, &["DebugPrintf", "value %u"]),
        (Strip::CLSPV_REFLECTION, &["Clspv", "OpString \"main\""]),
    ];
    for (kind, gone) in kinds {
        let others = kinds.iter().filter(|other| other.0 != kind).flat_map(|other| other.1.iter().copied());
        let present: Vec<_> = others.chain(["shared.hlsl", "non_semantic_info"]).collect();
        assert_holds(&transform::strip(&kitchen(), kind).unwrap(), &present, gone);
    }
}

#[test]
fn a_function_stays_if_an_id_within_it_must() {
    let text = r#"OpCapability Shader  OpCapability Linkage  OpMemoryModel Logical GLSL450
        OpDecorate %inner LinkageAttributes "inner" Export
        %void = OpTypeVoid  %fn = OpTypeFunction %void  %bool = OpTypeBool
        %f = OpFunction %void None %fn  %start = OpLabel  %inner = OpUndef %bool  OpReturn  OpFunctionEnd"#;
    assert_holds(&transform::prune(&assemble(Target::Universal1_3, text)).unwrap(), &["OpUndef %bool"], &[]);
}

#[test]
fn all_spares_printf_and_clspv() {
    let stripped = transform::strip(&kitchen(), Strip::ALL).unwrap();
    assert_holds(&stripped, &["value %u", "ArgumentStorageBuffer"], &["shared.hlsl", "OpName", "Acme"]);
    let bare = transform::strip(&stripped, Strip::DEBUG_PRINTF | Strip::CLSPV_REFLECTION).unwrap();
    assert_holds(&bare, &[], &["OpString", "OpExtension", "NonSemantic"]);
}

#[test]
fn pruning_keeps_what_others_can_see() {
    let pruned = transform::prune(&kitchen()).unwrap();
    let present = ["\"main\" %data\n", "%color %ignored %other", "SpecId 9", "a note", " %data %other\n", " 3 4"];
    assert_holds(&pruned, &present, &["dead", "Lonely", "777", "idle", "OpTypeFloat", "GLSL.std", " 40 1"]);
    assert_eq!(transform::prune(&pruned).unwrap().words(), pruned.words());
}

#[test]
fn pruning_keeps_exports_and_cycles_of_types() {
    let text = r#"OpCapability Addresses OpCapability Kernel OpCapability Linkage OpMemoryModel Physical32 OpenCL
        OpName %Gone "Gone"  OpDecorate %f LinkageAttributes "f" Export  OpDecorate %g LinkageAttributes "g" Import
        OpTypeForwardPointer %p CrossWorkgroup  %Node = OpTypeStruct %p  %p = OpTypePointer CrossWorkgroup %Node
        OpTypeForwardPointer %q Workgroup  %Gone = OpTypeStruct %q  %q = OpTypePointer Workgroup %Gone
        %void = OpTypeVoid  %t = OpTypeFunction %void %p
        %g = OpFunction %void None %t  %b = OpFunctionParameter %p  OpFunctionEnd
        %f = OpFunction %void None %t  %a = OpFunctionParameter %p  %l = OpLabel  OpReturn  OpFunctionEnd"#;
    let pruned = transform::prune(&assemble(Target::Universal1_2, text)).unwrap();
    assert_holds(
        &pruned,
        &["Export", "OpTypeForwardPointer", "OpFunctionParameter"],
        &["Gone", "Import", " Workgroup"],
    );
}

#[test]
fn one_entry_point_is_kept() {
    let keep = |module: &Module<'static>, name, model| transform::keep_entry_point(module, name, model);
    assert_holds(
        &keep(&kitchen(), "paint", None).unwrap(),
        &["OriginUpperLeft"],
        &["LocalSize", "data", "Clspv", "Printf"],
    );
    assert_holds(&keep(&kitchen(), "main", None).unwrap(), &["ArgumentStorageBuffer"], &["Fragment", "color"]);
    assert!(keep(&kitchen(), "mian", None).unwrap_err().to_string().contains("`main` (GLCompute), `paint` (Fragment)"));
    let twins = transform::rename_entry_points(&kitchen(), &[("paint", "main")]).unwrap();
    assert!(matches!(keep(&twins, "main", None), Err(TransformError::AmbiguousEntryPoint { .. })));
    assert_holds(&keep(&twins, "main", Some(ExecutionModel::Fragment)).unwrap(), &["Fragment"], &["GLCompute"]);
}

#[test]
fn renaming_takes_clspv_along_and_refuses_a_clash() {
    let swapped = transform::rename_entry_points(&kitchen(), &[("main", "paint"), ("paint", "main")]).unwrap();
    assert_holds(&swapped, &["\"paint\" %data %idle", "\"main\" %color", "OpString \"paint\""], &[]);
    let alike = assemble(Target::Universal1_4, &KITCHEN.replace("Fragment", "GLCompute"));
    assert!(matches!(
        transform::rename_entry_points(&alike, &[("paint", "main")]),
        Err(TransformError::EntryPointClash { .. })
    ));
}

#[test]
fn rebinding_moves_all_at_once() {
    let moved = transform::rebind(&kitchen(), &moves(&[[0, 0, 3, 2], [0, 2, 0, 0]])).unwrap();
    let present = [
        "%data DescriptorSet 3",
        "%data Binding 2",
        "%idle DescriptorSet 0",
        "%other Binding 0",
        "%uint_0 %uint_3 %uint_2",
    ];
    assert_holds(&moved, &present, &[]);
    let refusal = |pairs| transform::rebind(&kitchen(), &moves(pairs)).unwrap_err().to_string();
    assert_eq!(refusal(&[[0, 0, 0, 1]]), "`data` (from 0:0) and `idle` (from 0:1) would both be at 0:1");
    assert!(refusal(&[[0, 0, 5, 5], [0, 1, 5, 5]]).contains("both be at 5:5"));
    assert!(refusal(&[[4, 4, 0, 9]]).contains("0:0, 0:1, 0:2"));
    assert!(refusal(&[[0, 0, 1, 0], [0, 0, 2, 0]]).contains("twice"));
}

#[test]
fn compacting_closes_the_gaps_and_keeps_the_byte_order() {
    let pruned = transform::prune(&kitchen().with_byte_order(ByteOrder::Big)).unwrap();
    let compact = transform::compact_ids(&pruned).unwrap();
    let results = compact.instructions().filter_map(|instruction| instruction.result_id()).count();
    assert!(compact.header().bound as usize == results + 1 && compact.header().bound < pruned.header().bound);
    assert_eq!(compact.byte_order(), ByteOrder::Big);
}

#[test]
#[ignore = "needs spirv-opt"]
fn compacting_numbers_as_the_reference_does() {
    let pruned = transform::prune(&kitchen()).unwrap();
    let pruned = transform::strip(&pruned, Strip::LINES).unwrap();
    let theirs = tools::run("spirv-opt --compact-ids a.spv -o out.spv", &[("a.spv", &pruned.to_bytes())]).unwrap();
    assert_eq!(tools::listing(&transform::compact_ids(&pruned).unwrap()), tools::listing(&tools::owned(&theirs)));
}

#[test]
fn unknown_instructions_stop_only_the_edits_that_need_their_ids() {
    let module = assemble(Target::Universal1_4, &KITCHEN.replace("OpNoLine", "OpNoLine !0x0002EA60 %spare"));
    for refused in
        [transform::prune(&module), transform::compact_ids(&module), transform::strip(&module, Strip::SOURCE)]
    {
        assert!(refused.unwrap_err().to_string().contains("opcode 60000"));
    }
    transform::strip(&module, Strip::NAMES | Strip::HLSL).unwrap();
    transform::rebind(&module, &moves(&[[0, 1, 1, 1]])).unwrap();
    transform::rename_entry_points(&module, &[("paint", "draw")]).unwrap();
}
