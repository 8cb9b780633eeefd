//! Generated structures: they compile without a warning, and their bytes lie where the shader's do.

use crate::shaders::{glsl, reflect, run};
use spvx::reflect::emit::{Fault, Language, Options, emit};
use spvx::reflect::{Length, Reflection, TypeIndex, TypeKind};
use std::process::Command;

fn code(modules: &[Reflection], language: Language) -> String {
    emit(modules, &Options::new(language)).unwrap()
}

/// The output's own assertions check the offsets. `rust` and `c` add to it.
fn compile(modules: &[Reflection], rust: &str, c: &str) {
    let folder = tempfile::tempdir().unwrap();
    let write = |name, text: String| std::fs::write(folder.path().join(name), text).unwrap();
    write("lib.rs", format!("#![no_std]\n#![forbid(unsafe_code)]\n{}\n{rust}", code(modules, Language::Rust)));
    write("types.h", code(modules, Language::C));
    write("use.c", format!("#include \"types.h\"\n#include \"types.h\"\n{c}\n"));
    let rustc = ["--edition=2024", "--crate-type=lib", "--emit=metadata", "-Dwarnings", "lib.rs"];
    run(Command::new("rustc").args(rustc).current_dir(&folder));
    for language in [&["-std=c11", "-pedantic"][..], &["-std=gnu2x"], &["-xc++", "-std=gnu++20"]] {
        let strict = ["-Wall", "-Wextra", "-Wpadded", "-Werror", "-fsyntax-only", "use.c"];
        run(Command::new("cc").args(language).args(strict).current_dir(&folder));
    }
}

/// A storage buffer whose block has these member names, types and offsets.
fn block(name: &str, declarations: &str, members: &[(&str, &str, u32)]) -> Reflection {
    let annotate = |((name, _, offset), n): (&(&str, &str, u32), u32)| {
        format!(
            r#"OpMemberName %B {n} "{name}"  OpMemberDecorate %B {n} Offset {offset}  OpMemberDecorate %B {n} MatrixStride 16 "#
        )
    };
    let (annotations, types): (String, String) =
        members.iter().zip(0..).map(|it| (annotate(it), format!("{} ", it.0.1))).unzip();
    let variable = "%p = OpTypePointer StorageBuffer %B  %v = OpVariable %p StorageBuffer  OpDecorate %v Binding 0";
    reflect(&format!(r#"OpName %B "{name}" {annotations} {declarations} %B = OpTypeStruct {types} {variable}"#))
}

#[test]
#[ignore = "needs rustc and cc"]
fn any_name_becomes_an_identifier() {
    let names = "type|self|Self|_|__|struct|class|linux|NULL|INT32_MAX|uint32_t|a.b|a b|a_b|a_b_2|9lives|größe|名||_pad4|ZERO|x;}*/\n#error|Same";
    let members: Vec<_> = names.split('|').zip(0..).map(|(name, n)| (name, "%Inner", n * 12)).collect();
    let blocks = [
        "Same",
        "Same",
        "same",
        "Self",
        "u32",
        "Default",
        "Copy",
        "Option",
        "core",
        "",
        "1",
        "assert",
        "a\nb",
        "SameElement",
    ];
    let modules = blocks.iter().zip(0..).map(|(name, n)| block(name, r#"OpName %Inner "Same""#, &members[n % 2..]));
    compile(&modules.collect::<Vec<_>>(), "", "");
}

#[test]
#[ignore = "needs rustc and cc"]
fn tight_layouts() {
    let types = "OpDecorate %Pair ArrayStride 16  %Pair = OpTypeArray %float %u2  %mat3 = OpTypeMatrix %vec3 3
        %double = OpTypeFloat 64  %Odd = OpTypeStruct %double %float  OpDecorate %Odds ArrayStride 12  %Odds = OpTypeRuntimeArray %Odd";
    let hlsl = block("Hlsl", types, &[("a", "%Pair", 0), ("b", "%float", 20), ("m", "%mat3", 32), ("c", "%float", 76)]);
    let scalar = block("Scalar", types, &[("late", "%double", 12), ("odd", "%Odd", 0), ("rest", "%Odds", 20)]);
    let rust = "const _: () = assert!(size_of::<Hlsl>() == 80 && size_of::<Scalar>() == 20 && size_of::<ScalarElement>() == 12);
        pub fn last(it: &Hlsl) -> (f32, f32, [f32; 3]) { (it.a.first[0].value, it.a.last, it.m.last) }";
    let nothing = "%Empty = OpTypeStruct  OpDecorate %Two ArrayStride 4  %Two = OpTypeArray %Empty %u2  %All = OpTypeRuntimeArray %Empty";
    let empty = block("Hollow", nothing, &[("one", "%Empty", 0), ("two", "%Two", 4), ("all", "%All", 12)]);
    compile(
        &[hlsl, scalar, empty],
        rust,
        r#"static_assert(offsetof(Hlsl, m.last) == 64 && Scalar_RUNTIME_OFFSET == 20, "");"#,
    );
}

#[test]
fn what_has_no_host_type_is_refused_by_name() {
    let fault = |declarations, members| {
        let error = emit([&block("B", declarations, members)], &Options::new(Language::C)).unwrap_err();
        (error.place, error.fault)
    };
    assert_eq!(fault("", &[("a", "%vec4", 0), ("b", "%float", 8)]), ("`B.a`".into(), Fault::Overlap));
    assert_eq!(fault("", &[("s", "%Sampler", 0)]), ("`B.s`".into(), Fault::NoSize));
    assert_eq!(
        fault("%n = OpConstant %uint 4000000000  %A = OpTypeArray %uint %n", &[("a", "%A", 0)]),
        ("`B.a`".into(), Fault::TooLarge)
    );
}

#[test]
fn equal_blocks_are_written_once() {
    let same = || block("Camera", "", &[("eye", "%vec3", 0), ("zoom", "%float", 16)]);
    let rust = code(&[same(), same()], Language::Rust);
    assert_eq!(rust.matches("pub struct").count(), 1);
    assert!(
        rust.contains("pub struct Camera {\n    pub eye: [f32; 3],\n    pub _pad12: [u8; 4],\n    pub zoom: f32,\n}")
    );
}

/// Each scalar at the end of an array, vector or matrix, as a C designator and its offset.
fn leaves(shader: &Reflection, ty: TypeIndex, path: String, offset: u64, out: &mut String) {
    for (index, member) in shader.members(ty).iter().enumerate() {
        // Under scalar layout glslang may put a member in the padding of an array, whose last element is then named apart.
        if shader
            .members(ty)
            .get(index + 1)
            .is_some_and(|next| next.offset < Some(member.offset.unwrap() + member.size.unwrap()))
        {
            continue;
        }
        let (mut path, mut offset, mut ty) =
            (format!("{path}{}", member.name), offset + member.offset.unwrap(), member.ty);
        while let TypeKind::Array { element, length: Length::Fixed(length), stride: Some(stride) } = shader[ty].kind {
            let is_plain = matches!(shader[element].kind, TypeKind::Scalar(_) | TypeKind::Vector { .. });
            let inner = if is_plain && shader[element].size < Some(stride) { ".value" } else { "" };
            (path, offset, ty) = (format!("{path}[{}]{inner}", length - 1), offset + stride * (length - 1), element);
        }
        let (index, within) = match (&shader[ty].kind, member.matrix) {
            (&TypeKind::Vector { component, lanes }, _) => (format!("[{}]", lanes - 1), (lanes - 1) * component.size()),
            (&TypeKind::Matrix { component, columns, rows }, Some(matrix)) => {
                let (major, minor) = if matrix.row_major { (rows - 1, columns - 1) } else { (columns - 1, rows - 1) };
                (format!("[{major}][{minor}]"), major * matrix.stride + minor * component.size())
            }
            _ => (String::new(), 0),
        };
        *out += &format!("static_assert(offsetof({path}{index}) == {}, \"\");\n", offset + u64::from(within));
        leaves(shader, ty, path + ".", offset, out);
    }
}

#[test]
#[ignore = "needs glslang, rustc and cc"]
fn random_blocks_under_every_layout() {
    let mut random = fastrand::Rng::with_seed(7);
    let plain = "float int8_t uint16_t double vec2 vec3 f16vec3 u8vec3 dvec3 i64vec2 uvec4 mat2 mat3 mat4x3 dmat2x3 f16mat3x2 Ref";
    let mut types: Vec<String> = plain.split(' ').map(String::from).collect();
    let mut source = String::from(
        "use EXT_scalar_block_layout EXT_shader_explicit_arithmetic_types EXT_buffer_reference
        layout(buffer_reference) buffer Ref;  layout(buffer_reference) buffer Ref { Ref next; vec3 rest[]; };\n",
    );
    for n in 0..60 {
        let member =
            |m| format!("{} m{m}{};", types[random.usize(..types.len())], ["", "", "[3]", "[2][2]"][random.usize(..4)]);
        let members: String = (0..1 + n % 4).map(member).collect();
        if n < 12 {
            source += &format!("struct S{n} {{ {members} }};\n");
            types.push(format!("S{n}"));
        } else {
            let (rule, order) = (["std140", "std430", "scalar"][n % 3], ["row_major", "column_major"][n / 3 % 2]);
            source += &format!("layout(binding = {n}, {rule}, {order}) buffer B{n} {{ {members} }} b{n};\n");
        }
    }
    let (shader, mut checks) = (glsl("comp", &(source + "void main() {}")), String::new());
    for ty in shader.bindings.iter().map(|binding| binding.ty) {
        leaves(&shader, ty, format!("{}, ", shader.struct_name(ty)), 0, &mut checks);
    }
    assert!(checks.lines().count() > 200);
    compile(&[shader], "const _: RefElement = RefElement::ZERO;", &checks);
}
