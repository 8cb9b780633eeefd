//! Sizes, offsets and ranges of blocks, and what specialization does to them.

use crate::shaders::{compile, function, glsl, layout, module, reflect};
use spvx::analysis::evaluate::{SpecId, Specialization};
use spvx::reflect::{Error, Length, Reflection, TypeKind};

/// A push block `%name` of these member types and offsets.
fn push_block(name: &str, members: &[(&str, u32)]) -> String {
    let types: Vec<_> = members.iter().map(|member| member.0).collect();
    let offsets: String =
        members.iter().zip(0..).map(|((_, at), n)| format!("OpMemberDecorate %T{name} {n} Offset {at} ")).collect();
    format!(
        "{offsets} %T{name} = OpTypeStruct {} %p{name} = OpTypePointer PushConstant %T{name} %{name} = OpVariable %p{name} PushConstant ",
        types.join(" ")
    )
}

#[test]
fn a_push_range_covers_exactly_its_members() {
    let range = |members| {
        let shader =
            reflect(&format!("%Ref = OpTypePointer PhysicalStorageBuffer %Inner {}", push_block("push", members)));
        let block = &shader.push_blocks[0];
        (block.offset, block.size, shader.members(block.ty).len())
    };
    assert_eq!(range(&[("%uvec2", 0)]), (0, 8, 1));
    assert_eq!(range(&[("%uint", 8), ("%uint", 16), ("%uint", 4)]), (4, 16, 3));
    assert_eq!(range(&[("%Ref", 0), ("%Ref", 8)]), (0, 16, 2));
    assert_eq!(range(&[]), (0, 0, 0));
    let too_far = module(&push_block("push", &[("%uvec2", u32::MAX - 3)]));
    assert!(matches!(Reflection::new(&too_far), Err(Error::PushRange(_))));
}

#[test]
fn each_entry_point_has_its_own_push_block() {
    let text = [
        r#"OpEntryPoint Vertex %v "v"  OpEntryPoint Fragment %f "f"  OpEntryPoint Fragment %g "g""#.into(),
        push_block("a", &[("%vec4", 0)]) + &push_block("b", &[("%float", 16)]),
        function("v", "%x = OpLoad %Ta %a") + &function("f", "%y = OpLoad %Tb %b") + &function("g", ""),
    ];
    let shader = reflect(&text.join(" "));
    let ranges = shader
        .entry_points
        .iter()
        .map(|entry| entry.push_constants.as_ref().map(|it| (it.block.offset, it.block.size)));
    assert_eq!(ranges.collect::<Vec<_>>(), [Some((0, 16)), Some((16, 4)), None]);
}

#[test]
fn a_length_that_cannot_be_evaluated_is_unknown() {
    let module = module(
        "OpDecorate %n SpecId 5  OpDecorate %List ArrayStride 4  %n = OpSpecConstant %uint 0  %length = OpSpecConstantOp %uint UDiv %u3 %n
        %List = OpTypeArray %uint %length  %Block = OpTypeStruct %List  %Blocks = OpTypeArray %Block %length
        %p = OpTypePointer Uniform %Blocks @blocks 0 %p Uniform ",
    );
    let facts = |values| {
        let binding = &Reflection::specialized(&module, &values).unwrap().bindings[0];
        (binding.count, binding.block.unwrap().size)
    };
    assert_eq!(facts(Specialization::new()), (Length::Unknown, None));
    assert_eq!(facts(Specialization::new().with(SpecId(5), 1)), (Length::Specialized(3), Some(12)));
}

#[test]
fn the_built_in_overrides_the_workgroup_size() {
    let text = r#"OpEntryPoint GLCompute %main "main"  OpEntryPoint Vertex %main "main"  OpDecorate %n SpecId 7
        OpExecutionModeId %main LocalSizeId %u2 %n %twice  %n = OpSpecConstant %uint 8  %twice = OpSpecConstantOp %uint IMul %n %u2"#;
    let sized = |more: &str| {
        let shader =
            Reflection::specialized(&module(&format!("{text} {more}")), &Specialization::new().with(SpecId(7), 5))
                .unwrap();
        assert_eq!(shader.entry_points[1].workgroup_size, None);
        shader.entry_points[0]
            .workgroup_size
            .unwrap()
            .map(|extent| (extent.value.unwrap(), extent.spec_id.map(|id| id.0)))
    };
    assert_eq!(sized(""), [(2, None), (5, Some(7)), (10, None)]);
    let built_in = "OpDecorate %size BuiltIn WorkgroupSize  %size = OpSpecConstantComposite %uvec3 %n %u3 %u1";
    assert_eq!(sized(built_in), [(5, Some(7)), (3, None), (1, None)]);
}

#[test]
#[ignore = "needs glslang"]
fn strides_and_sizes() {
    let shader = glsl(
        "comp",
        "use EXT_scalar_block_layout EXT_shader_explicit_arithmetic_types
        struct Pair { float a, b; };
        layout(binding = 0, std140) uniform A { Pair grid[2][3]; float after; layout(row_major) mat2x3 rows; mat2x3 columns[2]; };
        layout(binding = 1) buffer B { uint count; vec3 points[]; };
        layout(binding = 2, scalar) buffer C { uint8_t byte; f16vec3 halves; int64_t wide; dmat2 doubles; Pair pair; };
        void main() {}",
    );
    let [a, b, c] = [0, 1, 2].map(|binding| shader.binding(0, binding).unwrap().block.unwrap());
    assert_eq!(layout(&shader, a.ty), ["grid 0+96", "after 96+4", "rows 112+48", "columns 160+64"]);
    let TypeKind::Array { element, stride: Some(48), .. } = shader[shader.members(a.ty)[0].ty].kind else { panic!() };
    assert!(matches!(shader[element].kind, TypeKind::Array { stride: Some(16), length: Length::Fixed(3), .. }));
    assert!(shader.members(a.ty)[2].matrix.unwrap().row_major && !shader.members(a.ty)[3].matrix.unwrap().row_major);
    assert_eq!((b.size, b.runtime_stride), (Some(16), Some(16)));
    assert_eq!(layout(&shader, c.ty), ["byte 0+1", "halves 2+6", "wide 8+8", "doubles 16+32", "pair 48+8"]);
    assert_eq!((c.size, c.runtime_stride), (Some(56), None));
}

#[test]
#[ignore = "needs glslang"]
fn references_may_form_cycles() {
    let shader = glsl(
        "comp",
        "use EXT_buffer_reference
        layout(buffer_reference) buffer Node;
        layout(buffer_reference) buffer Node { Node next; Node children[2]; int value; };
        layout(binding = 0) buffer Roots { Node roots[]; };
        void main() { roots[0].next.value = 1; }",
    );
    let block = shader.bindings[0].block.unwrap();
    assert_eq!((block.size, block.runtime_stride), (Some(0), Some(8)));
    let pointer = shader.without_arrays(shader.members(block.ty)[0].ty);
    let TypeKind::Pointer { pointee: Some(node), .. } = shader[pointer].kind else { panic!() };
    assert_eq!(layout(&shader, node), ["next 0+8", "children 8+16", "value 24+4"]);
    assert_eq!((shader.members(node)[0].ty, &*shader.type_name(shader.members(node)[1].ty)), (pointer, "Node*[2]"));
}

#[test]
#[ignore = "needs glslang"]
fn specialization_sizes_arrays_and_workgroups() {
    let module = compile(
        "comp",
        "use EXT_shader_explicit_arithmetic_types
        layout(local_size_x_id = 0, local_size_y = 2) in;
        layout(constant_id = 1) const int N = 3;  layout(constant_id = 2) const bool FAST = true;
        layout(constant_id = 3) const double SCALE = 0.1lf;  layout(constant_id = 4) const int8_t BIAS = int8_t(-2);
        layout(binding = 0) buffer B { float sums[gl_WorkGroupSize.x * 2]; } b;
        layout(binding = 1) uniform sampler2D maps[N + 1];
        shared bool done;  shared vec3 tile[N];  shared float idle[100];
        void main() { done = FAST; tile[0].x = float(SCALE) + float(BIAS); }",
    );
    let shader =
        Reflection::specialized(&module, &Specialization::new().with(SpecId(0), 32).with(SpecId(1), 5)).unwrap();
    assert_eq!((shader.bindings[0].block.unwrap().size, shader.bindings[1].count), (Some(256), Length::Specialized(6)));
    assert_eq!(
        (shader.entry_points[0].local_size(), shader.entry_points[0].workgroup_memory),
        (Some([32, 2, 1]), Some(96))
    );
    let named = shader.spec_constants.iter().filter(|it| !it.name.is_empty());
    let named: Vec<_> =
        named.map(|it| format!("{} {} {} {} {}", it.id, it.name, it.default.ty(), it.default, it.value)).collect();
    assert_eq!(named, ["1 N i32 3 5", "2 FAST bool true true", "3 SCALE f64 0.1 0.1", "4 BIAS i8 -2 -2"]);
}
