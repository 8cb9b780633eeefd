//! The capabilities, extensions and interfaces that the builder infers.

use crate::tools::assert_reference_accepts;
use crate::{built, requirements};
use spvx::analysis::LayoutRule;
use spvx::build::{Builder, Image, Sign, Type, Value};
use spvx::operands;
use spvx::spirv::*;
use spvx::target::Target::{self, *};

fn stored(b: &mut Builder, ty: Type) -> Value {
    let block = b.block("", [ty], LayoutRule::Base);
    let buffer = b.descriptor(0, 0, StorageClass::StorageBuffer, block);
    b.member(buffer, 0)
}

fn loaded(b: &mut Builder, ty: Type) -> Value {
    let pointer = stored(b, ty);
    b.load(pointer)
}

fn sum(b: &mut Builder, operation: GroupOperation) {
    let (one, four) = (b.constant(1u32), b.constant(4u32));
    let operands = operands![Scope::Subgroup, operation, one, four];
    b.op(
        Op::GroupNonUniformIAdd,
        b.type_of(one),
        &operands[..3 + usize::from(operation == GroupOperation::ClusteredReduce)],
    );
}

type Case = (Target, &'static str, fn(&mut Builder));

const CASES: &[Case] = &[
    (Vulkan1_0, "Float64 Int64 Shader", |b| _ = (b.constant(1u64), b.constant(1f64))),
    (Vulkan1_2, "Int16 Int8 Shader", |b| _ = (b.constant(1u8), b.constant(-1i16))),
    (Vulkan1_1, "Shader StorageBuffer16BitAccess", |b| {
        let (half, float) = (b.float(16), b.f32());
        let value = loaded(b, half);
        b.convert(value, Sign::Signed, float, Sign::Signed);
    }),
    (Vulkan1_1, "Int8 SPV_KHR_8bit_storage Shader StorageBuffer8BitAccess", |b| {
        let (byte, float) = (b.int(8, Sign::Unsigned), b.f32());
        let value = loaded(b, byte);
        b.convert(value, Sign::Unsigned, float, Sign::Signed);
    }),
    (Vulkan1_2, "Int64 Int64Atomics Shader", |b| {
        let one = b.constant(1u64);
        let pointer = stored(b, b.type_of(one));
        b.op(Op::AtomicIAdd, b.type_of(one), operands![pointer, Scope::Device, MemorySemantics::Relaxed, one]);
    }),
    (Vulkan1_2, "AtomicFloat32AddEXT SPV_EXT_shader_atomic_float_add Shader", |b| {
        let one = b.constant(1f32);
        let pointer = stored(b, b.type_of(one));
        b.op(Op::AtomicFAddEXT, b.type_of(one), operands![pointer, Scope::Device, MemorySemantics::Relaxed, one]);
    }),
    (Vulkan1_1, "GroupNonUniformArithmetic Shader", |b| sum(b, GroupOperation::Reduce)),
    (Vulkan1_1, "GroupNonUniformClustered Shader", |b| sum(b, GroupOperation::ClusteredReduce)),
    (Vulkan1_1, "GroupNonUniform Shader", |b| {
        let uint = b.u32();
        let size = b.builtin(BuiltIn::SubgroupSize, uint);
        b.load(size);
    }),
    (Vulkan1_1, "Image1D ImageQuery Shader StorageImageWriteWithoutFormat", |b| {
        let (float, zero) = (b.f32(), b.constant(0i32));
        let (image, vec4) = (b.image(Image { storage: true, ..Image::new(float, Dim::Dim1D) }), b.vector(float, 4));
        let (image, texel) = (b.descriptor(0, 0, StorageClass::UniformConstant, image), b.null(vec4));
        let image = b.load(image);
        b.statement(Op::ImageWrite, operands![image, zero, texel]);
        b.op(Op::ImageQuerySize, b.type_of(zero), operands![image]);
    }),
    (Vulkan1_2, "RuntimeDescriptorArray SampledImageArrayNonUniformIndexing Shader", |b| {
        let (sampler, zero) = (b.sampler(), b.constant(0u32));
        let samplers = b.runtime_array(sampler);
        let samplers = b.descriptor(0, 0, StorageClass::UniformConstant, samplers);
        let one = b.access_chain(samplers, &[zero]);
        b.decorate(one, Decoration::NonUniform);
    }),
    (Vulkan1_1, "Shader VariablePointersStorageBuffer", |b| {
        let (uint, yes) = (b.u32(), b.constant(true));
        let pointer = stored(b, uint);
        b.select(yes, pointer, pointer);
    }),
    (Vulkan1_2, "SPV_KHR_non_semantic_info Shader", |b| {
        let (void, format) = (b.void(), b.string("hello"));
        b.ext("NonSemantic.DebugPrintf", DebugPrintf::DebugPrintf, void, operands![format]);
    }),
    (Vulkan1_2, "RayQueryKHR SPV_KHR_ray_query Shader", |b| {
        let scene = b.declare_type(Op::TypeAccelerationStructureKHR, &[]);
        let query = b.declare_type(Op::TypeRayQueryKHR, &[]);
        _ = (b.descriptor(0, 0, StorageClass::UniformConstant, scene), b.local(query));
    }),
    (Vulkan1_0, "SPV_AMD_shader_trinary_minmax Shader", |b| {
        let one = b.constant(1f32);
        b.ext("SPV_AMD_shader_trinary_minmax", AmdTrinaryMinMax::FMin3AMD, b.type_of(one), operands![one, one, one]);
    }),
    (OpenCl1_2, "Addresses Float16Buffer Int8 Kernel Vector16", |b| {
        let (half, byte) = (b.float(16), b.int(8, Sign::Signed));
        _ = (b.pointer(StorageClass::CrossWorkgroup, half), b.vector(byte, 16));
    }),
    (OpenCl2_0, "Addresses GenericPointer Kernel", |b| {
        let (uint, float) = (b.u32(), b.f32());
        let (variable, generic) = (b.local(uint), b.pointer(StorageClass::Generic, float));
        b.convert(variable, Sign::Unsigned, generic, Sign::Unsigned);
    }),
    (OpenCl1_2, "Addresses Kernel Linkage", |b| {
        let float = b.f32();
        let (imported, one) = (b.declare_function(float, &[float]), b.constant(1f32));
        b.link(imported, "helper", LinkageType::Import);
        let root = b.opencl(OpenClStd::sqrt, float, operands![one]);
        b.call(imported, &[root]);
    }),
    // Unsigned operations on signed types, and conversions of every kind.
    (Vulkan1_0, "Int64 Shader", |b| {
        let (minus, ulong, float, boolean) = (b.constant(-7i32), b.int(64, Sign::Signed), b.f32(), b.bool());
        let mut value = b.div(Sign::Unsigned, minus, minus);
        for ty in [ulong, float, boolean, float, b.type_of(minus), boolean] {
            value = b.convert(value, Sign::Unsigned, ty, Sign::Unsigned);
        }
        let pair = b.splat(minus, 2);
        b.select(value, pair, pair);
    }),
];

#[test]
fn each_use_brings_just_what_it_needs() {
    for &(target, expected, body) in CASES {
        let declared = requirements(&built(target, body)).replace("Sampled1D ", "");
        assert_eq!(declared, expected);
    }
}

#[test]
#[ignore = "needs spirv-val"]
fn the_reference_finds_nothing_missing() {
    CASES.iter().for_each(|&(target, _, body)| assert_reference_accepts(&built(target, body), target));
}

#[test]
fn interfaces_follow_calls_and_keep_entry_points_apart() {
    let mut b = Builder::new(Vulkan1_3);
    let (void, float) = (b.void(), b.f32());
    let [near, far, other, _unused] = [0, 1, 2, 3].map(|location| b.input(location, float));
    let [first, second, helper] = [0; 3].map(|_| b.declare_function(void, &[]));
    b.entry_point(ExecutionModel::Vertex, first, "first");
    b.entry_point(ExecutionModel::Vertex, second, "second");
    for (function, input) in [(first, near), (helper, far), (second, other), (first, near), (second, far)] {
        b.enter_function(function);
        b.load(input);
    }
    b.enter_function(first);
    b.call(helper, &[]);
    for function in [first, second, helper] {
        b.enter_function(function);
        b.end_function();
    }
    let module = b.finish().unwrap();
    let listed: Vec<Vec<_>> = module.entry_points().map(|entry| entry.interface().collect()).collect();
    assert_eq!(listed, [[near.id(), far.id()], [far.id(), other.id()]]);
}
