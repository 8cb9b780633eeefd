//! What a host sees of a compiled kernel, and the attributes of `spvx.h`.

use crate::{compile, compile_with};
use spvx::binary::Module;
use spvx::reflect::{DescriptorType, Reflection, Stages};
use spvx::spirv::{Capability, Op};
use spvx::target::Target;
use spvx_cc::Options;
use spvx_examples::{Gpu, Launch};

fn bindings(shader: &Reflection) -> Vec<(&str, u32, u32)> {
    shader.bindings.iter().map(|it| (it.name.as_str(), it.set, it.binding)).collect()
}

fn constants(shader: &Reflection) -> Vec<(&str, u32)> {
    let mut all: Vec<_> = shader.spec_constants.iter().map(|it| (it.name.as_str(), it.id.0)).collect();
    all.sort_by_key(|constant| constant.1);
    all
}

fn count(module: &Module, op: Op) -> usize {
    module.instructions().filter(|instruction| instruction.op() == op).count()
}

#[test]
#[ignore = "needs clang, spirv-val and a Vulkan device"]
fn arguments_are_found_by_name_with_the_layout_of_c() {
    let source = "
        typedef struct { char tag; float3 at; short list[3]; } Item;
        kernel void test(char small, global Item *items, float8 wide, local Item *tile, constant int *table, Item item, ulong big) {
            item.list[small] += wide.s7 + table[1] + (big >> 40);
            tile[1] = item;
            items[1] = tile[1];
        }";
    let shader = Reflection::new(&compile(source)).unwrap();
    assert_eq!(bindings(&shader), [("items", 0, 0), ("table", 0, 1)]);
    assert_eq!(shader.bindings[0].block.as_ref().unwrap().runtime_stride, Some(48));
    assert_eq!([0, 1].map(|at| shader.bindings[at].is_writable), [true, false]);
    assert_eq!(constants(&shader), [("local_size_x", 0), ("local_size_y", 1), ("local_size_z", 2), ("tile", 3)]);
    let members = shader.members(shader.push_blocks[0].ty).iter().map(|it| (it.name.as_str(), it.offset.unwrap()));
    assert_eq!(members.collect::<Vec<_>>(), [("small", 0), ("wide", 32), ("item", 64), ("big", 112)]);

    for options in crate::native::variants() {
        let (module, item) = (compile_with(source, &options), [5, 0, 0, 0, 1, 2, 3, 0, 0x2_0001, 7, 0, 0]);
        let launch =
            Launch::new(&module, "test").buffer("items", &[0; 24]).buffer("table", &[0, 20]).constant("tile", 2u32);
        let launch = launch.value("small", 2u8).value("wide", [100f32; 8]).value("item", item).value("big", 3u64 << 40);
        let found = Gpu::new().unwrap().launch(launch).unwrap().read::<[i32; 12]>("items")[1];
        assert_eq!(found, [5, 0, 0, 0, 1, 2, 3, 0, 0x2_0001, 130, 0, 0]);
    }
}

#[test]
#[ignore = "needs clang, spirv-val and a Vulkan device"]
fn kernels_of_one_file_keep_their_own_sizes() {
    let source = "
        uint size(void) { return get_local_size(0) * 100 + get_global_size(1); }
        kernel __attribute__((reqd_work_group_size(2 * 4, 2, 1))) void fixed(global uint *out) { *out = size(); }
        kernel void free(int unused, global uint *out) { fixed(out); }";
    for target in [Target::Vulkan1_1, Target::Vulkan1_3] {
        let module = compile_with(source, &Options { target, ..Options::default() });
        assert_eq!(Reflection::new(&module).unwrap().entry_points[0].local_size(), Some([8, 2, 1]));
        let run = |launch: Launch| {
            Gpu::new().unwrap().launch(launch.groups([1, 3, 1]).buffer("out", &[0])).unwrap().read::<u32>("out")
        };
        assert_eq!(run(Launch::new(&module, "fixed")), [806]);
        assert_eq!(run(Launch::new(&module, "free").local_size([5, 1, 1]).value("unused", 0)), [503]);
    }
    let alone = compile_with(source, &Options { kernels: vec!["free".into()], ..Options::default() });
    assert_eq!(alone.entry_points().count(), 1);
}

#[test]
#[ignore = "needs clang, spirv-val and a Vulkan device"]
fn both_spellings_of_the_attributes_work() {
    let ours = "#include <spvx.h>
        #define SET 2
        constant float gain spvx_spec_id(0) = 1.5f;
        spvx_execution_model(5) spvx_workgroup_size(4, 1, 1)
        void test(spvx_set(SET) global float *out, global float *in, local int *tile) {
            const bool flip spvx_spec_id(7) = false;
            out[get_local_id(0)] = (flip ? -gain : gain) * 2 + *in;
        }
        spvx_vertex void place(spvx_storage_class(1) spvx_location(3) float4 *in, spvx_storage_class(3) int *out) { *out = in->y; }";
    let mut theirs = ours.replace("#include <spvx.h>", "").replace("(SET)", "(2)");
    theirs = theirs.replace("spvx_vertex", "spvx_execution_model(0)");
    for (from, to) in [
        ("set", "set"),
        ("spec_id", "specid"),
        ("workgroup_size", "wrkgroup_size"),
        ("execution_model", "execmodel"),
        ("storage_class", "storage_class"),
        ("location", "location"),
    ] {
        theirs = format!(
            "#define spvx_{from}(...) __attribute__((annotate(\"aclspv_{to}(\" #__VA_ARGS__ \")\")))\n{theirs}"
        );
    }
    let module = compile(ours);
    assert_eq!(module.words(), compile(&theirs).words());
    let shader = Reflection::new(&module).unwrap();
    assert_eq!(bindings(&shader), [("in", 0, 0), ("out", 2, 0)]);
    assert_eq!(constants(&shader), [("gain", 0), ("tile", 1), ("flip", 7)]);
    let vertex = &shader.entry_points[1];
    assert_eq!(
        (vertex.stage(), vertex.inputs[0].location, vertex.outputs[0].location),
        (Stages::VERTEX, Some(3), Some(0))
    );
    let launch = Launch::new(&module, "test").buffer("out", &[0f32; 4]).buffer("in", &[1f32]);
    let result = Gpu::new().unwrap().launch(launch.constant("gain", 4f32).constant("flip", 1u32)).unwrap();
    assert_eq!(result.read::<f32>("out"), [-7.0; 4]);
}

#[test]
#[ignore = "needs clang, spirv-val and a Vulkan device"]
fn declared_instructions_run() {
    let module = compile(
        "#include <spvx.h>
        typedef struct { uint sum, carry; } Carried;
        spvx_instruction(204) uint reverse(uint);
        spvx_instruction(149) Carried add_with_carry(uint, uint);
        spvx_instruction(81) uint lane(uint4, spvx_literal int index);
        spvx_instruction(234) uint fetch_add(global uint *, uint scope, uint semantics, uint);
        spvx_extended_instruction(\"GLSL.std.450\", 55) uint pack(float4);
        spvx_instruction(349) spvx_capability(63) uint subgroup_sum(uint scope, spvx_literal int operation, uint);
        extern constant uint subgroup_size spvx_input spvx_builtin(36) spvx_capability(61);
        kernel void test(global uint *out) {
            out[0] = reverse(out[0]);
            out[1] = add_with_carry(out[0], out[0]).carry + lane((uint4)(1, 2, 30, 4), 1 + 1);
            fetch_add(out + 2, 1, 0, 5);
            out[3] = pack((float4)(1, 0, 0, 1));
            out[4] = subgroup_sum(3, 0, 9) + (subgroup_size > 0);
        }",
    );
    let result = Gpu::new().unwrap().launch(Launch::new(&module, "test").buffer("out", &[1; 5])).unwrap();
    assert_eq!(result.read::<u32>("out"), [1 << 31, 31, 6, 0xFF00_00FF, 10]);
}

#[test]
#[ignore = "needs clang and spirv-val"]
fn types_classes_and_modes_by_number() {
    let module = compile(
        "#include <spvx.h>
        spvx_type(Image, , 25, float, 1, 0, 0, 0, 1, 0);
        spvx_type(Texture, , 27, Image);
        spvx_type(Scene, spvx_extension(\"SPV_KHR_ray_query\") spvx_capability(4472), 5341);
        spvx_type(Query, spvx_extension(\"SPV_KHR_ray_query\") spvx_capability(4472), 4472);
        spvx_instruction(87) float4 sample(Texture, float2);
        spvx_instruction(4473) void begin(Query *, Scene, uint, uint, float3, float, float3, float);
        spvx_instruction(4477) bool proceed(Query *);
        spvx_instruction(5380) spvx_capability(5379) void demote(void);
        typedef struct { float4 tint; float cutoff; } Material;
        float4 shade(Texture texture, float2 at) { return sample(texture, at); }

        spvx_fragment spvx_execution_mode(9)
        void paint(Texture texture, Scene scene, spvx_uniform spvx_binding(5) constant Material *material, float scale,
                   spvx_input spvx_decorate(13) float2 at, spvx_input int layer, spvx_builtin(SPVX_FRONT_FACING) bool is_front,
                   spvx_output float4 *pixel, spvx_builtin(SPVX_FRAG_DEPTH) float *depth) {
            *depth = scale;
            Query query;
            begin(&query, scene, 0, 255, 0, 0, 1, 100);
            if (proceed(&query) || layer < material->cutoff || !is_front) demote();
            *pixel = shade(texture, at * scale) * material->tint;
            pixel->w = 1;
        }
        spvx_execution_model(5317) spvx_capability(4479) spvx_extension(\"SPV_KHR_ray_tracing\")
        void miss(spvx_storage_class(5342) float3 *payload) { *payload = 0.5f; }",
    );
    let shader = Reflection::new(&module).unwrap();
    let kinds: Vec<_> = shader.bindings.iter().map(|it| (it.binding, it.descriptor_type)).collect();
    use DescriptorType::*;
    assert_eq!(kinds, [(0, CombinedImageSampler), (1, AccelerationStructure), (5, UniformBuffer)]);
    assert!(shader.capabilities.contains(&Capability::RayQueryKHR));
    assert!(shader.entry_points[0].modes.iter().any(|it| it.mode == spvx::spirv::ExecutionMode::EarlyFragmentTests));
}

#[test]
#[ignore = "needs clang and spirv-val"]
fn a_module_asks_only_for_what_the_source_uses() {
    let source = "kernel void test(global float *out) {\n bool is_low = *out < 1;\n float x = 0.5;\n if (is_low) *out = pow(tan(*out), fma(x, x, x)); is_low = 0; }";
    let module = compile(source);
    assert_eq!(
        Reflection::new(&module).unwrap().capabilities,
        [Capability::Shader, Capability::SignedZeroInfNanPreserve]
    );
    assert_eq!(count(&module, Op::Line), 0);
    let module = compile_with(source, &Options { source_lines: true, ..Options::default() });
    let lines: std::collections::BTreeSet<_> =
        module.instructions().filter(|it| it.op() == Op::Line).map(|it| it.words()[2]).collect();
    assert_eq!(lines, [1, 2, 3, 4].into());
}
