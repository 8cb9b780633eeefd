//! Corrupt and hostile modules give an answer or an error, and soon.

use crate::shaders::{function, module};
use spvx::binary::Module;
use spvx::limits::MAX_NESTING;
use spvx::reflect::emit::{Language, Options, emit};
use spvx::reflect::{Error, Pipeline, Reflection, Requirements};

/// Everything that a caller can do with a result.
fn exercise(shader: &Reflection) {
    Pipeline::new(&shader.shaders().chain(shader.shaders().take(1)).collect::<Vec<_>>());
    Requirements::of([shader]);
    _ = emit([shader], &Options::new(Language::Rust));
    shader.bindings.iter().for_each(|binding| _ = shader.type_name(binding.ty));
    #[cfg(all(feature = "serde", feature = "grammar-json"))]
    serde_json::to_string(shader).unwrap();
}

#[test]
fn corrupted_modules() {
    let globals = r#"OpEntryPoint Geometry %main "main" %in %a  OpEntryPoint GLCompute %main "other" %push  OpSource HLSL 1
        OpExecutionModeId %main LocalSizeId %n %n %u1  OpDecorate %n SpecId 0  OpDecorate %in Location 1  OpDecorate %Two ArrayStride 48
        OpMemberDecorate %Big 0 MatrixStride 16  OpMemberDecorate %Big 1 Offset 96  OpDecorate %heap BuiltIn ResourceHeapEXT
        OpDecorate %size BuiltIn WorkgroupSize  OpTypeForwardPointer %Ref PhysicalStorageBuffer
        %n = OpSpecConstant %uint 2  %nn = OpSpecConstantComposite %uvec3 %n %n %n  %size = OpSpecConstantOp %uvec3 CompositeInsert %u1 %nn 2
        %half = OpTypeFloat 16  %f = OpSpecConstantOp %half ConvertUToF %n  %bits = OpSpecConstantOp %vec3 Bitcast %size
        %shift = OpSpecConstantOp %uvec3 ShiftLeftLogical %size %nn  %m = OpSpecConstantOp %uint CompositeExtract %size 0
        %mat = OpTypeMatrix %vec3 3  %Two = OpTypeArray %mat %m  %Big = OpTypeStruct %Two %Inner %Ref
        %Ref = OpTypePointer PhysicalStorageBuffer %Big  %Bigs = OpTypeArray %Big %u2  %pIn = OpTypePointer Input %Bigs
        %pPush = OpTypePointer PushConstant %Big  %pShared = OpTypePointer Workgroup %Bigs  %private = OpTypePointer Private %pData
        %any = OpTypeUntypedPointerKHR UniformConstant  %heap = OpUntypedVariableKHR %any UniformConstant
        %in = OpVariable %pIn Input  %push = OpVariable %pPush PushConstant  %shared = OpVariable %pShared Workgroup
        @a 0 %pData StorageBuffer @t 0 %pTexture UniformConstant @s 1 %pSampler UniformConstant %kept = OpVariable %private Private %a
        %pick = OpFunction %pInner None %fn  %from = OpFunctionParameter %pData  %l = OpLabel  OpStore %kept %from
        %part = OpAccessChain %pInner %from %u1  OpReturnValue %part  OpFunctionEnd"#;
    let body = "%k = OpLoad %pData %kept  %h = OpUntypedAccessChainKHR %any %Rest %heap %u1  %d = OpBufferPointerEXT %pData %h
        %phi = OpPhi %pData %k %l %d %l  %r = OpFunctionCall %pInner %pick %phi  OpCopyMemory %shared %push  %v = OpLoad %Inner %r
        %i = OpLoad %Texture %t  %j = OpLoad %Sampler %s  %ij = OpSampledImage %Combined %i %j  %len = OpArrayLength %uint %a 2";
    let original = module(&format!("{globals} {}", function("main", body)));
    let starts: Vec<usize> = original.instructions().map(|instruction| instruction.offset()).collect();
    let (mut random, mut answered) = (fastrand::Rng::with_seed(3), 0);
    let rounds = std::env::var("SPVX_FUZZ_ROUNDS").map_or(4000, |rounds| rounds.parse().unwrap());
    for _ in 0..rounds {
        let mut words = original.words().to_vec();
        for _ in 0..random.usize(1..8) {
            let (place, other) = (random.usize(5..words.len()), starts[random.usize(..starts.len())]);
            words[place] = match random.u8(..8) {
                _ if starts.binary_search(&place).is_ok() => words[place] & !0xFFFF | words[other] & 0xFFFF,
                0 => [0, u32::MAX, 1 << 31, 0xFFFF][random.usize(..4)],
                1 => random.u32(..),
                _ => random.u32(..original.header().bound),
            };
        }
        if let Ok(shader) = Reflection::new(&Module::from_words(words).unwrap()) {
            exercise(&shader);
            answered += 1;
        }
    }
    assert!(answered > rounds / 2);
}

/// `%s0` to `%sN`, each of which holds the one before as `shape` says, and a buffer `%deep` of the last.
fn nested(depth: usize, shape: impl Fn(&str) -> String) -> String {
    let types: String = (1..=depth).map(|n| format!("%s{n} = {} ", shape(&format!("%s{}", n - 1)))).collect();
    format!(
        "%s0 = OpTypeStruct %uint {types} %pDeep = OpTypePointer StorageBuffer %s{depth} @deep 0 %pDeep StorageBuffer "
    )
}

#[test]
fn nesting_has_a_limit_but_lists_have_none() {
    let reflect = |text: String| Reflection::new(&module(&text));
    exercise(&reflect(nested(MAX_NESTING - 1, |inner| format!("OpTypeStruct {inner}"))).unwrap());
    assert!(matches!(reflect(nested(MAX_NESTING, |inner| format!("OpTypeStruct {inner}"))), Err(Error::TooDeep(_))));
    assert!(matches!(reflect(nested(20_000, |inner| format!("OpTypeArray {inner} %u1"))), Err(Error::TooDeep(_))));
    let list: String = (1..5000)
        .map(|n| format!("%p{n} = OpTypePointer PhysicalStorageBuffer %s{} %s{n} = OpTypeStruct %p{n} ", n - 1))
        .collect();
    let shader =
        reflect(format!("%s0 = OpTypeStruct %uint {list} %p = OpTypePointer Uniform %s4999 @list 0 %p Uniform "))
            .unwrap();
    assert_eq!(shader.types.len(), 10_000);
    exercise(&shader);
}

#[test]
fn shared_parts_are_not_multiplied() {
    let entry = format!(r#"OpEntryPoint Vertex %main "main" {}"#, function("main", "%v = OpLoad %s25 %deep"));
    let shader =
        Reflection::new(&module(&(nested(25, |inner| format!("OpTypeStruct {inner} {inner}")) + &entry))).unwrap();
    assert_eq!((shader.types.len(), shader.bindings[0].block.unwrap().size), (27, Some(4 << 25)));
    exercise(&shader);
}

#[test]
fn calls_that_double_the_members_at_each_level_are_refused() {
    let mut text = nested(60, |inner| format!("OpTypeStruct {inner} {inner}"));
    text += &(0..=60).map(|n| format!("%p{n} = OpTypePointer StorageBuffer %s{n} ")).collect::<String>();
    for n in 0..=60usize {
        let call = |side| {
            format!(
                "%c{n}_{side} = OpAccessChain %p{0} %x{n} %u{side} %r{n}_{side} = OpFunctionCall %void %f{0} %c{n}_{side} ",
                n - 1
            )
        };
        let body = if n == 0 { "%v = OpLoad %s0 %x0".into() } else { call(0) + &call(1) };
        text += &format!(
            "%f{n} = OpFunction %void None %fn %x{n} = OpFunctionParameter %p{n} %l{n} = OpLabel {body} OpReturn OpFunctionEnd "
        );
    }
    assert_eq!(Reflection::new(&module(&text)), Err(Error::TooComplex));
}
