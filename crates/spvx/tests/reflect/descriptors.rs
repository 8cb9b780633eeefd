//! The kinds and counts of descriptors, and what a module says of itself.

use crate::shaders::{glsl, reflect};
use spvx::reflect::{DescriptorType, Reflection};
use spvx::spirv::{Capability, SourceLanguage};

fn listing(shader: &Reflection) -> Vec<String> {
    shader
        .bindings
        .iter()
        .map(|it| format!("{} [{}] {}", it.descriptor_type, it.count, shader.type_name(it.ty)))
        .collect()
}

#[test]
#[ignore = "needs glslang"]
fn every_kind() {
    let shader = glsl(
        "frag",
        "use EXT_nonuniform_qualifier EXT_ray_query ARM_tensors
        layout(binding = 0) uniform sampler a;  layout(binding = 1) uniform sampler2DArrayShadow b[2][3];
        layout(binding = 2) uniform utexture2DMS c[];  layout(binding = 3, rgba8) uniform writeonly imageCube d;
        layout(binding = 4) uniform samplerBuffer e;  layout(binding = 5, r32i) uniform readonly iimageBuffer f;
        layout(binding = 6) uniform G { int g; };  layout(binding = 7) readonly buffer H { int h; };
        layout(binding = 8, input_attachment_index = 2) uniform subpassInput i;
        layout(binding = 9) uniform accelerationStructureEXT j;  layout(binding = 10) uniform tensorARM<int, 3> k;
        void main() { texelFetch(usampler2DMS(c[g], a), ivec2(0), 0); }",
    );
    let expected = [
        "sampler [1] sampler",
        "combined_image_sampler [6] sampler2DArrayShadow<f32>[2][3]",
        "sampled_image [] image2DMS<u32>[]",
        "storage_image [1] imageCube<f32, Rgba8>",
        "uniform_texel_buffer [1] imageBuffer<f32>",
        "storage_texel_buffer [1] imageBuffer<i32, R32i>",
        "uniform_buffer [1] G",
        "storage_buffer [1] H",
        "input_attachment [1] imageSubpassData<f32>",
        "acceleration_structure [1] accelerationStructure",
        "tensor [1] tensor<i32, 3>",
    ];
    assert_eq!(listing(&shader), expected);
    let rights = [3, 5, 6, 7, 10].map(|index| (shader.bindings[index].is_readable, shader.bindings[index].is_writable));
    assert_eq!(rights, [(false, true), (true, false), (true, false), (true, false), (true, true)]);
    assert_eq!(shader.bindings[8].input_attachment_index, Some(2));
}

#[test]
#[ignore = "needs glslang"]
fn hlsl_counters_and_semantics() {
    let source = "AppendStructuredBuffer<float> list;
        float4 main(float2 uv : TEXCOORD3) : SV_Target { list.Append(uv.x); return 0; }";
    let shader = glsl("hlsl frag", source);
    let list = shader.bindings.iter().find(|it| it.name == "list").unwrap();
    assert_eq!(shader[list.counter.unwrap()].name, "list@count");
    assert_eq!(shader.entry_points[0].inputs[0].semantic, "TEXCOORD3");
}

#[test]
fn counters_are_found_by_name_in_hlsl_alone() {
    let text = r#"@list 0 %pData StorageBuffer %c = OpVariable %pData StorageBuffer OpName %c "counter.var.list" OpDecorate %c Binding 1"#;
    assert_eq!(reflect(&format!("OpSource HLSL 600 {text}")).bindings[0].counter.map(|index| index.0), Some(1));
    assert_eq!(reflect(&format!("OpSource GLSL 450 {text}")).bindings[0].counter, None);
}

#[test]
fn old_blocks_aliases_groups_and_large_numbers() {
    let shader = reflect(
        "OpDecorate %Data BufferBlock  %old = OpTypePointer Uniform %Data
        OpDecorate %group DescriptorSet 4000000000  %group = OpDecorationGroup  OpGroupDecorate %group %a %t
        @a 4294967295 %old Uniform @s 7 %pSampler UniformConstant @t 4294967295 %pTexture UniformConstant
        %loose = OpVariable %pSampler UniformConstant  %plain = OpTypePointer UniformConstant %float  %gl = OpVariable %plain UniformConstant",
    );
    let found: Vec<_> =
        shader.bindings.iter().map(|it| (it.set, it.binding, it.descriptor_type, it.is_aliased)).collect();
    let (set, binding) = (4_000_000_000, u32::MAX);
    use DescriptorType::*;
    assert_eq!(
        found,
        [(0, 7, Sampler, false), (set, binding, StorageBuffer, true), (set, binding, SampledImage, true)]
    );
    assert_eq!(shader.unbound.iter().map(|it| it.descriptor_type).collect::<Vec<_>>(), [Sampler]);
}

#[test]
fn unknown_enumerants_are_kept() {
    let shader = reflect(
        r#"%file = OpString "a.new"  OpCapability !77777  OpSource !999 3 %file  OpEntryPoint !888 %main "main""#,
    );
    let source = shader.source.as_ref().unwrap();
    assert_eq!((source.language, source.version, &*source.file), (SourceLanguage(999), 3, "a.new"));
    assert_eq!((&shader.capabilities[..], &*shader.entry_points[0].stage_name()), (&[Capability(77777)][..], "888"));
}

#[test]
fn names_of_any_length_and_script_survive() {
    let names = (0..40).map(|length| "n\u{1}".repeat(20)[..length].to_owned()).chain(["größe".into(), "abcd名".into()]);
    for name in names {
        let shader = reflect(&format!(r#"OpEntryPoint Vertex %main "{name}" %u1"#));
        assert_eq!(shader.entry_points[0].name, &*name);
        assert!(!shader.entry_points[0].name.to_string().contains('\u{1}'));
    }
}
