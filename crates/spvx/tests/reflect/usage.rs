//! What each entry point is found to do with its resources.

use crate::shaders::{function, glsl, module, reflect};
use spvx::binary::Module;
use spvx::reflect::{Access, DescriptorType, EntryPoint, Reflection};
use spvx::spirv::Op;

const RESOURCES: &str = r#"OpEntryPoint GLCompute %main "main"
    @a 0 %pData StorageBuffer @b 1 %pData StorageBuffer @t 2 %pTexture UniformConstant @t2 3 %pTexture UniformConstant
    @s 4 %pSampler UniformConstant @s2 5 %pSampler UniformConstant @image 6 %pStorage UniformConstant
    %pTexel = OpTypePointer Image %uint  %local = OpTypePointer Function %pData  %private = OpTypePointer Private %pData"#;

/// Each used member, or resource without members, with the first letters of its access; then each sampling.
fn summary(shader: &Reflection, entry: &EntryPoint) -> String {
    let letters = |access: Access| access.names().map(|name| &name[..1]).collect::<String>();
    let mut parts = Vec::new();
    for used in &entry.bindings {
        let binding = &shader[used.binding];
        match binding.block {
            None => parts.push(format!("{}:{}", binding.name, letters(used.usage.access))),
            Some(block) => parts.extend(used.usage.members().map(|member| {
                let path = format!("{}.{}", binding.name, shader.path_name(block.ty, member.path));
                format!("{}:{}", path.trim_end_matches('.'), letters(member.access))
            })),
        }
    }
    parts.extend(entry.samplings.iter().map(|it| format!("{}+{}", shader[it.image].name, shader[it.sampler].name)));
    parts.join(" ")
}

/// The summary of `main`, which must not depend on whether `rest` comes before or after it.
fn uses(globals: &str, main: &str, rest: &str) -> String {
    let main = function("main", main);
    let [first, second] = [format!("{main} {rest}"), format!("{rest} {main}")].map(|code| {
        let shader = reflect(&format!("{RESOURCES} {globals} {code}"));
        summary(&shader, &shader.entry_points[0])
    });
    assert_eq!(first, second);
    first
}

fn with_parameters(name: &str, result: &str, parameters: &[&str], body: &str) -> String {
    let parameters: String =
        parameters.iter().zip(0..).map(|(ty, n)| format!("%{name}{n} = OpFunctionParameter {ty} ")).collect();
    format!(" %{name} = OpFunction {result} None %fn {parameters} %{name}_start = OpLabel {body} OpFunctionEnd ")
}

#[test]
fn within_a_function() {
    let cases = [
        ("", ""),
        ("%p = OpAccessChain %pUint %a %u1 %u1  %v = OpLoad %uint %p", "a.inner.v:r"),
        ("%p = OpInBoundsAccessChain %pUint %a %u2 %u3  OpStore %p %u0", "a.rest:w"),
        ("%p = OpAccessChain %pData %a  %q = OpAccessChain %pUint %p %u0  %v = OpLoad %uint %q", "a.x:r"),
        ("%p = OpAccessChain %pData %a", "a:"),
        ("%p = OpPtrAccessChain %pUint %a %u2 %u1 %u0  %v = OpLoad %uint %p", "a.inner.u:r"),
        ("%p = OpAccessChain %pUint %a %u0  %v = OpAtomicIAdd %uint %p %u1 %u0 %u1", "a.x:a"),
        ("%p = OpAccessChain %pUint %a %u0  OpAtomicStore %p %u1 %u0 %u1  %v = OpLoad %uint %p", "a.x:ra"),
        ("%p = OpImageTexelPointer %pTexel %image %uv %u0  %v = OpAtomicUMax %uint %p %u1 %u0 %u1", "image:a"),
        ("%n = OpArrayLength %uint %a 2", "a.rest:"),
        ("%i = OpLoad %Storage %image  OpImageWrite %i %uv %u0", "image:w"),
        ("%i = OpLoad %Storage %image  %n = OpImageQuerySize %uvec2 %i", "image:"),
        ("%i = OpLoad %Storage %image  %c = OpCopyObject %Storage %i  %v = OpImageSparseRead %Inner %c %uv", "image:r"),
        (
            "%p = OpAccessChain %pInner %a %u1  %q = OpAccessChain %pInner %b %u1  OpCopyMemory %p %q",
            "a.inner:w b.inner:r",
        ),
        ("%p = OpSelect %pData %true %a %b  %q = OpAccessChain %pUint %p %u0  OpStore %q %u0", "a.x:w b.x:w"),
        ("%e = OpPtrEqual %bool %a %b", "a: b:"),
        ("%p = OpAccessChain %pUint %a %u2 %u0  OpCooperativeMatrixStoreKHR %p %uv %u0", "a.rest:w"),
        ("%p = OpRawAccessChainNV %pUint %a %u0 %u0 %u1  %v = OpLoad %uint %p", "a:r"),
        ("%v = OpVariable %local Function %b  OpStore %v %a  %p = OpLoad %pData %v  %w = OpLoad %Data %p", "a:r b:r"),
        ("%v = OpVariable %local Function  OpStore %v %a  OpStore %v %b", "a: b:"),
    ];
    for (body, expected) in cases {
        assert_eq!(uses("", body, ""), expected, "{body}");
    }
}

#[test]
fn a_phi_sees_values_from_later_in_the_loop() {
    let body = "OpBranch %head  %head = OpLabel  %p = OpPhi %pData %a %main_start %q %head  %q = OpPhi %pData %a %main_start %r %head
        %x = OpAccessChain %pUint %p %u0  OpStore %x %u0  %r = OpCopyObject %pData %b  OpBranch %head  %end = OpLabel";
    assert_eq!(uses("", body, ""), "a.x:w b.x:w");
}

#[test]
fn a_literal_that_equals_an_id_is_no_use() {
    let text = |literal: u32| {
        format!("{RESOURCES} {}", function("main", &format!("%v = OpCompositeExtract %float %uv {literal}")))
    };
    let id = reflect(&text(0)).bindings[0].id;
    assert_eq!(reflect(&text(id.0)).entry_points[0].bindings, []);
}

#[test]
fn debug_information_is_no_use() {
    let import = r#"%debug = OpExtInstImport "NonSemantic.Other"  %glsl = OpExtInstImport "GLSL.std.450""#;
    let body =
        "%d = OpExtInst %void %debug 1 %a  %p = OpAccessChain %pUint %b %u0  %f = OpExtInst %float %glsl Frexp %uv %p";
    assert_eq!(uses(import, body, ""), "b.x:w");
}

#[test]
fn through_parameters_and_results() {
    let write = with_parameters(
        "write",
        "%void",
        &["%pInner"],
        "%w = OpAccessChain %pUint %write0 %u1  OpStore %w %u0  OpReturn",
    );
    let body = "%i = OpAccessChain %pInner %pass1 %u1  %c = OpFunctionCall %void %write %i  OpReturnValue %pass0";
    let pass = with_parameters("pass", "%pData", &["%pData", "%pData"], body);
    let main = "%r = OpFunctionCall %pData %pass %a %b  %x = OpAccessChain %pUint %r %u0  %v = OpLoad %uint %x";
    assert_eq!(uses("", main, &(pass + &write)), "a.x:r b.inner.v:w");
    let idle = with_parameters("idle", "%void", &["%pTexture"], "OpReturn");
    assert_eq!(uses("", "%r = OpFunctionCall %void %idle %t", &idle), "t:");
    let imported = "%import = OpFunction %void None %fn  %p = OpFunctionParameter %pData  OpFunctionEnd";
    assert_eq!(uses("", "%r = OpFunctionCall %void %import %a", imported), "a:rw");
}

#[test]
fn through_variables_of_other_functions() {
    let choose = with_parameters("choose", "%void", &["%local", "%pData"], "OpStore %choose0 %choose1  OpReturn");
    let main = "%v = OpVariable %local Function  %c = OpFunctionCall %void %choose %v %b  %p = OpLoad %pData %v  %w = OpLoad %Data %p";
    assert_eq!(uses("", main, &choose), "b:r");
    let set = with_parameters("set", "%void", &["%pData"], "OpStore %kept %set0  OpReturn");
    let get = function("get", "%p = OpLoad %pData %kept  %x = OpAccessChain %pUint %p %u0  OpStore %x %u0");
    let main = "%c = OpFunctionCall %void %set %a  %d = OpFunctionCall %void %get";
    assert_eq!(uses("%kept = OpVariable %private Private %b", main, &(get + &set)), "a.x:w b.x:w");
}

#[test]
fn recursion_ends() {
    let body =
        "%x = OpAccessChain %pUint %turn0 %u0  OpStore %x %u0  %c = OpFunctionCall %void %turn %turn1 %turn0  OpReturn";
    let turn = with_parameters("turn", "%void", &["%pData", "%pData"], body);
    assert_eq!(uses("", "%r = OpFunctionCall %void %turn %a %b", &turn), "a.x:w b.x:w");
}

#[test]
fn callers_share_nothing() {
    let body = "%i = OpLoad %Texture %look0  %both = OpSampledImage %Combined %i %look1
        %c = OpImageSampleImplicitLod %vec4 %both %uv  OpReturn";
    let look = with_parameters("look", "%void", &["%pTexture", "%Sampler"], body);
    let call = |image, sampler| {
        format!(
            "%h{image}{sampler} = OpLoad %Sampler %{sampler}  %r{image}{sampler} = OpFunctionCall %void %look %{image} %h{image}{sampler} "
        )
    };
    let (main, other) = (function("main", &(call("t", "s") + &call("t2", "s2"))), function("other", &call("t2", "s")));
    let shader = reflect(&format!(r#"{RESOURCES} OpEntryPoint Fragment %other "other" %a {look} {main} {other}"#));
    assert_eq!(summary(&shader, &shader.entry_points[0]), "t:r t2:r s:r s2:r t+s t2+s2");
    assert_eq!(summary(&shader, &shader.entry_points[1]), "t2:r s:r t2+s");
    assert_eq!(shader[shader.entry_points[1].listed_bindings[0]].name, "a");
}

#[test]
fn an_unknown_instruction_may_do_anything_that_the_descriptor_allows() {
    let known = module(&format!("{RESOURCES} {}", function("main", "OpCopyMemory %a %t")));
    let mut words = known.words().to_vec();
    words[known.code().find(|it| it.op() == Op::CopyMemory).unwrap().offset()] |= 0xFF00;
    let shader = Reflection::new(&Module::from_words(words).unwrap()).unwrap();
    assert_eq!(summary(&shader, &shader.entry_points[0]), "a:rw t:r");
}

#[test]
fn untyped_pointers() {
    let globals = r#"%any = OpTypeUntypedPointerKHR StorageBuffer  %c = OpUntypedVariableKHR %any StorageBuffer %Data
        OpName %c "c"  OpDecorate %c Binding 9"#;
    let chain = "%p = OpUntypedAccessChainKHR %any %Data %c %u1 %u0";
    assert_eq!(uses(globals, &format!("{chain} %v = OpLoad %uint %p"), ""), "c.inner.u:r");
    assert_eq!(uses(globals, &format!("{chain} %v = OpLoad %uvec2 %p"), ""), "c:r c.inner.u:");
    assert_eq!(uses(globals, "%p = OpUntypedAccessChainKHR %any %Inner %c %u1  OpStore %p %u0", ""), "c:w");
}

#[test]
fn descriptor_heaps() {
    let body = "%p = OpUntypedAccessChainKHR %any %Images %heap %u3  %i = OpLoad %Storage %p  OpImageWrite %i %uv %u0
        %q = OpUntypedAccessChainKHR %any %Buffers %heap %u1  %d = OpBufferPointerEXT %pData %q
        %x = OpAccessChain %pUint %d %u0  %v = OpLoad %uint %x";
    let shader = reflect(&format!(
        r#"OpEntryPoint GLCompute %main "main"  OpDecorate %heap BuiltIn ResourceHeapEXT  OpDecorate %Images ArrayStride 64
        OpDecorateId %Buffers ArrayStrideIdEXT %size  %Buffer = OpTypeBufferEXT StorageBuffer  %size = OpConstantSizeOfEXT %uint %Buffer
        %Images = OpTypeRuntimeArray %Storage  %Buffers = OpTypeRuntimeArray %Buffer
        %any = OpTypeUntypedPointerKHR UniformConstant  %heap = OpUntypedVariableKHR %any UniformConstant {}"#,
        function("main", body)
    ));
    let [image, buffer] = &shader.entry_points[0].heap_uses[..] else {
        panic!("{:?}", shader.entry_points[0].heap_uses)
    };
    assert_eq!(
        (image.descriptor_type, image.stride, image.usage.access),
        (Some(DescriptorType::StorageImage), Some(64), Access::WRITE)
    );
    assert_eq!((buffer.descriptor_type, buffer.stride), (Some(DescriptorType::StorageBuffer), None));
    assert_eq!(
        (buffer.block.unwrap().size, buffer.usage.member(&[0]), buffer.usage.member(&[1])),
        (Some(12), Some(Access::READ), None)
    );
    assert!(shader.bindings.is_empty() && shader.unbound.is_empty());
}

#[test]
#[ignore = "needs glslang"]
fn as_a_compiler_writes_it() {
    let shader = glsl(
        "comp",
        "use EXT_ray_query
        struct Light { vec3 color; float reach; };
        layout(binding = 0) buffer Lights { uint count; Light all[]; } lights[2];
        layout(binding = 1) uniform texture2D maps[4];
        layout(binding = 2) uniform sampler linear;
        layout(binding = 3, r32ui) uniform uimage2D hits;
        layout(binding = 4) uniform sampler2D idle;
        layout(binding = 5) uniform accelerationStructureEXT world;
        vec4 look(texture2D map) { return textureLod(sampler2D(map, linear), vec2(0), 0); }
        void main() {
            lights[1].all[atomicAdd(lights[0].count, 1)].reach = look(maps[2]).x;
            imageAtomicAdd(hits, ivec2(0), 1);
            rayQueryEXT query; rayQueryInitializeEXT(query, world, 0, 0, vec3(0), 0, vec3(1), 1);
        }",
    );
    let expected = "lights.count:a lights.all.reach:w maps:r linear:r hits:a world:r maps+linear";
    assert_eq!(summary(&shader, &shader.entry_points[0]), expected);
}
