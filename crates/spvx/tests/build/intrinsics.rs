//! Intrinsics: against what glslang makes of `GL_EXT_spirv_intrinsics`, and with numbers that no grammar has.

use crate::tools::{assert_reference_accepts, glslang};
use crate::{built, requirements};
use spvx::binary::{Instruction, Module, Section, Value};
use spvx::build::{Builder, Decorator, Intrinsic, Member, Passing, Requirements, Storage};
use spvx::operands;
use spvx::spirv::*;
use spvx::target::Target;
use std::collections::BTreeSet;

/// An instruction with the declaration of each global in place of its id, and its type in place of each local.
fn spelled(module: &Module, instruction: Instruction) -> String {
    let operands = module.operands(instruction).map(|operand| match operand.unwrap().value {
        Value::Result(_) => String::new(),
        Value::Id(id) if module.def(id).offset() >= module.code_start() => {
            format!("<{}>", spelled(module, module.def(module.type_of(id))))
        }
        Value::Id(id) => format!("({})", spelled(module, module.def(id))),
        other => format!("{other:?}"),
    });
    format!("{} {}", instruction.op(), operands.collect::<Vec<_>>().join(" "))
}

/// The preamble, the decorations, the variables and each instruction with one of `ops`.
fn declarations(module: &Module, ops: &[Op]) -> BTreeSet<String> {
    let is_compared = |instruction: &Instruction| match Section::of(instruction.op(), module.grammar()) {
        // glslang adds this one unasked.
        Section::ExecutionModes if instruction.word(2) == ExecutionMode::LocalSize.0 => false,
        Section::Capabilities | Section::Extensions | Section::ExecutionModes | Section::Annotations => true,
        _ => {
            ops.contains(&instruction.op())
                || instruction.op() == Op::Variable && instruction.offset() < module.code_start()
        }
    };
    module.instructions().filter(is_compared).map(|instruction| spelled(module, instruction)).collect()
}

#[track_caller]
fn assert_same(ours: Builder, flags: &str, file: &str, source: &str, ops: &[Op]) {
    let (target, ours) = (ours.options().target(), ours.finish().unwrap());
    let source = format!("#version 460\n#extension GL_EXT_spirv_intrinsics : require\n{source}");
    let theirs = glslang(&format!("--target-env {target} {flags}"), file, &source);
    let (our_set, their_set) = (declarations(&ours, ops), declarations(&theirs, ops));
    assert!(ops.iter().all(|&op| ours.instructions().any(|instruction| instruction.op() == op)));
    assert!(
        our_set == their_set,
        "only ours: {:#?}\nonly glslang's: {:#?}",
        &our_set - &their_set,
        &their_set - &our_set
    );
    assert_reference_accepts(&ours, target);
}

#[test]
#[ignore = "needs glslang and spirv-val"]
fn instructions_modes_and_decorations_match_glslang() {
    let source = r#"
        spirv_execution_mode(extensions = ["SPV_EXT_shader_stencil_export"], capabilities = [5013], 5027);
        spirv_decorate(extensions = ["SPV_EXT_shader_stencil_export"], capabilities = [5013], 11, 5014) out int stencil;
        layout(location = 0) spirv_decorate_string(extensions = ["SPV_GOOGLE_hlsl_functionality1"], 5635, "DEPTH") in float depth;
        spirv_instruction(extensions = ["SPV_KHR_shader_clock"], capabilities = [5055], id = 5056) uvec2 clock(int scope);
        spirv_instruction(set = "GLSL.std.450", id = 35) float split(float x, spirv_by_reference float whole);
        spirv_instruction(id = 81) uint lane(uvec2 v, spirv_literal int index);
        void main() {
            float whole;
            split(depth, whole);
            stencil = int(lane(clock(3), 1)) + int(lane(clock(3), 1));
        }"#;
    const STENCIL: Requirements = Requirements::new(&["SPV_EXT_shader_stencil_export"], &[Capability(5013)]);
    const CLOCK: Intrinsic = Intrinsic::core(5056)
        .requiring(Requirements::new(&["SPV_KHR_shader_clock"], &[Capability(5055)]))
        .taking(&[Passing::Value]);
    const SPLIT: Intrinsic = Intrinsic::extended("GLSL.std.450", 35).taking(&[Passing::Value, Passing::Reference]);
    const LANE: Intrinsic = Intrinsic::core(81).taking(&[Passing::Value, Passing::Literal]);

    let mut b = Builder::new(Target::Vulkan1_2);
    let (void, int, uint, float) = (b.void(), b.i32(), b.u32(), b.f32());
    let main = b.begin_function(void, &[]);
    b.entry_point(ExecutionModel::Fragment, main, "main");
    b.execution_mode(main, ExecutionMode::OriginUpperLeft, &[]);
    b.intrinsic_mode(main, 5027, STENCIL, &[]);
    let (stencil, depth) = (b.global(StorageClass::Output, int, None), b.input(0, float));
    b.decorate(stencil, Decorator::intrinsic(11, STENCIL, operands![5014]));
    b.decorate(
        depth,
        Decorator::intrinsic(5635, Requirements::new(&["SPV_GOOGLE_hlsl_functionality1"], &[]), operands!["DEPTH"]),
    );
    let (whole, x, one, uvec2) = (b.local(float), b.load(depth), b.constant(1), b.vector(uint, 2));
    b.intrinsic(&SPLIT, float, operands![x, whole]);
    for _ in 0..2 {
        let time = b.intrinsic(&CLOCK, uvec2, operands![3]);
        let high = b.intrinsic(&LANE, uint, operands![time, one]);
        let high = b.bitcast(high, int);
        b.store(stencil, high);
    }
    b.end_function();
    assert_same(b, "", "a.frag", source, &[Op::ReadClockKHR, Op::ExtInst, Op::CompositeExtract]);
}

#[test]
#[ignore = "needs glslang and spirv-val"]
fn types_storage_classes_and_ids_match_glslang() {
    let source = r#"
        #define QUERY spirv_type(extensions = ["SPV_KHR_ray_query"], capabilities = [4472], id = 4472)
        const uint SIX = 6u;
        spirv_execution_mode_id(38, 8u, 4u, 2u);
        spirv_storage_class(4) spirv_type(id = 28, float, SIX) tile;
        spirv_decorate_id(27, 3u) spirv_storage_class(6) spirv_type(id = 23, float, 3) triple;
        spirv_instruction(id = 4474) void stop(spirv_by_reference QUERY query);
        spirv_instruction(id = 63) void copy(spirv_by_reference spirv_type(id = 28, float, SIX) to, spirv_by_reference spirv_type(id = 28, float, SIX) from);
        spirv_instruction(id = 61) vec3 read(spirv_by_reference spirv_type(id = 23, float, 3) from);
        void main() { QUERY query; stop(query); copy(tile, tile); read(triple); }"#;
    const QUERY: Intrinsic =
        Intrinsic::core(4472).requiring(Requirements::new(&["SPV_KHR_ray_query"], &[Capability(4472)]));

    let mut b = Builder::new(Target::Vulkan1_3);
    let (void, float) = (b.void(), b.f32());
    let main = b.begin_function(void, &[]);
    b.entry_point(ExecutionModel::GLCompute, main, "main");
    let [x, y, z, six] = [8u32, 4, 2, 6].map(|value| b.constant(value));
    b.intrinsic_mode(main, 38, Requirements::NONE, operands![x, y, z]);
    let (array, vec3) = (
        b.intrinsic_type(&Intrinsic::core(28), operands![float, six]),
        b.intrinsic_type(&Intrinsic::core(23), operands![float, 3]),
    );
    assert_eq!((array, vec3), (b.array(float, 6), b.vector(float, 3)));
    let [tile, triple] =
        [(4, array), (6, vec3)].map(|(class, ty)| b.global(Storage::intrinsic(class, Requirements::NONE), ty, None));
    b.decorate(triple, Decorator::intrinsic(27, Requirements::NONE, operands![Scope::Subgroup]));
    let query = b.intrinsic_type(&QUERY, &[]);
    let query = b.local(query);
    b.intrinsic(&Intrinsic::core(4474).taking(&[Passing::Reference]), void, operands![query]);
    b.intrinsic(&Intrinsic::core(63).taking(&[Passing::Reference; 2]), void, operands![tile, tile]);
    b.intrinsic(&Intrinsic::core(61), vec3, operands![triple]);
    b.end_function();
    assert_same(b, "", "a.comp", source, &[Op::TypeRayQueryKHR, Op::TypeArray, Op::CopyMemory]);
}

#[test]
fn numbers_newer_than_the_grammar_land_in_their_sections() {
    const NEW: Requirements = Requirements::new(&["SPV_ACME_future"], &[Capability(90_000)]);
    let mut ids = None;
    let module = built(Target::Vulkan1_3, |b| {
        let (void, float, seven, main) = (b.void(), b.f32(), b.constant(7u32), b.current_function().unwrap());
        let [ty, again, other] = [1, 1, 2]
            .map(|literal| b.intrinsic_type(&Intrinsic::core(60_000).requiring(NEW), operands![float, seven, literal]));
        assert!(ty == again && ty != other);
        let variable = b.global(Storage::intrinsic(90_001, NEW), ty, None);
        let value = b.load(variable);
        let passing = [Passing::Value, Passing::Reference, Passing::Literal, Passing::Literal];
        b.intrinsic(
            &Intrinsic::core(60_001).requiring(NEW).taking(&passing),
            void,
            operands![value, variable, seven, 1.5f32],
        );
        b.intrinsic(&Intrinsic::extended("Acme.Tricks", 9), float, operands![value, 5]);
        b.intrinsic(&Intrinsic::core(60_002).in_section(Section::Declarations), float, operands![seven]);
        b.intrinsic(&Intrinsic::core(Op::ModuleProcessed.0), void, operands!["by hand"]);
        for operands in [operands![3], operands![seven], operands!["text"], operands![3]] {
            b.decorate(variable, Decorator::intrinsic(90_002, NEW, operands));
        }
        b.structure("", [Member::from(float).with(Decorator::intrinsic(90_003, NEW, operands!["text"]))]);
        b.intrinsic_mode(main, 90_004, NEW, operands![seven]);
        ids = Some([value, variable].map(|handle| handle.id().0));
    });
    assert_eq!(requirements(&module), "90000 SPV_ACME_future Shader");
    let [value, variable] = ids.unwrap();
    let statement = module.code().find(|instruction| instruction.op() == Op(60_001)).unwrap();
    assert_eq!(statement.words_from(1), [value, variable, 7, 1.5f32.to_bits()]);
    let globals: Vec<_> = module.globals().map(|instruction| instruction.op()).collect();
    let start = globals.iter().position(|&op| op == Op::ExecutionModeId).unwrap();
    let expected = [
        Op::ExecutionMode,
        Op::ModuleProcessed,
        Op::Decorate,
        Op::DecorateId,
        Op::DecorateString,
        Op::MemberDecorateString,
        Op::TypeVoid,
    ];
    assert_eq!(globals[start + 1..][..7], expected);
    assert!(globals.contains(&Op(60_002)) && module.imports().any(|(_, name)| name == "Acme.Tricks"));
    assert!(module.entry_points().next().unwrap().interface().eq([Id(variable)]));
}
