//! Installs the library as its users do, and runs C clients against it.

mod installation;

use installation::{Installation, reference, run, source};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

fn valgrind(installed: &Installation, program: &Path) -> Command {
    let mut command = installed.command("valgrind");
    command.args(["--quiet", "--error-exitcode=99", "--leak-check=full"]).arg(program);
    command
}

#[test]
#[ignore = "needs make, cc, pkg-config and valgrind"]
fn the_spvx_functions_work_and_are_clean() {
    let installed = Installation::get();
    run(&mut valgrind(installed, &installed.compile(&source("api.c"), &["-pthread"])));
}

#[test]
#[ignore = "needs make, c++ and cmake"]
fn cmake_finds_both_libraries_for_cpp() {
    let installed = Installation::get();
    let build = installed.scratch("cmake");
    run(Command::new("cmake")
        .arg("-S")
        .arg(source(""))
        .arg("-B")
        .arg(&build)
        .env("CMAKE_PREFIX_PATH", &installed.prefix));
    run(Command::new("cmake").arg("--build").arg(&build));
    for kind in ["shared", "static"] {
        run(&mut Command::new(build.join(kind)));
    }
}

#[test]
#[ignore = "needs make, cc, pkg-config, valgrind, glslang and Vulkan's headers"]
fn the_example_lays_a_pipeline_out() {
    let installed = Installation::get();
    let vulkan = std::env::var("VULKAN_HEADERS").expect("`source .ci/tools` sets VULKAN_HEADERS");
    let example = installed.compile(&source("../../examples/pipeline_layout.c"), &["-I", &vulkan]);
    let stages = ["scene.vert", "scene.frag"].map(|name| {
        let module = installed.scratch(&format!("{name}.spv"));
        run(Command::new("glslang").arg("-V").arg(source(name)).arg("-o").arg(&module));
        module
    });
    let expected = "\
attribute turn: location 1, format 103, offset 0
attribute turn: location 2, format 103, offset 8
attribute position: location 0, format 106, offset 16
descriptor camera: set 0, binding 0, type 6, count 1, stages 0x11
descriptor shadows: set 1, binding 2, type 1, count 3, stages 0x10
push constants: offset 0, size 16, stages 0x1
push constants: offset 16, size 4, stages 0x10
Vulkan 1.0
";
    assert_eq!(String::from_utf8_lossy(&run(valgrind(installed, &example).args(stages)).stdout), expected);
}

#[test]
#[ignore = "needs make and glslang"]
fn glslang_gives_the_same_results_with_the_library_preloaded() {
    let installed = Installation::get();
    let module = installed.scratch("glslang.spv");
    let compile = |shader: &str, flags: &str, preload: &Path| -> (Output, Option<Vec<u8>>) {
        let mut command = Command::new("glslang");
        command.args(["-V", "--spirv-val", "--spirv-dis"]).args(flags.split(' ')).arg(source(shader));
        let output = command.arg("-o").arg(&module).env("LD_PRELOAD", preload).output().unwrap();
        (output, fs::read(&module).ok().inspect(|_| fs::remove_file(&module).unwrap()))
    };
    let (nothing, library) = (Path::new(""), &installed.prefix.join("lib/libspvx_capi.so"));
    // With -Os, the reference's optimizer uses our contexts and reads its input through our parser.
    for flags in ["--target-env vulkan1.0", "--target-env vulkan1.3 -gVS", "--target-env vulkan1.2 -Os"] {
        for shader in ["scene.vert", "scene.frag"] {
            let expected = compile(shader, flags, nothing);
            assert!(expected.1.is_some() && String::from_utf8_lossy(&expected.0.stdout).contains("OpEntryPoint"));
            assert!(compile(shader, flags, library) == expected, "{shader} {flags}");
        }
    }
    let [theirs, ours] = [nothing, library].map(|preload| compile("unsound.comp", "-Od", preload).0);
    assert_eq!(ours.status, theirs.status);
    let [theirs, ours] = [theirs, ours].map(|output| String::from_utf8(output.stdout).unwrap());
    assert!(theirs.contains("Validation Errors") && ours.contains("Validation Errors"), "{ours}");
    assert!(ours.contains("(result-type)") && !theirs.contains("(result-type)"), "the library was not used: {ours}");
}

#[test]
#[ignore = "needs make, c++, valgrind and SPIRV-Tools"]
fn the_cpp_classes_answer_as_the_reference_does() {
    let installed = Installation::get();
    let build = |prefix: &Path, include: &str, library: &str| {
        let (program, mut compiler) = (installed.scratch(&format!("classes-{library}")), Command::new("c++"));
        compiler.args(["-std=c++11", "-Wall", "-Werror", "-I"]).arg(prefix.join(include)).arg(source("classes.cpp"));
        run(compiler.args(link_flags(prefix, library)).arg("-o").arg(&program));
        program
    };
    let theirs = run(&mut Command::new(build(&reference(), "include", "SPIRV-Tools-shared"))).stdout;
    let ours = run(&mut valgrind(installed, &build(&installed.prefix, "include/spvx", "spvx_capi"))).stdout;
    assert_eq!(String::from_utf8_lossy(&ours), String::from_utf8_lossy(&theirs));
    assert!(ours.ends_with(b"caught 7\n"));
}

fn link_flags(prefix: &Path, library: &str) -> [String; 3] {
    let folder = prefix.join("lib").display().to_string();
    [format!("-L{folder}"), format!("-Wl,-rpath,{folder}"), format!("-l{library}")]
}

fn files_below(folder: &Path) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().map(|entry| entry.unwrap().into_path());
    entries.filter(|path| path.is_file() && path.extension().is_none_or(|extension| extension != "yaml")).collect()
}

#[test]
#[ignore = "needs make, cc, valgrind, SPIRV-Tools and ../shared"]
fn one_program_gets_the_same_answers_from_both_libraries() {
    let installed = Installation::get();
    let object = installed.scratch("same.o");
    run(Command::new("cc")
        .args(["-O1", "-c", "-I"])
        .arg(reference().join("include"))
        .arg(source("same.c"))
        .arg("-o")
        .arg(&object));
    let link = |prefix: &Path, library: &str| {
        let program = installed.scratch(library);
        run(Command::new("cc").arg(&object).args(link_flags(prefix, library)).arg("-o").arg(&program));
        program
    };
    let programs = [link(&reference(), "SPIRV-Tools-shared"), link(&installed.prefix, "spvx_capi")];
    let list = |name: &str, files: &mut dyn Iterator<Item = &PathBuf>| {
        fs::write(installed.scratch(name), files.map(|path| format!("{}\n", path.display())).collect::<String>())
            .unwrap();
        fs::File::open(installed.scratch(name)).unwrap()
    };
    let corpus = files_below(&source("../../../../../shared/corpus"));
    let [theirs, ours] =
        programs.each_ref().map(|program| run(Command::new(program).stdin(list("all", &mut corpus.iter()))));

    assert_eq!(String::from_utf8_lossy(&ours.stderr), String::from_utf8_lossy(&theirs.stderr));
    let [theirs, ours] = [theirs, ours].map(|output| String::from_utf8(output.stdout).unwrap());
    let differences: Vec<_> =
        theirs.lines().zip(ours.lines()).filter(|(theirs, ours)| theirs != ours).take(20).collect();
    assert!(differences.is_empty(), "the reference's line comes first: {differences:#?}");
    assert!(ours.len() == theirs.len() && ours.lines().count() > 8 * corpus.len());

    let is_small = |path: &&PathBuf| path.metadata().unwrap().len() < 4096;
    run(valgrind(installed, &programs[1]).stdin(list("some", &mut corpus.iter().filter(is_small).step_by(200))));
}

#[test]
#[ignore = "needs make, cc, pkg-config and SPIRV-Tools"]
fn the_two_headers_can_stand_in_for_each_other() {
    let installed = Installation::get();
    installed.compile(&source("same.c"), &[]);

    // Each constant of ours that the reference has must have its value there too.
    let [ours, theirs] = [installed.prefix.join("include/spvx"), reference().join("include")];
    let header = fs::read_to_string(ours.join("spvx.h")).unwrap();
    let names = header
        .split([' ', ',', '\n'])
        .filter(|word| word.starts_with("SPV_") || word.starts_with("spv_validator_limit_"));
    let prints: String = names.map(|name| format!("printf(\"{name} %d\\n\", {name});\n")).collect();
    let program = installed.scratch("constants.c");
    let includes = "#include <stdio.h>\n#include <spirv-tools/libspirv.h>\n#include <spvx.h>";
    fs::write(&program, format!("{includes}\nint main(void) {{\n{prints}}}\n")).unwrap();
    let [ours, theirs] = [ours, theirs].map(|folder| {
        let built = installed.compile(&program, &["-I", folder.to_str().unwrap(), "-w"]);
        String::from_utf8(run(&mut installed.command(built)).stdout).unwrap()
    });
    assert!(ours.contains("SPV_ERROR_INVALID_CFG -11"));
    assert_eq!(ours, theirs);
}
