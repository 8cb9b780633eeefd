//! The old names, and the other parts of an installation.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};
use tempfile::TempDir;

const START: &str = "OpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450\n";

fn spvx(arguments: &[&str], folder: &Path) -> Output {
    Command::new(env!("CARGO_BIN_EXE_spvx")).args(arguments).current_dir(folder).output().unwrap()
}

/// A folder with the links in `bin`, and with texts and their modules.
fn workshop() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    assert!(spvx(&["old-names", "bin"], folder.path()).status.success());
    fs::create_dir(folder.path().join("all")).unwrap();
    let variable =
        "%uint = OpTypeInt 32 0\n%pointer = OpTypePointer Private %uint\n%seed = OpVariable %pointer Private\n";
    let texts = [
        ("good", format!("{START}OpDecorate %seed LinkageAttributes \"seed\" Export\n{variable}")),
        ("user", format!("{START}OpDecorate %seed LinkageAttributes \"seed\" Import\n{variable}")),
        ("bad", format!("{START}%long = OpTypeInt 64 0\n%short = OpTypeInt 16 0\n%double = OpTypeFloat 64\n")),
        ("zero", format!("{START}OpName !0 \"zero\"\n")),
    ];
    for (name, text) in texts {
        fs::write(folder.path().join(name), text).unwrap();
        assert!(spvx(&["as", name, "-o", &format!("all/{name}.spv")], folder.path()).status.success());
    }
    let good = fs::read(folder.path().join("all/good.spv")).unwrap();
    let hex: String = good.as_chunks().0.iter().map(|&word| format!("{:#010x}, ", u32::from_le_bytes(word))).collect();
    let others: [(&str, &[u8]); 5] = [
        ("hex", hex.as_bytes()),
        ("cut", &good[..good.len() - 4]),
        ("odd", &good[..good.len() - 1]),
        ("typo", b"OpNop\n  %a = OpTypeInt 32 x\n"),
        ("empty", b""),
    ];
    others.into_iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
    folder
}

/// The status, the output, and the first line of errors up to where its wording starts.
fn call(tools: &Path, folder: &Path, line: &str) -> (i32, Vec<u8>, String) {
    let (program, arguments) = line.split_once(' ').unwrap_or((line, ""));
    let mut command = Command::new(tools.join(program));
    command.args(arguments.split_whitespace()).stdin(fs::File::open(folder.join("all/bad.spv")).unwrap());
    let Output { status, stdout, stderr } = command.current_dir(folder).output().unwrap();
    let errors = String::from_utf8(stderr).unwrap();
    let is_place = |part: &&str| {
        *part == "error: " || part.trim_start_matches("line ").trim_end_matches(": ").parse::<u32>().is_ok()
    };
    (status.code().unwrap(), stdout, errors.split_inclusive(": ").take_while(is_place).collect())
}

const CALLS: &[(&str, i32, &str)] = &[
    ("spirv-val all/good.spv", 0, ""),
    ("spirv-val hex --target-env spv1.6 --scalar-block-layout --max-struct_depth 3", 0, ""),
    ("spirv-val all/bad.spv", 1, "error: line 4: "),
    ("spirv-val", 1, "error: line 4: "),
    ("spirv-val -", 1, "error: line 4: "),
    ("spirv-val --target-env vulkan1.0 all/good.spv", 1, "error: line 0: "),
    ("spirv-val cut", 1, "error: line 7: "),
    ("spirv-val empty", 1, "error: line 0: "),
    ("spirv-val all", 1, "error: "),
    ("spirv-val bin", 0, ""),
    ("spirv-val odd", 1, "error: "),
    ("spirv-val absent", 1, "error: "),
    ("spirv-val all/good.spv all/user.spv", 1, "error: "),
    ("spirv-val --target-env metal all/good.spv", 1, "error: "),
    ("spirv-as good --target-env=vulkan1.1 --preserve-numeric-ids=true", 0, ""),
    ("spirv-as empty", 251, "error: 1: 1: "),
    ("spirv-as typo", 251, "error: 2: 21: "),
    ("spirv-as good user", 1, "error: "),
    ("spirv-dis --no-header all/good.spv", 0, ""),
    ("spirv-dis --raw-id=false --no-indent=true --offsets --color hex -o -", 0, ""),
    ("spirv-dis", 0, ""),
    ("spirv-dis cut", 252, "error: 7: "),
    ("spirv-dis all/zero.spv", 246, "error: 4: "),
    ("spirv-dis all/zero.spv -o zero.txt", 246, "error: 4: "),
    ("spirv-link all/user.spv all/good.spv --create-library --verify-ids", 0, ""),
    ("spirv-link all/user.spv", 1, "error: 0: "),
    ("spirv-link", 1, "error: "),
];

#[test]
fn statuses_and_places_are_those_that_scripts_expect() {
    let folder = workshop();
    for &(line, status, place) in CALLS {
        let (found, _, errors) = call(&folder.path().join("bin"), folder.path(), line);
        assert_eq!((found, &*errors), (status, place), "{line}");
    }
    assert!(folder.path().join("out.spv").exists() && !folder.path().join("zero.txt").exists());
    assert_eq!(call(&folder.path().join("bin"), folder.path(), "spirv-val good").0, 1, "text is no module");
}

#[test]
#[ignore = "needs SPIRV-Tools"]
fn the_reference_answers_those_calls_alike() {
    let folder = workshop();
    let reference = Path::new(&std::env::var_os("SPIRV_TOOLS_PREFIX").expect("`source .ci/tools` sets it")).join("bin");
    for (line, ..) in CALLS {
        assert_eq!(
            call(&folder.path().join("bin"), folder.path(), line),
            call(&reference, folder.path(), line),
            "{line}"
        );
    }
}

#[test]
fn a_folder_gives_one_error_for_each_file() {
    let folder = workshop();
    let output = Command::new(folder.path().join("bin/spirv-val")).arg("all").current_dir(&folder).output().unwrap();
    let errors = String::from_utf8(output.stderr).unwrap();
    let places: Vec<_> = errors.lines().filter_map(|line| line.strip_prefix("error: ")?.split(": ").next()).collect();
    assert_eq!(places, ["all/bad.spv:4", "all/zero.spv:4"]);
    assert!(errors.contains("`spvx val` shows 2 more"), "{errors}");
}

#[test]
fn each_name_has_help_and_a_version() {
    let folder = workshop();
    for name in ["spirv-val", "spirv-as", "spirv-dis", "spirv-link"] {
        for (flag, part) in [("--version", "SPIRV-Tools v2026.4"), ("--help", name), ("-h", "Usage")] {
            let (status, text, _) = call(&folder.path().join("bin"), folder.path(), &format!("{name} {flag}"));
            assert!(status == 0 && String::from_utf8(text).unwrap().contains(part), "{name} {flag}");
        }
    }
}

#[test]
fn links_replace_other_files_only_on_request() {
    let folder = workshop();
    let (taken, make) =
        (folder.path().join("bin/spirv-dis"), |flags: &[&str]| spvx(flags, folder.path()).status.code());
    assert_eq!(make(&["old-names", "bin"]), Some(0));
    fs::remove_file(&taken).and_then(|()| fs::write(&taken, "another program")).unwrap();
    assert_eq!(make(&["old-names", "bin"]), Some(2));
    assert_eq!(fs::read(&taken).unwrap(), b"another program");
    assert_eq!(make(&["old-names", "bin", "--force"]), Some(0));
    assert!(taken.is_symlink());
}

#[test]
fn completions_and_man_pages_know_the_flags() {
    let folder = tempfile::tempdir().unwrap();
    let text = |arguments: &[&str]| String::from_utf8(spvx(arguments, folder.path()).stdout).unwrap();
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(text(&["completions", shell]).contains("scalar-block-layout"), "{shell}");
    }
    assert!(text(&["man"]).contains(r"spvx\-reflect(1)"));
    text(&["man", "pages"]);
    assert!(fs::read_to_string(folder.path().join("pages/spvx-edit.1")).unwrap().contains(r"\-\-rebind"));
}
