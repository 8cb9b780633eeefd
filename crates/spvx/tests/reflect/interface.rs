//! Locations, formats and interpolation of inputs and outputs.

use crate::shaders::{glsl, reflect};
use spvx::reflect::{Interpolation, Length, Reflection, Variable};
use spvx::spirv::BuiltIn;

/// Each variable and member that has a location, as `name first+count type`, by location.
fn located(shader: &Reflection, variables: &[Variable]) -> Vec<String> {
    let mut all: Vec<_> = variables.iter().flat_map(|it| std::iter::once(it).chain(&it.members)).collect();
    all.sort_by_key(|it| it.location);
    let show =
        |it: &Variable| Some(format!("{} {}+{} {}", it.name, it.location?, it.locations?, shader.type_name(it.ty)));
    all.into_iter().filter_map(show).collect()
}

#[test]
fn only_per_vertex_arrays_lose_their_outer_dimension() {
    let cases = [
        ("Vertex", "Input", "", 3),
        ("Geometry", "Input", "", 1),
        ("Geometry", "Output", "", 3),
        ("TessellationControl", "Input", "", 1),
        ("TessellationControl", "Output", "", 1),
        ("TessellationControl", "Output", "OpDecorate %v Patch", 3),
        ("TessellationEvaluation", "Input", "", 1),
        ("TessellationEvaluation", "Input", "OpDecorate %v Patch", 3),
        ("TessellationEvaluation", "Output", "", 3),
        ("MeshEXT", "Output", "OpDecorate %v PerPrimitiveEXT", 1),
        ("Fragment", "Input", "", 3),
        ("Fragment", "Input", "OpDecorate %v PerVertexKHR", 1),
    ];
    for (model, storage, decoration, locations) in cases {
        let shader = reflect(&format!(
            r#"OpEntryPoint {model} %main "main" %v %v  OpDecorate %v Location 70000  {decoration}
            %Three = OpTypeArray %vec4 %u3  %p = OpTypePointer {storage} %Three  %v = OpVariable %p {storage}"#
        ));
        let [variable] = &[&shader.entry_points[0].inputs[..], &shader.entry_points[0].outputs].concat()[..] else {
            panic!()
        };
        let expected = (Some(70000), Some(locations), (locations == 1).then_some(Length::Fixed(3)));
        assert_eq!(
            (variable.location, variable.locations, variable.per_vertex),
            expected,
            "{model} {storage} {decoration}"
        );
    }
}

#[test]
#[ignore = "needs glslang"]
fn vertex_attributes_and_blocks() {
    let shader = glsl(
        "vert",
        "layout(location = 0) in mat3x2 a;  layout(location = 3) in dvec3 b;  layout(location = 5, component = 2) in ivec2 c;
        struct S { vec2 p; float q[2]; };
        layout(location = 1) out Out { S s; flat int i; layout(location = 9) mat2 m; centroid noperspective float f; } o;
        void main() { gl_Position = vec4(a[0], c) + gl_VertexIndex; }",
    );
    let entry = &shader.entry_points[0];
    assert_eq!(located(&shader, &entry.inputs), ["a 0+3 mat3x2<f32>", "b 3+2 vec3<f64>", "c 5+1 vec2<i32>"]);
    let input = |name| entry.inputs.iter().find(|it| it.name == name).unwrap();
    assert_eq!(
        ["a", "b", "c"].map(|name| input(name).format.unwrap().to_string()),
        ["R32G32_SFLOAT", "R64G64B64_SFLOAT", "R32G32_SINT"]
    );
    assert_eq!((input("c").component, input("c").is_used, input("b").is_used), (2, true, false));
    assert_eq!(
        (input("gl_VertexIndex").built_in, input("gl_VertexIndex").locations),
        (Some(BuiltIn::VertexIndex), Some(0))
    );
    assert_eq!(
        located(&shader, &entry.outputs),
        ["o 1+7 Out", "s 1+3 S", "i 4+1 i32", "m 9+2 mat2x2<f32>", "f 11+1 f32"]
    );
    let members = &entry.outputs.iter().find(|it| it.name == "o").unwrap().members;
    assert_eq!(
        (members[1].interpolation, members[3].interpolation),
        (Interpolation::Flat, Interpolation::NoPerspective)
    );
    assert!(members[3].is_centroid && !members[2].is_centroid);
}

#[test]
#[ignore = "needs glslang"]
fn tessellation_blocks() {
    let shader = glsl(
        "tesc",
        "layout(vertices = 4) out;  layout(location = 0) in In { vec3 n; vec2 uv[2]; } v[];
        layout(location = 0) patch out Patch { float level; } p[2];
        void main() { p[0].level = v[0].n.x; gl_TessLevelOuter[0] = gl_in[0].gl_Position.x; }",
    );
    let entry = &shader.entry_points[0];
    assert_eq!(located(&shader, &entry.inputs), ["v 0+3 In", "n 0+1 vec3<f32>", "uv 1+2 vec2<f32>[2]"]);
    assert_eq!(located(&shader, &entry.outputs), ["p 0+2 Patch[2]", "level 0+1 f32"]);
    assert!(
        entry.inputs.iter().all(|it| it.per_vertex.is_some()) && entry.outputs.iter().all(|it| it.per_vertex.is_none())
    );
}
