//! Makes the modules under test, from assembly or through glslang.

use spvx::binary::Module;
use spvx::reflect::{Reflection, TypeIndex};
use std::process::Command;

/// Types, constants and resources for any test. Reflection does not mind the order of sections.
///
/// `%a` and `%b` are buffers of `{ uint x; { uint u; uint v; } inner; uint rest[]; }`.
const PRELUDE: &str = r#"
    %void = OpTypeVoid  %fn = OpTypeFunction %void  %bool = OpTypeBool  %true = OpConstantTrue %bool
    %uint = OpTypeInt 32 0  %float = OpTypeFloat 32  %uvec2 = OpTypeVector %uint 2  %uvec3 = OpTypeVector %uint 3
    %vec2 = OpTypeVector %float 2  %vec3 = OpTypeVector %float 3  %vec4 = OpTypeVector %float 4  %uv = OpConstantNull %vec2
    %u0 = OpConstant %uint 0  %u1 = OpConstant %uint 1  %u2 = OpConstant %uint 2  %u3 = OpConstant %uint 3
    %Inner = OpTypeStruct %uint %uint  %Rest = OpTypeRuntimeArray %uint  %Data = OpTypeStruct %uint %Inner %Rest
    OpMemberName %Data 0 "x"  OpMemberName %Data 1 "inner"  OpMemberName %Data 2 "rest"
    OpMemberName %Inner 0 "u"  OpMemberName %Inner 1 "v"
    %pData = OpTypePointer StorageBuffer %Data  %pInner = OpTypePointer StorageBuffer %Inner
    %pUint = OpTypePointer StorageBuffer %uint
    %Texture = OpTypeImage %float 2D 0 0 0 1 Unknown  %Storage = OpTypeImage %uint 2D 0 0 0 2 R32ui
    %Sampler = OpTypeSampler  %Combined = OpTypeSampledImage %Texture
    %pTexture = OpTypePointer UniformConstant %Texture  %pStorage = OpTypePointer UniformConstant %Storage
    %pSampler = OpTypePointer UniformConstant %Sampler"#;

/// A module of the prelude and `text`, in which `@name binding type storage` declares a named resource.
pub fn module(text: &str) -> Module<'static> {
    let mut parts = text.split('@');
    let mut source = format!("{PRELUDE} {}", parts.next().unwrap());
    for part in parts {
        let [name, binding, ty, storage, rest] = part.splitn(5, [' ', '\n']).collect::<Vec<_>>()[..] else {
            panic!("{part}")
        };
        source += &format!(
            r#" OpName %{name} "{name}" OpDecorate %{name} Binding {binding} %{name} = OpVariable {ty} {storage} {rest}"#
        );
    }
    spvx::text::assemble(source, &Default::default()).unwrap()
}

pub fn reflect(text: &str) -> Reflection {
    Reflection::new(&module(text)).unwrap()
}

/// A function without parameters.
pub fn function(name: &str, body: &str) -> String {
    format!(" %{name} = OpFunction %void None %fn %{name}_start = OpLabel {body} OpReturn OpFunctionEnd ")
}

pub fn compile(stage: &str, source: &str) -> Module<'static> {
    let folder = tempfile::tempdir().unwrap();
    let (file, flags) = match stage.strip_prefix("hlsl ") {
        Some(stage) => {
            (format!("shader.{stage}.hlsl"), &["-e", "main", "-fhlsl_functionality1", "--auto-map-bindings"][..])
        }
        None => (format!("shader.{stage}"), &[][..]),
    };
    let version = if flags.is_empty() { "#version 460\n" } else { "" };
    let extensions = source.lines().map(|line| match line.trim().strip_prefix("use ") {
        Some(names) => names.split(' ').map(|name| format!("#extension GL_{name} : require\n")).collect(),
        None => format!("{line}\n"),
    });
    std::fs::write(folder.path().join(&file), version.to_owned() + &extensions.collect::<String>()).unwrap();
    run(Command::new("glslang")
        .args(["-V", "--target-env", "vulkan1.3", "-o", "out.spv", &file])
        .args(flags)
        .current_dir(&folder));
    let bytes = std::fs::read(folder.path().join("out.spv")).unwrap();
    Module::from_words(Module::from_bytes(&bytes).unwrap().into_words()).unwrap()
}

/// The reflection of GLSL in which a line `use A B` enables extensions, or with a stage `hlsl STAGE` of HLSL.
pub fn glsl(stage: &str, source: &str) -> Reflection {
    Reflection::new(&compile(stage, source)).unwrap()
}

pub fn run(command: &mut Command) {
    let output = command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    assert!(
        output.status.success(),
        "{command:?}\n{}",
        String::from_utf8_lossy(&[output.stdout, output.stderr].concat())
    );
}

/// Each member as `name offset+size`.
pub fn layout(shader: &Reflection, ty: TypeIndex) -> Vec<String> {
    shader.members(ty).iter().map(|it| format!("{} {}+{}", it.name, it.offset.unwrap(), it.size.unwrap())).collect()
}
