//! Merged layouts, the findings between stages, and what a device must support.

use crate::shaders::{function, glsl, reflect};
use spvx::reflect::{
    Access, DescriptorType, FindingKind, Length, Pipeline, PushRange, Reflection, Requirements, Stages,
};

fn merge(modules: &[&Reflection]) -> Pipeline {
    Pipeline::new(&modules.iter().flat_map(|module| module.shaders()).collect::<Vec<_>>())
}

fn messages(pipeline: &Pipeline) -> Vec<String> {
    pipeline.findings.iter().map(|it| format!("{}: {it}", if it.is_error { "error" } else { "warning" })).collect()
}

#[test]
fn one_binding_used_as_two_kinds_is_a_conflict() {
    let shader = |listed: &str, body: &str| {
        let resources = "@a 0 %pData StorageBuffer @t 0 %pTexture UniformConstant @s 0 %pSampler UniformConstant";
        reflect(&format!(r#"OpEntryPoint Fragment %main "main" {listed} {resources} {}"#, function("main", body)))
    };
    let both = shader("", "%x = OpLoad %Data %a  %y = OpLoad %Texture %t").findings();
    let message = "set 0, binding 0: the fragment stage's `a` (storage_buffer) is in conflict with the fragment stage's `t` (sampled_image)";
    assert_eq!((both.len(), both[0].kind, &*both[0].message), (1, FindingKind::BindingConflict, message));
    let one = merge(&[&shader("%a", "%y = OpLoad %Texture %t  %z = OpLoad %Sampler %s")]);
    assert_eq!((one.set(0)[0].descriptor_type, one.findings.len()), (DescriptorType::CombinedImageSampler, 0));
}

#[test]
fn stages_must_follow_each_other() {
    let fits = |models: &str| {
        let entries: String = models.split(' ').map(|model| format!(r#"OpEntryPoint {model} %main "main" "#)).collect();
        merge(&[&reflect(&entries)]).fits()
    };
    let good = [
        "Fragment Vertex",
        "Vertex TessellationControl TessellationEvaluation Geometry",
        "TaskEXT MeshEXT Fragment",
        "MissKHR MissKHR",
    ];
    let bad = [
        "Vertex Vertex",
        "Vertex MeshEXT",
        "Vertex TessellationControl Fragment",
        "Vertex TessellationEvaluation",
        "TaskEXT Fragment",
    ];
    assert_eq!((good.map(fits), bad.map(fits)), ([true; 4], [false; 5]));
}

#[test]
#[ignore = "needs glslang"]
fn stages_that_fit_are_merged() {
    let vertex = glsl(
        "vert",
        "layout(set = 2, binding = 1) uniform U { mat4 m; };  layout(push_constant) uniform P { vec2 shift; };
        layout(location = 0) out Out { vec2 uv; } o;  layout(location = 1) out float spare;
        void main() { o.uv = m[0].xy + shift; }",
    );
    let geometry = glsl(
        "geom",
        "layout(points) in;  layout(points, max_vertices = 1) out;  layout(push_constant) uniform P { vec2 shift; };
        layout(location = 0) in In { vec2 uv; } i[];  layout(location = 3) flat out int id;  void main() { id = int(i[0].uv.x + shift.x); }",
    );
    let fragment = glsl(
        "frag",
        "use EXT_shader_explicit_arithmetic_types
        layout(set = 2, binding = 1) uniform U { mat4 m; vec4 tint; };  layout(binding = 4) writeonly buffer B { float b; } bs[3];
        layout(binding = 5) uniform sampler idle;  layout(push_constant) uniform P { layout(offset = 18) float16_t gain; };
        layout(location = 3) flat in int id;  void main() { bs[0].b = tint.x * id * float(gain); }",
    );
    let pipeline = merge(&[&fragment, &vertex, &geometry]);
    assert_eq!(messages(&pipeline), [""; 0]);
    let row = |set, place: usize| {
        Some(&pipeline.set(set)[place]).map(|it| (it.binding, it.count, it.stages, it.access, it.is_used))
    };
    assert_eq!(row(2, 0), Some((1, Length::Fixed(1), Stages::VERTEX | Stages::FRAGMENT, Access::READ, true)));
    assert_eq!(row(0, 0), Some((4, Length::Fixed(3), Stages::FRAGMENT, Access::WRITE, true)));
    assert_eq!(row(0, 1), Some((5, Length::Fixed(1), Stages::FRAGMENT, Access::NONE, false)));
    let early = PushRange { stages: Stages::VERTEX | Stages::GEOMETRY, offset: 0, size: 8 };
    assert_eq!(pipeline.push_ranges, [early, PushRange { stages: Stages::FRAGMENT, offset: 16, size: 4 }]);
    let needs: Vec<_> =
        Requirements::of([&vertex, &geometry, &fragment]).needs.iter().map(|it| it.any_of[0].to_string()).collect();
    assert!(
        ["geometryShader", "fragmentStoresAndAtomics", "storagePushConstant16"]
            .iter()
            .all(|it| needs.concat().contains(it)),
        "{needs:?}"
    );
}

#[test]
#[ignore = "needs glslang"]
fn stages_that_do_not_fit_are_explained() {
    let vertex = glsl(
        "vert",
        "layout(binding = 0) uniform U { float a; vec2 b; } u;  layout(binding = 1) uniform sampler2D maps[2];
        layout(binding = 2) uniform sampler2D flat_map;  layout(binding = 3) buffer S { float s; };
        layout(push_constant) uniform P { float scale; };  layout(location = 0) out vec2 uv;  layout(location = 1) out vec4 wide;
        void main() { uv = u.b * scale * s + textureSize(maps[0], 0) + textureSize(flat_map, 0); }",
    );
    let fragment = glsl(
        "frag",
        "layout(binding = 0) uniform U { float a; float c[2]; } u;  layout(binding = 1) uniform sampler2D maps[4];
        layout(binding = 2) uniform samplerCube cube;  layout(binding = 3) uniform T { float t; };
        layout(push_constant) uniform P { int mode; };  layout(location = 0) in vec3 uv;  layout(location = 1) in vec2 narrow;
        layout(location = 2) in float lost;  layout(location = 3) in float idle;  layout(location = 0) out float o;
        void main() { o = u.a * mode * lost * t + textureSize(maps[0], 0).x + textureSize(cube, 0).x; }",
    );
    let pipeline = merge(&[&vertex, &fragment]);
    let expected = [
        "warning: set 0, binding 1: the vertex stage's `maps` has a count of 2, but the fragment stage's `maps` has a count of 4",
        "warning: set 0, binding 2: the vertex stage's `flat_map` has the type image2D<f32>, but the fragment stage's `cube` has the type imageCube<f32>",
        "error: set 0, binding 3: the vertex stage's `S` (storage_buffer) is in conflict with the fragment stage's `T` (uniform_buffer)",
        "warning: push constants: the vertex stage has f32 `scale` at offset 0, but the fragment stage has i32 `mode` at offset 0",
        "error: location 0: the fragment stage takes vec3<f32> `uv`, but the output is vec2<f32> `uv` in the vertex stage",
        "warning: location 1: the fragment stage takes vec2<f32> `narrow`, but the output is vec4<f32> `wide`, which needs the maintenance4 feature, in the vertex stage",
        "error: location 2: the fragment stage takes f32 `lost`, but no output starts there in the vertex stage",
        "warning: location 3: the fragment stage takes f32 `idle`, but no output starts there in the vertex stage",
    ];
    assert_eq!(messages(&pipeline), expected);
    assert_eq!(pipeline.set(0)[1].count, Length::Fixed(4));
}

#[test]
fn requirements_come_from_the_registry() {
    let of = |version: &str, text: &str| {
        let module =
            spvx::text::assemble(format!("; Version: {version}\nOpCapability Shader {text}"), &Default::default())
                .unwrap();
        let Requirements { version, needs } = Requirements::of([&Reflection::new(&module).unwrap()]);
        let ways =
            needs.iter().map(|need| need.any_of.iter().map(|it| it.to_string()).collect::<Vec<_>>().join(" or "));
        format!("{version}: {}", ways.collect::<Vec<_>>().join("; "))
    };
    let old = r#"OpCapability Int8  OpExtension "SPV_KHR_storage_buffer_storage_class""#;
    assert_eq!(of("1.0", ""), "1.0: ");
    assert_eq!(
        of("1.0", old),
        "1.0: Vulkan 1.2 with shaderInt8 or VK_KHR_shader_float16_int8 with shaderInt8; Vulkan 1.1 or VK_KHR_storage_buffer_storage_class"
    );
    assert_eq!(of("1.5", old), "1.2: Vulkan 1.2 with shaderInt8");
    assert_eq!(of("1.4", ""), "1.1: Vulkan 1.2 or VK_KHR_spirv_1_4");
    assert_eq!(of("1.0", "OpCapability RayQueryKHR"), "1.1: VK_KHR_ray_query with rayQuery");
    assert_eq!(
        of("1.0", "OpCapability GroupNonUniformVote"),
        "1.1: Vulkan 1.1 with VK_SUBGROUP_FEATURE_VOTE_BIT in subgroupSupportedOperations"
    );
    assert_eq!(of("1.6", "OpCapability Kernel  OpCapability Float64"), "1.3: ; Vulkan 1.0 with shaderFloat64");
}
